"""The scene and the controls of `LeakageLab`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ....explorer import cached
from ....scene import Options, Panel, Scene
from ..model import LeakageState, evaluate_scenario, get_scenario, get_setting
from ..text import QUESTION, SCENARIO_TEXTS, Sentence, build_sentence
from .baseline import build_baseline_panel
from .encoding import build_encoding_panel
from .future import build_future_panel
from .readouts import build_code_listing, build_scores_panel
from .scaling import build_scaling_panel
from .selection import build_selection_panel
from .windows import build_windows_panel

#: Each builder takes the leak's scenario, its evaluation and its setting.
MECHANISM_BUILDERS: dict[str, Callable[[Any, Any, Any], Panel]] = {
    "selection": build_selection_panel,
    "future": build_future_panel,
    "encoding": build_encoding_panel,
    "scaling": build_scaling_panel,
    "windows": build_windows_panel,
    "baseline": build_baseline_panel,
}


@dataclass(frozen=True)
class ScenarioView:
    """The scenario-specific parts of the scene: the sentence and the main panel."""

    sentence: Sentence
    mechanism_panel: Panel


def build_scene(state: LeakageState) -> Scene:
    view, result = _build_scenario_view(state), evaluate_scenario(state).result
    text = SCENARIO_TEXTS[state.leak]
    leaky_code, honest_code = text.format_code(get_setting(state))
    titles = {leak: scenario_text.title for leak, scenario_text in SCENARIO_TEXTS.items()}
    return Scene(
        QUESTION,
        view.sentence,
        [
            [view.mechanism_panel, build_scores_panel(result, text.reference_label)],
            [
                build_code_listing("leaky", "With the leak", leaky_code, result.leaky),
                build_code_listing("honest", "Mended", honest_code, result.honest),
            ],
        ],
        [
            Options("leak", "The leak", titles),
            state.reseed("New split" if state.leak == "scaling" else "New sample"),
        ],
        f"{text.note} Bars are rough 95% intervals.",
    )


@cached(keep=32)
def _build_scenario_view(state: LeakageState) -> ScenarioView:
    build_panel = MECHANISM_BUILDERS[state.leak]
    panel = build_panel(get_scenario(state), evaluate_scenario(state), get_setting(state))
    return ScenarioView(build_sentence(state), panel)
