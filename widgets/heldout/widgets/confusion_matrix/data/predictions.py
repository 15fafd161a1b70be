"""The encoded predictions of a classifier, and their display names."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....stats.intervals import SamplingDesign
from ....validation import Array
from ....validation.columns import format_values

MAX_CLASSES = 100
#: The pixel values of an image range from 0 to this value.
MAX_PIXEL_VALUE = 16


@dataclass(frozen=True)
class DisplayNames:
    """The heading, the noun for a row, and the class names. None selects the default."""

    title: str | None = None
    noun: str = "row"
    plural_noun: str = "rows"
    class_names: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Predictions:
    """The true and the predicted class of each row, as ``uint8`` indices into ``labels``.

    The code ``len(labels)`` represents every class that ``labels`` omits.
    """

    labels: tuple[Any, ...]
    true_codes: Array
    predicted_codes: Array
    #: The probability of each row's predicted class.
    confidence: Array | None = None
    weights: Array | None = None
    #: None if the rows are independent.
    design: SamplingDesign | None = None
    #: The greyscale images, of shape (rows, height, width).
    images: Array | None = None
    names: DisplayNames = DisplayNames()
    is_scenario: bool = False

    @property
    def class_count(self) -> int:
        return len(self.labels)

    def get_code(self, label: Any, parameter: str) -> int:
        """Return the index of ``label``, or raise a ValueError that names ``parameter``."""
        if np.ndim(label) or label not in self.labels:
            raise ValueError(
                f"{parameter}={label!r} is not a class. "
                f"Pass one of {format_values(self.labels, 10)}."
            )
        return self.labels.index(label)

    def find_rows(self, true_code: int | None, predicted_code: int | None) -> Array:
        """Return the indices of the matching rows, most confident first. None matches any class."""
        is_match = np.ones(len(self.true_codes), bool)
        if true_code is not None:
            is_match &= self.true_codes == true_code
        if predicted_code is not None:
            is_match &= self.predicted_codes == predicted_code
        rows = np.flatnonzero(is_match)
        if self.confidence is None:
            return rows
        return rows[np.argsort(-self.confidence[rows], kind="stable")]
