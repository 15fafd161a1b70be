"""Step 5: inspect the out-of-fold predictions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...scene.formatting import truncate_label
from ...widgets.calibration import CalibrationExplorer
from ...widgets.line_fitter import LineFitter
from ...widgets.subgroup import SubgroupAudit
from ...widgets.threshold import ThresholdExplorer
from .. import panels
from ..controller import WorkbenchController
from ..core.evaluation import describe_time_limit, get_dependence, get_subgroup_labels
from ..core.specification import list_subgroup_columns
from ..form import Widget
from .common import render_heading, render_model_dropdown


def render_inspect_step(controller: WorkbenchController) -> list[Widget]:
    form, project = controller.form, controller.project
    spec, factories = project.experiment.spec, _get_view_factories(controller)
    view = controller.selected_view
    if view not in factories:
        view = next(iter(factories))
    tabs = {name: name.capitalize() for name in factories}
    fields = [
        form.make_toggle_buttons(
            "views", tabs, view, partial(setattr, controller, "selected_view")
        ),
        render_model_dropdown(controller),
    ]
    key: tuple[Any, ...] = view, project.comparison, project.model
    if view == "subgroups":
        columns = list_subgroup_columns(project.experiment.table, spec.target)
        names = {name: truncate_label(name) for name in columns}
        on_change = controller.make_setter("subgroups")
        fields.append(form.make_dropdown("subgroups", "By", names, spec.subgroups, on_change))
        key += (spec.subgroups,)
    elif view == "classes":
        key += (spec.threshold,)
    introduction = (
        "Each row here was predicted by a model that was not fitted on it. No test row is used."
    )
    if time_limit := describe_time_limit(project.experiment, project.require_comparison().rows):
        introduction += f" Confidence intervals are {time_limit}."
    return [
        render_heading(controller, "See where it goes wrong", introduction),
        form.make_box("view fields", "fields", *fields),
        form.get_or_create(key, factories[view]),
    ]


def _get_view_factories(controller: WorkbenchController) -> dict[str, Callable[[], Widget]]:
    """Return a factory for each view that applies to the target. No view can change the model."""
    project = controller.project
    experiment, comparison = project.experiment, project.require_comparison()
    spec, problem = experiment.spec, experiment.problem
    assert problem.y is not None
    y, predictions = problem.y[comparison.rows], comparison.results[project.model].predictions
    dependence = get_dependence(experiment, comparison.rows)
    factories: dict[str, Callable[[], Widget]] = {}

    def on_threshold(change: Any) -> None:
        # A widget sets its threshold above 1 to predict no positive.
        controller.dispatch_action(partial(controller.specify, threshold=min(change.new, 1.0)))

    def create_linked_widget(widget_class: Any, *arguments: Any, **options: Any) -> Widget:
        options |= {"pos_label": spec.pos_label, "threshold": spec.threshold}
        widget = widget_class.from_predictions(y, scores, *arguments, **options)
        widget.observe(on_threshold, "threshold")
        return widget

    def create_subgroup_view() -> Widget:
        if problem.positive_code is None:
            return panels.make_scene_widget(panels.build_subgroup_scene(project))
        return create_linked_widget(
            SubgroupAudit,
            get_subgroup_labels(experiment, comparison),
            clusters=dependence["groups"],
            times=dependence["times"],
            controls=["threshold", "page"],
        )

    if not spec.is_classification:
        baseline = comparison.results["baseline"].predictions
        factories["residuals"] = partial(
            LineFitter.from_predictions, y, predictions, baseline=baseline, **dependence
        )
    elif predictions.shape[1] > 2:
        factories["classes"] = lambda: panels.make_scene_widget(panels.build_class_scene(project))
    if problem.positive_code is not None:
        scores = predictions[:, problem.positive_code]
        factories["threshold"] = partial(create_linked_widget, ThresholdExplorer, **dependence)
        factories["calibration"] = partial(
            CalibrationExplorer.from_predictions,
            y,
            scores,
            pos_label=spec.pos_label,
            controls=["probability", "n_bins", "strategy"],
            panels=["reliability", "cases", "scores"],
            **dependence,
        )
    if spec.subgroups:
        factories["subgroups"] = create_subgroup_view
    return factories
