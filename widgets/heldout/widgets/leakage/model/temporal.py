"""Temporal leakage: future features, overlapping windows, and a look-ahead baseline."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy from sklearn.model_selection import GroupKFold, KFold

from ....stats.distances import find_nearest_rows, fit_standardizer
from ....stats.intervals import SamplingDesign, compute_auc_interval, estimate_mean_loss
from ....stats.metrics import compute_roc_auc
from ....stats.small_models import LogisticRegression
from ....validation import Array
from ..data import (
    FEATURE_WEEKS,
    RECORDING_COUNT,
    WINDOW_SECONDS,
    WindowDataset,
    count_available_features,
    simulate_depot,
    simulate_students,
    simulate_windows,
)
from .scenario import (
    FOLD_COUNT,
    Evaluation,
    LeakageResult,
    LeakageScenario,
    ScoreEstimate,
    compute_majority_accuracy,
    estimate_accuracy,
    make_stratified_folds,
)
lazy from ....stats.splits import Fold

#: The number of initial days excluded from scoring, so that all window lengths share a test set.
WARM_UP_DAYS = 14
#: The offset that the depot's model adds to the confirmed parcel count.
DEPOT_MODEL_OFFSET = 10


class FutureScenario(LeakageScenario):
    """Logistic regression on standardised features, some recorded after prediction time."""

    trait = "week"

    def __init__(self, random_state: int) -> None:
        self.dataset = simulate_students(random_state)
        self.folds = make_stratified_folds(self.dataset.y)
        #: Each feature's univariate ROC AUC, as max(AUC, 1 - AUC).
        self.feature_aucs = [
            0.5 + abs(compute_roc_auc(self.dataset.y == 1, feature) - 0.5)
            for feature in self.dataset.X.T
        ]

    def evaluate(self, week: int) -> Evaluation:
        """Score all features and those known by ``week``. In new data, mean-impute the rest."""
        X, y, y_new = self.dataset.X, self.dataset.y, self.dataset.y_new
        available_count = count_available_features(week)
        is_available = np.arange(X.shape[1]) < available_count
        X_imputed = np.where(is_available, self.dataset.X_new, X.mean(axis=0))

        def score_features(feature_count: int) -> tuple[ScoreEstimate, ScoreEstimate]:
            X_subset = X[:, :feature_count]
            fold_aucs = [
                _fit_and_score_auc(X_subset[train], y[train], X_subset[validation], y[validation])
                for train, validation in self.folds
            ]
            new_auc = _fit_and_score_auc(X_subset, y, X_imputed[:, :feature_count], y_new)
            return _estimate_auc(float(np.mean(fold_aucs)), y), _estimate_auc(new_auc, y_new)

        leaky, fresh = score_features(X.shape[1])
        honest, honest_fresh = score_features(available_count)
        return Evaluation(
            LeakageResult.from_estimates("ROC AUC", 0.5, leaky, honest, fresh, honest_fresh)
        )

    def get_variables(self, week: int) -> dict[str, Any]:
        dataset, columns = self.dataset, list(FEATURE_WEEKS)
        X, X_new = (pd.DataFrame(rows, columns=columns) for rows in (dataset.X, dataset.X_new))
        X_new.iloc[:, count_available_features(week) :] = np.nan
        return vars(dataset) | {"X": X, "X_new": X_new}


def _fit_and_score_auc(X_train: Array, y_train: Array, X_test: Array, y_test: Array) -> float:
    standardize = fit_standardizer(X_train)
    model = LogisticRegression().fit(standardize(X_train), y_train)
    return compute_roc_auc(y_test == 1, model.predict_proba(standardize(X_test))[:, 1])


def _estimate_auc(auc: float, y: Array) -> ScoreEstimate:
    return ScoreEstimate(auc, compute_auc_interval(auc, y.sum(), len(y) - y.sum()))


@dataclass(frozen=True)
class WindowsEvaluation(Evaluation):
    """An evaluation with its dataset, and its folds under the keys "leaky" and "honest"."""

    dataset: WindowDataset
    folds: dict[str, list[Fold]]


class WindowsScenario(LeakageScenario):
    """1-NN classification of overlapping windows, with shuffled or per-recording folds."""

    trait = "overlap"

    def evaluate(self, overlap: float) -> WindowsEvaluation:
        dataset = simulate_windows(overlap, self.random_state)
        X, y = dataset.X, dataset.y
        folds = {
            "leaky": list(KFold(FOLD_COUNT, shuffle=True, random_state=0).split(X)),
            "honest": list(GroupKFold(FOLD_COUNT).split(X, groups=dataset.recording_indices)),
        }

        def predict(train: Array | slice, X_test: Array) -> Array:
            return y[train][find_nearest_rows(X_test, X[train], 1)[:, 0]]

        covered_seconds = int(dataset.window_starts[-1]) + WINDOW_SECONDS
        disjoint_window_count = RECORDING_COUNT * (covered_seconds // WINDOW_SECONDS)
        leaky, honest = (
            estimate_accuracy(
                (predict(train, X[validation]) == y[validation] for train, validation in splits),
                effective_size=disjoint_window_count,
            )
            for splits in folds.values()
        )
        fresh = estimate_accuracy([predict(slice(None), dataset.X_new) == dataset.y_new])
        baseline = compute_majority_accuracy(y)
        result = LeakageResult.from_estimates("accuracy", baseline, leaky, honest, fresh)
        return WindowsEvaluation(result, dataset, folds)

    def get_variables(self, overlap: float) -> dict[str, Any]:
        dataset = simulate_windows(overlap, self.random_state)
        return {
            "X": dataset.X,
            "y": dataset.y,
            "recording": dataset.recording_indices,
            "X_new": dataset.X_new,
            "y_new": dataset.y_new,
        }


class BaselineScenario(LeakageScenario):
    """A rolling-mean baseline whose window includes the day that it forecasts."""

    trait = "days"

    def __init__(self, random_state: int) -> None:
        self.dataset = simulate_depot(random_state)
        model_errors = np.abs(self.dataset.y - self.dataset.X[:, 0] - DEPOT_MODEL_OFFSET)
        self.model_mae = float(model_errors[WARM_UP_DAYS:].mean())

    def evaluate(self, days: int) -> Evaluation:
        """Compute the MAE of both ``days``-day means; on new data, only of the lagged one."""
        y, y_new = self.dataset.y, self.dataset.y_new
        leaky, honest = (
            _estimate_mae(y[WARM_UP_DAYS:], forecasts)
            for forecasts in compute_rolling_forecasts(y[WARM_UP_DAYS - days :], days)
        )
        _, new_forecasts = compute_rolling_forecasts(y_new[WARM_UP_DAYS - days :], days)
        fresh = _estimate_mae(y_new[WARM_UP_DAYS:], new_forecasts)
        metric = "mean absolute error"
        return Evaluation(
            LeakageResult.from_estimates(metric, self.model_mae, leaky, honest, fresh)
        )

    def get_variables(self, days: int) -> dict[str, Any]:
        return {"total": pd.Series(self.dataset.y), "total_new": pd.Series(self.dataset.y_new)}


def compute_rolling_forecasts(series: ArrayLike, days: int) -> tuple[Array, Array]:
    """Forecast ``series[days:]`` by the mean of the previous ``days``, with and without the target.

    >>> [forecasts.tolist() for forecasts in compute_rolling_forecasts([31, 41, 48, 37], 3)]
    [[39.25], [40.0]]
    """
    windows = sliding_window_view(np.asarray(series, dtype=float), days + 1)
    return windows.mean(axis=1), windows[:, :-1].mean(axis=1)


def _estimate_mae(y_true: Array, forecasts: Array) -> ScoreEstimate:
    # Consecutive forecasts share days, so their errors are autocorrelated.
    design = SamplingDesign(times=np.arange(len(y_true)))
    estimate = estimate_mean_loss(np.abs(forecasts - y_true), design=design)
    return ScoreEstimate(estimate.value, estimate.interval)
