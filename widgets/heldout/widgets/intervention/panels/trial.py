"""The panels of the "trial" scenario: the estimated effect, and the balance of the confounder."""

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Block,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Tile,
    Tiles,
    band,
    percent,
    rule,
    stack_levels,
)
from ..data import TrialStudents
from ..model import InterventionState, get_trial_students
from ..model.trial import TrialResult, evaluate_trial
from ..text import format_interval, format_signed
from .causal_diagram import build_causal_diagram

FRACTION_STOPS = [index / 20 for index in range(21)]
FRACTION_AXIS = Axis(0, 1, "Students whose place is decided by lot", form=percent, grid=False)
DIFFERENCE_AXIS = Axis(-11, 32, "Attenders' mean mark minus the others'")
MOTIVATION_AXIS = Axis(
    -3.2,
    3.2,
    "Motivation, which a real study cannot see",
    ticks={-2: "low", 0: "average", 2: "high"},
    grid=False,
)
STACK_AXIS = Axis(-15, 15, ticks=())
#: The width of a point in the dot plot, in units of motivation.
POINT_SPACING = 0.17


def build_rows(state: InterventionState, result: TrialResult) -> list[list[Block]]:
    students = get_trial_students(state)
    cut_label = "the lot" if result.by_lot == 1 else ""
    diagram = build_causal_diagram(
        "causes", "Attends", has_effect=result.effect != 0, cut_label=cut_label
    )
    return [
        [_build_estimate_panel(state, result), _build_balance_panel(students, result)],
        [diagram, _build_tiles(students)],
    ]


def _build_tiles(students: TrialStudents) -> Tiles:
    results = {
        "When all choose": evaluate_trial(students, 0),
        "In a randomised trial": evaluate_trial(students, 1),
    }
    tiles = [
        Tile(
            label,
            format_signed(result.estimate),
            format_interval(result.estimate_interval),
            role="model",
        )
        for label, result in results.items()
    ]
    effect_text = format_signed(students.effect)
    tiles.append(Tile("True effect", effect_text, "known, as this is simulated", role="good"))
    return Tiles("numbers", tiles, weight=1.6, min_width=24)


@cached()
def _build_estimate_curve(state: InterventionState) -> list[Mark]:
    """Plot the estimated effect at each of `FRACTION_STOPS`, and the true effect."""
    students = get_trial_students(state)
    results = [evaluate_trial(students, fraction) for fraction in FRACTION_STOPS]
    low, high = np.transpose([result.estimate_interval for result in results])
    label = f"true effect {format_signed(students.effect)}"
    return [
        band(FRACTION_STOPS, low, high, role="model", alpha=0.13),
        rule(y=students.effect, role="good", width=2.25, dash=True),
        Line(FRACTION_STOPS, [result.estimate for result in results], role="model"),
        Labels(0.2, students.effect, label, anchor="start", dy=-0.9, role="good", bold=True),
    ]


def _build_estimate_panel(state: InterventionState, result: TrialResult) -> Panel:
    x, y = result.by_lot, result.estimate
    fraction_text, estimate_text = percent(x), format_signed(y)
    is_label_right = x < 0.8
    marks: list[Mark | Handle] = [
        *_build_estimate_curve(state),
        Points(x, y, size=7, role="model"),
        Labels(
            x,
            y,
            estimate_text,
            anchor="start" if is_label_right else "end",
            dx=0.6 if is_label_right else -0.6,
            dy=1.2,
            role="model",
            bold=True,
            size=1.1,
        ),
        Handle("by_lot", "Share decided by lot", FRACTION_STOPS, f"{fraction_text} by lot", x=x),
    ]
    alt = (
        f"With {fraction_text} by lot the gap is {estimate_text} marks. "
        f"The true effect is {format_signed(result.effect)}."
    )
    title = "Drag from choice to chance"
    return Panel(
        "estimate",
        FRACTION_AXIS,
        DIFFERENCE_AXIS,
        marks,
        title=title,
        alt=alt,
        height=24,
        min_width=21,
    )


def _build_balance_panel(students: TrialStudents, result: TrialResult) -> Panel:
    """Draw a dot plot of motivation, with attendees above the axis and non-attendees below."""
    attends = students.compute_attendance(result.by_lot)
    x = students.motivation.clip(-3.1, 3.1)
    y = np.zeros(len(x))
    marks: list[Mark] = [rule(y=0, role="noise", width=1)]
    for mask, direction, role, label in [
        (attends, 1, "positive", "attend"),
        (~attends, -1, "negative", "do not"),
    ]:
        y[mask] = direction * (stack_levels(x[mask], POINT_SPACING) + 0.65)
        y *= min(1, 14.5 / np.abs(y).max())  # Compress stacks that would exceed the axis.
        mean, label_y = students.motivation[mask].mean(), 14 * direction
        marks += [
            Line([mean, mean], [0, label_y], role=role, width=2),
            Labels(mean, label_y, "mean", anchor="start", dx=0.4, role=role),
            Labels(-EDGE, label_y, f"{mask.sum()} {label}", anchor="start", role=role, bold=True),
        ]
    points = Points(
        x,
        y,
        size=5.5,
        role=np.where(attends, "positive", "negative"),
        tags=np.where(attends, "attends", "absent"),
        fit=(POINT_SPACING, 1),
        glide=True,
        key="students",
    )
    difference_text = format_signed(result.motivation_gap)
    alt = f"Attenders differ in motivation by {difference_text} standard deviations."
    title = "Are the two groups alike?"
    return Panel(
        "balance",
        MOTIVATION_AXIS,
        STACK_AXIS,
        [*marks, points],
        title=title,
        alt=alt,
        height=24,
        min_width=21,
    )
