"""k-means with a record of every step, and the adjusted Rand index."""

from dataclasses import dataclass

import numpy as np

from ....explorer import Steps
from ....stats.distances import compute_relative_distances
from ....validation import Array

MAX_ITERATIONS = 300
#: The convergence threshold on the centers' squared shift, relative to the mean feature variance.
TOLERANCE = 1e-4
N_INITIALIZATIONS = 10


@dataclass(frozen=True, eq=False)
class KMeansHistory:
    """The centers and the inertia at each step of one k-means run.

    Step 0 initializes the centers. An odd step assigns each row to its nearest center, and an
    even step moves each center to the mean of its rows. The last step is odd.

    Attributes
    ----------
    initial_indices : ndarray of shape (n_clusters,)
        The indices of the rows that are the initial centers.
    centers : ndarray of shape (n_iterations, n_clusters, n_features)
    inertia : ndarray of shape (last_step + 1,)
        The sum of squared distances from the rows to their centers, after each step. At step 0
        no row is assigned, and it is the total sum of squares.
    """

    initial_indices: Array
    centers: Array
    inertia: Array

    @property
    def last_step(self) -> int:
        return len(self.inertia) - 1

    @property
    def relative_inertia(self) -> Array:
        """The inertia after each step, as a fraction of the total sum of squares."""
        return self.inertia / (self.inertia[0] or 1)

    def get_centers(self, step: int) -> Array:
        """Return the centers after ``step``."""
        return self.centers[step // 2]

    def get_assignment_centers(self, step: int) -> Array:
        """Return the centers used by the last assignment at or before ``step`` (at least 1)."""
        return self.get_centers(step - 1)


def assign_clusters(X: Array, centers: Array) -> tuple[Array, Array]:
    """Return each row's nearest center and the squared distance to it. ``X`` must be centered."""
    distances = compute_relative_distances(X, centers)
    labels = distances.argmin(axis=1)
    squared_distances = distances[np.arange(len(X)), labels] + np.einsum("ij,ij->i", X, X)
    return labels, np.maximum(squared_distances, 0)


def iterate_kmeans(X: Array, initial_indices: Array) -> Steps[KMeansHistory]:
    """Run Lloyd's algorithm on centered ``X``. An empty cluster keeps its center."""
    total_sum_of_squares = float(np.vdot(X, X))
    center_history, inertia, has_converged = [X[initial_indices]], [total_sum_of_squares], False
    while True:
        centers = center_history[-1]
        labels, squared_distances = assign_clusters(X, centers)
        inertia.append(float(squared_distances.sum()))
        is_member = labels == np.arange(len(centers))[:, None]
        sizes = is_member.sum(axis=1)
        means = np.where(sizes[:, None], is_member @ X / np.maximum(sizes, 1)[:, None], centers)
        squared_shifts = ((means - centers) ** 2).sum(axis=1)
        if has_converged or not squared_shifts.any() or len(center_history) > MAX_ITERATIONS:
            return KMeansHistory(initial_indices, np.array(center_history), np.array(inertia))
        has_converged = squared_shifts.sum() <= TOLERANCE * total_sum_of_squares / X.size
        center_history.append(means)
        inertia.append(max(inertia[-1] - float(sizes @ squared_shifts), 0.0))
        # The number of iterations is unknown, so the progress approaches 1 asymptotically.
        yield len(center_history) / (len(center_history) + 10)


def run_kmeans(X: Array, initial_indices: Array) -> KMeansHistory:
    """Run `iterate_kmeans` to completion."""
    iterations = iterate_kmeans(X, initial_indices)
    try:
        while True:
            next(iterations)
    except StopIteration as stop:
        return stop.value


def find_best_run(X: Array, n_clusters: int, seed: int) -> KMeansHistory:
    """Return the k-means++ run with the lowest inertia; on a tie, the one with the most steps."""
    rng = np.random.default_rng(seed)
    runs = [
        run_kmeans(X, _sample_initial_rows(X, n_clusters, rng)) for _ in range(N_INITIALIZATIONS)
    ]
    min_inertia = min(run.inertia[-1] for run in runs)
    tied_runs = (run for run in runs if run.inertia[-1] <= min_inertia * (1 + 1e-9))
    return max(tied_runs, key=lambda run: run.last_step)


def compute_adjusted_rand_index(labels: Array, class_codes: Array) -> float:
    """Return the ARI of two zero-based labelings: 1 for equal partitions, about 0 by chance."""

    def count_pairs(sizes: Array | np.integer) -> int:
        return int(np.sum(sizes * (sizes - 1) // 2))

    n_clusters, n_classes = labels.max() + 1, int(class_codes.max()) + 1
    cell_counts = np.bincount(labels * n_classes + class_codes, minlength=n_clusters * n_classes)
    contingency = cell_counts.reshape(n_clusters, n_classes)
    shared_pairs, all_pairs = count_pairs(contingency), count_pairs(contingency.sum())
    cluster_pairs = count_pairs(contingency.sum(axis=1))
    class_pairs = count_pairs(contingency.sum(axis=0))
    numerator = 2 * (shared_pairs * all_pairs - cluster_pairs * class_pairs)
    denominator = (cluster_pairs + class_pairs) * all_pairs - 2 * cluster_pairs * class_pairs
    return numerator / denominator if denominator else 1.0


def _sample_initial_rows(X: Array, n_clusters: int, rng: np.random.Generator) -> Array:
    """Sample k-means++ row indices, weighted by squared distance to the nearest chosen center."""
    indices = [int(rng.integers(len(X)))]
    squared_distances = np.full(len(X), np.inf)
    for _ in range(n_clusters - 1):
        squared_distances = np.minimum(squared_distances, ((X - X[indices[-1]]) ** 2).sum(axis=1))
        total = squared_distances.sum()
        indices.append(int(rng.choice(len(X), p=squared_distances / total if total else None)))
    return np.array(indices)
