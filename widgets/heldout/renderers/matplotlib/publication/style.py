"""The canvas and the text settings that follow matplotlib's rcParams."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font

from ....scene import Line
from ....validation import Array
from ..canvas import DEFAULT_FONT, FONT_SCALE, PIXELS_PER_EM, Canvas

#: The minimum font size in points when text shrinks to avoid overlap.
MIN_FONT_SIZE = 4.5
#: The ``lines.markersize`` at which marks have the size that the scene gives them.
REFERENCE_MARKER_SIZE = 7.0


def create_canvas(dark: bool, axes: Axes | None = None) -> Canvas:
    """Return a canvas in the current rcParams, on the background of ``axes`` or of a new Figure."""
    layers = [axes.figure.get_facecolor(), axes.get_facecolor()] if axes else []
    background = np.ones(3)
    for *color, alpha in map(to_rgba, layers or [rcParams["figure.facecolor"]]):
        background += alpha * (color - background)
    is_dark = bool(background.mean() < 0.5)
    ink = to_rgb(rcParams["text.color"])
    red, green, blue = background.tolist()
    colors = {"surface": (red, green, blue)}
    if (np.mean(ink) > 0.5) == is_dark:
        colors["ink"] = ink
    font_size = rcParams["font.size"]
    # Generic names such as "serif" are resolved now, because rcParams can change before a save.
    families = [
        get_font(findfont(FontProperties(family=[name]))).family_name
        for name in rcParams["font.family"]
    ]
    return Canvas(
        dark=dark or is_dark,
        points_per_em=font_size,
        font_families=tuple(dict.fromkeys([*families, DEFAULT_FONT])),
        colors=colors,
        line_scale=rcParams["lines.linewidth"] / (Line.width * font_size / PIXELS_PER_EM),
        marker_scale=rcParams["lines.markersize"] / REFERENCE_MARKER_SIZE,
    )


def get_dark_rc() -> dict[Any, Any]:
    """Return the rcParams of the dark theme."""
    get_color = Canvas(dark=True).get_color
    foreground = ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"]
    return {
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], get_color("surface")),
        **dict.fromkeys(foreground, get_color("ink")),
        "grid.color": get_color("faint"),
    }


def get_scene_rc(scale: float) -> dict[Any, Any]:
    """Return rcParams scaled by ``scale``, with smaller axis text for multi-panel figures."""
    lengths: list[Any] = ["font.size", "lines.linewidth", "axes.linewidth", "axes.labelpad"]
    lengths += [f"{axis}tick.major.{name}" for axis in "xy" for name in ("size", "pad", "width")]
    axis_font_size = 0.8 * FONT_SCALE * scale * rcParams["font.size"]
    return {
        **{name: scale * rcParams[name] for name in lengths},
        **dict.fromkeys(["axes.labelsize", "xtick.labelsize", "ytick.labelsize"], axis_font_size),
    }


def get_size_in_points(axes: Axes) -> Array:
    """Return the current width and height of ``axes``."""
    return np.array(axes.bbox.size) * 72 / axes.figure.dpi


def escape_math(text: str) -> str:
    """Escape dollar signs. Unlike ``parse_math=False``, this leaves mathtext to a later setter."""
    return text.replace("$", r"\$") if rcParams["text.parse_math"] else text


def wrap_text(canvas: Canvas, text: str, font_size: float, max_width: float, bold: bool) -> str:
    """Wrap ``text`` to ``max_width`` in lines of similar length. Sizes are in points."""

    def split_lines(width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and measure_line(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(canvas.truncate_text(word, 1.5 * max_width, size, bold))
        return lines

    def measure_line(line: str) -> float:
        return canvas.measure_text(line, size, bold)

    size = font_size / FONT_SCALE
    line_count = len(split_lines(max_width))
    candidates = (split_lines(max_width * fraction) for fraction in np.linspace(0.5, 1, 11))
    return "\n".join(next(lines for lines in candidates if len(lines) <= line_count))
