"""The interface of both environments, and the epsilon-greedy action selection that they share."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ....validation import Array


@dataclass(frozen=True, eq=False)
class TrainingHistory:
    """The record of one agent's training.

    Attributes
    ----------
    q_values, visit_counts : ndarray of shape (n_episodes + 1, n_states, n_actions)
        The action values and the cumulative counts. Index 0 is before the first episode.
    epsilons, rewards : ndarray of shape (n_episodes,)
        The probability of a random action, and the total undiscounted reward.
    trajectories : list of list of int
        For each episode, the cells visited or, for the bandit, the single action taken.
    """

    q_values: Array
    visit_counts: Array
    epsilons: Array
    rewards: Array
    trajectories: list[list[int]]


class Environment(Protocol):
    """A reinforcement learning problem, with the algorithm that learns it."""

    @property
    def random_reward(self) -> float:
        """The expected reward of an episode under the uniformly random policy."""

    @property
    def optimal_reward(self) -> float:
        """The expected undiscounted reward of an episode under the optimal policy."""

    def train_agent(self, n_episodes: int, initial_epsilon: float, seed: int) -> TrainingHistory:
        """Train an epsilon-greedy agent whose action values start at 0."""

    def evaluate_policy(self, q_values: Array) -> tuple[tuple[int, ...], float]:
        """Return the trajectory of the greedy policy for ``q_values``, and its expected reward."""


def create_epsilon_schedule(initial_epsilon: float, n_episodes: int) -> Array:
    """Return each episode's probability of a random action, decaying linearly to 0."""
    return np.linspace(initial_epsilon, 0, n_episodes)


def select_action(
    q_values: list[float], actions: Collection[int], is_exploring: bool, uniform_sample: float
) -> int:
    """Select from all ``actions`` if exploring, and otherwise from those with the highest value.

    ``uniform_sample``, in [0, 1), selects among the candidates.
    """
    max_value = max(q_values[action] for action in actions)
    candidates = [action for action in actions if is_exploring or q_values[action] == max_value]
    return candidates[int(uniform_sample * len(candidates))]
