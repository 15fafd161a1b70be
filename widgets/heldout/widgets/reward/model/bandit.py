"""A Gaussian multi-armed bandit, learnt by sample averages."""

import numpy as np

from ....validation import Array
from ..data import ARM_MEANS, ARM_STANDARD_DEVIATION
from .environment import TrainingHistory, create_epsilon_schedule, select_action


class Bandit:
    """An `Environment` with a single state, whose episodes have one action each."""

    def __init__(self) -> None:
        self.arm_means = np.array(list(ARM_MEANS.values()))
        self.random_reward = float(self.arm_means.mean())
        self.optimal_reward = float(self.arm_means.max())

    def train_agent(self, n_episodes: int, initial_epsilon: float, seed: int) -> TrainingHistory:
        """Estimate each arm's value as the mean of its observed rewards, or 0 if it has none."""
        rng, n_arms = np.random.default_rng(seed), len(self.arm_means)
        epsilons = create_epsilon_schedule(initial_epsilon, n_episodes)
        arm_rewards = rng.normal(self.arm_means, ARM_STANDARD_DEVIATION, (n_episodes, n_arms))
        q_values = np.zeros((n_episodes + 1, 1, n_arms))
        visit_counts, arms = np.zeros(q_values.shape, dtype=int), []
        estimates, counts = [0.0] * n_arms, [0] * n_arms
        for episode, epsilon in enumerate(epsilons):
            arm = select_action(estimates, range(n_arms), rng.random() < epsilon, rng.random())
            counts[arm] += 1
            estimates[arm] += (arm_rewards.item(episode, arm) - estimates[arm]) / counts[arm]
            q_values[episode + 1], visit_counts[episode + 1] = estimates, counts
            arms.append(arm)
        rewards = arm_rewards[np.arange(n_episodes), arms]
        return TrainingHistory(q_values, visit_counts, epsilons, rewards, [[arm] for arm in arms])

    def evaluate_policy(self, q_values: Array) -> tuple[tuple[int, ...], float]:
        """Return the greedy arm and its mean reward; on a tie, no arm and the tied arms' mean."""
        best_arms = np.flatnonzero(q_values[0] == q_values[0].max())
        trajectory = (int(best_arms[0]),) if len(best_arms) == 1 else ()
        return trajectory, float(self.arm_means[best_arms].mean())
