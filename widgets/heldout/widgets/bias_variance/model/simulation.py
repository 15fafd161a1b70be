"""Fitted curves and learning curves on simulated data."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from ....stats.bias_variance import BiasVarianceResult, Simulation, decompose
from ....stats.smoothers import MODEL_FAMILIES
from ....validation import Array

SAMPLE_SIZES = (10, 15, 20, 30, 50, 75, 100, 150, 200)
N_PLOTTED_FITS = 30
N_TEST_POINTS = 80
#: Up to this sample size, the plotting grid resolves each jump of a piecewise constant fit.
MAX_EXACT_STEP_SAMPLES = 50


@dataclass(frozen=True)
class SampleFit:
    """One training set, a test set, and the fitted model's mean squared error on each."""

    x: Array
    y: Array
    x_new: Array
    y_new: Array
    train_error: float
    new_error: float


class MeanFits:
    """The regression function and the mean fit at each hyperparameter value, on a plotting grid."""

    def __init__(self, simulation: Simulation, model: str, param_grid: Sequence[float]) -> None:
        self.simulation, self.family = simulation, MODEL_FAMILIES[model]
        self.param_grid = param_grid
        self.x_grid = _build_plotting_grid(simulation, model)
        self.true_curve = simulation.truth(self.x_grid)
        targets = simulation.generate_moment_matched_targets()
        self.n_refits = len(targets)
        self.curves = self.predict_curves(targets).mean(axis=1)

    def predict_curves(self, targets: Array) -> Array:
        """Fit each row of ``targets``; return shape (n_param_values, n_rows, n_grid_points)."""
        return self.family.predict(self.simulation.x, targets, self.x_grid, self.param_grid)


class SampledFits:
    """Random training sets and their fits. The trait ``moved`` edits the first set's targets."""

    def __init__(self, mean_fits: MeanFits, random_state: int) -> None:
        self.mean_fits, simulation = mean_fits, mean_fits.simulation
        self.x, self.targets = simulation.x, simulation.sample_targets(N_PLOTTED_FITS, random_state)
        self.x_test, self.y_test = simulation.sample_test_set(N_TEST_POINTS, random_state)
        self.curves = mean_fits.predict_curves(self.targets)

    def fit_first_sample(
        self, param_value: float, moved_points: Sequence[Any]
    ) -> tuple[SampleFit, Array, Array]:
        """Apply ``moved_points`` to set 0; return the sample and its fit at ``x`` and the grid."""
        y = self.targets[0].copy()
        for index, moved_y in moved_points:
            y[index] = moved_y
        x_query = np.concatenate([self.x, self.x_test, self.mean_fits.x_grid])
        predictions = self.mean_fits.family.predict(self.x, y[None], x_query, [param_value])[0, 0]
        fitted, test_predictions, curve = np.split(predictions, [len(y), len(y) + N_TEST_POINTS])
        train_error = float(np.mean((fitted - y) ** 2))
        test_error = float(np.mean((test_predictions - self.y_test) ** 2))
        return (
            SampleFit(self.x, y, self.x_test, self.y_test, train_error, test_error),
            fitted,
            curve,
        )


class LearningCurves:
    """The error decomposition at each hyperparameter value and each sample size."""

    def __init__(self, simulation: Simulation, model: str, extra_value: float | None) -> None:
        family = MODEL_FAMILIES[model]
        self.sizes = sorted({*SAMPLE_SIZES, simulation.n_samples})
        self.param_grid = family.build_param_grid(self.sizes[-1], extra_value)
        self.errors_by_size = {
            size: decompose(
                replace(simulation, n_samples=size),
                model,
                family.build_param_grid(size, extra_value),
            )
            for size in self.sizes
        }

    def get_curve(self, param_value: float) -> tuple[list[int], BiasVarianceResult]:
        """Return the sample sizes that permit ``param_value``, and its errors at each size."""
        index_by_size = {
            size: errors.flexibility.tolist().index(param_value)
            for size, errors in self.errors_by_size.items()
            if param_value in errors.flexibility
        }
        columns = {
            field.name: np.array(
                [
                    getattr(self.errors_by_size[size], field.name)[index]
                    for size, index in index_by_size.items()
                ]
            )
            for field in fields(BiasVarianceResult)
        }
        return list(index_by_size), BiasVarianceResult(**columns)


def _build_plotting_grid(simulation: Simulation, model: str) -> Array:
    if model not in ("knn", "tree"):
        return np.linspace(*simulation.scored, 151)
    grid = np.linspace(*simulation.scored, 241)
    if simulation.n_samples > MAX_EXACT_STEP_SAMPLES:
        return grid
    # These models jump only at training inputs and their midpoints. Sample both sides of each.
    jumps = np.linspace(*simulation.span, 2 * simulation.n_samples - 1)
    return np.r_[np.add.outer(jumps, [-1e-9, 1e-9]).ravel(), grid[grid > jumps[-1]]]
