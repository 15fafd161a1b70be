"""A classifier's rates within each group, and the gaps between the groups."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ....stats.intervals import Interval, compute_wilson_interval
from ....stats.intervals.adjustments import compute_bonferroni_factor
from ....stats.threshold import evaluate_threshold
from ....validation import Array
from ..data import Group

#: The rates that depend on the threshold, which a policy can therefore equalize.
DECISION_RATES = ("recall", "false_positive_rate", "precision")
RATES = ("base_rate", *DECISION_RATES, "roc_auc", "calibration_gap")
#: The maximum interval width of a precise rate. `find_largest_gap` prefers precise rates.
MAX_PRECISE_WIDTH = 0.5


@dataclass(frozen=True)
class SubgroupResult:
    """Each group's confusion matrix and rates, with 95% intervals. An undefined rate is NaN.

    Attributes
    ----------
    n : ndarray
        The unweighted number of rows.
    tp, fp, fn, tn : ndarray
        The confusion matrix. With weights, each entry is a sum of weights.
    calibration_gap : ndarray
        The mean probability minus the base rate. Above 0, the model overestimates the risk.
    interval_reason : ndarray of str
        Why a defined rate has a NaN interval, or "".
    """

    group: tuple[Any, ...]
    n: Array
    threshold: Array
    tp: Array
    fp: Array
    fn: Array
    tn: Array
    base_rate: Array
    recall: Array
    false_positive_rate: Array
    precision: Array
    roc_auc: Array
    calibration_gap: Array
    base_rate_interval: Array
    recall_interval: Array
    false_positive_rate_interval: Array
    precision_interval: Array
    roc_auc_interval: Array
    calibration_gap_interval: Array
    interval_reason: Array


@dataclass(frozen=True)
class Gap:
    """The difference in one rate between the groups at ``high_index`` and ``low_index``."""

    low_index: int
    high_index: int
    size: float
    is_significant: bool


def evaluate_groups(
    groups: Sequence[Group], thresholds: Sequence[float], is_optimized: bool = False
) -> SubgroupResult:
    """Evaluate each group at its own threshold. See `evaluate_threshold` for ``is_optimized``."""
    records = []
    for group, threshold in zip(groups, thresholds, strict=True):
        result = evaluate_threshold(group.ranking, threshold, group.dependent_rows, is_optimized)
        low, high = _compute_base_rate_interval(group, result.prevalence)
        predicted_rate = group.mean_probability
        records.append(
            {
                **vars(result),
                "n": len(group.ranking),
                "base_rate": result.prevalence,
                "base_rate_interval": (low, high),
                "calibration_gap": predicted_rate - result.prevalence,
                "calibration_gap_interval": (predicted_rate - high, predicted_rate - low),
            }
        )
    names = [field.name for field in fields(SubgroupResult) if field.name != "group"]
    columns = {name: np.array([record[name] for record in records]) for name in names}
    return SubgroupResult(tuple(group.label for group in groups), **columns)


def _compute_base_rate_interval(group: Group, base_rate: float) -> Interval:
    if group.dependent_rows is not None:
        return group.dependent_rows.prevalence.interval
    return compute_wilson_interval(base_rate, group.ranking.effective_size)


def find_largest_gap(result: SubgroupResult, rate: str) -> Gap | None:
    """Return the largest gap in ``rate``, or None if it is defined in fewer than two groups.

    Significant gaps take priority, then gaps between precise rates. A gap is significant if the
    groups' intervals do not overlap, and Newcombe's interval for the difference excludes 0 after
    a Bonferroni correction for the number of pairs.
    """
    values, (low, high) = getattr(result, rate), getattr(result, f"{rate}_interval").T
    indices = np.flatnonzero(~np.isnan(values))
    if len(indices) < 2:
        return None
    indices = indices[values[indices].argsort(kind="stable")]
    lower, upper = (indices[ranks] for ranks in np.triu_indices(len(indices), 1))
    sizes = values[upper] - values[lower]
    margins = np.hypot(high[lower] - values[lower], values[upper] - low[upper])
    is_significant = sizes > compute_bonferroni_factor(len(sizes)) * margins
    is_significant &= high[lower] < low[upper]
    is_precise = high - low <= MAX_PRECISE_WIDTH
    candidates = np.arange(len(sizes))
    for is_preferred in (is_significant, is_precise[lower] & is_precise[upper]):
        if is_preferred[candidates].any():
            candidates = candidates[is_preferred[candidates]]
    best = candidates[sizes[candidates].argmax()]
    return Gap(int(lower[best]), int(upper[best]), float(sizes[best]), bool(is_significant[best]))
