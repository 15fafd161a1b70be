"""The ``scores`` tiles, and the ``test`` panel that shows whether the test set has been used."""

from functools import partial

import numpy as np

from ....scene import Axis, Line, Mark, Panel, Points, Rects, Tile, Tiles, count, interval
from ...scores import format_score
from ..data import ModelSearch
from ..model import Evaluations, Trial
from ..text import SCORE_DECIMALS, describe_baseline, describe_folds, get_displayed_index

_GRID_COLUMNS, _GRID_ROWS = 20, 6


def build_score_tiles(
    search: ModelSearch, choice: int, trial: Trial | None, evaluations: Evaluations
) -> Tiles:
    """Show the selected candidate's training, validation, baseline and test scores."""
    metric = search.metric
    training = validation = baseline = "…"
    fold_detail = ""
    if trial:
        training = format_score(trial.training_mean.model, metric, SCORE_DECIMALS)
        validation = format_score(trial.validation_mean.model, metric, SCORE_DECIMALS)
        baseline = format_score(trial.validation_mean.baseline, metric, SCORE_DECIMALS)
        fold_detail = describe_folds(trial, metric)
    return Tiles(
        "scores",
        [
            Tile("Training", training, "on rows it has seen", role="train", lights="train"),
            Tile(
                "Cross-validated", validation, fold_detail, role="validation", lights="validation"
            ),
            Tile(
                "Baseline", baseline, describe_baseline(metric), role="baseline", lights="baseline"
            ),
            _build_test_tile(search, choice, evaluations),
        ],
        title=f"Your choice: {metric.label}",
        weight=1.9,
        min_width=36,
    )


def build_test_panel(search: ModelSearch, choice: int, evaluations: Evaluations) -> Panel:
    """Draw the test rows as a grid, under a padlock icon until a candidate is locked.

    If the metric is accuracy, crosses then show the proportion of misclassified rows.
    """
    row_count = len(search.split.test)
    point_count = min(row_count, _GRID_COLUMNS * _GRID_ROWS)
    grid_columns, grid_rows = np.divmod(np.arange(point_count), _GRID_ROWS)
    title = f"Test part: {count(row_count, search.row_noun)}, sealed"
    is_misclassified = np.zeros(point_count, bool)
    status, role = ("Now validation", "validation") if len(evaluations) > 1 else ("Test", "test")
    if evaluations:
        title = f"{status}: {count(len(evaluations), 'look')}"
        score = evaluations[get_displayed_index(choice, evaluations)].score
        if search.metric.name == "accuracy" and np.isfinite(score):
            is_misclassified = np.arange(point_count) >= round(score * point_count)
            title += f", {round(score * row_count):,} of {row_count:,} right"
    bounds = -0.75, _GRID_COLUMNS - 0.25, -0.75, _GRID_ROWS - 0.25
    marks: list[Mark] = [
        Rects(*bounds, role=role, alpha=0.08, radius=7),
        Points(
            grid_columns + (_GRID_COLUMNS - 1 - grid_columns.max()) / 2,
            _GRID_ROWS - 1 - grid_rows,
            size=6,
            role=np.where(is_misclassified, "bad", role),
            shape=np.where(is_misclassified, "cross", "circle"),
            alpha=1 if evaluations else 0.25,
            fit=(0.95, 0.95),
        ),
    ]
    if not evaluations:
        marks += [Rects(*bounds, role="test", alpha=0.18, radius=7, hatch=True), *_build_padlock()]
    return Panel(
        "test",
        Axis(*bounds[:2], ticks=()),
        Axis(*bounds[2:], ticks=()),
        marks,
        title=title,
        alt=title,
        height=8,
        aspect=(_GRID_COLUMNS + 0.5) / (_GRID_ROWS + 0.5),
        min_width=19,
    )


def _build_test_tile(search: ModelSearch, choice: int, evaluations: Evaluations) -> Tile:
    if not evaluations:
        return Tile("Test", "sealed", "until you lock a choice", role="test")
    format_value = partial(format_score, metric=search.metric, decimals=SCORE_DECIMALS)
    index = get_displayed_index(choice, evaluations)
    evaluation, ordinal = evaluations[index], list(evaluations).index(index) + 1
    if index != choice:
        detail = f"of {search.candidates[index].name}"
    elif np.isnan(evaluation.score):
        detail = evaluation.reason
    else:
        low, high = evaluation.interval
        detail = "no interval" if evaluation.reason else interval(low, high, format_value)
        detail += f"\nbaseline {format_value(evaluation.baseline)}"
    label, role = ("Test", "test") if ordinal == 1 else (f"Validation: look {ordinal}", "bad")
    return Tile(label, format_value(evaluation.score), detail, role=role, lights="test")


def _build_padlock() -> list[Mark]:
    center_x, angles = (_GRID_COLUMNS - 1) / 2, np.linspace(0, np.pi, 17)
    arc_x, arc_y = center_x + 0.95 * np.cos(angles), 3.7 + 0.95 * np.sin(angles)
    return [
        Line(np.r_[arc_x[0], arc_x, arc_x[-1]], np.r_[2.5, arc_y, 2.5], role="test", width=5),
        Rects(center_x - 1.6, center_x + 1.6, 0.3, 3, role="test", radius=5),
        Points(center_x, 1.65, size=4.5, role="surface"),
    ]
