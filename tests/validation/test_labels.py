import numpy as np
import pytest

import heldout as ho
from heldout.validation import as_binary_scores

Y = [0, 0, 1, 1]


@pytest.mark.parametrize(
    "scores",
    [
        np.array([0, 0.3, 0.6, 1 + 2e-16]),
        np.array([-1e-17, 0.3, 0.6, 1]),
        np.array([-1e-8, 0.3, 0.6, 1 + 1e-7], np.float32),
        np.array([0, 0.3, 0.6, 1 + 1e-7], np.float32).astype(float),
    ],
)
def test_rounding_error_is_clipped_in_a_copy(scores):
    original, expected = scores.copy(), scores.clip(0, 1)
    assert (scores != expected).any()
    actual = as_binary_scores(Y, scores).score
    assert actual.tolist() == expected.tolist() and actual.dtype == scores.dtype
    assert ho.ThresholdExplorer.from_predictions(Y, scores).threshold == 0.5
    brier = ho.CalibrationExplorer.from_predictions(Y, scores).result.brier
    assert brier == pytest.approx((0.3**2 + 0.4**2) / 4)
    assert scores.tolist() == original.tolist()


@pytest.mark.parametrize(
    "scores",
    [
        [0, 0.3, 0.6, 1],
        [0, 0.3, 0.6, 1.001],
        [-2, 0.3, 0.6, 1 + 2e-16],
        [-2e-9, -1e-9, 1e-9, 2e-9],
    ],
)
def test_probabilities_and_margins_are_neither_changed_nor_copied(scores):
    scores = np.array(scores)
    assert as_binary_scores(Y, scores).score is scores
