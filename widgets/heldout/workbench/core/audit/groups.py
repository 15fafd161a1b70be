"""Find repeated subjects: by a column's name, as a panel, or because the rows cluster by it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....scene import count
from ....scene.formatting import quote_label
from ....validation import Array
from ..derivations import Derivation, extract_prefixes, fill_down
from ..frames import UNNAMED_INDEX, is_discrete
from .clustering import MIN_TARGET_CLUSTERING, compute_means, compute_parents, estimate_clustering
from .finding import Finding
from .identifiers import has_entity_name, has_identifier_name, has_person_name, split_words
from .sample import MAX_COLUMNS, Sample
from .times import TIME_WORDS

GROUPS_QUESTION = "Must the model work for people (or places, or things) it has not seen?"
_MIN_GROUPS = 5
#: A column with fewer values is an ordinary category, unless it names people or holds codes.
_MIN_UNNAMED_GROUPS = 20
_MAX_FINDINGS = 2
_MAX_PREFIX_PARTS = 6
#: The fractions of variance that a grouping must explain, beyond sampling error.
_MIN_MEAN_CLUSTERING, _STRONG_CLUSTERING = 0.3, 0.7


@dataclass(frozen=True, eq=False)
class _GroupCandidate:
    """A grouping. ``codes`` is -1 where it is missing, and ``strength`` the mean clustering."""

    name: str
    derivation: Derivation | None
    codes: Array
    is_evident: bool
    is_measurement: bool
    strength: float


def find_group_columns(sample: Sample, target: str | None, times: set[str]) -> list[Finding]:
    """Find the columns that may identify repeated subjects, the most conservative first."""
    search = _GroupSearch(sample, target, times)
    names = [name for name in sample.table.columns if name != target and name not in times]
    candidates = list(filter(None, map(search.evaluate_column, names)))
    candidates.sort(
        key=lambda candidate: (
            not candidate.is_evident,
            candidate.is_measurement,
            -round(candidate.strength, 2),
        )
    )
    selected: list[_GroupCandidate] = []
    while candidates and len(selected) < _MAX_FINDINGS:
        best = strongest = candidates[0]
        for other in sorted(candidates, key=lambda candidate: -candidate.codes.max()):
            if search.is_parent(other, best):
                best = other
        selected.append(best)
        # Other candidates without ``is_evident`` are probably attributes of the selected one.
        candidates = [s for s in candidates if s is not best and (s.is_evident or s is strongest)]
    return [_make_finding(sample, candidate) for candidate in selected]


class _GroupSearch:
    """Tests columns for one target."""

    def __init__(self, sample: Sample, target: str | None, times: set[str]) -> None:
        self._sample, self._times = sample, times
        self._y = None if target is None else sample.standardize_columns([target])
        self._remaining_tests = MAX_COLUMNS
        self._excluded = {target, *times}
        self._features: tuple[Array, Array] | None = None

    def evaluate_column(self, name: str) -> _GroupCandidate | None:
        """Return the column as a candidate, if there is evidence that it groups the rows."""
        rows, table = self._sample.all_rows, self._sample.table
        if table.distinct_counts[name] < _MIN_GROUPS:
            return None
        column, derivation, is_evident = self._sample.rows[name], None, False
        if table.distinct_counts[name] >= 0.98 * rows[name].count():
            if (derivation := _find_derivation(self._sample.rows, name)) is None:
                return None
            column = derivation.compute_values(self._sample.rows)
        elif is_discrete(rows[name]) and table.types[name] != "date":
            is_panel = any(_is_panel(rows, name, time) for time in self._times & set(rows))
            is_evident = is_panel or _has_group_name(rows[name])
        if not is_evident and not (self._remaining_tests and _has_enough_levels(column)):
            return None
        codes = pd.factorize(column, sort=column.dtype != "str")[0]
        if not is_evident and not self._does_target_cluster(codes):
            return None
        self._remaining_tests = max(0, self._remaining_tests - 1)
        names, values = self._get_features()
        clustering = estimate_clustering(codes, values)[names != name]
        strength = clustering.mean() if len(clustering) else 0.0
        # Rows without a group are excluded, so a mostly missing column needs strong evidence.
        if (codes < 0).mean() > 0.5:
            is_candidate = has_person_name(name) or strength > _STRONG_CLUSTERING
        else:
            has_hint = _has_code_suffix(name) or np.count_nonzero(np.diff(codes)) == codes.max()
            is_candidate = is_evident or _is_clustered(clustering, has_hint)
        is_measurement = not (is_evident or derivation) and holds_quantities(column)
        candidate = _GroupCandidate(name, derivation, codes, is_evident, is_measurement, strength)
        return candidate if is_candidate else None

    def is_parent(self, coarse: _GroupCandidate, fine: _GroupCandidate) -> bool:
        """Return whether ``coarse`` merges groups of ``fine`` with similar feature means.

        A subject id merges similar sessions. An attribute, such as age, merges unrelated subjects.
        """
        if (nesting := compute_parents(coarse.codes, fine.codes)) is None:
            return False
        is_present, groups, parents = nesting
        if coarse.is_evident and has_entity_name(coarse.name):
            return True
        names, values = self._get_features()
        values = values[is_present][:, (names != coarse.name) & (names != fine.name)]
        return _is_clustered(estimate_clustering(parents, compute_means(groups, values)))

    def _does_target_cluster(self, codes: Array) -> bool:
        """Return whether the target clusters by ``codes``, which group leakage requires."""
        return self._y is None or estimate_clustering(codes, self._y)[0] > MIN_TARGET_CLUSTERING

    def _get_features(self) -> tuple[Array, Array]:
        """Return feature names and standardized values, excluding near-constant columns."""
        if self._features is None:
            sample = self._sample
            names = [
                name
                for name in sample.measured_columns
                if name not in self._excluded
                and not has_identifier_name(name)
                and sample.rows[name].value_counts(normalize=True).max() <= 0.9
            ]
            self._features = np.array(names, object), sample.standardize_columns(names)
        return self._features


def _make_finding(sample: Sample, candidate: _GroupCandidate) -> Finding:
    name, derivation = candidate.name, candidate.derivation
    subject, column = quote_label(name), sample.all_rows[name]
    if derivation is not None:
        column = derivation.compute_values(sample.all_rows)
        is_prefix = derivation.function is extract_prefixes
        subject = f"The prefix of {subject}" if is_prefix else f"{subject}, filled down,"
    observation = (
        f"{subject} repeats: {count(column.count(), 'row')} share {column.nunique():,} values. "
        "If these are people, a model can score well just by recognising them."
    )
    if blank_count := int(column.isna().sum()):
        observation += f" A split by group leaves out the {count(blank_count, 'row')} with none."
    # A quantity with one dominant value, such as a price, does not identify subjects by default.
    sizes = column.value_counts()
    has_dominant_value = sizes.max() > max(0.1 * sizes.sum(), 5 * sizes.median())
    return Finding(
        "groups",
        (name,),
        observation,
        GROUPS_QUESTION,
        is_assumed=not (candidate.is_measurement and has_dominant_value),
        derivation=derivation,
        is_measurement=candidate.is_measurement,
    )


def _find_derivation(rows: pd.DataFrame, name: str) -> Derivation | None:
    """Return how to derive group labels from ``name``: by forward fill or prefix; else None."""
    column = rows[name]
    if column.count() <= len(column) / 2:
        is_code = column.dtype.kind != "M" and is_discrete(column) and pd.notna(column.iloc[0])
        return Derivation(fill_down, (name,)) if is_code else None
    if column.dtype != "str":
        return None
    best = None
    for part_count in range(1, _MAX_PREFIX_PARTS + 1):
        level_count = extract_prefixes(rows, name, part_count).nunique()
        if level_count > 0.55 * len(column):
            break
        best = Derivation(extract_prefixes, (name, part_count))
        if level_count >= _MIN_UNNAMED_GROUPS:
            break
    return best


def _has_code_suffix(name: str) -> bool:
    return name.lower().endswith(("id", "code", "nr"))


def holds_quantities(column: pd.Series[Any]) -> bool:
    """Return whether a column that groups the rows holds quantities, as opposed to codes."""
    name = str(column.name)
    if column.dtype.kind not in "iuf" or _has_code_suffix(name) or name == UNNAMED_INDEX:
        return False
    return not is_discrete(column) or column.max() - column.min() >= 2 * column.nunique()


def _has_group_name(column: pd.Series[Any]) -> bool:
    name = str(column.name)
    if not (has_identifier_name(name) or has_entity_name(name)):
        return False
    sizes = column.value_counts()
    if len(sizes) >= _MIN_UNNAMED_GROUPS:
        return True
    # A few integers of unequal frequency in a "person" column are counts, not codes.
    is_code = has_identifier_name(name) or column.dtype == "str" or sizes.max() <= 2 * sizes.mean()
    return has_person_name(name) and bool(is_code)


def _is_panel(rows: pd.DataFrame, name: str, time: str) -> bool:
    """Return whether the table has about one row for each value of ``name`` at each time."""
    level_count, time_count = rows[name].nunique(), rows[time].nunique()
    is_grid = 0.9 * level_count * time_count <= len(rows) <= level_count * time_count
    is_calendar_unit = set(split_words(name)) & TIME_WORDS or level_count == 12
    return is_grid and not is_calendar_unit and not rows.duplicated([name, time]).any()


def _has_enough_levels(column: pd.Series[Any]) -> bool:
    """Return whether the values repeat, and are too many for an ordinary categorical feature."""
    sizes, name = column.value_counts(), str(column.name)
    max_level_count = (0.55 if column.dtype.kind in "iuf" else 0.9) * sizes.sum()
    if not 8 <= len(sizes) <= max_level_count or sizes.max() > 0.3 * sizes.sum():
        return False
    if len(sizes) >= _MIN_UNNAMED_GROUPS or name == UNNAMED_INDEX or has_identifier_name(name):
        return True
    if column.dtype == "str":
        return bool(sizes.index.str.fullmatch(r"\D+\d+").mean() > 0.5)  # Such as P01, P02.
    return sizes.max() <= 1.5 * sizes.min() and TIME_WORDS.isdisjoint(split_words(name))


def _is_clustered(clustering: Array, has_hint: bool = False) -> bool:
    """Return whether the features cluster on average, or at least two of them strongly.

    With a hint, such as a name like "distid" or contiguous rows, one feature is enough.
    """
    return bool(
        clustering.sum() > _MIN_MEAN_CLUSTERING * len(clustering)
        or (clustering > _STRONG_CLUSTERING).sum() >= 2
        or (has_hint and (clustering > _MIN_MEAN_CLUSTERING).any())
    )
