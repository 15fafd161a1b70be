"""The main panel: a strip for each group, with its positives above a line and negatives below."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Changes,
    Grips,
    Handle,
    InteractiveMark,
    Labels,
    Mark,
    Panel,
    Rects,
    Segments,
    count,
    number,
    rule,
)
from ....stats.ranking import Ranking
from ....stats.score_scale import ScoreScale
from ....validation import Array
from ...score_lanes import (
    NEGATIVE_STYLE,
    POSITIVE_STYLE,
    DotLane,
    HistogramLane,
    Lane,
    LaneStyle,
    count_dot_levels,
)
from ..model import SubgroupState, get_cohort, get_visible_indices
from ..model.rates import SubgroupResult
from ..text import format_shared_threshold, get_labels

MAX_DOTS_PER_GROUP = 300
#: The width of the score axis, in dots of the smallest size.
COLUMN_COUNT = 126
#: In em: the panel's typical size, and its height without the x axis and the handle.
PANEL_WIDTH, PANEL_HEIGHT, PLOT_HEIGHT = 53, 30, 25
#: In em: the height of a strip's heading, and the space between two strips.
HEADING_HEIGHT, STRIP_SPACING = 1.6, 0.35
Y_AXIS = Axis(-PLOT_HEIGHT, 0, ticks=())


@dataclass(frozen=True)
class StripLayout:
    """The threshold-independent layout of the group strips. The y unit is one em."""

    x_axis: Axis
    tops: Array
    bottoms: Array
    #: Each strip's lanes: the positives, then the negatives.
    lanes: list[list[Lane]]
    has_histograms: bool


def build_cases_panel(state: SubgroupState, result: SubgroupResult) -> Panel:
    layout, indices = compute_layout(state), get_visible_indices(state)
    group_names = get_labels(state).group_names
    threshold_x = result.threshold[indices].clip(layout.x_axis.low, layout.x_axis.high)
    marks: list[Mark] = [
        Rects(-EDGE, EDGE, layout.bottoms, layout.tops, role="faint", hollow=True, radius=4),
        Rects(threshold_x, EDGE, layout.bottoms, layout.tops, role="ink", alpha=0.05),
        rule(y=[lanes[0].base_y for lanes in layout.lanes], role="noise", width=1),
    ]
    descriptions = []
    for strip, index in enumerate(indices):
        top, bottom = layout.tops[strip], layout.bottoms[strip]
        tp, fp, fn = result.tp[index], result.fp[index], result.fn[index]
        heading = f"{group_names[index]}: {count(fn)} of {count(tp + fn)} missed"
        false_alarms = count(fp, "false alarm")
        for lane in layout.lanes[strip]:
            marks += lane.build_marks(result.threshold[index])
        top_style: dict[str, Any] = {"dy": -0.85, "bold": True, "dodge": False}
        left_style: dict[str, Any] = {"anchor": "start", "dx": 0.5, "role": f"group{strip}"}
        right_style: dict[str, Any] = {"anchor": "end", "dx": -0.5}
        marks += [
            Labels(-EDGE, top, heading, tags=f"fn{index}", **left_style, **top_style),
            Labels(
                EDGE,
                top,
                f"{count(tp)} found",
                role="positive",
                tags=f"tp{index}",
                **right_style,
                **top_style,
            ),
            Labels(
                EDGE,
                bottom,
                false_alarms,
                dy=0.8,
                bold=True,
                role="negative",
                tags=f"fp{index}",
                **right_style,
            ),
        ]
        descriptions.append(f"{heading}, {false_alarms}.")
    return Panel(
        "cases",
        layout.x_axis,
        Y_AXIS,
        [*marks, *_build_handles(state, result, threshold_x)],
        alt="Each group's cases by score. " + " ".join(descriptions),
        height=PANEL_HEIGHT,
        weight=4.2,
        min_width=24,
    )


def _build_handles(
    state: SubgroupState, result: SubgroupResult, x: Array
) -> list[Mark | InteractiveMark]:
    """Return one handle for the shared threshold, or else a grip for each visible group."""
    if state.policy == "shared":
        stops = get_cohort(state).scale.stops
        return [Handle("threshold", "Threshold", stops, format_shared_threshold(state), x=x[0])]
    layout, indices = compute_layout(state), get_visible_indices(state)

    def on_drag(strip: int, new_x: float, new_y: float) -> Changes:
        thresholds = result.threshold.tolist()
        thresholds[indices[strip]] = new_x
        return {"group_thresholds": thresholds}

    group_names = get_labels(state).group_names
    grip_labels = [f"Threshold for {group_names[index]}" for index in indices]
    threshold_texts = [number(result.threshold[index]) for index in indices]
    y = layout.bottoms + 0.3 * (layout.tops - layout.bottoms)
    return [
        Segments(x, layout.bottoms, x, layout.tops - HEADING_HEIGHT, width=2),
        Labels(x, y, threshold_texts, anchor="end", dx=-1, bold=True, dodge=False),
        Grips("group_thresholds", grip_labels, x, y, on_drag, along="x"),
    ]


@cached()
def compute_layout(state: SubgroupState) -> StripLayout:
    """Lay out the visible groups, either all as dot plots or all as histograms."""
    cohort, indices = get_cohort(state), get_visible_indices(state)
    scale, rankings = cohort.scale, [cohort.groups[index].ranking for index in indices]
    mean_lane_height = PLOT_HEIGHT / len(indices) - HEADING_HEIGHT - STRIP_SPACING
    dot_levels = _fit_dot_plots(rankings, scale, mean_lane_height)
    # A strip with taller stacks gets more height, so that the dots can be larger.
    proportions = np.ones(len(indices))
    if dot_levels is not None:
        proportions = np.maximum(dot_levels.sum(axis=1) + 2, 8)
    lane_heights = mean_lane_height * len(indices) * proportions / proportions.sum()
    strip_heights = HEADING_HEIGHT + STRIP_SPACING + lane_heights
    tops = strip_heights - strip_heights.cumsum()
    bottoms = tops - strip_heights + STRIP_SPACING
    lanes = []
    for strip, (index, ranking) in enumerate(zip(indices, rankings, strict=True)):
        top, bottom = tops[strip] - HEADING_HEIGHT, bottoms[strip]
        if dot_levels is None:
            lanes.append(_build_histogram_lanes(ranking, index, top, bottom, scale))
        else:
            lanes.append(_build_dot_lanes(ranking, index, top, bottom + 0.2, dot_levels[strip]))
    axis_label = get_labels(state).score_axis
    x_axis = Axis.spanning([scale.low, scale.high], axis_label, pad=0.02, grid=False)
    return StripLayout(x_axis, tops, bottoms, lanes, has_histograms=dot_levels is None)


def _fit_dot_plots(rankings: list[Ranking], scale: ScoreScale, max_height: float) -> Array | None:
    """Return each group's stack heights in dots, for both classes, or None if any do not fit."""
    if any(ranking.is_weighted or len(ranking) > MAX_DOTS_PER_GROUP for ranking in rankings):
        return None
    dot_width = (scale.high - scale.low) / COLUMN_COUNT
    levels = np.array(
        [
            [count_dot_levels(rows, dot_width) for rows in (ranking.positives, ranking.negatives)]
            for ranking in rankings
        ]
    )
    return levels if levels.sum(axis=1).max() * PANEL_WIDTH / COLUMN_COUNT <= max_height else None


def _build_dot_lanes(
    ranking: Ranking, group_index: int, top: float, bottom: float, levels: Array
) -> list[Lane]:
    base_y = top - (top - bottom) * (levels[0] + 1) / (levels.sum() + 2)
    return [
        DotLane(ranking.positives, _add_group_tags(POSITIVE_STYLE, group_index), base_y, top),
        DotLane(ranking.negatives, _add_group_tags(NEGATIVE_STYLE, group_index), base_y, bottom),
    ]


def _build_histogram_lanes(
    ranking: Ranking, group_index: int, top: float, bottom: float, scale: ScoreScale
) -> list[Lane]:
    """Return a histogram per class, each scaled separately so that a rare class stays visible."""
    height = 0.47 * (top - bottom)
    return [
        HistogramLane.from_scores(
            rows,
            _add_group_tags(style, group_index),
            (scale.low, scale.high),
            base_y=top - height,
            height=signed_height,
            min_fraction=0.04,
        )
        for rows, style, signed_height in [
            (ranking.positives, POSITIVE_STYLE, height),
            (ranking.negatives, NEGATIVE_STYLE, -height),
        ]
    ]


def _add_group_tags(style: LaneStyle, group_index: int) -> LaneStyle:
    """Add tags such as "tp2" beside "tp", so that one group can be highlighted alone."""
    return replace(
        style,
        unflagged_tags=f"{style.unflagged_tags} {style.unflagged_tags}{group_index}",
        flagged_tags=f"{style.flagged_tags} {style.flagged_tags}{group_index}",
    )
