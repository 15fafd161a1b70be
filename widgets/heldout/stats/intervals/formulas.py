"""Closed-form 95% intervals for independent rows."""

import math

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959963984540054
#: Student's 97.5% quantile in powers of 1 / degrees of freedom: the Cornish-Fisher series, with a
#: last term that makes it exact at 1.
_T_SERIES = (Z_95, 2.3722712, 2.8224986, 2.5558497, 1.5895341, 0.7328982, 0.6731883)

type Interval = tuple[float, float]

UNDEFINED_INTERVAL: Interval = (math.nan, math.nan)


def safe_divide(numerator: float, denominator: float) -> float:
    """Return ``numerator / denominator``, or NaN if ``denominator`` is 0."""
    return numerator / denominator if denominator else math.nan


def compute_kish_size(total: float, squares: float) -> float:
    """Return Kish's effective sample size from the sums of the weights and their squares."""
    return total * (total / squares) if squares else 0.0


def compute_effective_size(weights: NDArray[np.float64]) -> float:
    """Return Kish's effective sample size for ``weights``."""
    return compute_kish_size(float(weights.sum()), float(weights @ weights))


def compute_t_quantile(degrees_of_freedom: float) -> float:
    """Return the 97.5% quantile of Student's t, to 0.2%. Degrees of freedom below 1 count as 1.

    >>> round(compute_t_quantile(9), 3)
    2.262
    """
    return sum(term / max(degrees_of_freedom, 1) ** power for power, term in enumerate(_T_SERIES))


def compute_margin(variance: float, slope: float, max_margin: float, critical: float) -> float:
    """Return the distance from an estimate to one end of its score interval.

    A score interval uses the variance at its end, not at the estimate. At distance ``h`` that is
    ``(variance + slope * h) * (1 - h / max_margin)``: it grows toward a long tail and vanishes at
    the bound of the parameter. This solves ``h = critical * sqrt(that variance)``.
    """
    if max_margin <= 0:
        return 0.0
    quadratic = 1 / critical**2 + slope / max_margin
    linear = slope - variance / max_margin
    margin = (linear + math.sqrt(linear**2 + 4 * quadratic * variance)) / (2 * quadratic)
    return min(margin, max_margin)


def compute_wilson_interval(rate: float, n: float, critical: float = Z_95) -> Interval:
    """Return the Wilson interval of a proportion observed in ``n`` (effective) rows.

    >>> [round(bound, 3) for bound in compute_wilson_interval(0.8, 5)]
    [0.376, 0.964]
    """
    if not n or math.isnan(rate):
        return UNDEFINED_INTERVAL
    rate = min(max(rate, 0.0), 1.0)
    variance = rate * (1 - rate) / n
    return (
        rate - compute_margin(variance, rate / n, rate, critical),
        rate + compute_margin(variance, (1 - rate) / n, 1 - rate, critical),
    )


def compute_auc_variance(auc: float, positives: float, negatives: float) -> float:
    """Return Newcombe's model-based variance of a ROC AUC, given the size of each class."""
    covariance_term = ((positives + negatives) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
    return auc * (1 - auc) * (1 + covariance_term) / (positives * negatives)


def compute_auc_interval(
    auc: float, positives: float, negatives: float, critical: float = Z_95
) -> Interval:
    """Return Newcombe's score interval for a ROC AUC. Its width is positive even at 0 and 1."""
    if math.isnan(auc):
        return UNDEFINED_INTERVAL

    def bisect_toward(outside: float) -> float:
        inside = auc
        for _ in range(40):
            middle = (inside + outside) / 2
            variance = compute_auc_variance(middle, positives, negatives)
            if (middle - auc) ** 2 <= critical**2 * variance:
                inside = middle
            else:
                outside = middle
        return float(inside)

    return bisect_toward(0.0), bisect_toward(1.0)


def subtract_intervals(
    first_value: float,
    first: Interval,
    second_value: float,
    second: Interval,
    correlation: float = 0.0,
) -> Interval:
    """Return the interval of ``first_value - second_value`` by recovery of variances (MOVER)."""

    def combine_margins(a: float, b: float) -> float:
        return math.sqrt(max(a * a + b * b - 2 * correlation * a * b, 0))

    difference = first_value - second_value
    return (
        difference - combine_margins(first_value - first[0], second[1] - second_value),
        difference + combine_margins(first[1] - first_value, second_value - second[0]),
    )
