import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import TimeSeriesSplit, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tests.contract import check_contract, check_scene, render_sent_scene, send_request

import heldout
from heldout import SplitVisualiser, TuningExplorer
from heldout.scene._layout import to_plain_text
from heldout.widgets.tuning import model as tuning_model

rng = np.random.default_rng(0)
X = rng.normal(size=(80, 3))
y = X[:, 0] + rng.normal(size=80)
TREE, DEPTHS = DecisionTreeRegressor(random_state=0), [1, 3, None]


def make_explorer(X=X, y=y, estimator=TREE, **options):
    options = {"param_name": "max_depth", "param_range": DEPTHS, **options}
    return TuningExplorer.from_estimator(estimator, X, y, **options)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_flexible_models_overfit_and_cross_validation_detects_it(seed):
    widget = TuningExplorer(random_state=seed)
    result = widget.result
    assert result.names[result.training.argmax()] == "1 neighbour"
    assert result.training[widget.choice] > result.validation[widget.choice] + 0.1
    assert result.validation[result.best] > result.validation[widget.choice] + 0.01
    assert result.validation[result.best] > result.baseline + 0.1


@pytest.mark.parametrize("columns", [{}, {"groups": np.arange(80) % 16}, {"times": range(80)}])
def test_curves_and_test_score_agree_with_scikit_learn(columns):
    split = SplitVisualiser.from_data(X, y, **columns).result
    development = X[split.development], y[split.development]
    options = {"param_name": "max_depth", "param_range": DEPTHS, "cv": split.folds}
    training, validation = validation_curve(
        TREE, *development, scoring="neg_mean_absolute_error", **options
    )
    result = make_explorer(looks=[1], **columns).result
    assert result.folds == pytest.approx(-validation)
    assert result.training == pytest.approx(-training.mean(axis=1))
    assert result.best == validation.mean(axis=1).argmax()
    final_model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(*development)
    expected = mean_absolute_error(y[split.test], final_model.predict(X[split.test]))
    assert result.test_scores == pytest.approx([expected])


def test_nothing_depends_on_the_test_rows_until_a_choice_is_locked():
    test_rows = SplitVisualiser.from_data(X, y).result.test
    other_X, other_y = X.copy(), y.copy()
    other_X[test_rows], other_y[test_rows] = 0, 1000
    original, altered = make_explorer(), make_explorer(other_X, other_y)
    assert render_sent_scene(original) == render_sent_scene(altered)
    assert original.table().equals(altered.table())
    request = {"ahead": "choice", "values": [0, 1, 2]}
    assert (
        send_request(original, request)["frames"] == send_request(altered, request)["frames"] != []
    )
    original.lock()
    altered.lock()
    assert altered.result.test_scores[0] > 900 > original.result.test_scores[0]


def test_prefetching_and_exporting_never_score_the_test_set(monkeypatch, tmp_path):
    widget = make_explorer()
    monkeypatch.setattr(
        tuning_model, "evaluate_on_test_set", lambda *_: pytest.fail("test set scored")
    )
    widget.save_html(tmp_path / "page.html")
    assert not send_request(widget, {"ahead": "looks", "values": [[0], [1]]})["frames"]
    assert widget.result.test_scores == () and widget.table().test.isna().all()


def test_a_second_test_evaluation_is_labelled_as_validation():
    widget = make_explorer()
    widget.lock()
    widget.lock()
    assert widget.looks == (0,) and "one test" in to_plain_text(widget.scene().sentence)
    widget.choice = 2
    assert widget.table().test.notna().tolist() == [True, False, False]
    widget.lock()
    assert "After 2 looks, the test is validation" in to_plain_text(widget.scene().sentence)


def test_a_missing_interval_is_explained_on_screen():
    widget = make_explorer(groups=np.arange(80) % 10, looks=[0])
    reason = "the rows come from 2 groups, and an interval needs at least 5"
    assert (
        np.isfinite(widget.result.test_scores[0])
        and np.isnan(widget.result.test_intervals[0]).all()
    )
    assert (widget.result.test_verdicts, widget.result.test_reasons) == (
        ("inconclusive",),
        (reason,),
    )
    assert f"no 95% confidence interval: {reason}." in to_plain_text(widget.scene().sentence)
    check_scene(widget)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "skewness-corrected t interval."),
        ({"groups": np.arange(400) % 50}, "clustered by 10 groups"),
        ({"times": np.arange(400) // 2}, "over 40 time steps"),
        ({"strategy": TimeSeriesSplit(3)}, "over 80 time steps"),
        ({"groups": np.arange(400) % 20, "times": np.arange(400)}, "of them unused"),
    ],
)
def test_the_note_names_the_interval_and_the_design(options, expected):
    features = np.random.default_rng(0).normal(size=(400, 2))
    widget = make_explorer(features[:, :1], features.sum(axis=1), looks=[1], **options)
    assert expected in widget.scene().note


def test_looks_only_grows_on_user_data():
    widget = make_explorer()
    initial_state = widget.state
    widget.update(choice=1, looks=[1])
    widget.reset()
    assert widget.looks == (1,) and len(widget.result.test_scores) == 1
    send_request(widget, {"actions": [{"set": initial_state}]})
    widget.looks = [2]
    assert (widget.choice, widget.looks) == (0, (1, 2))
    with pytest.raises(ValueError, match="fixed"):
        widget.random_state = 1


def test_a_new_sample_clears_looks():
    widget = TuningExplorer(looks=[3, 4])
    widget.random_state = 1
    assert widget.looks == ()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"param_name": "depth"}, "no parameter 'depth'.*max_depth"),
        ({"estimator": make_pipeline(TREE)}, "mean 'decisiontreeregressor__max_depth'"),
        ({"param_range": []}, "param_range (is empty|has over 200)"),
        ({"param_range": range(10**12)}, "param_range (is empty|has over 200)"),
        ({"param_range": 3}, "list of values"),
        ({"rivals": [Ridge()]}, "maps names"),
        ({"test_size": 0}, "no test set"),
        ({"groups": np.arange(80) % 4}, "5 folds .* there are 3"),
        ({"models": "tree"}, "built-in stories"),
        ({"choice": 3}, "from 0 to 2"),
        ({"looks": [0.5]}, "looks must hold"),
    ],
)
def test_invalid_input_raises_a_specific_error(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_explorer(**options)


def test_undefined_scores_are_reported():
    options = {"groups": list("aabbccddee"), "n_splits": 2, "looks": [0]}
    widget = make_explorer(np.eye(10), np.arange(10) < 2, DecisionTreeClassifier(), **options)
    assert widget.result.best is None and np.isnan(widget.result.test_scores[0])
    assert "undefined" in to_plain_text(widget.scene().sentence)
    check_scene(widget)


@pytest.mark.parametrize(("target", "values"), [(np.full(80, 0.5), DEPTHS), (y * 1e12, [2])])
def test_constant_and_huge_targets_are_drawn(target, values):
    check_scene(make_explorer(y=target, param_range=values, n_splits=1, looks=[0]))


@pytest.mark.slow
@pytest.mark.parametrize("label", ["</script>", "$a_$"])
def test_dataframes_string_labels_and_rivals_are_supported(label):
    frame, labels = pd.DataFrame(X, columns=[label, "b", "c"]), np.where(y > 0, label, "other")
    model = make_pipeline(
        make_column_transformer((StandardScaler(), [label])), LogisticRegression()
    )
    arguments = {"param_range": np.logspace(-2, 1, 3), "rivals": {label: DecisionTreeClassifier()}}
    widget = make_explorer(
        frame,
        labels,
        model,
        param_name="logisticregression__alpha",
        controls=["choice"],
        **arguments,
    )
    assert widget.result.names == ("alpha = 0.01", "alpha = 0.3162", "alpha = 10", label)
    assert label in json.dumps(render_sent_scene(widget)) and not hasattr(model[-1], "coef_")
    widget.lock()
    widget.figure().canvas.draw()
    check_contract(widget, steps=4, estimator=model, X=frame, y=labels, **arguments)


def test_copied_code_keeps_a_named_strategy():
    widget = make_explorer(strategy="time", times=(times := np.arange(80)))
    namespace = {"ho": heldout, "estimator": TREE, "X": X, "y": y, "param_range": DEPTHS}
    recreated = eval(widget.to_python(), namespace | {"times": times})
    np.testing.assert_array_equal(recreated.result.validation, widget.result.validation)


def test_locking_another_candidate_costs_one_fit(monkeypatch):
    widget, evaluated_depths = make_explorer(), []
    evaluate_on_test_set = tuning_model.evaluate_on_test_set

    def record_evaluation(estimator, *arguments):
        evaluated_depths.append(estimator.max_depth)
        return evaluate_on_test_set(estimator, *arguments)

    monkeypatch.setattr(tuning_model, "evaluate_on_test_set", record_evaluation)
    for choice in range(3):
        widget.choice = choice
        widget.lock()
        assert len(widget.result.test_scores) == choice + 1
    assert evaluated_depths == DEPTHS


def test_the_default_split_by_group_and_time_reports_its_unused_rows():
    features = np.random.default_rng(0).normal(size=(360, 1))
    groups, times = np.divmod(np.arange(360), 24)
    split = SplitVisualiser.from_data(features, groups=groups, times=times).result
    note = make_explorer(features, features[:, 0], groups=groups, times=times).scene().note
    assert note.startswith(f"360 rows, {len(split.unused)} of them unused to prevent")
    assert "5 folds (by group and time)" in note
