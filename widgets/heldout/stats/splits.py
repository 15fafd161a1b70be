"""Hold out a test set, then split the development rows into folds.

scikit-learn's splitters are used where they exist, so the same seed gives the same rows as
``train_test_split`` followed by a shuffled ``KFold``, ``StratifiedKFold`` or ``GroupKFold``.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import model_selection as ms

from ..validation import Array
from ..validation.encoding import encode_by_first_appearance
from ..validation.problem import Problem
from .group_time import GroupTimeCuts
from .splitters import check_fold_count, get_time_codes, run_splitter, split_distinct_times
from .strategies import check_strategy, get_holdout_strategy
from .stratified_groups import assign_group_folds, sample_groups

type Fold = tuple[Array, Array]


@dataclass(frozen=True)
class Split:
    """The row indices of each partition. Every array is sorted and read-only.

    Attributes
    ----------
    test : ndarray
        The rows that are held out first.
    development : ndarray
        The rows for training and validation.
    folds : list of (ndarray, ndarray)
        Training and validation indices *within the development rows*, to pass as ``cv=``.
    unused : ndarray
        The rows in neither ``test`` nor ``development``. Only ``"group_time"`` has any.
    """

    test: Array
    development: Array
    folds: list[Fold]
    unused: Array

    def rows(self, fold: int) -> Fold:
        """Return a fold's training and validation rows as indices into the whole table."""
        train, validation = self.folds[fold]
        return self.development[train], self.development[validation]


def make_split(
    problem: Problem,
    strategy: Any,
    *,
    test_size: float = 0.2,
    n_splits: int = 5,
    validation_size: float = 0.2,
    gap: int = 0,
    random_state: int = 0,
) -> Split:
    """Hold out the test set, then make folds of the development rows by the same strategy.

    Parameters
    ----------
    problem : Problem
    strategy : str or scikit-learn splitter
        A splitter defines its own folds, so ``n_splits``, ``validation_size`` and ``gap`` do not
        apply to it.
    test_size : float
        The test set's fraction of the rows in use; in a split by group alone, of the groups.
        May be 0.
    n_splits : int
        The number of folds, or 1 for a single validation set.
    validation_size : float
        With ``n_splits=1``, the validation set's fraction of the whole.
    gap : int
        For ``"time"`` and ``"group_time"``, the number of distinct times excluded before each
        validation set.
    random_state : int
    """
    check_strategy(problem, strategy)
    is_named = isinstance(strategy, str)
    if not 0 <= test_size < 1:
        raise ValueError(f"test_size is {test_size}. Pass a fraction from 0 to below 1.")
    if is_named and n_splits < 1:
        raise ValueError(f"n_splits is {n_splits}. Pass 1 for one validation set, or more.")
    if is_named and n_splits == 1 and not 0 < validation_size < 1 - test_size - 1e-9:
        raise ValueError(
            f"With test_size={test_size:g}, validation_size must be above 0 and below "
            f"{1 - test_size:g}, to leave rows to train on. It is {validation_size:g}."
        )

    # ``rows`` keeps scikit-learn's shuffled order, on which its folds depend.
    rows, test = np.arange(len(problem)), np.arange(0)
    if test_size:
        holdout = get_holdout_strategy(problem, strategy, test_size)
        rows, test = _hold_out(problem, rows, holdout, test_size, random_state, "test")
    development = _sort_and_freeze(rows)
    folds: Iterable[Fold]
    if not is_named:
        if isinstance(strategy, ms.StratifiedKFold):
            _check_class_counts(problem, development, strategy.n_splits, "folds")
        folds = run_splitter(problem, development, strategy, random_state)
    elif n_splits == 1:
        share = validation_size / (1 - test_size) - 1e-12  # Offset rounding error before ceil.
        folds = [_hold_out(problem, rows, strategy, share, random_state, "validation", gap)]
    else:
        check_fold_count(n_splits, len(rows))
        folds = _make_k_folds(problem, rows, strategy, n_splits, gap, random_state)

    local_index = np.empty(len(problem), np.intp)
    local_index[development] = np.arange(len(development))
    local_folds: list[Fold] = []
    for train, validation in folds:
        check_fold_count(len(local_folds) + 1, len(development))
        local_folds.append(
            (_sort_and_freeze(local_index[train]), _sort_and_freeze(local_index[validation]))
        )
    if not local_folds:
        raise ValueError(
            f"{type(strategy).__name__} made no folds of the {len(development):,} rows outside "
            "the test set. Lower test_size, or pass another splitter as strategy."
        )
    is_unused = np.ones(len(problem), bool)
    is_unused[development] = is_unused[test] = False
    unused = _sort_and_freeze(np.flatnonzero(is_unused))
    return Split(_sort_and_freeze(test), development, local_folds, unused)


def find_time_cut(cumulative_counts: Array, share: float, gap: int) -> int:
    """Return the first time code to hold out, given the number of rows up to each time."""
    target = (1 - share) * cumulative_counts[-1]
    return gap + 1 + int(np.abs(cumulative_counts[gap:-1] - target).argmin())


def can_make_folds(n_splits: int, unit_count: int, strategy: str, gap: int = 0) -> bool:
    """Return whether ``n_splits`` folds can be made of ``unit_count`` units."""
    if strategy == "time":
        first_train_count = unit_count - gap - n_splits * (unit_count // (n_splits + 1))
        return unit_count > n_splits and first_train_count >= 1
    return unit_count >= n_splits


def encode_units(problem: Problem, rows: Array, strategy: str) -> tuple[Array, int, str]:
    """Return each row's split unit (time, group or row) code, the unit count and the noun."""
    if strategy == "time" and problem.times:
        codes, noun = problem.times.codes[rows], "distinct times"
    elif "group" in strategy and problem.groups:
        codes, noun = problem.groups.codes[rows], "groups"
    else:
        return np.arange(len(rows)), len(rows), "rows"
    rank = np.cumsum(np.bincount(codes) > 0)
    return rank[codes] - 1, int(rank[-1]), noun


def find_group_time_cuts(problem: Problem, rows: Array, seed: int, gap: int = 0) -> GroupTimeCuts:
    """Return the `GroupTimeCuts` of ``rows``: chronological splits with disjoint groups."""
    assert problem.groups is not None
    return GroupTimeCuts(problem.groups.codes[rows], get_time_codes(problem)[rows], seed, gap)


def get_class_codes(problem: Problem, rows: Array) -> Array:
    """Return the class code of each of ``rows``."""
    assert problem.classes is not None
    return problem.classes.codes[rows]


def _encode_strata(problem: Problem, rows: Array) -> Array:
    """Encode classes independently of their labels: by first appearance, the positive last."""
    classes = get_class_codes(problem, rows)
    is_positive = classes == problem.positive_code
    order = np.argsort(is_positive, kind="stable")
    strata = np.empty_like(classes)
    strata[order] = encode_by_first_appearance(classes[order])
    return strata


def _hold_out(
    problem: Problem, rows: Array, strategy: str, share: float, seed: int, part: str, gap: int = 0
) -> Fold:
    """Split ``rows`` by ``strategy``; return the remaining rows and the held-out ``share``."""
    if strategy == "group_time":
        return _make_group_time_folds(problem, rows, [share], seed, gap)[0]
    units, unit_count, noun = encode_units(problem, rows, strategy)
    held_out_count = int(np.ceil(share * unit_count))
    if (unit_count < 2 + gap) if strategy == "time" else (held_out_count >= unit_count):
        parameters = f"{part}_size or gap" if gap and strategy == "time" else f"{part}_size"
        raise ValueError(
            f"A {part} set of {share:.0%} of {unit_count:,} {noun} leaves none to train on. "
            f"Lower {parameters}, or pass more {noun}."
        )
    if strategy == "time":
        cut = find_time_cut(np.cumsum(np.bincount(units)), share, gap)
        return rows[units < cut - gap], rows[units >= cut]
    if strategy == "stratified_group":
        is_held_out = sample_groups(units, _encode_strata(problem, rows), held_out_count, seed)
        return rows[~is_held_out], rows[is_held_out]
    if strategy == "stratified":
        class_count = _check_class_counts(problem, rows, 2, "sets")
        if (smaller_size := min(held_out_count, unit_count - held_out_count)) < class_count:
            raise ValueError(
                f"The smaller set has {smaller_size:,} rows for {class_count:,} classes. "
                f"Change {part}_size, or use strategy='random'."
            )
    splitter = {
        "random": ms.ShuffleSplit,
        "stratified": ms.StratifiedShuffleSplit,
        "group": ms.GroupShuffleSplit,
    }[strategy](1, test_size=held_out_count, random_state=seed)
    return next(_split_units(splitter, problem, rows, strategy, units))


def _make_k_folds(
    problem: Problem, rows: Array, strategy: str, n_splits: int, gap: int, seed: int
) -> list[Fold]:
    if strategy == "group_time":
        shares = [index / (n_splits + 1) for index in range(n_splits, 0, -1)]
        return _make_group_time_folds(problem, rows, shares, seed, gap)
    units, unit_count, noun = encode_units(problem, rows, strategy)
    if strategy == "time":
        if not can_make_folds(n_splits, unit_count, strategy, gap):
            with_gap = f" with a gap of {gap:,}" if gap else ""
            raise ValueError(
                f"{n_splits:,} time folds{with_gap} need more than the {unit_count:,} {noun} "
                f"outside the test set. Lower n_splits{' or gap' if gap else ''}."
            )
        splitter = ms.TimeSeriesSplit(n_splits, gap=gap)
        return split_distinct_times(get_time_codes(problem), rows, splitter)
    if unit_count < n_splits:
        raise ValueError(
            f"{n_splits:,} folds need {n_splits:,} {noun} or more, and there are {unit_count:,} "
            "outside the test set. Lower n_splits or test_size."
        )
    if strategy == "stratified_group":
        fold = assign_group_folds(units, _encode_strata(problem, rows), n_splits, seed)
        return [(rows[fold != index], rows[fold == index]) for index in range(n_splits)]
    if strategy == "stratified":
        _check_class_counts(problem, rows, n_splits, "folds")
    splitter = {
        "random": ms.KFold,
        "stratified": ms.StratifiedKFold,
        "group": ms.GroupKFold,
    }[strategy](n_splits, shuffle=True, random_state=seed)
    return list(_split_units(splitter, problem, rows, strategy, units))


def _make_group_time_folds(
    problem: Problem, rows: Array, shares: Sequence[float], seed: int, gap: int
) -> list[Fold]:
    cuts = find_group_time_cuts(problem, rows, seed, gap)
    if len(cuts) >= len(shares):
        return [(rows[train], rows[held_out]) for train, held_out in cuts.make_folds(shares)]
    group_count, time_count = (encode_units(problem, rows, name)[1] for name in ("group", "time"))
    scope = "the development rows" if len(rows) < len(problem) else "the rows"
    outcome = f"{len(cuts):,} of the {len(shares):,} folds" if cuts else "no such split"
    parameters = ["n_splits"] if cuts else []
    if gap:
        parameters.append("gap")
    if len(rows) < len(problem):
        parameters.append("test_size")
    fix = f"Lower {' or '.join(parameters)}, or pass" if parameters else "Pass"
    raise ValueError(
        f"A split by group and time holds out later rows of other groups, and {scope} allow "
        f"{outcome} (groups: {group_count:,}; distinct times: {time_count:,}). {fix} "
        "strategy='group' to test on new groups, or strategy='time' to test on later rows."
    )


def _split_units(
    splitter: Any, problem: Problem, rows: Array, strategy: str, units: Array
) -> Iterator[Fold]:
    y = get_class_codes(problem, rows) if strategy == "stratified" else None
    for train, held_out in splitter.split(rows, y, units if strategy == "group" else None):
        yield rows[train], rows[held_out]


def _check_class_counts(problem: Problem, rows: Array, min_count: int, noun: str) -> int:
    """Return the number of classes in ``rows``; raise if one has fewer than ``min_count`` rows."""
    counts = np.bincount(get_class_codes(problem, rows))
    observed_classes = np.flatnonzero(counts)
    rarest = observed_classes[counts[observed_classes].argmin()]
    if counts[rarest] < min_count:
        scope = " outside the test set" if len(rows) < len(problem) else ""
        fix = "Lower n_splits" if min_count > 2 else "Merge or drop that class"
        raise ValueError(
            f"{min_count:,} stratified {noun} need {min_count:,} rows of each class, and "
            f"{problem.get_label(int(rarest))!r} has {counts[rarest]:,}{scope}. "
            f"{fix}, or use strategy='random'."
        )
    return len(observed_classes)


def _sort_and_freeze(rows: Array) -> Array:
    rows = np.sort(rows)
    rows.flags.writeable = False
    return rows
