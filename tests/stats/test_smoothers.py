"""The vectorized one-dimensional regressions, against NumPy, scikit-learn and reference values."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from heldout.stats.distances import find_nearest_rows
from heldout.stats.smoothers import MODEL_FAMILIES, predict_knn, predict_polynomial, predict_tree


def sample_sine(rng, n_points, sort=False):
    x = rng.uniform(0, 3, n_points)
    x = np.sort(x) if sort else x
    return x, np.sin(2 * x) + rng.normal(0, 0.3, n_points)


def compute_squared_errors(train_set, test_set, degrees):
    (x, y), (x_test, y_test) = train_set, test_set
    return (predict_polynomial(x, y[None], x_test, degrees)[:, 0] - y_test) ** 2


def predict_reference_polynomial(x, y, x_query, degree):
    return Polynomial.fit(x, y, degree)(x_query)


def predict_reference_ridge(x, y, x_query, alpha):
    def compute_powers(values):
        return (2 * (values[:, None] - x.min()) / np.ptp(x) - 1) ** np.arange(1, 16)

    return Ridge(alpha, solver="svd").fit(compute_powers(x), y).predict(compute_powers(x_query))


def predict_reference_knn(x, y, x_query, k):
    return KNeighborsRegressor(k).fit(x[:, None], y).predict(x_query[:, None])


def predict_reference_tree(x, y, x_query, depth):
    if depth == 0:
        return np.full(len(x_query), y.mean())
    return DecisionTreeRegressor(max_depth=depth).fit(x[:, None], y).predict(x_query[:, None])


REFERENCE_IMPLEMENTATIONS = {
    "polynomial": predict_reference_polynomial,
    "ridge": predict_reference_ridge,
    "knn": predict_reference_knn,
    "tree": predict_reference_tree,
}


def make_problem(n_points):
    """Return the inputs, three rows of targets, and the query points."""
    rng = np.random.default_rng(n_points)
    x, x_query = rng.uniform(0, 3, n_points), rng.uniform(-0.1, 3.1, 50)
    return x, np.sin(2 * x) + rng.normal(0, 0.3, (3, n_points)), x_query


@pytest.mark.parametrize("n_points", [5, 20, 63])
@pytest.mark.parametrize("model", MODEL_FAMILIES)
def test_predictions_match_the_reference_implementation(model, n_points):
    x, y, x_query = make_problem(n_points)
    family, predict_reference = MODEL_FAMILIES[model], REFERENCE_IMPLEMENTATIONS[model]
    param_grid = family.build_param_grid(n_points)
    expected = [[predict_reference(x, row, x_query, value) for row in y] for value in param_grid]
    assert_allclose(family.predict(x, y, x_query, param_grid), expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("n_points", [5, 20, 200])
def test_knn_matches_the_shared_neighbor_search(n_points):
    x, y, x_query = make_problem(n_points)
    neighbor_counts = range(1, n_points + 1)
    expected = [
        y[:, find_nearest_rows(x_query[:, None], x[:, None], k)].mean(axis=2)
        for k in neighbor_counts
    ]
    assert_allclose(predict_knn(x, y, x_query, neighbor_counts), expected, atol=1e-12)


def compute_interpolation_rmse(n_points):
    """Return the training RMSE and the test RMSE of the degrees 1 to 12."""
    train_set = sample_sine(np.random.RandomState(3), n_points)
    x, y = sample_sine(np.random.RandomState(4), 1000)
    in_range = np.flatnonzero((x >= train_set[0].min()) & (x <= train_set[0].max()))[:300]
    return [
        np.sqrt(compute_squared_errors(train_set, dataset, range(1, 13)).mean(axis=1))
        for dataset in (train_set, (x[in_range], y[in_range]))
    ]


def test_the_errors_on_fifteen_points_match_reference_values():
    train_rmse, test_rmse = compute_interpolation_rmse(15)
    expected_train_rmse = [
        [0.461565, 0.378523, 0.257275, 0.256999, 0.250625, 0.250625],
        [0.240944, 0.229667, 0.183150, 0.109650, 0.092342, 0.092265],
    ]
    expected_test_rmse = [
        [0.469508, 0.414000, 0.296763, 0.296829, 0.326741, 0.326391],
        [0.399911, 0.387071, 0.708988, 1.017635, 2.356145, 2.595798],
    ]
    assert_allclose(train_rmse, np.ravel(expected_train_rmse), atol=1e-6)
    assert_allclose(test_rmse, np.ravel(expected_test_rmse), atol=1e-6)


def test_fifty_points_have_a_higher_optimal_degree():
    _, test_rmse = compute_interpolation_rmse(50)
    assert test_rmse.argmin() + 1 == 5
    assert_allclose(test_rmse[[4, 11]], [0.295592, 0.406496], atol=1e-6)


def test_degree_fifteen_is_exact_least_squares_and_its_error_is_due_to_extrapolation():
    rng = np.random.default_rng(1)
    train_set, test_set = sample_sine(rng, 20, sort=True), sample_sine(rng, 1000)
    train_errors = compute_squared_errors(train_set, train_set, [0, 1, 3, 15])
    test_errors = compute_squared_errors(train_set, test_set, [0, 1, 3, 15])
    expected_train_mse = [0.568456509, 0.236808641, 0.118709358, 0.023058295]
    expected_test_mse = [0.683005210, 0.266641204, 0.102030037, 508244.548]
    assert_allclose(train_errors.mean(axis=1), expected_train_mse, rtol=1e-6)
    assert_allclose(test_errors.mean(axis=1), expected_test_mse, rtol=1e-6)
    x, error_fractions = test_set[0], test_errors[-1] / test_errors[-1].sum()
    is_extrapolated = (x < train_set[0].min()) | (x > train_set[0].max())
    assert is_extrapolated.sum() == 82
    assert error_fractions[is_extrapolated].sum() == pytest.approx(0.992, abs=1e-3)
    assert error_fractions[(x > 1.7) & (x < 2.2)].sum() == pytest.approx(1e-4, abs=1e-4)


def test_a_tree_predicts_a_constant_for_constant_targets():
    x = np.arange(6.0)
    assert_allclose(predict_tree(x, np.full((2, 6), 0.7), x, [0, 3, 9]), 0.7)


def test_the_grid_is_limited_by_the_sample_size_and_sorted_by_flexibility():
    assert MODEL_FAMILIES["polynomial"].build_param_grid(5) == (0, 1, 2, 3, 4)
    assert MODEL_FAMILIES["knn"].build_param_grid(8, extra_value=7) == (8, 7, 6, 5, 4, 3, 2, 1)


def test_too_few_points_raise_an_error():
    x = np.array([0.0, 1, 1, 2])
    with pytest.raises(ValueError, match="needs 4 distinct inputs, and there are 3"):
        predict_polynomial(x, x[None], x, [3])
    with pytest.raises(ValueError, match="more than the 4 points"):
        predict_knn(x, x[None], x, [5])
