"""The decision threshold of a fitted classifier, on the scale of the scores that are shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from sklearn.frozen import FrozenEstimator
lazy from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
lazy from sklearn.pipeline import Pipeline

from .columns import Array
from .estimators import predict_binary_scores
from .labels import BinaryScores


@dataclass(frozen=True)
class DecisionThreshold:
    """``predict`` returns ``pos_label`` where ``response_method`` gives at least ``threshold``.

    A ``pos_label`` of None means ``classes_[1]``, as in scikit-learn.
    """

    threshold: float
    pos_label: Any
    response_method: str


def get_decision_threshold(estimator: Any) -> DecisionThreshold | None:
    """Return the threshold of a fitted threshold classifier, or None for any other estimator.

    The classifier may be nested in pipelines, fitted searches and ``FrozenEstimator``.
    """
    if isinstance(estimator, FrozenEstimator):
        return get_decision_threshold(estimator.estimator)
    if isinstance(estimator, Pipeline):
        return get_decision_threshold(estimator[-1])
    if hasattr(estimator, "best_estimator_"):
        return get_decision_threshold(estimator.best_estimator_)
    if isinstance(estimator, FixedThresholdClassifier):
        threshold, pos_label = estimator.threshold, estimator.pos_label
    elif isinstance(estimator, TunedThresholdClassifierCV) and hasattr(estimator, "estimator_"):
        # The positive label is the scorer's, and scikit-learn has no public accessor for it.
        threshold, pos_label = estimator.best_threshold_, estimator._curve_scorer._get_pos_label()
    else:
        return None
    method = estimator.response_method
    if method == "auto":
        method = "predict_proba" if hasattr(estimator, "predict_proba") else "decision_function"
    if threshold == "auto":
        threshold = 0.5 if method == "predict_proba" else 0.0
    return DecisionThreshold(float(threshold), pos_label, method)


def predict_scores_and_threshold(
    estimator: Any, X: Any, y: Any, pos_label: Any, sample_weight: Any, response_method: str
) -> tuple[BinaryScores, str, float | None]:
    """Return the scores, the method that gave them, and the threshold that ``predict`` applies.

    A threshold classifier supplies the defaults of ``pos_label`` and ``response_method``. For any
    other estimator the threshold is None.
    """
    decision = get_decision_threshold(estimator)
    if decision is not None:
        pos_label = decision.pos_label if pos_label is None else pos_label
        response_method = decision.response_method if response_method == "auto" else response_method
    binary_scores, method = predict_binary_scores(
        estimator, X, y, pos_label, sample_weight, response_method
    )
    if decision is None:
        return binary_scores, method, None
    model_label = estimator.classes_[1] if decision.pos_label is None else decision.pos_label
    if (binary_scores.pos_label, method) == (model_label, decision.response_method):
        return binary_scores, method, decision.threshold

    # The scores are for the other class or on another scale, so the threshold is converted.
    default_threshold = 0.5 if method == "predict_proba" else 0.0
    mirrored_threshold = round(2 * default_threshold - decision.threshold, 15)
    preferred = mirrored_threshold if method == decision.response_method else default_threshold
    flagged = np.asarray(estimator.predict(X)) == binary_scores.pos_label
    threshold = _find_separating_threshold(binary_scores.score, flagged, preferred)
    if threshold is None:
        raise ValueError(
            f"No threshold on response_method={method!r} reproduces the estimator's predictions, "
            f"which use {decision.response_method!r}. Pass response_method='auto'."
        )
    return binary_scores, method, threshold


def _find_separating_threshold(scores: Array, flagged: Array, preferred: float) -> float | None:
    """Return a threshold near ``preferred`` with ``(scores >= threshold) == flagged``, if any."""
    highest_unflagged = scores[~flagged].max(initial=-np.inf)
    lowest_flagged = scores[flagged].min(initial=np.inf)
    if highest_unflagged >= lowest_flagged:
        return None
    if preferred <= highest_unflagged:
        preferred = float(highest_unflagged) + 1e-6 * max(1.0, abs(float(highest_unflagged)))
    return min(preferred, float(lowest_flagged))
