"""The sentences, notes and display labels of `LineFitter`."""

import math

from ...scene import Term, count, number, percent
from ..sampling_design import describe_design, format_interval_note, format_missing_interval_note
from .data import RegressionData
from .model import (
    LineFitterState,
    compute_fractions_within_tolerance,
    get_descent_path,
    get_surface,
    is_descent_diverging,
)
from .model.scores import LineFitterResult

LINE_QUESTION = "What is training?"
PREDICTIONS_QUESTION = "How far off are the predictions?"
METHOD_LABELS = {"descent": "Gradient descent", "grid": "Grid search", "exact": "Exact answer"}
SCENARIO_LABELS = {
    "straight": "Sound",
    "curve": "Saturating (curve)",
    "funnel": "Noisier under load (funnel)",
    "clusters": "Two mixed up (clusters)",
}
#: The residual pattern of the least-squares line, in each scenario that has one.
RESIDUAL_PATTERNS = {
    "curve": "Its residuals arch: no straight line suits this sensor.",
    "funnel": "Its residuals fan out: one RMSE hides how the error grows.",
    "clusters": "Its residuals form two bands: a feature is missing.",
}
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_label(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def format_value(value: float, unit: str) -> str:
    return f"{number(value)} {unit}".strip()


def format_scientific(value: float) -> str:
    """Format a large ``value`` with one significant digit.

    >>> format_scientific(3.6e15), format_scientific(1e40)
    ('4 × 10¹⁵', '10⁴⁰')
    """
    mantissa, exponent = f"{value:.0e}".split("e+")
    power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
    return power if mantissa == "1" else f"{mantissa} × {power}"


def format_tolerance(state: LineFitterState) -> str:
    return f"within ±{format_value(state.tolerance, state.source.y_quantity.unit)}"


def get_baseline_name(source: RegressionData) -> str:
    return "the mean" if source.baseline is None else "the baseline"


def build_line_sentence(state: LineFitterState, result: LineFitterResult) -> list[str | Term]:
    """Report the current line's MSE, with wording specific to ``state.method``."""
    surface, unit = get_surface(state), state.source.y_quantity.squared_unit
    loss = Term(format_value(result.mse, unit), "bad", "square")
    min_loss = Term(format_value(surface.min_mse, unit))
    if state.method == "exact":
        prefix = "The best line's squares average "
        if pattern := RESIDUAL_PATTERNS.get(state.story):
            return [prefix, loss, f". {pattern}"]
        return [prefix, loss, ", ", *compare_with_baseline(result, "the mean")]
    if state.method == "grid":
        return [
            "The best of ",
            Term(count(state.grid_size**2, "line")),
            " has a loss of ",
            loss,
            ". With 20 parameters, a grid this fine would have about ",
            Term(format_scientific(float(state.grid_size) ** 20), "bad"),
            " points.",
        ]
    if not state.step:
        prefix = f"Your line's {count(result.n, 'square')} average "
        return [
            prefix,
            loss,
            ". Training is the search for the line with the least: ",
            min_loss,
            ".",
        ]
    prefix = f"After {count(state.step, 'step')} the loss is "
    if is_descent_diverging(state, result):
        suffix = ": each step overshoots. Lower the learning rate."
        return [prefix, loss, " and ", Term("rising", "bad"), suffix]
    initial_loss = number(surface.compute_mse(*get_descent_path(state)[0]))
    return [prefix, loss, f", from {initial_loss} at the start. The least is ", min_loss, "."]


def build_predictions_sentence(
    state: LineFitterState, result: LineFitterResult
) -> list[str | Term]:
    """Compare the predictions with the baseline by fraction within ``tolerance`` and by MSE."""
    baseline_name = get_baseline_name(state.source)
    model_fraction, baseline_fraction = compute_fractions_within_tolerance(state)
    parts: list[str | Term] = [
        Term(percent(model_fraction), "model"),
        f" of predictions are {format_tolerance(state)}, "
        f"against {percent(baseline_fraction)} for {baseline_name}. ",
        "Their squared error is ",
    ]
    if not result.baseline_mse:
        return [*parts, f"{number(result.mse)}."]
    return [*parts, *compare_with_baseline(result, baseline_name)]


def compare_with_baseline(result: LineFitterResult, baseline_name: str) -> list[str | Term]:
    """Return the end of a sentence that compares the squared error with the baseline's."""
    baseline = Term(baseline_name, "baseline", "mean")
    if math.isnan(result.skill):
        return ["while ", baseline, " makes no error."]
    if abs(result.skill) < 5e-4:
        return ["the same as for ", baseline, "."]
    if result.skill < -1:
        return [Term(f"{number(1 - result.skill)} times", "bad"), " that of ", baseline, "."]
    direction, role = ("less", "good") if result.skill > 0 else ("more", "bad")
    return [Term(f"{percent(abs(result.skill))} {direction}", role), " than for ", baseline, "."]


def build_note(source: RegressionData, result: LineFitterResult, drawn_count: int) -> str:
    """Build the footnote: rows scored and plotted, and the sampling design or interval failure."""
    note = "Simulated readings" if source.is_simulated else count(result.n, "row")
    note += ", scored on the rows that are fitted." if source.has_line else "."
    if drawn_count < result.n:
        note += f" {drawn_count:,} are drawn, at random; the numbers count all."
    if not source.has_line:
        note += " R² is against these rows' own mean."
    if result.interval_reason:
        return note + format_missing_interval_note(result.interval_reason)
    assumption = "" if source.is_simulated else describe_design(source.design)
    return note + format_interval_note(assumption)
