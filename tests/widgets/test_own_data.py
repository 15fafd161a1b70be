"""Behaviour that all the widgets' constructors for user data share."""

import gc
import weakref
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from tests.contract import check_scene, render_sent_scene

import heldout as ho

LABELS = np.arange(40) % 2
SCORES = ((np.random.default_rng(0).random(40) + 0.3 * LABELS) / 1.3).round(2)
DEPTH_GRID = {"param_name": "max_depth", "param_range": [1, 3]}


def create_tree():
    return DecisionTreeClassifier(random_state=0)


def to_feature_matrix(column):
    if hasattr(column, "to_frame"):
        return column.to_frame()
    return np.reshape(column, (-1, 1))


def create_single_group_audit(y_true, y_score, **kwargs):
    return ho.SubgroupAudit.from_predictions(y_true, y_score, ["all"] * len(y_true), **kwargs)


# Each factory creates a widget from a target column and a numeric column.
SCORE_FACTORIES = {
    "threshold": ho.ThresholdExplorer.from_predictions,
    "calibration": ho.CalibrationExplorer.from_predictions,
    "subgroup": create_single_group_audit,
}
NUMERIC_FACTORIES = {
    "line": lambda y, x: ho.LineFitter.from_data(x, y),
    "predictions": ho.LineFitter.from_predictions,
    "loss": lambda y, x: ho.LossExplorer.from_data(y, known=x),
    "cluster": lambda y, x: ho.ClusterExplorer.from_data(to_feature_matrix(x), y),
}
ESTIMATOR_FACTORIES = {
    "split": lambda y, x: ho.SplitVisualiser.from_data(
        to_feature_matrix(x), y, estimator=create_tree(), n_splits=2, n_repeats=0
    ),
    "tuning": lambda y, x: ho.TuningExplorer.from_estimator(
        create_tree(), to_feature_matrix(x), y, n_splits=2, **DEPTH_GRID
    ),
    "bias_variance": lambda y, x: ho.BiasVarianceCurve.from_estimator(
        create_tree(), to_feature_matrix(x), y, n_refits=4, **DEPTH_GRID
    ),
}
ALL_FACTORIES = SCORE_FACTORIES | NUMERIC_FACTORIES | ESTIMATOR_FACTORIES


def parametrize_factories(factories):
    return pytest.mark.parametrize("create_widget", factories.values(), ids=factories)


@parametrize_factories(ALL_FACTORIES)
def test_result_is_independent_of_container_type(create_widget):
    index = pd.MultiIndex.from_arrays([list("ab") * 20, [3] * 40])
    expected_table = create_widget(LABELS, SCORES).table()
    for to_container in [
        list,
        lambda values: values[:, None],
        lambda values: pd.Series(values, index),
        lambda values: pd.Series(values, dtype=object),
        lambda values: pd.Series(values).convert_dtypes(),
        lambda values: pl.Series("a", values),
        lambda values: [Decimal(str(value)) for value in values],
    ]:
        widget = create_widget(to_container(LABELS), to_container(SCORES))
        pd.testing.assert_frame_equal(widget.table(), expected_table)


@parametrize_factories(ALL_FACTORIES)
def test_misaligned_empty_or_missing_rows_are_rejected(create_widget):
    with pytest.raises(ValueError, match=r"rows differ.*39"):
        create_widget(LABELS[1:], SCORES)
    with pytest.raises(ValueError, match="no rows"):
        create_widget(LABELS[:0], SCORES[:0])
    with pytest.raises(ValueError, match="indexes differ"):
        create_widget(pd.Series(LABELS), pd.Series(SCORES)[::-1])
    with pytest.raises(ValueError, match=r"missing in 1 row \(position 39\)"):
        create_widget([*LABELS[1:], None], SCORES)


@parametrize_factories(SCORE_FACTORIES | NUMERIC_FACTORIES)
@pytest.mark.parametrize(
    ("value", "expected_message"), [(np.nan, "missing"), (np.inf, "infinite"), (-1.7e308, "beyond")]
)
def test_non_finite_or_out_of_range_value_is_rejected(create_widget, value, expected_message):
    with pytest.raises(ValueError, match=rf"{expected_message}.* in 1 row \(position 0\)"):
        create_widget(LABELS, [value, *SCORES[1:]])


@parametrize_factories(ALL_FACTORIES)
def test_tied_float32_and_tiny_values_give_valid_scenes(create_widget):
    for values in SCORES.round(), SCORES.astype(np.float32), SCORES * 1e-9:
        check_scene(create_widget(LABELS, values))


@parametrize_factories(ALL_FACTORIES)
def test_mutating_input_arrays_does_not_affect_widget(create_widget):
    labels, scores = LABELS.copy(), SCORES.copy()
    widget, reference_widget = create_widget(labels, scores), create_widget(LABELS, SCORES)
    labels[:], scores[:] = 0, 0
    assert render_sent_scene(widget) == render_sent_scene(reference_widget)
    pd.testing.assert_frame_equal(widget.table(), reference_widget.table())


@parametrize_factories(ALL_FACTORIES)
def test_close_releases_data(create_widget):
    widget = create_widget(LABELS, SCORES)
    data_reference = weakref.ref(widget._data)
    widget.close()
    gc.collect()
    assert data_reference() is None
    with pytest.raises(ValueError, match="closed"):
        widget.table()


@parametrize_factories(SCORE_FACTORIES)
def test_string_labels_require_pos_label_and_scene_shows_it(create_widget):
    labels, scores = ["fraud", "ok", "fraud", "ok", "ok"], [0.9, 0.2, 0.6, 0.7, 0.1]
    with pytest.raises(ValueError, match="'fraud', 'ok'"):
        create_widget(labels, scores)
    widget = create_widget(labels, scores, pos_label="fraud")
    assert widget.result.roc_auc == pytest.approx(5 / 6)
    assert "fraud" in str(render_sent_scene(widget))


@parametrize_factories(SCORE_FACTORIES)
def test_auc_is_undefined_for_single_class(create_widget):
    widget = create_widget([0, 0, 0], [0.1, 0.2, 0.3])
    assert np.isnan(widget.result.roc_auc) and "undefined" in str(check_scene(widget))


@parametrize_factories(SCORE_FACTORIES)
def test_two_column_probabilities_are_rejected(create_widget):
    with pytest.raises(ValueError, match=r"\[:, 1\]"):
        create_widget(LABELS, np.c_[1 - SCORES, SCORES])


@parametrize_factories(SCORE_FACTORIES)
def test_weighted_results_match_scikit_learn_and_are_scale_invariant(create_widget):
    weights = np.arange(40) % 7
    expected_auc = roc_auc_score(LABELS, SCORES, sample_weight=weights)
    unscaled_result = create_widget(LABELS, SCORES, sample_weight=weights).result
    for scale in [2, 1e-90, 1e90]:
        result = create_widget(LABELS, SCORES, sample_weight=weights * scale).result
        assert result.roc_auc == pytest.approx(expected_auc)
        for field_name, expected_value in vars(unscaled_result).items():
            if field_name.endswith("_interval"):
                np.testing.assert_allclose(getattr(result, field_name), expected_value)
    for scale in [1e-200, 1e200]:
        with pytest.raises(ValueError, match="sample_weight"):
            create_widget(LABELS, SCORES, sample_weight=weights * scale)


@parametrize_factories(ESTIMATOR_FACTORIES)
def test_class_labels_are_validated_before_fitting(create_widget):
    with pytest.raises(ValueError, match="mixes text"):
        create_widget(["a", 1] * 20, SCORES)
    with pytest.raises(ValueError, match="2,000 classes"):
        create_widget(np.arange(2000), np.arange(2000))
    check_scene(create_widget(np.array(["a", "b"] * 20, dtype="T"), SCORES))


@pytest.mark.parametrize("frame_class", [pd.DataFrame, pl.DataFrame])
def test_pipeline_with_named_columns_and_string_labels_is_supported(frame_class):
    X, y = frame_class({"=1+1": SCORES, "note": ["a"] * 40}), np.array(["ok", "$a_$"])[LABELS]
    model = make_pipeline(make_column_transformer(("passthrough", ["=1+1"])), LogisticRegression())
    alpha_grid = {"param_name": "logisticregression__alpha", "param_range": [0.1, 10]}
    widgets = [
        ho.SplitVisualiser.from_data(X, y, estimator=model, n_splits=2, n_repeats=0),
        ho.TuningExplorer.from_estimator(model, X, y, n_splits=2, **alpha_grid),
        ho.BiasVarianceCurve.from_estimator(model, X, y, n_refits=4, **alpha_grid),
    ]
    for widget in widgets:
        check_scene(widget)
    assert not hasattr(model[-1], "coef_")
    expected_auc = roc_auc_score(LABELS, model.fit(X, y).predict_proba(X)[:, 0])
    for widget_class, data_arguments in [
        (ho.ThresholdExplorer, (X, y)),
        (ho.CalibrationExplorer, (X, y)),
        (ho.SubgroupAudit, (X, y, np.zeros_like(LABELS))),
    ]:
        with pytest.raises(ValueError, match="not fitted"):
            widget_class.from_estimator(LogisticRegression(), *data_arguments, pos_label="$a_$")
        widget = widget_class.from_estimator(model, *data_arguments, pos_label="$a_$")
        assert widget.result.roc_auc == pytest.approx(expected_auc)


def test_one_vs_one_decision_function_is_rejected():
    X, y = SCORES[:, None], np.arange(40) % 3
    model = make_pipeline(SVC(decision_function_shape="ovo")).fit(X, y)
    with pytest.raises(ValueError, match="Set it to 'ovr'"):
        ho.ThresholdExplorer.from_estimator(model, X, y, pos_label=2)
