"""Validate feature tables and estimators."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import partial
from inspect import ismethod
from itertools import islice
from typing import Any

import numpy as np
lazy from sklearn.base import BaseEstimator, clone
lazy from sklearn.exceptions import NotFittedError
lazy from sklearn.utils.validation import check_is_fitted

from .columns import Array, check_aligned, format_values
from .labels import BinaryScores, as_binary, as_binary_scores

#: An array, a sparse matrix, or a pandas or polars frame.
type FeatureTable = Any


def as_feature_table(X: Any) -> FeatureTable:
    """Return a private copy of the features. Data frames keep their type and column names."""
    if hasattr(X, "tocsr"):
        return X.tocsr(copy=True)
    check_aligned(X=X)
    if hasattr(X, "clone"):
        return X.clone()
    if hasattr(X, "iloc"):
        table = X.copy()
    else:
        table = np.array(X)
        if table.dtype.kind == "U":
            table = np.array(X, dtype=object)  # do not convert numbers to strings
    if table.ndim == 1 and not isinstance(next(iter(table)), str):  # text documents may be 1-D
        raise ValueError(
            "X has one dimension. Pass a table with one row per sample and one column per feature: "
            'X.reshape(-1, 1) for an array, or frame[["column"]].'
        )
    return table


def take_rows(X: FeatureTable, rows: Array) -> FeatureTable:
    """Return the rows at the indices ``rows``, with the same type as ``X``."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def clone_unfitted(estimator: Any) -> Any:
    """Return an unfitted clone, so that the caller's estimator is never changed."""
    _check_is_instance(estimator)
    return _clone_unfitted(estimator, "estimator", safe=True)


def as_param_range(estimator: Any, param_name: str, param_range: Any, max_count: int) -> list[Any]:
    """Check that ``estimator`` has ``param_name``, and return ``param_range`` as a list."""
    names = list(estimator.get_params())
    if param_name not in names:
        matches = [name for name in names if name.endswith(f"__{param_name}")]
        matches = matches or get_close_matches(str(param_name), names)
        fix = f"Did you mean {matches[0]!r}?" if matches else f"It has {format_values(names, 20)}."
        raise ValueError(f"{type(estimator).__name__} has no parameter {param_name!r}. {fix}")
    if isinstance(param_range, str) or not isinstance(param_range, Iterable):
        raise TypeError(
            f"param_range is {param_range!r}. Pass a list of values, such as [1, 2, 4]."
        )
    values = list(islice(param_range, max_count + 1))
    if not values:
        raise ValueError("param_range is empty. Pass a list of values, such as [1, 2, 4].")
    if len(values) > max_count:
        raise ValueError(f"param_range has over {max_count} values. Pass a coarser grid.")
    _clone_unfitted(values, "param_range", safe=False)
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def set_default_seeds(model: Any, seed: int) -> Any:
    """Set each ``random_state`` that is None, in estimators and splitters at any depth.

    ``model`` is modified in place and returned, so pass a clone or a deep copy.
    """
    for component in _iterate_components(model):
        if _get_parameters(component).get("random_state", seed) is not None:
            continue
        if hasattr(component, "set_params"):
            component.set_params(random_state=seed)
        else:
            component.random_state = seed
    return model


def predict_binary_scores(
    estimator: Any,
    X: Any,
    y: Any,
    pos_label: Any = None,
    sample_weight: Any = None,
    response_method: str = "auto",
) -> tuple[BinaryScores, str]:
    """Score rows with a fitted classifier; also return the name of the method that was used."""
    _check_is_instance(estimator)
    class_name = type(estimator).__name__
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        raise ValueError(
            f"This {class_name} is not fitted. Fit it on training rows, and pass other rows as X."
        ) from None
    methods = ["predict_proba", "decision_function"]
    if response_method not in ["auto", *methods]:
        raise ValueError(
            f"response_method is {response_method!r}. "
            f"Pass one of {format_values(['auto', *methods])}."
        )
    candidates = methods if response_method == "auto" else [response_method]
    method = next((name for name in candidates if hasattr(estimator, name)), None)
    if method is None or not hasattr(estimator, "classes_"):
        raise TypeError(
            f"{class_name} gives no class scores. Pass a classifier with {' or '.join(candidates)}."
        )

    check_aligned(X=X, y=y, sample_weight=sample_weight)
    _, pos_label, neg_label = as_binary(y, pos_label, "y")
    classes = np.asarray(estimator.classes_).tolist()
    for label in (pos_label, neg_label):
        if label is not None and label not in classes:
            raise ValueError(
                f"estimator was fitted on the classes {format_values(classes, 10)}, "
                f"and not {label!r}. Pass y and pos_label with those labels."
            )
    column = classes.index(pos_label)
    scores = predict_class_scores(estimator, method, X)
    # A 1-D decision function is the margin of classes_[1].
    score = scores[:, column] if scores.ndim == 2 else scores if column else -scores
    return as_binary_scores(y, score, pos_label, sample_weight), method


def predict_class_scores(estimator: Any, method: str, X: Any) -> Array:
    """Return the output of ``method`` on ``X``; raise if it has one-vs-one columns."""
    if method == "decision_function" and len(estimator.classes_) > 2:
        fitted = getattr(estimator, "best_estimator_", estimator)
        for name, value in getattr(fitted, "get_params", dict)().items():
            if name.endswith("decision_function_shape") and value == "ovo":
                raise ValueError(f"{name}='ovo' scores pairs of classes. Set it to 'ovr'.")
    return np.asarray(getattr(estimator, method)(X))


def _clone_unfitted(value: Any, name: str, *, safe: bool) -> Any:
    """Clone ``value``; raise if any estimator in the clone keeps its fitted state."""
    cloned = clone(value, safe=safe)
    originals = {id(component) for component in _iterate_components(value)}
    for component in _iterate_components(cloned):
        # clone deep-copies the estimator behind a bound method, with its fitted state.
        owner = component.__self__ if ismethod(component) else component
        if isinstance(owner, type) or not hasattr(owner, "fit"):
            continue
        default_clone = BaseEstimator.__sklearn_clone__
        has_custom_clone = getattr(type(owner), "__sklearn_clone__", default_clone) != default_clone
        may_keep_state = has_custom_clone or owner is not component
        if id(owner) in originals or (may_keep_state and _has_fitted_state(owner)):
            raise ValueError(
                f"{name} contains a {type(owner).__name__} that cloning does not reset, so it may "
                "already have been fitted on the validation and test rows. Pass an unfitted "
                "estimator in its place. If it is a transformer that was fitted on other data, "
                "apply it to X first."
            )
    return cloned


def _has_fitted_state(estimator: Any) -> bool:
    if hasattr(estimator, "__sklearn_is_fitted__"):
        return bool(estimator.__sklearn_is_fitted__())
    return any(
        name.endswith("_") and not name.startswith("__") and value is not None
        for name, value in getattr(estimator, "__dict__", {}).items()
    )


def _get_parameters(value: Any) -> dict[str, Any]:
    """Return an estimator's parameters or a splitter's attributes; nothing for other values."""
    if isinstance(value, type):
        return {}
    if hasattr(value, "get_params"):
        return value.get_params()
    return getattr(value, "__dict__", {}) if hasattr(value, "split") else {}


def _iterate_components(root: Any) -> Iterator[Any]:
    """Yield ``root`` and each object nested in its parameters, through any containers."""
    pending, visited = [root], {}
    while pending:
        value = pending.pop()
        if isinstance(value, str | int | float | None) or id(value) in visited:
            continue
        visited[id(value)] = value  # the reference prevents reuse of the id
        if isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list | tuple | set | frozenset):
            pending += value
        elif isinstance(value, partial):
            pending += [value.func, value.args, value.keywords]
        else:
            yield value
            pending += _get_parameters(value).values()


def _check_is_instance(estimator: Any) -> None:
    if isinstance(estimator, type):
        raise TypeError(f"estimator must be an instance, not its class: {estimator.__name__}().")
    if not hasattr(estimator, "fit"):
        raise TypeError(
            f"estimator is of type {type(estimator).__name__}. Pass a scikit-learn estimator."
        )
