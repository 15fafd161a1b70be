"""Confusion counts, areas and threshold solvers, against scikit-learn and brute force."""

import math

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from heldout.stats import threshold_solvers as solvers
from heldout.stats.binormal import simulate_scores
from heldout.stats.confusion import count_confusion
from heldout.stats.intervals import compute_auc_interval, compute_wilson_interval
from heldout.stats.ranking import Ranking
from heldout.stats.score_scale import (
    ScoreScale,
    find_threshold_above_scores,
    list_threshold_stops,
    shorten_threshold,
)
from heldout.stats.threshold import evaluate_threshold


def make_sample(seed, row_count=None):
    """Return labels, float32 or float64 scores that may be tied, and weights for odd seeds."""
    rng = np.random.default_rng(seed)
    row_count = row_count or int(rng.integers(4, 60))
    y = rng.random(row_count) < 0.4
    y[:2] = True, False
    scores = (rng.normal(size=row_count) + y).round(rng.choice([0, 1, 12]))
    weights = rng.integers(0, 4, row_count) / 3 if seed % 2 else None
    if weights is not None:
        weights[:2] = 1
    return y, scores.astype(rng.choice([np.float32, np.float64])), weights


def evaluate_all_thresholds(ranking, scores):
    """Return the result at each distinct threshold, in descending order of threshold."""
    thresholds = [find_threshold_above_scores(ranking), *np.unique(scores)[::-1].tolist()]
    return [evaluate_threshold(ranking, threshold) for threshold in thresholds]


@pytest.mark.parametrize(
    ("seed", "row_count"),
    [*((seed, None) for seed in range(30)), *((seed, 30_000) for seed in range(6))],
)
def test_counts_and_areas_match_scikit_learn(seed, row_count):
    y, scores, weights = make_sample(seed, row_count)
    result, flagged = evaluate_threshold(Ranking(y, scores, weights), 0.3), scores >= 0.3
    keywords = {"sample_weight": weights}
    assert [result.tn, result.fp, result.fn, result.tp] == pytest.approx(
        metrics.confusion_matrix(y, flagged, **keywords).ravel()
    )
    assert result.roc_auc == pytest.approx(metrics.roc_auc_score(y, scores, **keywords))
    assert result.average_precision == pytest.approx(
        metrics.average_precision_score(y, scores, **keywords)
    )
    assert result.f1 == pytest.approx(metrics.f1_score(y, flagged, **keywords))
    assert result.flagged == flagged.sum()


@pytest.mark.parametrize("y", [[True, False, True], [True] * 3, [False] * 3])
def test_unweighted_counts_are_integers_even_with_one_class(y):
    scores = np.array([0.5, 0.7, 0.1])
    counts = count_confusion(Ranking(np.array(y), scores), 0.5)
    actual = [counts.tn, counts.fp, counts.fn, counts.tp]
    assert actual == metrics.confusion_matrix(y, scores >= 0.5, labels=[0, 1]).ravel().tolist()
    assert {type(value) for value in actual} == {int}


@pytest.mark.parametrize("seed", range(60))
def test_solvers_match_brute_force(seed):
    y, scores, weights = make_sample(seed)
    ranking = Ranking(y, scores, weights)
    results = evaluate_all_thresholds(ranking, scores)

    def assert_optimal(solution, objective, candidates=results):
        # Of equal maxima, max returns the first, which has the highest threshold.
        expected = max(candidates, key=lambda result: round(objective(result), 9))
        assert evaluate_threshold(ranking, solution.threshold).flagged == expected.flagged

    assert_optimal(solvers.solve_for_f1(ranking), lambda result: result.f1)
    assert_optimal(
        solvers.solve_for_cost(ranking, 3, 2), lambda result: -3 * result.fn - 2 * result.fp
    )
    assert_optimal(
        solvers.solve_for_recall(ranking, 0.75), lambda result: result.recall >= 0.75 - 1e-9
    )
    within_capacity = [result for result in results if result.flagged <= 7]
    assert_optimal(
        solvers.solve_for_capacity(ranking, 7), lambda result: result.flagged, within_capacity
    )
    precise_results = [result for result in results if result.precision >= 0.7 - 1e-9]
    solution = solvers.solve_for_precision(ranking, 0.7)
    assert solution.is_feasible == bool(precise_results)
    if precise_results:
        assert_optimal(solution, lambda result: result.tp, precise_results)


@pytest.mark.parametrize("seed", range(30))
def test_stops_cover_every_split_and_a_shortened_threshold_flags_the_same_rows(seed):
    y, scores, _ = make_sample(seed)
    ranking = Ranking(y, scores)
    stops = list_threshold_stops(
        ranking, float(scores.min()), find_threshold_above_scores(ranking), 50
    )
    expected_counts = {result.flagged for result in evaluate_all_thresholds(ranking, scores)}
    assert {(scores >= stop).sum() for stop in stops} == expected_counts
    for threshold in scores.tolist():
        assert (scores >= shorten_threshold(ranking, threshold)).sum() == (
            scores >= threshold
        ).sum()


@pytest.mark.parametrize(
    ("scores", "is_margin", "expected"),
    [
        ([0.01, 0.02], False, 0.5),
        ([0.01, 0.02], True, 0),
        ([-1.0, 9.0], False, 0),
        ([0.0, 99.0], False, 50),
    ],
)
def test_the_default_threshold_depends_on_the_scale(scores, is_margin, expected):
    ranking = Ranking(np.array([False, True]), np.array(scores))
    assert ScoreScale.from_ranking(ranking, is_margin, 50).default_threshold == expected


def test_counts_and_auc_of_a_fixed_beta_sample():
    rng = np.random.default_rng(7)
    # Advance the generator to the state that the expected values assume.
    rng.uniform(1, 25, 120)
    rng.integers(0, 2, 120)
    rng.uniform(18, 75, 120)
    rng.normal(0, 0.08, 120)
    ranking = Ranking(np.arange(140) < 70, np.r_[rng.beta(7, 3, 70), rng.beta(2, 6, 70)])
    lower, higher = evaluate_threshold(ranking, 0.5), evaluate_threshold(ranking, 0.8)
    assert (lower.tp, lower.fp, higher.tp, higher.fp) == (68, 7, 25, 0)
    assert lower.roc_auc == pytest.approx(0.983877551, abs=1e-9)


@pytest.mark.parametrize("positive_count", [10, 4, 15])
def test_flagging_no_row_gives_the_majority_accuracy(positive_count):
    result = evaluate_threshold(Ranking(np.arange(100) < positive_count, np.zeros(100)), 0.5)
    assert (result.accuracy, result.recall) == (pytest.approx(1 - positive_count / 100), 0)
    assert math.isnan(result.precision)


@pytest.mark.parametrize(("successes", "trials"), [(4, 5), (0, 7), (7, 7), (300, 1000)])
def test_the_wilson_interval_matches_scipy(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert compute_wilson_interval(successes / trials, trials) == pytest.approx(expected)


@pytest.mark.parametrize("true_auc", [0.6, 0.86, 0.97])
def test_the_auc_interval_covers_the_population_value(true_auc):
    aucs = [
        Ranking(*simulate_scores(100, 0.3, true_auc, seed)).areas.roc_auc for seed in range(400)
    ]
    assert np.mean(aucs) == pytest.approx(true_auc, abs=0.01)
    intervals = [compute_auc_interval(auc, 30, 70) for auc in aucs]
    assert np.mean([low <= true_auc <= high for low, high in intervals]) > 0.92
