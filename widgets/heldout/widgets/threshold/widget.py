"""The `ThresholdExplorer` widget."""

import copy
from typing import Any, Self

import numpy as np
lazy import pandas as pd
lazy from sklearn.frozen import FrozenEstimator
lazy from sklearn.model_selection import FixedThresholdClassifier

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from ...stats.confusion import flag_rows
from ...stats.threshold import ThresholdResult, evaluate_threshold
from ...validation import Array, as_binary_scores
from ...validation.thresholds import predict_scores_and_threshold
from ..classifier_call import build_classifier_call
from ..sampling_design import build_design
from .data import Classifier, ScoredCases
from .model import ThresholdState, get_cases
from .panels import build_scene


class ThresholdExplorer(ThresholdState, Explorer[ThresholdResult]):
    """Drag a classifier's decision threshold, and see its confusion matrix and rates change.

    Examples
    --------
    >>> widget = ThresholdExplorer(story="churn")
    >>> widget.min_recall = 0.8
    >>> widget.goal, widget.result.recall
    ('recall', 0.8)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_score: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        times: Any = None,
        **traits: Any,
    ) -> Self:
        """Create the widget from true labels and predicted probabilities or margins.

        Parameters
        ----------
        y_true, y_score : array-like
            The true class and the score of each row.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            The person or site of each row, where several rows share one.
        times : array-like, optional
            The date or number that orders each row in time. The intervals allow for
            ``groups`` and ``times``; without them, they assume independent rows.

        Examples
        --------
        >>> ThresholdExplorer.from_predictions([1, 1, 0], [0.8, 0.4, 0.1]).result.recall
        0.5
        """
        data = as_binary_scores(y_true, y_score, pos_label, sample_weight)
        cases = ScoredCases.from_user_data(data, build_design(y_true, groups, times))
        call = build_classifier_call(
            "from_predictions",
            ["y_true", "y_score"],
            data.pos_label,
            {"sample_weight": sample_weight, "groups": groups, "times": times},
        )
        return cls.with_data(cases, call, **traits)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        times: Any = None,
        response_method: str = "auto",
        **traits: Any,
    ) -> Self:
        """Explore a fitted classifier's scores, on rows that it was not fitted on.

        A ``FixedThresholdClassifier`` or ``TunedThresholdClassifierCV`` supplies the defaults of
        ``threshold``, ``pos_label`` and ``response_method``.

        Parameters
        ----------
        estimator : classifier
            A fitted classifier or pipeline. It is copied, and never modified.
        X, y : array-like
            The features and the true classes.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            The person or site of each row, where several rows share one.
        times : array-like, optional
            The date or number that orders each row in time. The intervals allow for
            ``groups`` and ``times``; without them, they assume independent rows.
        response_method : {"auto", "predict_proba", "decision_function"}
            The method that gives the scores.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
        >>> ThresholdExplorer.from_estimator(model, [[0.5], [2.5]], [0, 1]).result.accuracy
        1.0
        """
        data, method, threshold = predict_scores_and_threshold(
            estimator, X, y, pos_label, sample_weight, response_method
        )
        classifier = Classifier(copy.deepcopy(estimator), method, threshold)
        cases = ScoredCases.from_user_data(data, build_design(y, groups, times), classifier)
        call = build_classifier_call(
            "from_estimator",
            ["estimator", "X", "y"],
            data.pos_label,
            {"sample_weight": sample_weight, "groups": groups, "times": times},
            response_method=None if response_method == "auto" else method,
        )
        return cls.with_data(cases, call, **traits)

    def rows(self, cell: str) -> Array:
        """Return the indices of the rows in one cell of the confusion matrix.

        Parameters
        ----------
        cell : {"tp", "fp", "fn", "tn"}
            The true positives, false positives, false negatives or true negatives.

        Examples
        --------
        >>> ThresholdExplorer.from_predictions([1, 1, 0], [0.8, 0.4, 0.1]).rows("fn")
        array([1])
        """
        if cell not in ("tp", "fp", "fn", "tn"):
            raise ValueError(f"cell must be 'tp', 'fp', 'fn' or 'tn', not {cell!r}.")
        state = replace_traits(self)
        cases = get_cases(state)
        is_flagged, is_positive = cell in ("tp", "fp"), cell in ("tp", "fn")
        flagged = flag_rows(cases.scores, state.threshold)
        return np.flatnonzero((flagged == is_flagged) & (cases.positive == is_positive))

    def to_classifier(self) -> FixedThresholdClassifier:
        """Return a fitted classifier whose ``predict`` applies the current threshold.

        The widget must come from `from_estimator`, with an estimator of two classes.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
        >>> widget = ThresholdExplorer.from_estimator(LogisticRegression().fit(X, y), X, y)
        >>> widget.capacity = 1
        >>> widget.to_classifier().predict(X)
        array([0, 0, 0, 1])
        """
        state = replace_traits(self)
        cases = get_cases(state)
        if cases.classifier is None:
            raise ValueError("This widget has no estimator. Create it with from_estimator.")
        estimator = cases.classifier.estimator
        if len(estimator.classes_) != 2:
            raise ValueError(
                "FixedThresholdClassifier takes two classes, but the estimator has "
                f"{len(estimator.classes_)}. Fit it on y == pos_label."
            )
        wrapper = FixedThresholdClassifier(
            FrozenEstimator(copy.deepcopy(estimator)),
            threshold=state.threshold,
            pos_label=cases.pos_label,
            response_method=cases.response_method,
        )
        # The estimator is frozen, so this only marks the wrapper as fitted.
        return wrapper.fit(np.zeros((2, 1)), estimator.classes_)

    def table(self) -> pd.DataFrame:
        """Return the counts and rates at the current threshold and at each stop of the handle.

        Examples
        --------
        >>> table = ThresholdExplorer.from_predictions([1, 1, 0], [0.8, 0.4, 0.1]).table()
        >>> table.set_index("threshold").loc[0.3, ["tp", "fp"]].tolist()
        [2, 0]
        """
        state = replace_traits(self)
        cases = get_cases(state)
        thresholds = sorted({*cases.scale.stops, state.threshold})
        records = [vars(evaluate_threshold(cases.ranking, threshold)) for threshold in thresholds]
        return pd.DataFrame(records).loc[:, "threshold":"accuracy"]
