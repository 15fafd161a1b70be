"""Beeswarm layout of `Points` that have ``pile_to``. ``svg/piles.js`` has the same algorithm."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...scene import Mark, Points
from ...validation import Array
from .canvas import PIXELS_PER_EM
from .marks import PlotArea, broadcast_fields

#: The minimum marker scale. Swarms that are still too tall are compressed and overlap.
MIN_SCALE = 0.25


def layout_beeswarms(marks: Sequence[Mark], plot: PlotArea) -> list[Mark]:
    """Return ``marks`` with the ``y`` and ``size`` of every beeswarm point computed."""
    swarms: dict[tuple[float, float], list[Points]] = {}
    for mark in marks:
        if isinstance(mark, Points) and mark.pile_to is not None and np.size(mark.x):
            swarms.setdefault((float(np.ravel(mark.y)[0]), mark.pile_to), []).append(mark)
    if not swarms:
        return list(marks)
    x_positions = [
        plot.panel.x.to_unit(np.hstack([mark.x for mark in swarm])) * plot.width
        for swarm in swarms.values()
    ]
    max_heights = [float(np.ptp(plot.panel.y.to_unit(y_range))) * plot.height for y_range in swarms]
    max_radius = max(
        broadcast_fields(mark, "size")[0].max() for swarm in swarms.values() for mark in swarm
    )
    radius = max_radius * plot.canvas.marker_scale / PIXELS_PER_EM
    scale, relative_heights = _fit_swarms(x_positions, max_heights, radius)

    positioned: dict[Mark, Mark] = {}
    for ((base, top), swarm), heights in zip(swarms.items(), relative_heights, strict=True):
        offsets = np.cumsum([np.size(mark.x) for mark in swarm])[:-1]
        for mark, y in zip(swarm, np.split(base + heights * (top - base), offsets), strict=True):
            positioned[mark] = replace(mark, y=y, size=scale * np.asarray(mark.size))
    return [positioned.get(mark, mark) for mark in marks]


def _fit_swarms(
    x_positions: list[Array], max_heights: list[float], radius: float
) -> tuple[float, list[Array]]:
    """Scale ``radius`` down until every swarm fits its entry in ``max_heights``.

    Return the scale, and each point's height as a fraction of its swarm's maximum.
    """
    scale = 1.0
    while True:
        diameter = 2.2 * radius * scale
        swarms = [_pack_circles(x, diameter) for x in x_positions]
        extents = np.maximum([heights.max() + diameter / 2 for heights in swarms], max_heights)
        if scale < MIN_SCALE or (extents <= max_heights).all():
            return scale, [y / extent for y, extent in zip(swarms, extents, strict=True)]
        scale *= 0.92


def _pack_circles(x: Array, diameter: float) -> Array:
    """Return heights at which circles at ``x`` do not overlap, greedily fixing the lowest first."""
    heights, is_pending = np.full(len(x), diameter / 2), np.ones(len(x), bool)
    for _ in x:
        lowest = np.where(is_pending, heights, np.inf).argmin()
        is_pending[lowest] = False
        squared_clearance = diameter**2 - (x - x[lowest]) ** 2
        overlaps = is_pending & (squared_clearance > 0)
        min_heights = heights[lowest] + np.sqrt(squared_clearance[overlaps])
        heights[overlaps] = np.maximum(heights[overlaps], min_heights)
    return heights
