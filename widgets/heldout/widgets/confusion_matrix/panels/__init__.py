"""The scene of `ConfusionMatrixExplorer`."""

from ....scene import Block, Control, Options, Scene, Slider, Toggle, count
from .. import text
from ..model import ConfusionMatrixState, get_predictions, get_selected_cell, list_rank_stops
from .cases import build_cases_block
from .charts import build_classes_panel, build_confusions_panel
from .matrix import build_matrix_panel, is_large_matrix
from .readouts import build_metric_tiles

TRAINING_SIZE_STOPS = [20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 900]


def build_scene(state: ConfusionMatrixState) -> Scene:
    top_row: list[Block] = [build_matrix_panel(state), build_classes_panel(state)]
    # A small matrix is annotated with counts, so it gets the bar chart only if panels= names it.
    if is_large_matrix(state) or "confusions" in (state.selected_panels or ()):
        top_row.insert(1, build_confusions_panel(state))
    return Scene(
        get_predictions(state).names.title or text.QUESTION,
        text.build_sentence(state),
        [top_row, [build_cases_block(state), build_metric_tiles(state)]],
        _build_controls(state),
        text.format_note(state),
    )


def _build_controls(state: ConfusionMatrixState) -> list[Control]:
    controls: list[Control] = []
    rank_stops = list_rank_stops(state)
    if len(rank_stops) > 1:
        cell_name = text.format_cell_name(state, get_selected_cell(state), max_length=10)
        controls.append(Slider("rank", "Largest confusions", rank_stops, cell_name))
    controls += [
        Options("normalize", "Normalise", text.NORMALIZE_LABELS),
        Options("order", "Order", text.ORDER_LABELS),
    ]
    if is_large_matrix(state):
        controls.append(Toggle("zoom", "Zoom to the selected classes"))
    if get_predictions(state).is_scenario:
        controls += [
            Slider("n_train", "Training images", TRAINING_SIZE_STOPS, count(state.n_train)),
            state.reseed("New split"),
        ]
    return controls
