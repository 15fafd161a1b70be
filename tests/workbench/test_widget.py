"""The widget, driven through its own controls with no browser."""

import gc
import inspect
import threading
import warnings
import weakref
from html.parser import HTMLParser

import ipywidgets
import joblib
import pandas as pd
import pytest
from tests.workbench.driver import (
    CHURN,
    click_button,
    find_widgets,
    get_control,
    get_text,
)
from tests.workbench.tables import make_customers, make_panel, make_visits, to_csv

import heldout as ho
from heldout.workbench import transfer
from heldout.workbench.core import comparison
from heldout.workbench.steps.table import SAMPLES


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_sample_reaches_a_record_through_every_view(sample):
    bench = ho.Workbench()
    click_button(bench, sample)
    click_button(bench, "Ask the question")
    assert get_control(bench, "Split the rows").disabled
    while bench.questions:
        next(p for p in find_widgets(bench, ipywidgets.ToggleButtons) if p.value is None).index = 0
    screens = [
        click_button(bench, label)
        for label in ("Split the rows", "Compare models", "Inspect the model")
    ]
    (view_buttons,) = find_widgets(bench, ipywidgets.ToggleButtons)
    for view_buttons.index in range(len(view_buttons.options)):  # noqa: B020
        screens.append(get_text(bench))
        assert len(list(find_widgets(bench, ho.Explorer))) == 1
    screens.append(click_button(bench, "Go to the test"))
    assert "Open the test first" in click_button(
        bench, "Record"
    )  # even if a browser forces the click
    assert bench.looks == []
    screens += [click_button(bench, label) for label in ("Open the test", "Get the record")]
    assert not [screen for screen in screens if 'role="alert"' in screen]
    files = [
        widget.handle_request({"offset": 0}, [])
        for widget in find_widgets(bench, transfer.Download)
    ]
    assert [reply["name"].rpartition(".")[2] for reply, _ in files] == ["html", "ipynb", "json"]
    assert b"Looks at the test rows: 1" in files[0][1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        CHURN | {"strategy": "random"},
        CHURN | {"groups": "branch"},
        CHURN | {"times": "branch"},
        {"target": "refund", "features": ["age", "plan"], "times": "branch"},
    ],
)
def test_no_output_depends_on_the_test_labels_before_the_test_evaluation(settings):
    def get_screen(bench):
        return get_text(bench), [
            widget.get_state()["_picture"] for widget in find_widgets(bench, ho.Explorer)
        ]

    def visit_steps(table):
        bench = ho.Workbench(table, n_splits=2, **settings)
        bench.specify(known={c: c in bench.features for c in table}, declined=list(table))
        screens = []
        for step in ("Table", "Question", "Split", "Models", "Inspect"):
            click_button(bench, step)
            screens.append(get_screen(bench))
        (view_buttons,) = find_widgets(bench, ipywidgets.ToggleButtons)
        for view_buttons.index in range(1, len(view_buttons.options)):  # noqa: B020
            screens.append(get_screen(bench))
        screens.append(click_button(bench, "Test"))
        return screens, bench.test().score, bench._controller.project.experiment.test_indices

    table = make_customers().assign(branch=lambda t: -t.index % 20).iloc[1:].reset_index(drop=True)
    screens, score, test_indices = visit_steps(table)
    altered_targets = {
        "left": table["left"].map({"yes": "no", "no": "yes"}),
        "refund": -table["refund"],
    }
    table.loc[test_indices, settings["target"]] = altered_targets[settings["target"]]
    other_screens, other_score, _ = visit_steps(table)
    assert other_screens == screens and other_score != score


def test_a_mistyped_class_and_a_word_among_numbers_are_corrected_on_the_page():
    table = make_customers().astype({"age": object})
    table.loc[7, "age"], table.loc[[3, 4], "left"] = "unknown", "?"
    table.insert(0, "visit", table.index + 500)
    bench = ho.Workbench(to_csv(pd.concat([table, table[:3]])))
    click_button(bench, "Question")
    get_control(bench, "Predict").label = "age"
    assert "those cells of “age” are missing values" in get_text(bench)
    click_button(bench, "Table")
    click_button(bench, "Read age as numbers")
    click_button(bench, "Question")
    assert bench.data["age"].isna().sum() == 1
    get_control(bench, "Predict").label = "left"
    _, missing_code_answer, *_ = find_widgets(bench, ipywidgets.ToggleButtons)
    missing_code_answer.label = "No: a real value"
    get_control(bench, "<code>?</code> <em>only 2 rows</em>").value = False
    get_control(bench, "Positive class").label = "yes"
    assert bench.specification.scoring == "roc_auc" and "visit" not in bench.features
    assert len(bench._controller.project.experiment.problem) == 238
    with pytest.raises(ValueError, match="Two classes at least"):
        bench.specify(without=["?", "no"])


def test_a_threshold_that_finds_no_positive_is_reported_before_the_test():
    bench = ho.Workbench(make_customers(), **CHURN)
    with warnings.catch_warnings(action="ignore"):
        bench.compare()
    assert "found none" not in click_button(bench, "Test")
    bench.specify(threshold=1)
    assert "found none" in get_text(bench)
    click_button(bench, "Choose the threshold")
    assert list(find_widgets(bench, ho.ThresholdExplorer))


def test_a_comparison_shows_progress_and_can_be_cancelled(monkeypatch):
    fit_started, fit_released, original_fit, threads = (
        threading.Event(),
        threading.Event(),
        comparison._fit_predict,
        [],
    )

    def fit_with_blocking(*arguments):
        threads.append(threading.current_thread())
        if len(threads) == 3:
            fit_started.set()
            fit_released.wait(30)
        return original_fit(*arguments)

    monkeypatch.setattr(comparison, "_fit_predict", fit_with_blocking)
    bench = ho.Workbench(make_customers(), **CHURN)
    get_control(bench, "Models").click()
    assert fit_started.wait(30)
    assert 0 < next(find_widgets(bench, ipywidgets.FloatProgress)).value < 1
    click_button(bench, "Cancel")
    fit_released.set()
    threads[0].join(30)
    assert len(threads) == 3
    assert get_control(bench, "Inspect the model").disabled
    click_button(bench, "Compare the models")
    assert len(bench.table()) == 4


def test_the_background_thread_uses_the_callers_joblib_backend():
    class CountingBackend(joblib.parallel.ThreadingBackend):
        jobs = 0

        def submit(self, *arguments, **keywords):
            CountingBackend.jobs += 1
            return super().submit(*arguments, **keywords)

    with joblib.parallel_config(CountingBackend(), n_jobs=2):
        bench = ho.Workbench(make_customers(), **CHURN)
    click_button(bench, "Models")
    assert CountingBackend.jobs == 35


def test_the_dragged_threshold_is_used_in_the_test_evaluation():
    bench = ho.Workbench(make_customers(), **CHURN)
    bench.compare()
    click_button(bench, "Inspect")
    next(find_widgets(bench, ho.ThresholdExplorer)).threshold = 0.25
    assert bench.test().counts.threshold == 0.25
    bench.specify(features=["age"])
    assert (bench.result, list(find_widgets(bench, ho.Explorer))) == (None, [])
    with pytest.raises(ValueError, match="Compare the models first"):
        bench.record()


def test_compare_warns_of_open_questions():
    bench = ho.Workbench(make_visits(), "score")
    with pytest.warns(UserWarning, match="“cluster” repeats"):
        bench.compare()
    with pytest.raises(ValueError, match="still sealed"):
        bench.notebook()
    bench.test()
    assert "Yes is assumed" in bench.record() and "cluster (assumed)" in bench.record()
    assert "Assumed until you answer: the rows of each “cluster” stay together." in get_text(bench)


@pytest.mark.slow
def test_user_text_is_escaped():
    names = {"age": "<b>x</b>", "plan": "</script>", "sex": "$a_$", "left": "<i>y</i>"}
    table = make_customers().replace({"plus": "<i>", "yes": "<i>yes"}).rename(columns=names)
    features = list(names.values())[:3]
    bench = ho.Workbench(table, "<i>y</i>", pos_label="<i>yes", features=features, row="<script>")
    pages = [click_button(bench, step) for step in ("Table", "Question", "Split", "Models", "Test")]
    bench.test()
    for page in [*pages, bench.record()]:
        tags = []
        parser = HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
        parser.feed(page)
        assert not {"i", "script"} & set(tags)
        assert "<b>x</b>" not in page
    assert "&lt;/script&gt;" in bench.record()
    assert bench.figure().axes


def test_groups_may_be_values_and_bad_arguments_raise():
    table = make_visits()
    bench = ho.Workbench(table.drop(columns="cluster"), "score", groups=table["cluster"].to_numpy())
    assert bench.specification.strategy == "group"
    with pytest.raises(ValueError, match="indexes differ"):
        ho.Workbench(table, "score", groups=table["cluster"][::-1])
    with pytest.raises(TypeError, match="Did you mean 'test_size'"):
        ho.Workbench(table, "score", test_sise=0.3)
    with pytest.raises(TypeError, match="Pass data too"):
        ho.Workbench(target="score")


def test_closing_releases_the_data_and_every_child():
    initial_widget_ids = set(ipywidgets.widgets.widget._instances)
    bench = ho.Workbench(make_customers(), **CHURN)
    for step in ("Split", "Models", "Inspect", "Table"):
        click_button(bench, step)
    table = weakref.ref(bench._controller.project.experiment.table)
    bench.close()
    gc.collect()
    assert table() is None
    assert set(ipywidgets.widgets.widget._instances) - initial_widget_ids <= {bench.layout.model_id}


def test_groups_derived_from_a_column_do_not_modify_it():
    table = make_customers()
    bench = ho.Workbench(table, "left", groups=table["age"] // 10)
    assert bench.data["age"].equals(table["age"]) and "age" in bench.features
    assert bench.data[bench.specification.groups].tolist() == (table["age"] // 10).tolist()
    for equivalent_groups in (
        table["age"],
        table["age"].astype(str),
        table["age"].astype("category"),
    ):
        assert ho.Workbench(table, "left", groups=equivalent_groups).specification.groups == "age"


def test_specify_rejects_invalid_arguments():
    bench = ho.Workbench(make_visits(), "score", declined="cluster")
    assert bench.specification.declined == {"cluster"}
    with pytest.raises(ValueError, match="Did you mean 'cluster'"):
        bench.specify(declined=["clustr"])
    with pytest.raises(TypeError, match="when you make the Workbench"):
        bench.specify(groups=make_visits()["cluster"])
    with pytest.raises(ValueError, match="sep=';' applies to a file"):
        ho.Workbench(make_visits(), sep=";")
    with pytest.raises(ValueError, match="na_values names 'hieght'"):
        bench.specify(na_values={"hieght": 0})
    bench.specify(types={"sex": "category"})
    assert bench.data["sex"].dtype == "str"


def test_every_setting_and_reading_option_is_a_documented_keyword():
    settings = {*vars(ho.Workbench(make_visits()).specification), "features", "types", "na_values"}
    reading_options = set(inspect.signature(ho.read_table).parameters) - {"source"}
    assert set(inspect.signature(ho.Workbench.specify).parameters) == settings | {"self"}
    parameters = set(inspect.signature(ho.Workbench).parameters)
    assert parameters == settings | reading_options | {"data", "layout"}
    assert all(name in ho.Workbench.__doc__ for name in parameters)


def test_the_split_step_draws_the_rows_that_are_tested():
    for table, settings in [
        (make_customers().replace({"no": "zero"}), CHURN),
        (make_customers().replace({"yes": "zero"}), CHURN | {"pos_label": "zero"}),
        (make_visits()[::-1], {"target": "score", "groups": "cluster"}),
        (make_panel()[::-1], {"target": "score", "groups": "cluster", "times": "Year"}),
    ]:
        bench = ho.Workbench(table, **settings)
        bench.specify(known=dict.fromkeys(bench.features, True))
        click_button(bench, "Split")
        (visualiser,) = find_widgets(bench, ho.SplitVisualiser)
        expected = bench._controller.project.experiment.split.test
        assert visualiser.result.test.tolist() == expected.tolist()


def test_a_missing_value_code_is_declared_by_answering_its_question():
    table = make_customers().assign(age=lambda t: t["age"].mask(t.index < 5, -999))
    bench = ho.Workbench(to_csv(table), **CHURN)
    next(find_widgets(bench, ipywidgets.ToggleButtons)).label = "Yes: missing"
    assert bench.data["age"].isna().sum() == 5
    assert (bench.questions, bench.specification.pos_label) == ([], "yes")


def test_an_undefined_interval_is_explained_on_the_screen_and_in_the_record():
    bench = ho.Workbench(make_visits(10), "score", groups="cluster", features=["feature 0"])
    bench.compare()
    evaluation = bench.test()
    assert evaluation.verdict == "inconclusive" and "2 groups" in evaluation.reason
    (scene_widget,) = find_widgets(bench, ho.Explorer)
    assert evaluation.reason in scene_widget.draw().note and evaluation.reason in bench.record()
