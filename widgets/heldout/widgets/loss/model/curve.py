"""The mean loss as a function of the prediction, over the range that the widget offers."""

from dataclasses import dataclass

import numpy as np

from ....rounding import list_round_values
from ....stats.intervals import Interval
from ....validation import Array
from ..data import LossData
from .loss import MAX_NEGATIVE_PROBABILITY
from .scores import ConstantScorer

MAX_STOPS = 130
#: The approximate number of targets added as knots, since the loss can have a kink at each.
KNOT_COUNT = 60
#: The margin at each end of the prediction axis, as a fraction of its range.
AXIS_PADDING = 0.04


@dataclass(frozen=True)
class LossCurve:
    """The mean loss at each of ``predictions``, with the axis limits for plotting it.

    Attributes
    ----------
    target_limits, axis_limits : (float, float)
        The range within which the outlier moves, and the same range with padding.
    stops : list of float
        The prediction values to which a handle snaps.
    max_loss : float
        The upper limit of the loss axis.
    initial_prediction : float
        A suboptimal stop whose loss is at most ``max_loss``.
    """

    predictions: Array
    losses: Array
    target_limits: Interval
    axis_limits: Interval
    stops: list[float]
    max_loss: float
    initial_prediction: float


def compute_loss_curve(source: LossData, scorer: ConstantScorer) -> LossCurve:
    targets = scorer.sorted_targets
    low, high = (0.0, 1.0) if source.is_binary else compute_target_limits(source, scorer)
    margin = AXIS_PADDING * (high - low)
    axis_limits = low - margin, high + margin
    if source.is_binary:
        stops = list_round_values(0.005, 0.995, MAX_STOPS)
        knots = []
        preferred_stop = stops[len(stops) * 3 // 4]
    else:
        stops = list_round_values(*axis_limits, MAX_STOPS)
        knots = targets[:: max(len(targets) // KNOT_COUNT, 1)].tolist()
        preferred_stop = stops[len(stops) // 2]
    predictions = np.unique([*stops, *scorer.best_range, *knots])
    if scorer.loss.name == "zero_one":  # The loss is discontinuous at 0.5.
        predictions = np.sort(np.r_[predictions, MAX_NEGATIVE_PROBABILITY])
    losses = scorer.loss.compute_curve(targets, predictions)
    predictions, losses = predictions[np.isfinite(losses)], losses[np.isfinite(losses)]
    max_loss = losses.max()
    if scorer.loss.name == "squared":  # Cap the y-axis, to resolve the curve near its minimum.
        max_loss = min(max_loss, max(losses[0], 4 * scorer.best_scores.past))
    max_loss = 1.1 * max_loss or 1
    is_visible_stop = np.isin(predictions, stops) & (losses <= max_loss)
    candidates = predictions[is_visible_stop & (predictions <= preferred_stop)]
    initial_prediction = float(candidates[-1]) if len(candidates) else preferred_stop
    return LossCurve(
        predictions, losses, (low, high), axis_limits, stops, max_loss, initial_prediction
    )


def compute_target_limits(source: LossData, scorer: ConstantScorer) -> Interval:
    """Return the target range, extended so that it stays fixed while ``outlier`` is dragged."""
    targets = source.past.compute_targets(scorer.is_offset)
    min_target, max_target = float(targets.min()), float(targets.max())
    span = max_target - min_target or max(abs(max_target), 1) / 2
    low, high = min_target, max_target + 0.8 * span
    if scorer.is_offset:
        low = min(low, max(0, low - 4 * span))  # Extend towards 0 by at most 4 * span.
        if len(targets) < 10:
            high = max(high, 2 * max_target - low)
    return min(low, float(scorer.sorted_targets[0])), max(high, float(scorer.sorted_targets[-1]))
