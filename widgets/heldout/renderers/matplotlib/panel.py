"""Rendering of a panel as an Axes, with its margins and ticks. Lengths are in em."""

from collections.abc import Sequence
from typing import TypeGuard

import matplotlib.axis
import numpy as np

from ...scene import EDGE, Axis, Grips, Handle, Labels, Mark, Panel, Segments
from .annotations import Bounds, Obstacle, draw_handle, draw_knobs, draw_labels
from .beeswarm import layout_beeswarms
from .canvas import Canvas
from .marks import PlotArea, draw_mark

TICK_FONT_SIZE = 0.8


def draw_panel(
    panel: Panel, canvas: Canvas, x: float, y: float, width: float, height: float
) -> None:
    """Draw ``panel`` in the rectangle whose top left corner is (``x``, ``y``)."""
    x_ticks = {value: str(text) for value, text in panel.x.get_tick_labels().items()}
    y_ticks = {value: str(text) for value, text in panel.y.get_tick_labels().items()}
    has_badge = any(isinstance(mark, Handle) and mark.y is None for mark in panel.marks)
    badge_height = 1.5 if has_badge else 0.0
    y_tick_widths = [
        max(1.6, canvas.measure_text(text, TICK_FONT_SIZE)) for text in y_ticks.values()
    ]
    tick_margin = min(0.6 + max(y_tick_widths, default=0), 0.42 * width)

    left, top = tick_margin, 0.6 + (1.3 if panel.y.label else 0) + badge_height
    plot_width = width - left - max(panel.right, 0.7)
    plot_height = height - top - 0.5 - (1.1 if x_ticks else 0) - (1.3 if panel.x.label else 0)
    if panel.aspect:
        fitted_width = min(plot_width, plot_height * panel.aspect)
        left += (plot_width - fitted_width) / 2
        top += (plot_height - fitted_width / panel.aspect) / 2
        plot_width, plot_height = fitted_width, fitted_width / panel.aspect

    axes = canvas.add_axes(x + left, y + top, plot_width, plot_height)
    axes.set(label=panel.name, facecolor="none", axisbelow=True)
    axes.set(xscale="log" if panel.x.log else "linear", xlim=(panel.x.low, panel.x.high))
    axes.set(yscale="log" if panel.y.log else "linear", ylim=(panel.y.low, panel.y.high))
    axes.spines[:].set_visible(False)

    y_ticks = {
        value: canvas.truncate_text(text, tick_margin - 0.5, TICK_FONT_SIZE)
        for value, text in y_ticks.items()
    }
    x_extents = [canvas.measure_text(text, TICK_FONT_SIZE) + 0.4 for text in x_ticks.values()]
    y_extents = [1.1 * TICK_FONT_SIZE] * len(y_ticks)
    _set_ticks(canvas, axes.xaxis, panel.x, x_ticks, plot_width, x_extents)
    _set_ticks(canvas, axes.yaxis, panel.y, y_ticks, plot_height, y_extents)

    x_label = canvas.truncate_text(panel.x.label, width, TICK_FONT_SIZE)
    x_label_position = x + left + plot_width / 2, y + top + plot_height + (2.3 if x_ticks else 1.1)
    canvas.draw_text(*x_label_position, x_label, TICK_FONT_SIZE, "muted", align="center")
    y_label = canvas.truncate_text(panel.y.label, width, TICK_FONT_SIZE)
    y_label_position = x + left - tick_margin, y + top - badge_height - 1.3
    canvas.draw_text(*y_label_position, y_label, TICK_FONT_SIZE, "muted")

    bounds = Bounds(-left, width - left, plot_height + top - height, plot_height + top)
    tick_labels = [Obstacle(0.0, plot_width, -0.9, TICK_FONT_SIZE)] if x_ticks else []
    _draw_marks(PlotArea(canvas, axes, panel, plot_width, plot_height), bounds, tick_labels)


def _draw_marks(plot: PlotArea, bounds: Bounds, obstacles: Sequence[Obstacle]) -> None:
    """Draw the panel's geometric marks, then its labels, then its handles."""
    marks = plot.panel.marks
    geometry = [mark for mark in marks if isinstance(mark, Mark) and not isinstance(mark, Labels)]
    for geometric_mark in layout_beeswarms(geometry, plot):
        draw_mark(geometric_mark, plot)
    labels = [mark for mark in marks if isinstance(mark, Labels) and not mark.hint]
    rules = [
        Obstacle(0.2, plot.width - 0.2, float(plot.panel.y.to_unit(mark.y0)) * plot.height, 0.0)
        for mark in geometry
        if _is_horizontal_rule(mark)
    ]
    draw_labels(plot, labels, bounds, [*obstacles, *rules])
    for mark in marks:
        if isinstance(mark, Handle):
            draw_handle(plot, mark, bounds)
        elif isinstance(mark, Grips) and mark.live and not mark.quiet:
            draw_knobs(plot, mark)
    for collection in plot.collections:
        plot.axes.add_collection(collection, autolim=False)


def _is_horizontal_rule(mark: Mark) -> TypeGuard[Segments]:
    """Return whether ``mark`` is a single horizontal line that spans the panel."""
    if not isinstance(mark, Segments) or any(map(np.ndim, (mark.x0, mark.x1, mark.y0, mark.y1))):
        return False
    return (mark.x0, mark.x1, mark.y0) == (-EDGE, EDGE, mark.y1)


def _set_ticks(
    canvas: Canvas,
    matplotlib_axis: matplotlib.axis.Axis,
    axis: Axis,
    ticks: dict[float, str],
    axis_length: float,
    label_extents: list[float],
) -> None:
    """Set ``ticks``, and label them with the smallest stride at which no labels overlap."""
    positions, extents = axis.to_unit(list(ticks)) * axis_length, np.array(label_extents)

    def has_overlap(stride: int) -> bool:
        min_distances = (extents[::stride][1:] + extents[::stride][:-1]) / 2
        return bool((abs(np.diff(positions[::stride])) < min_distances).any())

    stride = next(stride for stride in range(1, len(ticks) + 2) if not has_overlap(stride))
    texts = [text if index % stride == 0 else "" for index, text in enumerate(ticks.values())]
    font, color = canvas.create_font(TICK_FONT_SIZE), canvas.get_color("muted")
    matplotlib_axis.set_ticks(list(ticks), texts, fontproperties=font, parse_math=False)
    matplotlib_axis.set_ticks([], minor=True)
    matplotlib_axis.set_tick_params(length=0, pad=0.5 * canvas.points_per_em, labelcolor=color)
    if axis.grid:
        matplotlib_axis.grid(
            color=canvas.get_color("faint"), linewidth=canvas.points_per_pixel, alpha=0.65
        )
