"""Number formats: 1.5, 1,5, 1 234,5, £1,200, (12) and 12%."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..validation import Array

#: Lower-case missing-value markers of number and date columns. In text they are categories.
MISSING_MARKERS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "\\n"}
    | {"-", "--", "–", "—", ".", "..", "?"}
)
_SPACES = " \u00a0\u2009\u202f"
_GROUPING = f"'’{_SPACES}"
_UNITS = "$€£¥₹%"


def _make_pattern(mark: str) -> str:
    integer_part = rf"\d+|[1-9]\d{{0,2}}(?:[{'.,'.replace(mark, '')}{_GROUPING}]\d{{3}})+"
    if mark == ".":
        integer_part += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Indian grouping
    currency, sign = f"(?:[$€£¥₹][{_SPACES}]?)?", "[-+−]?"
    digits = rf"(?:(?:{integer_part})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    amount = f"{digits}(?:[{_SPACES}]?[{_UNITS}])?"
    signed = rf"(?:{sign}{currency}|{currency}{sign}){amount}|{sign}(?i:inf|infinity)"
    # In accounting notation, (12) is -12 and $ - is 0.
    return rf"(?:{signed}|{currency}\({currency}{amount}\)|[$€£¥₹] *-|- *[$€£¥₹])"


_PATTERNS = {mark: _make_pattern(mark) for mark in ".,"}
_NUMBER = re.compile("|".join(_PATTERNS.values()), re.ASCII)
#: Matches digit strings that would lose a leading zero or precision as numbers.
_CODE = r"0\d+|\d{16,}"
_IP_ADDRESS = r"(?:(?:[01]?\d?\d|2[0-4]\d|25[0-5])(?:\.|$)){4}"
CODE_NAME = re.compile(r"version|release|code|icd|diag|section|chapter", re.IGNORECASE)
#: Matches comma-separated multiple-choice answers, such as 1,4.
_CHOICES = r"(?:[1-9]|1\d|20)(?:,(?:[1-9]|1\d|20))*"
#: Matches a cell whose value depends on the decimal mark, such as 1.200.
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_MARKERS


def find_zero_padded(cells: set[str]) -> list[str]:
    """Return the cells that are another cell plus a trailing zero, such as 1.10 and 1.1."""
    return [cell for cell in cells if cell[-1] == "0" and cell[:-1] in cells and "." in cell[:-2]]


def _parse_numbers(cells: pd.Series[str], mark: str) -> Array:
    """Parse trimmed cells with this decimal mark. Other cells give NaN."""
    text = pa.array(cells, pa.large_string())
    text = pc.if_else(pc.match_substring_regex(text, f"^{_PATTERNS[mark]}$"), text, None)
    ignored = f"[{'.,'.replace(mark, '')}{_GROUPING}{_UNITS})]"
    for pattern, replacement in ((ignored, ""), ("[(−]", "-"), (",", "."), ("^-$", "0")):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return np.asarray(text.cast(pa.float64()))


class NumberReadings:
    """The numeric values of distinct cells under each decimal mark ("." and ",")."""

    def __init__(self, cells: pd.Series[str]) -> None:
        self.values = {mark: _parse_numbers(cells, mark) for mark in ".,"}
        point_values, comma_values = self.values.values()
        self.is_valid = ~(np.isnan(point_values) & np.isnan(comma_values))
        self.is_ambiguous = (point_values < comma_values) | (point_values > comma_values)
        #: The decimal marks that at least one cell requires in order to parse.
        alternatives = {".": comma_values[self.is_valid], ",": point_values[self.is_valid]}
        self.required_marks = {
            mark for mark, alternative in alternatives.items() if np.isnan(alternative).any()
        }
        valid_cells = cells[self.is_valid]
        self.units = set(valid_cells.str.replace(f"[^{_UNITS}]+", "", regex=True).unique())
        has_mixed_units = len(self.units - {""}) > 1 or {"%", ""} <= self.units
        are_codes = cells.str.fullmatch(_CODE).any() or cells.str.fullmatch(_IP_ADDRESS).all()
        self.are_quantities = not has_mixed_units and not are_codes
        self.may_be_choices = (
            self.required_marks == {","} and valid_cells.str.fullmatch(_CHOICES).all()
        )

    def get_values(self, mark: str) -> Array:
        """Return the numbers, read with ``mark`` in each cell that allows it."""
        fallback = self.values[".,".replace(mark, "")]
        return np.where(np.isnan(self.values[mark]), fallback, self.values[mark])
