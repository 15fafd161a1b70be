"""A comparison of the regression slope with the causal effect, under confounding."""

import math
from dataclasses import dataclass

import numpy as np

from ....stats.intervals import Estimate, Interval, estimate_mean
from ....stats.intervals.adjustments import compute_t_interval
from ....validation import Array
from ..data import ObservedStudents


@dataclass(frozen=True)
class CommonCauseResult:
    """The expected exam mark given ``hours``, by observation and by intervention.

    Attributes
    ----------
    observed : float
        The prediction of the regression line at ``hours``.
    intervened : float
        The mean mark if every student's hours are set to ``hours``.
    mean_mark : float
        The mean mark without an intervention.
    slope, effect : float
        The fitted slope and the true causal effect, in marks per hour.
    """

    hours: float
    observed: float
    intervened: float
    mean_mark: float
    slope: float
    effect: float
    observed_interval: Interval
    intervened_interval: Interval
    slope_interval: Interval


@dataclass(frozen=True, eq=False)
class MarksRegression:
    """The least-squares line of exam marks on hours. ``coefficients`` is (slope, intercept)."""

    students: ObservedStudents
    coefficients: Array
    covariance: Array

    def estimate_linear_combination(self, *weights: float) -> Estimate:
        """Return the weighted sum of the coefficients, with Student's t interval."""
        value = float(self.coefficients @ weights)
        standard_error = math.sqrt(weights @ self.covariance @ weights)
        degrees_of_freedom = len(self.students.hours) - len(self.coefficients)
        return Estimate(value, compute_t_interval(value, standard_error, degrees_of_freedom))


def fit_marks_regression(students: ObservedStudents) -> MarksRegression:
    coefficients, covariance = np.polyfit(students.hours, students.marks, 1, cov=True)
    return MarksRegression(students, coefficients, covariance)


def evaluate_hours(regression: MarksRegression, hours: float) -> CommonCauseResult:
    """Estimate the mean mark at ``hours`` by regression, and under the intervention do(hours)."""
    students = regression.students
    prediction = regression.estimate_linear_combination(hours, 1)
    slope = regression.estimate_linear_combination(1, 0)
    intervened_mean = estimate_mean(students.compute_potential_marks(hours))
    return CommonCauseResult(
        hours=hours,
        observed=prediction.value,
        intervened=intervened_mean.value,
        mean_mark=float(students.marks.mean()),
        slope=slope.value,
        effect=students.effect,
        observed_interval=prediction.interval,
        intervened_interval=intervened_mean.interval,
        slope_interval=slope.interval,
    )
