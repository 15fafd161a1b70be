"""Validate a numeric feature matrix, for distance-based methods."""

from typing import Any

import numpy as np

from .columns import Array, as_numbers, check_aligned
from .estimators import as_feature_table

MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 60_000_000


def as_matrix(X: Any) -> tuple[Array, tuple[str, ...]]:
    """Return a copy of ``X`` as an array of finite floats, and its column names."""
    check_aligned(X=X)
    table = X if hasattr(X, "shape") else as_feature_table(X)
    if len(table.shape) != 2 or not table.shape[1]:
        raise ValueError(
            f"X has shape {table.shape}. "
            "Pass a table with one row per sample and one column per feature."
        )
    row_count, column_count = table.shape
    if row_count > MAX_ROWS or column_count > MAX_COLUMNS or row_count * column_count > MAX_CELLS:
        raise ValueError(
            f"X has {row_count:,} rows and {column_count:,} columns; the limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            "Pass a sample, or fewer columns."
        )
    if hasattr(table, "tocsr"):
        table = table.toarray()
    names = tuple(map(str, getattr(table, "columns", [f"column {j}" for j in range(column_count)])))
    cells = getattr(table, "iloc", table)
    matrix = np.empty((row_count, column_count))
    for j, name in enumerate(names):
        description = f"X's column {name!r}" if hasattr(table, "columns") else f"X's {name}"
        try:
            matrix[:, j] = as_numbers(cells[:, j], description)
        except TypeError as error:
            raise TypeError(f"{error} Drop that column, or encode it as numbers.") from None
    return matrix, names
