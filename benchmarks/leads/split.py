"""The fold panels with bqplot and with ``interact``. The fold scores are precomputed."""

import ipywidgets
import numpy as np
from IPython.display import display
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from heldout import datasets

data = datasets.walking()
X, y = data.matrix, data[data.target]
grid_x, grid_y = np.divmod(np.arange(len(y)), 20)
folds = list(KFold(5, shuffle=True, random_state=0).split(X))
scores = cross_val_score(KNeighborsClassifier(), X, y, cv=folds)
slider = ipywidgets.IntSlider(0, min=0, max=4)


def get_validation_mask(fold):
    return np.isin(np.arange(len(y)), folds[fold][1])


def display_with_bqplot():
    import bqplot.pyplot as plt

    figures = [plt.figure()]
    points = plt.scatter(grid_x, grid_y)
    figures.append(plt.figure())
    bars, summary = plt.bar(np.arange(5), scores), ipywidgets.HTML()

    def update_plots(_=None):
        points.colors = np.where(get_validation_mask(slider.value), "orange", "blue").tolist()
        bars.colors = ["orange" if fold == slider.value else "grey" for fold in range(5)]
        summary.value = f"Fold {slider.value + 1} scores {scores[slider.value]:.0%}"

    update_plots()
    slider.observe(update_plots, "value")
    display(ipywidgets.VBox([slider, summary, ipywidgets.HBox(figures)]))


def display_with_interact():
    import matplotlib.pyplot as plt

    @ipywidgets.interact(fold=slider)
    def redraw(fold):
        _, (rows_ax, scores_ax) = plt.subplots(1, 2, figsize=(10, 4))
        rows_ax.scatter(grid_x, grid_y, c=get_validation_mask(fold))
        scores_ax.bar(range(5), scores, color=["orange" if i == fold else "grey" for i in range(5)])
        scores_ax.set_title(f"Fold {fold + 1} scores {scores[fold]:.0%}")
        plt.show()
