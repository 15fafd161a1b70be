"""Validate numeric columns for computations that square them."""

from typing import Any

import numpy as np

from .columns import Array, as_numbers

MAX_MAGNITUDE = 1e20


def as_numeric_column(values: Any, name: str) -> Array:
    """Return a float64 copy whose squares neither overflow nor underflow."""
    column = as_numbers(values, name, MAX_MAGNITUDE).astype(float)
    if 0 < np.ptp(column) < 1 / MAX_MAGNITUDE:
        raise ValueError(f"{name} varies by less than {1 / MAX_MAGNITUDE:g}. Use a smaller unit.")
    return column


def get_column_name(values: Any, default: str) -> str:
    """Return the name of a pandas or polars column, or ``default`` if it has none."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else default
