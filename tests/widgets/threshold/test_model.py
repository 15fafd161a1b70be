"""How `ThresholdExplorer` keeps its goal, its targets and its threshold consistent."""

import ipywidgets
import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve, roc_curve
from tests.contract import send_request

from heldout import ThresholdExplorer
from heldout.explorer import replace_traits
from heldout.widgets.threshold.model import (
    GOAL_BY_TARGET,
    ThresholdState,
    compute_rate_curves,
    get_cases,
)


def send_changes(widget, **changes):
    send_request(widget, {"actions": [{"set": changes}]})


@pytest.mark.parametrize(("target", "goal"), GOAL_BY_TARGET.items())
@pytest.mark.parametrize("initial_goal", ["manual", "f1"])
def test_setting_a_target_to_its_current_value_selects_its_goal(target, goal, initial_goal):
    widget = ThresholdExplorer(goal=initial_goal)
    setattr(widget, target, getattr(widget, target))
    assert widget.state == ThresholdExplorer(goal=goal).state


def test_a_changed_target_takes_priority_over_an_unchanged_one():
    widget = ThresholdExplorer()
    widget.update(min_recall=0.8, capacity=5)
    assert (widget.goal, widget.result.flagged) == ("capacity", 5)


@pytest.mark.parametrize("traits", [{}, {"threshold": 0.3}, {"capacity": 5}, {"goal": "f1"}])
def test_reset_selects_no_other_goal(traits):
    widget = ThresholdExplorer(**traits)
    initial_state = widget.state
    widget.reset()
    assert widget.state == initial_state
    widget.min_recall = 0.8
    widget.reset()
    assert widget.state == initial_state


def test_reset_selects_no_goal_through_a_linked_slider():
    widget = ThresholdExplorer()
    ipywidgets.link((widget, "min_recall"), (ipywidgets.FloatSlider(max=1), "value"))
    widget.min_recall = 0.9
    widget.reset()
    assert (widget.goal, widget.threshold) == ("manual", 0.5)


def test_a_browser_may_send_the_adjusted_traits_with_the_one_that_moved():
    widget = ThresholdExplorer(min_recall=0.9)
    solved_threshold = replace_traits(widget, min_recall=0.8).threshold
    send_changes(widget, min_recall=0.8, threshold=solved_threshold)
    assert (widget.goal, widget.threshold) == ("recall", solved_threshold)
    # Two merged actions: min_recall is changed and restored, then threshold is changed.
    send_changes(widget, min_recall=0.8, threshold=0.7, goal="manual")
    assert (widget.goal, widget.threshold) == ("manual", 0.7)
    send_changes(widget, min_recall=0.8, threshold=0.6)
    assert (widget.goal, widget.threshold) == ("manual", 0.6)


def test_the_rate_curves_match_scikit_learn():
    cases = get_cases(ThresholdState.create_snapshot())
    precision, recall, thresholds = precision_recall_curve(cases.positive, cases.scores)
    false_positive_rate, _, _ = roc_curve(cases.positive, cases.scores, drop_intermediate=False)
    curves = compute_rate_curves(cases.ranking, thresholds)
    np.testing.assert_allclose(curves, [recall[:-1], precision[:-1], false_positive_rate[:0:-1]])
