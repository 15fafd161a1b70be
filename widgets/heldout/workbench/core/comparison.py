"""Cross-validate every candidate. Each fold is preprocessed once, and predictions are kept."""

import warnings
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from ...scene import count
from ...stats.metrics import UndefinedMetricError
from ...stats.scoring import score_predictions
from ...validation import Array
from . import resource_limits
from .experiment import Experiment
from .models import Candidate, list_candidates
from .partition import encode_target
from .preprocessing import FeatureSet

#: A candidate, and the hyperparameter values that one task fits.
type Job = tuple[Candidate, tuple[Any, ...]]


@dataclass(frozen=True, eq=False)
class ModelResult:
    """A candidate at its best hyperparameter value.

    Attributes
    ----------
    grid_scores : dict
        The mean score of each hyperparameter value.
    predictions : ndarray
        Out-of-fold values, or one column of probabilities for each class code.
    """

    candidate: Candidate
    param_value: Any
    fold_scores: Array
    grid_scores: dict[Any, float]
    predictions: Array

    @property
    def score(self) -> float:
        return float(self.fold_scores.mean())

    @property
    def standard_error(self) -> float:
        fold_count = len(self.fold_scores)
        if fold_count < 2:
            return np.nan
        return float(self.fold_scores.std(ddof=1) / np.sqrt(fold_count))

    @property
    def title(self) -> str:
        setting = self.candidate.param_format.format(self.param_value)
        return ", ".join(filter(None, [self.candidate.label, setting]))


@dataclass(frozen=True, eq=False)
class Comparison:
    """``folds`` are the scored folds, and ``rows`` the row of each out-of-fold prediction."""

    results: dict[str, ModelResult]
    best_model: str
    rows: Array
    folds: list[int]
    notes: list[str]


def compare_models(experiment: Experiment) -> Generator[float, None, Comparison]:
    """Yield the progress after each task, and return the comparison. Close it to cancel."""
    experiment.check_comparable()
    split, features = experiment.split, FeatureSet(experiment)
    notes = _describe_pooling(features)
    folds = _find_scorable_folds(experiment, notes)
    candidates = _select_candidates(experiment, folds, notes)
    jobs: list[Job] = []
    for candidate in candidates:
        if candidate.name == "neighbours":  # All values of k share one neighbour search.
            jobs.append((candidate, candidate.param_values))
        else:
            jobs += [(candidate, (value,)) for value in candidate.param_values]

    outputs: dict[tuple[str, Any], list[Array]] = {}
    parallel = Parallel(return_as="generator", prefer="threads", batch_size=1)
    tasks = _generate_tasks(experiment, features, folds, jobs)
    with suppress_fit_warnings(), closing(parallel(tasks)) as task_outputs:
        for index, output in enumerate(task_outputs):
            candidate, values = jobs[index % len(jobs)]
            for value, predictions in zip(values, output, strict=True):
                outputs.setdefault((candidate.name, value), []).append(predictions)
            yield (index + 1) / (len(folds) * len(jobs))

    sign = 1 if experiment.metric.greater_is_better else -1
    results = {}
    for candidate in candidates:
        grid = {v: np.concat(outputs.pop((candidate.name, v))) for v in candidate.param_values}
        scores = {
            value: score_folds(experiment, folds, to_metric_input(experiment, predictions))
            for value, predictions in grid.items()
        }
        means = {value: float(scores[value].mean()) for value in grid}
        best_value = max(means, key=lambda value: sign * means[value])
        results[candidate.name] = ModelResult(
            candidate, best_value, scores[best_value], means, grid[best_value]
        )
    best_model = max(list(results)[1:], key=lambda name: sign * results[name].score)
    rows = np.concat([split.rows(fold)[1] for fold in folds])
    return Comparison(results, best_model, rows, folds, notes)


def to_metric_input(experiment: Experiment, predictions: Array) -> Array:
    """Reduce probabilities to the argmax class or the positive class's probability."""
    if predictions.ndim == 1:
        return predictions
    if experiment.metric.input_kind == "class":
        return predictions.argmax(axis=1)
    return predictions[:, experiment.problem.positive_code]


def score_folds(experiment: Experiment, folds: list[int], y_pred: Array) -> Array:
    """Score each fold's part of the concatenated out-of-fold metric input."""
    fold_rows = [experiment.split.rows(fold) for fold in folds]
    parts = np.split(y_pred, np.cumsum([len(validation) for _, validation in fold_rows])[:-1])
    return np.array(
        [
            score_predictions(part, experiment.problem, *rows, experiment.metric).model
            for part, rows in zip(parts, fold_rows, strict=True)
        ]
    )


@contextmanager
def suppress_fit_warnings() -> Iterator[None]:
    """Ignore warnings about values missing from a training fold, and about cancelled tasks."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Found unknown categories|Skipping features without")
        warnings.filterwarnings("ignore", "The number of unique classes is greater")
        warnings.filterwarnings("ignore", r"\d+ tasks (have been|which were)")
        yield


def shuffle_rows(rows: Array, seed: int) -> Array:
    """Permute training rows: ties between neighbours follow an order that a file may sort by."""
    return np.random.default_rng(seed).permutation(rows)


def limit_openmp_threads() -> Any:
    """Use one OpenMP thread, since the thread count decides ties between neighbours."""
    return _get_openmp_pools().limit(limits=1)


@cache
def _get_openmp_pools() -> Any:
    return ThreadpoolController().select(user_api="openmp")


def _select_candidates(
    experiment: Experiment, folds: list[int], notes: list[str]
) -> list[Candidate]:
    spec, split, selected = experiment.spec, experiment.split, []
    train_size = min(len(split.folds[fold][0]) for fold in folds)
    for model in list_candidates(
        spec.is_classification, spec.forest, spec.random_state, train_size
    ):
        max_rows = resource_limits.get_max_rows(model.name)
        if len(split.development) <= max_rows:
            selected.append(model)
        else:
            notes.append(f"{model.label} is skipped: it is too slow above {max_rows:,} rows.")
    return selected


def _generate_tasks(
    experiment: Experiment, features: FeatureSet, folds: list[int], jobs: list[Job]
) -> Iterator[Any]:
    """Preprocess one fold at a time, so that few are in memory at once."""
    problem, split = experiment.problem, experiment.split
    X, y = features.encode_development_rows(), encode_target(problem)[split.development]
    class_count = 0 if problem.classes is None else len(problem.classes.categories)
    preprocessor = features.make_preprocessor(is_encoded=True)
    for fold in folds:
        train, validation = split.folds[fold]
        train = shuffle_rows(train, experiment.spec.random_state)
        # ColumnTransformer makes its own Parallel call. On a shared Dask backend, the end of that
        # call stops the collection of results, and the comparison would deadlock.
        with parallel_config(backend="sequential", n_jobs=1):
            X_train = preprocessor.fit_transform(X[train])
            data = X_train, y[train], preprocessor.transform(X[validation])
        for candidate, values in jobs:
            function = _fit_predict_neighbours if candidate.name == "neighbours" else _fit_predict
            estimators = [candidate.make_estimator(value) for value in values]
            yield delayed(function)(estimators, *data, class_count)


def _fit_predict(
    estimators: list[Any], X: Array, y: Array, X_new: Array, class_count: int
) -> list[Array]:
    return [_predict(estimator.fit(X, y), X_new, class_count) for estimator in estimators]


def _predict(model: Any, X: Array, class_count: int) -> Array:
    if not class_count:
        return model.predict(X)
    probabilities = np.zeros((len(X), class_count))
    probabilities[:, model.classes_] = model.predict_proba(X)
    return probabilities


def _fit_predict_neighbours(
    estimators: list[Any], X: Array, y: Array, X_new: Array, class_count: int
) -> list[Array]:
    """Derive every k from one search. The estimator itself predicts rows with a tie at rank k."""
    outputs = []
    with limit_openmp_threads():
        max_k = min(estimators[-1].n_neighbors + 1, len(X))
        distances, indices = estimators[-1].fit(X, y).kneighbors(X_new, max_k)
        for estimator in estimators:
            k = estimator.n_neighbors
            neighbour_targets = y[indices[:, :k]]
            vote_fractions = [
                (neighbour_targets == code).mean(axis=1) for code in range(class_count)
            ]
            predictions = (
                np.column_stack(vote_fractions) if class_count else neighbour_targets.mean(axis=1)
            )
            is_tied = np.isclose(distances[:, k - 1], distances[:, min(k, max_k - 1)], 1e-9, 1e-7)
            if is_tied.any():
                predictions[is_tied] = _predict(estimator.fit(X, y), X_new[is_tied], class_count)
            outputs.append(predictions)
    return outputs


def _find_scorable_folds(experiment: Experiment, notes: list[str]) -> list[int]:
    folds, reasons, y = [], [], encode_target(experiment.problem)
    for fold in range(len(experiment.split.folds)):
        train, validation = experiment.split.rows(fold)
        try:
            if not np.ptp(y[train]):
                raise UndefinedMetricError("its training rows all have the same target")
            constant = np.zeros_like(y[validation])
            score_predictions(constant, experiment.problem, train, validation, experiment.metric)
            folds.append(fold)
        except UndefinedMetricError as error:
            reasons.append(f"Fold {fold + 1} is not scored: {error}.")
    if not folds:
        raise ValueError(f"No fold can be scored. {reasons[0]} Use fewer folds or another metric.")
    notes += reasons
    return folds


def _describe_pooling(features: FeatureSet) -> list[str]:
    return [
        f"{name!r} has {count(len(levels), 'category', 'categories')} in the development rows: "
        f"the {features.max_categories - 1} most frequent are kept, and the rest count as one."
        for name, levels in features.categories.items()
        if len(levels) > features.max_categories
    ]
