"""Repeat cross-validation under each strategy, to separate its effect from sampling variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....explorer import Steps
from ....stats.metrics import Metric
from ....stats.scoring import Score, average_scores, score_fold
from ....stats.splits import make_split
from ....validation import Array, take_rows
from ....validation.encoding import EncodedColumn
from ....validation.problem import Problem


@dataclass(frozen=True)
class StrategyScores:
    """The cross-validation scores of one strategy, with one seed per repeat.

    Attributes
    ----------
    strategy : str
    scores : tuple of Score
        For each repeat, the mean over the folds that have a score.
    incomplete_count : int
        The number of repeats in which some fold has no score.
    error : str
        Why the strategy cannot split the rows; empty if it can.
    """

    strategy: str
    scores: tuple[Score, ...] = ()
    incomplete_count: int = 0
    error: str = ""

    @property
    def mean(self) -> Score:
        return average_scores(self.scores)

    @property
    def defined_scores(self) -> Array:
        """The model's score per repeat, excluding undefined scores."""
        return np.array([score.model for score in self.scores if not score.reason])


def compare_strategies(
    estimator: Any,
    problem: Problem,
    metric: Metric,
    strategies: Sequence[str],
    n_repeats: int,
    **split_options: Any,
) -> Steps[tuple[StrategyScores, ...]]:
    """Cross-validate under each strategy with seeds 0 to ``n_repeats - 1``.

    Yields the progress, from 0 to 1, after each fit. ``split_options`` go to :func:`make_split`.
    The strategy ``"time"`` is deterministic, so it is run once.
    """
    results = {strategy: StrategyScores(strategy) for strategy in strategies}
    runs = [
        (strategy, seed)
        for seed in range(n_repeats)
        for strategy in strategies
        if strategy != "time" or seed == 0
    ]
    for run_index, (strategy, seed) in enumerate(runs):
        result = results[strategy]
        try:
            split = make_split(problem, strategy, random_state=seed, **split_options)
        except ValueError as error:
            results[strategy] = replace(result, error=str(error))
            continue
        scores = []
        for fold in range(len(split.folds)):
            scores.append(score_fold(estimator, problem, *split.rows(fold), metric))
            yield (run_index + len(scores) / len(split.folds)) / len(runs)
        result = replace(result, scores=(*result.scores, average_scores(scores)))
        if any(score.reason for score in scores):
            result = replace(result, incomplete_count=result.incomplete_count + 1)
        results[strategy] = result
    return tuple(results.values())


def select_rows(problem: Problem, rows: Array) -> Problem:
    """Return ``problem`` restricted to ``rows``, so that no repeat can use the test set."""

    def select_codes(column: EncodedColumn | None) -> EncodedColumn | None:
        return None if column is None else replace(column, codes=column.codes[rows])

    return replace(
        problem,
        X=take_rows(problem.X, rows),
        y=None if problem.y is None else problem.y[rows],
        classes=select_codes(problem.classes),
        groups=select_codes(problem.groups),
        times=select_codes(problem.times),
    )
