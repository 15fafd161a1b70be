"""Scaling: one feature's standardised axis, fitted on all rows and on the training rows."""

import numpy as np

from ....scene import (
    Axis,
    Handle,
    Labels,
    Mark,
    Panel,
    Points,
    Segments,
    number,
    rule,
    stack_levels,
)
from ..model.preprocessing import ScalingEvaluation, ScalingScenario
from .mechanism import build_mechanism_panel, build_procedure_heading, get_procedure_style

OUTLIER_STOPS = list(range(21))
X_AXIS = Axis(4, 49, "Mean radius of the nuclei, one of 30 columns", grid=False)
Y_AXIS = Axis(-19, 12.5, ticks=())
BIN_WIDTH = 0.7
Z_SCORE_TICKS = np.arange(-2, 5)
LEAKY_AXIS_Y, HONEST_AXIS_Y = -11, -14.5


def build_scaling_panel(
    scenario: ScalingScenario, _evaluation: ScalingEvaluation, outlier: float
) -> Panel:
    radii, (train, _) = scenario.add_outlier(outlier)[:, 0], scenario.folds[0]
    marks: list[Mark | Handle] = [*_build_dot_plots(scenario)]
    alt, tick_positions = "Two rulers over the mean radius.", {}
    for procedure, fitted_radii, subset_name, y, direction in [
        ("leaky", radii, "all", LEAKY_AXIS_Y, 1),
        ("honest", radii[train], "training", HONEST_AXIS_Y, -1),
    ]:
        mean, std = fitted_radii.mean(), fitted_radii.std()
        tick_positions[procedure] = x = mean + Z_SCORE_TICKS * std
        tick_end_y, style = y + 0.7 * direction, get_procedure_style(procedure)
        tick_labels = list(map(number, Z_SCORE_TICKS.tolist()))
        summary = f"mean {number(mean, 2)}, SD {number(std, 2)}"
        marks += [
            Segments(x[0], y, x[-1], y, width=2.5, **style),
            Segments(x, y, x, tick_end_y, width=2.5, **style),
            Labels(
                x, tick_end_y, tick_labels, dy=0.55 * direction, size=0.76, dodge=False, **style
            ),
            build_procedure_heading(y, procedure, f"{subset_name} rows"),
            Labels(X_AXIS.high, y, summary, anchor="end", dy=1.2 * direction, **style),
        ]
        alt += f" From {subset_name} rows: {summary}."
    leaky_x, honest_x = tick_positions["leaky"], tick_positions["honest"]
    original_radius = float(scenario.dataset.X[scenario.outlier_row, 0])
    outlier_radius = original_radius + outlier
    marks += [
        Segments(leaky_x, LEAKY_AXIS_Y, honest_x, HONEST_AXIS_Y, role="muted", width=1),
        Labels(outlier_radius, -0.7, "drag this one", dy=-1.6, bold=True, hint=True),
        Handle(
            "outlier",
            "Radius of one validation mass",
            OUTLIER_STOPS,
            number(outlier_radius, 1),
            x=outlier_radius,
            y=-0.7,
            at_x=original_radius + np.array(OUTLIER_STOPS),
            role="validation",
        ),
    ]
    title = "Validation rows nudge the scaler's ruler, but no label gets through"
    return build_mechanism_panel(X_AXIS, Y_AXIS, marks, title, alt)


def _build_dot_plots(scenario: ScalingScenario) -> list[Mark]:
    """Plot every sixth row of the first fold: training above y = 0, and validation below."""
    train, validation = scenario.folds[0]
    validation = validation[validation != scenario.outlier_row]
    marks: list[Mark] = [rule(y=0, role="noise", width=1)]
    for rows, role, label, tags, direction in [
        (train, "train", "training rows", "leaky honest", 1),
        (validation, "validation", "validation rows", "leaky", -1),
    ]:
        x = scenario.dataset.X[rows[::6], 0]
        y = direction * (stack_levels(x, BIN_WIDTH) + 0.7)
        marks += [
            Points(x, y, size=5, role=role, fit=(BIN_WIDTH, 1), tags=tags),
            Labels(X_AXIS.high, 2.2 * direction, label, anchor="end", role=role),
        ]
    return marks
