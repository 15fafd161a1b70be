"""The panel with one month's rows, the true mean, the model, and a handle for each shift."""

import numpy as np

from ....scene import (
    EDGE,
    Handle,
    InteractiveMark,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    band,
    rule,
)
from ....validation import Array
from ..model import ShiftState, compute_shift_progress, get_deployed_model, get_models, get_samples
from ..text import LABELS
from .axes import AXES

#: The y coordinates up to which the dot plots of a binary outcome may extend.
POSITIVE_STACK_LIMIT, NEGATIVE_STACK_LIMIT = 1.32, -0.44


def build_sample_panel(state: ShiftState) -> Panel:
    scenario, labels, axes = state.scenario, LABELS[state.story], AXES[state.story]
    x, y = get_samples(state)[state.month]
    model = get_deployed_model(get_models(state), state.month)
    progress = compute_shift_progress(state.month, state.start, state.ramp)
    input_shift = state.input_shift * progress
    relationship_shift = state.relationship_shift * progress

    grid = np.linspace(axes.x.low, axes.x.high, 91)
    y_true, y_pred = scenario.compute_true_mean(grid, relationship_shift), model.predict(grid)
    train_low, train_high = model.x_train.min(), model.x_train.max()
    in_range = (grid >= x.min()) & (grid <= x.max())
    bottom, top = (0.0, 1.0) if scenario.is_binary else (-EDGE, EDGE)
    train_center = (train_low + train_high) / 2
    marks: list[Mark | InteractiveMark] = [
        Rects(train_low, train_high, bottom, top, role="train", alpha=0.07),
        Labels(train_center, top, "range of the training rows", dy=-0.9, role="train"),
        band(
            grid[in_range], y_true[in_range], y_pred[in_range], role="bad", alpha=0.16, tags="gap"
        ),
        rule(y=model.baseline, role="baseline", dash=True, tags="baseline"),
        Line(grid, y_true, role="truth", width=1.75),
        Line(grid, y_pred, role="model", width=3, tags="model"),
        *(build_dot_plots(x, y) if scenario.is_binary else build_scatter(x, y)),
    ]
    line_ends = [(y_pred[-1], "model"), (y_true[-1], "truth"), (model.baseline, "baseline")]
    for end_y, role in sorted(line_ends):
        marks.append(Labels(EDGE, end_y, role, anchor="start", dx=0.5, role=role, bold=True))
    if progress and state.offers("relationship_shift"):
        marks += build_relationship_handle(state, progress)
    if progress and state.offers("input_shift"):
        marks += build_input_handle(state, progress)
    return Panel(
        "world",
        axes.x,
        axes.y,
        marks,
        title=f"Month {state.month}: {len(x)} {labels.cases}",
        alt=f"The {labels.cases} of month {state.month}, with the true curve and the model's. "
        f"The inputs have moved by {labels.input_shift.format_size(input_shift)}, and the "
        f"relationship by {labels.relationship_shift.format_size(relationship_shift)}.",
        height=26,
        right=5,
        weight=3.1,
        min_width=24,
    )


def build_scatter(x: Array, y: Array) -> list[Mark]:
    return [Points(x, y, size=5, role="test", alpha=0.8, tags="cases", glide=True, key="days")]


def build_dot_plots(x: Array, y: Array) -> list[Mark]:
    """Stack the positive rows above the probability range, and the negative rows below it."""
    positive_x, negative_x = x[y == 1], x[y == 0]
    has_space_on_right = x.mean() < 15
    return [
        Labels(20, 1, "mobile clinic past 20 km", anchor="start", dy=-0.9, role="muted"),
        Points(positive_x, 1, size=5, role="positive", pile_to=POSITIVE_STACK_LIMIT, tags="cases"),
        Points(
            negative_x,
            0,
            size=5,
            role="negative",
            hollow=True,
            pile_to=NEGATIVE_STACK_LIMIT,
            tags="cases",
        ),
        Labels(
            EDGE if has_space_on_right else -EDGE,
            [1.15, -0.2],
            [f"{len(positive_x)} signed up", f"{len(negative_x)} did not"],
            anchor="end" if has_space_on_right else "start",
            role=["positive", "negative"],
            bold=True,
            dodge=False,
        ),
    ]


def build_relationship_handle(state: ShiftState, progress: float) -> list[Mark | InteractiveMark]:
    """Return a labelled handle that moves the true mean vertically."""
    scenario, stops = state.scenario, state.scenario.relationship_shifts.stops
    x, sizes = scenario.mean_input * 0.6, [state.relationship_shift, *stops]
    true_means = np.ravel([scenario.compute_true_mean(x, size * progress) for size in sizes])
    return [
        Labels(x, true_means[0], "↕ relationship", anchor="start", dx=1, dy=0.5, bold=True),
        Handle(
            "relationship_shift",
            "Shift of the relationship",
            stops,
            LABELS[state.story].relationship_shift.format_size(state.relationship_shift),
            x=x,
            y=true_means[0],
            at_x=np.full(len(stops), x),
            at_y=true_means[1:],
        ),
    ]


def build_input_handle(state: ShiftState, progress: float) -> list[Mark | InteractiveMark]:
    """Return a labelled handle that moves the rows horizontally."""
    scenario, y_axis = state.scenario, AXES[state.story].y
    stops, x = scenario.input_shifts.stops, scenario.mean_input + state.input_shift * progress
    y = 0.96 * y_axis.low + 0.04 * y_axis.high
    size_text = LABELS[state.story].input_shift.format_size(state.input_shift)
    return [
        Segments(scenario.mean_input, y, x, y, role="ink", dash=True),
        Labels(x, y, f"↔ inputs: {size_text}", anchor="start", dx=1.1, bold=True, dodge=False),
        Handle(
            "input_shift",
            "Shift of the inputs",
            stops,
            size_text,
            x=x,
            y=y,
            at_x=scenario.mean_input + np.array(stops) * progress,
            at_y=np.full(len(stops), y),
        ),
    ]
