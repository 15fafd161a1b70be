"""The groups that `SubgroupAudit` compares: a simulated cohort of students, or the user's data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...stats.binormal import simulate_scores
from ...stats.dependent_rows import DependentRows
from ...stats.intervals import SamplingDesign
from ...stats.logistic_regression import fit_logistic_regression, logistic
from ...stats.ranking import Ranking
from ...stats.score_scale import ScoreScale
from ...validation import Array, BinaryScores
from ...validation.encoding import encode_labels

SCENARIOS = ("base_rates", "undersampled", "missing")
PART_TIME_BASE_RATE = 0.5
BASE_RATES_ROC_AUC = 0.8
MISSING_TRAINING_ROWS = 2000
MAX_GROUPS = 1_000


@dataclass(frozen=True)
class Group:
    """One group's rows. ``mean_probability`` is NaN if the scores are not probabilities."""

    label: Any
    ranking: Ranking
    mean_probability: float
    #: None if the rows are independent.
    dependent_rows: DependentRows | None = None


@dataclass(frozen=True, eq=False)
class Cohort:
    """Scored rows, split into groups that share one score scale."""

    groups: list[Group]
    scale: ScoreScale
    default_threshold: float
    is_weighted: bool
    design: SamplingDesign | None
    is_simulated: bool = True
    pos_label: Any = True

    @classmethod
    def from_rows(
        cls,
        positive: Array,
        scores: Array,
        codes: Array,
        labels: Sequence[Any],
        *,
        weights: Array | None = None,
        design: SamplingDesign | None = None,
        is_margin: bool = False,
    ) -> Self:
        """Group the rows: row ``i`` belongs to ``labels[codes[i]]``. No group may be empty."""
        scale = ScoreScale.from_ranking(
            Ranking(positive, scores, weights), is_margin, max_scores_per_class=20
        )
        order = codes.astype(np.min_scalar_type(len(labels))).argsort(kind="stable")
        group_rows = np.split(order, np.bincount(codes).cumsum()[:-1])
        groups = []
        for label, rows in zip(labels, group_rows, strict=True):
            columns = positive[rows], scores[rows], None if weights is None else weights[rows]
            _, group_scores, group_weights = columns
            mean_probability = math.nan
            if scale.is_probability:
                mean_probability = float(
                    np.average(group_scores.astype(float), weights=group_weights)
                )
            dependent_rows = None if design is None else DependentRows(*columns, design.take(rows))
            groups.append(Group(label, Ranking(*columns), mean_probability, dependent_rows))
        return cls(groups, scale, scale.default_threshold, weights is not None, design)

    @classmethod
    def from_user_data(
        cls,
        data: BinaryScores,
        groups: Any,
        design: SamplingDesign | None,
        max_groups: int,
        *,
        is_margin: bool = False,
        model_threshold: float | None = None,
    ) -> Self:
        """Build a cohort without the rows of zero weight, with groups in descending size."""
        if max_groups not in range(2, MAX_GROUPS + 1):
            raise ValueError(
                f"max_groups must be an integer from 2 to {MAX_GROUPS:,}, not {max_groups!r}."
            )
        encoded_groups = encode_labels(groups, "groups")
        positive, scores, weights, codes = (
            data.positive,
            data.score,
            data.weight,
            encoded_groups.codes,
        )
        if weights is not None:
            mask = weights > 0
            positive, scores, weights, codes = (
                positive[mask],
                scores[mask],
                weights[mask],
                codes[mask],
            )
            design = None if design is None else design.take(mask)
        codes, labels = _rank_and_pool_groups(codes, encoded_groups.categories, int(max_groups))
        cohort = cls.from_rows(
            positive, scores, codes, labels, weights=weights, design=design, is_margin=is_margin
        )
        if model_threshold is not None:
            cohort = replace(cohort, default_threshold=model_threshold)
        return replace(cohort, is_simulated=False, pos_label=data.pos_label)


def _rank_and_pool_groups(codes: Array, labels: Array, max_groups: int) -> tuple[Array, list[Any]]:
    """Renumber the groups by descending size, and pool the smallest beyond ``max_groups``."""
    sizes = np.bincount(codes)
    order = (-sizes).argsort(kind="stable")[: np.count_nonzero(sizes)]
    retained = order if len(order) <= max_groups else order[: max_groups - 1]
    is_temporal = labels.dtype.kind in "mM"
    new_labels = (labels[retained].astype(str) if is_temporal else labels[retained]).tolist()
    if pooled_count := len(order) - len(retained):
        new_labels.append(f"{pooled_count:,} other groups")
    new_codes = np.full(len(sizes), len(retained))
    new_codes[retained] = np.arange(len(retained))
    return new_codes[codes], new_labels


def simulate_base_rates(group_size: int, full_time_base_rate: float, seed: int) -> Cohort:
    """Simulate two groups that differ only in base rate, with the same AUC and calibration."""
    samples = [
        simulate_scores(group_size, base_rate, BASE_RATES_ROC_AUC, 2 * seed + index)
        for index, base_rate in enumerate((full_time_base_rate, PART_TIME_BASE_RATE))
    ]
    positive, scores = (np.concatenate(column) for column in zip(*samples, strict=True))
    codes = np.arange(2).repeat(group_size)
    return Cohort.from_rows(positive, scores, codes, ["Full-time", "Part-time"])


def simulate_undersampling(
    group_size: int, train_size: int, online_fraction: float, seed: int
) -> Cohort:
    """Simulate one model fitted to two unequal groups, whose risks depend on different features."""

    def sample_students(is_online: Array, stream: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([seed, stream])
        X = rng.standard_normal((len(is_online), 2))
        risk = logistic(-1 + 2.2 * np.where(is_online, X[:, 1], X[:, 0]))
        return X, rng.random(len(is_online)) < risk

    is_online = np.arange(train_size) < round(online_fraction * train_size)
    coefficients = fit_logistic_regression(*sample_students(is_online, stream=0))
    codes = np.arange(2).repeat(group_size)
    X, positive = sample_students(codes == 1, stream=1)
    scores = logistic(coefficients[0] + X @ coefficients[1:])
    return Cohort.from_rows(positive, scores, codes, ["Campus", "Online"])


def simulate_missing_values(row_count: int, has_indicator: bool, seed: int) -> Cohort:
    """Simulate mean imputation of a feature that is missing not at random (when it is high)."""
    rng = np.random.default_rng(seed)
    stress, grades = rng.standard_normal((2, MISSING_TRAINING_ROWS + row_count))
    positive = rng.random(len(stress)) < logistic(-1.3 + 2 * stress - 0.9 * grades)
    is_missing = rng.random(len(stress)) < logistic(-2.2 + 3 * stress)
    train, test = slice(MISSING_TRAINING_ROWS), slice(MISSING_TRAINING_ROWS, None)
    features = [np.where(is_missing, stress[train][~is_missing[train]].mean(), stress), grades]
    if has_indicator:
        features.append(is_missing)
    X = np.column_stack(features)
    coefficients = fit_logistic_regression(X[train], positive[train])
    scores = logistic(coefficients[0] + X[test] @ coefficients[1:])
    codes = is_missing[test].astype(int)
    return Cohort.from_rows(positive[test], scores, codes, ["Answered", "Skipped"])
