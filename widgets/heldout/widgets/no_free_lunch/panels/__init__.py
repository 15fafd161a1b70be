"""The scene of `NoFreeLunch`: its layout and controls."""

from ....scene import Options, Scene, Stack, Toggle
from .. import text
from ..data import NAMED_RULES
from ..model import NoFreeLunchState
from .evidence import build_labels_panel, build_learners_panel
from .functions import build_functions_panel


def build_scene(state: NoFreeLunchState) -> Scene:
    result = state.compute()
    evidence = [build_labels_panel(result, state.rule), build_learners_panel(result)]
    row = [
        Stack("evidence", evidence, weight=1.15, min_width=24),
        build_functions_panel(result, state.rule, state.simple),
    ]
    rule_names = NAMED_RULES | {state.rule: NAMED_RULES.get(state.rule, "Your own")}
    return Scene(
        text.QUESTION,
        text.build_sentence(state, result),
        [row],
        [Toggle("simple", "Assume a simple function"), Options("rule", "Hidden rule", rule_names)],
        text.build_note(state),
    )
