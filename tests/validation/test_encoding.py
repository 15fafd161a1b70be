import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest

from heldout.validation.encoding import encode_by_first_appearance, encode_labels, encode_times

ISO = ["2024-02-13", "2024-01-03", "2024-02-13", "2024-03-01"]
DATES = pd.Series(pd.to_datetime(ISO))
DAYS = [dt.date.fromisoformat(day) for day in ISO]


@pytest.mark.parametrize(
    "times",
    [
        ISO,
        np.array(ISO),
        DATES,
        DAYS,
        pd.DatetimeIndex(DATES),
        DATES.dt.tz_localize("Asia/Tokyo"),
        list(DATES.dt.tz_localize("Asia/Tokyo")),
        DATES.dt.to_period("D"),
        DATES.astype("category"),
        DATES - DATES[1],
        [day - DAYS[1] for day in DAYS],
        pl.Series(ISO),
        pl.Series(DAYS),
        pl.Series(DAYS).cast(pl.Datetime).dt.replace_time_zone("Europe/London"),
        ["13/02/2024", "03/01/2024", "13/2/2024", "01/03/2024"],
        ["02/13/2024 9:00 AM", "01/03/2024 1:00 PM", "02/13/2024 9:00 AM", "02/13/2024 1:00 PM"],
        ["13 Feb 2024", "3 Jan 2024", " 13 Feb 2024", "1 May 2024"],
        ["9", "2", "9", "10"],
        [2**60 + 1, 2**60, 2**60 + 1, 2**60 + 2],
        pd.Categorical(["feb", "jan", "feb", "mar"], ["jan", "feb", "mar"], ordered=True),
        [
            "2024-01-01T10:00+01:00",
            "2024-01-01T11:00+05:00",
            "2024-01-01T09:00Z",
            "2024-01-01T09:30Z",
        ],
    ],
)
def test_times_are_ranked_by_the_instant(times):
    assert encode_times(times).codes.tolist() == [1, 0, 1, 2]


def test_order_is_preserved_across_a_daylight_saving_transition():
    hours = pd.date_range("2024-10-26 23:30", periods=4, freq="30min", tz="UTC")
    assert encode_times(hours.tz_convert("Europe/London")).codes.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/02/2024", "03/04/2024"], "ambiguous.*01 February 2024 or 02 January 2024.*format="),
        (["13/02/2024", "02/13/2024"], "dates of one format"),
        (["may", "oct"], "'may', 'oct'"),
        (["2024-01-01", "now"], "holds 'now'"),
        (["2024-01-01T10:00Z", "2024-01-01T11:00"], "zone"),
        (["2024-01-01", ""], "missing in 1 row"),
        (pd.Series(pd.to_datetime(["2024-01-01", None], utc=True)), "missing in 1 row"),
        (pl.Series([DAYS[0], None]), "missing in 1 row"),
        ([1.0, np.inf], "infinite"),
        ([True, False], "dates or numbers"),
        ("date", "Pass the values themselves"),
    ],
)
def test_invalid_or_ambiguous_times_are_rejected(times, message):
    with pytest.raises((ValueError, TypeError), match=message):
        encode_times(times)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_groups_are_encoded_by_value(container):
    groups = encode_labels(container(["b", "a", "b", "c"]), "groups")
    assert groups.codes.tolist() == [1, 0, 1, 2]
    assert groups.categories.tolist() == ["a", "b", "c"]


def test_a_missing_group_is_rejected():
    with pytest.raises(ValueError, match=r"groups is missing in 1 row \(position 1\)"):
        encode_labels(["a", None, "b"], "groups")


def test_encoding_by_first_appearance_matches_pandas_factorize():
    codes = np.random.default_rng(0).integers(0, 50, 40)
    assert encode_by_first_appearance(codes).tolist() == pd.factorize(codes)[0].tolist()
