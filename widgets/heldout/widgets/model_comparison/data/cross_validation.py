"""Cross-validate the user's estimators on the same folds."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.utils.parallel import Parallel, delayed

from ....stats import scoring as scorers
from ....stats.metrics import METRICS, Metric, UndefinedMetricError, compute_score, require_scorable
from ....stats.splitters import Fold, run_splitter, separates_groups
from ....validation import clone_unfitted
from ....validation.problem import Problem, as_problem
from .predictions import (
    DisplayLabels,
    FoldScores,
    ModelOutput,
    Predictions,
    as_named_models,
    get_metric,
)


def cross_validate_models(
    estimators: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = None,
    pos_label: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    labels: DisplayLabels,
) -> Predictions:
    """Return each fold's scores, and each row's prediction from the first fold to validate it."""
    models = {
        name: clone_unfitted(estimator)
        for name, estimator in as_named_models(estimators, "estimators").items()
    }
    problem = as_problem(
        X, y, groups=groups, pos_label=pos_label, is_classification=_infer_task(models)
    )
    metric = _choose_metric(problem, models.values(), scoring)
    folds = _make_folds(problem, cv)
    validated_rows = np.concatenate([validation for _, validation in folds])
    rows, first_indices = np.unique(validated_rows, return_index=True)
    outputs, fold_scores = {}, {}
    with Parallel(n_jobs) as parallel:
        for name, model in models.items():
            results = parallel(
                delayed(_evaluate_fold)(name, model, problem, fold, metric) for fold in folds
            )
            fold_scores[name] = np.array([score for score, _ in results])
            y_pred = np.concatenate([output.y_pred for _, output in results])[first_indices]
            errors = np.concatenate([output.errors for _, output in results])[first_indices]
            outputs[name] = ModelOutput(y_pred, errors, y_pred if _uses_scores(metric) else None)
    y_true = scorers.get_true_values(problem, rows, metric)
    size_ratio = len(validated_rows) / sum(len(train) for train, _ in folds)
    return Predictions(
        metric,
        y_true,
        outputs,
        positive=y_true if _uses_scores(metric) else None,
        groups=None if problem.groups is None else problem.groups.codes[rows],
        row_indices=rows,
        folds=FoldScores(fold_scores, len(folds), size_ratio) if len(folds) > 1 else None,
        labels=labels,
    )


def _uses_scores(metric: Metric) -> bool:
    return metric.input_kind in ("rank", "probability")


def _infer_task(models: Mapping[str, Any]) -> bool | None:
    """Return True for classifiers, False for regressors, and None if no model has such a tag."""
    name_by_task = {scorers.infer_is_classifier(model): name for name, model in models.items()}
    if True in name_by_task and False in name_by_task:
        raise ValueError(
            f"estimators mixes a classifier ({name_by_task[True]!r}) with a regressor "
            f"({name_by_task[False]!r}). Pass models of one kind."
        )
    return next((task for task in name_by_task if task is not None), None)


def _choose_metric(problem: Problem, models: Iterable[Any], scoring: Any) -> Metric:
    """Return the metric for ``scoring``. The default is accuracy if any model lacks scores."""
    name = None if scoring is None else get_metric(scoring).name
    metrics = {scorers.choose_metric(problem, model, name) for model in models}
    return metrics.pop() if len(metrics) == 1 else METRICS["accuracy"]


def _make_folds(problem: Problem, cv: Any) -> list[Fold]:
    is_classification = problem.classes is not None
    if problem.groups is not None and isinstance(cv, Integral | None):
        splitter_class = StratifiedGroupKFold if is_classification else GroupKFold
        splitter = splitter_class(5 if cv is None else cv)
    else:
        splitter = check_cv(cv, problem.y, classifier=is_classification)
    folds = list(run_splitter(problem, np.arange(len(problem)), splitter, seed=0))
    if not folds:
        raise ValueError("cv gives no folds. Pass an integer, a splitter or a list of index pairs.")
    if not separates_groups(folds, np.arange(len(problem))):
        raise ValueError("cv validates on training rows. Pass folds whose two parts are disjoint.")
    if problem.groups is not None and not separates_groups(folds, problem.groups.codes):
        raise ValueError(
            "cv puts rows of one group in both training and validation. With groups, pass an "
            "integer or a group splitter, such as cv=GroupKFold(5)."
        )
    return folds


def _evaluate_fold(
    name: str, estimator: Any, problem: Problem, fold: Fold, metric: Metric
) -> tuple[float, ModelOutput]:
    """Fit a clone on the fold's training rows; return its validation score and output."""
    train, validation = fold
    y_true = scorers.get_true_values(problem, validation, metric)
    try:
        require_scorable(metric, y_true)
        model = scorers.fit_clone(estimator, problem, train)
        y_pred = scorers.predict_for_metric(model, problem, validation, metric)
        score = compute_score(metric, y_true, y_pred)
    except UndefinedMetricError as error:
        raise ValueError(
            f"The {metric.label} of {name!r} is undefined on a fold of cv: {error}. "
            "Pass a cv with larger or stratified folds, or another scoring."
        ) from None
    if metric.input_kind == "value":
        return score, ModelOutput(y_pred, np.abs(y_true - y_pred))
    if metric.input_kind == "class":
        return score, ModelOutput(y_pred, y_pred != y_true)
    predicted_classes = scorers.predict_for_metric(model, problem, validation, METRICS["accuracy"])
    true_classes = scorers.get_true_values(problem, validation, METRICS["accuracy"])
    return score, ModelOutput(y_pred, predicted_classes != true_classes)
