"""The contour plot of the MSE over slope and height, with the current line as a point."""

import numpy as np

from ....scene import Area, Axis, Changes, Grips, Labels, Line, Mark, Panel, Points, number, rule
from ....validation import Array
from ..data import RegressionData
from ..model.surface import LossSurface
from ..text import format_label
from .fit import PANEL_HEIGHT, build_restart_changes

#: The largest ``grid_size`` that is drawn as points. A larger grid is drawn as lines.
MAX_POINT_GRID_SIZE = 30
#: The square root of each contour's excess loss, in standard deviations of y.
CONTOUR_LEVELS = np.array([4, 3, 2.2, 1.5, 0.9, 0.45, 0.18])
LABELLED_CONTOURS = slice(2, 4)


class SurfacePlot:
    """Builds the "surface" panel for any line. Marks independent of the line are built once."""

    def __init__(self, source: RegressionData, surface: LossSurface) -> None:
        self._surface, target = surface, source.y_quantity
        self._title = f"The loss of every line: {format_label('MSE', target.squared_unit)}"
        height_name = f"Height at {surface.x_origin:.10g}" if surface.x_origin else "Intercept"
        slope_label = format_label("Slope", source.slope_unit)
        height_label = format_label(height_name, target.unit)
        self._slope_axis = Axis(*surface.slope_limits, slope_label, grid=False)
        self._height_axis = Axis(*surface.height_limits, height_label, grid=False)
        excess_losses = (CONTOUR_LEVELS * surface.y_scale) ** 2
        self._contours = self._build_contours(excess_losses)
        self._annotations = self._build_annotations(excess_losses[LABELLED_CONTOURS])

    def build_panel(self, slope: float, height: float, search_marks: list[Mark]) -> Panel:
        loss_text = number(self._surface.compute_mse(slope, height))
        min_loss_text = number(self._surface.min_mse)
        is_visible = (
            self._slope_axis.low <= slope <= self._slope_axis.high
            and self._height_axis.low <= height <= self._height_axis.high
        )
        label = f"this line: {loss_text}" if is_visible and loss_text != min_loss_text else ""
        marks: list[Mark | Grips] = [
            *self._contours,
            *search_marks,
            *self._annotations,
            Points(slope, height, role="model", size=5),  # Remains if controls= omits the grip.
            Labels(slope, height, label, anchor="start", dx=1, dy=0.5, role="model", bold=True),
            Grips("line", "Slope and intercept", slope, height, self._handle_drag, role="model"),
        ]
        return Panel(
            "surface",
            self._slope_axis,
            self._height_axis,
            marks,
            title=self._title,
            alt=f"Contours of mean squared error. This line has {loss_text}; "
            f"the least is {min_loss_text}.",
            height=PANEL_HEIGHT,
            weight=1.35,
            min_width=18,
        )

    def _handle_drag(self, _index: int, slope: float, height: float) -> Changes:
        return build_restart_changes(self._surface, slope, height)

    def _build_contours(self, excess_losses: Array) -> list[Mark]:
        slopes, heights = self._surface.compute_contours(excess_losses)
        return [
            *(Area(x, y, role="model", alpha=0.055) for x, y in zip(slopes, heights, strict=True)),
            Line(slopes, heights, role="model", width=0.75, alpha=0.35),
        ]

    def _build_annotations(self, excess_losses: Array) -> list[Mark]:
        """Mark the minimum and the baseline, and label the contours at ``excess_losses``."""
        surface, axis = self._surface, self._height_axis
        label_heights = surface.best_height - np.sqrt(excess_losses)
        is_visible = label_heights > axis.low + 0.04 * (axis.high - axis.low)
        levels = [number(surface.min_mse + excess) for excess in excess_losses[is_visible]]
        minimum = surface.best_slope, surface.best_height
        return [
            Points(*minimum, shape="cross", size=5.5),
            Labels(*minimum, f"least: {number(surface.min_mse)}", dy=-1.5, bold=True),
            Points(0, surface.y_mean, role="baseline", shape="diamond", tags="mean"),
            Labels(0, surface.y_mean, "the mean", dy=1, role="baseline"),
            Labels(surface.best_slope, label_heights[is_visible], levels, role="muted", size=0.75),
        ]


def build_descent_marks(path: Array, step: int) -> list[Mark]:
    """Draw ``path`` as a solid line up to ``step``, and as a dashed line after it."""
    past_slopes, past_heights = path[: step + 1].T
    future_slopes, future_heights = path[step:].T
    return [
        Line(future_slopes, future_heights, role="model", width=1.25, dash=True),
        Line(past_slopes, past_heights, role="model"),
        Points(past_slopes, past_heights, role="model", size=2.8),
    ]


def build_grid_marks(slopes: Array, heights: Array) -> list[Mark]:
    """Draw the (slope, height) candidates of a grid search, as points or grid lines."""
    if len(slopes) > MAX_POINT_GRID_SIZE:
        return [rule(x=slopes, width=0.5, alpha=0.3), rule(y=heights, width=0.5, alpha=0.3)]
    x, y = np.meshgrid(slopes, heights)
    return [Points(x.ravel(), y.ravel(), role="muted", size=2.6 if len(slopes) < 15 else 1.5)]
