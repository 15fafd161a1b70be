"""Four families of one-dimensional regression, vectorized over samples and hyperparameter values.

Each ``predict_*`` function fits and predicts. It takes inputs ``x`` of shape (n_points,), targets
``y`` of shape (n_samples, n_points), query points ``x_query``, and the hyperparameter values. It
returns an array of shape (n_values, n_samples, n_queries). The samples share ``x``, and therefore
one factorization.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ..validation import Array

RIDGE_DEGREE = 15


def predict_polynomial(x: Array, y: Array, x_query: Array, degrees: Sequence[int]) -> Array:
    """Fit polynomials by least squares, without truncating small singular values."""
    max_degree, n_distinct = max(degrees), len(set(x.tolist()))
    if max_degree >= n_distinct:
        raise ValueError(
            f"Degree {max_degree} needs {max_degree + 1} distinct inputs, and there are "
            f"{n_distinct}. Lower the degree or add points."
        )
    # The first d + 1 columns of Q span the polynomials of degree d, so one QR serves every degree.
    q, r = np.linalg.qr(chebvander(_rescale_inputs(x, x), max_degree))
    query_basis = np.linalg.solve(r.T, chebvander(_rescale_inputs(x_query, x), max_degree).T)
    column_mask = np.arange(max_degree + 1) <= np.asarray(degrees)[:, None]
    return (y @ q * column_mask[:, None, :]) @ query_basis


def predict_ridge(x: Array, y: Array, x_query: Array, alphas: Sequence[float]) -> Array:
    """Fit the powers 1 to 15 of x, scaled to [-1, 1], with an unpenalized intercept."""
    features, query_features = (
        np.vander(_rescale_inputs(values, x), RIDGE_DEGREE + 1)[:, :-1] for values in (x, x_query)
    )
    feature_means, y_means = features.mean(axis=0), y.mean(axis=1, keepdims=True)
    u, singular_values, vt = np.linalg.svd(features - feature_means, full_matrices=False)
    shrinkage = singular_values / (singular_values**2 + np.asarray(alphas)[:, None])
    coefficients = (y - y_means) @ u * shrinkage[:, None, :]
    return y_means + coefficients @ (vt @ (query_features - feature_means).T)


def predict_knn(x: Array, y: Array, x_query: Array, neighbor_counts: Sequence[int]) -> Array:
    """Average the targets of the k nearest points, for each k in ``neighbor_counts``.

    In one dimension the neighbors are a contiguous window of the sorted points, so one cumulative
    sum gives every prediction at a cost that is independent of k. `distances.find_nearest_rows`
    would need a distance matrix for each k, and k additions for each prediction.
    """
    if max(neighbor_counts) > len(x):
        raise ValueError(
            f"k = {max(neighbor_counts)} is more than the {len(x)} points. Lower k or add points."
        )
    order = np.argsort(x)
    x = x[order]
    prefix_sums = np.pad(y[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    predictions = np.empty((len(neighbor_counts), len(y), len(x_query)))
    for index, k in enumerate(neighbor_counts):
        window_starts = np.searchsorted((x[:-k] + x[k:]) / 2, x_query)
        predictions[index] = ((prefix_sums[:, k:] - prefix_sums[:, :-k]) / k)[:, window_starts]
    return predictions


def predict_tree(x: Array, y: Array, x_query: Array, depths: Sequence[int]) -> Array:
    """Grow greedy regression trees on distinct inputs, one level of every tree at a time."""
    order = np.argsort(x)
    x = x[order]
    # Thresholds are midpoints, so a query is in the leaf of its nearest training point.
    nearest_indices = np.searchsorted((x[:-1] + x[1:]) / 2, x_query)
    # The samples are concatenated, and each leaf is a contiguous range of indices.
    prefix_sums = np.concatenate([[0], y[:, order].cumsum()])
    indices = np.arange(y.size)
    is_leaf_start = indices % len(x) == 0
    predictions = np.empty((len(depths), len(y), len(x_query)))
    for depth in range(max(depths) + 1):
        leaf_starts = np.flatnonzero(is_leaf_start)
        leaf_sizes = np.diff(leaf_starts, append=y.size)
        # The start, size and mean of the leaf that contains each index.
        starts, sizes = leaf_starts.repeat(leaf_sizes), leaf_sizes.repeat(leaf_sizes)
        means = (prefix_sums[starts + sizes] - prefix_sums[starts]) / sizes
        predictions[np.equal(depths, depth)] = means.reshape(y.shape)[:, nearest_indices]

        left_sizes = indices - starts
        left_residual_sums = prefix_sums[:-1] - prefix_sums[starts] - left_sizes * means
        gains = left_residual_sums**2 / np.maximum(left_sizes * (sizes - left_sizes), 1)
        is_best_split = gains == np.maximum.reduceat(gains, leaf_starts).repeat(leaf_sizes)
        split_indices = np.minimum.reduceat(np.where(is_best_split, indices, y.size), leaf_starts)
        is_leaf_start[split_indices] = True
    return predictions


@dataclass(frozen=True)
class ModelFamily:
    """A regression method with one hyperparameter that controls its flexibility."""

    predict: Callable[[Array, Array, Array, Sequence[Any]], Array]
    #: The default hyperparameter values, in increasing order of flexibility.
    default_grid: tuple[float, ...]
    #: Maps a hyperparameter value to the minimum number of training points.
    get_min_points: Callable[[float], float] = lambda value: 2

    def build_param_grid(
        self, n_points: int, extra_value: float | None = None
    ) -> tuple[float, ...]:
        """Return the default values and ``extra_value``, except those that need more points."""
        values = {*self.default_grid} if extra_value is None else {*self.default_grid, extra_value}
        feasible_values = (value for value in values if self.get_min_points(value) <= n_points)
        return tuple(sorted(feasible_values, reverse=self.default_grid[0] > self.default_grid[-1]))


MODEL_FAMILIES = {
    "polynomial": ModelFamily(predict_polynomial, tuple(range(16)), lambda degree: degree + 1),
    "ridge": ModelFamily(predict_ridge, tuple(float(f"1e{power}") for power in range(2, -11, -1))),
    "knn": ModelFamily(
        predict_knn, (100, 70, 50, 30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1), lambda k: k
    ),
    "tree": ModelFamily(predict_tree, tuple(range(11))),
}


def _rescale_inputs(values: Array, x: Array) -> Array:
    """Map the range of ``x`` to [-1, 1], where high powers are well conditioned."""
    return 2 * (values - x.min()) / np.ptp(x) - 1
