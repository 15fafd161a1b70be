"""Draw a test set, and plot two accuracies, their paired difference and the ROC curves."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from sklearn import metrics

WIDGET = "ho.ModelComparison()"
TRAIT = "random_state"


def redraw(value):
    rng = np.random.default_rng(value)
    y = rng.random(200) < 0.5
    noise = 0.95 * rng.normal(size=200) + 0.32 * rng.normal(size=(2, 200))
    margins = np.outer([1.04, 0.84], np.where(y, 1, -1)) + noise
    correct = ((margins > 0) == y).astype(int)
    differences = correct[0] - correct[1]
    _, axes = plt.subplots(2, 3, figsize=(10, 6))
    axes[0, 0].hist(rng.choice(differences, (4_000, 200)).mean(axis=1))
    axes[0, 0].plot(stats.ttest_rel(*correct).confidence_interval(), [0, 0])
    for index in range(2):
        axes[0, 1].hist(rng.binomial(200, correct[index].mean(), 4_000) / 200, alpha=0.3)
        axes[0, 1].plot(stats.binomtest(correct[index].sum(), 200).proportion_ci(), [index] * 2)
        metrics.RocCurveDisplay.from_predictions(y, margins[index], ax=axes[1, 2])
    axes[0, 2].remove()
    axes[1, 0].plot(differences.cumsum() / np.arange(1, 201))
    axes[1, 1].barh(["A", "B"], [(differences > 0).sum(), (differences < 0).sum()])
    plt.show()
