"""Dependence between rows, by group and over time, and the critical value that accounts for it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...validation import Array
from .formulas import Z_95, compute_effective_size, compute_t_quantile

MIN_GROUPS = 5
MIN_TIME_STEPS = 24
#: The maximum series length. A longer series is summed into consecutive blocks.
MAX_TIME_BLOCKS = 128
#: The weight, in rows, of the prior that the rows of a cluster are perfectly correlated.
PRIOR_ROWS = 0.5
#: The number of consecutive time steps per cluster under that prior.
PRIOR_RUN_LENGTH = 5
#: The time series models: the AR(1) share of the variance, and the longest correlation time as a
#: fraction of the series. Chosen by simulation, like the two constants above.
AUTOREGRESSIVE_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_CORRELATION_TIME = 0.35
#: The largest AR(1) coefficient between blocks. Nearer 1, a trend makes the interval too wide.
MAX_AUTOCORRELATION = 0.95


class InsufficientDataError(Exception):
    """The data are insufficient for an interval. The message states the unmet requirement."""


class SamplingDesign:
    """The groups and time steps that make rows dependent.

    Parameters
    ----------
    groups : array-like, optional
        A sortable label for each row. Rows of different groups are independent.
    times : array-like, optional
        A value for each row that sorts in time order. Only the order is used.

    Examples
    --------
    >>> SamplingDesign(groups=["a", "a", "b", "c"]).describe()
    'clustered by 3 groups'
    """

    def __init__(self, groups: Any = None, times: Any = None) -> None:
        self.groups, self.times = _encode(groups, "groups"), _encode(times, "times")

    def take(self, rows: Array) -> SamplingDesign:
        """Return the design of ``rows``, an index array or a mask, without sorting again."""
        subset = SamplingDesign()
        subset.groups = None if self.groups is None else self.groups[rows]
        subset.times = None if self.times is None else self.times[rows]
        return subset

    def check_length(self, row_count: int) -> None:
        """Raise ValueError unless the design has ``row_count`` rows."""
        for name, codes in [("groups", self.groups), ("times", self.times)]:
            if codes is not None and len(codes) != row_count:
                raise ValueError(
                    f"{name} has {len(codes):,} values for {row_count:,} rows. Pass one a row."
                )

    def describe(self) -> str:
        """Return a phrase that names the dependence, or "" for independent rows."""
        phrases = []
        if self.groups is not None:
            phrases.append(f"clustered by {_count_distinct(self.groups):,} groups")
        if self.times is not None:
            phrases.append(
                f"adjusted for autocorrelation over {_count_distinct(self.times):,} time steps"
            )
        return " and ".join(phrases)

    def compute_critical_value(
        self, influence: Array, strata: Sequence[Array], *, is_bounded: bool
    ) -> float:
        """Return the multiple of the independent-rows standard error that gives 95% coverage.

        Parameters
        ----------
        influence : ndarray
            Each row's contribution to the estimate's error. It sums to 0.
        strata : sequence of ndarray
            Row weights, summing to 1, for each mean that the estimate is built from.
        is_bounded : bool
            Whether the variance follows from the estimate, as for a proportion. Otherwise it is
            estimated, and Student's t applies even to independent rows.
        """
        row_count = min(compute_effective_size(weights) for weights in strata)
        independent_value = Z_95 if is_bounded else compute_t_quantile(row_count - 1)
        if self.groups is None and self.times is None:
            return independent_value
        if norm := math.sqrt(influence @ influence):
            influence = influence / norm
        critical_values = []
        if self.groups is not None:
            critical_values.append(
                _compute_group_critical_value(self.groups, influence, strata, is_bounded)
            )
        if self.times is not None:
            critical_values.append(_compute_time_critical_value(self.times, influence, strata))
        # Two-way clustering: each source adds its excess variance over independent rows.
        excess = sum(max(critical**2 - independent_value**2, 0) for critical in critical_values)
        return math.sqrt(independent_value**2 + excess)


def _encode(labels: Any, name: str) -> Array | None:
    if labels is None:
        return None
    if np.ndim(labels) != 1:
        raise ValueError(f"{name} has shape {np.shape(labels)}. Pass one value a row.")
    return np.unique(labels, return_inverse=True)[1]


def _count_distinct(codes: Array) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _describe_shortage(count: int, noun: str, minimum: int) -> str:
    plural = "" if count == 1 else "s"
    return f"the rows come from {count} {noun}{plural}, and an interval needs at least {minimum}"


def _compute_group_critical_value(
    groups: Array, influence: Array, strata: Sequence[Array], is_bounded: bool
) -> float:
    """Return the critical value from the leave-one-group-out variance. ``influence`` has norm 1."""
    count = _count_distinct(groups)
    if count < min(MIN_GROUPS, len(groups)):
        raise InsufficientDataError(_describe_shortage(count, "group", MIN_GROUPS))
    leverage, effective_count, max_effect = _measure_clusters(groups, strata)
    totals = np.bincount(groups, influence) / (1 - leverage)
    effect = _shrink_design_effect(float(totals @ totals), max_effect, influence)
    critical = compute_t_quantile(effective_count - 1) * math.sqrt(effect)
    # A bounded statistic has a worst case, in which each group counts as one row.
    return min(critical, Z_95 * math.sqrt(max_effect)) if is_bounded else critical


def _compute_time_critical_value(times: Array, influence: Array, strata: Sequence[Array]) -> float:
    """Return the critical value from the long-run variance. ``influence`` has norm 1."""
    # Time steps with no row in this subset are retained, to preserve the lags.
    steps = times - times.min()
    span = int(steps.max()) + 1
    if span < MIN_TIME_STEPS:
        raise InsufficientDataError(_describe_shortage(span, "time step", MIN_TIME_STEPS))
    leverage, effective_count, max_effect = _measure_clusters(steps, strata)
    series = np.bincount(steps, influence) / np.sqrt(1 - leverage)
    effect, degrees_of_freedom = _estimate_long_run_variance(series)
    run_length = max(PRIOR_RUN_LENGTH * _count_distinct(steps) / span, 1)
    effect = _shrink_design_effect(effect, max_effect * run_length, influence)
    return compute_t_quantile(min(degrees_of_freedom, effective_count - 1)) * math.sqrt(effect)


def _measure_clusters(codes: Array, strata: Sequence[Array]) -> tuple[Array, float, float]:
    """Return each cluster's leverage, the effective cluster count, and the largest design effect.

    The design effect is the variance relative to that of independent rows. It is largest when the
    rows of each cluster are perfectly correlated.
    """
    shares = np.array([np.bincount(codes, weights) for weights in strata])
    concentrations = (shares * shares).sum(axis=1)
    max_effect = concentrations.sum() / sum(weights @ weights for weights in strata)
    return np.minimum(shares.max(axis=0), 0.9), float(1 / concentrations.max()), float(max_effect)


def _shrink_design_effect(effect: float, max_effect: float, influence: Array) -> float:
    """Shrink ``effect`` toward ``max_effect``, more strongly if few rows contribute variance."""
    row_count = compute_effective_size(influence * influence)
    return (row_count * effect + PRIOR_ROWS * max_effect) / (row_count + PRIOR_ROWS)


def _estimate_long_run_variance(series: Array) -> tuple[float, float]:
    """Return the variance of the sum of a centred series, with its degrees of freedom.

    The series is modelled as AR(1) plus white noise. A short series cannot identify that model,
    so the variance is averaged over a grid of models, weighted by their likelihood.
    """
    block_count = min(len(series), MAX_TIME_BLOCKS)
    blocks = np.bincount(np.arange(len(series)) * block_count // len(series), series)
    cosines, spectra, sum_variances = _build_model_grid(block_count)
    periodogram = (cosines @ blocks) ** 2
    if not periodogram.any():
        return 0.0, len(periodogram)
    scales = (periodogram / spectra).mean(axis=1)
    log_likelihood = -(np.log(spectra).sum(axis=1) + len(periodogram) * np.log(scales)) / 2
    posterior = np.exp(log_likelihood - log_likelihood.max())
    log_variances = np.log(scales * sum_variances)
    mean = np.average(log_variances, weights=posterior)
    posterior_variance = np.average((log_variances - mean) ** 2, weights=posterior)
    # The log of a variance estimate with d degrees of freedom has a variance of about 2 / d.
    return math.exp(mean), float(1 / (1 / len(periodogram) + posterior_variance / 2))


@lru_cache(16)
def _build_model_grid(length: int) -> tuple[Array, Array, Array]:
    """Return a cosine basis and, for each model, its spectrum and the variance of its sum."""
    lags = np.arange(1, length)
    frequencies = np.pi * lags / length
    cosines = math.sqrt(2 / length) * np.cos(np.outer(frequencies, np.arange(length) + 0.5))
    max_correlation_time = min(length * MAX_CORRELATION_TIME, -1 / math.log(MAX_AUTOCORRELATION))
    correlation_times = np.geomspace(0.5, max_correlation_time, 12)
    grid = np.meshgrid(np.exp(-1 / correlation_times), AUTOREGRESSIVE_SHARES)
    rho, share = (axis.reshape(-1, 1) for axis in grid)
    spectra = 1 - share + share * (1 - rho**2) / (1 + rho**2 - 2 * rho * np.cos(frequencies))
    sum_variances = length + 2 * (share * rho**lags) @ (length - lags)
    return cosines, spectra, sum_variances
