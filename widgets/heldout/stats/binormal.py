"""Simulated scores of a calibrated classifier, from two normal distributions of equal variance."""

import math
from statistics import NormalDist

import numpy as np

from ..validation import Array


def simulate_scores(
    row_count: int, prevalence: float, roc_auc: float, seed: int
) -> tuple[Array, Array]:
    """Return a mask of the positive rows, and probabilities with an expected AUC of ``roc_auc``.

    Each class has at least one row.
    """
    positive = np.arange(row_count) < min(max(round(row_count * prevalence), 1), row_count - 1)
    separation = math.sqrt(2) * NormalDist().inv_cdf(roc_auc)
    feature = np.random.default_rng(seed).standard_normal(row_count) + separation * (positive - 0.5)
    odds = positive.mean() / (1 - positive.mean()) * np.exp(separation * feature)
    return positive, odds / (1 + odds)
