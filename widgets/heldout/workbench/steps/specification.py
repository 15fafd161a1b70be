"""Step 2: the specification, and the audit's questions."""

from functools import partial
from typing import Any

from ...scene import count, percent
from ...scene.formatting import truncate_label
from ...stats.metrics import METRICS
from .. import text
from ..controller import WorkbenchController
from ..core.audit import Finding
from ..core.derivations import DERIVED_TIMES, find_time_derivation
from ..core.specification import list_labels
from ..form import Widget
from ..templates import render_macro
from .common import render_error, render_heading
from .reading import declare_missing_codes
from .split import render_split_settings
from .table import render_type_conflicts

_MAX_CHECKBOXES = 60
#: The labels for True and False, by the kind of finding.
_ANSWER_LABELS = {
    "groups": ("Yes: keep each together", "No"),
    "times": ("Yes: test on the latest", "No"),
    "strategy": ("New groups", "Later rows"),
    "missing": ("Yes: missing", "No: a real value"),
    "type": ("Yes: numbers", "No: categories"),
    "task": ("Yes: classification", "No: regression"),
    "formula": ("Known in time", "Too late"),
    "predictor": ("Known in time", "Too late"),
}


def render_question_step(controller: WorkbenchController) -> list[Widget]:
    form, experiment = controller.form, controller.project.experiment
    introduction = (
        "A model can only be judged against a question. Decide it before you see any score."
    )
    children = [
        render_heading(controller, "What do you want to predict?", introduction),
        render_type_conflicts(controller, experiment.table),
        _render_target_fields(controller),
    ]
    if experiment.spec.target is None:
        return children
    metric = experiment.metric
    metric_description = (
        f"{text.capitalize_first(metric.label)} is {text.METRIC_DESCRIPTIONS[metric.name]}."
    )
    children += [
        form.make_text("metric meaning", metric_description, "hint"),
        _render_classes(controller),
    ]
    try:
        features = _render_features(controller)
    except ValueError as error:  # The rows cannot be split.
        return [
            *children,
            _render_findings(controller, experiment.list_table_findings()),
            _render_dependence_fields(controller),
            render_error(controller, error),
            render_split_settings(controller),
        ]
    try:
        experiment.check_comparable()
    except ValueError as error:
        is_undecided = bool(experiment.undecided_classes)
        children.append(
            _render_pos_label_card(controller) if is_undecided else render_error(controller, error)
        )
    return [
        *children,
        _render_findings(controller, experiment.list_findings()),
        features,
        _render_dependence_fields(controller),
        _render_description_fields(controller),
    ]


def _render_target_fields(controller: WorkbenchController) -> Widget:
    table, spec = controller.project.experiment.table, controller.project.experiment.spec

    def make_dropdown(setting: str, label: str, options: dict[Any, str]) -> Widget:
        value, on_change = getattr(spec, setting), controller.make_setter(setting)
        return controller.form.make_dropdown(setting, label, options, value, on_change)

    fields = [make_dropdown("target", "Predict", _make_options(table.columns, "Choose a column"))]
    if spec.target is not None:
        tasks = {"classification": "Classification", "regression": "Regression"}
        fields.append(make_dropdown("task", "Task", tasks))
        if spec.is_classification:
            classes = spec.list_classes(table)
            prompt = "Choose a class" if len(classes) == 2 else "None: all count alike"
            fields.append(
                make_dropdown("pos_label", "Positive class", _make_options(classes, prompt))
            )
        metrics = {m: text.capitalize_first(METRICS[m].label) for m in spec.list_metrics(table)}
        fields.append(make_dropdown("scoring", "Metric", metrics))
    return controller.form.make_box("target fields", "fields", *fields)


def _render_classes(controller: WorkbenchController) -> Widget | None:
    """List three or more classes, so that a mistyped or rare one can be excluded."""
    form, experiment = controller.form, controller.project.experiment
    table, spec = experiment.table, experiment.spec
    labels = list_labels(table, spec.target) if spec.is_classification else []
    if len(labels) < 3:
        return None
    sizes = table.frame[spec.target].value_counts().to_dict()
    rare_labels = [label for label in labels if sizes[label] < 2 * spec.n_splits]

    def set_included(label: Any, is_included: bool) -> None:
        other_labels = [other for other in spec.without if other != label]
        controller.specify(without=other_labels if is_included else [*other_labels, label])

    checkboxes = (
        form.make_checkbox(
            f"class {label}",
            truncate_label(label),
            label not in spec.without,
            partial(set_included, label),
            f"only {count(sizes[label], 'row')}" if label in rare_labels else "",
        )
        for label in labels
    )
    hint = "Untick a class to leave out its rows: a typing error, or one too rare to learn."
    return form.make_box(
        "classes",
        "stack",
        form.make_text("classes title", "Classes to predict", "section"),
        form.make_box("class checkboxes", "boxes", *checkboxes),
        form.make_text("rare classes", hint, "hint") if rare_labels else None,
    )


def _render_pos_label_card(controller: WorkbenchController) -> Widget:
    form, classes = controller.form, controller.project.experiment.undecided_classes
    question = "Which class do you want to find? That is the positive class."
    options = {label: truncate_label(label) for label in classes}
    return form.make_box(
        "pos_label card",
        "card open",
        form.make_text("pos_label question", question, "strong"),
        form.make_toggle_buttons(
            "pos_label answer", options, None, controller.make_setter("pos_label")
        ),
    )


def _render_findings(controller: WorkbenchController, findings: list[Finding]) -> Widget | None:
    form = controller.form
    if not findings:
        return None
    note = (
        "A strong predictor is not always leakage: only you know when a value becomes available. "
        "Predictors are ranked without the test rows."
    )
    has_predictors = any(finding.kind == "predictor" for finding in findings)
    return form.make_box(
        "questions",
        "stack",
        form.make_text("questions title", "Questions that only you can answer", "section"),
        *(_render_finding(controller, finding) for finding in findings),
        form.make_text("questions note", note, "hint") if has_predictors else None,
    )


def _render_finding(controller: WorkbenchController, finding: Finding) -> Widget:
    form, experiment = controller.form, controller.project.experiment
    key, answer = f"{finding.kind} {finding.columns}", experiment.get_answer(finding)
    options = dict(zip((True, False), _ANSWER_LABELS[finding.kind], strict=True))
    html = render_macro("question", finding, text.describe_assumption(experiment, finding))
    on_answer = partial(_answer_finding, controller, finding)
    return form.make_box(
        key,
        "card open" if answer is None else "card grave" if finding.kind == "formula" else "card",
        form.make_html(f"{key} text", html),
        form.make_toggle_buttons(f"{key} answer", options, answer, on_answer),
    )


def _answer_finding(controller: WorkbenchController, finding: Finding, answer: bool) -> None:
    spec, column = controller.project.experiment.spec, finding.columns[0]
    match finding.kind:
        case "formula" | "predictor":
            controller.specify(known=dict.fromkeys(finding.columns, answer))
        case "task":
            controller.specify(task="classification" if answer else "regression")
        case "strategy":
            strategy = "group" if answer else "time"
            controller.specify(groups=spec.groups, times=spec.times, strategy=strategy)
        case "missing" if answer:
            declare_missing_codes(controller, column, finding.codes)
        case "type" if answer:
            table = controller.project.experiment.source_table
            controller.specify(table.with_options(types=table.declared_types | {column: "number"}))
        case role if answer:
            controller.specify(**{role: column})
        case role if role in ("groups", "times") and getattr(spec, role) == column:
            _set_role(controller, role, None)
        case _:
            controller.specify(declined=spec.declined | {column})


def _set_role(controller: WorkbenchController, role: str, column: str | None) -> None:
    """Set the groups or times. Clearing one declines it, or the audit would assume it again."""
    spec = controller.project.experiment.spec
    declined = spec.declined | ({getattr(spec, role)} - {None} if column is None else set())
    controller.specify(**{role: column}, declined=declined)


def _render_features(controller: WorkbenchController) -> Widget:
    form, experiment = controller.form, controller.project.experiment
    table, spec, features = experiment.table, experiment.spec, experiment.features
    roles = spec.target, spec.groups, spec.times
    names = [name for name in table.columns if name not in roles or name in features]

    def set_known(name: str, is_known: bool) -> None:
        controller.specify(known={name: is_known})

    def select_features(selected: tuple[str, ...]) -> None:
        controller.specify(known={c: c in selected for c in set(features) ^ set(selected)})

    if len(names) > _MAX_CHECKBOXES:
        label = "Ctrl-click to change"
        controls = [form.make_multiselect("features", label, names, features, select_features)]
    else:
        formula, row_count = experiment.partition.formula, len(table.frame)
        hints = {
            name: f"{percent(missing_count / row_count)} missing"
            for name, missing_count in table.missing_counts.items()
            if missing_count > row_count / 3
        }
        hints |= dict.fromkeys(formula.columns if formula else (), "determines the target")
        hints |= experiment.audit.unusable_columns
        controls = [
            form.make_checkbox(
                f"use {c}",
                truncate_label(c),
                c in features,
                partial(set_known, c),
                hints.get(c, ""),
            )
            for c in names
        ]
    title = f"Features that exist when the prediction is made: {len(features):,} of {len(names):,}"
    return form.make_box(
        "feature section",
        "stack",
        form.make_text("features title", title, "section"),
        form.make_box("feature checkboxes", "boxes", *controls),
    )


def _render_dependence_fields(controller: WorkbenchController) -> Widget:
    form, experiment = controller.form, controller.project.experiment
    table, spec = experiment.table, experiment.spec
    columns = [name for name in table.columns if name != spec.target]
    time_columns = [
        name
        for name in (*columns, *DERIVED_TIMES)
        if table.types.get(name) in ("number", "date") or find_time_derivation(table, name)
    ]
    fields = (
        form.make_dropdown(
            role,
            label,
            _make_options(names, "None"),
            getattr(spec, role),
            partial(_set_role, controller, role),
        )
        for role, label, names in [
            ("groups", "Groups to keep together", columns),
            ("times", "Time", time_columns),
        ]
    )
    return form.make_box("dependence fields", "fields", *fields)


def _render_description_fields(controller: WorkbenchController) -> Widget:
    form, spec = controller.form, controller.project.experiment.spec
    fields = (
        form.make_input(
            name, label, getattr(spec, name), controller.make_setter(name), example, "field wide"
        )
        for name, label, example in [
            ("row", "One row is", "such as: one customer, on the day before a call"),
            ("purpose", "Purpose", "such as: to choose whom to call first"),
        ]
    )
    return form.make_box("description fields", "fields", *fields)


def _make_options(values: list[Any], none_label: str) -> dict[Any, str]:
    return {None: none_label} | {value: truncate_label(value, 40) for value in values}
