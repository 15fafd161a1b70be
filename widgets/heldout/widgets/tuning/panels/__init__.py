"""The scene of `TuningExplorer`."""

from ....explorer import cached
from ....scene import Button, Control, Options, Scene
from ..model import (
    TuningState,
    cross_validate_candidates,
    evaluate_locked_candidates,
    find_best_index,
    get_search,
    get_visible_indices,
)
from ..text import MODEL_FILTER_LABELS, QUESTION, build_note, build_sentence
from .curve import CurvePanelBuilder
from .readouts import build_score_tiles, build_test_panel


def build_scene(state: TuningState) -> Scene:
    search, choice = get_search(state), state.choice
    trials = cross_validate_candidates.if_ready(state)
    evaluations = (evaluate_locked_candidates.if_ready(state) if state.looks else None) or {}
    is_scored = trials is not None
    selected_trial = trials[choice] if trials else None
    return Scene(
        QUESTION,
        build_sentence(search, choice, selected_trial, evaluations),
        [
            [_get_curve_builder(state, is_scored).build_panel(choice, evaluations)],
            [
                build_score_tiles(search, choice, selected_trial, evaluations),
                build_test_panel(search, choice, evaluations),
            ],
        ],
        _build_controls(state, is_scored),
        build_note(search, choice, evaluations),
    )


@cached(keep=8)
def _get_curve_builder(state: TuningState, is_scored: bool) -> CurvePanelBuilder:
    search, indices = get_search(state), get_visible_indices(state)
    if not is_scored:
        return CurvePanelBuilder(search, indices)
    trials = cross_validate_candidates(state)
    return CurvePanelBuilder(search, indices, trials, find_best_index(state))


def _build_controls(state: TuningState, is_scored: bool) -> list[Control]:
    """Return the controls. A button with no changes is disabled."""
    best_index = find_best_index(state) if is_scored else None
    best_changes = {} if best_index in (None, state.choice) else {"choice": best_index}
    can_lock = is_scored and state.choice not in state.looks
    lock_changes = {"looks": (*state.looks, state.choice)} if can_lock else {}
    lock_label = "Look again" if state.looks else "Lock and test"
    buttons: list[Control] = [
        Button("best", "Go to the best", best_changes),
        Button("looks", lock_label, lock_changes, primary=not state.looks),
    ]
    if not get_search(state).is_simulated:
        return buttons
    return [Options("models", "Models", MODEL_FILTER_LABELS), *buttons, state.reseed()]
