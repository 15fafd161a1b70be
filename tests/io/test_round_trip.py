"""A frame written in any supported dialect reads back equal, or raises `AmbiguousFormatError`."""

import csv
import gzip
import io
from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heldout.io import AmbiguousFormatError, parse_table

WORDS = ["Peña", "a,b", "c;d", 'say "hi"', "two\nlines", "x\ty", "New York", "Total", "=A1"]
CELLS = {
    "word": st.sampled_from(WORDS),
    "code": st.integers(0, 999).map("{:05}".format),
    "count": st.integers(-(10**7), 10**7),
    "amount": st.none() | st.integers(-(10**7), 10**7).map(lambda number: number / 1000),
    "day": st.dates(date(1970, 1, 1), date(2025, 12, 31)).map(pd.Timestamp),
}
DIALECTS = st.fixed_dictionaries(
    {
        "sep": st.sampled_from(",;\t|"),
        "decimal": st.sampled_from(".,"),
        "grouping": st.sampled_from(["", ","]),
        "date": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y"]),
        "missing": st.sampled_from(["", "NA", "-"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": st.sampled_from(["\n", "\r\n"]),
        "title": st.sampled_from(["", "Results\n\n", "# exported today\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "compress": st.sampled_from([bytes, gzip.compress]),
    }
)


@st.composite
def frames(draw):
    names = draw(st.lists(st.sampled_from(list(CELLS)), min_size=2, unique=True))
    records = st.fixed_dictionaries({name: CELLS[name] for name in names})
    return pd.DataFrame(draw(st.lists(records, min_size=1, max_size=8)), columns=names)


def format_cell(cell, dialect):
    if pd.isna(cell):
        return dialect["missing"]
    if isinstance(cell, pd.Timestamp):
        return cell.strftime(dialect["date"])
    if isinstance(cell, str):
        return cell
    text = format(cell, dialect["grouping"])
    return text.translate(str.maketrans(".,", ",.")) if dialect["decimal"] == "," else text


def write_frame(frame, dialect):
    stream = io.StringIO()
    writer = csv.writer(
        stream,
        delimiter=dialect["sep"],
        quoting=dialect["quoting"],
        lineterminator=dialect["line_end"],
    )
    writer.writerow(frame.columns)
    writer.writerows([format_cell(cell, dialect) for cell in row] for row in get_rows(frame))
    return dialect["compress"]((dialect["title"] + stream.getvalue()).encode(dialect["encoding"]))


def get_rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def iterate_interpretations(data, options):
    """Yield the parsed frame for each sequence of answers to `AmbiguousFormatError`."""
    try:
        yield parse_table(data, **options)[0]
    except AmbiguousFormatError as error:
        for answer in error.answers.values():
            assert options | answer != options
            yield from iterate_interpretations(data, options | answer)


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(frames().filter(lambda frame: frame.notna().any().all()), DIALECTS)
def test_a_frame_reads_back_equal_or_one_answer_gives_it(frame, dialect):
    if dialect["sep"] == dialect["decimal"]:  # in such a file 1.200 is documented to be 1.2
        dialect["grouping"] = ""
    results = iterate_interpretations(write_frame(frame, dialect), {})
    expected = list(frame), get_rows(frame)
    assert any((list(result), get_rows(result)) == expected for result in results)
