"""The confusion matrix of a threshold. A row is flagged if ``score >= threshold``."""

from dataclasses import dataclass

import numpy as np

from ..validation import Array
from .ranking import Ranking


@dataclass(frozen=True)
class ConfusionCounts:
    """The confusion matrix at a threshold: integers, or sums of weights if there are weights."""

    threshold: float
    tp: float
    fp: float
    fn: float
    tn: float


def count_confusion(ranking: Ranking, threshold: float) -> ConfusionCounts:
    """Return the confusion matrix of the rule ``score >= threshold``.

    >>> positive, scores = np.array([True, True, False]), np.array([0.9, 0.3, 0.5])
    >>> count_confusion(Ranking(positive, scores), 0.5)
    ConfusionCounts(threshold=0.5, tp=1, fp=1, fn=1, tn=0)
    """
    positives, negatives = ranking.positives, ranking.negatives
    tp, fp = (rows.sum_flagged_weights(threshold).item() for rows in (positives, negatives))
    return ConfusionCounts(
        threshold, tp, fp, fn=positives.total_weight - tp, tn=negatives.total_weight - fp
    )


def flag_rows(scores: Array, threshold: float) -> Array:
    """Return the mask ``scores >= threshold``. ``threshold`` may overflow the scores' dtype."""
    with np.errstate(over="ignore"):
        return scores >= threshold
