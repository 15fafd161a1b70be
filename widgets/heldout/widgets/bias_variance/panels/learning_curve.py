"""The error against the sample size, and a heatmap over sample size and hyperparameter."""

from dataclasses import replace

import numpy as np

from ....explorer import cached
from ....scene import Handle, Labels, Line, Mark, Panel, Points, Rects
from ..model.simulation import LearningCurves
from ..model.state import BiasVarianceState, ParamGrid, get_learning_curves, get_off_grid_value
from ..text import format_flexibility_axis_label, format_model_param, format_param_value
from .error_chart import ErrorChart, build_ordinal_axis
from .validation_curve import build_error_axis


def build_learning_panel(state: BiasVarianceState, curves: LearningCurves) -> Panel:
    """Draw the error at the current ``flexibility`` against the sample size."""
    sizes, errors = curves.get_curve(state.flexibility)
    label, padding = "Training points", 0.5 if len(sizes) == 1 else 0.0
    x_axis = build_ordinal_axis(list(map(str, sizes)), label, padding)
    index, text = sizes.index(state.n_samples), f"{state.n_samples} points"
    handle = Handle("n_samples", label, sizes, text, x=index, at_x=np.arange(len(sizes)))
    title = f"The learning curve of {format_model_param(state.model, state.flexibility)}"
    chart = ErrorChart(errors, x_axis, build_error_axis(state), mark_best=False)
    return chart.build_panel("learning", title, index, handle, height=16.5)


def build_heatmap_panel(state: BiasVarianceState, param_grid: ParamGrid) -> Panel:
    """Draw the heatmap, with the current cell outlined and a handle over ``param_grid``."""
    off_grid_value = get_off_grid_value(state)
    curves, panel = get_learning_curves(state, off_grid_value), _get_heatmap(state, off_grid_value)
    column, row = curves.param_grid.index(state.flexibility), curves.sizes.index(state.n_samples)
    outline = Rects(column - 0.5, column + 0.5, row - 0.5, row + 0.5, hollow=True, radius=3)
    text = format_model_param(state.model, state.flexibility)
    columns = [curves.param_grid.index(value) for value in param_grid]
    handle = Handle("flexibility", "Flexibility", param_grid, text, x=column, at_x=columns)
    return replace(panel, marks=[*panel.marks, outline, handle])


@cached()
def _get_heatmap(state: BiasVarianceState, off_grid_value: float | None) -> Panel:
    """Return the part of the heatmap that does not depend on ``flexibility``."""
    curves = get_learning_curves(state, off_grid_value)
    param_labels = list(map(format_param_value, curves.param_grid))
    best_values = ", ".join(
        f"{format_model_param(state.model, errors.best)} on {size}"
        for size, errors in curves.errors_by_size.items()
    )
    return Panel(
        "map",
        build_ordinal_axis(param_labels, format_flexibility_axis_label(state.model), padding=0.5),
        build_ordinal_axis(list(map(str, curves.sizes)), "", padding=0.5),
        _draw_cells(curves),
        title="The best setting on each number of points: paler is better",
        alt=f"The best setting for each number of training points: {best_values}.",
        height=16.5,
        right=4.6,
        min_width=24,
    )


def _draw_cells(curves: LearningCurves) -> list[Mark]:
    """Color each cell by the larger of bias² and variance, and connect each row's minimum."""
    cells = [
        (curves.param_grid.index(value), row, bias2, variance)
        for row, errors in enumerate(curves.errors_by_size.values())
        for value, bias2, variance in zip(
            errors.flexibility.tolist(), errors.bias2, errors.variance, strict=True
        )
    ]
    x, y, bias2, variance = np.array(cells).T
    # The opacity encodes the reducible error, on a log scale from 0.002 to 0.5.
    alpha = np.interp(np.log(bias2 + variance + 1e-12), np.log([0.002, 0.5]), [0.04, 0.8]).round(2)
    roles = np.where(bias2 > variance, "bias", "variance")
    best_columns = [
        curves.param_grid.index(errors.best) for errors in curves.errors_by_size.values()
    ]
    rows = np.arange(len(best_columns))
    marks: list[Mark] = [
        Rects(x - 0.47, x + 0.47, y - 0.46, y + 0.46, role=roles, alpha=alpha, tags=roles),
        Line(best_columns, rows, role="good", width=2),
        Points(best_columns, rows, shape="diamond", size=5, role="good"),
    ]
    middle_row = len(rows) // 2
    if (bias_x := x[(y == middle_row) & (roles == "bias")]).size:
        marks.append(Labels(bias_x.min() - 0.3, middle_row, "bias", anchor="start", bold=True))
    if (variance_x := x[(y == middle_row) & (roles == "variance")]).size:
        marks.append(
            Labels(variance_x.max() + 0.3, middle_row, "variance", anchor="end", bold=True)
        )
    return marks
