"""The plot of reward against episode that both scenarios share."""

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Points, number, rule
from ....validation import Array
from ..model import N_EPISODES, RewardResult, RewardState, train_agents
from ..text import GREEDY_ROLE, SCENARIO_TEXTS

EPISODE_STOPS = list(range(N_EPISODES + 1))
WINDOW_SIZE = 10
EPISODE_AXES = {
    story: Axis(-1, N_EPISODES + 1, f"Episode (one {text.episode_noun})", grid=False)
    for story, text in SCENARIO_TEXTS.items()
}


def build_rewards_panel(state: RewardState, result: RewardResult, y_axis: Axis) -> Panel:
    """Draw each episode's reward and both agents' moving averages, with two reference lines.

    A reward outside ``y_axis`` is drawn as a triangle at the axis limit.
    """
    run, episode, rewards = train_agents(state), result.episode, result.rewards
    noun, low, high = SCENARIO_TEXTS[state.story].episode_noun, y_axis.low, y_axis.high
    x = np.arange(1, episode + 1)
    average = _compute_moving_average(run.history.rewards)[:episode]
    greedy_average = _compute_moving_average(run.greedy_history.rewards)[:episode]
    shapes = np.select([rewards < low, rewards > high], ["down", "triangle"], "circle")
    labels = [(result.best_reward, f"best: {number(result.best_reward)}", "good")]
    if episode:
        labels += [
            (average[-1], "this van", "model"),
            (greedy_average[-1], "no exploring", GREEDY_ROLE),
        ]
    labels.append((result.random_reward, f"random: {number(result.random_reward, 1)}", "baseline"))
    label_y, texts, roles = zip(*labels, strict=True)
    marks: list[Mark | Handle] = [
        rule(y=[result.random_reward, result.best_reward], role=["baseline", "good"], dash=True),
        Points(
            x, rewards.clip(low + 0.3, high - 0.3), role="model", alpha=0.4, size=2.8, shape=shapes
        ),
        Line(x, greedy_average, role=GREEDY_ROLE, width=1.75),
        Line(x, average, role="model", width=2.5),
        Labels(EDGE, np.clip(label_y, low, high), texts, role=roles, anchor="start", dx=0.4),
        Handle("episode", "Episode", EPISODE_STOPS, f"{noun} {episode}", x=episode),
    ]
    title = f"Reward of each {noun}, and the mean of the last {WINDOW_SIZE}"
    alt = f"{title}. After {episode} the average is {number(result.average_reward)}."
    x_axis = EPISODE_AXES[state.story]
    return Panel("rewards", x_axis, y_axis, marks, title=title, alt=alt, height=18, right=6.2)


def _compute_moving_average(rewards: Array) -> Array:
    """Return the trailing mean over at most `WINDOW_SIZE` episodes."""
    sums = np.convolve(rewards, np.ones(WINDOW_SIZE))[: len(rewards)]
    return sums / np.minimum(np.arange(1, len(rewards) + 1), WINDOW_SIZE)
