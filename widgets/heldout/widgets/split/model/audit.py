"""Count the rows, groups and times that leak across the boundaries of a split."""

from dataclasses import dataclass

import numpy as np

from ....stats.splits import Split
from ....validation import Array
from ....validation.problem import Problem


@dataclass(frozen=True)
class BoundaryAudit:
    """The counts of rows, groups and times that leak between a training and a held-out set.

    Attributes
    ----------
    train_count, held_out_count : int
    shared_row_count : int
        Rows in both sets.
    shared_group_count, shared_group_row_count : int
        Groups in both sets, and the held-out rows that belong to them.
    later_row_count, simultaneous_row_count : int
        Training rows after the first held-out time, and exactly at it.
    train_class_counts, held_out_class_counts : ndarray
        Rows of each class; empty for regression.
    """

    train_count: int
    held_out_count: int
    shared_row_count: int
    shared_group_count: int
    shared_group_row_count: int
    later_row_count: int
    simultaneous_row_count: int
    train_class_counts: Array
    held_out_class_counts: Array


@dataclass(frozen=True)
class SplitAudit:
    """The audit of each fold, and of the development rows against the test rows.

    ``unused_count`` is the number of rows in neither the development set nor the test set.
    """

    folds: tuple[BoundaryAudit, ...]
    test: BoundaryAudit
    unused_count: int


def audit_split(problem: Problem, split: Split) -> SplitAudit:
    """Count the leaks in each fold of ``split`` and into its test set. No model is fitted."""
    folds = tuple(audit_boundary(problem, *split.rows(fold)) for fold in range(len(split.folds)))
    test = audit_boundary(problem, split.development, split.test)
    return SplitAudit(folds, test, len(split.unused))


def audit_boundary(problem: Problem, train: Array, held_out: Array) -> BoundaryAudit:
    """Count the row, group and time leaks between the indices ``train`` and ``held_out``."""
    shared_groups = time_offsets = np.arange(0)
    if problem.groups is not None:
        groups = problem.groups.codes
        shared_groups = groups[held_out][np.isin(groups[held_out], groups[train], kind="table")]
    if problem.times is not None and len(held_out):
        time_offsets = problem.times.codes[train] - problem.times.codes[held_out].min()
    return BoundaryAudit(
        train_count=len(train),
        held_out_count=len(held_out),
        shared_row_count=int(np.isin(held_out, train, kind="table").sum()),
        shared_group_count=int(np.count_nonzero(np.bincount(shared_groups))),
        shared_group_row_count=len(shared_groups),
        later_row_count=int((time_offsets > 0).sum()),
        simultaneous_row_count=int((time_offsets == 0).sum()),
        train_class_counts=_count_classes(problem, train),
        held_out_class_counts=_count_classes(problem, held_out),
    )


def _count_classes(problem: Problem, rows: Array) -> Array:
    if problem.classes is None:
        return np.arange(0)
    return np.bincount(problem.classes.codes[rows], minlength=len(problem.classes.categories))
