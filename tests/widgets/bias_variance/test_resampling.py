"""The paired-refit estimates of variance and bias² + noise on user data."""

from itertools import islice

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import brier_score_loss, zero_one_loss
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor
from tests.widgets.bias_variance.helpers import make_sine_data

from heldout.widgets.bias_variance.data import EstimatorData
from heldout.widgets.bias_variance.model.resampling import (
    argsort_by_flexibility,
    generate_paired_splits,
    run_paired_refits,
)
from heldout.widgets.bias_variance.model.state import BiasVarianceState, estimate_errors


def compute_estimate(*arguments, n_refits=4, **keywords):
    data = EstimatorData.from_estimator(*arguments, n_refits=n_refits, **keywords)
    return estimate_errors(BiasVarianceState.create_snapshot(data), data)


@pytest.mark.slow
def test_one_pair_of_refits_is_unbiased():
    # The noise is 0.09, and the mean of k neighbors has variance 0.09 / k and negligible bias.
    curves = [
        compute_estimate(
            KNeighborsRegressor(), *make_sine_data(1500, seed), "n_neighbors", [1, 3], n_refits=2
        ).errors
        for seed in range(30)
    ]
    assert_allclose(
        np.mean([errors.variance for errors in curves], axis=0), [0.03, 0.09], rtol=0.07
    )
    assert_allclose(
        np.mean([errors.bias2_plus_noise for errors in curves], axis=0), 0.09, rtol=0.07
    )
    assert np.isnan([curves[0].bias2, curves[0].noise]).all()


@pytest.mark.parametrize("n_classes", [2, 3])
def test_classifiers_get_the_brier_score_on_text_labels(n_classes):
    X, y = (part[-50 * n_classes :] for part in load_iris(return_X_y=True))
    y = np.array(["c", "a", "b"])[y]
    arguments = KNeighborsClassifier(), X, y, "n_neighbors", [15, 1]
    scores = []
    for *halves, test_indices in islice(
        generate_paired_splits(EstimatorData.from_estimator(*arguments), 0), 2
    ):
        for half in halves:
            probabilities = (
                KNeighborsClassifier(15).fit(X[half], y[half]).predict_proba(X[test_indices])
            )
            scores.append(
                brier_score_loss(pd.factorize(y, sort=True)[0][test_indices], probabilities)
            )
    result = compute_estimate(*arguments)
    assert result.errors.new_error[0] == pytest.approx(np.mean(scores))
    assert result.baseline == pytest.approx({2: 1 / 4, 3: 2 / 3}[n_classes], abs=0.005)
    assert result.plotted_predictions.mean() > 0.8  # The probability of the true class.


def test_a_classifier_without_probabilities_gets_its_error_rate():
    X, y = make_sine_data()
    arguments = RidgeClassifier(), X, y > 0, "alpha", [10, 1]
    *halves, test_indices = next(
        generate_paired_splits(EstimatorData.from_estimator(*arguments), 0)
    )
    models = [RidgeClassifier(10).fit(X[half], y[half] > 0) for half in halves]
    expected = np.mean(
        [zero_one_loss(y[test_indices] > 0, model.predict(X[test_indices])) for model in models]
    )
    assert compute_estimate(*arguments, n_refits=2).errors.new_error[0] == pytest.approx(expected)


def test_a_class_that_is_absent_from_the_training_set_has_probability_zero():
    X, y = make_sine_data(40)
    labels = np.where(y > 0, "high", "low")
    labels[0] = "a"
    result = compute_estimate(LogisticRegression(), X, labels, "alpha", [1, 0.1], n_refits=10)
    assert_array_equal(
        result.plotted_predictions[..., result.plotted_targets == 0], np.zeros((2, 2, 1))
    )


@pytest.mark.parametrize(
    ("estimator", "param_name", "param_range", "expected"),
    [
        (KNeighborsRegressor(), "n_neighbors", [1, 20, 5], [20, 5, 1]),
        (Ridge(), "alpha", np.array([0.1, 1, 100]), [100, 1, 0.1]),
        (DecisionTreeRegressor(), "min_samples_leaf", [1, 5, 5, 20], [20, 5, 1]),
        (DecisionTreeRegressor(), "max_depth", [None, 4, 1], [1, 4, None]),
        (SVR(), "epsilon", [0.1, 0.7, 1.5], [1.5, 0.7, 0.1]),
        (SVR(), "kernel", ["rbf", "linear"], ["linear", "rbf"]),
        (make_pipeline(Ridge()), "ridge__fit_intercept", [True, False], [False, True]),
    ],
)
def test_values_are_sorted_by_increasing_flexibility(estimator, param_name, param_range, expected):
    assert (
        compute_estimate(
            estimator, *make_sine_data(), param_name, param_range
        ).errors.flexibility.tolist()
        == expected
    )


@pytest.mark.parametrize("frame_class", [pd.DataFrame, pl.DataFrame])
def test_dataframes_keep_their_columns_and_estimators_are_not_mutated(frame_class):
    X, y = make_sine_data()
    table = frame_class({"dose": X[:, 0], "note": ["text"] * len(y)})
    pipeline = make_pipeline(make_column_transformer((StandardScaler(), ["dose"])), Ridge())
    steps = [DummyRegressor(), KNeighborsRegressor()]
    result = compute_estimate(pipeline, table, y, "ridge", steps)
    assert result.errors.best is steps[1]
    assert result.errors.new_error[0] == pytest.approx(result.baseline)
    assert not any(hasattr(step, "n_features_in_") for step in [*steps, pipeline[-1]])


def test_splits_are_group_disjoint_and_five_test_folds_cover_every_row_once():
    groups = np.random.default_rng(0).choice(list("abcdefghijkl"), 200)
    data = EstimatorData.from_estimator(Ridge(), *make_sine_data(), "alpha", [1, 2], groups=groups)
    splits = list(islice(generate_paired_splits(data, 0), 5))
    for parts in splits:
        assert sum(len(set(groups[part])) for part in parts) == 12
        assert sorted(np.concatenate(parts)) == list(range(200))
    assert sorted(np.concatenate([test_indices for *_, test_indices in splits])) == list(range(200))


def test_duplicating_rows_within_groups_does_not_change_the_standard_error():
    X, y = make_sine_data(60)
    original = compute_estimate(Ridge(), X, y, "alpha", [1e-9, 1e-8], n_refits=10)
    rows = np.arange(60).repeat(9)
    duplicated = compute_estimate(
        Ridge(), X[rows], y[rows], "alpha", [1e-9, 1e-8], groups=rows, n_refits=10
    )
    assert_allclose(duplicated.standard_error, original.standard_error)


def test_progress_is_reported_per_fit_and_an_unseeded_estimator_is_deterministic():
    arguments = ExtraTreeRegressor(), *make_sine_data(), "max_depth", [2, 4]
    assert list(run_paired_refits(EstimatorData.from_estimator(*arguments, n_refits=2))) == [
        0.25,
        0.5,
        0.75,
        1,
    ]
    assert_array_equal(
        compute_estimate(*arguments).plotted_predictions,
        compute_estimate(*arguments).plotted_predictions,
    )


@pytest.mark.parametrize(
    ("overrides", "error", "message"),
    [
        ({"estimator": KMeans()}, TypeError, "regressor or a classifier"),
        ({"estimator": make_pipeline(Ridge())}, ValueError, "Did you mean 'ridge__alpha'"),
        ({"estimator": RidgeClassifier()}, ValueError, "continuous values"),
        ({"estimator": RidgeClassifier(), "y": ["a"] * 200}, ValueError, "one class"),
        ({"param_range": [1]}, ValueError, "at least two"),
        ({"param_range": 3}, TypeError, "list of values"),
        ({"param_range": range(10**9)}, ValueError, "over 200"),
        ({"param_range": [1, -1]}, ValueError, "alpha=-1 on 80 rows"),
        ({"groups": [0, 1] * 100}, ValueError, "2 groups"),
        ({"y": np.ones(3)}, ValueError, "rows differ"),
        ({"n_refits": 3}, ValueError, "even number"),
    ],
)
def test_invalid_input_raises_a_descriptive_error(overrides, error, message):
    X, y = make_sine_data()
    valid_arguments = {
        "estimator": Ridge(),
        "X": X,
        "y": y,
        "param_name": "alpha",
        "param_range": [1, 2],
    }
    with pytest.raises(error, match=message):
        compute_estimate(**valid_arguments | overrides)


def test_mixed_counts_and_fractions_are_sorted_by_training_error():
    errors, variance = np.array([0.0, 0.1, 0.3]), np.array([0.3, 0.2, 0.1])
    assert argsort_by_flexibility("min_samples_leaf", [1, 5, 0.2], errors, variance) == [2, 1, 0]
