"""The comparisons between groups: the largest gap in each rate, and a bar chart for each rate."""

from functools import partial
from typing import Any

import numpy as np

from ....scene import EDGE, Axis, Labels, Mark, Notes, Panel, Rects, Segments, Stack, Tile, Tiles
from ....scene.formatting import truncate_labels
from ....validation import Array
from ...sampling_design import format_interval
from .. import text
from ..model import SubgroupState, get_visible_indices
from ..model.rates import DECISION_RATES, MAX_PRECISE_WIDTH, SubgroupResult, find_largest_gap

#: A gap up to this size that is not significant is described as "about equal".
MAX_NEGLIGIBLE_GAP = 0.03
UNIT_AXIS = Axis(0, 1, ticks=())


def build_summary(state: SubgroupState, result: SubgroupResult) -> Stack:
    tiles = [_build_gap_tile(result, rate) for rate in ("base_rate", *DECISION_RATES)]
    blocks = [Tiles("gaps", tiles), Notes("why", [text.explain_gaps(state, result)])]
    return Stack("summary", blocks, min_width=14)


def _build_gap_tile(result: SubgroupResult, rate: str) -> Tile:
    title = f"{text.RATE_LABELS[rate].replace('positive rate', 'positive')} gap"
    gap = find_largest_gap(result, rate)
    if gap is None:
        return Tile(title, "undefined", "it needs two groups", role="muted")
    if gap.is_significant:
        role, verdict = "bad", "a clear gap"
    elif gap.size <= MAX_NEGLIGIBLE_GAP:
        role, verdict = "good", "about equal"
    else:
        role, verdict = "ink", "could be chance"
    if rate == "base_rate":  # It does not depend on the thresholds, so its colour is neutral.
        role = "ink"
    decimals = 1 if 0 < gap.size < 0.02 else 0
    value = f"{100 * gap.size:.{decimals}f} points"
    return Tile(title, value, verdict, role=role, lights=text.RATE_TAGS[rate])


def build_rate_panel(
    state: SubgroupState, result: SubgroupResult, rate: str, max_name_length: int
) -> Panel:
    """Return a bar and an interval for each visible group. An imprecise rate has a pale bar."""
    indices, group_names = get_visible_indices(state), text.get_labels(state).group_names
    names = [group_names[index] for index in indices]
    values, intervals = getattr(result, rate)[indices], getattr(result, f"{rate}_interval")[indices]
    is_defined, x_axis = ~np.isnan(values), _build_rate_axis(rate, values)
    format_value = partial(text.format_rate, rate)
    value_texts, descriptions = [], []
    for row, index in enumerate(indices):
        if is_defined[row]:
            value_texts.append(format_value(values[row]))
            interval_text = format_interval(tuple(intervals[row]), format_value)
            descriptions.append(f"{names[row]} {value_texts[row]} ({interval_text})")
        else:
            value_texts.append(text.explain_undefined_rate(rate, result.base_rate[index]))
            descriptions.append(f"{names[row]} {value_texts[row]}")

    low, high = intervals.T
    # A rate without an interval gets an error bar of zero length.
    low_x, value_x, high_x = (
        column[is_defined].clip(x_axis.low, x_axis.high)
        for column in (np.fmin(low, values), values, np.fmax(high, values))
    )
    row_y = -np.arange(len(indices)) - 0.7
    bar_y = row_y[is_defined]
    bottom, top = bar_y - 0.16, bar_y + 0.16
    roles = np.array([f"group{row}" for row in range(len(indices))])[is_defined]
    alpha = np.where(high - low <= MAX_PRECISE_WIDTH, 0.75, 0.35)[is_defined]
    short_names, labels = truncate_labels(names, max_name_length), np.array(value_texts)
    above_bar: dict[str, Any] = {"dy": 0.65, "dodge": False}
    marks: list[Mark] = [
        Rects(-EDGE, EDGE, bottom, top, role="wash", radius=3),
        Rects(0, value_x, bottom, top, role=roles, alpha=alpha, radius=3),
        Segments(low_x, bar_y, high_x, bar_y, width=1.5),
        Labels(-EDGE, row_y + 0.16, short_names, anchor="start", **above_bar),
        Labels(EDGE, top, labels[is_defined], anchor="end", bold=True, **above_bar),
        Labels(
            EDGE, row_y[~is_defined], labels[~is_defined], anchor="end", role="muted", dodge=False
        ),
    ]
    if rate == "calibration_gap":
        marks.append(Segments(0, bottom, 0, top, role="muted"))
    title = text.RATE_LABELS[rate]
    return Panel(
        rate,
        x_axis,
        Axis(-len(indices) + 0.1, 0.05, ticks=()),
        marks,
        title=title,
        alt=f"{title}: {', '.join(descriptions)}.",
        height=1.8 + 2.3 * len(indices),
        min_width=9.5,
    )


def _build_rate_axis(rate: str, values: Array) -> Axis:
    if rate != "calibration_gap":
        return UNIT_AXIS
    limit = 0.5 if abs(np.nan_to_num(values)).max() <= 0.5 else 1.0
    return Axis(-limit, limit, ticks=())
