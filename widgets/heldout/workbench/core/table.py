"""The user's table, with its column types and a report of how it was read."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

import pandas as pd

from ...io import (
    DEFAULT_LIMITS,
    AmbiguousFormatError,
    Limits,
    Report,
    convert_columns,
    is_date,
    parse_table,
    read_bytes,
)
from ...validation.columns import format_values
from .frames import get_missing_codes, is_missing, normalize_frame, to_text

#: Each column type of the Workbench, and the reader's name for it.
COLUMN_TYPES = {"number": "number", "category": "text", "date": "date"}
_FORMAT_OPTIONS = ("decimal", "dayfirst", "date_format", "max_year")
_FRAME_OPTIONS = ("types", "na_values", *_FORMAT_OPTIONS)
#: A frame's text column with more distinct dates than this is never categorical.
_MAX_DATE_CATEGORIES = 50


@dataclass(frozen=True, eq=False)
class Table:
    """A private copy of the data, whose columns hold numbers, dates, booleans or text.

    Attributes
    ----------
    source : bytes or DataFrame
        The file's content, or the normalized frame before any conversion.
    options : dict
        The arguments of `read_table` that give ``frame``.
    """

    name: str
    source: Any
    frame: pd.DataFrame
    report: Report
    options: dict[str, Any]
    limits: Limits

    @classmethod
    def load(
        cls, data: Any, name: str = "", limits: Limits = DEFAULT_LIMITS, /, **options: Any
    ) -> Self:
        """Read a path, a file's bytes, or any object that has named columns."""
        if hasattr(data, "columns") or isinstance(data, dict):
            source, report = normalize_frame(data)
            source.attrs = report.to_attrs()
            return cls.read(name or "Your table", source, options, limits)
        if isinstance(data, str | os.PathLike):
            name = name or PurePath(data).name
        elif not isinstance(data, bytes | bytearray | memoryview) and not hasattr(data, "read"):
            raise TypeError(
                f"data is of type {type(data).__name__}. Pass a DataFrame, a path or bytes."
            )
        return cls.read(name or "table.csv", read_bytes(data), options, limits)

    @classmethod
    def read(cls, name: str, source: Any, options: dict[str, Any], limits: Limits) -> Self:
        """Read bytes or a normalized frame. An option that is None takes its default."""
        options = {option: value for option, value in options.items() if value is not None}
        if isinstance(source, bytes):
            frame, report = parse_table(source, limits, **options)
        else:
            frame, report = _convert_frame(source, options)
        return cls(name, source, frame, report, options, limits)

    def with_options(self, **options: Any) -> Self:
        """Read the source again with these options changed. None restores a default."""
        return self.read(self.name, self.source, self.options | options, self.limits)

    def merge_missing_codes(self, codes: Mapping[str, Any]) -> dict[str, list[Any]]:
        """Return the ``na_values`` option with these codes added, by column."""
        declared = self.options.get("na_values")
        merged = {c: [*get_missing_codes(declared, c), *codes.get(c, ())] for c in self.columns}
        return {column: values for column, values in merged.items() if values}

    @property
    def is_file(self) -> bool:
        return isinstance(self.source, bytes)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @property
    def declared_types(self) -> dict[str, str]:
        """The column types that the user set, under the reader's names."""
        return self.options.get("types", {})

    @cached_property
    def types(self) -> dict[str, str]:
        """Whether each column is a "number", a "category" or a "date"."""
        kinds = {"i": "number", "u": "number", "f": "number", "M": "date"}
        return {name: kinds.get(self.frame[name].dtype.kind, "category") for name in self.columns}

    @cached_property
    def distinct_counts(self) -> dict[str, int]:
        return {name: self.frame[name].nunique() for name in self.columns}

    @cached_property
    def missing_counts(self) -> dict[str, int]:
        return {name: int(is_missing(self.frame[name]).sum()) for name in self.columns}

    def is_indicator(self, name: str) -> bool:
        """Return whether a column has one value and blanks, as a checkbox column has."""
        return self.distinct_counts[name] == 1 and self.missing_counts[name] > 0

    @cached_property
    def fingerprint(self) -> str:
        """The SHA-256 of the file, or of the frame's values."""
        if self.is_file:
            return hashlib.sha256(self.source).hexdigest()
        row_hashes = pd.util.hash_pandas_object(self.source, index=False)
        return hashlib.sha256(row_hashes.to_numpy().tobytes()).hexdigest()


def to_reader_types(types: Mapping[str, str]) -> dict[str, str]:
    """Translate the Workbench's ``types`` to those of `read_table`."""
    for name, kind in types.items():
        if kind not in COLUMN_TYPES:
            raise ValueError(
                f"types has {name!r}: {kind!r}. "
                f"Map columns to one of {format_values(COLUMN_TYPES)}."
            )
    return {name: COLUMN_TYPES[kind] for name, kind in types.items()}


def _convert_frame(source: pd.DataFrame, options: dict[str, Any]) -> tuple[pd.DataFrame, Report]:
    """Apply the reading options to a frame, and parse its text columns of dates."""
    for option in options.keys() - _FRAME_OPTIONS:
        raise ValueError(f"{option}={options[option]!r} applies to a file, but data is a frame.")
    types, na_values = options.get("types", {}), options.get("na_values")
    for option in _FRAME_OPTIONS:
        for name in options[option] if isinstance(options.get(option), Mapping) else ():
            if name not in source:
                columns = format_values(source.columns, 10)
                raise ValueError(f"{option} names {name!r}, but the columns are {columns}.")
    frame, report = source.copy(deep=False), Report.from_attrs(source.attrs)
    frame.attrs = {}

    def convert_column(column: pd.Series[Any], target_report: Report) -> pd.Series[Any]:
        name = str(column.name)
        column_options: dict[str, Any] = {
            option: value.get(name) if isinstance(value := options.get(option), Mapping) else value
            for option in (*_FORMAT_OPTIONS, "na_values")
        }
        # Error messages number rows from 1.
        one_based_frame = column.set_axis(column.index + 1).to_frame()
        column_types = {name: types[name]} if name in types else {}
        converted = convert_columns(
            one_based_frame, target_report, types=column_types, **column_options
        )
        return converted[name].set_axis(column.index)

    for name, column in source.items():
        if name in types:
            frame[name] = convert_column(to_text(column).rename(name), report)
        elif _contains_code(column, get_missing_codes(na_values, name)):
            frame[name] = convert_column(column, report)
        elif _resembles_dates(column):
            try:
                if convert_column(column, Report()).dtype.kind == "M":
                    frame[name] = convert_column(column, report)
                    report.notes.append(f"The text of {name!r} is read as dates.")
            except AmbiguousFormatError as error:
                report.warnings.append(f"{name!r} stays text. {error}")
    return frame, report


def _contains_code(column: pd.Series[Any], codes: list[Any]) -> bool:
    if not codes or column.dtype != "str":
        return bool(codes) and column.dtype.kind in "iuf"
    normalized = [str(code).strip().lower() for code in codes]
    return bool(column.drop_duplicates().str.strip().str.lower().isin(normalized).any())


def _resembles_dates(column: pd.Series[Any]) -> bool:
    return (
        column.dtype == "str"
        and any(map(is_date, column.iloc[:100].dropna()))
        and column.nunique() > min(_MAX_DATE_CATEGORIES, 0.9 * len(column))
    )
