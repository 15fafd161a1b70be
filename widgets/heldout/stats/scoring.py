"""Fit a clone on the training rows, and score it and the baseline on other rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor

from ..validation import Array, take_rows
from ..validation.columns import format_values
from ..validation.estimators import predict_class_scores, set_default_seeds
from ..validation.problem import Problem
from .metrics import (
    METRIC_BY_SCORING,
    METRICS,
    Metric,
    UndefinedMetricError,
    compute_score,
    predict_baseline,
    require_scorable,
)

NAN = float("nan")


@dataclass(frozen=True)
class Score:
    """A model's score and the baseline's on the same rows; NaN, with a reason, if undefined."""

    model: float
    baseline: float
    reason: str = ""


def infer_is_classifier(estimator: Any) -> bool | None:
    """Return True for a classifier, False for a regressor, and None without such a tag."""
    if not hasattr(estimator, "__sklearn_tags__"):
        return None
    return True if is_classifier(estimator) else False if is_regressor(estimator) else None


def choose_metric(problem: Problem, estimator: Any, scoring: str | None = None) -> Metric:
    """Return the named metric, checked against the data and the estimator, or the default.

    The default is mean absolute error for regression, ROC AUC for two classes or a named positive
    class, and otherwise accuracy. Errors are always positive, even under a ``neg_`` name.
    """
    estimator_name = type(estimator).__name__
    if problem.y is None:
        raise ValueError("An estimator needs a target to be scored against. Pass y.")
    if not hasattr(estimator, "predict"):
        raise TypeError(f"{estimator_name} does not predict. Pass a classifier or a regressor.")
    has_probabilities = hasattr(estimator, "predict_proba")
    has_scores = has_probabilities or hasattr(estimator, "decision_function")
    labels = [] if problem.classes is None else problem.classes.categories.tolist()
    if scoring is None:
        is_binary = len(labels) == 2 or problem.positive_code is not None
        scoring = "mae" if not labels else "roc_auc" if is_binary and has_scores else "accuracy"
    metric = METRIC_BY_SCORING.get(scoring)
    valid_names = [m.name for m in METRICS.values() if (m.input_kind == "value") == (not labels)]
    task = "classification" if labels else "regression"
    if metric is None or metric.name not in valid_names:
        raise ValueError(
            f"scoring={scoring!r} is not a metric for {task}. "
            f"Pass one of {format_values(valid_names, 10)}."
        )
    if metric.input_kind in ("rank", "probability"):
        if not (has_scores if metric.input_kind == "rank" else has_probabilities):
            raise TypeError(
                f"{estimator_name} gives no scores for {metric.label}. Pass scoring='accuracy'."
            )
        # With two classes, AUC and the Brier score are the same whichever is positive.
        if problem.positive_code is None and (
            len(labels) > 2 or metric.name == "average_precision"
        ):
            raise ValueError(
                f"y holds the labels {format_values(labels, 10)}, and {metric.label} needs to know "
                f"which is positive, as in pos_label={labels[0]!r}."
            )
    return metric


def score_fold(
    estimator: Any, problem: Problem, train: Array, validation: Array, metric: Metric
) -> Score:
    """Fit a clone on the rows at ``train`` and score it on those at ``validation``."""
    try:
        # Validate before fitting, to skip the fit if the metric is undefined.
        require_scorable(metric, get_true_values(problem, validation, metric))
        model = fit_clone(estimator, problem, train)
    except UndefinedMetricError as error:
        return Score(NAN, NAN, str(error))
    return score_model(model, problem, train, validation, metric)


def fit_clone(estimator: Any, problem: Problem, train: Array) -> Any:
    """Return a clone fitted on the ``train`` rows, with each unset ``random_state`` set to 0."""
    assert problem.y is not None
    if not len(train):
        raise UndefinedMetricError("there are no training rows")
    if problem.classes is not None and np.ptp(problem.classes.codes[train]) == 0:
        raise UndefinedMetricError("the training rows hold one class only")
    model = set_default_seeds(clone(estimator), 0)
    model.fit(take_rows(problem.X, train), problem.y[train])
    return model


def score_model(model: Any, problem: Problem, train: Array, rows: Array, metric: Metric) -> Score:
    """Score a model that was fitted on ``train``, and the baseline, on ``rows``."""
    try:
        require_scorable(metric, get_true_values(problem, rows, metric))
        return score_predictions(
            predict_for_metric(model, problem, rows, metric), problem, train, rows, metric
        )
    except UndefinedMetricError as error:
        return Score(NAN, NAN, str(error))


def predict_for_metric(model: Any, problem: Problem, rows: Array, metric: Metric) -> Array:
    """Return the metric's ``y_pred`` for ``rows``: class codes, numeric values or scores."""
    X = take_rows(problem.X, rows)
    if metric.input_kind == "value":
        return np.asarray(model.predict(X), float).reshape(len(rows))
    assert problem.classes is not None
    if metric.input_kind == "class":
        codes = {label: code for code, label in enumerate(problem.classes.categories.tolist())}
        return np.array([codes.get(label, -1) for label in np.ravel(model.predict(X)).tolist()])
    fitted_labels = np.asarray(model.classes_).tolist()
    label = problem.get_label(_get_positive_code(problem))
    if label not in fitted_labels:
        raise UndefinedMetricError(f"no training row is {label!r}")
    column = fitted_labels.index(label)
    # Prefer ``decision_function`` for ranking: probabilities tie when they saturate at 0 or 1.
    if (
        metric.input_kind == "rank"
        and len(fitted_labels) == 2
        and hasattr(model, "decision_function")
    ):
        return np.ravel(model.decision_function(X)) * (1 if column else -1)
    method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    return predict_class_scores(model, method, X)[:, column]


def score_predictions(
    predicted: Array, problem: Problem, train: Array, rows: Array, metric: Metric
) -> Score:
    """Score the output of `predict_for_metric`, or raise `UndefinedMetricError`."""
    y_true = get_true_values(problem, rows, metric)
    score = compute_score(metric, y_true, predicted)
    y_baseline = predict_baseline(metric, get_true_values(problem, train, metric), len(rows))
    return Score(score, metric.compute(y_true, y_baseline))


def average_scores(scores: Sequence[Score]) -> Score:
    """Return the mean of the defined ``scores``, or an undefined score if there are none."""
    defined_scores = [(score.model, score.baseline) for score in scores if not score.reason]
    if not defined_scores:
        return Score(NAN, NAN, scores[0].reason if scores else "nothing has been scored")
    model, baseline = np.mean(defined_scores, axis=0).tolist()
    return Score(model, baseline)


def _get_positive_code(problem: Problem) -> int:
    assert problem.classes is not None
    return (
        len(problem.classes.categories) - 1
        if problem.positive_code is None
        else problem.positive_code
    )


def get_true_values(problem: Problem, rows: Array, metric: Metric) -> Array:
    """Return the metric's ``y_true`` for ``rows``."""
    if problem.classes is None:
        assert problem.y is not None
        return problem.y[rows]
    codes = problem.classes.codes[rows]
    return codes if metric.input_kind == "class" else codes == _get_positive_code(problem)
