import subprocess
import sys

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import roc_auc_score

from heldout.stats.metrics import (
    METRICS,
    UndefinedMetricError,
    compute_roc_auc,
    compute_score,
    predict_baseline,
)


@pytest.mark.parametrize("seed", range(10))
def test_roc_auc_matches_scikit_learn_with_ties_and_weights(seed):
    rng = np.random.default_rng(seed)
    positive, scores = np.arange(50) < 15, rng.integers(8, size=50)
    for weights in [None, rng.integers(4, size=50).astype(float)]:
        expected = roc_auc_score(positive, scores, sample_weight=weights)
        assert compute_roc_auc(positive, scores, weights) == pytest.approx(expected)


def test_roc_auc_is_nan_unless_both_classes_have_weight():
    scores = np.arange(3.0)
    assert np.isnan(compute_roc_auc(scores >= 0, scores))
    assert np.isnan(compute_roc_auc(scores > 0, scores, weights=scores))


def test_baselines_match_scikit_learns_dummies():
    y, X = np.array([0, 2, 2, 1, 2]), np.zeros((5, 1))
    cases = [
        ("accuracy", y, DummyClassifier().fit(X, y).predict(X)),
        ("brier", y == 2, DummyClassifier().fit(X, y == 2).predict_proba(X)[:, 1]),
        ("mae", y, DummyRegressor().fit(X, y).predict(X)),
    ]
    for name, y_train, expected in cases:
        assert predict_baseline(METRICS[name], y_train, 5) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "y_true", "y_pred", "reason"),
    [
        ("mae", [], [], "no rows"),
        ("mae", [1.0], [np.inf], "not finite"),
        ("r2", [1.0, 1.0], [0.0, 1.0], "same target"),
        ("roc_auc", [True, True], [0.0, 1.0], "one class"),
        ("balanced_accuracy", [1, 1], [0, 1], "one class"),
    ],
)
def test_an_undefined_score_raises_with_the_reason(name, y_true, y_pred, reason):
    with pytest.raises(UndefinedMetricError, match=reason):
        compute_score(METRICS[name], np.array(y_true), np.array(y_pred))


def test_metrics_and_intervals_import_neither_scikit_learn_nor_scipy():
    code = "import sys, heldout.stats.intervals; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
