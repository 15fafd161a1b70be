"""Distinguish copied rows from rows that are equal by chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....validation import Array
from ..table import Table

_MAX_NEAR_MATCH_COLUMNS = 30
_MAX_CLASSES = 10
_MIN_REPEATED_ROWS = 10
#: The minimum ratio of observed to expected repeated rows that indicates oversampling.
_MIN_OVERSAMPLING_RATIO = 4


@dataclass(frozen=True, eq=False)
class Duplicates:
    """``mask`` marks the rows that equal an earlier row in all of ``columns``."""

    columns: tuple[str, ...]
    mask: Array
    exceeds_chance: bool

    @property
    def row_count(self) -> int:
        return int(self.mask.sum())


def find_duplicates(table: Table, columns: tuple[str, ...]) -> Duplicates:
    """Find the rows that repeat in these columns, and test whether chance explains them."""
    row_count = len(table.frame)
    if not columns or any(table.distinct_counts[name] == row_count for name in columns):
        return Duplicates(columns, np.zeros(row_count, bool), False)
    rows = table.frame[list(columns)]
    mask = rows.duplicated().to_numpy()
    return Duplicates(columns, mask, bool(mask.any()) and _exceeds_chance(rows, int(mask.sum())))


def are_consecutive(table: Table, duplicates: Duplicates, order_by: list[str]) -> bool:
    """Return whether most duplicates directly follow their original, as in a stepwise series."""
    rows = table.frame.sort_values(order_by, kind="stable")[list(duplicates.columns)]
    hashes = pd.util.hash_pandas_object(rows, index=False).to_numpy()
    return bool((hashes[1:] == hashes[:-1]).sum() > duplicates.row_count / 2)


def _exceeds_chance(rows: pd.DataFrame, duplicate_count: int) -> bool:
    codes = [pd.factorize(column, use_na_sentinel=False)[0] for _, column in rows.items()]
    weights = np.random.default_rng(0).integers(2**63, size=len(codes), dtype=np.uint64) * 2 + 1

    def hash_column(index: int) -> Array:
        return pd.util.hash_array(codes[index]) * weights[index]

    hashes = sum(map(hash_column, range(len(codes))), np.zeros(len(rows), np.uint64))
    _, first_indices, multiplicities = np.unique(hashes, return_index=True, return_counts=True)
    if len(multiplicities) >= 20 and 1 < np.gcd.reduce(multiplicities) == np.median(multiplicities):
        return True  # The whole table is repeated.

    def hash_other_columns(index: int) -> Array:
        return (hashes - hash_column(index))[first_indices]

    match_probabilities = np.array([((np.bincount(c) / len(c)) ** 2).sum() for c in codes])
    non_constant_columns = [
        index for index in match_probabilities.argsort().tolist() if codes[index].any()
    ]
    near_match_columns = non_constant_columns[:_MAX_NEAR_MATCH_COLUMNS]
    if match_probabilities.prod() * len(rows) ** 2 / 2 < 0.001 * duplicate_count:
        # That estimate assumes independent columns. Correlated columns coincide more often, but
        # then rows that differ in exactly one column are common too, which copying does not cause.
        distinct_counts = (
            len(pd.unique(hash_other_columns(index))) for index in near_match_columns
        )
        if sum(len(first_indices) - n for n in distinct_counts) < 0.5 * duplicate_count:
            return True

    # Oversampling inflates the value frequencies, so chance is estimated from the distinct rows.
    distinct_row_codes = [column_codes[first_indices] for column_codes in codes]
    if not any(_is_oversampled(column, multiplicities) for column in distinct_row_codes):
        return False
    pair_count = _count_pairs(np.zeros(len(first_indices)))
    match_rates = np.array([_count_pairs(column) / pair_count for column in distinct_row_codes])
    expected_count = max(
        match_rates.prod() * pair_count,
        *(
            _count_pairs(hash_other_columns(i)) * match_rates[i] / (1 - match_rates[i])
            for i in near_match_columns
        ),
    )
    return bool(
        (multiplicities > 1).sum()
        >= max(_MIN_REPEATED_ROWS, _MIN_OVERSAMPLING_RATIO * expected_count)
    )


def _is_oversampled(classes: Array, multiplicities: Array) -> bool:
    """Return whether the distinct rows of some class repeat, and those of the largest do not."""
    sizes = np.bincount(classes)
    if len(sizes) > _MAX_CLASSES:
        return False
    repeated_fractions = np.bincount(classes, multiplicities > 1) / sizes
    return bool(repeated_fractions[sizes.argmax()] < 0.1 and repeated_fractions.max() > 0.5)


def _count_pairs(values: Array) -> float:
    """Count the pairs of equal values."""
    sizes = np.bincount(pd.factorize(values)[0])
    return float((sizes * (sizes - 1)).sum() / 2)
