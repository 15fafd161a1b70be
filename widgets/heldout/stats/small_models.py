"""Small NumPy models with scikit-learn's interface, fast enough to refit during a drag.

On a few hundred rows, scikit-learn spends most of a fit validating its input. These models give
the same predictions without validation. The classifiers are binary: ``y`` holds 0 and 1.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..validation import Array
from .distances import (
    compute_column_scales,
    compute_relative_distances,
    find_nearest_rows,
    fit_standardizer,
)
from .logistic_regression import fit_logistic_regression, logistic


@dataclass
class BaseEstimator:
    """Cloning support. The dataclass fields of a subclass are its hyperparameters."""

    def __sklearn_clone__(self) -> Self:
        return replace(self)

    def get_params(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


class BinaryClassifier(BaseEstimator, ABC):
    """A classifier of 0 and 1, defined by its probability of class 1."""

    classes_ = (0, 1)

    @abstractmethod
    def _predict_positive_proba(self, X: Array) -> Array: ...

    def predict_proba(self, X: Array) -> Array:
        """Return the probabilities of classes 0 and 1, in two columns."""
        probability = self._predict_positive_proba(X)
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Array) -> Array:
        """Return the more probable class; 0 on a tie."""
        return (self._predict_positive_proba(X) > 0.5).astype(int)


class LinearClassifier(BinaryClassifier):
    """A classifier whose log-odds are linear in the features."""

    coef_: Array
    intercept_: float

    def decision_function(self, X: Array) -> Array:
        """Return the log-odds of class 1."""
        return self.intercept_ + X @ self.coef_

    def _predict_positive_proba(self, X: Array) -> Array:
        return logistic(self.decision_function(X))


class LogisticRegression(LinearClassifier):
    """Logistic regression with scikit-learn's default L2 penalty."""

    def fit(self, X: Array, y: Array) -> Self:
        parameters = fit_logistic_regression(X, y)
        self.intercept_, self.coef_ = float(parameters[0]), parameters[1:]
        return self


class LinearDiscriminantAnalysis(LinearClassifier):
    """Linear discriminant analysis with the least-squares solver. It needs both classes."""

    def fit(self, X: Array, y: Array) -> Self:
        means = np.array([X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)])
        residuals = X - means[y.astype(int)]
        self.coef_ = np.linalg.lstsq(residuals.T @ residuals / len(y), means[1] - means[0])[0]
        self.intercept_ = np.log(y.mean() / (1 - y.mean())) - means.mean(axis=0) @ self.coef_
        return self


@dataclass
class KNeighborsBase(BaseEstimator):
    """Neighbour search on standardised features.

    ``n_neighbors_`` is ``n_neighbors``, capped at the number of training rows. ``with_mean``
    centres the features, which affects only how rounding breaks ties between equal distances.
    """

    n_neighbors: int
    with_mean: bool = True

    def fit(self, X: Array, y: Array) -> Self:
        self._standardize = fit_standardizer(X, self.with_mean)
        self._X, self._y = self._standardize(X), y
        self.n_samples_fit_, self.n_neighbors_ = len(X), min(self.n_neighbors, len(X))
        return self

    def find_neighbors(self, X: Array) -> Array:
        """Return the indices of each row's nearest training rows, unordered."""
        return find_nearest_rows(self._standardize(X), self._X, self.n_neighbors_)

    def _average_neighbor_targets(self, X: Array) -> Array:
        return self._y[self.find_neighbors(X)].mean(axis=1)


class KNeighborsRegressor(KNeighborsBase):
    """A k-nearest-neighbours regressor that predicts the neighbours' mean target."""

    def predict(self, X: Array) -> Array:
        return self._average_neighbor_targets(X)


class KNeighborsClassifier(KNeighborsBase, BinaryClassifier):
    """A k-nearest-neighbours classifier that predicts the neighbours' majority class."""

    def _predict_positive_proba(self, X: Array) -> Array:
        return self._average_neighbor_targets(X)


class NearestCentroid(BinaryClassifier):
    """A classifier that predicts the class of the nearest centroid, on standardised features.

    ``predict_proba`` increases towards the centroid of class 1, but is not calibrated.
    ``centroids_`` has one row, in the original units, for each class in ``centroid_labels_``.
    """

    def fit(self, X: Array, y: Array) -> Self:
        self.centroid_labels_ = np.unique(y)
        self.centroids_ = np.array([X[y == label].mean(axis=0) for label in self.centroid_labels_])
        self._scales = compute_column_scales(X)
        return self

    def _predict_positive_proba(self, X: Array) -> Array:
        if len(self.centroid_labels_) == 1:
            return np.full(len(X), float(self.centroid_labels_[0]))
        distances = compute_relative_distances(X / self._scales, self.centroids_ / self._scales)
        return logistic((distances[:, 0] - distances[:, 1]) / 2)


@dataclass(frozen=True)
class TreeSplit:
    """The test ``X[:, feature] <= threshold`` of an internal node."""

    feature: int
    threshold: float


@dataclass
class DecisionTreeClassifier(BinaryClassifier):
    """A decision tree, grown greedily by Gini impurity.

    ``splits_`` lists the internal nodes in pre-order, so the root is first.
    """

    max_depth: int

    def fit(self, X: Array, y: Array) -> Self:
        self._prevalence = float(y.mean())
        self._children: list[Self] = []
        self.splits_: list[TreeSplit] = []
        if self.max_depth and 0 < self._prevalence < 1 and np.ptp(X, axis=0).any():
            self.splits_.append(_find_best_split(X, y))
            for mask in self._partition_rows(X):
                child = replace(self, max_depth=self.max_depth - 1).fit(X[mask], y[mask])
                self._children.append(child)
                self.splits_ += child.splits_
        return self

    def _partition_rows(self, X: Array) -> tuple[Array, Array]:
        root = self.splits_[0]
        is_left = X[:, root.feature] <= root.threshold
        return is_left, ~is_left

    def _predict_positive_proba(self, X: Array) -> Array:
        probabilities = np.full(len(X), self._prevalence)
        if self._children:
            for child, mask in zip(self._children, self._partition_rows(X), strict=True):
                probabilities[mask] = child._predict_positive_proba(X[mask])
        return probabilities


def _find_best_split(X: Array, y: Array) -> TreeSplit:
    """Return the split with the largest decrease in Gini impurity."""
    order = X.argsort(axis=0)
    sorted_values = np.take_along_axis(X, order, axis=0)
    left_counts = np.arange(1, len(X))[:, None]
    excess_positives = y[order].cumsum(axis=0)[:-1] - left_counts * y.mean()
    gains = excess_positives**2 / (left_counts * (len(X) - left_counts))
    gains[np.diff(sorted_values, axis=0) == 0] = -1  # Equal values cannot be separated.
    row, feature = np.unravel_index(gains.argmax(), gains.shape)
    return TreeSplit(int(feature), float(sorted_values[row : row + 2, feature].mean()))
