"""Rendering of each mark type as a matplotlib collection, in data coordinates."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from ...scene import Area, Axis, Line, Mark, Panel, Points, Rects, Segments
from ...scene._marks import SHAPES, split_polylines
from ...validation import Array
from .canvas import PIXELS_PER_EM, Canvas


@dataclass(frozen=True)
class PlotArea:
    """The Axes of a panel, with its ``width`` and ``height`` in em, and the marks built for it."""

    canvas: Canvas
    axes: Axes
    panel: Panel
    width: float
    height: float
    collections: list[Collection] = field(default_factory=list)

    def resolve_points(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Return (x, y) rows in data coordinates, with ``EDGE`` resolved and extremes clipped."""
        return np.stack([_clip_to_axis(self.panel.x, x), _clip_to_axis(self.panel.y, y)], axis=-1)

    def get_colors(self, roles: Iterable[str], alphas: Iterable[float]) -> Array:
        """Return one RGBA row per role."""
        rows = [
            (*self.canvas.get_color(role), alpha) for role, alpha in zip(roles, alphas, strict=True)
        ]
        return np.array(rows, dtype=float).reshape(-1, 4)

    def add_collection(self, collection: Collection) -> None:
        """Add ``collection`` to ``collections``, above the earlier ones."""
        collection.set_zorder(2)
        self.collections.append(collection)


def broadcast_fields(mark: Mark, names: str, count: int | None = None) -> list[Array]:
    """Return the fields in the space-separated ``names``, broadcast to one value per item."""
    fields = [np.atleast_1d(getattr(mark, name)) for name in names.split()]
    shape = np.broadcast(*fields).shape if count is None else (count,)
    return [np.broadcast_to(values, shape) for values in fields]


@singledispatch
def draw_mark(mark: Mark, plot: PlotArea) -> None:
    """Add ``mark`` to the collections of ``plot``."""
    raise TypeError(f"Cannot render a mark of type {type(mark).__name__}.")


@draw_mark.register
def _draw_points(mark: Points, plot: PlotArea) -> None:
    fields = broadcast_fields(mark, "x y size shape hollow role alpha")
    units = np.stack([plot.panel.x.to_unit(fields[0]), plot.panel.y.to_unit(fields[1])])
    is_visible = (abs(units - 0.5) <= 0.501).all(axis=0)
    x, y, size, shape, hollow, role, alpha = (values[is_visible] for values in fields)
    size = size * plot.canvas.marker_scale
    if mark.fit:
        cell_size = plot.panel.normalize_size(mark.fit)
        x_spacing, y_spacing = np.multiply(cell_size, (plot.width, plot.height))
        if mark.staggered:
            x_spacing = min(2 * x_spacing, np.hypot(x_spacing, y_spacing / 2))
        size = np.minimum(size, 0.44 * PIXELS_PER_EM * min(x_spacing, y_spacing))
    foreground = plot.get_colors(role, alpha)
    background = plot.get_colors(["surface"] * len(x), alpha)
    hollow = hollow.astype(bool)
    points = PathCollection(
        [_create_marker(name) for name in shape],
        sizes=(np.maximum(size - np.where(hollow, 0.7, -0.3), 0.6) * plot.canvas.points_per_pixel)
        ** 2,
        offsets=plot.resolve_points(x, y),
        offset_transform=plot.axes.transData,
        facecolors=np.where(hollow[:, None], background, foreground),
        edgecolors=np.where(hollow[:, None], foreground, background),
        linewidths=np.select([hollow, size > 1.5], [1.4, 0.6], 0.0) * plot.canvas.points_per_pixel,
        clip_on=False,
    )
    points.set_transform(IdentityTransform())
    plot.add_collection(points)


@draw_mark.register
def _draw_line(mark: Line, plot: PlotArea) -> None:
    lines = [plot.resolve_points(x, y) for x, y in split_polylines(mark)]
    _stroke_lines(plot, lines, *broadcast_fields(mark, "role alpha width dash", len(lines)))


@draw_mark.register
def _draw_segments(mark: Segments, plot: PlotArea) -> None:
    x0, y0, x1, y1, *style = broadcast_fields(mark, "x0 y0 x1 y1 role alpha width dash")
    starts, ends = plot.resolve_points(x0, y0), plot.resolve_points(x1, y1)
    _stroke_lines(plot, list(np.stack([starts, ends], axis=1)), *style)
    if mark.arrow and len(x0):
        _stroke_lines(plot, _build_arrowheads(plot, starts, ends, line_width=style[2]), *style)


def _build_arrowheads(plot: PlotArea, starts: Array, ends: Array, line_width: Array) -> list[Array]:
    """Return a three-vertex polyline at each of ``ends``, in data coordinates."""
    to_display = plot.axes.transData
    tails, tips = to_display.transform(starts), to_display.transform(ends)
    # Vectors are complex numbers here, so that a multiplication rotates them.
    shafts = (tails - tips) @ np.array([1, 1j])
    max_length = (4 + 1.5 * line_width) * plot.canvas.points_per_pixel * plot.axes.figure.dpi / 72
    sides = np.exp(1j * np.angle(shafts)) * np.minimum(max_length, abs(shafts) / 2)
    offsets = sides[:, None] * np.array([np.exp(0.55j), 0, np.exp(-0.55j)])
    arrowheads = tips[:, None] + np.stack([offsets.real, offsets.imag], axis=-1)
    return [to_display.inverted().transform(arrowhead) for arrowhead in arrowheads]


@draw_mark.register
def _draw_area(mark: Area, plot: PlotArea) -> None:
    polygons = split_polylines(mark)
    styles = zip(*broadcast_fields(mark, "role alpha", len(polygons)), strict=True)
    # Polygons of one style form a compound path, which preserves holes.
    paths_by_style: dict[tuple[Any, ...], list[Path]] = {}
    for (x, y), (role, alpha) in zip(polygons, styles, strict=True):
        path = _create_polygon(plot.resolve_points(x, y))
        paths_by_style.setdefault((role, alpha, False), []).append(path)
    _fill_paths(plot, paths_by_style, mark.hatch)


@draw_mark.register
def _draw_rects(mark: Rects, plot: PlotArea) -> None:
    x0, x1, y0, y1, role, alpha, hollow = broadcast_fields(mark, "x0 x1 y0 y1 role alpha hollow")
    to_display, to_data = plot.axes.transData, plot.axes.transData.inverted()
    starts = to_display.transform(plot.resolve_points(x0, y0))
    ends = to_display.transform(plot.resolve_points(x1, y1))
    if mark.square:
        widths, heights = (ends - starts).T
        ends[:, 0] = starts[:, 0] + np.copysign(heights, widths)
    radius = mark.radius * plot.canvas.points_per_pixel * plot.axes.figure.dpi / 72
    # Plain rectangles of one style form a compound path, so that shared edges show no seam.
    paths_by_style: dict[tuple[Any, ...], list[Path]] = {}
    for index, corners in enumerate(zip(starts, ends, strict=True)):
        group = index if mark.radius or mark.glide else 0
        outline = _build_rounded_rect(np.minimum(*corners), np.maximum(*corners), radius)
        path = _create_polygon(to_data.transform(outline))
        style = role[index], alpha[index], hollow[index], group
        paths_by_style.setdefault(style, []).append(path)
    _fill_paths(plot, paths_by_style, mark.hatch)


def _build_rounded_rect(low: Array, high: Array, radius: float) -> Array:
    """Return the vertices of a rounded rectangle with opposite corners ``low`` and ``high``."""
    radius = min(radius, *(high - low) / 2)
    (left, bottom), (right, top) = low + radius, high - radius
    centers = np.array([[right, top], [left, top], [left, bottom], [right, bottom]])
    angles = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 1, 6 if radius else 1))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.reshape(centers[:, None] + arcs, (-1, 2))


def _stroke_lines(
    plot: PlotArea, lines: list[Array], role: Array, alpha: Array, width: Array, dash: Array
) -> None:
    if not lines:
        return
    line_styles: Any = [(0, (2.5, 3)) if is_dashed else "solid" for is_dashed in dash]
    collection = LineCollection(
        lines,
        colors=plot.get_colors(role, alpha),
        linewidths=width * plot.canvas.line_scale * plot.canvas.points_per_pixel,
        linestyles=line_styles,
        capstyle="round",
        joinstyle="round",
    )
    plot.add_collection(collection)


def _fill_paths(
    plot: PlotArea, paths_by_style: dict[tuple[Any, ...], list[Path]], hatch: bool
) -> None:
    """Draw one compound path per key. A key starts with ``(role, alpha, hollow)``."""
    if not paths_by_style:
        return
    roles, alphas, hollow, *_ = zip(*paths_by_style, strict=True)
    colors, is_hollow = plot.get_colors(roles, alphas), np.array(hollow, dtype=bool)
    collection = PathCollection(
        [Path.make_compound_path(*paths) for paths in paths_by_style.values()],
        facecolors=np.where((is_hollow | hatch)[:, None], 0.0, colors),
        edgecolors=colors,
        linewidths=np.where(is_hollow, 1.4 * plot.canvas.points_per_pixel, 0.0),
        hatch="////" if hatch else "",
    )
    plot.add_collection(collection)


def _create_polygon(vertices: ArrayLike) -> Path:
    ring = np.asarray(vertices)
    return Path(np.concatenate([ring, ring[:1]]), closed=True)


def _create_marker(shape: str) -> Path:
    vertices = SHAPES[shape]
    return Path.unit_circle() if vertices is None else _create_polygon(vertices)


def _clip_to_axis(axis: Axis, values: ArrayLike) -> Array:
    """Resolve ``EDGE``, and clip values so far outside ``axis`` that they could overflow."""
    unit = axis.to_unit(values)
    if axis.log:
        return axis.low * (axis.high / axis.low) ** np.clip(unit, -5, 5)
    return axis.low + np.clip(unit, -200, 200) * (axis.high - axis.low)
