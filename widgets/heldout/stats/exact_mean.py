"""A mean without rounding error for constant data, whose variance must be exactly 0."""

from ..validation import Array


def compute_exact_mean(values: Array) -> float:
    """Return the mean, which for equal values is exactly that value.

    >>> import numpy as np
    >>> compute_exact_mean(np.full(3, 0.1))
    0.1
    """
    return float(values[0] + (values - values[0]).mean())
