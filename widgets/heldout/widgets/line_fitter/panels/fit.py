"""The scatter plot with the draggable line, its residuals and their squares."""

from typing import Any

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Changes,
    Grips,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    number,
    rule,
)
from ....validation import Array
from ..data import RegressionData
from ..model.surface import LossSurface
from ..text import format_label, format_value
from .diagnostics import DrawnRows

PANEL_HEIGHT = 29
MAX_SQUARES = 150
SQUARE_STYLE: dict[str, Any] = {"square": True, "role": "bad", "tags": "square"}
GRIP_LABELS = ["Left end of the line", "Right end of the line"]
#: The horizontal positions of the two grips, as fractions of the x axis.
GRIP_POSITIONS = np.array([0.12, 0.88])


class FitPlot:
    """Builds the "fit" panel for any line. Marks independent of the line are built once."""

    def __init__(self, source: RegressionData, surface: LossSurface, rows: DrawnRows) -> None:
        self._source, self._surface, self._rows = source, surface, rows
        x_label = format_label(source.x_quantity.name, source.x_quantity.unit)
        y_label = format_label(source.y_quantity.name, source.y_quantity.unit)
        format_tick = format_ungrouped_tick if surface.x_origin else None
        self._x_axis = x_axis = Axis.spanning(source.x, x_label, pad=0.08, form=format_tick)
        self.y_axis = Axis.spanning(source.y, y_label, pad=0.1)
        self._x_limits = np.array([x_axis.low, x_axis.high])
        self._grip_x = x_axis.low * (1 - GRIP_POSITIONS) + x_axis.high * GRIP_POSITIONS
        self._points = Points(
            rows.x, rows.y, role="train", size=rows.point_size + 0.5, alpha=rows.point_alpha
        )
        self._mean_line = rule(y=surface.y_mean, role="baseline", dash=True, tags="mean")
        self._mean_label = Labels(
            EDGE, surface.y_mean, "the mean", anchor="end", dy=-0.7, role="baseline"
        )

    def build_panel(self, slope: float, height: float) -> Panel:
        source, surface = self._source, self._surface
        has_squares = len(self._rows.x) <= MAX_SQUARES
        line_y = surface.predict(slope, height, self._x_limits)
        marks: list[Mark | Grips] = [
            self._mean_line,
            *(self._build_residual_marks(slope, height) if has_squares else []),
            self._points,
            Line(self._x_limits, line_y, role="model", width=3),
            self._mean_label,
            self._build_grips(slope, height),
        ]
        intercept = format_value(surface.compute_intercept(slope, height), source.y_quantity.unit)
        title = f"Slope {format_value(slope, source.slope_unit)}, intercept {intercept}"
        return Panel(
            "fit",
            self._x_axis,
            self.y_axis,
            marks,
            title=title,
            alt=f"{source.y_quantity.name} against {source.x_quantity.name}, with a line. {title}.",
            height=PANEL_HEIGHT,
            weight=1.84,
            min_width=24,
        )

    def _build_grips(self, slope: float, height: float) -> Grips:
        surface, grip_x = self._surface, self._grip_x
        grip_y = surface.predict(slope, height, grip_x).clip(self.y_axis.low, self.y_axis.high)

        def handle_drag(index: int, _x: float, y: float) -> Changes:
            left_y, right_y = (y, grip_y[1]) if index == 0 else (grip_y[0], y)
            new_slope = (right_y - left_y) / (grip_x[1] - grip_x[0])
            new_height = left_y - new_slope * (grip_x[0] - surface.x_origin)
            return build_restart_changes(surface, new_slope, new_height)

        return Grips("line", GRIP_LABELS, grip_x, grip_y, handle_drag, along="y", role="model")

    def _build_residual_marks(self, slope: float, height: float) -> list[Mark]:
        x, y = self._rows.x, self._rows.y
        y_pred = self._surface.predict(slope, height, x)
        # Each square extends to the side on which the line does not cross it.
        sides = np.where((y > y_pred) == (slope < 0), EDGE, -EDGE)
        alpha = min(0.2, 2 / len(x))  # Opacity accumulates where squares overlap.
        return [
            Rects(x, sides, y, y_pred, alpha=alpha, radius=1.5, **SQUARE_STYLE),
            Segments(x, y, x, y_pred, role="bad", width=1.25, alpha=0.7, tags="residual"),
            *self._annotate_largest_square(y_pred, sides),
        ]

    def _annotate_largest_square(self, predictions: Array, sides: Array) -> list[Mark]:
        """Outline and label the largest squared residual, unless the residual is near zero."""
        index = int(np.abs(self._rows.y - predictions).argmax())
        x, y, y_pred = self._rows.x[index], self._rows.y[index], predictions[index]
        error = abs(y - y_pred)
        if error < 0.01 * self._surface.y_scale:
            return []
        return [
            Rects(x, sides[index], y, y_pred, hollow=True, **SQUARE_STYLE),
            Labels(
                min(max(x, self._grip_x[0]), self._grip_x[1]),
                y,
                f"{number(error)}² = {number(error**2)}",
                anchor="start" if sides[index] > 0 else "end",
                dy=1 if y > y_pred else -1,
                role="bad",
                bold=True,
                tags="square",
            ),
        ]


def build_restart_changes(surface: LossSurface, slope: float, height: float) -> Changes:
    """Return the trait changes that restart gradient descent from a dragged line."""
    return {**surface.round_line(slope, height), "method": "descent", "step": 0}


def format_ungrouped_tick(tick: float) -> str:
    """Format a tick without a thousands separator, for values such as years."""
    return f"{tick:.12g}".replace("-", "−")
