"""Steps 4, 6 and 7: compare the models, test once, and download the record."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from ...scene import count
from ...scene.formatting import truncate_label
from .. import notebook, panels, templates, text
from ..controller import WorkbenchController
from ..core.evaluation import count_outcomes
from ..form import Widget
from ..transfer import Download
from .common import render_assumptions, render_heading, render_model_dropdown


def render_models_step(controller: WorkbenchController) -> list[Widget]:
    form, project = controller.form, controller.project
    introduction = (
        "Each model is scored on validation folds that it was not fitted on. No test row is used."
    )
    heading = render_heading(controller, "Compare the models with a baseline", introduction)
    if controller.task:
        status = form.make_box(
            "running",
            "card",
            form.make_text("fitting", "Fitting…"),
            form.make_progress_bar("progress", controller.task.progress),
            form.make_button("cancel", "Cancel", controller.cancel_comparison),
        )
        return [heading, status]

    def set_forest(has_forest: bool) -> None:
        controller.specify(forest=has_forest)
        controller.start_comparison()

    label, has_forest = "Try a random forest too", project.experiment.spec.forest
    forest = form.make_checkbox("forest", label, has_forest, set_forest, "slower")
    if project.comparison is None:
        start = form.make_button(
            "start", "Compare the models", controller.start_comparison, "primary"
        )
        return [heading, form.make_box("idle", "row", start, forest)]
    scene = form.get_or_create(
        ("comparison", project.comparison),
        lambda: panels.make_scene_widget(panels.build_comparison_scene(project)),
    )
    fields = form.make_box("model fields", "fields", render_model_dropdown(controller), forest)
    return [heading, render_assumptions(controller), scene, fields]


def render_test_step(controller: WorkbenchController) -> list[Widget]:
    form, project = controller.form, controller.project
    look_count = len(project.evaluations)
    if evaluation := project.evaluation:
        scene = form.get_or_create(
            ("test", evaluation.number, look_count),
            lambda: panels.make_scene_widget(panels.build_test_scene(project)),
        )
        heading = render_heading(controller, "The final test", text.describe_looks(look_count))
        return [heading, render_assumptions(controller), scene]
    introduction = (
        "Open the test only when you would change nothing more. Every look goes in the record."
    )
    warning = (
        f"You have had {count(look_count, 'look')} at test rows of this table. "
        "Another will be counted, and its score may be optimistic."
    )
    size_text = f"Sealed: {count(len(project.experiment.split.test), 'row')}"
    blocking_observations = [
        f.observation for f in project.experiment.list_open_questions() if f.is_blocking
    ]
    leakage_warning = " ".join(
        [*blocking_observations[:3], "This may be leakage: answer for it in the Question step."]
    )
    return [
        render_heading(controller, "Test once", introduction),
        form.make_html("choices", templates.render_macro("choices", project)),
        render_assumptions(controller),
        _render_threshold_warning(controller),
        form.make_text("leakage warning", leakage_warning, "card grave")
        if blocking_observations
        else None,
        form.make_text("look warning", warning, "card open") if look_count else None,
        form.make_box(
            "sealed",
            "sealed",
            form.make_text("test size", size_text, "strong"),
            form.make_button(
                "open test", "Open the test", project.test, "test", not blocking_observations
            ),
        ),
    ]


def render_record_step(controller: WorkbenchController) -> list[Widget]:
    form, project = controller.form, controller.project
    table, evaluation = project.experiment.table, project.require_evaluation()
    stem, metric = PurePath(table.name).stem, evaluation.metric

    def make_download(name: str, render: Callable[[], str], label: str, detail: str) -> Widget:
        return form.get_or_create(name, lambda: Download(name, render, label=label, detail=detail))

    data_file = truncate_label(table.name) if table.is_file else "the table"
    downloads = [
        make_download(
            f"{stem}-record.html",
            partial(templates.render_record, project),
            "Download the record",
            "One page: specification, audit, scores, subgroups and looks.",
        ),
        make_download(
            f"{stem}-notebook.ipynb",
            partial(notebook.build_notebook, project),
            "Download the notebook",
            f"Plain scikit-learn. Run it beside {data_file} for the same numbers.",
        ),
    ]
    if not table.is_file:
        downloads.append(
            make_download(
                notebook.TABLE_FILE,
                lambda: notebook.serialize_table(project.experiment.table),
                "Download the table",
                "For the notebook.",
            )
        )
    introduction = (
        f"{evaluation.title} scores {metric.label} {text.format_score(evaluation.score, metric)} "
        f"({text.format_interval(evaluation.interval, metric)}) and "
        f"{text.describe_verdict(evaluation)[0]}. Nothing is kept when this page closes."
    )
    heading = render_heading(controller, "Take it with you", introduction)
    return [heading, form.make_box("files", "files", *downloads)]


def _render_threshold_warning(controller: WorkbenchController) -> Widget | None:
    """Render a warning if the threshold gives no out-of-fold true positive."""
    form, project = controller.form, controller.project
    comparison = project.require_comparison()
    predictions = comparison.results[project.model].predictions
    counts = count_outcomes(project.experiment, predictions, comparison.rows)
    if counts is None or counts.tp:
        return None

    def open_threshold_view() -> None:
        controller.selected_view = "threshold"
        controller.open_step("inspect")

    message = (
        f"At this threshold the model found none of the {count(counts.fn, 'positive')} "
        "in cross-validation. A lower one would find some."
    )
    return form.make_box(
        "threshold warning",
        "card open",
        form.make_text("threshold warning text", message),
        form.make_button("choose threshold", "Choose the threshold", open_threshold_view),
    )
