"""Built-in data sets: simulations with known ground truth, and real data with their sources.

>>> from heldout import datasets
>>> customers = datasets.churn()
>>> float(customers["left"].mean())
0.04
"""

from ._classification import churn, outreach, true_uptake, walking
from ._dataset import Dataset
from ._real import (
    breast_cancer,
    diabetes,
    iris,
    job_training_observed,
    job_training_trial,
    loans,
    wages,
    wine,
)
from ._regression import depot, drifting, noisy_sine, sensor, true_sine, true_volts
from ._students import student_tables, students

__all__ = [
    "Dataset",
    "breast_cancer",
    "churn",
    "depot",
    "diabetes",
    "drifting",
    "iris",
    "job_training_observed",
    "job_training_trial",
    "loans",
    "noisy_sine",
    "outreach",
    "sensor",
    "student_tables",
    "students",
    "true_sine",
    "true_uptake",
    "true_volts",
    "wages",
    "walking",
    "wine",
]
