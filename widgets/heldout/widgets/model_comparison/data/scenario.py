"""Two simulated classifiers whose true accuracies are known."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from statistics import NormalDist

import numpy as np

from ....stats.metrics import METRICS
from ....validation import Array
from .predictions import ModelOutput, Predictions

MODEL_NAMES = ("Model A", "Model B")
SECOND_ACCURACY = 0.8
TEST_SET_COUNT = 4_000
_NORMAL = NormalDist()


@dataclass(frozen=True)
class Scenario:
    """Two classifiers of balanced classes. Each margin is a signal plus standard normal noise.

    The two models' noise has the given ``correlation``, so their errors are correlated.
    """

    true_difference: float
    correlation: float

    @property
    def accuracies(self) -> tuple[float, float]:
        return SECOND_ACCURACY + self.true_difference, SECOND_ACCURACY

    @property
    def signals(self) -> list[float]:
        return [_NORMAL.inv_cdf(accuracy) for accuracy in self.accuracies]

    def simulate_test_set(self, row_count: int, seed: int) -> Predictions:
        """Simulate ``row_count`` test rows. For one ``seed``, smaller sets are prefixes."""
        normals = np.random.default_rng(seed).normal(size=(row_count, 4))
        positive = normals[:, 0] > 0
        shared, independent = normals[:, 1:2], normals[:, 2:]
        noise = math.sqrt(self.correlation) * shared + math.sqrt(1 - self.correlation) * independent
        margins = np.outer(np.where(positive, 1, -1), self.signals) + noise
        outputs = {
            name: ModelOutput((margin > 0).astype(int), (margin > 0) != positive, margin)
            for name, margin in zip(MODEL_NAMES, margins.T, strict=True)
        }
        true_scores = dict(zip(MODEL_NAMES, self.accuracies, strict=True))
        return Predictions(
            METRICS["accuracy"], positive.astype(int), outputs, positive, true_scores=true_scores
        )

    def simulate_correct_counts(self, row_count: int) -> dict[str, Array]:
        """Return each model's number of correct rows in `TEST_SET_COUNT` further test sets."""
        counts = np.random.default_rng(0).multinomial(
            row_count, self.outcome_probabilities, TEST_SET_COUNT
        )
        return {name: counts[:, 0] + counts[:, index] for index, name in enumerate(MODEL_NAMES, 1)}

    @cached_property
    def outcome_probabilities(self) -> Array:
        """The joint probabilities of a correct prediction: both, first only, second only, none."""
        # Given the shared noise, the models are independent. Integrate over it numerically.
        shared = np.linspace(-6, 6, 401)
        thresholds = np.add.outer(self.signals, math.sqrt(self.correlation) * shared)
        first, second = np.vectorize(_NORMAL.cdf)(thresholds / math.sqrt(1 - self.correlation))
        outcomes = [a * b for a, b in product((first, 1 - first), (second, 1 - second))]
        probabilities: Array = np.average(outcomes, axis=1, weights=np.exp(-(shared**2) / 2))
        return probabilities
