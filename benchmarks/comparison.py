"""`ModelComparison` against a paired bootstrap: ``python -m benchmarks.comparison``.

Heldout's time runs from the arrays to the first scene. The peer is ``scipy.stats.bootstrap`` over
scikit-learn's metric, with the percentile method and one resample in memory at a time. Only
`TIMED_RESAMPLES` are run, and their CPU time is scaled to `RESAMPLES`; SciPy's default is 9,999.
"""

import time
import tracemalloc
from functools import partial

import numpy as np
from benchmarks.report import print_heading, print_row
from scipy import stats
from sklearn import metrics

import heldout as ho
from heldout.stats.metrics import METRICS

ROW_COUNT = 100_000
RESAMPLES = 1_000
TIMED_RESAMPLES = 20
#: Maps each metric to its scikit-learn function and its target ratio of CPU times.
PEERS = {
    "roc_auc": (metrics.roc_auc_score, 50),
    "accuracy": (metrics.accuracy_score, 50),
    "balanced_accuracy": (metrics.balanced_accuracy_score, 10),
    "average_precision": (metrics.average_precision_score, 10),
    "brier": (metrics.brier_score_loss, 10),
    "mae": (metrics.mean_absolute_error, 10),
    "rmse": (metrics.root_mean_squared_error, 10),
    "r2": (metrics.r2_score, 10),
}


def make_test_set(scoring):
    """Return `y_true` and the predictions of two models."""
    rng = np.random.default_rng(0)
    target = rng.normal(size=ROW_COUNT)
    values = target + rng.normal(0, [[0.8], [0.82]], (2, ROW_COUNT))
    match METRICS[scoring].input_kind:
        case "value":
            return target, *values
        case "class":
            return (target > 0.5).astype(int), *(values > 0.5).astype(int)
        case _:
            return (target > 0.5).astype(int), *1 / (1 + np.exp(1 - 2 * values))


def run_heldout(scoring, y_true, first, second):
    predictions = {"first": first, "second": second}
    ho.ModelComparison.from_predictions(y_true, predictions, scoring=scoring).close()


def run_bootstrap(metric, *arrays):
    stats.bootstrap(
        arrays,
        lambda y_true, first, second: metric(y_true, first) - metric(y_true, second),
        n_resamples=TIMED_RESAMPLES,
        batch=1,
        paired=True,
        vectorized=False,
        method="percentile",
        rng=0,
    )


def measure_cpu_ms(function):
    start = time.process_time()
    function()
    return 1_000 * (time.process_time() - start)


def measure_peak_mb(function):
    tracemalloc.start()
    function()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes / 1e6


def main():
    print_heading(f"A paired comparison on {ROW_COUNT:,} rows, against {RESAMPLES:,} resamples")
    for scoring, (metric, target) in PEERS.items():
        arrays = make_test_set(scoring)
        functions = partial(run_heldout, scoring, *arrays), partial(run_bootstrap, metric, *arrays)
        heldout_ms, peer_ms = (min(measure_cpu_ms(f) for _ in range(3)) for f in functions)
        print_row(f"`{scoring}`", heldout_ms, peer_ms * RESAMPLES / TIMED_RESAMPLES, target)
        print_row(f"`{scoring}`, peak memory", *map(measure_peak_mb, functions), unit="MB")


if __name__ == "__main__":
    main()
