"""Q-learning and value iteration in a deterministic grid world."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from ....validation import Array
from ..data import (
    ACTIONS,
    DEPOT,
    MAX_STEPS,
    N_CELLS,
    ROADWORKS_REWARD,
    TERMINAL_REWARDS,
    TRANSITIONS,
)
from .environment import TrainingHistory, create_epsilon_schedule, select_action


class Town:
    """An `Environment` whose episodes start at the depot and end at a customer.

    Parameters
    ----------
    roadworks : collection of int
        The cells that have a negative reward.
    discount : float
        The discount factor per step.
    """

    def __init__(self, roadworks: Collection[int], discount: float) -> None:
        self.discount = discount
        rewards = dict.fromkeys(roadworks, ROADWORKS_REWARD) | TERMINAL_REWARDS
        #: The reward for entering each cell.
        self.cell_rewards = [rewards.get(cell, 0.0) for cell in range(N_CELLS)]

    @cached_property
    def optimal_q_values(self) -> Array:
        """The true action values, by value iteration: (n_cells, n_actions)."""
        rewards, state_values = self.cell_rewards, [0.0] * N_CELLS
        for _ in range(N_CELLS):  # An optimal route visits no cell twice.
            for cell, transitions in TRANSITIONS.items():
                state_values[cell] = max(
                    rewards[next_cell] + self.discount * state_values[next_cell]
                    for next_cell in transitions.values()
                )
        q_values = np.zeros((N_CELLS, len(ACTIONS)))
        for cell, transitions in TRANSITIONS.items():
            for action, next_cell in transitions.items():
                q_values[cell, action] = (
                    rewards[next_cell] + self.discount * state_values[next_cell]
                )
        return q_values

    @cached_property
    def optimal_route(self) -> list[int]:
        return find_greedy_route(self.optimal_q_values)

    @property
    def optimal_reward(self) -> float:
        return self.sum_rewards(self.optimal_route)

    @cached_property
    def random_reward(self) -> float:
        """The random policy's expected episode reward, by finite-horizon dynamic programming."""
        state_values = [0.0] * N_CELLS
        for _ in range(MAX_STEPS):
            next_values = state_values.copy()
            for cell, transitions in TRANSITIONS.items():
                state_values[cell] = sum(
                    self.cell_rewards[next_cell] + next_values[next_cell]
                    for next_cell in transitions.values()
                ) / len(transitions)
        return state_values[DEPOT]

    def train_agent(self, n_episodes: int, initial_epsilon: float, seed: int) -> TrainingHistory:
        """Run Q-learning. After each episode, its steps are replayed in reverse order.

        The learning rate is 1, because transitions and rewards are deterministic.
        """
        rng = np.random.default_rng(seed)
        epsilons = create_epsilon_schedule(initial_epsilon, n_episodes)
        q_table = [[0.0] * len(ACTIONS) for _ in range(N_CELLS)]
        q_values = np.zeros((n_episodes + 1, N_CELLS, len(ACTIONS)))
        visit_counts, trajectories = np.zeros(q_values.shape, dtype=int), []
        for episode, epsilon in enumerate(epsilons.tolist(), 1):
            steps = _sample_episode(q_table, epsilon, rng)
            for cell, action, next_cell in reversed(steps):
                next_value = max(
                    (
                        q_table[next_cell][next_action]
                        for next_action in TRANSITIONS.get(next_cell, ())
                    ),
                    default=0.0,
                )
                q_table[cell][action] = self.cell_rewards[next_cell] + self.discount * next_value
                visit_counts[episode, cell, action] += 1
            q_values[episode] = q_table
            trajectories.append([DEPOT, *(next_cell for _, _, next_cell in steps)])
        rewards = np.array([self.sum_rewards(trajectory) for trajectory in trajectories])
        return TrainingHistory(
            q_values, visit_counts.cumsum(axis=0), epsilons, rewards, trajectories
        )

    def evaluate_policy(self, q_values: Array) -> tuple[tuple[int, ...], float]:
        route = find_greedy_route(q_values)
        return tuple(route), self.sum_rewards(route)

    def sum_rewards(self, trajectory: list[int]) -> float:
        """Return the total undiscounted reward of the cells entered along ``trajectory``."""
        return float(sum(self.cell_rewards[cell] for cell in trajectory[1:]))


def _sample_episode(
    q_table: list[list[float]], epsilon: float, rng: np.random.Generator
) -> list[tuple[int, int, int]]:
    """Return the (cell, action, next cell) steps of one epsilon-greedy episode."""
    cell, steps = DEPOT, []
    # A fixed number of samples keeps agents with the same seed on the same random numbers.
    for exploration_sample, action_sample in rng.random((MAX_STEPS, 2)).tolist():
        transitions = TRANSITIONS[cell]
        action = select_action(
            q_table[cell], transitions, exploration_sample < epsilon, action_sample
        )
        steps.append((cell, action, transitions[action]))
        cell = transitions[action]
        if cell in TERMINAL_REWARDS:
            break
    return steps


def extract_greedy_policy(q_values: Array) -> dict[int, int]:
    """Return the best action of each cell that has a positive action value."""
    best_actions = q_values.argmax(axis=1).tolist()
    return {
        cell: best_actions[cell] for cell in TRANSITIONS if q_values[cell, best_actions[cell]] > 0
    }


def find_greedy_route(q_values: Array) -> list[int]:
    """Follow the greedy policy from the depot. Return ``[DEPOT]`` if it reaches no customer."""
    policy, route = extract_greedy_policy(q_values), [DEPOT]
    while (cell := route[-1]) in policy and len(route) <= N_CELLS:
        route.append(TRANSITIONS[cell][policy[cell]])
    return route if route[-1] in TERMINAL_REWARDS else [DEPOT]
