"""Q-learning and the bandit agent, against closed forms and simulation."""

from itertools import pairwise

import numpy as np
from pytest import approx

from heldout.widgets.reward.data import DEPOT, FACTORY, KIOSK, TERMINAL_REWARDS, TRANSITIONS
from heldout.widgets.reward.model.bandit import Bandit
from heldout.widgets.reward.model.town import Town


def test_value_iteration_matches_the_discounted_shortest_paths():
    # The factory is six steps from the depot, and the kiosk three.
    assert Town([], discount=0.9).optimal_q_values[DEPOT].max() == approx(10 * 0.9**5)
    assert Town([], discount=0.5).optimal_q_values[DEPOT].max() == approx(3 * 0.5**2)
    # The two destinations have equal discounted returns where discount**3 == 0.3.
    destinations = [Town([], discount).optimal_route[-1] for discount in (0.66, 0.68)]
    assert destinations == [KIOSK, FACTORY]


def test_q_learning_converges_to_the_optimal_values():
    town = Town([11, 3], discount=0.9)
    history = town.train_agent(1500, initial_epsilon=1, seed=0)
    assert history.q_values[-1, DEPOT] == approx(town.optimal_q_values[DEPOT])


def test_trajectories_are_valid_and_only_visited_actions_have_values():
    history = Town([11], discount=0.9).train_agent(50, initial_epsilon=0.7, seed=3)
    for trajectory, reward in zip(history.trajectories, history.rewards, strict=True):
        for cell, next_cell in pairwise(trajectory):
            assert next_cell in TRANSITIONS[cell].values()
        assert reward == TERMINAL_REWARDS.get(trajectory[-1], 0) - 3 * trajectory.count(11)
    assert not history.q_values[history.visit_counts == 0].any()
    n_steps = sum(len(trajectory) - 1 for trajectory in history.trajectories)
    assert history.visit_counts[-1].sum() == n_steps


def test_the_random_policy_reward_matches_simulation():
    town = Town([11], discount=0.9)
    rewards = [town.train_agent(2, initial_epsilon=1, seed=seed).rewards[0] for seed in range(2000)]
    assert np.mean(rewards) == approx(town.random_reward, abs=0.35)


def test_bandit_values_are_the_sample_means():
    history = Bandit().train_agent(100, initial_epsilon=1, seed=0)
    arms = np.ravel(history.trajectories)
    expected = [history.rewards[arms == arm].mean() for arm in range(3)]
    assert history.q_values[-1, 0] == approx(expected)
