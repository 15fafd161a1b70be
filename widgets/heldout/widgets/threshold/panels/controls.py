"""The controls for the goal, its targets and the simulated cases."""

from ....scene import Control, Entry, Options, Slider, count, number, percent
from ..model import GOAL_BY_TARGET, ThresholdState, get_cases
from ..text import GOAL_LABELS

RATE_STOPS = [percentage / 100 for percentage in (*range(5, 100, 5), 99, 100)]
PREVALENCE_STOPS = [
    percentage / 100 for percentage in (1, 2, 4, 7, *range(10, 55, 5), 60, 70, 80, 90)
]
QUALITY_STOPS = [percentage / 100 for percentage in (*range(50, 100, 2), 99)]
COST_STOPS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100]
CAPACITY_STOPS = [digit * 10**power for power in range(9) for digit in (1, 2, 3, 4, 5, 6, 8)]


def build_controls(state: ThresholdState) -> list[Control]:
    goal_controls: list[Control] = [
        Options("goal", "Choose the threshold", GOAL_LABELS),
        *_build_target_sliders(state),
    ]
    if not get_cases(state).is_simulated:
        return [Entry("threshold", "Threshold"), *goal_controls]
    return [
        *goal_controls,
        Slider("prevalence", "Share who are positive", PREVALENCE_STOPS, percent(state.prevalence)),
        Slider("quality", "Model's long-run AUC", QUALITY_STOPS, number(state.quality, 2)),
        state.reseed(),
    ]


def _build_target_sliders(state: ThresholdState) -> list[Slider]:
    """Return the current goal's sliders, and any that ``controls=`` selects without "goal".

    Such a slider is the only way to select its goal again after the threshold has been dragged.
    """
    row_count = len(get_cases(state).ranking)
    capacity_stops = [*(stop for stop in CAPACITY_STOPS if stop < row_count), row_count]
    sliders = [
        Slider("min_recall", "Recall at least", RATE_STOPS, percent(state.min_recall)),
        Slider("min_precision", "Precision at least", RATE_STOPS, percent(state.min_precision)),
        Slider("capacity", "Capacity", capacity_stops, count(state.capacity)),
        Slider("miss_cost", "Cost of a miss", COST_STOPS, count(state.miss_cost)),
        Slider(
            "false_alarm_cost", "Cost of a false alarm", COST_STOPS, count(state.false_alarm_cost)
        ),
    ]
    return [
        slider
        for slider in sliders
        if GOAL_BY_TARGET[slider.name] == state.goal
        or state.offers_only(slider.name, without="goal")
    ]
