"""Validate class labels, the positive class and classifier scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .columns import Array, as_column, as_numbers, as_weights, check_aligned, format_values


@dataclass(frozen=True)
class BinaryScores:
    """Validated labels and scores. ``score`` and ``weight`` may alias the caller's arrays."""

    positive: Array
    score: Array
    weight: Array | None
    pos_label: Any
    #: The negative label, or None unless there is exactly one non-positive class.
    neg_label: Any


def get_unique_labels(labels: Array) -> list[Any]:
    """Return the sorted distinct values of validated ``labels``, as Python scalars."""
    if labels.dtype.kind == "O":
        return sorted(set(labels.tolist()), key=lambda label: (type(label).__name__, label))
    if labels.dtype.kind in "biuf":
        # Fast path: find two classes without sorting.
        low, high = labels.min(), labels.max()
        are_adjacent_integers = labels.dtype.kind != "f" and int(high) - int(low) <= 1
        if are_adjacent_integers or ((labels == low) | (labels == high)).all():
            return sorted({low.item(), high.item()})
    return np.unique(labels).tolist()


def as_binary(y: Any, pos_label: Any = None, name: str = "y_true") -> tuple[Array, Any, Any]:
    """Return a mask of the positive rows, the positive label and the other label (or None).

    Only 0/1, -1/1 and booleans need no ``pos_label``. Multiclass labels are one-vs-rest.
    """
    labels = as_column(y, name)
    classes = get_unique_labels(labels)
    if any(isinstance(label, float) and not label.is_integer() for label in classes):
        raise ValueError(
            f"{name} holds continuous values ({format_values(classes)}), not classes. "
            "Pass the true class of each row first, and the scores second."
        )
    has_default_pos_label = set(classes) <= {0, 1} or set(classes) <= {-1, 1}
    if pos_label is None:
        if not has_default_pos_label:
            note = " All other classes are then negative." if len(classes) > 2 else ""
            raise ValueError(
                f"{name} holds the labels {format_values(classes, 10)}. "
                f"Choose the positive class, as in pos_label={classes[0]!r}.{note}"
            )
        pos_label = True if labels.dtype.kind == "b" else 1
    if isinstance(pos_label, np.generic):
        pos_label = pos_label.item()
    if pos_label not in classes and not _may_be_absent(pos_label, classes):
        raise ValueError(
            f"pos_label={pos_label!r} is not among the labels of {name}: "
            f"{format_values(classes, 10)}."
        )
    other_labels = [label for label in classes if label != pos_label]
    return (
        np.asarray(labels == pos_label),
        pos_label,
        other_labels[0] if len(other_labels) == 1 else None,
    )


def as_binary_scores(
    y_true: Any, y_score: Any, pos_label: Any = None, sample_weight: Any = None
) -> BinaryScores:
    """Validate labels, scores and weights, and check that their rows are aligned."""
    check_aligned(y_true=y_true, y_score=y_score, sample_weight=sample_weight)
    if isinstance(y_score, list | tuple) and np.ndim(y_score[0]):
        y_score = np.asarray(y_score, dtype=object)
    shape: tuple[int, ...] = getattr(y_score, "shape", ())
    if len(shape) == 2 and shape[1] > 1:
        raise ValueError(
            f"y_score has {shape[1]} columns, as predict_proba gives. Pass the positive class's "
            "column alone, such as y_score[:, 1], or use from_estimator."
        )
    positive, pos_label, neg_label = as_binary(y_true, pos_label)
    weight = None if sample_weight is None else as_weights(sample_weight)
    score = _clip_rounding_error(as_numbers(y_score, "y_score"))
    return BinaryScores(positive, score, weight, pos_label, neg_label)


def _clip_rounding_error(score: Array) -> Array:
    """Return a copy clipped to [0, 1] if ``score`` exceeds it only by rounding, else ``score``."""
    low, high = float(score.min()), float(score.max())
    excess = max(-low, high - 1)
    # At least 1e-6, because float64 scores may have been computed in float32.
    tolerance = max(1e-6, 2 * float(np.finfo(score.dtype).eps))
    if high > low:  # clipping must not erase the ranking of margins on a very small scale
        tolerance = min(tolerance, (high - low) / 100)
    return np.clip(score, 0, 1) if 0 < excess <= tolerance else score


def _may_be_absent(pos_label: Any, classes: list[Any]) -> bool:
    """Return whether ``pos_label`` may be a class absent from the sample, rather than a typo."""
    if len(classes) > 1 or isinstance(pos_label, str) != isinstance(classes[0], str):
        return False
    return str(pos_label).strip().lower() != str(classes[0]).strip().lower()
