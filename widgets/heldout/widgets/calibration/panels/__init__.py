"""The scene of `CalibrationExplorer`."""

from ....scene import Block, Scene, Stack
from .. import text
from ..model import (
    CalibrationState,
    evaluate_original,
    evaluate_repaired,
    get_forecasts,
    get_repair_if_ready,
)
from ..model.bins import find_bin_index
from .cases import build_cases_panel
from .controls import build_controls
from .reliability import build_reliability_panel, build_repair_panel
from .scores import build_score_tiles, build_sweep_panel


def build_scene(state: CalibrationState) -> Scene:
    # While the calibrators are being fitted, the scene shows the original forecasts.
    repair = get_repair_if_ready(state)
    forecasts = get_forecasts(state) if repair is None else repair.forecasts
    result = evaluate_original(state) if repair is None else evaluate_repaired(state)
    bin_index = find_bin_index(result, state.probability)
    diagram = build_reliability_panel(state, result, bin_index, is_repaired=repair is not None)
    details: list[Block] = [build_score_tiles(result)]
    if forecasts.is_simulated:
        details.append(build_sweep_panel(state))
    if state.repair != "none":
        details.append(
            build_repair_panel(state.repair, [] if repair is None else repair.calibrators)
        )
    rows: list[list[Block]]
    # If "cases" is hidden, the details fill its column, so that the diagram is not stretched.
    if state.shows("reliability") and not state.shows("cases"):
        rows = [[diagram, Stack("beside", details)]]
    else:
        rows = [[diagram, build_cases_panel(state, forecasts, result, bin_index)], details]
    return Scene(
        text.QUESTION,
        text.build_sentence(result, bin_index, text.get_labels(forecasts)),
        rows,
        build_controls(state),
        text.format_note(state, result, repair),
    )
