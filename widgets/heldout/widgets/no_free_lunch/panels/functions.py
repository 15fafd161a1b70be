"""The panel with each consistent function's truth table, above a grid of all 256 functions."""

import math
from functools import partial
from typing import Any

import numpy as np

from ....scene import Axis, Labels, Mark, Panel, Rects
from ....validation import Array
from ..data import FUNCTIONS
from ..model import NoFreeLunchResult, find_separable_functions

#: The height of the truth tables and the top of the grid, as fractions of the panel's height.
CARDS_HEIGHT, MAP_TOP = 0.72, 0.82
MAP_COLUMNS = 32
#: The maximum number of truth tables at which their digits still fit.
MAX_CARDS_WITH_DIGITS = 32
#: For the labels 0 and 1: the role and opacity of the box, and the role of the digit.
LABEL_STYLES = [("negative", 0.2, "negative"), ("positive", 1.0, "surface")]

_X_AXIS, _Y_AXIS = Axis(0, 1, ticks=()), Axis(1, -0.06, ticks=())


def build_functions_panel(result: NoFreeLunchResult, rule: int, only_separable: bool) -> Panel:
    """Show each consistent function as its eight labels, in two rows of four."""
    all_functions, consistent = np.arange(len(FUNCTIONS)), np.flatnonzero(result.possible)
    allowed, adjective = all_functions, ""
    map_caption = f"Where they lie among all {len(FUNCTIONS)}"
    if only_separable:
        allowed, adjective = np.flatnonzero(find_separable_functions()), " simple"
        map_caption += " (grey: simple)"
    rule_role = "ink" if result.possible[rule] else "bad"
    outline: dict[str, Any] = {"role": rule_role, "hollow": True, "tags": "hidden"}
    build_legend_label = partial(Labels, anchor="start", dodge=False)
    marks = [
        *_build_cards(consistent, rule, outline),
        _build_map_cells(all_functions, role="wash"),
        _build_map_cells(allowed, role="noise", alpha=0.35, tags="out"),
        _build_map_cells(consistent, role="model", tags="possible"),
        _build_map_cells(np.array([rule]), margin=-0.05, **outline),
        build_legend_label(0, -0.04, "■ says 1", role="positive"),
        build_legend_label(0, -0.04, "□ says 0", dx=4.6, role="negative"),
        Labels(1, -0.04, "▢ the hidden rule", anchor="end", role=rule_role, tags="hidden"),
        build_legend_label(0, MAP_TOP, map_caption, dy=0.8, role="muted"),
    ]
    verb = "fits" if len(consistent) == 1 else "fit"
    title = f"{len(consistent)} of the {len(allowed)}{adjective} functions {verb} the labels"
    return Panel(
        "functions", _X_AXIS, _Y_AXIS, marks, title=title, alt=f"{title}.", height=26, min_width=20
    )


def _build_map_cells(functions: Array, margin: float = 0.1, **style: Any) -> Rects:
    row, column = np.divmod(functions, MAP_COLUMNS)
    width, height = 1 / MAP_COLUMNS, (1 - MAP_TOP) * MAP_COLUMNS / len(FUNCTIONS)
    x, y = (column + 0.5) * width, MAP_TOP + (row + 0.5) * height
    return _build_boxes(x, y, width, height, margin, **style)


def _build_cards(functions: Array, rule: int, outline: dict[str, Any]) -> list[Mark]:
    if not len(functions):
        return [Labels(0.5, CARDS_HEIGHT / 2, "None is left", role="muted")]
    n_columns = max(2, math.ceil(math.sqrt(len(functions))))
    n_rows = math.ceil(len(functions) / n_columns)
    width, height = 1 / n_columns, min(CARDS_HEIGHT / n_rows, 0.9 / n_columns)
    row, column = np.divmod(np.arange(len(functions)), n_columns)
    x = 0.5 + (column + 0.5 - min(n_columns, len(functions)) / 2) * width
    y = CARDS_HEIGHT / 2 + (row + 0.5 - n_rows / 2) * height
    has_digits, is_rule = len(functions) <= MAX_CARDS_WITH_DIGITS, functions == rule
    marks: list[Mark] = [
        _build_boxes(x[is_rule], y[is_rule], width, height, 0.02, radius=4, **outline)
    ]
    box_width, box_height = 0.2 * width, 0.35 * height
    for label, (box_role, alpha, digit_role) in enumerate(LABEL_STYLES):
        card, digit = np.nonzero(FUNCTIONS[functions] == label)
        centers = x[card] + box_width * (digit % 4 - 1.5), y[card] + box_height * (digit // 4 - 0.5)
        style: dict[str, Any] = {"role": box_role, "alpha": alpha, "radius": 2 if has_digits else 0}
        marks.append(_build_boxes(*centers, box_width, box_height, 0.05, tags="possible", **style))
        if has_digits:
            style = {"role": digit_role, "size": 0.55 + 1.2 * width, "bold": True, "dodge": False}
            marks.append(Labels(*centers, str(label), tags="possible", **style))
    return marks


def _build_boxes(
    x: Array, y: Array, width: float, height: float, margin: float, **style: Any
) -> Rects:
    """Return rectangles centered on ``(x, y)``. ``margin`` is a fraction of their size."""
    half_width, half_height = (0.5 - margin) * width, (0.5 - margin) * height
    return Rects(x - half_width, x + half_width, y - half_height, y + half_height, **style)
