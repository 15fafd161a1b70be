"""Resample the data and plot the bias-variance panels with NumPy and pyplot."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial import Polynomial

WIDGET = "ho.BiasVarianceCurve()"
TRAIT = "random_state"

x, grid, degrees = np.linspace(0, 3, 20), np.linspace(0, 3, 151), np.arange(16)
y_true = np.sin(2 * grid)

# Bias and variance do not depend on the seed, so they are precomputed.
y_samples = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.3, (200, 20))
models = [[Polynomial.fit(x, y, degree) for y in y_samples] for degree in degrees]
predictions = np.array([[model(grid) for model in degree_models] for degree_models in models])
train_errors = [
    np.mean((np.array([model(x) for model in degree_models]) - y_samples) ** 2)
    for degree_models in models
]
squared_bias, variance = (
    ((predictions.mean(axis=1) - y_true) ** 2).mean(axis=1),
    predictions.var(axis=1).mean(axis=1),
)


def redraw(value):
    rng = np.random.default_rng(value)
    y_resampled, x_new = np.sin(2 * x) + rng.normal(0, 0.3, (30, 20)), rng.uniform(0, 3, 80)
    y_new = np.sin(2 * x_new) + rng.normal(0, 0.3, 80)
    refits = [Polynomial.fit(x, y, 12) for y in y_resampled]
    _, axes = plt.subplot_mosaic("ab;cc", figsize=(10, 6))
    sample_ax, refits_ax, error_ax = axes.values()
    sample_ax.plot(
        x_new, y_new, ".", x, y_resampled[0], "o", grid, refits[0](grid), grid, y_true, "k--"
    )
    errors = np.mean((refits[0](x) - y_resampled[0]) ** 2), np.mean((refits[0](x_new) - y_new) ** 2)
    sample_ax.set(title="Training error {:.3f}, new error {:.3f}".format(*errors), ylim=(-2.1, 2.1))
    refits_ax.plot(grid, np.transpose([model(grid) for model in refits]), "C3", alpha=0.3, lw=1)
    refits_ax.plot(grid, predictions[12].mean(axis=0), "C9", grid, y_true, "k--")
    refits_ax.set(title="The fits of 30 samples", ylim=(-2.1, 2.1))
    error_ax.stackplot(
        degrees, [0.09] * 16, squared_bias, variance, labels=["noise", "bias²", "variance"]
    )
    error_ax.plot(degrees, train_errors, "k", label="training")
    error_ax.axvline(12, color="k")
    error_ax.set(xlabel="Degree", ylim=(0, 0.4))
    error_ax.legend()
    plt.show()
