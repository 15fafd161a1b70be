"""The ``curve`` panel: the training and validation scores of every candidate."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    band,
    rule,
)
from ....stats.intervals import Evaluation
from ...scores import filter_finite, format_metric_label, format_score
from ..data import ModelSearch
from ..model import Evaluations, Trial
from ..text import SCORE_DECIMALS

#: The extra space between model families. Adjacent candidates are 1 apart.
_FAMILY_GAP = 0.9
#: The maximum number of per-fold scores in a model family for which points are drawn.
_MAX_FOLD_POINTS = 2000


class CurvePanelBuilder:
    """Builds the panel for any selected candidate, reusing the marks that do not depend on it.

    ``indices`` are the visible candidates. ``trials`` is empty until they have been scored.
    """

    def __init__(
        self,
        search: ModelSearch,
        indices: Sequence[int],
        trials: Sequence[Trial] = (),
        best_index: int | None = None,
    ) -> None:
        self._search, self._indices, self._trials = search, indices, trials
        candidates = search.candidates
        families = [
            list(family) for _, family in groupby(indices, lambda index: candidates[index].family)
        ]
        gap = _FAMILY_GAP * max(1, len(indices) / 20)
        self._x_by_index = {
            index: index + gap * family_index
            for family_index, family in enumerate(families)
            for index in family
        }
        left = np.array([self._x_by_index[family[0]] for family in families])
        right = np.array([self._x_by_index[family[-1]] for family in families])
        padding = 0.5 + 0.35 * gap
        ticks = {x: candidates[index].tick_label for index, x in self._x_by_index.items()}
        self._x_axis = Axis(left[0] - padding, right[-1] + padding, " ", ticks=ticks, grid=False)
        names = [candidates[family[0]].family for family in families]
        self._static_marks: list[Mark] = [
            Rects(left - padding, right + padding, -EDGE, EDGE, role="ink", alpha=0.035, radius=6),
            Labels((left + right) / 2, -EDGE, names, dy=-2.2, bold=True, role="muted", dodge=False),
        ]
        #: The values that the y axis must span.
        self._y_values: list[float] = []
        if trials:
            for family in families:
                self._add_family_curves(family)
        if best_index is not None:
            self._add_best_and_baseline(best_index)
            self._add_curve_labels(families[0])

    def build_panel(self, choice: int, evaluations: Evaluations) -> Panel:
        """Draw the curves, the candidate at index ``choice``, and the test scores."""
        metric, name = self._search.metric, self._search.candidates[choice].name
        marks: list[Mark | Handle] = [*self._static_marks]
        choice_x, y_values = self._x_by_index[choice], [*self._y_values]
        alt = f"Training and cross-validated {metric.label} of {len(self._indices)} models."
        if self._trials and not (trial := self._trials[choice]).validation_mean.reason:
            scores = {"train": trial.training_mean.model, "validation": trial.validation_mean.model}
            marks += [
                Points(choice_x, score, size=7, role=role, tags=role, glide=True, key=role)
                for role, score in scores.items()
                if np.isfinite(score)
            ]
            validation_score = format_score(scores["validation"], metric, SCORE_DECIMALS)
            alt += f" The choice, {name}, scores {validation_score} in the folds."
        for ordinal, (index, evaluation) in enumerate(evaluations.items(), 1):
            if index in self._x_by_index and np.isfinite(evaluation.score):
                text, role = (
                    ("test", "test") if len(evaluations) == 1 else (f"look {ordinal}", "bad")
                )
                marks += _build_test_marks(evaluation, self._x_by_index[index] + 0.32, text, role)
                y_values += _get_error_bar_limits(evaluation)
        x_stops = list(self._x_by_index.values())
        marks.append(Handle("choice", "Model", self._indices, name, x=choice_x, at_x=x_stops))
        label = format_metric_label(metric)
        if y_values:
            y_axis = Axis.spanning(y_values, label, pad=0.08)
        else:
            y_axis = Axis(0, 1, label, ticks=())
        return Panel("curve", self._x_axis, y_axis, marks, alt=alt, height=26)

    def _add_family_curves(self, family: list[int]) -> None:
        """Add the two curves of one family, its fold scores, and a band of one SD."""
        indices = [index for index in family if not self._trials[index].validation_mean.reason]
        if not indices:
            return
        trials = [self._trials[index] for index in indices]
        x = np.array([self._x_by_index[index] for index in indices])
        training = np.array([trial.training_mean.model for trial in trials])
        validation = np.array([trial.validation_mean.model for trial in trials])
        std = np.nan_to_num([trial.validation_std for trial in trials])
        low, high = validation - std, validation + std
        fold_scores = np.array([trial.fold_scores for trial in trials])
        is_drawn = np.isfinite(fold_scores) & (fold_scores.size <= _MAX_FOLD_POINTS)
        fold_x, fold_y = x.repeat(is_drawn.sum(axis=1)), fold_scores[is_drawn]
        self._y_values += filter_finite([*fold_y, *low, *high, *training])
        band_x = x if len(indices) > 1 else x + np.array([-0.22, 0.22])
        self._static_marks += [
            band(band_x, low, high, role="validation", alpha=0.15, tags="validation"),
            Points(fold_x, fold_y, size=2.2, role="validation", alpha=0.55, tags="validation"),
        ]
        is_defined = np.isfinite(training)
        curves = {"train": (x[is_defined], training[is_defined]), "validation": (x, validation)}
        for role, (curve_x, curve_y) in curves.items():
            self._static_marks += [
                Line(curve_x, curve_y, role=role, tags=role),
                Points(curve_x, curve_y, size=3.8, role=role, hollow=role == "train", tags=role),
            ]

    def _add_best_and_baseline(self, best_index: int) -> None:
        metric, mean = self._search.metric, self._trials[best_index].validation_mean
        x, score, baseline = self._x_by_index[best_index], mean.model, mean.baseline
        text = f"baseline {format_score(baseline, metric, SCORE_DECIMALS)}"
        label_offset = 0.7 if metric.greater_is_better else -0.7
        self._y_values.append(baseline)
        # The ring goes directly above the background, so that the curves are drawn over it.
        self._static_marks.insert(1, Points(x, score, size=10, role="validation", hollow=True))
        self._static_marks += [
            rule(y=baseline, role="baseline", dash=True, tags="baseline"),
            Labels(-EDGE, baseline, text, anchor="start", dx=0.5, dy=label_offset, role="baseline"),
            Labels(x, score, "best", anchor="end", dx=-0.6, dy=1.1, role="validation", bold=True),
        ]

    def _add_curve_labels(self, family: list[int]) -> None:
        """Label the two curves where they are furthest apart, near the middle of ``family``."""

        def compute_score_gap(index: int) -> float:
            trial = self._trials[index]
            return abs(trial.training_mean.model - trial.validation_mean.model)

        indices = [index for index in family if np.isfinite(compute_score_gap(index))]
        if not indices:
            return
        middle_indices = indices[len(indices) // 4 : len(indices) * 2 // 3] or indices
        index = max(middle_indices, key=compute_score_gap)
        x, trial = self._x_by_index[index], self._trials[index]
        sign = 1 if self._search.metric.greater_is_better else -1
        training_y = trial.training_mean.model
        band_y = trial.validation_mean.model - sign * np.nan_to_num(trial.validation_std)
        self._static_marks += [
            Labels(x, training_y, "training", anchor="end", dy=sign, role="train", bold=True),
            Labels(x, band_y, "cross-validated ± SD", dy=-1.3 * sign, role="validation", bold=True),
        ]


def _get_error_bar_limits(evaluation: Evaluation) -> list[float]:
    """Return the confidence limits, or the score twice if there is no interval."""
    return filter_finite(evaluation.interval) or [evaluation.score, evaluation.score]


def _build_test_marks(evaluation: Evaluation, x: float, text: str, role: str) -> list[Mark]:
    low, high = _get_error_bar_limits(evaluation)
    label_offset = 1.2 if evaluation.reason else 0.7
    return [
        Segments(x, low, x, high, role=role, width=2, tags="test"),
        Points(x, evaluation.score, size=6.5, shape="diamond", role=role, tags="test"),
        Labels(x, high, text, dy=label_offset, role=role, bold=True, tags="test"),
    ]
