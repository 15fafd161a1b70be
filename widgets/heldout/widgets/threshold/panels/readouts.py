"""The confusion matrix and the metric tiles. Each entry highlights the cases that it counts."""

import math

from ....scene import Cell, Grid, Tile, Tiles, count, number, percent
from ....stats.intervals import Interval, safe_divide
from ....stats.threshold import ThresholdResult
from ...sampling_design import format_interval
from ..text import DisplayLabels


def build_confusion_matrix(result: ThresholdResult, labels: DisplayLabels) -> Grid:
    """Return the confusion matrix, with its cells arranged as in the ``cases`` panel."""

    def build_cell(tag: str, caption: str, role: str, row_total: float) -> Cell:
        value = getattr(result, tag)
        tint = round(0.06 + 0.24 * value / (row_total or 1), 2)
        return Cell(count(value), caption, role=role, tint=tint, lights=tag)

    positive_total, negative_total = result.tp + result.fn, result.fp + result.tn
    rows: list[list[str | Cell]] = [
        [
            labels.positive_class,
            build_cell("fn", "false\nnegatives", "positive", positive_total),
            build_cell("tp", "true\npositives", "positive", positive_total),
        ],
        [
            labels.negative_class,
            build_cell("tn", "true\nnegatives", "negative", negative_total),
            build_cell("fp", "false\npositives", "negative", negative_total),
        ],
    ]
    header = ["", "Skip", labels.flag_verb.capitalize()]
    return Grid("matrix", header, rows, title="Confusion matrix", min_width=18)


def build_metric_tiles(result: ThresholdResult, labels: DisplayLabels) -> Tiles:
    """Return each rate with its fraction and interval, and the majority rule's accuracy."""
    tp, fp, fn, tn = result.tp, result.fp, result.fn, result.tn
    is_majority_positive = result.prevalence > 0.5
    majority_object = "everybody" if is_majority_positive else "nobody"
    f1_detail = (
        "no positives, nobody flagged" if math.isnan(result.f1) else "balances recall and precision"
    )
    tiles = [
        _build_rate_tile(
            "Recall", tp, tp + fn, result.recall_interval, "tp fn", "there are no positives"
        ),
        _build_rate_tile(
            "Precision", tp, tp + fp, result.precision_interval, "tp fp", "nobody is flagged"
        ),
        Tile("F1", number(result.f1, 2), f1_detail, lights="tp fp fn"),
        _build_rate_tile(
            "False-positive rate",
            fp,
            fp + tn,
            result.false_positive_rate_interval,
            "fp tn",
            "there are no negatives",
        ),
        _build_rate_tile("Accuracy", tp + tn, tp + fp + fn + tn, result.accuracy_interval, "tp tn"),
        Tile(
            "Majority rule",
            percent(result.majority_accuracy),
            f"accuracy if you {labels.flag_verb} {majority_object}",
            role="baseline",
            lights="tp fn" if is_majority_positive else "tn fp",
        ),
    ]
    return Tiles("metrics", tiles, weight=1.75, min_width=27.5)


def _build_rate_tile(
    label: str,
    numerator: float,
    denominator: float,
    interval: Interval,
    tags: str,
    undefined_reason: str = "",
) -> Tile:
    detail = undefined_reason
    if denominator:
        detail = f"{count(numerator)} of {count(denominator)}\n{format_interval(interval)}"
    return Tile(label, percent(safe_divide(numerator, denominator)), detail, lights=tags)
