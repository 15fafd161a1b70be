"""Convert the user's rows to a model's input matrix.

Categories are ordered by first appearance and features by their values, so that ties in pooling
and in trees depend neither on names nor on the order of the columns.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from ...io import MISSING_MARKERS, Report, convert_columns, match_categories
from ...validation import Array
from ...validation.columns import format_values
from . import resource_limits
from .experiment import Experiment
from .frames import get_missing_codes, normalize_frame, to_floats, to_text

MAX_CATEGORIES = 40
#: The category of a missing cell. No cell holds it, since blank text is missing.
MISSING_CATEGORY = ""
_SORT_KEY_ROWS = 1_000


@dataclass(frozen=True)
class ColumnSchema:
    """How to read one feature of new rows as the table was read.

    Attributes
    ----------
    format : dict
        The reader's options for this column, such as ``decimal``.
    is_declared : bool
        Whether the user set the type. Cells of another type are then missing, and not errors.
    categories : list of str
        The category strings to which new rows are matched.
    """

    type: str
    format: dict[str, Any]
    missing_codes: list[Any]
    is_declared: bool
    categories: list[str]


class FeatureSet:
    """An experiment's features, in the order in which models take them."""

    def __init__(self, experiment: Experiment) -> None:
        self._table = table = experiment.table
        self._rows = experiment.partition.frame[experiment.features].iloc[
            experiment.split.development
        ]
        self._types = {
            name: "category" if table.is_indicator(name) else table.types[name]
            for name in experiment.features
        }
        head = self._rows.iloc[:_SORT_KEY_ROWS]
        names = sorted(self._types, key=lambda name: self._encode_column(head[name]).tobytes())
        self.numeric = [name for name in names if self._types[name] != "category"]
        self.categorical = [name for name in names if self._types[name] == "category"]
        self.categories = {name: _list_categories(self._rows[name]) for name in self.categorical}
        self.max_categories = self._choose_max_categories(len(experiment.problem))

    def encode_development_rows(self) -> Array:
        """Return the features with categories as integer codes, which preprocess much faster."""
        names = self.numeric + self.categorical
        return np.column_stack([self._encode_column(self._rows[name]) for name in names])

    def make_preprocessor(self, *, is_encoded: bool = False) -> Any:
        """Return the preprocessor for named columns or for `encode_development_rows`."""
        numeric: list[Any] = self.numeric
        categorical: list[Any] = self.categorical
        categories: list[Any] = list(self.categories.values())
        if is_encoded:
            indices = list(range(len(self._types)))
            numeric, categorical = indices[: len(numeric)], indices[len(numeric) :]
            categories = [np.arange(len(levels), dtype=float) for levels in categories]
        scaler = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        encoder = OneHotEncoder(
            categories=categories,
            handle_unknown="infrequent_if_exist",
            max_categories=self.max_categories,
            sparse_output=False,
        )
        return ColumnTransformer(
            [("numbers", scaler, numeric), ("categories", encoder, categorical)]
        )

    def make_reader(self) -> Any:
        """Return the pipeline step that reads rows with the table's columns."""
        table = self._table
        schemas = {
            name: ColumnSchema(
                self._types[name],
                table.report.column_formats.get(name, {}),
                get_missing_codes(table.options.get("na_values"), name),
                name in table.declared_types,
                _list_categories(table.frame[name]) if name in self.categories else [],
            )
            for name in self.numeric + self.categorical
        }
        return FunctionTransformer(
            read_features, kw_args={"schemas": schemas}, feature_names_out=get_feature_names
        )

    def _encode_column(self, column: pd.Series[Any]) -> Array:
        if self._types[str(column.name)] == "category":
            return pd.factorize(column, use_na_sentinel=False)[0].astype(float)
        return to_floats(column).to_numpy()

    def _choose_max_categories(self, row_count: int) -> int:
        """Return the largest number of categories for each feature that fits in memory."""
        max_cells = resource_limits.get_max_cells()
        for limit in (MAX_CATEGORIES, 20, 10, 5, 2):
            encoded_column_count = sum(
                min(len(levels), limit) for levels in self.categories.values()
            )
            if row_count * (len(self.numeric) + encoded_column_count) <= max_cells:
                return limit
        raise ValueError(
            f"{row_count:,} rows of {len(self._types):,} columns are more than the "
            f"{max_cells:,} cells that a model may use. Leave some columns out."
        )


def read_features(rows: Any, schemas: dict[str, ColumnSchema]) -> pd.DataFrame:
    """Convert ``rows`` to floats and category strings. It is a tested pipeline's first step."""
    frame = normalize_frame(rows)[0]
    if missing_columns := [name for name in schemas if name not in frame]:
        raise ValueError(
            f"The model needs columns that these rows lack: {format_values(missing_columns, 10)}."
        )
    return pd.DataFrame({name: _read_column(frame[name], s) for name, s in schemas.items()})


def get_feature_names(reader: Any, _: Any) -> list[str]:
    """Name the output columns of a transformer that wraps `read_features`."""
    return list(reader.kw_args["schemas"])


def _list_categories(column: pd.Series[Any]) -> list[str]:
    return to_text(column.drop_duplicates()).fillna(MISSING_CATEGORY).tolist()


def _read_column(column: pd.Series[Any], schema: ColumnSchema) -> pd.Series[Any]:
    name = str(column.name)
    if schema.missing_codes:
        codes = pd.Series(schema.missing_codes, dtype=object)
        if column.dtype.kind in "iuf":
            column = column.mask(column.isin(pd.to_numeric(codes, errors="coerce")))
        else:
            column = column.mask(to_text(column).str.strip().isin(codes.astype(str)))
    if schema.type == "category":
        categories = [category for category in schema.categories if category != MISSING_CATEGORY]
        text = to_text(column)
        if column.dtype.kind in "iuf":  # The category "1.50" or "007" was read as a number.
            category_by_number = pd.Series(
                categories, pd.to_numeric(pd.Series(categories), errors="coerce"), "str"
            )
            category_by_number = category_by_number[
                category_by_number.index.notna() & ~category_by_number.index.duplicated(False)
            ]
            text = text.where(text.isin(categories), column.map(category_by_number).fillna(text))
        return match_categories(text, categories).fillna(MISSING_CATEGORY).astype(object)
    if column.dtype != "str":
        return to_floats(column)
    report = Report()
    converted = convert_columns(
        column.to_frame(),
        report,
        types={name: schema.type},
        allow_all_missing=True,
        **schema.format,
    )[name]
    unparsed = column[converted.isna()].dropna().drop_duplicates()
    invalid = unparsed[~unparsed.str.strip().str.lower().isin(MISSING_MARKERS)]
    if len(invalid) and not schema.is_declared:
        raise ValueError(
            f"{name!r} holds {format_values(invalid, 3)}, where the model needs {schema.type}s."
        )
    return to_floats(converted)
