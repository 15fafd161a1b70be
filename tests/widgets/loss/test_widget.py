"""LossExplorer: its worked examples, its built-in scenarios, and user data."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tests.contract import check_contract, check_scene

import heldout as ho
from heldout.scene._layout import to_plain_text


def compute_maes(story, offsets):
    return [ho.LossExplorer(story=story, prediction=offset).result.mae for offset in offsets]


def test_the_three_day_scenario_matches_a_manual_calculation():
    assert compute_maes("three_days", [0, 10, 20]) == approx([10, 4 / 3, 10])
    widget = ho.LossExplorer(story="three_days", prediction=10)
    (mean, mean_scores), (median, median_scores) = (
        widget.result.baselines[name] for name in ("mean", "median")
    )
    assert (mean, mean_scores.past, median, median_scores.past) == approx((70, 40 / 3, 68, 38 / 3))
    assert (widget.result.best, widget.result.later_loss, mean_scores.later) == (10, 3, 7)
    widget.contract = True
    assert (widget.result.later_loss, widget.result.baselines["mean"][1].later) == (35, 25)
    widget.later_day = (60, 63)
    assert widget.result.later_loss == 7


def test_the_cafe_scenario_matches_a_manual_calculation():
    assert compute_maes("cafe", [5, 10, 15]) == approx([5, 4 / 3, 5])
    result = ho.LossExplorer(story="cafe", prediction=10).result
    assert (result.best, result.best_loss, result.later_loss) == (11, 1, 2)
    assert result.baselines["mean"][1].later == 3
    leaky_result = ho.LossExplorer.from_data(
        [31, 41, 48, 37], loss="absolute", later_day=[37]
    ).result
    assert (leaky_result.baselines["mean"][0], leaky_result.baselines["mean"][1].later) == (
        39.25,
        2.25,
    )


def test_the_sentence_gives_the_range_of_tied_minimizers():
    widget = ho.LossExplorer(story="four_numbers", loss="absolute")
    assert "anywhere from 2 to 3" in to_plain_text(widget.scene().sentence)


@pytest.mark.slow
def test_an_outlier_changes_the_mean_but_not_the_median():
    widget, is_right_skewed, beats_baseline = ho.LossExplorer(), [], []
    for seed in range(40):
        widget.update(random_state=seed, outlier=20, loss="squared")
        initial_result = widget.result
        widget.outlier = 41
        assert (
            widget.result.best == approx(initial_result.best + 1)
            and widget.result.median == initial_result.median
        )
        widget.loss = "absolute"
        assert widget.result.best == initial_result.median
        widget.prediction = initial_result.median
        is_right_skewed.append(initial_result.mean > initial_result.median)
        beats_baseline.append(widget.result.fresh_loss < widget.result.baselines["mean"][1].fresh)
    assert np.mean(is_right_skewed) > 0.9 and all(beats_baseline)


def test_a_quantile_minimizes_asymmetric_costs():
    widget = ho.LossExplorer(under_cost=4, rule="constant")
    assert widget.result.best == np.quantile(
        widget.table().observed, 0.8, method="averaged_inverted_cdf"
    )


def test_the_last_value_baseline_predicts_the_previous_day():
    totals = ho.datasets.depot(121)["total"]
    last_value, scores = ho.LossExplorer(loss="absolute", outlier=0).result.baselines["last"]
    assert last_value == totals[20] and scores.fresh == approx(np.abs(np.diff(totals[20:])).mean())


def test_class_labels_are_scored_against_a_predicted_probability():
    y = ["ok", "fraud", "ok", "ok"]
    widget = ho.LossExplorer.from_data(y, pos_label="fraud", prediction=0.25)
    assert widget.result.best == 0.25 and widget.result.average_loss == approx(0.562335)
    widget.prediction = 0
    assert "infinite" in to_plain_text(widget.scene().sentence)
    check_scene(widget)
    widget.loss = "zero_one"
    assert widget.result.average_loss == widget.result.best_loss == 0.25


@pytest.mark.parametrize(
    ("y", "known"),
    [
        ([5], None),
        ([0.1] * 12, None),
        ([0, 0, 0], None),
        ([True, False, True], None),
        ([52, 68, 90], [40, 60, 80]),
        ([3, 3], [3, 3]),
        (pd.Series([1e-9, 3e-9, -2e-9], name="</script>$a_$"), None),
        (np.random.default_rng(0).lognormal(20, 2, 100_000), np.arange(100_000)),
    ],
)
def test_user_data_satisfies_the_contract_and_has_its_mean_as_minimizer(y, known):
    widget = ho.LossExplorer.from_data(y, known=known, unit="<b>'")
    assert widget.result.best == approx(np.mean(np.subtract(y, 0.0 if known is None else known)))
    check_contract(widget, steps=8, y=y, known=known)


@pytest.mark.parametrize("story", ["three_days", "cafe", "four_numbers", "uptake"])
def test_every_scenario_satisfies_the_contract(story):
    check_contract(
        ho.LossExplorer(story=story, controls=["prediction", "loss", "outlier", "fit"]), 8
    )


@pytest.mark.parametrize(
    ("y", "keywords", "message"),
    [
        (["a", "b"], {}, "pos_label"),
        ([1, np.nan], {}, "missing"),
        ([1, 2], {"known": [1]}, "rows differ"),
        ([1, 2], {"loss": "log"}, "binary target"),
        ([1, 2], {"rule": "offset"}, "known="),
        ([1, 2], {"later_day": (1, 2)}, "outcome,"),
        ([0, 1], {"prediction": 2}, "probability"),
    ],
)
def test_invalid_arguments_are_rejected(y, keywords, message):
    with pytest.raises(ValueError, match=message):
        ho.LossExplorer.from_data(y, **keywords)


def test_selected_panels_form_one_row_and_keep_a_prediction_control():
    scene = ho.LossExplorer(panels=["days", "scores"], controls=["prediction"]).scene()
    assert [block.name for block in scene.rows[0]] == ["days", "scores"]
    assert list(scene.stops()) == ["prediction"]


def test_the_drag_hint_appears_only_if_the_outlier_control_is_selected():
    assert "drag this day" in repr(ho.LossExplorer(controls=["outlier"]).scene())
    assert "drag this day" not in repr(ho.LossExplorer(controls=["prediction"]).scene())


def test_an_extreme_value_does_not_reduce_the_displayed_precision():
    y = [*range(20, 119), 250_000]
    widget = ho.LossExplorer.from_data(y, loss="absolute", prediction=70)
    sentence = to_plain_text(widget.scene().sentence)
    assert "Predicting 70 " in sentence and "anywhere from 69 to 70" in sentence
    default_widget = ho.LossExplorer.from_data(y)
    curve = next(panel for panel in default_widget.scene().panels() if panel.name == "curve")
    assert default_widget.result.best_loss < default_widget.result.average_loss <= curve.y.high
