"""Each class's sorted scores, and the areas under the ROC and precision-recall curves."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..validation import Array

#: The number of rows per chunk of a large array, chosen to fit in the CPU cache.
CHUNK_SIZE = 4096
#: The lower bound on a denominator, so that 0 / 0 evaluates to 0.
MIN_DENOMINATOR = 1e-300


class SortedScores:
    """The scores of one class in ascending order, with suffix sums of their weights.

    Without weights, every weight is the integer 1. ``scores`` may be sorted in place.
    """

    def __init__(self, scores: Array, weights: Array | None) -> None:
        self.weights = self._weight_sums = self._squared_weight_sums = None
        if weights is None:
            scores.sort()
        else:
            order = scores.argsort()
            scores, self.weights = scores[order], weights[order]
            self._weight_sums = _compute_suffix_sums(self.weights)
            self._squared_weight_sums = _compute_suffix_sums(self.weights**2)
        self.scores = scores
        self.total_weight: float = np.asarray(self.sum_weights_from(0)).item()

    def __len__(self) -> int:
        return len(self.scores)

    def count_below(self, thresholds: ArrayLike) -> Any:
        """Count the rows below each threshold, in the scores' dtype as ``scores < t`` does."""
        with np.errstate(over="ignore"):
            return self.scores.searchsorted(np.asarray(thresholds, dtype=self.scores.dtype))

    def sum_weights_from(self, index: Any) -> Any:
        """Return the sum of ``weights[index:]``. ``index`` may be an array."""
        return len(self) - index if self._weight_sums is None else self._weight_sums[index]

    def sum_squared_weights_from(self, index: int) -> float:
        """Return the sum of ``weights[index:] ** 2``."""
        sums = self._squared_weight_sums
        return float(len(self) - index if sums is None else sums[index])

    def sum_flagged_weights(self, thresholds: ArrayLike) -> Any:
        """Return the total weight of the rows at or above each threshold."""
        return self.sum_weights_from(self.count_below(thresholds))

    def sample_distinct_scores(self, max_count: int) -> Array:
        """Return the distinct scores or, if there are over ``max_count``, evenly spaced ranks."""
        if len(self) <= 200 * max_count and len(distinct := np.unique(self.scores)) <= max_count:
            return distinct
        return np.unique(self.scores[np.linspace(0, len(self) - 1, max_count).astype(int)])


class CurveAreas(NamedTuple):
    """The areas under the ROC and precision-recall curves. An undefined area is NaN."""

    roc_auc: float
    average_precision: float


def sort_by_class(
    positive: Array, scores: Array, weights: Array | None = None
) -> tuple[SortedScores, SortedScores]:
    """Return sorted copies of the scores where the mask ``positive`` is true, and where false."""
    positives, negatives = (
        SortedScores(
            _apply_mask(scores, mask), None if weights is None else _apply_mask(weights, mask)
        )
        for mask in (positive, ~positive)
    )
    return positives, negatives


def compute_curve_areas(positives: SortedScores, negatives: SortedScores) -> CurveAreas:
    """Return the ROC AUC and the average precision, from one pass over the positives.

    The ROC AUC is the fraction of (positive, negative) pairs that are concordant; ties count half.
    """
    concordant_weight = precision_sum = 0.0
    for start in range(0, len(positives), CHUNK_SIZE):
        rows = slice(start, start + CHUNK_SIZE)
        chunk = positives.scores[rows]
        weights = 1 if positives.weights is None else positives.weights[rows]
        with_previous = positives.scores[max(start - 1, 0) : rows.stop]
        if (with_previous[1:] == with_previous[:-1]).any():
            positive_indices, _ = _find_insertion_indices(positives.scores, chunk)
        else:
            positive_indices = np.arange(start, start + len(chunk))
        left, right = _find_insertion_indices(negatives.scores, chunk)
        tp, fp = positives.sum_weights_from(positive_indices), negatives.sum_weights_from(left)
        weight_below = negatives.total_weight - (fp + negatives.sum_weights_from(right)) / 2
        concordant_weight += float((weights * weight_below).sum())
        precision_sum += float((weights * tp / np.maximum(tp + fp, MIN_DENOMINATOR)).sum())
    pair_weight = positives.total_weight * negatives.total_weight
    return CurveAreas(
        min(concordant_weight / pair_weight, 1.0) if pair_weight else math.nan,
        precision_sum / positives.total_weight if positives.total_weight else math.nan,
    )


def _apply_mask(values: Array, mask: Array) -> Array:
    """Return ``values[mask]``, computed in chunks to avoid allocating a full index array."""
    selected, end = np.empty(np.count_nonzero(mask), values.dtype), 0
    for start in range(0, len(values), 8 * CHUNK_SIZE):
        rows = slice(start, start + 8 * CHUNK_SIZE)
        chunk = values[rows].compress(mask[rows])
        selected[end : end + len(chunk)] = chunk
        end += len(chunk)
    return selected


def _find_insertion_indices(scores: Array, chunk: Array) -> tuple[Array, Array]:
    """Return ``scores.searchsorted(chunk, side)`` for both sides. ``chunk`` must be sorted."""
    start, end = scores.searchsorted(chunk[0]), scores.searchsorted(chunk[-1], "right")
    window = scores[start:end]
    left = right = window.searchsorted(chunk)
    if len(window) and (window.take(left, mode="clip") == chunk).any():
        right = window.searchsorted(chunk, "right")
    return left + start, right + start


def _compute_suffix_sums(values: Array) -> Array:
    return np.append(values[::-1].cumsum()[::-1], 0.0)
