"""The small NumPy models against scikit-learn."""

import numpy as np
import pytest
from sklearn import discriminant_analysis, linear_model, neighbors, tree
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from heldout.datasets._simulation import logistic
from heldout.stats.small_models import (
    DecisionTreeClassifier,
    KNeighborsClassifier,
    KNeighborsRegressor,
    LinearDiscriminantAnalysis,
    LogisticRegression,
    NearestCentroid,
)


@pytest.fixture(params=range(8))
def sample(request):
    """Return X, y and new rows, with features on different scales."""
    rng = np.random.default_rng(request.param)
    X, X_new = (rng.normal([20, 2], [12, 1], (row_count, 2)) for row_count in (120, 300))
    return X, rng.random(120) < logistic(X @ [-0.1, 1]), X_new


def assert_same_predictions(model, reference, sample, atol=1e-9):
    X, y, X_new = sample
    model.fit(X, y)
    reference.fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X_new), reference.predict_proba(X_new), 0, atol)
    assert (model.predict(X_new) == reference.predict(X_new)).all()


def test_logistic_regression_matches_scikit_learn(sample):
    reference = linear_model.LogisticRegression(tol=1e-10, max_iter=1000)
    assert_same_predictions(LogisticRegression(), reference, sample, atol=1e-5)


def test_linear_discriminant_analysis_matches_scikit_learn(sample):
    model = LinearDiscriminantAnalysis()
    reference = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")
    assert_same_predictions(model, reference, sample)
    X_new = sample[2]
    np.testing.assert_allclose(model.decision_function(X_new), reference.decision_function(X_new))


@pytest.mark.parametrize("with_mean", [False, True])
@pytest.mark.parametrize("k", [1, 4, 15, 120])
def test_k_neighbors_classifier_matches_scikit_learn(sample, k, with_mean):
    reference = make_pipeline(StandardScaler(), neighbors.KNeighborsClassifier(k))
    assert_same_predictions(KNeighborsClassifier(k, with_mean), reference, sample)


@pytest.mark.parametrize("k", [1, 3, 4, 80])
def test_k_neighbors_regressor_matches_scikit_learn(k):
    rng = np.random.default_rng(k)
    X, X_new = np.split(rng.normal(size=(120, 3)) * [1, 10, 100], [80])
    y = X[:, 0] + rng.normal(size=80)
    expected = make_pipeline(StandardScaler(), neighbors.KNeighborsRegressor(k)).fit(X, y)
    actual = KNeighborsRegressor(k).fit(X, y)
    np.testing.assert_allclose(actual.predict(X_new), expected.predict(X_new))


def test_nearest_centroid_matches_scikit_learn(sample):
    X, y, X_new = sample
    reference = make_pipeline(StandardScaler(), neighbors.NearestCentroid()).fit(X, y)
    model = NearestCentroid().fit(X, y)
    assert (model.predict(X_new) == reference.predict(X_new)).all()
    assert model.centroids_ == pytest.approx(neighbors.NearestCentroid().fit(X, y).centroids_)


def test_decision_tree_matches_scikit_learn(sample):
    X, y, X_new = sample
    model = DecisionTreeClassifier(max_depth=2).fit(X, y)
    # scikit-learn breaks ties between splits at random.
    references = [
        tree.DecisionTreeClassifier(max_depth=2, random_state=seed).fit(X, y) for seed in range(4)
    ]
    assert any(
        np.allclose(model.predict_proba(X_new), reference.predict_proba(X_new))
        and len(model.splits_) == reference.get_n_leaves() - 1
        and model.splits_[0].threshold == pytest.approx(reference.tree_.threshold[0])
        for reference in references
    )


def test_deep_decision_tree_interpolates_training_rows(sample):
    X, y, _ = sample
    assert (DecisionTreeClassifier(max_depth=50).fit(X, y).predict_proba(X)[:, 1] == y).all()


@pytest.mark.parametrize("label", [False, True])
@pytest.mark.parametrize("row_count", [1, 6])
@pytest.mark.parametrize(
    "model",
    [LogisticRegression(), KNeighborsClassifier(5), DecisionTreeClassifier(3), NearestCentroid()],
    ids=repr,
)
def test_single_training_class_is_always_predicted(model, label, row_count):
    model.fit(np.full((row_count, 2), 0.1), np.full(row_count, label))
    assert (model.predict(np.array([[0, 0], [45, 6]])) == label).all()


def test_clone_keeps_hyperparameters_and_drops_fitted_state():
    cloned = clone(KNeighborsClassifier(3).fit(np.eye(4), np.array([0, 1, 0, 1])))
    assert cloned.get_params() == {"n_neighbors": 3, "with_mean": True}
    assert not hasattr(cloned, "n_samples_fit_")
