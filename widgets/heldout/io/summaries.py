"""Find the rows whose values aggregate other rows, such as totals and means."""

import math
import re
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..validation import Array
from .categories import clean_cell
from .header import Row, infer_type, is_value
from .numbers import NumberReadings, is_missing
from .options import ReadOptions
from .report import Report, format_row

TAIL_ROWS = 12
_TOTAL = r"\b(?:(?:sub)?tota+l[es]?|sum|summe|somme|suma|gesamt|overall)\b|^all$|合[计計]"
_AVERAGE = r"(?:\w+ )?(?:average|mean|avg|median)|overall"
_OTHER_STATISTICS = (
    r"all|total|(?:max|min)(?:imum)?|s\.?[de]\.?m?|std|st\w*\.? ?dev\w*|var(?:iance)?|count|n"
)
TOTAL_LABEL = re.compile(_TOTAL, re.IGNORECASE)
_STATISTIC_LABEL = re.compile(
    rf"(?:{_AVERAGE}|{_OTHER_STATISTICS})\.?(?: ?\(.*\))?:?", re.IGNORECASE
)
#: Matches a label that denotes only a summary row, unlike "Max" or "Total Recall".
_EXPLICIT_LABEL = re.compile(rf"(?:{_TOTAL}|{_AVERAGE}):?$", re.IGNORECASE)
_STATISTICS = ["mean", "median", "min", "max", "std", "sem", "var", "count"]
#: The minimum sum, in multiples of its terms' common divisor, that rules out a chance match.
_MIN_SUM_UNITS = 20
_DATA, _AMBIGUOUS, _SUMMARY = 0, 0.5, 1


def format_rows(frame: pd.DataFrame) -> dict[int, Row]:
    """Return the cells of each row of ``frame`` as strings, keyed by line number."""
    rows = zip(frame.index, frame.to_numpy(object).tolist(), strict=True)
    return {line: list(map(_format_cell, row)) for line, row in rows}


def _format_cell(cell: Any) -> str:
    return "" if pd.isna(cell) else f"{cell:.15g}" if type(cell) is float else clean_cell(str(cell))


def find_summaries(frame: pd.DataFrame, options: ReadOptions, report: Report) -> list[int]:
    """Return the lines that summarize other rows, and raise if a match may be coincidental."""
    rows = format_rows(frame.head(1)) | format_rows(frame.tail(TAIL_ROWS))
    last_line = frame.index[-1]
    types = [infer_type([*cells]) for cells in zip(*rows.values(), strict=True)]
    columns = [_parse_column(frame[i]) for i, name in enumerate(types) if name == "number"]
    if len(frame) < 3 or not columns:
        return []
    # An unlabelled total can only be the last row or the row with the largest value.
    rows |= (max_row := format_rows(frame.iloc[np.fmax(columns[-1], -np.inf).argmax() :].head(1)))
    for _, column in (text_columns := frame.select_dtypes("str")).iloc[:, :2].items():
        if column.head(10_000).str.contains("otal|OTAL").any():
            rows |= format_rows(frame[column.str.contains("otal|OTAL")].head(5_000))
    labels = {n: _get_label(rows[n]) for n in sorted(rows.keys() - options.keep_lines)}
    totals = [line for line, label in labels.items() if TOTAL_LABEL.search(label)]
    statistic_lines = [n for n, label in labels.items() if _STATISTIC_LABEL.fullmatch(label)]
    footer = takewhile({*statistic_lines, *totals}.__contains__, frame.index[:1:-1])
    statistics = [
        n for n in footer if n in statistic_lines and (text_columns == labels[n]).sum().max() == 1
    ]
    is_data, has_other_summaries = np.ones(len(frame), bool), len({*totals, *statistics}) > 1
    is_data[[frame.index.get_loc(line) for line in totals + statistics]] = False
    bounds = [-1, *map(frame.index.get_loc, totals), len(frame)]

    def classify_row(line: int) -> float:
        index, blocks = frame.index.get_loc(line), [slice(None)]
        finite_columns = [column for column in columns if np.isfinite(column[index])]
        (is_term := is_data.copy())[index] = False
        if line in totals:  # A subtotal sums the block above it or below it.
            before, _, after = bounds[(rank := totals.index(line)) : rank + 3]
            blocks += [slice(before + 1, index), slice(index, after)]
        sums = [
            [_count_sum_units(c[b], is_term[b], c[index]) for c in finite_columns] for b in blocks
        ]
        unit_counts = max(sums, key=np.count_nonzero)
        is_explicit = _EXPLICIT_LABEL.search(labels[line])
        if (
            unit_counts
            and all(unit_counts)
            and is_explicit
            and (max(unit_counts) > 1 or has_other_summaries)
        ):
            return _SUMMARY
        is_blank = line == last_line and not (labels[line] or rows[line][0]) and all(unit_counts)
        row_class = _classify_sums(unit_counts, line in totals or is_blank, len(frame))
        matches = (_is_statistic(column[is_data], column[index]) for column in finite_columns)
        if row_class != _SUMMARY and finite_columns and line in statistics and all(matches):
            is_conclusive = (
                has_other_summaries or len(finite_columns) > 2 or (is_explicit and not totals)
            )
            return _SUMMARY if is_conclusive else _AMBIGUOUS
        return row_class

    lines = sorted({*totals, *statistics, *max_row, last_line} & labels.keys())
    # Rows with one label are classified together, since the label may be a category.
    classes = pd.Series(map(classify_row, lines), lines, float).groupby(labels).transform("mean")
    if ambiguous := classes.index[classes.between(_AMBIGUOUS, _SUMMARY, "left")].tolist():
        raise options.create_line_error(
            ambiguous, rows[ambiguous[0]], "may be a summary of other rows"
        )
    if (
        last_line in statistics
        and _EXPLICIT_LABEL.search(labels[last_line])
        and classes[last_line] == _DATA
    ):
        subject = f"Line {last_line:,} ({format_row(rows[last_line])})"
        report.warnings.append(f"{subject} is kept as a case. If it is not, pass drop_lines=.")
    return classes.index[classes == _SUMMARY].tolist()


def _classify_sums(unit_counts: list[int], has_total_label: bool, row_count: int) -> float:
    """Classify a row by `_count_sum_units` of each value. A total label lowers the threshold."""
    evidence = math.prod(filter(None, unit_counts))
    if has_total_label and evidence >= _MIN_SUM_UNITS:
        return _SUMMARY
    if all(unit_counts) and evidence >= 5 * _MIN_SUM_UNITS and row_count > 3:
        return _SUMMARY
    has_enough_matches = 2 * unit_counts.count(0) <= len(unit_counts)
    return (
        _AMBIGUOUS
        if has_enough_matches and evidence >= (2 if has_total_label else _MIN_SUM_UNITS)
        else _DATA
    )


def _parse_column(column: pd.Series[Any]) -> Array:
    if column.dtype.kind in "if":
        return column.to_numpy()
    codes, cells = pd.factorize(column)
    numbers = NumberReadings(pd.Series(cells).str.strip())
    return numbers.get_values(min(numbers.required_marks, default="."))[codes]


def _get_label(row: Row) -> str:
    words = [cell for cell in row if not is_missing(cell) and not is_value(cell)]
    return next(filter(TOTAL_LABEL.search, words), words[0] if words else "")


def _get_resolution(number: float) -> float:
    """Return the value of a number's last decimal digit."""
    return 10.0 ** -len(np.format_float_positional(float(number), 12).partition(".")[2])


def _is_statistic(values: Array, candidate: float) -> bool:
    """Return whether ``candidate`` is a summary statistic of ``values``, after rounding."""
    finite = pd.Series(values[np.isfinite(values)])
    errors = np.subtract([*finite.agg(_STATISTICS), finite.std(ddof=0)], candidate)
    return bool((np.abs(errors) <= 0.51 * _get_resolution(candidate) + 1e-9).any())


def _count_sum_units(values: Array, is_term: Array, total: float) -> int:
    """Return ``total`` in multiples of the terms' common divisor if it is their sum, else 0."""
    terms = values[is_term & np.isfinite(values)]
    resolution = min(map(_get_resolution, [total, *terms[:20]]))
    tolerance = min(resolution * len(terms) ** 0.5 / 2, 0.002 * abs(total)) + 1e-9 * abs(total)
    if abs(terms.sum(dtype=float) - total) > tolerance:
        return 0
    divisor = math.gcd(*(round(term / resolution) for term in terms[terms != 0][:20]))
    return max(1, round(abs(total) / resolution) // (divisor or 1))
