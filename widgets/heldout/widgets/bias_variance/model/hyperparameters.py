"""The trait that stores a hyperparameter value, and its valid range in each built-in model."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....explorer import StateTrait
from ..data import TraitValue, to_trait_value


class HyperparameterTrait(StateTrait[Any]):
    """A hyperparameter value: a number, or the string form of any other object."""

    def validate(self, obj: Any, value: Any) -> TraitValue:
        if isinstance(value, float | np.floating) and math.isnan(value):
            self.reject(value, "a value of the model's hyperparameter")
        return to_trait_value(value)


@dataclass(frozen=True)
class HyperparameterSpec:
    """The hyperparameter of a built-in model. ``low`` and ``high`` are inclusive."""

    description: str
    default: float
    low: float
    high: float
    is_integer: bool = True

    def check_value(self, value: TraitValue) -> None:
        """Raise ValueError unless ``value`` has the right type and is within the limits."""
        if (
            isinstance(value, str)
            or not self.low <= value <= self.high
            or (self.is_integer and not isinstance(value, int))
        ):
            expected_type = "an integer" if self.is_integer else "a number"
            raise ValueError(
                f"flexibility ({self.description}) must be {expected_type} "
                f"from {self.low:g} to {self.high:g}, not {value!r}."
            )


HYPERPARAMETERS = {
    "polynomial": HyperparameterSpec("degree of the polynomial", default=12, low=0, high=15),
    "ridge": HyperparameterSpec(
        "ridge penalty, alpha", default=1e-7, low=1e-12, high=1e6, is_integer=False
    ),
    "knn": HyperparameterSpec("number of neighbours, k", default=1, low=1, high=500),
    "tree": HyperparameterSpec("depth of the tree", default=5, low=0, high=20),
}
