"""The losses of a constant prediction and of the baselines, on past and future cases."""

import math
from dataclasses import dataclass

import numpy as np

from ....stats.exact_mean import compute_exact_mean
from ....stats.intervals import Estimate, Interval
from ....stats.intervals.losses import estimate_binary_loss, estimate_error_loss, get_tail_factor
from ....validation import Array
from ..data import Cases
from .loss import Loss


@dataclass(frozen=True)
class RuleScores:
    """A prediction rule's mean loss on the past cases, the next case and all future cases."""

    past: float
    later: float
    fresh: float


@dataclass(frozen=True)
class LossResult:
    """The losses of one prediction and of the baselines. The loss on an empty set is NaN.

    ``best`` minimizes the mean loss, as does every value in ``best_range``. ``mean`` and
    ``median`` are those of the outcome or, for an offset, of ``y - known``.
    """

    prediction: float
    average_loss: float
    loss_interval: Interval
    #: Why ``loss_interval`` is NaN, or "".
    interval_reason: str
    mse: float
    rmse: float
    mae: float
    best: float
    best_range: Interval
    best_loss: float
    mean: float
    median: float
    later_loss: float
    fresh_loss: float
    #: For "mean", "median" and "last": the constant, fitted on the past cases, and its scores.
    baselines: dict[str, tuple[float, RuleScores]]


class ConstantScorer:
    """Scores constant predictions under ``loss``. The optimum and baselines are precomputed.

    If ``is_offset``, the constant is added to each case's known part.
    """

    def __init__(
        self,
        loss: Loss,
        is_offset: bool,
        past: Cases,
        next_case: Cases | None = None,
        future: Cases | None = None,
    ) -> None:
        self.loss, self.is_offset = loss, is_offset
        self.past, self.next_case, self.future = past, next_case, future
        self.sorted_targets = targets = np.sort(past.compute_targets(is_offset))
        self.mean, self.median = compute_exact_mean(targets), float(np.median(targets))
        self._tail_factor = get_tail_factor(targets, 0.0)
        self._is_binary = bool(((targets == 0) | (targets == 1)).all())
        self.best, self.best_range = loss.find_best_constant(targets)
        self.best_scores = self._score_rule(loss(targets, self.best), self.best, is_offset)
        self.baselines = self._score_baselines()

    def score_prediction(self, prediction: float) -> LossResult:
        losses = self.loss(self.sorted_targets, prediction)
        scores = self._score_rule(losses, prediction, self.is_offset)
        estimate = self._estimate_mean_loss(losses, prediction)
        error_groups = self.split_errors(prediction)
        mse = float(sum(errors @ errors for errors in error_groups)) / len(losses)
        return LossResult(
            prediction=prediction,
            average_loss=scores.past,
            loss_interval=estimate.interval,
            interval_reason=estimate.reason,
            mse=mse,
            rmse=math.sqrt(mse),
            mae=float(sum(errors.sum() for errors in error_groups)) / len(losses),
            best=self.best,
            best_range=self.best_range,
            best_loss=self.best_scores.past,
            mean=self.mean,
            median=self.median,
            later_loss=scores.later,
            fresh_loss=scores.fresh,
            baselines=dict(self.baselines),
        )

    def apply_rule(self, prediction: float, known: Array | float) -> Array:
        """Return the predicted outcome of cases with the given ``known`` parts."""
        return np.add(prediction, known if self.is_offset else np.zeros_like(known))

    def split_errors(self, prediction: float) -> tuple[Array, Array]:
        """Return the absolute errors of the overpredicted and of the underpredicted past cases."""
        targets = self.sorted_targets
        targets_below = targets[: targets.searchsorted(prediction, "left")]
        targets_above = targets[targets.searchsorted(prediction, "right") :]
        return prediction - targets_below, targets_above - prediction

    def _score_baselines(self) -> dict[str, tuple[float, RuleScores]]:
        y = self.past.y
        constants = {"mean": compute_exact_mean(y), "median": float(np.median(y))}
        baselines = {
            name: (constant, self._score_rule(self.loss(y, constant), constant, is_offset=False))
            for name, constant in constants.items()
        }
        last_value, future_loss = float(y[-1]), math.nan
        if self.future is not None:
            previous_values = np.r_[last_value, self.future.y[:-1]]
            future_loss = float(self.loss(self.future.y, previous_values).mean())
        next_loss = self._compute_mean_loss(self.next_case, last_value, is_offset=False)
        # The last-value rule has no prediction for the first case, and so no past score.
        return {**baselines, "last": (last_value, RuleScores(math.nan, next_loss, future_loss))}

    def _score_rule(self, past_losses: Array, prediction: float, is_offset: bool) -> RuleScores:
        return RuleScores(
            past=float(past_losses.mean()),
            later=self._compute_mean_loss(self.next_case, prediction, is_offset),
            fresh=self._compute_mean_loss(self.future, prediction, is_offset),
        )

    def _compute_mean_loss(self, cases: Cases | None, prediction: float, is_offset: bool) -> float:
        if cases is None:
            return math.nan
        return float(self.loss(cases.compute_targets(is_offset), prediction).mean())

    def _estimate_mean_loss(self, losses: Array, prediction: float) -> Estimate:
        if self._is_binary:
            class_losses = self.loss(np.arange(2), prediction)
            return estimate_binary_loss(self.mean, len(losses), *class_losses)
        exponent = 2 if self.loss.name == "squared" else 1
        return estimate_error_loss(losses, self._tail_factor**exponent)
