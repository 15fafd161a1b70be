"""Lecture 3 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.base import clone
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from tests.lectures.helpers import assert_prose_contains, get_output, get_result_after
from tests.lectures.notebook_runner import read_prose, run_notebook

import heldout as ho
from heldout import datasets
from heldout.widgets.selection_bias.model import compute_finite_class_margin

LECTURE = "notebooks/03-generalisation.ipynb"
DECK = "slides/03-generalisation.ipynb"
NOISE_VARIANCE = 0.09
pytestmark = pytest.mark.slow
for_lecture_and_deck = pytest.mark.parametrize("path", [LECTURE, DECK])


def copy_widget(path, cell_id, **changes):
    """Return a copy of a cell's widget, with the trait ``changes`` applied."""
    original = get_output(path, cell_id)
    widget = type(original)(**original.state)
    widget.update(**changes)
    return widget


def assert_prose_contains_numbers(path, format_spec, *values):
    """Assert that each formatted value is in the prose, and not as part of a longer number."""
    for value in values:
        pattern = rf"(?<![\d.]){re.escape(format(value, format_spec))}(?!\d)"
        assert re.search(pattern, read_prose(path)), value


@for_lecture_and_deck
def test_nearest_neighbour_errors_match_prose(path):
    fit_k1, fit_k4 = (copy_widget(path, "memory", flexibility=k).sample for k in (1, 4))
    assert fit_k1.train_error == pytest.approx(0)
    assert_prose_contains_numbers(
        path, ".3f", fit_k1.new_error, fit_k4.train_error, fit_k4.new_error
    )


@for_lecture_and_deck
def test_error_curve_and_decomposition_match_prose(path):
    curve, decomposition = get_output(path, "degree").result, get_output(path, "parts").result
    assert curve.best == 3 and (np.diff(curve.train_error) < 0).all()
    assert curve.train_error[1] == pytest.approx(curve.new_error[1], abs=0.01)
    assert_prose_contains_numbers(path, ".3f", *curve.new_error[[1, 3, 15]], curve.train_error[15])
    assert_prose_contains_numbers(
        path, ".3f", decomposition.bias2[1], *decomposition.variance[[1, 14]]
    )
    assert_prose_contains_numbers(path, ".2f", decomposition.noise[0])
    assert decomposition.bias2[14] < 5e-4


@for_lecture_and_deck
def test_errors_by_sample_size_match_prose(path):
    for sample_size in (20, 200):
        result = get_result_after(path, "more-data", n_samples=sample_size)
        assert_prose_contains_numbers(path, ".3f", *result.new_error[[1, 12]])


@for_lecture_and_deck
@pytest.mark.parametrize("degree", [3, 6])
def test_extrapolation_errors_match_prose(path, degree):
    sentence = copy_widget(path, "extrapolation", flexibility=degree).scene().sentence
    interpolation_error, extrapolation_error = (
        term.text for term in sentence if not isinstance(term, str)
    )
    assert_prose_contains_numbers(path, "", interpolation_error, extrapolation_error)


@for_lecture_and_deck
def test_selected_model_scores_match_prose(path):
    results = [get_result_after(path, "search", n_tries=count) for count in (100, 1000)]
    adaptive_search = copy_widget(path, "search", story="reuse", n_tries=1000)
    assert adaptive_search.n_samples == 200
    assert adaptive_search.result.score > 0.5 + compute_finite_class_margin(1000, 200)
    for result in [*results, adaptive_search.result]:
        assert_prose_contains_numbers(path, ".0%", result.score, result.fresh)


@for_lecture_and_deck
def test_no_free_lunch_results_match_prose(path):
    unrestricted = get_result_after(path, "free-lunch", n_known=4)
    assert unrestricted.n_possible == 16 and (unrestricted.accuracy == 0.5).all()
    restricted = get_result_after(path, "free-lunch", n_known=4, simple=True)
    assert_prose_contains(path, f"Now {restricted.n_possible} ")
    assert_prose_contains_numbers(path, ".0%", restricted.accuracy[0], restricted.accuracy[-1])
    parity = get_result_after(path, "free-lunch", n_known=4, simple=True, rule=0b01101001)
    assert parity.n_possible == 0


def test_generalisation_bounds_match_prose():
    margins = compute_finite_class_margin(np.array([100, 10_000, 100]), np.array([30, 30, 3000]))
    assert margins[0] == pytest.approx(0.355923739)
    printed_margins = re.findall(r"0\.\d+", run_notebook(LECTURE).stdout["bound-code"])
    assert printed_margins == [f"{margin:.3f}" for margin in margins]
    assert_prose_contains_numbers(LECTURE, ".3f", *margins)
    assert_prose_contains_numbers(DECK, ".2g", *100 * margins)


@for_lecture_and_deck
def test_diabetes_errors_match_prose(path):
    namespace = run_notebook(path).namespace
    table = get_output(path, "trees").table().set_index("flexibility")
    assert table.new_error.idxmin() == 2
    assert table.new_error[3] - table.new_error[2] < table.standard_error[2]

    def compute_mses(partition):
        X, y = namespace[f"X_{partition}"], namespace[f"y_{partition}"]
        return [np.mean((model.predict(X) - y) ** 2) for model in namespace["models"].values()]

    baseline_mse, linear_mse, shallow_tree_mse, deep_tree_mse = compute_mses("valid")
    baseline_test_mse, linear_test_mse, *_ = compute_mses("test")
    assert compute_mses("train")[-1] == 0
    assert linear_mse < shallow_tree_mse < baseline_mse < deep_tree_mse
    assert_prose_contains_numbers(
        path, ",.0f", baseline_mse, linear_mse, deep_tree_mse, baseline_test_mse, linear_test_mse
    )
    assert_prose_contains_numbers(path, "d", len(namespace["y_train"]), len(namespace["y_test"]))
    assert linear_test_mse / baseline_test_mse == pytest.approx(2 / 3, abs=0.03)
    assert baseline_mse - baseline_test_mse > 1000


def test_worked_examples_match_prose():
    lecture = run_notebook(LECTURE)
    namespace, stdout = lecture.namespace, lecture.stdout
    x, y, x_new = namespace["x"], namespace["y"], namespace["x_new"]
    reference_model = KNeighborsRegressor(1).fit(x[:, None], y)
    assert namespace["nearest"](x_new) == pytest.approx(reference_model.predict(x_new[:, None]))
    assert "training 0.119   new 0.102" in stdout["degree-code"]
    assert "training 0.023   new 508,244.5" in stdout["degree-code"]
    assert_prose_contains_numbers(LECTURE, "d", namespace["outside"].sum())
    assert_prose_contains_numbers(LECTURE, ".1%", namespace["share"])
    assert re.findall(r"\d+%", stdout["winner-code"]) == ["70%", "50%"]
    expected_error = namespace["bias2"] + namespace["variance"] + NOISE_VARIANCE
    assert expected_error == pytest.approx(namespace["measured"], abs=0.003)
    assert len(namespace["remaining"]) == 16 and (namespace["unseen"].mean(axis=0) == 0.5).all()
    assert 0.95 < namespace["supplier"].get_n_leaves() / len(namespace["y_train"]) <= 1
    curve = lecture.outputs["degree"].result
    assert_prose_contains_numbers(LECTURE, ".3f", curve.new_error[15] - curve.train_error[15])


def test_exercise_answers():
    outputs = run_notebook(LECTURE).outputs
    typical_best_score = outputs["guess-winner"].answer
    assert f"{typical_best_score:.0f}%" in outputs["ex-guess"].question
    assert_prose_contains(DECK, f"{get_output(DECK, 'ask-winner').answer:.0f}%")
    assert 50 < outputs["ex-guess"].answer < typical_best_score
    assert outputs["guess-degree"].answer == 3
    assert outputs["ex-parts"].answer == 9 + 2 + 4


def test_knn_error_usually_increases_from_k4_to_k1_to_k20():
    widget, errors = ho.BiasVarianceCurve(model="knn"), []
    for seed in range(30):
        for k in (4, 1, 20):
            widget.update(random_state=seed, flexibility=k)
            errors.append(widget.sample.new_error)
    assert (np.diff(np.reshape(errors, (-1, 3))) > 0).all(axis=1).mean() >= 0.85


def test_degree_15_overfits_across_seeds():
    test_data = datasets.noisy_sine(1000, random_state=1000)
    for seed in range(50):
        train_data = datasets.noisy_sine(random_state=seed)
        fits = [Polynomial.fit(train_data["x"], train_data["y"], degree) for degree in (3, 15)]
        train_mses, test_mses = (
            [np.mean((fit(data["x"]) - data["y"]) ** 2) for fit in fits]
            for data in (train_data, test_data)
        )
        assert train_mses[1] < train_mses[0] and test_mses[1] > test_mses[0]


def test_nearest_neighbour_error_converges_to_twice_noise_variance():
    for seed in range(20):
        train_data = datasets.noisy_sine(2000, random_state=seed)
        test_data = datasets.noisy_sine(2000, random_state=seed + 100)
        model = KNeighborsRegressor(1).fit(train_data.matrix, train_data["y"])
        test_mse = np.mean((model.predict(test_data.matrix) - test_data["y"]) ** 2)
        assert test_mse == pytest.approx(2 * NOISE_VARIANCE, abs=0.025)


@pytest.mark.parametrize("scenario", ["rules", "reuse"])
def test_best_score_on_random_labels_is_optimistic_across_seeds(scenario):
    widget = ho.SelectionBias(story=scenario, n_tries=1000)
    for seed in range(20):
        widget.random_state = seed
        assert widget.result.score > 0.6 and widget.result.fresh == pytest.approx(0.5, abs=0.02)


def test_linear_model_outperforms_deep_tree_across_splits():
    namespace = run_notebook(LECTURE).namespace
    X, y = namespace["X_rest"], namespace["y_rest"]
    splitter = ShuffleSplit(20, test_size=0.25, random_state=0)
    baseline_mses, linear_mses, _, deep_tree_mses = (
        -cross_val_score(clone(model), X, y, cv=splitter, scoring="neg_mean_squared_error")
        for model in namespace["models"].values()
    )
    assert (linear_mses < np.minimum(baseline_mses, deep_tree_mses)).all()
    assert deep_tree_mses.mean() > 0.9 * baseline_mses.mean()
