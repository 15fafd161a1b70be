"""Normalize any data frame to columns of numbers, dates, booleans and text."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...io import DEFAULT_LIMITS, Report, make_unique_names
from ...validation import Array

UNNAMED_INDEX = "(index)"


def normalize_frame(data: Any) -> tuple[pd.DataFrame, Report]:
    """Copy a pandas frame, a polars frame or a dict of columns. Index levels become columns."""
    if not isinstance(data, pd.DataFrame):
        names = data if isinstance(data, dict) else data.columns
        data = pd.DataFrame({name: np.asarray(data[name]) for name in names})
    if data.empty:
        raise ValueError(f"data has shape {data.shape}. Pass at least one row and one column.")
    DEFAULT_LIMITS.check_cells(len(data), len(data.columns))
    report = Report.from_attrs(data.attrs)
    columns = _extract_index_levels(data)
    columns += [(str(name), column.reset_index(drop=True)) for name, column in data.items()]
    names = make_unique_names([name for name, _ in columns], report)
    normalized = (_normalize_column(column) for _, column in columns)
    return pd.DataFrame(dict(zip(names, normalized, strict=True)), copy=True), report


def is_missing(column: pd.Series[Any]) -> Array:
    """Return a mask of the missing or infinite cells."""
    return ~np.isfinite(column.to_numpy()) if column.dtype.kind == "f" else column.isna().to_numpy()


def is_discrete(column: pd.Series[Any]) -> bool:
    """Return whether the column has no fractional number."""
    if column.dtype.kind != "f":
        return True
    values = column.to_numpy()  # The first rows usually decide it.
    return not any((part[np.isfinite(part)] % 1).any() for part in (values[:100], values))


def to_text(column: pd.Series[Any]) -> pd.Series[str]:
    """Convert to strings. 1 and 1.0 are equal, and blank strings are missing."""
    text = column.astype(str)
    if getattr(column.dtype, "categories", column).dtype.kind in "iuf":
        text = text.str.removesuffix(".0")
    return text.mask(column.isna() | (text.str.strip() == ""))


def to_floats(column: pd.Series[Any]) -> pd.Series[float]:
    """Convert to floats. Infinities are missing, and a date is a count of days."""
    if column.dtype.kind == "M":
        return (column - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)
    return column.astype(float).mask(is_missing(column))


def get_missing_codes(na_values: Any, column: str) -> list[Any]:
    """Return the codes that ``na_values`` (a code, a list or a mapping) declares for a column."""
    codes = na_values.get(column) if isinstance(na_values, Mapping) else na_values
    if codes is None:
        return []
    return [codes] if np.isscalar(codes) else list(codes)


def _extract_index_levels(frame: pd.DataFrame) -> list[tuple[str, pd.Series[Any]]]:
    """Return the index levels, except plain row labels and copies of a column."""
    levels = []
    for position, name in enumerate(frame.index.names):
        index = frame.index.get_level_values(position)
        level = index.to_series().reset_index(drop=True)
        is_temporal = isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)
        if name is None and index.is_unique and not is_temporal:
            continue
        if name is None:
            name = UNNAMED_INDEX if frame.index.nlevels == 1 else f"(index {position})"
        elif name in frame.columns:
            if level.equals(frame[name].reset_index(drop=True)):
                continue
            name = f"{name} {UNNAMED_INDEX}"
        levels.append((str(name), level))
    return levels


def _normalize_column(column: pd.Series[Any]) -> pd.Series[Any]:
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return to_text(column)
    column = column.infer_objects()
    kind = pd.api.types.infer_dtype(column)
    if kind.startswith("date"):
        return pd.to_datetime(column, utc=True).dt.tz_convert(None)
    if kind.startswith("timedelta"):
        return column.dt.total_seconds()
    if kind in ("integer", "boolean") and not column.hasnans:
        return column.astype("int64" if kind == "integer" else "bool")
    if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return pd.Series(column.to_numpy(float, na_value=np.nan))
    return to_text(column)
