"""One sentence for each check of the leakage audit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ....scene import percent
from ....scene.formatting import quote_label
from ....validation.problem import Problem
from ..data import get_highlighted_class
from ..model.audit import BoundaryAudit, SplitAudit
from .labels import DisplayLabels

_MAX_LISTED_FOLDS = 4


@dataclass(frozen=True)
class Finding:
    """The outcome of one audit check."""

    topic: Literal["rows", "groups", "time", "classes"]
    passed: bool
    text: str


def list_findings(
    problem: Problem, audit: SplitAudit, fold: int, labels: DisplayLabels
) -> list[Finding]:
    """Run the checks that apply to ``problem``, and list the failures first.

    A failure is described in the fold at index ``fold`` if it occurs there.
    """
    findings = []
    if overlap := _check_rows(audit, fold, labels):
        findings.append(overlap)
    if problem.groups:
        findings.append(_check_groups(audit, fold, labels))
    if problem.times:
        findings.append(_check_time_order(audit, fold, labels))
    if problem.classes:
        findings.append(_check_classes(problem, audit, labels))
    return sorted(findings, key=lambda finding: finding.passed)


def _check_rows(audit: SplitAudit, fold: int, labels: DisplayLabels) -> Finding | None:
    if leak := _find_leaking_fold(audit, fold, lambda boundary: boundary.shared_row_count):
        fold_name, boundary = leak
        rows = labels.format_row_count(boundary.shared_row_count)
        return Finding("rows", False, f"{fold_name} trains on {rows} that it also validates on.")
    return None


def _check_groups(audit: SplitAudit, fold: int, labels: DisplayLabels) -> Finding:
    if leak := _find_leaking_fold(audit, fold, lambda boundary: boundary.shared_group_count):
        fold_name, boundary = leak
        text = (
            f"{fold_name} shares {labels.format_group_count(boundary.shared_group_count)}, behind "
            f"{boundary.shared_group_row_count:,} of the "
            f"{labels.format_row_count(boundary.held_out_count)} that check it."
        )
    elif audit.test.shared_group_count:
        groups = labels.format_group_count(audit.test.shared_group_count)
        text = f"The test part shares {groups} with the other {labels.rows}."
    else:
        text = f"No {labels.group} is on both sides: the model is checked on new {labels.groups}."
        return Finding("groups", True, text)
    return Finding("groups", False, text)


def _check_time_order(audit: SplitAudit, fold: int, labels: DisplayLabels) -> Finding:
    if leak := _find_leaking_fold(audit, fold, lambda boundary: boundary.later_row_count):
        fold_name, boundary = leak
        text = (
            f"{fold_name} learns from the future: {boundary.later_row_count:,} of its "
            f"{boundary.train_count:,} training {labels.rows} come after the first {labels.row} "
            "that checks it."
        )
    elif leak := _find_leaking_fold(audit, fold, lambda boundary: boundary.simultaneous_row_count):
        fold_name, boundary = leak
        rows = labels.format_row_count(boundary.simultaneous_row_count)
        text = (
            f"{fold_name} cuts one time in two: it trains on {rows} from the moment when "
            "validation starts."
        )
    elif late_count := audit.test.later_row_count + audit.test.simultaneous_row_count:
        rows = labels.format_row_count(late_count)
        text = f"The test part is not the latest: it starts no later than {rows}."
    else:
        text = f"Every training {labels.row} comes before the {labels.rows} that check the model."
        return Finding("time", True, text)
    return Finding("time", False, text)


def _check_classes(problem: Problem, audit: SplitAudit, labels: DisplayLabels) -> Finding:
    highlighted_code = get_highlighted_class(problem)
    assert highlighted_code is not None and problem.classes is not None
    class_codes = range(len(problem.classes.categories))
    for code in sorted(class_codes, key=lambda code: code != highlighted_code):
        if code == highlighted_code:
            class_phrase = labels.highlighted_class
        else:
            class_phrase = (
                labels.other_classes or f"of class {quote_label(problem.get_label(code))}"
            )
        if text := _describe_missing_class(audit, code, f"{labels.rows} {class_phrase}"):
            explanation = _explain_infeasible_split(problem, audit, code, labels)
            return Finding("classes", False, f"{text} {explanation}" if explanation else text)
    proportions = [
        boundary.held_out_class_counts[highlighted_code] / max(boundary.held_out_count, 1)
        for boundary in audit.folds
    ]
    low, high = percent(min(proportions)), percent(max(proportions))
    prevalence = np.mean(problem.classes.codes == highlighted_code)
    text = (
        f"{labels.rows.capitalize()} {labels.highlighted_class} are {percent(prevalence)} of all, "
        f"and {low if low == high else f'{low} to {high}'} of "
        f"{'each' if len(proportions) > 1 else 'the'} validation set."
    )
    return Finding("classes", True, text)


def _describe_missing_class(audit: SplitAudit, class_code: int, rows_phrase: str) -> str:
    """Name the partitions that have no row of the class; return "" if all have one."""
    for purpose, class_counts in (
        ("validate", [boundary.held_out_class_counts for boundary in audit.folds]),
        ("train", [boundary.train_class_counts for boundary in audit.folds]),
    ):
        if folds := [fold for fold, counts in enumerate(class_counts) if not counts[class_code]]:
            subject = _format_folds_with_verb(folds, len(audit.folds))
            return f"{subject} no {rows_phrase} to {purpose} on."
    if audit.test.held_out_count and not audit.test.held_out_class_counts[class_code]:
        return f"The test part has no {rows_phrase}."
    return ""


def _explain_infeasible_split(
    problem: Problem, audit: SplitAudit, class_code: int, labels: DisplayLabels
) -> str:
    """Explain why no split can put the class in every partition; return "" if one can."""
    assert problem.classes is not None
    fold_count = len(audit.folds)
    partition_count = max(fold_count, 2)
    partitions = "training and validation" if fold_count == 1 else f"{fold_count:,} folds"
    if audit.test.held_out_count:
        partition_count += 1
        partitions += " and a test part"
    is_in_class = problem.classes.codes == class_code
    if (row_count := is_in_class.sum()) < partition_count:
        return f"No split can help: {row_count:,} cannot be shared among {partitions}."
    if problem.groups is not None and not any(fold.shared_group_count for fold in audit.folds):
        group_count = int(np.count_nonzero(np.bincount(problem.groups.codes[is_in_class])))
        if group_count < partition_count:
            return (
                f"No split that keeps {labels.groups} whole can help: they all come from "
                f"{labels.format_group_count(group_count)}, too few for {partitions}."
            )
    return ""


def _format_folds_with_verb(folds: list[int], fold_count: int) -> str:
    """Return a subject and verb for the indices ``folds``, such as "Folds 1 and 3 have"."""
    numbers = [str(fold + 1) for fold in folds]
    if len(numbers) == 1:
        return f"Fold {numbers[0]} has" if fold_count > 1 else "The split has"
    if len(numbers) > _MAX_LISTED_FOLDS:
        return f"{len(numbers):,} of the {fold_count:,} folds have"
    return f"Folds {', '.join(numbers[:-1])} and {numbers[-1]} have"


def _find_leaking_fold(
    audit: SplitAudit, preferred_fold: int, count_leaks: Callable[[BoundaryAudit], int]
) -> tuple[str, BoundaryAudit] | None:
    """Return the display name and audit of a fold with a leak, trying ``preferred_fold`` first."""
    for fold in [preferred_fold, *range(len(audit.folds))]:
        if count_leaks(boundary := audit.folds[fold]):
            return f"Fold {fold + 1}" if len(audit.folds) > 1 else "The split", boundary
    return None
