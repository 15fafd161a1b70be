"""Rendering of a panel's labels and handles. Lengths are in em, from the Axes' bottom left."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.patheffects import withStroke

from ...scene import Grips, Handle, Labels, Points, rule
from .marks import PlotArea, broadcast_fields, draw_mark

#: Vertical offsets to try for a label, nearest first, in multiples of its font size.
DODGE_OFFSETS = [sign * 0.4 * step for step in range(13) for sign in (1, -1)]
HANDLE_FONT_SIZE = 0.88


class Bounds(NamedTuple):
    """The edges of a panel, including its margins."""

    left: float
    right: float
    bottom: float
    top: float


class Obstacle(NamedTuple):
    """A box that labels must not overlap."""

    left: float
    right: float
    center_y: float
    height: float


def draw_labels(
    plot: PlotArea, marks: Sequence[Labels], bounds: Bounds, obstacles: Sequence[Obstacle]
) -> None:
    """Draw labels within ``bounds``, avoiding ``obstacles`` and each other."""
    obstacles = list(obstacles)
    halo = withStroke(linewidth=2.2, foreground=plot.canvas.get_color("surface"), alpha=0.8)
    for mark in sorted(marks, key=lambda mark: mark.dodge):
        size = mark.size
        fields = broadcast_fields(mark, "x y text role alpha")
        for x, y, text, role, alpha in zip(*fields, strict=True):
            text = plot.canvas.truncate_text(str(text), bounds.right - bounds.left, size, mark.bold)
            if not text:
                continue
            width = plot.canvas.measure_text(text, size, mark.bold)
            left = float(plot.panel.x.to_unit(x)) * plot.width + mark.dx
            left -= width * {"start": 0, "middle": 0.5, "end": 1}[mark.anchor]
            left = max(bounds.left, min(left, bounds.right - width))
            center_y = float(plot.panel.y.to_unit(y)) * plot.height + mark.dy
            center_y = max(bounds.bottom + 0.6 * size, min(center_y, bounds.top - 0.6 * size))
            box = Obstacle(left, left + width, center_y, size)
            if mark.dodge:
                box = _avoid_obstacles(box, obstacles, bounds.top)
            obstacles.append(box)
            _draw_text(
                plot,
                left,
                box.center_y,
                text,
                fontproperties=plot.canvas.create_font(size, mark.bold),
                color=plot.canvas.get_text_color(role),
                alpha=float(alpha),
                path_effects=[] if role == "surface" else [halo],
            )


def _avoid_obstacles(box: Obstacle, obstacles: Sequence[Obstacle], top: float) -> Obstacle:
    """Shift ``box`` vertically to the nearest position clear of ``obstacles``, if one exists."""
    neighbors = [other for other in obstacles if other.left < box.right and other.right > box.left]
    for offset in DODGE_OFFSETS:
        y = box.center_y + offset * box.height
        if min(box.center_y, 0.5 * box.height) <= y <= top - 0.6 * box.height and all(
            abs(y - other.center_y) >= 0.56 * (box.height + other.height) for other in neighbors
        ):
            return box._replace(center_y=y)
    return box


def draw_knobs(plot: PlotArea, mark: Handle | Grips) -> None:
    """Draw a hollow circle at each position of ``mark``."""
    assert mark.x is not None and mark.y is not None
    draw_mark(Points(mark.x, mark.y, size=6.5, hollow=True, role=mark.role), plot)


def draw_handle(plot: PlotArea, handle: Handle, bounds: Bounds) -> None:
    """Draw ``handle`` as a knob, or as a line with its text in a badge."""
    if handle.x is not None and handle.y is not None:
        draw_knobs(plot, handle)
        return
    draw_mark(rule(x=handle.x, y=handle.y, role=handle.role, width=2), plot)
    half_width = plot.canvas.measure_text(handle.text, HANDLE_FONT_SIZE, bold=True) / 2 + 0.8
    if handle.x is not None:
        x = float(np.clip(plot.panel.x.to_unit(handle.x), 0, 1)) * plot.width
        x, y = max(bounds.left + half_width, min(x, bounds.right - half_width)), plot.height + 0.9
    else:
        x, y = plot.width - half_width, float(plot.panel.y.to_unit(handle.y or 0.0)) * plot.height
    badge = {
        "boxstyle": "round,pad=0.4,rounding_size=0.85",
        "facecolor": plot.canvas.get_text_color(handle.role),
        "linewidth": 0,
    }
    font, color = (
        plot.canvas.create_font(HANDLE_FONT_SIZE, bold=True),
        plot.canvas.get_color("surface"),
    )
    text = f" {handle.text} "
    _draw_text(plot, x, y, text, ha="center", bbox=badge, color=color, fontproperties=font)


def _draw_text(plot: PlotArea, x: float, y: float, text: str, **text_kwargs: Any) -> None:
    text_kwargs |= {"va": "center_baseline", "parse_math": False, "zorder": 5}
    position = x / plot.width, y / plot.height
    plot.axes.text(*position, text, transform=plot.axes.transAxes, **text_kwargs)
