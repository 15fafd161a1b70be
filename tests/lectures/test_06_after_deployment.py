"""Lecture 6 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from scipy.stats import norm
from tests.lectures.helpers import (
    assert_prose_contains,
    collect_across_seeds,
    get_result_after,
    rerun_cell,
)
from tests.lectures.notebook_runner import read_prose, run_notebook

from heldout import InterventionExplorer, ShiftExplorer, SubgroupAudit

LECTURE = "notebooks/06-after-deployment.ipynb"
DECK = "slides/06-after-deployment.ipynb"
#: The default training set, a larger one, and one with equal group sizes.
TRAINING_SET_TRAITS = [{}, {"n_train": 20_000}, {"minority_share": 0.5}]
pytestmark = pytest.mark.slow
for_lecture_and_deck = pytest.mark.parametrize("path", [LECTURE, DECK])


@for_lecture_and_deck
def test_depot_error_rises_after_shift_until_late_retraining(path):
    result = get_result_after(path, "depot")
    pattern = f"from {result.error[7]:.1f} (parcels )?to {result.error[8]:.1f}"
    assert re.search(pattern, read_prose(path))
    assert result.error[8] >= result.baseline_error[8]
    assert get_result_after(path, "depot", retrain_month=9).error[8] > 30
    assert get_result_after(path, "depot", retrain_month=12).error[11] < 10


def test_depot_error_rises_and_recovers_across_seeds():
    errors = collect_across_seeds(ShiftExplorer, "error", story="depot", retrain_month=12)
    baseline_errors = collect_across_seeds(ShiftExplorer, "baseline_error", story="depot")
    assert (errors[:, 7] < baseline_errors[:, 7]).all()
    assert errors[:, 8].mean() > 0.95 * baseline_errors[:, 8].mean()
    assert (errors[:, 11] < errors[:, 8] / 2).all()


def test_depot_code_matches_prose():
    namespace = run_notebook(LECTURE).namespace
    y, residuals = namespace["total"], namespace["residual"]
    test_mae, deployed_mae = abs(residuals[60:90]).mean(), abs(residuals[90:]).mean()
    baseline_mae = abs(y[60:90] - y[:60].mean()).mean()
    assert_prose_contains(
        LECTURE,
        f"an error of {test_mae:.1f} parcels. In use the error was {deployed_mae:.1f}",
        f"plus {namespace['extra']:g}, fitted",
        f"Off by {test_mae:.1f} parcels on days 61 to 90. "
        f"The baseline was off by {baseline_mae:.1f}",
    )


def test_depot_monitor_detects_shift_in_residuals_only():
    namespace, alarm_threshold = run_notebook(LECTURE).namespace, 3.3
    inputs, residuals = namespace["confirmed"], namespace["residual"]
    compute_z_score = namespace["moved"]
    assert abs(compute_z_score(inputs[:60], inputs[90:])) < 1
    assert compute_z_score(residuals[:60], residuals[90:]) > 10
    for values in inputs, residuals:
        assert abs(compute_z_score(values[:60], values[60:90])) < alarm_threshold
    assert 2 * norm.sf(alarm_threshold) == pytest.approx(1 / 1000, rel=0.05)


@pytest.mark.parametrize(
    ("row_label", "changes"),
    [
        ("Nothing", {}),
        ("5 km farther", {"input_shift": 5}),
        ("12 km farther", {"input_shift": 12}),
        ("A fee", {"shift": "relationship"}),
    ],
)
def test_shift_table_matches_widget(row_label, changes):
    result = get_result_after(LECTURE, "clinic", **changes)
    alarm_labels = [
        "Alarm" if alarms[15] else "Quiet" for alarms in (result.input_alarm, result.outcome_alarm)
    ]
    error_labels = [f"{errors[15]:.3f}" for errors in (result.error, result.baseline_error)]
    assert_prose_contains(LECTURE, " | ".join([row_label, *alarm_labels, *error_labels]))


def test_covariate_shift_errors_match_deck():
    no_shift, small_shift, large_shift = (
        get_result_after(DECK, "eligibility", input_shift=distance) for distance in (0, 5, 12)
    )
    assert_prose_contains(
        DECK,
        f"from {no_shift.error[15]:.3f} to {small_shift.error[15]:.3f}",
        f"{large_shift.error[15]:.3f} is no better than the baseline's "
        f"{large_shift.baseline_error[15]:.3f}",
    )


def test_concept_shift_rates_match_prose():
    result = get_result_after(LECTURE, "clinic", shift="relationship")
    assert_prose_contains(
        LECTURE, f"expects {result.predicted[15]:.0%} to sign up, only {result.observed[15]:.0%} do"
    )
    result = get_result_after(DECK, "monitors", shift="relationship")
    assert_prose_contains(
        DECK, f"expects {result.predicted[15]:.0%} and {result.observed[15]:.0%} sign up"
    )


@pytest.mark.parametrize(
    ("shift", "expected_alarm", "other_alarm"),
    [("inputs", "input_alarm", "outcome_alarm"), ("relationship", "outcome_alarm", "input_alarm")],
)
def test_each_shift_triggers_only_its_own_alarm_across_seeds(shift, expected_alarm, other_alarm):
    assert collect_across_seeds(ShiftExplorer, expected_alarm, shift=shift)[:, 8:].mean() > 0.95
    assert collect_across_seeds(ShiftExplorer, other_alarm, shift=shift)[:, 8:].mean() < 0.05


@for_lecture_and_deck
def test_missing_indicator_results_match_prose(path):
    imputed = get_result_after(path, "missing", indicator=False)
    with_indicator = get_result_after(path, "missing", indicator=True)
    assert_prose_contains(
        path,
        f"finds {imputed.tp[1]} of the {imputed.tp[1] + imputed.fn[1]} at",
        f"it finds {with_indicator.tp[1]}.",
    )
    assert_prose_contains(
        LECTURE, f"recall falls from {imputed.recall[0]:.0%} to {with_indicator.recall[0]:.0%}"
    )
    assert abs(with_indicator.calibration_gap[0]) < 0.03 < imputed.calibration_gap[0]
    assert with_indicator.tp[0] + with_indicator.fp[0] < imputed.tp[0] + imputed.fp[0]


def test_missing_indicator_raises_recall_for_nonrespondents_across_seeds():
    imputed_recalls, indicator_recalls = (
        collect_across_seeds(SubgroupAudit, "recall", story="missing", indicator=has_indicator)
        for has_indicator in (False, True)
    )
    assert (indicator_recalls[:, 1] > imputed_recalls[:, 1] + 0.3).all()


@for_lecture_and_deck
def test_fairness_metrics_match_prose(path):
    shared_threshold, equal_recall, equal_precision = (
        get_result_after(path, "fair", policy=policy)
        for policy in ("shared", "recall", "precision")
    )
    recall_template = (
        "recalls of {:.0%} and {:.0%}"
        if path == DECK
        else "{:.0%} of the full-time students at risk and {:.0%} of"
    )
    assert_prose_contains(
        path,
        recall_template.format(*shared_threshold.recall),
        "{:.0%} against {:.0%}".format(*equal_recall.precision),
        f"only {shared_threshold.tp[0] + shared_threshold.fn[0]} students",
    )
    assert equal_recall.recall.tolist() == [0.75, 0.75]
    assert shared_threshold.base_rate.tolist() == [0.2, 0.5]
    assert np.ptp(equal_precision.precision) < 0.05 and np.ptp(equal_precision.recall) > 0.3


def test_equal_recall_gives_unequal_precision_across_seeds():
    assert (np.diff(collect_across_seeds(SubgroupAudit, "precision", policy="recall")) > 0).all()
    stdout = run_notebook(LECTURE).stdout["precision-code"]
    assert re.findall(r"precision (\d+%)", stdout) == ["50%", "80%"]


def test_undersampling_results_match_prose():
    default_recall, large_sample_recall, balanced_recall = (
        get_result_after(DECK, "size", **traits).recall for traits in TRAINING_SET_TRAITS
    )
    assert default_recall[1] == large_sample_recall[1]
    assert_prose_contains(
        DECK,
        f"stays at {large_sample_recall[1]:.0%}",
        f"reaches {balanced_recall[1]:.0%}, while campus recall falls from "
        f"{default_recall[0]:.0%} to {balanced_recall[0]:.0%}",
    )
    default_auc = run_notebook(LECTURE).namespace["audit"].roc_auc
    balanced_auc = rerun_cell(LECTURE, "rerun-code", ("0.05", "0.5"))["audit"].roc_auc
    for group_index in 0, 1:
        assert_prose_contains(
            LECTURE, f"from {default_auc[group_index]:.2f} to {balanced_auc[group_index]:.2f}"
        )


def test_minority_auc_depends_on_proportion_not_sample_size_across_seeds():
    default_auc, large_sample_auc, balanced_auc = (
        collect_across_seeds(SubgroupAudit, "roc_auc", story="undersampled", **traits).mean(axis=0)
        for traits in TRAINING_SET_TRAITS
    )
    assert abs(large_sample_auc[1] - default_auc[1]) < 0.02
    assert balanced_auc[1] > default_auc[1] + 0.1 and balanced_auc[0] < default_auc[0] - 0.05


def test_nonresponse_bias_matches_closed_form():
    expected_mean = 50 - 10 * 0.6 * norm.pdf(0.5) / (0.9 - 0.6 * norm.sf(0.5))
    responses = run_notebook(LECTURE).namespace["answers"]
    assert responses.mean() == pytest.approx(expected_mean, abs=0.05)
    assert_prose_contains(LECTURE, f"settles on {expected_mean:.0f},")
    unbiased_responses = rerun_cell(LECTURE, "size-code", ("0.7", "0.1"))["answers"]
    assert unbiased_responses.mean() == pytest.approx(50, abs=0.05)


@for_lecture_and_deck
def test_causal_estimates_match_prose(path):
    confounded = get_result_after(path, "hours", hours=9)
    targeting = get_result_after(path, "calls")
    self_selected = get_result_after(path, "lot", by_lot=0)
    randomised = get_result_after(path, "lot", by_lot=1)
    assert_prose_contains(
        path,
        f"climbs to {confounded.observed:.0f}",
        f"stays at {confounded.intervened:.0f}",
        f"{self_selected.estimate:.1f}",
        f" to {randomised.estimate:.1f}.",
        f"give {targeting.extra_likely:.1f} extra sign-ups",
        f" {targeting.extra_random:.1f}, and ",
        f" {targeting.extra_benefit:.1f}.",
    )
    with_effect = get_result_after(path, "hours", hours=9, effect=1)
    assert_prose_contains(
        LECTURE,
        f"mean to {with_effect.intervened:.0f}, "
        f"but the forecast promises {with_effect.observed:.0f}",
        "runs from {:.1f} to {:.1f}".format(*randomised.estimate_interval),
    )


def test_self_selection_is_biased_and_randomisation_is_not_across_seeds():
    self_selected_estimates = collect_across_seeds(InterventionExplorer, "estimate", by_lot=0)
    randomised_estimates = collect_across_seeds(InterventionExplorer, "estimate", by_lot=1)
    assert self_selected_estimates.min() > 10
    assert randomised_estimates.mean() == pytest.approx(4, abs=0.6)
    assert re.findall(r"\d+", run_notebook(LECTURE).stdout["trial-code"]) == ["13", "4"]
    assert_prose_contains(LECTURE, "Choice reports 13 marks")


def test_targeting_by_propensity_gives_least_uplift_across_seeds():
    propensity_uplift, random_uplift, optimal_uplift = (
        collect_across_seeds(InterventionExplorer, f"extra_{policy}", story="targeting")
        for policy in ("likely", "random", "benefit")
    )
    assert (propensity_uplift < optimal_uplift).all() and (random_uplift < optimal_uplift).all()
    assert propensity_uplift.mean() < random_uplift.mean()


def test_job_training_estimates_match_prose():
    result = get_result_after(DECK, "training")
    assert_prose_contains(
        (LECTURE, DECK), f"{-result.naive:.1f} thousand dollars", f"{result.trial:.1f} thousand"
    )
    assert_prose_contains(LECTURE, "from {:.1f} to {:.1f}".format(*result.trial_interval))
    printed_estimates = re.findall(r"[+-][\d.]+", run_notebook(LECTURE).stdout["training-code"])
    assert printed_estimates == [f"{result.naive:+.1f}", f"{result.trial:+.1f}"]
    assert abs(get_result_after(DECK, "training", earnings_cap=2).restricted - result.trial) < 2


@pytest.mark.parametrize(("path", "cell_id"), [(LECTURE, "audit"), (DECK, "loans")])
def test_mortgage_audit_matches_prose(path, cell_id):
    result = get_result_after(path, cell_id)
    groups = [group.removesuffix(" applicants") for group in result.group]
    fpr_by_group = dict(zip(groups, result.false_positive_rate, strict=True))
    pattern = f"{fpr_by_group['Black']:.0%}.*?Black.*?{fpr_by_group['White']:.0%}"
    assert re.search(pattern, read_prose(path))
    assert_prose_contains(path, f"{result.n.sum():,} ")
    assert groups[:2] == ["White", "Black"]
    for threshold in np.linspace(0.1, 0.5, 9):
        rates = get_result_after(path, cell_id, threshold=threshold).false_positive_rate
        white_fpr, black_fpr, _ = rates
        assert black_fpr > white_fpr
    for group, rate in fpr_by_group.items():
        assert f"{group}: {rate:.0%}" in run_notebook(LECTURE).stdout["loans-code"]
