"""The summary sentence, the footnote and the number formats of `ModelComparison`."""

import math
from dataclasses import dataclass
from typing import Self

from ...scene import Term, count, number
from ...scene.formatting import truncate_labels
from ...stats.intervals import Interval, SamplingDesign
from ..sampling_design import format_interval, format_missing_interval_note
from .data.predictions import Predictions
from .data.scenario import TEST_SET_COUNT
from .model import ComparisonResult
from .model.inference import POWER

#: The colour roles of the first and the second model.
ROLES = ("group0", "group1")
VERDICT_ROLES = {"better": ROLES[0], "worse": ROLES[1], "inconclusive": "ink"}
MAX_NAME_LENGTH = 18


@dataclass(frozen=True)
class NumberFormat:
    """Formats scores and differences with enough decimals to resolve the difference's interval."""

    is_percentage: bool
    #: None selects three significant digits.
    decimals: int | None

    @classmethod
    def from_result(cls, result: ComparisonResult) -> Self:
        is_percentage = result.scoring in ("accuracy", "balanced_accuracy")
        scale = 100 if is_percentage else 1
        low, high = (scale * bound for bound in result.difference_interval)
        if not high - low > 1e-7:
            return cls(is_percentage, 1 if is_percentage else None)
        # A bound that excludes 0 must not be rounded to 0.
        resolution = min((high - low) / 30, low if low > 0 else -high if high < 0 else math.inf)
        decimals = -math.floor(math.log10(max(resolution, (high - low) / 1e5)))
        return cls(is_percentage, max(decimals, 1 if is_percentage else 0))

    def format_number(self, value: float) -> str:
        return number(100 * value if self.is_percentage else value, self.decimals)

    def format_score(self, value: float) -> str:
        return f"{self.format_number(value)}%" if self.is_percentage else self.format_number(value)

    def format_difference(self, value: float) -> str:
        return f"+{self.format_number(value)}" if value > 0 else self.format_number(value)

    def format_bounds(self, bounds: Interval) -> str:
        return format_interval(bounds, self.format_difference)


def get_display_names(result: ComparisonResult) -> dict[str, str]:
    """Return each model's name, truncated to fit a panel."""
    return dict(zip(result.scores, truncate_labels(result.scores, MAX_NAME_LENGTH), strict=True))


def format_row_count(data: Predictions, row_count: float) -> str:
    return count(row_count, data.labels.noun, data.labels.plural)


def build_sentence(data: Predictions, result: ComparisonResult) -> list[str | Term]:
    number_format, names = NumberFormat.from_result(result), get_display_names(result)
    first = Term(names[result.first], ROLES[0], lights="first")
    second = Term(names[result.second], ROLES[1], lights="second")
    unit = " points" if number_format.is_percentage else ""
    difference = number_format.format_difference(result.difference) + unit
    sentence: list[str | Term] = [
        f"On {format_row_count(data, data.row_count)}, the {data.metric.label} of ",
        first,
        " minus that of ",
        second,
        " is ",
        Term(difference),
    ]
    if result.interval_reason:
        return [*sentence, ". With no confidence interval, that is ", Term("inconclusive"), "."]
    sentence.append(f" ({number_format.format_bounds(result.difference_interval)}). ")
    if result.verdict == "inconclusive":
        return [*sentence, "That is ", Term("inconclusive"), _format_required_size(data, result)]
    winner = first if result.verdict == "better" else second
    (low, high), (other_low, other_high) = (
        result.score_intervals[name] for name in (result.first, result.second)
    )
    overlaps = low <= other_high and other_low <= high
    ending = ", although their separate intervals overlap." if overlaps else "."
    if data.is_simulated and result.true_difference * result.difference <= 0:
        ending = " by this test set, which is a false positive."
    return [*sentence, Term(f"{winner.text} is better", winner.role), ending]


def _format_required_size(data: Predictions, result: ComparisonResult) -> str:
    if math.isinf(result.required_test_size):
        return ": the scores are equal."
    rows = format_row_count(data, result.required_test_size)
    return f": detecting a true difference of this size takes about {rows} ({POWER:.0%} power)."


def format_note(data: Predictions, result: ComparisonResult) -> str:
    if data.is_simulated:
        return (
            "Simulated classifiers. Ranges are 95% confidence intervals. Histograms are sampling "
            f"distributions: the results of {TEST_SET_COUNT:,} other test sets of this size."
        )
    if result.interval_reason:
        return format_missing_interval_note(result.interval_reason).strip()
    clauses = [SamplingDesign(data.groups, data.times).describe() or "assuming independent rows"]
    if data.folds is not None:
        clauses.append("corrected for overlapping training sets (Nadeau and Bengio)")
    note = f"Ranges are 95% confidence intervals, {', '.join(clauses)}."
    if (pair_count := math.comb(len(data.outputs), 2)) > 1:
        note += f" Differences allow for {pair_count} comparisons (Bonferroni)."
    if data.folds is not None:
        note = f"Scores are means of {data.folds.fold_count:,} folds. {note}"
    return note
