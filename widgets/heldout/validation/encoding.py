"""Encode group labels and times as integer codes."""

from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import Any

import numpy as np
lazy import pandas as pd

from .columns import Array, as_column, format_values, raise_for_invalid_rows
from .labels import get_unique_labels

_DATE_FORMATS = [
    separator.join(parts)
    for separator in "/.- "
    for year in ("%Y", "%y")
    for parts in [
        ("%d", "%m", year),
        ("%m", "%d", year),
        (year, "%m", "%d"),
        ("%d", "%b", year),
        ("%d", "%B", year),
    ]
] + ["%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y", "%m/%Y"]
_TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


@dataclass(frozen=True)
class EncodedColumn:
    """An encoded column: row ``i`` holds ``categories[codes[i]]``, and ``categories`` is sorted."""

    codes: Array
    categories: Array


def encode_labels(values: Any, name: str) -> EncodedColumn:
    """Encode labels or group IDs as codes in sorted order, independent of the row order."""
    column = as_column(values, name)
    if column.dtype.kind != "O":
        return _encode_sorted(column)
    distinct = get_unique_labels(column)
    code_by_value = {value: rank for rank, value in enumerate(distinct)}
    codes = np.fromiter(map(code_by_value.__getitem__, column.tolist()), np.intp, len(column))
    return EncodedColumn(codes, np.fromiter(distinct, object, len(distinct)))


def encode_by_first_appearance(codes: Array) -> Array:
    """Renumber non-negative integer ``codes`` from 0, in order of first appearance."""
    first_index = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first_index, codes, np.arange(len(codes)))
    new_codes = np.empty_like(first_index)
    new_codes[first_index.argsort(kind="stable")] = np.arange(len(first_index))
    return new_codes[codes]


def encode_times(values: Any, name: str = "times") -> EncodedColumn:
    """Encode times as chronologically ordered integer codes. Equal times get equal codes.

    Takes numbers, dates, durations, periods, ordered categories and dates as text. Times with a
    zone are compared in UTC. Text that can be read as two different dates is an error.
    """
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.DatetimeTZDtype):
        values = pd.DatetimeIndex(values).tz_convert(None)
    elif isinstance(dtype, pd.PeriodDtype):
        values = pd.PeriodIndex(values).to_timestamp()
    elif isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        ranks = pd.Categorical(values).codes
        values = np.where(ranks < 0, np.nan, ranks + 1.0)
    column = as_column(values, name)
    if column.dtype.kind in "OU":
        codes, distinct = pd.factorize(column.astype(object))
        column = as_column(_parse_times(distinct, name)[codes], name)
    if column.dtype.kind not in "iufmM":
        raise TypeError(f"{name} starts {format_values(column, 3)}. Pass dates or numbers.")
    if column.dtype.kind == "f":
        raise_for_invalid_rows(
            np.isinf(column), name, "is infinite", "Drop those rows or impute them."
        )
    return _encode_sorted(column)


def _encode_sorted(column: Array) -> EncodedColumn:
    distinct, codes = np.unique(column, return_inverse=True)
    return EncodedColumn(codes, distinct)


def _parse_times(cells: Array, name: str) -> Array:
    """Convert distinct strings or Python objects to numbers, datetime64 or timedelta64."""
    if pd.api.types.infer_dtype(cells) == "timedelta":
        return pd.to_timedelta(cells).to_numpy()
    text = pd.Series(cells).astype(str).str.strip()
    numbers = pd.to_numeric(text, errors="coerce")
    if numbers.notna().all():
        return numbers.to_numpy()

    date_text = text.mask(text.isin(["now", "today"]))  # pandas accepts these in any format

    def parse_dates(pattern: str) -> Any:
        return pd.to_datetime(date_text, format=pattern, utc=True, errors="coerce")

    iso = parse_dates("ISO8601")
    if iso.notna().all():
        has_zone = text.str.contains(r"[T ]\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$")
        if has_zone.any() and not has_zone.all():
            raise ValueError(
                f"{name} mixes times that have a zone ({text[has_zone].iloc[0]!r}) with times "
                f"that have none ({text[~has_zone].iloc[0]!r}). Give every time a zone, or none."
            )
        return iso.dt.tz_convert(None).to_numpy()

    parsed = {pattern: parse_dates(pattern) for pattern in find_date_formats(text[0])}
    valid_parses = {pattern: dates for pattern, dates in parsed.items() if dates.notna().all()}
    if not valid_parses:
        best = max([iso, *parsed.values()], key=lambda dates: dates.count())
        raise ValueError(
            f"{name} holds {format_values(text[best.isna()], 3)}, which cannot be parsed as dates "
            "of one format. Pass dates or numbers, such as "
            f"{name}=pd.to_datetime(column, format=...)."
        )
    (pattern, dates), *alternatives = valid_parses.items()
    for other_pattern, other_dates in alternatives:
        if not dates.equals(other_dates):
            row = (dates != other_dates).idxmax()
            raise ValueError(
                f"{name} is ambiguous: {text[row]!r} may be {dates[row]:%d %B %Y} or "
                f"{other_dates[row]:%d %B %Y}. Pass "
                f"{name}=pd.to_datetime(column, format={pattern!r}), "
                f"or the same with format={other_pattern!r}."
            )
    return dates.dt.tz_convert(None).to_numpy()


def find_date_formats(text: str) -> list[str]:
    """Return the ``strptime`` patterns that parse ``text``."""
    patterns = (date + time for date, time in product(_DATE_FORMATS, _TIME_FORMATS))
    # strptime is slow, so first filter the patterns by their separator counts.
    candidates = (
        p
        for p in patterns
        if all(p.count(separator) == text.count(separator) for separator in "/.-,:")
    )
    return [pattern for pattern in candidates if _matches_format(text, pattern)]


def _matches_format(text: str, pattern: str) -> bool:
    try:
        datetime.strptime(text, pattern)
    except ValueError:
        return False
    return True
