"""A model's test score and its gain over a baseline, with 95% intervals and a verdict."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ...validation import Array
from ..metrics import Metric, compute_score
from .comparisons import build_comparison
from .design import SamplingDesign
from .estimates import summarize_statistic
from .formulas import UNDEFINED_INTERVAL, Interval

type Verdict = Literal["better", "worse", "inconclusive"]


@dataclass(frozen=True)
class Evaluation:
    """The scores of a model and a baseline on the same rows, with intervals and a verdict.

    Attributes
    ----------
    score, baseline : float
    gain : float
        Their difference, positive where the model is better.
    interval, gain_interval : (float, float)
        95% confidence intervals. Both are NaN where the data cannot support them.
    verdict : {"better", "worse", "inconclusive"}
        Whether ``gain_interval`` lies above 0, below 0, or neither.
    method : str
        The name of the score's interval, or "" without one.
    reason : str
        Why the intervals are NaN and what they need, or "".
    """

    score: float
    baseline: float
    gain: float
    interval: Interval = UNDEFINED_INTERVAL
    gain_interval: Interval = UNDEFINED_INTERVAL
    verdict: Verdict = "inconclusive"
    method: str = ""
    reason: str = ""


def evaluate_predictions(
    metric: Metric,
    y_true: Array,
    y_pred: Array,
    y_baseline: Array,
    *,
    groups: Any = None,
    times: Any = None,
    paired_only: bool = False,
) -> Evaluation:
    """Score two sets of predictions on the same rows, and test their difference.

    Parameters
    ----------
    metric : Metric
    y_true, y_pred, y_baseline : ndarray
        The inputs of ``metric.compute``. ``y_baseline`` may come from any model.
    groups, times : array-like, optional
        As in `SamplingDesign`.
    paired_only : bool, default False
        By default, a verdict also requires the baseline's score to lie outside the model's
        interval; otherwise ``gain_interval`` is extended to 0. True uses the paired difference
        alone, which has more power to separate two similar models.

    Raises
    ------
    UndefinedMetricError
        If either score is undefined.

    Examples
    --------
    >>> import numpy as np
    >>> from heldout.stats.metrics import METRICS
    >>> y = np.arange(40) % 2
    >>> evaluate_predictions(METRICS["accuracy"], y, y, np.zeros(40)).verdict
    'better'
    >>> evaluate_predictions(METRICS["accuracy"], y, y, np.zeros(40), groups=y).reason
    'the rows come from 2 groups, and an interval needs at least 5'
    """
    if not y_true.shape == y_pred.shape == y_baseline.shape == (len(y_true),):
        raise ValueError(
            f"y_true, y_pred and y_baseline have the shapes {y_true.shape}, {y_pred.shape} and "
            f"{y_baseline.shape}. Pass one value a row in each."
        )
    design = SamplingDesign(groups, times)
    design.check_length(len(y_true))
    score, baseline = (compute_score(metric, y_true, y) for y in (y_pred, y_baseline))
    gain = score - baseline if metric.greater_is_better else baseline - score
    score_statistic, gain_statistic = build_comparison(metric, y_true, y_pred, y_baseline)
    estimate = summarize_statistic(replace(score_statistic, value=score), design)
    if estimate.reason:
        return Evaluation(score, baseline, gain, reason=estimate.reason)
    low, high = replace(gain_statistic, value=gain).compute_interval(design)
    if not paired_only and estimate.interval[0] <= baseline <= estimate.interval[1]:
        low, high = min(low, 0.0), max(high, 0.0)
    verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "inconclusive"
    return Evaluation(
        score, baseline, gain, estimate.interval, (low, high), verdict, estimate.method
    )
