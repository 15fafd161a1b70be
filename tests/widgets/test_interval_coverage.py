"""The widgets' 95% confidence intervals cover the population value at least 92% of the time."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor
from tests.widgets import coverage_simulations as simulations
from tests.widgets.bias_variance.test_resampling import compute_estimate

import heldout as ho
from heldout import datasets
from heldout.stats.intervals import estimate_mean_loss
from heldout.stats.intervals.adjustments import estimate_welch_difference
from heldout.stats.intervals.losses import LARGE_SAMPLE_ROWS, estimate_loss

MIN_COVERAGE = 0.92
pytestmark = pytest.mark.slow


def assert_min_coverage(coverage_by_metric):
    assert coverage_by_metric
    assert min(coverage_by_metric.values()) >= MIN_COVERAGE, coverage_by_metric


def compute_coverage(intervals, true_value):
    low, high = np.transpose(intervals)
    return np.mean((low <= true_value) & (true_value <= high))


def compute_loss_intervals(samples, loss, prediction):
    return [
        ho.LossExplorer.from_data(y, loss=loss, prediction=prediction).result.loss_interval
        for y in samples
    ]


@pytest.mark.parametrize("goal", simulations.SOLVERS)
@pytest.mark.parametrize(
    ("dependence", "row_count", "prevalence", "separation"),
    [
        ("independent", 100, 0.3, 1.5),
        ("independent", 500, 0.04, 1),
        ("independent", 1000, 0.5, 0),
        ("groups", 300, 0.3, 1.5),
        ("times", 300, 0.3, 1.5),
    ],
)
def test_rates_at_solved_threshold(goal, dependence, row_count, prevalence, separation):
    assert_min_coverage(
        simulations.simulate_threshold(
            goal, dependence, row_count, prevalence, separation, repeat_count=1000
        )
    )


@pytest.mark.parametrize("dependence", ["independent", "groups", "times"])
@pytest.mark.parametrize("sigma", [0.5, 1])
def test_regression_errors_on_lognormal_target(dependence, sigma):
    assert_min_coverage(
        simulations.simulate_regression(dependence, row_count=300, sigma=sigma, repeat_count=1000)
    )


@pytest.mark.parametrize(
    ("dependence", "row_count", "prevalence", "logit_scale"),
    [
        ("independent", 100, 0.02, 1),
        ("independent", 200, 0.02, 3),
        ("groups", 300, 0.05, 1),
        ("times", 300, 0.05, 1),
    ],
)
def test_brier_and_log_loss_with_few_positives(dependence, row_count, prevalence, logit_scale):
    assert_min_coverage(
        simulations.simulate_calibration(
            dependence, row_count, prevalence, logit_scale, repeat_count=1000
        )
    )


@pytest.mark.parametrize(
    ("dependence", "prevalence", "subgroup_count"),
    [("independent", 0.04, 5), ("groups", 0.3, 5), ("times", 0.3, 3)],
)
def test_equal_subgroups_have_no_significant_gap(dependence, prevalence, subgroup_count):
    assert_min_coverage(
        simulations.simulate_subgroup_gaps(
            dependence, 600, prevalence, subgroup_count, repeat_count=300
        )
    )


def test_large_sample_losses():
    rng = np.random.default_rng(0)
    intervals = [estimate_loss(rng.lognormal(0, 2, LARGE_SAMPLE_ROWS)).interval for _ in range(400)]
    assert compute_coverage(intervals, np.exp(2)) >= MIN_COVERAGE
    losses = rng.normal(size=LARGE_SAMPLE_ROWS) ** 2
    assert estimate_loss(losses).interval == pytest.approx(
        estimate_mean_loss(losses).interval, rel=1e-3
    )
    assert estimate_loss(np.ones(LARGE_SAMPLE_ROWS)).interval == (1, 1)


def test_mean_difference_of_skewed_earnings():
    data = datasets.job_training_trial()

    def estimate_effect(rows):
        earnings, is_treated = data["earnings_1978"][rows], data["trained"][rows] == 1
        return estimate_welch_difference(earnings[is_treated], earnings[~is_treated])

    row_count = len(data["trained"])
    bootstrap_samples = np.random.default_rng(0).integers(row_count, size=(1000, row_count))
    intervals = [estimate_effect(rows).interval for rows in bootstrap_samples]
    assert compute_coverage(intervals, estimate_effect(np.arange(row_count)).value) >= MIN_COVERAGE


def test_cross_validated_accuracy_on_noise():
    results = [ho.LeakageLab(leak="selection", random_state=seed).result for seed in range(50)]
    assert compute_coverage([result.honest_interval for result in results], 0.5) >= MIN_COVERAGE


def test_resampled_error_of_deep_tree():
    rng, estimates = np.random.default_rng(0), []
    for _ in range(60):
        X = rng.normal(size=(200, 2))
        y = X[:, 0] + rng.lognormal(0, 0.5, 200)
        estimates.append(
            compute_estimate(DecisionTreeRegressor(), X, y, "max_depth", [2, 8], n_refits=20)
        )
    expected_error = np.mean([estimate.errors.new_error[1] for estimate in estimates])
    intervals = [estimate.interval[1] for estimate in estimates]
    assert compute_coverage(intervals, expected_error) >= MIN_COVERAGE


@pytest.mark.parametrize(
    ("loss", "expected_loss"), [("squared", np.e * np.expm1(1)), ("absolute", 1.26267)]
)
def test_average_loss_on_lognormal_target(loss, expected_loss):
    samples = np.random.default_rng(0).lognormal(size=(400, 200))
    intervals = compute_loss_intervals(samples, loss, prediction=np.exp(0.5))
    assert compute_coverage(intervals, expected_loss) >= MIN_COVERAGE


def test_average_log_loss_with_few_positives():
    samples = (np.random.default_rng(0).random((400, 100)) < 0.02).astype(float)
    intervals = compute_loss_intervals(samples, "log", prediction=0.1)
    expected_loss = -0.02 * np.log(0.1) - 0.98 * np.log(0.9)
    assert compute_coverage(intervals, expected_loss) >= MIN_COVERAGE
