"""Delimited text. Arrow parses a regular file, and the `csv` module any other."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import dropwhile, islice, takewhile
from statistics import median_high
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow

from .categories import clean_cell
from .dates import is_date
from .encoding import ENCODINGS, convert_to_utf8
from .header import SAMPLE_ROWS, Row, find_header, is_names, make_unique_names
from .limits import MAX_COLUMNS, Limits
from .numbers import CODE_NAME, find_zero_padded, is_number
from .options import ReadOptions
from .report import AmbiguousFormatError, Report
from .rows import TEXT, Body, collect_records, find_footnotes
from .summaries import TAIL_ROWS

#: Two spaces denote a run of two or more, as in aligned columns whose cells may contain a space.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SEPARATORS["  "] = "two or more spaces"
_COLUMN_GAP = re.compile(r"\s{2,}|\t")
#: The sentinel separator of a file with one column.
NO_SEPARATOR = "\x1f"
_MAX_LINE_LENGTH = 1_000_000
_TIMESTAMP = pa.timestamp("us")
_MARKERS = ("", "NA", "NaN", "nan", "N/A", "n/a", "NULL", "null", "?")
#: Matches newline-separated numbers that Arrow converts without loss.
_NUMBERS = re.compile(r"(?: ?-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]?\d+)?\n)++", re.ASCII)
_ISO_DATES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:[\d:.]+)?\n)++", re.ASCII)
#: Matches a point that cannot be a thousands separator.
_DECIMAL_POINT = re.compile(r"\.(?!\d{3}\n)|(?:\b0|\d{4})\.")


def read_delimited(data: bytes, limits: Limits, options: ReadOptions, report: Report) -> Body:
    """Parse delimited text into its column names, rows and line numbers."""
    data = convert_to_utf8(data, options.encoding, report).replace(b"\0", b"").removesuffix(b"\x1a")
    if re.search(rb"\r[^\n]", data[:100_000]):
        data = re.sub(rb"\r*\n|\r", b"\n", data)
    sep = options.sep or detect_separator(data)
    quotechar = '"' if options.quotechar is None else options.quotechar
    report.decisions |= {"sep": None if sep == NO_SEPARATOR else sep, "quotechar": quotechar}
    layout = "in one column" if sep == NO_SEPARATOR else f"separated by {SEPARATORS.get(sep, sep)}"
    encoding = report.decisions["encoding"]
    report.notes.append(f"Text in {ENCODINGS.get(encoding, encoding)}, {layout}.")
    row_count = SAMPLE_ROWS + max(options.header_lines, default=0)
    head = dict(islice(iterate_records(data, sep, options.quotechar), row_count))
    line_count = np.count_nonzero(np.frombuffer(data, np.uint8) == 10) + (data[-1:] != b"\n")
    limits.check_cells(int(line_count), max(map(len, head.values()), default=0))
    _align_names(head, sep.isspace() or (data.startswith(b'"') and b'\n"' in data[:100_000]))
    names, header_end = find_header(head, options, report)
    lines = pd.RangeIndex(
        min((n for n in head if n > header_end), default=header_end + 1), line_count + 1
    )
    # Arrow's parser supports neither runs of spaces nor a space before a quotation mark.
    if " " not in sep and f"{sep} {quotechar}".encode() not in data[:100_000]:
        text = memoryview(data)[sum(map(len, islice(io.BytesIO(data), lines.start - 1))) :]
        sample = [row for line, row in head.items() if line > header_end][:50]
        with suppress(ValueError):  # A row's cell count or a cell's type differs from the sample.
            return _read_regular(text, names, lines, sample, options, report)
    records = iterate_records(data, sep, options.quotechar)
    return collect_records(
        dropwhile(lambda record: record[0] <= header_end, records), names, options
    )


def _align_names(head: dict[int, Row], allow_row_names: bool) -> None:
    """Remove the "#" before NumPy's names, and add the blank name that R gives its row names."""
    names, *rows = [row for row in head.values() if row] or [[]]
    while names[:1] == ["#"] and rows and rows[0][0] == "#":  # The last comment is the header.
        names[:], names = [" ".join(names)], rows.pop(0)
    if names[:1] == ["#"] and {*map(len, rows)} == {len(names) - 1} and is_number(rows[0][0]):
        del names[0]
    if allow_row_names and len(names) > 1 and {*map(len, rows)} == {len(names) + 1}:
        are_distinct = len({row[0] for row in rows}) == len(rows)
        if are_distinct and any(row[-1] for row in rows) and not is_names(rows[0]):
            names.insert(0, "")


def _read_regular(
    text: Any, names: Row, lines: Any, sample: list[Row], options: ReadOptions, report: Report
) -> Body:
    """Parse the rows above the footnotes with Arrow. Raise ValueError if they are irregular."""
    sep, quotechar = report.decisions["sep"] or NO_SEPARATOR, report.decisions["quotechar"]
    tail = bytes(text[-20_000:]).splitlines(keepends=True)[1:][-TAIL_ROWS:]
    records = iterate_records(b"".join(tail), sep, options.quotechar)
    rows = {lines[n - len(tail) - 1]: [*map(clean_cell, row)] for n, row in records}
    footnotes = find_footnotes(rows) if len(names) > 1 else []
    omitted_lines = {*footnotes, *(line for line, row in rows.items() if not any(row))}
    omitted_lines -= options.keep_lines | options.drop_lines
    footer = list(takewhile(omitted_lines.__contains__, reversed(lines)))
    lines = lines[: len(lines) - len(footer)]
    text = text[: len(text) - sum(map(len, tail[len(tail) - len(footer) :]))]
    sample += [row for line, row in rows.items() if line in lines and len(row) == len(names)]
    types = _select_types(text, sep, names, sample, options)
    table = _parse_regular(text, sep, quotechar, len(names), types)
    if len(table) != len(lines):
        raise ValueError("A cell spans several lines.")
    for line in dropwhile(lambda line: line not in footnotes, footer):
        report.omit_line(line, "below the table" if any(rows[line]) else "empty", rows[line], True)
    return Body(names, table, lines)


def _select_types(text: Any, sep: str, names: Row, rows: list[Row], options: ReadOptions) -> Any:
    """Return a type for each column that Arrow can convert losslessly."""
    has_codes, types = cache(lambda: _has_codes(text, sep)), {}
    uses_decimal_point = sep == "," and "," not in "".join(map("".join, rows))
    columns = zip(make_unique_names(names, Report()), zip(*rows, strict=False), strict=False)
    for index, (name, cells) in enumerate(columns):
        is_word = cells[0][:1].isalpha() and cells[0] not in _MARKERS
        if is_word or options.has_any(name, "types", "date_format"):
            continue
        distinct = set(cells).difference(_MARKERS)
        sample = "\n".join([*distinct, ""])
        if _ISO_DATES.fullmatch(sample) and not options.has_any(name, "na_values"):
            types[str(index)] = _TIMESTAMP
        elif not _NUMBERS.fullmatch(sample) or options.get_value("decimal", name) == ",":
            continue
        elif "." not in sample and sample != "0\n" and not has_codes():
            types[str(index)] = pa.int64()
        elif CODE_NAME.search(name) or find_zero_padded(distinct):
            continue
        elif _DECIMAL_POINT.search(sample) or (uses_decimal_point and not has_codes()):
            types[str(index)] = pa.float64()
    return types


def _has_codes(text: memoryview, sep: str) -> bool:
    """Return whether any cell has a leading zero, such as 007."""
    for start in range(0, len(text), 1 << 18):  # A block fits the processor cache.
        block = np.frombuffer(text, np.uint8)[start : start + (1 << 18) + 2]
        is_cell_boundary = (block[:-2] == ord(sep)) | (block[:-2] <= ord('"'))
        if (is_cell_boundary & (block[1:-1] == ord("0")) & (block[2:] - ord("0") < 10)).any():
            return True
    return False


def _parse_regular(
    text: memoryview, sep: str, quotechar: str, column_count: int, types: Any
) -> pa.Table:
    names, block_size = [*map(str, range(column_count))], (20 + column_count) << 13
    table = arrow.read_csv(
        pa.BufferReader(text),
        arrow.ReadOptions(column_names=names, use_threads=False, block_size=block_size),
        arrow.ParseOptions(delimiter=sep, quote_char=quotechar or False, ignore_empty_lines=False),
        arrow.ConvertOptions(column_types=types, default_column_type=TEXT, null_values=_MARKERS),
    )
    # Numbers become NumPy arrays here, so that later steps need not concatenate their chunks again.
    numbers = {name: table[name].to_numpy() for name in types if types[name] != _TIMESTAMP}
    if any((values >= 1e15).any() for values in numbers.values()):
        raise ValueError("A number of 16 digits is a code.")
    return pa.table(dict(zip(names, table.columns, strict=True)) | numbers) if numbers else table


def iterate_records(data: bytes, sep: str, quotechar: str | None) -> Iterator[tuple[int, Row]]:
    """Yield each record with the number of its first line. Raise on an unmatched quote."""
    stream, line = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), 1

    def iterate_lines() -> Iterator[str]:
        while text := stream.readline(_MAX_LINE_LENGTH):
            if len(text) == _MAX_LINE_LENGTH or text.count(sep) > 10 * MAX_COLUMNS:
                raise ValueError(f"Line {line:,} is too long for at most {MAX_COLUMNS:,} columns.")
            if sep == "  ":
                text = _COLUMN_GAP.sub("\t", text.strip()) + "\n"
            yield text.replace("\t", " ").strip() + "\n" if sep == " " else text
        stream.close()

    quote = '"' if (validates_quotes := quotechar is None) else quotechar or None
    dialect: Any = {"delimiter": sep.replace("  ", "\t"), "quotechar": quote}
    reader = csv.reader(iterate_lines(), skipinitialspace=True, strict=validates_quotes, **dialect)
    try:
        for row in reader:
            if stream.closed:
                raise csv.Error
            if validates_quotes and reader.line_num > line:
                if 1 < len(row) <= 1 + min(part.count(sep) for part in sep.join(row).split("\n")):
                    raise _create_quote_error(line, "joins lines that look like rows")
                validates_quotes = sep == "\t"  # Unquoted free text rarely contains a tab.
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        problem = "closes within a cell" if "expected after" in str(error) else "never closes"
        raise _create_quote_error(line, problem) from None


def _create_quote_error(line: int, problem: str) -> AmbiguousFormatError:
    answers = {"quotation marks are text": {"quotechar": ""}}
    if problem != "never closes":
        answers["they enclose cells"] = {"quotechar": '"'}
    return AmbiguousFormatError(f"A quotation mark opens on line {line:,} and {problem}.", answers)


def detect_separator(data: bytes) -> str:
    """Return the separator that splits the most lines into the same number of cells."""
    if declaration := re.match(rb'"?sep=([ -~\t])"?\r?\n', data):
        return declaration[1].decode()
    head = io.BytesIO(data[:_MAX_LINE_LENGTH]).readlines(50_000)[:SAMPLE_ROWS]
    text = re.sub(r'"[^"]*"', "…", b"".join(head).decode(errors="ignore"))  # Mask quoted cells.
    lines = [line for line in text.splitlines() if line.strip() and line[:2] != "# "]
    counts = {sep: _count_split_lines(lines, sep) for sep in "\t;|," if sep in text}
    best_sep = max(counts, key=counts.__getitem__) if any(counts.values()) else NO_SEPARATOR
    is_conclusive = not lines or (best_sep != "\t" and best_sep in lines[0])
    return best_sep if is_conclusive else _detect_spaces(lines, best_sep)


def _detect_spaces(lines: list[str], fallback: str) -> str:
    """Return the detected whitespace separator, or ``fallback``. Raise if it is ambiguous."""
    lines = [line.strip() for line in lines]
    words, cells = ([line.split(sep) for line in lines] for sep in (None, fallback))
    is_one_column, name_count, last_line = fallback == NO_SEPARATOR, len(words[0]), lines[-1]
    if is_date(last_line):
        return fallback
    added_number_count = _count_numbers(words) - _count_numbers(cells)
    widths = {len(row) for row in words[1:] or words}
    has_row_names = is_one_column and widths == {name_count + 1}
    has_equal_widths = widths == {name_count} or has_row_names
    has_equal_widths &= fallback not in ",;|" and name_count > 1 and len(words[-1]) > len(cells[-1])
    has_quoted_names = is_one_column and "… …" in lines[0]
    if (
        has_equal_widths
        and not is_number(last_line)
        and (added_number_count > 1 or has_quoted_names)
    ):
        return " "
    gap_counts = [len(_COLUMN_GAP.findall(line)) for line in lines]
    if fallback not in lines[0] and min(gap_counts) == max(gap_counts) > 0:
        return "  "
    answers = {f"{len(words[-1])} columns": {"sep": " "}, "no": {"sep": "\t"}}
    min_added_count = 1 if name_count > 1 else 2
    if is_one_column and gap_counts[0] and gap_counts[-1]:
        answers["only two or more do"] = {"sep": "  "}
    elif not (has_equal_widths or is_one_column) or added_number_count < min_added_count:
        return fallback
    raise AmbiguousFormatError(f"Do spaces separate the cells of {last_line[:40]!r}?", answers)


def _count_split_lines(lines: list[str], sep: str) -> int:
    table_lines = list(dropwhile(lambda line: sep not in line, lines))
    widths = Counter(line.count(sep) for line in table_lines if sep in line)
    # If the first line has one cell, an infrequent separator or a decimal comma is cell content.
    is_rare = widths.total() <= max(1, len(table_lines) / 2) or is_number(table_lines[0].strip())
    return 0 if is_rare and table_lines != lines else max(widths.values(), default=1)


def _count_numbers(rows: list[Row]) -> int:
    """Return the median number of numeric cells per row."""
    return median_high(sum(is_number(cell.strip()) for cell in row) for row in rows[-20:])
