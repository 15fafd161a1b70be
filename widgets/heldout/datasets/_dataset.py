"""The `Dataset` class, which every built-in data set function returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pandas as pd

SIMULATED_CREDIT = "Simulated by Heldout."


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """A table of named columns, with their units and source.

    Parameters
    ----------
    name : str
        The title.
    description : str
        What the data are.
    columns : mapping of str to ndarray
        The values of each column. ``data["age"]`` returns one without importing pandas.
    units : mapping of str to str
        The unit or meaning of each column.
    target : str
        The name of the column to predict.
    not_features : tuple of str
        Columns that ``X`` excludes, such as identifiers, ground truth and values that are not
        available at prediction time.
    credit : str
        The source.

    Examples
    --------
    >>> from heldout import datasets
    >>> data = datasets.outreach()
    >>> len(data), data.target, data.units["travel_minutes"]
    (120, 'uptake', 'minutes to the clinic')
    """

    name: str
    description: str
    columns: Mapping[str, NDArray[Any]]
    units: Mapping[str, str]
    target: str
    not_features: tuple[str, ...] = ()
    credit: str = SIMULATED_CREDIT

    @classmethod
    def from_columns(
        cls,
        name: str,
        description: str,
        columns: Mapping[str, tuple[ArrayLike, str]],
        *,
        target: str,
        not_features: tuple[str, ...] = (),
        credit: str = SIMULATED_CREDIT,
    ) -> Self:
        """Create a data set from columns that are paired with their units.

        Parameters
        ----------
        columns : mapping of str to (array-like, str)
            The values and the unit of each column.
        name, description, target, not_features, credit
            See `Dataset`.

        Examples
        --------
        >>> columns = {"mass": ([1, 2], "kg"), "length": ([11, 12], "cm")}
        >>> Dataset.from_columns("Spring", "A loaded spring.", columns, target="length").features
        ('mass',)
        """
        arrays = {column: np.asarray(values) for column, (values, _) in columns.items()}
        units = {column: unit for column, (_, unit) in columns.items()}
        return cls(name, description, arrays, units, target, not_features, credit)

    def __getitem__(self, column: str) -> NDArray[Any]:
        if column not in self.columns:
            raise KeyError(f"No column {column!r}. {self.name} has {', '.join(self.columns)}.")
        return self.columns[column]

    def __len__(self) -> int:
        return len(self.columns[self.target])

    def __repr__(self) -> str:
        units = "".join(f"\n  {column}: {unit}" for column, unit in self.units.items())
        return f"{self.name} ({len(self):,} rows). {self.description}{units}\n{self.credit}"

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the feature columns.

        Examples
        --------
        >>> from heldout import datasets
        >>> datasets.outreach().features
        ('age', 'travel_minutes', 'earlier_visits')
        """
        return tuple(name for name in self.columns if name not in (self.target, *self.not_features))

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The features as a float array, without importing pandas. Text features raise ValueError.

        Examples
        --------
        >>> from heldout import datasets
        >>> datasets.outreach().matrix.shape
        (120, 3)
        """
        if text_features := [name for name in self.features if self[name].dtype.kind in "OU"]:
            raise ValueError(
                f"matrix needs numeric features, but {self.name} has text in "
                f"{', '.join(text_features)}. Use .X and encode those columns."
            )
        return np.column_stack([self[name] for name in self.features]).astype(float)

    @property
    def frame(self) -> pd.DataFrame:
        """All columns, as a new DataFrame.

        Examples
        --------
        >>> from heldout import datasets
        >>> list(datasets.sensor().frame)
        ['force', 'volts', 'true_mean']
        """
        # Without pyarrow, pandas shares the memory of a string array even with copy=True.
        return pd.DataFrame({name: values.copy() for name, values in self.columns.items()})

    @property
    def X(self) -> pd.DataFrame:
        """The features, as a new DataFrame.

        Examples
        --------
        >>> from heldout import datasets
        >>> list(datasets.sensor().X)
        ['force']
        """
        return self.frame.loc[:, list(self.features)]

    @property
    def y(self) -> pd.Series:
        """The target, as a new Series.

        Examples
        --------
        >>> from heldout import datasets
        >>> datasets.sensor().y.name
        'volts'
        """
        return self.frame[self.target]
