"""``groups`` and ``times`` propagate to the intervals, notes, generated code and folds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from tests.contract import check_scene

import heldout as ho
from heldout.stats.intervals import SamplingDesign
from heldout.widgets.calibration.model.repair import build_repair_folds

RNG = np.random.default_rng(0)
#: 60 people, each with 10 identical consecutive rows.
PERSON = np.arange(60).repeat(10)
X = RNG.normal(size=(60, 1))[PERSON]
TARGET = X[:, 0] + RNG.normal(size=60)[PERSON]
LABELS = TARGET > 0
MODEL = LogisticRegression().fit(X, LABELS)
SCORES = MODEL.predict_proba(X)[:, 1]
DATES = pd.date_range("2024-01-01", periods=600)
CALLS = {
    "threshold": (ho.ThresholdExplorer.from_predictions, (LABELS, SCORES), "accuracy"),
    "threshold model": (ho.ThresholdExplorer.from_estimator, (MODEL, X, LABELS), "roc_auc"),
    "calibration": (ho.CalibrationExplorer.from_predictions, (LABELS, SCORES), "brier"),
    "calibration model": (ho.CalibrationExplorer.from_estimator, (MODEL, X, LABELS), "roc_auc"),
    "subgroup": (ho.SubgroupAudit.from_predictions, (LABELS, SCORES, PERSON % 2), "recall"),
    "subgroup model": (
        ho.SubgroupAudit.from_estimator,
        (MODEL, X, LABELS, PERSON % 2),
        "base_rate",
    ),
    "line": (ho.LineFitter.from_data, (X[:, 0], TARGET), "mae"),
    "regressor": (ho.LineFitter.from_predictions, (TARGET, X[:, 0]), "rmse"),
}


def get_groups_keyword(name):
    return "clusters" if name.startswith("subgroup") else "groups"


def build_widget(name, groups=None, **keywords):
    constructor, arguments, _ = CALLS[name]
    return constructor(*arguments, **{get_groups_keyword(name): groups}, **keywords)


def get_width(name, widget):
    return np.ptp(getattr(widget.result, f"{CALLS[name][2]}_interval"), axis=-1)


@pytest.mark.parametrize("name", CALLS)
def test_dependence_widens_the_intervals_and_is_named(name):
    independent = build_widget(name)
    assert "assuming independent rows" in independent.scene().note
    grouped = build_widget(name, groups=[f"p{person}" for person in PERSON])
    assert np.all(get_width(name, grouped) > 2 * get_width(name, independent))
    assert "60 groups" in grouped.scene().note
    assert f"{get_groups_keyword(name)}={get_groups_keyword(name)}" in grouped.to_python()
    timed = build_widget(name, times=DATES)
    assert np.all(get_width(name, timed) > 2 * get_width(name, independent))
    assert "600 time steps" in timed.scene().note
    assert "times=times" in timed.to_python()


@pytest.mark.parametrize("name", CALLS)
def test_two_groups_give_no_interval_and_the_reason(name):
    widget = build_widget(name, groups=PERSON // 30)
    assert np.isnan(get_width(name, widget)).all()
    assert "come from 2 groups" in widget.scene().note
    check_scene(widget)


@pytest.mark.parametrize("name", CALLS)
def test_misaligned_groups_and_times_are_refused(name):
    with pytest.raises(ValueError, match=f"{get_groups_keyword(name)} has 599"):
        build_widget(name, groups=PERSON[1:])
    with pytest.raises(ValueError, match="times has 599"):
        build_widget(name, times=DATES[1:])


@pytest.mark.parametrize("name", ["threshold", "calibration", "subgroup"])
def test_groups_of_zero_weight_do_not_count(name):
    widget = build_widget(name, groups=PERSON // 6, sample_weight=(PERSON < 12) * 1.0)
    assert "come from 2 groups" in widget.scene().note


def test_an_optimized_threshold_has_wider_intervals_and_says_so():
    widget = ho.ThresholdExplorer(goal="f1")
    fixed = ho.ThresholdExplorer(threshold=widget.threshold)
    assert np.ptp(widget.result.recall_interval) > 1.2 * np.ptp(fixed.result.recall_interval)
    assert widget.result.roc_auc_interval == fixed.result.roc_auc_interval
    assert "widened" in widget.scene().note and "widened" not in fixed.scene().note
    audit = ho.SubgroupAudit(policy="precision").result
    manual = ho.SubgroupAudit(group_thresholds=audit.threshold).result
    assert (np.ptp(audit.recall_interval, axis=1) > np.ptp(manual.recall_interval, axis=1)).all()


@pytest.mark.parametrize("groups", [None, PERSON])
@pytest.mark.parametrize("times", [None, np.arange(600) // 7, np.arange(600) % 10])
def test_repair_folds_separate_groups_and_run_forward(groups, times):
    folds = build_repair_folds(LABELS, SamplingDesign(groups, times), seed=0)
    for train, test in folds:
        assert not (train & test).any()
        assert groups is None or not set(groups[train]) & set(groups[test])
        assert times is None or times[train].max() < times[test].min()
    test_counts = sum(test for _, test in folds)
    assert test_counts.max() == 1
    assert test_counts.mean() >= (1 if times is None else 0.75)


def test_a_repair_cannot_memorize_a_group():
    gains = []
    for seed in range(10):
        noise = np.random.default_rng(seed).random((2, 60))[:, PERSON]
        leaky, grouped = (
            ho.CalibrationExplorer.from_predictions(
                noise[0] < 0.5, noise[1], groups=groups, repair="isotonic"
            )
            for groups in (None, PERSON)
        )
        gains.append(
            [widget.result.baseline_brier - widget.result.brier for widget in (leaky, grouped)]
        )
    leaky_gain, grouped_gain = np.mean(gains, axis=0)
    assert leaky_gain > 0 > grouped_gain
    assert "fitted on other groups" in grouped.scene().note


def test_a_repair_over_time_omits_the_earliest_rows():
    widget = build_widget("calibration", times=DATES, repair="sigmoid")
    assert widget.result.count.sum() == 500
    assert "earlier rows, which leaves 100 cases out" in widget.scene().note


def test_one_group_cannot_be_repaired():
    with pytest.raises(ValueError, match="other groups"):
        build_widget("calibration", groups=np.zeros(600), repair="sigmoid")
