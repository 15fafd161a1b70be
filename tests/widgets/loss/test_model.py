"""Losses and their minimizers, against manual calculations and scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from heldout.widgets.loss.data import Cases
from heldout.widgets.loss.model.loss import CLASSIFICATION_LOSSES, Loss
from heldout.widgets.loss.model.scores import ConstantScorer

SQUARED, ABSOLUTE = Loss("squared"), Loss("absolute")


def test_four_numbers_match_a_manual_calculation():
    targets, predictions = np.array([1.0, 2, 3, 10]), np.array([1.5, 2, 2.5, 3, 4])
    assert ABSOLUTE.compute_curve(targets, predictions) == approx([2.75, 2.5, 2.5, 2.5, 3])
    assert SQUARED.compute_curve(targets, predictions) == approx([18.75, 16.5, 14.75, 13.5, 12.5])


def test_skewness_separates_the_mean_from_the_median():
    targets, grid = np.sort(np.random.default_rng(0).lognormal(3, 1, 1000)), np.arange(6001) / 100
    assert SQUARED.find_best_constant(targets)[0] == approx(30.633736633)
    assert ABSOLUTE.find_best_constant(targets)[0] == approx(18.637551025)
    assert grid[SQUARED.compute_curve(targets, grid).argmin()] == 30.63
    assert grid[ABSOLUTE.compute_curve(targets, grid).argmin()] in (18.63, 18.64, 18.65)


@pytest.mark.parametrize(
    ("loss", "reference_metric"),
    [
        (SQUARED, metrics.mean_squared_error),
        (Loss("absolute", 9, 2), metrics.mean_absolute_error),
        (
            Loss("costs", 3, 1),
            lambda y, y_pred: 4 * metrics.mean_pinball_loss(y, y_pred, alpha=0.75),
        ),
        (Loss("log"), lambda y, y_pred: metrics.log_loss(y, y_pred, labels=[0, 1])),
        (Loss("zero_one"), lambda y, y_pred: metrics.zero_one_loss(y, y_pred >= 0.5)),
    ],
)
def test_the_curve_and_its_minimum_match_scikit_learn_and_brute_force(loss, reference_metric):
    rng, grid = np.random.default_rng(0), np.arange(1, 200) / 200
    decimals = 0 if loss.name in CLASSIFICATION_LOSSES else 1
    for row_count in range(1, 25):
        targets = np.sort(rng.random(row_count).round(decimals))
        curve = loss.compute_curve(targets, grid)
        assert curve == approx([loss(targets, prediction).mean() for prediction in grid])
        assert curve[60] == approx(reference_metric(targets, np.full(row_count, grid[60])))
        best, best_range = loss.find_best_constant(targets)
        minima = loss.compute_curve(targets, np.array([best, *best_range]))
        assert minima == approx(minima[0]) and minima[0] <= curve.min() + 1e-12


@pytest.mark.parametrize("prediction", [-5.0, 3.0, 3.5, 50.0])
def test_mse_and_mae_match_scikit_learn_with_ties_and_outside_the_range(prediction):
    y = np.random.default_rng(0).integers(0, 8, 40).astype(float)
    result = ConstantScorer(Loss("costs", 3, 1), False, Cases(y)).score_prediction(prediction)
    assert result.mse == approx(metrics.mean_squared_error(y, np.full(40, prediction)))
    assert result.mae == approx(metrics.mean_absolute_error(y, np.full(40, prediction)))


def test_log_loss_is_infinite_if_the_true_class_has_probability_zero():
    assert Loss("log")(np.array([0, 1]), 1.0).tolist() == [np.inf, 0]
