"""The coordinates of each drawn row, which are the same in every partition and fold."""

from dataclasses import dataclass

import numpy as np

from ....scene import Axis
from ....scene.formatting import truncate_label
from ....scene.sampling import sample_evenly
from ....stats.splitters import get_time_codes
from ....validation import Array
from ....validation.problem import Problem
from ..data import SplitData, get_highlighted_class

X_LIMITS = (-0.008, 1.008)
#: The height, in y-axis units, of the area in which one partition's rows are drawn.
CONTENT_HEIGHT = 0.62
#: The typical width of that area divided by its height.
_CONTENT_ASPECT_RATIO = 17
_MAX_POINTS, _MAX_BLOCKS, _MAX_TIMELINE_POINTS, _MAX_LEVELS = 600, 24, 200, 8


@dataclass(frozen=True)
class RowLayout:
    """The positions of the drawn rows within a partition.

    Attributes
    ----------
    rows : ndarray
        The indices of the drawn rows.
    x, y : ndarray
        Their coordinates, from 0 to 1.
    cell_size : (float, float)
        The width and height available to one point, in axis units.
    block_codes, block_extents : ndarray
        For each block of rows: its group or class code, and its left and right x coordinates.
        Both are empty in a timeline.
    """

    rows: Array
    x: Array
    y: Array
    cell_size: tuple[float, float]
    x_axis: Axis
    block_codes: Array
    block_extents: Array


def compute_block_layout(data: SplitData, is_chronological: bool) -> RowLayout:
    """Arrange the rows in one block for each group, or else for each class."""
    block_codes, rows_by_block = _sample_blocks(data.problem, is_chronological)
    point_counts = np.array([len(rows) for rows in rows_by_block])

    def count_columns(level_count: int) -> Array:
        """Return the width of each block in columns, including one column of spacing."""
        return -(-point_counts // level_count) + 1

    def compute_point_size(level_count: int) -> float:
        return min(_CONTENT_ASPECT_RATIO / count_columns(level_count).sum(), 1 / level_count)

    level_count = max(range(1, _MAX_LEVELS + 1), key=compute_point_size)
    block_widths = count_columns(level_count)
    total_width, block_starts = block_widths.sum() - 1, np.cumsum(block_widths) - block_widths
    block_extents = np.c_[block_starts, block_starts + block_widths - 1] / total_width
    indices_in_block = np.concatenate([np.arange(point_count) for point_count in point_counts])
    columns, levels = np.divmod(indices_in_block, level_count)
    return RowLayout(
        rows=np.concatenate(rows_by_block),
        x=(block_starts.repeat(point_counts) + columns + 0.5) / total_width,
        # Odd columns are offset by half a level. Hexagonal packing allows larger points.
        y=1 - (levels + 0.5 + columns % 2 / 2) / (level_count + 0.5),
        cell_size=(1 / total_width, CONTENT_HEIGHT / (level_count + 0.5)),
        x_axis=_build_block_axis(data, block_codes, block_extents, is_chronological),
        block_codes=block_codes,
        block_extents=block_extents,
    )


def compute_timeline_layout(data: SplitData) -> RowLayout:
    """Arrange the rows from earliest to latest. A regression target sets the y coordinate."""
    problem, labels = data.problem, data.labels
    assert problem.times
    rows = sample_evenly(np.argsort(problem.times.codes, kind="stable"), _MAX_TIMELINE_POINTS)
    indices, level_count = np.arange(len(rows)), 1 + len(rows) // 60
    y, legend = (indices % level_count + 0.5) / level_count, _format_class_legend(data)
    if not problem.classes and problem.y is not None:
        targets, legend = problem.y[rows], f"; height shows {labels.target}, unless sealed"
        y = 0.08 + 0.84 * (targets - targets.min()) / (np.ptp(targets) or 1)
    cell_width = (level_count if problem.classes else 1.1) / len(rows)
    return RowLayout(
        rows=rows,
        x=(indices + 0.5) / len(rows),
        y=y,
        cell_size=(cell_width, CONTENT_HEIGHT / level_count),
        x_axis=Axis(*X_LIMITS, f"Earliest to latest {labels.time}{legend}", ticks=(), grid=False),
        block_codes=np.arange(0),
        block_extents=np.empty((0, 2)),
    )


def _sample_blocks(problem: Problem, is_chronological: bool) -> tuple[Array, list[Array]]:
    """Return the codes of the blocks to draw, from left to right, and each one's drawn rows."""
    column = problem.groups or problem.classes
    codes = column.codes if column else np.zeros(len(problem), int)
    block_sizes, rows = np.bincount(codes), np.arange(len(problem))
    if is_chronological:  # Sort by mean time rank.
        rows = np.argsort(get_time_codes(problem), kind="stable")
        order = np.argsort(np.bincount(codes[rows], np.arange(len(rows))) / block_sizes)
    elif problem.groups and problem.classes:  # Sort by the proportion of the highlighted class.
        is_highlighted = problem.classes.codes == get_highlighted_class(problem)
        order = np.argsort(-np.bincount(codes, is_highlighted) / block_sizes, kind="stable")
    elif problem.groups:
        order = np.arange(len(block_sizes))
    else:
        order = np.argsort(block_sizes, kind="stable")
    block_codes = sample_evenly(order, _MAX_BLOCKS)
    # Rounding up adds at most one point to each block.
    sampling_rate = min(1, (_MAX_POINTS - _MAX_BLOCKS) / block_sizes[block_codes].sum())
    sorted_codes = codes[rows]
    return block_codes, [
        sample_evenly(rows[sorted_codes == code], int(np.ceil(sampling_rate * block_sizes[code])))
        for code in block_codes
    ]


def _build_block_axis(
    data: SplitData, block_codes: Array, block_extents: Array, is_chronological: bool
) -> Axis:
    ticks, label, group_noun = {}, "", data.labels.group
    if is_chronological:
        label = f"A card per {group_noun}, in time order{_format_class_legend(data)}"
    elif data.problem.groups:
        label = f"One card for each {group_noun}{_format_class_legend(data)}"
    elif data.problem.classes:
        names = [truncate_label(_format_class_name(data, code)) for code in block_codes.tolist()]
        ticks = dict(zip(block_extents.mean(axis=1), names, strict=True))
    return Axis(*X_LIMITS, label, ticks=ticks, grid=False)


def _format_class_legend(data: SplitData) -> str:
    labels = data.labels
    return f"; ● {labels.rows} {labels.highlighted_class}" if data.problem.classes else ""


def _format_class_name(data: SplitData, class_code: int) -> str:
    """Return a class's display name. A numeric or very short label gets the prefix "Class"."""
    if data.labels.class_names:
        return data.labels.class_names[class_code]
    label = data.problem.get_label(class_code)
    return label if isinstance(label, str) and len(label) > 2 else f"Class {label}"
