"""The simulated households that `RuleVsModel` trains and tests on."""

from dataclasses import dataclass

import numpy as np

from ... import datasets
from ...validation import Array

MAX_MINUTES = 47
MAX_VISITS = 6
MAX_SAMPLES = 200
TEST_SIZE = 1000


@dataclass(frozen=True)
class Households:
    """Rows of (minutes to the clinic, earlier visits), and whether each household signed up."""

    X: Array
    y: Array


@dataclass(frozen=True)
class Population:
    """The test set, and a pool whose first ``n_samples`` rows are the training set."""

    training_pool: Households
    test: Households


def simulate_population(random_state: int) -> Population:
    """Draw `MAX_SAMPLES` households for training and `TEST_SIZE` for testing."""
    rng = np.random.default_rng(random_state)
    return Population(_simulate_households(MAX_SAMPLES, rng), _simulate_households(TEST_SIZE, rng))


def is_valid_position(minutes: float, visits: float) -> bool:
    """Return whether both features are within range, and ``visits`` is an integer."""
    return 0 <= minutes <= MAX_MINUTES and visits in range(MAX_VISITS + 1)


def _simulate_households(row_count: int, rng: np.random.Generator) -> Households:
    dataset = datasets.outreach(row_count, random_state=rng)
    X = np.column_stack([dataset["travel_minutes"], dataset["earlier_visits"]])
    return Households(X, dataset["uptake"] == 1)
