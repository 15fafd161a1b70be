"""The scene of `ThresholdExplorer`."""

from dataclasses import replace

from ....scene import Block, Scene
from .. import text
from ..model import ThresholdState
from .cases import build_cases_panel
from .controls import build_controls
from .curves import build_precision_recall_panel, build_roc_panel
from .readouts import build_confusion_matrix, build_metric_tiles


def build_scene(state: ThresholdState) -> Scene:
    result, labels = state.compute(), text.get_labels(state)
    threshold_text = text.format_threshold(state)
    top_row: list[Block] = [
        build_cases_panel(state, result, threshold_text),
        build_confusion_matrix(result, labels),
    ]
    bottom_row: list[Block] = [
        build_metric_tiles(result, labels),
        build_precision_recall_panel(state, result, threshold_text),
        build_roc_panel(state, result, threshold_text),
    ]
    rows = [top_row, bottom_row]
    # A single curve shares the cases' row, because a row of its own would be too wide for it.
    if set(state.selected_panels or ()) in ({"cases", "roc"}, {"cases", "precision_recall"}):
        rows = [top_row + [replace(block, weight=1.5) for block in bottom_row]]
    return Scene(
        text.QUESTION,
        text.build_sentence(state, result),
        rows,
        build_controls(state),
        text.format_note(state, result),
    )
