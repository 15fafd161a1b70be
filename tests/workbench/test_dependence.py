"""The audit detects dependent rows in any encoding, and reports none for independent rows."""

import json

import numpy as np
import pandas as pd
import pytest
from tests.workbench.tables import compare_project, load_project, make_noise, to_csv

from heldout.workbench.notebook import TABLE_FILE, build_notebook, serialize_table

SUBJECTS = np.repeat(np.arange(60), 10)
MONTHS = pd.date_range("2001", periods=300, freq="MS")
PREFIXED_NAMES = [f"pat{subject:02d}_img{index % 10}.png" for index, subject in enumerate(SUBJECTS)]


def list_questions(experiment):
    findings = experiment.list_open_questions()
    return [(finding.kind, *finding.columns) for finding in findings if finding.kind != "predictor"]


def make_subject_rows(seed=0):
    """Ten similar rows and one random label for each of ``SUBJECTS``, with no subject column."""
    rows = make_noise(60, seed).loc[SUBJECTS].reset_index(drop=True)
    rows[list("abcd")] += np.random.default_rng(seed + 1).normal(0, 0.1, (600, 4))
    return rows


def make_random_walks(seed=0):
    steps = np.random.default_rng(seed).normal(size=(300, 4))
    return pd.DataFrame(steps.cumsum(axis=0), columns=list("abcy"))


def make_subject_columns():
    rng = np.random.default_rng(5)
    birth_dates = pd.Timestamp("1950") + pd.to_timedelta(rng.choice(9_000, 60, replace=False), "D")
    return {
        "nested": {"x7": SUBJECTS, "session_id": np.arange(600) // 2},
        "blanks": {"x7": np.where(rng.random(600) < 0.3, np.nan, SUBJECTS)},
        "first rows": {"x7": np.where(np.arange(600) % 10, np.nan, SUBJECTS)},
        "prefix": {"x7": PREFIXED_NAMES},
        "date": {"dob": birth_dates[SUBJECTS]},
        "float": {"x7": rng.random(60)[SUBJECTS]},
    }


@pytest.mark.parametrize("case", make_subject_columns())
def test_no_subject_is_in_both_partitions(case):
    columns = make_subject_columns()[case]
    table = make_subject_rows().assign(**columns)
    experiment = load_project(table, target="y").experiment
    assert list_questions(experiment)[0] == ("groups", next(iter(columns)))
    is_test = np.isin(np.arange(600), experiment.test_indices)
    is_used = table["a"].isin(experiment.partition.frame["a"])
    assert set(SUBJECTS[is_test]).isdisjoint(SUBJECTS[is_used & ~is_test])
    assert (experiment.spec.groups in experiment.features) == (case == "float")


@pytest.mark.parametrize(("level_count", "shift"), [(8, 0), (30, 0), (6, 2), (12, 2)])
def test_an_ordinary_category_stays_a_feature(level_count, shift):
    rng, table = np.random.default_rng(1), make_noise(400)
    codes = np.sort(rng.integers(level_count, size=400))
    table[list("abcd")] += shift * rng.normal(size=(level_count, 4))[codes]
    table["region"] = [f"{chr(97 + code % 26)}{'x' * (code // 26)}" for code in codes]
    table["y"] = 2 * rng.normal(size=level_count)[codes] + rng.normal(size=400)
    experiment = load_project(table, target="y").experiment
    assert list_questions(experiment) == ([("groups", "region")] if level_count >= 10 else [])
    assert (experiment.spec.strategy, "region" in experiment.features) == ("random", True)


@pytest.mark.parametrize("seed", range(6))
def test_a_group_split_has_each_class_in_both_partitions(seed):
    table = make_noise(120).assign(person=np.arange(120) // 10, y=np.arange(120) < 30)
    experiment = load_project(table, target="y", groups="person", random_state=seed).experiment
    for rows in (experiment.split.test, experiment.split.development):
        assert table["y"][rows].nunique() == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"x": MONTHS.strftime("%G-W%V")},
        {"x": [f"Q{month.quarter} {month.year}" for month in MONTHS]},
        {"x": [f"{year}/{(year + 1) % 100:02d}" for year in MONTHS.year]},
        {"x": MONTHS.strftime("FY%Y")},
        {"x": [f"{minute // 60 + 8}:{minute % 60:02d}:00" for minute in range(300)]},
        {"x": MONTHS.year * 100 + MONTHS.month},
        {"x": np.arange(300) * 0.5},
        {"x": MONTHS - MONTHS[0]},
        {"x": MONTHS.where(np.arange(300) % 3 > 0)},
        {"x": ["unknown", *MONTHS.strftime("%Y-%m-%d")[1:]]},
        {"year": 2020 + np.arange(300) // 100, "month": np.arange(300) % 100 * 12 // 100 + 1},
    ],
)
def test_the_test_rows_of_a_shuffled_series_are_the_latest(columns):
    table = make_random_walks().assign(**columns).sample(frac=1, random_state=0)
    experiment = load_project(table, target="y").experiment
    assert experiment.spec.strategy == "time"
    assert table.index[experiment.test_indices].min() > 220


def test_a_series_without_a_time_column_is_split_in_row_order_until_declined():
    project = load_project(make_random_walks(), target="y")
    assert list_questions(project.experiment) == [("times", "(row order)")]
    assert project.experiment.test_indices.tolist() == list(range(240, 300))
    project.specify(declined="(row order)")
    assert project.experiment.spec.strategy == "random"


@pytest.mark.parametrize("order_by", ["y", "a", ["grade", "y"]])
@pytest.mark.parametrize("target", ["y", "grade"])
def test_a_sorted_table_is_not_detected_as_a_time_series(order_by, target):
    table, rng = make_noise(300), np.random.default_rng(1)
    table = table.assign(**{c: table["a"] + rng.normal(0, 0.3, 300) for c in "bcdy"})
    table["grade"] = np.digitize(table["y"], [-0.5, 0.5])
    assert list_questions(load_project(table.sort_values(order_by), target=target).experiment) == []


def test_a_trend_beside_a_smooth_series_does_not_block_the_test():
    table = make_random_walks().assign(
        y=np.sin(np.arange(300) / 5), pop=np.arange(300) ** 1.1, day=MONTHS
    )
    findings = load_project(table, target="y").experiment.list_findings()
    assert not any(finding.is_blocking for finding in findings)


@pytest.mark.parametrize("scale", [None, 15])
def test_an_oversampled_class_is_deduplicated(scale):
    table = make_noise(400)[["a", "b"]].assign(y=np.arange(400) < 60)
    if scale:
        table[["a", "b"]] = (table[["a", "b"]] * scale * 2).round()
    copies = table[table["y"]].sample(280, replace=True, random_state=0)
    experiment = load_project(pd.concat([table, copies], ignore_index=True), target="y").experiment
    assert len(experiment.problem) == len(table.drop_duplicates())


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, to_csv])
def test_numbers_with_censored_cells_are_numbers_until_declined(convert):
    levels = np.random.default_rng(0).lognormal(size=200).round(2)
    table = make_noise(200).assign(x=np.where(levels < 0.3, "<0.3", levels.astype(str)))
    project = load_project(convert(table), target="y")
    assert list_questions(project.experiment) == [("type", "x")]
    expected = np.where(levels < 0.3, np.nan, levels)
    np.testing.assert_array_equal(project.experiment.table.frame["x"], expected)
    project.specify(declined="x")
    assert project.experiment.table.types["x"] == "category"


@pytest.mark.parametrize(("step", "expected"), [(0.25, "number"), (1, "category")])
def test_numeric_text_raises_a_question_that_names_types(step, expected):
    table = make_noise(200).assign(x=(np.arange(200) % 40 * step).astype(str))
    experiment = load_project(table, target="y").experiment
    assert "types=" in experiment.list_open_questions()[0].question
    assert experiment.table.types["x"] == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([99, 199, 299, 499, 999], []),
        ([-1, 0, 1, 2, 3], []),
        ([1, 2, 3, 4, 5, 9], [(9,)]),
        ([-1, *np.arange(0, 5, 0.25)], [(-1,)]),
        (["yes", "no", "unknown"], [("unknown",)]),
    ],
)
def test_a_missing_value_code_must_be_an_outlier(values, expected):
    table = make_noise(200).assign(y=np.random.default_rng(0).choice(values, 200))
    findings = load_project(table, target="y").experiment.list_table_findings()
    assert [finding.codes for finding in findings if finding.kind == "missing"] == expected


def test_a_counter_that_predicts_the_target_raises_a_question():
    table = make_noise(200).assign(dose=np.arange(200), pidnum=np.arange(200) ** 2)
    project = load_project(table.assign(y=table["dose"] / 50 + table["a"]), target="y")
    assert ("dose",) in [finding.columns for finding in project.experiment.list_open_questions()]
    assert project.experiment.features == list("abcd")
    project.specify(known={"dose": True})
    assert project.experiment.features == [*"abcd", "dose"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "table",
    [
        make_subject_rows().assign(image=PREFIXED_NAMES),
        make_noise(120).assign(person=np.arange(120) // 10, y=np.arange(120) < 30),
        make_random_walks().assign(week=MONTHS.strftime("%G-W%V"), c=lambda t: t["c"].astype(str)),
        make_random_walks(),
    ],
)
def test_the_notebook_reproduces_a_derived_split(table, tmp_path, monkeypatch):
    project = compare_project(table, target="y", n_splits=2)
    evaluation, namespace = project.test(), {}
    monkeypatch.chdir(tmp_path)
    (tmp_path / TABLE_FILE).write_text(serialize_table(project.experiment.table))
    for cell in json.loads(build_notebook(project))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), namespace)
    assert namespace["test"].tolist() == project.experiment.split.test.tolist()
    assert namespace["scores"] == pytest.approx(namespace["workbench"])
    assert namespace["test_score"] == pytest.approx(evaluation.score)
