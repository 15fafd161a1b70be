"""Convert text columns to numbers, dates and categories. Each distinct cell is parsed once."""

from collections.abc import Mapping
from datetime import date
from itertools import batched
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..validation import Array
from .categories import clean_cell, find_respellings, fold_case, normalize_category
from .dates import find_date_readings, parse_dates, parse_digit_dates
from .header import infer_type
from .numbers import CODE_NAME, MISSING_MARKERS, NumberReadings, find_zero_padded
from .options import ReadOptions, as_list
from .report import AmbiguousFormatError, Report, TypeConflict, truncate_text
from .rows import TEXT

#: The maximum number of distinct values in a column whose spellings are normalized.
MAX_CATEGORIES = 1_000
#: Matches a cell that may be a number, date or boolean, or may need normalization.
_CONVERSION_CANDIDATE = (
    r"(?i)^[^a-z]|[^ -~]| $|^(?:true|false|inf|infinity|[a-z]{3,9}\.? .*\d{4}.*)$"
)
_STRING = pd.StringDtype("pyarrow", np.nan)


def convert_columns(
    frame: pd.DataFrame, report: Report, /, *, allow_all_missing: bool = False, **arguments: Any
) -> pd.DataFrame:
    """Convert a frame's text columns as `read_table` would, given its column ``arguments``."""
    columns = {
        name: pa.chunked_array(pa.array(cells.fillna(""))) if cells.dtype == "str" else cells.array
        for name, cells in frame.items()
    }
    options, lines = ReadOptions(**arguments), frame.index
    return convert_arrays(columns, lines, options, report, ",", allow_all_missing).set_axis(lines)


def convert_arrays(
    columns: dict[Any, Any],
    lines: pd.Index[Any],
    options: ReadOptions,
    report: Report,
    sep: str | None,
    allow_all_missing: bool = False,
) -> pd.DataFrame:
    """Return a frame of ``columns``, of which the Arrow arrays are text to convert."""
    options.check_columns(columns)
    text_arrays = {
        name: text for name, text in columns.items() if isinstance(text, pa.ChunkedArray)
    }
    unchanged = dict(_iterate_unchanged_columns(text_arrays, len(lines), options))
    to_convert = [
        TextColumn(n, text_arrays[n], lines, options, report)
        for n in text_arrays
        if n not in unchanged
    ]
    readings = [column.numbers for column in to_convert if column.type == "number"]
    marks = {
        mark
        for reading in readings
        if not reading.may_be_choices
        for mark in reading.required_marks
    }
    float_columns = (
        cells for n, cells in columns.items() if n not in text_arrays and cells.dtype.kind == "f"
    )
    if readings and any((cells % 1 > 0).any() for cells in float_columns):
        marks.add(".")
    converted = {c.name: c.convert(marks, sep in (",", " "), allow_all_missing) for c in to_convert}
    frame = pd.DataFrame(columns | unchanged | converted, copy=False)
    for name in frame.select_dtypes("number") if options.na_values is not None else ():
        codes = pd.Series(list(map(str, as_list(options.get_value("na_values", name)))), dtype=str)
        is_code = frame[name].isin(NumberReadings(codes).get_values(".")) & frame[name].notna()
        if is_code.any():
            report.notes.append(f"In {name!r}, na_values makes {is_code.sum():,} cells missing.")
            frame[name] = frame[name].mask(is_code)
    return frame


def _iterate_unchanged_columns(
    text_arrays: dict[Any, Any], row_count: int, options: ReadOptions
) -> Any:
    """Yield the names and arrays that need no conversion. Short columns are checked in batches."""
    names = [n for n in text_arrays if not options.has_any(n, "types", "date_format", "na_values")]
    for batch in batched(names, 1 + 50_000 // (row_count + 1), strict=False):
        cells = pa.chunked_array(
            [chunk for name in batch for chunk in text_arrays[name].chunks], TEXT
        )
        has_blanks = pc.any(pc.equal(cells, "")).as_py()
        is_batch_unchanged = _needs_no_conversion(cells, len(batch))
        for name, text in (
            (n, text_arrays[n])
            for n in batch
            if is_batch_unchanged or _needs_no_conversion(text_arrays[n], 1)
        ):
            masked = pc.if_else(pc.equal(text, ""), None, text) if has_blanks else text
            yield name, pd.arrays.ArrowStringArray(masked, dtype=_STRING)


def _needs_no_conversion(cells: pa.ChunkedArray, column_count: int) -> bool:
    """Return whether the cells are trimmed words, and no category has two spellings."""
    if column_count > 1 or len(cells[: 2 * MAX_CATEGORIES].unique()) <= MAX_CATEGORIES:
        if find_respellings((cells := cells.unique()).to_pylist(), fold_case):
            return False
    elif pc.all(pc.ascii_is_alnum(cells)).as_py():
        cells = cells[: 2 * MAX_CATEGORIES]  # Identifiers: only a sample is checked for numbers.
    return not pc.any(pc.match_substring_regex(cells, _CONVERSION_CANDIDATE)).as_py()


class TextColumn:
    """A text column: its distinct cleaned ``cells``, each row's index in them, and its type."""

    def __init__(self, name: Any, text: Any, lines: Any, options: ReadOptions, report: Report):
        self.name, self.lines, self.options, self.report = name, lines, options, report
        encoded = text.dictionary_encode().combine_chunks()
        cleaned = pd.Series(map(clean_cell, encoded.dictionary.to_pylist()), dtype=str)
        na_values = ["", *map(str, as_list(self._get_option("na_values")))]
        indices, cells = pd.factorize(cleaned.mask(cleaned.isin(na_values)))
        self.cells, self.codes = pd.Series(cells), indices[encoded.indices]
        has_format = isinstance(options.date_format, Mapping) and self._get_option("date_format")
        self.given_type = self._get_option("types") or ("date" if has_format else None)
        self.type = self.given_type or infer_type(cells[:: 1 + len(cells) // 200].tolist())
        if self.type == "number":
            self.numbers = NumberReadings(self.cells)

    def _get_option(self, option: str) -> Any:
        return self.options.get_value(option, self.name)

    def cite_cell(self, index: Any) -> str:
        line = self.lines[(self.codes == index).argmax()]
        line = f"{line:,}" if isinstance(line, int | np.integer) else line
        return f"{truncate_text(self.cells.iloc[index])!r} (line {line})"

    def convert(
        self, file_marks: set[str], prefers_decimal_point: bool, allow_all_missing: bool
    ) -> Any:
        """Return the converted value of each row. ``file_marks`` are the file's decimal marks."""
        values = None
        if self.type == "number" and (self.given_type or self.numbers.are_quantities):
            values = self._convert_numbers(file_marks, prefers_decimal_point)
        elif self.type == "date":
            values = self._convert_dates()
        elif self.type == "category" and (self.given_type or len(self.cells) <= MAX_CATEGORIES):
            values = self._convert_categories()
        values = self.cells.array if values is None else values
        if self.given_type and len(values) and pd.isna(values).all() and not allow_all_missing:
            raise ValueError(
                f"types makes {self.name!r} a {self.type} column, but no cell fits, such as "
                f"{self.cite_cell(0)}. Choose another type."
            )
        return pd.api.extensions.take(values, self.codes, allow_fill=True)

    def _add_note(self, text: str) -> None:
        self.report.notes.append(f"In {self.name!r}, {text}.")

    def _create_ambiguity_error(
        self, index: Any, answers: dict[str, tuple[str, Any]]
    ) -> AmbiguousFormatError:
        options = {k: self.options.make_answer(self.name, *v) for k, v in answers.items()}
        return AmbiguousFormatError(f"In {self.name!r}, what is {self.cite_cell(index)}?", options)

    def _check_cells(self, is_invalid: Array) -> bool:
        """Return whether the ``is_invalid`` cells may be read as missing; add a note or warning."""
        invalid = self.cells[is_invalid]
        conflicts = invalid.index[~invalid.str.lower().isin(MISSING_MARKERS)]
        if len(conflicts) and not self.given_type:
            example = self.cite_cell(conflicts[0])
            self.report.type_conflicts[self.name] = TypeConflict(self.type, example)
            self.report.warnings.append(
                f"{self.name!r} looks like {self.type}s, but is read as text because of {example}. "
                f"Set its type to {self.type!r}, or list such cells in na_values."
            )
            return False
        if len(invalid):
            self._add_note(f"cells such as {self.cite_cell(invalid.index[0])} are missing")
        return True

    def _convert_numbers(self, file_marks: set[str], prefers_decimal_point: bool) -> Array | None:
        numbers, mark = self.numbers, self._get_option("decimal")
        required_marks, is_valid = numbers.required_marks, numbers.is_valid
        if numbers.may_be_choices and not self.given_type and mark != ",":
            if mark or "." in file_marks:
                self._add_note("commas separate choices. decimal=',' reads them as numbers")
                return None
            # Distinct choice lists such as "2,1" and "2,10" are equal as numbers.
            has_collision = pd.Series(numbers.values[","][is_valid]).duplicated().any()
            if (prefers_decimal_point or has_collision) and not file_marks and is_valid.all():
                answers = {"a number": ("decimal", ","), "a list of choices": ("decimal", ".")}
                raise self._create_ambiguity_error(np.isnan(numbers.values["."]).argmax(), answers)
        is_mixed = len(required_marks) > 1 and not self.given_type
        if not self._check_cells(np.isnan(numbers.values[mark or "."]) if is_mixed else ~is_valid):
            return None
        padded = [] if self.given_type else find_zero_padded(set(self.cells.tolist()))
        if padded and (4 * len(padded) >= len(self.cells) or CODE_NAME.search(str(self.name))):
            cell = min(padded)
            answers = {cell[:-1]: ("types", "number"), "a code": ("types", "category")}
            raise self._create_ambiguity_error((self.cells == cell).argmax(), answers)
        index = np.append(numbers.is_ambiguous, False).argmax()
        # In a comma-separated file, one column's decimal comma does not apply to other columns.
        has_file_mark = len(file_marks) == 1 and not (prefers_decimal_point and "," in file_marks)
        if len(required_marks) == 1 and not (mark and isinstance(self.options.decimal, Mapping)):
            mark = min(required_marks)
        elif not mark and not required_marks and has_file_mark:
            mark = min(file_marks)
        elif not mark and numbers.is_ambiguous.any():
            if not prefers_decimal_point or "," in self.cells[index] or file_marks == {","}:
                answers = {
                    f"{numbers.values[candidate][index]:g}": ("decimal", candidate)
                    for candidate in ".,"
                }
                raise self._create_ambiguity_error(index, answers)
            mark = "."
        values = numbers.get_values(mark or ".")
        if (mark == "," and required_marks) or numbers.is_ambiguous.any() or any(numbers.units):
            self._add_note(f"{self.cite_cell(index)} is {values[index]:.15g}")
        self.report.column_formats[self.name] = {"decimal": mark} if mark else {}
        return downcast_floats(values)

    def _convert_dates(self) -> Array | None:
        if date_format := self._get_option("date_format"):
            readings = {("date_format", date_format): parse_dates(self.cells, date_format)}
        else:
            readings = find_date_readings(self.cells, self._get_option("dayfirst"))
        (option, value), dates = next(iter(readings.items()))
        is_short_year = (
            "%y" in date_format if date_format else ~self.cells.str.contains(r"^[^:]*\d{4}")
        )
        has_short_year = np.asarray(is_short_year & ~np.isnat(dates))
        if self.given_type and not date_format:
            dates = np.fmin(dates, parse_digit_dates(self.cells))
        if not self._check_cells(np.isnat(dates)):
            return None
        if len(readings) > 1:
            index = pd.DataFrame(list(readings.values())).nunique(dropna=False).argmax()
            answers = {_format_date(parsed[index]): key for key, parsed in readings.items()}
            raise self._create_ambiguity_error(index, answers)
        self.report.column_formats[self.name] = {option: value}
        if has_short_year.any():
            dates = self._set_centuries(pd.Series(dates), has_short_year)
        for index in np.flatnonzero(~np.isnat(dates))[:1]:
            self._add_note(f"{self.cite_cell(index)} is {_format_date(dates[index])}")
        return dates

    def _set_centuries(self, dates: pd.Series[pd.Timestamp], has_short_year: Array) -> Array:
        """Set the century of two-digit years from ``max_year``; if unset, raise on future years."""
        max_year, current_year = self._get_option("max_year"), date.today().year
        years = dates.dt.year[has_short_year].astype(int)
        if max_year is None and (year := int(years.max())) > current_year:
            # %y maps to at most 2068.
            past, future = ("max_year", current_year), ("max_year", 2068)
            raise self._create_ambiguity_error(
                years.idxmax(), {str(year - 100): past, str(year): future}
            )
        self.report.column_formats[self.name]["max_year"] = max_year = max_year or current_year
        for century_offset, group in dates.groupby((max_year - years) // 100):
            dates[group.index] = group + pd.DateOffset(years=100 * int(century_offset))
        return dates.to_numpy()

    def _convert_categories(self) -> Any:
        counts = np.bincount(self.codes + 1, minlength=len(self.cells) + 1)[1:]
        by_frequency = self.cells.iloc[(-counts).argsort(kind="stable")].tolist()
        replacements = find_respellings(
            by_frequency, fold_case if self.given_type else normalize_category
        )
        if pairs := [
            f"{truncate_text(variant)!r} as {truncate_text(canonical)!r}"
            for variant, canonical in replacements.items()
        ]:
            self._add_note(f"spellings are merged: {truncate_text(', '.join(pairs), 200)}")
        cells = [replacements.get(cell, cell) for cell in self.cells.tolist()]
        is_boolean = cells and {"true", "false"}.issuperset(map(str.lower, cells))
        if is_boolean and self.codes.min() >= 0 and not self.given_type:
            return np.array([cell.lower() == "true" for cell in cells])
        return pd.array(cells, dtype="str")


def _format_date(timestamp: np.datetime64) -> str:
    return "not a date" if np.isnat(timestamp) else f"{pd.Timestamp(timestamp):%d %B %Y}"


def downcast_floats(values: Array) -> Array:
    """Cast float ``values`` to int64 if all are integral; otherwise return them unchanged."""
    is_integral = (
        (np.abs(v) < 2**53).all() and (v == v.round()).all() for v in (values[:99], values)
    )
    return values.astype(np.int64) if values.dtype.kind == "f" and all(is_integral) else values
