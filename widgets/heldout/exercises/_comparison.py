"""Comparison of a student's results with the solution's, and descriptions of the differences."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..scene.formatting import truncate_label

#: The maximum array size that feedback prints; a larger array is described by its shape.
MAX_DISPLAYED_ITEMS = 12
MAX_DISPLAYED_LENGTH = 70


def run_cases(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Call ``function`` on a copy of each case, and return each result or raised exception."""
    results = []
    for arguments in cases:
        try:
            with np.errstate(all="ignore"):
                results.append(function(*copy.deepcopy(arguments)))
        except Exception as error:
            results.append(error)
    return results


def is_equivalent(actual: Any, expected: Any) -> bool:
    """Compare results recursively: numbers within a tolerance, and exceptions by type."""
    if isinstance(expected, Exception) or isinstance(actual, Exception):
        return type(actual) is type(expected)
    if isinstance(expected, Mapping):
        has_same_keys = isinstance(actual, Mapping) and set(actual) == set(expected)
        return has_same_keys and all(is_equivalent(actual[key], expected[key]) for key in expected)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(actual) == len(expected) and all(
            map(is_equivalent, actual, expected, strict=True)
        )
    try:
        actual, expected = np.asarray(actual), np.asarray(expected)
        if actual.shape != expected.shape:
            return False
        if actual.dtype.kind in "biuf" and expected.dtype.kind in "biuf":
            return np.allclose(actual, expected, rtol=1e-6, atol=1e-9, equal_nan=True)
        return bool(np.all(actual == expected))
    except TypeError, ValueError:
        return False


def describe_mismatch(actual: Any, expected: Any) -> str:
    """Describe how ``actual`` differs from ``expected``, as the text that follows the call."""
    if isinstance(actual, Exception):
        first_line = str(actual).partition("\n")[0]
        return f"raised `{type(actual).__name__}: {first_line[:200]}`."
    if actual is None:
        return "gave nothing back. Is a `return` missing?"
    message = f"gave `{format_value(actual)}`, but should give `{format_value(expected)}`."
    actual_type, expected_type = _describe_type(actual), _describe_type(expected)
    if actual_type != expected_type:
        return f"{message} That is {expected_type}, and yours is {actual_type}."
    return message


def _describe_type(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, Mapping):
        return "a dictionary"
    is_sequence = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    return "a sequence" if is_sequence else "one value"


def format_value(value: Any) -> str:
    """Return a short one-line repr of ``value``, for use between backticks."""
    if np.prod(getattr(value, "shape", ())) > MAX_DISPLAYED_ITEMS:
        return f"<{type(value).__name__} of shape {value.shape}>"
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list):
        value = [item.item() if isinstance(item, np.generic) else item for item in value]
    text = " ".join(repr(float(f"{value:.7g}") if isinstance(value, float) else value).split())
    return truncate_label(text.replace("`", "'"), MAX_DISPLAYED_LENGTH)
