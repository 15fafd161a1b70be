"""The range of a classifier's scores, and thresholds in it that have few decimal digits."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..rounding import choose_round_step, find_shortest_decimal, list_round_values
from .ranking import Ranking

MAX_GRID_STEPS = 125


@dataclass(frozen=True)
class ScoreScale:
    """The limits of a score axis, and the thresholds that its handle can select."""

    low: float
    high: float
    stops: list[float]
    is_probability: bool
    default_threshold: float

    @classmethod
    def from_ranking(cls, ranking: Ranking, is_margin: bool, max_scores_per_class: int) -> Self:
        """Create the scale: 0 to 1 for probabilities, else the score range, with 0 for margins.

        The default threshold is 0.5 for probabilities, 0 for margins, and otherwise the stop
        nearest the midpoint. Scores are margins if ``is_margin`` or if any is negative.
        """
        is_margin = is_margin or bool(ranking.min_score < 0)
        is_probability = not is_margin and bool(ranking.max_score <= 1)
        low, high = float(ranking.min_score), find_threshold_above_scores(ranking)
        if is_probability:
            low, high = 0.0, 1.0
        elif is_margin:
            low, high = min(low, 0.0), max(high, 0.0)
        stops = list_threshold_stops(ranking, low, high, max_scores_per_class)
        midpoint_stop = min(stops, key=lambda stop: abs(2 * stop - low - high))
        return cls(low, high, stops, is_probability, 0.0 if is_margin else midpoint_stop)


def list_threshold_stops(
    ranking: Ranking, low: float, high: float, max_scores_per_class: int
) -> list[float]:
    """Return grid values, a threshold in each score gap without one, and one above all scores."""
    multiple, power = choose_round_step(high - low, MAX_GRID_STEPS)
    grid, step = list_round_values(low, high, MAX_GRID_STEPS), multiple * 10.0**power
    samples = [rows.sample_distinct_scores(max_scores_per_class) for rows in ranking.classes]
    scores = np.unique(np.concatenate(samples))
    covered_gaps = set(scores.searchsorted(np.asarray(grid, dtype=scores.dtype)).tolist())
    gaps = pairwise([to_shortest_float(scores[0]) - step, *map(to_shortest_float, scores)])
    extra_stops = [
        find_shortest_decimal(lower, upper, scores.dtype)
        for index, (lower, upper) in enumerate(gaps)
        if index not in covered_gaps
    ]
    return sorted({*grid, *extra_stops, find_threshold_above_scores(ranking)})


def find_threshold_above_scores(ranking: Ranking) -> float:
    """Return a threshold with few decimal digits that exceeds the maximum score."""
    max_score = to_shortest_float(ranking.max_score)
    if ranking.min_score >= 0 and max_score < 1:
        return 1.0
    with np.errstate(over="ignore"):
        min_offset = 2 * abs(float(np.spacing(ranking.max_score)))
    score_range = max_score - float(ranking.min_score)
    max_offset = max(score_range / 50 or abs(max_score) / 50 or 0.02, 2 * min_offset)
    return find_shortest_decimal(max_score + min_offset, max_score + max_offset)


def shorten_threshold(ranking: Ranking, threshold: float) -> float:
    """Return ``threshold`` or, if it has over five digits, a shorter equivalent threshold."""
    if float(f"{threshold:.5g}") == threshold:
        return threshold
    highest_unflagged = [
        to_shortest_float(rows.scores[index - 1])
        for rows in ranking.classes
        if (index := rows.count_below(threshold))
    ]
    lower_bound = max([threshold - abs(threshold) / 50, *highest_unflagged])
    return find_shortest_decimal(lower_bound, threshold, ranking.max_score.dtype)


def to_shortest_float(score: Any) -> float:
    """Return the shortest decimal that equals ``score`` in its own dtype: 0.3, not 0.30000001."""
    return float(str(score))
