"""The state of `RewardExplorer`, and the training run that it displays."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from ....explorer import Choice, ExplorerState, Number, Numbers, Seed, Whole, cached
from ....validation import Array
from ..data import STREETS
from .bandit import Bandit
from .environment import Environment, TrainingHistory
from .town import Town

N_EPISODES = 100
#: The initial epsilon that selecting each scenario sets.
DEFAULT_EXPLORATION = {"town": 1, "bandit": 0.5}
#: The number of cached runs: enough for every value of the exploration or discount slider.
RUN_CACHE_SIZE = 12


@dataclass(frozen=True)
class RewardResult:
    """The agent's rewards and action values after ``episode`` episodes.

    Attributes
    ----------
    rewards : ndarray of shape (episode,)
        The total reward of each episode.
    average_reward : float
        The mean of ``rewards``; NaN before the first episode.
    values, tries : ndarray of shape (n_states, n_actions)
        The estimated action values, and the number of times that each action was taken.
    route : tuple of int
        The cells that the greedy policy visits or, for the bandit, its action.
    policy_reward : float
        The expected undiscounted reward of that policy.
    greedy_reward, random_reward, best_reward : float
        The expected reward of an agent with epsilon 0, the random policy and the optimal policy.
    """

    episode: int
    rewards: Array
    average_reward: float
    values: Array
    tries: Array
    route: tuple[int, ...]
    policy_reward: float
    greedy_reward: float
    random_reward: float
    best_reward: float


class RewardState(ExplorerState[RewardResult]):
    lead = "episode"
    blocks = ("world", "learning", "rewards", "actions")

    episode = Whole(N_EPISODES, 0, N_EPISODES, help="The number of completed episodes.")
    exploration = Number(
        1,
        0,
        1,
        help="The probability of a random action in the first episode. It decays linearly to 0.",
    )
    discount = Number(0.9, 0.1, 0.99, help="The discount factor per step, in the town.")
    roadworks = Numbers(
        [11],
        most=len(STREETS),
        help="The town's street cells that cost 3 to enter, each as ``7 * row + column``.",
    )
    story = Choice(
        DEFAULT_EXPLORATION, help="The environment: a grid world or a three-armed bandit."
    )
    random_state = Seed(help="The seed of the agent's random actions and the bandit's rewards.")

    def settle(self, changed: Collection[str]) -> None:
        if invalid_cells := sorted(set(self.roadworks) - set(STREETS)):
            raise ValueError(
                f"roadworks must be among the street squares {STREETS}, not {invalid_cells}."
            )
        self.roadworks = tuple(sorted(set(self.roadworks)))
        if "story" in changed:
            self.set_defaults(exploration=DEFAULT_EXPLORATION[self.story])

    def compute(self) -> RewardResult:
        run, episode = train_agents(self), self.episode
        environment, history = run.environment, run.history
        rewards, q_values = history.rewards[:episode], history.q_values[episode]
        route, policy_reward = environment.evaluate_policy(q_values)
        _, greedy_reward = environment.evaluate_policy(run.greedy_history.q_values[episode])
        return RewardResult(
            episode=episode,
            rewards=rewards,
            average_reward=float(rewards.mean()) if episode else math.nan,
            values=q_values,
            tries=history.visit_counts[episode],
            route=route,
            policy_reward=policy_reward,
            greedy_reward=greedy_reward,
            random_reward=environment.random_reward,
            best_reward=environment.optimal_reward,
        )


@dataclass(frozen=True)
class TrainingRun:
    """An exploring agent's history, and that of an agent with the same seed and epsilon 0."""

    environment: Environment
    history: TrainingHistory
    greedy_history: TrainingHistory


@cached(keep=RUN_CACHE_SIZE)
def get_town(state: RewardState) -> Town:
    return Town(state.roadworks, state.discount)


@cached(keep=RUN_CACHE_SIZE)
def train_agents(state: RewardState) -> TrainingRun:
    """Train for all episodes, so that changing ``episode`` only indexes the histories."""
    environment: Environment = get_town(state) if state.story == "town" else Bandit()
    return TrainingRun(
        environment,
        history=environment.train_agent(N_EPISODES, state.exploration, state.random_state),
        greedy_history=environment.train_agent(N_EPISODES, 0, state.random_state),
    )
