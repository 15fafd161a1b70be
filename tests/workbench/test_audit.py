"""The audit finds leaks, and the scores change when they are removed."""

import numpy as np
import pandas as pd
import pytest
from tests.workbench.tables import (
    compare_project,
    load_project,
    make_customers,
    make_rentals,
    make_visits,
)


def get_columns(experiment, kind):
    return [finding.columns for finding in experiment.list_findings() if finding.kind == kind]


@pytest.mark.parametrize("seed", range(8))
def test_each_leak_is_found_and_no_other(seed):
    experiment = load_project(make_customers(seed=seed), target="left").experiment
    assert get_columns(experiment, "predictor")[0] == ("refund",)
    assert "refund" in experiment.features  # a high R² alone does not exclude a feature
    assert experiment.excluded_columns["code"] == "looks like an id"
    assert not get_columns(experiment, "groups") + get_columns(experiment, "times")

    assert get_columns(
        load_project(make_visits(seed=seed), target="score").experiment, "groups"
    ) == [("cluster",)]

    experiment = load_project(make_rentals(seed=seed), target="total").experiment
    assert (get_columns(experiment, "formula"), get_columns(experiment, "times")) == (
        [("members", "guests")],
        [("day",)],
    )
    assert experiment.features == ["temperature", "dock"]


def test_neighbours_beat_the_baseline_only_without_a_group_split():
    random_split_results = compare_project(
        make_visits(), target="score", declined="cluster", known={"cluster": False}
    ).comparison.results
    group_split_results = compare_project(
        make_visits(), target="score", groups="cluster"
    ).comparison.results
    assert random_split_results["neighbours"].score < 0.5 * random_split_results["baseline"].score
    assert group_split_results["neighbours"].score > 0.85 * group_split_results["baseline"].score


def test_the_parts_of_a_sum_can_be_restored():
    project = compare_project(
        make_rentals(), target="total", known={"members": True, "guests": True}
    )
    assert project.comparison.results["linear"].score < 1e-9


def test_nothing_before_the_test_depends_on_the_test_rows():
    table = make_rentals().reset_index(drop=True)
    original = compare_project(table, target="total", times="day")
    table.loc[original.experiment.split.test, ["total", "temperature"]] = 0
    modified = compare_project(table, target="total", times="day")
    assert original.experiment.list_findings() == modified.experiment.list_findings()
    for name, result in original.comparison.results.items():
        np.testing.assert_array_equal(
            result.predictions, modified.comparison.results[name].predictions
        )
    assert original.test().score != modified.test().score


def test_the_next_predictor_is_listed_when_the_strongest_are_marked_unknown():
    table = make_customers().assign(refund=lambda t: t["refund"] + t["age"] % 25)
    table = table.assign(**{f"r{i}": lambda t, i=i: t["refund"] + i for i in range(3)})
    project = load_project(table, target="left")
    questions = get_columns(project.experiment, "predictor")
    project.specify(known={columns[0]: False for columns in questions})
    assert (len(questions), len(project.experiment.list_open_questions())) == (3, 1)


def test_duplicates_are_dropped_but_chance_repeats_are_kept():
    assert (
        len(load_project(pd.concat([make_customers()] * 2), target="left").experiment.problem)
        == 240
    )
    categorical_table = make_customers()[["plan", "sex", "left"]]
    assert len(load_project(categorical_table, target="left").experiment.problem) == 240


def test_rows_without_a_target_are_excluded_and_counted():
    table = make_customers()
    table.loc[:4, "left"] = None
    assert load_project(table, target="left").experiment.partition.exclusions == [
        "5 rows left out: 'left' is missing."
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "lfet"}, "Did you mean 'left'"),
        ({"target": "left"}, "which class is positive"),
        ({"target": "left", "pos_label": "Yes"}, "'no', 'yes'"),
        ({"target": "code"}, "240 different values"),
        ({"target": "left", "task": "regression"}, "holds text"),
        ({"target": "age", "scoring": "roc_auc"}, "'mae', 'rmse', 'r2'"),
        ({"target": "age", "groups": "age"}, "only one of"),
        ({"target": "age", "groups": "plan", "strategy": "random"}, "can be 'group'"),
        ({"target": "age", "groups": "sex", "n_splits": 5}, "5 folds need 5 groups"),
        ({"target": "age", "times": "plan"}, "holds text"),
        ({"target": "age", "n_splits": 10**6}, "from 2 to 20"),
        ({"target": "left", "pos_label": "yes", "threshold": 20}, "threshold is 20"),
        ({"target": "age", "features": []}, "No column is left"),
    ],
)
def test_a_bad_specification_names_the_fix(settings, message):
    with pytest.raises(ValueError, match=message):
        compare_project(make_customers(), **settings)


def test_a_saved_index_is_an_id_in_any_order():
    table = (
        make_customers().sort_values("left").reset_index(drop=True).sample(frac=0.7, random_state=0)
    )
    experiment = load_project(table.to_csv().encode(), target="left").experiment
    assert experiment.excluded_columns["column 1"] == "looks like an id"


@pytest.mark.parametrize("is_index", [False, True])
def test_dates_as_text_or_as_the_index_raise_a_question(is_index):
    table = make_rentals().set_index("day") if is_index else make_rentals().astype({"day": str})
    assert get_columns(load_project(table, target="total").experiment, "times") == [("day",)]
    test_indices = (
        load_project(variant, target="total", times="day").experiment.test_indices
        for variant in (table, make_rentals())
    )
    np.testing.assert_array_equal(*test_indices)


def test_a_few_dates_as_text_stay_categories():
    table = make_customers().assign(wave=["2020-01", "2021-01", "2022-01"] * 80)
    assert "wave" in load_project(table, target="left").experiment.features


def test_a_categorical_target_with_a_missing_value_keeps_its_string_labels():
    table = make_customers().assign(y=pd.Categorical([None, *[0, 1] * 119, 1]))
    assert load_project(table, target="y", pos_label=1).experiment.spec.pos_label == "1"
