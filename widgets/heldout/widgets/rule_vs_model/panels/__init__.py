"""The scene and the controls of `RuleVsModel`."""

from ....scene import Button, Control, Options, Scene, Slider, Stack, count
from ..model import (
    RuleVsModelState,
    get_accuracies,
    get_case_features,
    get_selected_model,
    get_written_rule,
)
from ..text import QUESTION, SHORT_MODEL_LABELS, build_note, build_sentence
from .learned import build_learned_panel
from .readouts import build_accuracy_panel, build_case_tiles, build_model_notes
from .written import build_written_panel

SAMPLE_SIZES = [5, 10, 20, 30, 50, 70, 100, 150, 200]


def build_scene(state: RuleVsModelState) -> Scene:
    accuracies, model = get_accuracies(state), get_selected_model(state)
    scatter_panels = [
        build_written_panel(state, accuracies["written"].train),
        build_learned_panel(state),
    ]
    case_tiles = build_case_tiles(get_written_rule(state), model, get_case_features(state))
    readouts = [
        build_accuracy_panel(accuracies, state.model),
        Stack("answers", [case_tiles, build_model_notes(model)], min_width=22),
    ]
    has_one_scatter_panel = state.shows("written") != state.shows("learned")
    return Scene(
        QUESTION,
        build_sentence(state, accuracies["written"], accuracies[state.model]),
        [[*scatter_panels, Stack("beside", readouts, min_width=22)]]
        if has_one_scatter_panel
        else [scatter_panels, readouts],
        _build_controls(state),
        build_note(state),
    )


def _build_controls(state: RuleVsModelState) -> list[Control]:
    hyperparameter_sliders = {
        "knn": Slider("n_neighbors", "Neighbours", range(1, 26, 2), str(state.n_neighbors)),
        "tree": Slider("max_depth", "Depth", range(1, 9), str(state.max_depth)),
    }
    # With n_samples=0 the added households are the whole training set, so undo keeps them.
    undo_changes = {"added": () if state.n_samples else state.added, "moved": ()}
    can_undo = undo_changes != {"added": state.added, "moved": state.moved}
    return [
        Options("model", "Model family", SHORT_MODEL_LABELS),
        *(
            slider
            for model_name, slider in hyperparameter_sliders.items()
            if model_name == state.model or state.offers_only(slider.name, without="model")
        ),
        Slider("n_samples", "Examples", SAMPLE_SIZES, count(state.n_samples)),
        Options("adding", "A click adds", {"yes": "● Yes", "no": "■ No"}),
        Button("undo", "Undo edits", undo_changes if can_undo else {}),
        state.reseed(),
    ]
