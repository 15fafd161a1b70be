"""The selected cell's rows in descending order of confidence, shown as images or row indices."""

import numpy as np

from ....scene import Axis, Block, Labels, Mark, Notes, Panel, Rects, Term
from ....scene.formatting import truncate_label
from ....validation import Array
from .. import text
from ..data.predictions import MAX_PIXEL_VALUE, Predictions
from ..model import ConfusionMatrixState, get_predictions, get_selected_cell

MAX_VISIBLE_ROWS = 8
#: The gap between images, and the height of a caption, as fractions of an image's side.
IMAGE_GAP, CAPTION_HEIGHT = 0.1, 0.45


def build_cases_block(state: ConfusionMatrixState) -> Block:
    predictions, cell = get_predictions(state), get_selected_cell(state)
    rows = predictions.find_rows(*cell)
    visible_rows = rows[:MAX_VISIBLE_ROWS]
    total = text.format_row_count(state, len(rows))
    if len(visible_rows) < len(rows):
        total = f"{len(visible_rows)} of {total}"
    title = f"{text.format_cell_name(state, cell)}: {total}"
    if predictions.confidence is not None and len(rows) > 1:
        title += ", highest probability first"
    if predictions.images is None:
        return Notes(
            "cases", _list_rows(predictions, visible_rows, cell), title=title, min_width=22
        )
    width, height = MAX_VISIBLE_ROWS * (1 + IMAGE_GAP) - IMAGE_GAP, 1 + CAPTION_HEIGHT
    left_edges = np.arange(MAX_VISIBLE_ROWS) * (1 + IMAGE_GAP)
    marks: list[Mark] = [
        Rects(left_edges, left_edges + 1, 0, 1, role="wash", radius=3),
        _build_pixels(predictions.images[visible_rows], left_edges),
    ]
    if predictions.confidence is not None:
        captions = [
            text.format_compact_percent(value) for value in predictions.confidence[visible_rows]
        ]
        x, y = left_edges[: len(captions)] + 0.5, 1 + CAPTION_HEIGHT / 2
        marks.append(Labels(x, y, captions, size=0.8, role="muted", dodge=False))
    return Panel(
        "cases",
        Axis(0, width, ticks=()),
        Axis(height, 0, ticks=()),
        marks,
        alt=f"{title}.",
        title=title,
        height=6.5,
        aspect=width / height,
        min_width=22,
    )


def _build_pixels(images: Array, left_edges: Array) -> Rects:
    """Return a square for each non-zero pixel. An image's longer side has length 1."""
    indices, rows, columns = np.nonzero(images)
    height, width = images.shape[1:]
    side = 1 / max(height, width)
    x = left_edges[indices] + 0.5 + (columns - width / 2) * side
    y = 0.5 + (rows - height / 2) * side
    alpha = np.round(images[indices, rows, columns] / MAX_PIXEL_VALUE, 2)
    return Rects(x, x + side, y, y + side, alpha=alpha)


def _list_rows(
    predictions: Predictions, rows: Array, cell: tuple[int, int]
) -> list[list[str | Term]]:
    """Return two paragraphs: the indices in ``rows``, and the ``rows()`` call for ``cell``."""
    if not len(rows):
        return [["This cell is empty."]]
    parts: list[str | Term] = ["Positions: "]
    for index, row in enumerate(rows.tolist(), 1):
        parts.append(Term(str(row)))
        if predictions.confidence is not None:
            parts.append(f" ({text.format_compact_percent(predictions.confidence[row])})")
        parts.append(", " if index < len(rows) else ".")
    true, predicted = (truncate_label(repr(predictions.labels[code]), 60) for code in cell)
    return [parts, [f"rows(true={true}, predicted={predicted}) returns them all."]]
