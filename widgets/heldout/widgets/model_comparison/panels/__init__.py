"""The scene of `ModelComparison`."""

from ....explorer import cached
from ....scene import Control, Options, Scene, Slider, number
from .. import text
from ..model import ComparisonState, compute_result, get_predictions
from .details import build_cases_panel, build_curves_panel
from .intervals import build_difference_panel, build_scores_panel
from .size import build_size_panel

DIFFERENCE_STOPS = [points / 100 for points in range(11)]
CORRELATION_STOPS = [0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]


def build_scene(state: ComparisonState) -> Scene:
    data, result = get_predictions(state), compute_result(state)
    details = [build_size_panel(state), build_cases_panel(state), build_curves_panel(state)]
    return Scene(
        data.labels.title,
        text.build_sentence(data, result),
        [
            [build_difference_panel(state), build_scores_panel(state)],
            [panel for panel in details if panel is not None],
        ],
        _build_controls(state),
        _get_note(state),
    )


@cached()
def _get_note(state: ComparisonState) -> str:
    """Return the footnote. It is cached, because it scans ``groups`` and ``times``."""
    return text.format_note(get_predictions(state), compute_result(state))


def _build_controls(state: ComparisonState) -> list[Control]:
    if not get_predictions(state).is_simulated:
        names = text.get_display_names(compute_result(state))
        return [Options("first", "Compare", names), Options("second", "With", names)]
    difference_text = f"{number(100 * state.true_difference)} points"
    correlation_text = number(state.correlation, 2)
    return [
        Slider("true_difference", "True difference", DIFFERENCE_STOPS, difference_text),
        Slider("correlation", "Correlation", CORRELATION_STOPS, correlation_text),
        state.reseed("New test set"),
    ]
