"""The rows to split and the model to score on them: a built-in scenario or the user's data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ... import datasets
from ...scene import count
from ...scene.formatting import quote_label
from ...stats.metrics import METRICS, Metric
from ...stats.scoring import score_fold
from ...stats.small_models import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    LinearDiscriminantAnalysis,
)
from ...validation.encoding import encode_labels
from ...validation.problem import Problem
from .text.labels import DisplayLabels


@dataclass(frozen=True)
class SplitData:
    """A problem, its display strings, and optionally an estimator with its metric.

    Attributes
    ----------
    new_data_score : float
        For simulated data, the score on a new sample of the model fitted on all rows; else NaN.
    score_range : tuple of float
        For simulated data, the minimum range of the score axis, so that it rarely rescales.
    """

    problem: Problem
    labels: DisplayLabels
    note: str
    estimator: Any
    metric: Metric | None
    is_simulated: bool = False
    new_data_score: float = math.nan
    score_range: tuple[float, ...] = ()


@dataclass(frozen=True)
class Scenario:
    """A built-in scenario's display title, and the function that simulates its data."""

    title: str
    simulate: Callable[[np.random.Generator], SplitData]


def wrap_user_data(problem: Problem, estimator: Any, metric: Metric | None) -> SplitData:
    labels = DisplayLabels()
    if (class_code := get_highlighted_class(problem)) is not None:
        class_label = quote_label(problem.get_label(class_code))
        labels = replace(labels, highlighted_class=f"of class {class_label}")
    return SplitData(problem, labels, f"{count(len(problem), 'row')}.", estimator, metric)


def get_highlighted_class(problem: Problem) -> int | None:
    """Return the code of the positive class, else of the rarest; None for regression."""
    if problem.classes is None or problem.positive_code is not None:
        return problem.positive_code
    return int(np.bincount(problem.classes.codes).argmin())


def _simulate_grouped_rows(rng: np.random.Generator) -> SplitData:
    sample = datasets.walking(20, random_state=rng)
    new_sample = datasets.walking(2000, windows=1, random_state=rng)
    estimator, metric = KNeighborsClassifier(1), METRICS["accuracy"]
    groups = encode_labels(sample["person"], "groups")
    return SplitData(
        replace(_create_problem(metric, sample), groups=groups),
        DisplayLabels(
            row="window",
            rows="windows",
            group="person",
            groups="people",
            highlighted_class="from people who fell",
            other_classes="from people who did not fall",
            new_data="new people",
        ),
        "Simulated: 20 people, 20 windows of walking each. The nearest neighbour predicts a fall.",
        estimator,
        metric,
        is_simulated=True,
        new_data_score=_score_new_sample(estimator, metric, sample, new_sample),
        score_range=(0.2, 1),
    )


def _simulate_rare_class(rng: np.random.Generator) -> SplitData:
    sample = datasets.churn(200, rate=0.05, random_state=rng)
    new_sample = datasets.churn(10_000, rate=0.05, random_state=rng)
    estimator, metric = LinearDiscriminantAnalysis(), METRICS["roc_auc"]
    return SplitData(
        _create_problem(metric, sample),
        DisplayLabels(
            row="customer",
            rows="customers",
            highlighted_class="who left",
            other_classes="who stayed",
            class_names=("Stayed", "Left"),
            new_data="new customers",
        ),
        "Simulated: 10 of 200 customers leave. A linear discriminant ranks them.",
        estimator,
        metric,
        is_simulated=True,
        new_data_score=_score_new_sample(estimator, metric, sample, new_sample),
        score_range=(0.3, 1),
    )


def _simulate_drift(rng: np.random.Generator) -> SplitData:
    seed = int(rng.integers(2**32))  # Shared, so that the new sample continues the same series.
    sample = datasets.drifting(120, random_state=seed)
    new_sample = datasets.drifting(16, start=120, random_state=seed)
    estimator, metric = KNeighborsRegressor(3), METRICS["mae"]
    return SplitData(
        replace(_create_problem(metric, sample), times=encode_labels(sample["day"], "times")),
        DisplayLabels(
            row="day", rows="days", time="day", target="bikes hired", new_data="the next 16 days"
        ),
        "Simulated: a growing bike-hire scheme. Three nearest neighbours forecast a day's hires.",
        estimator,
        metric,
        is_simulated=True,
        new_data_score=_score_new_sample(estimator, metric, sample, new_sample),
        score_range=(0, 80),
    )


def _create_problem(metric: Metric, *samples: datasets.Dataset) -> Problem:
    """Concatenate ``samples`` into a regression or binary problem, as ``metric`` requires."""
    X = np.vstack([sample.matrix for sample in samples])
    y = np.concatenate([sample[sample.target] for sample in samples])
    if metric.input_kind == "value":
        return Problem(X, y.astype(float))
    return Problem(X, y, encode_labels(y, "y"), positive_code=1)


def _score_new_sample(
    estimator: Any, metric: Metric, sample: datasets.Dataset, new_sample: datasets.Dataset
) -> float:
    """Fit on all of ``sample``, and return the score on ``new_sample``."""
    problem = _create_problem(metric, sample, new_sample)
    train_rows, new_rows = np.split(np.arange(len(problem)), [len(sample)])
    return score_fold(estimator, problem, train_rows, new_rows, metric).model


SCENARIOS = {
    "people": Scenario("People", _simulate_grouped_rows),
    "rare": Scenario("Rare outcome", _simulate_rare_class),
    "drift": Scenario("Drift", _simulate_drift),
}
