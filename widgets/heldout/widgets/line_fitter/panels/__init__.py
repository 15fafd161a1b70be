"""The two scenes of `LineFitter`: one for a line, and one for fixed predictions."""

from dataclasses import replace

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Control,
    Handle,
    Mark,
    Options,
    Panel,
    Rects,
    Scene,
    Slider,
    Stack,
    band,
    count,
    number,
)
from .. import text
from ..model import (
    METHOD_BY_TRAIT,
    LineFitterState,
    compute_predictions,
    get_descent_path,
    get_line,
    get_scorer,
    get_sorted_errors,
    get_surface,
)
from .diagnostics import DiagnosticPlots, DrawnRows, build_metric_tiles
from .fit import FitPlot
from .surface import SurfacePlot, build_descent_marks, build_grid_marks

STEP_STOPS = list(range(61))
LEARNING_RATE_STOPS = [0.01, 0.03, 0.1, 0.15, 0.25, 0.4, 0.5, 0.6, 1.0]
GRID_SIZE_STOPS = [*range(2, 13), 15, 20, 30, 50, 100]
METHOD_SELECTOR = Options("method", "Find the line by", text.METHOD_LABELS)
SCENARIO_SELECTOR = Options("story", "Sensor", text.SCENARIO_LABELS)


def build_scene(state: LineFitterState) -> Scene:
    return build_line_scene(state) if state.source.has_line else build_predictions_scene(state)


def build_line_scene(state: LineFitterState) -> Scene:
    source, (slope, height), y_pred = state.source, get_line(state), compute_predictions(state)
    result = get_scorer(state).score_predictions(y_pred)
    fit_plot, surface_plot, diagnostic_plots = get_line_plots(state)
    return Scene(
        text.LINE_QUESTION,
        text.build_line_sentence(state, result),
        [
            [
                fit_plot.build_panel(slope, height),
                surface_plot.build_panel(slope, height, build_search_marks(state)),
                Stack("checks", diagnostic_plots.build_panels(y_pred, height=13.3), min_width=13),
            ],
            [build_metric_tiles(source, result)],
        ],
        build_controls(state),
        text.build_note(source, result, len(get_drawn_rows(state).indices)),
    )


@cached()
def get_drawn_rows(state: LineFitterState) -> DrawnRows:
    return DrawnRows(state.source)


@cached()
def get_line_plots(state: LineFitterState) -> tuple[FitPlot, SurfacePlot, DiagnosticPlots]:
    """Return the panel builders, which depend on the data only."""
    source, surface, rows = state.source, get_surface(state), get_drawn_rows(state)
    fit_plot = FitPlot(source, surface, rows)
    best_drawn_pred = surface.predict(surface.best_slope, surface.best_height, rows.x)
    diagnostic_plots = DiagnosticPlots(source, rows, best_drawn_pred, fit_plot.y_axis)
    return fit_plot, SurfacePlot(source, surface), diagnostic_plots


def build_search_marks(state: LineFitterState) -> list[Mark]:
    if state.method == "descent":
        return build_descent_marks(get_descent_path(state), state.step)
    if state.method == "grid":
        return build_grid_marks(*get_surface(state).build_grid(state.grid_size))
    return []


def build_controls(state: LineFitterState) -> list[Control]:
    sliders = [
        Slider("step", "Step", STEP_STOPS, count(state.step), play=True),
        Slider("learning_rate", "Learning rate", LEARNING_RATE_STOPS, number(state.learning_rate)),
        Slider("grid_size", "Values of each parameter", GRID_SIZE_STOPS, count(state.grid_size)),
    ]
    controls: list[Control] = [METHOD_SELECTOR]
    controls += [
        slider
        for slider in sliders
        if METHOD_BY_TRAIT[slider.name] == state.method
        or state.offers_only(slider.name, without="method")
    ]
    if state.source.is_simulated:
        controls += [SCENARIO_SELECTOR, state.reseed()]
    return controls


def build_predictions_scene(state: LineFitterState) -> Scene:
    source, result, tolerance = state.source, state.compute(), state.tolerance
    observed, residuals = get_prediction_panels(state)
    limits = np.array([observed.x.low, observed.x.high])
    diagonal_band = band(limits, limits - tolerance, limits + tolerance, role="model", alpha=0.1)
    zero_band = Rects(-EDGE, EDGE, -tolerance, tolerance, role="model", alpha=0.1)
    stops, value_text = get_tolerance_stops(state), text.format_tolerance(state)
    handle = Handle("tolerance", "Tolerance", stops, value_text, y=tolerance, role="model")
    return Scene(
        text.PREDICTIONS_QUESTION,
        text.build_predictions_sentence(state, result),
        [
            [
                replace(observed, marks=[diagonal_band, *observed.marks]),
                replace(residuals, marks=[zero_band, *residuals.marks, handle]),
            ],
            [build_metric_tiles(source, result)],
        ],
        note=text.build_note(source, result, len(get_drawn_rows(state).indices)),
    )


@cached()
def get_prediction_panels(state: LineFitterState) -> tuple[Panel, Panel]:
    """Return the diagnostic panels of fixed predictions, without the tolerance marks."""
    source, rows = state.source, get_drawn_rows(state)
    plots = DiagnosticPlots(source, rows, rows.x, Axis.spanning([rows.y, rows.x]))
    return plots.build_panels(source.x, height=24)


@cached()
def get_tolerance_stops(state: LineFitterState) -> list[float]:
    """Return the selectable tolerances: a uniform grid plus quantiles of the absolute errors."""
    (_, residual_panel), (errors, _) = get_prediction_panels(state), get_sorted_errors(state)
    uniform_stops = np.linspace(0, residual_panel.y.high, 41)
    quantile_stops = np.quantile(errors, np.linspace(0, 1, 21))
    return sorted({float(f"{stop:.2g}") for stop in [*uniform_stops, *quantile_stops]})
