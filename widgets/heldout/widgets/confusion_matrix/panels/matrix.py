"""The main panel: the confusion matrix as a heat map, with the selected cell outlined."""

from functools import partial

import numpy as np

from ....explorer import cached
from ....scene import EDGE, Axis, Changes, Handle, Hotspot, Labels, Mark, Panel, Rects, Segments
from ....validation import Array
from .. import text
from ..model import (
    ConfusionMatrixState,
    compute_cell_ranks,
    get_predictions,
    get_selected_cell,
    list_rank_stops,
    list_ranked_cells,
    list_visible_classes,
    normalize_matrix,
)

#: The maximum class count at which cells have text, tags and buttons.
MAX_ANNOTATED_CLASSES = 12
MAX_CLASSES_WITH_PERCENT_SIGN = 6
#: Lengths in em. The text must fit in MIN_PANEL_WIDTH, the panel's width on a phone.
PANEL_HEIGHT = 26
MIN_PANEL_WIDTH = 22.5
CHARACTER_WIDTH = 0.62
TICK_FONT_SIZE = 0.8
MIN_FONT_SIZE, MAX_FONT_SIZE = 0.6, 1.4
#: The maximum sum of the rows' font sizes, in em, so that the matrix fits on a slide.
MAX_TOTAL_TEXT_HEIGHT = 9.5


def is_large_matrix(state: ConfusionMatrixState) -> bool:
    return get_predictions(state).class_count > MAX_ANNOTATED_CLASSES


def build_matrix_panel(state: ConfusionMatrixState) -> Panel:
    result, order, cell = state.compute(), list_visible_classes(state), get_selected_cell(state)
    row, column = map(order.tolist().index, cell)
    is_large = len(order) > MAX_ANNOTATED_CLASSES
    cell_count = text.format_row_count(state, result.matrix[cell])
    selection = _build_crosshair(row, column) if is_large else _build_outline(row, column)
    hotspots = [] if is_large else build_hotspots(state)
    return Panel(
        "matrix",
        *build_axes(state),
        [*build_cell_marks(state), *selection, *hotspots, *_build_handles(state, row, column)],
        alt=f"Confusion matrix of {len(order)} classes, with a row for each true class. Selected: "
        f"{text.format_cell_name(state, cell)}, {cell_count}.",
        title=text.format_matrix_title(state),
        on_click=partial(_select_nearest_cell, state) if is_large else None,
        weight=2,
        height=PANEL_HEIGHT,
        min_width=MIN_PANEL_WIDTH,
    )


@cached()
def build_axes(state: ConfusionMatrixState) -> tuple[Axis, Axis]:
    """Return both axes. If the names do not fit under the columns, the classes are numbered."""
    names = text.list_class_names(state, text.MAX_TICK_LENGTH)
    row_names = column_names = [names[code] for code in list_visible_classes(state)]
    max_length, class_count = max(map(len, row_names)), len(row_names)
    required_width = (class_count + 1) * max_length * CHARACTER_WIDTH * TICK_FONT_SIZE
    x_label = "Predicted class"
    if max_length > 3 and required_width > MIN_PANEL_WIDTH:
        column_names = [str(number) for number in range(1, class_count + 1)]
        row_names = [f"{name} ({number})" for number, name in enumerate(row_names, 1)]
        x_label += ", numbered as the rows"
    end = class_count - 0.5
    return (
        Axis(-0.5, end, x_label, ticks=dict(enumerate(column_names)), grid=False),
        Axis(end, -0.5, "True class", ticks=dict(enumerate(row_names)), grid=False),
    )


@cached(keep=6)
def build_cell_marks(state: ConfusionMatrixState) -> list[Mark]:
    """Return the heat map, with separate opacity scales for diagonal and off-diagonal cells."""
    order = list_visible_classes(state)
    matrix = normalize_matrix(state)[np.ix_(order, order)]
    rows, columns = np.nonzero(matrix > 0)
    values, is_correct = matrix[rows, columns], rows == columns
    max_values = np.where(
        is_correct,
        values.max(initial=0, where=is_correct),
        values.max(initial=0, where=~is_correct),
    )
    alpha = np.round(0.1 + 0.85 * values / max_values, 2)
    roles = np.where(is_correct, "model", "bad")
    if len(order) > MAX_ANNOTATED_CLASSES:
        background = Rects(-EDGE, EDGE, -EDGE, EDGE, role="wash")
        return [background, Rects(*_compute_edges(rows, columns, 0.5), role=roles, alpha=alpha)]
    tags = [
        f"true{true} predicted{predicted} cell{true}-{predicted} "
        + ("correct" if true == predicted else "error")
        for true, predicted in zip(order[rows], order[columns], strict=True)
    ]
    half_side = 0.5 - 0.003 * len(order)
    edges = _compute_edges(rows, columns, half_side)
    empty_rows, empty_columns = np.nonzero(~(matrix > 0))
    empty_edges = _compute_edges(empty_rows, empty_columns, half_side)
    if state.normalize == "none":
        texts = [text.format_compact_count(value) for value in values.tolist()]
    else:
        sign = "%" if len(order) <= MAX_CLASSES_WITH_PERCENT_SIGN else ""
        texts = [text.format_compact_percent(value, sign) for value in values.tolist()]
    size, text_roles = _choose_font_size(state, texts), np.where(alpha > 0.66, "surface", "ink")
    return [
        Rects(*empty_edges, role="wash", radius=3),
        Rects(*edges, role=roles, alpha=alpha, tags=tags, radius=3),
        Labels(columns, rows, texts, role=text_roles, tags=tags, size=size, dodge=False),
    ]


def _compute_edges(rows: Array, columns: Array, half_side: float) -> list[Array]:
    return [columns - half_side, columns + half_side, rows - half_side, rows + half_side]


def _choose_font_size(state: ConfusionMatrixState, texts: list[str]) -> float:
    """Return the largest permitted font size at which ``texts`` fit at `MIN_PANEL_WIDTH`."""
    row_names = build_axes(state)[1].get_tick_labels().values()
    margin = max(map(len, row_names)) * CHARACTER_WIDTH * TICK_FONT_SIZE
    cell_width = (MIN_PANEL_WIDTH - margin) / len(row_names)
    size = cell_width / (CHARACTER_WIDTH * max(map(len, texts), default=0) + 0.4)
    max_size = min(MAX_FONT_SIZE, MAX_TOTAL_TEXT_HEIGHT / len(row_names))
    return round(min(max(size, MIN_FONT_SIZE), max_size), 2)


@cached()
def build_hotspots(state: ConfusionMatrixState) -> list[Hotspot]:
    """Return a button for each non-empty cell."""
    matrix, ranks = state.compute().matrix, compute_cell_ranks(state)
    order = list_visible_classes(state)
    hotspots = []
    for row, column in np.argwhere(matrix[np.ix_(order, order)]).tolist():
        cell = order[row], order[column]
        label = (
            f"{text.format_cell_name(state, cell)}: {text.format_row_count(state, matrix[cell])}"
        )
        edges = column - 0.5, column + 0.5, row - 0.5, row + 0.5
        hotspots.append(Hotspot("rank", label, *edges, {"rank": int(ranks[cell])}))
    return hotspots


def _build_handles(state: ConfusionMatrixState, row: int, column: int) -> list[Handle]:
    """Return a handle at the selected cell's corner; it snaps to the largest off-diagonal cells."""
    stops = list_rank_stops(state)
    if state.zoom or len(stops) < 2:  # a zoomed matrix would change its classes during a drag
        return []
    indices = np.argsort(list_visible_classes(state))
    rows, columns = indices[list_ranked_cells(state)[: len(stops)]].T
    return [
        Handle(
            "rank",
            "Selected cell",
            stops,
            text.format_cell_name(state, get_selected_cell(state)),
            x=column + 0.5,
            y=row - 0.5,
            at_x=columns + 0.5,
            at_y=rows - 0.5,
        )
    ]


def _build_outline(row: int, column: int) -> list[Mark]:
    x, y = column + np.array([-0.5, 0.5, 0.5, -0.5]), row + np.array([-0.5, -0.5, 0.5, 0.5])
    return [Segments(x, y, np.roll(x, 1), np.roll(y, 1), width=2.5)]


def _build_crosshair(row: int, column: int) -> list[Mark]:
    x0, y0 = [-EDGE, column + 1, column, column], [row, row, EDGE, row + 1]
    x1, y1 = [column - 1, EDGE, column, column], [row, row, row - 1, -EDGE]
    return [Segments(x0, y0, x1, y1, width=1, alpha=0.5), *_build_outline(row, column)]


def _select_nearest_cell(state: ConfusionMatrixState, x: float, y: float) -> Changes:
    """Select the non-empty cell nearest to a click, because a cell may be a few pixels wide."""
    order = list_visible_classes(state)
    rows, columns = np.nonzero(state.compute().matrix[np.ix_(order, order)])
    if not len(rows):
        return {}
    nearest = np.hypot(columns - x, rows - y).argmin()
    return {"rank": int(compute_cell_ranks(state)[order[rows[nearest]], order[columns[nearest]]])}
