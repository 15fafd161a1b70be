"""The metric tiles and the two diagnostic plots, for a line or for any regressor."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Tile,
    Tiles,
    band,
    interval,
    number,
    rule,
)
from ....scene.sampling import sample_indices
from ....validation import Array
from ..data import RegressionData
from ..model.scores import LineFitterResult, QuantileBins
from ..text import format_label, get_baseline_name

MAX_DRAWN_ROWS = 1_200
MIN_ROWS_PER_BIN = 20
MIN_BINS, MAX_BINS = 6, 20
ZERO_LINE = rule(y=0, role="model")
SIDE_LABELS = [
    Labels(EDGE, -EDGE, "too high", anchor="end", dx=-0.3, dy=0.8, role="muted"),
    Labels(-EDGE, EDGE, "too low", anchor="start", dx=0.3, dy=-0.8, role="muted"),
]
BAND_LABEL = Labels(-EDGE, -EDGE, "local mean ± 1 SD", anchor="start", dx=0.3, dy=0.8, role="muted")


class DrawnRows:
    """The rows that are drawn as points: all, or a fixed random sample of a large data set."""

    def __init__(self, source: RegressionData) -> None:
        self.indices = sample_indices(len(source.y), MAX_DRAWN_ROWS)
        self.x, self.y = source.x[self.indices], source.y[self.indices]
        self.point_size = float(np.clip(12 / len(self.indices) ** 0.25, 2, 5))
        self.point_alpha = 0.9 if len(self.indices) <= 200 else 0.55


class DiagnosticPlots:
    """Builds the observed-against-predicted plot and the residual plot.

    The predictions must be monotonic in ``source.x``. ``best_drawn_pred`` holds the lowest-MSE
    predictions for ``rows``, which determine the minimum range of the residual axis.
    """

    def __init__(
        self, source: RegressionData, rows: DrawnRows, best_drawn_pred: Array, y_axis: Axis
    ) -> None:
        self.rows, self._y_true, self._unit = rows, source.y, source.y_quantity.unit
        self._observed_axis = replace(y_axis, label="")
        self._predicted_axis = replace(y_axis, label=format_label("Predicted", self._unit))
        limits = np.array([y_axis.low, y_axis.high])
        self._diagonal = Line(limits, limits, role="model", width=1.5)
        max_residual = np.abs(rows.y - best_drawn_pred).max()
        self._min_residual_limit = 1.15 * max(max_residual, 1e-6 * (y_axis.high - y_axis.low))
        bin_count = min(len(source.y) // MIN_ROWS_PER_BIN, MAX_BINS)
        self._bins = QuantileBins(source.x, bin_count) if bin_count >= MIN_BINS else None

    def build_panels(self, y_pred: Array, height: float) -> tuple[Panel, Panel]:
        # Both panels reference the same array, so that it is serialized once.
        drawn_pred = y_pred[self.rows.indices]
        return (
            self._build_observed_panel(drawn_pred, height),
            self._build_residual_panel(y_pred, drawn_pred, height),
        )

    def _build_observed_panel(self, drawn_pred: Array, height: float) -> Panel:
        return Panel(
            "observed",
            self._predicted_axis,
            self._observed_axis,
            [self._diagonal, self._build_points(drawn_pred, self.rows.y), *SIDE_LABELS],
            title=format_label("Observed", self._unit),
            alt="Observed against predicted values. Exact predictions lie on the diagonal.",
            height=height,
            min_width=13,
        )

    def _build_residual_panel(self, y_pred: Array, drawn_pred: Array, height: float) -> Panel:
        residuals, drawn_residuals = self._y_true - y_pred, self.rows.y - drawn_pred
        max_residual = np.abs(drawn_residuals).max()
        # The range grows in powers of 2, so that it rarely changes during a drag.
        exponent = math.ceil(math.log2(max(max_residual / self._min_residual_limit, 1)))
        limit = self._min_residual_limit * 2**exponent
        marks: list[Mark] = [ZERO_LINE, self._build_points(drawn_pred, drawn_residuals)]
        if len(drawn_residuals) < len(residuals):  # The sample may omit the largest residual.
            text = f"largest of all: {number(residuals[np.abs(residuals).argmax()])}"
            marks.append(Labels(EDGE, EDGE, text, anchor="end", dy=-0.8, role="muted"))
        if self._bins:
            centers, means = self._bins.compute_means(y_pred), self._bins.compute_means(residuals)
            stds = np.sqrt(np.maximum(self._bins.compute_means(residuals**2) - means**2, 0))
            marks += [
                band(centers, means - stds, means + stds, role="ink", alpha=0.1),
                Line(centers, means, width=1.75),
                BAND_LABEL,
            ]
        return Panel(
            "residuals",
            self._predicted_axis,
            Axis(-limit, limit),
            marks,
            title=format_label("Residual", self._unit),
            alt=f"Residuals against predictions, up to {number(max_residual)} in size.",
            height=height,
            min_width=13,
        )

    def _build_points(self, x: Array, y: Array) -> Points:
        size = 0.85 * self.rows.point_size
        return Points(x, y, role="train", size=size, alpha=self.rows.point_alpha)


def build_metric_tiles(source: RegressionData, result: LineFitterResult) -> Tiles:
    """Show MSE, RMSE, MAE and R², each with its interval and the baseline's score."""

    def build_tile(label: str, metric: str, tags: str, decimals: int | None = None) -> Tile:
        value, (low, high) = getattr(result, metric), getattr(result, f"{metric}_interval")
        if math.isnan(value):
            return Tile(label, number(value), "the target never varies")
        format_score = partial(number, decimals=decimals)
        baseline_score = format_score(getattr(result, f"baseline_{metric}"))
        detail = f"{get_baseline_name(source)}: {baseline_score}"
        if not math.isnan(low):
            detail = f"{interval(low, high, format_score)}\n{detail}"
        return Tile(label, format_score(value), detail, lights=tags)

    target = source.y_quantity
    tiles = [
        build_tile(format_label("MSE", target.squared_unit), "mse", "square"),
        build_tile(format_label("RMSE", target.unit), "rmse", "square"),
        build_tile(format_label("MAE", target.unit), "mae", "residual"),
        build_tile("R²", "r2", "square mean", decimals=2),
    ]
    return Tiles("metrics", tiles)
