"""Refit k-means from a new seed, and plot its iterations and its inertia against k."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from heldout.widgets.cluster.data import simulate_shoppers

WIDGET = "ho.ClusterExplorer()"
TRAIT = "random_state"
X_scaled = scale(simulate_shoppers(0).X)


def redraw(value):
    models_by_k = [KMeans(k, n_init=10, random_state=value).fit(X_scaled) for k in range(1, 11)]
    selected_model = models_by_k[2]
    models_by_iteration = [
        KMeans(3, max_iter=n, random_state=value).fit(X_scaled) for n in range(1, 6)
    ]
    _, axes = plt.subplot_mosaic("aab;aac;aad", figsize=(10, 6))
    x, y = np.meshgrid(*np.linspace(X_scaled.min(axis=0), X_scaled.max(axis=0), 48).T)
    axes["a"].contourf(
        x, y, selected_model.predict(np.c_[x.ravel(), y.ravel()]).reshape(x.shape), alpha=0.1
    )
    axes["a"].scatter(*X_scaled.T, c=selected_model.labels_)
    for centroid_path in np.array(
        [model.cluster_centers_ for model in models_by_iteration]
    ).transpose(1, 2, 0):
        axes["a"].plot(*centroid_path, "k.--")
    axes["a"].set(xlabel="Pounds a visit", ylabel="Visits a month")
    axes["b"].plot([model.inertia_ / X_scaled.size for model in models_by_iteration], "o-")
    axes["c"].plot(range(1, 11), [model.inertia_ / X_scaled.size for model in models_by_k], "o-")
    axes["d"].barh(["Pounds a visit", "Visits a month"], X_scaled.var(axis=0) / 2)
    plt.show()
