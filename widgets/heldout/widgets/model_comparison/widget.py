"""The `ModelComparison` widget."""

from itertools import combinations
from numbers import Integral
from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, Variable, replace_traits
from ...scene import Scene
from ...validation import Array
from .data.holdout import validate_test_set
from .data.predictions import as_display_labels
from .model import (
    ComparisonResult,
    ComparisonState,
    find_winning_rows,
    get_comparer,
    get_predictions,
)
from .panels import build_scene
lazy from .data.cross_validation import cross_validate_models


class ModelComparison(ComparisonState, Explorer[ComparisonResult]):
    """Compare models on the same rows, and see whether their difference is more than noise.

    Examples
    --------
    >>> ModelComparison(test_size=5_000).result.verdict
    'better'
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        predictions: Any,
        *,
        scoring: str | None = None,
        pos_label: Any = None,
        groups: Any = None,
        times: Any = None,
        title: str | None = None,
        noun: str | tuple[str, str] | None = None,
        **traits: Any,
    ) -> Self:
        """Compare the predictions of 2 to 10 fitted models for the same test rows.

        Parameters
        ----------
        y_true : array-like
            The true class or value of each row.
        predictions : dict or DataFrame
            One column for each model, by name: classes, scores of the positive class, or values.
        scoring : str, optional
            "accuracy", "balanced_accuracy", "roc_auc", "average_precision", "brier", "mae",
            "rmse" or "r2", or scikit-learn's name for one of them. By default, accuracy for
            classes, ROC AUC for scores and mean absolute error for values.
        pos_label : label, optional
            The class that scores refer to. Required unless the labels are 0/1, -1/1 or boolean.
        groups : array-like, optional
            The person or site of each row, where several rows share one.
        times : array-like, optional
            The date or number that orders each row in time. The intervals allow for
            ``groups`` and ``times``; without them, they assume independent rows.
        title : str, optional
            The widget's title.
        noun : str or (str, str), optional
            The word for a row, such as "patient", or its singular and plural.

        Examples
        --------
        >>> y_true = [0, 1] * 20
        >>> predictions = {"exact": y_true, "constant": [0] * 40}
        >>> result = ModelComparison.from_predictions(y_true, predictions).result
        >>> result.difference, result.verdict
        (0.5, 'better')
        """
        data = validate_test_set(
            y_true,
            predictions,
            scoring=scoring,
            pos_label=pos_label,
            groups=groups,
            times=times,
            labels=as_display_labels(title, noun),
        )
        call = ConstructorCall(
            "from_predictions",
            ["y_true", "predictions"],
            variables={"groups": groups, "times": times},
            literals={"scoring": scoring, "pos_label": pos_label, "title": title, "noun": noun},
        )
        return cls.with_data(data, call, **traits)

    @classmethod
    def from_estimators(
        cls,
        estimators: Any,
        X: Any,
        y: Any,
        *,
        cv: Any = 5,
        scoring: str | None = None,
        pos_label: Any = None,
        groups: Any = None,
        n_jobs: int | None = None,
        title: str | None = None,
        noun: str | tuple[str, str] | None = None,
        **traits: Any,
    ) -> Self:
        """Cross-validate 2 to 10 estimators on the same folds, and compare them.

        Parameters
        ----------
        estimators : dict
            Classifiers or regressors, by name. They are cloned, and never modified.
        X, y : array-like
            The features and the target.
        cv : int, splitter or iterable of (train, validation) indices, default=5
            As in ``cross_validate``. With ``groups``, an integer keeps each group in one fold.
        scoring : str, optional
            As in `from_predictions`. By default, ROC AUC for two classes, accuracy for more,
            and mean absolute error for regression.
        pos_label : label, optional
            The positive class, for the metrics that need one.
        groups : array-like, optional
            The person or site of each row, where several rows share one.
        n_jobs : int, optional
            The number of folds to fit in parallel.
        title : str, optional
            The widget's title.
        noun : str or (str, str), optional
            The word for a row, such as "patient", or its singular and plural.

        Examples
        --------
        >>> from sklearn.datasets import load_diabetes
        >>> from sklearn.dummy import DummyRegressor
        >>> from sklearn.linear_model import LinearRegression
        >>> X, y = load_diabetes(return_X_y=True)
        >>> estimators = {"linear": LinearRegression(), "mean": DummyRegressor()}
        >>> ModelComparison.from_estimators(estimators, X, y).result.verdict
        'better'
        """
        data = cross_validate_models(
            estimators,
            X,
            y,
            cv=cv,
            scoring=scoring,
            pos_label=pos_label,
            groups=groups,
            n_jobs=n_jobs,
            labels=as_display_labels(title, noun),
        )
        call = ConstructorCall(
            "from_estimators",
            ["estimators", "X", "y"],
            literals={
                "cv": cv if isinstance(cv, Integral | None) else Variable("cv"),
                "scoring": scoring,
                "pos_label": pos_label,
                "n_jobs": n_jobs,
                "title": title,
                "noun": noun,
            },
            variables={"groups": groups},
        )
        return cls.with_data(data, call, **traits)

    def rows(self, model: str) -> Array:
        """Return the indices of the rows that only one model of the pair gets right.

        For regression, these are the rows on which it has the smaller absolute error.

        Parameters
        ----------
        model : str
            The value of ``first`` or of ``second``.

        Examples
        --------
        >>> predictions = {"a": [1, 0, 0], "b": [1, 1, 1]}
        >>> ModelComparison.from_predictions([1, 0, 1], predictions).rows("a")
        array([1])
        """
        state, name = replace_traits(self), str(model)
        if name not in (state.first, state.second):
            raise ValueError(
                f"model must be {state.first!r} or {state.second!r}, the chosen pair, not "
                f"{model!r}. Set first or second to choose another pair."
            )
        other = state.second if name == state.first else state.first
        return find_winning_rows(get_predictions(state), name, other)

    def table(self) -> pd.DataFrame:
        """Return the scores, the difference, its interval and the verdict of every pair.

        Examples
        --------
        >>> ModelComparison(test_size=5_000).table()[["first", "second", "verdict"]].values.tolist()
        [['Model A', 'Model B', 'better']]
        """
        comparer = get_comparer(replace_traits(self))
        records = []
        for first, second in combinations(comparer.predictions.outputs, 2):
            comparison = comparer.compare(first, second)
            records.append(
                {
                    "first": first,
                    "second": second,
                    "first_score": comparer.estimate_score(first).value,
                    "second_score": comparer.estimate_score(second).value,
                    "difference": comparison.difference,
                    "difference_low": comparison.interval[0],
                    "difference_high": comparison.interval[1],
                    "verdict": comparison.verdict,
                    "required_test_size": comparer.estimate_required_size(comparison),
                }
            )
        return pd.DataFrame(records)
