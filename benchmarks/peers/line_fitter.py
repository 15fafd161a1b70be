"""Resample the data, and plot the regression line, its loss surface and its residuals."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn import metrics
from sklearn.linear_model import LinearRegression

WIDGET = "ho.LineFitter()"
TRAIT = "random_state"


def redraw(value):
    rng = np.random.default_rng(value)
    x = rng.uniform(0, 10, 24)
    y = 0.5 + 0.1 * x + rng.normal(0, 0.1, 24)
    model, y_pred = LinearRegression().fit(x[:, None], y), 0.8 + 0.03 * x
    descent_path = [np.array([0.03, 0.8])]
    for _ in range(100):
        error = descent_path[-1][0] * x + descent_path[-1][1] - y
        descent_path.append(descent_path[-1] - 0.5 * np.array([error @ x / (x @ x), error.mean()]))
    slopes, intercepts = np.meshgrid(np.linspace(-0.05, 0.25, 50), np.linspace(-0.5, 1.5, 50))
    _, ((fit_ax, loss_ax), (prediction_ax, residual_ax)) = plt.subplots(2, 2, figsize=(10, 6))
    fit_ax.bar(x, y - y_pred, 5 * (y_pred - y), y_pred, align="edge", alpha=0.2)
    fit_ax.plot(x, y, "o", x, y_pred)
    fit_ax.set_title(f"R² {metrics.r2_score(y, y_pred):.2f}")
    loss_ax.contourf(
        slopes, intercepts, ((slopes[..., None] * x + intercepts[..., None] - y) ** 2).mean(axis=2)
    )
    loss_ax.plot(*np.transpose(descent_path), "--", model.coef_, model.intercept_, "x")
    prediction_ax.plot(y_pred, y, "o", y, y)
    residual_ax.scatter(y_pred, y - y_pred)
    plt.show()
