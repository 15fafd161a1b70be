"""A table under one specification: its assumptions, its split, its features and its questions."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...scene.formatting import quote_label
from ...stats.metrics import METRICS, Metric
from ...stats.splits import Split
from ...validation import Array
from ...validation.columns import format_values
from ...validation.problem import Problem
from .audit import Finding, TableAudit, find_integer_labels
from .derivations import Derivation, find_time_derivation
from .partition import PartitionedData, UnsupportedSplitError, partition_table
from .specification import Settings, Specification, list_subgroup_columns, resolve_specification
from .table import Table

_PREDICTOR_QUESTION_COUNT = 3
_ROLES = ("groups", "times")
_PARTITION_SETTINGS = (
    *("target", "task", "pos_label", "without", "groups", "times"),
    *("strategy", "test_size", "n_splits", "random_state"),
)


class Experiment:
    """The state derived from a table and the user's settings.

    An open question about missing-value codes, types, groups or time takes its conservative
    answer, and is listed in ``assumptions``. ``previous`` supplies valid cached results.

    Attributes
    ----------
    source_table : Table
        The table, parsed with the user's reading options.
    table : Table
        ``source_table``, with the assumed missing-value codes and types applied.
    """

    def __init__(
        self, source_table: Table, settings: Settings, previous: Experiment | None = None
    ) -> None:
        self.source_table, self.settings = source_table, settings
        if previous is not None and previous.source_table is not source_table:
            previous = None
        self._source_audit: TableAudit = (
            TableAudit(source_table) if previous is None else previous._source_audit
        )
        self._value_findings = self._list_value_findings()
        self.assumptions = [
            f for f in self._value_findings if f.is_assumed and self.get_answer(f) is None
        ]
        self._assumed_values = tuple(self.assumptions)
        self.audit: TableAudit = self._source_audit
        if previous is not None and previous._assumed_values == self._assumed_values:
            self.audit = previous.audit
        elif self._assumed_values:
            self.audit = TableAudit(_apply_value_findings(source_table, self.assumptions))
        self.table = self.audit.table

        spec = resolve_specification(self.table, settings | self._assume_roles())
        self.duplicates = self.audit.find_duplicates_in_use(spec)
        self.spec = replace(
            spec,
            drop_duplicates=settings.get("drop_duplicates", self.duplicates.exceeds_chance),
            subgroups=self._choose_subgroups(spec),
        )
        self._partition: PartitionedData | None = None
        self._partition_error = ""
        if previous is not None and previous.partition_key == self.partition_key:
            self._partition = previous._partition

    # Assumptions

    def _list_value_findings(self) -> list[Finding]:
        """List the suspected codes and types, except class labels that the user has named."""
        target = self.settings.get("target")
        explicit_labels = {
            str(x) for x in (*self.settings.get("without", ()), self.settings.get("pos_label"))
        }
        return [
            finding
            for finding in self._source_audit.find_suspect_values(target)
            if (
                explicit_labels.isdisjoint(map(str, finding.codes))
                if finding.columns == (target,)
                else self.settings.get("known", {}).get(finding.columns[0], True)
            )
        ]

    def _list_role_findings(self, role: str) -> list[Finding]:
        findings = self.audit.find_dependence(
            self.settings.get("target"), self.settings.get("groups")
        )
        other_role_columns = [
            self.settings.get(name) for name in {"target", "groups", "times"} - {role}
        ]
        findings = [
            f for f in findings if f.kind == role and f.columns[0] not in other_role_columns
        ]
        return findings if role == "groups" else findings[:1]

    def _assume_roles(self) -> Settings:
        """Assume each role's first open candidate, unless an explicit strategy ignores it."""
        assumed_roles, strategy = {}, self.settings.get("strategy", "group_time")
        for role, strategy_name in [("groups", "group"), ("times", "time")]:
            candidates = [
                finding
                for finding in self._list_role_findings(role)
                if self.get_answer(finding) is None and (role == "times" or finding.is_assumed)
            ]
            if candidates and strategy_name in str(strategy):
                assumed_roles[role] = candidates[0].columns[0]
                self.assumptions.append(candidates[0])
        return assumed_roles

    def _choose_subgroups(self, spec: Specification) -> str | None:
        columns = list_subgroup_columns(self.table, spec.target)
        return spec.subgroups if spec.subgroups in columns else next(iter(columns), None)

    # Split

    @cached_property
    def derivations(self) -> dict[str, Derivation]:
        """How the "groups" and "times" are computed, where they are not a column's values."""
        candidates = {f.columns[0]: f.derivation for f in self._list_role_findings("groups")}
        derivations = {
            "groups": candidates.get(self.spec.groups or ""),
            "times": find_time_derivation(self.table, self.spec.times),
        }
        return {
            role: derivation for role, derivation in derivations.items() if derivation is not None
        }

    @cached_property
    def partition_key(self) -> tuple[Hashable, ...]:
        """The cache key of the partition."""
        dropped_indices = np.flatnonzero(self.duplicates.mask & self.spec.drop_duplicates).tobytes()
        options = repr(sorted(self.table.options.items()))
        values = (getattr(self.spec, name) for name in _PARTITION_SETTINGS)
        return self.table.fingerprint, options, dropped_indices, *values, self._can_reduce_folds

    @property
    def _can_reduce_folds(self) -> bool:
        return "n_splits" not in self.settings

    @property
    def comparison_key(self) -> tuple[Hashable, ...]:
        """The cache key of the cross-validated scores."""
        return *self.partition_key[:-1], self.spec.scoring, self.spec.forest, *self.features

    @property
    def partition(self) -> PartitionedData:
        if self._partition is None and not self._partition_error:
            spec = self.spec
            excluded = {*self.audit.unusable_columns, spec.target, spec.groups, spec.times}
            candidates = [name for name in self.table.columns if name not in excluded]
            mask = self.duplicates.mask if spec.drop_duplicates else None
            is_independent = spec.groups is None and spec.times is None
            counters = self.audit.list_counters() if is_independent else []
            counters = [name for name in counters if name != spec.target]
            try:
                self._partition = partition_table(
                    self.table,
                    spec,
                    mask,
                    self.derivations,
                    candidates,
                    counters,
                    self._can_reduce_folds,
                )
            except UnsupportedSplitError as error:
                self._partition_error = f"{error}{self._describe_alternatives(str(error))}"
            except ValueError as error:
                self._partition_error = str(error)
        if self._partition is None:
            raise ValueError(self._partition_error)
        return self._partition

    def _describe_alternatives(self, message: str) -> str:
        hint = ""
        if self.spec.strategy == "group_time" and "strategy=" not in message:
            hint = " To respect only one, choose strategy='group' or strategy='time'."
        if columns := [f.columns[0] for f in self.assumptions if f.kind in _ROLES]:
            hint += f" The split by {format_values(columns)} is assumed until it is declined."
        return hint

    def try_partition(self) -> PartitionedData | None:
        """Return the partition, or None if this specification cannot be split."""
        try:
            return self.partition
        except ValueError:
            return None

    @property
    def specification(self) -> Specification:
        """``spec``, with the number of folds that the data supports."""
        partition = self.try_partition()
        return replace(self.spec, n_splits=len(partition.split.folds)) if partition else self.spec

    @property
    def problem(self) -> Problem:
        return self.partition.problem

    @property
    def split(self) -> Split:
        return self.partition.split

    @property
    def test_indices(self) -> Array:
        """Indices of the test rows in the table; empty while there is no split."""
        partition = self.try_partition()
        return partition.test_indices if partition else np.arange(0)

    @property
    def metric(self) -> Metric:
        return METRICS[self.spec.scoring]

    # Features

    @cached_property
    def excluded_columns(self) -> dict[str, str]:
        """The columns that no model uses, each with the reason."""
        spec, reasons = self.spec, dict(self.audit.unusable_columns)
        if formula := self.partition.formula:
            reasons |= dict.fromkeys(formula.columns, "determines the target")
        for name, is_known in spec.known.items():
            if is_known:
                reasons.pop(name, None)
            else:
                reasons.setdefault(name, "not known in time, or deselected")
        roles = {spec.groups: "the groups", spec.times: "the time", spec.target: "the target"}
        for finding in self.assumptions:  # It overrides no chosen feature, and no measurement.
            name = finding.columns[0]
            if finding.kind in _ROLES and spec.known.get(name, finding.is_measurement):
                del roles[name]
        return reasons | {name: role for name, role in roles.items() if name in self.table.types}

    @property
    def features(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.excluded_columns]

    def is_feature(self, name: str) -> bool:
        """Return whether the models use a column; False while there is no split."""
        return self.try_partition() is not None and name not in self.excluded_columns

    # Questions

    def list_table_findings(self) -> list[Finding]:
        """List the findings that need no split, answered or not."""
        spec, findings = self.spec, [*self._value_findings]
        if spec.target is not None and self.settings.get("pos_label") is None:
            findings += filter(None, [find_integer_labels(self.table, spec.target)])
        findings += self._list_role_findings("groups") + self._list_role_findings("times")
        if spec.strategy == "group_time" and spec.target and self.try_partition() is None:
            findings.append(_make_strategy_finding(str(spec.groups), str(spec.times)))
        return findings

    def list_findings(self) -> list[Finding]:
        """List all findings, answered or not."""
        findings = self.list_table_findings()
        try:
            partition = self.partition
        except ValueError:
            if any(self.get_answer(finding) is None for finding in findings):
                return findings  # An answer may make the split possible.
            raise
        findings += filter(None, [partition.formula, *partition.counters])
        # Each predictor that ``known`` marks False adds the next one in rank to the list.
        is_needed = True
        for rank, finding in enumerate(partition.predictors, 1):
            if not (is_needed or finding.is_blocking):
                break
            findings.append(finding)
            is_needed = rank < _PREDICTOR_QUESTION_COUNT or self.get_answer(finding) is False
        return findings

    def get_answer(self, finding: Finding) -> bool | None:
        """Return the user's answer to a finding's question; None while it is open."""
        settings, column = self.settings, finding.columns[0]
        if finding.kind in _ROLES and finding.kind in settings:
            return settings[finding.kind] == column
        match finding.kind:
            case "groups" | "times" | "missing" | "type":
                return False if column in settings.get("declined", ()) else None
            case "task":
                return settings["task"] == "classification" if "task" in settings else None
            case "formula":
                return all(name in self.features for name in finding.columns)
            case "predictor":
                answers = [settings.get("known", {}).get(name) for name in finding.columns]
                return None if None in answers else all(answers)
        return None

    def list_open_questions(self) -> list[Finding]:
        return [finding for finding in self.list_findings() if self.get_answer(finding) is None]

    def list_assumed_formula_columns(self) -> list[str]:
        """List the columns that are unused as a formula for the target, and not in ``known``."""
        formula = self.partition.formula
        return [name for name in formula.columns if name not in self.spec.known] if formula else []

    @property
    def undecided_classes(self) -> list[Any]:
        """The two classes, while neither is named positive."""
        classes = self.spec.list_classes(self.table) if self.spec.is_classification else []
        return classes if len(classes) == 2 and self.spec.pos_label is None else []

    def check_comparable(self) -> None:
        """Raise unless models can be compared."""
        features = self.features
        if classes := self.undecided_classes:
            raise ValueError(
                f"Say which class is positive (pos_label): {format_values(classes)}. It is the one "
                "that you want to find."
            )
        if not features:
            raise ValueError("No column is left to predict from. Use at least one (features).")
        for name in features:
            if not self.table.distinct_counts[name]:
                raise ValueError(f"The feature {name!r} is empty. Leave it out.")

    def check_testable(self) -> None:
        """Raise if ``known`` omits a feature that nearly determines the target."""
        if blocking_findings := [f for f in self.list_open_questions() if f.is_blocking]:
            columns = [name for finding in blocking_findings for name in finding.columns]
            raise ValueError(
                "The test stays sealed, because this may be leakage: "
                f"{blocking_findings[0].observation} "
                f"Say whether {format_values(columns, 10)} will be known when the prediction is "
                f"made, as in specify(known={{{columns[0]!r}: False}})."
            )


def _apply_value_findings(table: Table, findings: list[Finding]) -> Table:
    """Read the table again, with these missing-value codes and numeric types."""
    codes = {f.columns[0]: f.codes for f in findings if f.kind == "missing"}
    types = table.declared_types | {f.columns[0]: "number" for f in findings if f.kind == "type"}
    return table.with_options(
        na_values=table.merge_missing_codes(codes) or None, types=types or None
    )


def _make_strategy_finding(groups: str, times: str) -> Finding:
    observation = (
        f"There are too few rows to test on new values of {quote_label(groups)} and on the latest "
        f"by {quote_label(times)} at once."
    )
    return Finding("strategy", (groups, times), observation, "Which matters more?")
