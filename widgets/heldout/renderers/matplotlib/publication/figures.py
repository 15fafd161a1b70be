"""New figures of a given size, which are checked for overlapping and clipped text."""

import io
import warnings
from dataclasses import replace

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ....scene import Panel, Scene
from ..canvas import Canvas, SceneFigure
from ..layout import MARGIN, SceneLayout
from .labels import find_overlap
from .panel import PanelArtist
from .style import create_canvas, get_scene_rc

#: Default figure widths in inches: one column of a two-column page, and a whole scene.
COLUMN_WIDTH, SCENE_WIDTH = 3.4, 9.7
#: The factors to try for the font size of a scene and for the height of its panels.
FONT_SCALES, PANEL_SCALES = (1.0, 0.85, 0.7), np.linspace(1.5, 0.7, 9)
#: In points, the smallest width and height of a plot area.
MIN_PLOT_SIZE = 14

type Size = tuple[float, float]


class PublicationFigure(SceneFigure):
    """A Figure that a notebook displays at a resolution at which small text is legible."""

    def _repr_png_(self) -> bytes:
        self.savefig(buffer := io.BytesIO(), format="png", dpi=160)
        return buffer.getvalue()


def render_plot(scene: Scene, panel: Panel, figsize: Size | None, dark: bool) -> Figure | None:
    """Return ``panel`` under the heading of ``scene``, or None if they do not fit ``figsize``."""
    canvas = create_canvas(dark)
    canvas = replace(canvas, points_per_em=0.8 * canvas.points_per_em)
    inches_per_em = canvas.points_per_em / 72
    width, height = figsize or (COLUMN_WIDTH, float(np.clip(panel.height / 4, 1.6, 3)))
    layout = SceneLayout(canvas, _draw_panel, width / inches_per_em)
    top = layout.draw_heading(scene) * inches_per_em if scene.question or scene.sentence else 0
    bottom = (layout.draw_note(scene, 0) + MARGIN / 2) * inches_per_em if scene.note else 0
    if figsize is None:
        height += top + bottom
    if top + bottom >= height:
        return None
    engine = ConstrainedLayoutEngine(rect=(0, bottom / height, 1, 1 - (top + bottom) / height))
    figure = PublicationFigure(figsize=(width, height), layout=engine)
    layout = replace(layout, canvas=replace(canvas, figure=figure))
    layout.draw_heading(scene)
    layout.draw_note(scene, (height - bottom) / inches_per_em)
    axes = figure.add_subplot(label=panel.name)
    PanelArtist(panel, axes, create_canvas(dark, axes))
    return figure if _is_legible(figure) else None


def render_blocks(scene: Scene, figsize: Size | None, width: float, dark: bool) -> Figure | None:
    """Return ``scene`` at the largest font at which it fits ``figsize``, or None.

    Without ``figsize``, the figure is ``width`` inches wide and as tall as its content. A
    smaller font is preferred to truncated text.
    """
    legible = None
    for font_scale in FONT_SCALES:
        with matplotlib.rc_context(get_scene_rc(font_scale)):
            canvas = create_canvas(dark)
            inches_per_em = canvas.points_per_em / 72
            figure_width = figsize[0] if figsize else width
            layout = SceneLayout(canvas, _draw_panel, figure_width / inches_per_em)
            wrapped = layout.wrap_rows(scene)
            size = figsize or (figure_width, layout.draw_scene(wrapped) * inches_per_em)
            max_height = size[1] / inches_per_em + 1e-6
            layouts = (replace(layout, panel_scale=scale) for scale in PANEL_SCALES)
            fitted = next(
                (each for each in layouts if each.draw_scene(wrapped) <= max_height), None
            )
            if fitted is None:
                continue
            figure = PublicationFigure(figsize=size)
            figure.set_layout_engine("none")
            FigureCanvasAgg(figure)
            extra_height = (max_height - fitted.draw_scene(wrapped)) / max(len(wrapped.rows), 1)
            replace(fitted, canvas=replace(canvas, figure=figure)).draw_scene(wrapped, extra_height)
            if _is_legible(figure):
                legible = figure
                if not any(text.get_text().endswith("…") for text in figure.texts):
                    break
    return legible


def _draw_panel(
    panel: Panel, canvas: Canvas, x: float, y: float, width: float, height: float
) -> None:
    """Draw ``panel`` so that it fills a rectangle together with its ticks and labels."""
    axes = canvas.add_axes(x, y, width, height)
    axes.set_label(panel.name)
    outer, to_figure = axes.bbox.frozen(), axes.figure.transFigure.inverted()
    PanelArtist(replace(panel, title=""), axes, create_canvas(canvas.dark, axes))
    for _ in range(2):
        content = axes.get_tightbbox(for_layout_only=True)
        assert content is not None
        inner = Bbox(outer.get_points() + axes.bbox.get_points() - content.get_points())
        if min(inner.size) > 0:
            axes.set_position(inner.transformed(to_figure))


def _is_legible(figure: Figure) -> bool:
    """Return whether all plots reach ``MIN_PLOT_SIZE`` and no text overlaps or is clipped."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.draw_without_rendering()
    texts: list[Text] = list(figure.texts)
    for axes in figure.axes:
        if min(axes.bbox.size) * 72 / figure.dpi < MIN_PLOT_SIZE:
            return False
        if not all(artist.is_legible for artist in axes.artists if isinstance(artist, PanelArtist)):
            return False
        texts += [child for child in axes.get_children() if isinstance(child, Text)]
        for axis in (axes.xaxis, axes.yaxis):
            texts += [axis.label, *axis.get_ticklabels()]
    extents = [text.get_window_extent().extents for text in texts if text.get_text()]
    # Bounding boxes include side bearings, so they are inset by 0.75 points.
    boxes = np.reshape(extents, (-1, 4)) + np.array([1, 1, -1, -1]) * 0.75 * figure.dpi / 72
    is_inside = (boxes[:, :2] >= 0).all() and (boxes[:, 2:] <= figure.bbox.size).all()
    return bool(is_inside) and find_overlap(boxes) is None
