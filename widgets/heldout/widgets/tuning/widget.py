"""The `TuningExplorer` widget."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, Variable
from ...scene import Scene
from ...stats.scoring import infer_is_classifier
from ...validation.problem import as_problem
from .data import create_candidates, create_search
from .model import TuningResult, TuningState
from .panels import build_scene


class TuningExplorer(TuningState, Explorer[TuningResult]):
    """Choose a model by cross-validation. The test set is scored only when a choice is locked.

    Examples
    --------
    >>> widget = TuningExplorer()
    >>> widget.result.test_scores
    ()
    >>> widget.choice = widget.result.best
    >>> widget.lock()
    >>> len(widget.result.test_scores)
    1
    """

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        param_name: str,
        param_range: Iterable[Any],
        rivals: Mapping[str, Any] | None = None,
        groups: Any = None,
        times: Any = None,
        scoring: str | None = None,
        pos_label: Any = None,
        strategy: Any = None,
        test_size: float = 0.2,
        n_splits: int = 5,
        gap: int = 0,
        random_state: int = 0,
        **traits: Any,
    ) -> Self:
        """Tune one hyperparameter of your estimator, and compare it with other models.

        Pass all of your rows. They are split once, as `SplitVisualiser` splits them, and the
        split cannot be changed afterwards.

        Parameters
        ----------
        estimator : scikit-learn estimator
            The model to tune. Only clones are fitted.
        X : array-like, DataFrame or sparse matrix of shape (n_samples, n_features)
            The features.
        y : array-like of shape (n_samples,)
            The target: class labels or numbers.
        param_name : str
            The hyperparameter to vary, as in ``validation_curve``.
        param_range : iterable
            Its values, in the order in which to draw them. With ``rivals``, at most 200.
        rivals : mapping of str to estimator, optional
            Other models to compare, by name.
        groups : array-like of shape (n_samples,), optional
            The person or site that each row belongs to.
        times : array-like of shape (n_samples,), optional
            The time of each row, as numbers or dates.
        scoring : str, optional
            The metric's name. The default is ROC AUC for two classes, accuracy for more, and
            mean absolute error for regression.
        pos_label : label, optional
            The positive class. It is inferred only from 0/1, -1/1 and boolean labels.
        strategy : str or scikit-learn splitter, optional
            How rows are held out. The default is the first that the data allow of "group_time",
            "stratified_group", "group", "time", "stratified" and "random".
        test_size : float, default=0.2
            The test set's fraction of the rows in use, or of the groups in a split by group alone.
        n_splits : int, default=5
            The number of folds; 1 gives one validation set.
        gap : int, default=0
            In a split by time, the number of distinct times excluded before each validation set.
        random_state : int, default=0
            The random seed of the test set and the folds.

        Examples
        --------
        >>> import numpy as np
        >>> from sklearn.linear_model import Ridge
        >>> X = np.random.default_rng(0).normal(size=(60, 2))
        >>> widget = TuningExplorer.from_estimator(
        ...     Ridge(), X, X.sum(axis=1), param_name="alpha", param_range=[100, 1]
        ... )
        >>> widget.result.names[widget.result.best]
        'alpha = 1'
        """
        candidates = create_candidates(estimator, param_name, param_range, rivals or {})
        problem = as_problem(
            X,
            y,
            groups=groups,
            times=times,
            pos_label=pos_label,
            is_classification=infer_is_classifier(estimator),
        )
        split_options = {
            "test_size": test_size,
            "n_splits": n_splits,
            "gap": gap,
            "random_state": random_state,
        }
        search = create_search(problem, candidates, scoring, strategy, **split_options)

        variables = {"param_range": param_range, "rivals": rivals, "groups": groups, "times": times}
        literals = {"scoring": scoring, "pos_label": pos_label, **split_options}
        if isinstance(strategy, str):
            literals["strategy"] = strategy
        else:
            variables["strategy"] = strategy
        # One mapping, because ConstructorCall would write the variables before param_name.
        keywords = {
            "param_name": param_name,
            **{name: Variable(name) for name, value in variables.items() if value is not None},
            **literals,
        }
        call = ConstructorCall("from_estimator", ["estimator", "X", "y"], literals=keywords)
        return cls.with_data(search, call, **traits)

    def draw(self) -> Scene:
        return build_scene(self)

    def lock(self) -> None:
        """Refit the selected candidate on all development rows, and score it on the test set.

        Examples
        --------
        >>> widget = TuningExplorer(choice=2)
        >>> widget.lock()
        >>> widget.looks
        (2,)
        """
        self.looks = (*self.looks, self.choice)

    def table(self) -> pd.DataFrame:
        """Return a row for each candidate. ``test`` is NaN for those that were never locked.

        Examples
        --------
        >>> list(TuningExplorer().table())
        ['name', 'training', 'validation', 'spread', 'test']
        """
        result = self.result
        columns = {name: getattr(result, name) for name in ("training", "validation", "spread")}
        table = pd.DataFrame({"name": result.names, **columns})
        return table.assign(test=pd.Series(result.test_scores, result.looks, float))
