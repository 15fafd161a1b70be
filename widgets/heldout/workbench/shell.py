"""The layout shared by all steps: the style sheet, the tabs, the error message and the footer."""

from functools import partial

import anywidget
import traitlets

from ..scene.palette import build_css_variables
from .controller import STEPS, WorkbenchController, format_error
from .form import Widget
from .steps import STEP_RENDERERS
from .transfer import read_asset

_NEXT_LABELS = {
    "question": "Ask the question",
    "split": "Split the rows",
    "models": "Compare models",
    "inspect": "Inspect the model",
    "test": "Go to the test",
    "record": "Get the record",
}


class _StyleSheet(anywidget.AnyWidget):
    """Loads the CSS for the stock widgets."""

    _esm = traitlets.Unicode("export default { render({ el }) { el.hidden = true; } }").tag(
        sync=True
    )
    _css = traitlets.Unicode(f".hb{{{build_css_variables()}}}\n{read_asset('style.css')}").tag(
        sync=True
    )


def render_shell(controller: WorkbenchController) -> tuple[Widget, ...]:
    """Return the Workbench's children. A step that is blocked falls back to an earlier one."""
    form = controller.form
    while controller.get_blocking_reason(controller.step):
        controller.step = STEPS[STEPS.index(controller.step) - 1]
    try:
        content = STEP_RENDERERS[controller.step](controller)
    except Exception as error:
        content = [form.make_text("failure", format_error(error), "alert")]
    alert = form.make_text("error", controller.error, "alert") if controller.error else None
    return (
        form.get_or_create("style", _StyleSheet),
        form.make_box("tabs", "tabs", *(_render_tab(controller, step) for step in STEPS)),
        form.make_box("alerts", "alerts", alert),
        form.make_box("screen", "screen", *content),
        _render_footer(controller),
    )


def _render_tab(controller: WorkbenchController, step: str) -> Widget:
    return controller.form.make_button(
        f"tab {step}",
        step.title(),
        partial(controller.open_step, step),
        "tab now" if step == controller.step else "tab",
        not controller.get_blocking_reason(step),
    )


def _render_footer(controller: WorkbenchController) -> Widget:
    form, project = controller.form, controller.project
    status, navigation = "", None
    if project.has_table:
        table, look_count = project.experiment.table, len(project.evaluations)
        test_status = f"looks at the test: {look_count}" if look_count else "test sealed"
        status = f"{table.name} · {len(table.frame):,} rows · {test_status}"
    if controller.step != STEPS[-1]:
        step = STEPS[STEPS.index(controller.step) + 1]
        reason, on_click = controller.get_blocking_reason(step), partial(controller.open_step, step)
        navigation = form.make_box(
            "navigation",
            "row",
            form.make_text("blocking reason", reason, "hint"),
            form.make_button("next", _NEXT_LABELS[step], on_click, "primary", not reason),
        )
    return form.make_box("footer", "footer", form.make_text("status", status, "hint"), navigation)
