"""Confidence intervals for the mean of skewed values, allowing for unsampled extremes."""

import math
from functools import lru_cache

import numpy as np

from ...validation import Array
from .design import InsufficientDataError
from .formulas import Z_95, Interval, compute_effective_size, compute_margin
from .statistics import Statistic, normalize_weights

MIN_ROWS = 10
UNBOUNDED: Interval = (-math.inf, math.inf)
NON_NEGATIVE: Interval = (0, math.inf)
#: The largest tail factor for MAE and R², which depend less on the tail than the MSE does.
MAX_LINEAR_TAIL_FACTOR = 5.5


def build_mean(
    values: Array,
    weights: Array | None = None,
    *,
    bounds: Interval = UNBOUNDED,
    extremes: Interval | None = None,
    tail_factor: float | None = None,
) -> Statistic:
    """Return the weighted mean of ``values``, with a skewness-corrected t interval.

    The skewness toward each side includes one unsampled row at that side's extreme. ``extremes``
    gives the two, if they are known; otherwise `extrapolate_extremes` does, with ``tail_factor``.
    ``bounds`` limit both the values and the mean.
    """
    value = float(np.average(values, weights=weights))
    row_weights = normalize_weights(np.ones(len(values)) if weights is None else weights)
    size, influence = compute_effective_size(row_weights), row_weights * (values - value)

    def invert(critical: float) -> Interval:
        extreme_values = extremes or extrapolate_extremes(
            values if weights is None else values[row_weights > 0], tail_factor
        )
        lowest, highest = (np.clip(extreme_values, *bounds) - value) / size
        return (
            value - _compute_upper_margin(-influence, -lowest, size, value - bounds[0], critical),
            value + _compute_upper_margin(influence, highest, size, bounds[1] - value, critical),
        )

    method = "skewness-corrected t interval"
    return Statistic(value, influence, [row_weights], invert, method, is_bounded=False)


def _compute_upper_margin(
    influence: Array, unsampled: float, size: float, max_margin: float, critical: float
) -> float:
    """Return the upper margin of a mean, including one more row with influence ``unsampled``."""
    scale = max(np.abs(influence).max(), unsampled)  # keeps the cubes within floating-point range
    if not scale:
        return 0.0
    influence, unsampled = influence / scale, unsampled / scale
    squares = influence * influence
    variance = squares.sum() * size / max(size - 1, 1)
    # With dependent rows, the unsampled row's variance scales with the critical value.
    unsampled_variance = critical / Z_95 * unsampled**2
    third_moment = squares @ influence + unsampled_variance * unsampled
    slope = max(third_moment / (variance + unsampled_variance), 0)
    return float(scale * compute_margin(variance, slope, max_margin / scale, critical))


def linearize_root(values: Array, center: float) -> Array:
    """Map ``values`` through the tangent of the square root at ``center``."""
    return (values + center) / (2 * math.sqrt(center) or 1)


def compute_l_moment_ratios(sorted_values: Array) -> tuple[float, float]:
    """Return the L-skewness and L-kurtosis of sorted values, which are stable in long tails.

    They are 0 and 0.12 for normal values, 0.33 and 0.17 for exponential ones, and 0.46 and 0.29
    for lognormal ones.
    """
    scale, third, fourth = _get_l_moment_weights(len(sorted_values)) @ (
        sorted_values - sorted_values.mean()
    )
    return (float(third / scale), float(fourth / scale)) if scale > 0 else (0.0, 0.0)


@lru_cache(2)
def _get_l_moment_weights(row_count: int) -> Array:
    """Return the weights of the second, third and fourth L-moments, for sorted values."""
    ranks = np.linspace(-1, 1, 2 * row_count + 1)[1::2]
    return np.array([ranks, 1.5 * ranks**2 - 0.5, 2.5 * ranks**3 - 1.5 * ranks])


def extrapolate_extremes(values: Array, tail_factor: float | None = None) -> Interval:
    """Return the lowest and the highest value that an unsampled row may plausibly have.

    Each lies ``tail_factor`` times as far from the mean as the average of the √n most extreme
    values on its side. By default the factor grows with the skewness toward that side, from 1.3
    to 32. The constants were chosen by simulation.
    """
    if len(values) < MIN_ROWS:
        raise InsufficientDataError(
            f"an interval needs at least {MIN_ROWS} rows, not {len(values)}"
        )
    sorted_values, mean, extremes = np.sort(values), values.mean(), []
    skewness = 0.0 if tail_factor else compute_l_moment_ratios(sorted_values)[0]
    tail_count = math.ceil(math.sqrt(len(values)))
    for sign, tail in [(-1, sorted_values[:tail_count]), (1, sorted_values[-tail_count:])]:
        factor = tail_factor or 1.3 / (1 - min(max(sign * skewness, 0), 0.8)) ** 2
        distances = sign * (tail - mean)
        extremes.append(float(mean + sign * max(distances.max(), factor * distances.mean())))
    return extremes[0], extremes[1]


def compute_error_tail_factor(y_true: Array, y_pred: Array) -> float:
    """Return the assumed ratio (at least 1.8) of an unsampled error to the largest sampled ones.

    A sample that misses the largest errors has squared errors that look light-tailed, but its
    target or its signed residuals still look skewed, or its residuals leptokurtic. The constants
    were chosen by simulation.
    """
    target_skewness, _ = compute_l_moment_ratios(np.sort(y_true))
    residual_skewness, kurtosis = compute_l_moment_ratios(np.sort(y_true - y_pred))
    row_count = max(len(y_true), MIN_ROWS)
    # A small sample underestimates the skewness, and its largest errors lie less far in the tail.
    skewness = max(abs(target_skewness), abs(residual_skewness)) * (1 + 10 / row_count)
    normal, lognormal = 1.8, 3.6 + 48 / row_count
    factors = [normal, lognormal, lognormal, lognormal + 4]
    return max(
        float(np.interp(skewness, [0.14, 0.36, 0.48, 0.55], factors)),
        float(np.interp(kurtosis, [0.17, 0.28], factors[:2])),
    )
