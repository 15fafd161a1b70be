"""The arguments of `read_table`, validated."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from ..validation.columns import format_values
from .report import AmbiguousFormatError, format_row

_COLUMN_OPTIONS = ("types", "decimal", "dayfirst", "date_format", "max_year", "na_values")
_TYPES = ("number", "date", "text", "category")
_DATE_FORMAT = re.compile(r"[^%]*(%[aAbBdfGHIjmMpSuUVwWyYzZ%][^%]*)+")


def as_list(value: Any) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(value)
    return [] if value is None else [value]


def _are_line_numbers(value: Any) -> bool:
    return all(isinstance(line, Integral) and int(line) >= 0 for line in as_list(value))


#: For each option, a predicate and a description of the valid values.
_VALIDATORS: dict[str, tuple[Callable[[Any], object], str]] = {
    "sheet": (lambda v: isinstance(v, str), "the name of a sheet"),
    "encoding": (lambda v: isinstance(v, str), "a name such as 'cp1250'"),
    "header_line": (_are_line_numbers, "a line number from 1, a list of them, or 0"),
    "drop_lines": (_are_line_numbers, "a list of line numbers"),
    "keep_lines": (_are_line_numbers, "a list of line numbers"),
    "sep": (lambda v: isinstance(v, str) and re.fullmatch("[\t !#-~]|  ", v), "an ASCII character"),
    "quotechar": (lambda v: v in ('"', "'", ""), """'"', "'", or "" for no quoting"""),
    "types": (lambda v: v in _TYPES, f"one of {_TYPES} for each column"),
    "decimal": (lambda v: v in (".", ","), "'.' or ','"),
    "date_format": (lambda v: _DATE_FORMAT.fullmatch(str(v)), "a format such as '%d/%m/%Y'"),
    "max_year": (lambda v: v in range(1100, 10_000), "a year such as 2030"),
    "na_values": (lambda v: all(isinstance(c, str | Real) for c in as_list(v)), "text or numbers"),
} | dict.fromkeys(["dayfirst", "pad", "fill_merged"], (lambda v: v in (True, False), "a bool"))


class ReadOptions(SimpleNamespace):
    """An attribute for each argument of `read_table`. None means that it is inferred."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(dict.fromkeys(_VALIDATORS) | {"fill_merged": True} | arguments)
        if unknown := arguments.keys() - _VALIDATORS.keys():
            raise TypeError(f"Unknown option {format_values(unknown)}. See read_table.")
        if not isinstance(self.types, Mapping | None):
            raise ValueError(f"types is {self.types!r}. Pass a mapping from columns to types.")
        for name, argument in arguments.items():
            is_valid, expected = _VALIDATORS[name]
            is_per_column = name in _COLUMN_OPTIONS and isinstance(argument, Mapping)
            values = argument.values() if is_per_column else [argument]
            if not all(value is None or is_valid(value) for value in values):
                raise ValueError(f"{name} is {argument!r}. Pass {expected}.")
        self.header_lines = sorted(int(line) for line in as_list(self.header_line) if line)
        self.drop_lines: set[int] = set(map(int, as_list(arguments.get("drop_lines"))))
        self.keep_lines: set[int] = set(map(int, as_list(arguments.get("keep_lines"))))
        if conflicts := self.drop_lines & self.keep_lines:
            raise ValueError(
                f"drop_lines and keep_lines both have line {min(conflicts)}. Remove one."
            )

    def check_columns(self, names: Collection[str]) -> None:
        for option in _COLUMN_OPTIONS:
            argument = getattr(self, option)
            if isinstance(argument, Mapping) and (
                unknown := [n for n in argument if n not in names]
            ):
                columns = format_values(names, 10)
                raise ValueError(f"{option} has {unknown}, but the columns are {columns}.")

    def get_value(self, option: str, column: str) -> Any:
        argument = getattr(self, option)
        return (
            argument.get(column)
            if argument is not None and isinstance(argument, Mapping)
            else argument
        )

    def has_any(self, column: str, *options: str) -> bool:
        """Return whether one of ``options`` is given for ``column``."""
        return any(self.get_value(option, column) is not None for option in options)

    def create_line_error(
        self, lines: list[int], row: list[str], reason: str
    ) -> AmbiguousFormatError:
        """Return an `AmbiguousFormatError` for possible non-data ``lines``, quoting ``row``."""
        answers = {
            "not data": {"drop_lines": sorted({*self.drop_lines, *lines})},
            "data": {"keep_lines": sorted({*self.keep_lines, *lines})},
        }
        return AmbiguousFormatError(f"Line {lines[0]:,} ({format_row(row)}) {reason}.", answers)

    def make_answer(self, column: str, option: str, value: Any) -> dict[str, Any]:
        """Return options that set ``value``: for all columns, unless ``option`` is per column."""
        if (argument := getattr(self, option)) is None and option not in ("date_format", "types"):
            return {option: value}
        if not isinstance(argument, Mapping | None):
            raise ValueError(
                f"{option} is {argument!r}, and does not fit {column!r}. Pass a mapping."
            )
        return {option: {**(argument or {}), column: value}}
