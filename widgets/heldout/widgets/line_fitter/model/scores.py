"""Regression metrics with their confidence intervals, and the same metrics for a baseline."""

import math
from dataclasses import dataclass

import numpy as np

from ....stats.exact_mean import compute_exact_mean
from ....stats.intervals import Estimate, Interval, SamplingDesign, safe_divide
from ....stats.intervals.estimates import summarize_statistic
from ....stats.intervals.formulas import UNDEFINED_INTERVAL
from ....stats.intervals.losses import estimate_error_loss, estimate_loss, get_tail_factor
from ....stats.intervals.means import MAX_LINEAR_TAIL_FACTOR
from ....stats.intervals.r2 import VarianceRatios
from ....validation import Array


@dataclass(frozen=True)
class LineFitterResult:
    """The regression metrics of a model's predictions, and of a baseline on the same rows.

    ``r2`` is relative to the mean of the scored targets, as in scikit-learn; ``skill`` is relative
    to the baseline. ``slope`` and ``intercept`` are NaN unless a line made the predictions.
    """

    n: int
    mse: float
    rmse: float
    mae: float
    r2: float
    skill: float
    baseline_mse: float
    baseline_rmse: float
    baseline_mae: float
    baseline_r2: float
    mse_interval: Interval
    rmse_interval: Interval
    mae_interval: Interval
    r2_interval: Interval
    #: Why the intervals are NaN, or "".
    interval_reason: str
    slope: float = math.nan
    intercept: float = math.nan


class RegressionScorer:
    """Scores predictions of a fixed ``y_true``. The default ``baseline`` is its mean."""

    def __init__(
        self, y_true: Array, baseline: Array | None = None, design: SamplingDesign | None = None
    ) -> None:
        self._y_true, self._design = y_true, design
        deviations = y_true - compute_exact_mean(y_true)
        self.baseline_absolute_errors = np.abs(
            deviations if baseline is None else y_true - baseline
        )
        squared_deviations = deviations**2
        self._variance = float(squared_deviations.mean())
        self._variance_influence = squared_deviations / (self._variance or 1) - 1
        self._baseline_mse = float(np.mean(self.baseline_absolute_errors**2))
        self._baseline_mae = float(self.baseline_absolute_errors.mean())

    def score_predictions(self, y_pred: Array) -> LineFitterResult:
        absolute_errors = np.abs(self._y_true - y_pred)
        squared_errors = absolute_errors**2
        tail_factor = get_tail_factor(self._y_true, y_pred, self._design)
        mse = estimate_error_loss(squared_errors, tail_factor**2, self._design)
        mae = estimate_error_loss(
            absolute_errors, min(tail_factor, MAX_LINEAR_TAIL_FACTOR), self._design
        )
        return LineFitterResult(
            n=len(y_pred),
            mse=mse.value,
            rmse=math.sqrt(mse.value),
            mae=mae.value,
            r2=1 - safe_divide(mse.value, self._variance),
            skill=1 - safe_divide(mse.value, self._baseline_mse),
            baseline_mse=self._baseline_mse,
            baseline_rmse=math.sqrt(self._baseline_mse),
            baseline_mae=self._baseline_mae,
            baseline_r2=1 - safe_divide(self._baseline_mse, self._variance),
            mse_interval=mse.interval,
            rmse_interval=(math.sqrt(mse.interval[0]), math.sqrt(mse.interval[1])),
            mae_interval=mae.interval,
            r2_interval=self._estimate_r2_interval(y_pred, squared_errors, mse, tail_factor),
            interval_reason=mse.reason,
        )

    def _estimate_r2_interval(
        self, y_pred: Array, squared_errors: Array, mse: Estimate, tail_factor: float
    ) -> Interval:
        if mse.reason or not self._variance:
            return UNDEFINED_INTERVAL
        if math.isnan(tail_factor):
            # For a large sample, avoid sorting: linearize MSE / variance by the delta method.
            linearized = squared_errors - mse.value * self._variance_influence
            high, low = (1 - bound / self._variance for bound in estimate_loss(linearized).interval)
        else:
            statistic = VarianceRatios(self._y_true, y_pred, tail_factor).build_r2()
            low, high = summarize_statistic(statistic, self._design or SamplingDesign()).interval
        # Large unobserved errors would add equally to the MSE and to the variance.
        max_mse = mse.interval[1]
        r2_at_max_mse = 1 - max_mse / (self._variance + (max_mse - mse.value))
        return min(low, r2_at_max_mse), max(high, r2_at_max_mse)


class QuantileBins:
    """An assignment of rows to equal-frequency bins of ``values``. Tied rows share a bin."""

    def __init__(self, values: Array, bin_count: int) -> None:
        edges = np.quantile(values, np.arange(1, bin_count) / bin_count)
        self._bin_indices = np.searchsorted(edges, values, side="right")
        self._sizes = np.bincount(self._bin_indices)

    def compute_means(self, values: Array) -> Array:
        """Return the mean of ``values`` in each non-empty bin."""
        has_rows = self._sizes > 0
        return np.bincount(self._bin_indices, values)[has_rows] / self._sizes[has_rows]
