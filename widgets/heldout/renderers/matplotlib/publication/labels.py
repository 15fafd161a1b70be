"""Labels that are positioned and scaled so that they do not overlap. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation

from ....scene import Labels
from ....validation import Array
from ..marks import PlotArea, broadcast_fields
from .static import ABOVE_PLOT, BESIDE_POINT
from .style import MIN_FONT_SIZE, escape_math, get_size_in_points

MAX_SAMPLED_LINES = 100
SCALES = np.linspace(1, 0.4, 9)
#: Shifts (x, y) to try for a label, nearest first, in multiples of its height.
SHIFTS = np.array(
    sorted(
        ((x, y) for x in np.arange(-3, 3.1, 0.5) for y in np.arange(-3, 3.1, 0.2)),
        key=lambda shift: np.hypot(1.3 * shift[0], shift[1]),
    )
)
#: Direction vectors from a point to its label, in order of preference.
DIRECTIONS = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
#: The minimum distance between a label and a spine.
PADDING = 2.0
#: Labels anchored right of this fraction of the width can extend into the right margin.
MARGIN_START = 0.93
#: The minimum horizontal and vertical distance between labels.
GAP = np.array([1.5, 0.2])


@dataclass(frozen=True)
class Label:
    """One item of a `Labels` mark, with its text and font size before any shrinking."""

    annotation: Annotation
    mark: Labels
    font_size: float


def add_labels(plot: PlotArea) -> list[Label]:
    """Annotate the panel's labels in priority order: fixed labels, handle values, others."""
    canvas, labels = plot.canvas, []
    halo = withStroke(linewidth=1.8, foreground=canvas.get_color("surface"), alpha=0.8)
    marks = [mark for mark in plot.panel.marks if isinstance(mark, Labels)]
    for mark in sorted(marks, key=lambda mark: (mark.dodge, mark.key != BESIDE_POINT)):
        font = canvas.create_font(mark.size, mark.bold)
        max_width = 1.6 * (plot.width + plot.panel.right)
        fields = broadcast_fields(mark, "x y text role alpha")
        for x, y, text, role, alpha in zip(*fields, strict=True):
            if not str(text).strip():
                continue
            annotation = plot.axes.annotate(
                escape_math(canvas.truncate_text(str(text), max_width, mark.size, mark.bold)),
                tuple(plot.resolve_points(x, y)),
                xytext=(0, 0),
                textcoords="offset points",
                annotation_clip=False,
                ha="center",
                va="center",
                fontproperties=font.copy(),
                color=canvas.get_text_color(role),
                alpha=float(alpha),
                path_effects=[halo] if mark.dodge and role != "surface" else [],
                usetex=False,
                zorder=5,
            )
            # Include only the labels in a margin in the layout engine's calculation.
            annotation.set_in_layout(
                mark.key == ABOVE_PLOT or bool(plot.panel.x.to_unit(x) > MARGIN_START)
            )
            labels.append(Label(annotation, mark, font.get_size_in_points()))
    return labels


def position_labels(
    axes: Axes, labels: Sequence[Label], renderer: RendererBase, em: float, max_x: float
) -> bool:
    """Position ``labels`` in the Axes, or up to ``max_x`` from its left edge.

    All shrink by one factor until none overlap. Return whether that succeeded.
    """
    points_per_dot = 72 / axes.figure.dpi
    width, height = get_size_in_points(axes)
    text_sizes: dict[tuple[str, int], Array] = {}
    for scale in SCALES:
        centers, half_sizes = np.empty((2, len(labels), 2))
        is_legible = True
        for index, label in enumerate(labels):
            annotation, mark = label.annotation, label.mark
            annotation.set_fontsize(
                max(scale * label.font_size, min(MIN_FONT_SIZE, label.font_size))
            )
            key = annotation.get_text(), hash(annotation.get_fontproperties())
            if key not in text_sizes:
                text_sizes[key] = (
                    np.array(annotation.get_window_extent(renderer).size) * points_per_dot
                )
            half_size = text_sizes[key] / 2
            anchor = (axes.transData.transform(annotation.xy) - axes.bbox.p0) * points_per_dot
            if mark.key == BESIDE_POINT:
                preferred = anchor + DIRECTIONS * (half_size + 0.45 * em)
            else:
                center = anchor + np.array([mark.dx, mark.dy]) * em * scale
                center[0] += half_size[0] * {"start": 1, "middle": 0, "end": -1}[mark.anchor]
                preferred = center[None]
            # A label stays on one side of the right spine, if it fits there.
            is_margin_label = mark.anchor == "start" and anchor[0] > MARGIN_START * width
            is_margin_label |= anchor[0] > width - 0.5 and preferred[0, 0] > width
            is_inside = not is_margin_label and 2 * half_size[0] < width - 2 * PADDING
            right = width - PADDING if is_inside else max(max_x, width - PADDING)
            low, high = half_size + PADDING, np.array([right, height - PADDING]) - half_size
            if mark.key == ABOVE_PLOT:
                low[1] = high[1] = height + half_size[1] + PADDING
            if mark.key == BESIDE_POINT:
                preferred = _sort_by_clearance(axes, np.clip(preferred, low, high), half_size)
            shifts = SHIFTS * 2 * half_size[1] if mark.dodge else SHIFTS[:1]
            candidates = np.clip(np.vstack([preferred, preferred[0] + shifts]), low, high)
            distances = abs(candidates[:, None] - centers[:index])
            is_free = ~(distances < half_size + half_sizes[:index] + GAP).all(axis=2).any(axis=1)
            centers[index], half_sizes[index] = candidates[is_free.argmax()], half_size
            annotation.xyann = tuple(centers[index] - anchor)
            is_legible &= bool(is_free.any() and low[0] <= high[0])
            if not is_legible and scale > SCALES[-1]:
                break
        if is_legible:
            return True
    return False


def _sort_by_clearance(axes: Axes, centers: Array, half_size: Array) -> Array:
    """Sort ``centers`` by how many markers and line samples a label there would cover."""
    samples = [np.empty((0, 2))]
    for collection in axes.collections:
        if isinstance(collection, LineCollection):
            samples += [
                np.asarray(path.interpolated(1 + 200 // len(path)).vertices)
                for path in collection.get_paths()[:MAX_SAMPLED_LINES]
                if len(path) > 1
            ]
        elif collection.get_offset_transform() is axes.transData:
            samples.append(np.repeat(collection.get_offsets(), 5, axis=0))
    points = (axes.transData.transform(np.vstack(samples)) - axes.bbox.p0) * 72 / axes.figure.dpi
    counts = (abs(points - centers[:, None]) < half_size + 1).all(axis=2).sum(axis=1)
    return centers[counts.argsort(stable=True)]


def find_overlap(boxes: Array) -> tuple[int, int] | None:
    """Return the indices of two overlapping rows of (left, bottom, right, top), or None."""
    is_before = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    pairs = np.argwhere(np.triu(is_before & is_before.T, 1))
    return (int(pairs[0, 0]), int(pairs[0, 1])) if len(pairs) else None
