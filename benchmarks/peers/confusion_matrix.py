"""Split the digits again, refit, and plot the matrix, the class rates and eight errors."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn import datasets, metrics
from sklearn.linear_model import LogisticRegression

WIDGET = "ho.ConfusionMatrixExplorer()"
TRAIT = "random_state"
X, y = datasets.load_digits(return_X_y=True)


def redraw(value):
    rows = np.random.default_rng(value).permutation(len(y))
    train, test = rows[:100], rows[900:]
    y_pred = LogisticRegression(alpha=0.1).fit(X[train] / 16, y[train]).predict(X[test] / 16)
    _, axes = plt.subplot_mosaic("ab;cc", figsize=(10, 6), height_ratios=[4, 1])
    metrics.ConfusionMatrixDisplay.from_predictions(y[test], y_pred, ax=axes["a"], colorbar=False)
    precision, recall, *_ = metrics.precision_recall_fscore_support(y[test], y_pred, average=None)
    axes["b"].plot(recall, range(10), "o", precision, range(10), "s")
    axes["c"].imshow(np.hstack(X[test][y_pred != y[test]][:8].reshape(-1, 8, 8)), cmap="gray_r")
    plt.show()
