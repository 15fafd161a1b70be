"""Evaluation metrics and constant baseline predictions, implemented in NumPy.

scikit-learn's functions take longer to validate a small input than a small model takes to fit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..validation import Array
from .sorted_scores import compute_curve_areas, sort_by_class


@dataclass(frozen=True)
class Metric:
    """A scoring function with its name and direction.

    ``input_kind`` names the input of ``compute(y_true, y_pred)``: class codes (``"class"``),
    numeric values (``"value"``), or a mask of the positive rows with that class's scores
    (``"rank"``) or probabilities (``"probability"``).
    """

    name: str
    label: str
    input_kind: Literal["class", "value", "rank", "probability"]
    compute: Callable[[Array, Array], float]
    greater_is_better: bool = True


class UndefinedMetricError(Exception):
    """The metric is undefined on these rows. The message gives the reason."""


def compute_roc_auc(positive: Array, scores: Array, weights: Array | None = None) -> float:
    """Return the area under the ROC curve, which is NaN unless both classes have weight.

    >>> compute_roc_auc(np.array([False, False, True, True]), np.array([0.1, 0.4, 0.35, 0.8]))
    0.75
    """
    return compute_curve_areas(*sort_by_class(positive, scores, weights)).roc_auc


def _compute_average_precision(positive: Array, scores: Array) -> float:
    return compute_curve_areas(*sort_by_class(positive, scores)).average_precision


def _compute_accuracy(y_true: Array, y_pred: Array) -> float:
    return float((y_true == y_pred).mean())


def _compute_balanced_accuracy(y_true: Array, y_pred: Array) -> float:
    counts = np.bincount(y_true)
    if np.count_nonzero(counts) < 2:
        raise UndefinedMetricError("the scored rows hold one class only")
    return float((np.bincount(y_true, y_true == y_pred)[counts > 0] / counts[counts > 0]).mean())


def _compute_mae(y_true: Array, y_pred: Array) -> float:
    return float(np.abs(y_true - y_pred).mean())


def _compute_mse(y_true: Array, y_pred: Array) -> float:
    return float(((y_true - y_pred) ** 2).mean())


def _compute_rmse(y_true: Array, y_pred: Array) -> float:
    return math.sqrt(_compute_mse(y_true, y_pred))


def _compute_r2(y_true: Array, y_pred: Array) -> float:
    if y_true.min() == y_true.max():
        raise UndefinedMetricError("the scored rows all have the same target")
    return 1 - _compute_mse(y_true, y_pred) / float(y_true.var())


METRICS = {
    metric.name: metric
    for metric in [
        Metric("accuracy", "accuracy", "class", _compute_accuracy),
        Metric("balanced_accuracy", "balanced accuracy", "class", _compute_balanced_accuracy),
        Metric("roc_auc", "ROC AUC", "rank", compute_roc_auc),
        Metric("average_precision", "average precision", "rank", _compute_average_precision),
        Metric("brier", "Brier score", "probability", _compute_mse, greater_is_better=False),
        Metric("mae", "mean absolute error", "value", _compute_mae, greater_is_better=False),
        Metric("rmse", "RMSE", "value", _compute_rmse, greater_is_better=False),
        Metric("r2", "R²", "value", _compute_r2),
    ]
}
#: Metrics by ``scoring`` name, including scikit-learn's ``neg_`` names for error metrics.
METRIC_BY_SCORING = METRICS | {
    "neg_brier_score": METRICS["brier"],
    "neg_mean_absolute_error": METRICS["mae"],
    "neg_root_mean_squared_error": METRICS["rmse"],
}


def require_scorable(metric: Metric, y_true: Array) -> None:
    """Raise `UndefinedMetricError` if ``y_true`` is empty, or has one class for a rank metric."""
    if not len(y_true):
        raise UndefinedMetricError("there are no rows to score")
    if metric.input_kind == "rank" and (y_true.all() or not y_true.any()):
        raise UndefinedMetricError("the scored rows hold one class only")


def compute_score(metric: Metric, y_true: Array, y_pred: Array) -> float:
    """Return the metric's value, or raise `UndefinedMetricError` with the reason."""
    require_scorable(metric, y_true)
    if not np.isfinite(y_pred).all():
        raise UndefinedMetricError("the model predicted values that are not finite")
    return metric.compute(y_true, y_pred)


def predict_baseline(metric: Metric, y_train: Array, row_count: int) -> Array:
    """Return ``row_count`` copies of the training rows' majority class, prevalence or mean.

    >>> predict_baseline(METRICS["accuracy"], np.array([0, 1, 1]), 2).tolist()
    [1, 1]
    """
    constant = np.bincount(y_train).argmax() if metric.input_kind == "class" else y_train.mean()
    return np.full(row_count, constant)
