"""The panels of the "bandit" scenario: the rewards of each arm, and how often it was selected."""

import numpy as np

from ....scene import EDGE, Axis, Labels, Mark, Panel, Points, Rects, Segments, count, number
from ..data import ARM_MEANS
from ..model import N_EPISODES, RewardResult, RewardState, train_agents
from ..text import ARM_NAMES, ARM_ROLES

ARM_INDICES = np.arange(len(ARM_NAMES))
ROLES = np.array(ARM_ROLES)
#: The horizontal offset of each episode's point. The golden ratio spreads the offsets evenly.
JITTER = 0.62 * ((np.arange(N_EPISODES) * 0.618 + 0.5) % 1 - 0.5)

REWARD_AXIS = Axis(0.0, 12.0)
ARM_COLUMNS_AXIS = Axis(-0.55, 2.55, ticks=dict(enumerate(ARM_NAMES)), grid=False)
ARM_REWARD_AXIS = Axis(-1, 13, "A day's pay", ticks=[0, 4, 8, 12])
ARM_ROWS_AXIS = Axis(2.6, -0.6, ticks=dict(enumerate(ARM_NAMES)), grid=False)
COUNT_AXIS = Axis(0, 1.25 * N_EPISODES, ticks=())


def build_environment_panel(state: RewardState, result: RewardResult) -> Panel:
    """Draw a strip plot of each arm's rewards, with its estimated and its true mean."""
    estimates, is_sampled = result.values[0], result.tries[0] > 0
    arms = np.ravel(train_agents(state).history.trajectories)[: result.episode]
    x, y = arms + JITTER[: result.episode], result.rewards.clip(-0.8, 12.8)
    left, right, true_means = ARM_INDICES - 0.45, ARM_INDICES + 0.45, list(ARM_MEANS.values())
    background_alpha = np.where(np.isin(ARM_INDICES, result.route), 0.14, 0.05)
    tags = np.char.add("district", arms.astype(str))
    estimate_x, estimate_y = ARM_INDICES[is_sampled], estimates[is_sampled]
    texts = [
        f"seems {number(estimates[arm], 1)}" if is_sampled[arm] else "never tried"
        for arm in ARM_INDICES
    ]
    marks: list[Mark] = [
        Rects(left, right, -EDGE, EDGE, role=ROLES, alpha=background_alpha, radius=7),
        Points(x, y, role=ROLES[arms], size=5, alpha=0.75, tags=tags),
        Points(x[-1:], y[-1:], role=ROLES[arms[-1:]], size=8, hollow=True, tags="trip"),
        Segments(left, true_means, right, true_means, role="truth", dash=True),
        Segments(
            estimate_x - 0.38,
            estimate_y,
            estimate_x + 0.38,
            estimate_y,
            role=ROLES[is_sampled],
            width=4,
        ),
        Labels(ARM_INDICES, EDGE, texts, dy=-1, role=ROLES, bold=True, size=1),
        Labels(ARM_INDICES, -EDGE, [f"truly {mean:g}" for mean in true_means], dy=1),
    ]
    title = "One state, three actions: it sees only what it chooses"
    return Panel(
        "world",
        ARM_COLUMNS_AXIS,
        ARM_REWARD_AXIS,
        marks,
        title=title,
        alt=_format_alt_text(texts),
        height=28,
        weight=1.3,
        min_width=24,
    )


def build_actions_panel(state: RewardState, result: RewardResult) -> Panel:
    """Draw a bar for the number of times that each arm was selected."""
    visit_counts = result.tries[0]
    texts = [count(visit_count, "day") for visit_count in visit_counts]
    marks = [
        Rects(0, visit_counts, ARM_INDICES - 0.32, ARM_INDICES + 0.32, role=ROLES, radius=3),
        Labels(visit_counts, ARM_INDICES, texts, anchor="start", dx=0.5, role="muted", dodge=False),
    ]
    title, alt = "Where it has worked", _format_alt_text(texts)
    return Panel("actions", COUNT_AXIS, ARM_ROWS_AXIS, marks, title=title, alt=alt, height=8)


def _format_alt_text(arm_texts: list[str]) -> str:
    return " ".join(f"{name}: {text}." for name, text in zip(ARM_NAMES, arm_texts, strict=True))
