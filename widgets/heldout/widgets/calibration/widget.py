"""The `CalibrationExplorer` widget."""

from typing import Any, Self

import numpy as np
lazy import pandas as pd

from ...explorer import Explorer
from ...scene import Scene
from ...validation import as_binary_scores, predict_binary_scores
from ..classifier_call import build_classifier_call
from ..sampling_design import build_design
from .data import Forecasts
from .model import CalibrationResult, CalibrationState
from .panels import build_scene


class CalibrationExplorer(CalibrationState, Explorer[CalibrationResult]):
    """Compare predicted probabilities with observed rates, and recalibrate them.

    Examples
    --------
    >>> widget = CalibrationExplorer(confidence=3)
    >>> original = widget.result
    >>> widget.repair = "sigmoid"
    >>> widget.result.brier < original.brier, widget.result.roc_auc == original.roc_auc
    (True, True)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_prob: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        times: Any = None,
        **traits: Any,
    ) -> Self:
        """Evaluate the calibration of predicted positive-class probabilities.

        Parameters
        ----------
        y_true, y_prob : array-like
            The true class of each row, and its probability of being positive.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. Intervals and recalibration account for
            ``groups`` and ``times``; without them, they assume independent rows.

        Examples
        --------
        >>> CalibrationExplorer.from_predictions([0, 1], [0.5, 0.5]).result.brier
        0.25
        """
        data = as_binary_scores(y_true, y_prob, pos_label, sample_weight)
        forecasts = Forecasts.from_user_data(data, build_design(y_true, groups, times))
        call = build_classifier_call(
            "from_predictions",
            ["y_true", "y_prob"],
            data.pos_label,
            {"sample_weight": sample_weight, "groups": groups, "times": times},
        )
        return cls.with_data(forecasts, call, **traits)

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
        **traits: Any,
    ) -> Self:
        """Evaluate a fitted classifier's ``predict_proba``, on rows that it was not fitted on.

        Parameters
        ----------
        estimator : classifier
            A fitted classifier or pipeline. It is never modified.
        X, y : array-like
            The features and the true classes.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. Intervals and recalibration account for
            ``groups`` and ``times``; without them, they assume independent rows.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
        >>> CalibrationExplorer.from_estimator(model, [[0.5], [2.5]], [0, 1]).result.roc_auc
        1.0
        """
        data, method = predict_binary_scores(estimator, X, y, pos_label, sample_weight)
        if method != "predict_proba":
            raise TypeError(
                f"Calibration needs probabilities, but estimator is a {type(estimator).__name__}, "
                "which has no predict_proba. Wrap it in CalibratedClassifierCV."
            )
        forecasts = Forecasts.from_user_data(data, build_design(y, groups, times))
        call = build_classifier_call(
            "from_estimator",
            ["estimator", "X", "y"],
            data.pos_label,
            {"sample_weight": sample_weight, "groups": groups, "times": times},
        )
        return cls.with_data(forecasts, call, **traits)

    def table(self) -> pd.DataFrame:
        """Return each non-empty bin's edges, size, mean probability and observed positive rate.

        Examples
        --------
        >>> widget = CalibrationExplorer.from_predictions([0, 1, 1], [0.2, 0.3, 0.9], n_bins=2)
        >>> widget.table()["prob_true"].tolist()
        [0.5, 1.0]
        """
        fields = vars(self.result).items()
        return pd.DataFrame(
            {name: value for name, value in fields if isinstance(value, np.ndarray)}
        )
