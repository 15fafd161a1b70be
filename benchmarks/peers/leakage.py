"""Compare feature selection before and after the split, with scikit-learn and pyplot."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

WIDGET = "ho.LeakageLab()"
TRAIT = "random_state"


def redraw(value):
    rng = np.random.default_rng(value)
    X, y = rng.standard_normal((100, 5000)), rng.integers(0, 2, 100)
    X_new, y_new = rng.standard_normal((500, 5000), np.float32), rng.integers(0, 2, 500)
    leaky_selector = SelectKBest(k=20).fit(X, y)
    leaky_score = cross_val_score(LogisticRegression(), leaky_selector.transform(X), y).mean()
    model = make_pipeline(SelectKBest(k=20), LogisticRegression())
    pipeline_score = cross_val_score(model, X, y).mean()
    test_score = model.fit(X, y).score(X_new, y_new)

    train_indices, validation_indices = next(StratifiedKFold().split(X, y))
    train_selector = SelectKBest(k=20).fit(X[train_indices], y[train_indices])
    correlations = r_regression(X[train_indices], y[train_indices])
    train_correlations, validation_correlations = (
        abs(correlations),
        np.sign(correlations) * r_regression(X[validation_indices], y[validation_indices]),
    )
    _, (correlation_ax, accuracy_ax) = plt.subplots(1, 2, figsize=(10, 4), width_ratios=[2, 1])
    correlation_ax.scatter(train_correlations[::6], validation_correlations[::6], s=4, color="grey")
    for selector, score, name in [
        (leaky_selector, leaky_score, "Leaky"),
        (train_selector, pipeline_score, "Honest"),
    ]:
        correlation_ax.scatter(
            train_correlations[selector.get_support()],
            validation_correlations[selector.get_support()],
            label=name,
        )
        half_widths = [
            1.96 * np.sqrt(p * (1 - p) / n) for p, n in [(score, 100), (test_score, 500)]
        ]
        accuracy_ax.errorbar(
            ["Validation", "New data"], [score, test_score], half_widths, marker="o"
        )
    correlation_ax.set(
        xlabel="Correlation in training rows", ylabel="Correlation in validation rows"
    )
    correlation_ax.legend()
    accuracy_ax.axhline(max(y.mean(), 1 - y.mean()), linestyle="--", color="grey")
    accuracy_ax.set(ylabel="Accuracy", ylim=(0.3, 1))
    plt.show()
