"""With its questions open, the Workbench neither leaks nor discards real data."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as sklearn_datasets
from tests.workbench.tables import (
    compare_project,
    load_project,
    make_customers,
    make_noise,
    make_panel,
    make_rentals,
    make_visits,
    to_csv,
)

from heldout import datasets, read_table


def get_questions(project, kind):
    return [f.columns[0] for f in project.experiment.list_open_questions() if f.kind == kind]


def make_patients(seed=0):
    """60 patients with 10 similar rows and one random label each."""
    rng, patients = np.random.default_rng(seed), make_noise(60, seed)
    rows = patients.loc[patients.index.repeat(10)].reset_index(names="patient")
    rows[list("abcd")] += rng.normal(0, 0.05, (600, 4))
    return rows


@pytest.mark.parametrize(
    ("table", "column"),
    [
        (make_patients().set_index("patient"), "patient"),
        (make_patients().assign(n=[*range(10)] * 60).set_index(["patient", "n"]), "patient"),
        (make_patients().set_index("patient").rename_axis(None), "(index)"),
        (make_patients().rename(columns={"patient": "x7"}).sample(frac=1, random_state=0), "x7"),
    ],
)
def test_repeated_subjects_are_split_by_group_until_declined(table, column):
    project = load_project(table, target="y")
    experiment = project.experiment
    assert get_questions(project, "groups") == [column]
    groups = experiment.partition.frame[column].to_numpy()
    assert set(groups[experiment.split.test]).isdisjoint(groups[experiment.split.development])
    project.specify(declined=column)
    assert project.experiment.spec.strategy == "stratified"
    project.specify(groups=column)
    assert (project.experiment.spec.strategy, project.experiment.assumptions) == ("group", [])


@pytest.mark.parametrize(
    ("times", "name"),
    [
        (pd.period_range("2001-01", periods=120, freq="M"), None),
        (pd.Index(1901 + np.arange(120)), "Year"),
        (pd.Index(2001 + np.arange(120) // 30), "wave"),
        (pd.Index(20240101 + np.arange(120) // 4), "order_date"),
    ],
)
def test_the_test_rows_are_the_latest_until_time_is_declined(times, name):
    project = load_project(make_noise(120).set_axis(times.rename(name)), target="y")
    (column,) = get_questions(project, "times")
    assert project.experiment.split.test.min() > project.experiment.split.development.max()
    project.specify(declined=column)
    assert project.experiment.spec.strategy == "stratified"


@pytest.mark.parametrize(
    "settings", [{}, {"groups": "cluster"}, {"groups": "cluster", "times": "Year"}]
)
def test_groups_and_time_are_both_respected(settings):
    experiment = load_project(make_panel(), target="score", **settings).experiment
    split, frame = experiment.split, experiment.partition.frame
    test, development = frame.iloc[split.test], frame.iloc[split.development]
    assert test["Year"].min() > development["Year"].max()
    assert set(test["cluster"]).isdisjoint(development["cluster"])


def test_a_question_is_asked_if_the_data_cannot_support_groups_and_time():
    table = make_visits().assign(wave=[1, 2] * 120)
    project = load_project(table, target="score", groups="cluster", times="wave")
    assert get_questions(project, "strategy") == ["cluster"]
    with pytest.raises(ValueError, match="strategy='group'"):
        list(project.compare())
    project.specify(strategy="group")
    assert get_questions(project, "strategy") == []


@pytest.mark.parametrize(
    ("extra_columns", "known"),
    [
        ({"id": np.arange(2_000)}, {}),
        ({"ticket": np.arange(2_000) ** 2}, {}),
        ({"upload": np.linspace(0, 1, 2_000)}, {"upload": False}),
    ],
)
def test_duplicates_are_found_among_the_columns_in_use(extra_columns, known):
    table = pd.concat([make_noise(400)] * 5, ignore_index=True).sample(frac=1, random_state=0)
    project = compare_project(table.assign(**extra_columns), target="y", known=known)
    assert project.experiment.duplicates.row_count == 1_600
    assert project.test().score == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_coincide_by_chance_are_kept_although_columns_are_correlated(seed):
    rng = np.random.default_rng(seed)
    base_table = pd.DataFrame(rng.integers(12, size=(1_000, 4)), columns=["a", "b", "c", "y"])
    table = base_table.assign(**{f"{c}^{k}": base_table[c] ** k for c in "abc" for k in (2, 3, 4)})
    experiment = load_project(table.assign(id=table.index), target="y").experiment
    assert table.duplicated().any() and len(experiment.problem) == 1_000


@pytest.mark.parametrize(
    "make_columns",
    [
        lambda t: {"copy": t["y"]},
        lambda t: {"copy": t["y"].map({0: "open", 1: "closed"})},
        lambda t: {"y": t["a"] > 1.6, "copy": np.exp(t["a"]), "a": 0},
        lambda t: {"y": np.exp(3 * t["a"]), "copy": t["a"], "a": 0},
    ],
)
def test_the_test_is_refused_until_a_copy_of_the_target_is_marked_known(make_columns):
    table = make_noise(300)
    project = compare_project(table.assign(**make_columns(table)), target="y", n_splits=2)
    with pytest.raises(ValueError, match=r"known=.'copy': False"):
        project.test()
    assert project.evaluations == []
    project.specify(known={"copy": True})
    assert project.test().number == 1


@pytest.mark.parametrize("checked_value", ["x", 1.0, True])
def test_blank_is_a_level_of_a_checkbox_column(checked_value):
    table = make_noise(200)
    table["ticked"] = table["y"].map({1: checked_value})
    assert "ticked" in load_project(table, target="y").experiment.features
    assert compare_project(to_csv(table), target="y", known={"ticked": True}).test().score == 1


def test_measurements_are_not_detected_as_ids_or_formulas():
    rng = np.random.default_rng(0)
    previous_totals = rng.lognormal(10, 2, 200).round()
    table = pd.DataFrame(
        {"body mass index": rng.integers(17, 41, 200), "total 2022": previous_totals}
    )
    table["total 2023"] = (previous_totals * rng.normal(1.01, 0.002, 200)).round()
    project = load_project(table, target="total 2023")
    assert project.experiment.features == ["body mass index", "total 2022"]
    assert get_questions(project, "groups") == []


def test_a_formula_is_found_despite_rounding():
    table = make_noise(200).mul(100).round(2)
    table["y"] = (0.3 * table["a"] + 1.7 * table["b"]).round(1)
    assert load_project(table, target="y").experiment.features == ["c", "d"]


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, to_csv])
@pytest.mark.parametrize("code", [-200, -999, 99, "absent"])
def test_a_missing_value_code_is_assumed_declared_or_declined(convert, code):
    table = make_noise(120).assign(y=np.random.default_rng(0).uniform(0, 5, 120).round(1))
    table["y"] = [code if index < 20 else value for index, value in enumerate(table["y"])]
    project = load_project(convert(table), target="y")
    assert get_questions(project, "missing") == ["y"]
    assert (len(project.experiment.problem), project.experiment.spec.task) == (100, "regression")
    project.load(project.experiment.source_table.with_options(na_values=code), target="y")
    assert (len(project.experiment.problem), get_questions(project, "missing")) == (100, [])
    if code != "absent":
        assert len(load_project(convert(table), target="y", declined="y").experiment.problem) == 120


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, to_csv])
def test_na_in_a_binary_target_is_not_a_negative(convert):
    table = make_customers()
    table.loc[:29, "left"] = "NA"
    project = load_project(convert(table), target="left", pos_label="yes")
    assert (get_questions(project, "missing"), len(project.experiment.problem)) == (["left"], 210)
    project.specify(without="NA")
    assert (get_questions(project, "missing"), len(project.experiment.problem)) == ([], 210)


def test_digit_labels_raise_a_question():
    project = load_project(make_noise(200).assign(y=np.arange(200) % 10), target="y")
    assert get_questions(project, "task") == ["y"]
    project.specify(task="classification")
    assert get_questions(project, "task") == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_ordinary_tables_raise_no_structural_question(name):
    frame = getattr(sklearn_datasets, f"load_{name}")(as_frame=True).frame
    experiment = load_project(frame, target="target").experiment
    assert {finding.kind for finding in experiment.list_findings()} == {"predictor"}
    assert len(experiment.features) == frame.shape[1] - 1
    experiment.check_testable()


def test_the_built_in_panel_is_split_by_person_and_year():
    spec = load_project(datasets.wages().frame, target="log_wage").experiment.spec
    assert (spec.groups, spec.times, spec.strategy) == ("person", "year", "group_time")


def test_new_rows_use_the_training_categories_and_missing_value_codes():
    table = make_customers().replace({"plus": "Plus"})
    table.loc[:9, "age"] = -999
    settings = {"target": "left", "pos_label": "yes", "features": ["plan", "age"]}
    project = compare_project(table, **settings)
    project.model = "linear"
    predict = project.test().pipeline.predict_proba
    expected = predict(pd.DataFrame({"plan": ["Plus"] * 3, "age": [30, 30, np.nan]}))
    new_rows = read_table(b"plan,age\nplus,30\nplus,30\nPlus,-999\n")
    np.testing.assert_array_equal(predict(new_rows), expected)
    assert (predict(new_rows.assign(plan="other")) != expected).all()


@pytest.mark.parametrize(("target", "pos_label"), [("left", "yes"), ("plan", "plus")])
def test_the_pipeline_predicts_at_the_tested_threshold(target, pos_label):
    table = make_customers().dropna(subset="plan")
    settings = {"target": target, "pos_label": pos_label, "features": ["age", "amount"]}
    project = compare_project(table, **settings, threshold=0.3, scoring="accuracy")
    evaluation, test = project.test(), table.iloc[project.experiment.split.test]
    predictions = evaluation.pipeline.predict(test)
    assert (predictions == pos_label).sum() == evaluation.counts.tp + evaluation.counts.fp > 0
    assert (predictions == test[target]).mean() == evaluation.score


def test_categories_that_new_rows_hold_as_numbers_match_the_training_categories():
    table = make_noise(60).assign(dose=["1.0", "1.50", "007"] * 20)
    project = compare_project(table, target="a", features=["dose"], n_splits=2)
    project.model = "linear"
    predict = project.test().pipeline.predict
    np.testing.assert_array_equal(predict({"dose": [1, 1.5, 7]}), predict(table[:3]))


def test_a_slowly_changing_time_series_is_not_detected_as_duplicates():
    table = make_noise(40).loc[np.repeat(range(40), 5)].set_axis(pd.date_range("2020", periods=200))
    assert len(load_project(table, target="y").experiment.problem) == 200


def test_an_assumed_time_column_stays_a_feature_if_it_is_chosen():
    experiment = load_project(make_panel(), target="score", features=["Year", "sex"]).experiment
    assert (experiment.spec.times, experiment.features) == ("Year", ["sex", "Year"])


def test_recall_intervals_account_for_groups():
    table, widths = make_patients(), []
    for settings in ({"groups": "patient"}, {"declined": "patient"}):
        project = compare_project(table, target="y", features=["a"], test_size=0.5, **settings)
        project.model = "linear"
        widths.append(np.ptp(project.test().rates["recall"].interval))
    assert widths[0] > 1.5 * widths[1]


def test_a_short_panel_gets_an_interval_that_is_conditional_on_its_years():
    evaluation = compare_project(make_panel(), target="score", n_splits=2).test()
    assert evaluation.interval[0] < evaluation.score < evaluation.interval[1]
    assert "groups" in evaluation.method and "conditional on the" in evaluation.method


def test_a_real_signal_is_better_than_the_baseline():
    assert (
        compare_project(make_rentals(), target="total", declined="day", known={"members": True})
        .test()
        .verdict
        == "better"
    )


@pytest.mark.slow
@pytest.mark.parametrize("positive_count", [7, 10])
def test_noise_with_few_positives_gives_few_wrong_verdicts(positive_count):
    verdicts = []
    for seed in range(40):
        table = make_noise(200, seed).assign(y=np.arange(200) < positive_count)
        verdicts.append(compare_project(table, target="y", n_splits=2).test().verdict)
    assert verdicts.count("better") <= 2 and verdicts.count("worse") <= 2
