"""The scene of `BiasVarianceCurve`: its layout and controls."""

from ....scene import Block, Control, Options, Scene, Slider, Stack, Toggle, number
from ..data import EstimatorData
from ..model.simulation import SAMPLE_SIZES
from ..model.state import (
    BiasVarianceState,
    estimate_errors,
    get_data_source,
    get_learning_curves,
    get_off_grid_value,
    get_param_grid,
    get_sampled_fits,
)
from ..text import (
    MODEL_TITLES,
    QUESTION,
    VIEW_TITLES,
    build_diagnosis_sentence,
    build_extrapolation_sentence,
    build_learning_sentence,
    build_resampling_note,
    build_resampling_sentence,
    build_sample_sentence,
    build_simulation_note,
)
from .fits import build_refits_panel, build_sample_panel
from .learning_curve import build_heatmap_panel, build_learning_panel
from .resampling import build_placeholder_columns, get_resampling_panels
from .validation_curve import build_component_blocks, build_curve_panel

NOISE_LEVELS = [step / 20 for step in range(13)]


def build_scene(state: BiasVarianceState) -> Scene:
    source = get_data_source(state)
    if source.is_simulated:
        return build_simulation_scene(state)
    return build_resampling_scene(state, source)


def build_simulation_scene(state: BiasVarianceState) -> Scene:
    errors, param_grid = state.compute(), get_param_grid(state)
    index, fits = param_grid.index(state.flexibility), get_sampled_fits(state, param_grid)
    sample, fitted_values, fitted_curve = fits.fit_first_sample(state.flexibility, state.moved)
    fit_blocks: list[Block] = [
        build_sample_panel(state, fits, sample, fitted_values, fitted_curve),
        build_refits_panel(fits, errors, index),
    ]
    error_blocks: list[Block]
    if state.view == "learning":
        curves = get_learning_curves(state, get_off_grid_value(state))
        error_blocks = [build_learning_panel(state, curves), build_heatmap_panel(state, param_grid)]
        sentence = build_learning_sentence(state, curves)
    else:
        error_blocks = [
            build_curve_panel(state, param_grid, index),
            *build_component_blocks(state, errors, index),
        ]
        if state.extrapolate:
            sentence = build_extrapolation_sentence(state)
        elif state.shows("refits", "curve", "parts", "gap", "fits", "errors"):
            sentence = build_diagnosis_sentence(state.model, errors, index)
        else:
            sentence = build_sample_sentence(state, sample)
    rows = arrange_columns(state, fit_blocks, error_blocks)
    note = build_simulation_note(fits.mean_fits.n_refits)
    return Scene(QUESTION, sentence, rows, build_simulation_controls(state), note)


def build_resampling_scene(state: BiasVarianceState, data: EstimatorData) -> Scene:
    controls = [state.reseed("Resample")]
    estimate = estimate_errors.if_ready(state, data)
    if estimate is None:
        message = f"Running {data.n_refits * len(data.param_values):,} fits…"
        rows = arrange_columns(state, *build_placeholder_columns())
        return Scene(QUESTION, message, rows, controls, build_resampling_note(data, ""))
    panels = get_resampling_panels(state, data)
    index = panels.trait_values.index(state.flexibility)
    return Scene(
        QUESTION,
        build_resampling_sentence(data, estimate, index),
        arrange_columns(state, *panels.build_columns(index)),
        controls,
        build_resampling_note(data, estimate.interval_reason),
    )


def arrange_columns(
    state: BiasVarianceState, fit_blocks: list[Block], error_blocks: list[Block]
) -> list[list[Block]]:
    """Return two columns or, if ``panels=`` selects the two plots of one column, a flat row."""
    if set(state.selected_panels or ()) in ({"sample", "refits"}, {"learning", "map"}):
        return [[*fit_blocks, *error_blocks]]
    fits_column = Stack("fits", fit_blocks, min_width=20)
    errors_column = Stack("errors", error_blocks, weight=1.42, min_width=26)
    return [[fits_column, errors_column]]


def build_simulation_controls(state: BiasVarianceState) -> list[Control]:
    controls: list[Control] = [
        Options("model", "Model", MODEL_TITLES),
        Options("view", "Error against", VIEW_TITLES),
    ]
    if state.view != "learning":  # The learning curve has its own handle for n_samples.
        controls.append(Slider("n_samples", "Points", SAMPLE_SIZES, str(state.n_samples)))
    return [
        *controls,
        Slider("noise", "Noise", NOISE_LEVELS, number(state.noise, 2)),
        Toggle("extrapolate", "Extrapolate"),
        state.reseed(),
    ]
