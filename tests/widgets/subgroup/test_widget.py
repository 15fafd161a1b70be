"""SubgroupAudit in its built-in scenarios, on user data and on edge cases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score
from sklearn.svm import LinearSVC
from tests.contract import check_contract, send_request

from heldout import SubgroupAudit
from heldout.explorer import replace_traits
from heldout.scene._layout import to_plain_text

from_predictions = SubgroupAudit.from_predictions


def collect_over_seeds(field, **traits):
    """Return a row for each seed, and a column for each group."""
    widget = SubgroupAudit(**traits)
    return np.array(
        [getattr(replace_traits(widget, random_state=seed).compute(), field) for seed in range(25)]
    )


def test_a_shared_threshold_gives_lower_recall_at_a_lower_base_rate_despite_equal_auc():
    assert (np.diff(collect_over_seeds("recall")) > 0.1).all()
    assert collect_over_seeds("roc_auc").mean(axis=0) == pytest.approx([0.8, 0.8], abs=0.03)
    assert collect_over_seeds("calibration_gap").mean(axis=0) == pytest.approx([0, 0], abs=0.015)


def test_equal_recall_gives_unequal_precision_unless_base_rates_are_equal():
    assert abs(np.diff(collect_over_seeds("recall", policy="recall"))).max() < 0.03
    assert np.diff(collect_over_seeds("precision", policy="recall")).mean() > 0.25
    assert (
        abs(np.diff(collect_over_seeds("precision", policy="recall", base_rate=0.5)).mean()) < 0.04
    )
    assert np.diff(collect_over_seeds("recall", policy="precision")).mean() > 0.3


def test_the_auc_gap_depends_on_the_minority_share_and_not_on_the_training_size():
    for n_train in (1000, 10_000):
        auc = collect_over_seeds("roc_auc", story="undersampled", n_train=n_train)
        assert (auc[:, 0] - auc[:, 1] > 0.15).all()
    assert (
        abs(np.diff(collect_over_seeds("roc_auc", story="undersampled", minority_share=0.5)).mean())
        < 0.04
    )


def test_mean_imputation_underestimates_risk_without_a_missing_value_indicator():
    assert (collect_over_seeds("calibration_gap", story="missing")[:, 1] < -0.2).all()
    assert (
        abs(collect_over_seeds("calibration_gap", story="missing", indicator=True).mean(0)).max()
        < 0.03
    )


def test_dragging_one_threshold_keeps_the_other():
    widget = SubgroupAudit(policy="recall")
    initial_thresholds = widget.result.threshold
    drag = {"panel": "cases", "at": [0.5, 0.5], "drag": "group_thresholds", "mark": 0, "index": 1}
    send_request(widget, {"actions": [drag]})
    assert (widget.policy, widget.group_thresholds) == ("manual", (initial_thresholds[0], 0.5))
    widget.threshold = 0.3
    assert (widget.policy, widget.result.threshold.tolist()) == ("shared", [0.3, 0.3])


@pytest.mark.slow
def test_weighted_groups_with_markup_in_their_names():
    y, scores, weights = [1, 1, 0, 0] * 2, [0.9, 0.3, 0.7, 0.1] * 2, [1, 3, 6, 2, 2, 6, 12, 4]
    groups = ["$a_$"] * 4 + ["<b>x</b>"] * 4
    widget = from_predictions(y, scores, groups, sample_weight=weights)
    table = widget.table().set_index("group")
    for row in table[["precision", "recall", "roc_auc"]].to_numpy():
        assert row == pytest.approx([1 / 7, 0.25, 0.4375])
    assert table["recall_low"].iloc[0] == pytest.approx(table["recall_low"].iloc[1])
    assert "<b>x</b>" in to_plain_text(widget.scene().sentence) and widget.figure()._repr_png_()
    check_contract(widget, y_true=y, y_score=scores, groups=groups, sample_weight=weights)


def test_an_estimator_that_gives_margins():
    rng = np.random.default_rng(0)
    X, groups = rng.normal(size=(200, 2)), rng.integers(3, size=200)
    y = np.where(X[:, 0] + rng.normal(size=200) > 0, "fraud", "ok")
    estimator = LinearSVC().fit(X, y)
    widget = SubgroupAudit.from_estimator(estimator, X, y, groups, pos_label="fraud")
    assert widget.threshold == 0 and np.isnan(widget.result.calibration_gap).all()
    for group, recall in zip(widget.result.group, widget.result.recall, strict=True):
        rows = groups == group
        assert recall == recall_score(y[rows], estimator.predict(X[rows]), pos_label="fraud")
    check_contract(widget, estimator=estimator, X=X, y=y, groups=groups)


def test_many_groups_are_paged_and_the_smallest_pooled():
    rng = np.random.default_rng(0)
    scores, groups = rng.random(50_000), np.r_[np.zeros(30_000, int), np.arange(1, 20_001)]
    y = rng.random(len(scores)) < scores
    widget = from_predictions(y, scores, groups, max_groups=12, page=3)
    assert widget.result.group[-1] == "19,990 other groups"
    assert widget.result.n.tolist() == [30_000, *[1] * 10, 19_990]
    check_contract(widget, steps=8, y_true=y, y_score=scores, groups=groups)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "scores", "groups", "weights"),
    [
        ([1], [0.5], ["a"], None),
        ([0, 0, 0], [0.2] * 3, [1, "1", 2.5], None),
        ([1, 1, 0, 0], [7.0] * 4, [True, True, False, False], None),
        ([1, 0, 1, 0], np.float32([0.3, 0.3, 1e30, -1e30]), list("aabb"), None),
        ([1, 0, 1, 0], [0.9, 0.1, 0.4, 0.6], list("aabc"), [1, 2, 0, 1]),
    ],
)
def test_edge_case_data_satisfies_the_contract(y, scores, groups, weights):
    widget = from_predictions(y, scores, groups, sample_weight=weights)
    check_contract(widget, steps=16, y_true=y, y_score=scores, groups=groups, sample_weight=weights)


def test_bad_input_is_rejected():
    y, scores = pd.Series([1, 0]), [0.9, 0.1]
    for groups, traits, message in [
        (["a"], {}, "groups has 1"),
        (["a", None], {}, "groups is missing in 1 row"),
        (pd.Series(["a", "b"], [1, 0]), {}, "indexes differ"),
        (["a", "b"], {"group_thresholds": [0.5]}, "each of 2 groups"),
        (["a", "b"], {"max_groups": 1}, "max_groups"),
        (["a", "b"], {"page": 2}, "page"),
        (["a", "b"], {"story": "missing"}, "built-in"),
    ]:
        with pytest.raises(ValueError, match=message):
            from_predictions(y, scores, groups, **traits)


def test_the_sentence_quotes_the_only_visible_rate():
    y, scores = [0, 0, 0, 0, 1] * 2, [0.9, 0.8, 0.7, 0.1, 0.9, 0.9, 0.1, 0.1, 0.1, 0.9]
    widget = from_predictions(
        y, scores, list("aaaaabbbbb"), threshold=0.5, panels=["false_positive_rate"]
    )
    assert "false-positive rate is 75% for a and 25% for b" in to_plain_text(
        widget.scene().sentence
    )


def test_truncated_names_stay_distinct():
    names = [f"Native Hawaiian or Pacific Islander, {age}" for age in ("young", "old")]
    widget = from_predictions([0, 1] * 20, np.linspace(0, 1, 40), np.repeat(names, 20))
    sentence = to_plain_text(widget.scene().sentence)
    assert ", young" in sentence and ", old" in sentence
