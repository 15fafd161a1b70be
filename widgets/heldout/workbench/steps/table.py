"""Step 1: load a table, and show how it was read."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ... import datasets
from ...io import AmbiguousFormatError
from ...scene.formatting import quote_label, truncate_label
from ..controller import PendingTable, WorkbenchController, format_error
from ..core.resource_limits import get_upload_limits
from ..core.table import Table
from ..form import Widget
from ..templates import render_macro
from ..transfer import Upload
from .common import render_heading
from .reading import render_column_options, render_file_options, restore_line, set_column_option

#: Each sample, and its columns that start unused. Leaking columns are kept for the audit.
SAMPLES: dict[str, tuple[Callable[[], datasets.Dataset], tuple[str, ...]]] = {
    "Students at risk": (datasets.students, ()),
    "Mortgages": (datasets.loans, ("ethnicity", "sex")),
    "Wages over the years": (datasets.wages, ()),
    "Three wines": (datasets.wine, ()),
}
_MAX_CARDS = 5
_HEAD_ROWS, _TAIL_ROWS = 6, 3
_SOURCE_LINES, _SOURCE_LINE_LENGTH = 8, 200


def render_table_step(controller: WorkbenchController) -> list[Widget]:
    form, project = controller.form, controller.project
    introduction = "One row for each case, and one column for the target: the thing to predict."
    samples = [
        form.make_button(name, name, partial(_load_sample, controller, name)) for name in SAMPLES
    ]
    prompt = form.make_text("samples prompt", "Or try a sample:", "hint")
    sources = form.make_box(
        "sources",
        "sources compact" if project.has_table or controller.pending else "sources",
        form.get_or_create("upload", partial(_create_upload, controller)),
        form.make_box("samples", "row", prompt, *samples),
    )
    children = [render_heading(controller, "Bring a table", introduction), sources]
    if project.has_table:
        return [*children, *_render_loaded(controller)]
    if controller.pending:
        children += _render_pending(controller, controller.pending)
    if name := project.suspended_name:
        label = f"Go back to {truncate_label(name)}"
        button = form.make_button("resume", label, controller.resume_table)
        children.append(form.make_box("suspended", "row", button))
    return children


def render_type_conflicts(controller: WorkbenchController, table: Table) -> Widget | None:
    """Render a conversion button for each column that has a type conflict."""
    form, cards = controller.form, []
    for name, conflict in list(table.report.type_conflicts.items())[:_MAX_CARDS]:
        expected_type = conflict.expected_type
        message = (
            f"{quote_label(name)} looks like {expected_type}s, but is categorical because of "
            f"{conflict.example}. As {expected_type}s, such cells are missing values."
        )
        button = form.make_button(
            f"convert {name}",
            f"Read {truncate_label(name)} as {expected_type}s",
            partial(set_column_option, controller, name, "types", expected_type),
        )
        explanation = form.make_text(f"conflict text {name}", message)
        cards.append(form.make_box(f"conflict {name}", "card grave", explanation, button))
    return form.make_box("conflicts", "stack", *cards) if cards else None


def _render_pending(controller: WorkbenchController, pending: PendingTable) -> list[Widget]:
    """Show the reader's question or error, the start of the file, and the reading options."""
    form, error = controller.form, pending.error
    assert error is not None
    if isinstance(error, AmbiguousFormatError):
        buttons = (
            form.make_button(
                f"answer {label}", label, partial(controller.set_reading_options, **options)
            )
            for label, options in error.answers.items()
        )
        question = form.make_text("reader question", f"{pending.name}: {error.question}", "strong")
        answers = form.make_box("answers", "row", *buttons)
        message = form.make_box("ambiguity", "card open", question, answers)
    else:
        content = f"{pending.name} was not read. {format_error(error)}"
        message = form.make_text("reader error", content, "alert")
    if not isinstance(pending.source, bytes):
        return [message]
    lines = _decode_first_lines(pending.source, pending.options.get("encoding") or "utf-8-sig")
    preview = form.make_html("source lines", render_macro("source_lines", lines)) if lines else None
    return [message, preview, form.make_box("options", "panel", *render_file_options(controller))]


def _decode_first_lines(source: bytes, encoding: str) -> list[str]:
    """Return the first lines of a text file; none for a binary one."""
    decoded_prefix = source[:65_536].decode(encoding, "replace")
    lines = [] if "\0" in decoded_prefix else decoded_prefix.splitlines()[:_SOURCE_LINES]
    return [truncate_label(line, _SOURCE_LINE_LENGTH) for line in lines]


def _render_loaded(controller: WorkbenchController) -> list[Widget]:
    form, experiment = controller.form, controller.project.experiment
    table, spec = experiment.source_table, experiment.spec
    report, indices = table.report, range(len(table.frame))
    rows = sorted({*indices[:_HEAD_ROWS], *indices[-_TAIL_ROWS:]})
    lines = report.line_numbers[rows] if table.is_file else np.add(rows, 1)
    preview = render_macro("preview", table, rows, lines, spec.target, experiment.test_indices)
    restorable_lines = [
        line for line in report.omitted_lines if line.is_restorable and table.is_file
    ]
    restorable_lines = restorable_lines[:_MAX_CARDS]
    other_lines = [line for line in report.omitted_lines if line not in restorable_lines]
    # A type conflict has its own card.
    conflicts = tuple(f"{name!r} looks like" for name in list(report.type_conflicts)[:_MAX_CARDS])
    warnings = [
        warning.replace("pass encoding=", "change how the file is read, below")
        for warning in report.warnings
        if not warning.startswith(conflicts)
    ]
    omitted_cards = [
        form.make_box(
            f"omitted {line.line}",
            "card",
            form.make_html(f"omitted text {line.line}", render_macro("omitted_line", line)),
            form.make_button(
                f"restore {line.line}",
                f"Restore line {line.line}",
                partial(restore_line, controller, line.line),
            ),
        )
        for line in restorable_lines
    ]
    children = [
        form.make_html("summary", render_macro("summary", table, experiment.duplicates.row_count)),
        form.make_html("preview", preview),
        render_type_conflicts(controller, table),
        form.make_box("omitted", "stack", *omitted_cards),
        form.make_html("reading", render_macro("reading", table, other_lines, warnings)),
        render_column_options(controller),
    ]
    if experiment.duplicates.row_count:
        label, on_change = "Leave out duplicate rows", controller.make_setter("drop_duplicates")
        hint = "" if experiment.duplicates.exceeds_chance else "they may coincide by chance"
        children.append(form.make_checkbox("dedupe", label, spec.drop_duplicates, on_change, hint))
    if table.is_file:
        is_shown = controller.shows_reading_options
        label, hint = "Change how the file is read", "header, separator, encoding, rows, codes"
        on_change = partial(setattr, controller, "shows_reading_options")
        children.append(form.make_checkbox("show options", label, is_shown, on_change, hint))
        if is_shown:
            children.append(form.make_box("options", "panel", *render_file_options(controller)))
    return children


def _create_upload(controller: WorkbenchController) -> Upload:
    def load_file(name: str, data: bytes) -> None:
        controller.suspend_table()
        controller.read_source(PendingTable(name, data, {}, get_upload_limits()))

    def raise_upload_error(name: str, error: Exception) -> None:
        raise ValueError(f"{name} was not read. {format_error(error)}")

    dispatch = controller.dispatch_action
    return Upload(
        on_start=lambda: dispatch(controller.suspend_table),
        on_file=lambda name, data: dispatch(partial(load_file, name, data)),
        on_error=lambda name, error: dispatch(partial(raise_upload_error, name, error)),
        label="Choose a file, or drop it here",
        detail=f"CSV, TSV or Excel, up to {get_upload_limits().megabytes} MB",
    )


def _load_sample(controller: WorkbenchController, name: str) -> None:
    load_dataset, unused_columns = SAMPLES[name]
    sample = load_dataset()
    frame = sample.frame.drop(columns="true_chance", errors="ignore")
    descriptions = [f"{column}: {sample.units[column]}" for column in frame.columns]
    frame.attrs["notes"] = [f"{sample.description} {sample.credit}", *descriptions]
    controller.suspend_table()
    known = dict.fromkeys(unused_columns, False)
    controller.project.load(Table.load(frame, sample.name), target=sample.target, known=known)
