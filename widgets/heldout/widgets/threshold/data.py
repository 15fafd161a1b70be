"""The scored cases that `ThresholdExplorer` shows: a simulated scenario, or the user's data."""

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from ...stats.binormal import simulate_scores
from ...stats.dependent_rows import DependentRows
from ...stats.intervals import SamplingDesign
from ...stats.ranking import Ranking
from ...stats.score_scale import ScoreScale
from ...validation import Array, BinaryScores

#: The trait values that each scenario starts with.
SCENARIOS = {
    "outreach": {"n_samples": 100, "prevalence": 0.3, "quality": 0.86},
    "churn": {"n_samples": 500, "prevalence": 0.04, "quality": 0.76},
}


@dataclass(frozen=True)
class Classifier:
    """A private copy of the fitted estimator that produced the scores."""

    estimator: Any
    response_method: str
    #: The threshold that ``predict`` applies, if the estimator is a threshold classifier.
    threshold: float | None


@dataclass(frozen=True, eq=False)
class ScoredCases:
    """Labels and scores, both in their original row order and as a `Ranking`."""

    positive: Array
    scores: Array
    ranking: Ranking
    #: A key of `SCENARIOS`; None for user data.
    scenario: str | None = None
    pos_label: Any = True
    neg_label: Any = None
    classifier: Classifier | None = None
    #: None if the rows are independent.
    dependent_rows: DependentRows | None = None

    @classmethod
    def from_scenario(
        cls, scenario: str, row_count: int, prevalence: float, roc_auc: float, seed: int
    ) -> Self:
        positive, scores = simulate_scores(row_count, prevalence, roc_auc, seed)
        return cls(positive, scores, Ranking(positive, scores), scenario)

    @classmethod
    def from_user_data(
        cls, data: BinaryScores, design: SamplingDesign | None, classifier: Classifier | None = None
    ) -> Self:
        """Build the cases from ``data``, copying arrays so that the caller may modify its own."""
        scores, dependent_rows = data.score.copy(), None
        if design is not None:
            dependent_rows = DependentRows(data.positive, scores, copy.copy(data.weight), design)
        return cls(
            data.positive,
            scores,
            Ranking(data.positive, scores, data.weight),
            pos_label=data.pos_label,
            neg_label=data.neg_label,
            classifier=classifier,
            dependent_rows=dependent_rows,
        )

    @property
    def is_simulated(self) -> bool:
        return self.scenario is not None

    @property
    def response_method(self) -> str | None:
        return None if self.classifier is None else self.classifier.response_method

    @property
    def design(self) -> SamplingDesign | None:
        return None if self.dependent_rows is None else self.dependent_rows.design

    @cached_property
    def scale(self) -> ScoreScale:
        is_margin = self.response_method == "decision_function"
        return ScoreScale.from_ranking(self.ranking, is_margin, max_scores_per_class=50)

    @property
    def default_threshold(self) -> float:
        """The classifier's own threshold if it has one, and otherwise the scale's default."""
        if self.classifier is not None and self.classifier.threshold is not None:
            return self.classifier.threshold
        return self.scale.default_threshold
