"""Validate and encode the user's labels, predictions, images and display names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
lazy from sklearn.utils.validation import check_is_fitted

from ....validation import Array, as_column, check_aligned
from ....validation.columns import format_values, raise_for_invalid_rows
from ....validation.encoding import EncodedColumn, encode_labels
from ....validation.text import as_noun_forms, as_text
from .predictions import MAX_CLASSES, MAX_PIXEL_VALUE, DisplayNames

#: The maximum absolute value of integer labels that are encoded by lookup table, without a sort.
MAX_LOOKUP_SIZE = 2**16
MAX_IMAGE_SIDE = 32
#: The rounding error by which a probability may lie outside [0, 1].
PROBABILITY_TOLERANCE = 1e-6


def encode_classes(
    y_true: Any, y_pred: Any, labels: list[Any] | None, names: tuple[str, str]
) -> tuple[tuple[Any, ...], Array, Array]:
    """Return the classes and both columns' codes. ``names`` are the columns' parameter names."""
    true, predicted = _encode_column(y_true, names[0]), _encode_column(y_pred, names[1])
    true_classes, predicted_classes = true.categories.tolist(), predicted.categories.tolist()
    if isinstance(true_classes[0], str) != isinstance(predicted_classes[0], str):
        raise ValueError(
            f"{names[0]} holds {format_values(true_classes)}, but {names[1]} holds "
            f"{format_values(predicted_classes)}. Use the same labels in both."
        )
    classes = labels or sorted({*true_classes, *predicted_classes})
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"There are {len(classes):,} classes; the limit is {MAX_CLASSES}. "
            f"Pass predicted labels, and select at most {MAX_CLASSES} classes with labels=."
        )
    if set(classes).isdisjoint(true_classes):
        raise ValueError(
            f"labels holds {format_values(classes)}, but {names[0]} holds "
            f"{format_values(true_classes)}. Pass labels that occur in {names[0]}."
        )
    code_by_label = {label: code for code, label in enumerate(classes)}

    def recode_column(column: EncodedColumn) -> Array:
        codes = [code_by_label.get(label, len(classes)) for label in column.categories.tolist()]
        return np.array(codes, np.uint8)[column.codes]

    return tuple(classes), recode_column(true), recode_column(predicted)


def as_labels(labels: Any) -> list[Any] | None:
    """Return ``labels`` as a list of distinct Python values, or None if it is None."""
    if labels is None:
        return None
    classes: list[Any] = as_column(labels, "labels").tolist()
    if len(set(classes)) < len(classes):
        raise ValueError(f"labels has duplicates: {format_values(classes, 10)}. List each once.")
    return classes


def _encode_column(values: Any, name: str) -> EncodedColumn:
    """Encode a column of class labels. Raise for continuous values or mixed types."""
    if type(values) is np.ndarray and values.dtype.kind == "U" and values.ndim == 1:
        # Fast path that creates no Python string per row. Blank labels fall through to `as_column`.
        categories = np.unique(values)
        if np.strings.strip(categories).all():
            return EncodedColumn(categories.searchsorted(values), categories)
    column = as_column(values, name)
    encoded = _encode_small_integers(column) or encode_labels(column, name)
    classes = encoded.categories
    if (
        classes.dtype.kind == "f"
        and not (np.isfinite(classes) & (classes == classes.round())).all()
    ):
        raise ValueError(
            f"{name} holds continuous values ({format_values(classes)}), not classes. Pass a "
            "class for each row, or as y_pred one column of probabilities for each class."
        )
    if classes.dtype.kind not in "biufU" and not all(isinstance(each, str) for each in classes):
        raise TypeError(
            f"{name} holds {format_values(classes)}. Pass labels that are all strings, "
            "all integers or all booleans."
        )
    return encoded


def _encode_small_integers(column: Array) -> EncodedColumn | None:
    """Encode in linear time if every value is an integer in [-MAX_LOOKUP_SIZE, MAX_LOOKUP_SIZE]."""
    if column.dtype.kind not in "biuf":
        return None
    low, high = column.min().item(), column.max().item()
    if not -MAX_LOOKUP_SIZE <= low <= high <= MAX_LOOKUP_SIZE:
        return None
    offsets = column.astype(np.int32)
    if column.dtype.kind == "f" and (offsets != column).any():
        return None
    offsets -= int(low)
    is_present = np.zeros(int(high - low) + 1, bool)
    is_present[offsets] = True
    categories = (np.flatnonzero(is_present) + int(low)).astype(column.dtype)
    codes = (is_present.cumsum() - 1).astype(np.min_scalar_type(len(categories)))
    return EncodedColumn(codes[offsets], categories)


def is_probability_matrix(y_pred: Any) -> bool:
    """Return whether ``y_pred`` is two-dimensional with more than one column."""
    shape = (1, *np.shape(y_pred[0])) if isinstance(y_pred, list | tuple) else np.shape(y_pred)
    return len(shape) == 2 and shape[1] > 1


def decode_probabilities(y_pred: Any, labels: Any) -> tuple[Array, Array]:
    """Return the most probable label of each row of ``y_pred``, and its probability."""
    try:
        probabilities = np.asarray(y_pred)
        if probabilities.dtype.kind != "f":
            probabilities = probabilities.astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"y_pred has several columns, so it must be a matrix of probabilities: {error}"
        ) from None
    column_count = probabilities.shape[1]
    classes = as_labels(labels) or []
    if len(classes) != column_count:
        raise ValueError(
            f"y_pred has {column_count} columns, but labels names {len(classes)} classes. "
            "Pass the class of each column, as in labels=model.classes_."
        )
    column_names = list(getattr(y_pred, "columns", classes))
    if column_names != classes and set(column_names) == set(classes):
        raise ValueError(
            f"y_pred has the columns {format_values(column_names)}, but labels has the order "
            f"{format_values(classes)}. Pass y_pred[labels]."
        )
    low, high = -PROBABILITY_TOLERANCE, 1 + PROBABILITY_TOLERANCE
    if not low <= probabilities.min() <= probabilities.max() <= high:
        raise_for_invalid_rows(
            ~((probabilities >= low) & (probabilities <= high)).all(axis=1),
            "y_pred",
            "is missing or outside [0, 1]",
            "Pass probabilities, as predict_proba gives, or the predicted labels.",
        )
    columns = probabilities.argmax(axis=1)
    confidence = np.take_along_axis(probabilities, columns[:, None], axis=1)[:, 0]
    return as_column(classes, "labels")[columns], confidence


def predict_with_confidence(estimator: Any, X: Any) -> tuple[Array, Array | None]:
    """Return the predicted labels and their probabilities (None without ``predict_proba``)."""
    check_is_fitted(estimator)
    if not hasattr(estimator, "classes_"):
        raise TypeError(f"{type(estimator).__name__} has no classes_. Pass a classifier.")
    y_pred = as_column(estimator.predict(X), "estimator.predict(X)")
    if not hasattr(estimator, "predict_proba"):
        return y_pred, None
    # With a tuned threshold, the predicted class need not be the most probable one.
    is_predicted = y_pred[:, None] == np.asarray(estimator.classes_)
    return y_pred, np.sum(np.asarray(estimator.predict_proba(X)), axis=1, where=is_predicted)


def as_images(images: Any, y_true: Any) -> Array:
    """Return greyscale ``images``, rescaled together to integers from 0 to `MAX_PIXEL_VALUE`."""
    check_aligned(y_true=y_true, images=images)
    pixels = np.asarray(images)
    if pixels.ndim != 3 or not 0 < min(pixels.shape[1:]) <= max(pixels.shape[1:]) <= MAX_IMAGE_SIDE:
        raise ValueError(
            f"images has shape {pixels.shape}. Pass greyscale images of shape "
            f"(rows, height, width), at most {MAX_IMAGE_SIDE} pixels high and wide."
        )
    if pixels.dtype.kind not in "biuf" or not np.isfinite(pixels).all():
        raise ValueError("images has missing or non-numeric pixels. Pass finite numbers.")
    low, high = float(pixels.min()), float(pixels.max())
    scaled = np.subtract(pixels, low, dtype=np.float32)
    scaled *= MAX_PIXEL_VALUE / (high - low or 1)
    return np.rint(scaled, out=scaled).astype(np.uint8)


def as_display_names(
    title: Any, noun: Any, display_labels: Any, classes: tuple[Any, ...]
) -> DisplayNames:
    """Validate the constructors' ``title``, ``noun`` and ``display_labels``."""
    title = None if title is None else as_text(title, "title")
    nouns = (DisplayNames.noun, DisplayNames.plural_noun) if noun is None else as_noun_forms(noun)
    if display_labels is None:
        return DisplayNames(title, *nouns)
    if isinstance(display_labels, Mapping):
        display_labels = [display_labels.get(label, label) for label in classes]
    class_names = tuple(map(str, as_column(display_labels, "display_labels")))
    if len(class_names) != len(classes):
        raise ValueError(
            f"display_labels has {len(class_names)} names for the {len(classes)} classes "
            f"{format_values(classes, 10)}. Pass one for each, or a dict from label to name."
        )
    return DisplayNames(title, *nouns, class_names)
