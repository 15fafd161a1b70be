"""A classifier's scores, sorted once, so that the counts at any threshold are a binary search."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..validation import Array
from .intervals import Interval, compute_auc_interval, compute_kish_size
from .sorted_scores import CurveAreas, SortedScores, compute_curve_areas, sort_by_class


class OperatingPoints(NamedTuple):
    """Ascending thresholds, with the weight of the true and false positives at each."""

    thresholds: Array
    tp: Array
    fp: Array


class Ranking:
    """Validated scores and optional weights, split by the mask ``positive`` and sorted.

    >>> ranking = Ranking(np.array([1, 1, 0, 0], bool), np.array([0.9, 0.3, 0.7, 0.1]))
    >>> ranking.areas.roc_auc
    0.75
    """

    def __init__(self, positive: Array, scores: Array, weights: Array | None = None) -> None:
        self.positives, self.negatives = sort_by_class(positive, scores, weights)
        self.is_weighted = weights is not None
        #: The sorted scores of each class that has at least one row.
        self.classes = [rows for rows in (self.positives, self.negatives) if len(rows)]
        self.min_score = min(rows.scores[0] for rows in self.classes)
        self.max_score = max(rows.scores[-1] for rows in self.classes)

    def __len__(self) -> int:
        return len(self.positives) + len(self.negatives)

    @cached_property
    def areas(self) -> CurveAreas:
        return compute_curve_areas(self.positives, self.negatives)

    @cached_property
    def roc_auc_interval(self) -> Interval:
        """The 95% confidence interval of the ROC AUC, assuming independent rows."""
        sizes = compute_class_size(self.positives), compute_class_size(self.negatives)
        return compute_auc_interval(self.areas.roc_auc, *sizes)

    @cached_property
    def effective_size(self) -> float:
        """Kish's effective sample size over both classes."""
        return compute_kish_size(
            sum(rows.total_weight for rows in self.classes),
            sum(rows.sum_squared_weights_from(0) for rows in self.classes),
        )

    @cached_property
    def candidate_points(self) -> OperatingPoints:
        """The operating points at the distinct positive scores, which include every optimum."""
        return self.compute_operating_points(np.unique(self.positives.scores))

    def compute_operating_points(self, thresholds: Array) -> OperatingPoints:
        return OperatingPoints(
            thresholds,
            self.positives.sum_flagged_weights(thresholds),
            self.negatives.sum_flagged_weights(thresholds),
        )


def compute_class_size(rows: SortedScores) -> float:
    """Return Kish's effective sample size of one class's ``rows``."""
    return compute_kish_size(rows.total_weight, rows.sum_squared_weights_from(0))
