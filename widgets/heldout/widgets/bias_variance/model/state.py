"""The traits of `BiasVarianceCurve`, and the cached computations.

The cached functions take the hyperparameter grid as an argument instead of reading
``flexibility``, so that dragging it does not invalidate them.
"""

import math
from collections.abc import Collection
from dataclasses import replace

from ....explorer import (
    Choice,
    ExplorerState,
    Flag,
    Number,
    Numbers,
    Seed,
    Steps,
    Whole,
    cached,
    slow,
)
from ....stats.bias_variance import BiasVarianceResult, Simulation, decompose
from ....stats.smoothers import MODEL_FAMILIES
from ....validation.columns import format_values
from ..data import SINE_SCENARIO, DataSource, EstimatorData
from .hyperparameters import HYPERPARAMETERS, HyperparameterTrait
from .resampling import ResamplingEstimate, run_paired_refits
from .simulation import LearningCurves, MeanFits, SampledFits

MAX_SAMPLES = 500

type ParamGrid = tuple[float, ...]


class BiasVarianceState(ExplorerState[BiasVarianceResult]):
    lead = "flexibility"
    blocks = ("sample", "refits", "curve", "parts", "gap", "learning", "map", "fits", "errors")

    flexibility = HyperparameterTrait(
        HYPERPARAMETERS["polynomial"].default,
        help="The model's hyperparameter: the degree, alpha, k or depth. On your own data, it is "
        "a value from param_range.",
    )
    model = Choice(
        HYPERPARAMETERS,
        help='The model family: "polynomial", "ridge", "knn" or "tree".',
        scenario_only=True,
    )
    n_samples = Whole(20, 5, MAX_SAMPLES, help="The number of training points.", scenario_only=True)
    noise = Number(0.3, 0, 2, help="The standard deviation of the noise.", scenario_only=True)
    random_state = Seed(help="The seed of the plotted samples or, on your own data, of the splits.")
    moved = Numbers(
        most=MAX_SAMPLES,
        width=2,
        limit=1000,
        help="The training points that were dragged, as (index, y) pairs.",
        scenario_only=True,
    )
    extrapolate = Flag(
        False,
        help="Whether the test inputs extend beyond the range of the training inputs.",
        scenario_only=True,
    )
    view = Choice(
        ["flexibility", "learning"],
        help='The x-axis of the error curve: "flexibility", or "learning" for the sample size.',
        scenario_only=True,
    )

    def settle(self, changed: Collection[str]) -> None:
        source = get_data_source(self)
        if source.is_simulated:
            _settle_simulation(self, changed)
        else:
            _settle_user_data(self, source)

    def compute(self) -> BiasVarianceResult:
        source = get_data_source(self)
        if source.is_simulated:
            return decompose(get_simulation(self), self.model, get_param_grid(self))
        return estimate_errors(self, source).errors


def _settle_simulation(state: BiasVarianceState, changed: Collection[str]) -> None:
    spec, family = HYPERPARAMETERS[state.model], MODEL_FAMILIES[state.model]
    if "model" in changed:
        state.set_defaults(flexibility=spec.default)
    spec.check_value(state.flexibility)
    if (min_points := family.get_min_points(state.flexibility)) > state.n_samples:
        if "flexibility" in changed:
            raise ValueError(
                f"flexibility={state.flexibility} needs {min_points} training points, and there "
                f"are {state.n_samples}. Lower flexibility or raise n_samples."
            )
        state.flexibility = max(family.build_param_grid(state.n_samples))
    if {"n_samples", "noise", "random_state"} & set(changed):
        state.set_defaults(moved=())
    for index, _ in state.moved:
        if not (isinstance(index, int) and 0 <= index < state.n_samples):
            raise ValueError(
                f"moved takes (index, y) pairs, and each index must be an integer from 0 to "
                f"{state.n_samples - 1}, not {index}."
            )
    if state.is_initializing and state.shows("learning", "map") and not state.shows("curve"):
        state.set_defaults(view="learning")


def _settle_user_data(state: BiasVarianceState, data: EstimatorData) -> None:
    valid_values = data.trait_values
    if state.is_initializing:
        state.set_defaults(flexibility=valid_values[len(valid_values) // 2])
    if (requested := state.flexibility) in valid_values:
        return
    # Allow for rounding error: 0.01 selects the 0.010000000000000002 from numpy.logspace.
    for value in valid_values:
        are_numbers = not isinstance(value, str) and not isinstance(requested, str)
        if are_numbers and math.isclose(float(value), requested):
            state.flexibility = value
            return
    raise ValueError(
        f"flexibility must be a value from param_range ({format_values(valid_values, 10)}), "
        f"not {requested!r}."
    )


def get_data_source(state: BiasVarianceState) -> DataSource:
    return state._data or SINE_SCENARIO


@slow("Refitting", keep=4)
def estimate_errors(state: BiasVarianceState, data: EstimatorData) -> Steps[ResamplingEstimate]:
    return (yield from run_paired_refits(data, state.random_state))


def get_simulation(state: BiasVarianceState) -> Simulation:
    return SINE_SCENARIO.create_simulation(state.n_samples, state.noise, state.extrapolate)


def get_off_grid_value(state: BiasVarianceState) -> float | None:
    """Return ``flexibility`` if it is not in the model's default grid, or else None."""
    is_on_grid = state.flexibility in MODEL_FAMILIES[state.model].default_grid
    return None if is_on_grid else state.flexibility


def get_param_grid(state: BiasVarianceState) -> ParamGrid:
    """Return the hyperparameter values to simulate, which include ``flexibility``."""
    return MODEL_FAMILIES[state.model].build_param_grid(state.n_samples, get_off_grid_value(state))


def compute_baseline_error(state: BiasVarianceState) -> float:
    """Return the expected test error of predicting the training mean."""
    return decompose(get_simulation(state), "polynomial", (0,)).new_error[0]


def compute_error_on_range(state: BiasVarianceState, test_range: tuple[float, float]) -> float:
    """Return the expected error at the current ``flexibility``, for inputs in ``test_range``."""
    simulation, param_grid = (
        replace(get_simulation(state), scored=test_range),
        get_param_grid(state),
    )
    errors = decompose(simulation, state.model, param_grid)
    return errors.new_error[param_grid.index(state.flexibility)]


@cached()
def get_mean_fits(state: BiasVarianceState, param_grid: ParamGrid) -> MeanFits:
    return MeanFits(get_simulation(state), state.model, param_grid)


@cached()
def get_sampled_fits(state: BiasVarianceState, param_grid: ParamGrid) -> SampledFits:
    return SampledFits(get_mean_fits(state, param_grid), state.random_state)


@cached()
def get_learning_curves(state: BiasVarianceState, off_grid_value: float | None) -> LearningCurves:
    return LearningCurves(get_simulation(state), state.model, off_grid_value)
