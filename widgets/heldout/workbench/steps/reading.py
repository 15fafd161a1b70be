"""Controls that override the reader's detected options, for the whole file or for one column."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...io import ENCODINGS, SEPARATORS
from ...scene.formatting import truncate_label
from ..controller import WorkbenchController
from ..core.frames import get_missing_codes
from ..form import Widget

_QUOTES = {'"': 'Double (")', "'": "Single (')", "": "None"}
_DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}
_DATE_ORDERS = {True: "Day first", False: "Month first"}
_TYPES = {
    "number": "Number",
    "text": "Category",
    "category": "Category, ignoring case",
    "date": "Date",
}


class _OptionFields:
    """Creates the fields for reading options: of the file, or of ``column`` if it is given."""

    def __init__(self, controller: WorkbenchController, column: str | None = None) -> None:
        self._controller, self._column = controller, column
        self._options = controller.get_reading().options
        self._detected: Mapping[str, Any] = {}
        if controller.pending is None:
            table = controller.project.experiment.source_table
            self._detected = table.report.decisions
            if column is not None:
                self._detected = table.report.column_formats.get(column, {})

    def make_dropdown(self, option: str, label: str, choices: Mapping[Any, str]) -> Widget:
        value, detected = self._get_value(option), self._detected.get(option)
        default = "Automatic"
        if value is None and detected is not None:
            default = f"{choices.get(detected, detected)} (detected)"
        choices = {None: default, **choices}
        choices.setdefault(value, str(value))
        on_change = partial(self._set_value, option)
        return self._controller.form.make_dropdown(
            self._get_key(option), label, choices, value, on_change
        )

    def make_input(
        self, option: str, label: str, parse: Callable[[str], Any], placeholder: str = ""
    ) -> Widget:
        if (detected := self._detected.get(option)) is not None:
            placeholder = f"{_format_list(detected)} (detected)"
        return self._controller.form.make_input(
            self._get_key(option),
            label,
            _format_list(self._get_value(option)),
            lambda input_text: self._set_value(
                option, parse(input_text.strip()) if input_text.strip() else None
            ),
            placeholder,
        )

    def make_checkbox(self, option: str, label: str, default: bool) -> Widget:
        value = self._get_value(option)
        on_change = partial(self._set_value, option)
        return self._controller.form.make_checkbox(
            self._get_key(option), label, default if value is None else value, on_change
        )

    def _get_key(self, option: str) -> str:
        return f"{'file' if self._column is None else 'column'} option {option}"

    def _get_value(self, option: str) -> Any:
        value = self._options.get(option)
        return value.get(self._column) if isinstance(value, Mapping) else value

    def _set_value(self, option: str, value: Any) -> None:
        if self._column is not None:
            set_column_option(self._controller, self._column, option, value)
            return
        current = self._options.get(option)
        if option == "na_values" and isinstance(current, Mapping) and not self._controller.pending:
            # Add to the codes that single columns have.
            table = self._controller.project.experiment.source_table
            value = table.merge_missing_codes(dict.fromkeys(table.columns, value or ()))
        self._controller.set_reading_options(**{option: value})


def render_file_options(controller: WorkbenchController) -> list[Widget]:
    """Return the options that apply to the whole file, whether or not it has been read."""
    form, fields = controller.form, _OptionFields(controller)
    source = controller.get_reading().source
    layout = [fields.make_input("header_line", "Header line", _parse_header, "0 for none")]
    flags = []
    if source.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # A workbook's signature.
        if controller.pending is None:
            names = controller.project.experiment.source_table.report.sheet_names
            layout.append(fields.make_dropdown("sheet", "Sheet", {name: name for name in names}))
        else:
            layout.append(fields.make_input("sheet", "Sheet name", str))
        flags.append(fields.make_checkbox("fill_merged", "Fill merged cells", True))
    else:
        separators = {key: label.capitalize() for key, label in SEPARATORS.items()}
        layout += [
            fields.make_dropdown("sep", "Separator", separators),
            fields.make_dropdown("encoding", "Encoding", ENCODINGS),
            fields.make_dropdown("quotechar", "Quotes", _QUOTES),
        ]
        flags.append(fields.make_checkbox("pad", "Pad short rows with missing values", False))
    values = [
        fields.make_input("na_values", "Missing-value codes", _parse_codes, "such as -999, n.d."),
        fields.make_input("drop_lines", "Lines to leave out", _parse_lines, "such as 2, 40"),
        fields.make_input("keep_lines", "Lines to restore", _parse_lines),
        fields.make_dropdown("decimal", "Decimal mark", _DECIMALS),
        fields.make_dropdown("dayfirst", "Date order", _DATE_ORDERS),
    ]
    return [
        form.make_box("layout options", "fields", *layout),
        form.make_box("value options", "fields", *values),
        form.make_box("flag options", "fields", *flags),
    ]


def render_column_options(controller: WorkbenchController) -> Widget:
    """Return a column dropdown, and the options for the selected column's type."""
    form, table = controller.form, controller.project.experiment.source_table
    column = controller.selected_column
    if column not in table.types:
        column = table.columns[0]
    names = {name: truncate_label(name, 40) for name in table.columns}
    on_select = partial(setattr, controller, "selected_column")
    fields = _OptionFields(controller, column)
    children = [
        form.make_dropdown("column", "Correct a column", names, column, on_select),
        fields.make_dropdown("types", "Its type", _TYPES),
        fields.make_input("na_values", "Its missing-value codes", _parse_codes, "such as -999"),
    ]
    formats = table.report.column_formats.get(column, {})
    if "decimal" in formats:
        children.append(fields.make_dropdown("decimal", "Its decimal mark", _DECIMALS))
    elif formats and table.types[column] == "date":
        children += [
            fields.make_dropdown("dayfirst", "Its date order", _DATE_ORDERS),
            fields.make_input("date_format", "Its date format", str, "such as %y-%m-%d"),
            fields.make_input("max_year", "Its latest year", _parse_integer, "for 2-digit years"),
        ]
    return form.make_box("column options", "fields", *children)


def set_column_option(
    controller: WorkbenchController, column: str, option: str, value: Any
) -> None:
    """Set a reading option for one column, keeping its value for the others."""
    table = controller.project.experiment.source_table
    values = table.options.get(option)
    if not isinstance(values, Mapping):
        values = dict.fromkeys(table.columns, values)
    updated = {
        name: setting for name, setting in {**values, column: value}.items() if setting is not None
    }
    controller.set_reading_options(**{option: updated or None})


def declare_missing_codes(controller: WorkbenchController, column: str, codes: Any) -> None:
    """Add missing-value codes to those of one column."""
    declared = controller.project.experiment.source_table.options.get("na_values")
    set_column_option(
        controller, column, "na_values", [*get_missing_codes(declared, column), *codes]
    )


def restore_line(controller: WorkbenchController, line: int) -> None:
    """Restore a line that ``drop_lines`` or the reader omitted."""
    options = controller.get_reading().options
    if line in (dropped := options.get("drop_lines", [])):
        controller.set_reading_options(drop_lines=[n for n in dropped if n != line] or None)
    else:
        controller.set_reading_options(keep_lines=[*options.get("keep_lines", []), line])


def _format_list(value: Any) -> str:
    if value is None:
        return ""
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _parse_codes(input_text: str) -> list[str]:
    return [code.strip() for code in input_text.split(",") if code.strip()]


def _parse_integer(input_text: str) -> int:
    if not input_text.isdecimal():
        raise ValueError(f"{input_text!r} is not a whole number. Separate several with commas.")
    return int(input_text)


def _parse_lines(input_text: str) -> list[int]:
    return [_parse_integer(code) for code in _parse_codes(input_text)]


def _parse_header(input_text: str) -> int | list[int]:
    lines = _parse_lines(input_text)
    return lines[0] if len(lines) == 1 else lines
