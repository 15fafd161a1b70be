"""Helpers that build common shapes from the basic marks."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from contourpy import contour_generator

from ._marks import EDGE, Area, Each, Line, Segments


def rule(
    *,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    width: Each[float] = Segments.width,
    dash: Each[bool] = Segments.dash,
    arrow: bool = Segments.arrow,
    role: Each[str] = Segments.role,
    alpha: Each[float] = Segments.alpha,
    tags: Each[str] = Segments.tags,
    key: str = Segments.key,
) -> Segments:
    """Create reference lines that span the panel.

    Parameters
    ----------
    x, y : float or array-like, optional
        Pass ``x`` for vertical lines, or ``y`` for horizontal lines.
    width, dash, arrow, role, alpha, tags, key
        See `Segments`.

    Examples
    --------
    >>> line = rule(y=0.5, role="baseline", dash=True)
    >>> (line.x0, line.y0, line.x1, line.y1) == (-EDGE, 0.5, EDGE, 0.5)
    True
    """
    endpoints: tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]
    if x is not None:
        endpoints = x, -EDGE, x, EDGE
    elif y is not None:
        endpoints = -EDGE, y, EDGE, y
    else:
        raise TypeError("Pass x or y to rule(); both are None.")
    return Segments(
        *endpoints, width=width, dash=dash, arrow=arrow, role=role, alpha=alpha, tags=tags, key=key
    )


def band(
    x: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    *,
    hatch: bool = Area.hatch,
    role: Each[str] = Area.role,
    alpha: Each[float] = Area.alpha,
    tags: Each[str] = Area.tags,
    key: str = Area.key,
) -> Area:
    """Create the area between two curves.

    Parameters
    ----------
    x : array-like
        The horizontal coordinates of both curves.
    low, high : float or array-like
        The lower and upper curves.
    hatch, role, alpha, tags, key
        See `Area`.

    Examples
    --------
    >>> area = band([0, 1], 0, [2, 3], role="model")
    >>> area.x.tolist(), area.y.tolist()
    ([0, 1, 1, 0], [0, 0, 3, 2])
    """
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.r_[x, x[::-1]], np.r_[low, high[::-1]]
    return Area(*outline, hatch=hatch, role=role, alpha=alpha, tags=tags, key=key)


def region(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    above: float,
    *,
    hatch: bool = Area.hatch,
    role: Each[str] = Area.role,
    alpha: Each[float] = Area.alpha,
    tags: Each[str] = Area.tags,
    key: str = Area.key,
) -> Area:
    """Create the area in which a function on a grid exceeds a level.

    Parameters
    ----------
    x, y : array-like
        The coordinates of the grid's columns and rows.
    z : array-like of shape (len(y), len(x))
        The function's values.
    above : float
        The level.
    hatch, role, alpha, tags, key
        See `Area`.

    Examples
    --------
    >>> area = region([0, 1], [0, 1], [[0, 1], [0, 1]], above=0.25)
    >>> sorted(set(area.x[0].tolist()))
    [0.25, 1.0]
    """
    polygons, offsets = _create_contour_generator(x, y, z).filled(above, np.inf)
    rings = [
        ring
        for vertices, ring_offsets in zip(polygons, offsets, strict=True)
        for ring in np.split(vertices, ring_offsets[1:-1])
    ]
    return Area(*_split_xy(rings), hatch=hatch, role=role, alpha=alpha, tags=tags, key=key)


def contour(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    levels: ArrayLike,
    *,
    width: Each[float] = Line.width,
    dash: Each[bool] = Line.dash,
    role: Each[str] = Line.role,
    alpha: Each[float] = Line.alpha,
    tags: Each[str] = Line.tags,
    key: str = Line.key,
) -> Line:
    """Create the contour lines of a function on a grid.

    Parameters
    ----------
    x, y, z : array-like
        See `region`.
    levels : float or array-like
        The values of ``z`` at which to draw lines.
    width, dash, role, alpha, tags, key
        See `Line`.

    Examples
    --------
    >>> contour([0, 1], [0, 1], [[0, 1], [0, 1]], levels=0.25).x[0].tolist()
    [0.25, 0.25]
    """
    generator = _create_contour_generator(x, y, z)
    lines = [line for level in np.atleast_1d(levels) for line in generator.lines(level)]
    return Line(
        *_split_xy(lines), width=width, dash=dash, role=role, alpha=alpha, tags=tags, key=key
    )


def _create_contour_generator(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Any:
    return contour_generator(x, y, z, fill_type="OuterOffset", line_type="Separate")


def _split_xy(lines: list[NDArray[Any]]) -> tuple[list[NDArray[Any]], list[NDArray[Any]]]:
    """Split arrays of shape (n, 2) into a list of x arrays and a list of y arrays."""
    return [line[:, 0] for line in lines], [line[:, 1] for line in lines]


def stack_levels(values: ArrayLike, spacing: float) -> NDArray[np.int_]:
    """Assign each value of a dot plot to the lowest level at which it overlaps no other.

    Parameters
    ----------
    values : array-like
        The positions of the dots along the axis.
    spacing : float
        The minimum distance between two dots on one level.

    Examples
    --------
    >>> stack_levels([0, 0.5, 1, 3], spacing=1).tolist()
    [0, 1, 0, 0]
    """
    data = np.asarray(values, dtype=float)
    order = data.argsort(kind="stable")
    sorted_values, levels, free_levels = data[order].tolist(), list[int](), list[int]()
    window_start = 0  # Dots before this index are at least `spacing` below the current value.
    for index, value in enumerate(sorted_values):
        while window_start < index and value - sorted_values[window_start] >= spacing:
            heapq.heappush(free_levels, levels[window_start])
            window_start += 1
        levels.append(heapq.heappop(free_levels) if free_levels else index - window_start)
    return np.array(levels, dtype=int)[order.argsort()]
