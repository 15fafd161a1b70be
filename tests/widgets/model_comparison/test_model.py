"""The statistics of `ModelComparison`, against scikit-learn, SciPy and closed forms."""

import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    RepeatedKFold,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeRegressor

import heldout as ho
from heldout.widgets.model_comparison.data.scenario import Scenario
from heldout.widgets.model_comparison.model import get_predictions
from heldout.widgets.model_comparison.model.distributions import compute_curve

from_predictions = ho.ModelComparison.from_predictions
from_estimators = ho.ModelComparison.from_estimators

CLASSIFICATION_METRICS = {
    "accuracy": lambda y, scores: metrics.accuracy_score(y, scores >= 0.5),
    "balanced_accuracy": lambda y, scores: metrics.balanced_accuracy_score(y, scores >= 0.5),
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "neg_brier_score": metrics.brier_score_loss,
}
REGRESSION_METRICS = {
    "neg_mean_absolute_error": metrics.mean_absolute_error,
    "neg_root_mean_squared_error": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
}
METRICS = CLASSIFICATION_METRICS | REGRESSION_METRICS


def make_test_set(scoring, row_count=1_000, noise_scales=(0.6, 1.0), seed=0):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=row_count)
    values = {f"m{i}": y + rng.normal(0, scale, row_count) for i, scale in enumerate(noise_scales)}
    if scoring in REGRESSION_METRICS:
        return y, values
    return y > 0.5, {name: 1 / (1 + np.exp(1 - 2 * value)) for name, value in values.items()}


def make_estimators(scoring):
    if scoring in REGRESSION_METRICS:
        X, y = make_regression(120, 4, noise=30, random_state=0)
        return {"a": Ridge(), "b": DecisionTreeRegressor(random_state=0)}, X, y
    X, y = make_classification(120, 6, flip_y=0.2, random_state=0)
    return {"a": LogisticRegression(), "b": GaussianNB()}, X, y


@pytest.mark.parametrize("scoring", METRICS)
def test_scores_equal_scikit_learns_and_the_better_model_wins(scoring):
    y, predictions = make_test_set(scoring)
    result = from_predictions(y, predictions, scoring=scoring).result
    expected = {name: METRICS[scoring](y, values) for name, values in predictions.items()}
    assert result.scores == pytest.approx(expected)
    assert result.difference == pytest.approx(expected["m0"] - expected["m1"])
    assert result.difference_interval[0] < result.difference < result.difference_interval[1]
    assert result.verdict == "better" and math.isnan(result.required_test_size)


@pytest.mark.parametrize("scoring", METRICS)
def test_swapping_the_pair_mirrors_the_result(scoring):
    widget = from_predictions(*make_test_set(scoring), scoring=scoring)
    low, high = widget.result.difference_interval
    widget.first = "m1"
    assert (widget.second, widget.result.verdict) == ("m0", "worse")
    assert widget.result.difference_interval == pytest.approx((-high, -low))


@pytest.mark.slow
@pytest.mark.parametrize("scoring", METRICS)
def test_the_interval_is_close_to_a_paired_bootstrap(scoring):
    y, predictions = make_test_set(scoring)
    metric, rng = METRICS[scoring], np.random.default_rng(0)
    differences = [
        metric(y[rows], predictions["m0"][rows]) - metric(y[rows], predictions["m1"][rows])
        for rows in rng.integers(len(y), size=(200, len(y)))
    ]
    low, high = from_predictions(y, predictions, scoring=scoring).result.difference_interval
    assert 0.85 < (high - low) / (2 * 1.96 * np.std(differences)) < 1.35


def test_more_models_widen_the_difference_by_bonferronis_factor():
    y, predictions = make_test_set("accuracy", noise_scales=(0.6, 1, 1, 1, 1))
    pair = {name: predictions[name] for name in ("m0", "m1")}
    two, five = (from_predictions(y, p, scoring="accuracy").result for p in (pair, predictions))
    ratio = np.ptp(five.difference_interval) / np.ptp(two.difference_interval)
    assert ratio == pytest.approx(stats.t.isf(0.025 / 10, 999) / stats.t.isf(0.025, 999))
    assert five.score_intervals["m0"] == two.score_intervals["m0"]


def test_duplicated_rows_in_groups_do_not_narrow_the_interval():
    y, predictions = make_test_set("r2", 100)
    repeated = {name: values.repeat(10) for name, values in predictions.items()}
    grouped = from_predictions(y.repeat(10), repeated, groups=np.arange(100).repeat(10)).result
    original = from_predictions(y, predictions).result
    assert np.ptp(grouped.difference_interval) == pytest.approx(
        np.ptp(original.difference_interval), rel=0.2
    )


@pytest.mark.parametrize("scoring", METRICS)
def test_identical_predictions_are_inconclusive(scoring):
    y, predictions = make_test_set(scoring)
    result = from_predictions(y, dict.fromkeys("ab", predictions["m0"]), scoring=scoring).result
    assert (result.difference, result.verdict) == (0, "inconclusive")
    assert result.required_test_size == math.inf


@pytest.mark.parametrize("scoring", METRICS)
def test_cross_validated_scores_equal_cross_val_score(scoring):
    estimators, X, y = make_estimators(scoring)
    result = from_estimators(estimators, X, y, scoring=scoring).result
    sign = -1 if scoring.startswith("neg_") else 1
    for name, estimator in estimators.items():
        expected = sign * cross_val_score(estimator, X, y, scoring=scoring).mean()
        assert result.scores[name] == pytest.approx(expected)
        assert not hasattr(estimator, "n_features_in_")


@pytest.mark.parametrize("cv", [KFold(4), RepeatedKFold(n_splits=4, n_repeats=3, random_state=0)])
def test_the_interval_is_nadeau_and_bengios(cv):
    estimators, X, y = make_estimators("r2")
    first, second = (cross_val_score(model, X, y, cv=cv) for model in estimators.values())
    differences, fold_count = first - second, len(first)
    scale = differences.std(ddof=1) * math.sqrt(1 / fold_count + 1 / 3)
    expected = stats.t.interval(0.95, fold_count - 1, differences.mean(), scale)
    result = from_estimators(estimators, X, y, cv=cv, scoring="r2").result
    assert result.difference_interval == pytest.approx(expected)


def test_folds_that_agree_exactly_still_give_an_interval_with_width():
    estimators, X, y = make_estimators("r2")
    fold = np.arange(90), np.arange(90, 120)
    twice, once = (from_estimators(estimators, X, y, cv=[fold] * n).result for n in (2, 1))
    assert twice.difference_interval == pytest.approx(once.difference_interval)
    assert np.ptp(twice.difference_interval) > 1


def test_an_integer_cv_keeps_groups_together():
    estimators, X, y = make_estimators("r2")
    groups = np.arange(120) % 20
    result = from_estimators(estimators, X, y, groups=groups, scoring="r2").result
    expected = cross_val_score(Ridge(), X, y, groups=groups, cv=GroupKFold(5)).mean()
    assert result.scores["a"] == pytest.approx(expected)


def test_rows_are_those_that_one_model_alone_gets_right():
    estimators, X, y = make_estimators("roc_auc")
    a, b = (cross_val_predict(model, X, y) == y for model in estimators.values())
    widget = from_estimators(estimators, X, y)
    assert widget.rows("a").tolist() == np.flatnonzero(a & ~b).tolist() != []
    assert widget.rows("b").tolist() == np.flatnonzero(b & ~a).tolist()


def test_rows_index_the_whole_table_when_some_are_never_validated():
    widget = from_estimators(*make_estimators("r2"), cv=TimeSeriesSplit(3))
    assert sorted([*widget.rows("a"), *widget.rows("b")]) == list(range(30, 120))


@pytest.mark.parametrize("scoring", ["roc_auc", "average_precision"])
def test_the_area_under_a_curve_is_the_score(scoring):
    widget = from_predictions(*make_test_set(scoring, 100), scoring=scoring)
    x, y = compute_curve(get_predictions(widget), "m1")
    assert np.trapezoid(y, x) == pytest.approx(widget.result.scores["m1"])


@pytest.mark.parametrize("correlation", [0, 0.9, 0.99])
def test_the_scenario_has_its_stated_accuracies_and_sampling_distribution(correlation):
    scenario = Scenario(0.05, correlation)
    first, second = (~o.errors for o in scenario.simulate_test_set(200_000, 0).outputs.values())
    outcomes = [first & second, first & ~second, ~first & second, ~first & ~second]
    assert (first.mean(), second.mean()) == pytest.approx((0.85, 0.8), abs=0.003)
    assert scenario.outcome_probabilities == pytest.approx(np.mean(outcomes, axis=1), abs=0.003)
    first_counts, second_counts = scenario.simulate_correct_counts(400).values()
    expected_deviation = 20 * np.std(first.astype(int) - second)
    assert np.std(first_counts - second_counts) == pytest.approx(expected_deviation, rel=0.05)
