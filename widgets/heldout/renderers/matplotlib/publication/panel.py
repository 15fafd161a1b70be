"""Rendering of a panel into an existing Axes, whose size is known only when it is drawn."""

import warnings
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection, LineCollection
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation, TransformedBbox

from ....scene import Labels, Mark, Panel
from ..beeswarm import layout_beeswarms
from ..canvas import Canvas
from ..marks import PlotArea, draw_mark
from .axis import Caption, TickFormatter, set_ticks
from .labels import add_labels, position_labels
from .static import ABOVE_PLOT, to_static_panel
from .style import get_size_in_points

#: In Axes coordinates. Markers on the edge of the Axes stay whole, and are clipped after a zoom.
MARKER_CLIP_BOX = Bbox.from_extents(-0.05, -0.05, 1.05, 1.05)


class PanelArtist(Artist):
    """Adds a panel to an Axes as ordinary artists, and refits them when the Axes is resized.

    It draws nothing itself. It precedes the panel's artists both in a layout pass and in a draw.
    """

    zorder = -np.inf

    def __init__(self, panel: Panel, axes: Axes, canvas: Canvas) -> None:
        super().__init__()
        self._panel, self._canvas, self._target = to_static_panel(panel), canvas, axes
        self._label_key: object = None
        self.is_legible = True
        axes.add_artist(self)
        self.set_clip_on(False)
        self._configure_axes()
        plot = self._create_plot_area()
        self._collection_size = plot.width, plot.height
        self._collections = _build_collections(plot)
        for collection in self._collections:
            if not collection.get_clip_on():
                collection.set_clip_on(True)
                collection.set_clip_box(TransformedBbox(MARKER_CLIP_BOX, axes.transAxes))
            clip_box = collection.get_clip_box()
            axes.add_collection(collection, autolim=False)
            if clip_box is not None:
                collection.set_clip_box(clip_box)
            collection.set_in_layout(False)
        self._labels = add_labels(plot)

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox | None:
        """Fit the text before a layout engine measures it, and return the titles' height."""
        assert renderer is not None
        self._fit_text(renderer, max_x=np.inf)
        box = self._target.bbox
        top = max(title.get_window_extent(renderer).y1 for title in self._get_titles())
        return Bbox.from_extents(box.x0, box.y0, box.x1, max(top, box.y1))

    def draw(self, renderer: RendererBase) -> None:
        axes = self._target
        self._fit_text(renderer, max_x=(axes.figure.bbox.x1 - axes.bbox.x0) * 72 / axes.figure.dpi)
        self._fit_collections()
        if not self.is_legible:
            warnings.warn(
                f"The labels of panel {self._panel.name!r} overlap at this size. Enlarge the Axes.",
                stacklevel=2,
            )

    def _configure_axes(self) -> None:
        axes, panel, canvas = self._target, self._panel, self._canvas
        width, height = get_size_in_points(axes)
        axes.set(xscale="log" if panel.x.log else "linear", xlim=(panel.x.low, panel.x.high))
        axes.set(yscale="log" if panel.y.log else "linear", ylim=(panel.y.low, panel.y.high))
        x_tick_count = len(panel.x.get_tick_labels())
        tick_width = set_ticks(axes.yaxis, panel.y, canvas, 0.5 * width)
        # Estimate the plot width after a layout engine has subtracted the margins.
        em = canvas.points_per_em
        width = max(width - panel.right * em / 2 - max(0, tick_width - 2.5 * em), width / 2)
        set_ticks(axes.xaxis, panel.x, canvas, max(1.3 * width / max(x_tick_count, 1), 5 * em))
        if panel.aspect:
            axes.set_box_aspect(1 / panel.aspect)
        if not (x_tick_count or tick_width):
            axes.spines[:].set_visible(False)
        self._captions = [
            Caption.wrap(axes.set_title(""), panel.title, canvas, 1.1 * width),
            Caption.wrap(axes.xaxis.label, panel.x.label, canvas, 1.1 * width),
            Caption.wrap(axes.yaxis.label, panel.y.label, canvas, height),
        ]

    def _create_plot_area(self) -> PlotArea:
        axes = self._target
        width, height = get_size_in_points(axes) / self._canvas.points_per_em
        return PlotArea(self._canvas, axes, self._panel, width, height)

    def _fit_collections(self) -> None:
        """Update the geometry that depends on size: beeswarms, markers, arrowheads and corners."""
        plot = self._create_plot_area()
        if np.allclose((plot.width, plot.height), self._collection_size):
            return
        self._collection_size = plot.width, plot.height
        for collection, fitted in zip(self._collections, _build_collections(plot), strict=True):
            if isinstance(collection, LineCollection):
                collection.set_segments([path.vertices for path in fitted.get_paths()])
            else:
                sizes = fitted.get_sizes()  # type: ignore[attr-defined]
                collection.set(paths=fitted.get_paths(), offsets=fitted.get_offsets(), sizes=sizes)

    def _fit_text(self, renderer: RendererBase, max_x: float) -> None:
        """Fit all text to the Axes. Labels end at most ``max_x`` points from its left edge."""
        axes, em = self._target, self._canvas.points_per_em
        width, height = get_size_in_points(axes)
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(formatter := axis.get_major_formatter(), TickFormatter):
                formatter.fit_font_size()
        for caption, length in zip(self._captions, (width, width, height), strict=True):
            caption.fit_font_size(renderer, length + 3)
        self._raise_titles()
        max_x = min(max_x - 1, width + self._panel.right * em - 1)
        key = width, height, max_x, axes.viewLim.bounds, axes.figure.dpi, type(renderer)
        if key != self._label_key:
            self._label_key = key
            # Panels that share the Axes avoid each other's labels.
            panels = [artist for artist in axes.artists if isinstance(artist, PanelArtist)]
            labels = [label for panel in panels for label in panel._labels if label.annotation.axes]
            for label in labels:
                label.annotation.set_visible(self._is_in_view(label.annotation.xy))
            visible = [label for label in labels if label.annotation.get_visible()]
            self.is_legible = position_labels(axes, visible, renderer, em, max_x)

    def _is_in_view(self, point: tuple[float, float]) -> bool:
        """Return False if the user has changed the limits of an axis to exclude ``point``."""
        limits = self._target.get_xlim(), self._target.get_ylim()
        return all(
            limit == (axis.low, axis.high) or min(limit) <= value <= max(limit)
            for value, limit, axis in zip(
                point, limits, (self._panel.x, self._panel.y), strict=True
            )
        )

    def _get_titles(self) -> list[Text]:
        axes, annotations = self._target, set(self._target.texts)
        texts = [child for child in axes.get_children() if isinstance(child, Text)]
        return [text for text in texts if text not in annotations]

    def _raise_titles(self) -> None:
        """Offset the titles to clear the labels above the plot. ``set_title`` resets this."""
        axes = self._target
        sizes = [label.font_size for label in self._labels if label.mark.key == ABOVE_PLOT]
        if sizes:
            offset = ScaledTranslation(0, (1.6 * max(sizes) + 6) / 72, axes.figure.dpi_scale_trans)
            for title in self._get_titles():
                title.set_transform(axes.transAxes + offset)


def _build_collections(plot: PlotArea) -> list[Collection]:
    plot = replace(plot, collections=[])
    marks = [mark for mark in plot.panel.marks if isinstance(mark, Mark)]
    for mark in layout_beeswarms([mark for mark in marks if not isinstance(mark, Labels)], plot):
        draw_mark(mark, plot)
    return plot.collections
