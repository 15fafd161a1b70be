"""Parameter validation and the logistic function, shared by the simulations. Internal."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from ..validation import Array

#: A seed, a generator to draw from, or None for different data on every call.
type Seed = int | np.random.Generator | None

MAX_ROWS = 10_000_000


def check_count(value: int, name: str, minimum: int = 1, maximum: int = MAX_ROWS) -> None:
    """Raise unless ``value`` is an integer from ``minimum`` to ``maximum``."""
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer; got {value!r}.")
    if not minimum <= value <= maximum:
        raise ValueError(f"{name} must be from {minimum:,} to {maximum:,}; got {value:,}.")


def check_noise(noise: float) -> None:
    """Raise unless ``noise`` is a valid standard deviation."""
    if not isinstance(noise, Real) or not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a finite standard deviation, 0 or more; got {noise!r}.")


def logistic(log_odds: ArrayLike) -> Array:
    """Convert log-odds to probabilities, without overflow."""
    return np.exp(-np.logaddexp(0, -np.asarray(log_odds)))
