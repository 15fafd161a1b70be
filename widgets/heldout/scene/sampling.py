"""Subsampling of data that have too many rows to draw. Internal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sample_evenly(items: NDArray[Any], max_count: int) -> NDArray[Any]:
    """Return at most ``max_count`` items, evenly spaced from the first to the last.

    >>> sample_evenly(np.arange(10), 4).tolist()
    [0, 3, 6, 9]
    """
    return items[np.linspace(0, len(items) - 1, min(max_count, len(items))).round().astype(int)]


def sample_indices(row_count: int, max_count: int) -> NDArray[np.int_]:
    """Return the sorted indices of at most ``max_count`` rows, sampled with a fixed seed.

    >>> sample_indices(3, 10).tolist()
    [0, 1, 2]
    """
    rng = np.random.default_rng(0)
    return np.sort(rng.choice(row_count, min(row_count, max_count), replace=False))
