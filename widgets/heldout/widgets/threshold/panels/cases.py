"""The main panel: the cases along the score axis, positives above the line and negatives below."""

from dataclasses import dataclass
from itertools import product

from ....explorer import cached
from ....scene import EDGE, Axis, Handle, Labels, Mark, Panel, Rects, count, rule
from ....stats.sorted_scores import SortedScores
from ....stats.threshold import ThresholdResult
from ...score_lanes import (
    NEGATIVE_STYLE,
    POSITIVE_STYLE,
    DotLane,
    HistogramLane,
    Lane,
    LaneStyle,
    count_dot_levels,
)
from ..model import ThresholdState, get_cases
from ..text import get_labels

#: The height of the two lanes together, as a fraction of their width.
ASPECT_RATIO = 0.31
MAX_DOTS_PER_CLASS = 400
#: The candidate widths of the score axis, in dots. A class too large for all is a histogram.
COLUMN_COUNTS = (42, 50, 60, 72, 86)


@dataclass(frozen=True)
class CaseLayout:
    """The threshold-independent axes and lanes of the panel. The y unit is one dot."""

    x_axis: Axis
    y_axis: Axis
    lanes: list[Lane]


def build_cases_panel(state: ThresholdState, result: ThresholdResult, threshold_text: str) -> Panel:
    # If only the goal can move the threshold, the axis need not extend far past the scores.
    is_zoomed = state.goal != "manual" and not state.offers("threshold")
    layout, labels = compute_layout(state, is_zoomed), get_labels(state)
    handle_x = min(max(result.threshold, layout.x_axis.low), layout.x_axis.high)
    positive_texts = (
        f"{labels.positive_class}: {count(result.fn)} missed",
        f"{count(result.tp)} found",
    )
    negative_texts = (
        f"{labels.negative_class}: {count(result.tn)} left alone",
        count(result.fp, "false alarm"),
    )
    handle_text = f"{labels.flag_verb} at {threshold_text} or more"
    return Panel(
        "cases",
        layout.x_axis,
        layout.y_axis,
        [
            Rects(handle_x, EDGE, -EDGE, EDGE, role="ink", alpha=0.05),
            *(mark for lane in layout.lanes for mark in lane.build_marks(result.threshold)),
            rule(y=0, role="noise", width=1),
            *_build_corner_labels(POSITIVE_STYLE, *positive_texts, y=EDGE, dy=-0.85),
            *_build_corner_labels(NEGATIVE_STYLE, *negative_texts, y=-EDGE, dy=0.85),
            Handle("threshold", "Threshold", get_cases(state).scale.stops, handle_text, x=handle_x),
        ],
        alt=f"Cases by score. {', '.join(positive_texts)}. {', '.join(negative_texts)}.",
        weight=2.3,
        height=22,
        min_width=24,
    )


def _build_corner_labels(
    style: LaneStyle, left_text: str, right_text: str, y: float, dy: float
) -> list[Mark]:
    role, left_tags, right_tags = style.role, style.unflagged_tags, style.flagged_tags
    return [
        Labels(-EDGE, y, left_text, anchor="start", dy=dy, role=role, tags=left_tags),
        Labels(
            EDGE, y, right_text, anchor="end", dx=-0.5, dy=dy, bold=True, role=role, tags=right_tags
        ),
    ]


@cached()
def compute_layout(state: ThresholdState, is_zoomed: bool) -> CaseLayout:
    """Lay out both lanes. If ``is_zoomed``, a probability axis ends just past the top score."""
    cases = get_cases(state)
    ranking, low, high = cases.ranking, cases.scale.low, cases.scale.high
    if is_zoomed and cases.scale.is_probability and ranking.max_score > 0:
        high = min(high, 1.1 * float(ranking.max_score))
    classes = [ranking.positives, ranking.negatives]
    total_height, uses_dots, min_heights = _choose_dot_grid(classes, high - low)
    upper_height, lower_height = (
        total_height * height / sum(min_heights) for height in min_heights
    )
    lanes: list[Lane] = [
        DotLane(rows, style, base_y=0.0, limit_y=height)
        if is_dot_plot
        else HistogramLane.from_scores(
            rows, style, (low, high), base_y=0.0, height=height, min_fraction=0.015
        )
        for rows, style, height, is_dot_plot in zip(
            classes,
            (POSITIVE_STYLE, NEGATIVE_STYLE),
            (upper_height, -lower_height),
            uses_dots,
            strict=True,
        )
    ]
    axis_label = get_labels(state).score_axis
    if not all(uses_dots):
        axis_label += " (bars: a scale for each class)"
    return CaseLayout(
        Axis.spanning([low, high], axis_label, pad=0.02, grid=False),
        Axis(-lower_height - total_height / 8, upper_height + total_height / 8, ticks=()),
        lanes,
    )


def _choose_dot_grid(
    classes: list[SortedScores], axis_length: float
) -> tuple[float, tuple[bool, ...], list[int]]:
    """Return the total height and, for each class, whether it uses dots and its minimum height.

    Dots are preferred to a histogram, and large dots to small ones.
    """
    options = [[True, False] if len(rows) <= MAX_DOTS_PER_CLASS else [False] for rows in classes]
    for uses_dots, column_count in product(product(*options), COLUMN_COUNTS):
        min_height = column_count // 14
        lane_heights = [
            max(count_dot_levels(rows, axis_length / column_count), min_height)
            if is_dot_plot
            else 2 * min_height
            for rows, is_dot_plot in zip(classes, uses_dots, strict=True)
        ]
        if sum(lane_heights) <= column_count * ASPECT_RATIO:
            break  # Two histograms always fit.
    return column_count * ASPECT_RATIO, uses_dots, lane_heights
