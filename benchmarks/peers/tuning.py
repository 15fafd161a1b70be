"""Resample, and plot validation curves for a decision tree, k-NN and logistic regression."""

import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from heldout import datasets

WIDGET = "ho.TuningExplorer()"
TRAIT = "random_state"

KNN = make_pipeline(StandardScaler(), KNeighborsClassifier())
PARAMETER_GRIDS = [
    (DecisionTreeClassifier(random_state=0), "max_depth", range(1, 13)),
    (KNN, "kneighborsclassifier__n_neighbors", [301, 151, 75, 35, 17, 9, 5, 3, 1]),
    (make_pipeline(StandardScaler(), LogisticRegression()), "logisticregression__alpha", [1]),
]


def redraw(value):
    data = datasets.outreach(600, random_state=value)
    X, y = data.matrix, data["uptake"]
    X, _, y, _ = train_test_split(X, y, test_size=0.2, stratify=y, random_state=value)
    cv = StratifiedKFold(5, shuffle=True, random_state=value)
    _, axes = plt.subplots(1, 3, figsize=(10, 4), sharey=True, width_ratios=[12, 9, 2])
    for ax, (model, param_name, param_range) in zip(axes, PARAMETER_GRIDS, strict=True):
        train_scores, validation_scores = validation_curve(
            model, X, y, param_name=param_name, param_range=param_range, cv=cv
        )
        x, mean, std = (
            list(map(str, param_range)),
            validation_scores.mean(axis=1),
            validation_scores.std(axis=1, ddof=1),
        )
        ax.plot(x, train_scores.mean(axis=1), "o-", x, mean, "o-")
        ax.plot(x, validation_scores, ".", color="C1")
        ax.fill_between(x, mean - std, mean + std, color="C1", alpha=0.2)
        ax.axhline(max(y.mean(), 1 - y.mean()), linestyle="--", color="grey")
    plt.show()
