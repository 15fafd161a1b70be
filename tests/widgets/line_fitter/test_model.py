"""Least squares, its optimizers and its scores, against manual calculations and scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from heldout.widgets.line_fitter.model.scores import QuantileBins, RegressionScorer
from heldout.widgets.line_fitter.model.surface import LossSurface

SLOPES, INTERCEPTS = np.linspace(-5, 5, 201), np.linspace(-5, 10, 301)


def simulate_surface(rng):
    """Return the loss surface of 50 noisy points around the line y = 2x + 3."""
    x = rng.uniform(0, 5, 50)
    return LossSurface.from_data(x, 3 + 2 * x + rng.normal(0, 1, 50))


def get_optimum(surface):
    return surface.best_slope, surface.best_height, surface.min_mse


def test_three_points_match_a_manual_calculation():
    surface = LossSurface.from_data(np.array([0.0, 5, 10]), np.array([0.6, 0.9, 1.7]))
    assert surface.compute_mse(0.1, 0.5) == approx(0.02, abs=1e-12)
    assert get_optimum(surface) == approx((0.11, 31 / 60, 1 / 72))
    assert RegressionScorer(np.array([3.0, 3, 6])).score_predictions(np.array([2.0, 4, 5])).mse == 1


def test_grid_search_approximates_least_squares():
    rng = np.random.default_rng(0)
    rng.lognormal(3, 1, 1000)  # The expected values assume this generator state.
    surface = simulate_surface(rng)
    line = surface.search_grid(SLOPES, INTERCEPTS)
    assert (*line, surface.compute_mse(*line)) == approx((2, 3, 1.531336140))
    assert get_optimum(surface) == approx((2.012646903, 2.987171582, 1.530693673))


def test_grid_search_rarely_recovers_the_true_parameters():
    surfaces = (simulate_surface(np.random.default_rng(seed)) for seed in range(1000))
    lines = [surface.search_grid(SLOPES, INTERCEPTS) for surface in surfaces]
    assert sum(line == approx((2, 3)) for line in lines) == 22


@pytest.mark.parametrize("x_offset", [0, 2000, -1e6])
def test_the_closed_forms_equal_a_pass_over_the_rows(x_offset):
    rng = np.random.default_rng(1)
    x, y = rng.uniform(0, 9, 40) + x_offset, rng.normal(size=40)
    surface = LossSurface.from_data(x, y)
    x_shifted = x - surface.x_origin
    assert surface.best_slope == approx(LinearRegression().fit(x[:, None], y).coef_[0])
    assert surface.compute_mse(0.3, -2) == approx(np.mean((y + 2 - 0.3 * x_shifted) ** 2))
    contour = surface.compute_contours(np.array([0.7]))
    assert surface.compute_mse(*contour) == approx(surface.min_mse + 0.7)

    x_scale = np.sqrt(np.mean(x_shifted**2))
    features, weights = np.c_[x_shifted / x_scale, np.ones(40)], np.array([0.3 * x_scale, -2])
    for _ in range(5):
        weights -= 0.25 * 2 * features.T @ (features @ weights - y) / 40
    path = surface.run_gradient_descent(0.3, -2, learning_rate=0.25, step_count=5)
    assert path[-1] == approx(weights / [x_scale, 1])


def test_r2_is_relative_to_the_scored_mean_and_skill_to_the_baseline():
    rng = np.random.default_rng(7)
    X = np.c_[rng.uniform(1, 25, 120), rng.integers(0, 2, 120), rng.uniform(18, 75, 120)]
    y = 0.75 - 0.025 * X[:, 0] + 0.18 * X[:, 1] + rng.normal(0, 0.08, 120)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=7)
    y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
    result = RegressionScorer(y_test, np.full(30, y_train.mean())).score_predictions(y_pred)
    expected = 0.007184935, 0.849822119, 0.852551876, -0.018513337
    assert (result.mse, result.r2, result.skill, result.baseline_r2) == approx(expected, abs=1e-9)
    assert result.mae == approx(metrics.mean_absolute_error(y_test, y_pred))


@pytest.mark.slow
def test_intervals_have_nominal_coverage():
    rng, is_covered = np.random.default_rng(0), []
    for _ in range(600):
        y_pred = rng.normal(0, 2, 100)
        result = RegressionScorer(y_pred + rng.normal(size=100)).score_predictions(y_pred)
        cases = [
            (result.rmse_interval, 1),
            (result.mae_interval, 0.7979),
            (result.r2_interval, 0.8),
        ]
        is_covered.append([low <= true_value <= high for (low, high), true_value in cases])
    assert np.mean(is_covered, axis=0) == approx(0.95, abs=0.03)


def test_tied_values_share_a_bin():
    values = np.array([1.0, 1, 1, 1, 2, 3])
    assert QuantileBins(values, 3).compute_means(values).tolist() == [1, 2.5]
