"""A supervised learning problem: features, a target, and optional groups and times."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .columns import Array, as_column, as_numbers, check_aligned, format_values
from .encoding import EncodedColumn, encode_labels, encode_times
from .estimators import FeatureTable, as_feature_table
from .labels import as_binary, get_unique_labels

MAX_CLASSES = 1_000
#: Without an estimator, an integer target with at most this many distinct values is categorical.
MAX_INFERRED_CLASSES = 20


@dataclass(frozen=True)
class Problem:
    """Validated copies of the features, target, groups and times.

    Attributes
    ----------
    X : table
    y : ndarray or None
        The target, in the caller's own labels.
    classes, groups, times : EncodedColumn or None
        ``classes`` is None for regression.
    positive_code : int or None
        The code of the positive class, where it was named or is 1 by convention.
    """

    X: FeatureTable
    y: Array | None = None
    classes: EncodedColumn | None = None
    groups: EncodedColumn | None = None
    times: EncodedColumn | None = None
    positive_code: int | None = None

    def __len__(self) -> int:
        return self.X.shape[0]

    def get_label(self, code: int) -> Any:
        """Return the class with this code, as a plain Python value."""
        assert self.classes is not None
        return self.classes.categories[code : code + 1].tolist()[0]


def as_problem(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    times: Any = None,
    pos_label: Any = None,
    is_classification: bool | None = None,
) -> Problem:
    """Validate the features, target, groups and times, and return them as a `Problem`.

    ``is_classification`` says whether ``y`` holds classes; None decides from its values. The
    positive class is never guessed: without ``pos_label``, only 0/1, -1/1 and booleans have one.
    """
    check_aligned(X=X, y=y, groups=groups, times=times)
    if y is None and pos_label is not None:
        raise ValueError("pos_label names a class, but there is no y. Pass y too.")
    target, classes, positive = (
        (None, None, None) if y is None else _encode_target(y, pos_label, is_classification)
    )
    return Problem(
        X=as_feature_table(X),
        y=target,
        classes=classes,
        groups=None if groups is None else encode_labels(groups, "groups"),
        times=None if times is None else encode_times(times),
        positive_code=positive,
    )


def _encode_target(
    y: Any, pos_label: Any, is_classification: bool | None
) -> tuple[Array, EncodedColumn | None, int | None]:
    column = as_column(y, "y")
    has_fractions = column.dtype.kind == "f" and bool((column != np.floor(column)).any())
    if is_classification and column.dtype.kind == "O":
        examples = {isinstance(label, str): label for label in get_unique_labels(column)}
        if len(examples) > 1:
            raise ValueError(
                f"y mixes text with other values ({format_values(examples.values())}), which no "
                "classifier accepts. Make them all text, as with y.astype(str)."
            )
    if is_classification is None:
        max_classes = np.clip(len(column) // 2, 2, MAX_INFERRED_CLASSES)
        is_classification = (
            pos_label is not None
            or column.dtype.kind not in "iuf"
            or (not has_fractions and len(get_unique_labels(column)) <= max_classes)
        )
    if not is_classification:
        if pos_label is not None:
            raise ValueError("pos_label names a class, but a regressor predicts continuous values.")
        return as_numbers(column, "y").astype(float), None, None
    if has_fractions:
        raise ValueError(
            f"y holds continuous values ({format_values(column, 3)}), not classes. "
            "Pass a regressor."
        )
    classes = encode_labels(column, "y")
    labels = classes.categories.tolist()
    if len(labels) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(labels):,} classes; the limit is {MAX_CLASSES:,}. "
            "Check that it is the target and not an id, or merge the rare classes."
        )
    if pos_label is not None or set(labels) <= {0, 1} or set(labels) <= {-1, 1}:
        _, pos_label, _ = as_binary(classes.categories, pos_label, "y")
    return column.copy(), classes, labels.index(pos_label) if pos_label in labels else None
