"""The threshold panels with bqplot and with ``interact``. The curves are precomputed."""

import ipywidgets
import numpy as np
from IPython.display import display
from sklearn import metrics

y = np.arange(100) < 30
y_score = 1 / (
    1 + np.exp(0.85 - 1.5 * (np.random.default_rng(0).normal(size=100) + 1.5 * (y - 0.5)))
)
jittered_y = y + np.random.default_rng(1).uniform(-0.3, 0.3, 100)
precisions, recalls, _ = metrics.precision_recall_curve(y, y_score)
false_positive_rates, true_positive_rates, _ = metrics.roc_curve(y, y_score)
slider = ipywidgets.FloatSlider(0.5, min=0, max=1, step=0.02)


def compute_metrics(threshold):
    tn, fp, fn, tp = np.bincount(2 * y + (y_score >= threshold), minlength=4)
    recall, precision = tp / (tp + fn), tp / max(tp + fp, 1)
    text = f"TP {tp}, FP {fp}, FN {fn}, TN {tn}; recall {recall:.0%} at {threshold:.2f}"
    return recall, precision, fp / (fp + tn), text


def display_with_bqplot():
    import bqplot.pyplot as plt

    figures = [plt.figure()]
    points, threshold_line = plt.scatter(y_score, jittered_y), plt.plot([0.5, 0.5], [-0.5, 1.5])
    markers = []
    for curve in [(recalls, precisions), (false_positive_rates, true_positive_rates)]:
        figures.append(plt.figure())
        plt.plot(*curve)
        markers.append(plt.scatter([0.0], [0.0]))
    summary = ipywidgets.HTML()

    def update_plots(_=None):
        recall, precision, false_positive_rate, summary.value = compute_metrics(slider.value)
        points.opacities = np.where(y_score >= slider.value, 1, 0.3)
        threshold_line.x = [slider.value] * 2
        for marker, (marker_x, marker_y) in zip(
            markers, [(recall, precision), (false_positive_rate, recall)], strict=True
        ):
            with marker.hold_sync():
                marker.x, marker.y = [marker_x], [marker_y]

    update_plots()
    slider.observe(update_plots, "value")
    display(ipywidgets.VBox([slider, summary, figures[0], ipywidgets.HBox(figures[1:])]))


def display_with_interact():
    import matplotlib.pyplot as plt

    @ipywidgets.interact(threshold=slider)
    def redraw(threshold):
        recall, precision, false_positive_rate, text = compute_metrics(threshold)
        _, (scores_ax, precision_recall_ax, roc_ax) = plt.subplots(1, 3, figsize=(10, 4))
        scores_ax.scatter(y_score, jittered_y, c=y_score >= threshold)
        scores_ax.axvline(threshold)
        precision_recall_ax.plot(recalls, precisions, "-", recall, precision, "o")
        roc_ax.plot(
            false_positive_rates, true_positive_rates, "-", false_positive_rate, recall, "o"
        )
        precision_recall_ax.set_title(text)
        plt.show()
