"""Hold out rows that are later than all training rows and belong to other groups.

Each row has two ranks: that of its time, and that of its group, with groups sorted by mean time.
A cut puts rows with both ranks below it in training, and holds out rows with both at or above it.
The other rows are unused. They are few when groups arrive over time, since the ranks nearly agree.
"""

from collections.abc import Sequence

import numpy as np

from ..validation import Array
from ..validation.encoding import encode_by_first_appearance


class GroupTimeCuts:
    """The cut points that give a non-empty training set and held-out set.

    Parameters
    ----------
    groups, times : ndarray
        Non-negative integer codes, one per row. ``times`` are in chronological order.
    seed : int
        Breaks ties between groups with the same mean time.
    gap : int
        The number of distinct times excluded from training before each cut.
    """

    def __init__(self, groups: Array, times: Array, seed: int, gap: int = 0) -> None:
        groups = encode_by_first_appearance(groups)
        times = np.cumsum(np.bincount(times) > 0)[times] - 1
        time_ranks = _compute_midranks(np.bincount(times))
        time_rank, group_sizes = time_ranks[times], np.bincount(groups)
        tie_breaker = np.random.default_rng(seed).permutation(len(group_sizes))
        order = np.lexsort((tie_breaker, np.bincount(groups, time_rank) / group_sizes))
        group_rank = _compute_midranks(group_sizes[order])[order.argsort()][groups]

        end_rank = 2 * len(times)
        rank_after_gap = np.append(time_ranks, end_rank).take(times + gap, mode="clip")
        self._low = np.minimum(group_rank, time_rank)
        self._high = np.maximum(group_rank, rank_after_gap)

        low_counts = np.bincount(self._low)
        cuts = np.flatnonzero(low_counts > 0)
        self._cuts = cuts = cuts[cuts > self._high.min()]
        held_out_counts = np.cumsum(low_counts[cuts][::-1])[::-1]
        train_counts = np.cumsum(np.bincount(self._high, minlength=end_rank))[cuts - 1]
        self._shares = held_out_counts / (held_out_counts + train_counts)

    def __len__(self) -> int:
        """Return the number of cuts, which is the maximum number of folds."""
        return len(self._cuts)

    def make_folds(self, shares: Sequence[float]) -> list[tuple[Array, Array]]:
        """Return training and held-out indices for the cut nearest to each of ``shares``.

        ``shares`` are decreasing fractions of the rows in use, at most ``len(self)`` of them.
        Each held-out set ends at the next cut, so the sets are disjoint.
        """
        steps = np.arange(len(shares))
        nearest = np.array([np.abs(self._shares - share).argmin() for share in shares])
        # Where several shares have the same nearest cut, use consecutive cuts.
        offsets = np.minimum(np.maximum.accumulate(nearest - steps), len(self) - len(shares))
        cuts = self._cuts[offsets + steps]
        return [
            (
                np.flatnonzero(self._high < start),
                np.flatnonzero((start <= self._low) & (self._low < stop)),
            )
            for start, stop in zip(cuts, [*cuts[1:], np.inf], strict=True)
        ]


def _compute_midranks(sizes: Array) -> Array:
    """Return twice the midpoint index of each consecutive block with the given ``sizes``."""
    return 2 * np.cumsum(sizes) - sizes
