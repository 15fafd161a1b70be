"""ShiftExplorer: what each monitor detects over many seeds, and how its traits interact."""

import numpy as np
import pytest
from tests.contract import check_contract

from heldout import ShiftExplorer
from heldout.explorer import replace_traits

SCENARIO_NAMES = ["outreach", "depot"]
BEFORE_SHIFT, AFTER_SHIFT = np.s_[:, :8], np.s_[:, 8:]


def simulate_results(**traits):
    """Return each result field, with a row for each seed and a column for each month."""
    widget = ShiftExplorer(**traits)
    results = [vars(replace_traits(widget, random_state=seed).compute()) for seed in range(20)]
    return {name: np.array([result[name] for result in results]) for name in results[0]}


def format_scene(**traits):
    return repr(ShiftExplorer(**traits).scene())


@pytest.mark.parametrize("story", SCENARIO_NAMES)
def test_only_the_outcome_monitor_detects_a_relationship_shift(story):
    results = simulate_results(story=story)
    assert results["input_alarm"].mean() < 0.01
    assert results["outcome_alarm"][BEFORE_SHIFT].mean() < 0.03
    assert results["outcome_alarm"][AFTER_SHIFT].mean() > 0.98
    error_ratio = results["error"] / results["baseline_error"]
    assert error_ratio[BEFORE_SHIFT].mean() < 0.85 and error_ratio[AFTER_SHIFT].mean() > 1


@pytest.mark.parametrize("story", SCENARIO_NAMES)
def test_an_input_shift_raises_an_alarm_although_the_model_stays_accurate(story):
    results = simulate_results(story=story, shift="inputs")
    assert results["input_alarm"][AFTER_SHIFT].all() and results["outcome_alarm"].mean() < 0.03
    assert (results["error"] < results["baseline_error"])[AFTER_SHIFT].mean() > 0.95


def test_extrapolation_makes_the_model_worse_than_the_baseline():
    results = simulate_results(input_shift=12)
    assert results["error"][AFTER_SHIFT].mean() > results["baseline_error"][AFTER_SHIFT].mean()


@pytest.mark.slow
@pytest.mark.parametrize("story", SCENARIO_NAMES)
def test_retraining_helps_only_with_rows_from_after_the_shift(story):
    late, early = (simulate_results(story=story, retrain_month=month) for month in (12, 9))
    assert (late["error"] < late["frozen_error"])[:, 11:].all()
    assert early["outcome_alarm"][AFTER_SHIFT].mean() > 0.98


def test_the_shift_kind_and_sizes_stay_consistent():
    widget = ShiftExplorer(input_shift=3)
    assert (widget.shift, widget.relationship_shift) == ("inputs", 0)
    widget.relationship_shift = -0.8
    assert widget.shift == "both"
    widget.story = "depot"
    assert (widget.input_shift, widget.relationship_shift) == (30, 35)
    with pytest.raises(ValueError, match="from 0 to 50"):
        widget.relationship_shift = -1
    check_contract(ShiftExplorer(story="depot", shift="both"), steps=24)


def test_one_size_in_the_constructor_sets_the_other_to_zero_in_any_scenario():
    widget = ShiftExplorer(story="depot", input_shift=10)
    assert (widget.shift, widget.input_shift, widget.relationship_shift) == ("inputs", 10, 0)


def test_a_handle_that_is_not_selected_is_not_drawn():
    assert "↔ inputs" in format_scene() and "↕ relationship" in format_scene()
    assert "↔ inputs" in format_scene(controls=["input_shift"])
    assert "↕ relationship" not in format_scene(controls=["input_shift"])
