"""The axes of each scenario. They are fixed, so that a shift moves the marks and not the scale."""

from dataclasses import dataclass

from ....scene import Axis, percent


@dataclass(frozen=True)
class ScenarioAxes:
    """The axes of the sample panel, and the y axis of each timeline."""

    x: Axis
    y: Axis
    input_mean: Axis
    outcome_mean: Axis
    error: Axis


AXES = {
    "outreach": ScenarioAxes(
        x=Axis(0, 30, "Distance to the clinic (km)", grid=False),
        y=Axis(-0.57, 1.3, "Chance of signing up", ticks=[0, 0.5, 1], form=percent),
        input_mean=Axis(0, 25, ticks=[0, 10, 20]),
        outcome_mean=Axis(0, 1, ticks=[0, 0.5, 1], form=percent),
        error=Axis(0.13, 0.35, ticks=[0.1, 0.2, 0.3, 0.4]),
    ),
    "depot": ScenarioAxes(
        x=Axis(0, 135, "Parcels confirmed the evening before", grid=False),
        y=Axis(0, 220, "Parcels that arrive"),
        input_mean=Axis(15, 125, ticks=[50, 100]),
        outcome_mean=Axis(25, 185, ticks=[50, 100, 150]),
        error=Axis(0, 60, ticks=[0, 25, 50, 75, 100]),
    ),
}
