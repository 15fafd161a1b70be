"""Coverage of the difference's confidence interval, and the false verdict rate for equal models."""

import math

import numpy as np
import pytest
from tests.widgets.model_comparison.simulations import (
    Design,
    measure_cross_validation,
    measure_test_sets,
    simulate_predictions,
)

from heldout.stats.metrics import METRICS
from heldout.widgets.model_comparison.model.inference import Comparer

pytestmark = pytest.mark.slow


def check_error_rates(measure, scoring, design, repeat_count):
    coverage, _, _ = measure(scoring, design, 0.3, repeat_count)
    _, false_better, false_worse = measure(scoring, design, 0, repeat_count)
    assert coverage >= 0.92
    assert max(false_better, false_worse) <= 0.025 + 2 * math.sqrt(0.025 * 0.975 / repeat_count)


@pytest.mark.parametrize("scoring", METRICS)
@pytest.mark.parametrize("design", [Design(300), Design(400, 40)], ids=["rows", "groups"])
def test_error_rates_on_a_test_set(scoring, design):
    check_error_rates(measure_test_sets, scoring, design, 300)


@pytest.mark.parametrize("scoring", ["accuracy", "mae"])
@pytest.mark.parametrize("group_count", [0, 10])
def test_error_rates_hold_for_all_pairs_simultaneously(scoring, group_count):
    check_error_rates(measure_test_sets, scoring, Design(300, group_count, model_count=4), 200)


@pytest.mark.parametrize("scoring", ["accuracy", "mae"])
def test_error_rates_under_cross_validation(scoring):
    check_error_rates(measure_cross_validation, scoring, Design(150), 100)


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc", "mae"])
def test_the_required_size_gives_a_verdict_about_four_times_in_five(scoring):
    rng, required_sizes = np.random.default_rng(0), []
    for _ in range(300):
        comparer = Comparer(simulate_predictions(rng, scoring, Design(400), 0.05))
        comparison = comparer.compare("0", "1")
        required_sizes.append((comparison.difference, comparer.estimate_required_size(comparison)))
    # The required sample size assumes that the observed difference is the true one.
    true_difference = np.mean([difference for difference, _ in required_sizes])
    nearest = sorted(required_sizes, key=lambda item: abs(item[0] - true_difference))[:40]
    size = int(np.nanmedian([size for _, size in nearest]))
    _, power, _ = measure_test_sets(scoring, Design(size), 0.05, 150)
    assert 0.65 <= power <= 0.95
