"""The forecasts that `CalibrationExplorer` evaluates: a simulated scenario, or the user's data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from ...stats.binormal import simulate_scores
from ...stats.intervals import SamplingDesign
from ...stats.logistic_regression import logistic, logit
from ...validation import Array, BinaryScores
from ...validation.columns import raise_for_invalid_rows


@dataclass(frozen=True)
class Scenario:
    """A simulated population's prevalence, its model's ROC AUC, and the initial trait values."""

    prevalence: float
    roc_auc: float
    initial_traits: Mapping[str, float]


SCENARIOS = {
    "outreach": Scenario(0.5, 0.76, {"n_samples": 300, "confidence": 3.0, "probability": 0.95}),
    "churn": Scenario(0.04, 0.85, {"n_samples": 1000, "confidence": 1.0, "probability": 0.45}),
}


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Binary outcomes with their predicted probabilities. Every weight is positive."""

    positive: Array
    probabilities: Array
    weights: Array | None = None
    #: None if the rows are independent.
    design: SamplingDesign | None = None
    #: A key of `SCENARIOS`; None for user data.
    scenario: str | None = None
    pos_label: Any = True

    @classmethod
    def from_scenario(cls, name: str, row_count: int, confidence: float, seed: int) -> Self:
        scenario = SCENARIOS[name]
        positive, calibrated = simulate_scores(
            row_count, scenario.prevalence, scenario.roc_auc, seed
        )
        return cls(positive, scale_log_odds(calibrated, confidence), scenario=name)

    @classmethod
    def from_user_data(cls, data: BinaryScores, design: SamplingDesign | None) -> Self:
        """Check that the scores are probabilities, and copy the rows of positive weight."""
        raise_for_invalid_rows(
            (data.score < 0) | (data.score > 1),
            "y_prob",
            "lies outside 0 to 1",
            "Calibration needs probabilities, such as predict_proba(X)[:, 1], not margins.",
        )
        probabilities = data.score.astype(float)
        forecasts = cls(data.positive, probabilities, data.weight, design, pos_label=data.pos_label)
        return forecasts if data.weight is None else forecasts.select_rows(data.weight > 0)

    def __len__(self) -> int:
        return len(self.positive)

    @property
    def is_simulated(self) -> bool:
        return self.scenario is not None

    def select_rows(self, mask: Array) -> Self:
        return replace(
            self,
            positive=self.positive[mask],
            probabilities=self.probabilities[mask],
            weights=None if self.weights is None else self.weights[mask],
            design=None if self.design is None else self.design.take(mask),
        )


def scale_log_odds(probabilities: Array, factor: float) -> Array:
    """Multiply the log-odds by a positive ``factor``, which preserves the rows' ranking."""
    return logistic(factor * logit(probabilities))
