"""The scatter plot of ``y`` against ``known``, with the prediction line and the next case."""

import numpy as np

from ....explorer import cached
from ....rounding import round_to_scale
from ....scene import (
    EDGE,
    Axis,
    Changes,
    Grips,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Segments,
    number,
    rule,
)
from ..model import LossState, get_scorer
from ..text import format_axis_label, format_rule
from .layout import get_case_layout


def build_scatter_panel(state: LossState) -> Panel:
    names, scorer, layout = state.source.names, get_scorer(state), get_case_layout(state)
    past, next_case, (mean, _) = scorer.past, scorer.next_case, scorer.baselines["mean"]
    assert past.known is not None
    x_axis, y_axis = get_scatter_axes(state)
    x_limits = np.array([x_axis.low, x_axis.high])
    x, y = past.known[layout.indices], past.y[layout.indices]
    marks: list[Mark | Grips] = [
        rule(y=mean, role="baseline", dash=True),
        Line(x_limits, scorer.apply_rule(state.prediction, x_limits), role="model"),
        Points(x, y, role="train", size=min(layout.point_size, 5), tags="past"),
    ]
    if next_case is not None and next_case.known is not None:
        next_x, next_y = float(next_case.known[0]), float(next_case.y[0])
        x_axis, y_axis = extend_axis(x_axis, next_x), extend_axis(y_axis, next_y)
        marks += build_next_case_marks(state, next_x, next_y, x_axis, y_axis)
    marks.append(Labels(-EDGE, mean, "the mean", anchor="start", dy=0.7, role="baseline"))
    title = f"In use: {format_rule(state)}"
    alt = f"{names.target} against {names.known}. {title}."
    return Panel("days", x_axis, y_axis, marks, title=title, alt=alt, height=20)


@cached(keep=2)
def get_scatter_axes(state: LossState) -> tuple[Axis, Axis]:
    """Return axes that span the targets with and without ``outlier``, to limit rescaling."""
    source, indices = state.source, get_case_layout(state).indices
    assert source.past.known is not None
    names, outcomes = source.names, [*source.past.y[indices], *get_scorer(state).past.y[indices]]
    if source.future is not None:
        outcomes.append(source.future.y[0])
    return (
        Axis.spanning(source.past.known, format_axis_label(names.known, names), pad=0.14),
        Axis.spanning(outcomes, format_axis_label(names.target, names), pad=0.16),
    )


def build_next_case_marks(
    state: LossState, x: float, y: float, x_axis: Axis, y_axis: Axis
) -> list[Mark | Grips]:
    """Draw the next case at (``x``, ``y``), with its error and a grip."""

    def handle_drag(_index: int, known: float, outcome: float) -> Changes:
        known = round_to_scale(known, x_axis.high - x_axis.low, 1)
        return {"later_day": (known, round_to_scale(outcome, y_axis.high - y_axis.low, 1))}

    name = f"next {state.source.names.case}"
    text, y_pred = f"{name}: {number(y)}", float(get_scorer(state).apply_rule(state.prediction, x))
    label_marks: list[Mark]
    if len(get_case_layout(state).indices) < 10:
        label_marks = [Labels(x, y, text, anchor="end", dx=-0.8, role="test", bold=True)]
    else:  # A label beside the point would overlap other cases, so it gets a leader line.
        label_marks = [
            Segments(x, -EDGE, x, min(y_pred, y), role="test", width=1, dash=True),
            Labels(x, -EDGE, text, dy=0.8, role="test", bold=True),
        ]
    return [
        *label_marks,
        Segments(x, y_pred, x, y, role="test", width=2, tags="later"),
        Points(x, y, role="test", tags="later"),
        Grips("later_day", name.capitalize(), x, y, handle_drag, role="test"),
    ]


def extend_axis(axis: Axis, value: float) -> Axis:
    """Return ``axis``, extended if it does not contain ``value``."""
    if axis.low <= value <= axis.high:
        return axis
    return Axis.spanning([axis.low, axis.high, value], axis.label, pad=0.1)
