"""Leaks from a step that is fitted before the split: selection, target encoding and scaling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from ....stats.distances import fit_standardizer
from ....validation import Array
from ..data import CustomerDataset, simulate_customers, simulate_noise, split_breast_cancer
from .scenario import (
    Evaluation,
    LeakageResult,
    LeakageScenario,
    compute_majority_accuracy,
    estimate_accuracy,
    fit_predict_logistic,
    make_stratified_folds,
)

#: ``TargetEncoder``'s ``smooth``: the weight, in rows, of the overall mean in a category's mean.
TARGET_SMOOTHING = 2


def compute_correlations(X: Array, y: Array) -> Array:
    """Return each feature's Pearson correlation with ``y``. ANOVA's F is monotonic in r²."""
    y_centered = y - y.mean()
    sums_of_squares = np.einsum("ij,ij->j", X, X) - len(X) * X.mean(axis=0) ** 2
    return y_centered @ X / np.sqrt(sums_of_squares * (y_centered @ y_centered))


def rank_features(X: Array, y: Array) -> Array:
    """Return the feature indices by decreasing absolute correlation with ``y``."""
    return np.argsort(-np.abs(compute_correlations(X, y)))


class SelectionScenario(LeakageScenario):
    """Feature selection on pure noise, followed by logistic regression."""

    trait = "n_kept"

    def __init__(self, random_state: int) -> None:
        self.dataset = simulate_noise(random_state)
        X, y = self.dataset.X, self.dataset.y
        self.folds = make_stratified_folds(y)
        #: The feature ranking on all rows, and on each fold's training rows.
        self.leaky_ranking = rank_features(X, y)
        self.honest_rankings = [rank_features(X[train], y[train]) for train, _ in self.folds]
        #: Each feature's correlation with the label in fold 0's training and validation rows.
        self.train_correlations, self.validation_correlations = (
            compute_correlations(X[rows], y[rows]) for rows in self.folds[0]
        )

    def evaluate(self, n_kept: int) -> Evaluation:
        dataset, y = self.dataset, self.dataset.y

        def score_rows(ranking: Array, train: Array, validation: Array) -> Array:
            X = dataset.X[:, ranking[:n_kept]]
            return fit_predict_logistic(X[train], y[train], X[validation]) == y[validation]

        leaky = estimate_accuracy(score_rows(self.leaky_ranking, *fold) for fold in self.folds)
        honest = estimate_accuracy(
            score_rows(ranking, *fold)
            for ranking, fold in zip(self.honest_rankings, self.folds, strict=True)
        )
        features = self.leaky_ranking[:n_kept]
        predictions = fit_predict_logistic(dataset.X[:, features], y, dataset.X_new[:, features])
        fresh = estimate_accuracy([predictions == dataset.y_new])
        baseline = compute_majority_accuracy(y)
        return Evaluation(LeakageResult.from_estimates("accuracy", baseline, leaky, honest, fresh))

    def get_variables(self, n_kept: int) -> dict[str, Any]:
        return dict(vars(self.dataset))


@dataclass(frozen=True)
class EncodingEvaluation(Evaluation):
    """An evaluation with its dataset and encoded postcodes, keyed by "leaky" and "honest"."""

    dataset: CustomerDataset
    encodings: dict[str, Array]


class EncodingScenario(LeakageScenario):
    """Target encoding of a postcode, followed by logistic regression."""

    trait = "per_postcode"

    def evaluate(self, per_postcode: int) -> EncodingEvaluation:
        dataset = simulate_customers(per_postcode, self.random_state)
        X, y, X_new, y_new = dataset.X, dataset.y, dataset.X_new, dataset.y_new
        all_rows, folds = np.arange(len(y)), make_stratified_folds(y)
        leaky_means = _compute_target_means(dataset, all_rows, smoothing=0)
        encodings = {"leaky": leaky_means[X], "honest": _cross_fit_encoding(dataset, all_rows)}

        def predict_leaky(train: Array, X_test: Array) -> Array:
            return fit_predict_logistic(encodings["leaky"][train], y[train], leaky_means[X_test])

        def predict_honest(train: Array, X_test: Array) -> Array:
            means = _compute_target_means(dataset, train)
            X_train = _cross_fit_encoding(dataset, train)
            return fit_predict_logistic(X_train, y[train], means[X_test])

        procedures = (predict_leaky, predict_honest)
        leaky, honest = (
            estimate_accuracy(
                predict(train, X[validation]) == y[validation] for train, validation in folds
            )
            for predict in procedures
        )
        fresh, honest_fresh = (
            estimate_accuracy([predict(all_rows, X_new) == y_new]) for predict in procedures
        )
        result = LeakageResult.from_estimates(
            "accuracy", compute_majority_accuracy(y), leaky, honest, fresh, honest_fresh
        )
        return EncodingEvaluation(result, dataset, encodings)

    def get_variables(self, per_postcode: int) -> dict[str, Any]:
        dataset = simulate_customers(per_postcode, self.random_state)
        X, X_new = (pd.DataFrame(rows, columns=["postcode"]) for rows in (dataset.X, dataset.X_new))
        return {"X": X, "y": pd.Series(dataset.y), "X_new": X_new, "y_new": dataset.y_new}


def _compute_target_means(
    dataset: CustomerDataset, rows: Array, smoothing: float = TARGET_SMOOTHING
) -> Array:
    """Return each postcode's smoothed mean label in ``rows``, as ``TargetEncoder.fit`` does."""
    postcodes, y, postcode_count = dataset.X[rows, 0], dataset.y[rows], dataset.X.max() + 1
    label_sums = np.bincount(postcodes, y, postcode_count) + smoothing * y.mean()
    return label_sums / (np.bincount(postcodes, minlength=postcode_count) + smoothing)


def _cross_fit_encoding(dataset: CustomerDataset, rows: Array) -> Array:
    """Encode each of ``rows`` from the other folds, as ``TargetEncoder.fit_transform`` does."""
    encoded = np.empty((len(rows), 1))
    for train, validation in make_stratified_folds(dataset.y[rows]):
        means = _compute_target_means(dataset, rows[train])
        encoded[validation] = means[dataset.X[rows[validation]]]
    return encoded


@dataclass(frozen=True)
class ScalingEvaluation(Evaluation):
    """An evaluation with the number of validation predictions that the leak changes."""

    changed_count: int


class ScalingScenario(LeakageScenario):
    """Standardisation of the breast-cancer data, followed by logistic regression."""

    trait = "outlier"

    def __init__(self, random_state: int) -> None:
        self.dataset = split_breast_cancer(random_state)
        self.folds = make_stratified_folds(self.dataset.y)
        _, validation = self.folds[0]
        #: The first fold's validation row with the largest mean radius, which is column 0.
        self.outlier_row = int(validation[self.dataset.X[validation, 0].argmax()])

    def add_outlier(self, outlier: float) -> Array:
        """Return a copy of ``X`` with ``outlier`` added to the mean radius of `outlier_row`."""
        X = self.dataset.X.copy()
        X[self.outlier_row, 0] += outlier
        return X

    def evaluate(self, outlier: float) -> ScalingEvaluation:
        X, y = self.add_outlier(outlier), self.dataset.y

        def predict(X_scaler: Array, train: Array | slice, X_test: Array) -> Array:
            standardize = fit_standardizer(X_scaler)
            return fit_predict_logistic(standardize(X[train]), y[train], standardize(X_test))

        leaky_correct, honest_correct = [], []
        for train, validation in self.folds:
            leaky_correct.append(predict(X, train, X[validation]) == y[validation])
            honest_correct.append(predict(X[train], train, X[validation]) == y[validation])
        result = LeakageResult.from_estimates(
            "accuracy",
            compute_majority_accuracy(y),
            estimate_accuracy(leaky_correct),
            estimate_accuracy(honest_correct),
            estimate_accuracy([predict(X, slice(None), self.dataset.X_new) == self.dataset.y_new]),
        )
        is_changed = np.concatenate(leaky_correct) != np.concatenate(honest_correct)
        return ScalingEvaluation(result, int(is_changed.sum()))

    def get_variables(self, outlier: float) -> dict[str, Any]:
        return vars(self.dataset) | {"X": self.add_outlier(outlier)}
