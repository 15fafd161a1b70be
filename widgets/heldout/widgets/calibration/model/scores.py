"""The scores of probability forecasts that need no bins: Brier score, log loss and ROC AUC."""

import math
from dataclasses import dataclass

import numpy as np

from ....stats.intervals import Interval, estimate_roc_auc
from ....stats.intervals.adjustments import get_first_reason
from ....stats.intervals.losses import estimate_classification_loss
from ....stats.ranking import Ranking
from ....validation import Array
from ..data import Forecasts

#: The lower bound on a probability before taking its logarithm, as in scikit-learn's log loss.
MIN_PROBABILITY = float(np.finfo(float).eps)


@dataclass(frozen=True)
class ForecastScores:
    """The Brier score, log loss and ROC AUC, with their 95% confidence intervals.

    Attributes
    ----------
    baseline_brier, baseline_log_loss : float
        The scores of predicting ``prevalence`` for every row.
    certain_errors : int
        The number of rows whose outcome had probability 0. Their log loss is capped.
    interval_reason : str
        Why a defined score has a NaN interval, or "".
    """

    prevalence: float
    brier: float
    log_loss: float
    roc_auc: float
    baseline_brier: float
    baseline_log_loss: float
    brier_interval: Interval
    log_loss_interval: Interval
    roc_auc_interval: Interval
    certain_errors: int
    interval_reason: str


def compute_losses(positive: Array, probabilities: Array) -> tuple[Array, Array]:
    """Return each row's squared error and log loss."""
    likelihoods = np.where(positive, probabilities, 1 - probabilities)
    return (probabilities - positive) ** 2, -np.log(np.maximum(likelihoods, MIN_PROBABILITY))


def score_forecasts(forecasts: Forecasts) -> ForecastScores:
    positive, probabilities = forecasts.positive, forecasts.probabilities
    weights, design = forecasts.weights, forecasts.design
    squared_errors, log_losses = compute_losses(positive, probabilities)
    mean_probability = float(np.average(probabilities, weights=weights))
    rare_class_probability = max(min(mean_probability, 1 - mean_probability), MIN_PROBABILITY)
    brier, log_loss = (
        estimate_classification_loss(losses, rare_class_loss, weights=weights, design=design)
        for losses, rare_class_loss in [
            (squared_errors, (1 - rare_class_probability) ** 2),
            (log_losses, -math.log(rare_class_probability)),
        ]
    )
    ranking, estimates = Ranking(positive, probabilities, weights), [brier, log_loss]
    if design is None:
        roc_auc_interval = ranking.roc_auc_interval
    else:
        estimates.append(estimate_roc_auc(positive, probabilities, weights=weights, design=design))
        roc_auc_interval = estimates[-1].interval
    prevalence = float(np.average(positive, weights=weights))
    return ForecastScores(
        prevalence=prevalence,
        brier=brier.value,
        log_loss=log_loss.value,
        roc_auc=ranking.areas.roc_auc,
        baseline_brier=prevalence * (1 - prevalence),
        baseline_log_loss=math.fsum(
            -rate * math.log(rate) for rate in (prevalence, 1 - prevalence) if rate > 0
        ),
        brier_interval=(brier.interval[0], min(brier.interval[1], 1.0)),
        log_loss_interval=log_loss.interval,
        roc_auc_interval=roc_auc_interval,
        certain_errors=int((probabilities == ~positive).sum()),
        interval_reason=get_first_reason(estimates),
    )
