"""`BiasVarianceCurve` on the built-in simulation and on user data."""

import gc
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tests.contract import check_contract, check_scene, send_request
from tests.widgets.bias_variance.helpers import make_sine_data

import heldout as ho
from heldout.explorer import replace_traits
from heldout.scene._layout import to_plain_text

MODELS = ["polynomial", "ridge", "knn", "tree"]


def get_sentence(widget):
    return to_plain_text(widget.scene().sentence)


def get_block(widget, name):
    return next(block for block in widget.scene().blocks() if block.name == name)


def create_widget(X, y, param_range=(1, 3, None), estimator=None, **keywords):
    return ho.BiasVarianceCurve.from_estimator(
        estimator or DecisionTreeRegressor(),
        X,
        y,
        **{"param_name": "max_depth", "param_range": param_range, "n_refits": 4, **keywords},
    )


@pytest.mark.parametrize("model", MODELS)
def test_each_model_overfits_at_its_default_flexibility(model):
    widget = ho.BiasVarianceCurve(model=model)
    assert "chases the noise" in get_sentence(widget)
    samples = [replace_traits(widget, random_state=seed).sample for seed in range(40)]
    assert all(sample.train_error < sample.new_error for sample in samples)
    expected = widget.table().set_index("flexibility").new_error[widget.flexibility]
    assert np.mean([sample.new_error for sample in samples]) == pytest.approx(expected, rel=0.2)


@pytest.mark.parametrize(
    ("degree", "verdict"), [(1, "misses the pattern"), (3, "is the best"), (4, "about right")]
)
def test_the_sentence_diagnoses_the_fit(degree, verdict):
    assert verdict in get_sentence(ho.BiasVarianceCurve(flexibility=degree))


def test_the_component_tiles_sum_to_the_test_error():
    widget = ho.BiasVarianceCurve(flexibility=2)
    bias2, variance, noise, test_error = (
        float(tile.value) for tile in get_block(widget, "parts").tiles
    )
    assert bias2 + variance + noise == pytest.approx(test_error, abs=0.0011) and noise == 0.09
    assert f"the mean gives {widget.result.new_error[0]:.3f}" in to_plain_text(
        get_block(widget, "gap").lines[0]
    )


def test_dragging_a_point_refits_the_sample_but_not_the_expected_errors():
    widget = ho.BiasVarianceCurve(flexibility=15)
    original_sample, table = widget.sample, widget.table()
    drag = {"panel": "sample", "drag": "moved", "mark": 0, "index": 7, "at": [0.9, 0.5]}
    send_request(widget, {"actions": [drag]})
    sample = widget.sample
    assert widget.moved == ((7, 0),) and np.flatnonzero(sample.y != original_sample.y).tolist() == [
        7
    ]
    fit = Polynomial.fit(sample.x, sample.y, 15)
    assert sample.train_error == pytest.approx(np.mean((fit(sample.x) - sample.y) ** 2))
    assert sample.new_error == pytest.approx(np.mean((fit(sample.x_new) - sample.y_new) ** 2))
    assert widget.table().equals(table)
    widget.model = "tree"
    assert widget.moved
    widget.random_state = 1
    assert widget.moved == ()


def test_an_error_above_the_axis_limit_is_labeled_with_its_value():
    widget = ho.BiasVarianceCurve(n_samples=16)
    panel = get_block(widget, "curve")
    assert panel.y.high < 1 and widget.result.variance[15] == pytest.approx(181, abs=1)
    assert f"↑ {widget.result.new_error[15]:.0f}" in [
        getattr(mark, "text", "") for mark in panel.marks
    ]


def test_extrapolation_extends_the_test_range():
    widget = ho.BiasVarianceCurve(extrapolate=True, flexibility=6)
    x, x_test = widget.sample.x, np.linspace(0, 3.5, 3501)
    weights = np.array([Polynomial.fit(x, y, 6)(x_test) for y in np.eye(20)])
    errors = (np.sin(2 * x) @ weights - np.sin(2 * x_test)) ** 2 + 0.09 * (
        1 + (weights**2).sum(axis=0)
    )
    assert widget.result.new_error[6] == pytest.approx(errors.mean(), rel=0.01)
    displayed_errors = [float(part.text) for part in widget.scene().sentence[1::2]]
    assert_allclose(
        displayed_errors, [errors[x_test < 3].mean(), errors[x_test > 3].mean()], rtol=0.01
    )
    assert widget.sample.x_new.max() > 3 == x.max()


def test_a_larger_sample_reduces_the_gap_and_raises_the_optimal_flexibility():
    widget = ho.BiasVarianceCurve(panels=["learning", "map"])
    table = widget.table()
    assert widget.view == "learning" and table.n_samples.min() > 12
    assert table.new_error.is_monotonic_decreasing and table.train_error.is_monotonic_increasing
    assert table.new_error.iloc[-1] == ho.BiasVarianceCurve(n_samples=200).result.new_error[12]
    assert "moves from degree 3 to 5" in get_sentence(widget)


def test_the_sentence_describes_the_sample_if_only_its_panel_is_selected():
    widget = ho.BiasVarianceCurve(panels=["sample"])
    assert f"{widget.sample.new_error:.3f} on 80 new ones" in get_sentence(widget)


def test_an_off_grid_value_is_fitted_exactly_and_the_sample_size_limits_flexibility():
    widget = ho.BiasVarianceCurve(model="knn", flexibility=7)
    sample = widget.sample
    predictions = (
        KNeighborsRegressor(7).fit(sample.x[:, None], sample.y).predict(sample.x_new[:, None])
    )
    assert sample.new_error == pytest.approx(np.mean((predictions - sample.y_new) ** 2))
    assert 7 in widget.result.flexibility
    widget.update(model="polynomial", n_samples=10)
    assert widget.flexibility == 9
    widget.update(model="knn", flexibility=9)
    assert widget.flexibility == 9


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"flexibility": 12, "n_samples": 10}, "needs 13 training points, and there are 10"),
        ({"flexibility": 2.5}, "an integer from 0 to 15"),
        ({"flexibility": "three"}, "an integer from 0 to 15"),
        ({"model": "ridge", "flexibility": 0}, "alpha"),
        ({"moved": [(20, 0.5)]}, "from 0 to 19"),
    ],
)
def test_invalid_traits_are_rejected(traits, message):
    with pytest.raises(ValueError, match=message):
        ho.BiasVarianceCurve(**traits)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("traits", [{"n_samples": 5, "noise": 0}, {"n_samples": 77, "noise": 2}])
@pytest.mark.slow
def test_the_scene_is_valid_at_the_trait_limits(model, traits):
    widget = ho.BiasVarianceCurve(model=model, extrapolate=True, **traits)
    for view in ("flexibility", "learning"):
        for value in widget.result.flexibility[[0, -1]]:
            widget.update(view=view, flexibility=value)
            check_scene(widget)


def test_the_estimate_for_a_tree_matches_theory():
    X, y = make_sine_data(600)
    widget = create_widget(X, y, [1, 4, None], n_refits=20)
    errors, table = widget.result, widget.table()
    assert errors.flexibility.tolist() == [1, 4, None] and errors.best == 4
    # An unpruned tree is a 1-NN regressor, so its variance equals the noise variance, 0.3².
    assert_allclose([errors.variance[-1], errors.bias2_plus_noise[-1]], 0.09, rtol=0.25)
    assert_allclose(table.bias2_plus_noise + table.variance, table.new_error)
    assert np.isnan(errors.bias2).all() and errors.train_error[-1] == 0
    assert "resampling estimate" in get_block(widget, "curve").title
    widget.flexibility = None
    assert "max_depth = None" in get_sentence(widget)
    widget.reset()
    check_contract(widget, steps=4, estimator=DecisionTreeRegressor(), X=X, y=y)


@pytest.mark.parametrize("frame_class", [pd.DataFrame, pl.DataFrame])
@pytest.mark.slow
def test_a_pipeline_accepts_named_columns_and_text_labels(frame_class):
    X, y = make_sine_data(120)
    name = "</script><b>$a_$"
    X, y = (
        frame_class({name: X[:, 0], "id": np.arange(len(y))}),
        np.where(y > 0, "=1+1", "<b>x</b>"),
    )
    model = make_pipeline(make_column_transformer((StandardScaler(), [name])), LogisticRegression())
    alphas = np.logspace(3, -1, 3) * (1 + 1e-15)
    widget = create_widget(
        X, y, alphas, model, param_name="logisticregression__alpha", flexibility=0.1
    )
    assert widget.flexibility == alphas[-1] and "Brier score" in widget.scene().note
    assert widget.result.new_error[0] == pytest.approx(0.25, abs=0.02)
    assert not hasattr(model[-1], "coef_")
    check_contract(widget, steps=4, estimator=model, X=X, y=y)


@pytest.mark.slow
def test_non_numeric_hyperparameter_values_are_accepted():
    X, y = make_sine_data(120)
    model = make_pipeline(StandardScaler(), Ridge())
    scalers = [StandardScaler(), MinMaxScaler(), "passthrough"]
    widget = create_widget(X, y, scalers, model, param_name="standardscaler")
    widget.flexibility = scalers[0]
    assert "StandardScaler()" in get_sentence(widget)
    widget.reset()
    check_contract(widget, steps=4, estimator=model, X=X, y=y, param_range=scalers)


@pytest.mark.parametrize(
    "y", [np.zeros(5), np.full(30, 0.1), np.arange(30) % 2 * 1e9, np.arange(30) * 1e-9]
)
def test_no_value_beats_the_baseline_on_a_constant_feature(y):
    widget = create_widget(np.ones((len(y), 1)), y)
    check_scene(widget)
    assert "No setting beats the baseline" in get_sentence(widget)


def test_a_large_dataset_has_a_small_frame_and_the_generated_code_passes_groups():
    X, y = make_sine_data(20_000)
    groups = np.arange(len(y)) // 10
    widget = create_widget(X, y > 0, [1, 2], DecisionTreeClassifier(), groups=groups, n_refits=2)
    assert widget.result.new_error.max() < 0.1
    assert send_request(widget, {"actions": [], "work": True})["current"]["waiting"] is None
    assert len(widget._session.serialize_frame()) < 10_000 and "groups=groups" in widget.to_python()


def test_the_first_frame_precedes_any_fit_and_changing_flexibility_does_not_refit():
    fitted_depths = []

    class RecordingTree(DecisionTreeRegressor):
        def fit(self, X, y):
            fitted_depths.append(self.max_depth)
            return super().fit(X, y)

    widget = create_widget(*make_sine_data(120), estimator=RecordingTree())
    assert not fitted_depths and widget._session.frame.pending_job == ("Refitting", 0)
    initial_errors = widget.result.new_error
    widget.flexibility = 1
    assert_array_equal(widget.result.new_error, initial_errors)
    assert len(fitted_depths) == 12


def test_invalid_traits_and_ambiguous_values_are_rejected_on_user_data():
    X, y = make_sine_data(120)
    with pytest.raises(ValueError, match="a value from param_range"):
        create_widget(X, y, flexibility=2)
    with pytest.raises(ValueError, match="built-in stor"):
        create_widget(X, y, noise=0.1)
    with pytest.raises(ValueError, match=r"1, 1\.0 map to the same value"):
        create_widget(X, y, [1, 0.5, 1.0], param_name="max_features")


@pytest.mark.slow
def test_closing_releases_the_data():
    widget = create_widget(*make_sine_data(120))
    check_scene(widget)
    data_reference = weakref.ref(widget._data.X)
    widget.close()
    gc.collect()
    assert data_reference() is None
