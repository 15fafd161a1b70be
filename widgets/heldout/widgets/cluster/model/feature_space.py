"""The space in which k-means measures distances, and its projections onto a plane."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....stats.distances import compute_column_scales
from ....validation import Array


class PrincipalComponents(NamedTuple):
    """The first two principal components. With a single feature, the second is zero."""

    #: The principal axes, as the columns of an (n_features, 2) array.
    directions: Array
    explained_variance_ratio: Array


class FeatureSpace:
    """A feature matrix, centered and optionally standardized."""

    def __init__(self, X: Array, standardize: bool) -> None:
        # Center a constant column on its first value, because its mean can have rounding error.
        self.mean = np.where(np.ptp(X, axis=0) > 0, X.mean(axis=0), X[0])
        self.scale = compute_column_scales(X) if standardize else np.ones(len(self.mean))
        self.X_scaled = X - self.mean
        self.X_scaled /= self.scale
        sums_of_squares = np.einsum("ij,ij->j", self.X_scaled, self.X_scaled)
        #: Each feature's fraction of the total variance, and so of the squared distances.
        self.variance_ratios = sums_of_squares / (sums_of_squares.sum() or 1)

    @cached_property
    def principal_components(self) -> PrincipalComponents:
        return compute_principal_components(self.X_scaled)

    def transform(self, points: Array) -> Array:
        """Convert ``points`` from the features' original units to this space."""
        return (points - self.mean) / self.scale

    def inverse_transform(self, points: Array) -> Array:
        """Convert ``points`` from this space to the features' original units."""
        return points * self.scale + self.mean

    def project(self, points: Array, columns: tuple[int, int] | None) -> Array:
        """Project ``points`` onto ``columns`` in original units, or onto the PCA axes if None."""
        if columns is None:
            return points @ self.principal_components.directions
        indices = list(columns)
        return points[..., indices] * self.scale[indices] + self.mean[indices]


def compute_principal_components(X: Array) -> PrincipalComponents:
    """Run PCA on centered ``X``. As in scikit-learn, each axis's largest loading is positive."""
    eigenvalues, eigenvectors = np.linalg.eigh(X.T @ X)
    variances, directions = np.maximum(eigenvalues[::-1], 0), eigenvectors[:, ::-1][:, :2]
    n_components = directions.shape[1]
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(n_components)])
    ratios, padding = variances[:2] / (variances.sum() or 1), (0, 2 - n_components)
    return PrincipalComponents(
        np.pad(directions * signs, [(0, 0), padding]), np.pad(ratios, padding)
    )
