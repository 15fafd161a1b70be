"""Resample, fit once, score 24 months, and plot one month and three time series."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

WIDGET = "ho.ShiftExplorer()"
TRAIT = "random_state"


def redraw(value):
    rng, months = np.random.default_rng(value), np.arange(-2, 25)
    distances = rng.uniform(1, 17, (27, 150))
    y = rng.random(distances.shape) < expit(1.8 - 0.2 * distances - 2 * (months >= 9)[:, None])
    model = LogisticRegression().fit(distances[:3].reshape(-1, 1), y[:3].ravel())
    y_prob = model.predict_proba(distances.reshape(-1, 1))[:, 1].reshape(distances.shape)
    _, axes = plt.subplot_mosaic("AAA;abc", figsize=(11, 7))
    grid = np.linspace(0, 30, 91)
    axes["A"].scatter(distances[18], y[18], c=y[18])
    axes["A"].plot(grid, model.predict_proba(grid[:, None])[:, 1], label="model")
    axes["A"].plot(grid, expit(-0.2 - 0.2 * grid), label="truth")
    axes["A"].legend()
    time_series = [
        (distances, np.full(distances.shape, distances[:3].mean())),
        (y, y_prob),
        ((y - y_prob) ** 2, (y - y[:3].mean()) ** 2),
    ]
    for name, (observed, reference) in zip("abc", time_series, strict=True):
        mean, half_width = observed.mean(axis=1), 2 * observed.std(axis=1) / np.sqrt(150)
        axes[name].fill_between(months, mean - half_width, mean + half_width, alpha=0.2)
        axes[name].plot(months, mean, months, reference.mean(axis=1), "--")
        axes[name].axvline(16)
    plt.show()
