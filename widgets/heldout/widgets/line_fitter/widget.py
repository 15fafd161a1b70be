"""The `LineFitter` widget."""

from typing import Any, Self

import numpy as np
lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, replace_traits
from ...scene import Scene
from ...scene.formatting import truncate_label
from ...validation import check_aligned
from ...validation.numeric import as_numeric_column, get_column_name
from ..sampling_design import build_design
from .data import Quantity, RegressionData
from .model import LineFitterState, compute_predictions
from .model.scores import LineFitterResult
from .panels import build_scene


class LineFitter(LineFitterState, Explorer[LineFitterResult]):
    """Fit a line by dragging, gradient descent, grid search or least squares, and see its MSE.

    Examples
    --------
    >>> widget = LineFitter.from_data([0, 5, 10], [0.6, 0.9, 1.7], slope=0.1, intercept=0.5)
    >>> round(widget.result.mse, 3)
    0.02
    >>> widget.method = "exact"
    >>> round(widget.result.slope, 3)
    0.11
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_data(
        cls,
        x: Any,
        y: Any,
        *,
        x_unit: str = "",
        y_unit: str = "",
        groups: Any = None,
        times: Any = None,
        **traits: Any,
    ) -> Self:
        """Fit a line that predicts one numeric column from another.

        Parameters
        ----------
        x, y : array-like
            The feature and the target. Their column names, if any, label the axes.
        x_unit, y_unit : str, optional
            The units, which the axes and the scores show.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. The intervals account for ``groups``
            and ``times``; without them, they assume independent rows.

        Examples
        --------
        >>> LineFitter.from_data([0, 1, 2], [1, 3, 5], method="exact").result.slope
        2.0
        """
        check_aligned(x=x, y=y)
        source = RegressionData(
            x=as_numeric_column(x, "x"),
            y=as_numeric_column(y, "y"),
            x_quantity=Quantity(truncate_label(get_column_name(x, "x")), str(x_unit)),
            y_quantity=Quantity(truncate_label(get_column_name(y, "y")), str(y_unit)),
            design=build_design(y, groups, times),
        )
        if not np.ptp(source.x):
            raise ValueError(
                f"x has only one value, {source.x[0]:g}, so the slope is undefined. "
                "Pass rows that differ in x."
            )
        call = ConstructorCall(
            "from_data",
            ["x", "y"],
            variables={"groups": groups, "times": times},
            literals={"x_unit": str(x_unit) or None, "y_unit": str(y_unit) or None},
        )
        return cls.with_data(source, call, **traits)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        baseline: Any = None,
        y_unit: str = "",
        groups: Any = None,
        times: Any = None,
        **traits: Any,
    ) -> Self:
        """Show the residuals and scores of any regressor's predictions.

        Parameters
        ----------
        y_true, y_pred : array-like
            The observed and the predicted value of each row.
        baseline : array-like or float, optional
            The baseline prediction per row, or a single constant. By default, the mean of
            ``y_true``.
        y_unit : str, optional
            The unit of the target, which the axes and the scores show.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. The intervals account for ``groups``
            and ``times``; without them, they assume independent rows.

        Examples
        --------
        >>> LineFitter.from_predictions([3, 3, 6], [2, 4, 5]).result.mae
        1.0
        """
        is_scalar = isinstance(baseline, int | float | np.number)
        check_aligned(y_true=y_true, y_pred=y_pred, baseline=None if is_scalar else baseline)
        baseline_values = [baseline] if is_scalar else baseline
        target = Quantity("y", str(y_unit))
        source = RegressionData(
            y=as_numeric_column(y_true, "y_true"),
            x=as_numeric_column(y_pred, "y_pred"),
            x_quantity=target,
            y_quantity=target,
            baseline=None if baseline is None else as_numeric_column(baseline_values, "baseline"),
            design=build_design(y_true, groups, times),
            has_line=False,
        )
        call = ConstructorCall(
            "from_predictions",
            ["y_true", "y_pred"],
            variables={"baseline": baseline, "groups": groups, "times": times},
            literals={"y_unit": target.unit or None},
        )
        return cls.with_data(source, call, **traits)

    def table(self) -> pd.DataFrame:
        """Return each row's observed value, prediction and residual.

        Examples
        --------
        >>> LineFitter.from_predictions([3, 3, 6], [2, 4, 5]).table().residual.tolist()
        [1.0, -1.0, 1.0]
        """
        state = replace_traits(self)
        source, y_pred = state.source, compute_predictions(state)
        columns = {"observed": source.y, "predicted": y_pred, "residual": source.y - y_pred}
        return pd.DataFrame({"x": source.x, **columns} if source.has_line else columns)
