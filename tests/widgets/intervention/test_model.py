"""Each scenario's effect estimates, against reference values and by simulation over seeds."""

import numpy as np
import pytest
from scipy import stats

from heldout.widgets.intervention import data
from heldout.widgets.intervention.model.campaign import evaluate_campaign
from heldout.widgets.intervention.model.common_cause import evaluate_hours, fit_marks_regression
from heldout.widgets.intervention.model.job_training import evaluate_job_training
from heldout.widgets.intervention.model.targeting import evaluate_targeting
from heldout.widgets.intervention.model.trial import evaluate_trial

SEEDS = range(200)


def contains_value(interval, value):
    return interval[0] <= value <= interval[1]


def simulate_regression(effect, confounding, seed):
    return fit_marks_regression(data.simulate_observed_students(effect, confounding, seed))


def test_the_trial_estimate_matches_scipy_welch_test():
    students = data.simulate_trial_students(effect=4, seed=0)
    attends, marks = students.attends_by_choice, students.untreated_marks
    expected = stats.ttest_ind(marks[attends] + 4, marks[~attends], equal_var=False)
    result = evaluate_trial(students, 0)
    assert result.estimate_interval == pytest.approx(
        tuple(expected.confidence_interval()), abs=1e-6
    )
    assert result.estimate == pytest.approx(np.mean(result.estimate_interval))


def test_the_regression_matches_scipy_linregress():
    regression = simulate_regression(effect=1, confounding=0.9, seed=0)
    expected = stats.linregress(regression.students.hours, regression.students.marks)
    result = evaluate_hours(regression, 0)
    assert (result.slope, result.observed) == pytest.approx((expected.slope, expected.intercept))
    widths = 2 * stats.t.ppf(0.975, 78) * np.array([expected.stderr, expected.intercept_stderr])
    assert np.ptp(result.slope_interval) == pytest.approx(widths[0], rel=1e-4)
    assert np.ptp(result.observed_interval) == pytest.approx(widths[1], rel=1e-4)


def test_confounded_hours_predict_marks_without_a_causal_effect():
    for seed in SEEDS:
        result = evaluate_hours(simulate_regression(effect=0, confounding=0.9, seed=seed), 9)
        assert result.intervened == pytest.approx(result.mean_mark)
        assert result.observed_interval[0] > result.intervened_interval[1]


def test_without_confounding_the_slope_interval_covers_the_effect():
    regressions = [simulate_regression(effect=2, confounding=0, seed=seed) for seed in SEEDS]
    intervals = [evaluate_hours(regression, 9).slope_interval for regression in regressions]
    assert np.mean([contains_value(interval, 2) for interval in intervals]) > 0.9


def test_an_intervention_changes_the_mean_by_the_true_effect():
    regression = simulate_regression(effect=2, confounding=0.9, seed=0)
    change = evaluate_hours(regression, 9).intervened - evaluate_hours(regression, 4).intervened
    assert change == pytest.approx(10)


def test_the_campaign_on_a_single_day():
    result = evaluate_campaign(data.DepotDays(np.array([50]), np.array([63])), 10)
    assert (result.forecast_before, result.error_before) == (60, 3)
    assert (result.forecast_after, result.error_after, result.arrived) == (70, 7, 63)


def test_confirmed_parcels_cannot_exceed_the_total():
    result = evaluate_campaign(data.DepotDays(np.array([50]), np.array([53])), 10)
    assert result.forecast_after == 63


def test_the_campaign_biases_the_forecast_upwards():
    results = []
    for seed in SEEDS:
        days = data.simulate_depot_days(seed)
        result = evaluate_campaign(days, 10)
        assert result.forecast_after - result.forecast_before > 6
        assert result.arrived == days.total.mean()
        results.append(result)
    assert np.mean([result.error_after > result.error_before for result in results]) > 0.9


def test_targeting_by_probability_has_more_sign_ups_and_the_least_uplift():
    for seed in SEEDS:
        result = evaluate_targeting(data.simulate_households(seed), 25)
        assert result.extra_benefit > result.extra_random > result.extra_likely
        assert result.signed_likely > result.signed_benefit


def test_each_policy_sums_its_top_ranked_households():
    households = data.simulate_households(0)
    result = evaluate_targeting(households, 3)
    assert result.extra_benefit == pytest.approx(sum(sorted(households.uplift)[-3:]))
    untreated_uptake = result.signed_likely - result.extra_likely
    assert untreated_uptake == pytest.approx(sum(sorted(households.probability)[-3:]))


def test_the_policies_agree_when_every_household_is_called():
    result = evaluate_targeting(data.simulate_households(0), data.N_HOUSEHOLDS)
    assert result.extra_likely == pytest.approx(result.extra_random)
    assert result.extra_benefit == pytest.approx(result.extra_random)


def test_randomization_is_unbiased_and_self_selection_is_not():
    samples = [data.simulate_trial_students(effect=4, seed=seed) for seed in SEEDS]
    self_selected = [evaluate_trial(students, 0) for students in samples]
    randomized = [evaluate_trial(students, 1) for students in samples]
    assert all(result.estimate_interval[0] > 4 for result in self_selected)
    assert np.mean([result.estimate for result in randomized]) == pytest.approx(4, abs=0.25)
    coverage = np.mean([contains_value(result.estimate_interval, 4) for result in randomized])
    assert 0.91 < coverage < 0.99


def test_job_training_estimates_without_a_cap():
    result = evaluate_job_training(data.load_job_training_samples(), data.MAX_EARNINGS_CAP)
    assert (result.trial, result.naive) == pytest.approx((1.794, -15.205), abs=1e-3)
    assert (result.restricted, result.trainees, result.others) == (result.naive, 185, 2490)
    assert result.trial_interval[0] > 0


def test_the_capped_estimate_matches_pandas_and_covers_the_trial_estimate():
    samples = data.load_job_training_samples()
    result = evaluate_job_training(samples, 2)
    included = samples.observational.frame.query("earnings_1975 <= 2")
    means = included.groupby("trained").earnings_1978.mean()
    assert result.restricted == pytest.approx(means[1] - means[0])
    assert contains_value(result.restricted_interval, result.trial)
