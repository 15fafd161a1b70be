"""The simulated bias-variance decomposition, against closed forms and scikit-learn."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeRegressor

from heldout.datasets import true_sine
from heldout.stats.bias_variance import Simulation, decompose
from heldout.stats.smoothers import MODEL_FAMILIES


def make_simulation(n_samples=20, noise=0.3):
    return Simulation(truth=true_sine, span=(0, 3), n_samples=n_samples, noise=noise, scored=(0, 3))


def compute_errors(model, n_samples=20, noise=0.3):
    param_grid = MODEL_FAMILIES[model].build_param_grid(n_samples)
    return decompose(simulation=make_simulation(n_samples, noise), model=model, settings=param_grid)


@pytest.mark.parametrize("n_samples", [16, 20, 250])
def test_polynomials_match_the_closed_form(n_samples):
    simulation, errors = make_simulation(n_samples), compute_errors("polynomial", n_samples)
    x, x_test = simulation.x, simulation.evaluation_points
    for degree in (0, 3, 12, 15):
        weights = np.array([Polynomial.fit(x, y, degree)(x_test) for y in np.eye(n_samples)])
        bias2 = np.mean((np.sin(2 * x) @ weights - np.sin(2 * x_test)) ** 2)
        train_bias2 = np.mean((Polynomial.fit(x, np.sin(2 * x), degree)(x) - np.sin(2 * x)) ** 2)
        train_error = train_bias2 + 0.09 * (1 - (degree + 1) / n_samples)
        assert errors.bias2[degree] == pytest.approx(bias2, abs=1e-9)
        assert errors.variance[degree] == pytest.approx(0.09 * np.sum(weights**2) / len(x_test))
        assert errors.train_error[degree] == pytest.approx(train_error)


def test_variances_match_reference_values():
    assert compute_errors("polynomial").variance[12] == pytest.approx(0.07, abs=0.01)
    assert compute_errors("polynomial", 16).variance[15] == pytest.approx(181, rel=0.01)
    knn_errors = compute_errors("knn")
    assert_allclose(knn_errors.variance, 0.09 / knn_errors.flexibility)


@pytest.mark.slow
def test_the_tree_error_matches_scikit_learn_refits():
    simulation, test_errors = make_simulation(), []
    for seed, y in enumerate(simulation.sample_targets(300, 0)):
        tree = DecisionTreeRegressor(max_depth=2).fit(simulation.x[:, None], y)
        x_test, y_test = simulation.sample_test_set(200, seed)
        test_errors.append(np.mean((tree.predict(x_test[:, None]) - y_test) ** 2))
    assert compute_errors("tree").new_error[2] == pytest.approx(np.mean(test_errors), rel=0.04)


@pytest.mark.parametrize("model", MODEL_FAMILIES)
def test_flexibility_trades_bias_for_variance(model):
    errors = compute_errors(model)
    assert_allclose(errors.bias2 + errors.variance + errors.noise, errors.new_error)
    assert 0 < errors.best_index < len(errors.flexibility) - 1
    assert errors.bias2[0] > 10 * errors.bias2[-1]
    assert errors.variance[-1] > 10 * errors.variance[0]
    assert errors.train_error[-1] < errors.noise[-1] < errors.new_error.min()


@pytest.mark.parametrize("model", ["polynomial", "tree"])
def test_more_data_or_less_noise_raises_the_optimal_flexibility(model):
    def find_best_index(**keywords):
        return compute_errors(model, **keywords).best_index

    assert find_best_index(n_samples=200) > find_best_index(n_samples=10)
    assert find_best_index(noise=0.05) > find_best_index(noise=0.8)


def test_without_noise_there_is_no_variance():
    assert_allclose(compute_errors("polynomial", noise=0).variance, 0, atol=1e-20)


def test_results_are_read_only():
    with pytest.raises(ValueError, match="read-only"):
        compute_errors("polynomial").variance[0] = 1
