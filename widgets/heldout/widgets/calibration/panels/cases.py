"""A histogram of predicted probabilities, with each bin's observed and expected positives."""

import math
from typing import NamedTuple

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Mark, Panel, Points, Rects, Segments, count
from ....validation import Array
from ..data import Forecasts
from ..model import CalibrationState
from ..model.bins import ReliabilityBins, list_bin_midpoints
from ..text import PROBABILITY_AXIS_LABEL, format_bin_range, get_labels
from .reliability import DIAGRAM_HEIGHT

MAX_DOTS = 400
#: The maximum number of dots side by side along the x axis.
MAX_DOTS_PER_AXIS = 48
#: The maximum column count at which every column, not only the selected one, shows its row count.
MAX_LABELLED_COLUMNS = 12


class Columns(NamedTuple):
    """The marks of all columns, with their heights and the heights of the expected positives."""

    marks: list[Mark]
    heights: Array
    expected_heights: Array
    max_height: float


def build_cases_panel(
    state: CalibrationState, forecasts: Forecasts, bins: ReliabilityBins, selected_index: int
) -> Panel:
    # Each column is one x unit wide. With uniform bins, an empty bin keeps its column.
    is_uniform = state.strategy == "uniform"
    column_count = state.n_bins if is_uniform else len(bins.count)
    left = np.rint(bins.low * column_count) if is_uniform else np.arange(column_count, dtype=float)
    if len(forecasts) <= MAX_DOTS and forecasts.weights is None:
        mean_level_count = 3 if is_uniform else 12
        dots_per_level = math.ceil(len(forecasts) / column_count / mean_level_count)
        dots_per_level = max(1, min(MAX_DOTS_PER_AXIS // column_count, dots_per_level))
        columns = _build_dot_columns(forecasts, bins, left, dots_per_level)
    else:
        columns = _build_bar_columns(bins, left)
    labels, expected_y = get_labels(forecasts), columns.expected_heights
    centers, selected_x = left + 0.5, left[selected_index]
    return Panel(
        "cases",
        _build_bin_axis(bins, column_count, is_uniform),
        Axis(0, 1.3 * columns.max_height, ticks=()),
        [
            Rects(
                selected_x,
                selected_x + 1,
                0,
                1.2 * columns.max_height,
                role="ink",
                alpha=0.06,
                radius=6,
            ),
            *columns.marks,
            Segments(
                left + 0.03, expected_y, left + 0.97, expected_y, role="model", width=3, tags="said"
            ),
            _build_count_labels(bins, columns, centers, selected_index, column_count),
            Labels(
                -EDGE, EDGE, f"● {labels.positive_legend}", anchor="start", dy=-0.5, role="positive"
            ),
            Labels(EDGE, EDGE, "— what the model expects", anchor="end", dy=-0.5, role="model"),
            *_build_bin_handle(
                bins, centers, 1.14 * columns.max_height, selected_index, column_count
            ),
        ],
        title=f"The {labels.case_noun}s in each bin",
        alt=f"Rows in each bin, from low probability to high: {', '.join(map(count, bins.count))}.",
        height=DIAGRAM_HEIGHT,
        weight=1.3,
        min_width=22,
    )


def _build_bin_axis(bins: ReliabilityBins, column_count: int, is_uniform: bool) -> Axis:
    label = PROBABILITY_AXIS_LABEL
    if is_uniform:
        ticks = {column_count * index / 5: f"{index / 5:g}" for index in range(6)}
    else:
        edges, step = np.r_[bins.low, bins.high[-1]], math.ceil(column_count / 5)
        ticks = {index: f"{round(edges[index], 3):.2g}" for index in range(0, len(edges), step)}
        label += " (bins of equal size)"
    return Axis(0, column_count, label, ticks=ticks, grid=False)


def _build_count_labels(
    bins: ReliabilityBins, columns: Columns, centers: Array, selected_index: int, column_count: int
) -> Labels:
    labelled = slice(None)
    if column_count > MAX_LABELLED_COLUMNS:
        labelled = slice(selected_index, selected_index + 1)
    texts = [
        f"{row_count / 1000:,.0f}k" if row_count >= 10_000 else count(row_count)
        for row_count in bins.count[labelled]
    ]
    y = np.maximum(columns.heights, columns.expected_heights)
    return Labels(centers[labelled], y[labelled], texts, dy=0.8, role="muted", dodge=False)


def _build_bin_handle(
    bins: ReliabilityBins, centers: Array, y: float, selected_index: int, column_count: int
) -> list[Mark | Handle]:
    x, range_text = centers[selected_index], format_bin_range(bins, selected_index)
    is_in_right_half = x > column_count / 2
    return [
        Labels(
            x,
            y,
            f"↔ {range_text}",
            anchor="end" if is_in_right_half else "start",
            dx=-1.2 if is_in_right_half else 1.2,
            bold=True,
        ),
        Handle(
            "probability",
            "Bin to read",
            list_bin_midpoints(bins),
            range_text,
            x=x,
            y=y,
            at_x=centers,
            at_y=np.full(len(centers), y),
        ),
    ]


def _build_dot_columns(
    forecasts: Forecasts, bins: ReliabilityBins, left: Array, dots_per_level: int
) -> Columns:
    positive, bin_indices = forecasts.positive, bins.high[:-1].searchsorted(forecasts.probabilities)
    bin_offsets = bins.count.cumsum() - bins.count
    rank_in_bin = np.lexsort((~positive, bin_indices)).argsort() - bin_offsets[bin_indices]
    dot_width = 0.86 / dots_per_level
    dots = Points(
        left[bin_indices] + 0.07 + (rank_in_bin % dots_per_level + 0.5) * dot_width,
        rank_in_bin // dots_per_level + 0.5,
        size=7.5,
        role=np.where(positive, "positive", "negative"),
        hollow=~positive,
        tags=[
            f"bin{index} yes{index}" if is_positive else f"bin{index}"
            for index, is_positive in zip(bin_indices, positive.tolist(), strict=True)
        ],
        fit=(dot_width, 1),
        glide=True,
        key="cases",
    )
    heights = np.ceil(bins.count / dots_per_level)
    max_height = max(heights.max(), 20 if dots_per_level > 3 else 10)
    return Columns([dots], heights, bins.count * bins.prob_pred / dots_per_level, max_height)


def _build_bar_columns(bins: ReliabilityBins, left: Array) -> Columns:
    heights = np.maximum(bins.weight / bins.weight.max(), 0.012)  # Keeps a small bin visible.
    positive_heights, x_range = heights * bins.prob_true, (left + 0.08, left + 0.92)
    tags = [f"bin{index}" for index in range(len(left))]
    positive_tags = [f"bin{index} yes{index}" for index in range(len(left))]
    marks: list[Mark] = [
        Rects(*x_range, positive_heights, heights, role="negative", alpha=0.3, tags=tags),
        Rects(*x_range, 0, positive_heights, role="positive", tags=positive_tags),
    ]
    return Columns(marks, heights, heights * bins.prob_pred, max_height=1.0)
