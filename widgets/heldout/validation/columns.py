"""Convert lists, arrays and pandas or polars columns to validated one-dimensional arrays."""

import sys
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

MAX_ROWS = 100_000_000
#: The maximum absolute input value. Larger values can overflow in a sum of squares.
MAX_MAGNITUDE = 1e100


def format_values(values: Iterable[Any], max_count: int = 5) -> str:
    """Format the first ``max_count`` of ``values`` for an error message."""
    head = islice(values, max_count + 1)
    texts = [repr(value.item() if isinstance(value, np.generic) else value) for value in head]
    return ", ".join(texts[:max_count]) + (", …" if len(texts) > max_count else "")


def raise_for_invalid_rows(is_invalid: Array, name: str, reason: str, fix: str) -> None:
    """Raise ValueError with the count and positions of the rows where ``is_invalid`` is true."""
    rows = np.flatnonzero(is_invalid)
    if rows.size:
        count, noun = (
            ("1 row", "position") if rows.size == 1 else (f"{rows.size:,} rows", "positions")
        )
        raise ValueError(f"{name} {reason} in {count} ({noun} {format_values(rows)}). {fix}")


def check_aligned(**arguments: Any) -> None:
    """Check that arguments describe the same rows: equal lengths and, in pandas, equal indexes."""
    provided_arguments = {name: value for name, value in arguments.items() if value is not None}
    lengths = {name: _count_rows(value, name) for name, value in provided_arguments.items()}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise ValueError(f"The numbers of rows differ: {sizes}. Pass one value for each row.")
    indexes = [
        (name, value.index) for name, value in provided_arguments.items() if hasattr(value, "iloc")
    ]
    for name, index in indexes[1:]:
        first, expected = indexes[0]
        if not index.equals(expected):
            raise ValueError(
                f"The indexes differ: {first} has {format_values(expected)} and {name} has "
                f"{format_values(index)}. Align them by label with {name}.loc[{first}.index], "
                f"or by position with {name}.to_numpy()."
            )


def as_column(values: Any, name: str) -> Array:
    """Return a 1-D array with no missing values. It may be a view, so do not modify it."""
    _count_rows(values, name)
    column = np.asarray(values)
    if column.dtype.kind == "U" and isinstance(values, list | tuple):
        column = np.asarray(values, dtype=object)  # NumPy would convert NaN to the string "nan"
    elif column.dtype.kind == "T":
        column = column.astype(object)  # scikit-learn does not accept NumPy's StringDType
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} has shape {column.shape}. Pass one column: one value per row.")
    fix = "Drop those rows or impute them."
    if np.ma.is_masked(values):
        raise_for_invalid_rows(np.ma.getmaskarray(values), name, "is missing", fix)
    if column.dtype.kind in "fmM" and np.isnan(column.min()):
        raise_for_invalid_rows(np.isnan(column), name, "is missing", fix)
    if column.dtype.kind in "OU":
        cells = column.tolist()
        try:
            distinct = set(cells)
        except TypeError:
            raise ValueError(f"{name} holds lists. Pass one value per row.") from None
        if any(map(_is_missing, distinct)):
            raise_for_invalid_rows(
                np.array([_is_missing(cell) for cell in cells]), name, "is missing", fix
            )
        if all(isinstance(cell, int | float | np.number | np.bool_) for cell in distinct):
            return np.array(cells)
        if all(isinstance(cell, Decimal) for cell in distinct):  # as database drivers return
            is_integer = all(cell.as_tuple().exponent == 0 for cell in distinct)
            return np.array([*map(int if is_integer else float, cells)])
    return column


def as_numbers(values: Any, name: str, max_magnitude: float = MAX_MAGNITUDE) -> Array:
    """Validate ``values`` as finite floats. float32 is not upcast, which preserves ties."""
    column = as_column(values, name)
    if column.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold numbers, but starts {format_values(column, 3)}.")
    if column.dtype.kind != "f":
        return column.astype(float)
    if max(-float(column.min()), float(column.max())) > max_magnitude:
        raise_for_invalid_rows(
            np.isinf(column), name, "is infinite", "Drop those rows or clip them."
        )
        is_too_large = np.abs(column) > np.float64(max_magnitude)
        raise_for_invalid_rows(
            is_too_large, name, f"is beyond ±{max_magnitude:g}", "Use a larger unit, or clip them."
        )
    return column


def as_weights(values: Any, name: str = "sample_weight") -> Array:
    """Validate and return sample weights: non-negative, with at least one positive."""
    weights = as_numbers(values, name).astype(float, copy=False)
    raise_for_invalid_rows(weights < 0, name, "is negative", "Pass non-negative weights.")
    if not weights.any():
        raise ValueError(f"{name} is zero in every row. Pass at least one positive weight.")
    is_too_small = (weights > 0) & (weights < 1 / MAX_MAGNITUDE)
    raise_for_invalid_rows(
        is_too_small, name, f"is below {1 / MAX_MAGNITUDE:g}", "Scale it up, or set those to zero."
    )
    return weights


def _count_rows(values: Any, name: str) -> int:
    shape = getattr(values, "shape", None)
    if (
        isinstance(values, str | dict | set)
        or shape == ()
        or not (shape or hasattr(values, "__len__"))
    ):
        raise TypeError(
            f"{name} is of type {type(values).__name__}. Pass the values themselves, "
            "one per row: a list, an array or a column of a table."
        )
    length = shape[0] if shape else len(values)
    if not length:
        raise ValueError(f"{name} has no rows. Pass at least one.")
    if length > MAX_ROWS:
        raise ValueError(f"{name} has {length:,} rows; the limit is {MAX_ROWS:,}. Pass a sample.")
    return length


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    pandas = sys.modules.get("pandas")
    return cell is None or (pandas is not None and cell is pandas.NA) or bool(cell != cell)
