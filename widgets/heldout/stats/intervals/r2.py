"""R² and its gain: ratios of a mean loss to the target's variance, by the delta method."""

from dataclasses import replace

import numpy as np

from ...validation import Array
from .formulas import Interval
from .means import (
    MAX_LINEAR_TAIL_FACTOR,
    MIN_ROWS,
    NON_NEGATIVE,
    UNBOUNDED,
    build_mean,
    extrapolate_extremes,
    linearize_root,
)
from .statistics import Statistic, normalize_weights, transform_statistic


class VarianceRatios:
    """Builds the statistics of R² and its gain. ``y_true`` must not be constant."""

    def __init__(self, y_true: Array, y_pred: Array, tail_factor: float) -> None:
        self._y_true, self._variance = y_true, y_true.var()
        self._tail_factor = tail_factor
        self._totals = self._compute_losses(y_true.mean())
        self._losses = self._compute_losses(y_pred)

    def build_r2(self) -> Statistic:
        """Return R², with an interval that is computed for the square root of 1 - R²."""
        values, extremes = self._linearize_ratio(self._losses, outlier_ratio=1)
        center = float(self._losses.mean())
        root = self._build_statistic(
            linearize_root(values, center), linearize_root(extremes, center), NON_NEGATIVE
        )
        return transform_statistic(root, lambda value: 1 - value**2)

    def build_gain(self, y_baseline: Array) -> Statistic:
        """Return the statistic for the model's R² minus the R² of ``y_baseline``."""
        gains = self._compute_losses(y_baseline) - self._losses
        return self._build_statistic(*self._linearize_ratio(gains, outlier_ratio=0), UNBOUNDED)

    def _compute_losses(self, y_pred: Array | float) -> Array:
        losses: Array = (self._y_true - y_pred) ** 2 / self._variance
        return losses

    def _linearize_ratio(self, numerators: Array, outlier_ratio: float) -> tuple[Array, Array]:
        """Return values whose mean is the ratio, and the two extremes of an unsampled value.

        An unsampled outlier that no model predicts adds equally to every loss and to the variance.
        It moves the ratio toward ``outlier_ratio``.
        """
        ratio = numerators.mean()
        values = numerators - ratio * (self._totals - 1)
        if len(values) < MIN_ROWS:  # `build_mean` reports that there are too few rows.
            return values, np.empty(0)
        _, outlier = extrapolate_extremes(self._losses, self._tail_factor)
        outlier /= 1 + 2 * outlier / len(values)  # The outlier also increases the variance.
        lowest, highest = extrapolate_extremes(
            values, min(self._tail_factor, MAX_LINEAR_TAIL_FACTOR)
        )
        unsampled = ratio + outlier * (outlier_ratio - ratio)
        return values, np.array([min(lowest, unsampled), max(highest, unsampled)])

    def _build_statistic(self, values: Array, extremes: Array, bounds: Interval) -> Statistic:
        statistic = build_mean(values, bounds=bounds, extremes=tuple(extremes))
        # A ratio weights each row by its share of the denominator: fewer degrees of freedom.
        return replace(statistic, strata=[normalize_weights(self._totals)])
