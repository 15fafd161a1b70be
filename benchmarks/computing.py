"""Computation time, without a browser: ``python -m benchmarks.computing``."""

import timeit
import tracemalloc

import numpy as np
from benchmarks.report import print_heading, print_row
from numpy.polynomial import Polynomial
from sklearn import metrics

import heldout as ho
from heldout.stats import smoothers


def measure_milliseconds(function, repeat):
    return 1000 * np.median(timeit.repeat(function, number=1, repeat=repeat))


def measure_peak_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def benchmark_first_scene(row_count, prevalence, is_weighted=False):
    rng = np.random.default_rng(row_count)
    y = (rng.random(row_count) < prevalence).astype(int)
    y_score = 1 / (1 + np.exp(1 - 1.5 * y - rng.normal(size=row_count)))
    sample_weight = rng.uniform(0.5, 2, row_count) if is_weighted else None

    def run_heldout():
        widget = ho.ThresholdExplorer.from_predictions(y, y_score, sample_weight=sample_weight)
        state = widget.get_state()
        widget.close()
        return sum(len(state[name]) for name in ("_picture", "_esm", "_css"))

    def run_reference():
        area_metrics = metrics.roc_auc_score, metrics.average_precision_score
        for metric in (metrics.roc_curve, metrics.precision_recall_curve, *area_metrics):
            metric(y, y_score, sample_weight=sample_weight)

    noun = "weighted rows" if is_weighted else "rows"
    label = f"`from_predictions`, {row_count:,} {noun}, {prevalence:.0%} positive"
    target = 15 if row_count >= 10**6 and not is_weighted else 2
    print_row(
        f"{label} (sends {run_heldout() // 1000} kB)",
        measure_milliseconds(run_heldout, 5),
        measure_milliseconds(run_reference, 3 if row_count < 10**7 else 1),
        target,
    )
    if row_count >= 10**6 and not is_weighted:
        print_row(
            "… peak memory",
            measure_peak_megabytes(run_heldout),
            measure_peak_megabytes(run_reference),
            1,
            "MB",
        )


def benchmark_polynomial_refits():
    x, grid, degrees = np.linspace(0, 3, 20), np.linspace(0, 3, 200), range(1, 13)
    samples = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.3, (200, 20))

    def run_heldout():
        return smoothers.predict_polynomial(x, samples, grid, degrees)

    def run_reference():
        return np.array(
            [[Polynomial.fit(x, y, degree)(grid) for y in samples] for degree in degrees]
        )

    assert np.allclose(run_heldout(), run_reference())
    print_row(
        "Refits, 200 samples × 12 degrees",
        measure_milliseconds(run_heldout, 15),
        measure_milliseconds(run_reference, 5),
        20,
    )


if __name__ == "__main__":
    print_heading("Against scikit-learn and NumPy")
    for row_count, prevalence in [
        (1000, 0.3),
        (10**5, 0.3),
        (10**6, 0.05),
        (10**6, 0.5),
        (10**7, 0.05),
        (10**7, 0.5),
    ]:
        benchmark_first_scene(row_count, prevalence)
    benchmark_first_scene(10**6, 0.3, is_weighted=True)
    benchmark_polynomial_refits()
