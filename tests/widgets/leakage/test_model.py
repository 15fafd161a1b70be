"""The scores of each leakage scenario: known values, and its claims over many seeds."""

import numpy as np
import pytest
from sklearn.feature_selection import f_classif

from heldout.widgets.leakage.model.preprocessing import (
    EncodingScenario,
    ScalingScenario,
    SelectionScenario,
    compute_correlations,
)
from heldout.widgets.leakage.model.temporal import (
    BaselineScenario,
    FutureScenario,
    WindowsScenario,
    compute_rolling_forecasts,
)


def evaluate_over_seeds(scenario_class, setting):
    """Return arrays of the leaky, honest, fresh and honest_fresh scores for 20 seeds."""
    results = [scenario_class(seed).evaluate(setting).result for seed in range(20)]
    return np.transpose(
        [(result.leaky, result.honest, result.fresh, result.honest_fresh) for result in results]
    )


@pytest.mark.slow
def test_selection_on_noise_beats_chance_only_if_fitted_before_the_split():
    leaky, honest, fresh, _ = evaluate_over_seeds(SelectionScenario, 20)
    assert (leaky[0], honest[0]) == pytest.approx((0.85, 0.48))
    assert (leaky.mean(), honest.mean()) == pytest.approx((0.877, 0.500), abs=0.001)
    assert (leaky.min(), leaky.max()) == pytest.approx((0.82, 0.92))
    assert (honest.min(), honest.max()) == pytest.approx((0.43, 0.59))
    assert fresh.mean() == pytest.approx(0.5, abs=0.02)


def test_correlations_give_the_anova_f_statistic():
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, 2, (40, 30)), rng.integers(0, 2, 40)
    r_squared = compute_correlations(X, y) ** 2
    assert 38 * r_squared / (1 - r_squared) == pytest.approx(f_classif(X, y)[0])


def test_scaling_before_the_split_changes_no_prediction():
    evaluation = ScalingScenario(0).evaluate(0)
    result = evaluation.result
    assert (result.leaky, result.honest) == pytest.approx((0.974227, 0.974227), abs=1e-6)
    assert (result.fresh, evaluation.changed_count) == (137 / 143, 0)
    assert result.reference == pytest.approx(0.626761, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_scaling_leak_is_small_even_with_an_outlier(seed):
    scenario = ScalingScenario(seed)
    for outlier in (0, 20):
        evaluation = scenario.evaluate(outlier)
        assert abs(evaluation.result.leaky - evaluation.result.honest) < 0.01
        assert evaluation.changed_count <= 4


def test_future_features_raise_validation_auc_and_lower_auc_on_new_data():
    leaky, honest, fresh, honest_fresh = evaluate_over_seeds(FutureScenario, 15)
    assert (leaky > honest + 0.1).all() and (fresh < honest_fresh - 0.1).all()
    assert honest.mean() == pytest.approx(honest_fresh.mean(), abs=0.02)


def test_nothing_leaks_when_every_feature_is_available():
    result = FutureScenario(0).evaluate(30).result
    assert (result.leaky, result.fresh) == (result.honest, result.honest_fresh)


@pytest.mark.slow
def test_target_encoding_leaks_less_with_larger_categories():
    optimism = {}
    for per_postcode in (1, 2, 24):
        leaky, honest, fresh, honest_fresh = evaluate_over_seeds(EncodingScenario, per_postcode)
        optimism[per_postcode] = leaky - fresh
        assert honest.mean() == pytest.approx(honest_fresh.mean(), abs=0.03)
    assert optimism[1].min() > 0.35 and optimism[2].min() > 0.1 and optimism[24].mean() < 0.05


def test_windows_leak_only_if_they_overlap():
    leaky, honest, fresh, _ = evaluate_over_seeds(WindowsScenario, 0.8)
    assert (leaky > np.maximum(honest, fresh) + 0.15).all()
    assert honest.mean() == pytest.approx(fresh.mean(), abs=0.03)
    leaky, honest, _, _ = evaluate_over_seeds(WindowsScenario, 0)
    assert leaky.mean() == pytest.approx(honest.mean(), abs=0.03)


def test_shared_fraction_of_half_overlapping_windows():
    evaluation = WindowsScenario(0).evaluate(0.5)
    dataset = evaluation.dataset
    assert dataset.window_starts.tolist() == [0, 10, 20, 30, 40]
    assert dataset.X[6] == pytest.approx(dataset.signals[1, 10:30].mean(axis=0))
    assert dataset.compute_shared_fraction(np.array([0]), np.array([1])) == 0.5
    assert dataset.compute_shared_fraction(np.array([0, 2]), np.array([1])) == 1
    assert dataset.compute_shared_fraction(np.array([0, 2]), np.array([6])) == 0
    assert all(dataset.compute_shared_fraction(*fold) == 0 for fold in evaluation.folds["honest"])


def test_rolling_forecast_errors_with_and_without_the_target_day():
    leaky, honest = compute_rolling_forecasts([31, 41, 48, 37], 3)
    assert (leaky - 37, honest - 37) == (2.25, 3)


@pytest.mark.parametrize("days", [1, 3, 14])
def test_including_the_target_day_shrinks_the_error_by_an_exact_factor(days):
    leaky, honest, fresh, _ = evaluate_over_seeds(BaselineScenario, days)
    assert leaky == pytest.approx(honest * days / (days + 1))
    assert honest.mean() == pytest.approx(fresh.mean(), rel=0.04)
