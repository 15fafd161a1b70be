"""The ``payoff`` panel: each strategy's validation scores, its baseline and the new-data score."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from ....scene import EDGE, Axis, Hotspot, Labels, Mark, Panel, Points, Rects, Segments
from ....stats.metrics import Metric
from ....stats.scoring import Score
from ...scores import filter_finite, format_metric_label, format_score
from ..data import SplitData
from ..model.comparison import StrategyScores
from .folds import PANEL_HEIGHT


def build_comparison_panel(
    data: SplitData,
    results: Sequence[StrategyScores],
    selected_strategy: str,
    selectable_strategies: Collection[str],
) -> Panel:
    """Draw a row for each strategy and a dot for each repeat. A result may have no scores yet."""
    metric, labels, new_data_score = data.metric, data.labels, data.new_data_score
    assert metric
    means = [result.mean for result in results]
    x_values = [*data.score_range, new_data_score, *(mean.baseline for mean in means)]
    x_values += [score for result in results for score in result.defined_scores]
    x_axis = Axis.spanning(filter_finite(x_values) or [0, 1], format_metric_label(metric), pad=0.05)
    y_bottom, label_margin = len(results) - 0.5, 0.17 * len(results)
    names = {row: labels.format_strategy(result.strategy) for row, result in enumerate(results)}
    marks: list[Mark | Hotspot] = []
    alt_parts = []
    if not math.isnan(new_data_score):
        text = f"{labels.new_data}: {format_score(new_data_score, metric)}"
        alt_parts.append(text)
        marks += [
            Segments(new_data_score, -0.5, new_data_score, y_bottom, role="truth", dash=True),
            Labels(new_data_score, -0.5, text, dy=0.7, bold=True),
        ]
    for row, (result, mean) in enumerate(zip(results, means, strict=True)):
        row_bounds = -EDGE, EDGE, row - 0.5, row + 0.5
        is_selected = result.strategy == selected_strategy
        if is_selected:
            marks.append(Rects(*row_bounds, role="validation", alpha=0.12))
        if not mean.reason:
            marks += _build_score_marks(result, mean, metric, row, is_selected)
            score, baseline = format_score(mean.model, metric), format_score(mean.baseline, metric)
            alt_parts.append(f"{names[row]}: {score}, baseline {baseline}")
        elif result.error or result.scores:
            text = "cannot split these rows" if result.error else "undefined"
            marks.append(Labels(x_axis.from_unit(0.5), row, text, role="muted"))
        if result.strategy in selectable_strategies:
            changes = {"strategy": result.strategy}
            marks.append(Hotspot("strategy", names[row], *row_bounds, changes))
    if baselines := [mean.baseline for mean in means if not mean.reason]:
        marks.append(Labels(baselines[-1], y_bottom, "baseline", dy=-0.45, role="baseline"))
    return Panel(
        "payoff",
        x_axis,
        Axis(y_bottom + 0.8 * label_margin, -0.5 - label_margin, ticks=names, grid=False),
        marks,
        title="By strategy: a dot for each re-split",
        alt=f"Validation {metric.label} by strategy. {'; '.join(alt_parts)}",
        height=PANEL_HEIGHT,
        right=3,
        weight=1.45,
        min_width=22,
    )


def _build_score_marks(
    result: StrategyScores, mean: Score, metric: Metric, row: int, is_selected: bool
) -> list[Mark]:
    """Draw one strategy's baseline, the score of each repeat, and their mean."""
    scores, text = result.defined_scores, format_score(mean.model, metric)
    # Multiples of the golden ratio, modulo 1, are evenly spaced for any number of dots.
    jitter = (np.arange(len(scores)) * 0.618 + 0.5) % 1 - 0.5
    marks: list[Mark] = [
        Segments(mean.baseline, row - 0.24, mean.baseline, row + 0.24, role="baseline", width=2.5),
        Points(scores, row + 0.42 * jitter, size=3.5, role="validation", alpha=0.75),
        Labels(
            EDGE,
            row,
            text,
            anchor="start",
            dx=0.4,
            role="validation",
            bold=is_selected,
            dodge=False,
        ),
    ]
    if result.incomplete_count:
        text = f"{result.incomplete_count} of {len(result.scores)} leave a fold without a score"
        marks.append(Labels(-EDGE, row - 0.38, text, anchor="start", dx=0.3, size=0.8, role="bad"))
    return marks
