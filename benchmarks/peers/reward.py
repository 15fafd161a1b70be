"""Train an epsilon-greedy and a greedy Q-learner, and plot the policy, rewards and values."""

import matplotlib.pyplot as plt
import numpy as np

from heldout.widgets.reward.data import ACTIONS, DEPOT
from heldout.widgets.reward.model.town import Town

WIDGET = "ho.RewardExplorer()"
TRAIT = "random_state"


def redraw(value):
    environment = Town([11], 0.9)  # the same plain Python loop that a user would write
    exploring_run, greedy_run = (environment.train_agent(100, epsilon, value) for epsilon in (1, 0))
    q_values = exploring_run.q_values[-1]
    _, axes = plt.subplot_mosaic("ab;ac", figsize=(10, 6))
    axes["a"].imshow(q_values.max(axis=1).reshape(5, 7))
    dx, dy = np.array(list(ACTIONS.values()))[q_values.argmax(axis=1)].T
    rows, columns = np.divmod(np.arange(35), 7)
    axes["a"].quiver(columns, rows, dx, -dy)
    axes["a"].plot(columns[exploring_run.trajectories[-1]], rows[exploring_run.trajectories[-1]])
    for x, y, state_value in zip(columns, rows, q_values.max(axis=1), strict=True):
        axes["a"].text(x, y, f"{state_value:.1f}")
    axes["b"].plot(exploring_run.rewards, ".")
    for run in (exploring_run, greedy_run):
        axes["b"].plot(np.convolve(run.rewards, np.ones(10) / 10, "valid"))
    axes["b"].axhline(environment.random_reward)
    axes["c"].barh(list(ACTIONS), q_values[DEPOT])
    axes["c"].plot(environment.optimal_q_values[DEPOT], range(4), "|")
    plt.show()
