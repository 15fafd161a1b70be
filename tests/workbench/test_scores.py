"""The scores against plain scikit-learn, by running the notebook that a user downloads."""

import json
import pickle
import tracemalloc
import warnings

import distributed
import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict
from tests.workbench.tables import (
    compare_project,
    load_project,
    make_customers,
    make_panel,
    make_rentals,
    make_visits,
    to_csv,
)

from heldout import Workbench
from heldout.workbench import notebook
from heldout.workbench.core.comparison import shuffle_rows
from heldout.workbench.core.evaluation import build_pipeline, score_subgroups

CHURN = {"target": "left", "pos_label": "yes", "known": {"refund": False}}
SPECIAL_NAMES = {"age": "'); raise SystemExit('", "plan": '"""\n</script>', "left": "=1+1 {x}"}


def make_edge_cases():
    """Special characters, duplicates, infinities, a rare category, a date, a boolean target."""
    table = make_customers().assign(
        left=lambda t: t["left"] == "yes", day=make_rentals(240)["day"].to_numpy()
    )
    table.loc[3, ["amount", "plan"]] = np.inf, "rare"
    table.loc[5, "day"] = pd.NaT
    return pd.concat([table, table[:30]]).rename(columns=SPECIAL_NAMES)


CASES = {
    "two classes": (to_csv(make_customers()), CHURN | {"forest": True}),
    "tied neighbours": (
        make_customers(),
        CHURN | {"features": ["plan", "sex"], "scoring": "brier"},
    ),
    "three classes": (to_csv(make_customers()), {"target": "plan", "scoring": "balanced_accuracy"}),
    "one of three": (make_customers(), {"target": "plan", "pos_label": "plus"}),
    "a class left out": (
        make_customers(),
        {"target": "plan", "without": "None", "pos_label": "plus"},
    ),
    "regression": (make_customers(), {"target": "amount", "scoring": "r2", "random_state": 7}),
    "groups": (to_csv(make_visits()), {"target": "score", "groups": "cluster", "test_size": 0.3}),
    "unscored folds": (
        make_rentals().assign(busy=lambda t: t["members"] > 290 + 200 * (t["day"] < "2024-01-25")),
        {"target": "busy", "times": "day", "features": ["temperature", "members"]},
    ),
    "time": (make_rentals(), {"target": "total", "times": "day", "scoring": "rmse"}),
    "groups and time": (make_panel(), {"target": "score"}),
    "one of three at a threshold": (
        make_customers(),
        {"target": "plan", "pos_label": "plus", "scoring": "accuracy", "threshold": 0.3},
    ),
    "assumed missing-value codes": (
        to_csv(make_customers().assign(age=lambda t: t["age"].mask(t.index % 9 == 0, -999))),
        CHURN,
    ),
    "duplicates behind an id": (
        pd.concat([make_customers(80)] * 3, ignore_index=True).assign(
            code=range(240), ticked=lambda t: np.where(t["age"] > 40, 1.0, np.nan)
        ),
        CHURN,
    ),
    "at a threshold": (
        make_customers(),
        CHURN | {"scoring": "balanced_accuracy", "threshold": 0.25},
    ),
    "edge cases": (
        make_edge_cases(),
        {
            "target": SPECIAL_NAMES["left"],
            "known": {"day": True, "refund": False},
            "scoring": "accuracy",
        },
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_notebook_reproduces_every_score(case, tmp_path, monkeypatch):
    data, settings = CASES[case]
    project = compare_project(data, **{"n_splits": 3} | settings)
    evaluation, table = project.test(), project.experiment.table
    monkeypatch.chdir(tmp_path)
    if table.is_file:
        (tmp_path / table.name).write_bytes(data)
    else:
        (tmp_path / notebook.TABLE_FILE).write_text(notebook.serialize_table(table))
    namespace = {}
    with warnings.catch_warnings(action="ignore"):
        for cell in json.loads(notebook.build_notebook(project))["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), namespace)

    assert sorted(namespace["test"]) == project.experiment.split.test.tolist()
    assert namespace["test_score"] == pytest.approx(evaluation.score, abs=1e-9)
    if project.experiment.problem.classes and len(namespace["model"].classes_) == 2:
        rows = project.experiment.split.test
        expected = evaluation.pipeline.predict(project.experiment.partition.frame.iloc[rows])
        assert (namespace["model"].predict(namespace["X"].iloc[rows]) == expected).all()
    sign = 1 if project.experiment.metric.greater_is_better else -1
    for name, result in project.comparison.results.items():
        expected = sign * namespace["searches"][name].cv_results_["mean_test_score"]
        np.testing.assert_allclose(list(result.grid_scores.values()), expected, atol=1e-9)
    assert bool(project.comparison.notes) == (case == "unscored folds")


def test_out_of_fold_predictions_are_scikit_learns():
    project = compare_project(make_customers(), **CHURN)
    experiment, comparison, rows = (
        project.experiment,
        project.comparison,
        project.experiment.split.development,
    )
    for result in comparison.results.values():
        model, X = build_pipeline(experiment, result), experiment.partition.frame.iloc[rows]
        y, seed = experiment.problem.y[rows], experiment.spec.random_state
        folds = [(shuffle_rows(train, seed), rest) for train, rest in experiment.split.folds]
        expected = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
        sorted_probabilities = result.predictions[
            :, experiment.problem.classes.categories.argsort()
        ]
        np.testing.assert_allclose(
            sorted_probabilities[comparison.rows.argsort()], expected, atol=1e-9
        )


def assert_same_scores(**config):
    serial_results = compare_project(make_customers(), **CHURN).comparison.results
    with joblib.parallel_config(**config):
        parallel = compare_project(make_customers(), **CHURN).comparison.results
    for name, result in serial_results.items():
        assert result.grid_scores == pytest.approx(parallel[name].grid_scores, abs=1e-12)


def test_preprocessing_makes_no_nested_call_on_the_backend():
    class RecordingBackend(joblib.parallel.ThreadingBackend):
        call_count = 0

        def configure(self, *arguments, **keywords):
            self.call_count += 1
            return super().configure(*arguments, **keywords)

    with joblib.parallel_config(backend := RecordingBackend(), n_jobs=2):
        compare_project(make_customers(), **CHURN)
    assert backend.call_count == 1


def test_threads_give_the_same_scores():
    assert_same_scores(n_jobs=2)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_scores():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(host="127.0.0.1", **options), distributed.get_task_stream() as tasks:
        assert_same_scores(backend="dask")
    assert len(tasks.data) >= 35  # seven jobs in each of five folds


def test_evaluations_are_counted_across_specifications_and_uploads():
    project = compare_project(to_csv(make_customers()), **CHURN)
    assert (project.evaluation, project.evaluations) == (None, [])
    assert project.test() is project.test()
    project.specify(row="a customer")
    assert project.evaluation.number == 1
    project.specify(threshold=0.3)
    assert project.evaluation is None
    assert project.test().number == 2
    project.specify(random_state=1)
    with pytest.raises(ValueError, match="Compare the models first"):
        project.test()
    project.load(load_project(to_csv(make_customers())).experiment.table, target="age")
    list(project.compare())
    assert project.test().number == 3


def test_counts_at_the_threshold_come_from_the_pipeline():
    project = compare_project(make_customers(), **CHURN, threshold=0.3)
    evaluation, test = project.test(), make_customers().iloc[project.experiment.split.test]
    is_flagged = evaluation.pipeline.predict_proba(test)[:, 1] >= 0.3
    assert evaluation.counts.tp == (is_flagged & (test["left"] == "yes")).sum()
    assert evaluation.counts.fp == (is_flagged & (test["left"] == "no")).sum()


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.9])
def test_accuracy_is_at_the_chosen_threshold(threshold):
    project = compare_project(make_customers(), **CHURN, scoring="accuracy", threshold=threshold)
    evaluation, comparison = project.test(), project.comparison
    assert evaluation.score == pytest.approx(
        (evaluation.counts.tp + evaluation.counts.tn) / evaluation.n_rows
    )
    rows = make_customers().iloc[comparison.rows]
    is_flagged = comparison.results[project.model].predictions[:, 1] >= threshold
    is_correct = (rows["left"] == "yes") == is_flagged
    assert evaluation.cross_validated == pytest.approx(
        is_correct.mean(), abs=0.005
    )  # folds differ in size
    project.specify(subgroups="sex")
    subgroup_scores = score_subgroups(project.experiment, comparison, project.model)["score"]
    assert subgroup_scores.to_dict() == pytest.approx(
        is_correct.groupby(rows["sex"]).mean().to_dict()
    )


@pytest.mark.slow
def test_the_tested_pipeline_accepts_rows_in_the_source_format():
    frame = make_customers().assign(
        grade=lambda t: 1 + t["age"] // 20,
        amount=lambda t: t["amount"].map("£{:.2f}".format, na_action="ignore"),
        day=make_rentals(240)["day"].sort_values().dt.strftime("%m/%d/%Y").to_numpy(),
        member=lambda t: t["age"] % 2 == 0,
    )
    types, features = (
        {"grade": "category", "amount": "number"},
        ["grade", "amount", "day", "member"],
    )
    bench = Workbench(frame, "left", pos_label="yes", types=types, features=features, n_splits=2)
    with warnings.catch_warnings(action="ignore"):
        bench.compare()
    model = pickle.loads(pickle.dumps(bench.test("linear").pipeline))
    expected = model.predict_proba(bench.data)
    assert len(np.unique(expected)) > 200
    with warnings.catch_warnings(action="error"):
        np.testing.assert_allclose(model.predict_proba(frame), expected)
        single_row_probabilities = [model.predict_proba(frame[i : i + 1])[0] for i in range(20)]
    np.testing.assert_allclose(single_row_probabilities, expected[:20])
    assert set(model[:-1].get_feature_names_out()[:2]) == {"numbers__amount", "numbers__day"}
    with pytest.raises(ValueError, match="'day' holds 'soon', where the model needs dates"):
        model.predict(frame.assign(day="soon"))
    with pytest.raises(ValueError, match="these rows lack: 'day'"):
        model.predict(frame.drop(columns="day"))


def test_the_tested_pipeline_keeps_the_files_decimal_comma():
    csv_bytes = make_rentals().to_csv(index=False, sep=";", decimal=",").encode()
    model = compare_project(csv_bytes, target="members", features=["temperature"]).test().pipeline
    assert model.predict(pd.DataFrame({"temperature": ["3,273"]})) == model.predict(
        {"temperature": [3.273]}
    )


def test_the_interval_uses_the_group_count_as_sample_size():
    project = compare_project(
        make_visits(visit_count=30), target="score", groups="cluster", n_splits=2
    )
    evaluation, test = (
        project.test(),
        make_visits(visit_count=30).iloc[project.experiment.split.test],
    )
    errors = (evaluation.pipeline.predict(test) - test["score"]).abs()
    width = evaluation.interval[1] - evaluation.interval[0]
    assert width == pytest.approx(2 * 2.57 * errors.groupby(test["cluster"]).mean().sem(), rel=0.3)


def test_a_perfect_score_still_has_an_interval():
    table = make_customers().assign(refund=lambda t: 1.0 * (t["left"] == "yes"))
    settings = CHURN | {"known": {"refund": True}, "scoring": "balanced_accuracy"}
    evaluation = compare_project(table, **settings).test()
    assert evaluation.interval[0] < evaluation.score == 1


@pytest.mark.slow
def test_thousands_of_levels_are_pooled_and_slow_models_skipped(monkeypatch):
    monkeypatch.setenv("HELDOUT_MAX_UPLOAD_MB", "2")
    table = make_customers(10_000).assign(code=lambda t: "T" + (t.index % 4_000).astype(str))
    tracemalloc.start()
    comparison = compare_project(table, **CHURN, n_splits=2).comparison
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 30e6  # a column for each level would take 128 MB a fold
    assert "categories in the development rows" in comparison.notes[0]
    assert "Nearest neighbours is skipped" in comparison.notes[1]
