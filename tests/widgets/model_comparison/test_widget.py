"""The inputs, the state and the scene of `ModelComparison`."""

import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import KFold, LeaveOneOut
from sklearn.naive_bayes import GaussianNB
from tests.contract import check_contract, check_scene

import heldout as ho
from heldout.scene._layout import to_plain_text
from heldout.stats.metrics import METRICS

from_predictions = ho.ModelComparison.from_predictions
from_estimators = ho.ModelComparison.from_estimators

RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=120)
Y = (VALUES > 0).astype(int)
X = VALUES[:, None] + RNG.normal(size=(120, 3))
PROBABILITIES = dict(zip("abc", 1 / (1 + np.exp(-X.T)), strict=True))
CLASSIFIERS = {"logistic": LogisticRegression(), "bayes": GaussianNB()}


def get_sentence(widget):
    return to_plain_text(widget.scene().sentence)


def test_the_scenario_opens_on_a_verdict_with_overlapping_intervals():
    widget = ho.ModelComparison()
    result = widget.result
    assert result.verdict == "better" and result.true_difference == pytest.approx(0.05)
    assert result.score_intervals["Model A"][0] < result.score_intervals["Model B"][1]
    assert "although their separate intervals overlap" in get_sentence(widget)
    assert len(widget.rows("Model A")) - len(widget.rows("Model B")) == round(
        200 * result.difference
    )


def test_the_scenario_names_a_false_verdict():
    widget = ho.ModelComparison(true_difference=0)
    while widget.result.verdict == "inconclusive":
        widget.random_state += 1
    assert "a false positive" in get_sentence(widget)


@pytest.mark.slow
def test_the_scenario_and_a_test_set_need_only_numpy():
    code = (
        "import sys, heldout as ho; ho.ModelComparison();"
        "ho.ModelComparison.from_predictions([0, 1], {'a': [0, 1], 'b': [1, 1]});"
        "print({'pandas', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("scoring", METRICS)
@pytest.mark.slow
def test_contract_on_predictions(scoring):
    y_true = VALUES if METRICS[scoring].input_kind == "value" else Y
    predictions, groups = pd.DataFrame(PROBABILITIES), np.arange(120) // 4
    widget = from_predictions(y_true, predictions, scoring=scoring, groups=groups, noun="patient")
    check_contract(widget, steps=4, y_true=y_true, predictions=predictions, groups=groups)


@pytest.mark.parametrize("cv", [3, KFold(3)])
@pytest.mark.slow
def test_contract_on_estimators(cv):
    widget = from_estimators(CLASSIFIERS, X, Y, cv=cv, title="Which one?")
    check_contract(widget, steps=4, estimators=CLASSIFIERS, X=X, y=Y, cv=cv)
    assert "Nadeau and Bengio" in widget.scene().note


@pytest.mark.parametrize("scoring", METRICS)
@pytest.mark.parametrize("row_count", [2, 12])
def test_degenerate_predictions_give_a_complete_scene(scoring, row_count):
    y = np.arange(row_count) % 2
    predictions = {"exact": y * 1.0, "copy": y * 1.0, "constant": y * 0 + 0.5, "inverse": 1.0 - y}
    widget = from_predictions(y, predictions, scoring=scoring)
    for second in ("copy", "constant", "inverse"):
        widget.second = second
        check_scene(widget)


@pytest.mark.parametrize(
    ("y_true", "y_pred", "expected"),
    [
        (Y, Y, "accuracy"),
        (Y, Y * 1.0, "accuracy"),
        (np.array(["x", "y", "z"])[np.arange(120) % 3], ["x"] * 120, "accuracy"),
        (Y, PROBABILITIES["a"], "roc_auc"),
        (VALUES, VALUES.round(), "mae"),
        (np.arange(120) % 5, VALUES, "mae"),
    ],
)
def test_the_default_metric_follows_the_inputs(y_true, y_pred, expected):
    assert from_predictions(y_true, {"a": y_pred, "b": y_pred}).result.scoring == expected


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc", "average_precision", "brier"])
def test_scores_refer_to_pos_label(scoring):
    labels = np.where(Y, "bad", "good")
    actual = from_predictions(labels, PROBABILITIES, pos_label="bad", scoring=scoring)
    expected = from_predictions(Y, PROBABILITIES, scoring=scoring)
    assert actual.result.scores == pytest.approx(expected.result.scores)
    assert actual.rows("a").tolist() == expected.rows("a").tolist()


def test_the_widget_keeps_its_own_copy_of_the_data():
    y, predictions = VALUES.copy(), {name: p.copy() for name, p in PROBABILITIES.items()}
    widget = from_predictions(y, predictions)
    y[:], predictions["c"][:] = 0, 0
    assert widget.table().equals(from_predictions(VALUES, PROBABILITIES).table())


def test_the_pair_is_chosen_by_name_and_stays_distinct():
    widget = from_predictions(Y, PROBABILITIES, second="a")
    assert (widget.first, widget.second) == ("b", "a")
    widget.second = "b"
    assert (widget.first, widget.second) == ("a", "b")
    with pytest.raises(ValueError, match="first must be one of 'a', 'b', 'c', not 'd'"):
        widget.first = "d"
    with pytest.raises(ValueError, match="first and second are both 'c'"):
        widget.update(first="c", second="c")
    with pytest.raises(ValueError, match="model must be 'a' or 'b'"):
        widget.rows("c")


def test_the_table_has_the_result_of_every_pair():
    widget = from_predictions(Y, PROBABILITIES, first="b", second="c")
    table = widget.table().set_index(["first", "second"])
    assert table.index.tolist() == [("a", "b"), ("a", "c"), ("b", "c")]
    bounds = table.loc[("b", "c"), ["difference_low", "difference_high"]]
    assert tuple(bounds) == widget.result.difference_interval


def test_test_size_projects_the_interval_and_leaves_the_result():
    widget = from_predictions(Y, PROBABILITIES)
    result = widget.result
    assert widget.test_size == 120
    widget.test_size = 480
    [panel] = [panel for panel in widget.scene().panels() if panel.name == "size"]
    projected = panel.marks[-2]
    assert projected.y1 - projected.y0 == pytest.approx(np.ptp(result.difference_interval) / 2)
    assert widget.result.difference_interval == result.difference_interval
    assert f"about {result.required_test_size:,.0f} cases" in get_sentence(widget)


def test_too_few_groups_give_no_interval_and_the_reason():
    widget = from_predictions(Y, PROBABILITIES, groups=np.arange(120) % 3)
    assert math.isnan(widget.result.difference_interval[0])
    assert widget.result.verdict == "inconclusive"
    assert "3 groups" in widget.result.interval_reason and "3 groups" in widget.scene().note
    check_scene(widget)


@pytest.mark.slow
def test_the_users_words_are_shown_as_text():
    predictions = {"<b>x</b>": PROBABILITIES["a"], "$a_$": PROBABILITIES["b"]}
    widget = from_predictions(Y, predictions, title="<i>Which</i>", noun=("person", "people"))
    assert widget.scene().question == "<i>Which</i>"
    assert get_sentence(widget).startswith("On 120 people, the ROC AUC of <b>x</b> minus")
    assert widget.figure()._repr_png_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scoring": "f1"}, "scoring='f1' has no paired confidence interval. Pass one of"),
        ({"scoring": make_scorer(f1_score)}, "has no paired confidence interval"),
        ({"predictions": [Y, Y]}, "predictions is of type list"),
        ({"predictions": {"a": Y}}, "2 to 10 models, not 1"),
        ({"predictions": dict.fromkeys(range(11), Y)}, "2 to 10 models, not 11"),
        ({"predictions": {1: Y, "1": Y}}, "repeats a name"),
        ({"predictions": {"a": Y, "b": Y[1:]}}, r"predictions\['b'\] has 119"),
        ({"predictions": {"a": Y, "b": X}}, r"predictions\['b'\] has shape"),
        ({"predictions": {"a": Y, "b": Y * np.nan}}, r"predictions\['b'\] is missing"),
        ({"predictions": {"a": Y, "b": Y + 5}}, "Pass the same labels"),
        ({"predictions": {"a": Y, "b": VALUES}, "scoring": "brier"}, "Pass probabilities"),
        ({"y_true": np.where(Y, "bad", "good")}, "Choose the positive class"),
        ({"y_true": Y * 0}, "ROC AUC is undefined on y_true"),
        ({"y_true": VALUES, "scoring": "accuracy"}, "continuous values"),
        ({"y_true": np.arange(120) % 3, "scoring": "accuracy"}, "Pass the predicted classes"),
        ({"y_true": np.arange(120), "predictions": {"a": Y, "b": Y}}, "classes or amounts"),
        ({"scoring": "mae", "pos_label": 1}, "pos_label=1 names a class"),
        ({"noun": 3}, "noun is 3"),
        ({"title": ""}, "title must have 1 to 200 characters"),
        ({"correlation": 0.5}, "correlation"),
    ],
)
def test_invalid_predictions_are_refused(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_predictions(**{"y_true": Y, "predictions": PROBABILITIES} | arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scoring": "f1"}, "has no paired confidence interval"),
        ({"scoring": "r2"}, "not a metric for classification"),
        ({"estimators": CLASSIFIERS | {"ridge": Ridge()}}, "mixes a classifier"),
        ({"cv": KFold(3), "groups": np.arange(120) % 10}, "rows of one group in both"),
        ({"cv": [(np.arange(100), np.arange(90, 120))]}, "validates on training rows"),
        ({"cv": []}, "no folds"),
        ({"cv": LeaveOneOut()}, "ROC AUC of 'logistic' is undefined on a fold"),
    ],
)
def test_invalid_cross_validation_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        from_estimators(**{"estimators": CLASSIFIERS, "X": X, "y": Y} | arguments)


def test_too_many_simulated_rows_are_refused():
    with pytest.raises(ValueError, match="test_size must be at most 100,000"):
        ho.ModelComparison(test_size=10**9)
