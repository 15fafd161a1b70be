"""Sorted rows, duplicate rows, and products of columns under default settings."""

import numpy as np
import pandas as pd
import pytest
from tests.workbench.tables import compare_project, load_project, make_noise

from heldout.workbench.text import describe_open_questions


def test_tied_neighbours_do_not_follow_a_table_sorted_by_target():
    rng = np.random.default_rng(0)
    x = rng.integers(3, size=900)
    table = pd.DataFrame({"x": x, "y": x + rng.normal(size=900)}).sort_values("y")
    project = compare_project(
        table.reset_index(drop=True), target="y", strategy="random", scoring="mae", n_splits=2
    )
    project.model = "neighbours"
    expected = np.sqrt(2 / np.pi)  # The mean absolute value of the noise.
    assert project.comparison.results["neighbours"].score == pytest.approx(expected, abs=0.12)
    assert project.test().score == pytest.approx(expected, abs=0.12)


@pytest.mark.parametrize("settings", [{}, {"drop_duplicates": True}, {"drop_duplicates": False}])
def test_the_warning_counts_duplicates_until_answered(settings):
    rows = make_noise(100)
    table = pd.concat([rows, rows[:30]], ignore_index=True)
    message = describe_open_questions(load_project(table, target="y", **settings).experiment)
    assert ("30 duplicate rows" in message) == ("drop_duplicates=" in message) == (not settings)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a * b", ["c", "d"]),
        ("1000 * a / b ** 2", ["c", "d"]),
        ("a * b * (c > 15)", ["c", "d"]),
        ("a * b * @noise", ["a", "b", "c", "d"]),
    ],
)
def test_a_product_or_ratio_is_a_formula(expression, expected, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.uniform(10, 90, (200, 4)).round(2), columns=list("abcd"))
    table["d"] -= 50
    noise = rng.lognormal(0, 0.05, 200)
    table["y"] = table.eval(expression, local_dict={"noise": noise}).round(2)
    assert load_project(table, target="y").experiment.features == expected


def test_a_restated_time_does_not_block_the_test_but_a_copy_of_the_target_does():
    rng, steps = np.random.default_rng(0), np.arange(200)
    y = rng.normal(1, 0.3, 200).cumsum()
    table = pd.DataFrame(
        {"step": steps, "x": (1959 + steps / 12).round(3), "copy": y + rng.normal(0, 0.5, 200)}
    )
    experiment = load_project(table.assign(y=y), target="y", times="step").experiment
    is_blocking = {f.columns: f.is_blocking for f in experiment.partition.predictors}
    assert is_blocking == {("x",): False, ("copy",): True}
