import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tests.contract import (
    apply_random_actions,
    check_contract,
    check_scene,
    render_sent_scene,
    send_request,
)

import heldout
from heldout import SplitVisualiser
from heldout.scene import Notes, Points
from heldout.scene._layout import to_plain_text
from heldout.widgets.split.model.state import get_control_options

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3))
y_numeric = X[:, 0] + rng.normal(size=60)
y = (y_numeric > 0).astype(int)
groups, times = rng.permutation(60) % 12, rng.permutation(60) // 2


class SpyRegressor(RegressorMixin, BaseEstimator):
    """Records the rows that it receives. The first column holds the row index."""

    seen_rows, fit_sizes = set(), []

    def fit(self, X, y):
        self.fit_sizes.append(len(X))
        self.predict(X)
        return self

    def predict(self, X):
        self.seen_rows.update(X[:, 0].tolist())
        return X[:, 0]


@pytest.fixture
def spy_widget():
    SpyRegressor.seen_rows.clear()
    SpyRegressor.fit_sizes.clear()
    rows = np.arange(60)[:, None]
    return SplitVisualiser.from_data(
        rows, y_numeric, groups=groups, times=times, estimator=SpyRegressor()
    )


def test_rows_and_scores_agree_with_scikit_learn():
    model = LogisticRegression()
    result = SplitVisualiser.from_data(X, y, estimator=model, random_state=3).result
    _, test_rows = train_test_split(np.arange(60), test_size=0.2, stratify=y, random_state=3)
    assert result.test.tolist() == sorted(test_rows)
    development_data = X[result.development], y[result.development]
    assert result.scores == pytest.approx(
        cross_val_score(model, *development_data, cv=result.folds, scoring="roc_auc")
    )
    search = GridSearchCV(model, {"alpha": [1]}, cv=result.folds, scoring="roc_auc").fit(
        *development_data
    )
    assert search.best_score_ == pytest.approx(result.score) and result.baseline == 0.5


def test_the_test_set_is_neither_fitted_on_nor_scored(spy_widget):
    spy_widget.scene()
    spy_widget.comparison()
    assert SpyRegressor.seen_rows == set(spy_widget.result.development.tolist())


def test_frames_are_sent_before_any_fit_and_prefetching_fits_nothing(spy_widget):
    for seed in range(30):
        reply = send_request(spy_widget, {"actions": [{"set": {"random_state": seed}}]})
        assert reply["current"]["waiting"]
    send_request(spy_widget, {"ahead": "n_splits", "values": [2, 3]})
    assert not SpyRegressor.fit_sizes
    # Reading the result does not run the comparison of strategies.
    assert len(spy_widget.result.scores) == len(SpyRegressor.fit_sizes) == 5


def get_row_points(widget):
    panel = next(widget.scene().panels())
    return next(mark for mark in panel.marks if isinstance(mark, Points) and mark.glide)


def get_audit_text(widget):
    [notes] = [block for row in widget.scene().rows for block in row if isinstance(block, Notes)]
    return " ".join(map(to_plain_text, notes.lines))


def test_groups_and_times_are_both_respected_by_default_and_unused_rows_are_shown():
    group, time = np.divmod(np.arange(360), 24)
    widget = SplitVisualiser.from_data(np.zeros((360, 1)), groups=group, times=time)
    result = widget.result
    assert widget.strategy == "group_time" and not result.faults
    assert (len(result.development), len(result.test), len(result.unused)) == (160, 40, 160)
    assert "160 of 360 are in no fold and not in the test set" in get_audit_text(widget)
    assert "Not checked" not in get_audit_text(widget)
    panel = next(widget.scene().panels())
    points = get_row_points(widget)
    unused_count = 360 - 40 - sum(map(len, result.folds[0]))
    assert (points.role == "noise").sum() == unused_count
    assert f"{unused_count} unused" in panel.alt


@pytest.mark.parametrize("target", [None, y, y_numeric])
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, "pass groups or times"),
        ({"groups": groups}, "pass it as times"),
        ({"times": times}, "pass it as groups"),
    ],
)
def test_the_audit_names_what_it_did_not_check(target, columns, expected):
    frame = pd.DataFrame({"Year": 1990 + times, "subject": groups})
    text = get_audit_text(SplitVisualiser.from_data(frame, target, **columns))
    assert "Not checked" in text and expected in text and "Nothing ties" not in text


@pytest.mark.parametrize("seed", range(6))
def test_every_listed_group_time_setting_gives_a_split(seed):
    rng = np.random.default_rng(seed)
    group, time = rng.integers(0, 3 + seed, 30), rng.integers(0, 5 + seed, 30)
    options = {"groups": group, "times": time, "n_splits": 1 + seed % 2}
    widget = SplitVisualiser.from_data(np.eye(30), **options)
    allowed, state = get_control_options(widget), {"n_splits": widget.n_splits}
    settings = [
        *({"n_splits": value} for value in allowed.n_splits),
        *({"test_size": value, "n_splits": 2} for value in allowed.test_sizes),
        *(state | {"gap": value} for value in allowed.gaps),
    ]
    for setting in settings:
        assert not SplitVisualiser.from_data(np.eye(30), **options | setting).result.faults
    if (invalid_count := max(allowed.n_splits) + 1) <= 10:
        with pytest.raises(ValueError, match="Lower n_splits"):
            widget.n_splits = invalid_count


def test_rows_with_the_same_time_stay_together():
    days = [1, 1, 1, 2, 2, 3, 3, 3, 3]
    result = SplitVisualiser.from_data(np.eye(9), times=days, test_size=0, n_splits=2).result
    folds = [(train.tolist(), validation.tolist()) for train, validation in result.folds]
    assert folds == [([0, 1, 2], [3, 4]), ([0, 1, 2, 3, 4], [5, 6, 7, 8])]


def test_a_fold_without_positives_is_undefined_and_explained():
    data = np.eye(8), [1, 1, 0, 0, 0, 0, 0, 0]
    options = {"groups": list("aabbccdd"), "test_size": 0, "n_splits": 2}
    widget = SplitVisualiser.from_data(*data, estimator=LogisticRegression(), **options)
    assert np.isnan(widget.result.scores).all() and "can help" in widget.result.faults[0]
    assert "undefined" in to_plain_text(widget.scene().sentence)
    check_scene(widget)


def test_too_many_folds_are_rejected_with_both_counts():
    with pytest.raises(ValueError, match=r"5 folds .* there are 4"):
        SplitVisualiser.from_data(np.eye(8), groups=list("aabbccdd"), test_size=0)
    widget = SplitVisualiser.from_data(X, np.arange(60) < 6, test_size=0)
    with pytest.raises(ValueError, match=r"7 stratified folds .* has 6"):
        widget.n_splits = 7
    with pytest.raises(ValueError, match="below 5"):
        widget.fold = 5
    assert (widget.n_splits, widget.fold) == (5, 0)


def test_a_larger_test_size_reduces_n_splits():
    widget = SplitVisualiser(story="rare", strategy="stratified", n_splits=8, fold=7)
    widget.test_size = 0.5
    assert (widget.n_splits, widget.fold) == (5, 4)


@pytest.mark.slow
@pytest.mark.parametrize("label", ["<b>x</b>", "</script>", "$a_$", "=1+1"])
def test_dataframes_reach_the_estimator_and_labels_are_plain_text(label):
    frame = pd.DataFrame(X, columns=[label, "b", "secret"])
    labels = np.where(y, label, "other")
    model = make_pipeline(
        make_column_transformer((StandardScaler(), [label])), LogisticRegression()
    )
    widget = SplitVisualiser.from_data(frame, labels, estimator=model, pos_label=label, n_repeats=0)
    assert widget.result.score > 0.7 and not hasattr(model[-1], "coef_")
    payload = json.dumps(render_sent_scene(widget))
    assert label in payload and "secret" not in payload
    widget.figure().canvas.draw()
    check_contract(widget, steps=4, X=frame, y=labels, estimator=model)


def test_any_splitter_can_be_the_strategy():
    widget = SplitVisualiser.from_data(
        X, y_numeric, estimator=Ridge(), strategy=KFold(3), n_repeats=1
    )
    assert widget.strategy == "custom" and len(widget.result.folds) == 3
    widget.strategy = LeaveOneOut()
    widget.fold = 47
    check_scene(widget)
    with pytest.raises(ValueError, match="100"):
        widget.strategy = KFold(100)
    assert len(widget.result.folds) == 48 and "strategy=splitter" in widget.to_python()
    assert not SplitVisualiser(story="drift", strategy=TimeSeriesSplit(3)).result.faults


def test_each_point_is_in_the_band_of_its_partition():
    widget = SplitVisualiser(strategy="group", n_splits=4, fold=1)
    points = get_row_points(widget)
    for band_bottom, role, row_count in [(2, "train", 240), (1, "validation", 80), (0, "test", 80)]:
        assert ((points.y // 1 == band_bottom) == (points.role == role)).all()
        assert (points.role == role).sum() == row_count


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_every_control_value_works_on_small_data(seed):
    rng = np.random.default_rng(seed)
    row_count = rng.integers(4, 30)
    columns = {
        "groups": np.arange(row_count) % rng.integers(2, 9),
        "times": np.arange(row_count) // rng.integers(1, 4),
    }
    target = np.arange(row_count) % rng.integers(1, 4) if seed % 3 else np.ones(row_count) / 2
    widget = SplitVisualiser.from_data(
        np.eye(row_count), target, strategy="random", n_splits=2, **columns
    )
    for _ in apply_random_actions(widget, steps=40, seed=seed):
        check_scene(widget)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "estimator"), [(y, LogisticRegression()), (y_numeric, Ridge())])
def test_user_data_satisfies_the_widget_contract(target, estimator):
    arguments = {"groups": groups, "times": times, "estimator": estimator}
    widget = SplitVisualiser.from_data(X, target, n_repeats=1, **arguments)
    check_contract(widget, X=X, y=target, **arguments)


@pytest.mark.slow
def test_many_rows_are_sampled_for_drawing_and_counted_exactly():
    row_count = 200_000
    widget = SplitVisualiser.from_data(
        np.zeros((row_count, 1)), np.arange(row_count) % 50 == 0, groups=np.arange(row_count) // 4
    )
    assert len(widget._session.serialize_frame()) < 50_000 and "are drawn" in widget.scene().note
    assert widget.table().n_validation.sum() == 160_000


def test_closing_releases_the_data():
    widget = SplitVisualiser.from_data(X, y_numeric, estimator=Ridge())
    reference = weakref.ref(widget._data.problem.X)
    widget.close()
    gc.collect()
    assert reference() is None


def test_generated_code_refers_to_the_splitter_by_name():
    splitter, label = KFold(3), "strategy='custom'"
    labels = np.where(y, label, "other")
    widget = SplitVisualiser.from_data(X, labels, pos_label=label)
    widget.strategy = splitter
    keywords = f"pos_label={label!r}, strategy=splitter, n_repeats=10"
    code = f"ho.SplitVisualiser.from_data(X, y, {keywords})"
    assert widget.to_python() == code
    reply = send_request(widget, {"actions": [{"set": {"fold": 1}}]})
    assert "strategy=splitter" in json.dumps(reply["current"])
    recreated = eval(code, {"ho": heldout, "X": X, "y": labels, "splitter": splitter})
    assert recreated.table().equals(widget.table())
    widget.strategy = "random"
    assert "splitter" not in widget.to_python()
