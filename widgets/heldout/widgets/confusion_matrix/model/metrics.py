"""The multiclass confusion matrix, and the metrics and intervals that follow from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....stats.intervals import (
    Estimate,
    Interval,
    compute_kish_size,
    compute_wilson_interval,
    estimate_proportion,
    safe_divide,
)
from ....validation import Array
from ..data.predictions import Predictions


@dataclass(frozen=True)
class ConfusionMatrixResult:
    """The confusion matrix and its metrics. Arrays follow ``labels``; an undefined value is NaN."""

    labels: list[Any]
    #: Counts, or sums of weights, with a row for each true class.
    matrix: Array
    #: The total of each true class and of each predicted class, over all rows.
    support: Array
    predicted: Array
    precision: Array
    recall: Array
    f1: Array
    #: 95% confidence intervals, of shape (class_count, 2).
    precision_interval: Array
    recall_interval: Array
    #: The macro and weighted averages exclude classes whose metric is undefined.
    macro_precision: float
    macro_recall: float
    macro_f1: float
    weighted_precision: float
    weighted_recall: float
    weighted_f1: float
    #: The accuracy over the rows whose true class is in ``labels``.
    accuracy: float
    accuracy_interval: Interval
    majority_accuracy: float
    #: The number of rows whose true or predicted class is not in ``labels``.
    omitted_row_count: int
    #: The first reason why a defined metric has a NaN interval, or "".
    interval_reason: str


def divide_or_nan(numerator: Array, denominator: Array) -> Array:
    """Divide elementwise. The result is NaN where ``denominator`` is 0."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def evaluate_classes(predictions: Predictions) -> ConfusionMatrixResult:
    """Return the confusion matrix and the metrics of ``predictions``."""
    size = predictions.class_count + 1  # the last row and column hold the omitted classes
    cells = predictions.true_codes.astype(np.intp)
    cells *= size
    cells += predictions.predicted_codes

    def sum_by_cell(weights: Array | None) -> Array:
        return np.bincount(cells, weights, minlength=size**2).reshape(size, size)

    totals = squares = counts = sum_by_cell(None)
    if predictions.weights is not None:
        totals, squares = sum_by_cell(predictions.weights), sum_by_cell(predictions.weights**2)
    matrix, support, predicted = totals[:-1, :-1], totals[:-1].sum(1), totals[:, :-1].sum(0)
    correct = matrix.diagonal()
    precision, recall = divide_or_nan(correct, predicted), divide_or_nan(correct, support)
    f1 = divide_or_nan(2 * correct, support + predicted)
    if predictions.design is None:
        precisions = _estimate_independent(correct, predicted, squares[:, :-1].sum(0))
        recalls = _estimate_independent(correct, support, squares[:-1].sum(1))
        [accuracy] = _estimate_independent([correct.sum()], [support.sum()], [squares[:-1].sum()])
    else:
        precisions = _estimate_dependent(predictions, predictions.predicted_codes, size - 1)
        recalls = _estimate_dependent(predictions, predictions.true_codes, size - 1)
        is_omitted = predictions.true_codes == size - 1
        [accuracy] = _estimate_dependent(predictions, is_omitted, code_count=1)
    estimates = [accuracy, *recalls, *precisions]
    reasons = (each.reason for each in estimates if each.reason and not np.isnan(each.value))
    uniform = np.ones(size - 1)
    return ConfusionMatrixResult(
        labels=list(predictions.labels),
        matrix=matrix,
        support=support,
        predicted=predicted,
        precision=precision,
        recall=recall,
        f1=f1,
        precision_interval=np.array([estimate.interval for estimate in precisions]),
        recall_interval=np.array([estimate.interval for estimate in recalls]),
        macro_precision=_average_defined(precision, uniform),
        macro_recall=_average_defined(recall, uniform),
        macro_f1=_average_defined(f1, uniform),
        weighted_precision=_average_defined(precision, support),
        weighted_recall=_average_defined(recall, support),
        weighted_f1=_average_defined(f1, support),
        accuracy=accuracy.value,
        accuracy_interval=accuracy.interval,
        majority_accuracy=safe_divide(float(support.max()), float(support.sum())),
        omitted_row_count=int(counts.sum() - counts[:-1, :-1].sum()),
        interval_reason=next(reasons, ""),
    )


def _estimate_independent(correct: Any, totals: Any, squares: Any) -> list[Estimate]:
    """Estimate ``correct / totals`` with Wilson intervals; ``squares`` sums squared weights."""
    estimates = []
    for numerator, total, square_sum in np.column_stack([correct, totals, squares]).tolist():
        rate, size = safe_divide(numerator, total), compute_kish_size(total, square_sum)
        estimates.append(Estimate(rate, compute_wilson_interval(rate, size)))
    return estimates


def _estimate_dependent(predictions: Predictions, codes: Array, code_count: int) -> list[Estimate]:
    """Estimate the accuracy for each code below ``code_count``, using ``predictions.design``."""
    design, weights = predictions.design, predictions.weights
    assert design is not None
    is_correct = predictions.true_codes == predictions.predicted_codes
    boundaries = np.bincount(codes, minlength=code_count).cumsum()
    return [
        estimate_proportion(
            is_correct[rows],
            weights=None if weights is None else weights[rows],
            design=design.take(rows),
        )
        for rows in np.split(np.argsort(codes, kind="stable"), boundaries)[:code_count]
    ]


def _average_defined(values: Array, weights: Array) -> float:
    """Return the weighted mean of the ``values`` that are not NaN."""
    is_defined = ~np.isnan(values)
    weights = weights[is_defined]
    return safe_divide(float(values[is_defined] @ weights), float(weights.sum()))
