"""The panels that plot the two monitors and the error against the month."""

from dataclasses import dataclass, replace

from ....explorer import cached
from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Points, Rects, band, rule
from ....validation import Array
from ..model import MONTH_COUNT, ShiftResult, ShiftState
from ..text import LABELS
from .axes import AXES

MONTHS = list(range(1, MONTH_COUNT + 1))
MONTH_AXIS = Axis(0.5, MONTH_COUNT + 0.5, ticks={1: "month 1", 12: "12", 24: "24"}, grid=False)


@dataclass(frozen=True)
class Timeline:
    """A panel without its handle, with the series that the handle follows."""

    panel: Panel
    values: Array
    is_alarm: Array


def build_timeline_panels(state: ShiftState) -> list[Panel]:
    return [add_month_handle(timeline, state.month) for timeline in get_timelines(state)]


def add_month_handle(timeline: Timeline, month: int) -> Panel:
    handle = Handle(
        "month",
        "Month",
        MONTHS,
        f"month {month}",
        x=month,
        y=timeline.values[month - 1],
        at_x=MONTHS,
        role="bad" if timeline.is_alarm[month - 1] else "ink",
    )
    cursor = rule(x=month, role="muted", width=1)
    return replace(timeline.panel, marks=[cursor, *timeline.panel.marks, handle])


@cached()
def get_timelines(state: ShiftState) -> list[Timeline]:
    """Return the input, outcome and error timelines, which do not depend on ``month``."""
    builders = [build_input_timeline, build_outcome_timeline, build_error_timeline]
    return [build_timeline(state, state.compute()) for build_timeline in builders]


def build_input_timeline(state: ShiftState, result: ShiftResult) -> Timeline:
    values, is_alarm = result.input_mean, result.input_alarm
    marks = [
        band(result.month, result.input_low, result.input_high, role="train", alpha=0.16),
        *build_monitor_marks(result.month, values, is_alarm),
        build_series_label(result.input_low, "as in training", "train", dy=-0.7),
    ]
    title = f"No labels: {LABELS[state.story].input_name}"
    alt = f"The input monitor sounds in {is_alarm.sum()} of {MONTH_COUNT} months."
    panel = build_panel(state, "inputs", AXES[state.story].input_mean, marks, title, alt)
    return Timeline(panel, values, is_alarm)


def build_outcome_timeline(state: ShiftState, result: ShiftResult) -> Timeline:
    values, is_alarm = result.observed, result.outcome_alarm
    marks = [
        Line(result.month, result.predicted, role="model", width=1.5, tags="model"),
        band(result.month, result.observed_low, result.observed_high, role="model", alpha=0.16),
        *build_monitor_marks(result.month, values, is_alarm),
        build_series_label(result.observed_high, "as predicted", "model", dy=0.7),
    ]
    title = f"With labels: {LABELS[state.story].outcome_name}"
    alt = f"Outcomes stray from the predictions in {is_alarm.sum()} of {MONTH_COUNT} months."
    panel = build_panel(state, "calibration", AXES[state.story].outcome_mean, marks, title, alt)
    return Timeline(panel, values, is_alarm)


def build_error_timeline(state: ShiftState, result: ShiftResult) -> Timeline:
    months, baseline_error = result.month, result.baseline_error
    marks: list[Mark] = [
        band(months, result.error_low, result.error_high, role="model", alpha=0.14),
        Line(months, baseline_error, role="baseline", dash=True, width=1.75, tags="baseline"),
        Line(months, result.error, role="model", tags="model"),
        build_series_label(baseline_error, "baseline", "baseline", dy=0.9),
        build_series_label(result.error_low, "model", "model", dy=-0.6),
    ]
    if state.retrain_month:
        branch_index = max(state.retrain_month - 2, 0)  # The last month before retraining.
        frozen_error = result.frozen_error[branch_index:]
        marks += [
            Line(months[branch_index:], frozen_error, role="model", alpha=0.45, width=1.25),
            Labels(EDGE, frozen_error.max(), "if frozen", anchor="end", dy=0.7, role="model"),
        ]
    axis = AXES[state.story].error
    low = min(axis.low, result.error_low.min(), baseline_error.min())
    high = max(axis.high, result.error_high.max(), baseline_error.max(), result.frozen_error.max())
    is_alarm = result.error >= baseline_error
    title = f"With labels: {LABELS[state.story].error_name}"
    alt = f"The model does no better than the baseline in {is_alarm.sum()} of {MONTH_COUNT} months."
    panel = build_panel(state, "error", replace(axis, low=low, high=high), marks, title, alt)
    return Timeline(panel, result.error, is_alarm)


def build_panel(
    state: ShiftState, name: str, y_axis: Axis, marks: list[Mark], title: str, alt: str
) -> Panel:
    """Return a panel with ``marks`` drawn over the markers of the shift and the retraining."""
    event_marks: list[Mark] = []
    if state.shift != "none":
        x = state.start - 0.5
        event_marks += [
            Rects(x, EDGE, -EDGE, EDGE, role="ink", alpha=0.045),
            Labels(x, EDGE, "shift", anchor="start", dx=0.3, dy=-0.7, role="muted"),
        ]
    if state.retrain_month:
        x = state.retrain_month - 0.5
        event_marks += [
            rule(x=x, role="train", dash=True),
            Labels(x, EDGE, "refit", anchor="end", dx=-0.3, dy=-0.7, role="train"),
        ]
    return Panel(name, MONTH_AXIS, y_axis, event_marks + marks, title=title, alt=alt, height=10.5)


def build_monitor_marks(months: Array, values: Array, is_alarm: Array) -> list[Mark]:
    return [
        Line(months, values, role="ink", width=1.25),
        Points(months[~is_alarm], values[~is_alarm], size=2.5),
        Points(
            months[is_alarm], values[is_alarm], size=4, role="bad", shape="diamond", tags="alarm"
        ),
    ]


def build_series_label(values: Array, text: str, role: str, dy: float) -> Labels:
    """Label a series at its left end, at the mean height of the months that the text spans."""
    return Labels(1, values[:6].mean(), text, anchor="start", dy=dy, role=role)
