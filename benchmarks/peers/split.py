"""Reshuffle, and plot the partitions, the fold scores, and 20 repeats of four splitters."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn import model_selection
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from heldout import datasets

WIDGET = "ho.SplitVisualiser()"
TRAIT = "random_state"

dataset = datasets.walking(20, random_state=10)
X, y, person_ids = dataset.matrix, dataset["fell"], dataset["person"]
model = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
SPLITTER_CLASSES = [
    model_selection.KFold,
    model_selection.StratifiedKFold,
    model_selection.GroupKFold,
    model_selection.StratifiedGroupKFold,
]


def redraw(value):
    development_indices, test_indices = model_selection.train_test_split(
        np.arange(len(y)), test_size=0.2, random_state=value
    )
    folds = list(
        model_selection.KFold(5, shuffle=True, random_state=value).split(development_indices)
    )
    scores = model_selection.cross_val_score(
        model, X[development_indices], y[development_indices], cv=folds
    )
    _, axes = plt.subplot_mosaic("RR;FP", figsize=(10, 6))
    for y_offset, indices in enumerate(
        [test_indices, development_indices[folds[0][1]], development_indices[folds[0][0]]]
    ):
        axes["R"].scatter(indices // 5 + person_ids[indices], y_offset + indices % 5 / 7, s=20)
    for fold, (_, validation_indices) in enumerate(folds):
        axes["F"].barh(
            fold,
            [len(development_indices), len(validation_indices)],
            left=[0, fold * len(validation_indices)],
            color=["C0", "C1"],
        )
        axes["F"].text(len(y), fold, f"{scores[fold]:.2f}")
    for row, splitter_class in enumerate(SPLITTER_CLASSES):
        groups = person_ids[development_indices] if "Group" in splitter_class.__name__ else None
        splitters = [splitter_class(5, shuffle=True, random_state=seed) for seed in range(20)]
        mean_scores = [
            model_selection.cross_val_score(
                model, X[development_indices], y[development_indices], groups=groups, cv=splitter
            ).mean()
            for splitter in splitters
        ]
        axes["P"].scatter(mean_scores, [row] * 20, s=12)
    plt.show()
