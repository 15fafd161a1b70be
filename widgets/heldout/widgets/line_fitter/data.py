"""The rows that `LineFitter` shows: simulated sensor readings, or the user's data."""

from dataclasses import dataclass

import numpy as np

from ...datasets import sensor
from ...stats.intervals import SamplingDesign
from ...validation import Array

#: The default number of readings in each built-in scenario.
SAMPLE_SIZES = {"straight": 24, "curve": 100, "funnel": 100, "clusters": 100}


@dataclass(frozen=True)
class Quantity:
    """The name of a variable and its unit, which may be empty."""

    name: str
    unit: str = ""

    @property
    def squared_unit(self) -> str:
        if len(self.unit.split()) > 1:
            return f"({self.unit})²"
        return f"{self.unit}²" if self.unit else ""


@dataclass(frozen=True)
class RegressionData:
    """A target ``y`` with either a feature to fit a line to, or another model's predictions.

    Attributes
    ----------
    x : ndarray
        The feature if ``has_line``, or else the predictions.
    baseline : ndarray, optional
        The baseline prediction per row, or a single constant. None selects the mean of ``y``.
    design : SamplingDesign, optional
        None if the rows are independent.
    """

    x: Array
    y: Array
    x_quantity: Quantity
    y_quantity: Quantity
    baseline: Array | None = None
    design: SamplingDesign | None = None
    has_line: bool = True
    is_simulated: bool = False

    @property
    def slope_unit(self) -> str:
        x_unit, y_unit = self.x_quantity.unit, self.y_quantity.unit
        return f"{y_unit} per {x_unit or 'unit'}".strip() if x_unit or y_unit else ""


def simulate_readings(
    scenario: str, n_samples: int, noise: float, random_state: int
) -> RegressionData:
    """Simulate the force sensor. Every ``scenario`` but "straight" violates a model assumption."""
    readings = sensor(n_samples, noise=noise, random_state=random_state)
    force, true_mean = readings["force"], readings["true_mean"]
    errors = readings["volts"] - true_mean
    volts = {
        "straight": readings["volts"],
        "curve": true_mean + 0.15 - 0.018 * (force - 5) ** 2 + errors / 2,
        "funnel": true_mean + errors * (0.1 + force**2 / 40),
        "clusters": true_mean + 0.2 * (-1) ** np.arange(n_samples) + errors / 2,
    }[scenario]
    return RegressionData(
        force, volts, Quantity("Force", "N"), Quantity("Reading", "V"), is_simulated=True
    )
