"""Collect parsed records into a table, and omit the rows that are not data."""

import re
from collections.abc import Iterable, Sequence
from itertools import batched, pairwise
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .categories import clean_cell
from .header import SAMPLE_COLUMNS, Row, count_filled, is_value
from .numbers import is_number
from .options import ReadOptions
from .report import Report
from .summaries import TAIL_ROWS, TOTAL_LABEL, find_summaries, format_rows

TEXT = pa.large_string()
_BLANKS = pa.array([" " * length for length in range(80)], TEXT)
_FOOTNOTE = re.compile(r"```|# |\*+ |©|\(\d+ rows")
_FOOTER = re.compile(r"(?:last )?(?:updated|exported|generated|printed)\b|(?:source|note)s?:", re.I)


class Body(NamedTuple):
    """The rows below the header, their line numbers, and the lines with too few cells."""

    names: Row
    table: pa.Table
    lines: pd.Index[int]
    short_lines: Sequence[int] = ()


def collect_records(records: Iterable[tuple[int, Row]], names: Row, options: ReadOptions) -> Body:
    """Return ``records`` as a text table. Pad short records, and raise on long ones."""
    width, lines, short_lines = len(names), list[int](), list[int]()
    min_width = max((n for n, name in enumerate(names, 1) if name), default=width)

    def normalize_record(line: int, row: Row) -> Row:
        lines.append(line)
        if len(row) < min_width or (len(row) != width and row[0].startswith("# ")):
            short_lines.append(line)
        elif any(map(clean_cell, row[width:])) and line not in options.drop_lines:
            raise ValueError(
                f"Line {line:,} has {len(row)} cells, but the header has {width}. Quote cells that "
                f"hold the separator, name the extra column, or pass drop_lines=[{line}]."
            )
        return row[:width] + [""] * (width - len(row))

    schema = pa.schema((str(index), TEXT) for index in range(width))
    batches = [
        pa.record_batch(list(zip(*rows, strict=True)), schema)
        for rows in batched((normalize_record(*record) for record in records), 10_000, strict=False)
    ]
    return Body(names, pa.Table.from_batches(batches, schema), pd.Index(lines), short_lines)


def select_rows(body: Body, options: ReadOptions, report: Report) -> pd.Index[int]:
    """Return the line numbers of the data rows, and add the omitted lines to ``report``."""
    if max(options.drop_lines | options.keep_lines, default=0) > max(body.lines[-1:], default=0):
        raise ValueError("drop_lines or keep_lines has a line after the last row. Remove it.")
    names = body.names[:SAMPLE_COLUMNS]
    frame = body.table.select(range(len(names))).to_pandas(split_blocks=True, use_threads=False)
    frame.index, frame.columns = body.lines, range(len(names))

    def omit_lines(lines: Iterable[int], reason: str) -> None:
        nonlocal frame
        if lines := [n for n in lines if n in frame.index and n not in options.keep_lines]:
            for line, row in format_rows(frame.loc[lines]).items():
                report.omit_line(line, reason, row, True)
            frame = frame.drop(index=lines)

    omit_lines(sorted(options.drop_lines), "dropped on request")
    if len(empty_lines := _find_empty_lines(body)):  # Trailing empty lines are not reported.
        frame = frame.loc[
            : max([0, *frame.index.difference(empty_lines)[-1:], *options.keep_lines])
        ]
    omit_lines(empty_lines, "empty")
    if len(names) > 1:
        index = next((index for index, name in enumerate(names) if name), 0)
        if frame[index].dtype == "str" and (is_name := frame[index] == names[index]).any():
            repeated_headers = format_rows(frame[is_name])
            omit_lines(
                (n for n, row in repeated_headers.items() if row == names), "the header again"
            )
        comments = [n for n in body.short_lines if str(frame[0].get(n)).startswith("# ")]
        omit_lines(comments, "a comment")
        tail = {n: [""] for n in empty_lines[-TAIL_ROWS:]} | format_rows(frame.tail(TAIL_ROWS))
        omit_lines(find_footnotes(tail), "below the table")
    if frame.empty:
        raise ValueError("The file has a header but no rows. Export the table again.")
    omit_lines(find_summaries(frame, options, report), "a total or summary of other rows")
    if lines := [n for n in body.short_lines if n in frame.index and n not in options.keep_lines]:
        if not options.pad:
            row = format_rows(frame.loc[lines[:1]])[lines[0]]
            error = options.create_line_error(lines[:10], row, "has fewer cells than the header")
            error.answers["data"] = {"pad": True}
            raise error
        report.notes.append(f"Short lines, from line {lines[0]:,}, are padded with missing values.")
    return frame.index


def _find_empty_lines(body: Body) -> pd.Index[int]:
    is_empty = pa.scalar(True)
    for column in body.table.itercolumns():
        is_blank = pc.less(column, "!") if column.type == TEXT else column.is_null(nan_is_null=True)
        if column.type == TEXT and pc.any(is_blank).as_py():  # The exact test is slower.
            is_blank = pc.is_in(column, _BLANKS)
        if not pc.any(is_empty := pc.and_(is_empty, is_blank)).as_py():
            return body.lines[:0]
    return body.lines[is_empty.to_numpy()]


def find_footnotes(rows: dict[int, Row]) -> list[int]:
    """Return the trailing lines that have a footnote marker or are separated from the table."""
    lines, empty_lines = list[int](), {line for line, row in rows.items() if not any(row)}
    for (_, previous_row), (line, row) in pairwise(item for item in rows.items() if any(item[1])):
        text, filled_count = next(filter(None, row), ""), count_filled(row)
        is_sentence = len(text.split()) > 3 or ": " in text or text.endswith(".")
        is_separated = (
            lines or TOTAL_LABEL.match(previous_row[0]) or (line - 1 in empty_lines and is_sentence)
        )
        is_footnote = (
            filled_count == 1 and not is_value(text) and (is_separated or _FOOTNOTE.match(text))
        )
        is_footer = filled_count <= 2 and _FOOTER.match(text) and not any(map(is_number, row))
        lines = [*lines, line] if is_footnote or is_footer else []
    return lines
