"""The results, defaults and dot plot of `SelectionBias`."""

import math

import numpy as np
import pytest
from tests.contract import check_scene

import heldout as ho
from heldout.explorer import replace_traits
from heldout.scene import Points
from heldout.scene._layout import to_plain_text
from heldout.widgets.selection_bias.data import simulate_rule_search


def compute_results(n_seeds=40, **traits):
    widget = ho.SelectionBias(**traits)
    return [replace_traits(widget, random_state=seed).result for seed in range(n_seeds)]


def test_the_default_selection_score_is_optimistic_and_the_test_score_is_not():
    results = compute_results()
    assert min(result.gap for result in results) > 0.1
    assert max(abs(result.fresh - 0.5) for result in results) < 0.02
    assert np.mean([result.score for result in results]) == pytest.approx(0.7218, abs=0.02)
    assert np.mean([result.score_interval[0] > 0.5 for result in results]) > 0.7


def test_a_single_rule_has_no_selection_bias():
    gaps = [result.gap for result in compute_results(n_tries=1)]
    assert np.mean(gaps) == pytest.approx(0, abs=0.04)


def test_reusing_a_test_set_exceeds_the_bound():
    results = compute_results(15, story="reuse", n_tries=1000)
    assert np.mean([result.gap for result in results]) > results[0].margin
    assert max(abs(result.fresh - 0.5) for result in results) < 0.02


def test_the_result_is_the_first_candidate_with_the_best_score():
    widget = ho.SelectionBias(random_state=5)
    scores, result = simulate_rule_search(30, 5).scores[:100], widget.result
    assert (result.index, result.score) == (scores.argmax(), scores.max())
    assert result.margin == pytest.approx(math.sqrt((math.log(100) + math.log(20)) / 60))
    assert f"{result.score:.0%} of 30 training cases" in to_plain_text(widget.scene().sentence)
    assert widget.table().score.is_monotonic_increasing


def test_each_scenario_has_a_default_sample_size():
    assert ho.SelectionBias(story="reuse").n_samples == 200
    assert ho.SelectionBias(story="reuse", n_samples=30).n_samples == 30


@pytest.mark.parametrize("story", ["rules", "reuse"])
@pytest.mark.parametrize("n_samples", [10, 31, 500])
def test_every_candidate_has_a_distinct_dot_within_the_axes(story, n_samples):
    for n_tries in (1, 2, 137, 1000):
        widget = ho.SelectionBias(story=story, n_samples=n_samples, n_tries=n_tries)
        check_scene(widget)
        panel = next(widget.scene().panels())
        dots = [mark for mark in panel.marks if isinstance(mark, Points) and mark.fit]
        x, y = (np.hstack([getattr(mark, axis) for mark in dots]) for axis in "xy")
        assert len(set(zip(x, y, strict=True))) == n_tries
        assert panel.x.low < x.min() and x.max() < panel.x.high and y.max() < panel.y.high
