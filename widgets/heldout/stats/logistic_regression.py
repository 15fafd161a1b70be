"""Log-odds, and a logistic regression solver that is fast enough to rerun during a drag."""

import numpy as np
from numpy.typing import ArrayLike

from ..datasets._simulation import logistic
from ..validation import Array

__all__ = ["fit_logistic_regression", "logistic", "logit"]

MAX_ITERATIONS = 50
#: A small relative penalty on the intercept keeps it finite when all labels are equal.
INTERCEPT_PENALTY_RATIO = 1e-6


def logit(probability: ArrayLike) -> Array:
    """Return the log-odds of probabilities strictly between 0 and 1."""
    probabilities = np.asarray(probability)
    return np.log(probabilities) - np.log1p(-probabilities)


def fit_logistic_regression(
    X: Array, y: Array, sample_weight: Array | None = None, penalty: float = 1.0
) -> Array:
    """Return the intercept followed by the coefficients, fitted by damped Newton iterations.

    ``penalty`` is the L2 strength, scikit-learn's ``1 / C``. ``y`` may hold proportions.
    """
    design = np.vstack([np.ones(len(y)), np.transpose(X)])
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    penalties = penalty * np.r_[INTERCEPT_PENALTY_RATIO, np.ones(len(design) - 1)]

    def compute_loss(parameters: Array) -> float:
        log_odds = parameters @ design
        log_loss = weights @ (np.logaddexp(0, log_odds) - y * log_odds)
        return float(log_loss + penalties @ parameters**2 / 2)

    parameters = np.zeros(len(design))
    loss = compute_loss(parameters)
    for _ in range(MAX_ITERATIONS):
        probabilities = logistic(parameters @ design)
        gradient = design @ (weights * (probabilities - y)) + penalties * parameters
        variances = weights * probabilities * (1 - probabilities)
        hessian = (design * variances) @ design.T + np.diag(penalties)
        # Without a penalty, a constant column makes the Hessian singular.
        step = (
            np.linalg.solve(hessian, gradient) if penalty else np.linalg.lstsq(hessian, gradient)[0]
        )
        if gradient @ step < 1e-12 * weights.sum():
            return parameters - step
        while (next_loss := compute_loss(parameters - step)) > loss:
            step = step / 2
        parameters, loss = parameters - step, next_loss
    return parameters
