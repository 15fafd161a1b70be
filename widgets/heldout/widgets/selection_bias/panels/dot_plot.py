"""The dot plot of every candidate's accuracy."""

import math

import numpy as np

from ....explorer import cached
from ....scene import Axis, Labels, Mark, Panel, Points, Segments, count, percent, rule
from ....validation import Array
from ..model import (
    SelectionBiasResult,
    SelectionBiasState,
    get_best_score_summary,
    get_search_history,
)
from ..text import DISPLAY_LABELS, TEST_ROLE

#: The maximum height of a bin, as a fraction of the x-axis range.
MAX_BIN_HEIGHT = 0.25
#: The dot diameters to try, as fractions of the x-axis range, in decreasing order.
DOT_SIZES = 0.026 * 0.9 ** np.arange(24)


def build_scores_panel(state: SelectionBiasState, result: SelectionBiasResult) -> Panel:
    """Draw one dot per candidate, and an arrow from the best score to its test score."""
    labels, x_axis = DISPLAY_LABELS[state.story], build_accuracy_axis(state)
    x_range, role = x_axis.high - x_axis.low, labels.selection_role
    marker_y = 1.11 * MAX_BIN_HEIGHT * x_range
    x, y, size = compute_dot_layout(count_correct_rows(state), result, state.n_samples, x_range)
    best_index, is_other = result.index, np.arange(result.n_tries) != result.index
    is_optimistic = result.score >= result.fresh
    direction = 1 if is_optimistic else -1
    marks: list[Mark] = [
        rule(y=0, role="noise", width=1),
        Segments(0.5, 0, 0.5, marker_y, role="baseline", dash=True),
        Points(x[is_other], y[is_other], size=8, fit=(size, size), role="noise", tags="others"),
        Segments(result.score, y[best_index], result.score, marker_y, role=role, tags="winner"),
        Points(x[best_index], y[best_index], size=8, fit=(size, size), role=role, tags="winner"),
    ]
    if abs(result.gap) / x_range > 0.05:
        start_x = result.score - direction * 0.016 * x_range
        end_x = result.fresh + direction * 0.018 * x_range
        marks.append(Segments(start_x, marker_y, end_x, marker_y, width=2, arrow=True))
    is_near_right_edge = result.score > x_axis.high - 0.2 * x_range
    marks += [
        Points(result.score, marker_y, size=7.5, role=role, tags="winner"),
        Points(result.fresh, marker_y, size=7, shape="diamond", role=TEST_ROLE, tags="fresh"),
        Labels(
            result.score,
            marker_y,
            f"winner {percent(result.score)}",
            anchor="start" if is_optimistic else "end",
            dx=direction,
            dy=1.15 if is_near_right_edge else 0,
            size=1,
            role=role,
            bold=True,
            tags="winner",
        ),
        Labels(
            result.fresh,
            marker_y,
            f"on fresh cases {percent(result.fresh)}",
            anchor="end" if is_optimistic else "start",
            dx=-direction,
            size=1,
            role=TEST_ROLE,
            bold=True,
            tags="fresh",
        ),
    ]
    y_axis = Axis(0, 1.28 * MAX_BIN_HEIGHT * x_range, ticks=())
    title = f"{count(result.n_tries, labels.candidate_noun)} with no skill, a dot each"
    alt = (
        f"{title}. The winner scores {percent(result.score)}, then {percent(result.fresh)} afresh."
    )
    return Panel("scores", x_axis, y_axis, marks, title=title, alt=alt, height=18, min_width=24)


@cached()
def count_correct_rows(state: SelectionBiasState) -> Array:
    """Return each candidate's number of correct predictions."""
    return get_search_history(state).is_correct.sum(axis=1)


@cached()
def build_accuracy_axis(state: SelectionBiasState) -> Axis:
    """Return an axis that spans the whole search, so that it does not depend on ``n_tries``."""
    scores = count_correct_rows(state) / state.n_samples
    *_, upper_quantiles = get_best_score_summary(state)
    padding = 0.02 + 1 / state.n_samples
    high = max(upper_quantiles[-1], scores.max()) + padding
    # An adaptive search has few scores below 50%, so that side of the axis is shorter.
    left_to_right_ratio = 0.55 if state.scenario.is_adaptive else 1
    low = min(0.5 - (high - 0.5) * left_to_right_ratio, scores.min() - padding)
    label = f"Accuracy on the {DISPLAY_LABELS[state.story].selection_set}"
    return Axis(low, high, label, form=percent, grid=False)


def compute_dot_layout(
    correct_counts: Array, result: SelectionBiasResult, n_samples: int, x_range: float
) -> tuple[Array, Array, float]:
    """Return x and y of the first ``n_tries`` dots, and the largest diameter at which they fit."""
    n_tries, min_count = result.n_tries, correct_counts.min()
    # In some searches all counts have the same parity, and a bin must span a multiple of 2.
    count_step = int(np.gcd.reduce(correct_counts - min_count)) or 1
    bin_width = count_step * math.ceil(0.025 * x_range * n_samples / count_step)
    bins = (correct_counts[:n_tries] - min_count) // bin_width
    bin_centers = (min_count + bins * bin_width + (bin_width - count_step) / 2) / n_samples
    bin_sizes = np.bincount(bins)
    max_bin_size = bin_sizes.max()
    for diameter in DOT_SIZES * x_range:
        max_columns = int(0.9 * bin_width / n_samples / diameter)
        n_columns = max(1, min(max_columns, math.ceil(max_bin_size / 8)))
        height = math.ceil(max_bin_size / n_columns) * diameter
        if height <= MAX_BIN_HEIGHT * x_range and diameter <= bin_width / n_samples:
            break
    order = np.lexsort((correct_counts[:n_tries], bins))
    ranks_in_bin = np.empty(n_tries, int)
    ranks_in_bin[order] = np.arange(n_tries) - (bin_sizes.cumsum() - bin_sizes).repeat(bin_sizes)
    rows, columns = np.divmod(ranks_in_bin, n_columns)
    row_lengths = np.minimum(bin_sizes[bins] - rows * n_columns, n_columns)
    x, y = bin_centers + (columns - (row_lengths - 1) / 2) * diameter, (rows + 0.55) * diameter
    # Swap the best candidate with the dot in its bin's top row that is nearest to its score.
    is_in_best_bin = bins == bins[result.index]
    top_row = np.flatnonzero(is_in_best_bin & (rows == rows[is_in_best_bin].max()))
    swapped = [result.index, top_row[np.abs(x[top_row] - result.score).argmin()]]
    x[swapped], y[swapped] = x[swapped[::-1]], y[swapped[::-1]]
    return x, y, float(diameter)
