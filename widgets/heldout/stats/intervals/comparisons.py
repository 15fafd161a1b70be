"""For each metric, the statistics of a model's score and of its gain over a baseline."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...validation import Array
from ..metrics import Metric
from .means import (
    MAX_LINEAR_TAIL_FACTOR,
    NON_NEGATIVE,
    build_mean,
    compute_error_tail_factor,
    linearize_root,
)
from .r2 import VarianceRatios
from .statistics import (
    Statistic,
    build_average_precision,
    build_balanced_accuracy,
    build_difference,
    build_paired_proportions,
    build_proportion,
    build_roc_auc,
    transform_statistic,
)

#: The statistics of the score and of the gain.
type Comparison = tuple[Statistic, Statistic]


def build_comparison(metric: Metric, y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    """Return the statistics of the score and of the gain, which is positive for a better model."""
    if metric.input_kind == "value" and np.array_equal(y_true, y_pred):
        return _compare_exact_predictions(metric, y_true, y_baseline)
    return _COMPARISONS[metric.name](y_true, y_pred, y_baseline)


def _compare_accuracy(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    correct = y_true == y_pred
    return build_proportion(correct), build_paired_proportions(correct, y_true == y_baseline)


def _compare_with_chance_level(
    build_statistic: Callable[[Array, Array], Statistic],
    y_true: Array,
    y_pred: Array,
    y_baseline: Array,
) -> Comparison:
    """Build the score and gain statistics for a metric with a known chance level."""
    score, baseline = build_statistic(y_true, y_pred), build_statistic(y_true, y_baseline)
    if (y_baseline == y_baseline[0]).all():
        return score, transform_statistic(score, lambda value: value - baseline.value)
    return score, build_difference(score, baseline, is_paired=True)


def _compare_average_precision(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    score = build_average_precision(y_true, y_pred)
    if (y_baseline == y_baseline[0]).all():
        baseline = build_proportion(y_true)  # a constant prediction scores the prevalence
    else:
        baseline = build_average_precision(y_true, y_baseline)
    return score, build_difference(score, baseline, is_paired=True)


def _compare_brier(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    # Each row's loss under either label gives the extremes, even if no positive was sampled.
    losses = np.array([y_pred, 1 - y_pred]) ** 2
    gains = np.array([y_baseline, 1 - y_baseline]) ** 2 - losses
    observed = y_true.astype(int), np.arange(len(y_true))
    return (
        build_mean(losses[observed], bounds=(0, 1), extremes=(0, 1)),
        build_mean(gains[observed], bounds=(-1, 1), extremes=(gains.min(), gains.max())),
    )


def _compare_mae(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    losses = np.abs(y_true - y_pred)
    gains = np.abs(y_true - y_baseline) - losses
    factor = min(compute_error_tail_factor(y_true, y_pred), MAX_LINEAR_TAIL_FACTOR)
    return build_mean(losses, bounds=NON_NEGATIVE, tail_factor=factor), build_mean(gains)


def _compare_rmse(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    losses, factor = (y_true - y_pred) ** 2, compute_error_tail_factor(y_true, y_pred)
    mse = build_mean(losses, bounds=NON_NEGATIVE, tail_factor=factor**2)
    baseline_losses = (y_true - y_baseline) ** 2
    gains = linearize_root(baseline_losses, baseline_losses.mean()) - linearize_root(
        losses, mse.value
    )
    # A large target value increases both losses, so their difference has a lighter tail.
    return transform_statistic(mse, math.sqrt), build_mean(gains, tail_factor=factor**1.5)


def _compare_r2(y_true: Array, y_pred: Array, y_baseline: Array) -> Comparison:
    factor = compute_error_tail_factor(y_true, y_pred)
    ratios = VarianceRatios(y_true, y_pred, factor)
    return ratios.build_r2(), ratios.build_gain(y_baseline)


def _compare_exact_predictions(metric: Metric, y_true: Array, y_baseline: Array) -> Comparison:
    """Build the statistics for zero error, assuming baseline errors on an unsampled fraction."""
    exponent = 1 if metric.name == "mae" else 0.5
    baseline = metric.compute(y_true, y_baseline)
    fraction = build_proportion(np.zeros(len(y_true), bool))
    score = transform_statistic(
        fraction, lambda p: metric.compute(y_true, y_true + p**exponent * (y_baseline - y_true))
    )
    sign = 1 if metric.greater_is_better else -1
    return score, transform_statistic(score, lambda value: sign * (value - baseline))


_COMPARISONS: dict[str, Callable[[Array, Array, Array], Comparison]] = {
    "accuracy": _compare_accuracy,
    "balanced_accuracy": partial(_compare_with_chance_level, build_balanced_accuracy),
    "roc_auc": partial(_compare_with_chance_level, build_roc_auc),
    "average_precision": _compare_average_precision,
    "brier": _compare_brier,
    "mae": _compare_mae,
    "rmse": _compare_rmse,
    "r2": _compare_r2,
}
