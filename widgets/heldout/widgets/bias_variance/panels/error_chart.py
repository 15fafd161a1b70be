"""A stacked area chart of the test error's components, with the training error as a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ....scene import Axis, Handle, Labels, Line, Mark, Panel, Points, band, number
from ....stats.bias_variance import BiasVarianceResult
from ....validation import Array
from ..text import NEW_DATA_ROLE, format_error

#: A layer is labeled only where its height is at least this fraction of the y-axis.
MIN_LABELED_HEIGHT = 0.04


@dataclass(frozen=True)
class Layer:
    """One stacked component of the test error. ``role`` is its color role and highlight tag."""

    name: str
    role: str
    values: Array


def build_ordinal_axis(tick_labels: Sequence[str], label: str, padding: float = 0.0) -> Axis:
    """Return an axis with the ticks at 0, 1, 2, …"""
    ticks = dict(enumerate(tick_labels))
    return Axis(-padding, len(ticks) - 1 + padding, label, ticks=ticks, grid=False)


class ErrorChart:
    """A stacked area chart of ``errors``, whose static marks are built once.

    Unless ``is_simulated``, bias² and noise are one layer. ``mark_best`` marks the lowest error.
    """

    def __init__(
        self,
        errors: BiasVarianceResult,
        x_axis: Axis,
        y_axis: Axis,
        *,
        is_simulated: bool = True,
        mark_best: bool = True,
    ) -> None:
        self.errors, self.x_axis, self.y_axis = errors, x_axis, y_axis
        self.format_value = format_error if is_simulated else number
        if is_simulated:
            self.layers = [
                Layer("noise", "noise", errors.noise),
                Layer("bias²", "bias", errors.bias2),
            ]
        else:
            self.layers = [Layer("bias² + noise", "bias", errors.bias2_plus_noise)]
        self.layers.append(Layer("variance", "variance", errors.variance))
        x = np.arange(len(errors.new_error))
        boundaries = np.cumsum([np.zeros(len(x)), *(layer.values for layer in self.layers)], axis=0)
        self._areas = [
            band(x, low, high, role=layer.role, alpha=0.3, tags=layer.role)
            for layer, (low, high) in zip(self.layers, pairwise(boundaries), strict=True)
        ]
        clipped_x = np.flatnonzero(errors.new_error > y_axis.high)
        self._lines: list[Mark] = [
            Line(x, errors.train_error, role="train", tags="train"),
            Line(x, errors.new_error, role=NEW_DATA_ROLE, width=3, tags="new"),
            Points(
                clipped_x, y_axis.high, shape="triangle", size=5, role=NEW_DATA_ROLE, tags="new"
            ),
        ]
        self._annotations: list[Mark] = []
        if mark_best:
            best_point = errors.best_index, min(errors.new_error.min(), y_axis.high)
            self._annotations += [
                Points(*best_point, shape="diamond", size=6.5, role="good"),
                Labels(*best_point, "best", dx=1.3, dy=1.2, role="good", bold=True),
            ]
        self._annotations += [*self._draw_line_labels(), *self._draw_layer_labels(boundaries)]

    def build_panel(
        self,
        name: str,
        title: str,
        index: int,
        handle: Handle,
        reference_marks: Sequence[Mark] = (),
        height: float = 25,
    ) -> Panel:
        """Draw the chart with ``handle`` at ``index``, and ``reference_marks`` under the lines."""
        train_error, test_error = self.errors.train_error[index], self.errors.new_error[index]
        current_errors = Points(
            index,
            [train_error, test_error],
            size=6,
            role=["train", NEW_DATA_ROLE],
            tags=["train", "new"],
        )
        components = ", ".join(
            f"{layer.name} {self.format_value(layer.values[index])}" for layer in self.layers
        )
        alt = (
            f"{title}. At {handle.text} the error on new data is {self.format_value(test_error)}: "
            f"{components}. The training error is {self.format_value(train_error)}."
        )
        return Panel(
            name,
            self.x_axis,
            self.y_axis,
            [
                *self._areas,
                *reference_marks,
                *self._lines,
                current_errors,
                *self._annotations,
                handle,
            ],
            title=title,
            alt=alt,
            height=height,
            right=4.6,
            min_width=24,
        )

    def _draw_line_labels(self) -> list[Labels]:
        """Label each error curve, and show the test error at each end that exceeds the y-axis."""
        y_max, test_errors = self.y_axis.high, self.errors.new_error
        last_index, is_end_clipped = len(test_errors) - 1, test_errors[-1] > y_max

        def draw_label(
            x: float, y: float, text: str, role: str = NEW_DATA_ROLE, tag: str = "new", **style: Any
        ) -> Labels:
            return Labels(
                x, min(y, y_max), text, anchor="start", dx=0.7, role=role, tags=tag, **style
            )

        dy = -0.4 if is_end_clipped else 0
        labels = [draw_label(last_index, test_errors[-1], "new data", dy=dy, bold=True)]
        if is_end_clipped:
            text = f"↑ {self.format_value(test_errors[-1])}"
            labels.append(draw_label(last_index, y_max, text, dy=-1.55))
        if (first_visible_index := int(np.argmax(test_errors <= y_max))) > 0:
            segment = [first_visible_index, first_visible_index - 1]
            entry_x = float(np.interp(y_max, test_errors[segment], segment))
            text = f"↖ from {self.format_value(test_errors[0])}"
            labels.append(draw_label(entry_x, y_max, text, dy=-0.65))
        train_y = self.errors.train_error[-1]
        return [*labels, draw_label(last_index, train_y, "training", "train", "train", bold=True)]

    def _draw_layer_labels(self, boundaries: Array) -> list[Labels]:
        """Label each layer at the x where its visible height is greatest."""
        y_max, x = self.y_axis.high, np.arange(len(self.errors.new_error))
        candidate_x = np.linspace(0, x[-1], 51)
        boundaries = np.array([np.interp(candidate_x, x, y) for y in boundaries]).clip(
            0, 0.88 * y_max
        )
        train_error = np.interp(candidate_x, x, self.errors.train_error)
        distance_from_center = np.abs(candidate_x / (x[-1] or 1) - 0.5)
        labels = []
        for layer, (low, high) in zip(self.layers, pairwise(boundaries), strict=True):
            # Where the training error curve crosses the layer, label the taller part.
            divider = train_error.clip(low, high)
            low, high = np.where(divider - low > high - divider, (low, divider), (divider, high))
            fits_horizontally = distance_from_center <= 0.49 - 0.009 * len(layer.name)
            visible_heights = np.where(fits_horizontally, np.round((high - low) / y_max, 2), 0)
            tallest_indices = np.flatnonzero(visible_heights == visible_heights.max())
            index = tallest_indices[len(tallest_indices) // 2]
            if visible_heights[index] >= MIN_LABELED_HEIGHT:
                point = candidate_x[index], (low[index] + high[index]) / 2
                labels.append(
                    Labels(*point, layer.name, role=layer.role, tags=layer.role, bold=True)
                )
        return labels
