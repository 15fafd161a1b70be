"""A campaign that increases the feature (confirmed parcels) but not the target (all parcels)."""

from dataclasses import dataclass

import numpy as np

from ....stats.intervals import Interval, estimate_mean_loss
from ....validation import Array
from ..data import DepotDays

#: The depot's forecast is the number of confirmed parcels plus this offset.
FORECAST_OFFSET = 10


@dataclass(frozen=True)
class CampaignResult:
    """Daily means, in parcels, before and after the campaign. The errors are absolute errors."""

    forecast_before: float
    forecast_after: float
    arrived: float
    error_before: float
    error_after: float
    baseline_error: float
    error_before_interval: Interval
    error_after_interval: Interval


def apply_campaign(days: DepotDays, n_moved: int) -> Array:
    """Return each day's confirmed parcels plus ``n_moved``, capped at the day's total."""
    return np.minimum(days.confirmed + n_moved, days.total)


def evaluate_campaign(days: DepotDays, n_moved: int) -> CampaignResult:
    """Score the forecast before and after the campaign. The baseline predicts the mean total.

    >>> result = evaluate_campaign(DepotDays(np.array([50]), np.array([63])), 10)
    >>> result.forecast_after, result.error_after
    (70.0, 7.0)
    """
    forecast_before = days.confirmed + FORECAST_OFFSET
    forecast_after = apply_campaign(days, n_moved) + FORECAST_OFFSET
    error_before = estimate_mean_loss(np.abs(forecast_before - days.total))
    error_after = estimate_mean_loss(np.abs(forecast_after - days.total))
    mean_total = float(days.total.mean())
    return CampaignResult(
        forecast_before=float(forecast_before.mean()),
        forecast_after=float(forecast_after.mean()),
        arrived=mean_total,
        error_before=error_before.value,
        error_after=error_after.value,
        baseline_error=float(np.abs(mean_total - days.total).mean()),
        error_before_interval=error_before.interval,
        error_after_interval=error_after.interval,
    )
