"""Estimate how much of a column's variance lies between groups of rows."""

import numpy as np
from scipy import sparse

from ....validation import Array

#: The fraction of the target's variance that a grouping must explain, beyond sampling error.
MIN_TARGET_CLUSTERING = 0.05


def compute_means(codes: Array, values: Array) -> Array:
    """Average the rows of each code. The codes are consecutive from 0."""
    weights = 1 / np.bincount(codes)[codes]
    return sparse.csr_array((weights, (codes, np.arange(len(codes))))) @ values


def estimate_clustering(codes: Array, values: Array, z_score: float = 3) -> Array:
    """Return a lower bound on each column's ratio of between-group to total variance.

    It uses the differences between groups with adjacent codes. A measurement such as age changes
    other columns smoothly and scores near 0; an arbitrary code changes them discontinuously.
    The bound is ``z_score`` standard errors below the estimate.
    """
    if (codes < 0).any():
        values, codes = values[codes >= 0], codes[codes >= 0]
    _, codes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(codes):
        return np.zeros(values.shape[1])
    means = compute_means(codes, values)
    variances = compute_means(codes, values**2) - means**2
    # One large group, such as the zeros, must not dominate the variance within groups.
    weights = np.minimum(sizes - 1, np.median(sizes[sizes > 1]))
    within_variance = (weights * sizes / np.maximum(sizes - 1, 1)) @ variances / weights.sum()
    sampling_factors = 1 / sizes[1:] + 1 / sizes[:-1]
    excess_variance = np.diff(means, axis=0) ** 2 - sampling_factors[:, None] * within_variance
    between_variance = np.average(excess_variance, axis=0, weights=1 / sampling_factors) / 2
    relative_error = np.sqrt(3 / len(sampling_factors) + 2 / weights.sum()) / (
        2 * (1 / sampling_factors).mean()
    )
    return np.clip(between_variance - z_score * within_variance * relative_error, 0, 1)


def compute_parents(coarse: Array, fine: Array) -> tuple[Array, Array, Array] | None:
    """Return None unless the ``fine`` groups are nested in the ``coarse`` groups.

    Otherwise return the mask of the rows with both codes, the fine codes of those rows, and the
    coarse code of each fine group.
    """
    is_present = (coarse >= 0) & (fine >= 0)
    if coarse.max() >= fine.max() or not is_present.any():
        return None
    groups = np.unique(fine[is_present], return_inverse=True)[1]
    parents = np.zeros(groups.max() + 1, int)
    parents[groups] = coarse[is_present]
    is_nested = (parents[groups] == coarse[is_present]).mean() >= 0.9
    return (is_present, groups, parents) if is_nested else None
