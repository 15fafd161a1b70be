"""The sentence, the note and the display labels of `CalibrationExplorer`."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...explorer import cached
from ...scene import Term, count, number, percent
from ...scene.formatting import quote_label
from ..sampling_design import (
    describe_design,
    format_interval,
    format_interval_note,
    format_missing_interval_note,
)
from .data import Forecasts
from .model import CalibrationResult, CalibrationState, Repair, get_forecasts, get_repair
from .model.bins import ReliabilityBins

QUESTION = "Does 0.7 mean 70%?"
PROBABILITY_AXIS_LABEL = "What the model says"
REPAIR_LABELS = {"none": "None", "sigmoid": "Sigmoid", "isotonic": "Isotonic"}
STRATEGY_LABELS = {"uniform": "Width", "quantile": "Size"}
#: The confidence interval width above which a bin is treated as sparse.
MAX_DENSE_BIN_WIDTH = 0.4


@dataclass(frozen=True)
class DisplayLabels:
    """The display strings for a data source's rows and positive class.

    The first three fields complete "Of 40 *households*, the model expects 38 *to sign up*;
    29 *do*".
    """

    case_noun: str
    expected_phrase: str
    observed_verb: str
    positive_legend: str


SCENARIO_LABELS = {
    "outreach": DisplayLabels("household", "to sign up", "do", "signs up"),
    "churn": DisplayLabels("customer", "to leave", "do", "leaves"),
}


def get_labels(forecasts: Forecasts) -> DisplayLabels:
    """Return the scenario's labels, or labels that quote the user's positive class."""
    if forecasts.scenario is not None:
        return SCENARIO_LABELS[forecasts.scenario]
    pos_label = quote_label(forecasts.pos_label)
    return DisplayLabels("case", f"to be {pos_label}", "are", f"labelled {pos_label}")


def format_confidence(confidence: float) -> str:
    if confidence == 1:
        return "calibrated"
    return f"{'over' if confidence > 1 else 'under'}confident ×{number(confidence)}"


def format_bin_range(bins: ReliabilityBins, index: int) -> str:
    """Format a bin's edges as a range, or as one value if both format to the same string."""
    low, high = number(bins.low[index]), number(bins.high[index])
    return low if low == high else f"{low} to {high}"


def build_sentence(bins: ReliabilityBins, index: int, labels: DisplayLabels) -> list[str | Term]:
    """Compare a bin's predicted and observed rates, and report if they differ significantly."""
    row_count, predicted = int(bins.count[index]), bins.prob_pred[index]
    low, high = bins.prob_true_low[index], bins.prob_true_high[index]
    is_sparse = high - low > MAX_DENSE_BIN_WIDTH
    # Continuity correction: in a sparse bin, widen the interval by 0.5 / row_count.
    tolerance = 0.5 / row_count if is_sparse else 0.0
    is_significant = max(low - predicted, predicted - high) > tolerance
    if math.isnan(low):
        verdict = Term("too little data to tell", "muted")
    elif is_significant:
        verdict = Term("too much" if predicted > high else "too little", "bad", "gap")
    else:
        verdict = Term("too few cases to tell" if is_sparse else "within chance", "muted")
    format_rate = partial(percent, decimals=1 if high - low < 0.03 else 0)
    return [
        "Of ",
        Term(count(row_count, labels.case_noun), lights=f"bin{index}"),
        f" given {format_bin_range(bins, index)}, the model expects ",
        Term(format_rate(predicted), "model", "said"),
        f" {labels.expected_phrase}; ",
        Term(format_rate(bins.prob_true[index]), "positive", f"yes{index}"),
        f" {labels.observed_verb} ({format_interval((low, high), format_rate)}): ",
        "it says " if is_significant else "",
        verdict,
        ".",
    ]


def format_note(state: CalibrationState, result: CalibrationResult, repair: Repair | None) -> str:
    """Build the footnote: data source, sampling design, baseline and calibrator training set."""
    original = get_forecasts(state)
    note = "Simulated cases" if original.is_simulated else count(int(result.count.sum()), "case")
    note += "." if original.weights is None else ", counted by weight."
    if np.isnan([result.brier_interval[0], *result.prob_true_low]).all():
        note += format_missing_interval_note(result.interval_reason)
    else:
        assumption = "" if original.is_simulated else _describe_design(state, repair is not None)
        note += format_interval_note(
            assumption, result.interval_reason or result.bin_interval_reason
        )
    note += f" The baseline always says {percent(result.prevalence)}."
    if repair is None:
        return note
    return f"{note} The repair is fitted on {_describe_training_rows(state, repair)}."


@cached()
def _describe_design(state: CalibrationState, is_repaired: bool) -> str:
    """Describe the sampling design. Cached, because counting groups and times scans every row."""
    forecasts = get_repair(state).forecasts if is_repaired else get_forecasts(state)
    return describe_design(forecasts.design)


def _describe_training_rows(state: CalibrationState, repair: Repair) -> str:
    original = get_forecasts(state)
    if original.is_simulated:
        return f"{count(state.n_repair)} other rows"
    design = original.design
    has_groups = design is not None and design.groups is not None
    if design is not None and design.times is not None:
        source = "earlier rows of other groups" if has_groups else "earlier rows"
    else:
        source = "other groups" if has_groups else "the other folds"
    if omitted_count := len(original) - len(repair.forecasts):
        return f"{source}, which leaves {count(omitted_count, 'case')} out"
    return source
