"""k-means, principal components and the adjusted Rand index against scikit-learn."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from heldout.widgets.cluster.model.feature_space import compute_principal_components
from heldout.widgets.cluster.model.kmeans import (
    assign_clusters,
    compute_adjusted_rand_index,
    find_best_run,
    run_kmeans,
)


@pytest.fixture(params=range(8))
def X(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(200, 4)) + rng.normal(0, 2, (5, 4))[rng.integers(5, size=200)]
    return X - X.mean(axis=0)


def test_kmeans_matches_scikit_learn_from_the_same_initialization(X):
    history = run_kmeans(X, np.arange(4))
    reference = KMeans(4, init=X[:4], n_init=1).fit(X)
    assert history.centers[-1] == pytest.approx(reference.cluster_centers_)
    assert history.inertia[-1] == pytest.approx(reference.inertia_)
    assert (assign_clusters(X, history.centers[-1])[0] == reference.labels_).all()


def test_the_inertia_is_recorded_at_each_step_and_never_increases(X):
    history = find_best_run(X, 4, seed=0)
    for step in range(1, history.last_step + 1):
        labels, _ = assign_clusters(X, history.centers[(step - 1) // 2])
        expected = ((X - history.centers[step // 2][labels]) ** 2).sum()
        assert history.inertia[step] == pytest.approx(expected)
    assert (np.diff(history.inertia[1:]) <= 1e-9).all()
    assert history.inertia[-1] <= 1.02 * KMeans(4, n_init=10, random_state=0).fit(X).inertia_


def test_principal_components_match_scikit_learn(X):
    directions, explained_variance_ratio = compute_principal_components(X)
    reference = PCA(2).fit(X)
    assert X @ directions == pytest.approx(reference.transform(X))
    assert explained_variance_ratio == pytest.approx(reference.explained_variance_ratio_)


@pytest.mark.parametrize("n_rows", [1, 2, 30, 300_000])
@pytest.mark.parametrize("n_clusters", [1, 3])
def test_the_adjusted_rand_index_matches_scikit_learn(n_rows, n_clusters):
    rng = np.random.default_rng(n_rows)
    labels = rng.integers(n_clusters, size=n_rows)
    class_codes = np.where(rng.random(n_rows) < 0.7, labels, rng.integers(4, size=n_rows))
    expected = adjusted_rand_score(labels, class_codes)
    assert compute_adjusted_rand_index(labels, class_codes) == pytest.approx(expected)
