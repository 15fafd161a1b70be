"""Find the header and the first data row among the first rows of a file."""

import re
from itertools import takewhile
from statistics import median_high

from .categories import clean_cell
from .dates import is_date
from .numbers import is_missing, is_number
from .options import ReadOptions
from .report import AmbiguousFormatError, Report, format_row

type Row = list[str]

#: The number of rows and columns that are sampled to detect the layout.
SAMPLE_ROWS, SAMPLE_COLUMNS = 200, 50
_YEAR = re.compile(r"1[5-9]\d\d|2[01]\d\d")
_COMMENT = re.compile(r"# |#$|##|```|sep=")
_UNIT = re.compile(
    r"[(\[].*[)\]]|-|str(?:ing)?|text|"
    r"[%°$€£].{0,3}|(?!n/a$)[^\W\d]{1,6}(?:/\w{1,4})+|[kcmnuµμ]?(?:[gmls]|mol|pa|hz|w|v)[23²³]?"
    r"|h|hrs?|hours|min|sec|days|years|yrs?|kwh|mmhg|hpa|bpm|pp[mb]|lbs?|ft|deg ?[cf]?|usd|eur|gbp"
    r"|units?|count|points|percent|int(?:eger)?\d*|float\d*|double|num(?:ber|eric)|date(?:time)?",
    re.IGNORECASE,
)
_MAX_SCORE_LABEL = re.compile(
    r"points possible|out of|max(?:imum|\.)? (?:points|marks?|score)", re.I
)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def count_filled(row: Row) -> int:
    return len(row) - row.count("")


def infer_type(cells: Row) -> str:
    """Return the majority type of the non-missing ``cells``."""
    cells = [cell for cell in cells if not is_missing(cell)]
    if sum(map(is_number, cells)) > len(cells) / 2:
        return "number"
    return "date" if sum(map(is_date, cells)) > len(cells) / 2 else "category"


def find_header(head: dict[int, Row], options: ReadOptions, report: Report) -> tuple[Row, int]:
    """Return the column names ("" if unnamed) and the last line number before the data."""
    rows = {
        line: list(map(clean_cell, row[:SAMPLE_COLUMNS]))
        for line, row in head.items()
        if line not in options.drop_lines and any(map(clean_cell, row))
    }
    if not rows:
        raise ValueError("The file is empty. Export the table again.")
    if not rows.keys() >= set(lines := options.header_lines):
        raise ValueError(f"header_line is {options.header_line}. Pass a line with names, or 0.")
    first_line = min([*lines, *options.keep_lines & rows.keys(), _skip_titles(rows, options)])
    if (
        options.header_line is None
        and first_line not in options.keep_lines
        and _is_header(rows, first_line)
    ):
        # Group headings are part of the names if the names are blank or repeated without them.
        names = [name for name, below in _get_columns(rows, first_line) if any(below)]
        previous_row = rows.get(first_line - 1, [])
        has_groups = len(previous_row) == len(rows[first_line]) and any(previous_row[1:])
        lines = (
            [first_line - 1, first_line]
            if has_groups and len({*names} - {""}) < len(names)
            else [first_line]
        )
    if not lines:
        report.notes.append(f"Line {first_line} holds values, not names: the columns are numbered.")
    report.decisions["header_line"] = lines if len(lines) > 1 else sum(lines)
    if any(line <= max(lines, default=0) for line in options.keep_lines):
        raise ValueError("keep_lines has a line that is not below the header. Set header_line.")
    leading_lines = [line for line in rows if lines and line > lines[-1]][:3]
    units = list(takewhile(lambda line: _is_units_row(rows, line, lines, options), leading_lines))
    header_end = max([first_line - 1, *lines, *units])
    for line in sorted(n for n in head.keys() - lines if n <= header_end):
        reason = "units" if line in units else "above the table" if any(head[line]) else "empty"
        report.omit_line(line, reason, head[line], line > first_line)
    return _join_names([head[n] for n in lines] or [[""] * len(head[first_line])]), header_end


def make_unique_names(names: Row, report: Report) -> Row:
    """Name each blank column "column N", and add a numeric suffix to duplicate names."""
    reserved_names, unique_names = set(names), dict[str, None]()
    for position, original in enumerate(names, 1):
        name = stem = original or f"column {position}"
        suffix = 1
        while name in unique_names or (name != original and name in reserved_names):
            name = f"{stem} ({(suffix := suffix + 1)})"
        if original and name != original:
            report.notes.append(f"Another column named {original!r} is now {name!r}.")
        unique_names[name] = None
    return list(unique_names)


def _get_columns(rows: dict[int, Row], line: int) -> list[tuple[str, Row]]:
    """Return each cell of ``line`` with the cells below it."""
    rows_below = [row for row_line, row in rows.items() if row_line > line]
    return [(cell, [r[i] for r in rows_below if i < len(r)]) for i, cell in enumerate(rows[line])]


def _select_value_columns(rows: dict[int, Row], line: int) -> list[tuple[str, Row]]:
    """Return each non-empty cell of ``line`` above numbers or dates, with the cells below it."""
    columns = [(cell, below[:20]) for cell, below in _get_columns(rows, line) if cell]
    return [(cell, below) for cell, below in columns if infer_type(below) != "category"]


def _list_table_lines(rows: dict[int, Row], filled_counts: dict[int, int]) -> list[int]:
    """Return the lines that are neither comments nor single-cell rows in a multi-column table."""
    width = len(rows[max(rows)])
    lines = [
        n for n in rows if not _COMMENT.match(rows[n][0]) or filled_counts[n] == width > 1
    ] or [*rows]
    if median_high(filled_counts[n] for n in lines) == 1:
        return lines
    # Keep a header with a blank first name, such as ",score".
    return [n for n in lines if filled_counts[n] > 1 or rows[n][::2] == [""]]


def _skip_titles(rows: dict[int, Row], options: ReadOptions) -> int:
    """Return the first line number after any titles. Raise if the header is ambiguous."""
    filled_counts = {line: count_filled(row) for line, row in rows.items()}
    lines = _list_table_lines(rows, filled_counts)
    first_line, width = lines[0], median_high(len(rows[n]) for n in lines)
    has_index = filled_counts[first_line] == width - 1 and not rows[first_line][0]
    for line in (n for n in lines[1:50] if is_names(rows[n]) and rows[n] != rows[first_line]):
        counts_above = [filled_counts[n] for n in lines if first_line <= n < line]
        follows_empty = line - 1 not in rows
        is_wider = max(counts_above) < filled_counts[line] <= width
        is_wider &= follows_empty or not has_index
        # A header meets two of three criteria: an empty line above, more cells, and values below.
        precedes_values = (follows_empty or is_wider) and bool(_select_value_columns(rows, line))
        is_likely_header = follows_empty + is_wider + precedes_values > 1
        is_title = counts_above == [1] or (
            is_wider and (len(counts_above) == 1 or max(counts_above) < 3)
        )
        if is_likely_header and is_title:
            first_line = line
        elif (is_likely_header or is_wider) and options.header_line is None:
            raise _create_header_error(rows, first_line, line)
    return first_line


def is_names(row: Row) -> bool:
    return all(_YEAR.fullmatch(cell) or not is_value(cell) for cell in row)


def _create_header_error(rows: dict[int, Row], *lines: int) -> AmbiguousFormatError:
    labels = {f"line {n}: {format_row(rows[n])}": n for n in lines} | {"no header": 0}
    answers = {label: {"header_line": line} for label, line in labels.items()}
    return AmbiguousFormatError("Which line holds the column names?", answers)


def _is_header(rows: dict[int, Row], line: int) -> bool:
    """Return whether ``line`` contains column names. Raise if that is ambiguous."""
    columns = [pair for pair in _select_value_columns(rows, line) if not is_missing(pair[0])]
    same_type = [
        (cell, below) for cell, below in columns if infer_type([cell]) == infer_type(below)
    ]
    if not columns:  # In a text column, the name does not recur as a value.
        if any(cell in below for cell, below in _get_columns(rows, line) if cell):
            raise _create_header_error(rows, line)
        return True
    if 2 * len(same_type) < len(columns):
        return True
    cells = [cell for cell, _ in same_type]
    are_years = is_names(cells) and not all(is_names(below) for _, below in same_type)
    are_indices = cells in ([str(start + n) for n in range(len(columns))] for start in (0, 1))
    has_decimals = all("." in "".join(below) for _, below in columns)
    if len(columns) > 1 and (are_years or (are_indices and (has_decimals or len(cells) > 3))):
        return True
    if (
        len(same_type) < len(columns)
        or are_years
        or (are_indices and cells[1:])
        or _is_ordered_sequence(same_type)
    ):
        raise _create_header_error(rows, line)
    return False


def _is_ordered_sequence(columns: list[tuple[str, Row]]) -> bool:
    """Return whether the first cells are monotonic, such as doses, and so may be column names."""
    values = [float(cell) for cell, _ in columns if re.fullmatch(r"\d+(?:\.\d+)?", cell)]
    is_increasing = len(values) > 2 and values == sorted(set(values))
    is_decreasing = len(values) > 4 and values == sorted(set(values), reverse=True)
    # Cells with a fractional part and the same length as the cells below are data.
    has_matching_lengths = all(
        len(cell) in map(len, below) or len(cell) > 6 for cell, below in columns
    )
    return (is_increasing or is_decreasing) and not (
        has_matching_lengths and any(n % 1 for n in values)
    )


def _join_names(rows: list[Row]) -> Row:
    """Join header rows. A group heading applies to the blank cells on its right."""
    width = max(map(len, rows))
    *groups, last_row = [[*map(clean_cell, row), *[""] * (width - len(row))] for row in rows]
    for group in groups:
        for index in range(1, width):
            group[index] = group[index] or (group[index - 1] if last_row[index] else "")
    return [
        " ".join(" ".join(dict.fromkeys(parts)).split())
        for parts in zip(*groups, last_row, strict=True)
    ]


def _is_units_row(rows: dict[int, Row], line: int, header: list[int], options: ReadOptions) -> bool:
    """Return whether ``line`` contains units. Raise for other text above numeric columns."""
    row, words = rows[line], [cell for cell, _ in _select_value_columns(rows, line)]
    patterns = [re.sub(r"\d+", "0", cells[0]) for n, cells in rows.items() if n >= line]
    has_identifier = row[0] and patterns[0] in patterns[1:] and row[0] not in words
    is_blank = all(map(is_missing, words)) and count_filled(row) > len(words)
    is_data_row = any(map(is_value, row)) or has_identifier or is_blank or not words
    if line in options.keep_lines or (
        is_data_row and not any(map(_MAX_SCORE_LABEL.fullmatch, row))
    ):
        return False
    if words and all(map(_UNIT.fullmatch, words if len(words) > 1 else filter(None, row))):
        return True
    error = options.create_line_error([line], row, "is unlike the rows below")
    error.answers["part of the header"] = {"header_line": [*header, line]}
    raise error
