"""Lecture 5 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import brier_score_loss, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import train_test_split
from tests.lectures.helpers import (
    assert_prose_contains,
    collect_across_seeds,
    get_output,
    get_result_after,
    read_svg,
    rerun_cell,
)
from tests.lectures.notebook_runner import read_prose, run_notebook

from heldout import CalibrationExplorer, ThresholdExplorer, datasets

LECTURE = "notebooks/05-scores-to-decisions.ipynb"
DECK = "slides/05-scores-to-decisions.ipynb"
pytestmark = pytest.mark.slow
for_lecture_and_deck = pytest.mark.parametrize("path", [LECTURE, DECK])


@for_lecture_and_deck
def test_churn_metrics_match_prose(path):
    default_result = get_result_after(path, "churn")
    result = get_result_after(path, "churn", threshold=0.05)
    assert default_result.flagged == 0
    positive_count = result.tp + result.fn
    assert_prose_contains(
        path,
        f"{default_result.accuracy:.0%} accuracy",
        f"calls {result.flagged} customers and catches {result.tp} of the {positive_count} leavers",
        f"to {result.accuracy:.0%}",
        f"an AUC of {default_result.roc_auc:.2f}",
    )
    assert_prose_contains(DECK, f"{result.fn + result.fp} of 500")
    assert_prose_contains(
        LECTURE, f"at random would catch about {result.flagged * result.prevalence:.0f}"
    )


def test_default_threshold_has_near_zero_recall_across_seeds():
    assert collect_across_seeds(ThresholdExplorer, "recall", story="churn").mean() < 0.02


def test_low_threshold_precision_exceeds_prevalence_across_seeds():
    precisions = collect_across_seeds(ThresholdExplorer, "precision", story="churn", threshold=0.05)
    assert precisions.min() > 0.04


@pytest.mark.parametrize(("path", "cell_id"), [(LECTURE, "outreach"), (DECK, "trade")])
@pytest.mark.parametrize("threshold", [0.7, 0.3])
def test_precision_and_recall_match_prose(path, cell_id, threshold):
    result = get_result_after(path, cell_id, threshold=threshold)
    assert_prose_contains(
        path, f"precision is {result.precision:.0%} and recall {result.recall:.0%}"
    )


def test_sample_and_population_auc_match_prose():
    widget = get_output(LECTURE, "curve")
    sample_auc, population_auc = widget.result.roc_auc, widget.quality
    assert_prose_contains(
        LECTURE, f"gets {sample_auc:.2f} on these 100 households, and would get {population_auc} on"
    )


@pytest.mark.parametrize(("path", "cell_id"), [(LECTURE, "budget"), (DECK, "capacity")])
def test_true_positives_by_capacity_match_prose(path, cell_id):
    top_50, top_100 = (get_result_after(path, cell_id, capacity=size) for size in (50, 100))
    assert_prose_contains(
        path,
        f"first 50 calls catch {top_50.tp} leavers",
        f"next 50 add only {top_100.tp - top_50.tp}",
    )


@pytest.mark.parametrize(("path", "cell_id"), [(LECTURE, "budget"), (DECK, "price")])
def test_flagged_counts_by_cost_match_prose(path, cell_id):
    flagged_by_cost = {
        cost: get_result_after(path, cell_id, miss_cost=cost).flagged for cost in (1, 10, 20)
    }
    assert flagged_by_cost[1] == 0
    assert_prose_contains(
        path, f"makes {flagged_by_cost[10]} calls", f"it makes {flagged_by_cost[20]}."
    )


def test_minimum_cost_threshold_matches_formula_across_seeds():
    thresholds = collect_across_seeds(
        ThresholdExplorer, "threshold", story="churn", n_samples=5000, miss_cost=10
    )
    assert np.median(thresholds) == pytest.approx(10 / 110, abs=0.01)


@for_lecture_and_deck
def test_precision_by_prevalence_matches_prose(path):
    default_precision = get_result_after(path, "rare").precision
    rare_class_precision = get_result_after(path, "rare", prevalence=0.01).precision
    assert_prose_contains(
        path, f"precision falls from {default_precision:.0%} to {rare_class_precision:.0%}"
    )


def test_low_prevalence_reduces_precision_but_not_auc_across_seeds():
    traits = {"n_samples": 5000, "quality": 0.9, "prevalence": 0.01, "min_recall": 0.8}
    aucs = collect_across_seeds(ThresholdExplorer, "roc_auc", **traits)
    assert aucs.mean() == pytest.approx(0.9, abs=0.015)
    assert collect_across_seeds(ThresholdExplorer, "precision", **traits).max() < 0.15


@for_lecture_and_deck
def test_overconfidence_and_recalibration_match_prose(path):
    overconfident = get_result_after(path, "bold")
    calibrated = get_result_after(path, "bold", confidence=1)
    assert overconfident.roc_auc == calibrated.roc_auc
    assert_prose_contains(
        path,
        f"promises {overconfident.prob_pred[-1]:.0%}, and only {overconfident.prob_true[-1]:.0%}",
        f"from {overconfident.brier:.3f} to {calibrated.brier:.3f}, "
        f"and AUC is {calibrated.roc_auc:.3f}",
    )
    recalibrated = get_result_after(LECTURE, "bold", repair="sigmoid")
    assert_prose_contains(LECTURE, f"again falls to {recalibrated.brier:.3f}")


def test_recalibration_lowers_brier_score_and_isotonic_needs_more_rows():
    def collect_brier_scores(**traits):
        return collect_across_seeds(CalibrationExplorer, "brier", n_samples=1000, **traits)

    overconfident_scores = collect_brier_scores()
    assert (collect_brier_scores(confidence=1) < overconfident_scores).all()
    assert (collect_brier_scores(repair="sigmoid") < overconfident_scores).all()
    sigmoid_brier, isotonic_brier = (
        collect_brier_scores(repair=method, n_repair=50).mean()
        for method in ("sigmoid", "isotonic")
    )
    assert sigmoid_brier < isotonic_brier


@for_lecture_and_deck
def test_calibration_bin_counts_match_prose(path):
    bin_counts = get_result_after(path, "sparse").count
    assert_prose_contains(
        path,
        f"holds {bin_counts[0]} customers",
        f"last four dots stand for {bin_counts[-4:].sum()} between",
    )
    assert set(get_result_after(path, "sparse", strategy="quantile").count) == {100}


def test_churn_code_matches_scikit_learn_and_prose():
    lecture = run_notebook(LECTURE)
    y_true, y_score = lecture.namespace["leaves"], lecture.namespace["score"]
    probabilities, pairwise_auc = lecture.namespace["chances"], lecture.namespace["by_pairs"]
    printed_costs = re.findall(r"£[\d,]+", lecture.stdout["cost-code"])
    costs = [int(re.sub(r"\D", "", text)) for text in printed_costs]
    assert np.argmin(costs) == 2 and costs[-1] > costs[0]
    assert pairwise_auc == pytest.approx(roc_auc_score(y_true, y_score))
    assert_prose_contains(
        LECTURE,
        f"highest score is {y_score.max():.2f}",
        f"A precision of {precision_score(y_true, y_score >= 0.1):.0%}",
        f"reaches {recall_score(y_true, y_score >= 0.1):.0%} of the leavers",
        f"nobody costs {printed_costs[0]}, and a threshold of 0.1 cuts that to {printed_costs[2]}",
        f"All three are {pairwise_auc:.3f}",
        f"expects {probabilities['Balanced'].mean():.0%} of customers",
        f"baseline scores {brier_score_loss(y_true, probabilities['Base rate']):.4f}",
    )


def test_class_weights_degrade_calibration_but_not_auc_across_seeds():
    namespace = run_notebook(LECTURE).namespace
    X_test, y_test = namespace["recent"].matrix, namespace["leaves"]
    baseline_brier = 0.0384
    for seed in range(2, 10):
        train_data = datasets.churn(5000, random_state=seed)
        models = [
            clone(namespace[name]).fit(train_data.matrix, train_data["left"])
            for name in ("model", "balanced", "repaired")
        ]
        unweighted, weighted, recalibrated = (model.predict_proba(X_test)[:, 1] for model in models)
        assert abs(roc_auc_score(y_test, weighted) - roc_auc_score(y_test, unweighted)) < 0.01
        assert brier_score_loss(y_test, recalibrated) < baseline_brier
        assert brier_score_loss(y_test, weighted) > 3 * baseline_brier


def test_higher_voucher_cost_matches_prose():
    original = run_notebook(LECTURE).namespace
    edited = rerun_cell(LECTURE, "rerun-code", ("voucher = 10", "voucher = 30"))
    assert_prose_contains(
        LECTURE,
        f"from {10 / 110:.2f} to {30 / 130:.2f}",
        f"from {original['called'].sum()} to {edited['called'].sum()}",
        f"from £{original['saving']:,} to £{edited['saving']:,}",
    )


def test_auc_diagram_matches_scikit_learn():
    auc = roc_auc_score([1, 1, 1, 0, 0, 0, 0], [0.9, 0.6, 0.3, 0.7, 0.4, 0.2, 0.1])
    for text in read_prose(DECK), read_svg("05-pairs"):
        assert f"in {auc * 12:.0f} of 12 pairs" in text and f">{auc:.2f}<" in text


@for_lecture_and_deck
def test_mortgage_thresholds_match_prose(path):
    train_tuned = get_result_after(path, "loans")
    validation_tuned = get_result_after(path, "loans", goal="recall")
    namespace = run_notebook(LECTURE).namespace
    assert namespace["on_new"].recall == train_tuned.recall
    assert namespace["cut"] == pytest.approx(validation_tuned.threshold)
    assert_prose_contains(
        path,
        f"chose {train_tuned.threshold}, which finds only {train_tuned.recall:.0%}",
        f"threshold of {validation_tuned.threshold:.2f}, and flags {validation_tuned.flagged} "
        f"of the {len(namespace['y_valid'])} applicants",
    )


def test_mortgage_test_metrics_match_prose():
    namespace = run_notebook(LECTURE).namespace
    y_true, y_pred = namespace["y_test"] == "refused", namespace["flagged"]
    assert y_true.sum() == (namespace["y_valid"] == "refused").sum() and y_pred.mean() > 0.5
    assert_prose_contains(
        LECTURE,
        f"{len(namespace['y']):,} real mortgage applications, {y_true.mean():.0%}",
        f"recall is {recall_score(y_true, y_pred):.0%} and precision "
        f"{precision_score(y_true, y_pred):.0%}",
        f"only {y_true.sum()} refusals each",
    )


def test_only_validation_tuned_threshold_reaches_target_recall_across_splits():
    namespace, recalls = run_notebook(LECTURE).namespace, []
    X, y = namespace["X"].to_numpy(), (namespace["y"] == "refused").to_numpy()
    for seed in range(15):
        train_rows, holdout_rows = train_test_split(
            range(len(y)), test_size=0.5, stratify=y, random_state=seed
        )
        validation_rows, test_rows = train_test_split(
            holdout_rows, test_size=0.5, stratify=y[holdout_rows], random_state=seed
        )
        model = clone(namespace["forest"]).fit(X[train_rows], y[train_rows])
        y_score = model.predict_proba(X)[:, 1]
        for rows in train_rows, validation_rows:
            threshold = np.quantile(y_score[rows][y[rows]], 0.2, method="lower")
            recalls.append(recall_score(y[test_rows], y_score[test_rows] >= threshold))
    train_tuned_recalls, validation_tuned_recalls = np.reshape(recalls, (-1, 2)).T
    assert train_tuned_recalls.max() < 0.6
    assert validation_tuned_recalls.mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize("cell_id", ["trade", "curve", "repair"])
def test_slide_has_two_panels_in_one_row(cell_id):
    assert [len(row) for row in get_output(DECK, cell_id).scene().rows] == [2]
