"""The scene of `InterventionExplorer`. Each scenario has a module of panels."""

from collections.abc import Callable
from typing import Any

from ....scene import Block, Control, Options, Scene, Slider, number, percent
from ..model import InterventionState
from ..text import QUESTION, SCENARIO_TEXTS
from . import campaign, common_cause, job_training, targeting, trial

#: Each function takes the state and its own scenario's result.
ROW_BUILDERS: dict[str, Callable[[InterventionState, Any], list[list[Block]]]] = {
    "common_cause": common_cause.build_rows,
    "campaign": campaign.build_rows,
    "targeting": targeting.build_rows,
    "trial": trial.build_rows,
    "job_training": job_training.build_rows,
}
STORY_TITLES = {name: text.title for name, text in SCENARIO_TEXTS.items()}
EFFECT_STOPS = [index / 2 for index in range(-2, 7)]
CLASS_EFFECT_STOPS = list(range(-5, 16))
CONFOUNDING_STOPS = [index / 10 for index in range(11)]


def build_scene(state: InterventionState) -> Scene:
    result, text = state.compute(), SCENARIO_TEXTS[state.story]
    return Scene(
        QUESTION,
        text.build_sentence(state, result),
        ROW_BUILDERS[state.story](state, result),
        _build_controls(state),
        text.note,
    )


def _build_controls(state: InterventionState) -> list[Control]:
    controls: list[Control] = [Options("story", "Story", STORY_TITLES)]
    if state.story == "common_cause":
        controls += [
            Slider("effect", "Marks an hour adds", EFFECT_STOPS, number(state.effect, 1)),
            Slider(
                "confounding", "Motivation's pull", CONFOUNDING_STOPS, percent(state.confounding)
            ),
        ]
    elif state.story == "trial":
        value_text = number(state.class_effect)
        controls.append(
            Slider("class_effect", "True effect, in marks", CLASS_EFFECT_STOPS, value_text)
        )
    if state.story != "job_training":
        controls.append(state.reseed())
    return controls
