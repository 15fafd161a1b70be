"""Text layout and drawing on a Figure. Lengths are in em, from the top left corner."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import Affine2D, Transform

from ...scene import RichText, Term
from ...scene.palette import PALETTE

#: The font size in pixels at which the pixel sizes of marks are defined.
PIXELS_PER_EM = 14
#: The font size factor that compensates for DejaVu Sans being wider than browser fonts.
FONT_SCALE = 0.9
LINE_HEIGHT = 1.4
DEFAULT_FONT = "DejaVu Sans"

type Color = tuple[float, float, float]


class SceneFigure(Figure):
    """A Figure that a notebook can display without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        # Text runs are positioned by unhinted glyph widths, which hinting would change.
        with matplotlib.rc_context({"text.hinting": "no_hinting"}):
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        with matplotlib.style.context("default"):
            self.savefig(buffer, format="png", pil_kwargs={"compress_level": 3})
        return buffer.getvalue()


@lru_cache(maxsize=4096)
def _get_glyph_advance(character: str, font_paths: tuple[str, ...]) -> float:
    """Return the advance width of ``character`` as a fraction of the font size."""
    faces = [get_font(path) for path in font_paths]
    face = next((face for face in faces if face.get_char_index(ord(character))), faces[-1])
    face.set_size(100, 72)
    glyph = face.load_glyph(face.get_char_index(ord(character)), LoadFlags.NO_HINTING)
    return glyph.linearHoriAdvance / 65536 / 100  # FreeType's 16.16 fixed-point format


@lru_cache(maxsize=64)
def _find_fonts(families: tuple[str, ...], bold: bool) -> tuple[str, ...]:
    weight = "bold" if bold else "normal"
    return tuple(findfont(FontProperties(family=[name], weight=weight)) for name in families)


@dataclass(frozen=True)
class Canvas:
    """Draws on ``figure``. If ``figure`` is None, it draws nothing and only computes heights.

    ``colors`` overrides the palette by role. ``line_scale`` and ``marker_scale`` multiply the line
    widths and marker radii of marks.
    """

    dark: bool = False
    figure: Figure | None = None
    points_per_em: float = 10.0
    font_families: tuple[str, ...] = (DEFAULT_FONT,)
    colors: Mapping[str, Color] = field(default_factory=dict)
    line_scale: float = 1.0
    marker_scale: float = 1.0

    @property
    def points_per_pixel(self) -> float:
        return self.points_per_em / PIXELS_PER_EM

    def without_figure(self) -> Self:
        """Return a canvas of the same style that only computes heights."""
        return replace(self, figure=None)

    def create_font(
        self, size: float, bold: bool = False, monospace: bool = False
    ) -> FontProperties:
        """Return the font properties for a ``size`` in em."""
        return FontProperties(
            family=list(self._get_families(monospace)),
            weight="bold" if bold else "normal",
            size=size * (FONT_SCALE * self.points_per_em),
        )

    def measure_text(
        self, text: str, size: float, bold: bool = False, monospace: bool = False
    ) -> float:
        """Return the width of ``text`` in em."""
        font_paths = _find_fonts(self._get_families(monospace), bold)
        advance = sum(_get_glyph_advance(character, font_paths) for character in text)
        return size * FONT_SCALE * advance

    def truncate_text(self, text: str, max_width: float, size: float, bold: bool = False) -> str:
        """Truncate ``text`` with an ellipsis to about ``max_width``."""
        width = self.measure_text(text, size, bold)
        if width <= max_width:
            return text
        return text[: max(1, int(len(text) * max_width / width) - 2)] + "…"

    def _get_families(self, monospace: bool) -> tuple[str, ...]:
        return ("DejaVu Sans Mono",) if monospace else self.font_families

    def get_color(self, role: str) -> Color:
        """Return the color of ``role`` in the canvas's theme."""
        light, dark = PALETTE[role]
        return self.colors.get(role) or to_rgb(dark if self.dark else light)

    def get_text_color(self, role: str) -> Color:
        """Return the color of ``role``, blended towards the "ink" role for legible contrast."""
        color, ink = self.get_color(role), self.get_color("ink")
        if role in ("muted", "surface"):
            return color
        red, green, blue = (a + 0.25 * (b - a) for a, b in zip(color, ink, strict=True))
        return red, green, blue

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        role: str = "ink",
        *,
        bold: bool = False,
        monospace: bool = False,
        align: str = "left",
    ) -> None:
        """Draw one line of text, centered vertically on ``y``."""
        if self.figure and text.strip():
            self.figure.text(
                x,
                y + 0.33 * size,
                text,
                transform=self._create_transform(),
                fontproperties=self.create_font(size, bold, monospace),
                color=self.get_text_color(role),
                ha=align,
                parse_math=False,
                usetex=False,
            )

    def draw_paragraph(
        self,
        x: float,
        y: float,
        width: float,
        text: RichText,
        size: float,
        *,
        role: str = "ink",
        bold: bool = False,
        monospace: bool = False,
    ) -> float:
        """Draw ``text`` wrapped to ``width``, and return its height."""
        line_index, cursor = 0, 0.0
        for span in [text] if isinstance(text, str) else text:
            if isinstance(span, Term):
                span_text, span_role, is_bold = span.text, span.role, True
            else:
                span_text, span_role, is_bold = span, role, bold
            run_start, run = cursor, ""
            # The final None flushes the last run of the span.
            for word in [*re.findall(r"\n|\S{1,40} ?| ", span_text), None]:
                word_width = self.measure_text((word or "").rstrip(), size, is_bold, monospace)
                overflows = cursor > 0 and word_width > 0.5 and cursor + word_width > width
                is_line_break = word == "\n" or overflows
                if is_line_break or word is None:
                    origin = x + run_start, y + (line_index + 0.5) * LINE_HEIGHT * size
                    self.draw_text(*origin, run, size, span_role, bold=is_bold, monospace=monospace)
                if is_line_break:
                    line_index, cursor, run_start, run = line_index + 1, 0.0, 0.0, ""
                if word and word != "\n":
                    run += word
                    cursor += self.measure_text(word, size, is_bold, monospace)
        line_count = line_index + 1 if cursor > 0 else line_index
        return line_count * LINE_HEIGHT * size

    def draw_box(
        self, x: float, y: float, width: float, height: float, role: str, alpha: float = 1.0
    ) -> None:
        """Fill a rounded rectangle behind the text."""
        if self.figure:
            patch = FancyBboxPatch(
                (x, y),
                width,
                height,
                f"round,pad=0,rounding_size={min(0.5, height / 2)}",
                transform=self._create_transform(),
                facecolor=self.get_color(role),
                alpha=alpha,
                linewidth=0,
            )
            self.figure.add_artist(patch)

    def add_axes(self, x: float, y: float, width: float, height: float) -> Axes:
        """Add an Axes of ``width`` by ``height`` with its top left corner at (``x``, ``y``)."""
        assert self.figure
        figure_width, figure_height = self.figure.get_size_inches() * 72 / self.points_per_em
        left, bottom = x / figure_width, 1 - (y + height) / figure_height
        return self.figure.add_axes((left, bottom, width / figure_width, height / figure_height))

    def _create_transform(self) -> Transform:
        """Return the transform from canvas coordinates to display coordinates."""
        assert self.figure
        width, height = self.figure.get_size_inches() * 72 / self.points_per_em
        return Affine2D().scale(1 / width, -1 / height).translate(0, 1) + self.figure.transFigure
