"""Score formatting for the widgets that cross-validate."""

import math
from collections.abc import Iterable

from ..scene import number
from ..stats.metrics import Metric


def format_score(score: float, metric: Metric, decimals: int = 2) -> str:
    """Format an error to three significant digits, and any other score to ``decimals`` places.

    A score just below 1 gets three decimals, so that it does not appear perfect.
    """
    if not metric.greater_is_better:
        error_decimals = 2 - math.floor(math.log10(score)) if 1e-4 < score < 1e3 else None
        return number(score, error_decimals)
    return number(score, 3 if 0.995 <= score < 1 else decimals)


def format_metric_label(metric: Metric) -> str:
    """Return the label of an axis that shows ``metric``."""
    label = metric.label[0].upper() + metric.label[1:]
    return label if metric.greater_is_better else f"{label} (lower is better)"


def filter_finite(scores: Iterable[float]) -> list[float]:
    """Return the scores that are neither NaN nor infinite."""
    return [score for score in scores if math.isfinite(score)]
