"""Lecture 2 and its deck quote the values that they compute, and their claims hold across seeds."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from tests.lectures.helpers import (
    assert_prose_contains,
    get_output,
    get_outputs_of_type,
    get_result_after,
    read_svg,
)
from tests.lectures.notebook_runner import run_notebook

import heldout as ho
from heldout.exercises import Calculate, Guess
from heldout.scene import number

LECTURE = "notebooks/02-loss-and-fitting.ipynb"
DECK = "slides/02-loss-and-fitting.ipynb"
SEEDS = range(100)
pytestmark = pytest.mark.slow


def get_widget_result(name, **changes):
    """Return a widget's result after ``changes``, checking that the lecture and deck agree.

    Each changed value must be selectable with the widget's controls.
    """
    results = []
    for path, cell_id in [(LECTURE, f"{name}-widget"), (DECK, name)]:
        selectable_values = get_output(path, cell_id).scene().stops() | {"contract": [True]}
        assert all(value in selectable_values[trait] for trait, value in changes.items())
        results.append(get_result_after(path, cell_id, **changes))
    lecture_result, deck_result = results
    assert repr(lecture_result) == repr(deck_result)
    return lecture_result


def make_depot_split(seed, contract_day=None):
    """Return the confirmed (x) and total (y) parcel counts of 21 training and 100 test days."""
    data = ho.datasets.depot(121, contract_day=contract_day, random_state=seed)
    x, y = data["confirmed"], data["total"]
    return x[:21], y[:21], x[21:], y[21:]


def compute_test_mses(seed, contract_day=None):
    """Return the test MSEs of the fitted line, the training mean and the test mean."""
    x_train, y_train, x_test, y_test = make_depot_split(seed, contract_day)
    predictions = np.polyval(np.polyfit(x_train, y_train, 1), x_test), y_train.mean(), y_test.mean()
    return [np.mean((y_test - y_pred) ** 2) for y_pred in predictions]


def test_offset_table_matches_widget():
    for offset in 0, 10, 20:
        forecasts = np.array([40, 60, 80]) + offset
        forecasts_text = ", ".join(map(str, forecasts))
        errors_text = ", ".join(map(str, abs(forecasts - [52, 68, 90])))
        mae = number(get_widget_result("offset", prediction=offset).mae)
        assert_prose_contains(LECTURE, f"| {offset} | {forecasts_text} | {errors_text} | {mae} |")
        assert_prose_contains(DECK, forecasts_text, errors_text, mae)
    assert_prose_contains(LECTURE, f"least at {get_widget_result('offset').best:g}")


def test_depot_baselines_match_prose():
    unshifted = get_widget_result("baselines")
    shifted = get_widget_result("baselines", contract=True)
    for result in unshifted, shifted:
        mean, mean_scores = result.baselines["mean"]
        assert_prose_contains(
            LECTURE,
            f"rule is off by {result.later_loss:g}",
            f"off by {mean_scores.later:g}",
            f"past mean, {mean:g} parcels",
        )
        assert_prose_contains(
            DECK, f"rule is off by {result.later_loss:g} and the mean by {mean_scores.later:g}"
        )
        assert result.mae == approx(4 / 3)
    assert_prose_contains(
        LECTURE, f"off by {unshifted.baselines['last'][1].later:g} on the ordinary"
    )
    assert_prose_contains((LECTURE, DECK), f"by only {shifted.baselines['last'][1].later:g}")


def test_cafe_example_matches_prose():
    low_result, result, high_result = (
        ho.LossExplorer(story="cafe", prediction=offset).result for offset in (5, 10, 15)
    )
    assert low_result.mae == high_result.mae == 5
    assert_prose_contains(
        DECK, f"MAE is 5, {number(result.mae)} and 5", f"{result.best:g} gives {result.best_loss:g}"
    )
    mean, mean_scores = result.baselines["mean"]
    assert_prose_contains(
        LECTURE,
        f"{result.best:g} is better still",
        f"an MAE of {result.best_loss:g}.",
        f"{mean:g}, which is off by {mean_scores.later:g}",
    )
    leaky_mean = np.mean([31, 41, 48, 37])
    assert_prose_contains(
        (LECTURE, DECK),
        f"is off by {result.later_loss:g}",
        f"{leaky_mean:g}",
        f"off by {leaky_mean - 37:g}",
    )


def test_daily_errors_match_prose():
    namespace = run_notebook(LECTURE).namespace
    rule_mae, baseline_mae = namespace["rule"].mean(), namespace["baseline"].mean()
    worse_day_count = np.sum(namespace["baseline"] < namespace["rule"])
    assert_prose_contains(
        LECTURE, f"{rule_mae:.1f} against {baseline_mae:.1f}", f"loses on {worse_day_count} days"
    )
    assert_prose_contains(
        DECK, f"{rule_mae:.1f}, against {baseline_mae:.1f}", f"the {worse_day_count} red days"
    )
    assert get_output(LECTURE, "guess-days").answer == worse_day_count
    assert rule_mae < baseline_mae / 2


def test_rule_outperforms_baseline_on_average_but_not_every_day():
    for seed in SEEDS:
        x_train, y_train, x_test, y_test = make_depot_split(seed)
        rule_errors = abs(y_test - x_test - np.median(y_train - x_train))
        baseline_errors = abs(y_test - y_train.mean())
        assert rule_errors.mean() < baseline_errors.mean()
        assert np.sum(baseline_errors < rule_errors) >= 10


def test_worked_examples_match_prose():
    result = ho.LossExplorer.from_data([1, 1, 2, 10], prediction=0).result
    assert_prose_contains(
        LECTURE, f"MAE of {result.mae}, an MSE of {result.mse} and an RMSE of {result.rmse:.1f}"
    )
    assert_prose_contains(
        DECK, f"MAE is {result.mae}", f"error is {result.mse}", f"is {result.rmse:.1f} parcels"
    )
    result_at_3, result_at_4 = (
        ho.LossExplorer(story="four_numbers", loss="absolute", prediction=prediction).result
        for prediction in (3, 4)
    )
    assert_prose_contains(
        DECK,
        f"MSE is {result_at_4.mse}, against {result_at_3.mse}",
        f"goes to {np.mean([1, 2, 3, 100])}",
    )
    assert_prose_contains(
        (LECTURE, DECK),
        "from {:g} to {:g}".format(*result_at_4.best_range),
        f"an MAE of {result_at_4.best_loss}",
    )
    for probability in 0.9, 0.5, 0.01:
        assert_prose_contains(LECTURE, f"{probability} and you pay {-np.log(probability):.2f}")
    search_years = 100.0 ** np.array([10, 20]) / 1e9 / (365.25 * 24 * 3600)
    assert_prose_contains(DECK, f"about {round(search_years[0], -3):,.0f} years")
    assert_prose_contains(LECTURE, f"over $10^{{{int(np.log10(search_years[1]))}}}$ years")


def test_squared_and_absolute_loss_minimisers_match_prose():
    namespace = run_notebook(LECTURE).namespace
    result, outlier_result = get_widget_result("outlier"), get_widget_result("outlier", outlier=30)
    assert result.best == result.mean == approx(namespace["squared"], abs=0.05)
    absolute_loss_result = get_widget_result("outlier", loss="absolute")
    assert absolute_loss_result.best == outlier_result.median == namespace["absolute"]
    assert namespace["extra"].max() == 40
    assert_prose_contains(LECTURE, f"**mean**, {result.mean:.1f}", f"**median**, {result.median:g}")
    assert_prose_contains(
        DECK, f"mean, {result.mean:.1f}, lies above the median, {result.median:g}"
    )
    assert_prose_contains((LECTURE, DECK), "from 40 to 70", f"to {outlier_result.mean:.1f}")


def test_asymmetric_loss_minimisers_match_prose():
    lecture = run_notebook(LECTURE)
    offset_by_cost = {cost: get_widget_result("costs", under_cost=cost).best for cost in (1, 3, 9)}
    assert_prose_contains(
        (LECTURE, DECK),
        f"from {offset_by_cost[1]:g} to {offset_by_cost[3]:g}",
        f" {offset_by_cost[9]:g}.",
    )
    assert np.quantile(lecture.namespace["extra"], 0.75) == offset_by_cost[3]
    assert lecture.stdout["cheapest"] == f"cheapest b: {offset_by_cost[3]:g}\n"
    assert_prose_contains(
        LECTURE, f"empirical risk of {get_widget_result('costs').average_loss:.1f} parcels"
    )


def test_grid_search_finds_mean_median_and_quantile_across_seeds():
    offsets = np.arange(0, 60, 0.25)
    for seed in SEEDS:
        x, y, *_ = make_depot_split(seed)
        residuals = (y - x)[:, None] - offsets
        losses = residuals**2, abs(residuals), np.maximum(3 * residuals, -residuals)
        best_offsets = [offsets[loss.mean(axis=0).argmin()] for loss in losses]
        expected = np.mean(y - x), *np.quantile(y - x, [0.5, 0.75])
        assert best_offsets == approx(expected, abs=0.13)


def test_empirical_risk_is_optimistic_on_average():
    generalisation_gaps = []
    for seed in range(500):
        x_train, y_train, x_test, y_test = make_depot_split(seed)
        offset = np.median(y_train - x_train)
        train_mae = abs(y_train - x_train - offset).mean()
        generalisation_gaps.append(abs(y_test - x_test - offset).mean() - train_mae)
    assert np.mean(generalisation_gaps) > 2 * stats.sem(generalisation_gaps)
    assert min(generalisation_gaps) < 0


def test_log_loss_is_minimal_at_base_rate():
    result = get_widget_result("uptake")
    assert result.best == approx(6 / 21)
    assert_prose_contains(LECTURE, f"lowest at {result.best:.2f}")
    assert_prose_contains(DECK, f"base rate, {result.best:.2f}")
    matches = re.findall(r"(\d+) wrong, log loss (\S+)", run_notebook(LECTURE).stdout["log-loss"])
    assert [error_count for error_count, _ in matches] == ["6"] * 3
    expected_losses = [
        get_widget_result("uptake", prediction=probability).average_loss
        for probability in (0.01, 0.29, 0.49)
    ]
    assert [float(loss) for _, loss in matches] == approx(expected_losses, abs=0.005)


def test_sensor_example_matches_prose_and_diagram():
    widget = ho.LineFitter.from_data([0, 5, 10], [0.6, 0.9, 1.7], slope=0.1, intercept=0.5)
    labels = f"{widget.result.mse:.2f} V²", f"{widget.result.rmse:.2f} V"
    assert all(label in read_svg("02-sensor") for label in labels)
    assert_prose_contains(DECK, *labels)
    widget.method = "exact"
    exact_fit = widget.result
    assert_prose_contains(
        (LECTURE, DECK), f"slope {exact_fit.slope:.2f}", f"an MSE of {number(exact_fit.mse)}"
    )
    assert_prose_contains(LECTURE, f"intercept {exact_fit.intercept:.3f}")


def test_grid_search_and_gradient_descent_match_prose():
    coarse_mse, medium_mse, fine_mse = (
        get_widget_result("grid", grid_size=size).mse for size in (6, 10, 100)
    )
    initial_mse = get_widget_result("descent").mse
    final_mse = get_widget_result("descent", step=60).mse
    assert_prose_contains(
        (LECTURE, DECK),
        number(coarse_mse),
        number(fine_mse),
        f"from {number(initial_mse)} to {number(final_mse)}",
    )
    unconverged_mse, diverged_mse = (
        get_widget_result("descent", step=60, learning_rate=rate).mse for rate in (0.01, 0.6)
    )
    assert_prose_contains(LECTURE, f"it is {number(medium_mse)}", f"only {number(unconverged_mse)}")
    assert final_mse < fine_mse and diverged_mse > 1000
    exact_fit = ho.LineFitter(method="exact").result
    expected_text = f"slope {exact_fit.slope:.3f}, intercept {exact_fit.intercept:.2f}"
    assert run_notebook(LECTURE).stdout["descent"].count(expected_text) == 2
    assert_prose_contains(
        LECTURE, f"slope of {exact_fit.slope:.3f} and an intercept of {exact_fit.intercept:.2f}"
    )


def test_r_squared_and_skill_match_prose():
    line_mse, baseline_mse, test_variance = compute_test_mses(0)
    r2 = 1 - line_mse / test_variance
    assert_prose_contains(
        LECTURE,
        f"MSE is {line_mse:.0f} and the baseline's is {baseline_mse:.0f}",
        f"Here it is {r2:.2f}",
    )
    assert_prose_contains(DECK, f"line has an R² of {r2:.2f}")
    line_mse, baseline_mse, test_variance = compute_test_mses(0, contract_day=22)
    r2, skill = 1 - line_mse / test_variance, 1 - line_mse / baseline_mse
    assert_prose_contains(LECTURE, f"R² is −{-r2:.2f}, and yet the skill is {skill:.2f}")
    assert_prose_contains(
        DECK,
        f"R² = −{-r2:.2f}",
        f"skill = {skill:.2f}",
        *(f">{mse:,.0f}<" for mse in (line_mse, baseline_mse, test_variance)),
    )
    assert f"R² -{-r2:.2f}" in run_notebook(LECTURE).stdout["contract"]


def test_r_squared_and_skill_diverge_only_under_shift_across_seeds():
    for seed in SEEDS:
        line_mse, baseline_mse, test_variance = compute_test_mses(seed)
        assert line_mse / baseline_mse == approx(line_mse / test_variance, abs=0.15)
        line_mse, baseline_mse, test_variance = compute_test_mses(seed, contract_day=22)
        assert test_variance < min(line_mse / 2, baseline_mse)


def test_residual_examples_match_prose():
    r2_scores = [
        get_widget_result("residuals", story=scenario).r2
        for scenario in ("curve", "funnel", "clusters")
    ]
    assert_prose_contains(LECTURE, "R² of {:.2f}, {:.2f} and {:.2f}".format(*r2_scores))
    assert_prose_contains(DECK, f"This line has an R² of {r2_scores[0]:.2f}")
    exact_fit = ho.LineFitter(method="exact").result
    assert get_widget_result("residuals", story="straight").mse == exact_fit.mse
    namespace = run_notebook(LECTURE).namespace
    residuals = namespace["reading"] - namespace["b"] - namespace["w"] * namespace["load"]
    signs = np.sign(residuals)
    assert signs[0] == -1 and np.count_nonzero(np.diff(signs)) == 2


@pytest.mark.parametrize(
    ("exercise_type", "expected_answers"),
    [(Calculate, [4 / 3, 0.5, -7, 5]), (Guess, [4 / 3, 23, 4, 0.776, 615 / 21])],
)
def test_exercise_answers(exercise_type, expected_answers):
    answers = [exercise.answer for exercise in get_outputs_of_type(LECTURE, exercise_type)]
    assert answers == approx(expected_answers, abs=0.001)
