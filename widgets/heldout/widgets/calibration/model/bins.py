"""The reliability curve: the observed rate against the mean probability, in each bin."""

import math
from dataclasses import dataclass

import numpy as np

from ....stats.intervals import compute_kish_size, compute_wilson_interval, estimate_proportion
from ....stats.intervals.adjustments import get_first_reason, infer_effective_size
from ....validation import Array
from ..data import Forecasts


@dataclass(frozen=True)
class ReliabilityBins:
    """The statistics of each non-empty probability bin, and the overall calibration error.

    Attributes
    ----------
    low, high : ndarray
        The bin edges. A bin includes its upper edge.
    count, weight : ndarray
        The number of rows, and the sum of their weights.
    prob_pred, prob_true : ndarray
        The weighted mean probability, and the weighted fraction of positives.
    prob_true_low, prob_true_high : ndarray
        The 95% interval of ``prob_true``.
    chance_error : float
        The approximate expectation of ``calibration_error`` for a calibrated model.
    bin_interval_reason : str
        Why a bin has a NaN interval, or "".
    """

    low: Array
    high: Array
    count: Array
    weight: Array
    prob_pred: Array
    prob_true: Array
    prob_true_low: Array
    prob_true_high: Array
    calibration_error: float
    chance_error: float
    bin_interval_reason: str


def compute_bins(
    forecasts: Forecasts, n_bins: int = 10, strategy: str = "uniform"
) -> ReliabilityBins:
    """Bin the probabilities as ``sklearn.calibration.calibration_curve`` does.

    >>> compute_bins(Forecasts(np.array([False, False, False, True]), np.full(4, 0.8))).prob_true
    array([0.25])
    """
    positive, probabilities, design = forecasts.positive, forecasts.probabilities, forecasts.design
    edges = np.linspace(0, 1, n_bins + 1)
    if strategy == "quantile":
        edges = np.percentile(probabilities, edges * 100)
    bin_indices = edges[1:-1].searchsorted(probabilities)
    row_counts = np.bincount(bin_indices, minlength=n_bins)
    is_occupied = row_counts > 0
    weights = np.ones(len(forecasts)) if forecasts.weights is None else forecasts.weights

    def sum_by_bin(values: Array | float) -> Array:
        """Return the weighted sum of ``values`` in each occupied bin."""
        return np.bincount(bin_indices, weights * values, n_bins)[is_occupied]

    bin_weights = sum_by_bin(1.0)
    predicted, observed = (
        sum_by_bin(probabilities) / bin_weights,
        sum_by_bin(positive) / bin_weights,
    )
    kish_sizes = list(map(compute_kish_size, bin_weights, sum_by_bin(weights), strict=True))
    variances = sum_by_bin(weights * probabilities * (1 - probabilities))
    if design is None:
        intervals = list(map(compute_wilson_interval, observed, kish_sizes, strict=True))
        interval_reason = ""
    else:
        estimates = [
            estimate_proportion(
                positive, where=bin_indices == index, weights=forecasts.weights, design=design
            )
            for index in np.flatnonzero(is_occupied)
        ]
        intervals = [estimate.interval for estimate in estimates]
        interval_reason = get_first_reason(estimates)
        # A bin without an interval has too few clusters, and counts as one independent row.
        effective_sizes = np.fmax(
            [infer_effective_size(estimate.value, estimate.interval) for estimate in estimates], 1
        )
        variances *= math.nan if np.isnan(intervals).all() else kish_sizes / effective_sizes
    interval_low, interval_high = np.transpose(intervals)
    # The mean absolute value of a normal error is its standard deviation times sqrt(2 / pi).
    expected_errors = np.sqrt(2 / math.pi * variances)
    return ReliabilityBins(
        low=edges[:-1][is_occupied],
        high=edges[1:][is_occupied],
        count=row_counts[is_occupied],
        weight=bin_weights,
        prob_pred=predicted,
        prob_true=observed,
        prob_true_low=interval_low,
        prob_true_high=interval_high,
        calibration_error=float(bin_weights @ abs(predicted - observed) / bin_weights.sum()),
        chance_error=float(expected_errors.sum() / bin_weights.sum()),
        bin_interval_reason=interval_reason,
    )


def find_bin_index(bins: ReliabilityBins, probability: float) -> int:
    """Return the index of the bin that contains ``probability``, or else of the nearest bin."""
    return int(np.maximum(bins.low - probability, probability - bins.high).clip(0).argmin())


def list_bin_midpoints(bins: ReliabilityBins) -> list[float]:
    """Return each bin's midpoint to 3 significant digits, or its upper edge if that is outside."""
    return [
        midpoint if low < (midpoint := float(f"{(low + high) / 2:.3g}")) <= high else high
        for low, high in zip(bins.low.tolist(), bins.high.tolist(), strict=True)
    ]
