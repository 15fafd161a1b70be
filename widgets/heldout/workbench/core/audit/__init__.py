"""Checks of a table for identifiers, duplicates, dependent rows, invalid values and leakage."""

from .duplicates import Duplicates
from .finding import MAX_SAMPLE_ROWS, Finding
from .leakage import find_formula, find_predictive_counters, rank_predictors
from .table_audit import TableAudit
from .values import find_integer_labels

__all__ = [
    "MAX_SAMPLE_ROWS",
    "Duplicates",
    "Finding",
    "TableAudit",
    "find_formula",
    "find_integer_labels",
    "find_predictive_counters",
    "rank_predictors",
]
