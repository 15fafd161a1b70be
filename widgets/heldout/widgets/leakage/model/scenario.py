"""The interface of a leakage scenario, its result, and the scoring that scenarios share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
lazy from sklearn.model_selection import StratifiedKFold

from ....stats.intervals import Interval, compute_wilson_interval
from ....stats.metrics import METRICS, predict_baseline
from ....stats.small_models import LogisticRegression
from ....validation import Array
lazy from ....stats.splits import Fold

FOLD_COUNT = 5
#: The variance inflation of a cross-validated score. Each row is scored and also trains the other
#: folds' models, which doubles the variance for a model that fits noise.
CROSS_VALIDATION_DESIGN_EFFECT = 2


class ScoreEstimate(NamedTuple):
    """A score with its 95% confidence interval."""

    value: float
    interval: Interval


@dataclass(frozen=True)
class LeakageResult:
    """The validation and new-data scores of the leaky and the corrected procedure.

    Attributes
    ----------
    metric : {"accuracy", "ROC AUC", "mean absolute error"}
    leaky, honest : float
        The validation score with the leak, and without it.
    fresh, honest_fresh : float
        The score on new data of the leaky model, and of the corrected one.
    reference : float
        The baseline's score; in the "baseline" scenario, the model's score.
    leaky_interval, honest_interval, fresh_interval, honest_fresh_interval : tuple of float
        The 95% confidence interval of each score.
    """

    metric: str
    leaky: float
    honest: float
    fresh: float
    honest_fresh: float
    reference: float
    leaky_interval: Interval
    honest_interval: Interval
    fresh_interval: Interval
    honest_fresh_interval: Interval

    @classmethod
    def from_estimates(
        cls,
        metric: str,
        reference: float,
        leaky: ScoreEstimate,
        honest: ScoreEstimate,
        fresh: ScoreEstimate,
        honest_fresh: ScoreEstimate | None = None,
    ) -> Self:
        """Create a result. ``honest_fresh`` defaults to ``fresh``, for a shared final model."""
        honest_fresh = honest_fresh or fresh
        return cls(
            metric=metric,
            leaky=leaky.value,
            honest=honest.value,
            fresh=fresh.value,
            honest_fresh=honest_fresh.value,
            reference=reference,
            leaky_interval=leaky.interval,
            honest_interval=honest.interval,
            fresh_interval=fresh.interval,
            honest_fresh_interval=honest_fresh.interval,
        )

    def get_estimate(self, name: str) -> ScoreEstimate:
        """Return the score in the field ``name`` with its interval."""
        return ScoreEstimate(getattr(self, name), getattr(self, f"{name}_interval"))


@dataclass(frozen=True)
class Evaluation:
    """A scenario's result at one setting. Subclasses add the values that its panel plots."""

    result: LeakageResult


class LeakageScenario(ABC):
    """A type of data leakage on a seeded dataset. ``setting`` is the value of ``trait``."""

    #: The name of the trait that controls the size of the leak.
    trait: ClassVar[str]

    def __init__(self, random_state: int) -> None:
        self.random_state = random_state

    @abstractmethod
    def evaluate(self, setting: Any, /) -> Evaluation:
        """Score the leaky and the corrected procedure."""

    @abstractmethod
    def get_variables(self, setting: Any, /) -> dict[str, Any]:
        """Return the variables that the displayed code reads, and the new data."""


def estimate_accuracy(
    is_correct_by_fold: Iterable[Array], effective_size: int | None = None
) -> ScoreEstimate:
    """Average the folds' accuracies. The interval's sample size defaults to the row count."""
    folds = list(is_correct_by_fold)
    accuracy = float(np.mean([is_correct.mean() for is_correct in folds]))
    design_effect = CROSS_VALIDATION_DESIGN_EFFECT if len(folds) > 1 else 1
    sample_size = effective_size or sum(map(len, folds))
    return ScoreEstimate(accuracy, compute_wilson_interval(accuracy, sample_size / design_effect))


def compute_majority_accuracy(y: Array) -> float:
    metric = METRICS["accuracy"]
    return metric.compute(y, predict_baseline(metric, y, len(y)))


def make_stratified_folds(y: Array) -> list[Fold]:
    """Return the folds that ``cross_val_score`` uses for a classifier by default."""
    return list(StratifiedKFold(FOLD_COUNT).split(y, y))


def fit_predict_logistic(X_train: Array, y_train: Array, X_test: Array) -> Array:
    return LogisticRegression().fit(X_train, y_train).predict(X_test)
