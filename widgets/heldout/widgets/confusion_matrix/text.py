"""The sentences and labels of `ConfusionMatrixExplorer`."""

import math
from functools import partial

import numpy as np

from ...explorer import cached
from ...scene import Term, count, percent
from ...scene.formatting import quote_label, truncate_labels
from ...stats.intervals import Interval
from ...validation import Array
from ..sampling_design import describe_design, format_interval, format_interval_note
from .model import ConfusionMatrixState, get_predictions, get_selected_cell, list_visible_classes

QUESTION = "Which classes get mixed up?"
NORMALIZE_LABELS = {"none": "Counts", "true": "By row", "pred": "By column"}
ORDER_LABELS = {"labels": "By label", "confusion": "By confusion"}
MATRIX_TITLES = {
    "none": "Confusion matrix",
    "true": "Confusion matrix, % of each row",
    "pred": "Confusion matrix, % of each column",
}
MAX_NAME_LENGTH = 30
#: The maximum length, in characters, of a class name in a tick label.
MAX_TICK_LENGTH = 14


@cached()
def list_class_names(state: ConfusionMatrixState, max_length: int = MAX_NAME_LENGTH) -> list[str]:
    """Return distinct display names, by class code."""
    predictions = get_predictions(state)
    return truncate_labels(predictions.names.class_names or predictions.labels, max_length)


def format_cell_name(
    state: ConfusionMatrixState, cell: tuple[int, int], max_length: int = MAX_TICK_LENGTH
) -> str:
    """Return "true → predicted" for a pair of class codes."""
    names = list_class_names(state, max_length)
    return f"{names[cell[0]]} → {names[cell[1]]}"


def format_matrix_title(state: ConfusionMatrixState) -> str:
    title, class_count = MATRIX_TITLES[state.normalize], get_predictions(state).class_count
    visible_count = len(list_visible_classes(state))
    return title if visible_count == class_count else f"{title} ({visible_count} of {class_count})"


def format_row_count(state: ConfusionMatrixState, amount: float) -> str:
    names = get_predictions(state).names
    return count(amount, names.noun, names.plural_noun)


def format_compact_count(value: float) -> str:
    """Format a cell's count compactly, with a k, M or G suffix if it is large.

    >>> [format_compact_count(value) for value in (7, 2.54, 999.7, 1234, 56_789, 999_999, 3e20)]
    ['7', '2.5', '1k', '1.2k', '57k', '1M', '3e+20']
    """
    for scale, suffix in [(1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")]:
        if (scaled := value / scale) < 999.5:
            return (f"{scaled:.2g}" if scaled < 10 else f"{scaled:.0f}") + suffix
    return f"{value:.1g}"


def format_compact_percent(share: float, sign: str = "%") -> str:
    """Format the positive fraction ``share`` as an integer percentage.

    >>> [format_compact_percent(share, sign="") for share in (0.005, 0.256, 0.999, 1)]
    ['<1', '26', '>99', '100']
    """
    if share <= 0.005:
        return f"<1{sign}"
    return f">99{sign}" if 0.995 <= share < 1 else f"{100 * share:.0f}{sign}"


def build_sentence(state: ConfusionMatrixState) -> list[str | Term]:
    result, predictions = state.compute(), get_predictions(state)
    names = list_class_names(state)
    if predictions.names.class_names or isinstance(predictions.labels[0], str):
        names = [quote_label(name) for name in names]
    true, predicted = get_selected_cell(state)
    amount, row_tag = result.matrix[true, predicted], f"true{true}"
    role = "model" if true == predicted else "bad"
    return [
        "Of ",
        Term(
            f"{format_row_count(state, result.support[true])} of class {names[true]}",
            lights=row_tag,
        ),
        ", ",
        Term(
            f"{count(amount)} {'is' if amount == 1 else 'are'} predicted as {names[predicted]}",
            role,
            lights=f"cell{true}-{predicted}",
        ),
        ". ",
        Term(f"Recall of {names[true]}", lights=row_tag),
        f": {_format_rate(result.recall[true], result.recall_interval[true])}. ",
        Term(f"Precision of {names[predicted]}", lights=f"predicted{predicted}"),
        f": {_format_rate(result.precision[predicted], result.precision_interval[predicted])}.",
    ]


def format_estimate(rate: float, bounds: Interval | Array) -> tuple[str, str]:
    """Format a rate and its interval, with one decimal if the interval's width is below 0.02.

    >>> format_estimate(0.6712, (0.6696, 0.6729))
    ('67.1%', '67.0% to 67.3%')
    """
    low, high = bounds
    format_rate = partial(percent, decimals=1 if high - low < 0.02 else 0)
    return format_rate(rate), format_interval((low, high), format_rate)


def _format_rate(rate: float, bounds: Array) -> str:
    rate_text, interval_text = format_estimate(rate, bounds)
    return rate_text if math.isnan(rate) else f"{rate_text} ({interval_text})"


def format_note(state: ConfusionMatrixState) -> str:
    predictions, result = get_predictions(state), state.compute()
    row_count = len(predictions.true_codes)
    if predictions.is_scenario:
        sentences = [f"Logistic regression on {row_count} test images of digits (Alpaydin, 1998)."]
    elif predictions.weights is None:
        sentences = [f"{format_row_count(state, row_count)}."]
    else:
        sentences = [f"{format_row_count(state, row_count)}; counts are sums of weights."]
    if result.omitted_row_count:
        sentences.append(
            f"The matrix omits {count(result.omitted_row_count)} with a class outside labels; "
            "precision and recall include them."
        )
    if np.isnan(result.precision + result.recall).any():
        sentences.append("Means omit undefined values.")
    sentences.append("Errors have their own colour scale.")
    assumption = describe_design(predictions.design)
    return " ".join(sentences) + format_interval_note(assumption, result.interval_reason)
