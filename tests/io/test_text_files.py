"""Delimited text files: dialects, headers, summary rows, numbers and dates."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heldout import read_table
from heldout.io import AmbiguousFormatError, parse_table

REFERENCE_CSV = "name,hours,passed\nPeña,1.5,Yes\nZoë,12,No\nAnn,7.25,Yes\n"


def read(text, **options):
    return read_table(text.encode(), **options)


def read_interpretations(text, match):
    """Return the parsed frame for each answer that `AmbiguousFormatError` offers."""
    with pytest.raises(AmbiguousFormatError, match=match) as error:
        read(text)
    return [parse_table(text.encode(), **options)[0] for options in error.value.answers.values()]


def read_columns(text, **options):
    return read(text, **options).to_dict("list")


def test_a_standard_csv_matches_pandas(tmp_path):
    path = tmp_path / "marks (2).CSV"
    path.write_text(REFERENCE_CSV, encoding="utf-8")
    for source in (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())):
        pd.testing.assert_frame_equal(read_table(source), pd.read_csv(path))


@pytest.mark.parametrize(
    "data",
    [
        REFERENCE_CSV.encode("cp1252"),
        REFERENCE_CSV.encode("utf-8-sig"),
        REFERENCE_CSV.replace(",", "\t").encode("utf-16"),
        REFERENCE_CSV.replace("\n", "\r\n").encode(),
        REFERENCE_CSV.replace("\n", "\r").encode(),
        REFERENCE_CSV.replace(",", ", ").encode(),
        REFERENCE_CSV.replace(",", "|").encode(),
        REFERENCE_CSV.replace(",", ";").replace(".", ",").encode(),
        REFERENCE_CSV.replace("\n", ",\n").encode(),
        REFERENCE_CSV.replace("s\n", "s,\n").encode(),
        REFERENCE_CSV.replace("ñ", "n\u0303").encode(),
        REFERENCE_CSV.replace("No\n", "No\n  \n,,\n").encode(),
        REFERENCE_CSV.replace("No\n", "No\nname,hours,passed\n").encode(),
        REFERENCE_CSV.replace("passed\n", "passed\n,(h),\n").encode(),
        REFERENCE_CSV.strip().encode(),
        f"sep=,\n{REFERENCE_CSV}".encode(),
        f"# Exported: today, at noon\n{REFERENCE_CSV}".encode(),
        f"Exported,2024-01-05\nBy,Ann\n\n{REFERENCE_CSV}".encode(),
        f"Who,Work,\n{REFERENCE_CSV}".encode(),
        f"```csv\n{REFERENCE_CSV}```\n".encode(),
        f"{REFERENCE_CSV},20.75,\n".encode(),
        f"{REFERENCE_CSV}Total hours,20.75,\n".encode(),
        f"{REFERENCE_CSV}All,20.75,\n".encode(),
        f"{REFERENCE_CSV}Total,20.75,\nMax,12,\nMin,1.5,\n".encode(),
        f"{REFERENCE_CSV}Mean,6.92,\nSD,5.26,\nMedian,7.25,\nN,3,\n".encode(),
        REFERENCE_CSV.replace("No\n", "No\nSubtotal,13.5,\n").encode(),
        f"{REFERENCE_CSV}Total,20.75,\nAverage,6.9,\n\nSource: the register\n".encode(),
    ],
)
def test_dialect_variants_give_the_same_table(data):
    pd.testing.assert_frame_equal(read_table(data), read(REFERENCE_CSV))


@pytest.mark.parametrize("name", ["燎茎巩离", "Нопи", "👨‍🎨 ✅", "</script>", "=1+1"])
def test_text_is_preserved(name):
    assert read_columns(REFERENCE_CSV.replace("Ann", name))["name"] == ["Peña", "Zoë", name]


def test_decimal_commas():
    expected = {"hours": [1.5, 2.5], "score": [0.25, 0.75]}
    assert read_columns("hours;score\n1,5;0,25\n2,5;0,75\n") == expected


def test_title_and_totals_are_omitted_and_listed():
    rows = "".join(f"P{i},{i},{2 * i}\n" for i in range(12))
    table = read(f"Marks 2024,,\n,,\nname,a,b\n{rows}Total,66,132\n")
    assert table["b"].tolist() == list(range(0, 24, 2))
    assert [(entry["line"], entry["text"]) for entry in table.attrs["left_out"]] == [
        (1, "Marks 2024"),
        (2, ""),
        (16, "Total, 66, 132"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "firm,country,staff\nShell,UK,90\nBP,UK,70\nTotal,France,100\n",
        "rating,n\nAverage,3\nGood,4\nAverage,9\n",
        "id,a,b\nS1,1,2\nS2,2,3\nS3,,\n",
        "a,b\n1,1\n2,2\n3,3\n",
        "id,a,b\nS1,NA,NA\nS2,2,3\nS3,1,1\n",
        "name,mark\nAnn,9\nBo,7\nMax,4\n",
        "product,price\nColgate,2\nColgate Total,4\nCrest,3\n",
        "dx,age\nAML,50\nCML,60\nALL,56\n",
        "firm,staff\nShell,90\nBP,70\nTotal Energies,100\n",
        "state,votes\nND,3\nOH,17\nSD,4\n",
    ],
)
def test_rows_that_only_resemble_totals_or_units_are_kept(text):
    assert len(read(text)) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("score\n1\n2\n3\n", [1, 2, 3]),
        ("score\n1,5\n2,5\n", [1.5, 2.5]),
        ("score\n1,5\n2\n3,25\n", [1.5, 2, 3.25]),
        ("Results\n\nscore\n1\n2\n", [1, 2]),
        ("score\ngood\nfair, or so\npoor\n", ["good", "fair, or so", "poor"]),
    ],
)
def test_one_column(text, expected):
    assert read_columns(text) == {"score": expected}


def test_column_name_detection():
    assert list(read(",score\na,1\nb,2\n")) == ["column 1", "score"]
    assert list(read("a,a,a (2)\n1,2,3\n")) == ["a", "a (3)", "a (2)"]
    assert list(read("Title\nland,2019,2020\nA,1,2\nB,3,4\n")) == ["land", "2019", "2020"]
    names, data = read_interpretations("sample,400,402,404\nA,0.15,0.25,0.35\n", "header_line")
    assert list(names)[1:] == ["400", "402", "404"] and len(data) == 2
    assert len(read("A,10,30,20\nB,11,25,31\n")) == 2
    assert list(read("0,1\n0.5,0.25\n0.1,0.2\n")) == ["0", "1"]
    assert read_columns("5.1,setosa\n4.9,virginica\n")["column 1"] == [5.1, 4.9]
    assert len(read("a,b\nc,d\n", header_line=0)) == 2
    assert read_columns("a,b\nc,d\ne,f\n", header_line=2) == {"c": ["e"], "d": ["f"]}


def test_na_is_a_category_among_words_and_missing_among_numbers():
    table = read("region,x,y\nNA,1,?\nEU,NA,2\nNone,3,#DIV/0!\n")
    assert table["region"].tolist() == ["NA", "EU", "None"]
    np.testing.assert_array_equal(table[["x", "y"]], [[1, np.nan], [np.nan, 2], [3, np.nan]])


def test_spellings_of_a_category_are_merged_and_noted():
    text = "id,passed\n1,Yes\n2,yes \n3,NO\n4,Yes\n"
    assert read_columns(text)["passed"] == ["Yes", "Yes", "NO", "Yes"]
    assert "'yes' as 'Yes'" in read(text).attrs["notes"][-1]
    assert read(text, types={"passed": "text"})["passed"].nunique() == 3
    assert read("gene\nAA\nAa\naa\n")["gene"].nunique() == 3
    assert read("gene\nAA\nAa\naa\nNA\n")["gene"].nunique() == 4
    assert read("ok\nYes\nyes\nYES\nNA\n")["ok"].nunique() == 2


def test_codes_stay_text():
    table = read("zip,card\n01234,12345678901234567891\n98765,12345678901234567892\n")
    assert table["zip"].tolist() == ["01234", "98765"]
    assert table["card"].nunique() == 2


@pytest.mark.parametrize("last_rows", ["007,1\n", '"007",1', "12345678901234567,1\n,2\n"])
def test_a_code_after_the_sampled_rows_stays_text(last_rows):
    table = read("id,x\n" + "7,1\n" * 40_000 + last_rows)
    assert table["id"][40_000] == last_rows.split(",")[0].strip('"') and table["x"].dtype == "int64"


@pytest.mark.parametrize("offset", range(-4, 3))
def test_a_code_is_found_at_a_block_boundary(offset):
    prefix = "id,x\n" + "7,a\n" * 65_000
    padding = "a" * (2**18 + offset - len(prefix) - 3)
    assert read(f"{prefix}7,{padding}\n007,a\n")["id"].iloc[-1] == "007"


@pytest.mark.parametrize("first_row", ["A,<0.1,<0.05", "Ann,absent,absent"])
def test_a_first_row_of_words_above_numbers_is_ambiguous(first_row):
    text = f"who,a,b\n{first_row}\n" + "".join(f"P{i},{i},{i}\n" for i in range(9))
    dropped, kept, _ = read_interpretations(text, "Line 2")
    assert kept.iloc[0].tolist() == first_row.split(",") and dropped["a"].tolist() == list(range(9))


def test_a_first_row_that_may_be_data_is_ambiguous():
    text = "who,a,b\nAnn,ill,away\nBo,1,2\nCy,3,4\n"
    dropped, kept, joined = read_interpretations(text, r"Line 2 \(Ann, ill, away\)")
    assert dropped["who"].tolist() == ["Bo", "Cy"]
    assert list(joined) == ["who Ann", "a ill", "b away"]
    assert kept["who"].tolist() == ["Ann", "Bo", "Cy"]


def test_spaces_between_numbers_are_ambiguous():
    text = "x y\n1 200\n15 450\n"
    with pytest.raises(AmbiguousFormatError, match="sep=' ' \\(2 columns\\)") as error:
        read(text)
    answers = [read_columns(text, **options) for options in error.value.answers.values()]
    assert answers == [{"x": [1, 15], "y": [200, 450]}, {"x y": [1200, 15450]}]


@pytest.mark.parametrize("years", [[1955, 1962, 1985], [1967, 1975, 2001], [2064, 2066]])
def test_two_digit_years_in_the_future_are_ambiguous(years):
    text = "born,n\n" + "".join(f"15/01/{year % 100:02},1\n" for year in years)
    answers = read_interpretations(text.replace("15/01", "15/1"), "max_year")
    assert years in [frame["born"].dt.year.tolist() for frame in answers]


def test_one_column_of_dates_with_spaces():
    assert read("date of birth\n12 Jan 1950\n13 Feb 1991\n").iloc[1, 0] == pd.Timestamp(
        "1991-02-13"
    )


@pytest.mark.parametrize(
    "units", ["Unit,mg/L,mg/L", "string,float,float", "-,mg/L,ug/L", "x,kg,kg"]
)
def test_a_row_of_units_is_omitted_without_a_warning(units):
    assert read_columns(f"site,a,b\n{units}\nA,1,2\nB,-,3\nC,4,5\n")["b"] == [2, 3, 5]


@pytest.mark.parametrize(
    "footer",
    [
        "Min,1\nMax,6\nMean,3",
        "N,3\nMean,3\nSD,2.6",
        "Mean,3\nSEM,1.5",
        "Average,3\nStd Dev,2.16",
    ],
)
def test_a_block_of_summaries_is_omitted(footer):
    assert read_columns(f"name,a\nAnn,1\nBo,2\nCy,6\n{footer}\n")["a"] == [1, 2, 6]


def test_subtotals_are_omitted_where_a_group_is_named_once():
    text = "n,a\nE,1\n,3\nE Total,4\nW,5\n,6\nW Total,11\nGrand Total,15\n"
    assert read_columns(text)["a"] == [1, 3, 5, 6]


@pytest.mark.parametrize("last_row", ["Total,20", "Mean,20"])
def test_a_summary_label_with_a_mismatched_value_is_kept_with_a_warning(last_row):
    with pytest.warns(UserWarning, match="Line 4 .* is kept as a case"):
        assert len(read(f"name,mark\nAnn,9\nBo,7\n{last_row}\n")) == 3


@pytest.mark.parametrize("cell", ["20240131", "45322"])
def test_a_word_among_compact_dates_is_the_only_missing_value(cell):
    days = read_columns(f"d,n\nunknown,1\n{cell},2\n", types={"d": "date"})["d"]
    assert days == [pd.NaT, pd.Timestamp("2024-01-31")]


def test_ambiguous_dates_require_dayfirst():
    text = "day,n\n01/02/2024,1\n03/04/2024,2\n"
    with pytest.raises(AmbiguousFormatError, match=r"line 2.*dayfirst=True \(01 February 2024\)"):
        read(text)
    assert read(text, dayfirst=False)["day"].dt.month.tolist() == [1, 3]
    assert read(text + "13/02/2024,3\n")["day"].dt.month.tolist() == [2, 4, 2]
    assert read(text + "2/13/2024,3\n")["day"].dt.month.tolist() == [1, 3, 2]


@pytest.mark.parametrize(
    "cell", ["31.01.2024", "31/1/24", "2024/01/31", "31 Jan 2024", '"Jan 31, 2024"', "2024-01-31"]
)
def test_date_formats(cell):
    days = read(f"day,n\n{cell},1\nNA,2\n2024-03-01T01:00+01:00,3\n")["day"]
    assert days.tolist() == [pd.Timestamp("2024-01-31"), pd.NaT, pd.Timestamp("2024-03-01")]


def test_serial_dates_are_parsed_with_an_explicit_type():
    assert read_columns("day\n45322\n", types={"day": "date"})["day"] == [
        pd.Timestamp("2024-01-31")
    ]


@pytest.mark.parametrize("text", ["x\n1.200\n950\n", "x;y\n1.200;a\n950;b\n", "x\ty\n1.200\t1\n"])
def test_ambiguous_numbers_require_decimal(text):
    with pytest.raises(AmbiguousFormatError, match=r"'1.200' \(line 2\).*decimal=',' \(1200\)"):
        read(text)
    assert read(text, decimal=",")["x"][0] == 1200
    assert read(text, decimal=".")["x"][0] == 1.2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1.200;0,5\n", 1200),
        ("x;y\n1.200;0.5\n", 1.2),
        ("x\n1.200\n1.200.000\n", 1200),
        ("x,y\n1.200,a\n", 1.2),
        ('x,y\n"1,200.50",a\n', 1200.5),
        ("x;y\n1\u00a0234,5;a\n", 1234.5),
        ("x,y\n£12.50,a\n", 12.5),
        ("x,y\n12%,a\n", 12),
        ("x,y\n(12),a\n3,b\n", -12),
        ("x,y\n$(35.00),a\n$3.00,b\n", -35),
    ],
)
def test_decimal_mark_and_number_format_inference(text, expected):
    assert read(text)["x"][0] == expected


def test_irregular_rows_after_the_sampled_rows_are_detected():
    prefix = "x;y\n" + "5;a\n" * 1000
    with pytest.raises(AmbiguousFormatError, match="line 1,002"):
        read(prefix + "1.000;a\n")
    with pytest.raises(ValueError, match="Line 1,002 has 3 cells"):
        read(prefix + "1;a;b\n2\n3;c\n")
    assert read(prefix + "1,5;a\n")["x"].iloc[-1] == 1.5


def test_text_in_a_numeric_column_warns_and_is_preserved():
    text = "x,y\n1,a\nabout 2,b\n3,c\n4,d\n"
    with pytest.warns(UserWarning, match=r"'about 2' \(line 3\)"):
        assert read_columns(text)["x"] == ["1", "about 2", "3", "4"]
    np.testing.assert_array_equal(read(text, types={"x": "number"})["x"], [1, np.nan, 3, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,4,5\n6,7,8\n9,10\n", "Line 3 has 3 cells"),
        ("a,b\n3,4,5\n6,7,8\n1,2\n9,10\n", "Line 2 has 3 cells"),
        ("a,b\nx,y\np,q,r\ns,t,u\nv,w\n", "Line 3 has 3 cells"),
        ("hours,score\n1,5,0,25\n2,5,0,75\n", "Line 2 has 4 cells"),
        ('a,b\n"x\ny",2\n3,4,5\n', "Line 4 has 3 cells"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 .* has fewer cells.*pad=True"),
        ('a,b\n1,2\n3,"x\n5,6\n', "line 3 and never closes"),
        ("a,b\n", "no rows"),
        ("a,b\n,\n", "no rows"),
        ("", "empty"),
        (" \n,,\n", "empty"),
    ],
)
def test_errors_name_their_line(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_pad_fills_short_rows():
    assert read("a,b,c\n1,2,3\n4,5\n6,7,8\n", pad=True)["c"].isna().tolist() == [False, True, False]


def test_every_row_may_be_short():
    assert read_columns("a;b;c\n1;x\n2,5;y\n", pad=True)["a"] == [1, 2.5]


@pytest.mark.slow
def test_a_large_file_is_the_same_from_a_path_and_from_bytes(tmp_path):
    rows = b'1.25,"a, b",7\n2.5,NA,\n' * 250_000
    (path := tmp_path / "large.csv.gz").write_bytes(b"x,y,z\n" + rows + b"3,c,?\nTotal,,1750000\n")
    table = read_table(path)
    assert (len(table), table["x"].sum(), table["z"].sum()) == (500_001, 937_503, 1_750_000)
    pd.testing.assert_frame_equal(table, read_table(path.read_bytes()))
    path.write_bytes(b"x,y,z\n" + rows + b"1,2,3,4\n" + rows[:21])
    with pytest.raises(ValueError, match="Line 500,002 has 4 cells"):
        read_table(path)


def test_invalid_arguments_are_rejected():
    for options in ({"decimal": ";"}, {"sep": ";;"}, {"types": {"x": "text"}}, {"header_line": 9}):
        with pytest.raises(ValueError, match=next(iter(options))):
            read(REFERENCE_CSV, **options)
    with pytest.raises(TypeError, match="Pass a path"):
        read_table(3)
    with pytest.raises(ValueError, match="an image"):
        read_table(b"\x89PNG\r\n" + bytes(range(256)))


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a,b", "c;d", 'say "hi"', "two\nlines", "é", "x\ty", "plain"]),
            st.integers(-(10**9), 10**9),
            st.integers(-(10**6), 10**6).map(lambda n: n / 100),
        ),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
)
def test_csv_writer_output_round_trips(rows, sep, mark):
    stream = io.StringIO()
    written = [(word, n, f"{x:.2f}".replace(".", mark)) for word, n, x in rows]
    csv.writer(stream, delimiter=sep).writerows([("word", "n", "x"), *written])
    assert list(read(stream.getvalue()).itertuples(index=False, name=None)) == rows
