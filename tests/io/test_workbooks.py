"""Excel workbooks and size limits."""

import io
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pytest

from heldout import read_table
from heldout.io import AmbiguousFormatError

SCORE_ROWS = [
    ["name", "joined", "mark", "passed"],
    ["Peña", datetime(2024, 2, 1), 1.234, True],
    ["NA", datetime(2024, 4, 3), 7, False],
]


def make_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def test_cells_keep_their_types():
    assert read_table(make_workbook(Marks=SCORE_ROWS)).to_numpy().tolist() == SCORE_ROWS[1:]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Notes": [["Made by", "Ann"], ["Version", 2]], "Marks": SCORE_ROWS},
        {
            "Sheet1": [["Read this first."], ["Marks are out of ten."]],
            "Marks": SCORE_ROWS,
            "Sheet3": [],
        },
        {"Marks": [[], *([None, *row] for row in SCORE_ROWS)]},
        {"Marks": [["Marks"], [], *SCORE_ROWS, ["Total", None, 8.234]]},
        {"Marks": [*SCORE_ROWS[:2], ["NA", "2024-04-03", "7", "FALSE"]]},
    ],
)
def test_the_table_is_found(sheets):
    pd.testing.assert_frame_equal(
        read_table(make_workbook(**sheets)), read_table(make_workbook(Marks=SCORE_ROWS))
    )


def test_two_tables_are_ambiguous():
    data = make_workbook(Spring=SCORE_ROWS, Autumn=SCORE_ROWS[:2])
    with pytest.raises(AmbiguousFormatError, match=r"sheet='Spring'.*sheet='Autumn'"):
        read_table(data)
    assert len(read_table(data, sheet="Autumn")) == 1
    with pytest.raises(ValueError, match="only 'Spring', 'Autumn'"):
        read_table(data, sheet="Winter")


def test_a_corrupt_workbook_raises_value_error():
    with pytest.raises(ValueError, match="damaged"):
        read_table(make_workbook(Marks=SCORE_ROWS)[:-200])


def write_maximum_range(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "name", "last cell"
    workbook.save(path)


def write_large_archive(path):
    path.write_bytes(make_workbook(Marks=SCORE_ROWS))
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/media/large.bin", "w") as part,
    ):
        for _ in range(51):
            part.write(bytes(10_000_000))


def write_large_file(path):
    with path.open("wb") as stream:
        stream.truncate(251_000_000)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS is enforced on Linux only.")
def test_large_files_are_rejected_under_a_memory_limit(tmp_path):
    writers = {
        "1,048,576 rows and 16,384 columns": write_maximum_range,
        "unpacks to 511 MB": write_large_archive,
        "251 MB": write_large_file,
        "60,001 rows": lambda path: path.write_bytes(b"a," * 999 + b"a\n" + b"1,2\n" * 60_000),
        "too long": lambda path: path.write_bytes(b"1," * 5_000_000),
    }
    paths = [tmp_path / str(n) for n in range(len(writers))]
    for write_file, path in zip(writers.values(), paths, strict=True):
        write_file(path)
    script = """
import resource, sys, psutil
from heldout import read_table
limit = psutil.Process().memory_info().vms + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except ValueError as error:
        print(error)
"""
    process = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    for expected, message in zip(writers, process.stdout.splitlines(), strict=True):
        assert expected in message


def test_merged_cells_durations_and_percentages():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [["id", "time", "share"], *[["A", timedelta(hours=26.5), 0.07]] * 3]:
        sheet.append(row)
    sheet.merge_cells("A2:A4")
    for cell, number_format in zip(sheet["C"][1:], ["0%", "0.0%", "0.00%"], strict=True):
        cell.number_format = number_format
    workbook.save(stream := io.BytesIO())
    assert read_table(stream.getvalue()).to_numpy().tolist() == [["A", 26.5, 7]] * 3
    assert read_table(stream.getvalue(), fill_merged=False)["id"].count() == 1


def test_a_large_sheet_is_never_skipped_for_its_name():
    data = make_workbook(Information=[SCORE_ROWS[0], *SCORE_ROWS[1:] * 50], Summary=SCORE_ROWS[:2])
    with pytest.raises(AmbiguousFormatError, match="sheet='Information'"):
        read_table(data)


def test_an_opendocument_file_is_rejected_by_name():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"\.ods"):
        read_table(stream.getvalue())
