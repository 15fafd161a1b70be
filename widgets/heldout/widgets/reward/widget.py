"""The `RewardExplorer` widget."""

lazy import pandas as pd

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from .model import N_EPISODES, RewardResult, RewardState, train_agents
from .panels import build_scene


class RewardExplorer(RewardState, Explorer[RewardResult]):
    """Watch a reinforcement learning agent, a delivery van, learn from the actions that it takes.

    Examples
    --------
    >>> widget = RewardExplorer()
    >>> widget.result.policy_reward
    10.0
    >>> widget.discount = 0.5  # The smaller but nearer reward now has the higher value.
    >>> widget.result.policy_reward
    3.0
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return each completed episode's exploration rate, number of steps and reward.

        Examples
        --------
        >>> list(RewardExplorer(episode=5).table())
        ['episode', 'exploration', 'moves', 'reward', 'greedy_reward']
        """
        state = replace_traits(self)
        run = train_agents(state)
        columns = {
            "episode": range(1, N_EPISODES + 1),
            "exploration": run.history.epsilons,
            "moves": [max(len(trajectory) - 1, 1) for trajectory in run.history.trajectories],
            "reward": run.history.rewards,
            "greedy_reward": run.greedy_history.rewards,
        }
        return pd.DataFrame(columns).head(state.episode)
