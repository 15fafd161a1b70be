"""The state of `ThresholdExplorer`, the threshold that meets its goal, and its curves."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...explorer import Choice, ExplorerState, Number, Seed, Whole, cached
from ...stats import threshold_solvers as solvers
from ...stats.ranking import Ranking
from ...stats.threshold import ThresholdResult, evaluate_threshold
from ...validation import Array
from ...validation.columns import MAX_ROWS
from .data import SCENARIOS, ScoredCases

GOALS = ("manual", "recall", "precision", "capacity", "cost", "f1")
#: The goal that setting each target trait selects.
GOAL_BY_TARGET = {
    "min_recall": "recall",
    "min_precision": "precision",
    "capacity": "capacity",
    "miss_cost": "cost",
    "false_alarm_cost": "cost",
}
MAX_CURVE_SCORES_PER_CLASS = 300


class ThresholdState(ExplorerState[ThresholdResult]):
    lead = "threshold"
    blocks = ("cases", "matrix", "metrics", "precision_recall", "roc")

    threshold = Number(
        0.5,
        help="A case is flagged if `score >= threshold`. Changing it makes the goal 'manual'. On "
        "your own data, it starts at a threshold classifier's threshold, or at 0 for margins.",
    )
    goal = Choice(
        GOALS, help="What the threshold is solved for. Setting a target selects its goal."
    )
    min_recall = Number(0.8, 0, 1, help="The recall that the goal 'recall' must reach.")
    min_precision = Number(0.8, 0, 1, help="The precision that the goal 'precision' must keep.")
    capacity = Whole(20, 0, MAX_ROWS, help="The most rows that the goal 'capacity' may flag.")
    miss_cost = Number(5, 0, 1e12, help="The cost of a false negative, for the goal 'cost'.")
    false_alarm_cost = Number(1, 0, 1e12, help="The cost of a false positive, for the goal 'cost'.")
    story = Choice(
        SCENARIOS,
        help="The built-in scenario. It sets `n_samples`, `prevalence` and `quality`.",
        scenario_only=True,
    )
    n_samples = Whole(100, 10, 100_000, help="The number of simulated cases.", scenario_only=True)
    prevalence = Number(
        0.3, 0.001, 0.999, help="The fraction of the cases that are positive.", scenario_only=True
    )
    quality = Number(
        0.86, 0.5, 0.999, help="The simulated model's expected ROC AUC.", scenario_only=True
    )
    random_state = Seed(help="The seed of the simulated cases.", scenario_only=True)

    def settle(self, changed: Collection[str]) -> None:
        if "story" in changed:
            self.set_defaults(**SCENARIOS[self.story])
        if self.is_initializing:
            self.set_defaults(threshold=get_cases(self).default_threshold)
        if "threshold" not in changed:
            self.set_defaults(goal=_infer_goal(self, changed))
        if self.goal == "manual":
            return
        solved_threshold = solve_goal(self).threshold
        # The front end sends the solved threshold with a changed target; that keeps ``goal``.
        if "threshold" in changed and "goal" not in changed and self.threshold != solved_threshold:
            self.goal = "manual"
        else:
            self.threshold = solved_threshold

    def compute(self) -> ThresholdResult:
        cases, is_optimized = get_cases(self), self.goal in solvers.OPTIMIZING_GOALS
        return evaluate_threshold(cases.ranking, self.threshold, cases.dependent_rows, is_optimized)


def _infer_goal(state: ThresholdState, changed: Collection[str]) -> str:
    """Infer ``goal`` from the ``changed`` targets, or else from those assigned but unchanged."""
    for names in (changed, state.given_traits):
        for target, goal in GOAL_BY_TARGET.items():
            if target in names:
                return goal
    return state.goal


@cached()
def get_cases(state: ThresholdState) -> ScoredCases:
    """Return the user's data, or else the scenario's simulated cases."""
    return state._data or ScoredCases.from_scenario(
        state.story, state.n_samples, state.prevalence, state.quality, state.random_state
    )


@cached(keep=32)
def solve_goal(state: ThresholdState) -> solvers.Solution:
    """Return the threshold for ``state.goal``, which must not be "manual"."""
    ranking = get_cases(state).ranking
    match state.goal:
        case "recall":
            return solvers.solve_for_recall(ranking, state.min_recall)
        case "precision":
            return solvers.solve_for_precision(ranking, state.min_precision)
        case "capacity":
            return solvers.solve_for_capacity(ranking, state.capacity)
        case "cost":
            return solvers.solve_for_cost(ranking, state.miss_cost, state.false_alarm_cost)
        case _:
            return solvers.solve_for_f1(ranking)


class RateCurves(NamedTuple):
    """Recall, precision and false-positive rate per threshold. An undefined rate is NaN."""

    recall: Array
    precision: Array
    false_positive_rate: Array


def compute_rate_curves(ranking: Ranking, thresholds: Array) -> RateCurves:
    _, tp, fp = ranking.compute_operating_points(thresholds)
    with np.errstate(invalid="ignore"):
        return RateCurves(
            recall=tp / ranking.positives.total_weight,
            precision=tp / (tp + fp),
            false_positive_rate=fp / ranking.negatives.total_weight,
        )


def list_curve_thresholds(cases: ScoredCases) -> Array:
    """Return the handle's stops and a sample of the scores, in descending order."""
    samples = [
        rows.sample_distinct_scores(MAX_CURVE_SCORES_PER_CLASS) for rows in cases.ranking.classes
    ]
    return np.unique(np.concatenate([cases.scale.stops, *samples]))[::-1]
