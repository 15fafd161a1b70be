"""The best score against the number of tries, and waffle charts of the best candidate."""

import math

import numpy as np

from ....explorer import cached
from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Points, band, count, percent
from ....stats.selection import MAX_TRIES
from ....validation import Array
from ..data import N_TEST_SAMPLES
from ..model import (
    TRY_COUNTS,
    SelectionBiasResult,
    SelectionBiasState,
    compute_finite_class_margin,
    get_best_score_summary,
    get_search_history,
)
from ..text import DISPLAY_LABELS, TEST_ROLE

#: The ratio of rows to columns in a waffle chart.
WAFFLE_ASPECT_RATIO = 0.26


def build_search_panel(state: SelectionBiasState, result: SelectionBiasResult) -> Panel:
    """Draw the search history, with a handle at the current number of tries."""
    labels = DISPLAY_LABELS[state.story]
    x_label = f"{labels.candidate_noun.capitalize()}s tried"
    count_text = count(result.n_tries, labels.candidate_noun)
    current_scores = Points(
        result.n_tries,
        [result.score, result.fresh],
        size=6,
        shape=["circle", "diamond"],
        role=[labels.selection_role, TEST_ROLE],
        tags=["winner", "fresh"],
    )
    handle = Handle("n_tries", x_label, TRY_COUNTS, count_text, x=result.n_tries)
    return Panel(
        "search",
        Axis(1, MAX_TRIES, x_label, ticks=[1, 10, 100, 1000], log=True),
        Axis(0.35, 1, ticks=[0.5, 0.75, 1], form=percent),
        [*build_history_marks(state), current_scores, handle],
        title="The best score so far; 9 in 10 searches lie in the band",
        alt=f"After {count_text} the best score is {percent(result.score)}. It is usually "
        f"{percent(result.usual_score)}, and on fresh cases it stays near 50%.",
        height=15.5,
        right=7 if state.scenario.is_adaptive else 4.8,
        min_width=24,
    )


@cached()
def build_history_marks(state: SelectionBiasState) -> list[Mark]:
    """Draw the best score so far, its test score, its simulated distribution and its bound."""
    history, role = get_search_history(state), DISPLAY_LABELS[state.story].selection_role
    try_counts = np.unique(np.geomspace(1, MAX_TRIES, 60).round().astype(int))
    mean, low, high = get_best_score_summary(state)[:, try_counts - 1]
    bound = 0.5 + compute_finite_class_margin(try_counts, state.n_samples)
    best_scores = history.scores[history.best_indices]
    bound_label = "bound if fixed" if state.scenario.is_adaptive else "bound"
    line_labels = [
        (best_scores[-1], "winner", role, "winner"),
        (history.test_scores[-1], "on fresh", TEST_ROLE, "fresh"),
        (min(bound[-1], 1), bound_label, "ink", "bound"),
        (mean[-1], "usual", "baseline", "usual"),
    ]
    return [
        band(try_counts, low, high, role="baseline", alpha=0.16, tags="usual"),
        Line(try_counts, mean, role="baseline", width=1.5, tags="usual"),
        Line(try_counts, bound, dash=True, width=1.5, tags="bound"),
        Line(*compute_step_vertices(best_scores), role=role, width=2.75, tags="winner"),
        Line(*compute_step_vertices(history.test_scores), role=TEST_ROLE, width=2.75, tags="fresh"),
        *(
            Labels(EDGE, y, text, anchor="start", dx=0.6, role=label_role, tags=tag, bold=True)
            for y, text, label_role, tag in sorted(line_labels)
        ),
    ]


def compute_step_vertices(values: Array) -> tuple[Array, Array]:
    """Return the vertices of the step function that equals ``values[i]`` from x = i + 1."""
    change_indices = np.flatnonzero(np.diff(values, prepend=-1))
    return np.r_[change_indices + 1, len(values)].repeat(2)[1:-1], values[change_indices].repeat(2)


def build_cases_panel(state: SelectionBiasState, result: SelectionBiasResult) -> Panel:
    """Draw one mark per row used for selection, and one per 1% of the test set."""
    labels, n_samples = DISPLAY_LABELS[state.story], state.n_samples
    n_correct = round(result.score * n_samples)
    selection_text = f"{n_correct} of {n_samples} {labels.selection_set}"
    test_text = (
        f"{round(result.fresh * N_TEST_SAMPLES):,} of {N_TEST_SAMPLES:,} fresh "
        f"(a mark is {N_TEST_SAMPLES // 100})"
    )
    role = labels.selection_role
    marks = [
        *build_waffle_chart(n_correct, n_samples, 0.9, selection_text, role, "winner"),
        *build_waffle_chart(round(100 * result.fresh), 100, 0.36, test_text, TEST_ROLE, "fresh"),
    ]
    axis, title = Axis(ticks=()), "What the winner gets right"
    alt = f"{title}: {selection_text}, and {test_text}."
    return Panel("cases", axis, axis, marks, title=title, alt=alt, height=16, min_width=20)


def build_waffle_chart(
    n_correct: int, n_total: int, top: float, text: str, role: str, tag: str
) -> list[Mark]:
    """Draw a dot per correct prediction, then a cross per error, in column-major order."""
    n_rows = math.ceil(math.sqrt(n_total * WAFFLE_ASPECT_RATIO) - 0.2)
    columns, rows = np.divmod(np.arange(n_total), n_rows)
    cell_size = 1 / math.ceil(n_total / n_rows), 0.36 / n_rows
    x, y = (columns + 0.5) * cell_size[0], top - (rows + 0.5) * cell_size[1]
    correct, incorrect = slice(n_correct), slice(n_correct, None)
    return [
        Labels(0, top, text, anchor="start", dy=0.75, role=role, bold=True, tags=tag),
        Points(x[correct], y[correct], size=8, fit=cell_size, role=role, tags=tag),
        Points(
            x[incorrect], y[incorrect], size=5, fit=cell_size, shape="cross", role="noise", tags=tag
        ),
    ]
