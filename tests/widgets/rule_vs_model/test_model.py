"""The accuracies of `RuleVsModel`: known values, and its claims over many seeds."""

import numpy as np
import pytest

from heldout.explorer import replace_traits
from heldout.stats.logistic_regression import logistic
from heldout.stats.small_models import LogisticRegression
from heldout.widgets.rule_vs_model.data import Households
from heldout.widgets.rule_vs_model.model import (
    Accuracy,
    RuleVsModelState,
    WrittenRule,
    compute_accuracy,
    fit_models,
)


def compute_over_seeds(**traits):
    state = RuleVsModelState.create_snapshot(**traits)
    return [replace_traits(state, random_state=seed).result for seed in range(40)]


def test_model_beats_written_rule_which_beats_majority_rule():
    results = compute_over_seeds()
    assert results[0].model_interval[0] > results[0].rule_interval[1]
    assert np.mean([result.model_fresh > result.rule_fresh for result in results]) >= 0.9
    assert all(result.rule_fresh > result.majority_fresh for result in results)


def test_well_tuned_rule_is_as_accurate_as_model():
    results = compute_over_seeds(limit=6, per_visit=6)
    assert np.mean([result.rule_fresh - result.model_fresh for result in results]) > 0


def test_one_neighbor_overfits():
    results = compute_over_seeds(n_neighbors=1)
    assert all(result.model_train >= 0.9 > 0.8 > result.model_fresh for result in results)


def test_larger_training_set_increases_test_accuracy():
    small_sample_accuracy, large_sample_accuracy = (
        np.mean([result.model_fresh for result in compute_over_seeds(n_samples=n_samples)])
        for n_samples in (5, 200)
    )
    assert large_sample_accuracy > small_sample_accuracy + 0.05


def test_written_rule_and_model_can_tie_on_training_set():
    def compute_true_probability(distance, age):
        return logistic(1.5 - 0.18 * distance + 0.035 * (age - 40))

    rng = np.random.default_rng(17)
    age, distance = rng.uniform(18, 70, 180), rng.uniform(0, 20, 180)
    X, y = np.c_[distance, age], rng.binomial(1, compute_true_probability(distance, age)) == 1
    rule, model = WrittenRule(limit=8, per_visit=0), LogisticRegression().fit(X, y)
    assert y.sum() == 96
    assert [*model.coef_, model.intercept_] == pytest.approx([-0.1534, 0.0303, 0.3418], abs=1e-3)
    for predictor in (rule, model):
        assert compute_accuracy(predictor, Households(X, y)) == Accuracy(123, 180)

    midpoints = (np.arange(400) + 0.5) / 400
    grid = np.stack(np.meshgrid(20 * midpoints, 18 + 52 * midpoints), axis=-1).reshape(-1, 2)
    probabilities = compute_true_probability(*grid.T)
    population_accuracies = [
        np.where(predictions, probabilities, 1 - probabilities).mean()
        for predictions in (rule.predict(grid), model.predict(grid), probabilities > 0.5)
    ]
    assert population_accuracies == pytest.approx([0.689, 0.703, 0.710], abs=1e-3)


def test_changing_written_rule_or_new_household_does_not_refit():
    state = RuleVsModelState.create_snapshot()
    assert fit_models(replace_traits(state, limit=20, case_minutes=5)) is fit_models(state)


def test_moved_points_persist_across_sample_sizes_but_not_seeds():
    state = RuleVsModelState.create_snapshot(moved=[(3, 10, 1), (40, 10, 2)])
    state = replace_traits(state, n_samples=20)
    assert state.moved == ((3, 10, 1),)
    assert replace_traits(state, random_state=1).moved == ()


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"n_samples": 0}, "nothing to learn"),
        ({"added": [(5, 1, 2)]}, r"0 or 1.*not \(5, 1, 2\)"),
        ({"added": [(500, 1, 1)]}, "minutes from 0"),
        ({"moved": [(50, 5, 1)]}, "below n_samples=50"),
    ],
)
def test_invalid_households_are_rejected(traits, message):
    with pytest.raises(ValueError, match=message):
        RuleVsModelState.create_snapshot(**traits)
