"""Assign whole groups to partitions, approximately preserving the class proportions.

scikit-learn's ``StratifiedGroupKFold`` cannot hold out a chosen fraction, and loops over the groups
in Python. Here groups are sorted by class composition and sampled systematically along that order.
Several candidate assignments are drawn, and the most balanced is kept. Groups are encoded in order
of first appearance, so the result does not depend on their labels.
"""

import numpy as np

from ..validation import Array
from ..validation.encoding import encode_by_first_appearance


def sample_groups(groups: Array, classes: Array, group_count: int, seed: int) -> Array:
    """Sample ``group_count`` groups, and return a mask of their rows."""
    groups = encode_by_first_appearance(groups)
    generator = np.random.default_rng(seed)
    order = _sort_groups(groups, classes, generator)
    candidate_count = _get_candidate_count(len(order))
    edges = np.arange(group_count + 1) * len(order) // group_count
    candidates = np.zeros((candidate_count, len(order)), np.intp)
    sampled_indices = generator.integers(edges[:-1], edges[1:], (candidate_count, group_count))
    np.put_along_axis(candidates, order[sampled_indices], 1, axis=1)
    share = group_count / len(order)
    shares = np.array([1 - share, share])
    return _select_most_balanced(candidates, groups, classes, shares)[groups] == 1


def assign_group_folds(groups: Array, classes: Array, n_splits: int, seed: int) -> Array:
    """Return each row's fold. If ``n_splits`` groups have the rarest class, each fold gets one."""
    groups = encode_by_first_appearance(groups)
    generator = np.random.default_rng(seed)
    order = _sort_groups(groups, classes, generator)
    candidate_count = _get_candidate_count(len(order))
    blocks = np.tile(np.arange(n_splits), (candidate_count, -(-len(order) // n_splits), 1))
    folds = generator.permuted(blocks, axis=2).reshape(candidate_count, -1)
    candidates = np.empty((candidate_count, len(order)), np.intp)
    candidates[:, order] = folds[:, : len(order)]
    shares = np.full(n_splits, 1 / n_splits)
    return _select_most_balanced(candidates, groups, classes, shares)[groups]


def _sort_groups(groups: Array, classes: Array, generator: np.random.Generator) -> Array:
    """Sort groups by their rarest class, their count of it, and their size; ties at random."""
    frequency_rank = np.bincount(classes).argsort(kind="stable").argsort()[classes]
    sizes = np.bincount(groups)
    rarest = np.full(len(sizes), frequency_rank.max())
    np.minimum.at(rarest, groups, frequency_rank)
    rarest_counts = np.bincount(groups, frequency_rank == rarest[groups])
    return np.lexsort((generator.random(len(sizes)), -sizes, -rarest_counts, rarest))


def _get_candidate_count(group_count: int) -> int:
    """Return how many assignments to draw. With many groups, any one is nearly balanced."""
    return int(np.clip(2_000 // group_count, 1, 16))


def _select_most_balanced(candidates: Array, groups: Array, classes: Array, shares: Array) -> Array:
    """Return the candidate whose class fractions have the least squared error from ``shares``."""
    if len(candidates) == 1:
        return candidates[0]
    class_count = classes.max() + 1
    cell_count = candidates.shape[1] * class_count
    flat_counts = np.bincount(groups * class_count + classes, minlength=cell_count)
    counts = flat_counts.reshape(-1, class_count)
    fractions = counts / counts.sum(axis=0)
    actual = np.stack([(candidates == part) @ fractions for part in range(len(shares))], axis=1)
    return candidates[((actual - shares[:, None]) ** 2).sum(axis=(1, 2)).argmin()]
