"""Intervals for a classifier's rates on rows that depend on each other by group or over time."""

from dataclasses import dataclass
from functools import cached_property

from ..validation import Array
from .confusion import flag_rows
from .intervals import Estimate, SamplingDesign, estimate_proportion, estimate_roc_auc


@dataclass(frozen=True)
class DependentRows:
    """Labels, scores and weights in the row order of ``design``."""

    positive: Array
    scores: Array
    weights: Array | None
    design: SamplingDesign

    @cached_property
    def prevalence(self) -> Estimate:
        return self._estimate_proportion(self.positive)

    @cached_property
    def roc_auc(self) -> Estimate:
        return estimate_roc_auc(
            self.positive, self.scores, weights=self.weights, design=self.design
        )

    def estimate_rates(self, threshold: float) -> dict[str, Estimate]:
        """Return the rates of the rule ``score >= threshold``, by name."""
        flagged = flag_rows(self.scores, threshold)
        return {
            "precision": self._estimate_proportion(self.positive, flagged),
            "recall": self._estimate_proportion(flagged, self.positive),
            "false_positive_rate": self._estimate_proportion(flagged, ~self.positive),
            "accuracy": self._estimate_proportion(flagged == self.positive),
        }

    def _estimate_proportion(self, successes: Array, where: Array | None = None) -> Estimate:
        return estimate_proportion(successes, where=where, weights=self.weights, design=self.design)
