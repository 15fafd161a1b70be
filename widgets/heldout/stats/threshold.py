"""A classifier's rates at one threshold, with their confidence intervals."""

from dataclasses import dataclass

from .confusion import count_confusion
from .dependent_rows import DependentRows
from .intervals import Interval, compute_kish_size, compute_wilson_interval, safe_divide
from .intervals.adjustments import get_first_reason, widen_for_selection
from .ranking import Ranking, compute_class_size


@dataclass(frozen=True)
class ThresholdResult:
    """The counts and rates at one threshold. An undefined rate is NaN, and intervals are 95%.

    Attributes
    ----------
    flagged : int
        The number of rows with ``score >= threshold``, whatever their weights.
    tp, fp, fn, tn : int or float
        The confusion matrix. With weights, each entry is a sum of weights.
    majority_accuracy : float
        The accuracy of always predicting the more frequent class.
    interval_reason : str
        Why a defined rate has a NaN interval, or "".
    """

    threshold: float
    flagged: int
    tp: float
    fp: float
    fn: float
    tn: float
    precision: float
    recall: float
    false_positive_rate: float
    f1: float
    accuracy: float
    majority_accuracy: float
    prevalence: float
    roc_auc: float
    average_precision: float
    precision_interval: Interval
    recall_interval: Interval
    false_positive_rate_interval: Interval
    accuracy_interval: Interval
    roc_auc_interval: Interval
    interval_reason: str


def evaluate_threshold(
    ranking: Ranking,
    threshold: float,
    dependent_rows: DependentRows | None = None,
    is_optimized: bool = False,
) -> ThresholdResult:
    """Return the counts, rates and intervals of the rule ``score >= threshold``.

    The intervals allow for the groups and times of ``dependent_rows`` and, if ``is_optimized``,
    for a search for ``threshold`` on these rows.
    """
    counts = count_confusion(ranking, threshold)
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    positive_weight = ranking.positives.total_weight
    negative_weight = ranking.negatives.total_weight
    total_weight = positive_weight + negative_weight
    rates = {
        "precision": safe_divide(tp, tp + fp),
        "recall": safe_divide(tp, positive_weight),
        "false_positive_rate": safe_divide(fp, negative_weight),
        "accuracy": (tp + tn) / total_weight,
    }
    flagged_count, flagged_squared_weight = _measure_flagged_rows(ranking, threshold)
    if dependent_rows is None:
        sizes = {
            "precision": compute_kish_size(tp + fp, flagged_squared_weight),
            "recall": compute_class_size(ranking.positives),
            "false_positive_rate": compute_class_size(ranking.negatives),
            "accuracy": ranking.effective_size,
        }
        intervals = {name: compute_wilson_interval(rates[name], sizes[name]) for name in rates}
        roc_auc_interval, interval_reason = ranking.roc_auc_interval, ""
    else:
        estimates = dependent_rows.estimate_rates(threshold)
        intervals = {name: estimates[name].interval for name in rates}
        roc_auc_interval = dependent_rows.roc_auc.interval
        interval_reason = get_first_reason([dependent_rows.roc_auc, *estimates.values()])
    if is_optimized:
        intervals = {name: widen_for_selection(rates[name], intervals[name]) for name in rates}
    return ThresholdResult(
        **vars(counts),
        **rates,
        flagged=flagged_count,
        f1=safe_divide(2 * tp, 2 * tp + fp + fn),
        majority_accuracy=max(positive_weight, negative_weight) / total_weight,
        prevalence=positive_weight / total_weight,
        roc_auc=ranking.areas.roc_auc,
        average_precision=ranking.areas.average_precision,
        precision_interval=intervals["precision"],
        recall_interval=intervals["recall"],
        false_positive_rate_interval=intervals["false_positive_rate"],
        accuracy_interval=intervals["accuracy"],
        roc_auc_interval=roc_auc_interval,
        interval_reason=interval_reason,
    )


def _measure_flagged_rows(ranking: Ranking, threshold: float) -> tuple[int, float]:
    """Return the number of flagged rows, and the sum of their squared weights."""
    row_count, squared_weight = 0, 0.0
    for rows in ranking.classes:
        index = int(rows.count_below(threshold))
        row_count += len(rows) - index
        squared_weight += rows.sum_squared_weights_from(index)
    return row_count, squared_weight
