"""The scene of `ShiftExplorer`: its layout, summary and controls."""

from functools import partial

from ....scene import (
    Button,
    Control,
    Notes,
    Options,
    Scene,
    Slider,
    Stack,
    Tile,
    Tiles,
    count,
    interval,
    number,
)
from ..model import SHIFT_KINDS, ShiftResult, ShiftState
from ..text import LABELS, QUESTION, build_note, build_sentence, describe_events
from .sample import build_sample_panel
from .timelines import MONTHS, build_timeline_panels

RAMP_STOPS = [1, 2, 4, 6, 8, 12, 16]


def build_scene(state: ShiftState) -> Scene:
    result = state.compute()
    return Scene(
        QUESTION,
        build_sentence(state, result),
        [
            [build_sample_panel(state), build_summary(state, result)],
            [*build_timeline_panels(state)],
        ],
        build_controls(state),
        build_note(state),
    )


def build_summary(state: ShiftState, result: ShiftResult) -> Stack:
    """Show the selected month's monitors and error, and the simulated events."""
    labels, index = LABELS[state.story], state.month - 1
    format_error, format_outcome = labels.format_error, labels.format_outcome
    format_input = partial(number, decimals=1)
    tiles = [
        build_monitor_tile(
            "Input monitor",
            result.input_alarm[index],
            f"mean {format_input(result.input_mean[index])}",
            interval(result.input_low[index], result.input_high[index], format_input),
        ),
        build_monitor_tile(
            "Outcome monitor",
            result.outcome_alarm[index],
            f"seen {format_outcome(result.observed[index])}",
            interval(result.observed_low[index], result.observed_high[index], format_outcome),
        ),
        Tile(
            "Model's error",
            format_error(result.error[index]),
            f"{interval(result.error_low[index], result.error_high[index], format_error)}\n"
            f"baseline: {format_error(result.baseline_error[index])}",
            role="model",
            lights="model gap baseline",
        ),
    ]
    events = Notes("events", describe_events(state))
    return Stack("summary", [Tiles("monitors", tiles), events], min_width=15)


def build_monitor_tile(label: str, is_alarm: bool, value_text: str, limits_text: str) -> Tile:
    status, role = ("Alarm", "bad") if is_alarm else ("Quiet", "good")
    detail = f"{value_text}; " + f"limits {limits_text}".replace(" ", "\N{NO-BREAK SPACE}")
    return Tile(label, status, detail, role=role, lights="alarm")


def build_controls(state: ShiftState) -> list[Control]:
    is_retraining_month = state.retrain_month == state.month
    return [
        Options("shift", "What shifts", {kind: kind.capitalize() for kind in SHIFT_KINDS}),
        Slider("month", "Month", MONTHS, count(state.month), play=True),
        Slider("ramp", "It takes", RAMP_STOPS, count(state.ramp, "month")),
        Options("story", "Story", {name: labels.title for name, labels in LABELS.items()}),
        Button(
            "retrain_month",
            "Stay frozen" if is_retraining_month else "Retrain now",
            {"retrain_month": 0 if is_retraining_month else state.month},
            primary=True,
        ),
        state.reseed(),
    ]
