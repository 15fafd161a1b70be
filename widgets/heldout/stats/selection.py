"""The distribution of the best accuracy among many candidate classifiers, on random labels.

Course notebooks import `usual_best` from this module, so its name and keywords are fixed.
"""

from functools import lru_cache

import numpy as np

from ..validation import Array

MAX_TRIES = 1000
#: The numbers of simulated searches that `usual_best` summarizes.
N_FIXED_SEARCHES, N_ADAPTIVE_SEARCHES = 200, 40


@lru_cache(maxsize=32)
def usual_best(n_cases: int, tinkering: bool) -> Array:
    """Summarize the running maximum accuracy after each candidate, over simulated searches.

    Parameters
    ----------
    n_cases : int
        The number of rows on which the candidates are scored.
    tinkering : bool
        Whether the search is adaptive (see `simulate_adaptive_searches`). Otherwise the
        candidates are fixed in advance.

    Returns
    -------
    ndarray of shape (3, MAX_TRIES)
        The mean, the 5% quantile and the 95% quantile.

    Examples
    --------
    >>> round(float(usual_best(30, tinkering=False)[0, 99]), 1)
    0.7
    """
    rng = np.random.default_rng(0)
    if tinkering:
        scores = simulate_adaptive_searches(rng, N_ADAPTIVE_SEARCHES, n_cases).mean(axis=2).T
    else:
        scores = _simulate_median_rule_scores(rng, N_FIXED_SEARCHES, n_cases)
    best_scores = np.maximum.accumulate(scores, axis=1)
    return np.vstack([best_scores.mean(axis=0), np.quantile(best_scores, [0.05, 0.95], axis=0)])


def simulate_adaptive_searches(rng: np.random.Generator, n_searches: int, n_cases: int) -> Array:
    """Add a random feature to a decision function at each try, and keep it if accuracy rises.

    Return whether each prediction is correct, with shape (MAX_TRIES, n_searches, n_cases).
    """
    y = rng.integers(0, 2, (n_searches, n_cases), bool)
    decision_values, best_counts = np.zeros(y.shape, np.float32), np.full(n_searches, -1)
    is_correct = np.empty((MAX_TRIES, *y.shape), bool)
    for try_index in range(MAX_TRIES):
        candidate_values = decision_values + rng.random(y.shape, np.float32) - 0.5
        is_correct[try_index] = (candidate_values > 0) == y
        correct_counts = is_correct[try_index].sum(axis=1)
        np.copyto(decision_values, candidate_values, where=(correct_counts > best_counts)[:, None])
        best_counts = np.maximum(best_counts, correct_counts)
    return is_correct


def _simulate_median_rule_scores(rng: np.random.Generator, n_searches: int, n_cases: int) -> Array:
    """Return the accuracies of median splits and their negations: (n_searches, MAX_TRIES)."""
    # A rule predicts 1 for a random half of the rows, so its true positives are hypergeometric.
    n_predicted_positive = n_cases // 2
    n_positive = rng.binomial(n_cases, 0.5, (n_searches, 1))
    true_positives = rng.hypergeometric(
        n_positive, n_cases - n_positive, n_predicted_positive, (n_searches, MAX_TRIES // 2)
    )
    scores = (2 * true_positives + n_cases - n_predicted_positive - n_positive) / n_cases
    return np.stack([scores, 1 - scores], axis=2).reshape(-1, MAX_TRIES)
