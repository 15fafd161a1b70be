"""The specification: target, features, split and metric, with defaults and validation."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...validation.columns import format_values
from .derivations import DERIVED_TIMES, find_time_derivation
from .frames import is_missing
from .table import Table

TASKS = ("classification", "regression")
MAX_CLASSES = 50
MAX_FOLDS = 20
MAX_SUBGROUPS = 12
MAX_DESCRIPTION_LENGTH = 500
#: An integer target with at most this many distinct values defaults to classification.
MAX_DEFAULT_CLASSES = 5
#: Each setting, and the settings whose change resets it to its default.
_DEPENDENCIES = {
    "task": ("target",),
    "pos_label": ("target", "task"),
    "without": ("target", "task"),
    "scoring": ("target", "task"),
    "threshold": ("target", "pos_label"),
    "strategy": ("task", "groups", "times"),
}
_NUMERIC_RANGES = {
    "test_size": (Real, 0.05, 0.5),
    "n_splits": (Integral, 2, MAX_FOLDS),
    "random_state": (Integral, 0, 2**32 - 1),
    "threshold": (Real, 0, 1),
}

#: The fields of `Specification` that the user has set.
type Settings = dict[str, Any]


@dataclass(frozen=True)
class Specification:
    """The settings in effect, with defaults and the audit's assumptions filled in.

    Each field is the parameter of `Workbench` that has its name.
    """

    target: str | None = None
    task: str = "regression"
    pos_label: Any = None
    scoring: str = "mae"
    without: tuple[Any, ...] = ()
    row: str = ""
    purpose: str = ""
    known: Mapping[str, bool] = field(default_factory=dict)
    groups: str | None = None
    times: str | None = None
    declined: frozenset[str] = frozenset()
    drop_duplicates: bool = False
    strategy: str = "random"
    test_size: float = 0.2
    n_splits: int = 5
    random_state: int = 0
    forest: bool = False
    threshold: float = 0.5
    subgroups: str | None = None

    @property
    def is_classification(self) -> bool:
        return self.task == "classification"

    def list_strategies(self) -> list[str]:
        """List the split strategies that respect the groups and times, the default first."""
        if self.groups is not None:
            return ["group"] if self.times is None else ["group_time", "group", "time"]
        if self.times is not None:
            return ["time"]
        return ["stratified", "random"] if self.is_classification else ["random"]

    def list_metrics(self, table: Table) -> list[str]:
        """List the metrics that apply to the target, the default first."""
        if not self.is_classification:
            return ["mae", "rmse", "r2"]
        if self.pos_label is None and len(self.list_classes(table)) > 2:
            return ["accuracy", "balanced_accuracy"]
        return ["roc_auc", "average_precision", "brier", "accuracy", "balanced_accuracy"]

    def list_classes(self, table: Table) -> list[Any]:
        """List the classes to predict, sorted."""
        return [label for label in list_labels(table, self.target) if label not in self.without]


def list_labels(table: Table, column: str | None) -> list[Any]:
    """List a column's sorted values; none if there are too many to be classes."""
    if column is None or table.distinct_counts[column] > MAX_CLASSES + 2:
        return []
    values = table.frame[column]
    labels = sorted(values[~is_missing(values)].unique().tolist())
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in labels]


def list_subgroup_columns(table: Table, target: str | None) -> list[str]:
    """List the columns with few enough values to be subgroups, protected attributes first."""
    protected_prefixes = ("sex", "gender", "ethnic", "race")
    return sorted(
        (c for c, n in table.distinct_counts.items() if 2 <= n <= MAX_SUBGROUPS and c != target),
        key=lambda name: (
            table.types[name] == "date",
            not name.lower().startswith(protected_prefixes),
            table.types[name] != "category",
        ),
    )


def update_settings(
    settings: Settings, current: Specification, table: Table, changes: Settings
) -> Settings:
    """Apply ``changes``. A value of None, or a changed dependency, restores a default."""
    changes = dict(changes)
    known = {**settings.get("known", {})}
    if (features := changes.pop("features", None)) is not None:
        known = dict.fromkeys(table.columns, False) | dict.fromkeys(_as_tuple(features), True)
    changes["known"] = known | dict(changes.get("known") or {})
    for name, container in [("declined", frozenset), ("without", tuple)]:
        if changes.get(name) is not None:
            changes[name] = container(_as_tuple(changes[name]))
    check_columns(table, [changes.get(name) for name in ("target", "groups", "subgroups")])
    names = [changes.get("times"), *changes["known"], *(changes.get("declined") or ())]
    check_columns(table, [c for c in names if not (isinstance(c, str) and c in DERIVED_TIMES)])

    changed = {name for name, value in changes.items() if value != getattr(current, name)}
    stale = {
        name for name, dependencies in _DEPENDENCIES.items() if changed.intersection(dependencies)
    }
    if any(str(label) == str(current.pos_label) for label in changes.get("without") or ()):
        stale |= {"pos_label", "threshold", "scoring"}
    if "pos_label" in changed and changes["pos_label"] is None:
        stale.add("scoring")
    updated = {name: value for name, value in settings.items() if name not in stale} | changes
    return {name: value for name, value in updated.items() if value is not None}


def check_columns(table: Table, columns: list[Any]) -> None:
    """Raise unless each item is None or a column of the table."""
    for column in columns:
        if not isinstance(column, Hashable):
            raise TypeError(
                f"Expected a column name, got {type(column).__name__}. groups and times can be "
                "given as values only when you make the Workbench."
            )
        if column is not None and column not in table.types:
            matches = get_close_matches(str(column), table.columns, 1)
            hint = f"It has {format_values(table.columns, 12)}."
            if matches:
                hint = f"Did you mean {matches[0]!r}?"
            raise ValueError(f"The table has no column {column!r}. {hint}")


def resolve_specification(table: Table, settings: Settings) -> Specification:
    """Fill in the defaults that depend on the table, and validate the result."""
    spec = Specification(**settings)
    labels = list_labels(table, spec.target)
    if "task" not in settings and spec.target is not None:
        has_few_labels = 0 < len(labels) <= MAX_DEFAULT_CLASSES and float not in map(type, labels)
        if has_few_labels or table.types[spec.target] == "category" or spec.pos_label is not None:
            spec = replace(spec, task="classification")
    _check_choice("task", spec.task, list(TASKS))
    _validate_role_columns(spec, table, labels)
    spec = replace(spec, without=_resolve_excluded_classes(spec, labels))
    spec = replace(spec, pos_label=_resolve_pos_label(spec, spec.list_classes(table)))
    for name, choices in [
        ("scoring", spec.list_metrics(table)),
        ("strategy", spec.list_strategies()),
    ]:
        spec = replace(spec, **{name: settings.get(name, choices[0])})
        _check_choice(name, getattr(spec, name), choices)
    for name, (number_type, low, high) in _NUMERIC_RANGES.items():
        value: Any = getattr(spec, name)
        if not (isinstance(value, number_type) and low <= value <= high):  # type: ignore[operator]
            raise ValueError(f"{name} is {value!r}. Choose a number from {low} to {high:,}.")
    if max(len(spec.row), len(spec.purpose)) > MAX_DESCRIPTION_LENGTH:
        raise ValueError(f"row and purpose may have {MAX_DESCRIPTION_LENGTH} characters each.")
    return spec


def _as_tuple(values: Any) -> tuple[Any, ...]:
    return (values,) if np.isscalar(values) else tuple(values)


def _check_choice(name: str, value: Any, choices: list[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}. Here it can be {format_values(choices)}.")


def _validate_role_columns(spec: Specification, table: Table, labels: list[Any]) -> None:
    roles = [spec.target, spec.groups, spec.times]
    for column in filter(None, roles):
        if roles.count(column) > 1:
            raise ValueError(f"{column!r} can be only one of target, groups and times.")
    is_ordered = spec.times is None or table.types.get(spec.times) in ("number", "date")
    if not is_ordered and find_time_derivation(table, spec.times) is None:
        check_columns(table, [spec.times])
        raise ValueError(f"{spec.times!r} holds text. Set its type to date or number first.")
    if (target := spec.target) is None:
        return
    distinct_count = table.distinct_counts[target]
    if table.types[target] == "date" or distinct_count < 2:
        content = "one value at most" if distinct_count < 2 else "dates"
        raise ValueError(f"{target!r} holds {content}. Choose another column to predict.")
    if not spec.is_classification and table.types[target] == "category":
        raise ValueError(f"{target!r} holds text. For regression, set its type to number.")
    if distinct_count > MAX_CLASSES and (conflict := table.report.type_conflicts.get(target)):
        raise ValueError(
            f"{target!r} is read as text because of {conflict.example}. "
            f"Set its type to {conflict.expected_type} first."
        )
    if spec.is_classification and (distinct_count > MAX_CLASSES or float in map(type, labels)):
        raise ValueError(
            f"{target!r} has {distinct_count:,} different values, which are not classes: those "
            f"are text or integers, {MAX_CLASSES} at most. Use regression, or another column."
        )


def _resolve_pos_label(spec: Specification, classes: list[Any]) -> Any:
    """Return the label in ``classes`` for ``pos_label``. Only 0/1 and booleans have a default."""
    if spec.pos_label is None:
        is_conventional = classes in ([0, 1], [-1, 1], ["0", "1"], ["False", "True"])
        return classes[-1] if spec.is_classification and is_conventional else None
    if not spec.is_classification:
        raise ValueError(f"pos_label={spec.pos_label!r} names a class, but task is 'regression'.")
    return _find_label(spec.pos_label, classes, "pos_label")


def _resolve_excluded_classes(spec: Specification, labels: list[Any]) -> tuple[Any, ...]:
    excluded = {_find_label(value, labels, "without") for value in spec.without}
    if excluded and (not spec.is_classification or len(labels) - len(excluded) < 2):
        raise ValueError(f"Two classes at least must be left to predict: without={spec.without}.")
    return tuple(sorted(excluded))


def _find_label(value: Any, labels: list[Any], parameter: str) -> Any:
    for label in labels:
        if label == value or str(label) == str(value):
            return label
    raise ValueError(
        f"{parameter}={value!r} is not among the classes: {format_values(labels, 10)}."
    )
