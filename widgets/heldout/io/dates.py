"""Date formats: year, month and day in any order, with an optional time."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..validation import Array

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = f"(?:{_MONTHS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?"
_YEAR, _DAY = r"(?:\d{4}|\d\d)", r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?))?"
_DATE = re.compile(
    rf"(?:\d{{4}}[/.-]\d\d?[/.-]\d\d?|\d\d?[/-]\d\d?[/-]{_YEAR}|\d\d?\.\d\d?\.\d{{4}}"
    rf"|\d\d\.\d\d\.\d\d|{_DAY}[ ./-]{_MONTH}[ /-]{_YEAR}|{_MONTH} (?:{_DAY},? )?\d{{4}}"
    rf"|(?:19|20)\d\d-[01]\d)(?:(?:,? |t){_TIME})?",
    re.ASCII | re.IGNORECASE,
)
_UNAMBIGUOUS_FORMATS = ["%Y-%m-%d", "%Y-%m", "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%Y"]


def is_date(cell: str) -> bool:
    """Return whether ``cell`` matches the date pattern, without validating the date."""
    return _DATE.fullmatch(cell) is not None


def parse_dates(cells: pd.Series[str], *formats: str) -> Array:
    """Parse each cell with a matching format, in UTC. Other cells give NaT."""
    codes, distinct = pd.factorize(cells.fillna(""))
    dates = (pd.to_datetime(distinct, format=f, utc=True, errors="coerce") for f in formats)
    return np.fmin.reduce([parsed.to_numpy("M8[us]") for parsed in dates])[codes]


def parse_digit_dates(cells: pd.Series[str]) -> Array:
    """Parse years, compact dates such as 20240131, and a spreadsheet's serial numbers."""
    days = pd.to_numeric(cells.where(cells.str.fullmatch(r"\d{5}(?:\.\d+)?")))
    serial = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s").to_numpy("M8[us]")
    return np.fmin(serial, parse_dates(cells.where(cells.str.fullmatch(r"\d{4}|\d{8}")), "ISO8601"))


def find_date_readings(cells: pd.Series[str], dayfirst: Any) -> dict[tuple[str, Any], Array]:
    """Return the distinct date parsings with the most valid cells, keyed by reader option."""
    text = cells.str.lower().where(cells.str.lower().str.fullmatch(_DATE.pattern), "")
    days = text.str.replace(r"(?:,? |t)\d\d?:.*|([a-z]{3})[a-z]*|st|nd|rd|th", r"\1", regex=True)
    days = days.str.replace(r"\W+", "-", regex=True)
    times = text.str.replace(r"^.*?(?:[ t](\d\d?:.*))?$", r"2000-01-01 \1", regex=True)
    offsets = parse_dates(times.str.upper(), "mixed") - np.datetime64("2000-01-01")
    formats_by_option: dict[tuple[str, Any], list[str]] = {
        ("dayfirst", True): ["%d-%m-%Y", "%d-%m-%y"],
        ("dayfirst", False): ["%m-%d-%Y", "%m-%d-%y"],
    }
    # Try year-first if the first field has no more distinct values than the last field.
    short_dates = text[days.str.fullmatch(r"\d\d-\d\d-\d\d")]
    if len(short_dates) and short_dates.str[:2].nunique() <= short_dates.str[6:8].nunique():
        fields = re.sub(r"\d+", "{}", short_dates.iloc[0]).format(*"ymdHMSf ")
        formats_by_option["date_format", re.sub("([ymdHMSf])", r"%\1", fields)] = ["%y-%m-%d"]
    readings = {
        key: parse_dates(days, *_UNAMBIGUOUS_FORMATS, *formats_by_option[key])
        for key in formats_by_option
    }
    min_invalid_count = min(np.isnat(dates).sum() for dates in readings.values())
    best_keys = [
        key for key, dates in readings.items() if np.isnat(dates).sum() == min_invalid_count
    ]
    best_keys = [key for key in best_keys if key == ("dayfirst", dayfirst)] or best_keys
    distinct = {readings[key].tobytes(): key for key in reversed(best_keys)}
    return {key: readings[key] + offsets for key in best_keys if key in distinct.values()}
