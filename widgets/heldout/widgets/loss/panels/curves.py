"""The two loss curves: the mean loss of each prediction, and the loss of a single case."""

import math

import numpy as np

from ....explorer import cached
from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Points, Segments, number
from ..model import LossState, get_loss_curve, get_scorer
from ..model.loss import MAX_NEGATIVE_PROBABILITY
from ..model.scores import LossResult
from ..text import LOSS_LABELS, describe_best_prediction, format_axis_label, format_loss
from .layout import get_case_layout

PROBABILITIES = np.sort(np.r_[np.arange(1, 100) / 100, MAX_NEGATIVE_PROBABILITY])


def build_mean_loss_panel(state: LossState, result: LossResult) -> Panel:
    layout, stops = get_case_layout(state), get_loss_curve(state).stops
    x, y = result.prediction, min(result.average_loss, layout.loss_axis.high)
    curve_line, *minimum_marks = get_curve_marks(state)
    marks: list[Mark | Handle] = [
        curve_line,
        Segments(x, 0, x, y, role="model", dash=True),
        *minimum_marks,
    ]
    if not math.isclose(result.average_loss, result.best_loss):
        marks.append(build_handle_label(result, y, layout.prediction_axis))
    marks.append(
        Handle(
            "prediction", "Your prediction", stops, number(x), x=x, y=y, at_x=stops, role="model"
        )
    )
    title = f"{LOSS_LABELS[state.loss].title}, averaged, for every prediction"
    alt = (
        f"{title}. Now {format_loss(result.average_loss)}; "
        f"least: {number(result.best_loss)}, at {describe_best_prediction(state)}."
    )
    return Panel(
        "curve", layout.prediction_axis, layout.loss_axis, marks, title=title, alt=alt, height=12
    )


@cached(keep=2)
def get_curve_marks(state: LossState) -> list[Mark]:
    """Return the curve, followed by the marks at its minimum."""
    curve, scorer = get_loss_curve(state), get_scorer(state)
    (low, high), min_loss = scorer.best_range, scorer.best_scores.past
    center, dy = (low + high) / 2, -1.1 if min_loss > 0.2 * curve.max_loss else 1.3
    return [
        Line(curve.predictions, curve.losses, role="model", width=3),
        Segments(low, min_loss, high, min_loss, role="good", width=5),
        Points(center, min_loss, role="good", shape="diamond", size=5.5),
        Labels(center, min_loss, f"least: {number(min_loss)}", dy=dy, role="good", bold=True),
    ]


def build_handle_label(result: LossResult, y: float, axis: Axis) -> Labels:
    """Label the handle with its loss, on the side away from the minimum if there is space."""
    position, is_above_best = axis.to_unit(result.prediction), result.prediction > result.best
    is_on_right = position < 0.25 or (is_above_best and position < 0.75)
    return Labels(
        result.prediction,
        y,
        f"your loss: {format_loss(result.average_loss)}",
        anchor="start" if is_on_right else "end",
        dx=1.1 if is_on_right else -1.1,
        dy=-0.5 if is_on_right == is_above_best else 0.7,  # Avoids overlapping the curve.
        role="model",
        bold=True,
    )


def build_case_loss_panel(state: LossState) -> Panel:
    """Plot the loss of one case against the predicted probability, or against the error."""
    plot_loss = plot_loss_by_probability if state.source.is_binary else plot_loss_by_error
    x_axis, max_loss, marks = plot_loss(state)
    title, loss_name = f"What one {state.source.names.case} pays", LOSS_LABELS[state.loss].title
    y_axis, alt = Axis(-0.04 * max_loss, max_loss, loss_name), f"{title}, as {loss_name.lower()}."
    return Panel("price", x_axis, y_axis, marks, title=title, alt=alt, height=20)


def plot_loss_by_probability(state: LossState) -> tuple[Axis, float, list[Mark]]:
    """Return the x axis, the upper limit of the y axis, and a curve for each class."""
    loss, class_names = get_scorer(state).loss, state.source.names.classes
    max_loss = 4.0 if loss.name == "log" else 1.25 * max(loss.unit_costs)
    marks: list[Mark] = []
    for y_true, role, label_x in [(0, "negative", 0.78), (1, "positive", 0.28)]:
        case_loss = float(loss(y_true, state.prediction))
        text = f"{class_names[y_true]}: {format_loss(case_loss)}"
        marks += [
            Line(PROBABILITIES, loss(y_true, PROBABILITIES), role=role, dash=y_true == 0),
            Points(state.prediction, min(case_loss, max_loss), role=role, size=6.5),
            Labels(label_x, EDGE, text, dy=-0.7, role=role, bold=True),
        ]
    return Axis(-0.04, 1.04, "Predicted probability"), max_loss, marks


def plot_loss_by_error(state: LossState) -> tuple[Axis, float, list[Mark]]:
    """Return the x axis, the upper limit of the y axis, and the curve with the drawn cases."""
    loss, layout = get_scorer(state).loss, get_case_layout(state)
    max_error = layout.prediction_axis.high - layout.prediction_axis.low
    grid, errors = np.linspace(-max_error, max_error, 81), layout.targets - state.prediction
    grid_losses, case_losses = loss(grid, 0), loss(errors, 0)
    roles = np.where(errors > 0, "positive", "negative")
    marks: list[Mark] = [
        Line(grid, grid_losses, role="model"),
        Segments(errors, 0, errors, case_losses, role=roles, alpha=0.55, tags="past"),
        Points(errors, case_losses, role=roles, size=min(layout.point_size, 5.5), tags="past"),
    ]
    label = format_axis_label("observed − predicted", state.source.names)
    return Axis(-max_error, max_error, label), float(grid_losses.max()), marks
