"""Feature standardisation and Euclidean nearest-neighbour search."""

from collections.abc import Callable

import numpy as np

from ..validation import Array


def compute_column_scales(X: Array) -> Array:
    """Return each column's standard deviation, or 1 for a constant column."""
    std = X.std(axis=0)
    return np.where((np.ptp(X, axis=0) > 0) & (std > 0), std, 1.0)


def fit_standardizer(X: Array, with_mean: bool = True) -> Callable[[Array], Array]:
    """Return the equivalent of ``StandardScaler(with_mean=with_mean).fit(X).transform``."""
    mean, scales = X.mean(axis=0) if with_mean else 0.0, compute_column_scales(X)
    return lambda X_new: (X_new - mean) / scales


def compute_relative_distances(queries: Array, references: Array) -> Array:
    """Return the pairwise squared distances minus each query's squared norm.

    The omitted term is constant along a row, so the order of the references is unaffected.
    """
    distances = queries @ (-2 * references.T)
    distances += (references**2).sum(axis=1)
    return distances


def find_nearest_rows(queries: Array, references: Array, k: int) -> Array:
    """Return the indices of the ``k`` references nearest to each query, unordered."""
    distances, k = compute_relative_distances(queries, references), min(k, len(references))
    return distances.argmin(axis=1)[:, None] if k == 1 else distances.argpartition(k - 1)[:, :k]
