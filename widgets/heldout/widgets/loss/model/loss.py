"""Loss functions, the mean loss of a constant prediction, and the constant that minimizes it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....stats.exact_mean import compute_exact_mean
from ....stats.intervals import Interval
from ....validation import Array

#: The losses that need a binary target and a predicted probability.
CLASSIFICATION_LOSSES = ("zero_one", "log")
#: The largest probability that 0-1 loss classifies as 0.
MAX_NEGATIVE_PROBABILITY = math.nextafter(0.5, 0)


@dataclass(frozen=True)
class Loss:
    """A loss function, which is called with ``y_true`` and ``y_pred``.

    Attributes
    ----------
    name : {"squared", "absolute", "costs", "zero_one", "log"}
    under_cost, over_cost : float
        For "costs", the cost per unit of underprediction and of overprediction.

    Examples
    --------
    >>> Loss("absolute").find_best_constant(np.array([1.0, 2, 3, 10]))
    (2.5, (2.0, 3.0))
    """

    name: str
    under_cost: float = 1.0
    over_cost: float = 1.0

    @property
    def unit_costs(self) -> tuple[float, float]:
        return (self.under_cost, self.over_cost) if self.name == "costs" else (1.0, 1.0)

    @property
    def quantile(self) -> float:
        """The quantile level that minimizes the "absolute" or "costs" loss."""
        return self.unit_costs[0] / sum(self.unit_costs)

    def __call__(self, y_true: Any, y_pred: Any) -> Array:
        """Return the loss of each case."""
        if self.name == "zero_one":
            return np.asarray((y_pred >= 0.5) != y_true, dtype=float)
        if self.name == "log":
            with np.errstate(divide="ignore"):  # Subtracting from 0.0 avoids a negative zero.
                return 0.0 - np.log(np.where(y_true == 1, y_pred, 1 - y_pred))
        errors = np.asarray(y_true - y_pred, dtype=float)
        if self.name == "squared":
            return errors**2
        if self.name == "absolute":
            return np.abs(errors)
        return np.abs(errors) * np.where(errors > 0, self.under_cost, self.over_cost)

    def compute_curve(self, sorted_targets: Array, predictions: Array) -> Array:
        """Return the mean loss of each constant in ``predictions``."""
        mean, row_count = compute_exact_mean(sorted_targets), len(sorted_targets)
        if self.name in CLASSIFICATION_LOSSES:
            class_rates = enumerate([1 - mean, mean])
            return np.sum([rate * self(y, predictions) for y, rate in class_rates if rate], axis=0)
        biases = predictions - mean
        if self.name == "squared":
            return np.mean((sorted_targets - mean) ** 2) + biases**2
        counts_below = sorted_targets.searchsorted(predictions)
        prefix_sums = np.r_[0, np.cumsum(sorted_targets - mean)]
        overprediction = (counts_below * biases - prefix_sums[counts_below]) / row_count
        under_cost, over_cost = self.unit_costs
        return np.maximum(over_cost * overprediction + under_cost * (overprediction - biases), 0)

    def find_best_constant(self, sorted_targets: Array) -> tuple[float, Interval]:
        """Return a constant that minimizes the mean loss, and the range of all that do."""
        mean = compute_exact_mean(sorted_targets)
        if self.name in ("squared", "log"):
            return mean, (mean, mean)
        if self.name == "zero_one":
            low = 0.5 if mean > 0.5 else 0.0
            high = MAX_NEGATIVE_PROBABILITY if mean < 0.5 else 1.0
            return float(mean >= 0.5), (low, high)
        rank = round(self.quantile * len(sorted_targets), 9)
        indices = np.clip([math.ceil(rank) - 1, math.floor(rank)], 0, len(sorted_targets) - 1)
        low, high = sorted_targets[indices].tolist()
        return (low + high) / 2, (low, high)
