"""Rendering of tiles, grids, notes and code."""

import math
from functools import singledispatch

from ...scene import Block, Cell, Code, Grid, Notes, Tile, Tiles
from .canvas import Canvas

BULLETS = {"good": "✓", "bad": "✕"}
#: Lengths in em.
TILE_GAP, DETAIL_FONT_SIZE, DETAIL_LINE_HEIGHT = 0.5, 0.78, 1.1


@singledispatch
def draw_readout(
    block: Block, canvas: Canvas, x: float, y: float, width: float, available_height: float
) -> float:
    """Draw a block other than a panel or a stack, and return its height."""
    raise TypeError(f"Cannot render a block of type {type(block).__name__}.")


@draw_readout.register
def _draw_tiles(
    block: Tiles, canvas: Canvas, x: float, y: float, width: float, available_height: float
) -> float:
    tile_count = max(len(block.tiles), 1)
    max_columns = max(1, int((width + TILE_GAP) / 9))
    column_count = math.ceil(tile_count / math.ceil(tile_count / max_columns))
    row_count = math.ceil(tile_count / column_count)
    column_width, top = (width + TILE_GAP) / column_count, y
    for start in range(0, len(block.tiles), column_count):
        row = block.tiles[start : start + column_count]
        text_height = max(
            _draw_tile_text(tile, canvas.without_figure(), 0, 0, column_width) for tile in row
        )
        height = max(text_height, (available_height + TILE_GAP) / row_count - TILE_GAP)
        for index, tile in enumerate(row):
            left = x + index * column_width
            canvas.draw_box(left, top, column_width - TILE_GAP, height, "wash")
            _draw_tile_text(tile, canvas, left, top + (height - text_height) / 2, column_width)
        top += height + TILE_GAP
    return top - y - TILE_GAP


def _draw_tile_text(tile: Tile, canvas: Canvas, x: float, y: float, column_width: float) -> float:
    """Draw the label, value and detail of ``tile``, and return their height with padding."""
    left, width, padding = x + 0.7, column_width - 1.7, 0.45
    value_size = 1.45 if canvas.measure_text(tile.value, 1.45, bold=True) < width else 1.05
    offset = padding
    for text, size, role, bold in [
        (tile.label, 0.82, "muted", False),
        (tile.value, value_size, tile.role, True),
        (tile.detail, DETAIL_FONT_SIZE, "muted", False),
    ]:
        offset += canvas.draw_paragraph(left, y + offset, width, text, size, role=role, bold=bold)
    return offset + padding


@draw_readout.register
def _draw_grid(
    block: Grid, canvas: Canvas, x: float, y: float, width: float, available_height: float
) -> float:
    rows = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in block.rows]
    is_tinted = any(cell.tint for row in rows for cell in row)
    value_align = "center" if is_tinted else "right"
    if any(block.header):
        rows.insert(0, [Cell(text, role="muted") for text in block.header])
    preferred_widths = [
        max(_measure_cell(cell, canvas) for cell in column) + 1
        for column in zip(*rows, strict=True)
    ]
    widths = [preferred * width / sum(preferred_widths) for preferred in preferred_widths]
    top = y
    for row in rows:
        detail_height = DETAIL_LINE_HEIGHT * max(len(cell.detail.splitlines()) for cell in row)
        if any(cell.tint for cell in row):
            height = max(4.0 + detail_height, (available_height - 1.8) / len(block.rows))
        else:
            height = 1.8 + detail_height
        left = x
        for index, (cell, cell_width) in enumerate(zip(row, widths, strict=True)):
            align = "left" if index == 0 else value_align
            _draw_cell(cell, canvas, left, top, cell_width, height, align)
            left += cell_width
        top += height
        if not is_tinted and row is not rows[-1]:
            canvas.draw_box(x, top, width, 0.07, "faint")
    return top - y


def _measure_cell(cell: Cell, canvas: Canvas) -> float:
    return max(
        canvas.measure_text(cell.text, 0.9, bold=True),
        canvas.measure_text(cell.detail, DETAIL_FONT_SIZE),
    )


def _draw_cell(
    cell: Cell, canvas: Canvas, x: float, y: float, width: float, height: float, align: str
) -> None:
    size, bold = 1.45 if cell.tint else 0.88, cell.role not in ("ink", "muted")
    detail_lines = cell.detail.splitlines()
    text_x = x + width * {"left": 0, "center": 0.5, "right": 1}[align]
    text_y = y + (height - DETAIL_LINE_HEIGHT * len(detail_lines)) / 2
    if cell.tint:
        canvas.draw_box(x + 0.12, y + 0.12, width - 0.24, height - 0.24, cell.role, cell.tint)
    text = canvas.truncate_text(cell.text, width - 0.2, size, bold)
    canvas.draw_text(text_x, text_y, text, size, cell.role, bold=bold, align=align)
    for index, line in enumerate(detail_lines):
        line_y = text_y + 0.6 * size + 0.6 + DETAIL_LINE_HEIGHT * index
        text = canvas.truncate_text(line, width, DETAIL_FONT_SIZE)
        canvas.draw_text(text_x, line_y, text, DETAIL_FONT_SIZE, "muted", align=align)


@draw_readout.register
def _draw_notes(
    block: Notes, canvas: Canvas, x: float, y: float, width: float, available_height: float
) -> float:
    top = y
    for index, line in enumerate(block.lines):
        role = block.roles[index] if index < len(block.roles) else ""
        indent = 1.5 if role else 0.0
        if role:
            canvas.draw_text(x, top + 0.66, BULLETS.get(role, "•"), 0.95, role, bold=True)
        top += canvas.draw_paragraph(x + indent, top, width - indent, line, 0.95) + 0.35
    return top - y


@draw_readout.register
def _draw_code(
    block: Code, canvas: Canvas, x: float, y: float, width: float, available_height: float
) -> float:
    height = canvas.draw_paragraph(x + 0.8, y + 0.6, width - 1.6, block.text, 0.86, monospace=True)
    canvas.draw_box(x, y, width, height + 1.2, "wash")
    return height + 1.2
