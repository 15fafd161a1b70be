"""The rows to cluster: a built-in scenario or the user's table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ... import datasets
from ...scene.sampling import sample_indices
from ...validation import Array, check_aligned
from ...validation.encoding import EncodedColumn, encode_labels
from ...validation.matrix import as_matrix
from ...validation.problem import MAX_CLASSES

SCENARIO_TITLES = {"shoppers": "Shoppers", "wine": "Wines", "iris": "Irises"}
MAX_PLOTTED_ROWS = 400
#: The maximum number of rows on which initializations and values of k are compared.
MAX_SEARCH_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Dataset:
    """A numeric feature matrix, with optional class labels that k-means does not use."""

    X: Array
    feature_names: tuple[str, ...]
    classes: EncodedColumn | None
    row_noun: str = "row"
    attribution: str = ""
    is_scenario: bool = True

    @classmethod
    def from_user_data(cls, X: Any, y: Any) -> Self:
        """Validate and copy ``X`` and ``y``."""
        check_aligned(X=X, y=y)
        classes = None if y is None else encode_labels(y, "y")
        if classes and len(classes.categories) > MAX_CLASSES:
            raise ValueError(
                f"y has {len(classes.categories):,} classes; the limit is {MAX_CLASSES:,}. "
                "Pass class labels, not continuous values or ids, or omit y."
            )
        return cls(*as_matrix(X), classes, is_scenario=False)

    @cached_property
    def plotted_indices(self) -> Array:
        """The indices of the rows that the scatter plot shows."""
        return sample_indices(len(self.X), MAX_PLOTTED_ROWS)

    @cached_property
    def search_indices(self) -> Array:
        """The indices of the rows on which initializations and values of k are compared."""
        return sample_indices(len(self.X), MAX_SEARCH_ROWS)


def load_scenario(name: str) -> Dataset:
    if name == "shoppers":
        return simulate_shoppers(seed=0)
    table, row_noun = (datasets.wine(), "wine") if name == "wine" else (datasets.iris(), "flower")
    feature_names = tuple(feature.replace("_", " ") for feature in table.features)
    classes = encode_labels(table[table.target], "y")
    return Dataset(table.matrix, feature_names, classes, row_noun, table.credit)


def simulate_shoppers(seed: int) -> Dataset:
    """Simulate three classes. Unless it is scaled, the first feature dominates the distances."""
    rng = np.random.default_rng(seed)
    class_codes = np.repeat(np.arange(3), 40)
    means = np.array([(36, 3), (50, 13.5), (112, 5.5)])
    standard_deviations = np.array([(13, 1.1), (17, 1.9), (18, 1.5)])
    X = np.abs(rng.normal(means[class_codes], standard_deviations[class_codes]))
    X[[0, 40, 80]] = [(8, 8), (128, 17), (176, 1.2)]  # One outlier per class.
    classes = EncodedColumn(class_codes, np.array(["Occasional", "Top-up", "Big shop"]))
    feature_names = ("Pounds a visit", "Visits a month")
    return Dataset(X.round(1), feature_names, classes, "shopper", "Simulated shoppers.")
