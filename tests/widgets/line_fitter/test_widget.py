"""LineFitter: its built-in scenarios, dragging, and user data."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from tests.contract import check_contract, check_scene, send_request

import heldout as ho
from heldout.scene._layout import to_plain_text


def get_sentence(widget):
    return to_plain_text(widget.scene().sentence)


@pytest.mark.slow
def test_gradient_descent_converges_to_least_squares_and_a_coarse_grid_does_not():
    widget = ho.LineFitter()
    for seed in range(25):
        widget.update(random_state=seed, step=0, method="descent")
        initial_mse = widget.result.mse
        widget.step = 60
        descent_mse = widget.result.mse
        widget.method = "grid"
        grid_mse = widget.result.mse
        widget.method = "exact"
        assert initial_mse > 2 * widget.result.mse and grid_mse > widget.result.mse
        assert 0 <= descent_mse - widget.result.mse < 0.02 * (initial_mse - widget.result.mse)


def test_a_large_learning_rate_diverges_and_the_sentence_reports_it():
    widget = ho.LineFitter(learning_rate=1, step=100)
    assert widget.result.mse > 1e6 and "rising" in get_sentence(widget)
    check_scene(widget)


def test_the_sentence_extrapolates_the_grid_size_to_twenty_parameters():
    sentence = get_sentence(ho.LineFitter(grid_size=100))
    assert "10,000 lines" in sentence and "about 10⁴⁰" in sentence


@pytest.mark.parametrize("seed", range(10))
def test_each_scenario_has_its_residual_pattern(seed):
    curve, funnel, clusters = (
        ho.LineFitter(story=story, random_state=seed).table()
        for story in ("curve", "funnel", "clusters")
    )
    assert curve.residual.corr((curve.x - 5) ** 2) < -0.8
    assert funnel.residual[funnel.x > 5].std() > 2 * funnel.residual[funnel.x < 5].std()
    assert (clusters.residual.abs() < 0.07).mean() < 0.06


def test_dragging_one_grip_does_not_move_the_other():
    widget = ho.LineFitter(method="exact")
    initial_grips = next(widget.scene().panels()).marks[-1]
    drag = {"panel": "fit", "drag": "line", "mark": 0, "index": 1, "at": [0.9, 0.5]}
    send_request(widget, {"actions": [drag]})
    panel = next(widget.scene().panels())
    center_y = (panel.y.low + panel.y.high) / 2
    assert panel.marks[-1].y == approx([initial_grips.y[0], center_y], abs=2e-3)


def test_three_readings_match_a_manual_calculation():
    widget = ho.LineFitter.from_data(
        [0, 5, 10], [0.6, 0.9, 1.7], y_unit="V", slope=0.1, intercept=0.5
    )
    assert widget.table().residual.tolist() == approx([0.1, -0.1, 0.2])
    assert "0.02 V²" in get_sentence(widget)
    assert ho.LineFitter.from_data([4, 5], [1, 1], slope=2, intercept=1).table().predicted[0] == 9


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 1], [3, 5]),
        ([1, 2, 3], [0.1, 0.1, 0.1]),
        ([2001, 2001, 2010, 2024], [5e9, 7e9, 1e9, 2e9]),
        (1.7e18 + 1e12 * np.arange(200), 1e-9 * np.sin(np.arange(200))),
        (pd.Series([-1, 2, 4], name="</script>$a_$"), pd.Series([1, 0, 7], name="<b>x</b>")),
    ],
)
def test_user_data_satisfies_the_contract_and_matches_a_polynomial_fit(x, y):
    widget = ho.LineFitter.from_data(x, y, x_unit="$'")
    check_contract(widget, steps=8, x=x, y=y)
    widget.method = "exact"
    polynomial = np.polynomial.Polynomial.fit(x, y, 1)
    assert widget.table().predicted.to_numpy() == approx(
        polynomial(np.asarray(x)), rel=1e-6, abs=1e-18
    )


@pytest.mark.parametrize("row_count", [1, 2, 150, pytest.param(500_000, marks=pytest.mark.slow)])
def test_prediction_scores_match_scikit_learn(row_count):
    rng = np.random.default_rng(row_count)
    y_true, y_pred, baseline = rng.lognormal(size=(3, row_count))
    widget = ho.LineFitter.from_predictions(y_true, y_pred, baseline=baseline)
    assert widget.result.rmse == approx(metrics.root_mean_squared_error(y_true, y_pred))
    assert widget.result.baseline_mae == approx(metrics.mean_absolute_error(y_true, baseline))
    assert (
        np.isnan(widget.result.r2)
        if row_count == 1
        else widget.result.r2 == approx(metrics.r2_score(y_true, y_pred))
    )
    assert widget.lead in widget.scene().stops() and len(widget._session.serialize_frame()) < 50_000
    check_contract(widget, steps=4, y_true=y_true, y_pred=y_pred, baseline=baseline)


def test_the_sentence_gives_the_fraction_of_rows_within_the_tolerance():
    widget = ho.LineFitter.from_predictions([1, 2, 3, 10], [1, 3, 3, 5], baseline=4, tolerance=1)
    assert get_sentence(widget).startswith("75% of predictions are within ±1, against 25%")
    check_scene(ho.LineFitter.from_predictions([2] * 300, [2] * 300))


def test_the_callers_arrays_are_copied():
    y = np.array([1.0, 2, 4])
    widget = ho.LineFitter.from_predictions(y, [1, 2, 3])
    y[:] = 0
    assert widget.table().observed.tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 1], [1, 2], "one value"),
        ([1, 2], [1, np.nan], "missing in 1 row"),
        ([1, 2], [1], "rows differ"),
        (["a", "b"], [1, 2], "must hold numbers"),
        ([1, 2], [1, 1e200], "larger unit"),
        ([0, 1e-200], [1, 2], "smaller unit"),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0]), "indexes differ"),
    ],
)
def test_invalid_data_is_rejected(x, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ho.LineFitter.from_data(x, y)
