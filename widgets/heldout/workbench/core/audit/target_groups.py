"""Find the columns by which only the target clusters, as in a repeated-measures design.

The data cannot distinguish such subjects from an ordinary category, so every such column gets a
question. The split by group is assumed only where the codes or the layout indicate subjects.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ....scene import count
from ....scene.formatting import quote_label
from ....validation import Array
from ..derivations import YEAR_WORDS
from ..frames import is_discrete
from .clustering import MIN_TARGET_CLUSTERING, compute_means, compute_parents, estimate_clustering
from .finding import Finding
from .groups import GROUPS_QUESTION, holds_quantities
from .identifiers import split_words
from .sample import MAX_COLUMNS, Sample
from .times import TIME_WORDS

_MIN_LEVELS = 10
#: Named levels are assumed to be subjects if they are this many, with this mean size at most.
_MANY_LEVELS, _MAX_SUBJECT_ROWS = 20, 10
#: Adjacent codes must differ by this fraction of the variance between all codes. The expected
#: fraction is 1 for arbitrary codes, and near 0 for a smooth effect.
_MIN_JUMP_RATIO = 0.4
#: Names of experimental units, which may be numbered in the order of their results.
_UNIT_NAMES = {"replicate", "rep", "block", "batch", "litter", "plot", "cage", "cluster", "unit"}


@dataclass(frozen=True, eq=False)
class _Candidate:
    name: str
    codes: Array
    is_assumed: bool
    is_measurement: bool


def find_target_groups(
    sample: Sample, target: str, groups: list[str], times: set[str]
) -> list[Finding]:
    """Find the columns that explain ``target`` as arbitrary codes, the most conservative first.

    ``groups`` and ``times`` are the columns that already have a question.
    """
    table, y = sample.table, sample.standardize_column(target)
    names = [
        name
        for name, level_count in table.distinct_counts.items()
        if _MIN_LEVELS <= level_count <= 0.55 * len(sample.all_rows)
        and name not in (target, *groups, *times)
        and table.types[name] != "date"
        and is_discrete(sample.rows[name])
    ]
    candidates = [c for name in names[:MAX_COLUMNS] if (c := _evaluate(sample, name, target))]
    groupings = [c.codes for c in candidates if c.is_assumed and not c.is_measurement]
    groupings += [pd.factorize(sample.rows[name])[0] for name in groups]
    candidates = [c for c in candidates if not any(_is_attribute(c, g, y) for g in groupings)]
    candidates.sort(key=lambda c: (not c.is_assumed, c.is_measurement, c.codes.max()))
    return [_make_finding(sample, candidate) for candidate in candidates]


def _evaluate(sample: Sample, name: str, target: str) -> _Candidate | None:
    """Return the column as a candidate, if the target clusters by it."""
    column, words = sample.rows[name], set(split_words(name))
    is_text = column.dtype == "str"
    all_codes = pd.factorize(column, sort=not is_text)[0]
    is_present = all_codes >= 0
    codes, y = all_codes[is_present], sample.standardize_column(target)[is_present]
    sizes = np.bincount(codes)
    if not _MIN_LEVELS <= len(sizes) <= 0.55 * len(codes):
        return None
    occasions = _find_occasions(sample, name, target, all_codes)
    if occasions is not None:  # A trend over the occasions would mask the subjects' differences.
        y = y - compute_means(occasions, y)[occasions]
    if y.std() < 1e-9:
        return None
    y = (y - y.mean()) / y.std()
    run_count = np.count_nonzero(np.diff(codes)) + 1
    is_contiguous, is_balanced = run_count == len(sizes), sizes.max() <= 1.25 * sizes.min()
    is_design = occasions is not None or (is_balanced and run_count <= len(codes) / 2)
    correlation, p_value = _compute_intraclass_correlation(codes, y)
    has_unit_name = name.lower() in _UNIT_NAMES
    is_significant = has_unit_name or p_value <= (0.05 if is_design else 0.001)
    if correlation <= MIN_TARGET_CLUSTERING or not is_significant:
        return None
    is_measurement = holds_quantities(column) and not (is_design and len(sizes) >= _MANY_LEVELS)
    if is_text:
        is_subject = occasions is not None or _has_subject_labels(column)
    else:
        jump_variance = estimate_clustering(codes, y[:, None], z_score=0)[0]
        has_jumps = jump_variance >= _MIN_JUMP_RATIO * correlation and (
            is_design or estimate_clustering(codes, y[:, None])[0] > MIN_TARGET_CLUSTERING
        )
        if not (has_jumps or has_unit_name):
            return None
        # Counts, such as years of schooling, have a mode and long tails. Codes do not.
        is_code = not is_measurement and sizes.max() <= 3 * np.median(sizes)
        is_subject = bool(is_code or is_design or is_contiguous)
    is_calendar_unit = not words.isdisjoint({*TIME_WORDS, *YEAR_WORDS, "hour"})
    is_assumed = is_subject and not is_calendar_unit and is_present.mean() >= 0.5
    return _Candidate(name, all_codes, bool(is_assumed), is_measurement)


def _find_occasions(sample: Sample, name: str, target: str, codes: Array) -> Array | None:
    """Return the codes of a column that forms a panel with ``codes``, where those are present."""
    is_present = codes >= 0
    codes = codes[is_present]
    sizes = np.bincount(codes)
    largest_group = np.flatnonzero(is_present)[codes == sizes.argmax()]
    for other, level_count in sample.table.distinct_counts.items():
        if (
            other not in (name, target)
            and sizes.max() <= level_count <= 1.5 * sizes.mean()
            and sample.rows[other].iloc[largest_group].is_unique  # Rejects most columns cheaply.
        ):
            occasions = pd.factorize(sample.rows[other][is_present], use_na_sentinel=False)[0]
            if pd.Index(codes * (occasions.max() + 1) + occasions).is_unique:
                return occasions
    return None


def _compute_intraclass_correlation(codes: Array, y: Array) -> tuple[float, float]:
    """Return the fraction of variance between groups, and the p-value of a one-way ANOVA.

    ``y`` is standardized.
    """
    row_count, level_count = len(y), codes.max() + 1
    within_sum = max(((y - compute_means(codes, y)[codes]) ** 2).sum(), 1e-12)
    within_variance = within_sum / (row_count - level_count)
    f_ratio = (row_count - within_sum) / (level_count - 1) / within_variance
    return 1 - within_variance, float(stats.f.sf(f_ratio, level_count - 1, row_count - level_count))


def _has_subject_labels(column: pd.Series[Any]) -> bool:
    """Return whether the labels are numbered, such as T1 and T2, or many with few rows each."""
    sizes = column.value_counts()
    is_numbered = sizes.index.str.fullmatch(r"\D*\d+").mean() > 0.5
    return bool(is_numbered or (len(sizes) >= _MANY_LEVELS and sizes.mean() <= _MAX_SUBJECT_ROWS))


def _is_attribute(candidate: _Candidate, subjects: Array, y: Array) -> bool:
    """Return whether ``candidate`` is a quantity of ``subjects``, or merges unrelated ones."""
    if (nesting := compute_parents(candidate.codes, subjects)) is None:
        return False
    if candidate.is_measurement:
        return True
    is_present, groups, parents = nesting
    means = compute_means(groups, y[is_present, None])
    return bool(estimate_clustering(parents, means)[0] <= MIN_TARGET_CLUSTERING)


def _make_finding(sample: Sample, candidate: _Candidate) -> Finding:
    column = sample.all_rows[candidate.name]
    observation = (
        f"The target clusters by {quote_label(candidate.name)}: {count(column.count(), 'row')} "
        f"share {column.nunique():,} values. If these are subjects, a model can score well just by "
        "recognising them. If new rows will have the same values, it is an ordinary feature."
    )
    if blank_count := int(column.isna().sum()):
        observation += f" A split by group leaves out the {count(blank_count, 'row')} with none."
    return Finding(
        "groups",
        (candidate.name,),
        observation,
        GROUPS_QUESTION,
        is_assumed=candidate.is_assumed,
        is_measurement=candidate.is_measurement,
    )
