"""The audit asks about columns by which only the target clusters, and reports its assumptions."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from tests.workbench.tables import load_project, make_noise, make_rentals

import heldout as ho
from heldout.workbench import text

SUBJECTS, OCCASIONS = np.repeat(np.arange(40), 8), np.tile(np.arange(8), 40)
NAMES = np.array([f"{chr(97 + code % 26)}{'x' * (code // 26)}" for code in range(40)])


def list_role_questions(experiment):
    findings = experiment.list_open_questions()
    return [(f.kind, *f.columns) for f in findings if f.kind in ("groups", "times")]


def make_growth_table(labels=SUBJECTS, slope=0.2, seed=0):
    """Return a panel sorted by subject, whose only other feature is the design."""
    rng = np.random.default_rng(seed)
    y = rng.normal(size=40)[SUBJECTS] + slope * OCCASIONS + rng.normal(0, 0.1, 320)
    return pd.DataFrame({"tree": labels, "age": 150 + 25 * OCCASIONS, "y": y})


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("slope", [0.2, 3])
@pytest.mark.parametrize(
    "labels", [SUBJECTS, 4600 + 37 * SUBJECTS, [f"T{code}" for code in SUBJECTS], NAMES[SUBJECTS]]
)
def test_a_panel_is_split_by_subject(labels, slope, is_shuffled):
    table = make_growth_table(labels, slope)
    if is_shuffled:
        table = table.sample(frac=1, random_state=0, ignore_index=True)
    experiment = load_project(table, target="y").experiment
    assert list_role_questions(experiment) == [("groups", "tree")]
    assert (experiment.spec.strategy, experiment.features) == ("group", ["age"])


def test_explicit_groups_remove_only_the_autocorrelation_that_they_explain():
    panel = load_project(make_growth_table(), target="y", groups="tree").experiment
    assert list_role_questions(panel) == []
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(320, 3)).cumsum(axis=0))
    walks = walks.set_axis(list("aby"), axis=1).assign(tree=SUBJECTS)
    series = load_project(walks[["tree", "y"]], target="y", groups="tree").experiment
    assert list_role_questions(series) == [("times", "(row order)")]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("level_count", [10, 40])
def test_a_smooth_integer_predictor_raises_no_question(level_count, seed):
    table = make_noise(400, seed).assign(dose=np.arange(400) * level_count // 400)
    table["y"] = 4 * table["dose"] / level_count + np.random.default_rng(99).normal(size=400)
    experiment = load_project(table, target="y").experiment
    assert (list_role_questions(experiment), "dose" in experiment.features) == ([], True)


def test_replicates_numbered_in_the_order_of_their_results_are_groups():
    table = make_noise(320).assign(replicate=SUBJECTS // 3)
    table["y"] = table["a"] - table["replicate"]
    assert load_project(table, target="y").experiment.spec.groups == "replicate"


def test_a_unit_name_needs_no_significant_clustering():
    table = make_noise(150).assign(litter=np.arange(150) // 3)
    # The litter explains part of the rank variance of y, but not significantly (p > 0.05).
    means = np.random.default_rng(1).normal(size=50)
    deviations = np.random.default_rng(2).permuted(np.tile([-1, 0, 1], (50, 1)), axis=1)
    table["y"] = (deviations + 0.74 * means[:, None] / means.std(ddof=1)).ravel()
    assert load_project(table, target="y").experiment.spec.groups == "litter"
    renamed = table.rename(columns={"litter": "x7"})
    assert load_project(renamed, target="y").experiment.spec.groups is None


def test_a_named_category_is_reported_as_a_feature_until_answered():
    rng = np.random.default_rng(1)
    codes = rng.integers(12, size=400)
    table = make_noise(400).assign(brand=NAMES[codes])
    table["y"] = rng.normal(size=12)[codes] + rng.normal(size=400)
    project = load_project(table, target="y")
    assert "“brand” is a feature" in text.describe_assumptions(project.experiment)
    assert project.experiment.spec.strategy == "random"
    project.specify(declined="brand")
    assert text.describe_assumptions(project.experiment) == ""
    project.specify(groups="brand")
    assert project.experiment.spec.strategy == "group"


def test_a_price_with_a_dominant_value_is_not_assumed_to_be_the_groups():
    rng = np.random.default_rng(0)
    codes = np.where(rng.random(600) < 0.25, 0, rng.integers(30, size=600))
    table = pd.DataFrame(rng.normal(size=(30, 4))[codes], columns=["price", "a", "b", "y"])
    table[["a", "b", "y"]] += rng.normal(0, 0.3, (600, 3))
    experiment = load_project(table, target="y").experiment
    assert list_role_questions(experiment) == [("groups", "price")]
    assert experiment.spec.strategy == "random"


@pytest.mark.parametrize(
    ("name", "start", "expected"),
    [("WeekofPurchase", 227, "time"), ("week_of_pregnancy", 1, "stratified")],
)
def test_an_unsorted_week_counter_is_a_time(name, start, expected):
    table = make_noise(300).assign(
        **{name: start + np.random.default_rng(1).integers(40, size=300)}
    )
    assert load_project(table, target="y").experiment.spec.strategy == expected


def test_compare_warns_about_formula_columns_when_no_question_is_open():
    known = {"temperature": True, "dock": True}
    bench = ho.Workbench(make_rentals(), target="total", times="day", known=known, n_splits=2)
    assert bench.questions == []
    with pytest.warns(UserWarning, match="formula.*“members”, “guests”"):
        bench.compare()


@pytest.mark.parametrize(("gain", "expected"), [((0.0, 9.0), True), ((-1.0, 9.0), False)])
def test_the_interval_note_reports_an_extended_gain(gain, expected):
    evaluation = SimpleNamespace(reason="", method="t", interval=(1, 5), baseline=4, gain=gain)
    assert ("extended to 0" in text.describe_interval(evaluation)) == expected
