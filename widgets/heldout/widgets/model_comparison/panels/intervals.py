"""The panels that plot the confidence intervals of the paired difference and of each score."""

import math
from collections.abc import Sequence

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Labels,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    number,
    rule,
)
from ....stats.intervals import Interval
from ....validation import Array
from ...sampling_design import format_interval
from ...scores import filter_finite, format_metric_label
from ..model import ComparisonState, compute_result, get_predictions, get_scenario
from ..model.distributions import compute_histogram
from ..text import ROLES, VERDICT_ROLES, NumberFormat, get_display_names

#: The scenario's axes span at least these values, so that they stay fixed during a drag.
SIMULATED_DIFFERENCE_RANGE = (-0.1, 0.15)
SIMULATED_SCORE_RANGE = (0.7, 0.95)
MAX_FOLD_POINTS = 100
MIN_HEIGHT = 15


@cached()
def _simulate_correct_counts(state: ComparisonState) -> dict[str, Array]:
    return get_scenario(state).simulate_correct_counts(state.test_size)


def build_difference_axis(
    values: Sequence[float], label: str, number_format: NumberFormat, *, grid: bool = True
) -> Axis:
    """Return an axis that spans 0 and the finite ``values``."""
    format_tick = _format_points if number_format.is_percentage else None
    return Axis.spanning([0, *filter_finite(values)], label, 0.08, form=format_tick, grid=grid)


def _format_points(difference: float) -> str:
    return number(100 * difference)


def _build_histogram(
    counts: Array, row_count: int, axis: Axis, bottom: float, height: float, role: str
) -> Rects:
    edges, fractions = compute_histogram(counts, row_count)
    edges = edges.clip(axis.low, axis.high)
    return Rects(edges[:-1], edges[1:], bottom, bottom + height * fractions, role=role, alpha=0.3)


def _build_interval_marks(
    value: float, bounds: Interval, y: float, role: str, *, width: float, tags: str = ""
) -> list[Mark]:
    point = Points(value, y, size=2.5 + width, role=role, tags=tags)
    if math.isnan(bounds[0]):
        return [point]
    return [Segments(bounds[0], y, bounds[1], y, width=width, role=role, tags=tags), point]


@cached()
def build_difference_panel(state: ComparisonState) -> Panel:
    data, result = get_predictions(state), compute_result(state)
    number_format, names = NumberFormat.from_result(result), get_display_names(result)
    first, second, role = names[state.first], names[state.second], VERDICT_ROLES[result.verdict]
    values = [result.difference, *result.difference_interval, result.true_difference]
    fold_differences = np.empty(0)
    if data.folds is not None and data.folds.fold_count <= MAX_FOLD_POINTS:
        fold_differences = data.folds.scores[state.first] - data.folds.scores[state.second]
    values += fold_differences.tolist()
    # Both sides of 0 stay visible, each with the label of the model that is better there.
    extent = max(map(abs, filter_finite(values)))
    values += SIMULATED_DIFFERENCE_RANGE if data.is_simulated else (-extent, extent)
    unit = ", percentage points" if number_format.is_percentage else ""
    axis = build_difference_axis(
        values, f"Difference in {data.metric.label}{unit}", number_format, grid=False
    )
    sides = [(second, ROLES[1]), (first, ROLES[0])]
    (left, left_role), (right, right_role) = sides if data.metric.greater_is_better else sides[::-1]
    interval_y = 0.3 if data.is_simulated else 0.5
    marks: list[Mark] = [
        Rects([-EDGE, 0], [0, EDGE], -EDGE, EDGE, role=[left_role, right_role], alpha=0.07),
        Segments(0, interval_y - 0.06, 0, 0.84, role="muted"),
        Labels(-EDGE, EDGE, f"← {left} better", anchor="start", dx=0.4, dy=-0.9, role=left_role),
        Labels(EDGE, EDGE, f"{right} better →", anchor="end", dx=-0.4, dy=-0.9, role=right_role),
    ]
    if data.is_simulated:
        counts, truth = _simulate_correct_counts(state), result.true_difference
        differences = counts[state.first] - counts[state.second]
        marks += [
            _build_histogram(differences, data.row_count, axis, 0.38, 0.33, "baseline"),
            Segments(truth, 0.36, truth, 0.73, role="truth", dash=True),
            Labels(truth, 0.73, f"true: {number_format.format_difference(truth)}", dy=0.6),
        ]
    elif len(fold_differences):
        marks += [
            Points(fold_differences, 0.63, size=3.5, role="muted", hollow=True),
            Labels(result.difference, 0.63, "each fold", dy=1.1, role="muted"),
        ]
    summary = (
        f"{number_format.format_difference(result.difference)} "
        f"({number_format.format_bounds(result.difference_interval)})"
    )
    marks += [
        *_build_interval_marks(
            result.difference, result.difference_interval, interval_y, role, width=5
        ),
        Labels(result.difference, interval_y, summary, dy=-1.4, size=1.05, bold=True, role=role),
    ]
    return Panel(
        "difference",
        axis,
        Axis(ticks=[]),
        marks,
        title="Paired difference",
        alt=f"{first} minus {second} is {summary}. The verdict is {result.verdict}.",
        height=_get_height(len(names)),
        weight=1.15,
        min_width=20,
    )


def _get_height(model_count: int) -> float:
    return max(MIN_HEIGHT, 3.5 + 1.55 * model_count)


@cached()
def build_scores_panel(state: ComparisonState) -> Panel:
    data, result = get_predictions(state), compute_result(state)
    number_format, names = NumberFormat.from_result(result), get_display_names(result)
    format_score = number_format.format_score
    values = [*result.scores.values(), *np.ravel(list(result.score_intervals.values()))]
    if data.is_simulated:
        values += SIMULATED_SCORE_RANGE
    axis = Axis.spanning(
        filter_finite(values),
        format_metric_label(data.metric),
        0.08,
        form=_format_percentage_tick if number_format.is_percentage else None,
    )
    styles = {state.first: (ROLES[0], "first"), state.second: (ROLES[1], "second")}
    marks: list[Mark] = []
    if axis.low < result.baseline < axis.high:
        marks.append(rule(x=result.baseline, role="baseline", dash=True))
    descriptions = []
    for index, (name, score) in enumerate(result.scores.items()):
        (role, tags), y = styles.get(name, ("muted", "other")), -index
        bounds = result.score_intervals[name]
        summary = f"{format_score(score)} ({format_interval(bounds, format_score)})"
        descriptions.append(f"{names[name]}: {summary}")
        if data.true_scores is not None:
            counts, truth = _simulate_correct_counts(state)[name], data.true_scores[name]
            marks += [
                _build_histogram(counts, data.row_count, axis, y + 0.1, 0.4, role),
                Segments(truth, y + 0.08, truth, y + 0.52, role="truth", dash=True),
            ]
        marks += _build_interval_marks(score, bounds, y, role, width=3, tags=tags)
        if len(names) <= 4:
            marks.append(Labels(score, y, summary, dy=-1.05, role=role, tags=tags, dodge=False))
    ticks = {-index: label for index, label in enumerate(names.values())}
    if len(names) > 4:
        ticks = {-i: f"{names[n]}  {format_score(result.scores[n])}" for i, n in enumerate(names)}
    top = 0.55 if data.is_simulated else 0.4
    return Panel(
        "scores",
        axis,
        Axis(top - len(names), top, ticks=ticks, grid=False),
        marks,
        title=f"Separate scores (baseline: {format_score(result.baseline)})",
        alt=f"{'. '.join(descriptions)}.",
        height=_get_height(len(names)),
        min_width=20,
    )


def _format_percentage_tick(score: float) -> str:
    return f"{100 * score:g}%"
