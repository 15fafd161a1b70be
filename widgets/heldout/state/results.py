"""Convert a widget's result to a read-only copy or a DataFrame."""

import copy
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
lazy import pandas as pd


def make_read_only(value: Any) -> Any:
    """Return a copy of ``value`` whose arrays are read-only views, which protects the cache."""
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    elif is_dataclass(value) and not isinstance(value, type):
        value = copy.copy(value)
        for field in fields(value):
            object.__setattr__(value, field.name, make_read_only(getattr(value, field.name)))
    elif type(value) in (list, tuple):
        return type(value)(map(make_read_only, value))
    elif type(value) is dict:
        return {name: make_read_only(item) for name, item in value.items()}
    return value


def to_dataframe(result: Any) -> pd.DataFrame:
    """Return a DataFrame with one row per item of the result's arrays, or else a single row."""
    columns = {name: value for name, value in vars(result).items() if np.ndim(value) < 2}
    return pd.DataFrame(columns if any(map(np.ndim, columns.values())) else [columns])
