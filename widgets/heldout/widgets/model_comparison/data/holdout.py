"""Validate the predictions that the user's models made for one test set."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....stats.metrics import METRICS, Metric, UndefinedMetricError, compute_score
from ....validation import (
    Array,
    as_binary,
    as_column,
    as_numbers,
    check_aligned,
    get_unique_labels,
)
from ....validation.columns import format_values
from ....validation.encoding import encode_labels, encode_times
from ....validation.numeric import as_numeric_column
from ....validation.problem import MAX_INFERRED_CLASSES
from .predictions import DisplayLabels, ModelOutput, Predictions, as_named_models, get_metric

#: Probabilities that were computed in float32 may exceed [0, 1] by this much.
PROBABILITY_TOLERANCE = 1e-6

#: The encoded ``y_true``, each model's output, and the mask of the positive rows.
type Encoded = tuple[Array, list[ModelOutput], Array | None]


def validate_test_set(
    y_true: Any,
    predictions: Any,
    *,
    scoring: Any = None,
    pos_label: Any = None,
    groups: Any = None,
    times: Any = None,
    labels: DisplayLabels,
) -> Predictions:
    """Return validated copies of the arguments of `ModelComparison.from_predictions`."""
    models = as_named_models(predictions, "predictions")
    arguments = {f"predictions[{name!r}]": values for name, values in models.items()}
    check_aligned(y_true=y_true, **arguments, groups=groups, times=times)
    target = as_column(y_true, "y_true")
    columns = {parameter: as_column(values, parameter) for parameter, values in arguments.items()}
    metric = _infer_metric(target, columns, pos_label) if scoring is None else get_metric(scoring)
    if metric.input_kind == "value":
        encode = _encode_values
    else:
        encode = _encode_classes if metric.input_kind == "class" else _encode_scores
    encoded_target, outputs, positive = encode(target, columns, pos_label, metric)
    try:
        compute_score(metric, encoded_target, outputs[0].y_pred)
    except UndefinedMetricError as error:
        raise ValueError(
            f"{metric.label} is undefined on y_true: {error}. Pass more rows, or another scoring."
        ) from None
    return Predictions(
        metric,
        encoded_target,
        dict(zip(models, outputs, strict=True)),
        positive,
        None if groups is None else encode_labels(groups, "groups").codes,
        None if times is None else encode_times(times).codes,
        labels=labels,
    )


def _has_fractions(column: Array) -> bool:
    return column.dtype.kind == "f" and bool((column != np.floor(column)).any())


def _is_numeric(column: Array) -> bool:
    return column.dtype.kind in "biuf"


def _infer_metric(target: Array, columns: Mapping[str, Array], pos_label: Any) -> Metric:
    """Return accuracy for predicted classes, ROC AUC for scores, and MAE for regression."""
    if _has_fractions(target):
        return METRICS["mae"]
    class_count = len(get_unique_labels(target))
    if _holds_scores(target, columns):
        is_regression = pos_label is None and class_count > 2 and _is_numeric(target)
        return METRICS["mae" if is_regression else "roc_auc"]
    if _is_numeric(target) and class_count > MAX_INFERRED_CLASSES:
        raise ValueError(
            f"y_true has {class_count:,} distinct integers, which may be classes or amounts. "
            "Pass scoring='accuracy' or scoring='mae'."
        )
    return METRICS["accuracy"]


def _holds_scores(target: Array, columns: Mapping[str, Array]) -> bool:
    """Return whether the floating-point ``columns`` are scores, as opposed to class labels."""
    return any(
        _has_fractions(column) or (column.dtype.kind == "f" and not _is_numeric(target))
        for column in columns.values()
    )


def _encode_values(
    target: Array, columns: Mapping[str, Array], pos_label: Any, metric: Metric
) -> Encoded:
    if pos_label is not None:
        raise ValueError(
            f"pos_label={pos_label!r} names a class, but {metric.label} is for regression. "
            "Omit pos_label, or pass another scoring."
        )
    y_true = as_numeric_column(target, "y_true")
    values = [as_numeric_column(column, parameter) for parameter, column in columns.items()]
    return y_true, [ModelOutput(y_pred, np.abs(y_true - y_pred)) for y_pred in values], None


def _encode_scores(
    target: Array, columns: Mapping[str, Array], pos_label: Any, metric: Metric
) -> Encoded:
    positive, _, _ = as_binary(target, pos_label)
    outputs = []
    for parameter, column in columns.items():
        scores = _as_scores(column, parameter, metric)
        outputs.append(ModelOutput(scores, _flag_rows(scores, positive) != positive, scores))
    return positive, outputs, positive


def _encode_classes(
    target: Array, columns: Mapping[str, Array], pos_label: Any, metric: Metric
) -> Encoded:
    if _has_fractions(target):
        raise ValueError(
            f"y_true holds continuous values ({format_values(target, 3)}), and {metric.label} "
            "needs classes. Pass scoring='mae', 'rmse' or 'r2'."
        )
    classes = encode_labels(target, "y_true")
    categories, holds_scores = classes.categories.tolist(), _holds_scores(target, columns)
    if holds_scores and len(categories) != 2:
        raise ValueError(
            f"predictions holds scores, which give {metric.label} only if y_true has 2 classes, "
            f"not {len(categories):,}. Pass the predicted classes."
        )
    positive = as_binary(target, pos_label)[0] if holds_scores else None
    outputs = []
    for parameter, column in columns.items():
        scores = None
        if positive is not None and column.dtype.kind == "f":
            scores = _as_scores(column, parameter, metric)
            positive_code = classes.codes[positive.argmax()]
            y_pred = np.where(_flag_rows(scores, positive), positive_code, 1 - positive_code)
        else:
            y_pred = _encode_predicted_classes(column, parameter, categories)
        outputs.append(ModelOutput(y_pred, y_pred != classes.codes, scores))
    return classes.codes, outputs, positive


def _encode_predicted_classes(column: Array, parameter: str, categories: list[Any]) -> Array:
    """Return each label's index in ``categories``, or -1 for a label that is not among them."""
    predicted = encode_labels(column, parameter)
    code_by_label = {label: code for code, label in enumerate(categories)}
    codes = np.array([code_by_label.get(label, -1) for label in predicted.categories.tolist()])
    if (codes < 0).all():
        raise ValueError(
            f"{parameter} holds {format_values(predicted.categories)}, and y_true holds "
            f"{format_values(categories)}. Pass the same labels in both."
        )
    return codes[predicted.codes]


def _are_probabilities(scores: Array) -> bool:
    return bool(
        scores.min() >= -PROBABILITY_TOLERANCE and scores.max() <= 1 + PROBABILITY_TOLERANCE
    )


def _as_scores(column: Array, parameter: str, metric: Metric) -> Array:
    scores = as_numbers(column, parameter).astype(float)
    if metric.input_kind != "rank" and not _are_probabilities(scores):
        raise ValueError(
            f"{parameter} ranges from {scores.min():g} to {scores.max():g}, and {metric.label} "
            "cannot use margins. Pass probabilities, or scoring='roc_auc'."
        )
    return scores


def _flag_rows(scores: Array, positive: Array) -> Array:
    """Threshold probabilities at 0.5, and other scores at the quantile ``1 - prevalence``."""
    threshold = 0.5 if _are_probabilities(scores) else np.quantile(scores, 1 - positive.mean())
    return scores >= threshold
