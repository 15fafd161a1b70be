"""Uploads, and the controls that override the reader's detected options."""

import ipywidgets
import openpyxl
import pandas as pd
import polars
from tests.workbench.driver import (
    CHURN,
    click_button,
    find_widgets,
    get_control,
    get_text,
    upload_file,
)
from tests.workbench.tables import make_customers, to_csv

import heldout as ho
from heldout.io import ENCODINGS
from heldout.workbench import transfer


def test_a_failed_upload_does_not_show_the_previous_table(monkeypatch):
    monkeypatch.setattr(transfer, "CHUNK_SIZE", 1_000)
    bench = ho.Workbench()
    assert "first.csv · 240 rows" in upload_file(bench, "first.csv", to_csv(make_customers()))
    for html, expected_message in [
        (upload_file(bench, "bad.csv", b"a,b\n1,2\n3,4,5\n"), "bad.csv was not read. Line 3"),
        (upload_file(bench, "huge.csv", b"", size=10**9), "the limit is 250 MB"),
    ]:
        assert expected_message in html
        assert "240" not in html
    assert get_control(bench, "Ask the question").disabled
    assert "240 rows" in click_button(bench, "Go back to first.csv")


def test_a_lower_limit_also_refuses_small_files_that_hold_large_tables(monkeypatch, tmp_path):
    monkeypatch.setenv("HELDOUT_MAX_UPLOAD_MB", "1")
    bench, dense_csv = ho.Workbench(), b"a,b\n" + b"1,2\n" * 150_000
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["J5000"] = "name", "stray"
    workbook.save(path := tmp_path / "sparse.xlsx")
    for html, expected_message in [
        (upload_file(bench, "long.csv", b"", size=1_000_001), "has 2 MB, and the limit is 1 MB"),
        (upload_file(bench, "dense.csv", dense_csv), "200,000 cells"),
        (upload_file(bench, "sparse.xlsx", path.read_bytes()), "40,000 cells"),
    ]:
        assert expected_message in html and "--max-upload-mb" in html
    assert len(ho.read_table(dense_csv)) == 150_000  # a course's own files are not uploads


def test_an_ambiguous_file_is_a_question_and_types_can_be_corrected():
    bench = ho.Workbench()
    assert "1.200&#x27; (line 2)" in upload_file(
        bench, "a.csv", b"x;day\n1.200;01/02/2024\n950;03/04/2024\n"
    )
    assert "01/02/2024&#x27; (line 2)" in click_button(bench, "1200")
    click_button(bench, "01 February 2024")
    assert bench.data.iloc[0].tolist() == [1200, pd.Timestamp("2024-02-01")]
    get_control(bench, "Its type").label = "Category"
    assert bench.data["x"].tolist() == ["1.200", "950"]
    get_control(bench, "Its type").label = "Date"
    assert 'role="alert"' in get_text(bench)
    assert get_control(bench, "Its type").label == "Category"


def test_every_input_type_gives_the_same_scores(tmp_path):
    table = make_customers()
    (path := tmp_path / "churn.csv").write_bytes(to_csv(table))
    expected = ho.Workbench(table, **CHURN).compare()
    nullable_table = table.convert_dtypes().astype({"plan": "category"}).set_axis(table["code"])
    for data in (path, to_csv(table), nullable_table, polars.read_csv(path)):
        pd.testing.assert_frame_equal(ho.Workbench(data, **CHURN).compare(), expected)
    pd.testing.assert_frame_equal(table, make_customers())


def test_a_file_that_was_not_read_can_be_given_options():
    bench = ho.Workbench()
    html = upload_file(bench, "short.csv", b"a,b,c\n1,2,3\n4,5,6,0\n6,7,8\n9,1,2\n")
    assert "was not read" in html and "6,7,8" in html
    get_control(bench, "Lines to leave out").value = "3"
    assert bench.data.shape == (3, 3)


def test_the_readers_decisions_are_shown_and_can_be_overridden():
    rows = "".join(f"Łódź {i},{i},{-200 if i == 3 else i}\n" for i in range(1, 13))
    bench = ho.Workbench()
    html = upload_file(bench, "a.csv", f"city,n,x\n{rows}Total,78,-125\n".encode("cp1250"))
    assert "3 more rows" in html and "Line 14 is left out" in html
    click_button(bench, "Restore line 14")
    assert len(bench.data) == 13
    next(w for w in find_widgets(bench, ipywidgets.Checkbox) if "how" in w.description).value = True
    get_control(bench, "Encoding").label = ENCODINGS["cp1250"]
    get_control(bench, "Missing-value codes").value = "-200"
    get_control(bench, "Lines to leave out").value = "2"
    assert bench.data["city"][0] == "Łódź 2" and bench.data["x"].isna().sum() == 1
    click_button(bench, "Restore line 2")
    get_control(bench, "Header line").value = "0"
    assert len(bench.data) == 14
    get_control(bench, "Header line").value = "99"
    assert "was not read" in get_text(bench)
    get_control(bench, "Header line").value = "1"
    assert bench.data.shape == (13, 3)
    get_control(bench, "Separator").label = "Semicolons"
    assert bench.data.shape == (13, 1)
