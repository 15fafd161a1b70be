"""Run a user's splitter, and detect whether its folds are chronological or grouped."""

import warnings
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np
from sklearn import model_selection as ms
lazy import pandas as pd

from ..validation import Array, check_aligned, take_rows
from ..validation.estimators import set_default_seeds
from ..validation.problem import Problem

type Fold = tuple[Array, Array]

MAX_FOLDS = 1_000
#: The maximum of row count times fold count. Each index takes eight bytes.
MAX_INDICES = 250_000_000
#: The maximum of row count times fold count that `sample_folds` generates.
_MAX_INSPECTED_INDICES = 20_000_000


def check_fold_count(fold_count: int, row_count: int) -> None:
    """Raise if ``fold_count`` folds of ``row_count`` rows exceed the size limits."""
    limit = min(MAX_FOLDS, MAX_INDICES // row_count)
    if fold_count > limit:
        raise ValueError(
            f"The split has {fold_count:,} folds or more; on {row_count:,} rows the limit is "
            f"{limit:,}. Lower n_splits."
        )


def run_splitter(problem: Problem, rows: Array, splitter: Any, seed: int) -> Iterator[Fold]:
    """Yield the folds that ``splitter`` makes of ``rows``, as indices into the whole table."""
    if isinstance(splitter, ms.TimeSeriesSplit):
        return iter(make_time_folds(problem, rows, splitter))
    return _generate_folds(problem, rows, splitter, seed, check_size=True)


def sample_folds(problem: Problem, splitter: Any) -> list[Fold]:
    """Return the first folds that ``splitter`` makes of all rows, without the empty ones."""
    folds = _generate_folds(problem, np.arange(len(problem)), splitter, 0, check_size=False)
    limit = min(max(_MAX_INSPECTED_INDICES // len(problem), 2), MAX_FOLDS)
    return [fold for fold in islice(folds, limit) if all(map(len, fold))]


def make_time_folds(problem: Problem, rows: Array, splitter: Any) -> list[Fold]:
    """Run a ``TimeSeriesSplit`` in time order, with no timestamp on both sides of a fold.

    Its ``test_size``, ``gap`` and ``max_train_size`` count rows, as in scikit-learn. With none of
    them set, it runs over the distinct times.
    """
    check_fold_count(splitter.n_splits, len(rows))
    times = get_time_codes(problem)
    if not (splitter.test_size or splitter.gap or splitter.max_train_size):
        return split_distinct_times(times, rows, splitter)
    rows = rows[np.argsort(times[rows], kind="stable")]
    folds = [(rows[train], rows[validation]) for train, validation in splitter.split(rows)]
    if any(times[train[-1]] == times[validation[0]] for train, validation in folds):
        raise ValueError(
            f"{splitter!r} counts rows, and puts rows with the same time in both training and "
            "validation. Pass test_size and gap that are multiples of the rows per time, or "
            "strategy='time', whose gap counts distinct times."
        )
    return folds


def split_distinct_times(times: Array, rows: Array, splitter: Any) -> list[Fold]:
    """Run ``splitter`` over the distinct ``times`` of ``rows``, so that ties stay together."""
    times = times[rows]
    distinct = np.flatnonzero(np.bincount(times))
    return [
        (rows[np.isin(times, distinct[train])], rows[np.isin(times, distinct[validation])])
        for train, validation in splitter.split(distinct)
    ]


def get_time_codes(problem: Problem) -> Array:
    """Return each row's time code, or its index if ``problem`` has no times."""
    return np.arange(len(problem)) if problem.times is None else problem.times.codes


def is_chronological(folds: list[Fold], times: Array) -> bool:
    """Return whether every fold validates on rows that follow its training rows."""
    return bool(folds) and all(
        times[train].max() <= times[validation].min()
        and times[train].min() < times[validation].max()
        for train, validation in folds
    )


def separates_groups(folds: list[Fold], groups: Array) -> bool:
    """Return whether no fold has a group in both its training and its validation rows."""
    return bool(folds) and not any(
        np.isin(groups[validation], groups[train]).any() for train, validation in folds
    )


def check_undeclared_columns(problem: Problem, splitter: Any, folds: list[Fold]) -> None:
    """Raise if ``folds`` are ordered or grouped by a column of ``X`` not passed as such.

    The test set would ignore that column, which would cause group or temporal leakage.
    """
    if hasattr(problem.X, "tocsr") or len(problem.X.shape) > 2:
        return
    for description, values in _iterate_columns(problem.X):
        try:
            codes, distinct = pd.factorize(values, sort=True)
        except TypeError:  # unhashable or unordered values are neither groups nor times
            continue
        # A column of mostly unique values can be disjoint across folds by chance.
        has_repeats = len(distinct) <= 0.75 * len(codes)
        if problem.times is None and is_chronological(folds, codes):
            behaviour, parameter = "are ordered by", "times"
        elif problem.groups is None and has_repeats and separates_groups(folds, codes):
            behaviour, parameter = "separate the values of", "groups"
        else:
            continue
        raise ValueError(
            f"The folds of {type(splitter).__name__} {behaviour} {description}, and the test set "
            f"must do the same. Pass those values as {parameter}=, or pass test_size=0."
        )


def _iterate_columns(X: Any) -> Iterator[tuple[str, Array]]:
    """Yield a description and the values of each column and pandas index level."""
    if len(X.shape) == 2:
        cells = getattr(X, "iloc", X)
        for index, name in enumerate(getattr(X, "columns", range(X.shape[1]))):
            yield f"column {name!r} of X", np.asarray(cells[:, index])
    if hasattr(X, "iloc"):
        for level in range(X.index.nlevels):
            yield f"index level {level} of X", np.asarray(X.index.get_level_values(level))


def _generate_folds(
    problem: Problem, rows: Array, splitter: Any, seed: int, *, check_size: bool
) -> Iterator[Fold]:
    splitter = set_default_seeds(deepcopy(splitter), seed)
    if isinstance(splitter, ms.PredefinedSplit):
        check_aligned(X=problem.X, test_fold=splitter.test_fold)
        splitter = ms.PredefinedSplit(splitter.test_fold[rows])
    y = None if problem.y is None else problem.y[rows]
    groups = (
        None if problem.groups is None else problem.groups.categories[problem.groups.codes[rows]]
    )
    arguments = take_rows(problem.X, rows), y, groups
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")  # the audit reports it
        if check_size and hasattr(splitter, "get_n_splits"):
            check_fold_count(splitter.get_n_splits(*arguments), len(rows))
        folds = splitter.split(*arguments)
    for train, validation in folds:
        try:
            yield rows[_as_indices(train)], rows[_as_indices(validation)]
        except IndexError:
            raise ValueError(
                f"{type(splitter).__name__} returned indices beyond the {len(rows):,} rows that it "
                "was given. Make it split the rows that it receives, or pass test_size=0."
            ) from None


def _as_indices(rows: Any) -> Array:
    return np.asarray(rows) if len(rows) else np.arange(0)
