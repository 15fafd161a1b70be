"""Statistics as a value, the influence of each row on it, and a rule for its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...validation import Array
from .design import SamplingDesign
from .formulas import (
    Z_95,
    Interval,
    compute_auc_interval,
    compute_auc_variance,
    compute_effective_size,
    compute_margin,
    compute_wilson_interval,
    subtract_intervals,
)


@dataclass(frozen=True)
class Statistic:
    """A point estimate with the inputs of its confidence interval, except the sampling design.

    ``invert`` maps a critical value to an interval. `SamplingDesign.compute_critical_value`
    documents ``influence``, ``strata`` and ``is_bounded``.
    """

    value: float
    influence: Array
    strata: Sequence[Array]
    invert: Callable[[float], Interval]
    method: str
    is_bounded: bool = True

    def compute_interval(self, design: SamplingDesign) -> Interval:
        """Return the 95% interval, or raise `InsufficientDataError`."""
        critical = design.compute_critical_value(
            self.influence, self.strata, is_bounded=self.is_bounded
        )
        low, high = self.invert(critical)
        return float(min(low, self.value)), float(max(high, self.value))


def transform_statistic(statistic: Statistic, function: Callable[[float], float]) -> Statistic:
    """Apply a monotonic ``function`` to a statistic and to the bounds of its interval."""

    def invert(critical: float) -> Interval:
        low, high = sorted(function(bound) for bound in statistic.invert(critical))
        return low, high

    return replace(statistic, value=function(statistic.value), invert=invert)


def normalize_weights(weights: Array) -> Array:
    """Return weights, or a mask, scaled to sum to 1."""
    normalized: Array = weights / weights.sum()
    return normalized


def build_proportion(successes: Array, weights: Array | None = None) -> Statistic:
    """Return the weighted proportion of ``successes``, with Wilson's interval."""
    weights = np.ones(len(successes)) if weights is None else weights
    value = float(np.average(successes, weights=weights))
    weights = normalize_weights(weights)
    size = compute_effective_size(weights)
    return Statistic(
        value,
        weights * (successes - value),
        [weights],
        lambda critical: compute_wilson_interval(value, size, critical),
        "Wilson score interval",
    )


def build_paired_proportions(first: Array, second: Array) -> Statistic:
    """Return the difference of two proportions on the same rows, with a score interval."""
    differences, count = first.astype(float) - second, len(first)
    value = float(differences.mean())
    influence = (differences - value) / count
    variance = float(influence @ influence)
    disagreement_count = int(np.count_nonzero(differences))
    # The variance slope is Wilson's with no discordant pairs, and tends to 2/3 of it with many.
    slope = (2 + 1 / (1 + disagreement_count)) / (3 * count)

    def invert(critical: float) -> Interval:
        # With dependent rows, discordant pairs occur in clusters, so the slope is inflated
        # until the effective number of discordant pairs reaches about 15.
        ratio = critical / Z_95
        effective_count = disagreement_count / ratio**2
        inflated_slope = slope * (1 + (ratio - 1) / (1 + (effective_count / 15) ** 2))
        return (
            value - compute_margin(variance, inflated_slope * (1 + value), 1 + value, critical),
            value + compute_margin(variance, inflated_slope * (1 - value), 1 - value, critical),
        )

    return Statistic(value, influence, [np.full(count, 1 / count)], invert, "paired score interval")


def build_balanced_accuracy(y_true: Array, y_pred: Array) -> Statistic:
    """Return the mean recall of the classes, with a score interval stratified by class."""
    _, classes, counts = np.unique(y_true, return_inverse=True, return_counts=True)
    correct = y_true == y_pred
    recalls = np.bincount(classes, correct) / counts
    value, row_weights = float(recalls.mean()), 1 / (len(counts) * counts)
    influence = row_weights[classes] * (correct - recalls[classes])
    variance = float(influence @ influence)

    def invert(critical: float) -> Interval:
        return (
            value - compute_margin(variance, (row_weights * recalls).max(), value, critical),
            value
            + compute_margin(variance, (row_weights * (1 - recalls)).max(), 1 - value, critical),
        )

    strata = (
        [normalize_weights(classes == code) for code in range(2)]
        if len(counts) == 2
        else [row_weights[classes]]
    )
    return Statistic(value, influence, strata, invert, "stratified score interval")


def build_roc_auc(positive: Array, scores: Array, weights: Array | None = None) -> Statistic:
    """Return the ROC AUC, with Newcombe's interval, widened if DeLong's variance is larger."""
    weights = np.ones(len(scores)) if weights is None else weights
    strata = [normalize_weights(np.where(mask, weights, 0)) for mask in (positive, ~positive)]
    placements = np.empty(len(scores))
    placements[positive] = _compute_placements(
        scores[positive], scores[~positive], weights[~positive]
    )
    placements[~positive] = 1 - _compute_placements(
        scores[~positive], scores[positive], weights[positive]
    )
    value = float(np.average(placements[positive], weights=weights[positive]))
    influence = (strata[0] + strata[1]) * (placements - value)
    positives, negatives = (compute_effective_size(stratum) for stratum in strata)
    model_variance = compute_auc_variance(value, positives, negatives)
    ratio = max(influence @ influence / model_variance, 1) if model_variance > 0 else 1
    return Statistic(
        value,
        influence,
        strata,
        lambda critical: compute_auc_interval(value, positives, negatives, critical * ratio**0.5),
        "Newcombe score interval",
    )


def build_average_precision(positive: Array, scores: Array) -> Statistic:
    """Return the average precision, with a score interval over the positive rows."""
    thresholds = np.sort(scores[positive])
    true_positives = _count_at_or_above(thresholds, thresholds)
    predicted_positives = _count_at_or_above(thresholds, scores)
    precisions, count = true_positives / predicted_positives, len(thresholds)
    value = float(precisions.mean())
    # A row changes the precision at every threshold up to its score. A positive row adds a term.
    ranks = thresholds.searchsorted(scores, "right")
    influence = -np.append(0, np.cumsum(precisions / predicted_positives))[ranks]
    positive_ranks = ranks[positive]
    influence[positive] += (
        np.cumsum(1 / predicted_positives)[positive_ranks - 1]
        + precisions[positive_ranks - 1]
        - value
    )
    influence /= count
    variance = float(influence @ influence)
    # Each precision counts the row that sets its threshold, which biases the mean upward.
    unbiased = float(((true_positives - 1) / np.maximum(predicted_positives - 1, 1)).mean())

    def invert(critical: float) -> Interval:
        return (
            unbiased - compute_margin(variance, unbiased / count, unbiased, critical),
            value + compute_margin(variance, (1 - value) / count, 1 - value, critical),
        )

    return Statistic(value, influence, [normalize_weights(positive)], invert, "score interval")


def build_difference(first: Statistic, second: Statistic, *, is_paired: bool) -> Statistic:
    """Return ``first - second``. Paired statistics are computed from the same rows."""
    norms = np.linalg.norm(first.influence) * np.linalg.norm(second.influence)
    correlation = float(first.influence @ second.influence / norms) if norms else 0.0
    return Statistic(
        first.value - second.value,
        first.influence - second.influence,
        first.strata if is_paired else [*first.strata, *second.strata],
        lambda critical: subtract_intervals(
            first.value, first.invert(critical), second.value, second.invert(critical), correlation
        ),
        f"difference of two {first.method}s",
        first.is_bounded,
    )


def _compute_placements(scores: Array, reference: Array, weights: Array | None = None) -> Array:
    """Return, for each score, the weighted fraction of ``reference`` below it. Ties count half."""
    order = np.argsort(reference)
    sorted_reference = reference[order]
    cumulative = np.append(0, np.cumsum(np.ones(len(order)) if weights is None else weights[order]))
    below, not_above = (
        sorted_reference.searchsorted(scores, "left"),
        sorted_reference.searchsorted(scores, "right"),
    )
    placements: Array = (cumulative[below] + cumulative[not_above]) / (2 * cumulative[-1])
    return placements


def _count_at_or_above(thresholds: Array, scores: Array) -> Array:
    """Return the number of ``scores`` that are at least each threshold."""
    return len(scores) - np.sort(scores).searchsorted(thresholds)
