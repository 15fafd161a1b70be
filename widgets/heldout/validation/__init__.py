"""Input validation for all widgets: labels, scores, arrays, tables and estimators."""

from .columns import Array, as_column, as_numbers, as_weights, check_aligned
from .estimators import (
    FeatureTable,
    as_feature_table,
    clone_unfitted,
    predict_binary_scores,
    take_rows,
)
from .labels import BinaryScores, as_binary, as_binary_scores, get_unique_labels

__all__ = [
    "Array",
    "BinaryScores",
    "FeatureTable",
    "as_binary",
    "as_binary_scores",
    "as_column",
    "as_feature_table",
    "as_numbers",
    "as_weights",
    "check_aligned",
    "clone_unfitted",
    "get_unique_labels",
    "predict_binary_scores",
    "take_rows",
]
