"""Lecture 4 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, KFold
from tests.lectures.helpers import assert_prose_contains, get_output, get_result_after, rerun_cell
from tests.lectures.notebook_runner import run_notebook

import heldout as ho

LECTURE = "notebooks/04-a-fair-test.ipynb"
DECK = "slides/04-a-fair-test.ipynb"
SEEDS = range(12)
pytestmark = pytest.mark.slow


def get_printed_numbers(cell_id):
    return re.findall(r"\d[\d.]*%?", run_notebook(LECTURE).stdout[cell_id])


def rerun_with_seed(cell_id, seed, *replacements):
    return rerun_cell(LECTURE, cell_id, ("default_rng(0)", f"default_rng({seed})"), *replacements)


def evaluate_split(**traits):
    return ho.SplitVisualiser(n_repeats=0, **traits).result


@pytest.mark.parametrize(
    ("lecture_cell_id", "deck_cell_id"),
    [
        ("people", "people"),
        ("drift", "drift"),
        ("tuner", "tuning"),
        ("future", "future"),
        ("selection", "selection"),
        ("postcodes", "encoding"),
        ("overlap", "windows"),
    ],
)
def test_deck_and_lecture_widgets_have_same_initial_state(lecture_cell_id, deck_cell_id):
    assert get_output(DECK, deck_cell_id).state == get_output(LECTURE, lecture_cell_id).state


def test_bias_of_repeated_splits_matches_prose():
    widget = ho.SplitVisualiser(strategy="group")
    means, true_score = widget.comparison().groupby("strategy").mean(), widget.result.fresh_score
    assert_prose_contains(
        LECTURE,
        f"about {true_score - means['score']['group']:.1f} short of the truth",
        f"overshoot by about {means['score']['random'] - true_score:.1f}",
    )
    baselines = [evaluate_split(strategy="group", random_state=seed).baseline for seed in SEEDS]
    assert means["baseline"]["group"] < 0.5 and np.mean(baselines) < 0.45


def test_group_leakage_scores_match_prose():
    shuffled = get_result_after(LECTURE, "people")
    grouped = get_result_after(LECTURE, "people", strategy="group")
    cv_score, true_score = shuffled.score, shuffled.fresh_score
    assert_prose_contains(
        LECTURE,
        f"is {cv_score:.0%} accurate",
        f"promises {cv_score:.2f}, yet on new people the model scores {true_score:.2f}",
        f"the promise falls to {grouped.score:.2f}",
        "gets {} or {}".format(*get_printed_numbers("people-code")),
    )
    true_percentage = f"{100 * round(true_score, 2):.0f}%"
    assert_prose_contains(
        DECK,
        f"from {cv_score:.2f} to {grouped.score:.2f}",
        f"scatter near {true_score:.2f}",
        f">{cv_score:.0%}<",
        f"reveal {true_percentage}",
    )
    for path in LECTURE, DECK:
        assert f"<b>{true_percentage}.</b>" in get_output(path, "guess-people").render_body()
    fold_std = np.std(shuffled.scores, ddof=1)
    assert_prose_contains(
        (LECTURE, DECK),
        f"deviation of {fold_std:.2f}, and their mean was out by {cv_score - true_score:.2f}",
    )


def test_shuffled_split_is_optimistic_and_group_split_is_not():
    shuffled_results = [evaluate_split(sample=seed) for seed in SEEDS]
    grouped_results = [evaluate_split(sample=seed, strategy="group") for seed in SEEDS]
    assert min(result.score - result.fresh_score for result in shuffled_results) > 0.2
    assert abs(np.mean([result.score - result.fresh_score for result in grouped_results])) < 0.1


def test_group_holdout_accuracy_averages_60_percent():
    scores = []
    for seed in range(40):
        namespace = rerun_cell(
            LECTURE, "people-code", ("windows=20", f"windows=20, random_state={seed}")
        )
        X, y, test_rows = namespace["gait"], namespace["fell"], namespace["by_person"]
        scores.append(namespace["nearest"].score(X[test_rows], y[test_rows]))
    assert scores[0] < np.mean(scores) == pytest.approx(0.6, abs=0.03)
    assert_prose_contains(LECTURE, "averages about 60%")


def test_single_split_score_range_matches_prose():
    namespace = run_notebook(LECTURE).namespace
    validation_size = len(namespace["y_valid"])
    assert run_notebook(DECK).namespace["luck"] == namespace["luck"]
    assert_prose_contains(
        (LECTURE, DECK), "from {} to {}".format(*get_printed_numbers("luck-code"))
    )
    assert_prose_contains(LECTURE, f"With {validation_size} validation rows")
    assert_prose_contains(DECK, f"{validation_size} validation")


def test_rare_class_is_absent_from_a_fold_unless_stratified():
    unstratified = get_result_after(LECTURE, "rare")
    assert np.isnan(unstratified.scores).tolist() == [False, True, False, False, False]
    scores = get_result_after(LECTURE, "rare", strategy="stratified").scores
    assert np.array_equal(scores, get_result_after(DECK, "folds").scores)
    assert_prose_contains((LECTURE, DECK), f"run from {min(scores):.2f} to {max(scores):.2f}")
    y = ho.datasets.churn(200, rate=0.05, random_state=10)["left"]
    assert y[unstratified.development].sum() == 7
    rng = np.random.default_rng(0)
    positive_fold_counts = [len(set(rng.choice(160, 7, replace=False) % 5)) for _ in range(1000)]
    assert np.mean(np.equal(positive_fold_counts, 5)) < 0.3
    for seed in SEEDS:
        stratified = evaluate_split(story="rare", strategy="stratified", sample=seed)
        assert np.isfinite(stratified.scores).all()


def test_breast_cancer_scores_match_prose():
    namespace = run_notebook(LECTURE).namespace
    assert namespace["scores"] == pytest.approx([82 / 86, 83 / 85, 82 / 85, 83 / 85, 1])
    mean_score = namespace["scores"].mean()
    assert namespace["scaled_first"] == mean_score
    assert namespace["accuracy"] < namespace["search"].best_score_
    assert_prose_contains(
        LECTURE,
        f"The mean, {mean_score:.3f}, rests on all {len(namespace['y_dev'])}",
        f"both give {mean_score:.3f}",
        f"{namespace['accuracy']:.1%}, give or take about {100 * namespace['margin']:.0f} points",
        f"baseline's {namespace['y_test'].mean():.1%}",
    )
    result = run_notebook(DECK).namespace["results"]["Scaling first"]
    assert_prose_contains(
        DECK, f"Both scores are {result.leaky:.1%}", f"Both scores are {result.honest:.1%}"
    )


def test_tuning_scores_match_prose():
    best_candidate = get_result_after(LECTURE, "tuner").best
    result = get_result_after(LECTURE, "tuner", looks=(best_candidate,))
    scores = dict(zip(result.names, result.validation, strict=True))
    best_score, k1_score = scores["75 neighbours"], scores["1 neighbour"]
    logistic_score, test_score = scores["Logistic regression"], result.test_scores[0]
    assert result.names[result.training.argmax()] == "1 neighbour"
    assert result.best == get_output(DECK, "lock").choice
    assert best_score == pytest.approx(scores["35 neighbours"]) == max(scores.values())
    assert_prose_contains(
        (LECTURE, DECK),
        "runs from {:.3f} to {:.3f}".format(*result.test_intervals[0]),
        f"at {best_score:.3f}",
    )
    assert_prose_contains(
        LECTURE, f"only {k1_score:.3f}", f"gets {logistic_score:.3f}", f"of {test_score:.3f} too"
    )
    assert_prose_contains(
        DECK, f"{k1_score:.3f} across", f"'s {logistic_score:.3f}", f"scores {test_score:.3f}"
    )


def test_best_of_twenty_test_scores_is_optimistic():
    mean_best_score = run_notebook(LECTURE).namespace["best"].mean()
    assert_prose_contains(LECTURE, f"turn 80% into {mean_best_score:.0%}")
    assert_prose_contains(DECK, f"reveal {get_output(DECK, 'looks').answer:.0f}%")
    assert round(100 * mean_best_score - 80) == 7


def test_site_feature_predicts_only_at_training_hospitals():
    seen_site_score, unseen_site_score = get_printed_numbers("hospital-code")
    assert_prose_contains(
        LECTURE,
        f"gets {seen_site_score} by recognising",
        f"At new hospitals it gets {unseen_site_score}",
    )
    namespaces = [rerun_with_seed("hospital-code", seed) for seed in SEEDS]
    assert min(namespace["known"].mean() for namespace in namespaces) > 0.7
    unseen_site_scores = [namespace["new"].mean() for namespace in namespaces]
    assert abs(np.mean(unseen_site_scores) - 0.5) < 0.04
    assert unseen_site_scores[0] - 0.5 < 2 * np.std(unseen_site_scores, ddof=1)


def test_temporal_split_estimates_future_error_better_than_shuffled_split():
    shuffled = get_result_after(LECTURE, "drift")
    temporal = get_result_after(LECTURE, "drift", strategy="time")
    assert_prose_contains(
        (LECTURE, DECK),
        f"error of {shuffled.score:.2f}",
        f"{shuffled.fresh_score:.1f}.",
        f"{temporal.score:.1f}.",
    )
    for seed in SEEDS:
        shuffled = evaluate_split(story="drift", strategy="random", sample=seed)
        temporal = evaluate_split(story="drift", strategy="time", sample=seed)
        assert abs(temporal.score - shuffled.fresh_score) < shuffled.fresh_score - shuffled.score


def test_standard_error_formulas_match_simulation():
    rng = np.random.default_rng(0)
    simulated_error = (rng.binomial(120, 0.8, 200_000) / 120).std()
    standard_error = np.sqrt(0.8 * 0.2 / 120)
    assert simulated_error == pytest.approx(standard_error, rel=0.01)
    assert_prose_contains(
        LECTURE, f"that is {standard_error:.3f}", f"within {200 * simulated_error:.0f} points"
    )
    fold_scores = rng.multivariate_normal(np.zeros(5), 0.25 + 0.75 * np.eye(5), 50_000)
    assert fold_scores.mean(axis=1).var() == pytest.approx(2 / 5, rel=0.03)


def test_future_feature_leakage_matches_prose():
    result = get_result_after(LECTURE, "future")
    assert_prose_contains(
        (LECTURE, DECK),
        f"{result.leaky:.2f}",
        f"delivers {result.fresh:.2f}",
        f"{result.honest:.2f}",
    )
    assert round(result.honest, 2) == round(result.honest_fresh, 2)
    week_30_result = get_result_after(LECTURE, "future", week=30)
    assert week_30_result.leaky == week_30_result.honest


def test_feature_selection_leakage_matches_prose():
    namespace = run_notebook(LECTURE).namespace
    top_20 = get_result_after(LECTURE, "selection")
    top_100 = get_result_after(LECTURE, "selection", n_kept=100)
    assert (namespace["leaky"], namespace["honest"]) == pytest.approx((top_20.leaky, top_20.honest))
    assert_prose_contains(
        LECTURE,
        f"{top_20.leaky:.0%} with 20 columns and {top_100.leaky:.0%} with 100",
        f"Fresh cases give {top_100.fresh:.0%}",
        f"{100 * (top_20.leaky - top_20.honest):.0f} points",
        f"{top_20.leaky:.0%} outside a pipeline and {top_20.honest:.0%} inside",
    )
    assert_prose_contains(
        DECK, f"{top_20.leaky:.0%} into {top_20.honest:.0%}", f"promise is {top_100.leaky:.0%}"
    )


def test_target_encoding_leakage_matches_prose():
    small_groups, large_groups = (
        get_result_after(LECTURE, "postcodes", per_postcode=size) for size in (1, 24)
    )
    assert_prose_contains(
        LECTURE,
        f"is {small_groups.leaky:.0%}, and fresh cases give {small_groups.fresh:.0%}",
        f"is {large_groups.leaky:.0%} and fresh cases give {large_groups.fresh:.0%}",
    )
    assert_prose_contains(
        DECK, f"promise is {small_groups.leaky:.0%}", f"24, and it is {large_groups.leaky:.0%}"
    )


def test_window_overlap_leakage_matches_prose():
    disjoint, overlapping = (
        get_result_after(LECTURE, "overlap", overlap=fraction) for fraction in (0, 0.9)
    )
    assert_prose_contains(
        (LECTURE, DECK),
        f"from {disjoint.leaky:.0%} to {overlapping.leaky:.0%}",
        f"stay near {overlapping.fresh:.0%}",
    )
    assert abs(disjoint.fresh - overlapping.fresh) < 0.01


@pytest.mark.parametrize(
    ("traits", "min_bias", "max_bias"),
    [
        ({"leak": "future"}, 0.1, 1),
        ({"leak": "selection"}, 0.2, 1),
        ({"per_postcode": 1}, 0.3, 1),
        ({"per_postcode": 24}, -0.05, 0.15),
        ({"overlap": 0.9}, 0.2, 1),
        ({"leak": "scaling"}, -0.01, 0.01),
    ],
)
def test_leakage_bias_is_within_range_across_seeds(traits, min_bias, max_bias):
    for seed in SEEDS:
        result = ho.LeakageLab(random_state=seed, **traits).result
        assert min_bias < result.leaky - result.honest < max_bias


def test_selection_bias_increases_with_feature_count():
    def compute_bias(feature_count):
        replacement = ("5000", str(feature_count))
        namespaces = [rerun_with_seed("noise-code", seed, replacement) for seed in range(6)]
        return np.mean([namespace["leaky"] - namespace["honest"] for namespace in namespaces])

    assert compute_bias(5000) > compute_bias(50) > compute_bias(20) == 0


def test_split_strategy_changes_best_model_on_wages():
    lecture = run_notebook(LECTURE)
    printed_errors = re.findall(r"0\.\d+", lecture.stdout["wages-code"])
    assert re.findall(r"0\.\d+", get_output(DECK, "wages").data) == printed_errors
    _, baseline_grouped, linear_shuffled, linear_grouped, knn_shuffled, knn_grouped = printed_errors
    assert_prose_contains(
        LECTURE,
        f"{knn_shuffled} to {linear_shuffled}",
        f"to {knn_grouped}",
        f"'s {baseline_grouped}",
        f"at {linear_grouped}",
    )
    compute_error, groups = lecture.namespace["error"], lecture.namespace["wages"]["person"]
    _, linear_model, knn_model = lecture.namespace["models"].values()
    for seed in range(5):
        shuffled_cv = {"cv": KFold(shuffle=True, random_state=seed)}
        grouped_cv = {"cv": GroupKFold(shuffle=True, random_state=seed), "groups": groups}
        assert compute_error(knn_model, **shuffled_cv) < compute_error(linear_model, **shuffled_cv)
        assert compute_error(knn_model, **grouped_cv) > compute_error(linear_model, **grouped_cv)
