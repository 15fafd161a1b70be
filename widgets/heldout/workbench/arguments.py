"""Convert the constructor's arguments to a table and settings."""

from typing import Any

import pandas as pd

from ..datasets import Dataset
from ..validation import check_aligned
from .core.frames import to_text
from .core.specification import Settings
from .core.table import Table, to_reader_types

_READING_OPTIONS = (
    *("types", "na_values", "sheet", "header_line", "sep", "quotechar", "encoding", "decimal"),
    *("dayfirst", "date_format", "max_year", "drop_lines", "keep_lines", "pad", "fill_merged"),
)


def load_arguments(data: Any, arguments: dict[str, Any]) -> tuple[Table, Settings]:
    """Read ``data``. Groups and times that are given as values become columns."""
    name, settings = "", dict(arguments)
    if isinstance(data, Dataset):
        settings.setdefault("target", data.target)
        if "features" not in settings:
            settings["known"] = dict.fromkeys(data.not_features, False) | settings.get("known", {})
        data, name = data.frame, data.name
    options = {key: settings.pop(key) for key in _READING_OPTIONS if key in settings}
    if "types" in options:
        options["types"] = to_reader_types(options["types"])
    table = Table.load(data, name, **options)
    for role in ("groups", "times"):
        if hasattr(values := settings.get(role), "__len__") and not isinstance(values, str):
            check_aligned(data=data if hasattr(data, "iloc") else table.frame, **{role: values})
            settings[role], table = _find_or_add_column(table, values, f"({role})")
    return table, settings


def _find_or_add_column(table: Table, values: Any, new_name: str) -> tuple[str, Table]:
    column = pd.Series(getattr(values, "array", values))
    options = {key: table.options.get(key) for key in ("types", "na_values")}
    extended_table = Table.load(table.frame.assign(**{new_name: column}), table.name, **options)
    # A derived Series, such as age // 10, keeps its column's name, so the values are compared.
    name = getattr(values, "name", None)
    if name in table.types and to_text(extended_table.frame[new_name]).equals(
        to_text(table.frame[name])
    ):
        return name, table
    return new_name, extended_table
