"""Select one of the 256 Boolean functions as the target, and plot each learner's accuracy."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np

WIDGET = "ho.NoFreeLunch()"
TRAIT = "rule"
VALUES = [3, 40, 77, 100, 140, 170, 200, 250]

inputs, functions = (np.array(list(product([0, 1], repeat=n))) for n in (3, 8))
learner_names = ["nearest neighbour", "majority", "always 0", "contrarian"]


def redraw(value):
    train_labels = functions[value, :3]
    is_consistent = (functions[:, :3] == train_labels).all(axis=1)
    distances = (inputs[3:, None] != inputs[:3]).sum(axis=2)
    nearest_predictions = (distances == distances.min(axis=1, keepdims=True)) @ (
        2 * train_labels - 1
    ) > 0
    predictions = np.array(
        [
            nearest_predictions,
            np.full(5, train_labels.mean() > 0.5),
            np.zeros(5),
            ~nearest_predictions,
        ]
    )
    _, axes = plt.subplot_mosaic("ac;bc", figsize=(10, 6))
    labels_ax, functions_ax, accuracy_ax = axes.values()
    table = np.full((6, 8), np.nan)
    table[0, :3], table[1], table[2:, 3:] = (
        train_labels,
        functions[is_consistent].mean(axis=0),
        predictions,
    )
    labels_ax.imshow(table, cmap="coolwarm")
    labels_ax.set_xticks(range(8), [f"{i:03b}" for i in range(8)])
    labels_ax.set_yticks(range(6), ["label", "share saying 1", *learner_names])
    for row, y_pred in enumerate(predictions):
        scores = (functions[is_consistent, 3:] == y_pred).mean(axis=1)
        unique_scores, counts = np.unique(scores, return_counts=True)
        accuracy_ax.scatter(unique_scores, np.full(len(unique_scores), row), 30 * counts, "C0")
        accuracy_ax.plot(scores.mean(), row, "k|", markersize=20)
    accuracy_ax.set_yticks(range(4), learner_names)
    pixels = np.where(is_consistent[:, None], 2 * functions - 1, 0.2 * functions).reshape(
        16, 16, 2, 4
    )
    padded_pixels = np.pad(pixels, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=np.nan)
    functions_ax.imshow(
        padded_pixels.transpose(0, 2, 1, 3).reshape(48, 80), cmap="coolwarm", aspect="auto"
    )
    functions_ax.set(title=f"{is_consistent.sum()} of the 256 functions fit", xticks=[], yticks=[])
    plt.show()
