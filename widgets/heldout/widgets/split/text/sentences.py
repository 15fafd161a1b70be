"""The main sentence, the audit's paragraphs, the fold summary and the footnote."""

import math
from collections.abc import Sequence

import numpy as np

from ....scene import Term, count
from ....stats.metrics import Metric
from ....stats.scoring import Score, average_scores
from ....validation.problem import Problem
from ...scores import format_score
from ..data import SplitData
from ..model.audit import SplitAudit
from .findings import Finding, list_findings
from .labels import DisplayLabels

QUESTION = "Is my test a fair one?"

#: For each topic: the heading if the check passed, the heading if not, and the tags to highlight.
_HEADINGS = {
    "rows": ("", "Rows on both sides", "validation"),
    "groups": ("{groups} kept whole", "{groups} on both sides", "shared"),
    "time": ("The past comes first", "Time out of order", "later validation"),
    "classes": ("No class is missing", "A class is missing", "marked"),
}


def build_sentence(
    data: SplitData, audit: SplitAudit, fold: int, scores: Sequence[Score] | None
) -> list[str | Term]:
    """State the sizes of the fold at index ``fold`` and, once scored, the mean validation score."""
    labels, metric, boundary = data.labels, data.metric, audit.folds[fold]
    has_several_folds = len(audit.folds) > 1
    parts: list[str | Term] = [
        f"Fold {fold + 1} trains on " if has_several_folds else "You train on ",
        Term(labels.format_row_count(boundary.train_count), "train", "train"),
        " and checks on " if has_several_folds else " and check on ",
        Term(count(boundary.held_out_count), "validation", "validation"),
        ". ",
    ]
    if not (metric and scores):
        return parts
    if reason := scores[fold].reason:
        return [*parts, Term(f"Its {metric.label} is undefined", "bad"), f": {reason}."]
    mean_score = average_scores(scores)
    subject = "The folds promise" if has_several_folds else "That promises"
    parts += [
        f"{subject} {metric.label} ",
        Term(format_score(mean_score.model, metric), "validation"),
    ]
    if math.isnan(data.new_data_score):
        return [*parts, f", against {format_score(mean_score.baseline, metric)} for the baseline."]
    new_data_score = Term(format_score(data.new_data_score, metric), "truth")
    return [*parts, f"; on {labels.new_data} it is ", new_data_score, "."]


def build_audit_paragraphs(data: SplitData, audit: SplitAudit, fold: int) -> list[tuple[Term, str]]:
    """Return a heading and a sentence for each finding, then for each caveat."""
    problem, labels = data.problem, data.labels
    paragraphs = [
        (_build_heading(finding, audit, labels), finding.text)
        for finding in list_findings(problem, audit, fold, labels)
    ]
    if audit.unused_count:
        text = (
            f"{audit.unused_count:,} of {len(problem):,} are in no fold and not in the test set: "
            f"they would leak a {labels.group} or the future."
        )
        paragraphs.append((Term(f"Unused {labels.rows}.", "muted", "noise"), text))
    if not data.is_simulated and (text := _describe_unchecked_leaks(problem)):
        paragraphs.append((Term("Not checked.", "muted"), text))
    if audit.test.held_out_count and len(paragraphs) < 2:
        text = "The test part is kept for one last look."
        paragraphs.append((Term("Sealed.", "test", "test"), text))
    return paragraphs


def summarize_scores(scores: Sequence[Score], metric: Metric) -> str:
    """Format the mean and standard deviation of the folds' scores, and the baseline score."""
    mean_score = average_scores(scores)
    if mean_score.reason:
        return f"Undefined: {mean_score.reason}"
    baseline = format_score(mean_score.baseline, metric)
    if len(scores) == 1:
        return f"Baseline {baseline}"
    defined_scores = [score.model for score in scores if not score.reason]
    text = f"Mean of {len(defined_scores)}:" if len(defined_scores) < len(scores) else "Mean"
    text += f" {format_score(mean_score.model, metric)}"
    if len(defined_scores) > 1:
        text += f", SD {format_score(float(np.std(defined_scores, ddof=1)), metric)}"
    return f"{text}; baseline {baseline}"


def build_note(data: SplitData, drawn_row_count: int) -> str:
    if drawn_row_count < len(data.problem):
        return f"{data.note} {count(drawn_row_count)} are drawn; the numbers count them all."
    return data.note


def _build_heading(finding: Finding, audit: SplitAudit, labels: DisplayLabels) -> Term:
    passed_heading, failed_heading, tags = _HEADINGS[finding.topic]
    if finding.topic == "groups" and audit.unused_count:
        passed_heading = "{groups} kept apart"  # Some of a group's rows may be unused.
    if finding.passed and finding.topic != "classes":
        tags = "validation"
    heading, role = (passed_heading, "good") if finding.passed else (failed_heading, "bad")
    return Term(f"{heading.format(groups=labels.groups.capitalize())}.", role, tags)


def _describe_unchecked_leaks(problem: Problem) -> str:
    """Name the leaks that the audit cannot detect without ``groups`` or ``times``."""
    if problem.groups and problem.times:
        return ""
    if problem.groups:
        return "If the rows have a date or year, pass it as times."
    if problem.times:
        return "If rows share a person or site, pass it as groups."
    return "If rows share a person or site, or have a date or year, pass groups or times."
