"""The recall and precision of each class, and the bar chart of the largest confusions."""

from functools import partial

import numpy as np

from ....scene import EDGE, Axis, Hotspot, Labels, Mark, Panel, Points, Rects, Segments, percent
from ....validation import Array
from .. import text
from ..model import (
    ConfusionMatrixState,
    compute_class_order,
    count_confusions,
    get_selected_cell,
    list_ranked_cells,
)
from ..model.metrics import ConfusionMatrixResult
from .matrix import PANEL_HEIGHT, is_large_matrix

#: The maximum number of classes or off-diagonal cells that a truncated chart lists.
PAGE_SIZE = 10


def build_classes_panel(state: ConfusionMatrixState) -> Panel:
    result, codes = state.compute(), _choose_classes(state)
    names = text.list_class_names(state, text.MAX_TICK_LENGTH)
    true, predicted = get_selected_cell(state)
    rate_axis = _build_rate_axis(result)
    center = (rate_axis.low + rate_axis.high) / 2
    build_legend_label = partial(Labels, center, EDGE, dy=1.3, size=0.8, dodge=False)
    marks = [
        build_legend_label("● Recall", anchor="end", dx=-0.5, role="group0"),
        build_legend_label("■ Precision", anchor="start", dx=0.5, role="group1"),
        *_build_rate_marks(result.recall, result.recall_interval, codes, true, is_recall=True),
        *_build_rate_marks(
            result.precision, result.precision_interval, codes, predicted, is_recall=False
        ),
    ]
    is_large = is_large_matrix(state)
    ticks = {index: names[code] for index, code in enumerate(codes)}
    return Panel(
        "classes",
        rate_axis,
        Axis(len(codes) - 0.5, -0.5, "Class", ticks=ticks, grid=False),
        marks,
        alt="; ".join(
            f"{names[code]}: recall {percent(result.recall[code])}, "
            f"precision {percent(result.precision[code])}"
            for code in codes
        ),
        title="Selected classes, then lowest F1" if is_large else "Recall and precision by class",
        height=PANEL_HEIGHT,
        right=6.1,
        weight=1.45,
        min_width=20,
    )


def _build_rate_axis(result: ConfusionMatrixResult) -> Axis:
    """Return an axis from 0, or from 50% if no rate or interval extends below that."""
    bounds = [result.recall, result.precision, result.recall_interval, result.precision_interval]
    low = 0 if any((values < 0.5).any() for values in bounds) else 0.5
    ticks = [low, (low + 1) / 2, 1]
    return Axis.spanning(ticks, "With 95% intervals", pad=0.04, ticks=ticks, form=percent)


def _choose_classes(state: ConfusionMatrixState) -> Array:
    """Return every class or, for a large matrix, the selected ones and those of lowest F1."""
    if not is_large_matrix(state):
        return compute_class_order(state)
    by_f1 = np.argsort(state.compute().f1, kind="stable").tolist()
    return np.array([*dict.fromkeys([*get_selected_cell(state), *by_f1])][:PAGE_SIZE])


def _build_rate_marks(
    rates: Array, intervals: Array, codes: Array, selected_code: int, *, is_recall: bool
) -> list[Mark]:
    """Return the points, the intervals and the column of values for one metric."""
    if is_recall:
        role, shape, tag, y_offset, dx = "group0", "circle", "true", -1, 3
    else:
        role, shape, tag, y_offset, dx = "group1", "square", "predicted", 1, 6
    rates, intervals, rows = rates[codes], intervals[codes], np.arange(len(codes))
    y = rows + y_offset * 0.016 * len(codes)
    tags = np.array([f"{tag}{code}" for code in codes])
    has_rate, has_interval = ~np.isnan(rates), ~np.isnan(intervals[:, 0])
    texts = np.where(has_rate, [percent(rate) for rate in rates], "–")
    low, high = intervals[has_interval].T
    interval_y, is_selected = y[has_interval], codes == selected_code
    return [
        Segments(low, interval_y, high, interval_y, role=role, width=2, tags=tags[has_interval]),
        Points(rates[has_rate], y[has_rate], role=role, shape=shape, size=4, tags=tags[has_rate]),
        *(
            Labels(
                EDGE,
                rows[mask],
                texts[mask],
                anchor="end",
                dx=dx,
                role=role,
                bold=bold,
                dodge=False,
            )
            for mask, bold in [(~is_selected, False), (is_selected, True)]
        ),
    ]


def build_confusions_panel(state: ConfusionMatrixState) -> Panel:
    """Plot the page of off-diagonal cells that contains the selected cell, or else page 1."""
    matrix, cells = state.compute().matrix, list_ranked_cells(state)[: count_confusions(state)]
    start = (state.rank - 1) // PAGE_SIZE * PAGE_SIZE if state.rank <= len(cells) else 0
    page = cells[start : start + PAGE_SIZE]
    values, rows = matrix[*page.T], np.arange(len(page))
    widths = values / matrix[*cells[0]] if len(cells) else values
    names = [text.format_cell_name(state, cell, max_length=12) for cell in page]
    counts = [text.format_compact_count(value) for value in values.tolist()]
    alpha = np.where(start + rows + 1 == state.rank, 1, 0.4)
    hotspots = [
        Hotspot("rank", name, 0, 1, row - 0.5, row + 0.5, {"rank": start + row + 1})
        for row, name in enumerate(names)
    ]
    return Panel(
        "confusions",
        Axis(0, 1, ticks=()),
        Axis(PAGE_SIZE - 0.5, -0.5, "True → predicted" if names else "None", ticks=()),
        [
            Rects(0, widths, rows + 0.17, rows + 0.38, role="bad", alpha=alpha),
            Labels(0, rows - 0.15, names, anchor="start", size=0.8, dodge=False),
            Labels(1, rows - 0.15, counts, anchor="end", size=0.8, bold=True, dodge=False),
            *hotspots,
        ],
        alt="; ".join(map("{}: {}".format, names, counts, strict=True))
        or "There are no confusions.",
        title=f"Confusions {start + 1:,} to {start + len(page):,}"
        if start
        else "Largest confusions",
        height=PANEL_HEIGHT,
        min_width=16,
    )
