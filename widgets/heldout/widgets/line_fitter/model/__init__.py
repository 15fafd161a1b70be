"""The state of `LineFitter`, the line that it selects, and that line's scores."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from ....explorer import Choice, ExplorerState, Number, Seed, Whole, cached
from ....rounding import round_to_scale
from ....validation import Array
from ..data import SAMPLE_SIZES, RegressionData, simulate_readings
from .scores import LineFitterResult, RegressionScorer
from .surface import LossSurface

MAX_STEPS = 100
#: The method that each trait configures, and that a change to the trait selects.
METHOD_BY_TRAIT = {
    "slope": "descent",
    "intercept": "descent",
    "step": "descent",
    "learning_rate": "descent",
    "grid_size": "grid",
}


class LineFitterState(ExplorerState[LineFitterResult]):
    blocks = ("fit", "surface", "metrics", "checks", "observed", "residuals")
    actions = ("line",)

    slope = Number(0.03, -1e45, 1e45, help="The slope from which gradient descent starts.")
    intercept = Number(0.8, -1e70, 1e70, help="The intercept from which gradient descent starts.")
    method = Choice(
        ["descent", "grid", "exact"],
        help="How the line is found. Changing a method's setting selects that method.",
    )
    step = Whole(0, 0, MAX_STEPS, help="The number of gradient descent steps taken.")
    learning_rate = Number(0.25, 0, 1, help="The step size of gradient descent.")
    grid_size = Whole(
        6, 2, 1000, help="The number of slopes, and of intercepts, that a grid search tries."
    )
    story = Choice(SAMPLE_SIZES, help="The built-in scenario.", scenario_only=True)
    n_samples = Whole(24, 5, 100_000, help="The number of simulated readings.", scenario_only=True)
    noise = Number(
        0.1, 0, 10, help="The standard deviation of the simulated noise.", scenario_only=True
    )
    random_state = Seed(scenario_only=True)
    tolerance = Number(
        0, 0, 1e30, help="For `from_predictions`, the largest absolute error that counts as close."
    )

    @cached_property
    def lead(self) -> str:  # type: ignore[override]
        return "step" if self.source.has_line else "tolerance"

    @property
    def source(self) -> RegressionData:
        return self._data or get_simulated_data(self)

    def settle(self, changed: Collection[str]) -> None:
        if "story" in changed:
            self.set_defaults(n_samples=SAMPLE_SIZES[self.story])
        if self.source.has_line:
            self._settle_line(changed)
            return
        self.require_defaults(["method", *METHOD_BY_TRAIT], "needs a line. Use from_data(x, y)")
        if self.is_initializing:
            rmse = self.compute().rmse
            self.set_defaults(tolerance=round_to_scale(rmse, rmse, 1) if rmse else 0.0)

    def compute(self) -> LineFitterResult:
        if not self.source.has_line:
            return score_fixed_predictions(self)
        slope, height = get_line(self)
        result = get_scorer(self).score_predictions(compute_predictions(self))
        intercept = get_surface(self).compute_intercept(slope, height)
        return replace(result, slope=slope, intercept=intercept)

    def _settle_line(self, changed: Collection[str]) -> None:
        self.require_defaults(["tolerance"], "belongs to from_predictions")
        if "slope" in changed or "intercept" in changed:
            self.set_defaults(step=0)
        if self.is_initializing and not self.source.is_simulated:
            self.set_defaults(**get_surface(self).choose_initial_line())
        if methods := [method for name, method in METHOD_BY_TRAIT.items() if name in changed]:
            self.set_defaults(method=methods[0])
        elif "story" in changed and self.story != "straight":
            self.set_defaults(method="exact")


@cached()
def get_simulated_data(state: LineFitterState) -> RegressionData:
    return simulate_readings(state.story, state.n_samples, state.noise, state.random_state)


@cached()
def get_surface(state: LineFitterState) -> LossSurface:
    return LossSurface.from_data(state.source.x, state.source.y)


@cached()
def get_scorer(state: LineFitterState) -> RegressionScorer:
    source = state.source
    return RegressionScorer(source.y, source.baseline, source.design)


@cached()
def get_descent_path(state: LineFitterState) -> Array:
    """Return the slope and height at the start and after each gradient descent step."""
    surface = get_surface(state)
    height = state.intercept + state.slope * surface.x_origin
    return surface.run_gradient_descent(state.slope, height, state.learning_rate, MAX_STEPS)


@cached()
def get_line(state: LineFitterState) -> tuple[float, float]:
    """Return the slope and height of the line that the selected method has reached."""
    if state.method == "descent":
        slope, height = get_descent_path(state)[state.step].tolist()
        return slope, height
    surface = get_surface(state)
    if state.method == "grid":
        return surface.search_grid(*surface.build_grid(state.grid_size))
    return surface.best_slope, surface.best_height


def compute_predictions(state: LineFitterState) -> Array:
    source = state.source
    return get_surface(state).predict(*get_line(state), source.x) if source.has_line else source.x


@cached()
def score_fixed_predictions(state: LineFitterState) -> LineFitterResult:
    return get_scorer(state).score_predictions(state.source.x)


@cached()
def get_sorted_errors(state: LineFitterState) -> tuple[Array, Array]:
    """Return the sorted absolute errors of the fixed predictions, and those of the baseline."""
    errors = np.abs(state.source.y - state.source.x)
    return np.sort(errors), np.sort(get_scorer(state).baseline_absolute_errors)


def compute_fractions_within_tolerance(state: LineFitterState) -> list[float]:
    """Return the fraction of rows within ``tolerance``, for the predictions and the baseline."""
    return [
        int(errors.searchsorted(state.tolerance, "right")) / len(errors)
        for errors in get_sorted_errors(state)
    ]


def is_descent_diverging(state: LineFitterState, result: LineFitterResult) -> bool:
    """Return whether the last step increased the loss by more than rounding error."""
    previous_mse = get_surface(state).compute_mse(*get_descent_path(state)[state.step - 1])
    return bool(result.mse > max(1.001 * previous_mse, 1e-9 * result.baseline_mse))
