"""Format inference, `AmbiguousFormatError`, and the options that override the inference."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from heldout import read_table
from heldout.io import (
    ENCODINGS,
    AmbiguousFormatError,
    Limits,
    Report,
    convert_columns,
    match_categories,
    parse_table,
)

SCORES_CSV = "name,a,b\nAnn,12,3\nBo,15,4\nCy,9,8\n"


def parse_text(text, **options):
    return parse_table(text.encode(), **options)


def read_columns(text, **options):
    return parse_text(text, **options)[0].to_dict("list")


def read_interpretations(text, argument, index=None):
    """Return the parsed columns for each `AmbiguousFormatError` answer, or the one at ``index``."""
    with pytest.raises(AmbiguousFormatError) as error:
        parse_text(text)
    assert error.value.argument == argument and f"{argument}=" in str(error.value)
    answers = list(error.value.answers.values())
    return [
        read_columns(text, **options)
        for options in (answers if index is None else [answers[index]])
    ]


def make_column(cells):
    return "x,n\n" + "".join(f'"{cell}",{index}\n' for index, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "distinct_count"),
    [
        (["TP53", "Tp53", "tp53"], 3),
        (["AA", "Aa", "aa", "unknown"], 4),
        (["AABB", "AaBb", "aabb"], 3),
        (["aB3x", "Ab3X"], 2),
        (["mW", "MW", "Co", "CO"], 4),
        (["Yes", "yes", "YES", "No", "NO"], 2),
        (["Paris", "paris", "1st Class", "1st  class"], 2),
        (["M", "m", "F"], 2),
    ],
)
def test_case_is_ignored_in_words_only(cells, distinct_count):
    text = make_column(cells)
    assert len(set(read_columns(text)["x"])) == distinct_count
    assert read_columns(text, types={"x": "text"})["x"] == cells
    merged = read_columns(text, types={"x": "category"})["x"]
    assert len(set(merged)) == len({"".join(cell.lower().split()) for cell in cells})


def test_new_rows_are_matched_to_known_categories():
    values = pd.Series(["yes", "NO ", "tp53", "Tp53", None])
    matched = match_categories(values, ["Yes", "No", "TP53", "Tp53"])
    assert matched[:4].tolist() == ["Yes", "No", "tp53", "Tp53"] and pd.isna(matched[4])


def test_a_company_named_total_is_kept():
    frame, report = parse_text("firm,sales\nShell,380\nBP,240\nExxon,410\nTotal,280\n")
    assert frame["sales"].tolist() == [380, 240, 410, 280] and not report.omitted_lines


@pytest.mark.parametrize(
    "text",
    [
        SCORES_CSV + "Class total,36,15\n",
        SCORES_CSV + "Klasse,36,15\n",
        SCORES_CSV + ",36,15\n",
        SCORES_CSV.replace("b\n", "b\nEveryone,36,15\n"),
        SCORES_CSV.replace("b\n", "b\nTotal,36,15\n"),
        SCORES_CSV + "Total,36,15\nLast updated 5 May,,\n",
        SCORES_CSV + "Total,36,15\nLast updated,2024-05-05\n",
    ],
)
def test_a_sum_row_is_omitted_and_can_be_restored(text):
    frame, report = parse_text(text)
    assert frame.to_dict("list") == read_columns(SCORES_CSV)
    total = report.omitted_lines[0]
    assert total.is_restorable and "36" in total.text
    assert 36 in read_columns(text, keep_lines=[total.line])["a"]


def test_an_unlabelled_total_is_found_in_the_middle_of_a_table():
    rows = [f"P{index},{index + 11},{index % 7}" for index in range(40)]
    rows.insert(20, "World,1220,115")
    assert "World" not in read_columns("\n".join(["name,a,b", *rows]))["name"]


@pytest.mark.parametrize(
    "rows",
    [
        "All Saints,5,1\nX,2,7\nY,3,9\nZ,0,0",
        "All Saints,5,1\nTotal War,5,1\nY,5,1",
        "Ann,5,1\nCy,6,3\n\nBo Lee,,",
        "Source A,1,4\nB,2,7\nNote pad,,",
        "A,inf,1\nB,-inf,4\nC,1,2\nD,4,9",
    ],
)
def test_data_rows_that_resemble_totals_or_footnotes_are_kept(rows):
    assert len(parse_text(f"name,a,b\n{rows}\n")[0]) == len(rows.split("\n")) - rows.count("\n\n")


@pytest.mark.parametrize(
    ("above", "row", "below"),
    [
        ("Ann,12,3\nBo,15,4\nCy,9,8", "Total,36,5", ""),
        ("A,4,1\nB,3,1", "Total Recall,7,2", "C,5,0\nD,9,1"),
        ("Shell,380,1\nBP,240,1", "Total,280,2", ""),
        ("Men,121,30\nWomen,130,23", "Everyone,251,53", ""),
        ("Ann,9,\nBo,7,", "Max,9,", ""),
        ("AML,9,\nCML,7,", "ALL,8,", ""),
    ],
)
def test_a_possibly_coincidental_sum_is_ambiguous(above, row, below):
    dropped, kept = read_interpretations(f"name,a,b\n{above}\n{row}\n{below}", "drop_lines")
    assert kept["name"] == [line.split(",")[0] for line in f"{above}\n{row}\n{below}".splitlines()]
    assert dropped["name"] == [name for name in kept["name"] if name != row.split(",")[0]]


def test_a_total_of_some_columns_is_omitted():
    text = "name,sales,rate,age\nAnn,121,3,30\nBo,150,4,41\nCy,92,8,52\nTotal,363,5,41\n"
    assert read_columns(text)["name"] == ["Ann", "Bo", "Cy"]


def test_two_lines_that_may_be_the_header_are_ambiguous():
    answers = read_interpretations("Teacher,Ann\n\nname,mark\nBo,2\nCy,5\n", "header_line", 1)
    assert answers == [{"name": ["Bo", "Cy"], "mark": [2, 5]}]


def test_a_decimal_comma_in_a_csv_does_not_apply_to_other_columns():
    for cell, expected in (('"1,200"', [1200, 1.2]), ("1.200", [1.2, 1200])):
        answers = read_interpretations(f'fee,rate\n{cell},"0,5"\n950,"12,75"\n', "decimal")
        assert [columns["fee"][0] for columns in answers] == expected
    assert read_columns("fee;rate\n1,200;0,5\n950;12,75\n")["fee"] == [1.2, 950]


def test_a_block_before_a_repeated_header_is_not_a_title():
    assert read_columns("name,a\nAnn,1\n\nname,a\nBo,2\n") == {"name": ["Ann", "Bo"], "a": [1, 2]}


def test_a_first_line_of_ordered_numbers_is_ambiguous():
    answers = read_interpretations("site,10,20,50\nA,4,5,1\nB,2,2,3\n", "header_line")
    assert [next(iter(columns)) for columns in answers] == ["site", "column 1"]


def test_random_rows_are_not_classified_as_totals():
    rng = np.random.default_rng(0)
    for _ in range(60):
        values = rng.integers(0, rng.choice([3, 10, 100]), (rng.integers(3, 9), rng.integers(1, 4)))
        frame = pd.DataFrame(values, [f"P{i}" for i in range(len(values))]).add_prefix("x")
        assert len(parse_text(frame.to_csv(index_label="id"))[0]) == len(frame)


@pytest.mark.parametrize("row", ["P01,not tested,not tested", "P01,absent,ill", "Di,-,-"])
def test_a_first_data_row_without_numbers_is_kept(row):
    frame, _ = parse_text(f"id,a,b\n{row}\nP02,1,2\nP03,3,5\nP04,7,6\n")
    assert frame["id"].tolist() == [row.split(",")[0], "P02", "P03", "P04"]


@pytest.mark.parametrize("rows", ["UK,35.1,37.5,41.2\nPeru,2.7,3,3.4", "UK,1500,1600,1750"])
def test_years_are_a_header(rows):
    assert list(read_columns(f"country,1880,1890,1900\n{rows}\nChad,90,95,99\n"))[1] == "1880"


def test_a_first_line_whose_words_recur_is_ambiguous():
    answers = read_interpretations("red,small\nblue,large\nred,large\nblue,small\n", "header_line")
    assert [len(next(iter(columns.values()))) for columns in answers] == [3, 4]


def test_the_rows_under_a_gradebook_header_are_ambiguous():
    text = "Student,ID,Quiz,Exam\n,,Manual Posting,\n  Points Possible,,10,50\n"
    text += "Ann,71,8,41\nBo,72,9,37\nCy,75,4,30\n"
    with pytest.raises(AmbiguousFormatError, match=r"drop_lines=\[2\]"):
        parse_text(text)
    with pytest.raises(AmbiguousFormatError, match=r"drop_lines=\[2, 3\]"):
        parse_text(text, drop_lines=[2])
    assert read_columns(text, drop_lines=[2, 3])["Exam"] == [41, 37, 30]


@pytest.mark.parametrize(
    "header", ["id,Maths,,Art,\n,pre,post,pre,post", ",Maths,Maths,Art,Art\nid,pre,post,pre,post"]
)
def test_a_header_of_two_lines_is_joined(header):
    text = f"{header}\nA,1,2,3,4\nB,5,6,7,9\n"
    expected = ["id", "Maths pre", "Maths post", "Art pre", "Art post"]
    assert list(read_columns(text, header_line=[1, 2])) == expected
    try:
        readings = [read_columns(text)]
    except AmbiguousFormatError:
        readings = read_interpretations(text, "drop_lines")
    assert expected in map(list, readings)


def test_multiple_choice_cells_stay_text():
    text = 'choice,gpa,fee\n"1,4",2.5,"1,200"\n"2,10",3.5,950\n"2,1",3,800\n'
    columns = read_columns(text)
    assert columns["choice"] == ["1,4", "2,10", "2,1"] and columns["fee"][0] == 1200
    assert read_columns(text, decimal={"choice": ","})["choice"] == [1.4, 2.1, 2.1]
    assert read_columns(make_column(["1,4", "2,10", "2.5"]))["x"] == ["1,4", "2,10", "2.5"]
    answers = read_interpretations(make_column(["1,4", "2,10"]), "decimal")
    assert [parsed["x"] for parsed in answers] == [[1.4, 2.1], ["1,4", "2,10"]]


def test_a_multiple_choice_column_does_not_set_the_decimal_mark():
    assert [columns["b"] for columns in read_interpretations("a;b\n1,4;1,200\n", "decimal")] == [
        [1200],
        [1.2],
    ]


def test_dayfirst_is_inferred_per_column():
    text = "a,b\n13/02/2024,01/02/2024\n"
    assert [columns["b"][0].month for columns in read_interpretations(text, "dayfirst")] == [2, 1]


@pytest.mark.parametrize("options", [{}, {"sep": " "}])
def test_runs_of_spaces_and_tabs_separate_columns(options):
    text = '18.0   8   307.0  70\t"big red car"\n15.5   4   ?      71\t"small car"\n'
    frame, _ = parse_text(text + ' 9.0   6   98.00  72\t"van"\n', **options)
    assert frame.shape == (3, 5) and frame.iloc[0].tolist() == [18, 8, 307, 70, "big red car"]


@pytest.mark.parametrize("third_name", ['Cy"', '"Cy'])
def test_unmatched_quotation_marks_are_ambiguous(third_name):
    text = f'id\tname\tn\n1\t"Ann\t5\n2\tBo\t6\n3\t{third_name}\t7\n4\tDi\t9\n'
    with pytest.raises(AmbiguousFormatError, match="line 2"):
        parse_text(text)
    assert read_columns(text, quotechar="")["name"] == ['"Ann', "Bo", third_name, "Di"]


@pytest.mark.parametrize("suffix", ["", " 08:30"])
@pytest.mark.parametrize("separator", "-/.")
def test_dates_that_may_start_with_the_year_are_ambiguous(separator, suffix):
    text = make_column([cell.replace("-", separator) + suffix for cell in ("24-01-15", "24-02-16")])
    years = [
        [day.year for day in columns["x"]] for columns in read_interpretations(text, "dayfirst")
    ]
    assert years == [[2015, 2016], [2024, 2024]]


def test_the_century_can_be_set():
    text = make_column(["17/03/29", "18/04/85", "19/05/20"])
    for max_year, expected in ((2010, [1929, 1985, 1920]), (2099, [2029, 2085, 2020])):
        assert [day.year for day in read_columns(text, max_year=max_year)["x"]] == expected


def test_an_explicit_date_format():
    expected = [pd.Timestamp("2024-01-02"), pd.Timestamp("2024-03-04")]
    text = make_column(["02012024", "04032024"])
    assert read_columns(text, date_format={"x": "%d%m%Y"}) == {"x": expected, "n": [0, 1]}
    text = make_column(["2024/02/01", "2024/04/03"])
    assert read_columns(text, date_format="%Y/%d/%m") == {"x": expected, "n": [0, 1]}


@pytest.mark.parametrize("column_type", ["number", "date"])
def test_a_type_that_matches_no_cell_is_an_error(column_type):
    with pytest.raises(ValueError, match=r"types.*'Ann' \(line 2\)"):
        parse_text(SCORES_CSV, types={"name": column_type})


def test_missing_value_codes():
    text = "a;b;c\n-200,0;-200;NA\n1,5;7;yes\nabsent;8;no\n"
    frame, report = parse_text(text, na_values=[-200, "absent", "NA"])
    assert frame.isna().sum().tolist() == [2, 1, 1] and not report.warnings
    frame, _ = parse_text(text, na_values={"b": "-200"})
    assert frame.isna().sum().tolist() == [0, 1, 0]


def test_the_report_gives_lines_and_decisions():
    text = 'Title\n\nname;x\nAnn;0,5\n"B\no";1,5\nbad;1;2\nCy;2\n'
    frame, report = parse_text(text, drop_lines=[7])
    assert frame["x"].tolist() == [0.5, 1.5, 2] and report.line_numbers.tolist() == [4, 5, 8]
    assert [entry.line for entry in report.omitted_lines] == [1, 2, 7]
    assert report.decisions == {"encoding": "utf_8", "sep": ";", "quotechar": '"', "header_line": 3}
    rows = pd.DataFrame({"x": ["1.200"]})
    assert convert_columns(rows, Report(), **report.column_formats["x"])["x"][0] == 1200


@pytest.mark.parametrize(
    "options",
    [
        {"drop_lines": [9]},
        {"keep_lines": [2], "drop_lines": [2]},
        {"drop_lines": "2"},
        {"na_values": {"c": 1}},
        {"na_values": [None]},
        {"date_format": "dd/mm"},
        {"date_format": "%Q"},
        {"max_year": 30},
        {"quotechar": "ab"},
        {"encoding": "klingon"},
        {"types": "text"},
    ],
)
def test_an_invalid_argument_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        parse_text(SCORES_CSV, **options)


@pytest.mark.parametrize("words", ["Peña", "£12", "5 °C", "€5", "µg", "Größe", "São"])
def test_western_text_is_read_and_a_legacy_encoding_is_reported(words):
    text = "name,n\n" + f"{words},1\nAnn,2\nBo,4\n" * 10
    with pytest.warns(UserWarning, match=f"Windows-1252.*{words[-2:]}.*encoding="):
        assert read_table(text.encode("cp1252"))["name"][0] == words
    for encoding in ("utf-8", "utf-16"):
        frame, report = parse_table(f"{words}{text}".encode(encoding))
        assert frame[f"{words}name"][0] == words and not report.warnings


@pytest.mark.parametrize(
    ("word", "encoding"), [("Łódź", "cp1250"), ("Иван", "cp1251"), ("김민수", "cp949")]
)
def test_another_code_page_warns_and_can_be_named(word, encoding):
    data = f"city,n\n{word},1\n".encode(encoding)
    assert encoding in ENCODINGS
    assert "encoding=" in parse_table(data)[1].warnings[0]
    assert read_table(data, encoding=encoding)["city"][0] == word


def test_other_formats_are_rejected_by_name():
    frame = parse_text(SCORES_CSV)[0]
    frame.to_parquet(parquet := io.BytesIO())
    files = {
        "Parquet": parquet.getvalue(),
        "JSON Lines": frame.to_json(orient="records", lines=True).encode(),
        "ARFF": b"% marks\n\n@RELATION marks\n@attribute a numeric\n@data\n1\n",
    }
    for name, data in files.items():
        with pytest.raises(ValueError, match=name):
            read_table(data)


def test_gzip_is_read_within_the_limits():
    assert read_table(gzip.compress(SCORES_CSV.encode())).to_dict("list") == read_columns(
        SCORES_CSV
    )
    with pytest.raises(ValueError, match=r"unpacks.*limit is 1 MB"):
        parse_table(gzip.compress(SCORES_CSV.encode() * 100_000), Limits(megabytes=1))
    with pytest.raises(ValueError, match="damaged"):
        read_table(gzip.compress(SCORES_CSV.encode())[:-10])


@pytest.mark.parametrize("row_count", [3, 250])
def test_every_column_of_a_wide_table_is_converted(row_count):
    frame = pd.DataFrame("north", range(row_count), range(260)).add_prefix("q")
    frame["q257"], frame["q258"], frame["q259"] = "2024-01-31", "007", "Yes"
    frame.loc[2, "q259"] = "yes "
    last_cells = parse_text(frame.to_csv(index=False))[0].iloc[2, -4:].tolist()
    assert last_cells == ["north", pd.Timestamp("2024-01-31"), "007", "Yes"]


@pytest.mark.parametrize("amount", ["3.5", "1,200.5"])
def test_aligned_columns_may_hold_a_space(amount):
    text = f"id   group    y\n1    low dose    {amount}\n 2   high dose   {amount}\n"
    text += f"3    placebo     {amount}\n"
    expected = {"id": [1, 2, 3], "group": ["low dose", "high dose", "placebo"]}
    expected["y"] = [float(amount.replace(",", ""))] * 3
    assert read_columns(text) == read_columns(text, sep="  ") == expected


@pytest.mark.parametrize(
    "text",
    [
        "id group y\n1 low dose 3.5\n2 high dose 4.5\n3 placebo 1.5\n",
        "name   city   team\nAnn Li   Rome   red\nBo   Oslo\n",
        "Results\n\nx y z\n1 2 3\n4 5 6\n",
    ],
)
def test_lines_that_spaces_split_unevenly_are_ambiguous(text):
    with pytest.raises(AmbiguousFormatError, match="Do spaces separate"):
        parse_text(text)


@pytest.mark.parametrize(
    "text", ["address\n12 High Street\n3 Mill Lane\n", "full name\nAnn Li\nBo de Wit\n"]
)
def test_one_column_of_phrases_is_unambiguous(text):
    name, *cells = text.splitlines()
    assert read_columns(text) == {name: cells}


@pytest.mark.parametrize(
    "text",
    ["Ann,F,Paris\nBo,M,Rome\nCy,M,Oslo\nDi,F,Bern\n", "Ann,F,?,\nBo,M,3,4\nCy,M,5,1\nDi,F,2,9\n"],
)
def test_one_word_that_recurs_in_its_column_is_ambiguous(text):
    assert read_interpretations(text, "header_line", 1)[0]["column 1"] == ["Ann", "Bo", "Cy", "Di"]


def test_a_small_unlabelled_sum_is_not_omitted_automatically():
    assert len(parse_text("name,a,b\nAnn,4,3\n,,4\nBo,,1\nCy,3,\n")[0]) == 4
    dropped, kept = read_interpretations("name,a\nAnn,3\nBo,1\n,4\n", "drop_lines")
    assert (dropped["a"], kept["a"]) == ([3, 1], [3, 1, 4])


@pytest.mark.parametrize(
    ("name", "cells"),
    [("v", ["1.1", "1.10", "1.2", "1.20"]), ("version", [f"1.{n}" for n in range(1, 13)])],
)
def test_codes_that_are_equal_as_numbers_are_ambiguous(name, cells):
    numbers, codes = read_interpretations(make_column(cells).replace("x", name), "types")
    assert numbers[name] == list(map(float, cells)) and codes[name] == cells


def test_a_single_trailing_zero_is_unambiguous():
    cells = ["1.5", "1.50", "2", "2.25", "3.1", "4"]
    assert read_columns(make_column(cells))["x"] == list(map(float, cells))


def test_ip_addresses_stay_text():
    cells = ["192.168.100.200", "172.100.200.101"]
    assert read_columns(make_column(cells))["x"] == cells
    assert read_columns(make_column([cells[0], "1.500.000"]))["x"] == [192168100200, 1500000]


@pytest.mark.parametrize(("sep", "quote"), [(",", '"'), (" ", '"'), ("\t", ""), (" ", "")])
def test_row_names_from_r_are_the_first_column(sep, quote):
    text = "'a','b'\n'g1',5,6\n'g2',7,8\n'g3',1,1\n".replace(",", sep).replace("'", quote)
    assert read_columns(text) == {"column 1": ["g1", "g2", "g3"], "a": [5, 7, 1], "b": [6, 8, 1]}


def test_an_unquoted_decimal_comma_is_not_parsed_as_row_names():
    with pytest.raises(ValueError, match="Line 2 has 3 cells"):
        parse_text("id,score\n1,2,5\n2,3,5\n")


@pytest.mark.parametrize("header", ["x y z", "Run 4\nx y z", ""])
def test_a_file_from_numpy_savetxt(header):
    values = np.sort(np.random.default_rng(0).random((5, 3)))
    np.savetxt(stream := io.BytesIO(), values, header=header, fmt="%.6f")
    frame = read_table(stream.getvalue())
    assert list(frame) == (header.split()[-3:] or ["column 1", "column 2", "column 3"])
    np.testing.assert_allclose(frame, values, atol=1e-6)


def test_monotonic_measurements_are_not_a_header():
    assert len(parse_text("6.2,3.4,1.5,0.3,0\n4.8,3.0,1.2,0.1,0\n5.5,2.9,4.4,1.3,1\n")[0]) == 3


def test_an_accounting_dash_is_zero():
    assert read_columns("n,v\nA,$ -\nB,$ 12.00\nC,$ 5.00\nD, $-   \n")["v"] == [0, 12, 5, 0]


@pytest.mark.parametrize("footer", ["\nSource: the register\n", "Source: the register,\n\n"])
def test_a_file_with_a_footnote_uses_the_arrow_parser(footer, monkeypatch):
    text = "Title\n\nx,y\n" + "1.5,2\n" * 300 + footer
    line = 304 + footer.startswith("\n")
    assert parse_text(text, keep_lines=[line])[0]["x"].iloc[-1] == "Source: the register"
    monkeypatch.delattr("heldout.io.delimited.collect_records")
    frame, report = parse_text(text)
    assert frame.to_dict("list") == {"x": [1.5] * 300, "y": [2] * 300}
    assert report.omitted_lines[-1] == (line, "below the table", "Source: the register", True)


def test_a_multiline_last_cell_is_not_a_footnote():
    text = "n,text\n" + "1,a\n" * 300 + '2,"b\nSource: c"\n'
    assert read_columns(text)["text"][-1] == "b\nSource: c"
