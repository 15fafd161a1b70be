"""Resample the data, and plot the residuals, the loss curve and the baseline losses."""

import matplotlib.pyplot as plt
import numpy as np

WIDGET = "ho.LossExplorer()"
TRAIT = "random_state"


def redraw(value):
    rng = np.random.default_rng(value)
    confirmed_counts = rng.integers(35, 86, 121)
    total_counts = confirmed_counts + rng.negative_binomial(2, 1 / 7, 121)
    differences, offsets = np.sort((total_counts - confirmed_counts)[:21]), np.linspace(0, 70, 100)
    _, ((residual_ax, prediction_ax), (loss_ax, table_ax)) = plt.subplots(2, 2, figsize=(10, 6))
    residual_ax.hlines(range(21), 20, differences)
    residual_ax.scatter(differences, range(21))
    residual_ax.vlines([20, differences.mean(), np.median(differences)], 0, 21)
    loss_ax.plot(offsets, ((differences[:, None] - offsets) ** 2).mean(axis=0))
    prediction_ax.plot(confirmed_counts[:22], total_counts[:22], "o", [35, 85], [55, 105])
    prediction_ax.axhline(total_counts[:21].mean())
    predictions = [
        confirmed_counts + 20,
        confirmed_counts + differences.mean(),
        total_counts[:21].mean(),
        np.median(total_counts[:21]),
    ]
    subsets = [slice(21), slice(21, 22), slice(21, None)]
    cells = [
        [f"{((total_counts - y_pred)[subset] ** 2).mean():.0f}" for subset in subsets]
        for y_pred in predictions
    ]
    table_ax.table(cells, loc="center")
    table_ax.axis("off")
    plt.show()
