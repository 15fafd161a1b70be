"""Seeded simulations of the difference's coverage and of false verdicts."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from heldout.stats.metrics import METRICS
from heldout.widgets.model_comparison.data.cross_validation import cross_validate_models
from heldout.widgets.model_comparison.data.holdout import validate_test_set
from heldout.widgets.model_comparison.data.predictions import DisplayLabels
from heldout.widgets.model_comparison.model.inference import Comparer


@dataclass(frozen=True)
class Design:
    row_count: int
    #: Groups explain half of the variance of the target and of each model's noise.
    group_count: int = 0
    model_count: int = 2
    #: The correlation between the models' noise.
    correlation: float = 0.7


def draw_normals(rng, design, column_count):
    values = rng.normal(size=(design.row_count, column_count))
    if not design.group_count:
        return values, None
    groups = np.arange(design.row_count) % design.group_count
    effects = rng.normal(size=(design.group_count, column_count))
    return (values + effects[groups]) / np.sqrt(2), groups


def simulate_predictions(rng, scoring, design, gap):
    """Return a test set on which the first model's noise is smaller by the fraction ``gap``."""
    normals, groups = draw_normals(rng, design, design.model_count + 2)
    target, shared, own = normals[:, 0], normals[:, 1:2], normals[:, 2:]
    noise = 0.8 * (np.sqrt(design.correlation) * shared + np.sqrt(1 - design.correlation) * own)
    noise[:, 0] *= 1 - gap
    y_pred = target[:, None] + noise
    if METRICS[scoring].input_kind != "value":
        target, y_pred = target > 0.5, 1 / (1 + np.exp(-2 * (y_pred - 0.5)))
    predictions = dict(enumerate(y_pred.T))
    return validate_test_set(
        target, predictions, scoring=scoring, groups=groups, labels=DisplayLabels()
    )


def compute_true_difference(scoring, design, gap):
    population = Design(500_000, correlation=design.correlation)
    data = simulate_predictions(np.random.default_rng(1), scoring, population, gap)
    first, second = (data.metric.compute(data.y_true, o.y_pred) for o in data.outputs.values())
    return first - second


def compare_all_pairs(data):
    comparer = Comparer(data)
    return [comparer.compare(*pair) for pair in combinations(data.outputs, 2)]


def measure_test_sets(scoring, design, gap, repeat_count):
    """Return `summarize_comparisons` over independent test sets."""
    rng = np.random.default_rng(0)
    repeats = [
        compare_all_pairs(simulate_predictions(rng, scoring, design, gap))
        for _ in range(repeat_count)
    ]
    truth = compute_true_difference(scoring, design, gap) if gap else 0
    pairs = combinations(range(design.model_count), 2)
    return summarize_comparisons(repeats, [truth if first == 0 else 0 for first, _ in pairs])


def summarize_comparisons(repeats, true_differences):
    """Return how often all intervals cover, any verdict is "better", and any is "worse"."""
    bounds = np.array([[pair.interval for pair in pairs] for pairs in repeats])
    verdicts = np.array([[pair.verdict for pair in pairs] for pairs in repeats])
    covers = (bounds[..., 0] <= true_differences) & (true_differences <= bounds[..., 1])
    better, worse = ((verdicts == verdict).any(axis=1).mean() for verdict in ("better", "worse"))
    return covers.all(axis=1).mean(), better, worse


class ColumnRegressor(RegressorMixin, BaseEstimator):
    """Least squares or one nearest neighbour on some columns, without scikit-learn's overhead."""

    def __init__(self, columns, method):
        self.columns, self.method = columns, method

    def fit(self, X, y):
        self.X_, self.y_ = X[:, self.columns], y.astype(float)
        return self

    def predict(self, X):
        X = X[:, self.columns]
        if self.method == "neighbour":
            return self.y_[((self.X_**2).sum(axis=1) - 2 * X @ self.X_.T).argmin(axis=1)]
        mean = self.y_.mean()
        return mean + X @ np.linalg.lstsq(self.X_, self.y_ - mean)[0]


class ColumnClassifier(ClassifierMixin, BaseEstimator):
    """A `ColumnRegressor` of the labels 0 and 1."""

    def __init__(self, columns, method):
        self.columns, self.method = columns, method

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        self.regressor_ = ColumnRegressor(self.columns, self.method).fit(X, y)
        return self

    def predict_proba(self, X):
        probabilities = self.regressor_.predict(X).clip(0, 1)
        return np.column_stack([1 - probabilities, probabilities])

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


def measure_cross_validation(scoring, design, gap, repeat_count, method="linear", cv=5):
    """Return `summarize_comparisons` over independent data sets. Each model has its own features.

    The true difference is the mean over all data sets, which is that of the two algorithms.
    """
    rng, repeats = np.random.default_rng(0), []
    is_regression = METRICS[scoring].input_kind == "value"
    model_class = ColumnRegressor if is_regression else ColumnClassifier
    models = {i: model_class(slice(4 * i, 4 * i + 4), method) for i in range(design.model_count)}
    for _ in range(repeat_count):
        normals, groups = draw_normals(rng, design, 4 * design.model_count + 1)
        target, noise = normals[:, 0], 2 * normals[:, 1:]
        noise[:, :4] *= 1 - gap
        data = cross_validate_models(
            models,
            target[:, None] + noise,
            target if is_regression else (target > 0).astype(int),
            cv=cv,
            scoring=scoring,
            groups=groups,
            labels=DisplayLabels(),
        )
        repeats.append(compare_all_pairs(data))
    means = np.mean([[pair.difference for pair in pairs] for pairs in repeats], axis=0)
    return summarize_comparisons(repeats, means if gap else 0)
