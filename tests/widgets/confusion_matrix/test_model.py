"""The metrics of `ConfusionMatrixExplorer`, against scikit-learn and by simulation."""

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.special import ndtri
from scipy.stats import binomtest
from sklearn import datasets, metrics
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import heldout as ho
from heldout.stats.intervals import SamplingDesign, estimate_proportion
from heldout.widgets.confusion_matrix.data import digits
from heldout.widgets.confusion_matrix.data.predictions import Predictions
from heldout.widgets.confusion_matrix.model import normalize_matrix
from heldout.widgets.confusion_matrix.model.metrics import evaluate_classes
from heldout.widgets.confusion_matrix.model.ordering import order_by_confusion, rank_cells

from_predictions = ho.ConfusionMatrixExplorer.from_predictions

LABEL_SETS = [
    np.array([False, True]),
    np.array([-128, 0, 127], np.int8),
    np.array([3, 200, 255], np.uint8),
    np.array([-2.0, 1.0, 7.0, 9.0]),
    np.array([-(10**12), 5, 10**15]),
    np.array(["b", "a", "10", "9"]),
    np.array(["cat", "dog", "ant"], object),
    np.arange(100),
]


def simulate_codes(class_count, row_count, rng):
    y_true = rng.integers(class_count, size=row_count)
    guesses = rng.integers(class_count, size=row_count)
    return y_true, np.where(rng.random(row_count) < 0.6, y_true, guesses)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("classes", LABEL_SETS, ids=lambda each: f"{each.dtype}-{len(each)}")
def test_matrix_and_metrics_equal_scikit_learn(classes, is_weighted):
    rng = np.random.default_rng(0)
    y_true, y_pred = (classes[codes] for codes in simulate_codes(len(classes), 150, rng))
    weights = rng.integers(4, size=150) / 3 if is_weighted else None
    for labels in [None, classes[:0:-1]]:
        options = {"labels": labels, "sample_weight": weights}
        result = from_predictions(y_true, y_pred, **options).result
        expected_labels = np.union1d(y_true, y_pred) if labels is None else labels
        assert result.labels == expected_labels.tolist()
        if len(expected_labels) > 1:
            expected_matrix = metrics.confusion_matrix(y_true, y_pred, **options)
            np.testing.assert_allclose(result.matrix, expected_matrix)
        for average, prefix in [(None, ""), ("macro", "macro_"), ("weighted", "weighted_")]:
            expected = metrics.precision_recall_fscore_support(
                y_true, y_pred, average=average, zero_division=np.nan, **options
            )
            actual = [getattr(result, prefix + name) for name in ("precision", "recall", "f1")]
            np.testing.assert_allclose(actual, expected[:3])
        assert result.accuracy == pytest.approx(result.weighted_recall)
        is_drawn = np.isin(y_true, expected_labels) & np.isin(y_pred, expected_labels)
        assert result.omitted_row_count == np.count_nonzero(~is_drawn)


@pytest.mark.parametrize("normalize", ["true", "pred"])
def test_normalized_matrix_equals_scikit_learn(normalize):
    y_true, y_pred = simulate_codes(5, 200, np.random.default_rng(1))
    widget = from_predictions(y_true, y_pred, normalize=normalize)
    expected = metrics.confusion_matrix(y_true, y_pred, normalize=normalize)
    np.testing.assert_allclose(normalize_matrix(widget), expected)


def test_undefined_precision_is_nan():
    result = from_predictions([0, 0, 0, 1], [0, 0, 0, 0]).result
    assert np.isnan([result.precision[1], *result.precision_interval[1]]).all()
    assert (result.f1[1], result.macro_precision, result.majority_accuracy) == (0, 0.75, 0.75)


def test_independent_intervals_are_wilson_intervals():
    result = from_predictions(*simulate_codes(4, 90, np.random.default_rng(2))).result
    for totals, intervals in [
        (result.support, result.recall_interval),
        (result.predicted, result.precision_interval),
    ]:
        expected = [
            binomtest(correct, total).proportion_ci(method="wilson")
            for correct, total in zip(result.matrix.diagonal(), totals, strict=True)
        ]
        np.testing.assert_allclose(intervals, expected)


@pytest.mark.parametrize("design_keyword", [None, "groups", "times"])
def test_weighted_intervals_equal_those_of_the_rows(design_keyword):
    rng = np.random.default_rng(3)
    (y_true, y_pred), weights = simulate_codes(4, 600, rng), rng.random(600)
    design = {design_keyword: np.arange(600) // 10} if design_keyword else {}
    result = from_predictions(y_true, y_pred, labels=[2, 0], sample_weight=weights, **design).result
    for actual, where in [
        (result.recall_interval[0], y_true == 2),
        (result.precision_interval[1], y_pred == 0),
        (result.accuracy_interval, np.isin(y_true, [2, 0])),
    ]:
        expected = estimate_proportion(
            y_true == y_pred, where=where, weights=weights, design=SamplingDesign(**design)
        )
        np.testing.assert_allclose(actual, expected.interval)


@pytest.mark.slow
@pytest.mark.parametrize("sampling", ["independent", "weighted", "groups", "times"])
def test_intervals_cover_the_true_rates(sampling):
    """By symmetry, the true recall and precision of every class are 0.7."""
    rng, row_count, is_covered = np.random.default_rng(4), 600, []
    rows = np.arange(row_count)
    design = {"groups": SamplingDesign(rows // 15), "times": SamplingDesign(times=rows)}
    for _ in range(200):
        y_true = rng.integers(3, size=row_count)
        # A standard normal latent value per row: constant in a group, or an AR(1) series.
        difficulty = rng.normal(size=row_count)
        if sampling == "groups":
            difficulty = difficulty[rows // 15]
        elif sampling == "times":
            difficulty = lfilter([0.6], [1, -0.8], difficulty)
        errors = (y_true + rng.integers(1, 3, row_count)) % 3
        y_pred = np.where(difficulty < ndtri(0.7), y_true, errors)
        weights = rng.exponential(size=row_count) if sampling == "weighted" else None
        result = evaluate_classes(
            Predictions((0, 1, 2), y_true, y_pred, weights=weights, design=design.get(sampling))
        )
        low, high = np.vstack([result.recall_interval, result.precision_interval]).T
        is_covered.append((low <= 0.7) & (high >= 0.7))
    assert 0.93 <= np.mean(is_covered) <= 0.985


@pytest.mark.parametrize("seed", range(5))
def test_order_by_confusion_makes_blocks_contiguous(seed):
    rng = np.random.default_rng(seed)
    blocks = rng.permutation(np.arange(40) // 5)
    matrix = rng.poisson(np.where(blocks[:, None] == blocks, 10, 0.3)) + 100 * np.eye(40, dtype=int)
    order = order_by_confusion(matrix)
    assert sorted(order) == list(range(40))
    assert np.count_nonzero(np.diff(blocks[order])) == 7


def test_cells_are_ranked_by_confusions_then_diagonal_then_empty_cells():
    matrix = np.array([[9, 1, 0], [4, 0, 1], [0, 2, 7]])
    assert matrix[*rank_cells(matrix).T].tolist() == [4, 2, 1, 1, 9, 7, 0, 0, 0]


def test_the_scenario_equals_scikit_learn_on_held_out_digits():
    X, y = datasets.load_digits(return_X_y=True)
    train, test = digits.split_digits(100, seed=0)
    assert not np.intersect1d(digits.split_digits(digits.MAX_TRAINING_ROWS, seed=0)[0], test).size
    estimator = LogisticRegression(alpha=digits.PENALTY, solver="newton-cholesky", tol=1e-10)
    model = OneVsRestClassifier(estimator).fit(X[train] / 16, y[train])
    expected_matrix = metrics.confusion_matrix(y[test], model.predict(X[test] / 16))
    np.testing.assert_array_equal(ho.ConfusionMatrixExplorer().result.matrix, expected_matrix)
    predictions = digits.predict_digits(100, seed=0)
    expected_confidence = model.predict_proba(X[test] / 16).max(axis=1)
    np.testing.assert_allclose(predictions.confidence, expected_confidence, atol=1e-3)
    np.testing.assert_array_equal(predictions.images.reshape(len(test), -1), X[test])
