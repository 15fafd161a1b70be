"""The state of `SelectionBias`, and the scores of the selected candidate."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...explorer import Choice, ExplorerState, Seed, Whole
from ...stats.intervals import Interval, compute_wilson_interval
from ...stats.selection import MAX_TRIES, usual_best
from ...validation import Array
from .data import N_TEST_SAMPLES, SCENARIOS, Scenario, SearchHistory

MAX_SAMPLES = 500
#: The values of ``n_tries`` that its handle and ``table`` offer.
TRY_COUNTS = sorted(
    {digit * 10**power for power in range(3) for digit in range(1, 10)}
    | {15, 25, 150, 250, MAX_TRIES}
)


@dataclass(frozen=True)
class SelectionBiasResult:
    """The scores of the candidate with the highest selection accuracy after ``n_tries`` tries.

    Attributes
    ----------
    index : int
        The index of that candidate.
    score, fresh, gap : float
        Its accuracy on the rows used for selection, its test accuracy, and ``score - fresh``.
    score_interval, fresh_interval : Interval
        95% Wilson intervals. The first ignores the selection, so it is not valid.
    usual_score : float
        The mean of ``score`` over many simulated searches.
    margin : float
        The Hoeffding bound on the optimism of the best of ``n_tries`` fixed candidates.
    """

    n_tries: int
    index: int
    score: float
    fresh: float
    gap: float
    score_interval: Interval
    fresh_interval: Interval
    usual_score: float
    margin: float


class SelectionBiasState(ExplorerState[SelectionBiasResult]):
    lead = "n_tries"
    blocks = ("scores", "cases", "search", "metrics", "tries", "winner")

    n_tries = Whole(100, 1, MAX_TRIES, help="The number of candidates that have been scored.")
    n_samples = Whole(
        30, 10, MAX_SAMPLES, help="The number of rows on which the best candidate is selected."
    )
    story = Choice(
        SCENARIOS,
        help='The search: "rules" scores rules that are fixed in advance, and "reuse" modifies '
        "one model repeatedly against the same test set.",
    )
    random_state = Seed(help="The seed of the simulated features and labels.")

    @property
    def scenario(self) -> Scenario:
        """The search procedure that ``story`` names."""
        return SCENARIOS[self.story]

    def settle(self, changed: Collection[str]) -> None:
        if "story" in changed:
            self.set_defaults(n_samples=self.scenario.default_n_samples)

    def compute(self) -> SelectionBiasResult:
        return evaluate_best_candidate(self, self.n_tries)


def get_search_history(state: SelectionBiasState) -> SearchHistory:
    return state.scenario.simulate_search(state.n_samples, state.random_state)


def get_best_score_summary(state: SelectionBiasState) -> Array:
    """Return the mean, 5% quantile and 95% quantile of the best score, after each try."""
    return usual_best(state.n_samples, state.scenario.is_adaptive)


def evaluate_best_candidate(state: SelectionBiasState, n_tries: int) -> SelectionBiasResult:
    """Stop the search after ``n_tries`` candidates, and score the best of them."""
    history, last_index = get_search_history(state), n_tries - 1
    best_index = int(history.best_indices[last_index])
    score = float(history.is_correct[best_index].mean())
    test_score = float(history.test_scores[last_index])
    return SelectionBiasResult(
        n_tries=n_tries,
        index=best_index,
        score=score,
        fresh=test_score,
        gap=score - test_score,
        score_interval=compute_wilson_interval(score, state.n_samples),
        fresh_interval=compute_wilson_interval(test_score, N_TEST_SAMPLES),
        usual_score=float(get_best_score_summary(state)[0, last_index]),
        margin=float(compute_finite_class_margin(n_tries, state.n_samples)),
    )


def compute_finite_class_margin(n_rules: Array | int, n_samples: int, delta: float = 0.05) -> Array:
    """Bound the excess of sample accuracy over true accuracy, for ``n_rules`` fixed classifiers.

    By Hoeffding's inequality and the union bound, it is exceeded with probability at most
    ``delta``.
    """
    return np.sqrt((np.log(np.asarray(n_rules)) - np.log(delta)) / (2 * n_samples))
