"""The `LossExplorer` widget."""

from typing import Any, Self

import numpy as np
lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, replace_traits
from ...scene import Scene
from ...scene.formatting import quote_label, truncate_label
from ...validation import as_binary, as_column, check_aligned
from ...validation.numeric import as_numeric_column, get_column_name
from .data import Cases, DataNames, LossData
from .model import LossState, get_scorer
from .model.scores import LossResult
from .panels import build_scene


class LossExplorer(LossState, Explorer[LossResult]):
    """Drag a constant prediction, and see which value minimizes each loss.

    Examples
    --------
    >>> widget = LossExplorer.from_data([1, 2, 3, 10])
    >>> widget.result.best
    4.0
    >>> widget.loss = "absolute"
    >>> widget.result.best_range
    (2.0, 3.0)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_data(
        cls, y: Any, *, known: Any = None, unit: str = "", pos_label: Any = None, **traits: Any
    ) -> Self:
        """Explore the loss of a constant prediction for a numeric or binary target.

        Parameters
        ----------
        y : array-like
            The outcome of each case: numbers, or two class labels.
        known : array-like, optional
            The part of each numeric outcome that is known in advance. The rule is then
            ``known + prediction``.
        unit : str, optional
            The unit of a numeric ``y``.
        pos_label : label, optional
            The positive class. It is required unless the labels are 0 and 1, or booleans.

        Examples
        --------
        >>> LossExplorer.from_data([31, 41, 48], known=[20, 30, 40], loss="absolute").result.best
        11.0
        >>> LossExplorer.from_data(["ok", "fraud", "ok", "ok"], pos_label="fraud").result.best
        0.25
        """
        check_aligned(y=y, known=known)
        column = as_column(y, "y")
        has_labels = pos_label is not None or column.dtype.kind not in "iuf"
        if has_labels and known is not None:
            raise ValueError("known needs a numeric target, but y holds labels. Omit known.")
        if has_labels or (known is None and np.isin(column, (0, 1)).all()):
            is_positive, pos_label, _ = as_binary(column, pos_label, "y")
            label = quote_label(pos_label)
            names = DataNames(target=label, classes=(f"Not {label}", f"Labelled {label}"))
            cases, literals = Cases(is_positive.astype(float)), {"pos_label": pos_label}
        else:
            names = DataNames(
                target=truncate_label(get_column_name(y, "y")),
                unit=str(unit),
                known=truncate_label(get_column_name(known, "known")),
            )
            outcomes = as_numeric_column(y, "y")
            cases = Cases(outcomes, None if known is None else as_numeric_column(known, "known"))
            literals = {"unit": names.unit or None}
        call = ConstructorCall("from_data", ["y"], variables={"known": known}, literals=literals)
        return cls.with_data(LossData(names, cases, is_builtin=False), call, **traits)

    def table(self) -> pd.DataFrame:
        """Return each past case's outcome, prediction and loss.

        Examples
        --------
        >>> LossExplorer.from_data([1, 2, 5], prediction=2).table().loss.tolist()
        [1.0, 0.0, 9.0]
        """
        state = replace_traits(self)
        scorer, prediction = get_scorer(state), state.prediction
        past = scorer.past
        known = np.zeros_like(past.y) if past.known is None else past.known
        return pd.DataFrame(
            {
                "observed": past.y,
                "predicted": scorer.apply_rule(prediction, known),
                "loss": scorer.loss(past.compute_targets(scorer.is_offset), prediction),
            }
        )
