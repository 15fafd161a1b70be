"""A difference in means, with treatment that ranges from self-selected to randomized."""

from dataclasses import dataclass

import numpy as np

from ....stats.intervals import Interval
from ....stats.intervals.adjustments import estimate_welch_difference
from ..data import TrialStudents


@dataclass(frozen=True)
class TrialResult:
    """The differences in mean mark and mean motivation between attendees and non-attendees.

    Attributes
    ----------
    by_lot : float
        The fraction of students whose attendance is randomized.
    estimate, effect : float
        The difference in mean exam mark, and the true causal effect.
    motivation_gap : float
        The difference in mean motivation, in standard deviations.
    """

    by_lot: float
    estimate: float
    effect: float
    motivation_gap: float
    estimate_interval: Interval


def evaluate_trial(students: TrialStudents, randomized_fraction: float) -> TrialResult:
    """Estimate the treatment effect as the attendees' mean mark minus the non-attendees'."""
    attends, motivation = students.compute_attendance(randomized_fraction), students.motivation
    marks = students.untreated_marks + np.where(attends, students.effect, 0)
    difference = estimate_welch_difference(marks[attends], marks[~attends])
    return TrialResult(
        by_lot=randomized_fraction,
        estimate=difference.value,
        effect=students.effect,
        motivation_gap=float(motivation[attends].mean() - motivation[~attends].mean()),
        estimate_interval=difference.interval,
    )
