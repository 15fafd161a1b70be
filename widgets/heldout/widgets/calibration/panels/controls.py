"""The controls for the recalibration method, the binning and the simulated sample sizes."""

from ....scene import Control, Options, Slider, count
from ..model import CalibrationState, can_repair, get_forecasts
from ..text import REPAIR_LABELS, STRATEGY_LABELS

BIN_COUNT_STOPS = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30]
ROW_COUNT_STOPS = [50, 100, 200, 300, 500, 1000, 2000, 5000]


def build_controls(state: CalibrationState) -> list[Control]:
    controls: list[Control] = []
    if can_repair(state):
        controls.append(Options("repair", "Repair", REPAIR_LABELS))
    controls.append(Slider("n_bins", "Bins", BIN_COUNT_STOPS, count(state.n_bins)))
    controls.append(Options("strategy", "Bins of equal", STRATEGY_LABELS))
    if not get_forecasts(state).is_simulated:
        return controls
    # The n_repair slider replaces the n_samples slider, so that the controls keep their height.
    if state.repair != "none" or state.offers_only("n_repair", without="repair"):
        controls.append(
            Slider("n_repair", "Rows for the repair", ROW_COUNT_STOPS, count(state.n_repair))
        )
    if state.repair == "none" or "n_samples" in (state.selected_controls or ()):
        controls.append(
            Slider("n_samples", "Rows to score", ROW_COUNT_STOPS, count(state.n_samples))
        )
    return [*controls, state.reseed()]
