"""Resample, and plot a reliability diagram, a histogram, and metrics against the logit scale."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

WIDGET = "ho.CalibrationExplorer()"
TRAIT = "random_state"


def redraw(value):
    y = np.arange(300) < 150
    log_odds = np.random.default_rng(value).standard_normal(300) + y - 0.5
    y_prob, bin_edges = expit(3 * log_odds), np.linspace(0, 1, 11)
    prob_true, prob_pred = calibration_curve(y, y_prob, n_bins=10)
    bin_counts, positive_counts = (
        np.histogram(y_prob, bin_edges)[0],
        np.histogram(y_prob[y], bin_edges)[0],
    )
    intervals = [
        binomtest(k, n).proportion_ci(method="wilson")
        for k, n in zip(positive_counts, bin_counts, strict=True)
        if n
    ]
    _, (reliability_ax, histogram_ax, metrics_ax) = plt.subplots(1, 3, figsize=(11, 4))
    reliability_ax.plot([0, 1], [0, 1], "--")
    reliability_ax.vlines(prob_pred, *np.transpose(intervals))
    reliability_ax.scatter(prob_pred, prob_true, s=bin_counts[bin_counts > 0])
    histogram_ax.hist([y_prob[y], y_prob[~y]], bin_edges, stacked=True)
    logit_scales = np.geomspace(0.25, 4, 16)
    for metric in (brier_score_loss, log_loss, roc_auc_score):
        scores = [metric(y, expit(scale * log_odds)) for scale in logit_scales]
        metrics_ax.semilogx(
            logit_scales, scores, label=f"{metric.__name__} {metric(y, y_prob):.3f}"
        )
    metrics_ax.legend()
    plt.show()
