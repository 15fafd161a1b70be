"""Solvers for the threshold that meets a metric goal. Ties go to the highest threshold."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..validation import Array
from .ranking import Ranking
from .score_scale import find_threshold_above_scores, to_shortest_float
from .sorted_scores import MIN_DENOMINATOR

#: The relative difference within which two sums of weights count as equal.
TOLERANCE = 1e-12
#: The goals that search for an optimum. The others take a quantile of the scores, which leaves the
#: coverage of the intervals unchanged.
OPTIMIZING_GOALS = ("precision", "cost", "f1")


@dataclass(frozen=True)
class Solution:
    """A threshold that meets a goal or, if the goal is infeasible, comes closest to it."""

    threshold: float
    is_feasible: bool = True


def solve_for_recall(ranking: Ranking, min_recall: float) -> Solution:
    """Return the highest threshold whose recall is at least ``min_recall``."""
    positive_weight = ranking.positives.total_weight
    if not min_recall or not positive_weight:
        return Solution(find_threshold_above_scores(ranking), is_feasible=positive_weight > 0)
    recall = ranking.candidate_points.tp / positive_weight
    return Solution(_get_highest_candidate(ranking, recall >= min_recall - TOLERANCE))


def solve_for_precision(ranking: Ranking, min_precision: float) -> Solution:
    """Return the threshold that maximizes recall with precision at least ``min_precision``."""
    if not ranking.positives.total_weight:
        return Solution(find_threshold_above_scores(ranking), is_feasible=False)
    _, tp, fp = ranking.candidate_points
    precision = tp / np.maximum(tp + fp, MIN_DENOMINATOR)
    attainable_precision = min(min_precision, precision.max())
    is_allowed = precision >= attainable_precision - TOLERANCE
    return Solution(
        _get_highest_candidate(ranking, is_allowed & (tp == tp[is_allowed].max())),
        is_feasible=bool(attainable_precision >= min_precision - TOLERANCE),
    )


def solve_for_false_positive_rate(ranking: Ranking, max_rate: float) -> Solution:
    """Return the threshold that flags the most rows at a false-positive rate <= ``max_rate``."""
    negatives = ranking.negatives
    max_weight = max_rate * negatives.total_weight * (1 + TOLERANCE)
    unflagged_count = bisect_left(
        range(len(negatives)),
        True,
        key=lambda index: negatives.sum_weights_from(index) <= max_weight,
    )
    # Every row that scores above the highest unflagged negative may be flagged.
    capacity = len(ranking)
    if unflagged_count:
        score = negatives.scores[unflagged_count - 1]
        capacity -= sum(int(rows.scores.searchsorted(score, "right")) for rows in ranking.classes)
    return solve_for_capacity(ranking, capacity)


def solve_for_capacity(ranking: Ranking, capacity: int) -> Solution:
    """Return the threshold that flags the most rows up to ``capacity``, keeping ties together."""
    top_scores = np.sort(np.concatenate([rows.scores[-capacity - 1 :] for rows in ranking.classes]))
    if capacity < len(top_scores):
        top_scores = top_scores[top_scores > top_scores[-capacity - 1]]
    if not len(top_scores):
        return Solution(find_threshold_above_scores(ranking), is_feasible=capacity == 0)
    return Solution(to_shortest_float(top_scores[0]))


def solve_for_cost(ranking: Ranking, miss_cost: float, false_alarm_cost: float) -> Solution:
    """Return the threshold that minimizes ``miss_cost * fn + false_alarm_cost * fp``."""
    _, tp, fp = ranking.candidate_points
    positive_weight = ranking.positives.total_weight
    costs = miss_cost * (positive_weight - tp) + false_alarm_cost * fp
    cost_without_flags = miss_cost * positive_weight
    min_cost = costs.min(initial=cost_without_flags) * (1 + TOLERANCE)
    if cost_without_flags <= min_cost:
        return Solution(find_threshold_above_scores(ranking))
    return Solution(_get_highest_candidate(ranking, costs <= min_cost))


def solve_for_f1(ranking: Ranking) -> Solution:
    """Return the threshold that maximizes the F1 score."""
    if not ranking.positives.total_weight:
        return Solution(find_threshold_above_scores(ranking), is_feasible=False)
    _, tp, fp = ranking.candidate_points
    f1 = 2 * tp / (tp + fp + ranking.positives.total_weight)
    return Solution(_get_highest_candidate(ranking, f1 >= f1.max() - TOLERANCE))


def _get_highest_candidate(ranking: Ranking, mask: Array) -> float:
    return to_shortest_float(ranking.candidate_points.thresholds[mask][-1])
