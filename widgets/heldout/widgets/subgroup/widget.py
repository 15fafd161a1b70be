"""The `SubgroupAudit` widget."""

from typing import Any, Self

lazy import pandas as pd

from ...explorer import Explorer
from ...scene import Scene
from ...validation import as_binary_scores, check_aligned
from ...validation.thresholds import predict_scores_and_threshold
from ..classifier_call import build_classifier_call
from ..sampling_design import build_design
from .data import Cohort
from .model import SubgroupState
from .model.rates import SubgroupResult
from .panels import build_scene

DEFAULT_MAX_GROUPS = 50


class SubgroupAudit(SubgroupState, Explorer[SubgroupResult]):
    """Compare a classifier's errors between groups, under one threshold or one for each.

    Examples
    --------
    >>> result = SubgroupAudit(policy="recall", target=0.75).result
    >>> result.group, result.recall
    (('Full-time', 'Part-time'), array([0.75, 0.75]))
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_score: Any,
        groups: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        clusters: Any = None,
        times: Any = None,
        max_groups: int = DEFAULT_MAX_GROUPS,
        **traits: Any,
    ) -> Self:
        """Audit probabilities or margins.

        Parameters
        ----------
        y_true, y_score : array-like
            The true class and the score of each row.
        groups : array-like
            The subgroup of each row.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        clusters : array-like, optional
            The person or site of each row, where several rows share one.
        times : array-like, optional
            The date or number that orders each row in time. The intervals allow for
            ``clusters`` and ``times``; without them, they assume independent rows.
        max_groups : int, default=50
            The maximum number of subgroups to compare. Beyond it, the smallest are pooled.

        Examples
        --------
        >>> SubgroupAudit.from_predictions([1, 1], [0.9, 0.2], ["a", "b"]).result.recall
        array([1., 0.])
        """
        data = as_binary_scores(y_true, y_score, pos_label, sample_weight)
        check_aligned(y_true=y_true, y_score=y_score, groups=groups, sample_weight=sample_weight)
        design = build_design(y_true, clusters, times, "clusters")
        cohort = Cohort.from_user_data(data, groups, design, max_groups)
        call = build_classifier_call(
            "from_predictions",
            ["y_true", "y_score", "groups"],
            data.pos_label,
            {"sample_weight": sample_weight, "clusters": clusters, "times": times},
            max_groups=None if max_groups == DEFAULT_MAX_GROUPS else max_groups,
        )
        return cls.with_data(cohort, call, **traits)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        groups: Any,
        *,
        pos_label: Any = None,
        sample_weight: Any = None,
        clusters: Any = None,
        times: Any = None,
        response_method: str = "auto",
        max_groups: int = DEFAULT_MAX_GROUPS,
        **traits: Any,
    ) -> Self:
        """Audit a fitted classifier, on rows that it was not fitted on.

        A ``FixedThresholdClassifier`` or ``TunedThresholdClassifierCV`` supplies the defaults of
        ``threshold``, ``pos_label`` and ``response_method``.

        Parameters
        ----------
        estimator : classifier
            A fitted classifier or pipeline. It is never modified.
        X, y : array-like
            The features and the true classes.
        groups : array-like
            The subgroup of each row.
        pos_label : label, optional
            The positive class. Required unless the labels are 0/1, -1/1 or boolean.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        clusters : array-like, optional
            The person or site of each row, where several rows share one.
        times : array-like, optional
            The date or number that orders each row in time. The intervals allow for
            ``clusters`` and ``times``; without them, they assume independent rows.
        response_method : {"auto", "predict_proba", "decision_function"}
            The method that gives the scores.
        max_groups : int, default=50
            The maximum number of subgroups to compare. Beyond it, the smallest are pooled.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
        >>> SubgroupAudit.from_estimator(model, [[3], [0]], [1, 1], ["a", "b"]).result.recall
        array([1., 0.])
        """
        check_aligned(X=X, y=y, groups=groups, sample_weight=sample_weight)
        data, method, model_threshold = predict_scores_and_threshold(
            estimator, X, y, pos_label, sample_weight, response_method
        )
        cohort = Cohort.from_user_data(
            data,
            groups,
            build_design(y, clusters, times, "clusters"),
            max_groups,
            is_margin=method == "decision_function",
            model_threshold=model_threshold,
        )
        call = build_classifier_call(
            "from_estimator",
            ["estimator", "X", "y", "groups"],
            data.pos_label,
            {"sample_weight": sample_weight, "clusters": clusters, "times": times},
            response_method=None if response_method == "auto" else method,
            max_groups=None if max_groups == DEFAULT_MAX_GROUPS else max_groups,
        )
        return cls.with_data(cohort, call, **traits)

    def table(self) -> pd.DataFrame:
        """Return a row for each group, with each interval's bounds as ``_low`` and ``_high``.

        Examples
        --------
        >>> list(SubgroupAudit().table().filter(like="recall"))
        ['recall', 'recall_low', 'recall_high']
        """
        columns = {}
        for name, values in vars(self.result).items():
            if name.endswith("_interval"):
                rate = name.removesuffix("_interval")
                columns[f"{rate}_low"], columns[f"{rate}_high"] = values.T
            else:
                columns[name] = values
        return pd.DataFrame(columns)
