"""Sampling distributions, ROC and precision-recall curves, and the distribution of errors."""

import math

import numpy as np

from ....stats.ranking import Ranking
from ....validation import Array
from ..data.predictions import Predictions

MAX_CURVE_POINTS = 120
#: The curve of absolute errors ends at this quantile, so that an outlier cannot flatten it.
MAX_ERROR_QUANTILE = 0.98


def compute_histogram(counts: Array, row_count: int) -> tuple[Array, Array]:
    """Return the bin edges of ``counts / row_count``, and heights relative to the tallest bin.

    Every bin spans the same number of integers, which prevents aliasing.
    """
    bin_width = max(math.ceil(counts.std() / 4), 1)
    bin_counts = np.bincount((counts - counts.min()) // bin_width)
    edges = counts.min() - 0.5 + bin_width * np.arange(len(bin_counts) + 1)
    return edges / row_count, bin_counts / bin_counts.max()


def compute_curve(predictions: Predictions, name: str) -> tuple[Array, Array] | None:
    """Return the vertices of model ``name``'s curve, or None without scores or both classes.

    The curve is the cumulative distribution of absolute errors for regression, the precision-recall
    curve for average precision, and otherwise the ROC curve.
    """
    output, positive = predictions.outputs[name], predictions.positive
    if predictions.metric.input_kind == "value":
        fractions = np.linspace(0, MAX_ERROR_QUANTILE, MAX_CURVE_POINTS)
        return np.quantile(output.errors, fractions), fractions
    if output.y_score is None or positive is None or positive.all() or not positive.any():
        return None
    ranking = Ranking(positive, output.y_score)
    samples = [rows.sample_distinct_scores(MAX_CURVE_POINTS) for rows in ranking.classes]
    _, tp, fp = ranking.compute_operating_points(np.unique(np.concatenate(samples))[::-1])
    recall = np.append(0, tp / len(ranking.positives))
    if predictions.metric.name == "average_precision":
        return recall.repeat(2)[1:-1], (tp / (tp + fp)).repeat(2)
    return np.append(0, fp / len(ranking.negatives)), recall
