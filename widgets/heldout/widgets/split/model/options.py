"""The valid control values for a data set: strategies, sizes, fold counts and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ....stats import splits
from ....stats.splitters import MAX_INDICES
from ....stats.strategies import list_strategies
from ....validation import Array
from ....validation.problem import Problem

TEST_SIZES = [percent / 100 for percent in range(0, 55, 5)]
VALIDATION_SIZES = [percent / 100 for percent in range(5, 45, 5)]
GAPS = (0, 1, 2, 3, 5, 7, 10, 14)


@dataclass(frozen=True)
class ControlOptions:
    """The selectable values of each split parameter."""

    strategies: list[str]
    test_sizes: list[float]
    validation_sizes: list[float]
    n_splits: list[int]
    gaps: list[int]


def find_control_options(
    problem: Problem,
    development_rows: Array,
    strategy: str,
    *,
    test_size: float,
    validation_size: float,
    n_splits: int,
    gap: int,
    random_state: int,
) -> ControlOptions:
    """Return the valid values of each control, with the other settings held fixed.

    A strategy or test size is valid if it allows two folds, because ``n_splits`` adapts to it.
    """
    all_rows = np.arange(len(problem))

    def filter_test_sizes(strategy: str, sizes: list[float]) -> list[float]:
        counts = _count_remaining_units(problem, all_rows, strategy, sizes, random_state)
        return [
            size
            for size, count in zip(sizes, counts, strict=True)
            if splits.can_make_folds(2, count, strategy)
        ]

    @cache
    def count_cuts(gap: int) -> int:
        return len(splits.find_group_time_cuts(problem, development_rows, random_state, gap))

    fractions = [size / (1 - test_size) - 1e-12 for size in (validation_size, *VALIDATION_SIZES)]
    if strategy == "group_time":  # Any fraction maps to the nearest cut.
        unit_count, remaining_counts = 0, [count_cuts(0)] * len(fractions)
    else:
        unit_count, *remaining_counts = _count_remaining_units(
            problem, development_rows, strategy, [0, *fractions], random_state
        )
    is_size_valid, *are_sizes_valid = (
        fraction < 1 - 1e-9 and count > 0
        for fraction, count in zip(fractions, remaining_counts, strict=True)
    )

    def is_valid(n_splits: int, gap: int) -> bool:
        if n_splits * len(development_rows) > MAX_INDICES or (n_splits == 1 and not is_size_valid):
            return False
        if strategy == "group_time":
            return count_cuts(gap) >= n_splits
        if n_splits == 1:
            return unit_count >= (2 + gap if strategy == "time" else 2)
        return splits.can_make_folds(n_splits, unit_count, strategy, gap)

    return ControlOptions(
        strategies=[
            name for name in list_strategies(problem) if filter_test_sizes(name, [test_size])
        ],
        test_sizes=sorted({*filter_test_sizes(strategy, TEST_SIZES), test_size}),
        validation_sizes=sorted(
            {*np.compress(are_sizes_valid, VALIDATION_SIZES).tolist(), validation_size}
        ),
        n_splits=sorted({*(k for k in range(1, 11) if is_valid(k, gap)), n_splits}),
        gaps=sorted({*(value for value in GAPS if is_valid(n_splits, value)), gap}),
    )


def _count_remaining_units(
    problem: Problem, rows: Array, strategy: str, fractions: Sequence[float], seed: int
) -> list[int]:
    """For each fraction held out of ``rows``, return a lower bound on the units left for folds.

    Units are rows, groups, distinct times, rows of the rarest class, or cuts by group and time.
    The count is 0 if the fraction cannot be held out.
    """
    if strategy == "group_time":
        cuts = splits.find_group_time_cuts(problem, rows, seed)
        if not cuts:
            return [0] * len(fractions)
        subsets = (
            rows[cuts.make_folds([fraction])[0][0]] if fraction else rows for fraction in fractions
        )
        return [len(splits.find_group_time_cuts(problem, subset, seed)) for subset in subsets]
    units, unit_count, _ = splits.encode_units(problem, rows, strategy)
    sizes = np.bincount(
        splits.get_class_codes(problem, rows) if strategy == "stratified" else units
    )
    sizes = sizes[sizes > 0]
    min_size, cumulative_sizes = int(sizes.min()), np.cumsum(sizes)

    def count_remaining(fraction: float) -> int:
        held_out_count = int(np.ceil(fraction * unit_count))
        remaining_count = unit_count - held_out_count
        if strategy == "time" and held_out_count:
            return splits.find_time_cut(cumulative_sizes, fraction, 0) if unit_count > 1 else 0
        if strategy == "stratified":
            smaller_count = min(held_out_count, remaining_count)
            is_valid = not held_out_count or (min_size > 1 and smaller_count >= len(sizes))
            return max(min_size * remaining_count // unit_count, 1) if is_valid else 0
        return remaining_count

    return [count_remaining(fraction) for fraction in fractions]
