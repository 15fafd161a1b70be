"""The dataset of each scenario. Simulated datasets include the counterfactual outcomes."""

import math
from dataclasses import dataclass

import numpy as np

from ... import datasets
from ...stats.logistic_regression import logistic, logit
from ...validation import Array

N_OBSERVED_STUDENTS = 80
N_TRIAL_STUDENTS = 200
N_HOUSEHOLDS = 120
N_DEPOT_DAYS = 40
MAX_HOURS = 10

#: The parcel counts of the single day that the campaign scenario uses as a worked example.
EXAMPLE_CONFIRMED, EXAMPLE_TOTAL = 50, 63
MAX_MOVED = EXAMPLE_TOTAL - EXAMPLE_CONFIRMED

#: An earnings cap, in thousands of dollars, that excludes no row.
MAX_EARNINGS_CAP = 160


@dataclass(frozen=True, eq=False)
class ObservedStudents:
    """Students with self-selected class hours. Each hour adds ``effect`` to the exam mark."""

    motivation: Array
    hours: Array
    marks_at_five_hours: Array
    effect: float

    @property
    def marks(self) -> Array:
        """The observed exam marks."""
        return self.compute_potential_marks(self.hours)

    def compute_potential_marks(self, hours: float | Array) -> Array:
        """Return each student's exam mark under an intervention that sets ``hours``."""
        return self.marks_at_five_hours + self.effect * (hours - 5)


def simulate_observed_students(effect: float, confounding: float, seed: int) -> ObservedStudents:
    """Simulate students whose motivation raises both their exam marks and their hours.

    ``confounding``, from 0 to 1, is the correlation of motivation with the propensity to attend.
    """
    rng = np.random.default_rng(seed)
    motivation, hours_noise, mark_noise = rng.normal(size=(3, N_OBSERVED_STUDENTS))
    propensity = confounding * motivation + math.sqrt(1 - confounding**2) * hours_noise
    return ObservedStudents(
        motivation=motivation,
        hours=MAX_HOURS * logistic(1.1 * propensity),
        marks_at_five_hours=58 + 8 * motivation + 3 * mark_noise,
        effect=effect,
    )


@dataclass(frozen=True, eq=False)
class TrialStudents:
    """Students, and whether each would attend a class by choice and by random assignment."""

    motivation: Array
    attends_by_choice: Array
    attends_by_assignment: Array
    untreated_marks: Array
    effect: float

    def compute_attendance(self, randomized_fraction: float) -> Array:
        """Return the attendance mask if ``randomized_fraction`` is assigned; others self-select."""
        n_students = len(self.motivation)
        is_randomized = np.arange(n_students) < round(n_students * randomized_fraction)
        return np.where(is_randomized, self.attends_by_assignment, self.attends_by_choice)


def simulate_trial_students(effect: float, seed: int) -> TrialStudents:
    """Simulate students for a treatment ``effect``. Motivation raises attendance and marks."""
    rng = np.random.default_rng(seed)
    motivation, mark_noise = rng.normal(size=(2, N_TRIAL_STUDENTS))
    return TrialStudents(
        motivation=motivation,
        attends_by_choice=rng.random(N_TRIAL_STUDENTS) < logistic(2.5 * motivation),
        attends_by_assignment=rng.permutation(N_TRIAL_STUDENTS) % 2 == 1,
        untreated_marks=55 + 8 * motivation + 3 * mark_noise,
        effect=effect,
    )


@dataclass(frozen=True, eq=False)
class Households:
    """Each household's sign-up probability without a call, and the uplift that a call adds.

    The ``order_by_*`` fields hold household indices in descending order of that quantity.
    """

    probability: Array
    uplift: Array
    order_by_probability: Array
    order_by_uplift: Array


def simulate_households(seed: int) -> Households:
    """Simulate households. A call adds a gamma-distributed effect to the sign-up log-odds."""
    rng = np.random.default_rng(seed)
    probability = datasets.outreach(N_HOUSEHOLDS, random_state=rng)["true_chance"]
    uplift = logistic(logit(probability) + rng.gamma(4, 0.3, N_HOUSEHOLDS)) - probability
    return Households(probability, uplift, np.argsort(-probability), np.argsort(-uplift))


@dataclass(frozen=True, eq=False)
class DepotDays:
    """For each day, the number of parcels confirmed in advance and the total that arrive."""

    confirmed: Array
    total: Array


def simulate_depot_days(seed: int) -> DepotDays:
    dataset = datasets.depot(N_DEPOT_DAYS, random_state=seed)
    return DepotDays(dataset["confirmed"], dataset["total"])


@dataclass(frozen=True)
class JobTrainingSamples:
    """The same trainees with two control groups: a randomized one, and survey respondents."""

    experimental: datasets.Dataset
    observational: datasets.Dataset


def load_job_training_samples() -> JobTrainingSamples:
    return JobTrainingSamples(datasets.job_training_trial(), datasets.job_training_observed())
