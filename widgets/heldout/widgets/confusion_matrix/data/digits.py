"""The built-in scenario: logistic regression on scikit-learn's handwritten digits."""

from functools import cache
from importlib.metadata import distribution

import numpy as np

from ....stats.logistic_regression import fit_logistic_regression, logistic
from ....validation import Array
from .predictions import MAX_PIXEL_VALUE, DisplayNames, Predictions

DIGITS = tuple(range(10))
#: The maximum training set size. The remaining images form the test set.
MAX_TRAINING_ROWS = 900
#: The L2 regularization strength, scikit-learn's ``alpha``.
PENALTY = 0.1


@cache
def load_digits() -> tuple[Array, Array]:
    """Return the 8 x 8 images and their labels, without the cost of importing scikit-learn."""
    path = distribution("scikit-learn").locate_file("sklearn/datasets/data/digits.csv.gz")
    table = np.loadtxt(str(path), np.uint8, delimiter=",")
    return table[:, :-1].reshape(-1, 8, 8), table[:, -1]


def split_digits(training_row_count: int, seed: int) -> tuple[Array, Array]:
    """Return the training and the test indices. The test set depends on ``seed`` only."""
    rows = np.random.default_rng(seed).permutation(len(load_digits()[1]))
    return rows[:training_row_count], rows[MAX_TRAINING_ROWS:]


def predict_digits(training_row_count: int, seed: int) -> Predictions:
    """Fit one-vs-rest logistic regression, and return its predictions for the test set."""
    images, y = load_digits()
    X = images.reshape(len(images), -1) / MAX_PIXEL_VALUE
    train, test = split_digits(training_row_count, seed)
    parameters = np.column_stack(
        [fit_logistic_regression(X[train], y[train] == digit, penalty=PENALTY) for digit in DIGITS]
    )
    scores = logistic(parameters[0] + X[test] @ parameters[1:])
    return Predictions(
        DIGITS,
        y[test],
        scores.argmax(axis=1).astype(np.uint8),
        confidence=scores.max(axis=1) / scores.sum(axis=1),
        images=images[test],
        names=DisplayNames(noun="image", plural_noun="images"),
        is_scenario=True,
    )
