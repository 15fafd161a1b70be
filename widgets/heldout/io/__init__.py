"""Table reader: infers the format, raises if it is ambiguous, and accepts explicit overrides."""

from .categories import match_categories
from .conversion import convert_columns
from .dates import is_date
from .delimited import SEPARATORS
from .encoding import ENCODINGS
from .header import make_unique_names
from .limits import DEFAULT_LIMITS, MAX_MEGABYTES, Limits
from .numbers import MISSING_MARKERS
from .reader import parse_table, read_bytes, read_table
from .report import AmbiguousFormatError, Report

__all__ = [
    "DEFAULT_LIMITS",
    "ENCODINGS",
    "MAX_MEGABYTES",
    "MISSING_MARKERS",
    "SEPARATORS",
    "AmbiguousFormatError",
    "Limits",
    "Report",
    "convert_columns",
    "is_date",
    "make_unique_names",
    "match_categories",
    "parse_table",
    "read_bytes",
    "read_table",
]
