"""The two built-in scenarios: how their rows are simulated, and how a model of them is scored."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...datasets import depot
from ...stats.logistic_regression import fit_logistic_regression, logistic
from ...validation import Array

#: The inputs and the outcomes of one month.
type Sample = tuple[Array, Array]
type Predictor = Callable[[ArrayLike], Array]


@dataclass(frozen=True)
class ShiftSizes:
    """The shift magnitudes that the handle offers, and the preset that the trait ``shift`` sets."""

    stops: list[float]
    preset: float


class Scenario(ABC):
    """A data-generating process that can shift, with its model and loss function."""

    input_shifts: ShiftSizes
    relationship_shifts: ShiftSizes
    #: The mean input before any shift.
    mean_input: float
    max_outcome: float
    is_binary: bool

    @abstractmethod
    def sample_month(
        self, rng: np.random.Generator, input_shift: float, relationship_shift: float
    ) -> Sample:
        """Simulate the rows of one month under the given shifts."""

    @abstractmethod
    def compute_true_mean(self, x: ArrayLike, relationship_shift: float) -> Array:
        """Return the expected outcome at each input in ``x``."""

    @abstractmethod
    def fit_predictor(self, x: Array, y: Array) -> Predictor:
        """Fit the scenario's model, and return its prediction function."""

    @abstractmethod
    def compute_losses(self, y_true: Array, y_pred: ArrayLike) -> Array:
        """Return the loss of each row."""


class OutreachScenario(Scenario):
    """Classification: P(sign-up) falls with distance, then rises outside the training range."""

    input_shifts = ShiftSizes([float(distance) for distance in range(13)], preset=5.0)
    relationship_shifts = ShiftSizes([step / 5 for step in range(-15, 7)], preset=-2.0)
    mean_input = 9
    max_outcome = 1.0
    is_binary = True

    def sample_month(
        self, rng: np.random.Generator, input_shift: float, relationship_shift: float
    ) -> Sample:
        distances = rng.uniform(1, 17, 150) + input_shift
        probabilities = self.compute_true_mean(distances, relationship_shift)
        return distances, (rng.random(len(distances)) < probabilities).astype(float)

    def compute_true_mean(self, x: ArrayLike, relationship_shift: float) -> Array:
        distances = np.asarray(x, dtype=float)
        mobile_clinic_effect = 0.6 * np.maximum(distances - 20, 0)
        return logistic(1.8 + relationship_shift - 0.2 * distances + mobile_clinic_effect)

    def fit_predictor(self, x: Array, y: Array) -> Predictor:
        intercept, slope = fit_logistic_regression(x, y)
        return lambda distances: logistic(intercept + slope * np.asarray(distances))

    def compute_losses(self, y_true: Array, y_pred: ArrayLike) -> Array:
        return (y_true - y_pred) ** 2


class DepotScenario(Scenario):
    """Regression: the daily parcel total is modelled as the confirmed count plus an offset."""

    input_shifts = ShiftSizes([float(parcels) for parcels in range(-30, 50, 5)], preset=30.0)
    relationship_shifts = ShiftSizes([float(parcels) for parcels in range(0, 55, 5)], preset=35.0)
    mean_input = 60
    max_outcome = math.inf
    is_binary = False

    def sample_month(
        self, rng: np.random.Generator, input_shift: float, relationship_shift: float
    ) -> Sample:
        days = depot(30, random_state=rng)
        return days["confirmed"] + input_shift, days["total"] + input_shift + relationship_shift

    def compute_true_mean(self, x: ArrayLike, relationship_shift: float) -> Array:
        day = depot(1)
        return np.asarray(x) + (day["true_mean"] - day["confirmed"]) + relationship_shift

    def fit_predictor(self, x: Array, y: Array) -> Predictor:
        offset = np.median(y - x)
        return lambda confirmed: np.asarray(confirmed) + offset

    def compute_losses(self, y_true: Array, y_pred: ArrayLike) -> Array:
        return abs(y_true - y_pred)


SCENARIOS: dict[str, Scenario] = {"outreach": OutreachScenario(), "depot": DepotScenario()}
