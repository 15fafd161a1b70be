"""The simulated error against the hyperparameter, and its components as tiles."""

import numpy as np

from ....explorer import cached
from ....scene import Axis, Block, Handle, Notes, Panel, Tile, Tiles
from ....stats.bias_variance import BiasVarianceResult, decompose
from ....validation import Array
from ..model.state import BiasVarianceState, ParamGrid, compute_baseline_error, get_simulation
from ..text import (
    NEW_DATA_ROLE,
    build_simulation_summary,
    format_error,
    format_flexibility_axis_label,
    format_model_param,
    format_param_value,
)
from .error_chart import ErrorChart, build_ordinal_axis


def build_error_axis(state: BiasVarianceState) -> Axis:
    """Return the error axis, with fixed limits over ranges of ``noise`` to ease comparison."""
    if state.noise <= 0.35 and not state.extrapolate:
        return Axis(0, 0.4)
    return Axis(0, max(0.9, 2.5 * state.noise**2))


@cached()
def get_error_chart(state: BiasVarianceState, param_grid: ParamGrid) -> ErrorChart:
    tick_labels = list(map(format_param_value, param_grid))
    x_axis = build_ordinal_axis(tick_labels, format_flexibility_axis_label(state.model))
    errors = decompose(get_simulation(state), state.model, param_grid)
    return ErrorChart(errors, x_axis, build_error_axis(state))


def build_curve_panel(state: BiasVarianceState, param_grid: ParamGrid, index: int) -> Panel:
    text, tick_x = format_model_param(state.model, state.flexibility), np.arange(len(param_grid))
    handle = Handle("flexibility", "Flexibility", param_grid, text, x=index, at_x=tick_x)
    chart = get_error_chart(state, param_grid)
    return chart.build_panel("curve", "The error, averaged over samples", index, handle)


def build_component_blocks(
    state: BiasVarianceState, errors: BiasVarianceResult, index: int
) -> list[Block]:
    """Return a tile for each term of the decomposition at ``index``, and a summary."""

    def build_tile(label: str, values: Array, detail: str, role: str, tags: str = "") -> Tile:
        return Tile(label, format_error(values[index]), detail, role=role, lights=tags or role)

    all_tags = "new bias variance noise"
    tiles = [
        build_tile("Bias²", errors.bias2, "the mean's miss", "bias"),
        build_tile("+ Variance", errors.variance, "the fits' spread", "variance"),
        build_tile("+ Noise", errors.noise, "the floor", "noise"),
        build_tile("= New data", errors.new_error, "squared error", NEW_DATA_ROLE, all_tags),
    ]
    summary = build_simulation_summary(state.model, errors, index, compute_baseline_error(state))
    return [Tiles("parts", tiles), Notes("gap", [summary])]
