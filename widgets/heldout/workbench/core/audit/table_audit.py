"""The checks that need no split, cached for one table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import pandas as pd

from ..frames import is_discrete
from ..specification import Specification
from ..table import Table
from .duplicates import Duplicates, are_consecutive, find_duplicates
from .finding import Finding
from .groups import find_group_columns
from .identifiers import IDENTIFIER, find_unusable_columns, may_be_measurement
from .sample import Sample
from .target_groups import find_target_groups
from .times import find_series_order, find_time_columns
from .values import find_missing_codes, find_numeric_text


class TableAudit:
    """Runs each check on first use."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._duplicates: dict[tuple[str, ...], Duplicates] = {}
        self._dependence: dict[tuple[str | None, str | None], list[Finding]] = {}

    @cached_property
    def unusable_columns(self) -> dict[str, str]:
        """The columns that are unused by default, each with the reason."""
        exact_duplicates = self.find_duplicates(self.table.columns)
        return find_unusable_columns(self.table, self._select_rows(exact_duplicates))

    @cached_property
    def duplicates(self) -> Duplicates:
        """The rows that repeat apart from a row id if they exceed chance, else exact repeats."""
        exact_duplicates = self.find_duplicates(self.table.columns)
        min_distinct_count = 0.9 * (len(self.table.frame) - exact_duplicates.row_count)
        duplicates_without_ids = self.find_duplicates(
            name
            for name, distinct_count in self.table.distinct_counts.items()
            if self.unusable_columns.get(name) != IDENTIFIER or distinct_count < min_distinct_count
        )
        return duplicates_without_ids if duplicates_without_ids.exceeds_chance else exact_duplicates

    def list_counters(self) -> list[str]:
        """List the columns that are unused only because they hold consecutive integers."""
        return [
            name
            for name, reason in self.unusable_columns.items()
            if reason == IDENTIFIER and may_be_measurement(name, self.table)
        ]

    def find_dependence(self, target: str | None, groups: str | None) -> list[Finding]:
        """Find the suspected groups and times, the most probable of each first.

        ``groups`` is the user's group column, which may explain an autocorrelation.
        """
        if (target, groups) not in self._dependence:
            self._dependence[target, groups] = self._search_dependence(target, groups)
        return self._dependence[target, groups]

    def _search_dependence(self, target: str | None, groups: str | None) -> list[Finding]:
        sample, times = self._sample, {finding.columns[0] for finding in self._time_findings}
        findings = find_group_columns(sample, target, times)
        if target is None:
            return findings + self._time_findings
        target_groups = find_target_groups(sample, target, [f.columns[0] for f in findings], times)
        if findings or times:
            return findings + target_groups + self._time_findings
        if groups not in self.table.types:
            groups = next((f.columns[0] for f in target_groups if f.is_assumed), None)
        if series := find_series_order(sample, target, groups):
            # The target of a series clusters by any column that marks consecutive rows.
            target_groups = [replace(finding, is_assumed=False) for finding in target_groups]
        return target_groups + series

    @cached_property
    def _time_findings(self) -> list[Finding]:
        return find_time_columns(self.table)

    @cached_property
    def _sample(self) -> Sample:
        if self.duplicates.exceeds_chance:
            return Sample(self.table, self._select_rows(self.duplicates))
        return Sample(self.table, self.table.frame)

    @cached_property
    def _value_findings(self) -> dict[str, Finding | None]:
        return {name: self._check_values(name, False) for name in self.table.columns}

    def find_suspect_values(self, target: str | None) -> list[Finding]:
        """Find the missing-value codes, and the numbers stored as text, of every column."""
        findings = dict(self._value_findings)
        if target is not None:
            findings[target] = self._check_values(target, True)
        return [finding for finding in findings.values() if finding is not None]

    def _check_values(self, name: str, is_target: bool) -> Finding | None:
        arguments = self.table, name, is_target
        return find_missing_codes(*arguments) or find_numeric_text(*arguments)

    def find_duplicates_in_use(self, spec: Specification) -> Duplicates:
        """Find the duplicates among the columns in use if they are copies, else `duplicates`."""
        if spec.target is None:
            return self.duplicates
        duplicates_in_use = self.find_duplicates(
            name
            for name in self.table.columns
            if name in (spec.target, spec.groups)
            or (name != spec.times and spec.known.get(name, not self._may_be_row_id(name)))
        )
        order_by = [name for name in (spec.groups, spec.times) if name in self.table.types]
        if not duplicates_in_use.exceeds_chance or (
            spec.times is not None and are_consecutive(self.table, duplicates_in_use, order_by)
        ):
            return self.duplicates
        return duplicates_in_use

    def find_duplicates(self, columns: Iterable[str]) -> Duplicates:
        """Find the rows that repeat an earlier row in these columns."""
        key = tuple(columns)
        if key not in self._duplicates:
            self._duplicates[key] = find_duplicates(self.table, key)
        return self._duplicates[key]

    def _may_be_row_id(self, name: str) -> bool:
        """Return whether a column is unused by default, or holds unique discrete values."""
        column = self.table.frame[name]
        is_unique = self.table.distinct_counts[name] == len(column)
        return name in self.unusable_columns or (is_unique and is_discrete(column))

    def _select_rows(self, duplicates: Duplicates) -> pd.DataFrame:
        return self.table.frame[~duplicates.mask] if duplicates.row_count else self.table.frame
