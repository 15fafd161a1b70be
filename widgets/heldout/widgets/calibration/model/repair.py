"""Sigmoid and isotonic calibrators, and the cross-validation folds on which they are fitted."""

from collections.abc import Callable

import numpy as np
lazy from sklearn.isotonic import IsotonicRegression

from ....stats.intervals import SamplingDesign
from ....stats.logistic_regression import fit_logistic_regression, logistic, logit
from ....validation import Array
from ..data import Forecasts
from .scores import MIN_PROBABILITY

FOLD_COUNT = 5

#: A fitted map from predicted probabilities to calibrated ones.
type Calibrator = Callable[[Array], Array]


def fit_calibrator(method: str, forecasts: Forecasts) -> Calibrator:
    """Fit isotonic regression if ``method`` is "isotonic", and otherwise Platt's sigmoid."""
    if method != "isotonic":
        return _fit_sigmoid(forecasts)
    model = IsotonicRegression(y_min=0, y_max=1, out_of_bounds="clip")
    model.fit(forecasts.probabilities, forecasts.positive, sample_weight=forecasts.weights)
    return model.predict


def _fit_sigmoid(forecasts: Forecasts) -> Calibrator:
    positive, probabilities, weights = (
        forecasts.positive,
        forecasts.probabilities,
        forecasts.weights,
    )
    # 0 and 1 have infinite log-odds, so clip at half the smallest nonzero distance from either.
    distances = np.minimum(probabilities, 1 - probabilities)
    epsilon = max(distances[distances > 0].min(initial=0.5) / 2, MIN_PROBABILITY)

    def to_log_odds(values: Array) -> Array:
        return logit(np.clip(values, epsilon, 1 - epsilon))

    # Platt's targets lie strictly between 0 and 1, so that separable rows give a finite slope.
    weights = np.ones(len(positive)) if weights is None else weights / weights.mean()
    positive_weight, negative_weight = weights @ positive, weights @ ~positive
    targets = np.where(
        positive, (positive_weight + 1) / (positive_weight + 2), 1 / (negative_weight + 2)
    )
    intercept, slope = fit_logistic_regression(
        to_log_odds(probabilities), targets, weights, penalty=0
    )
    return lambda values: logistic(intercept + slope * to_log_odds(values))


def build_repair_folds(
    positive: Array, design: SamplingDesign | None, seed: int
) -> list[tuple[Array, Array]]:
    """Return a training mask and a test mask for each fold. The test masks are disjoint.

    No group is in both masks of a fold. With times, the training rows precede the test rows, so
    the earliest rows are in no test mask. A fold with only one class to train on is omitted.
    """
    groups, times = (None, None) if design is None else (design.groups, design.times)
    folds = []
    if groups is not None or times is None:
        fold_indices = _assign_stratified_folds(positive, groups, seed)
        folds = [(fold_indices != index, fold_indices == index) for index in range(FOLD_COUNT)]
    if times is not None:
        block_indices = _assign_time_blocks(times)
        time_folds = [
            (block_indices < index, block_indices == index) for index in range(1, FOLD_COUNT + 1)
        ]
        combined_folds = [
            (train & time_train, test & time_test)
            for time_train, time_test in time_folds
            for train, test in folds
        ]
        folds = time_folds if groups is None else combined_folds
    return [
        (train, test)
        for train, test in folds
        if test.any() and (train & positive).any() and (train & ~positive).any()
    ]


def _assign_stratified_folds(positive: Array, groups: Array | None, seed: int) -> Array:
    """Assign shuffled rows or groups to folds round-robin, in order of their positive rate."""
    prevalence = positive
    if groups is not None:
        groups = np.unique(groups, return_inverse=True)[1]
        prevalence = np.bincount(groups, positive) / np.bincount(groups)
    order = np.random.default_rng(seed).permutation(len(prevalence))
    fold_indices = np.empty(len(order), dtype=np.int8)
    fold_indices[order[prevalence[order].argsort(kind="stable")]] = (
        np.arange(len(order)) % FOLD_COUNT
    )
    return fold_indices if groups is None else fold_indices[groups]


def _assign_time_blocks(times: Array) -> Array:
    """Split the rows into consecutive blocks of similar size. Equal times share a block."""
    counts = np.bincount(times)
    return ((counts.cumsum() - counts) * (FOLD_COUNT + 1) // len(times))[times]
