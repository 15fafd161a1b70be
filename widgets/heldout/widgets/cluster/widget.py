"""The `ClusterExplorer` widget."""

from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, replace_traits
from ...scene import Scene
from .data import Dataset
from .model.state import ClusterResult, ClusterState, get_feature_space, get_plotted_columns
from .panels import build_scene


class ClusterExplorer(ClusterState, Explorer[ClusterResult]):
    """Step through k-means, and see how k, initialization and scaling determine the clusters.

    Examples
    --------
    >>> widget = ClusterExplorer(story="wine")
    >>> round(widget.result.adjusted_rand, 1)
    0.9
    >>> widget.scale = False
    >>> round(widget.result.adjusted_rand, 1)
    0.4
    """

    @classmethod
    def from_data(cls, X: Any, y: Any = None, **traits: Any) -> Self:
        """Cluster the rows of a numeric table.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_samples, n_features)
            The features, with no missing values.
        y : array-like of shape (n_samples,), optional
            Class labels, for ``reveal`` and the adjusted Rand index. k-means does not use them.

        Examples
        --------
        >>> X = [[0, 0], [0, 1], [9, 0], [9, 1]]
        >>> ClusterExplorer.from_data(X, n_clusters=2, scale=False).result.inertia
        1.0
        """
        call = ConstructorCall("from_data", ["X"] if y is None else ["X", "y"])
        return cls.with_data(Dataset.from_user_data(X, y), call, **traits)

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return each row's cluster (from 0), distance from its center, and plot coordinates.

        Examples
        --------
        >>> list(ClusterExplorer().table())
        ['cluster', 'distance', 'x', 'y']
        """
        state = replace_traits(self)
        result, space = state.result, get_feature_space(state)
        x, y = space.project(space.X_scaled, get_plotted_columns(state)).T
        return pd.DataFrame(
            {"cluster": result.labels, "distance": result.distances, "x": x, "y": y}
        )
