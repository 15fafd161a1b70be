"""Lecture 1 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from tests.lectures.helpers import (
    assert_prose_contains,
    collect_across_seeds,
    get_cell_source,
    get_output,
    get_outputs_of_type,
    get_result_after,
    read_svg,
)
from tests.lectures.notebook_runner import run_notebook

import heldout as ho
from heldout.exercises import Calculate
from heldout.scene import percent

LECTURE = "notebooks/01-learning-from-examples.ipynb"
DECK = "slides/01-learning-from-examples.ipynb"
SEEDS = range(30)
pytestmark = pytest.mark.slow


def get_widget_result(name, **changes):
    """Return a lecture widget's result after ``changes``, which must be to traits with controls."""
    cell_id = f"{name}-widget"
    controlled_traits = {*get_output(LECTURE, cell_id).scene().stops(), "max_depth", "scale"}
    assert set(changes) <= controlled_traits
    return get_result_after(LECTURE, cell_id, **changes)


def test_deck_and_lecture_widgets_have_same_initial_state():
    cell_ids = [cell_id for cell_id in run_notebook(LECTURE).outputs if cell_id.endswith("-widget")]
    assert len(cell_ids) == 8
    for cell_id in cell_ids:
        deck_widget = get_output(DECK, cell_id.removesuffix("-widget"))
        assert deck_widget.state == get_output(LECTURE, cell_id).state


def test_code_and_widgets_use_same_dataset():
    namespace, result = run_notebook(LECTURE).namespace, get_widget_result("written")
    assert np.array_equal(namespace["X"], result.X) and np.array_equal(namespace["y"], result.y)
    assert np.mean((namespace["X_fresh"][:, 0] <= 10) == namespace["y_fresh"]) == result.rule_fresh
    positive_count, row_count = result.y.sum(), len(result.y)
    assert_prose_contains(
        LECTURE, f"invited {row_count} households to a health check, and {positive_count} signed up"
    )
    assert_prose_contains(
        DECK, f"{positive_count} of {row_count} signed up", f"{row_count - positive_count} did not"
    )
    assert [22, 4] not in result.X.tolist()


def test_threshold_search_matches_widget_optimum():
    correct_counts = [
        round(50 * get_widget_result("written", limit=limit).rule_train) for limit in range(46)
    ]
    max_correct, best_limit = max(correct_counts), np.argmax(correct_counts)
    assert run_notebook(LECTURE).namespace["best"] == best_limit
    assert_prose_contains(
        LECTURE,
        f"{max_correct} of 50, first reached at {best_limit} minutes",
        f"minutes <= {best_limit}",
    )
    assert_prose_contains(
        DECK, f"{max_correct} of 50, first at {best_limit} minutes", f"The answer is {max_correct}"
    )
    for exercise in get_output(LECTURE, "guess-limit"), get_output(DECK, "guess"):
        assert exercise.answer == max_correct
        assert f"{correct_counts[10]} of the 50" in exercise.question


def test_rule_and_model_accuracies_match_prose():
    result = get_widget_result("learned")
    rule_accuracy, model_accuracy, baseline_accuracy = map(
        percent, (result.rule_fresh, result.model_fresh, result.majority_fresh)
    )
    assert not result.rule_says
    assert_prose_contains(
        LECTURE,
        f"{rule_accuracy} and the model for {model_accuracy}",
        f"would score {baseline_accuracy}",
        f"a {percent(result.probability)} chance",
        f"the same {model_accuracy}",
    )
    assert_prose_contains(
        DECK,
        f"{rule_accuracy} and the model {model_accuracy}",
        f"everybody gets {baseline_accuracy}",
    )
    assert f"households: {model_accuracy}" in run_notebook(LECTURE).stdout["predict"]
    assert f"{model_accuracy} accurate" in get_output(LECTURE, "ex-hours").question


def test_tree_accuracies_match_prose():
    stump, deep_tree = (get_widget_result("families", max_depth=depth) for depth in (1, 8))
    stump_train, stump_test = percent(stump.model_train), percent(stump.model_fresh)
    deep_train, deep_test = percent(deep_tree.model_train), percent(deep_tree.model_fresh)
    assert_prose_contains(
        LECTURE,
        f"{stump_train} on its training examples and {stump_test}",
        f"{deep_train} and {deep_test}",
        f"scored {deep_train}",
    )
    assert_prose_contains(
        DECK, f"from {stump_train} to {deep_train}", f"from {stump_test} to {deep_test}"
    )
    assert deep_tree.model_fresh < get_widget_result("learned").rule_fresh
    # The stump's threshold can be fractional, so it classifies one more row than the best integer.
    thresholds = stump.X[:, :1]
    accuracies = ((thresholds >= thresholds.T) == stump.y).mean(axis=1)
    assert stump.model_train == accuracies.max() == 40 / 50
    assert_prose_contains(DECK, "gets 40 of 50")


def test_diagrams_match_fitted_model_and_data():
    namespace = run_notebook(LECTURE).namespace
    intercept, logit = namespace["model"].intercept_[0], namespace["z"]
    minutes_weight, visits_weight = namespace["model"].coef_[0]
    probability = get_widget_result("learned").probability
    assert 1 / (1 + np.exp(-logit)) == pytest.approx(probability, abs=1e-3)
    labels_by_diagram = {
        "prediction": [
            f"× −{-minutes_weight:.3f}",
            f"× {visits_weight:.3f}",
            f"+ {intercept:.3f}",
            f">{logit:.2f}<",
        ],
        "rules": [f"{percent(probability)} likely"],
        "table": [f">{minutes:.1f}<" for minutes in namespace["minutes"][:4]],
    }
    for diagram_name, labels in labels_by_diagram.items():
        svg = read_svg(f"01-{diagram_name}")
        assert all(label in svg for label in labels)
        assert_prose_contains(DECK, *labels)
    rounded_logit = np.round([intercept, minutes_weight, visits_weight], 3) @ [1, 22, 4]
    assert_prose_contains(
        LECTURE,
        f"takes {-minutes_weight:.3f}",
        f"adds {visits_weight:.3f}",
        f"gives {rounded_logit:.2f}",
    )
    assert_prose_contains(DECK, f"give {rounded_logit:.2f}, and the exact ones {logit:.2f}")


def test_model_usually_outperforms_rule_and_deep_tree_usually_overfits():
    widget, is_model_better, is_overfit = ho.RuleVsModel(), [], []
    for seed in SEEDS:
        widget.update(random_state=seed, model="logistic")
        is_model_better.append(widget.result.model_fresh > widget.result.rule_fresh)
        widget.update(model="tree", max_depth=1)
        stump = widget.result
        widget.max_depth = 8
        assert widget.result.model_train > stump.model_train
        is_overfit.append(widget.result.model_fresh < stump.model_fresh)
    assert np.mean(is_model_better) >= 0.9 and np.mean(is_overfit) >= 0.7


def test_clustering_results_match_prose():
    inertia_k3, inertia_k6 = (
        percent(get_widget_result("clusters", n_clusters=k, step=999).spread_left) for k in (3, 6)
    )
    assert_prose_contains(LECTURE, f"leave {inertia_k3} of it and six leave {inertia_k6}")
    assert_prose_contains(DECK, f"from {inertia_k3} to {inertia_k6}")
    unscaled, scaled = (get_widget_result("wine", scale=scale) for scale in (False, True))
    namespace = run_notebook(LECTURE).namespace
    assert sorted(np.bincount(namespace["clusters"])) == sorted(np.bincount(scaled.labels))
    assert_prose_contains(
        LECTURE,
        f"is {unscaled.adjusted_rand:.2f}",
        f"give {scaled.adjusted_rand:.2f}",
        "{} real wines, with {}".format(*namespace["wines"].shape),
        f"keeps {percent(namespace['kept'])}",
    )
    assert_prose_contains(
        DECK, f"only {unscaled.adjusted_rand:.2f}", f"it is {scaled.adjusted_rand:.2f}"
    )


@pytest.mark.parametrize("seed", range(10))
def test_inertia_decreases_with_k_and_scaling_improves_clusters(seed):
    result_k3, result_k6 = (
        ho.ClusterExplorer(n_clusters=k, random_state=seed).result for k in (3, 6)
    )
    assert result_k6.spread_left < result_k3.spread_left and len(set(result_k6.labels)) == 6
    widget = ho.ClusterExplorer(story="wine", random_state=seed)
    assert widget.result.adjusted_rand > 0.8
    widget.scale = False
    assert widget.result.adjusted_rand < 0.45


def test_next_word_results_match_prose():
    lecture = run_notebook(LECTURE)
    result, table = get_widget_result("words"), lecture.outputs["words-widget"].table()
    next_words = table.label[(table.part == "train") & (table.input == result.before)]
    assert_prose_contains(
        (LECTURE, DECK),
        f"“{result.before}”",
        f"{sum(next_words == result.label)} times out of {len(next_words)}",
        f"says {percent(result.probability)}",
    )
    copy_rate = percent(get_widget_result("writing", context=6).copied)
    assert_prose_contains(
        LECTURE, f"{copy_rate} of its sentences", f"{len(lecture.namespace['examples'])} labelled"
    )
    assert_prose_contains(DECK, f"{copy_rate} of it is copied", f"{copy_rate} are copies")
    assert "{'fog': 2, 'ferry': 1}" in lecture.stdout["count"]


@pytest.mark.parametrize("seed", range(10))
def test_long_context_memorises_training_sentences(seed):
    widget = ho.NextWordExplorer(context=1, random_state=seed)
    bigram_result = widget.result
    widget.context = 6
    assert widget.result.heldout_loss > bigram_result.heldout_loss
    assert bigram_result.copied < 0.2 and widget.result.copied > 0.8


def test_only_exploring_agent_always_finds_optimal_policy():
    greedy_reward, optimal_reward = (
        get_widget_result("reward", exploration=exploration).policy_reward for exploration in (0, 1)
    )
    assert_prose_contains(LECTURE, f"settles for {greedy_reward:g} a trip")
    assert_prose_contains(DECK, f"still earns {greedy_reward:g}")
    assert_prose_contains((LECTURE, DECK), f"ends on {optimal_reward:g}")
    greedy_rewards, exploring_rewards = (
        collect_across_seeds(ho.RewardExplorer, "policy_reward", exploration=exploration)
        for exploration in (0, 1)
    )
    assert set(exploring_rewards) == {optimal_reward}
    assert np.median(greedy_rewards) == greedy_reward < max(greedy_rewards)


def test_bandit_code_finds_best_arm_only_with_exploration():
    source = get_cell_source(LECTURE, "bandit")
    for seed in range(10):
        output_lines = []
        exec(source.replace("rng(0)", f"rng({seed})"), {"np": np, "print": output_lines.append})
        greedy_counts, exploring_counts = (
            [int(count) for count in re.findall(r"\d+", line)[1:]] for line in output_lines
        )
        assert greedy_counts == [1000, 0, 0] and exploring_counts[2] > 500


def test_model_trained_on_rule_labels_reproduces_rule():
    namespace = run_notebook(LECTURE).namespace
    X_test, model = namespace["X_fresh"], namespace["copycat"]
    rule_accuracy = get_widget_result("learned").rule_fresh
    assert model.score(X_test, namespace["hunch"]) > 0.97
    assert model.score(X_test, namespace["y_fresh"]) == pytest.approx(rule_accuracy, abs=0.02)


def test_input_in_hours_makes_every_prediction_positive():
    namespace = run_notebook(LECTURE).namespace
    assert namespace["model"].predict(namespace["X_fresh"] / [60, 1]).all()


def test_calculation_exercise_answers():
    answers = [exercise.answer for exercise in get_outputs_of_type(LECTURE, Calculate)]
    # Splitting a square into quadrants halves each side, so the inertia falls to 25%.
    assert answers == pytest.approx([600, 25, 25], abs=0.5)
