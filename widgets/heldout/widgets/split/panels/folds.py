"""The ``folds`` panel: one bar for each fold, with its validation score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....scene import EDGE, Axis, Handle, Hotspot, Labels, Mark, Panel, Rects, percent
from ....stats.metrics import Metric
from ....stats.scoring import Score
from ....stats.splits import Split
from ....validation import Array
from ...scores import format_score
from ..text.sentences import summarize_scores

PANEL_HEIGHT = 15.5
_MAX_BARS = 10
#: A bar is drawn from at most this many evenly spaced rows.
_MAX_SAMPLED_ROWS = 1000
_SEGMENT_ROLES = np.array(["faint", "train", "validation"])
_UNUSED, _TRAIN, _VALIDATION = range(3)


class FoldPanelBuilder:
    """Builds the panel for any fold of one split, and caches the bars."""

    def __init__(self, split: Split, is_chronological: bool) -> None:
        row_count = len(split.development)
        #: The x coordinate at which the bars end and the test set begins.
        self.development_fraction = row_count / (row_count + len(split.test))
        self._split = split
        self._sampled_rows = _sample_rows(split, is_chronological)
        self._bars: dict[int, Rects] = {}

    def build_panel(
        self,
        selected_fold: int,
        scores: Sequence[Score] | None,
        metric: Metric | None,
        handles: list[Handle],
    ) -> Panel:
        """Draw the page that contains ``selected_fold``. ``scores`` is None while fitting."""
        fold_count, bar_end = len(self._split.folds), self.development_fraction
        first_fold = selected_fold // _MAX_BARS * _MAX_BARS
        visible_folds = range(first_fold, min(first_fold + _MAX_BARS, fold_count))
        y_top, y_bottom = visible_folds[0] - 0.5, visible_folds[-1] + 0.5
        marks: list[Mark | Handle | Hotspot] = [
            replace(self._get_bar(fold), alpha=1) if fold == selected_fold else self._get_bar(fold)
            for fold in visible_folds
        ]
        if bar_end < 1:
            test_bounds = bar_end, 1, y_top + 0.1, y_bottom - 0.1
            marks += [
                Rects(*test_bounds, role="test", alpha=0.15),
                Rects(*test_bounds, role="test", alpha=0.5, hatch=True),
            ]
        title, caption = f"{fold_count:,} folds" if fold_count > 1 else "One validation set", ""
        if metric:
            title, caption = f"Validation {metric.label}", "Fitting…"
        if metric and scores:
            caption = summarize_scores(scores, metric)
            marks += [
                _build_score_label(scores[fold], metric, fold, fold == selected_fold)
                for fold in visible_folds
            ]
        if fold_count == 1:
            y_bottom += 0.3
            marks += self._build_size_labels()
        fold_names = {fold: f"Fold {fold + 1}" for fold in visible_folds} if fold_count > 1 else {}
        marks += handles
        marks += [
            Hotspot("fold", name, 0, bar_end - 0.05, fold - 0.5, fold + 0.5, {"fold": fold})
            for fold, name in fold_names.items()
        ]
        return Panel(
            "folds",
            Axis(0, 1, caption, ticks=(), grid=False),
            Axis(y_bottom, y_top, ticks=fold_names, grid=False),
            marks,
            title=title,
            alt=f"{title}. {percent(1 - bar_end)} of the rows are sealed. {caption}",
            height=PANEL_HEIGHT,
            right=4.8 if metric else 0,
            weight=1.1,
            min_width=19,
        )

    def _build_size_labels(self) -> list[Labels]:
        """Label the training and validation fractions of a split with one validation set."""
        row_width = self.development_fraction / len(self._split.development)
        train_width, validation_width = (len(rows) * row_width for rows in self._split.folds[0])
        validation_x = self.development_fraction - validation_width / 2
        return [
            Labels(0, 0.6, f"train {percent(train_width)}", anchor="start", role="train"),
            Labels(validation_x, 0.6, percent(validation_width), role="validation", bold=True),
        ]

    def _get_bar(self, fold: int) -> Rects:
        if fold not in self._bars:
            self._bars[fold] = self._build_bar(fold)
        return self._bars[fold]

    def _build_bar(self, fold: int) -> Rects:
        """Draw one rectangle for each run of sampled rows in the same partition."""
        train_rows, validation_rows = self._split.folds[fold]
        partitions = np.full(len(self._split.development), _UNUSED, np.int8)
        partitions[train_rows], partitions[validation_rows] = _TRAIN, _VALIDATION
        partitions = partitions[self._sampled_rows]
        run_edges = np.r_[0, np.flatnonzero(np.diff(partitions)) + 1, len(partitions)]
        x = run_edges / len(partitions) * self.development_fraction
        roles = _SEGMENT_ROLES[partitions[run_edges[:-1]]]
        return Rects(x[:-1], x[1:], fold - 0.4, fold + 0.4, role=roles, alpha=0.35)


def _sample_rows(split: Split, is_chronological: bool) -> Array:
    """Sample the development rows, sorted by the first fold that validates on them."""
    row_count, fold_count = len(split.development), len(split.folds)
    # Rows that no fold validates on come first if they are the initial training set.
    first_validation_fold = np.full(
        row_count, -1 if is_chronological or fold_count == 1 else fold_count
    )
    train_counts = np.zeros(row_count, np.int16)
    for fold, (train_rows, validation_rows) in reversed(list(enumerate(split.folds))):
        first_validation_fold[validation_rows] = fold
        train_counts[train_rows] += 1
    order = np.lexsort((-train_counts, first_validation_fold))
    indices = np.linspace(0, row_count - 1, min(row_count, _MAX_SAMPLED_ROWS))
    return order[indices.round().astype(int)]


def _build_score_label(score: Score, metric: Metric, fold: int, is_selected: bool) -> Labels:
    role = "bad" if score.reason else "validation" if is_selected else "muted"
    text = format_score(score.model, metric)
    return Labels(
        EDGE, fold, text, anchor="start", dx=0.5, role=role, bold=is_selected, dodge=False
    )
