"""The rows on which dependence is measured."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ....validation import Array
from ..frames import to_floats
from ..table import Table
from .finding import MAX_SAMPLE_ROWS

MAX_COLUMNS = 200
_MAX_MEASURED_CATEGORIES = 10


class Sample:
    """The first of ``rows``, which hold no copied row, with standardized columns."""

    def __init__(self, table: Table, rows: pd.DataFrame) -> None:
        self.table, self.all_rows, self.rows = table, rows, rows.iloc[:MAX_SAMPLE_ROWS]
        self._standardized: dict[str, Array] = {}

    @cached_property
    def measured_columns(self) -> list[str]:
        """The non-constant numeric and low-cardinality columns, in table order."""
        table = self.table
        names = [
            name
            for name, distinct_count in table.distinct_counts.items()
            if distinct_count > 1
            and (table.types[name] == "number" or distinct_count <= _MAX_MEASURED_CATEGORIES)
        ]
        return [name for name in names[:MAX_COLUMNS] if self.standardize_column(name).any()]

    def standardize_column(self, name: str) -> Array:
        """Return standardized ranks, which outliers do not dominate. Missing cells are 0."""
        if name not in self._standardized:
            self._standardized[name] = _standardize(self.rows[name])
        return self._standardized[name]

    def standardize_columns(self, names: list[str]) -> Array:
        values = np.zeros((len(self.rows), len(names)))
        for index, name in enumerate(names):
            values[:, index] = self.standardize_column(name)
        return values


def _standardize(column: pd.Series[Any]) -> Array:
    codes = pd.Series(pd.factorize(column)[0]) if column.dtype == "str" else to_floats(column)
    ranks = codes.rank()
    return ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy()
