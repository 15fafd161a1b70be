"""The `SplitVisualiser` widget."""

from copy import deepcopy
from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, replace_traits
from ...scene import Scene
from ...stats.scoring import choose_metric, infer_is_classifier
from ...validation import clone_unfitted
from ...validation.problem import as_problem
from .data import wrap_user_data
from .model.state import SplitResult, SplitState, get_audit, get_data, score_strategies
from .panels import build_scene


class SplitVisualiser(SplitState, Explorer[SplitResult]):
    """Split rows into training, validation and test sets, and audit the split for leakage.

    Examples
    --------
    >>> widget = SplitVisualiser(story="people", strategy="random")
    >>> widget.result.faults[0][:23]
    'Fold 1 shares 20 people'
    >>> widget.strategy = "stratified_group"
    >>> widget.result.faults
    ()
    """

    def __init__(self, **keywords: Any) -> None:
        if _is_splitter(keywords.get("strategy")):
            self._splitter = deepcopy(keywords["strategy"])
            keywords["strategy"] = "custom"
        super().__init__(**keywords)

    @classmethod
    def from_data(
        cls,
        X: Any,
        y: Any = None,
        *,
        groups: Any = None,
        times: Any = None,
        estimator: Any = None,
        scoring: str | None = None,
        pos_label: Any = None,
        **traits: Any,
    ) -> Self:
        """Split your own rows. The default strategy respects ``groups`` and ``times``.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix of shape (n_samples, n_features)
            The features.
        y : array-like of shape (n_samples,), optional
            The target: class labels or numbers.
        groups : array-like of shape (n_samples,), optional
            The person or site that each row belongs to.
        times : array-like of shape (n_samples,), optional
            The time of each row, as numbers or dates.
        estimator : scikit-learn estimator, optional
            The model to score. A clone is fitted on each fold.
        scoring : str, optional
            The metric's name. The default is ROC AUC for two classes, accuracy for more, and
            mean absolute error for regression.
        pos_label : label, optional
            The positive class. It is inferred only from 0/1, -1/1 and boolean labels.

        Examples
        --------
        >>> days = [1, 1, 1, 2, 2, 3, 3, 3, 3]
        >>> widget = SplitVisualiser.from_data([[0]] * 9, times=days, test_size=0, n_splits=2)
        >>> [validation_rows.tolist() for _, validation_rows in widget.result.folds]
        [[3, 4], [5, 6, 7, 8]]
        """
        if estimator is not None:
            estimator = clone_unfitted(estimator)
        elif scoring is not None:
            raise ValueError(f"scoring={scoring!r} needs a model to score. Pass estimator too.")
        problem = as_problem(
            X,
            y,
            groups=groups,
            times=times,
            pos_label=pos_label,
            is_classification=infer_is_classifier(estimator),
        )
        metric = None if estimator is None else choose_metric(problem, estimator, scoring)
        call = ConstructorCall(
            "from_data",
            ["X"] if y is None else ["X", "y"],
            variables={"groups": groups, "times": times, "estimator": estimator},
            literals={"scoring": scoring, "pos_label": pos_label},
        )
        return cls.with_data(wrap_user_data(problem, estimator, metric), call, **traits)

    def draw(self) -> Scene:
        return build_scene(self)

    def update(self, **changes: Any) -> None:
        """Set several traits at once. If any value is rejected, nothing changes.

        Parameters
        ----------
        **changes
            The new value of each trait, by name. ``strategy`` may be a scikit-learn splitter.

        Examples
        --------
        >>> from sklearn.model_selection import KFold
        >>> widget = SplitVisualiser(story="rare")
        >>> widget.update(strategy=KFold(3), fold=2)
        >>> widget.to_python()
        "ho.SplitVisualiser(fold=2, strategy=splitter, story='rare')"
        """
        if _is_splitter(changes.get("strategy")):
            attributes = {"_splitter": deepcopy(changes["strategy"])}
            self.replace_attributes(attributes, **{"fold": 0, **changes, "strategy": "custom"})
        else:
            super().update(**changes)

    def table(self) -> pd.DataFrame:
        """Return a row for each fold: its sizes, its leak counts and, with an estimator, its score.

        Examples
        --------
        >>> SplitVisualiser(strategy="group", n_splits=4).table().n_validation.tolist()
        [80, 80, 80, 80]
        """
        state = replace_traits(self)
        result = state.result
        records = [
            {
                "fold": fold,
                "n_train": boundary.train_count,
                "n_validation": boundary.held_out_count,
                "shared_groups": boundary.shared_group_count,
                "later_training_rows": boundary.later_row_count,
            }
            for fold, boundary in enumerate(get_audit(state).folds)
        ]
        scores = {"score": result.scores, "baseline": result.baselines} if result.metric else {}
        return pd.DataFrame(records).assign(**scores)

    def comparison(self) -> pd.DataFrame:
        """Return a row for each strategy and repeat, with its mean validation score.

        Examples
        --------
        >>> SplitVisualiser(story="rare", n_repeats=2).comparison().strategy.tolist()
        ['random', 'random', 'stratified', 'stratified']
        """
        state = replace_traits(self)
        if get_data(state).metric is None:
            raise ValueError("comparison() needs a model to score. Pass estimator= to from_data.")
        records = [
            (result.strategy, repeat, score.model, score.baseline)
            for result in score_strategies(state)
            for repeat, score in enumerate(result.scores)
        ]
        return pd.DataFrame(records, columns=["strategy", "repeat", "score", "baseline"])


def _is_splitter(strategy: Any) -> bool:
    return hasattr(strategy, "split") and not isinstance(strategy, str)
