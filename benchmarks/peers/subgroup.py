"""Resample, and plot each group's predicted probabilities and six metrics by group."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, roc_auc_score

WIDGET = "ho.SubgroupAudit()"
TRAIT = "random_state"


def redraw(value):
    rng = np.random.default_rng(value)
    _, axes = plt.subplot_mosaic("AAAAAA;abcdef", figsize=(11, 7))
    for group_index, base_rate in enumerate((0.2, 0.5)):
        y = np.arange(120) < 120 * base_rate
        y_prob = expit(logit(base_rate) + 1.19 * (rng.standard_normal(120) + 1.19 * (y - 0.5)))
        axes["A"].scatter(y_prob, group_index + (y - 0.5) * rng.uniform(0.1, 0.8, 120), c=y)
        tn, fp, fn, tp = confusion_matrix(y, y_prob >= 0.5).ravel()
        rates = [(tp + fn, 120), (tp, tp + fn), (fp, fp + tn), (tp, max(tp + fp, 1))]
        for name, (numerator, denominator) in zip("abcd", rates, strict=True):
            axes[name].hlines(
                group_index, *binomtest(numerator, denominator).proportion_ci(method="wilson")
            )
            axes[name].plot(numerator / denominator, group_index, "o")
        axes["e"].plot(roc_auc_score(y, y_prob), group_index, "o")
        axes["f"].plot(y_prob.mean() - y.mean(), group_index, "o")
    axes["A"].axvline(0.5)
    titles = ["Base rate", "Recall", "False-positive rate", "Precision", "AUC", "Calibration"]
    for name, title in zip("abcdef", titles, strict=True):
        axes[name].set(title=title, yticks=[0, 1])
    plt.show()
