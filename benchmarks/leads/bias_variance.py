"""The bias-variance panels with bqplot and with ``interact``. Every fit is precomputed."""

import ipywidgets
import numpy as np
from IPython.display import display
from numpy.polynomial import Polynomial

x, grid, degrees = np.linspace(0, 3, 20), np.linspace(0, 3, 100), np.arange(16)
y_true = np.sin(2 * grid)
samples = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.3, (30, 20))
predictions = np.array(
    [[Polynomial.fit(x, y, degree)(grid) for y in samples] for degree in degrees]
)
squared_bias, variance = ((predictions.mean(1) - y_true) ** 2).mean(1), predictions.var(1).mean(1)
cumulative_errors = np.cumsum([np.full(16, 0.09), squared_bias, variance], axis=0)
slider = ipywidgets.IntSlider(3, min=0, max=15)


def format_summary(degree):
    return f"Degree {degree}: bias² {squared_bias[degree]:.3f}, variance {variance[degree]:.3f}"


def display_with_bqplot():
    import bqplot.pyplot as plt

    figures = [plt.figure()]
    plt.plot(grid, y_true)
    plt.scatter(x, samples[0])
    sample_line = plt.plot(grid, predictions[3, 0])
    figures.append(plt.figure())
    refit_lines, mean_line = (
        plt.plot(grid, predictions[3], colors=["grey"]),
        plt.plot(grid, predictions[3].mean(0)),
    )
    figures.append(plt.figure())
    plt.plot(degrees, cumulative_errors)
    degree_line, summary = plt.plot([3, 3], [0, 0.6]), ipywidgets.HTML(format_summary(3))

    def update_plots(change):
        degree_predictions = predictions[change.new]
        sample_line.y, refit_lines.y, mean_line.y, degree_line.x = (
            degree_predictions[0],
            degree_predictions,
            degree_predictions.mean(0),
            [change.new] * 2,
        )
        summary.value = format_summary(change.new)

    slider.observe(update_plots, "value")
    display(ipywidgets.VBox([slider, summary, ipywidgets.HBox(figures[:2]), figures[2]]))


def display_with_interact():
    import matplotlib.pyplot as plt

    @ipywidgets.interact(degree=slider)
    def redraw(degree):
        _, (sample_ax, refits_ax, error_ax) = plt.subplots(1, 3, figsize=(10, 4))
        sample_ax.plot(grid, y_true, "--", x, samples[0], "o", grid, predictions[degree, 0])
        refits_ax.plot(grid, predictions[degree].T, color="grey", alpha=0.3)
        refits_ax.plot(grid, predictions[degree].mean(0))
        refits_ax.set_title(format_summary(degree))
        error_ax.plot(degrees, cumulative_errors.T)
        error_ax.axvline(degree)
        plt.show()
