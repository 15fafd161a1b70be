"""Estimates of the variance, and of bias² + noise, for any estimator on user data.

The refits are paired. One of five folds is held out, and two models are trained on disjoint halves
of the other rows. For their predictions a and b of a held-out target y,

    ((y - a)² + (y - b)²) / 2  =  (a - b)² / 2  +  (y - a)(y - b)

Since a and b are independent, the terms on the right are unbiased estimates of the variance and of
bias² + noise, even from one pair. Refits that share rows, as in the bootstrap or k-fold
cross-validation, are correlated, so part of their variance would be counted as bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
lazy from sklearn.base import clone

from ....explorer import Steps
from ....stats.bias_variance import BiasVarianceResult
from ....stats.intervals import SamplingDesign, estimate_mean_loss
from ....stats.intervals.adjustments import get_first_reason
from ....stats.intervals.losses import allow_for_training_rows
from ....validation import Array, FeatureTable, take_rows
from ....validation.estimators import set_default_seeds
from ..data import N_FOLDS, EstimatorData, is_number

N_PLOTTED_ROWS = 40
#: Larger values of these reduce flexibility. For other parameters, training error sets the order.
REGULARIZATION_PARAMETERS = {
    "alpha",
    "ccp_alpha",
    "min_samples_leaf",
    "min_samples_split",
    "n_neighbors",
}


@dataclass(frozen=True, eq=False)
class ResamplingEstimate:
    """The error estimates per hyperparameter value, in the order of ``errors.flexibility``.

    Attributes
    ----------
    standard_error : ndarray
        The standard error of ``errors.new_error`` due to the sampling of the held-out rows.
    interval : ndarray of shape (n_param_values, 2)
        The 95% confidence interval of ``errors.new_error``.
    interval_reason : str
        Why the intervals are NaN; empty if they are not.
    baseline : float
        The error of predicting the training mean, or the training class frequencies.
    n_train : int
        The mean size of a training set.
    plotted_targets : ndarray
        ``encoded_y`` for a random subset of the held-out rows.
    plotted_predictions : ndarray of shape (n_param_values, 2, n_plotted_rows)
        Two refits' predictions for those rows; for a classifier, the true class's probability.
    """

    errors: BiasVarianceResult
    standard_error: Array
    interval: Array
    interval_reason: str
    baseline: float
    n_train: int
    plotted_targets: Array
    plotted_predictions: Array


def run_paired_refits(data: EstimatorData, random_state: int = 0) -> Steps[ResamplingEstimate]:
    """Refit at every hyperparameter value, yielding the completed fraction after each fit."""
    accumulator = _ErrorAccumulator(data, random_state)
    seed_rng = np.random.default_rng([random_state, 2])
    n_completed, n_fits = 0, data.n_refits * len(data.param_values)
    splits = islice(generate_paired_splits(data, random_state), data.n_refits // 2)
    for *halves, test_indices in splits:
        X_test = take_rows(data.X, test_indices)
        training_sets = [
            (indices, take_rows(data.X, indices), int(seed_rng.integers(2**31)))
            for indices in halves
        ]
        accumulator.add_split(halves, test_indices)
        for param_index, param_value in enumerate(data.param_values):
            paired_predictions = []
            for train_indices, X_train, seed in training_sets:
                train_predictions, test_predictions = _fit_and_predict(
                    data, param_value, seed, X_train, data.y[train_indices], X_test
                )
                accumulator.add_training_error(param_index, train_indices, train_predictions)
                paired_predictions.append(test_predictions)
                n_completed += 1
                yield n_completed / n_fits
            accumulator.add_pair(param_index, test_indices, *paired_predictions)
    return accumulator.build_estimate()


class _ErrorAccumulator:
    """Running sums of the refits' losses, so that memory use is independent of ``n_refits``."""

    def __init__(self, data: EstimatorData, random_state: int) -> None:
        n_values, n_rows = len(data.param_values), len(data.y)
        self.data, self.total_train_size, self.baseline_loss_sum = data, 0, 0.0
        self.train_loss_sums, self.variance_sums = np.zeros((2, n_values))
        self.row_loss_sums, self.test_counts = np.zeros((n_values, n_rows)), np.zeros(n_rows)
        rng = np.random.default_rng([random_state, 1])
        self.plotted_indices = rng.permutation(n_rows)[:N_PLOTTED_ROWS]
        self.plotted_predictions = np.full((n_values, 2, len(self.plotted_indices)), np.nan)

    def add_split(self, halves: list[Array], test_indices: Array) -> None:
        test_targets = self.data.get_targets(test_indices)
        for train_indices in halves:
            mean_target = self.data.get_targets(train_indices).mean(axis=0)
            self.baseline_loss_sum += self._compute_losses(mean_target, test_targets).sum()
            self.total_train_size += len(train_indices)
            self.test_counts[test_indices] += 1

    def add_training_error(
        self, param_index: int, train_indices: Array, predictions: Array
    ) -> None:
        targets = self.data.get_targets(train_indices)
        self.train_loss_sums[param_index] += self._compute_losses(predictions, targets).sum()

    def add_pair(self, param_index: int, test_indices: Array, first: Array, second: Array) -> None:
        """Accumulate the loss and variance of a pair's predictions for sorted ``test_indices``."""
        targets = self.data.get_targets(test_indices)
        losses = self._compute_losses(first, targets) + self._compute_losses(second, targets)
        self.row_loss_sums[param_index, test_indices] += losses
        self.variance_sums[param_index] += self._compute_losses(first, second).sum()
        is_held_out = np.isin(self.plotted_indices, test_indices)
        row_indices = self.plotted_indices[is_held_out]
        columns = self.data.encoded_y[row_indices] if self.data.classes else 0
        cells = np.searchsorted(test_indices, row_indices), columns
        self.plotted_predictions[param_index][:, is_held_out] = first[cells], second[cells]

    def build_estimate(self) -> ResamplingEstimate:
        data, n_predictions = self.data, self.test_counts.sum()
        test_error = self.row_loss_sums.sum(axis=1) / n_predictions
        # Sampling error can make the estimate of bias² + noise negative. Clip it at zero.
        variance = np.minimum(self.variance_sums / n_predictions, test_error)
        train_error = self.train_loss_sums / self.total_train_size
        residual_sums = self.row_loss_sums - np.outer(test_error, self.test_counts)
        if data.groups is not None:
            residual_sums = np.array([np.bincount(data.groups, row) for row in residual_sums])
        order = argsort_by_flexibility(
            data.base_param_name, data.param_values, train_error, variance
        )
        design = None if data.groups is None else SamplingDesign(data.groups)
        loss_estimates = [
            estimate_mean_loss(losses, weights=self.test_counts, design=design)
            for losses in self.row_loss_sums[order] / np.maximum(self.test_counts, 1)
        ]
        intervals = map(allow_for_training_rows, loss_estimates, variance[order], strict=True)
        was_held_out = self.test_counts[self.plotted_indices] > 0
        return ResamplingEstimate(
            errors=BiasVarianceResult(
                flexibility=_to_param_array(data.param_values)[order],
                bias2=np.full(len(order), np.nan),
                variance=variance[order],
                noise=np.full(len(order), np.nan),
                train_error=train_error[order],
                new_error=test_error[order],
            ),
            standard_error=np.linalg.norm(residual_sums, axis=1)[order] / n_predictions,
            interval=np.array(list(intervals)),
            interval_reason=get_first_reason(loss_estimates),
            baseline=float(self.baseline_loss_sum / n_predictions),
            n_train=round(self.total_train_size / data.n_refits),
            plotted_targets=data.encoded_y[self.plotted_indices[was_held_out]],
            plotted_predictions=self.plotted_predictions[order][..., was_held_out],
        )

    def _compute_losses(self, predictions: Array, targets: Array) -> Array:
        """Return each row's squared error. The binary Brier score counts one class, not both."""
        losses = np.sum((predictions - targets) ** 2, axis=1)
        return losses / 2 if len(self.data.classes) == 2 else losses


def generate_paired_splits(
    data: EstimatorData, random_state: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield the row indices of two disjoint training sets and a test fold, indefinitely.

    A group is never split. Without groups, a classifier's splits are stratified.
    """
    rng = np.random.default_rng(random_state)
    # A sampling unit is a group or, without groups, a row.
    unit_of_row = np.arange(len(data.y)) if data.groups is None else data.groups
    is_stratified = data.classes and data.groups is None
    strata = data.encoded_y if is_stratified else np.zeros(unit_of_row.max() + 1)

    def assign_folds(units: Array, n_folds: int) -> Array:
        """Assign shuffled ``units`` round-robin within each stratum. Other units get -1."""
        units = rng.permutation(units)
        folds = np.full(len(strata), -1)
        folds[units[np.argsort(strata[units], kind="stable")]] = np.arange(len(units)) % n_folds
        return folds

    while True:
        unit_folds = assign_folds(np.arange(len(strata)), N_FOLDS)
        for test_fold in range(N_FOLDS):
            halves = assign_folds(np.flatnonzero(unit_folds != test_fold), 2)[unit_of_row]
            yield (
                np.flatnonzero(halves == 0),
                np.flatnonzero(halves == 1),
                np.flatnonzero(halves < 0),
            )


def argsort_by_flexibility(
    param_name: str, param_values: list[Any], train_error: Array, variance: Array
) -> list[int]:
    """Return the indices of ``param_values`` in increasing order of flexibility.

    Numbers are sorted in the direction in which the training error decreases, and None (no limit)
    is last. Other values are sorted by decreasing training error, then by increasing variance.
    """
    relative_error = np.round(train_error / (train_error.max() + variance.max() or 1), 9)
    empirical_order = np.lexsort((variance, -relative_error))
    indices = [index for index, value in enumerate(param_values) if value is not None]
    values = [param_values[index] for index in indices]
    if not all(map(is_number, values)) or _mixes_counts_and_fractions(param_name, values):
        return empirical_order.tolist()
    indices.sort(key=param_values.__getitem__)
    trend = np.argsort(empirical_order)[indices] @ np.linspace(-1, 1, len(indices))
    if param_name in REGULARIZATION_PARAMETERS or trend < 0:
        indices.reverse()
    return indices + [index for index, value in enumerate(param_values) if value is None]


def _mixes_counts_and_fractions(param_name: str, values: list[Any]) -> bool:
    """Return whether ``values`` mixes int counts and float fractions, as in ``max_features``."""
    accepts_both = param_name.startswith(("min_samples", "max_samples", "max_features"))
    return accepts_both and len({isinstance(value, float) for value in values}) > 1


def _fit_and_predict(
    data: EstimatorData,
    param_value: Any,
    seed: int,
    X_train: FeatureTable,
    y_train: Array,
    X_test: FeatureTable,
) -> list[Array]:
    """Fit a clone of the estimator, and return its predictions for ``X_train`` and ``X_test``."""
    model = clone(data.estimator).set_params(**{data.param_name: clone(param_value, safe=False)})
    try:
        set_default_seeds(model, seed).fit(X_train, y_train)
        predictions = [_predict_targets(model, X, data.classes) for X in (X_train, X_test)]
        if not all(np.isfinite(values).all() for values in predictions):
            raise ValueError("it predicts NaN or infinity.")
    except ValueError as error:
        raise ValueError(
            f"The estimator failed with {data.param_name}={param_value!r} on {len(y_train):,} rows "
            f"(each refit is trained on about two fifths of the {len(data.y):,}): {error}"
        ) from error
    return predictions


def _predict_targets(model: Any, X: FeatureTable, classes: list[Any]) -> Array:
    """Predict one column for a regressor, or a probability column for each of ``classes``."""
    if not classes:
        return np.reshape(model.predict(X), (-1, 1))
    if not hasattr(model, "predict_proba"):
        return np.eye(len(classes))[_get_class_indices(np.ravel(model.predict(X)), classes)]
    # A class that is absent from the training set has no column in predict_proba.
    model_probabilities = model.predict_proba(X)
    probabilities = np.zeros((len(model_probabilities), len(classes)))
    probabilities[:, _get_class_indices(np.asarray(model.classes_), classes)] = model_probabilities
    return probabilities


def _get_class_indices(labels: Array, classes: list[Any]) -> Array:
    index_by_label = {label: index for index, label in enumerate(classes)}
    return np.array([index_by_label[label] for label in labels.tolist()])


def _to_param_array(values: list[Any]) -> Array:
    """Return an array that preserves each value's type: scikit-learn distinguishes 1 from 1.0."""
    is_homogeneous = len(set(map(type, values))) == 1 and is_number(values[0])
    return np.array(values) if is_homogeneous else np.fromiter(values, object)
