"""Resample the households, fit five classifiers, and plot their scores beside a fixed rule's."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from heldout.datasets import outreach

WIDGET = "ho.RuleVsModel()"
TRAIT = "random_state"


def redraw(value):
    data = outreach(1050, random_state=value)
    X, y = np.c_[data["travel_minutes"], data["earlier_visits"]], data["uptake"]
    models = {
        "majority": DummyClassifier(),
        "logistic": LogisticRegression(),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier()),
        "tree": DecisionTreeClassifier(max_depth=3),
        "centroid": make_pipeline(StandardScaler(), NearestCentroid()),
    }
    is_correct = {name: model.fit(X[:50], y[:50]).predict(X) == y for name, model in models.items()}
    is_correct["written"] = (X[:, 0] <= 10) == y
    _, axes = plt.subplot_mosaic("ab;cc", figsize=(10, 6))
    minutes, visits = np.meshgrid(np.linspace(0, 47, 30), np.linspace(-0.6, 6.4, 24))
    probabilities = models["logistic"].predict_proba(np.c_[minutes.ravel(), visits.ravel()])[:, 1]
    axes["a"].axvspan(0, 10, alpha=0.1)
    axes["b"].contourf(minutes, visits, probabilities.reshape(minutes.shape), alpha=0.2)
    for name in "ab":
        axes[name].scatter(*X[:50].T, c=y[:50])
        axes[name].set(xlabel="Minutes to the clinic", ylabel="Earlier visits")
    test_scores = np.array([matches[50:].mean() for matches in is_correct.values()])
    axes["c"].errorbar(
        test_scores,
        list(is_correct),
        xerr=1.96 * np.sqrt(test_scores * (1 - test_scores) / 1000),
        fmt="o",
    )
    axes["c"].plot([matches[:50].mean() for matches in is_correct.values()], list(is_correct), "D")
    plt.show()
