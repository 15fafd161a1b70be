"""The mean squared error as a function of a line's two parameters, and ways to minimize it.

The parameters are the slope and the height at ``x_origin``. That height is the intercept, unless
the mean of x is over 3 standard deviations from 0, where the loss would be too ill-conditioned to
plot or to optimize by gradient descent.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ....rounding import round_to_scale
from ....stats.exact_mean import compute_exact_mean
from ....stats.intervals import Interval
from ....validation import Array


@dataclass(frozen=True)
class LossSurface:
    """The sufficient statistics to compute the MSE of any line in constant time.

    Attributes
    ----------
    best_slope, best_height, min_mse : float
        The least-squares line, and its mean squared error.
    x_mean : float
        The mean of ``x - x_origin``.

    Examples
    --------
    >>> surface = LossSurface.from_data(np.array([0.0, 5, 10]), np.array([0.6, 0.9, 1.7]))
    >>> round(surface.best_slope, 3), round(surface.compute_mse(0.1, 0.5), 3)
    (0.11, 0.02)
    """

    best_slope: float
    best_height: float
    min_mse: float
    x_origin: float
    x_mean: float
    x_std: float
    y_mean: float
    #: The standard deviation of y, or a positive substitute if y is constant.
    y_scale: float

    @classmethod
    def from_data(cls, x: Array, y: Array) -> Self:
        """Compute the least-squares line and the sample moments. ``x`` must not be constant."""
        x_mean, y_mean = compute_exact_mean(x), compute_exact_mean(y)
        x_centered, y_centered = x - x_mean, y - y_mean
        slope = float(x_centered @ y_centered / (x_centered @ x_centered))
        x_std = float(x_centered.std())
        x_origin = 0.0 if abs(x_mean) <= 3 * x_std else float(np.clip(0, x.min(), x.max()))
        return cls(
            best_slope=slope,
            best_height=y_mean - slope * (x_mean - x_origin),
            min_mse=float(np.mean((y_centered - slope * x_centered) ** 2)),
            x_origin=x_origin,
            x_mean=x_mean - x_origin,
            x_std=x_std,
            y_mean=y_mean,
            y_scale=float(y.std()) if np.ptp(y) else max(abs(y_mean) / 10, 0.5),
        )

    @property
    def slope_limits(self) -> Interval:
        """The range of slopes that is plotted, and that a grid search covers."""
        return _compute_limits(self.best_slope, self._slope_radius)

    @property
    def height_limits(self) -> Interval:
        """The range of heights that is plotted, and that a grid search covers."""
        radius = 1.1 * self._slope_radius * float(np.hypot(self.x_std, self.x_mean))
        return _compute_limits(self.best_height, radius)

    @property
    def _slope_radius(self) -> float:
        return 1.5 * self.y_scale / self.x_std

    def predict(self, slope: float, height: float, x: Array) -> Array:
        return height + slope * (x - self.x_origin)

    def compute_intercept(self, slope: float, height: float) -> float:
        return height - slope * self.x_origin

    def round_line(self, slope: float, height: float) -> dict[str, float]:
        """Return the line's ``slope`` and ``intercept``, rounded to the scale of the data."""
        slope = round_to_scale(slope, self.y_scale / self.x_std)
        intercept = round_to_scale(self.compute_intercept(slope, height), self.y_scale)
        return {"slope": slope, "intercept": intercept}

    def choose_initial_line(self) -> dict[str, float]:
        """Return the ``slope`` and ``intercept`` of a visibly suboptimal line."""
        slope = 0.3 * self.best_slope
        return self.round_line(slope, self.y_mean - 0.35 * self.y_scale - slope * self.x_mean)

    def compute_mse(self, slope: Any, height: Any) -> Any:
        """Return the mean squared error of one line, or of arrays of lines."""
        slope_error = slope - self.best_slope
        mean_error = height - self.best_height + slope_error * self.x_mean
        return self.min_mse + (slope_error * self.x_std) ** 2 + mean_error**2

    def compute_contours(self, excess_losses: Array) -> tuple[Array, Array]:
        """Return the slopes and heights on each ellipse of loss ``min_mse + excess_losses``."""
        angles, radii = np.linspace(0, 2 * np.pi, 97), np.sqrt(excess_losses)[:, None]
        slope_errors = radii * np.cos(angles) / self.x_std
        heights = self.best_height + radii * np.sin(angles) - slope_errors * self.x_mean
        return self.best_slope + slope_errors, heights

    def run_gradient_descent(
        self, slope: float, height: float, learning_rate: float, step_count: int
    ) -> Array:
        """Return (slope, height) at the start and after each step.

        x is scaled by its root mean square, so that ``learning_rate`` is independent of its unit.
        """
        x_mean_square, path = self.x_std**2 + self.x_mean**2, [(slope, height)]
        for _ in range(step_count):
            slope_error = slope - self.best_slope
            mean_error = height - self.best_height + slope_error * self.x_mean
            slope_gradient = 2 * (slope_error * self.x_std**2 + mean_error * self.x_mean)
            slope -= learning_rate * slope_gradient / x_mean_square
            height -= learning_rate * 2 * mean_error
            path.append((slope, height))
        return np.array(path)

    def build_grid(self, size: int) -> tuple[Array, Array]:
        """Return ``size`` slopes and heights, at the centers of equal cells within the limits."""
        fractions = (np.arange(size) + 0.5) / size
        slopes, heights = (
            low + fractions * (high - low) for low, high in (self.slope_limits, self.height_limits)
        )
        return slopes, heights

    def search_grid(self, slopes: Array, heights: Array) -> tuple[float, float]:
        """Evaluate every slope with every height, and return the pair with the lowest MSE."""
        losses = self.compute_mse(slopes[:, None], heights)
        slope_index, height_index = divmod(int(losses.argmin()), len(heights))
        return float(slopes[slope_index]), float(heights[height_index])


def _compute_limits(optimum: float, radius: float) -> Interval:
    """Return a range with ``optimum`` off center, so that an odd-sized grid does not contain it."""
    center = round_to_scale(optimum - 0.1 * radius, radius, 1)
    return center - radius, center + radius
