"""The Workbench's own scenes: the comparison, the subgroups, the classes and the test."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from ..explorer import Explorer
from ..scene import (
    EDGE,
    Axis,
    Block,
    Cell,
    Grid,
    Labels,
    Mark,
    Notes,
    Panel,
    Points,
    Rects,
    Scene,
    Segments,
    Term,
    Tile,
    Tiles,
    count,
    interval,
    number,
    percent,
)
from ..scene.formatting import quote_label, truncate_labels
from ..stats.intervals import SamplingDesign, estimate_proportion
from ..stats.metrics import Metric
from .core.comparison import ModelResult
from .core.evaluation import TestEvaluation, get_dependence, predict_classes, score_subgroups
from .core.project import Project
from .text import (
    capitalize_first,
    describe_interval,
    describe_verdict,
    format_interval,
    format_score,
)

_MAX_MATRIX_CLASSES = 6


class StaticScene(Explorer[None]):
    """Displays a precomputed scene."""

    def compute(self) -> None:
        return None

    def draw(self) -> Scene:
        return self._data


def make_scene_widget(scene: Scene) -> StaticScene:
    return StaticScene.with_data(scene, "")


def build_comparison_scene(project: Project) -> Scene:
    """Each model's score in every fold, beside the baseline's."""
    metric, comparison = project.experiment.metric, project.require_comparison()
    results = list(comparison.results.values())
    baseline, best_result = results[0], comparison.results[comparison.best_model]
    marks: list[Mark] = [_build_baseline_marks([baseline.score] * len(results))]
    for row, result in enumerate(results):
        role = "baseline" if result is baseline else "model" if result is best_result else "ink"
        scores = result.fold_scores
        marks += [
            Segments(scores.min(), row, scores.max(), row, role="validation", alpha=0.35),
            Points(scores, np.full(len(scores), row), role="validation", size=4, alpha=0.9),
            *_build_score_marks(result.score, row, format_score(result.score, metric), role),
        ]
    values = np.concat([result.fold_scores for result in results])
    gain = (best_result.fold_scores - baseline.fold_scores) * (
        1 if metric.greater_is_better else -1
    )
    fold_summary = f"ahead in {(gain > 0).sum()} of {count(len(gain), 'fold')}"
    sentence: list[str | Term] = [
        Term(best_result.title, "model"),
        f" does best, with {metric.label} ",
        Term(format_score(best_result.score, metric), "model"),
        " against the baseline's ",
        Term(format_score(baseline.score, metric), "baseline"),
        f": {fold_summary}." if gain.mean() > 0 else ". No model beats the baseline.",
    ]
    panel = _build_row_panel(
        [result.title for result in results], _build_axis(values, metric), marks, sentence
    )
    rows = [
        [_build_grid_cell(result, metric), _build_mean_cell(result, result is best_result, metric)]
        for result in results
    ]
    grid = Grid("scores", ["Model", "Mean"], rows, min_width=17)
    note = (
        "A dot is one fold, a diamond their mean (± its standard error), a tick the baseline. The "
        "best of several models has an optimistic score here, hence the test."
    )
    notes = [[Notes("notes", comparison.notes)]] if comparison.notes else []
    return Scene("Which model does best?", sentence, [[panel, grid], *notes], note=note)


def build_subgroup_scene(project: Project) -> Scene:
    """The chosen model's out-of-fold score within each subgroup."""
    experiment, metric = project.experiment, project.experiment.metric
    table = score_subgroups(experiment, project.require_comparison(), project.model)
    sizes = zip(truncate_labels(table.index), table["rows"], strict=True)
    names = [f"{name} ({count(n, 'row')})" for name, n in sizes]
    marks: list[Mark] = []
    for row, (score, baseline) in enumerate(table[["score", "baseline"]].to_numpy()):
        if np.isnan(score):
            marks.append(Labels(-EDGE, row, "undefined", anchor="start", dx=0.7, role="muted"))
            continue
        marks += [
            Segments(baseline, row, score, row, role="baseline", alpha=0.5),
            Points([baseline], [row], role="baseline", hollow=True),
            *_build_score_marks(score, row, format_score(score, metric), "model"),
        ]
    sorted_scores = table["score"].dropna().sort_values(ascending=metric.greater_is_better)
    sentence: list[str | Term] = ["No subgroup has a score."]
    if len(sorted_scores):
        worst_score_text, best_score_text = (
            f"{format_score(sorted_scores.iloc[index], metric)}" for index in (0, -1)
        )
        sentence = [
            f"{capitalize_first(metric.label)} is worst for ",
            Term(quote_label(sorted_scores.index[0]), "model"),
            f", at {worst_score_text}, and best for {quote_label(sorted_scores.index[-1])}, "
            f"at {best_score_text}.",
        ]
    values = np.append(
        table[["score", "baseline"]].dropna().to_numpy(), [] if len(sorted_scores) else 0
    )
    note = "A ring is the baseline on the same rows. A small subgroup's score is mostly chance."
    panel = _build_row_panel(names, _build_axis(values, metric), marks, sentence)
    return Scene("Does it work for everyone?", sentence, [[panel]], note=note)


def build_class_scene(project: Project) -> Scene:
    """Each class's out-of-fold recall, and the confusion matrix."""
    experiment, comparison = project.experiment, project.require_comparison()
    classes = experiment.problem.classes
    assert classes is not None
    order = np.argsort(classes.categories)
    labels, class_count = truncate_labels(classes.categories[order].tolist(), 16), len(order)
    probabilities = comparison.results[project.model].predictions
    y_true = order.argsort()[classes.codes[comparison.rows]]
    y_pred = order.argsort()[predict_classes(experiment, probabilities)]
    counts = np.bincount(y_true * class_count + y_pred, minlength=class_count**2)
    matrix = counts.reshape(class_count, class_count)
    design = SamplingDesign(**get_dependence(experiment, comparison.rows))
    marks: list[Mark] = []
    note = "Out-of-fold predictions. Bars are 95% confidence intervals."
    reasons = []
    for row in np.flatnonzero(matrix.sum(axis=1)).tolist():
        recall = estimate_proportion(y_pred == row, where=y_true == row, design=design)
        if recall.reason:
            reasons.append(f" {labels[row]} has none: {recall.reason}.")
        else:
            low, high = recall.interval
            marks.append(Segments(low, row, high, row, role="model", width=5, alpha=0.3))
        label = f"{matrix[row, row]:,} of {matrix[row].sum():,}"
        marks += _build_score_marks(recall.value, row, label, "model")
    errors = matrix - np.diag(matrix.diagonal())
    actual, predicted = np.unravel_index(errors.argmax(), errors.shape)
    sentence: list[str | Term] = [
        Term(f"{matrix.trace():,} of {count(len(y_true), 'row')}", "model"),
        " are right.",
    ]
    if errors.any():
        sentence.append(f" The most frequent error takes {labels[actual]} for {labels[predicted]}.")
    axis = Axis(-0.04, 1.04, "Recall (share of the class found)", form=percent, grid=False)
    blocks: list[Block] = [_build_row_panel(labels, axis, marks, sentence)]
    if class_count <= _MAX_MATRIX_CLASSES:
        tints = 0.06 + 0.3 * matrix / np.maximum(matrix.sum(1, keepdims=True), 1)
        rows: list[list[str | Cell]] = [
            [
                label,
                *(_build_matrix_cell(int(n), i == j, tints[i, j]) for j, n in enumerate(matrix[i])),
            ]
            for i, label in enumerate(labels)
        ]
        title = "Confusion matrix (a row for each actual class)"
        blocks.append(Grid("matrix", ["", *labels], rows, title=title))
    note += "".join(reasons[:2])
    return Scene("Which classes get mixed up?", sentence, [blocks], note=note)


def build_test_scene(project: Project) -> Scene:
    """The test score with its interval, beside the baseline and the cross-validated score."""
    evaluation, metric = project.require_evaluation(), project.experiment.metric
    values = [evaluation.baseline, evaluation.cross_validated, evaluation.score]
    texts = [format_score(value, metric) for value in values]
    baseline_result = project.require_comparison().results["baseline"]
    marks: list[Mark] = [
        _build_baseline_marks([evaluation.baseline, baseline_result.score, evaluation.baseline])
    ]
    if np.isfinite(evaluation.interval).all():
        low, high = evaluation.interval
        marks.append(Segments(low, 2, high, 2, role="test", width=9, alpha=0.28))
    for row, role in enumerate(["baseline", "validation", "test"]):
        marks += _build_score_marks(values[row], row, texts[row], role)
    sentence: list[str | Term] = [
        f"On {count(evaluation.n_rows, 'row')} that it never saw, the model scores ",
        Term(f"{metric.label} {texts[2]}", "test"),
        " and ",
        Term(*describe_verdict(evaluation)),
        ".",
    ]
    names = ["Baseline, on the test rows", "Model, cross-validated", "Model, on the test rows"]
    panel = _build_row_panel(
        names,
        _build_axis([*values, baseline_result.score, *evaluation.interval], metric),
        marks,
        sentence,
    )
    gain = (evaluation.score - evaluation.baseline) * (1 if metric.greater_is_better else -1)
    tiles = [
        Tile("Test", texts[2], format_interval(evaluation.interval, metric), role="test"),
        Tile("Baseline", texts[0], baseline_result.title, role="baseline"),
        Tile(
            "Gain on the baseline",
            format_score(gain, metric),
            format_interval(evaluation.gain, metric),
        ),
        Tile("Looks", str(len(project.evaluations)), f"this is look {evaluation.number}"),
    ]
    rows: list[list[Block]] = [[panel, Tiles("scores", tiles, min_width=19)]]
    if evaluation.counts:
        rows.append([_build_rate_tiles(evaluation, project.experiment.spec.pos_label)])
    note = f"{evaluation.title}. A tick is the baseline. {describe_interval(evaluation)}"
    return Scene("How well does it do on new rows?", sentence, rows, note=note)


def _build_rate_tiles(evaluation: TestEvaluation, pos_label: Any) -> Tiles:
    assert evaluation.counts is not None
    threshold, tp, fp, fn, tn = astuple(evaluation.counts)

    def build_tile(name: str, numerator: int, denominator: int, noun: str) -> Tile:
        rate = evaluation.rates[name.lower().replace(" ", "_")]
        bounds = interval(*rate.interval)
        if rate.reason:  # The note already gives the score's reason.
            bounds = "no confidence interval"
            bounds += "" if rate.reason == evaluation.reason else f": {rate.reason}"
        detail = f"{numerator:,} of {denominator:,} {noun}\n{bounds}"
        return Tile(name, percent(rate.value), detail if denominator else "no such rows")

    tiles = [
        build_tile("Recall", tp, tp + fn, "positives found"),
        build_tile("Precision", tp, tp + fp, "flagged rightly"),
        build_tile("False positive rate", fp, fp + tn, "negatives flagged"),
    ]
    title = f"Flagging {quote_label(pos_label)} at a probability of {number(threshold)} or more"
    return Tiles("threshold", tiles, title=title)


def _build_matrix_cell(row_count: int, is_correct: bool, tint: float) -> Cell:
    return Cell(
        f"{row_count:,}", role="good" if is_correct else "bad" if row_count else "muted", tint=tint
    )


def _build_grid_cell(result: ModelResult, metric: Metric) -> Cell:
    scores = (
        f"{value}: {format_score(mean, metric)}" for value, mean in result.grid_scores.items()
    )
    detail = result.candidate.param_format.format(" · ".join(scores))
    return Cell(
        result.candidate.label, "the baseline" if result.candidate.name == "baseline" else detail
    )


def _build_mean_cell(result: ModelResult, is_best: bool, metric: Metric) -> Cell:
    error = f"±\u00a0{format_score(result.standard_error, metric)}"
    return Cell(format_score(result.score, metric), error, role="model" if is_best else "ink")


def _build_axis(values: Any, metric: Metric) -> Axis:
    better_direction = "higher" if metric.greater_is_better else "lower"
    return Axis.spanning(
        values, f"{capitalize_first(metric.label)} ({better_direction} is better)", 0.08, grid=False
    )


def _build_baseline_marks(baselines: list[float]) -> Mark:
    """Return a tick mark at the baseline's score in each row."""
    rows = np.arange(len(baselines))
    return Segments(baselines, rows - 0.17, baselines, rows + 0.17, role="baseline")


def _build_score_marks(value: float, row: int, text: str, role: str) -> list[Mark]:
    return [
        Points([value], [row], role=role, shape="diamond", size=7),
        Labels(
            EDGE, row - 0.36, text, role=role, anchor="end", dx=-0.7, size=1, bold=True, dodge=False
        ),
    ]


def _build_row_panel(
    names: Sequence[str], x: Axis, marks: list[Mark], sentence: Sequence[Any]
) -> Panel:
    """Return a panel with one labelled horizontal band for each of ``names``."""
    rows, left = np.arange(len(names)), np.full(len(names), -EDGE)
    return Panel(
        "rows",
        x,
        Axis(len(names) - 0.7, -0.62, ticks=[], grid=False),
        [
            Rects(left, -left, rows - 0.62, rows + 0.28, role="baseline", alpha=0.09, radius=8),
            *marks,
            Labels(left, rows - 0.36, names, anchor="start", dx=0.7, size=0.93, dodge=False),
        ],
        alt="".join(getattr(part, "text", part) for part in sentence),
        height=3.2 + 3.9 * len(names),
        weight=1.5,
        min_width=20,
    )
