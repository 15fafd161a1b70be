"""The scale, ticks and captions of an Axes. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass

import matplotlib.axis
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, Formatter, NullLocator

from ....scene import Axis
from ....validation import Array
from ..canvas import FONT_SCALE, Canvas
from .style import MIN_FONT_SIZE, escape_math, wrap_text


class TickFormatter(Formatter):
    """Labels ticks at the smallest stride at which the labels do not overlap."""

    axis: matplotlib.axis.Axis

    def __init__(self, texts: dict[float, str], canvas: Canvas, font_size: float) -> None:
        self._texts = {value: escape_math(text) for value, text in texts.items()}
        self._widths = np.array([measure_width(canvas, text, 1) for text in texts.values()])
        self._heights = np.array([1.2 * (text.count("\n") + 1) for text in texts.values()])
        self._has_names = any(text[:1].isalpha() for text in texts.values())
        self._max_font_size = self._font_size = font_size

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._texts.get(x, f"{x:g}")

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        font_size = self.axis.get_major_ticks(1)[0].label1.get_fontproperties().get_size_in_points()
        strides = range(1, len(self._texts) + 2)
        stride = next(stride for stride in strides if self._get_max_font_size(stride) >= font_size)
        omitted = {value for index, value in enumerate(self._texts) if index % stride}
        return ["" if value in omitted else self(value) for value in values]

    def fit_font_size(self) -> None:
        """Reduce the font size of category tick labels, so that none needs to be omitted."""
        font_size = min(self._max_font_size, max(self._get_max_font_size(1), MIN_FONT_SIZE))
        if self._has_names and font_size != self._font_size:
            self._font_size = font_size
            self.axis.set_tick_params(labelsize=font_size)

    def _get_max_font_size(self, stride: int) -> float:
        axes, is_x = self.axis.axes, isinstance(self.axis, matplotlib.axis.XAxis)
        values = np.array(list(self._texts), dtype=float)[::stride]
        transform = axes.get_xaxis_transform() if is_x else axes.get_yaxis_transform()
        positions: Array = transform.transform(np.c_[values, values])[:, 0 if is_x else 1]
        order = positions.argsort()
        extents = (self._widths + 0.4 if is_x else self._heights)[::stride][order]
        distances = np.diff(positions[order]) * 72 / axes.figure.dpi
        return float(np.min(2 * distances / (extents[1:] + extents[:-1]), initial=np.inf))


def measure_width(canvas: Canvas, text: str, font_size: float) -> float:
    """Return the width of the longest line of ``text``."""
    return max(canvas.measure_text(line, font_size / FONT_SCALE) for line in text.split("\n"))


def set_ticks(target: matplotlib.axis.Axis, axis: Axis, canvas: Canvas, max_width: float) -> float:
    """Set the ticks of ``axis`` on ``target``, wrapped to ``max_width``; return their width."""
    prototype = target.get_major_ticks(1)[0].label1
    font_size = prototype.get_fontproperties().get_size_in_points()
    texts = {
        value: wrap_text(canvas, text, font_size, max_width, False) if text[:1].isalpha() else text
        for value, text in axis.get_tick_labels().items()
    }
    target.set_major_locator(FixedLocator(list(texts)))
    target.set_major_formatter(TickFormatter(texts, canvas, font_size))
    target.set_minor_locator(NullLocator())
    target.set_tick_params(labelfontfamily=list(canvas.font_families))
    for tick in target.get_major_ticks():
        tick.label1.set_usetex(False)
    if not axis.grid:
        target.grid(False)
    return max((measure_width(canvas, text, font_size) for text in texts.values()), default=0.0)


@dataclass
class Caption:
    """A title or an axis label. It is wrapped once, so that its line count is stable in layouts."""

    artist: Text
    text: str
    max_font_size: float
    font_size: float

    @classmethod
    def wrap(cls, artist: Text, text: str, canvas: Canvas, max_length: float) -> Caption:
        """Set ``text`` on ``artist``, wrapped to ``max_length``."""
        font_size = artist.get_fontproperties().get_size_in_points()
        is_bold = artist.get_fontweight() == "bold"
        wrapped = wrap_text(canvas, text, font_size, max_length, is_bold)
        if wrapped.count("\n") > 1:  # A smaller font takes less space than a third line.
            wrapped = wrap_text(canvas, text, font_size, 1.5 * max_length, is_bold)
        text = escape_math(wrapped)
        artist.set(text=text, fontfamily=list(canvas.font_families), usetex=False, linespacing=1.2)
        return cls(artist, text, font_size, font_size)

    def fit_font_size(self, renderer: RendererBase, max_length: float) -> None:
        """Shrink the text to ``max_length``, unless the user has replaced or resized it."""
        artist = self.artist
        if not self.text or (artist.get_text(), artist.get_fontsize()) != (
            self.text,
            self.font_size,
        ):
            return
        box = artist.get_window_extent(renderer)
        length = (box.height if artist.get_rotation() else box.width) * 72 / artist.figure.dpi
        fitted_size = max(self.font_size * max_length / length, MIN_FONT_SIZE)
        self.font_size = min(self.max_font_size, fitted_size)
        artist.set_fontsize(self.font_size)
