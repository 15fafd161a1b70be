"""Proportions, means, differences and ROC AUC with their 95% intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...validation import Array
from .design import InsufficientDataError, SamplingDesign
from .formulas import UNDEFINED_INTERVAL, Interval
from .means import NON_NEGATIVE, build_mean
from .statistics import (
    Statistic,
    build_difference,
    build_proportion,
    build_roc_auc,
)


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% confidence interval.

    Attributes
    ----------
    value : float
    interval : (float, float)
        NaN where the data cannot support an interval.
    method : str
        The name of the interval, or "" without one.
    reason : str
        Why the interval is NaN and what it needs, or "".
    """

    value: float
    interval: Interval = UNDEFINED_INTERVAL
    method: str = ""
    reason: str = ""


def estimate_proportion(
    successes: Array,
    *,
    where: Array | None = None,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the proportion of ``successes``, with Wilson's interval at the effective size.

    Parameters
    ----------
    successes : ndarray of bool
    where : ndarray of bool, optional
        The rows of the denominator. By default, all rows.
    weights : ndarray, optional
        A non-negative weight for each row.
    design : SamplingDesign, optional
        By default, the rows are independent.

    Examples
    --------
    >>> [round(bound, 3) for bound in estimate_proportion(np.arange(5) < 4).interval]
    [0.376, 0.964]
    """
    return _estimate(build_proportion, np.asarray(successes, bool), where, weights, design)


def estimate_mean(
    values: Array,
    *,
    where: Array | None = None,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the mean of ``values``, with a skewness-corrected t interval.

    Parameters
    ----------
    values : ndarray
    where, weights, design
        As in `estimate_proportion`.

    Examples
    --------
    >>> estimate_mean(np.arange(4.0)).reason
    'an interval needs at least 10 rows, not 4'
    """
    return _estimate(build_mean, np.asarray(values, float), where, weights, design)


def estimate_mean_loss(
    losses: Array,
    *,
    where: Array | None = None,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the mean of non-negative ``losses``, with an interval that is non-negative too.

    Parameters
    ----------
    losses : ndarray
    where, weights, design
        As in `estimate_proportion`.

    Examples
    --------
    >>> estimate_mean_loss(np.arange(20.0) ** 4).interval[0] > 0
    True
    """
    build_loss = partial(build_mean, bounds=NON_NEGATIVE)
    return _estimate(build_loss, np.asarray(losses, float), where, weights, design)


def estimate_difference(
    values: Array,
    first: Array,
    second: Array,
    *,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the mean of ``values[first]`` minus the mean of ``values[second]``.

    Parameters
    ----------
    values : ndarray
        Boolean values give a difference of proportions.
    first, second : ndarray of bool
        Disjoint sets of rows. A group may have rows in both.
    weights, design
        As in `estimate_proportion`.

    Examples
    --------
    >>> rows = np.arange(40)
    >>> estimate_difference(rows < 15, rows < 20, rows >= 20).value
    0.75
    """
    build_statistic: Callable[[Array, Array], Statistic]
    build_statistic = build_proportion if values.dtype == bool else build_mean
    rows, weights, design = _select_rows(len(values), first | second, weights, design)
    values, masks = values[rows], (first[rows], second[rows])
    if not all(mask.any() for mask in masks):
        return Estimate(math.nan, reason="one of the two sets has no rows")
    first_statistic, second_statistic = (
        build_statistic(values, np.where(mask, weights, 0)) for mask in masks
    )
    return summarize_statistic(
        build_difference(first_statistic, second_statistic, is_paired=False), design
    )


def estimate_roc_auc(
    positive: Array,
    scores: Array,
    *,
    weights: Array | None = None,
    design: SamplingDesign | None = None,
) -> Estimate:
    """Return the ROC AUC, with Newcombe's score interval at the effective size.

    Parameters
    ----------
    positive : ndarray of bool
    scores : ndarray
    weights, design
        As in `estimate_proportion`.

    Examples
    --------
    >>> estimate = estimate_roc_auc(np.arange(20) >= 10, np.arange(20))
    >>> estimate.value, round(estimate.interval[0], 2)
    (1.0, 0.8)
    """
    rows, weights, design = _select_rows(len(scores), None, weights, design)
    positive = np.asarray(positive, bool)[rows]
    if positive.all() or not positive.any():
        return Estimate(math.nan, reason="the scored rows hold one class only")
    return summarize_statistic(build_roc_auc(positive, scores[rows], weights), design)


def summarize_statistic(statistic: Statistic, design: SamplingDesign) -> Estimate:
    """Return the statistic's value, with its interval under ``design`` or the reason for none."""
    try:
        low, high = statistic.compute_interval(design)
    except InsufficientDataError as error:
        return Estimate(statistic.value, reason=str(error))
    if not math.isfinite(high - low):
        return Estimate(statistic.value, reason="some values are not finite")
    if low == high:
        reason = "every row gives the same value, and an interval needs some variation"
        return Estimate(statistic.value, reason=reason)
    method = ", ".join(filter(None, [statistic.method, design.describe()]))
    return Estimate(statistic.value, (low, high), method)


def _estimate(
    build_statistic: Callable[[Array, Array], Statistic],
    values: Array,
    where: Array | None,
    weights: Array | None,
    design: SamplingDesign | None,
) -> Estimate:
    rows, weights, design = _select_rows(len(values), where, weights, design)
    if not len(rows):
        return Estimate(math.nan, reason="there are no rows to count")
    values = values[rows]
    if not np.isfinite(values).all():
        return Estimate(sum(values.tolist()), reason="some values are not finite")
    return summarize_statistic(build_statistic(values, weights), design)


def _select_rows(
    row_count: int, where: Array | None, weights: Array | None, design: SamplingDesign | None
) -> tuple[Array, Array, SamplingDesign]:
    """Return the indices, weights and design of the rows in ``where`` with a positive weight."""
    design = design or SamplingDesign()
    design.check_length(row_count)
    weights = np.ones(row_count) if weights is None else weights
    rows = np.flatnonzero(weights > 0 if where is None else where & (weights > 0))
    return rows, weights[rows], design.take(rows)
