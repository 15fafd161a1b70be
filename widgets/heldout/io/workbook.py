"""Excel workbooks, parsed by calamine once their size is known to be within the limits."""

import io
import re
import zipfile
import zlib
from datetime import date, timedelta
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..validation.columns import format_values
from .header import SAMPLE_ROWS, find_header
from .limits import Limits
from .numbers import AMBIGUOUS_NUMBER
from .options import ReadOptions
from .report import AmbiguousFormatError, Report
from .rows import Body, collect_records

ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOTES = re.compile(r"notes?|read ?me|about|info.*|codebook|.*dictionary|instructions|cover", re.I)
_COLUMN, _ROW = re.compile(rb"""r=["']([A-Z]+)\d"""), re.compile(rb"""r=["'][A-Z]*(\d+)["']""")
_STYLED_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")[^>]*?\bs="(\d+)"')


def read_workbook(data: bytes, limits: Limits, options: ReadOptions, report: Report) -> Body:
    """Parse the selected sheet into its column names, rows and line numbers."""
    try:
        if is_zip := data.startswith(ZIP_SIGNATURE):
            _check_archive(archive := zipfile.ZipFile(io.BytesIO(data)), limits)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _select_sheet(workbook, options.sheet)
        percent_cells = _find_percent_cells(archive, sheet.name) if is_zip else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, SyntaxError) as error:
        raise ValueError(
            f"The workbook is damaged or has a password ({error}). Save it again as .xlsx or CSV."
        ) from None
    other_names = format_values(name for name in workbook.sheet_names if name != sheet.name)
    report.notes.append(f"Sheet {sheet.name!r}" + (f", not {other_names}." if other_names else "."))
    report.decisions["sheet"], report.sheet_names = sheet.name, workbook.sheet_names
    limits.check_cells(sheet.height, sheet.width, limits.max_cells // 5)
    row_offset, column_offset = sheet.start or (0, 0)
    rows: dict[int, list[Any]] = dict(enumerate(sheet.to_python(), row_offset + 1))
    for line, index in percent_cells:
        row = rows.get(line, [])
        if 0 <= (index := index - column_offset) < len(row) and type(row[index]) in (int, float):
            row[index] = f"{_format_cell(float(f'{row[index] * 100:.15g}'))}%"
    merged = [
        (line, first_row + 1, index - column_offset)
        for (first_row, index), (last_row, _) in sheet.merged_cell_ranges
        if options.fill_merged
        and first_row + 1 in rows
        and 0 <= index - column_offset < sheet.width
        for line in range(first_row + 2, min(last_row + 1, row_offset + sheet.height) + 1)
    ]
    for line, source, index in merged:
        rows[line][index] = rows[source][index]
    if merged:
        report.notes.append("Merged cells are filled down. fill_merged=False leaves them blank.")
    if any(timedelta in map(type, row) for row in rows.values()):
        report.notes.append("Durations are read as hours.")
    head = islice(rows, SAMPLE_ROWS + max(options.header_lines, default=0))
    names, header_end = find_header(
        {n: [*map(_format_cell, rows[n])] for n in head}, options, report
    )
    records = ((n, [*map(_format_cell, row)]) for n, row in rows.items() if n > header_end)
    return collect_records(records, names, options)


def _format_cell(cell: Any) -> str:
    """Return ``cell`` as text that parses unambiguously."""
    if isinstance(cell, timedelta):
        cell = cell / timedelta(hours=1)
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if AMBIGUOUS_NUMBER.fullmatch(text) else text
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _select_sheet(workbook: CalamineWorkbook, name: str | None) -> Any:
    if name in workbook.sheet_names:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    if name is not None:
        raise ValueError(
            f"There is no sheet {name!r}, only {format_values(workbook.sheet_names, 20)}."
        )
    sheets = [
        sheet
        for metadata in workbook.sheets_metadata
        if metadata.typ == SheetTypeEnum.WorkSheet and metadata.visible == SheetVisibleEnum.Visible
        if (sheet := workbook.get_sheet_by_name(metadata.name, load_merged_cells=True)).height > 1
    ]
    if not sheets:
        raise ValueError("No sheet of the workbook holds a table. Choose another file.")
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    tables = [s for s in sheets if s is largest or (s.width > 1 and not _NOTES.fullmatch(s.name))]
    if len(tables) > 1:
        answers = {f"{s.name}, {s.height:,} rows": {"sheet": s.name} for s in tables}
        raise AmbiguousFormatError("Which sheet holds the table?", answers)
    return largest


def _find_percent_cells(archive: zipfile.ZipFile, name: str) -> list[tuple[int, int]]:
    """Return the row number and column index of each cell that is formatted as a percentage."""

    def find_elements(part: str, path: str) -> list[dict[str, str]]:
        if part not in archive.namelist():
            return []
        return [e.attrib for e in ElementTree.fromstring(archive.read(part)).iterfind(path)]

    formats = {"9", "10"} | {
        element["numFmtId"]
        for element in find_elements("xl/styles.xml", "{*}numFmts/*")
        if "%" in re.sub(r'".*?"|\\.', "", element["formatCode"])
    }
    styles = enumerate(find_elements("xl/styles.xml", "{*}cellXfs/*"))
    if not (
        percent_styles := {index for index, style in styles if style.get("numFmtId") in formats}
    ):
        return []
    sheet = next(e for e in find_elements("xl/workbook.xml", "{*}sheets/*") if e["name"] == name)
    relation = next(value for key, value in sheet.items() if key.endswith("}id"))
    relations = find_elements("xl/_rels/workbook.xml.rels", "*")
    target = next(element["Target"] for element in relations if element["Id"] == relation)
    cells = _STYLED_CELL.findall(archive.read(target[1:] if target[0] == "/" else f"xl/{target}"))
    return [
        (int(row), _get_column_number(c) - 1) for c, row, s in cells if int(s) in percent_styles
    ]


def _check_archive(archive: zipfile.ZipFile, limits: Limits) -> None:
    """Raise if ``archive`` exceeds ``limits``, before calamine allocates the used cell range."""
    if "xl/workbook.xml" not in archive.namelist():
        file_type = "an .ods file" if "content.xml" in archive.namelist() else "a ZIP archive"
        raise ValueError(f"The file is {file_type}, not .xlsx. Save the table as .xlsx or CSV.")
    size = sum(part.file_size for part in archive.infolist())
    limits.check_size(size, "The workbook unpacks to", factor=2)
    available_cells = limits.max_cells // 5
    for part in archive.infolist():
        row_count = column_count = 0
        with archive.open(part) as stream:
            chunk = stream.read(1 << 22)
            is_sheet = b"sheetData" in chunk
            while is_sheet and chunk:
                row_count = max(row_count, *map(int, set(_ROW.findall(chunk))), 0)
                column_count = max(
                    column_count, *map(_get_column_number, set(_COLUMN.findall(chunk))), 0
                )
                limits.check_cells(row_count, column_count, available_cells)
                chunk = (next_chunk := stream.read(1 << 22)) and chunk[-32:] + next_chunk
        available_cells -= row_count * column_count


def _get_column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
