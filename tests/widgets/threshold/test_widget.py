"""ThresholdExplorer on edge cases, with estimators, and in its built-in scenarios."""

import gc
import math
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from tests.contract import check_contract, render_sent_scene

import heldout as ho
from heldout.scene._layout import to_plain_text

from_predictions = ho.ThresholdExplorer.from_predictions
FRAUD_DATA = ["fraud", "ok", "fraud", "ok", "ok"], [0.9, 0.2, 0.6, 0.7, 0.1]
TIED_DATA = [1, 1, 0, 0, 0], [0.8, 0.4, 0.4, 0.4, 0.1]


def get_counts(widget):
    result = widget.result
    return [result.tn, result.fp, result.fn, result.tp]


@pytest.fixture(scope="module")
def cancer_split():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    return train_test_split(X, y.map({0: "malignant", 1: "benign"}), stratify=y, random_state=0)


def test_string_labels_require_pos_label():
    widget = from_predictions(*FRAUD_DATA, pos_label="fraud")
    assert widget.result.roc_auc == pytest.approx(5 / 6)
    assert "fraud" in to_plain_text(widget.scene().sentence)
    with pytest.raises(ValueError, match="'fraud', 'ok'"):
        from_predictions(*FRAUD_DATA)
    with pytest.raises(ValueError, match="not among"):
        from_predictions(*FRAUD_DATA, pos_label="Fraud")


def test_tied_scores_are_flagged_together():
    widget = from_predictions(*TIED_DATA, threshold=0.4)
    assert get_counts(widget) == [1, 2, 0, 2]
    widget.goal = "f1"
    assert (widget.result.f1, widget.threshold) == (pytest.approx(2 / 3), 0.8)
    widget.capacity = 3
    assert (widget.goal, widget.result.flagged) == ("capacity", 1)
    widget.threshold = 0.2
    assert widget.goal == "manual"


def test_the_sentence_reports_an_infeasible_target():
    widget = from_predictions([0, 1, 0], [0.9, 0.5, 0.1], min_precision=0.9)
    assert "No threshold reaches 90% precision" in to_plain_text(widget.scene().sentence)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_score_on_the_threshold_is_flagged(dtype):
    widget = from_predictions([1, 0, 1], np.array([0.3, 0.1, 0.7], dtype))
    assert 0.3 in render_sent_scene(widget)["stops"]["threshold"]
    for threshold, expected_rows in [(0.3, [0, 2]), (0.7, [2])]:
        widget.threshold = threshold
        assert (widget.result.tp, widget.rows("tp").tolist()) == (len(expected_rows), expected_rows)


def test_an_undefined_metric_is_nan():
    widget = from_predictions([0, 0, 0], [0.1, 0.2, 0.3])
    result = widget.result
    assert all(
        map(math.isnan, [result.recall, result.precision, result.roc_auc, result.average_precision])
    )
    recall = next(block for block in widget.scene().blocks() if block.name == "metrics").tiles[0]
    assert (recall.value, recall.detail) == ("undefined", "there are no positives")


def test_rates_are_weighted_and_intervals_are_scale_invariant():
    y, scores, weights = [1, 1, 0, 0], [0.9, 0.3, 0.7, 0.1], np.array([1, 3, 6, 2])
    result, double_weight_result = (
        from_predictions(y, scores, sample_weight=scale * weights).result for scale in (1, 2)
    )
    assert (result.precision, result.recall, result.roc_auc) == pytest.approx((1 / 7, 0.25, 0.4375))
    assert double_weight_result.recall_interval == pytest.approx(result.recall_interval)


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda values: np.array(values)[:, None],
        lambda values: pd.Series(values, dtype=object),
        lambda values: pd.Series(values).convert_dtypes(),
        lambda values: pd.Series(values, dtype="category"),
        lambda values: pd.DataFrame({"a": values}),
        pl.Series,
    ],
)
def test_every_column_type_is_accepted(convert):
    assert (
        from_predictions(convert([1, 0, 1, 0]), convert([0.8, 0.3, 0.4, 0.5])).result.roc_auc
        == 0.75
    )


@pytest.mark.parametrize(
    ("y", "scores", "message"),
    [
        ([1, 1, 0, 0], [0.9, math.nan, 0.6, 0.2], r"1 row \(position 1\)"),
        (["a", " ", None], [0.1, 0.2, 0.3], r"2 rows \(positions 1, 2\)"),
        (pd.Series([1, None], dtype="Int64"), [0.1, 0.2], "position 1"),
        ([1, 0], [math.inf, 0], "infinite"),
        (
            pd.Series([1, 0, 1, 0], [7, 3, 9, 5]),
            pd.Series([0.1, 0.2, 0.8, 0.9], [3, 5, 7, 9]),
            "indexes differ",
        ),
        ([1, 0], [[0.2, 0.8], [0.6, 0.4]], r"\[:, 1\]"),
        ([0, 1, 2], [0.1, 0.2, 0.3], "pos_label"),
        ([0, 1, 1], [0.1, 0.2], "3.*2"),
        ([], [], "no rows"),
        ([0.2, 0.9], [0, 1], "scores second"),
        ([0, 1], ["low", "high"], "must hold numbers"),
        ("y", "score", "values themselves"),
    ],
)
def test_bad_input_names_the_cause(y, scores, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_predictions(y, scores)


def test_margins_start_at_zero():
    widget = from_predictions([0, 0, 1, 1], [-2, -0.3, 0.2, 1.7])
    axis = next(widget.scene().panels()).x
    assert (widget.threshold, widget.result.accuracy) == (0, 1)
    assert axis.low < -2 and axis.high > 1.7


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC(), GaussianNB()])
@pytest.mark.parametrize("label", ["malignant", "benign"])
def test_the_classifier_reproduces_the_counts(cancer_split, model, label):
    X_train, X, y_train, y = cancer_split
    fitted = make_pipeline(StandardScaler(), model).fit(X_train, y_train)
    widget = ho.ThresholdExplorer.from_estimator(fitted, X, y, pos_label=label)
    assert widget.result.accuracy == pytest.approx(fitted.score(X, y))
    for target in (0.5, 0.9, 1.0):
        widget.min_recall = target
        predicted = widget.to_classifier().predict(X)
        assert (
            get_counts(widget) == confusion_matrix(y == label, predicted == label).ravel().tolist()
        )
        assert (
            widget.rows("fn").tolist()
            == np.flatnonzero((y == label) & (predicted != label)).tolist()
        )


def test_multiclass_labels_are_one_vs_rest():
    X, y = load_iris(return_X_y=True)
    model = GaussianNB()
    with pytest.raises(ValueError, match="not fitted"):
        ho.ThresholdExplorer.from_estimator(model, X, y, pos_label=1)
    widget = ho.ThresholdExplorer.from_estimator(model.fit(X, y), X, y, pos_label=1)
    assert widget.result.roc_auc == pytest.approx(
        roc_auc_score(y == 1, model.predict_proba(X)[:, 1])
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y_true", "y_score"),
    [
        ([1], [0.5]),
        ([0, 0], [7, 7]),
        ([1, 0], [1.0, 1.0]),
        ([1, 0], [-3.0, -3.0]),
        ([1, 0, 1], [1e-300, 0, 2e-300]),
        ([1, 0, 1], [-1e30, 5, 1e30]),
        ([1, 0, 1], [1e9, 1e9 + 1e-6, 1e9 + 1e-5]),
        ([1, 0, 1], np.array([1e6, 1e6 + 0.1, 1e6], np.float32)),
        ([1, 0, 1], np.array([0.1, 0.2, 1.0], np.float16)),
        TIED_DATA,
        (np.arange(200_000) % 50 == 0, np.random.default_rng(0).random(200_000)),
    ],
)
def test_edge_case_data_satisfies_the_contract(y_true, y_score):
    widget = from_predictions(y_true, y_score)
    widget.threshold = max(render_sent_scene(widget)["stops"]["threshold"])
    assert widget.result.flagged == 0
    widget.reset()
    check_contract(widget, y_true=y_true, y_score=y_score)
    widget.figure()


def test_the_input_arrays_are_copied_and_not_modified():
    y, scores = np.array([True, False, True]), np.array([0.9, 0.2, 0.1])
    widget = from_predictions(y, scores)
    assert scores.tolist() == [0.9, 0.2, 0.1]
    scores[:], y[:] = 0, False
    assert widget.rows("tp").tolist() == [0]


@pytest.mark.slow
@pytest.mark.parametrize("label", ["<b>x</b>", "</script>", "$a_$", "=1+1", "it's"])
def test_a_label_is_escaped(label, tmp_path):
    y_true, y_score = [label, "ok"], [0.9, 0.1]
    widget = from_predictions(y_true, y_score, pos_label=label)
    assert any(label in text.get_text() for text in widget.figure().texts)
    assert widget.figure()._repr_png_()
    assert eval(widget.to_python(), {"ho": ho, "y_true": y_true, "y_score": y_score}).result.tp == 1
    assert widget.save_html(tmp_path / "w.html").read_text("utf-8").count("</script>") == 1


@pytest.mark.slow
def test_closing_frees_the_data():
    y, scores = np.arange(500_000) % 2, np.random.default_rng(0).random(500_000)
    closed_widgets = []
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(25):
            closed_widgets.append(from_predictions(y, scores))
            closed_widgets[-1].close()
        retained_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert retained_bytes < scores.nbytes


def test_accuracy_misleads_when_positives_are_rare():
    results = [ho.ThresholdExplorer(story="churn", random_state=seed).result for seed in range(40)]
    assert all(result.accuracy > 0.95 and result.recall <= 0.15 for result in results)
    assert np.mean([result.roc_auc for result in results]) > 0.7


def test_the_axis_is_zoomed_only_if_the_threshold_cannot_be_dragged():
    def get_axis_limit(**keywords):
        widget = from_predictions([0, 1, 0, 1], [0.01, 0.02, 0.03, 0.2], **keywords)
        return next(panel for panel in widget.scene().panels() if panel.name == "cases").x.high

    assert 0.2 < get_axis_limit(capacity=2, controls=["capacity"]) < 0.25
    assert get_axis_limit(capacity=2) > 1 and get_axis_limit(controls=[]) > 1
