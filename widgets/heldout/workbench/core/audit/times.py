"""Find the time of each row: by a column's type, name or format, or by autocorrelation."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ....scene.formatting import quote_label
from ....validation import Array
from ..derivations import (
    CLOCK_PATTERN,
    PERIOD_PATTERN,
    ROW_ORDER,
    YEAR_AND_MONTH,
    YEAR_WORDS,
    find_time_derivation,
    matches_pattern,
)
from ..frames import is_discrete, is_missing, to_floats
from ..table import Table
from .finding import Finding
from .identifiers import split_words
from .sample import Sample

TIME_WORDS = {"date", "time", "timestamp", "period", "quarter", "month", "week", "day", "t"}
#: Words for a date that is an attribute of the row's subject, not the time of the observation.
_ATTRIBUTE_WORDS = {"birth", "born", "dob", "yob", "birthday", "birthdate", "built", "founded"}
_PERIOD_NAME = re.compile(r"(?:week|month|quarter)(?:[ _.]?of.+)?", re.IGNORECASE)
_QUESTION = "Will the model predict later rows?"
_MIN_STEPS = 4  # One test period, and two folds.
_MAX_MISSING_FRACTION = 0.2
_MIN_SERIES_ROWS, _MAX_SERIES_ROWS = 50, 2_000
_MAX_ORDERINGS = 30
_DISTANT_LAGS = (7, 10, 13)
#: In a series, the mean squared difference between adjacent rows is below this fraction of that
#: between rows about ten apart.
_MAX_VARIOGRAM_RATIO = 0.6


def find_time_columns(table: Table) -> list[Finding]:
    """Find the candidate time columns, the most probable first."""
    names = [name for name in table.columns if _is_time_column(table, name)]
    names.sort(
        key=lambda name: (
            table.types[name] != "date",
            not set(split_words(name)) <= YEAR_WORDS | TIME_WORDS,
            table.types[name] != "date" and table.distinct_counts[name] > 20,
        )
    )
    findings = [Finding("times", (n,), _describe_range(table, n), _QUESTION) for n in names]
    if not findings and (derivation := find_time_derivation(table, YEAR_AND_MONTH)):
        year, month = derivation.arguments
        step_count = derivation.compute_values(table.frame).nunique()
        if table.distinct_counts[year] > 1 and step_count >= _MIN_STEPS:
            observation = f"{quote_label(year)} and {quote_label(month)} give {step_count} months."
            return [Finding("times", (YEAR_AND_MONTH,), observation, _QUESTION)]
    return findings


def find_series_order(sample: Sample, target: str, groups: str | None) -> list[Finding]:
    """Find the order, of a column or of the file, in which target and features are a series.

    An autocorrelation that ends at the boundaries of ``groups`` is a panel's, and is ignored.
    """
    rows, y = sample.rows, sample.standardize_column(target)
    if len(rows) < _MIN_SERIES_ROWS:
        return []
    orderings = _list_orderings(sample, target)
    if _is_series(sample, target, groups, np.arange(len(rows))):
        # A decreasing column would reverse the time order, so it must have uniform steps.
        names = [name for name, values in orderings.items() if _is_linear_in_position(values)]
        name = next(iter(names), ROW_ORDER)
    else:
        orders = {c: v.argsort(stable=True)[: np.isfinite(v).sum()] for c, v in orderings.items()}
        names = [c for c, order in orders.items() if _is_series(sample, target, groups, order)]
        if not names:
            return []
        name = min(names, key=lambda name: _compute_variogram_ratio(y[orders[name], None])[0])
    order = "the table" if name == ROW_ORDER else quote_label(name)
    observation = (
        f"In the order of {order}, the target and the features are autocorrelated: "
        "each row resembles the one before, as in a time series."
    )
    return [Finding("times", (name,), observation, _QUESTION)]


def _is_time_column(table: Table, name: str) -> bool:
    column, distinct_count = table.frame[name], table.distinct_counts[name]
    words = set(split_words(name))
    if (
        distinct_count < _MIN_STEPS
        or words & _ATTRIBUTE_WORDS
        or table.missing_counts[name] > _MAX_MISSING_FRACTION * len(column)
    ):
        return False
    if table.types[name] == "date":
        return True
    if table.types[name] == "category":
        if matches_pattern(column, CLOCK_PATTERN):  # Unsorted, it is a time of day or a duration.
            return bool(words & TIME_WORDS) and column.dropna().is_monotonic_increasing
        return matches_pattern(column, PERIOD_PATTERN) and not column.str.isdigit().any()
    if table.missing_counts[name]:
        column = column[~is_missing(column)]
    low, high = column.min(), column.max()
    if words & YEAR_WORDS and (
        (low >= 1600 and high <= 2100) or (words <= YEAR_WORDS and low > 40)
    ):
        return bool(high <= 2100) or _is_compact_date(column)
    is_unix = (low >= 5e8 and high <= 4e9) or (low >= 5e11 and high <= 4e12)
    if "timestamp" in words or (is_unix and words & {*TIME_WORDS, *YEAR_WORDS, "unix", "epoch"}):
        return True
    if not is_discrete(column):
        return False
    if low >= 1940 and high <= 2040 and distinct_count >= 0.2 * (high - low):
        return True
    # Such as weeks 227 to 278: the values exceed any position within a year.
    if low > 53 and high - low < 2 * distinct_count and _PERIOD_NAME.fullmatch(name):
        return True
    is_counter = words <= TIME_WORDS | YEAR_WORDS and column.is_monotonic_increasing
    return (bool(words) and is_counter and high - low < 2 * distinct_count) or (
        bool(words & (TIME_WORDS | YEAR_WORDS) or distinct_count > 12) and _is_compact_date(column)
    )


def _is_compact_date(column: pd.Series[Any]) -> bool:
    """Return whether all numbers have the form YYYYMM, or all YYYYMMDD."""
    months = column // 100 if column.min() >= 1900e4 else column
    return bool(months.between(1900e2, 2100e2).all() and (months % 100).between(1, 12).all())


def _describe_range(table: Table, name: str) -> str:
    column = table.frame[name][~is_missing(table.frame[name])]
    derivation = find_time_derivation(table, name)
    order = derivation.compute_values(table.frame) if derivation else column
    pattern = {"date": "%d %B %Y", "number": ".12g", "category": ""}[table.types[name]]
    first, last = column[order.idxmin()], column[order.idxmax()]
    return f"{quote_label(name)} runs from {first:{pattern}} to {last:{pattern}}."


def _list_orderings(sample: Sample, target: str) -> dict[str, Array]:
    """Return the candidate time columns: mostly non-missing, and nearly all distinct."""
    orderings = {}
    for name, column in sample.rows.items():
        name = str(name)
        present_count = len(sample.table.frame) - sample.table.missing_counts[name]
        if name == target or sample.table.distinct_counts[name] < 0.9 * present_count:
            continue
        if derivation := find_time_derivation(sample.table, name):
            column = derivation.compute_values(sample.rows)
        if column.dtype != "str" and column.count() >= len(column) / 2:
            orderings[name] = to_floats(column).to_numpy()
        if len(orderings) == _MAX_ORDERINGS:
            break
    return orderings


def _is_linear_in_position(values: Array) -> bool:
    """Return whether the values are sorted, and nearly proportional to the row's position."""
    positions = np.flatnonzero(np.isfinite(values))
    steps, correlation = np.diff(values[positions]), np.corrcoef(positions, values[positions])[0, 1]
    return bool(
        correlation > 0.99 if (steps >= 0).all() else (steps <= 0).all() and correlation < -0.9999
    )


def _is_series(sample: Sample, target: str, groups: str | None, order: Array) -> bool:
    """Return whether the target, and half of the unsorted features, are autocorrelated."""
    order = order[:_MAX_SERIES_ROWS]
    y = sample.standardize_column(target)[order]
    if (
        len(order) < _MIN_SERIES_ROWS
        or _compute_variogram_ratio(y[:, None])[0] > _MAX_VARIOGRAM_RATIO
    ):
        return False
    if groups is not None:
        steps = np.diff(y)[np.diff(pd.factorize(sample.rows[groups])[0][order]) != 0]
        if len(steps) and np.mean(steps**2) > _MAX_VARIOGRAM_RATIO * _compute_distant_variogram(y):
            return False
    class_count = len(np.unique(y))
    if class_count < len(y) / 10 and np.count_nonzero(np.diff(y)) < 2 * class_count + 4:
        return False  # The rows are sorted by class.
    values = sample.standardize_columns([c for c in sample.measured_columns if c != target])[order]
    values = values[:, ~_are_sorted(values)]
    if not values.size:
        return not _are_sorted(y[:, None])[0]
    return bool(np.mean(_compute_variogram_ratio(values) <= _MAX_VARIOGRAM_RATIO) >= 0.5)


def _are_sorted(values: Array) -> Array:
    """Return whether each column is monotonic, apart from a few resets."""
    steps = np.diff(values, axis=0)
    increase_count, decrease_count = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    return np.minimum(increase_count, decrease_count) < np.maximum(
        10, 0.15 * (increase_count + decrease_count)
    )


def _compute_variogram_ratio(values: Array) -> Array:
    """Divide each column's variogram at lag 1 by that at distant lags.

    The ratio is near 0 for a random walk. It is near 1 for independent rows, even if they are
    sorted by a correlated column, which plain autocorrelation would misclassify as a series.
    """
    adjacent_variogram = (np.diff(values, axis=0) ** 2).mean(axis=0)
    return (adjacent_variogram + 1e-12) / (_compute_distant_variogram(values) + 1e-12)


def _compute_distant_variogram(values: Array) -> Array:
    variograms = [((values[k:] - values[:-k]) ** 2).mean(axis=0) for k in _DISTANT_LAGS]
    return np.mean(variograms, axis=0)
