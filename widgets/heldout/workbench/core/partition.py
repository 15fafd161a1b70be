"""Select the usable rows and split them. No result depends on the name of a class or group."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, ShuffleSplit

from ...scene import count
from ...stats.splits import Split, make_split
from ...validation import Array
from ...validation.encoding import EncodedColumn
from ...validation.problem import Problem, as_problem
from . import resource_limits
from .audit import MAX_SAMPLE_ROWS, Finding, find_formula, find_predictive_counters, rank_predictors
from .derivations import Derivation
from .frames import is_missing
from .specification import Specification
from .table import Table

MIN_ROWS = 20
_MAX_SEED_ATTEMPTS = 20


class UnsupportedSplitError(ValueError):
    """The table has too few groups or times for the strategy."""


@dataclass(frozen=True, eq=False)
class PartitionedData:
    """The usable rows, their split, and the audit of the development rows.

    Attributes
    ----------
    test_indices : ndarray
        Indices of the test rows in the whole table. ``split`` indexes ``frame``.
    problem : Problem
        Classes are numbered in order of first appearance in the development rows.
    seed : int
        The ``random_state`` that gives ``split``.
    times : Series or None
        The time of each row of ``frame``.
    counters : list of Finding
        Unused columns that predict the target.
    exclusions : list of str
        One sentence for each reason why rows were excluded.
    """

    test_indices: Array
    frame: pd.DataFrame
    problem: Problem
    split: Split
    seed: int
    times: pd.Series[Any] | None
    exclusions: list[str]
    formula: Finding | None
    predictors: list[Finding]
    counters: list[Finding]


def partition_table(
    table: Table,
    spec: Specification,
    duplicate_mask: Array | None,
    derivations: dict[str, Derivation],
    candidates: list[str],
    counters: list[str],
    can_reduce_folds: bool,
) -> PartitionedData:
    """Split the table, then audit the ``candidates`` and ``counters`` on the development rows."""
    if spec.target is None:
        raise ValueError("Choose the column to predict first, as in target='passed'.")
    roles = {
        role: derivations[role].compute_values(table.frame)
        if role in derivations
        else table.frame[name]
        for role in ("target", "groups", "times")
        if (name := getattr(spec, role)) is not None
    }
    is_kept, exclusions = _select_rows(roles, spec, duplicate_mask)
    roles = {role: values[is_kept].reset_index(drop=True) for role, values in roles.items()}
    frame = table.frame if is_kept.all() else table.frame[is_kept].reset_index(drop=True)
    if len(frame) < MIN_ROWS:
        raise ValueError(
            " ".join([f"There are {len(frame)} usable rows; a test needs {MIN_ROWS}.", *exclusions])
        )
    problem = _build_problem(roles, spec)
    seed = _choose_seed(problem, spec)
    split = _split_rows(
        _renumber_classes(problem, np.arange(len(frame))),
        replace(spec, random_state=seed),
        can_reduce_folds,
    )
    problem = _renumber_classes(problem, split.development)

    sample = split.development[:: -(-len(split.development) // MAX_SAMPLE_ROWS)]
    rows, y = frame.iloc[sample], encode_target(problem)[sample]
    formula = None if spec.is_classification else find_formula(rows, spec.target, candidates)
    candidates = [name for name in candidates if not formula or name not in formula.columns]
    groups, times = (
        None if c is None else c.codes[sample] for c in (problem.groups, problem.times)
    )
    predictors = rank_predictors(rows, y, spec, candidates, groups, times)
    if formula is not None and formula.kind == "predictor":
        predictors.insert(0, formula)
        formula = None
    return PartitionedData(
        test_indices=np.flatnonzero(is_kept)[split.test],
        frame=frame,
        problem=problem,
        split=split,
        seed=seed,
        times=roles.get("times"),
        exclusions=exclusions,
        formula=formula,
        predictors=predictors,
        counters=find_predictive_counters(rows, y, spec, counters),
    )


def encode_target(problem: Problem) -> Array:
    """Return the numeric target, or the class codes."""
    assert problem.y is not None
    return problem.y if problem.classes is None else problem.classes.codes


def _select_rows(
    roles: dict[str, pd.Series[Any]], spec: Specification, duplicate_mask: Array | None
) -> tuple[Array, list[str]]:
    masks = {f"{getattr(spec, role)!r} is missing": is_missing(roles[role]) for role in roles}
    for label in spec.without:
        masks[f"{spec.target!r} is {label!r}"] = (roles["target"] == label).to_numpy(bool)
    if duplicate_mask is not None:
        masks["a duplicate of an earlier row"] = duplicate_mask
    is_kept, exclusions = np.ones(len(roles["target"]), bool), []
    for reason, mask in masks.items():
        if row_count := int((is_kept & mask).sum()):
            exclusions.append(f"{count(row_count, 'row')} left out: {reason}.")
        is_kept &= ~mask
    return is_kept, exclusions


def _build_problem(roles: dict[str, pd.Series[Any]], spec: Specification) -> Problem:
    y = roles["target"]
    problem = as_problem(
        np.empty((len(y), 0)),
        y.astype("int64") if spec.is_classification and y.dtype.kind == "f" else y,
        groups=None if spec.groups is None else pd.factorize(roles["groups"])[0],
        times=roles.get("times"),
        pos_label=spec.pos_label,
        is_classification=spec.is_classification,
    )
    # Several models each keep one probability for every row and class.
    max_cells = resource_limits.get_max_cells() // 6
    if problem.classes and len(y) * len(problem.classes.categories) > max_cells:
        raise ValueError(
            f"Rows times classes may be {max_cells:,} at most. Merge the rare classes."
        )
    return problem


def _renumber_classes(problem: Problem, rows: Array) -> Problem:
    """Number the classes in order of first appearance in ``rows``, then in the other rows."""
    if (classes := problem.classes) is None:
        return problem
    order = pd.unique(np.append(classes.codes[rows], classes.codes))
    new_codes = np.argsort(order)
    return replace(
        problem,
        classes=EncodedColumn(new_codes[classes.codes], classes.categories[order]),
        positive_code=None
        if problem.positive_code is None
        else int(new_codes[problem.positive_code]),
    )


def _choose_seed(problem: Problem, spec: Specification) -> int:
    """Return ``random_state``, or a seed drawn from it whose test groups cover more classes."""
    if spec.strategy != "group" or problem.classes is None or problem.groups is None:
        return spec.random_state
    has_class = np.zeros((len(problem.groups.categories), len(problem.classes.categories)), bool)
    has_class[problem.groups.codes, problem.classes.codes] = True
    if np.ceil(spec.test_size * len(has_class)) >= len(has_class):
        return spec.random_state

    def count_shared_classes(left_groups: Array, right_groups: Array) -> int:
        return int((has_class[left_groups].any(axis=0) & has_class[right_groups].any(axis=0)).sum())

    def score_seed(seed: int) -> tuple[int, bool]:
        """Count the classes in both partitions, and check that some fold can be scored."""
        # The group splitters apply the same permutations to one row for each group.
        splitter = ShuffleSplit(1, test_size=spec.test_size, random_state=seed)
        development, test = next(splitter.split(has_class))
        n_splits = min(spec.n_splits, len(development))
        is_scorable = n_splits > 1 and any(
            count_shared_classes(development[train], development[validation]) > 1
            for train, validation in GroupKFold(n_splits, shuffle=True, random_state=seed).split(
                development, groups=development
            )
        )
        return count_shared_classes(development, test), is_scorable

    if score_seed(spec.random_state) == (has_class.shape[1], True):
        return spec.random_state
    seeds = np.random.default_rng(spec.random_state).integers(2**31, size=_MAX_SEED_ATTEMPTS)
    return max([spec.random_state, *seeds.tolist()], key=score_seed)


def _split_rows(problem: Problem, spec: Specification, can_reduce_folds: bool) -> Split:
    options: dict[str, Any] = {"test_size": spec.test_size, "random_state": spec.random_state}
    if spec.strategy in ("random", "stratified"):
        return make_split(problem, spec.strategy, n_splits=spec.n_splits, **options)
    for n_splits in range(spec.n_splits, 1, -1) if can_reduce_folds else [spec.n_splits]:
        try:
            return make_split(problem, spec.strategy, n_splits=n_splits, **options)
        except ValueError as error:
            message = str(error)
    raise UnsupportedSplitError(message)
