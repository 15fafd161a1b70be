"""Experimental and observational estimates of the effect of a real job training programme."""

import math
from dataclasses import dataclass

from ....datasets import Dataset
from ....stats.intervals import Interval
from ....stats.intervals.adjustments import estimate_welch_difference
from ....validation import Array
from ..data import JobTrainingSamples


@dataclass(frozen=True)
class JobTrainingResult:
    """The trainees' mean 1978 earnings minus a control group's, in thousands of dollars.

    Attributes
    ----------
    trial, naive : float
        The difference from the randomized controls, and from the survey respondents.
    restricted : float
        The same as ``naive``, restricted to 1975 earnings of at most ``earnings_cap``.
    trainees, others : int
        The numbers of trainees and of survey respondents in the restricted comparison.
    """

    trial: float
    naive: float
    restricted: float
    trainees: int
    others: int
    trial_interval: Interval
    naive_interval: Interval
    restricted_interval: Interval


def select_groups(sample: Dataset, earnings_cap: float = math.inf) -> tuple[Array, Array]:
    """Return masks of the trainees and the controls who earned at most ``earnings_cap`` in 1975."""
    is_trainee, is_within_cap = sample["trained"] == 1, sample["earnings_1975"] <= earnings_cap
    return is_trainee & is_within_cap, ~is_trainee & is_within_cap


def split_outcomes(sample: Dataset, earnings_cap: float = math.inf) -> tuple[Array, Array]:
    """Return the 1978 earnings of the two groups of `select_groups`."""
    is_trainee, is_control = select_groups(sample, earnings_cap)
    return sample["earnings_1978"][is_trainee], sample["earnings_1978"][is_control]


def evaluate_job_training(samples: JobTrainingSamples, earnings_cap: float) -> JobTrainingResult:
    """Estimate the effect of training against each control group."""
    trainee_earnings, control_earnings = split_outcomes(samples.observational, earnings_cap)
    trial = estimate_welch_difference(*split_outcomes(samples.experimental))
    naive = estimate_welch_difference(*split_outcomes(samples.observational))
    restricted = estimate_welch_difference(trainee_earnings, control_earnings)
    return JobTrainingResult(
        trial=trial.value,
        naive=naive.value,
        restricted=restricted.value,
        trainees=len(trainee_earnings),
        others=len(control_earnings),
        trial_interval=trial.interval,
        naive_interval=naive.interval,
        restricted_interval=restricted.interval,
    )
