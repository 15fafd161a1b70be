"""The traits of `ClusterExplorer`, its result, and the cached computations."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ....explorer import Choice, ExplorerState, Flag, Numbers, Seed, Steps, Whole, cached, slow
from ....validation import Array
from ....validation.matrix import MAX_COLUMNS
from ..data import SCENARIO_TITLES, Dataset, load_scenario
from .feature_space import FeatureSpace
from .kmeans import (
    KMeansHistory,
    assign_clusters,
    compute_adjusted_rand_index,
    find_best_run,
    iterate_kmeans,
)

MAX_CLUSTERS = 10
#: An upper bound on any run's step count, so ``step=MAX_STEP`` selects the last step.
MAX_STEP = 999
N_OUTLIERS = 3


@dataclass(frozen=True, eq=False)
class ClusterResult:
    """The clustering after one step. At step 0 the labels are -1 and the metrics are NaN.

    Attributes
    ----------
    centres : ndarray of shape (n_clusters, n_features)
        The cluster centers, in the features' original units.
    distances : ndarray
        The distance from each row to its center, after scaling.
    spread_left : float
        The inertia as a fraction of the total sum of squares.
    unusual : ndarray
        The indices of the rows with the largest distances, in decreasing order of distance.
    adjusted_rand : float
        The adjusted Rand index of the labels and the classes; NaN without classes.
    """

    step: int
    n_steps: int
    labels: Array
    centres: Array
    distances: Array
    inertia: float
    spread_left: float
    unusual: Array
    adjusted_rand: float


class ClusterState(ExplorerState[ClusterResult]):
    lead = "step"
    blocks = ("map", "charts", "steps", "elbow", "columns")

    step = Whole(
        MAX_STEP,
        0,
        MAX_STEP,
        help="The step of k-means: 0 initializes the centers, odd steps assign the rows, and even "
        "steps move the centers. A value past the last step shows the last step.",
    )
    n_clusters = Whole(3, 1, MAX_CLUSTERS, help="The number of clusters, k.")
    scale = Flag(True, help="Whether to standardize the features before measuring distances.")
    starts = Numbers(
        most=MAX_CLUSTERS,
        help="The indices of the rows that are the initial centers. If it is empty, the best of "
        "ten k-means++ initializations is used.",
    )
    view = Choice(
        ["columns", "components"],
        help='The axes of the scatter plot: "columns" for x_column and y_column, or "components" '
        "for the first two principal components.",
    )
    x_column = Whole(0, 0, MAX_COLUMNS, help="The index of the feature on the x-axis.")
    y_column = Whole(1, 0, MAX_COLUMNS, help="The index of the feature on the y-axis.")
    unusual = Flag(False, help="Whether to mark the three rows furthest from their centers.")
    reveal = Flag(False, help="Whether to color the rows by their true class.")
    story = Choice(
        SCENARIO_TITLES,
        help='The built-in dataset: "shoppers", "wine" or "iris".',
        scenario_only=True,
    )
    random_state = Seed(help="The seed of the k-means++ initializations.")

    def settle(self, changed: Collection[str]) -> None:
        changed = set(changed)
        dataset = get_dataset(self)
        n_rows, n_features = dataset.X.shape
        if self.is_initializing or "story" in changed:
            has_chosen_columns = "x_column" in changed or "y_column" in changed
            self.set_defaults(
                view="components" if n_features > 2 and not has_chosen_columns else "columns",
                x_column=0,
                y_column=min(1, n_features - 1),
                n_clusters=min(self.n_clusters, n_rows),
            )
        if "starts" in changed and self.starts:
            self.set_defaults(n_clusters=len(self.starts))
        if changed & {"story", "n_clusters", "random_state"}:
            self.set_defaults(starts=())
        if changed & {"story", "scale", "n_clusters", "random_state"}:
            self.set_defaults(step=MAX_STEP if self.step else 0)
        _validate_traits(self, dataset)

    def compute(self) -> ClusterResult:
        history, space = fit_kmeans(self), get_feature_space(self)
        step = min(self.step, history.last_step)
        labels, distances, outlier_indices = get_assignment(self, step)
        classes = get_dataset(self).classes
        return ClusterResult(
            step=step,
            n_steps=history.last_step,
            labels=labels,
            centres=space.inverse_transform(history.get_centers(step)),
            distances=distances,
            inertia=float(history.inertia[step]) if step else math.nan,
            spread_left=float(history.relative_inertia[step]) if step else math.nan,
            unusual=outlier_indices,
            adjusted_rand=(
                compute_adjusted_rand_index(labels, classes.codes) if step and classes else math.nan
            ),
        )


def _validate_traits(state: ClusterState, dataset: Dataset) -> None:
    """Raise ValueError if a trait is inconsistent with ``dataset``."""
    n_rows, n_features = dataset.X.shape
    if max(state.x_column, state.y_column) >= n_features:
        raise ValueError(
            f"x_column and y_column must be column indices from 0 to {n_features - 1}, "
            f"not {state.x_column} and {state.y_column}."
        )
    if state.n_clusters > n_rows:
        raise ValueError(
            f"n_clusters must be at most the number of rows in X, {n_rows}, not {state.n_clusters}."
        )
    are_row_indices = all(isinstance(index, int) and 0 <= index < n_rows for index in state.starts)
    if len(state.starts) not in (0, state.n_clusters) or not are_row_indices:
        raise ValueError(
            f"starts must have one row index per cluster (n_clusters={state.n_clusters}), "
            f"each from 0 to {n_rows - 1:,}, not {list(state.starts)}."
        )
    if state.reveal and dataset.classes is None:
        raise ValueError("reveal=True requires class labels. Pass y to from_data.")


@cached()
def get_dataset(state: ClusterState) -> Dataset:
    return state._data or load_scenario(state.story)


@cached(keep=2)
def get_feature_space(state: ClusterState) -> FeatureSpace:
    return FeatureSpace(get_dataset(state).X, standardize=state.scale)


def get_plotted_columns(state: ClusterState) -> tuple[int, int] | None:
    """Return the indices of the plotted features, or None for the principal components."""
    return (state.x_column, state.y_column) if state.view == "columns" else None


@cached(keep=4 * MAX_CLUSTERS)
def get_best_run(state: ClusterState, n_clusters: int) -> KMeansHistory:
    """Return the lowest-inertia k-means++ run on the rows in ``search_indices``."""
    X = get_feature_space(state).X_scaled[get_dataset(state).search_indices]
    return find_best_run(X - X.mean(axis=0), n_clusters, state.random_state)


@slow("Clustering")
def fit_kmeans(state: ClusterState) -> Steps[KMeansHistory]:
    """Run k-means on all rows, from ``starts`` or else from the best initialization."""
    if state.starts:
        initial_indices = np.array(state.starts)
    else:
        best_run = get_best_run(state, state.n_clusters)
        initial_indices = get_dataset(state).search_indices[best_run.initial_indices]
    return (yield from iterate_kmeans(get_feature_space(state).X_scaled, initial_indices))


@slow("Trying each k")
def compute_elbow_curve(state: ClusterState) -> Steps[Array]:
    """Return the lowest relative inertia for each number of clusters, from 1."""
    relative_inertia = []
    for n_clusters in range(1, min(MAX_CLUSTERS, len(get_dataset(state).X)) + 1):
        relative_inertia.append(get_best_run(state, n_clusters).relative_inertia[-1])
        yield n_clusters / MAX_CLUSTERS
    return np.array(relative_inertia)


@cached(keep=2)
def get_assignment(state: ClusterState, step: int) -> tuple[Array, Array, Array]:
    """Return each row's label and distance after ``step``, and the indices of the outliers."""
    X = get_feature_space(state).X_scaled
    if step == 0:
        return np.full(len(X), -1), np.full(len(X), math.nan), np.empty(0, int)
    history = fit_kmeans(state)
    labels, _ = assign_clusters(X, history.get_assignment_centers(step))
    offsets = history.get_centers(step)[labels]
    offsets -= X
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    outliers = np.argpartition(-distances, min(N_OUTLIERS, len(X) - 1))[:N_OUTLIERS]
    outliers = outliers[np.argsort(-distances[outliers], kind="stable")]
    return labels, distances, outliers[distances[outliers] > 0]
