"""The bias-variance decomposition of squared error, for a known regression function.

The design is fixed: the inputs are evenly spaced, and only the noise is resampled. With random
inputs, a few extreme extrapolations would dominate every mean, and their Monte Carlo error would
be counted as bias.

Course notebooks import `Simulation` and `decompose` from this module, so their names, keywords
and result fields are fixed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from ..validation import Array
from .smoothers import MODEL_FAMILIES

MIN_REFITS = 200
N_EVALUATION_POINTS = 300


@dataclass(frozen=True, eq=False)
class BiasVarianceResult:
    """The squared error and its components at each hyperparameter value, as read-only arrays.

    Attributes
    ----------
    flexibility : ndarray
        The hyperparameter values (degree, k, alpha, …), in increasing order of flexibility.
    bias2 : ndarray
        The squared bias. It is NaN on user data, where the regression function is unknown.
    variance : ndarray
        The variance of the predictions across training sets.
    noise : ndarray
        The irreducible error. It is NaN on user data.
    train_error : ndarray
        The expected error on the training set.
    new_error : ndarray
        The expected error on new data: ``bias2 + variance + noise``.
    """

    flexibility: Array
    bias2: Array
    variance: Array
    noise: Array
    train_error: Array
    new_error: Array

    def __post_init__(self) -> None:
        for field in fields(self):
            getattr(self, field.name).setflags(write=False)

    @property
    def bias2_plus_noise(self) -> Array:
        """Squared bias plus irreducible error, which is also estimated on user data."""
        return self.new_error - self.variance

    @property
    def best_index(self) -> int:
        """The index of the lowest ``new_error``; on a tie, that of the least flexible model."""
        return int(np.argmax(self.new_error <= self.new_error.min() * (1 + 1e-9)))

    @property
    def best(self) -> Any:
        """The hyperparameter value at `best_index`."""
        return self.flexibility.tolist()[self.best_index]


@dataclass(frozen=True)
class Simulation:
    """A regression function, observed at evenly spaced inputs with Gaussian noise.

    Parameters
    ----------
    truth : callable
        The regression function.
    span : tuple of float
        The range of the training inputs.
    n_samples : int
        The size of each training set.
    noise : float
        The standard deviation of the noise.
    scored : tuple of float
        The range of the test inputs, which may extend beyond ``span``.

    Examples
    --------
    >>> Simulation(np.sin, (0, 3), 4, 0.3, (0, 3)).x.tolist()
    [0.0, 1.0, 2.0, 3.0]
    """

    truth: Callable[[Array], Array]
    span: tuple[float, float]
    n_samples: int
    noise: float
    scored: tuple[float, float]

    @property
    def x(self) -> Array:
        """The ``n_samples`` evenly spaced inputs that all training sets share."""
        return np.linspace(*self.span, self.n_samples)

    @property
    def evaluation_points(self) -> Array:
        """The nodes of the midpoint rule on ``scored``."""
        return np.linspace(*self.scored, 2 * N_EVALUATION_POINTS + 1)[1::2]

    def sample_targets(self, n_sets: int, random_state: int) -> Array:
        """Return the targets of ``n_sets`` independent training sets, one set per row."""
        noise = np.random.default_rng(random_state).standard_normal((n_sets, self.n_samples))
        return self.truth(self.x) + self.noise * noise

    def generate_moment_matched_targets(self) -> Array:
        """Return training targets whose noise has exactly the population mean and covariance."""
        return self.truth(self.x) + self.noise * _generate_whitened_noise(self.n_samples)

    def sample_test_set(self, n_points: int, random_state: int) -> tuple[Array, Array]:
        """Return the inputs and targets of ``n_points`` independent test points."""
        rng = np.random.default_rng([random_state, 1])
        x = rng.uniform(*self.scored, n_points)
        return x, self.truth(x) + self.noise * rng.standard_normal(n_points)


@lru_cache(maxsize=256)
def decompose(simulation: Simulation, model: str, settings: Sequence[float]) -> BiasVarianceResult:
    """Fit a model to at least 200 training sets, and decompose its squared error.

    Parameters
    ----------
    simulation : Simulation
        The distribution of the data.
    model : {"polynomial", "ridge", "knn", "tree"}
        The model family.
    settings : tuple of float
        The hyperparameter values, in increasing order of flexibility.

    Examples
    --------
    >>> simulation = Simulation(lambda x: x**2, (0, 3), 20, 0.3, (0, 3))
    >>> decompose(simulation, "polynomial", (0, 1, 2, 3)).best
    2
    """
    x, x_test = simulation.x, simulation.evaluation_points
    y = simulation.generate_moment_matched_targets()
    predictions = MODEL_FAMILIES[model].predict(x, y, np.concatenate([x, x_test]), settings)
    train_predictions, test_predictions = predictions[..., : len(x)], predictions[..., len(x) :]
    mean_predictions = test_predictions.mean(axis=1)
    bias2 = np.mean((mean_predictions - simulation.truth(x_test)) ** 2, axis=1)
    # Subtracting in place avoids copies of the largest array.
    deviations = np.subtract(test_predictions, mean_predictions[:, None], out=test_predictions)
    residuals = np.subtract(train_predictions, y, out=train_predictions)
    variance = _compute_mean_squares(deviations)
    noise = np.full(len(settings), simulation.noise**2, float)
    return BiasVarianceResult(
        flexibility=np.array(settings),
        bias2=bias2,
        variance=variance,
        noise=noise,
        train_error=_compute_mean_squares(residuals),
        new_error=bias2 + variance + noise,
    )


@lru_cache(maxsize=16)
def _generate_whitened_noise(n_samples: int) -> Array:
    """Return Gaussian noise whose sample mean is zero and whose sample covariance is the identity.

    Polynomial, ridge and k-NN predictions are linear in y, so these moments determine their bias
    and variance exactly. A tree has a small Monte Carlo error.
    """
    n_refits = max(MIN_REFITS, n_samples + 1)
    noise = np.random.default_rng(0).standard_normal((n_refits, n_samples))
    q, r = np.linalg.qr(noise - noise.mean(axis=0))
    return q * np.sign(np.diag(r)) * np.sqrt(n_refits)


def _compute_mean_squares(values: Array) -> Array:
    """Return the mean of the squares over the last two axes."""
    return np.einsum("ijk,ijk->i", values, values) / values[0].size
