"""The `BiasVarianceCurve` widget."""

import copy
from collections.abc import Iterable
from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, Variable, replace_traits
from ...scene import Scene
from ...stats.bias_variance import BiasVarianceResult
from .data import DEFAULT_N_REFITS, EstimatorData, to_trait_value
from .model.simulation import SampleFit
from .model.state import (
    BiasVarianceState,
    estimate_errors,
    get_data_source,
    get_learning_curves,
    get_off_grid_value,
    get_param_grid,
    get_sampled_fits,
)
from .panels import build_scene


class BiasVarianceCurve(BiasVarianceState, Explorer[BiasVarianceResult]):
    """Vary a model's flexibility, and see its test error decomposed into bias, variance and noise.

    Examples
    --------
    >>> widget = BiasVarianceCurve(model="polynomial", n_samples=20, noise=0.3)
    >>> widget.result.best
    3
    >>> round(float(widget.result.variance[12]), 3)
    0.075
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
        groups: Any = None,
        n_refits: int = DEFAULT_N_REFITS,
        **traits: Any,
    ) -> Self:
        """Estimate the error curve of an estimator, by refitting clones of it on your data.

        Parameters
        ----------
        estimator : estimator
            A regressor, a classifier or a pipeline. It is cloned, and never modified.
        X : array-like, sparse matrix or DataFrame of shape (n_samples, n_features)
            The features.
        y : array-like of shape (n_samples,)
            The target.
        param_name : str
            The hyperparameter to vary, as in scikit-learn's ``validation_curve``.
        param_range : iterable
            From 2 to 200 values of that hyperparameter.
        groups : array-like of shape (n_samples,), optional
            Group labels. The rows of a group are always in the same part of a split.
        n_refits : int, default=20
            The number of fits at each value: an even number from 2 to 1,000.

        Examples
        --------
        >>> from sklearn.datasets import load_diabetes
        >>> from sklearn.tree import DecisionTreeRegressor
        >>> X, y = load_diabetes(return_X_y=True)
        >>> widget = BiasVarianceCurve.from_estimator(
        ...     DecisionTreeRegressor(), X, y, param_name="max_depth", param_range=[2, 10]
        ... )
        >>> widget.result.best
        2
        """
        data = EstimatorData.from_estimator(
            estimator, X, y, param_name, param_range, groups, n_refits
        )
        # The generated call inlines ``param_range`` only if every value is a finite number or None.
        has_literal = all(
            value is None or not isinstance(to_trait_value(value), str)
            for value in data.param_values
        )
        keywords = {
            "param_name": param_name,
            "param_range": data.param_values if has_literal else Variable("param_range"),
            "groups": None if groups is None else Variable("groups"),
            "n_refits": None if data.n_refits == DEFAULT_N_REFITS else data.n_refits,
        }
        call = ConstructorCall("from_estimator", ["estimator", "X", "y"], literals=keywords)
        return cls.with_data(data, call, **traits)

    def draw(self) -> Scene:
        return build_scene(self)

    @property
    def sample(self) -> SampleFit:
        """The plotted training set and test set, and the errors of the fit on each.

        Examples
        --------
        >>> sample = BiasVarianceCurve().sample
        >>> sample.train_error < sample.new_error
        True
        """
        state = replace_traits(self)
        if not get_data_source(state).is_simulated:
            raise ValueError("sample exists only for the built-in story. On your data, use result.")
        fits = get_sampled_fits(state, get_param_grid(state))
        sample, _, _ = fits.fit_first_sample(state.flexibility, state.moved)
        return copy.deepcopy(sample)  # Prevent the caller from mutating cached arrays.

    def table(self) -> pd.DataFrame:
        """Return the error components by hyperparameter, or by sample size in the learning view.

        Examples
        --------
        >>> list(BiasVarianceCurve().table())
        ['flexibility', 'bias2', 'variance', 'noise', 'train_error', 'new_error']
        """
        state = replace_traits(self)
        source = get_data_source(state)
        if not source.is_simulated:
            estimate = estimate_errors(state, source)
            table = pd.DataFrame(vars(estimate.errors)).drop(columns=["bias2", "noise"])
            table.insert(1, "bias2_plus_noise", estimate.errors.bias2_plus_noise)
            return table.assign(standard_error=estimate.standard_error, baseline=estimate.baseline)
        if state.view == "learning":
            curves = get_learning_curves(state, get_off_grid_value(state))
            sizes, errors = curves.get_curve(state.flexibility)
            return pd.DataFrame({"n_samples": sizes, **vars(errors)})
        return pd.DataFrame(vars(state.result))
