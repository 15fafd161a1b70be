"""The claims of `RewardExplorer` over many seeds, and its scenes."""

import numpy as np
import pytest
from tests.contract import check_contract, check_scene

import heldout as ho
from heldout.explorer import replace_traits
from heldout.scene._layout import to_plain_text
from heldout.widgets.reward.data import FACTORY, KIOSK, STREETS


def compute_results_over_seeds(**traits):
    widget = ho.RewardExplorer(**traits)
    return [replace_traits(widget, random_state=seed).compute() for seed in range(50)]


def render_sentence(**traits):
    return to_plain_text(ho.RewardExplorer(**traits).scene().sentence)


@pytest.mark.slow
@pytest.mark.parametrize("story", ["town", "bandit"])
def test_exploration_finds_the_optimum_and_a_greedy_agent_usually_does_not(story):
    results = compute_results_over_seeds(story=story)
    assert np.mean([result.policy_reward == result.best_reward for result in results]) >= 0.94
    assert np.mean([result.greedy_reward == result.best_reward for result in results]) < 0.5
    assert all(result.rewards[-20:].mean() > result.random_reward for result in results)


def test_the_sentence_states_the_cost_of_not_exploring():
    assert "factory; a van that never explores settles for 3" in render_sentence()
    assert "never seen the factory" in render_sentence(exploration=0)


@pytest.mark.slow
def test_a_low_discount_factor_prefers_the_nearer_reward():
    assert {result.route[-1] for result in compute_results_over_seeds(discount=0.5)} == {KIOSK}


def test_the_route_avoids_roadworks():
    route = ho.RewardExplorer(roadworks=[3]).result.route
    assert route[-1] == FACTORY
    assert 3 not in route
    assert 3 in ho.RewardExplorer().result.route


def test_roadworks_outside_the_streets_are_rejected():
    with pytest.raises(ValueError, match=rf"street squares .*, not \[{FACTORY}\]"):
        ho.RewardExplorer(roadworks=[FACTORY])


@pytest.mark.parametrize(
    "traits", [{"story": "bandit"}, {"roadworks": []}, {"roadworks": STREETS, "discount": 0.1}]
)
def test_the_first_and_last_episodes_render(traits):
    widget = ho.RewardExplorer(**traits)
    for episode in (0, 1, 2, 100):
        widget.episode = episode
        check_scene(widget)
        assert len(widget.table()) == len(widget.result.rewards) == episode
    check_contract(ho.RewardExplorer(**traits), steps=8)
