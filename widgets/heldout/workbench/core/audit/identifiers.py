"""Find the columns that are unused by default: identifiers, dates and constants."""

import re

import numpy as np
import pandas as pd

from ..derivations import YEAR_WORDS
from ..frames import is_discrete
from ..table import Table

IDENTIFIER = "looks like an id"
_ID_WORDS = {"id", "uuid", "guid", "identifier"}
#: Words that also end the names of measurements, as in "body mass index".
_SERIAL_WORDS = {"key", "no", "nr", "num", "number", "code", "ref", "#"}
_SUFFIX = r"(?:id|no|nr|num|number|code|key|index|name|#)?"
_PERSON = re.compile(
    r"(?:subject|subj|patient|person|participant|respondent|individual|student|pupil|customer|"
    rf"client|user|speaker|player|employee|worker|animal|[psu]?id){_SUFFIX}"
)
_INSTITUTION = re.compile(
    rf"(?:household|family|device|site|school|hospital|firm|company|name){_SUFFIX}"
)


def split_words(name: str) -> list[str]:
    """Split a column name into lower-case words, also at camel-case boundaries."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def has_identifier_name(name: str) -> bool:
    """Return whether ``name`` denotes an identifier column."""
    words = split_words(name) or [""]
    is_entity_number = len(words) > 1 and has_entity_name(name)
    return words[0] in _ID_WORDS or words[-1] in _ID_WORDS or is_entity_number


def has_entity_name(name: str) -> bool:
    """Return whether the name is that of a unit that is often measured repeatedly."""
    return has_person_name(name) or bool(_INSTITUTION.fullmatch("".join(split_words(name))))


def has_person_name(name: str) -> bool:
    """Return whether the name is that of an individual, which is never an ordinary category."""
    return bool(_PERSON.fullmatch("".join(split_words(name))))


def is_saved_index(name: str, table: Table) -> bool:
    """Return whether the column is a frame's index, or one that pandas or R wrote to a file."""
    words = split_words(name)
    is_unnamed = name == "column 1" and "column 2" not in table.types
    is_index = [word for word in words if not word.isdigit()] in (["index"], ["row", "index"])
    return is_unnamed or is_index or words[:1] == ["unnamed"] or name == "level_0"


def may_be_measurement(name: str, table: Table) -> bool:
    """Return whether only its values, and not its name, make a numeric column an identifier."""
    is_named = has_identifier_name(name) or has_entity_name(name) or is_saved_index(name, table)
    is_serial = not _SERIAL_WORDS.isdisjoint(split_words(name)[-1:])
    return table.types[name] == "number" and not (is_named or is_serial)


def find_unusable_columns(table: Table, rows: pd.DataFrame) -> dict[str, str]:
    """Map each column that is unused by default to the reason. ``rows`` has no exact duplicate."""
    reasons = {}
    for name, column_type in table.types.items():
        if table.distinct_counts[name] < 2 and not table.is_indicator(name):
            reasons[name] = "one value only" if table.distinct_counts[name] else "empty"
        elif column_type == "date":
            reasons[name] = "a date"
        elif _is_identifier(table, name, rows):
            reasons[name] = IDENTIFIER
    return reasons


def _is_identifier(table: Table, name: str, rows: pd.DataFrame) -> bool:
    column, distinct_count = rows[name], table.distinct_counts[name]
    if distinct_count < 10 or not is_discrete(column):
        return False
    if distinct_count > 10 and (has_identifier_name(name) or is_saved_index(name, table)):
        return True
    if distinct_count < 0.9 * (value_count := column.count()):
        return False
    words = split_words(name) or [""]
    if table.types[name] == "category" or has_entity_name(name):
        return True
    if distinct_count == value_count and words[-1] in _SERIAL_WORDS:
        return True
    if YEAR_WORDS.intersection(words):
        return False
    # A row counter, possibly shuffled. A rank has the same values but is a measurement.
    is_counter = column.dtype.kind in "iu" and np.ptp(column.to_numpy()) < 1.1 * value_count
    is_shuffled = distinct_count == value_count >= 50 and not any("rank" in w for w in words)
    return bool(is_counter and (column.is_monotonic_increasing or is_shuffled))
