"""One class's rows along a score axis, as a dot plot or a histogram that a threshold splits."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..scene import Mark, Points, Rects, stack_levels
from ..stats.sorted_scores import SortedScores
from ..validation import Array

BIN_COUNT = 50
#: The marker size of a dot with the maximum weight, in pixels.
DOT_SIZE = 8.5

type Lane = DotLane | HistogramLane


@dataclass(frozen=True)
class LaneStyle:
    """A class's colour role, and the tags of its rows on each side of the threshold."""

    role: str
    unflagged_tags: str
    flagged_tags: str


POSITIVE_STYLE = LaneStyle("positive", "fn", "tp")
NEGATIVE_STYLE = LaneStyle("negative", "tn", "fp")


@dataclass(frozen=True)
class DotLane:
    """A dot plot stacked from ``base_y`` towards ``limit_y``. Dot area shows the sample weight."""

    rows: SortedScores
    style: LaneStyle
    base_y: float
    limit_y: float

    def build_marks(self, threshold: float) -> list[Mark]:
        index, weights = self.rows.count_below(threshold), self.rows.weights
        sizes = np.full(len(self.rows), DOT_SIZE)
        if weights is not None and weights.any():
            sizes = np.maximum(sizes * np.sqrt(weights / weights.max()), 2).round(1)
        return [
            Points(
                self.rows.scores[selection],
                self.base_y,
                size=DOT_SIZE if weights is None else sizes[selection],
                role=self.style.role,
                tags=tags,
                hollow=is_hollow,
                pile_to=self.limit_y,
            )
            for selection, tags, is_hollow in [
                (slice(index), self.style.unflagged_tags, True),
                (slice(index, None), self.style.flagged_tags, False),
            ]
        ]


@dataclass(frozen=True)
class HistogramLane:
    """A histogram of scores, whose bars extend from ``base_y`` to ``end_y``."""

    style: LaneStyle
    edges: Array
    base_y: float
    end_y: Array

    @classmethod
    def from_scores(
        cls,
        rows: SortedScores,
        style: LaneStyle,
        score_range: tuple[float, float],
        *,
        base_y: float,
        height: float,
        min_fraction: float,
    ) -> Self:
        """Scale the tallest bar to ``height``, which is negative for bars that point down.

        A non-empty bin is at least ``min_fraction * height`` tall, so that it stays visible.
        """
        edges = np.linspace(*score_range, BIN_COUNT + 1)
        weights = -np.diff(rows.sum_flagged_weights(np.r_[-np.inf, edges[1:-1], np.inf]))
        fractions = np.maximum(
            weights / (weights.max() or 1), np.where(weights > 0, min_fraction, 0)
        )
        return cls(style, edges, base_y, base_y + height * fractions)

    def build_marks(self, threshold: float) -> list[Mark]:
        padding = (self.edges[1] - self.edges[0]) * 0.06
        left, right = self.edges[:-1] + padding, self.edges[1:] - padding
        split, style, y_range = (
            np.clip(threshold, left, right),
            self.style,
            (self.base_y, self.end_y),
        )
        return [
            Rects(left, split, *y_range, role=style.role, alpha=0.35, tags=style.unflagged_tags),
            Rects(split, right, *y_range, role=style.role, tags=style.flagged_tags),
        ]


def count_dot_levels(rows: SortedScores, dot_width: float) -> int:
    """Return the height in dots of the tallest stack. ``dot_width`` is in score units."""
    return int(stack_levels(rows.scores, dot_width).max(initial=0)) + 1
