"""Confidence intervals for mean losses, fast enough to recompute on every frame."""

import math
from dataclasses import replace

import numpy as np

from ...validation import Array
from .design import SamplingDesign
from .estimates import Estimate, estimate_mean_loss, estimate_proportion, summarize_statistic
from .formulas import Z_95, Interval, compute_margin, compute_wilson_interval
from .means import NON_NEGATIVE, build_mean, compute_error_tail_factor

#: The minimum number of independent rows for the large-sample interval, which needs no sort.
LARGE_SAMPLE_ROWS = 10_000
#: The assumed ratio of an unsampled loss's deviation from the mean to the largest observed.
UNSAMPLED_FACTOR = 2


def get_tail_factor(
    y_true: Array, y_pred: Array | float, design: SamplingDesign | None = None
) -> float:
    """Return `compute_error_tail_factor`, or NaN for a large sample, which does not need one."""
    if _is_large_sample(y_true, design):
        return math.nan
    return compute_error_tail_factor(y_true, np.broadcast_to(y_pred, y_true.shape))


def estimate_error_loss(
    losses: Array, tail_factor: float, design: SamplingDesign | None = None
) -> Estimate:
    """Return the mean of regression ``losses``, by the method of `evaluate_predictions`.

    An unsampled loss may be ``tail_factor`` times the largest sampled ones.
    """
    if _is_large_sample(losses, design) or not np.isfinite(losses).all():
        return estimate_loss(losses, design=design)
    statistic = build_mean(losses, bounds=NON_NEGATIVE, tail_factor=tail_factor)
    return summarize_statistic(statistic, design or SamplingDesign())


def _is_large_sample(values: Array, design: SamplingDesign | None) -> bool:
    return design is None and len(values) >= LARGE_SAMPLE_ROWS


def estimate_loss(
    losses: Array, *, weights: Array | None = None, design: SamplingDesign | None = None
) -> Estimate:
    """Estimate the mean of ``losses``; a large independent sample uses a normal interval."""
    is_large = weights is None and _is_large_sample(losses, design)
    if not is_large or not math.isfinite(mean := float(losses.mean())):
        return estimate_mean_loss(losses, weights=weights, design=design)
    scale = float(losses.max()) - mean or 1.0
    deviations, row_count = losses - mean, len(losses)
    deviations /= scale  # Normalize to prevent overflow in the third moment.
    sum_of_squares = float(deviations @ deviations)
    sum_of_cubes = float(np.einsum("i,i,i", deviations, deviations, deviations))
    unsampled = UNSAMPLED_FACTOR if sum_of_squares else 0
    slope = max(sum_of_cubes + unsampled**3, 0) / (sum_of_squares + unsampled**2 or 1)
    unit = scale / row_count
    low = mean - unit * compute_margin(sum_of_squares, 0, mean / unit, Z_95)
    high = mean + unit * compute_margin(sum_of_squares, slope, math.inf, Z_95)
    return Estimate(mean, (low, high), "skewness-corrected normal interval")


def estimate_binary_loss(
    rate: float, row_count: int, negative_loss: float, positive_loss: float
) -> Estimate:
    """Return the mean loss of a constant prediction, from the ``rate`` of positive outcomes."""
    if not math.isfinite(slope := float(positive_loss) - float(negative_loss)):
        return Estimate(math.nan, reason="one of the two outcomes has an infinite loss")
    low, high = sorted(
        float(negative_loss + slope * bound) for bound in compute_wilson_interval(rate, row_count)
    )
    return Estimate(float(negative_loss + slope * rate), (low, high), "Wilson score interval")


def allow_for_training_rows(error: Estimate, model_variance: float) -> Interval:
    """Widen the interval of a resampled squared ``error``, whose rows also train the models.

    In a model that memorizes its rows, ``model_variance`` is half of the error, and an unusual row
    adds as much error in training as when it is scored: the margins double. In a model with no
    variance they are unchanged.
    """
    factor = 1 + min(2 * model_variance / (error.value or 1), 1)
    low, high = (error.value + factor * (bound - error.value) for bound in error.interval)
    return max(low, 0.0), high


def estimate_classification_loss(
    losses: Array,
    rare_class_loss: float,
    *,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the mean loss of predicted probabilities, accounting for a rare class.

    A sample may lack the rows that cause most of the loss. The upper bound therefore includes the
    largest proportion of rows that a sample can miss, each with a loss of ``rare_class_loss``.
    """
    estimate = estimate_loss(losses, weights=weights, design=design)
    if estimate.reason:
        return estimate
    _, unsampled_rate = compute_wilson_interval(0, len(losses))
    if weights is not None or design is not None:
        no_successes = np.zeros(len(losses), bool)
        _, unsampled_rate = estimate_proportion(
            no_successes, weights=weights, design=design
        ).interval
    low, high = estimate.interval
    bound = estimate.value + unsampled_rate * (rare_class_loss - estimate.value)
    return replace(estimate, interval=(low, max(high, bound)))
