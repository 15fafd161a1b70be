"""The sentence, notes and display labels of `LossExplorer`."""

import math
from dataclasses import dataclass

from ...rounding import round_to_scale
from ...scene import Term, count, interval, number, percent
from .data import DataNames, LossData
from .model import LossState, get_loss_curve, get_scorer
from .model.scores import LossResult

QUESTION = "What does the loss make the model predict?"
SCENARIO_LABELS = {
    "depot": "Parcel depot",
    "three_days": "Depot, three days",
    "cafe": "Café, three days",
    "four_numbers": "1, 2, 3 and 10",
    "uptake": "Will they sign up?",
}


@dataclass(frozen=True)
class LossLabels:
    """The display names of a loss: as a selector option, a panel title and a mean metric."""

    option: str
    title: str
    metric: str


LOSS_LABELS = {
    "squared": LossLabels("Squared", "Squared error", "a mean squared error"),
    "absolute": LossLabels("Absolute", "Absolute error", "a mean absolute error"),
    "costs": LossLabels("Costs", "Cost", "an average cost"),
    "zero_one": LossLabels("0-1", "0-1 loss", "an error rate"),
    "log": LossLabels("Log", "Log loss", "a log loss"),
}


def format_axis_label(name: str, names: DataNames) -> str:
    return f"{name} ({names.unit})" if names.unit else name


def format_loss(loss: float) -> str:
    """Format a loss. Log loss is infinite if the true class is given probability 0."""
    return "infinite" if math.isinf(loss) else number(loss)


def format_prediction(state: LossState, value: float) -> str:
    """Format ``value`` with three digits, or with more if the axis needs them to resolve it."""
    low, high = get_loss_curve(state).axis_limits
    if abs(value) < high - low:
        return number(round_to_scale(value, high - low, 12))
    return f"{round_to_scale(value, high - low, 2):z,.12g}".replace("-", "−")


def format_rule(state: LossState, constant_prefix: str = "predict ") -> str:
    """Format the current prediction as a rule, such as "confirmed + 20" or "predict 20"."""
    if state.rule == "constant":
        return constant_prefix + format_prediction(state, state.prediction)
    sign = "−" if state.prediction < 0 else "+"
    return f"{state.source.names.known} {sign} {format_prediction(state, abs(state.prediction))}"


def get_minimizer_name(state: LossState) -> str:
    """Return the name of the statistic that minimizes the loss, or "" for 0-1 loss."""
    match state.loss:
        case "zero_one":
            return ""
        case "absolute":
            return "median"
        case "costs":
            return "quantile"
    return "base rate" if state.source.is_binary else "mean"


def describe_best_prediction(state: LossState) -> str:
    scorer = get_scorer(state)
    low, high = scorer.best_range
    if state.loss == "zero_one":
        side = "at 0.5 or more" if low else "below 0.5"
        return "any probability" if high - low == 1 else f"the majority's side, {side}"
    name = get_minimizer_name(state)
    if state.loss == "costs":
        name = f"{percent(scorer.loss.quantile)} {name}"
    value_text = format_prediction(state, low)
    if low != high:
        value_text = f"anywhere from {value_text} to {format_prediction(state, high)}"
    return f"the {name}, {value_text}"


def describe_sides(state: LossState) -> list[str]:
    """Summarize the overpredicted and the underpredicted cases, or the two classes."""
    names, scorer = state.source.names, get_scorer(state)
    if state.source.is_binary:
        positive_count = int(scorer.sorted_targets.sum())
        negative_count = len(scorer.sorted_targets) - positive_count
        return [
            f"{names.classes[0]}: {negative_count:,}",
            f"{names.classes[1]}: {positive_count:,}",
        ]
    return [
        f"Too {direction} on {count(len(errors), names.case)}, by {number(errors.sum())} in all"
        for direction, errors in zip(
            ("high", "low"), scorer.split_errors(state.prediction), strict=True
        )
    ]


def build_sentence(state: LossState, result: LossResult) -> list[str | Term]:
    """Compare the loss of the current prediction with the minimum."""
    loss_text, unit = format_loss(result.average_loss), state.source.names.unit
    if unit:
        loss_text += {"squared": f" {unit}²", "absolute": f" {unit}"}.get(state.loss, "")
    is_optimal = result.average_loss <= result.best_loss * (1 + 1e-9)
    rule_text = format_rule(state, constant_prefix="")
    return [
        f"Predicting {rule_text} gives {LOSS_LABELS[state.loss].metric} of ",
        Term(loss_text, "model", "past"),
        ". Nothing beats " if is_optimal else f". It is least, {number(result.best_loss)}, at ",
        Term(describe_best_prediction(state), "good"),
        ".",
    ]


def build_note(source: LossData, result: LossResult, drawn_count: int) -> str:
    """Build the footnote: the data source, and the loss's confidence interval or why it is NaN."""
    if source.is_builtin:
        note = "Simulated" if source.is_simulated else "Made-up numbers, to work by hand"
    else:
        note = count(len(source.past.y), "case")
    if drawn_count < len(source.past.y):
        note += f"; {drawn_count} are drawn, evenly by rank, and the numbers count all"
    note += ". Baselines are fixed on the past cases. Your past loss has"
    if result.interval_reason:
        return f"{note} no 95% confidence interval: {result.interval_reason}."
    return f"{note} a 95% confidence interval of {interval(*result.loss_interval, number)}."
