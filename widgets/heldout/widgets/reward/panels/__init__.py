"""The scene of `RewardExplorer`. The panels of each scenario are in the module of its name."""

from typing import Protocol

from ....scene import Axis, Control, Options, Panel, Scene, Slider, Stack, count, number, percent
from ..model import RewardResult, RewardState
from ..text import QUESTION, SCENARIO_TEXTS, build_note
from . import bandit, town
from .learning_curve import EPISODE_STOPS, build_rewards_panel


class ScenarioPanels(Protocol):
    """The interface of a scenario's panel module: its reward axis and its two panel builders."""

    REWARD_AXIS: Axis

    def build_environment_panel(self, state: RewardState, result: RewardResult) -> Panel: ...

    def build_actions_panel(self, state: RewardState, result: RewardResult) -> Panel: ...


SCENARIO_PANELS: dict[str, ScenarioPanels] = {"town": town, "bandit": bandit}
STORY_TITLES = {name: text.title for name, text in SCENARIO_TEXTS.items()}
EXPLORATION_STOPS = [index / 10 for index in range(11)]
DISCOUNT_STOPS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]


def build_scene(state: RewardState) -> Scene:
    result, panels = state.compute(), SCENARIO_PANELS[state.story]
    learning_panels = [
        build_rewards_panel(state, result, panels.REWARD_AXIS),
        panels.build_actions_panel(state, result),
    ]
    return Scene(
        QUESTION,
        SCENARIO_TEXTS[state.story].build_sentence(state, result),
        [
            [
                panels.build_environment_panel(state, result),
                Stack("learning", learning_panels, min_width=24),
            ]
        ],
        _build_controls(state),
        build_note(state),
    )


def _build_controls(state: RewardState) -> list[Control]:
    sliders = [
        Slider("episode", "Episode", EPISODE_STOPS, count(state.episode), play=True),
        Slider(
            "exploration", "Exploration at first", EXPLORATION_STOPS, percent(state.exploration)
        ),
    ]
    if state.story == "town":
        sliders.append(Slider("discount", "Discount", DISCOUNT_STOPS, number(state.discount)))
    return [*sliders, Options("story", "World", STORY_TITLES), state.reseed("New run")]
