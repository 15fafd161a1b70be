"""The dataset of each leakage scenario."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
lazy from sklearn.model_selection import train_test_split

from ... import datasets
from ...validation import Array

#: The week in which each feature of a student is recorded.
FEATURE_WEEKS = {
    "age": 0,
    "support": 5,
    "stress": 10,
    "grade": 15,
    "adviser_meetings": 25,
    "grade_2": 30,
}
CUSTOMER_COUNT = 240
RECORDING_COUNT = 50
RECORDING_SECONDS = 60
WINDOW_SECONDS = 20
SENSOR_COUNT = 10


@dataclass(frozen=True)
class LeakageDataset:
    """The rows that are cross-validated, and new rows from the same distribution."""

    X: Array
    y: Array
    X_new: Array
    y_new: Array


@dataclass(frozen=True)
class CustomerDataset(LeakageDataset):
    """Customers whose only feature is a postcode. ``postcode_order`` sorts the rows by it."""

    postcode_order: Array


@dataclass(frozen=True)
class WindowDataset(LeakageDataset):
    """One row of sensor means for each window, ordered by recording and then by time.

    Attributes
    ----------
    signals : ndarray of shape (RECORDING_COUNT, RECORDING_SECONDS, SENSOR_COUNT)
    stride : int
        The number of seconds between the starts of consecutive windows.
    window_starts : ndarray
        The first second of each window, which is the same in every recording.
    recording_indices : ndarray
        The recording of each row.
    """

    signals: Array
    stride: int
    window_starts: Array
    recording_indices: Array

    def compute_coverage(self, rows: Array) -> Array:
        """Return a (recording, second) mask of the seconds covered by the windows in ``rows``."""
        is_covered = np.zeros((RECORDING_COUNT, RECORDING_SECONDS), bool)
        is_covered[self._get_window_indices(rows)] = True
        return is_covered

    def compute_shared_fraction(self, train: Array, validation: Array) -> float:
        """Return the fraction of the validation windows' seconds that training windows cover."""
        return float(self.compute_coverage(train)[self._get_window_indices(validation)].mean())

    def _get_window_indices(self, rows: Array) -> tuple[Array, Array]:
        starts = self.window_starts[rows % len(self.window_starts), None]
        return self.recording_indices[rows, None], starts + np.arange(WINDOW_SECONDS)


def simulate_noise(random_state: int) -> LeakageDataset:
    """Return 100 rows of 5,000 Gaussian features, with labels that are independent of them."""
    rng = np.random.default_rng(random_state)
    X, y = rng.standard_normal((100, 5000)), rng.integers(0, 2, 100)
    X_new, y_new = rng.standard_normal((500, 5000), np.float32), rng.integers(0, 2, 500)
    return LeakageDataset(X, y, X_new, y_new)


def simulate_students(random_state: int) -> LeakageDataset:
    """Return 600 students, with the features in `FEATURE_WEEKS`."""
    rng = np.random.default_rng(random_state)
    (X, y), (X_new, y_new) = (
        (np.column_stack([sample[name] for name in FEATURE_WEEKS]).astype(float), sample["at_risk"])
        for sample in (datasets.students(size, random_state=rng) for size in (600, 2000))
    )
    return LeakageDataset(X, y, X_new, y_new)


def count_available_features(week: int) -> int:
    """Return the number of student features that are recorded by the end of ``week``."""
    return sum(recorded_week <= week for recorded_week in FEATURE_WEEKS.values())


def simulate_customers(per_postcode: int, random_state: int) -> CustomerDataset:
    """Return customers, ``per_postcode`` in each postcode. Churn rates vary between postcodes."""
    rng = np.random.default_rng(random_state)
    churn_rates = rng.beta(4, 4, CUSTOMER_COUNT)
    ranks = rng.permutation(CUSTOMER_COUNT)
    postcodes = ranks // per_postcode
    y = (rng.random(CUSTOMER_COUNT)[ranks] < churn_rates[postcodes]).astype(int)
    new_postcodes = rng.choice(postcodes, 2000)
    y_new = (rng.random(2000) < churn_rates[new_postcodes]).astype(int)
    return CustomerDataset(postcodes[:, None], y, new_postcodes[:, None], y_new, ranks.argsort())


def split_breast_cancer(random_state: int) -> LeakageDataset:
    """Return the breast-cancer data, with a stratified quarter held out as the new rows."""
    dataset = datasets.breast_cancer()
    X, X_new, y, y_new = train_test_split(
        dataset.matrix, dataset["benign"], stratify=dataset["benign"], random_state=random_state
    )
    return LeakageDataset(X, y, X_new, y_new)


def simulate_windows(overlap: float, random_state: int) -> WindowDataset:
    """Return windows of machine recordings. Consecutive windows share the fraction ``overlap``."""
    rng = np.random.default_rng(random_state)
    stride = max(1, round(WINDOW_SECONDS * (1 - overlap)))
    window_starts = np.arange(0, RECORDING_SECONDS - WINDOW_SECONDS + 1, stride)
    signals, labels = _simulate_recordings(RECORDING_COUNT, RECORDING_SECONDS, rng)
    new_signals, y_new = _simulate_recordings(500, WINDOW_SECONDS, rng)
    windows = sliding_window_view(signals, WINDOW_SECONDS, axis=1)[:, window_starts]
    recording_indices = np.arange(RECORDING_COUNT).repeat(len(window_starts))
    return WindowDataset(
        X=windows.mean(axis=-1).reshape(-1, SENSOR_COUNT),
        y=labels[recording_indices],
        X_new=new_signals.mean(axis=1),
        y_new=y_new,
        signals=signals,
        stride=stride,
        window_starts=window_starts,
        recording_indices=recording_indices,
    )


def _simulate_recordings(
    recording_count: int, seconds: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return signals and labels. A signal is white noise plus a small offset for class 1.

    There is no per-recording effect, so windows are correlated only through shared seconds.
    """
    labels = np.arange(recording_count) % 2
    noise = rng.standard_normal((recording_count, seconds, SENSOR_COUNT))
    return noise + 0.08 * labels[:, None, None], labels


def simulate_depot(random_state: int) -> LeakageDataset:
    """Return 200 days of confirmed (``X``) and total (``y``) parcels, and the next 1,000 days."""
    dataset = datasets.depot(1200, random_state=random_state)
    X, X_new = np.split(dataset["confirmed"][:, None], [200])
    y, y_new = np.split(dataset["total"], [200])
    return LeakageDataset(X, y, X_new, y_new)
