"""Closed forms against reference implementations; coverage and verdicts by seeded simulation."""

import numpy as np
import pytest
from benchmarks.coverage import SCENARIOS, SIGNAL, Scenario, measure, predict
from scipy import stats
from sklearn.metrics import average_precision_score

from heldout.stats.intervals import (
    SamplingDesign,
    compute_wilson_interval,
    estimate_difference,
    estimate_mean,
    estimate_mean_loss,
    estimate_proportion,
    estimate_roc_auc,
    evaluate_predictions,
)
from heldout.stats.intervals.formulas import compute_t_quantile
from heldout.stats.intervals.means import compute_l_moment_ratios
from heldout.stats.intervals.statistics import build_average_precision
from heldout.stats.metrics import METRICS, predict_baseline

parametrize_metrics = pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)


def assert_covers(estimates, expected):
    """Assert that the coverage of ``expected`` is at least 92% minus two standard errors."""
    covered = [estimate.interval[0] <= expected <= estimate.interval[1] for estimate in estimates]
    assert np.mean(covered) >= 0.92 - 2 * np.sqrt(0.92 * 0.08 / len(covered))


def sample_predictions(metric, row_count=200, seed=0):
    scenario = Scenario(row_count)
    return predict(metric, scenario, scenario.draw(np.random.default_rng(seed))[0], SIGNAL)


@pytest.mark.parametrize("degrees_of_freedom", [1, 1.5, 2, 4, 9, 1000])
def test_t_quantile_matches_scipy(degrees_of_freedom):
    expected = stats.t.ppf(0.975, degrees_of_freedom)
    assert compute_t_quantile(degrees_of_freedom) == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize(("successes", "count"), [(4, 5), (0, 7), (7, 7), (1, 1), (137, 1430)])
def test_independent_rows_get_wilsons_interval(successes, count):
    expected = stats.binomtest(successes, count).proportion_ci(method="wilson")
    rows = np.arange(count + 3)
    for design in [None, SamplingDesign(groups=rows)]:
        estimate = estimate_proportion(rows < successes, where=rows < count, design=design)
        assert estimate.interval == pytest.approx(tuple(expected))


def test_weighted_interval_uses_kish_effective_size():
    estimate = estimate_proportion(np.arange(4) < 1, weights=np.array([3.0, 1, 2, 0]))
    assert estimate.interval == pytest.approx(compute_wilson_interval(0.5, 36 / 14))


def test_a_difference_of_proportions_matches_newcombes_hybrid_interval():
    rows = np.arange(150)
    estimate = estimate_difference((rows < 56) | (rows >= 102), rows < 70, rows >= 70)
    first, second = (
        stats.binomtest(*n).proportion_ci(method="wilson") for n in [(56, 70), (48, 80)]
    )
    low = 0.2 - np.hypot(0.8 - first.low, second.high - 0.6)
    high = 0.2 + np.hypot(first.high - 0.8, 0.6 - second.low)
    assert estimate.interval == pytest.approx((low, high))


def test_a_large_normal_sample_gets_students_interval():
    values = np.random.default_rng(0).normal(size=5000)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate_mean(values).interval == pytest.approx(tuple(expected), abs=3e-4)


def test_average_precision_influence_is_the_derivative_in_each_weight():
    positive, scores, _ = sample_predictions(METRICS["average_precision"], 30)
    scores = scores.round(1)
    unweighted = average_precision_score(positive, scores)
    expected = [
        (average_precision_score(positive, scores, sample_weight=1 + step) - unweighted) / 1e-6
        for step in 1e-6 * np.eye(30)
    ]
    assert build_average_precision(positive, scores).influence == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("estimate", "reason"),
    [
        (lambda: estimate_mean(np.arange(9.0)), "at least 10 rows, not 9"),
        (lambda: estimate_mean(np.ones(20)), "same value"),
        (lambda: estimate_mean_loss(np.full(20, np.inf)), "not finite"),
        (lambda: estimate_proportion(np.ones(3), where=np.zeros(3, bool)), "no rows"),
        (lambda: estimate_roc_auc(np.ones(3), np.arange(3)), "one class"),
        (lambda: estimate_difference(np.ones(3), np.ones(3, bool), np.zeros(3, bool)), "no rows"),
    ],
)
def test_an_unsupported_interval_is_nan_with_a_reason(estimate, reason):
    assert np.isnan(estimate().interval).all() and reason in estimate().reason


@parametrize_metrics
@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ({"groups": np.arange(200) % 2}, "from 2 groups, and an interval needs at least 5"),
        ({"times": np.arange(200) // 20}, "from 10 time steps, and an interval needs at least 24"),
    ],
)
def test_too_few_groups_or_steps_give_no_verdict(metric, design, reason):
    result = evaluate_predictions(metric, *sample_predictions(metric), **design)
    assert np.isnan([result.interval, result.gain_interval]).all() and reason in result.reason
    assert result.gain > 0 and result.verdict == "inconclusive"


def test_mismatched_lengths_are_rejected():
    values = np.arange(20.0)
    with pytest.raises(ValueError, match="groups has 2 values for 20 rows"):
        evaluate_predictions(METRICS["mae"], values, values, values, groups=[1, 2])
    with pytest.raises(ValueError, match=r"shapes \(20,\), \(20, 1\)"):
        evaluate_predictions(METRICS["mae"], values, values[:, None], values)


@parametrize_metrics
@pytest.mark.parametrize("design", [{}, {"groups": np.arange(200) % 20}, {"times": range(200)}])
def test_a_perfect_score_has_an_interval_of_positive_width(metric, design):
    y_true, _, y_baseline = sample_predictions(metric)
    result = evaluate_predictions(metric, y_true, y_true * 1, y_baseline, **design)
    assert result.interval[1] - result.interval[0] > 0.005 and result.score in result.interval


@parametrize_metrics
def test_intervals_are_invariant_to_row_order_and_label_dtype(metric):
    arrays, rows = sample_predictions(metric), np.arange(200)
    expected = evaluate_predictions(metric, *arrays, groups=rows % 20, times=rows // 2)
    order = np.random.default_rng(0).permutation(200)
    design = {"groups": (order % 20).astype(str), "times": (order // 2).astype("datetime64[D]")}
    result = evaluate_predictions(metric, *(array[order] for array in arrays), **design)
    assert result.interval == pytest.approx(expected.interval)
    assert result.gain_interval == pytest.approx(expected.gain_interval)


@pytest.mark.parametrize("name", ["mae", "rmse"])
@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_intervals_scale_with_the_unit(name, scale):
    metric, design = METRICS[name], {"groups": np.arange(200) % 20}
    arrays = sample_predictions(metric)
    expected = evaluate_predictions(metric, *arrays, **design).interval
    result = evaluate_predictions(metric, *(scale * array for array in arrays), **design)
    assert np.divide(result.interval, scale) == pytest.approx(expected)


@parametrize_metrics
def test_two_models_are_compared_by_their_paired_difference(metric):
    y_true, y_pred, _ = sample_predictions(metric, 2000)
    degraded = np.where(np.arange(2000) < 400, np.roll(y_pred, 1), y_pred)
    better, worse, tie = (
        evaluate_predictions(metric, y_true, *pair, paired_only=True)
        for pair in [(y_pred, degraded), (degraded, y_pred), (y_pred, y_pred)]
    )
    assert (better.verdict, worse.verdict, tie.verdict) == ("better", "worse", "inconclusive")
    assert worse.gain == pytest.approx(-better.gain)


@pytest.mark.parametrize("name", ["balanced_accuracy", "roc_auc", "average_precision"])
@pytest.mark.parametrize(("row_count", "positive_count"), [(40, 1), (40, 2), (200, 7), (200, 10)])
def test_false_verdict_rate_with_rare_positives_is_bounded(name, row_count, positive_count):
    metric, rng, verdicts = METRICS[name], np.random.default_rng(0), []
    y_true = np.arange(row_count) < positive_count
    y_baseline = predict_baseline(metric, y_true, row_count)
    for scores in rng.random((400, row_count)):
        y_pred = scores < 0.25 if metric.input_kind == "class" else scores
        verdicts.append(evaluate_predictions(metric, y_true, y_pred, y_baseline).verdict)
    assert max(verdicts.count("better"), verdicts.count("worse")) <= 16  # 2.5% + 2 SE


@parametrize_metrics
def test_a_verdict_agrees_with_both_intervals(metric):
    verdicts, rng, scenario = set(), np.random.default_rng(0), Scenario(100)
    for correlation in np.linspace(-0.9, 0.9, 100):
        arrays = predict(metric, scenario, scenario.draw(rng)[0], correlation)
        result = evaluate_predictions(metric, *arrays)
        verdicts.add(result.verdict)
        assert (result.verdict == "better") == (result.gain_interval[0] > 0)
        assert (result.verdict == "worse") == (result.gain_interval[1] < 0)
        if result.interval[0] <= result.baseline <= result.interval[1]:
            assert result.verdict == "inconclusive"
    assert {"better", "inconclusive"} <= verdicts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "metric"),
    [
        pytest.param(name, metric, id=f"{name}: {metric.name}")
        for name in [
            "200 rows, 3.5% positive",
            "40 rows, lognormal, linear model",
            "10 unequal groups",
            "200 steps, AR 0.9",
        ]
        for metric in SCENARIOS[name].list_metrics()
    ],
)
def test_coverage_of_imbalanced_skewed_and_dependent_designs(name, metric):
    results = measure(metric, SCENARIOS[name], 400)
    assert results["undefined"] == 0
    assert min(results["coverage"], results["gain coverage"]) >= 0.92
    assert max(results["false better"], results["false worse"]) <= 0.04  # 2.5% + 2 SE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "metric_name"),
    [
        ("200 rows, lognormal, linear model", "r2"),
        ("60 steps × 5 rows, AR 0.9", "accuracy"),
        ("Held out: 60 rows, Weibull", "rmse"),
        ("Held out: 15 groups, 5 classes", "balanced_accuracy"),
    ],
)
def test_skewed_and_held_out_scenarios_keep_their_coverage(name, metric_name):
    results = measure(METRICS[metric_name], SCENARIOS[name], 1000)
    assert min(results["coverage"], results["gain coverage"]) >= 0.92


@pytest.mark.slow
@pytest.mark.parametrize("sigma", [0.5, 1])
def test_rmse_keeps_its_coverage_on_30_lognormal_rows(sigma):
    y_pred = np.full(30, np.exp(sigma**2 / 2))
    samples = np.random.default_rng(0).lognormal(0, sigma, (2000, 30))
    results = [evaluate_predictions(METRICS["rmse"], y, y_pred, y_pred) for y in samples]
    assert_covers(results, y_pred[0] * np.sqrt(np.expm1(sigma**2)))


def test_l_moment_ratios_match_scipy():
    values = np.sort(np.random.default_rng(0).lognormal(size=2000))
    expected = stats.lmoment(values, order=[3, 4])
    assert compute_l_moment_ratios(values) == pytest.approx(tuple(expected), abs=2e-3)


@pytest.mark.slow
@parametrize_metrics
def test_independent_rows_give_a_narrow_interval_and_high_power(metric):
    results = measure(metric, SCENARIOS["200 rows"], 200)
    assert results["width"] < 1.25 and results["power"] > 0.9


@pytest.mark.parametrize(
    "name", ["40 rows", "10 groups", "10 groups, ICC 1", "10 unequal groups", "200 steps, AR 0.9"]
)
@pytest.mark.slow
def test_the_widgets_estimates_keep_their_coverage(name):
    scenario, rng, runs = SCENARIOS[name], np.random.default_rng(0), []
    for _ in range(400):
        (values, covariate), groups, times = scenario.draw(rng)
        options = {
            "design": SamplingDesign(groups, times),
            "weights": rng.uniform(1, 3, len(values)),
        }
        in_first_set = (
            np.arange(len(values)) < len(values) / 2 if groups is None else groups % 2 == 0
        )
        runs.append(
            [
                (estimate_proportion(values > -1.5, **options), stats.norm.cdf(1.5)),
                (estimate_proportion(values > 0, where=covariate > -0.5, **options), 0.5),
                (estimate_mean(values, **options), 0),
                (estimate_mean_loss(np.exp(values), **options), np.exp(0.5)),
                (estimate_mean_loss(values**2, **options), 1),
                (estimate_difference(values, in_first_set, ~in_first_set, **options), 0),
                (estimate_difference(values > 0, in_first_set, ~in_first_set, **options), 0),
                (estimate_roc_auc(values > 0, covariate, **options), 0.5),
            ]
        )
    for pairs in zip(*runs, strict=True):
        estimates = [estimate for estimate, _ in pairs if not estimate.reason]
        assert len(estimates) > 0.8 * len(pairs)
        assert_covers(estimates, pairs[0][1])
