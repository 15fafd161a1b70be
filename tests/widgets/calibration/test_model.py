"""The bins, scores and calibrators of `CalibrationExplorer`, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

from heldout.stats.logistic_regression import fit_logistic_regression
from heldout.widgets.calibration.data import Forecasts
from heldout.widgets.calibration.model.bins import compute_bins
from heldout.widgets.calibration.model.repair import build_repair_folds, fit_calibrator
from heldout.widgets.calibration.model.scores import score_forecasts


def make_sample(seed, row_count=400, decimals=8):
    """Return labels, slightly miscalibrated probabilities and integer weights."""
    rng = np.random.default_rng(seed)
    y_prob = rng.beta(1, 2, row_count).round(decimals)
    return rng.random(row_count) < y_prob**1.3, y_prob, rng.integers(1, 4, row_count).astype(float)


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize("decimals", [1, 8])
def test_bins_match_scikit_learn(strategy, decimals):
    for seed in range(10):
        y, y_prob, _ = make_sample(seed, decimals=decimals)
        bins = compute_bins(Forecasts(y, y_prob), 3 + seed, strategy)
        prob_true, prob_pred = calibration_curve(y, y_prob, n_bins=3 + seed, strategy=strategy)
        assert bins.prob_true == pytest.approx(prob_true)
        assert bins.prob_pred == pytest.approx(prob_pred)
        assert bins.count.sum() == len(y)


def test_weights_act_as_repeated_rows_and_are_scale_invariant():
    y, y_prob, weights = make_sample(0)
    bins, double_weight_bins = (
        compute_bins(Forecasts(y, y_prob, scale * weights)) for scale in (1, 2)
    )
    repeats = weights.astype(int)
    expected, _ = calibration_curve(
        y.repeat(repeats), y_prob.repeat(repeats), n_bins=10, strategy="uniform"
    )
    assert bins.prob_true == pytest.approx(expected)
    assert double_weight_bins.prob_true_low == pytest.approx(bins.prob_true_low)
    assert double_weight_bins.chance_error == pytest.approx(bins.chance_error)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_scores_match_scikit_learn(is_weighted):
    y, y_prob, weights = make_sample(1, decimals=1)
    y[y_prob.argmin()] = True
    weights = weights if is_weighted else None
    scores = score_forecasts(Forecasts(y, y_prob, weights))
    baseline = np.full(len(y), np.average(y, weights=weights))
    assert scores.certain_errors == 1
    for actual, metric, predictions in [
        (scores.brier, metrics.brier_score_loss, y_prob),
        (scores.log_loss, metrics.log_loss, y_prob),
        (scores.roc_auc, metrics.roc_auc_score, y_prob),
        (scores.baseline_brier, metrics.brier_score_loss, baseline),
        (scores.baseline_log_loss, metrics.log_loss, baseline),
    ]:
        assert actual == pytest.approx(metric(y, predictions, sample_weight=weights))


def test_chance_error_and_the_brier_interval_are_accurate_for_a_calibrated_model():
    rng = np.random.default_rng(0)
    errors, is_covered = [], []
    for y_prob in rng.random((300, 300)):
        forecasts = Forecasts(rng.random(300) < y_prob, y_prob)
        bins, (low, high) = compute_bins(forecasts), score_forecasts(forecasts).brier_interval
        errors.append((bins.calibration_error, bins.chance_error))
        is_covered.append(low < 1 / 6 < high)
    actual, expected = np.mean(errors, axis=0)
    assert actual == pytest.approx(expected, rel=0.05)
    assert 0.91 < np.mean(is_covered) < 0.99


def test_the_observed_rate_matches_the_posterior_of_two_beta_classes():
    rng = np.random.default_rng(0)
    scores = np.r_[rng.beta(7, 3, 300_000), rng.beta(2, 6, 300_000)]
    bins = compute_bins(Forecasts(np.arange(len(scores)) < 300_000, scores), n_bins=100)
    assert np.interp(0.7, bins.prob_pred, bins.prob_true) == pytest.approx(0.974, abs=0.004)


def test_the_logistic_fit_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(200, 3)) * [1, 10, 0.1], rng.random(200)
    for y in (X[:, 0] + rng.normal(size=200) > 0.5, X[:, 0] > 0):
        model = LogisticRegression(tol=1e-10, solver="newton-cholesky")
        model.fit(X, y, sample_weight=weights)
        expected = [*model.intercept_, *model.coef_[0]]
        assert fit_logistic_regression(X, y, weights) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibrators_match_scikit_learn(method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 8))
    y = X[:, 0] + rng.normal(size=600) > 0
    model = LogisticRegression().fit(X[:30], y[:30])
    reference = CalibratedClassifierCV(FrozenEstimator(model), method=method).fit(X[30:], y[30:])
    y_prob = model.predict_proba(X[30:])[:, 1]
    calibrator = fit_calibrator(method, Forecasts(y[30:], y_prob))
    assert calibrator(y_prob) == pytest.approx(reference.predict_proba(X[30:])[:, 1], abs=1e-4)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_a_cross_fitted_repair_learns_nothing_from_noise(method):
    y, y_prob = np.arange(40) % 2 == 0, np.linspace(0, 1, 40)
    repaired, test_counts = np.empty(40), np.zeros(40)
    for train, test in build_repair_folds(y, None, seed=0):
        repaired[test] = fit_calibrator(method, Forecasts(y[train], y_prob[train]))(y_prob[test])
        test_counts += test
        assert (train == ~test).all()
    assert (test_counts == 1).all()
    assert score_forecasts(Forecasts(y, repaired)).brier > 0.25
