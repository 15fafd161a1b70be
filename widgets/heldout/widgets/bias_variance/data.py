"""The data source of `BiasVarianceCurve`: a simulated sine curve, or an estimator on user data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
lazy from sklearn.base import is_classifier, is_regressor

from ...datasets import true_sine
from ...stats.bias_variance import Simulation
from ...validation import Array, FeatureTable, clone_unfitted
from ...validation.columns import format_values
from ...validation.estimators import as_param_range
from ...validation.problem import as_problem

N_FOLDS = 5
DEFAULT_N_REFITS = 20
MAX_REFITS = 1000
MAX_PARAM_VALUES = 200
MAX_PARAM_TEXT_LENGTH = 300

#: A hyperparameter value in the form that the trait ``flexibility`` stores.
type TraitValue = float | str
#: A tagged union: ``is_simulated`` distinguishes its members.
type DataSource = SineScenario | EstimatorData


@dataclass(frozen=True)
class SineScenario:
    """The built-in scenario: sin(2x) with Gaussian noise."""

    is_simulated: ClassVar[Literal[True]] = True

    training_range: tuple[float, float] = (0.0, 3.0)
    extrapolation_range: tuple[float, float] = (3.0, 3.5)

    def create_simulation(self, n_samples: int, noise: float, extrapolate: bool) -> Simulation:
        low, high = self.training_range
        test_range = (low, self.extrapolation_range[1] if extrapolate else high)
        return Simulation(true_sine, self.training_range, n_samples, noise, test_range)


SINE_SCENARIO = SineScenario()


@dataclass(frozen=True, eq=False)
class EstimatorData:
    """A validated estimator, copies of the user's data, and the hyperparameter values to fit."""

    is_simulated: ClassVar[Literal[False]] = False

    estimator: Any
    X: FeatureTable
    y: Array
    #: The class labels of a classifier; empty for a regressor.
    classes: list[Any]
    #: ``y`` for a regressor; for a classifier, each label's index in ``classes``.
    encoded_y: Array
    #: Each row's group code, from 0; None if the rows are independent.
    groups: Array | None
    param_name: str
    param_values: list[Any]
    n_refits: int

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        param_name: str,
        param_range: Iterable[Any],
        groups: Any = None,
        n_refits: int = DEFAULT_N_REFITS,
    ) -> Self:
        """Validate the arguments without fitting; clone ``estimator`` and copy the data."""
        estimator = clone_unfitted(estimator)
        if not (is_classifier(estimator) or is_regressor(estimator)):
            raise TypeError(
                f"estimator must be a regressor or a classifier, not {type(estimator).__name__}."
            )
        param_values = _validate_param_range(estimator, param_name, param_range)
        if not isinstance(n_refits, Integral) or n_refits % 2 or not 2 <= n_refits <= MAX_REFITS:
            raise ValueError(
                f"n_refits must be an even number from 2 to {MAX_REFITS:,}, not {n_refits!r}, "
                "because the refits are paired."
            )
        problem = as_problem(X, y, groups=groups, is_classification=is_classifier(estimator))
        if problem.y is None:
            raise TypeError("y is None. Pass the target, with one value per row.")
        classes = problem.classes.categories.tolist() if problem.classes else []
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes[0]!r}. Pass two or more classes.")
        n_units = len(problem.groups.categories) if problem.groups else len(problem)
        if n_units < N_FOLDS:
            raise ValueError(
                f"There are {n_units} {'groups' if problem.groups else 'rows'}, and the resampling "
                f"uses {N_FOLDS} folds. Pass at least {N_FOLDS}."
            )
        return cls(
            estimator=estimator,
            X=problem.X,
            y=problem.y,
            classes=classes,
            encoded_y=problem.classes.codes if problem.classes else problem.y,
            groups=problem.groups.codes if problem.groups else None,
            param_name=param_name,
            param_values=param_values,
            n_refits=int(n_refits),
        )

    @property
    def base_param_name(self) -> str:
        """``param_name`` without the prefixes of any pipeline steps."""
        return self.param_name.rpartition("__")[2]

    @cached_property
    def trait_values(self) -> list[TraitValue]:
        """The valid values of ``flexibility``, in the order of ``param_values``."""
        return list(map(to_trait_value, self.param_values))

    def get_targets(self, row_indices: Array) -> Array:
        """Return the targets as a matrix: one column for a regressor, or one-hot classes."""
        column = self.encoded_y[row_indices, None]
        return column == np.arange(len(self.classes)) if self.classes else column


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def to_trait_value(param_value: Any) -> TraitValue:
    """Convert a hyperparameter value to a number or string that a JSON round trip preserves.

    >>> [to_trait_value(value) for value in (3.0, 0.1, None, (10, 10))]
    [3, 0.1, 'None', '(10, 10)']
    """
    if is_number(param_value) and math.isfinite(param_value):
        number = float(param_value)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    return " ".join(str(param_value).split())[:MAX_PARAM_TEXT_LENGTH]


def _validate_param_range(estimator: Any, param_name: str, param_range: Iterable[Any]) -> list[Any]:
    """Return the distinct values of ``param_range``; raise if two map to the same trait value."""
    given_values = as_param_range(estimator, param_name, param_range, MAX_PARAM_VALUES)
    values = list({repr(value): value for value in given_values}.values())
    if len(values) < 2:
        raise ValueError(f"param_range must have at least two distinct values, not {values!r}.")
    trait_values = list(map(to_trait_value, values))
    if duplicates := [value for value in values if trait_values.count(to_trait_value(value)) > 1]:
        raise ValueError(
            f"In param_range, {format_values(duplicates, 2)} map to the same value of "
            "flexibility. Pass only one of them."
        )
    return values
