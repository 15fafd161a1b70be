"""The ``groups`` and ``times`` arguments of a constructor, and the note that describes them."""

import math
from collections.abc import Callable
from typing import Any

from ..scene import interval, percent
from ..stats.intervals import Interval, SamplingDesign
from ..validation import check_aligned
from ..validation.encoding import encode_labels, encode_times


def build_design(
    y: Any, groups: Any, times: Any, groups_name: str = "groups"
) -> SamplingDesign | None:
    """Validate ``groups`` and ``times`` against the target ``y``. None means independent rows."""
    if groups is None and times is None:
        return None
    check_aligned(y=y, **{groups_name: groups}, times=times)
    return SamplingDesign(
        None if groups is None else encode_labels(groups, groups_name).codes,
        None if times is None else encode_times(times).codes,
    )


def describe_design(design: SamplingDesign | None) -> str:
    """Describe the dependence between rows that the confidence intervals assume."""
    return "assuming independent rows" if design is None else design.describe()


def format_interval_note(assumption: str, reason: str = "", subject: str = "Ranges") -> str:
    """Return the footnote on the confidence intervals; ``reason`` explains undefined ones."""
    note = f" {subject} are 95% confidence intervals"
    note += f", {assumption}." if assumption else "."
    return f"{note} Where there is none, {reason}." if reason else note


def format_missing_interval_note(reason: str) -> str:
    """Return the footnote for a widget whose confidence intervals are all undefined."""
    return f" No 95% confidence intervals: {reason}."


def format_interval(bounds: Interval, format_bound: Callable[[float], str] = percent) -> str:
    """Format the confidence interval ``bounds``, or return "no interval" if it is NaN."""
    return "no interval" if math.isnan(bounds[0]) else interval(*bounds, format_bound)
