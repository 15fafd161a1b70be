"""Confidence intervals for each model's score and for the difference between two models."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
lazy from scipy.special import stdtrit

from ....stats.intervals import (
    Z_95,
    Estimate,
    Evaluation,
    Interval,
    Verdict,
    compute_effective_size,
    evaluate_predictions,
)
from ....stats.intervals.adjustments import compute_bonferroni_factor
from ....stats.intervals.formulas import UNDEFINED_INTERVAL
from ....stats.metrics import Metric
from ....validation import Array
from ..data.predictions import FoldScores, Predictions

#: The statistical power that `estimate_required_size` targets.
POWER = 0.8


@dataclass(frozen=True)
class PairComparison:
    """The first model's score minus the second's. ``reason`` says why ``interval`` is NaN."""

    difference: float
    interval: Interval = UNDEFINED_INTERVAL
    verdict: Verdict = "inconclusive"
    reason: str = ""


class Comparer:
    """Estimates scores and paired differences, caching the evaluation of each ordered pair."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        self.pair_count = math.comb(len(predictions.outputs), 2)
        self._evaluations: dict[tuple[str, str], Evaluation] = {}

    def estimate_score(self, name: str) -> Estimate:
        """Return the score of model ``name``, with a 95% interval unadjusted for multiplicity."""
        data = self.predictions
        evaluation = self._evaluate(name, next(other for other in data.outputs if other != name))
        if data.folds is None:
            return Estimate(evaluation.score, evaluation.interval, reason=evaluation.reason)
        fold_scores = data.folds.scores[name]
        score = float(fold_scores.mean())
        margins = np.maximum(
            np.abs(np.subtract(evaluation.interval, evaluation.score)),
            compute_corrected_margin(fold_scores, data.folds, comparison_count=1),
        )
        interval = _build_interval(score, margins, get_score_bounds(data.metric))
        return Estimate(score, interval, reason=evaluation.reason)

    def compare(self, first: str, second: str) -> PairComparison:
        """Return the score of ``first`` minus ``second``, with a Bonferroni-adjusted interval."""
        data = self.predictions
        difference = self.estimate_score(first).value - self.estimate_score(second).value
        forward, backward = self._evaluate(first, second), self._evaluate(second, first)
        if reason := forward.reason or backward.reason:
            return PairComparison(difference, reason=reason)
        # A regression metric's tail adjustment depends on the model order. Taking the wider margin
        # makes the result antisymmetric.
        margins = np.maximum(_get_gain_margins(forward), _get_gain_margins(backward)[::-1])
        margins = margins if data.metric.greater_is_better else margins[::-1]
        margins = margins * self._compute_multiplicity_factor()
        if data.folds is not None:
            # A variance from few folds can be too low, so the row-level margins are a lower bound.
            differences = data.folds.scores[first] - data.folds.scores[second]
            margins = np.maximum(
                margins, compute_corrected_margin(differences, data.folds, self.pair_count)
            )
        lowest, highest = get_score_bounds(data.metric)
        low, high = _build_interval(difference, margins, (lowest - highest, highest - lowest))
        if low <= 0 <= high:
            return PairComparison(difference, (low, high))
        is_better = (difference > 0) == data.metric.greater_is_better
        return PairComparison(difference, (low, high), "better" if is_better else "worse")

    def estimate_required_size(self, comparison: PairComparison) -> float:
        """Return the test size that detects the observed difference with power `POWER`.

        It is NaN if the difference is significant or has no interval, and infinite if it is 0.
        """
        if comparison.verdict != "inconclusive" or comparison.reason:
            return math.nan
        low, high = comparison.interval
        distance = abs(comparison.difference)
        if distance <= 1e-9 * (high - low):  # Equal scores may differ by a rounding error.
            return math.inf
        margin = distance - low if comparison.difference > 0 else distance + high
        critical_value = Z_95 * compute_bonferroni_factor(self.pair_count)
        ratio = margin / distance * (1 + NormalDist().inv_cdf(POWER) / critical_value)
        return float(f"{math.ceil(self.predictions.row_count * ratio**2):.2g}")

    def _evaluate(self, name: str, other: str) -> Evaluation:
        if (name, other) not in self._evaluations:
            data = self.predictions
            self._evaluations[name, other] = evaluate_predictions(
                data.metric,
                data.y_true,
                data.outputs[name].y_pred,
                data.outputs[other].y_pred,
                groups=data.groups,
                times=data.times,
                paired_only=True,
            )
        return self._evaluations[name, other]

    def _compute_multiplicity_factor(self) -> float:
        """Return the ratio of the Bonferroni-adjusted to the unadjusted critical value of t."""
        data = self.predictions
        if self.pair_count == 1:
            return 1.0
        unit_counts = [
            compute_effective_size(np.bincount(codes).astype(float))
            for codes in (data.groups, data.times)
            if codes is not None
        ]
        degrees_of_freedom = max(min(unit_counts, default=data.row_count) - 1, 1)
        simultaneous = _compute_critical_value(degrees_of_freedom, self.pair_count)
        return simultaneous / _compute_critical_value(degrees_of_freedom, 1)


def compute_corrected_margin(values: Array, folds: FoldScores, comparison_count: int) -> float:
    """Return the margin of error of the mean of ``values``, by Nadeau and Bengio's corrected t."""
    variance = values.var(ddof=1) * (1 / folds.fold_count + folds.size_ratio)
    return _compute_critical_value(folds.fold_count - 1, comparison_count) * math.sqrt(variance)


def get_score_bounds(metric: Metric) -> Interval:
    """Return the lowest and the highest possible score."""
    if metric.input_kind != "value":
        return 0.0, 1.0
    return (-math.inf, 1.0) if metric.greater_is_better else (0.0, math.inf)


def _compute_critical_value(degrees_of_freedom: float, comparison_count: int) -> float:
    return float(stdtrit(degrees_of_freedom, 1 - 0.025 / comparison_count))


def _get_gain_margins(evaluation: Evaluation) -> Array:
    margins: Array = np.abs(np.subtract(evaluation.gain_interval, evaluation.gain))
    return margins


def _build_interval(value: float, margins: Array, bounds: Interval) -> Interval:
    low, high = np.clip([value - margins[0], value + margins[1]], *bounds).tolist()
    return low, high
