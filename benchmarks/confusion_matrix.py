"""Time to the first scene, against scikit-learn: ``python -m benchmarks.confusion_matrix``."""

import time
import tracemalloc

import numpy as np
import pandas as pd
from benchmarks.report import print_heading, print_row
from sklearn.metrics import classification_report, confusion_matrix

import heldout as ho

ROW_COUNT = 1_000_000
REPEAT_COUNT = 3


def simulate_labels(class_count):
    rng = np.random.default_rng(0)
    y_true, guesses = rng.integers(class_count, size=(2, ROW_COUNT))
    return y_true, np.where(rng.random(ROW_COUNT) < 0.8, y_true, guesses)


def iterate_cases():
    """Yield a label, ``y_true``, ``y_pred`` and ``sample_weight``."""
    for class_count in (2, 10, 100):
        yield f"{class_count} integer classes", *simulate_labels(class_count), None
    columns = simulate_labels(10)
    yield "10 integer classes, weighted", *columns, np.random.default_rng(1).random(ROW_COUNT)
    names = np.array([f"class {code}" for code in range(10)])
    yield "10 string classes, NumPy", *(names[codes] for codes in columns), None
    yield "10 string classes, pandas", *(pd.Series(names[codes]) for codes in columns), None


def run_heldout(y_true, y_pred, weights):
    widget = ho.ConfusionMatrixExplorer.from_predictions(y_true, y_pred, sample_weight=weights)
    widget.get_state()  # includes the serialized scene
    widget.close()


def run_scikit_learn(y_true, y_pred, weights):
    confusion_matrix(y_true, y_pred, sample_weight=weights)
    classification_report(y_true, y_pred, sample_weight=weights)


def measure_cpu_ms(function, arguments):
    """Return the minimum CPU ms of `REPEAT_COUNT` calls, or of one call that takes over 2 s."""
    durations = []
    while len(durations) < REPEAT_COUNT and sum(durations[:1]) < 2:
        start = time.process_time()
        function(*arguments)
        durations.append(time.process_time() - start)
    return 1000 * min(durations)


def measure_peak_mb(function, arguments):
    tracemalloc.start()
    function(*arguments)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 1e6


def main():
    functions = run_heldout, run_scikit_learn
    for function in functions:
        function([0, 1], [0, 1], None)  # imports the modules
    print_heading(f"{ROW_COUNT:,} rows, against `confusion_matrix` plus `classification_report`")
    for label, *arguments in iterate_cases():
        print_row(label, *(measure_cpu_ms(function, arguments) for function in functions), 2)
        peaks = [measure_peak_mb(function, arguments) for function in functions]
        print_row(f"{label}: peak memory", *peaks, unit="MB")


if __name__ == "__main__":
    main()
