"""Resample the scores, and plot the confusion matrix and the precision-recall and ROC curves."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn import metrics

WIDGET = "ho.ThresholdExplorer()"
TRAIT = "random_state"


def redraw(value):
    y = np.arange(100) < 30
    y_score = 1 / (
        1 + np.exp(0.85 - 1.5 * (np.random.default_rng(value).normal(size=100) + 1.5 * (y - 0.5)))
    )
    _, axes = plt.subplots(2, 2, figsize=(10, 6))
    axes[0, 0].scatter(y_score, y, c=y_score >= 0.5)
    axes[0, 0].axvline(0.5)
    axes[0, 0].set_title(f"Recall {metrics.recall_score(y, y_score >= 0.5):.0%}")
    metrics.ConfusionMatrixDisplay.from_predictions(
        y, y_score >= 0.5, ax=axes[0, 1], colorbar=False
    )
    metrics.PrecisionRecallDisplay.from_predictions(y, y_score, ax=axes[1, 0])
    metrics.RocCurveDisplay.from_predictions(y, y_score, ax=axes[1, 1])
    plt.show()
