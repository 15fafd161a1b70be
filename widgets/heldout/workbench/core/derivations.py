"""Groups and times that are computed from the table, when no column holds them directly.

The downloaded notebook includes the source of these functions, so they use only pandas and NumPy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .table import Table

ROW_ORDER = "(row order)"
YEAR_AND_MONTH = "(year and month)"
#: The values of ``times`` that name no column.
DERIVED_TIMES = (ROW_ORDER, YEAR_AND_MONTH)
CLOCK_PATTERN = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_YEAR = r"(?:FY ?)?(?:1[6-9]|20)\d\d"
#: Such as FY2001, 2001-W05, 2001Q1, 2001/02 and Q1 2001.
PERIOD_PATTERN = (
    rf"(?i){_YEAR}(?:[-/ ]?[WQHM]\d\d?|[-/–](?:\d\d|{_YEAR}))?|[WQH]\d\d?[-/ ]{_YEAR}|FY ?\d\d"
)
YEAR_WORDS = {"year", "yr", "fy", "fyear", "season", "jahr", "año", "ano", "anno", "année", "jaar"}


@dataclass(frozen=True)
class Derivation:
    """The call ``function(frame, *arguments)``, which gives one value for each row."""

    function: Callable[..., pd.Series[Any]]
    arguments: tuple[Any, ...] = ()

    def compute_values(self, frame: pd.DataFrame) -> pd.Series[Any]:
        return self.function(frame, *self.arguments)


def extract_prefixes(table: pd.DataFrame, name: str, part_count: int) -> pd.Series[str]:
    """Return the first parts of each identifier, such as P07 of P07_3."""
    pattern = rf"^((?:[\W_]*(?:[^\W\d_]+\d*|\d+)){{1,{part_count}}})"
    return table[name].str.extract(pattern, expand=False)


def fill_down(table: pd.DataFrame, name: str) -> pd.Series[Any]:
    """Repeat each value in the blank cells below it."""
    return table[name].ffill()


def number_rows(table: pd.DataFrame) -> pd.Series[int]:
    """Return the position of each row."""
    return pd.Series(np.arange(len(table)), table.index)


def count_months(table: pd.DataFrame, year: str, month: str) -> pd.Series[float]:
    """Return the number of months since year 0."""
    return 12 * table[year] + table[month]


def rank_periods(table: pd.DataFrame, name: str) -> pd.Series[float]:
    """Rank periods or clock times by their numbers, with a trailing year first."""
    cells = table[name].dropna().drop_duplicates()
    text = cells.str.replace(r"^([WQHwqh]\d+)\D+(\d{4})$", r"\2 \1", regex=True)
    keys = text.str.findall(r"\d+(?:\.\d+)?").map(lambda parts: tuple(map(float, parts)))
    return table[name].map(pd.Series(pd.factorize(keys, sort=True)[0], cells))


def matches_pattern(column: pd.Series[Any], pattern: str) -> bool:
    """Return whether the column is text, and every cell that is not blank matches."""
    cells = column.dropna()
    return (
        column.dtype == "str"
        and not cells.empty
        and all(part.str.fullmatch(pattern).all() for part in (cells.iloc[:20], cells))
    )


def find_time_derivation(table: Table, name: str | None) -> Derivation | None:
    """Return how to order the rows by ``name``; None if it is no derived time or period text."""
    if name in table.types:
        is_period = any(
            matches_pattern(table.frame[name], pattern)
            for pattern in (PERIOD_PATTERN, CLOCK_PATTERN)
        )
        return Derivation(rank_periods, (name,)) if is_period else None
    if name == YEAR_AND_MONTH:
        numeric = [column for column in table.columns if table.types[column] == "number"]
        years = [column for column in numeric if column.lower() in YEAR_WORDS]
        months = [column for column in numeric if column.lower() in ("month", "mnth", "mon")]
        if years and months and table.frame[months[0]].dropna().isin(range(1, 13)).all():
            return Derivation(count_months, (years[0], months[0]))
    return Derivation(number_rows) if name == ROW_ORDER else None
