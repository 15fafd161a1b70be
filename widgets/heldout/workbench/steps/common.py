"""Controls that several steps show."""

from functools import partial

from .. import text
from ..controller import WorkbenchController
from ..form import Widget
from ..templates import render_macro


def render_heading(controller: WorkbenchController, title: str, introduction: str) -> Widget:
    return controller.form.make_html("heading", render_macro("heading", title, introduction))


def render_error(controller: WorkbenchController, error: ValueError) -> Widget:
    message = text.format_specification_error(error)
    return controller.form.make_text("specification error", message, "alert")


def render_assumptions(controller: WorkbenchController) -> Widget | None:
    """Render the audit's assumptions; None if there are none."""
    message = text.describe_assumptions(controller.project.experiment)
    return controller.form.make_text("assumptions", message, "card open") if message else None


def render_model_dropdown(controller: WorkbenchController) -> Widget:
    project = controller.project
    results = list(project.require_comparison().results.items())[1:]
    titles = {name: result.title for name, result in results}
    on_change = partial(setattr, project, "model")
    return controller.form.make_dropdown(
        "model", "Model to take forward", titles, project.model, on_change
    )
