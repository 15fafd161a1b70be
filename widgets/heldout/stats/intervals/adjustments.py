"""Intervals adjusted for selection or multiple comparisons, and t intervals."""

import math
from collections.abc import Iterable
from statistics import NormalDist

import numpy as np

from ...validation import Array
from .estimates import Estimate
from .formulas import Z_95, Interval, compute_t_quantile, compute_wilson_interval

Z_99 = NormalDist().inv_cdf(0.995)


def infer_effective_size(rate: float, interval: Interval) -> float:
    """Return the number of independent rows whose Wilson interval of ``rate`` is ``interval``.

    >>> round(infer_effective_size(0.8, compute_wilson_interval(0.8, 5)), 6)
    5.0
    """
    bound = interval[0] if rate > 0.5 else interval[1]
    return Z_95**2 * bound * (1 - bound) / (rate - bound) ** 2


def widen_for_selection(rate: float, interval: Interval) -> Interval:
    """Widen the Wilson interval of a ``rate`` at a threshold that was optimized on the same rows.

    The result is the continuity-corrected 99% interval. The higher level accounts for the search
    over thresholds, and the correction for the positive row on which an optimum always lies.

    >>> [round(bound, 2) for bound in widen_for_selection(0.8, compute_wilson_interval(0.8, 50))]
    [0.61, 0.91]
    """
    size = infer_effective_size(rate, interval)
    if not size > 0:
        return interval
    low, _ = compute_wilson_interval(max(rate - 0.5 / size, 0), size, Z_99)
    _, high = compute_wilson_interval(min(rate + 0.5 / size, 1), size, Z_99)
    return low, high


def compute_bonferroni_factor(comparison_count: int) -> float:
    """Return the Bonferroni factor on the margins of ``comparison_count`` 95% intervals."""
    return -NormalDist().inv_cdf(0.025 / comparison_count) / Z_95


def compute_t_interval(value: float, standard_error: float, degrees_of_freedom: float) -> Interval:
    """Return Student's interval for a normally distributed estimate, such as a coefficient."""
    margin = compute_t_quantile(degrees_of_freedom) * standard_error
    return value - margin, value + margin


def estimate_welch_difference(first: Array, second: Array) -> Estimate:
    """Return the difference of two means, with Welch's interval. Each sample needs two values.

    It applies to the arms of a trial, whose similar skewness cancels in the difference.
    """
    sizes = np.array([len(first), len(second)])
    variances = np.array([first.var(ddof=1), second.var(ddof=1)]) / sizes
    degrees_of_freedom = float(variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum())
    value = float(first.mean() - second.mean())
    interval = compute_t_interval(value, math.sqrt(variances.sum()), degrees_of_freedom)
    return Estimate(value, interval, "Welch's t interval")


def get_first_reason(estimates: Iterable[Estimate]) -> str:
    """Return the first non-empty ``reason`` among estimates with a defined value, or ""."""
    return next((e.reason for e in estimates if e.reason and not math.isnan(e.value)), "")
