"""`read_table`: identify the format, find the rows, convert the columns."""

import gzip
import io
import os
import re
import warnings
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from .conversion import convert_arrays, downcast_floats
from .delimited import read_delimited
from .header import make_unique_names
from .limits import DEFAULT_LIMITS, Limits
from .options import ReadOptions
from .report import Report
from .rows import TEXT, Body, select_rows
from .workbook import XLS_SIGNATURE, ZIP_SIGNATURE, read_workbook

type PerColumn[T] = T | Mapping[str, T] | None
type Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

#: The first bytes of each unsupported format, its name, and a function that reads it.
_UNSUPPORTED_FORMATS = [
    (rb"PAR1[\0-\x1f]", "Parquet", "pandas.read_parquet"),
    (rb"ARROW1\0", "Feather", "pandas.read_feather"),
    (rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[', "JSON or JSON Lines", "pandas.read_json"),
    (rb"(?i)(?:%[^\n]*\n|\s)*@relation\s", "ARFF", "scipy.io.arff.loadarff"),
    (rb"(?i)\s*<(?:\?xml|!doctype|html|table)", "HTML or XML", "pandas.read_html or read_xml"),
    (rb"\$FL[23]@|<stata_dta>", "SPSS or Stata", "pandas.read_spss or read_stata"),
    (rb"SQLite format 3\0", "SQLite", "pandas.read_sql"),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "bzip2, xz or Zstandard", "pandas.read_csv"),
    (rb"%PDF-|\x89PNG|\xff\xd8\xff", "a PDF or an image", None),
]


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    header_line: int | Iterable[int] | None = None,
    decimal: PerColumn[str] = None,
    dayfirst: PerColumn[bool] = None,
    types: Mapping[str, str] | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    pad: bool = False,
    na_values: PerColumn[str | float | Iterable[str | float]] = None,
    drop_lines: Iterable[int] | None = None,
    keep_lines: Iterable[int] | None = None,
    date_format: PerColumn[str] = None,
    max_year: PerColumn[int] = None,
    quotechar: str | None = None,
    fill_merged: bool = True,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file into a DataFrame, and raise if its format is ambiguous.

    ``decimal``, ``dayfirst``, ``na_values``, ``date_format`` and ``max_year`` take one value for
    all columns, or a mapping from column names to values. Lines are counted from 1.

    Parameters
    ----------
    source : path, bytes or binary file
        It may be compressed with gzip.
    sheet : str, optional
        The name of a workbook's sheet.
    header_line : int or list of int, optional
        The line that holds the column names, several lines to join, or 0 for none.
    decimal : {".", ","}, optional
        The decimal mark of numbers such as ``1.200``.
    dayfirst : bool, optional
        The order of dates such as ``01/02/2024``.
    types : mapping, optional
        "number", "date", "text" or "category" for some columns. Cells of another type become
        missing values. "text" preserves spellings, and "category" ignores case.
    sep : str, optional
        The separator. ``" "`` denotes any run of spaces and tabs, and ``"  "`` two or more.
    encoding : str, optional
        The encoding of a text file.
    pad : bool, default False
        Fill rows that have too few cells with missing values.
    na_values : str, number or list, optional
        Further codes for a missing value, such as ``-200``.
    drop_lines, keep_lines : list of int, optional
        Lines to omit, and lines to keep as data regardless of their content.
    date_format : str, optional
        A ``strptime`` format.
    max_year : int, optional
        Two-digit years map to the 100-year range that ends with this year.
    quotechar : str, optional
        The character that encloses cells, or ``""`` for none.
    fill_merged : bool, default True
        Repeat the value of a workbook's merged cell in each of its rows.

    Returns
    -------
    DataFrame
        ``attrs["notes"]`` lists the inferred settings, ``attrs["left_out"]`` lists the lines that
        are omitted, and ``attrs["doubts"]`` repeats the warnings.

    Raises
    ------
    ValueError
        Names the invalid line, or the argument that resolves an ambiguity.

    Examples
    --------
    >>> read_table(b"hours;score\\n1,5;0,25\\n2,5;-99\\n", na_values=-99).to_dict("list")
    {'hours': [1.5, 2.5], 'score': [0.25, nan]}
    """
    options = {name: value for name, value in locals().items() if name != "source"}
    frame, report = parse_table(read_bytes(source), **options)
    for message in report.warnings:
        warnings.warn(message, stacklevel=2)
    frame.attrs.update(report.to_attrs())
    return frame


def read_bytes(source: Source, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """Return the bytes of ``source``; raise if their size exceeds ``limits``."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        limits.check_size(path.stat().st_size)
        source = path.read_bytes()
    data = source.read(limits.max_bytes + 1) if hasattr(source, "read") else source
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(
            f"source is of type {type(source).__name__}. Pass a path, bytes or a binary file."
        )
    limits.check_size(len(data))
    return bytes(data)


def parse_table(
    data: bytes, limits: Limits = DEFAULT_LIMITS, /, **arguments: Any
) -> tuple[pd.DataFrame, Report]:
    """Parse a file's bytes with the arguments of `read_table`; return the frame and `Report`."""
    options, report = ReadOptions(**arguments), Report()
    body = _read_body(data, limits, options, report)
    names = make_unique_names(body.names, report)
    line_numbers = select_rows(body, options, report)
    report.line_numbers, table = line_numbers.to_numpy(), body.table
    table = table.filter(body.lines.isin(line_numbers)) if len(line_numbers) < len(table) else table
    columns = {
        name: cells if cells.type == TEXT else downcast_floats(np.require(cells, requirements="W"))
        for name, header, cells in zip(names, body.names, table.columns, strict=True)
        if header or any(str(cell).strip() for cell in cells.unique().drop_null())
    }
    return convert_arrays(
        columns, line_numbers, options, report, report.decisions.get("sep")
    ), report


def _read_body(data: bytes, limits: Limits, options: ReadOptions, report: Report) -> Body:
    """Detect the file format from ``data``, ignoring the extension, and parse the rows."""
    limits.check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"The gzip file is damaged ({error}). Compress it again.") from None
        limits.check_size(len(data), "The file unpacks to about or over")
    if data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        return read_workbook(data, limits, options, report)
    for signature, name, function in _UNSUPPORTED_FORMATS:
        if re.match(signature, data[:100_000].removeprefix(b"\xef\xbb\xbf")):
            alternative = f", or read it with {function}" if function else ""
            raise ValueError(f"The file is {name}. Save the table as CSV or .xlsx{alternative}.")
    return read_delimited(data, limits, options, report)
