"""CalibrationExplorer in its built-in scenarios, on user data and on edge cases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import brier_score_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from tests.contract import check_contract, check_scene

from heldout import CalibrationExplorer
from heldout.explorer import replace_traits
from heldout.scene._layout import to_plain_text

from_predictions = CalibrationExplorer.from_predictions


def test_overconfidence_raises_the_losses_but_not_the_auc_and_a_repair_lowers_them():
    widget, gains = CalibrationExplorer(), []
    for seed in range(25):
        overconfident, calibrated, sigmoid, isotonic = (
            replace_traits(widget, **{"random_state": seed, **traits}).compute()
            for traits in ({}, {"confidence": 1}, {"repair": "sigmoid"}, {"repair": "isotonic"})
        )
        assert overconfident.roc_auc == calibrated.roc_auc == sigmoid.roc_auc
        assert (
            overconfident.brier > calibrated.brier and overconfident.log_loss > calibrated.log_loss
        )
        assert overconfident.calibration_error > 2 * overconfident.chance_error
        assert overconfident.prob_true_high[-1] < overconfident.prob_pred[-1]
        gains.append([overconfident.brier - sigmoid.brier, overconfident.brier - isotonic.brier])
    assert (np.mean(gains, axis=0) > 0.015).all()


def test_a_rare_outcome_leaves_sparse_bins():
    widget = CalibrationExplorer(story="churn")
    assert "too few cases to tell" in to_plain_text(widget.scene().sentence)
    widget.strategy = "quantile"
    assert set(widget.result.count) == {100}


def test_tied_probabilities_make_one_bin():
    result = from_predictions([0, 0, 0, 1], [0.8] * 4, strategy="quantile").result
    assert (result.count.tolist(), result.prob_true.tolist()) == ([4], [0.25])
    assert result.calibration_error == pytest.approx(0.55)


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_every_stop_selects_its_own_bin(strategy):
    y_prob = np.r_[np.zeros(30), np.full(30, 0.2), np.linspace(0.7, 1, 40)]
    widget = from_predictions(np.arange(100) % 2, y_prob, strategy=strategy)
    for stop, row_count in zip(
        widget.scene().stops()["probability"], widget.result.count, strict=True
    ):
        widget.probability = stop
        assert to_plain_text(widget.scene().sentence).startswith(f"Of {row_count} case")


@pytest.mark.slow
def test_an_estimator_with_text_labels():
    X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    y = benign.map({0: "</script>$a_$", 1: "benign"})
    estimator, X, y, label = GaussianNB().fit(X[::2], y[::2]), X[1::2], y[1::2], "</script>$a_$"
    widget = CalibrationExplorer.from_estimator(estimator, X, y, pos_label=label, n_bins=5)
    y_prob = estimator.predict_proba(X)[:, 0]
    assert widget.table()["prob_true"].tolist() == pytest.approx(
        calibration_curve(y == label, y_prob, n_bins=5, strategy="uniform")[0]
    )
    assert widget.result.brier == pytest.approx(brier_score_loss(y == label, y_prob))
    assert label in to_plain_text(widget.scene().sentence) and widget.figure()._repr_png_()
    check_contract(widget, estimator=estimator, X=X, y=y)


def test_bad_input_is_rejected():
    for arguments, message in [
        (([0, 0, 1, 1], [-2, -0.3, 0.2, 1.7]), "needs probabilities"),
        ((["a", "b"], [0.1, 0.2]), "pos_label"),
        (([1, 0], [0.9, np.nan]), "1 row"),
        (([1, 0], [[0.1, 0.9], [0.8, 0.2]]), "columns"),
        ((pd.Series([1, 0], [7, 3]), pd.Series([0.1, 0.2], [3, 7])), "indexes differ"),
    ]:
        with pytest.raises(ValueError, match=message):
            from_predictions(*arguments)
    with pytest.raises(ValueError, match="two rows of each class"):
        from_predictions([0, 0, 1], [0.1, 0.2, 0.3], repair="sigmoid")
    with pytest.raises(ValueError, match="built-in"):
        from_predictions([0, 1], [0.1, 0.2], confidence=2)
    X, y = [[0], [1]], [0, 1]
    with pytest.raises(TypeError, match="needs probabilities"):
        CalibrationExplorer.from_estimator(LinearSVC().fit(X, y), X, y)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "y_prob", "weights"),
    [
        ([1], [0.5], None),
        ([0, 0, 0], [0, 0, 0], None),
        ([0, 0, 1, 1], [0.5] * 4, None),
        ([0, 0, 1, 1], [0, 0, 1, 1], None),
        ([0, 0, 1, 1], [1, 1e-300, 0, 1], None),
        ([1, 1, 0, 0, 1], np.float32([0.9, 0.3, 0.7, 0.1, 0.5]), [1, 3, 6, 2, 0]),
    ],
)
def test_edge_case_data_satisfies_the_contract(y, y_prob, weights):
    widget = from_predictions(y, y_prob, sample_weight=weights)
    check_contract(widget, y_true=y, y_prob=y_prob, sample_weight=weights)
    for repair in widget.scene().stops().get("repair", []):
        widget.repair = repair
        check_scene(widget)


def test_large_input_is_copied_and_gives_a_small_frame():
    rng = np.random.default_rng(0)
    y_prob = rng.random(100_000)
    widget = from_predictions(rng.random(len(y_prob)) < y_prob**2, y_prob)
    original, y_prob[:] = widget.result, 0
    widget.update(repair="sigmoid")
    assert widget.result.calibration_error < original.calibration_error / 4
    assert len(widget._session.serialize_frame()) < 20_000
