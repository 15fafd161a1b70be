"""The simulated searches and the finite-class bound, against direct simulation."""

import numpy as np
import pytest

from heldout.stats.selection import usual_best
from heldout.widgets.selection_bias.data import SCENARIOS, predict_median_rules
from heldout.widgets.selection_bias.model import compute_finite_class_margin


def make_random_dataset(rng, n_samples):
    return rng.standard_normal((n_samples, 50)), rng.integers(0, 2, n_samples)


def test_the_best_training_rule_has_chance_accuracy_on_test_data():
    rng = np.random.default_rng(3)
    (X, y), (X_test, y_test) = make_random_dataset(rng, 30), make_random_dataset(rng, 10_000)
    rule_order = np.r_[0:100:2, 1:100:2]  # Every "above" rule, then every negation.
    train_scores = (predict_median_rules(X, X) == y).mean(axis=1)[rule_order]
    test_scores = (predict_median_rules(X, X_test) == y_test).mean(axis=1)[rule_order]
    assert (train_scores.max(), test_scores[train_scores.argmax()]) == pytest.approx((0.70, 0.4963))
    tied_scores = test_scores[train_scores == train_scores.max()]
    assert len(tied_scores) == 5
    assert (tied_scores.min(), tied_scores.max()) == pytest.approx((0.496, 0.508), abs=1e-3)


def test_the_mean_best_score_matches_direct_simulation():
    datasets = (make_random_dataset(np.random.default_rng(seed), 30) for seed in range(1000))
    expected = np.mean([(predict_median_rules(X, X) == y).mean(axis=1).max() for X, y in datasets])
    assert expected == pytest.approx(0.7218, abs=1e-4)
    assert usual_best(n_cases=30, tinkering=False)[0, 99] == pytest.approx(expected, abs=0.008)


def test_the_margin_matches_the_closed_form():
    assert compute_finite_class_margin(100, 30) == pytest.approx(0.355923739)


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_the_selection_score_is_optimistic_and_the_test_score_is_not(scenario):
    histories = [scenario.simulate_search(31, seed) for seed in range(25)]
    best_scores = [history.scores[history.best_indices[99]] for history in histories]
    assert best_scores == [history.scores[:100].max() for history in histories]
    assert min(best_scores) > 0.6
    expected = usual_best(31, scenario.is_adaptive)[0, 99]
    assert np.mean(best_scores) == pytest.approx(expected, abs=0.035)
    assert max(abs(history.test_scores - 0.5).max() for history in histories) < 0.025


@pytest.mark.parametrize("n_samples", [10, 30, 200])
def test_the_bound_holds_for_rules_fixed_in_advance(n_samples):
    *_, upper_quantiles = usual_best(n_samples, tinkering=False)
    bounds = 0.5 + compute_finite_class_margin(np.arange(1, 1001), n_samples)
    assert (upper_quantiles <= bounds).all()


def test_a_larger_sample_reduces_the_selection_bias():
    assert usual_best(500, False)[0, 99] < 0.57 < 0.7 < usual_best(30, False)[0, 99]


def test_an_adaptive_search_exceeds_the_bound():
    assert usual_best(200, tinkering=True)[0, -1] > 0.5 + compute_finite_class_margin(1000, 200)
