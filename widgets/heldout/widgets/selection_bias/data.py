"""The two simulated model searches. The labels are random, so every true accuracy is 50%."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...stats.selection import MAX_TRIES, simulate_adaptive_searches
from ...validation import Array

N_TEST_SAMPLES = 10_000


@dataclass(frozen=True, eq=False)
class SearchHistory:
    """`MAX_TRIES` candidates, all scored on the same rows. A shorter search is a prefix of it.

    Attributes
    ----------
    is_correct : ndarray of shape (MAX_TRIES, n_samples)
        Whether each candidate predicts each row correctly.
    best_indices : ndarray of shape (MAX_TRIES,)
        After each try, the index of the best candidate so far; the first on a tie.
    test_scores : ndarray of shape (MAX_TRIES,)
        After each try, that candidate's accuracy on an independent test set.
    """

    is_correct: Array
    best_indices: Array
    test_scores: Array

    @property
    def scores(self) -> Array:
        """Each candidate's accuracy on the rows that are used for selection."""
        return self.is_correct.mean(axis=1)


@dataclass(frozen=True)
class Scenario:
    """A search procedure. In an adaptive one, each candidate depends on the earlier scores."""

    #: Simulates the search, given ``n_samples`` and ``random_state``.
    simulate_search: Callable[[int, int], SearchHistory]
    default_n_samples: int
    is_adaptive: bool


def predict_median_rules(X_train: Array, X: Array) -> Array:
    """Return two rows of predictions per feature: "above the training median", and its negation."""
    is_above = (np.median(X_train, axis=0) < X).T
    return np.stack([is_above, ~is_above], axis=1).reshape(-1, len(X))


@lru_cache(maxsize=8)
def simulate_rule_search(n_samples: int, random_state: int) -> SearchHistory:
    """Simulate a search over rules that threshold one random feature at its median."""
    rng = np.random.default_rng([random_state, n_samples])
    X, y = rng.standard_normal((n_samples, MAX_TRIES // 2)), rng.integers(0, 2, n_samples)
    is_correct = predict_median_rules(X, X) == y
    best_indices, y_test = _find_best_indices(is_correct), rng.integers(0, 2, N_TEST_SAMPLES)
    test_scores = np.empty(MAX_TRIES)
    # Test features are generated only for the rules that are the best at some try.
    for rule_index in sorted(set(best_indices.tolist())):
        feature_index, direction = divmod(rule_index, 2)
        X_test = rng.standard_normal((N_TEST_SAMPLES, 1))
        predictions = predict_median_rules(X[:, [feature_index]], X_test)[direction]
        test_scores[rule_index:] = np.mean(predictions == y_test)
    return SearchHistory(is_correct, best_indices, test_scores)


@lru_cache(maxsize=8)
def simulate_test_set_reuse(n_samples: int, random_state: int) -> SearchHistory:
    """Add random features to a decision function, keeping each one that raises the score."""
    rng = np.random.default_rng([random_state, n_samples])
    is_correct = simulate_adaptive_searches(rng, 1, n_samples)[:, 0]
    best_indices, y_test = _find_best_indices(is_correct), rng.integers(0, 2, N_TEST_SAMPLES)
    test_scores, decision_values = np.empty(MAX_TRIES), np.zeros(N_TEST_SAMPLES)
    for accepted_index in sorted(set(best_indices.tolist())):
        decision_values += rng.random(N_TEST_SAMPLES) - 0.5
        test_scores[accepted_index:] = np.mean((decision_values > 0) == y_test)
    return SearchHistory(is_correct, best_indices, test_scores)


def _find_best_indices(is_correct: Array) -> Array:
    """Return the running argmax of the candidates' accuracies."""
    best_counts = np.maximum.accumulate(is_correct.sum(axis=1))
    return np.searchsorted(best_counts, best_counts)


SCENARIOS = {
    "rules": Scenario(simulate_rule_search, default_n_samples=30, is_adaptive=False),
    "reuse": Scenario(simulate_test_set_reuse, default_n_samples=200, is_adaptive=True),
}
