import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from heldout.stats.scoring import (
    Score,
    average_scores,
    choose_metric,
    infer_is_classifier,
    score_fold,
)
from heldout.stats.splits import make_split
from heldout.validation.problem import as_problem


def score_folds(estimator, X, y, scoring=None, pos_label=None):
    cases = as_problem(X, y, pos_label=pos_label, is_classification=infer_is_classifier(estimator))
    split = make_split(cases, "random", n_splits=3)
    metric = choose_metric(cases, estimator, scoring)
    return split, [score_fold(estimator, cases, *split.rows(k), metric) for k in range(3)]


@pytest.mark.parametrize(
    ("load", "estimator", "dummy", "scoring"),
    [
        *[
            (load_breast_cancer, KNeighborsClassifier(), DummyClassifier(), scoring)
            for scoring in [
                "accuracy",
                "balanced_accuracy",
                "roc_auc",
                "average_precision",
                "neg_brier_score",
            ]
        ],
        (load_iris, KNeighborsClassifier(), DummyClassifier(), "accuracy"),
        (load_breast_cancer, LinearSVC(), DummyClassifier(), "roc_auc"),
        *[
            (load_diabetes, LinearRegression(), DummyRegressor(), scoring)
            for scoring in ["neg_mean_absolute_error", "neg_root_mean_squared_error", "r2"]
        ],
    ],
)
def test_scores_and_baselines_are_scikit_learns(load, estimator, dummy, scoring):
    X, y = load(return_X_y=True)
    split, scores = score_folds(estimator, X, y, scoring)
    development, sign = split.development, -1 if scoring.startswith("neg_") else 1
    for model, field in [(estimator, "model"), (dummy, "baseline")]:
        expected = cross_val_score(
            model, X[development], y[development], cv=split.folds, scoring=scoring
        )
        assert [getattr(score, field) for score in scores] == pytest.approx(sign * expected)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_named_columns_and_text_labels(frame):
    rng = np.random.default_rng(0)
    amount = rng.normal(size=90)
    X = frame({"value": amount, "shop": rng.choice(["a", "b"], 90).tolist()})
    y = np.where(amount + rng.normal(size=90) > 1, "fraud", "ok")
    prepare = make_column_transformer((StandardScaler(), ["value"]), (OneHotEncoder(), ["shop"]))
    pipeline = make_pipeline(prepare, LogisticRegression())
    expected = [s.model for s in score_folds(pipeline, X, y == "fraud")[1]]
    assert min(expected) > 0.6
    for pos_label in [None, "fraud", "ok"]:  # AUC does not depend on pos_label
        scores = score_folds(pipeline, X, y, pos_label=pos_label)[1]
        assert [score.model for score in scores] == pytest.approx(expected)
    with pytest.raises(ValueError, match=r"'fraud', 'ok'.*pos_label"):
        score_folds(pipeline, X, y, "average_precision")
    assert not hasattr(pipeline[-1], "coef_")


def test_many_classes_are_one_against_the_rest():
    X, y = load_iris(return_X_y=True)
    split, scores = score_folds(KNeighborsClassifier(), sparse.coo_matrix(X[:, :2]), y, pos_label=1)
    train, validation = split.rows(0)
    model = KNeighborsClassifier().fit(sparse.csr_matrix(X[train, :2]), y[train])
    probability = model.predict_proba(sparse.csr_matrix(X[validation, :2]))[:, 1]
    assert scores[0].model == pytest.approx(metrics.roc_auc_score(y[validation] == 1, probability))


@pytest.mark.parametrize(
    ("train", "validation", "reason"),
    [
        ([0, 1, 2, 3], [4, 5], "scored rows hold one class"),
        ([3, 4, 5], [0, 2], "training rows hold one class"),
        ([0, 1, 2], [], "no rows"),
    ],
)
def test_an_undefined_score_is_nan_with_a_reason(train, validation, reason):
    cases, model = as_problem(np.eye(6), [1, 1, 0, 0, 0, 0]), LogisticRegression()
    metric = choose_metric(cases, model)
    score = score_fold(model, cases, np.array(train), np.array(validation, int), metric)
    assert np.isnan(score.model) and np.isnan(score.baseline) and reason in score.reason
    assert average_scores([score, Score(0.8, 0.5), Score(0.6, 0.5)]) == Score(0.7, 0.5)
    assert np.isnan(average_scores([score]).model)


def test_an_unseeded_estimator_repeats():
    X, y = load_diabetes(return_X_y=True)
    forest = RandomForestRegressor(2)
    assert score_folds(forest, X, y)[1] == score_folds(forest, X, y)[1]
    assert forest.random_state is None


@pytest.mark.parametrize(
    ("estimator", "y", "options", "message"),
    [
        (LogisticRegression(), np.arange(12) / 7, {}, "Pass a regressor"),
        (LinearRegression(), list("ab") * 6, {}, "must hold numbers"),
        (LinearRegression(), np.arange(12), {"scoring": "accuracy"}, "'mae', 'rmse', 'r2'"),
        (LinearSVC(), np.arange(12) % 2, {"scoring": "brier"}, "no scores"),
        (LogisticRegression(), np.arange(12) % 3, {"scoring": "roc_auc"}, "pos_label"),
        (LogisticRegression(), list("ab") * 6, {"pos_label": "A"}, "not among the labels"),
        (LogisticRegression(), ["a", " ", "b"] * 4, {}, "missing in 4 rows"),
        (LogisticRegression(), None, {}, "Pass y"),
        (StandardScaler(), np.arange(12) % 2, {}, "does not predict"),
    ],
)
def test_a_mismatch_says_what_to_pass(estimator, y, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        score_folds(estimator, np.eye(12), y, **options)
