"""Detect missing-value codes, numbers stored as text, and integer class labels."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ....io import MISSING_MARKERS, is_date
from ....scene import count
from ....scene.formatting import quote_label
from ..frames import is_missing
from ..specification import MAX_DEFAULT_CLASSES, list_labels
from ..table import Table
from .finding import MAX_SAMPLE_ROWS, Finding
from .identifiers import has_entity_name, has_identifier_name

_NUMBER = r"\s*[+-]?[.,]?\d[\d.,]*\s*"
_NUMERIC_CODE = re.compile(r"-?(?:9+(?:\.9+)?|9+[78]|888+|777+)|-[1-9]00+|-1")
_PLAIN_NUMBER = r"[+-]?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]\d+)?"
_CENSORED_NUMBER = r"[<>≤≥]=? ?[+-]?[\d.]+|[\d.]+\+"
_MISSING_LABELS = MISSING_MARKERS - {"none"} | {"unknown", "not known", "don't know", "refused"}
_MAX_WORDS = 3
#: A text column with at most this many distinct numbers stays categorical.
_MAX_NUMERIC_CATEGORIES = 12
_MAX_LABEL_COUNT = 26


def find_missing_codes(table: Table, name: str, is_target: bool) -> Finding | None:
    """Find the values of a column that are probably missing-value codes."""
    column = table.frame[name]
    if table.types[name] == "number":
        codes = _find_numeric_codes(column, is_target)
    elif column.dtype == "str" and name not in table.declared_types:
        codes = _find_words_among_numbers(column) or _find_words_among_dates(column)
        if is_target and not codes:
            codes = _find_missing_labels(list_labels(table, name))
    else:
        codes = []
    if not codes:
        return None
    formatted_codes = " or ".join(quote_label(c) if isinstance(c, str) else str(c) for c in codes)
    observation = (
        f"{quote_label(name)} is {formatted_codes} in {count(column.isin(codes).sum(), 'row')}, "
        "unlike its other values."
    )
    question = "Is that a missing-value code?"
    return Finding("missing", (name,), observation, question, tuple(codes), is_assumed=True)


def find_numeric_text(table: Table, name: str, is_target: bool) -> Finding | None:
    """Find a text column of numbers. Fractions or bounds such as "<0.3" indicate quantities."""
    column = table.frame[name]
    if (
        column.dtype != "str"
        or name in table.declared_types
        or table.distinct_counts[name] <= _MAX_NUMERIC_CATEGORIES
        or has_identifier_name(name)
        or has_entity_name(name)
    ):
        return None
    cells = column.dropna().iloc[:MAX_SAMPLE_ROWS].str.strip()
    is_number, is_censored = cells.str.fullmatch(_NUMBER), cells.str.fullmatch(_CENSORED_NUMBER)
    is_plain = cells.str.fullmatch(_PLAIN_NUMBER)
    is_number |= is_plain
    if is_number.mean() < 0.5 or (is_number | is_censored).mean() < 0.9:
        return None
    if cells.str.match(r"0\d").any():  # Leading zeros mark codes.
        return None
    is_quantity = is_censored.any() or cells[is_plain].str.contains(".", regex=False).any()
    # A target's other cells are not assumed missing: excluding those rows would bias the score.
    is_assumed = is_quantity and is_plain.equals(is_number) and (is_plain.all() or not is_target)
    observation = f"{quote_label(name)} holds numbers as text, so each value is a category."
    if not is_number.all():
        example = quote_label(cells[~is_number].iloc[0])
        observation += f" As numbers, cells such as {example} are missing values."
    question = f"Are they quantities (types={{{name!r}: 'number'}})?"
    return Finding("type", (name,), observation, question, is_assumed=bool(is_assumed))


def find_integer_labels(table: Table, target: str) -> Finding | None:
    """Find a target of consecutive integers that may be class labels, such as digits."""
    labels = list_labels(table, target)
    if (
        table.types[target] != "number"
        or not MAX_DEFAULT_CLASSES < len(labels) <= min(_MAX_LABEL_COUNT, len(table.frame) / 5)
        or labels not in (list(range(len(labels))), list(range(1, len(labels) + 1)))
    ):
        return None
    observation = f"{quote_label(target)} holds the integers {labels[0]} to {labels[-1]}."
    return Finding("task", (target,), observation, "Are they class labels?")


def _find_numeric_codes(column: pd.Series[Any], is_target: bool) -> list[Any]:
    """Find conventional codes, such as -999, that lie far outside the other values."""
    values = column.to_numpy(float)[~is_missing(column)]
    if not len(values) or not any(map(_is_missing_value_sentinel, (values.min(), values.max()))):
        return []
    distinct_values, sizes = np.unique(values, return_counts=True)
    extreme_indices = sorted({*range(len(distinct_values))[:3], *range(len(distinct_values))[-3:]})
    candidate_indices = [
        index for index in extreme_indices if _is_missing_value_sentinel(distinct_values[index])
    ]
    inliers = np.delete(distinct_values, candidate_indices)
    if len(inliers) < (2 if is_target else 3) and inliers.tolist() not in ([0, 1], [1, 2]):
        return []
    low, high = inliers[0], inliers[-1]
    steps, codes = np.diff(inliers), []
    for value, size in zip(
        distinct_values[candidate_indices].tolist(), sizes[candidate_indices], strict=True
    ):
        gap = max(low - value, value - high)
        if value == -1:  # It may be the lowest level of a scale, or the majority value.
            is_outlier = low >= 0 and gap >= 3 * np.median(steps) and size < len(values) / 2
        else:
            is_outlier = gap >= max(high - low, 3 * steps.max()) or value < 0 <= low
        if is_outlier and (size > 1 or abs(value) >= 99):
            codes.append(int(value) if value.is_integer() else value)
    return codes


def _is_missing_value_sentinel(value: float) -> bool:
    return bool(_NUMERIC_CODE.fullmatch(f"{value:.12g}"))


def _find_words_among_numbers(column: pd.Series[str]) -> list[Any]:
    """Find the few words, such as "absent", in a column that otherwise holds numbers."""
    if not column.iloc[:200].str.fullmatch(_NUMBER).any():
        return []
    cells = column.dropna().drop_duplicates()
    words = cells[~cells.str.fullmatch(_NUMBER)]
    are_markers = words.str.strip().str.lower().isin(MISSING_MARKERS).all()
    min_number_count = 2 if are_markers else MAX_DEFAULT_CLASSES + 1
    if len(words) > _MAX_WORDS or len(cells) - len(words) < min_number_count:
        return []
    return [] if words.str.contains(r"\d").any() else sorted(words)


def _find_words_among_dates(column: pd.Series[str]) -> list[Any]:
    """Find the few words, such as "unknown", in a column that otherwise holds dates."""
    if not any(map(is_date, column.iloc[:200].dropna())):
        return []
    cells = column.dropna().drop_duplicates()
    words = cells[~cells.str.contains(r"\d")]
    dates = cells.drop(words.index).iloc[:MAX_SAMPLE_ROWS]
    are_dates = len(dates) > MAX_DEFAULT_CLASSES and all(map(is_date, dates))
    return sorted(words) if are_dates and len(words) <= _MAX_WORDS else []


def _find_missing_labels(labels: list[Any]) -> list[Any]:
    """Find class labels such as "NA" or "?". "None" is a common real class, so it is kept."""
    codes = [label for label in labels if label.strip().lower() in _MISSING_LABELS]
    return codes if len(labels) - len(codes) >= 2 else []
