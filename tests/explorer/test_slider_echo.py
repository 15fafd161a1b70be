"""A linked slider's rounded echo is ignored; every other write takes effect."""

import ipywidgets
import pytest

import heldout as ho


def link_both_directions(first, second):
    ipywidgets.dlink(first, second)
    ipywidgets.dlink(second, first)


def link_slider_first(first, second):
    ipywidgets.link(second, first)


def make_linked(connect=ipywidgets.link, step=0.01):
    explorer = ho.ThresholdExplorer()
    slider = ipywidgets.FloatSlider(0.5, min=0, max=1, step=step)
    connect((explorer, "threshold"), (slider, "value"))
    return explorer, slider


def send_from_browser(slider, value):
    slider.set_state({"value": round(value / slider.step) * slider.step})


@pytest.mark.parametrize("connect", [ipywidgets.link, link_both_directions, link_slider_first])
@pytest.mark.parametrize("step", [0.01, 0.05, 0.1])
def test_an_echo_keeps_the_goal_and_a_move_cancels_it(connect, step):
    explorer, slider = make_linked(connect, step)
    explorer.goal = "recall"
    solved = explorer.threshold
    send_from_browser(slider, solved)
    assert slider.value != solved
    assert (explorer.goal, explorer.threshold) == ("recall", solved)
    send_from_browser(slider, slider.value + step)
    assert (explorer.goal, explorer.threshold) == ("manual", slider.value)


def test_late_echoes_keep_the_goal():
    explorer, slider = make_linked()
    solved = []
    for min_recall in (0.3, 0.6, 0.9):
        explorer.min_recall = min_recall
        solved.append(explorer.threshold)
    for threshold in solved:
        send_from_browser(slider, threshold)
    assert (explorer.goal, explorer.threshold) == ("recall", solved[-1])


@pytest.mark.parametrize("has_echoed", [False, True])
def test_python_can_set_the_rounded_value(has_echoed):
    explorer, slider = make_linked()
    explorer.goal = "recall"
    rounded = round(explorer.threshold, 2)
    if has_echoed:
        send_from_browser(slider, rounded)
    explorer.threshold = rounded
    assert (explorer.goal, explorer.threshold) == ("manual", rounded)


def test_the_echo_of_the_initial_threshold_keeps_a_subgroup_policy():
    audit = ho.SubgroupAudit(threshold=0.2371, policy="recall")
    slider = ipywidgets.FloatSlider(min=0, max=1, step=0.01)
    ipywidgets.link((audit, "threshold"), (slider, "value"))
    send_from_browser(slider, 0.2371)
    assert (audit.policy, audit.threshold) == ("recall", 0.2371)


def test_an_observer_that_writes_back_a_target_selects_no_goal_on_reset():
    explorer = ho.ThresholdExplorer()
    link_both_directions((explorer, "min_recall"), (ipywidgets.FloatSlider(max=1), "value"))
    explorer.min_recall = 0.9
    explorer.reset()
    assert (explorer.goal, explorer.threshold) == ("manual", 0.5)
