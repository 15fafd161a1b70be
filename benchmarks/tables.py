"""Reading a table and comparing models: ``python -m benchmarks.tables [ROWS ...]``.

Times are CPU times. Reading is compared with `detect_encoding` plus `pandas.read_csv`.
Models are fitted on one core.
Memory is the peak increase in the resident set size (RSS) of a new process.
"""

import multiprocessing
import sys
import tempfile
import threading
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from benchmarks.report import print_heading, print_row
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from heldout import read_table
from heldout.io.encoding import detect_encoding
from heldout.workbench.core import models, resource_limits
from heldout.workbench.core.partition import encode_target
from heldout.workbench.core.preprocessing import FeatureSet
from heldout.workbench.core.project import Project
from heldout.workbench.core.table import Table

ROW_COUNTS = [5_000, 50_000, 500_000]


def make_customers(row_count):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({f"x{index}": rng.normal(size=row_count).round(3) for index in range(3)})
    table["age"] = rng.integers(18, 90, row_count)
    table["region"] = rng.choice(["north", "south", "east", "west"], row_count)
    table["plan"] = rng.choice(["basic", "plus", "family"], row_count)
    log_odds = table["x0"] - table["x1"] ** 2 + (table["plan"] == "plus")
    table["left"] = np.where(rng.logistic(size=row_count) < log_odds, "yes", "no")
    table.loc[rng.random(row_count) < 0.05, "x2"] = np.nan
    return table


def measure_milliseconds(functions, path):
    """Return each function's minimum CPU time. Runs are interleaved to equalize machine load."""
    timers = [
        timeit.Timer(partial(function, path), timer=time.process_time) for function in functions
    ]
    return 1000 * np.min([[timer.timeit(1) for timer in timers] for _ in range(5)], axis=0)


def read_unchecked(path):
    """Detect the encoding and parse without validation: the minimum work for any reader."""
    detect_encoding(path.read_bytes())
    return pd.read_csv(path)


def benchmark_reading(row_count):
    table = make_customers(row_count)
    offsets = (np.arange(row_count) * 1_000 // row_count).astype("m8[D]")
    days = (np.datetime64("2020-01-01") + offsets).astype(str)
    categories = np.random.default_rng(0).choice(["north", "south", "east", "west"], (50, 5_000))
    square_matrix = np.random.default_rng(0).normal(size=(2_000, 2_000)).round(3)
    frames = {
        "numbers": table.select_dtypes("number"),
        "numbers and categories": table,
        "categories": table.select_dtypes(exclude="number"),
        "with ids and dates": table.assign(id="C" + table.index.astype(str), day=days),
        "5,000 text columns": pd.DataFrame(categories).add_prefix("q"),
        "2,000 number columns": pd.DataFrame(square_matrix).add_prefix("q"),
        "2,000 text columns": pd.DataFrame(
            np.where(square_matrix > 0, "north", "south")
        ).add_prefix("q"),
    }
    for name, frame in frames.items():
        with tempfile.TemporaryDirectory() as directory:
            frame.to_csv(path := Path(directory, "table.csv"), index=False)
            times_ms = measure_milliseconds([read_table, read_unchecked], path)
            print_row(f"Read {len(frame):,} rows, {name}", *times_ms, target=0.5)
    with tempfile.TemporaryDirectory() as directory:  # The peer reads the clean file.
        table.to_csv(path := Path(directory, "table.csv"), index=False)
        annotated = b"Customers\n\n" + path.read_bytes() + b"\nSource: the register\n"
        times_ms = measure_milliseconds([lambda _: read_table(annotated), read_unchecked], path)
        print_row(f"Read {row_count:,} rows, with a title and a footnote", *times_ms, target=0.5)


def compare_with_heldout(project):
    list(project.compare())
    return {name: result.score for name, result in project.comparison.results.items()}


def compare_with_sklearn(project):
    """Compute the same scores and out-of-fold predictions with plain scikit-learn."""
    experiment, scores = project.experiment, {}
    row_indices, folds = experiment.split.development, experiment.split.folds
    features = FeatureSet(experiment)
    X = features.make_reader().transform(experiment.partition.frame.iloc[row_indices])
    y = encode_target(experiment.problem)[row_indices]
    for candidate in models.list_candidates(True, False, 0, len(folds[0][0])):
        if len(row_indices) > resource_limits.get_max_rows(candidate.name):
            continue
        model = Pipeline(
            [("prepare", features.make_preprocessor()), ("model", candidate.estimator)]
        )
        name, values = candidate.param_name, candidate.param_values
        grid = {f"model__{name}": values} if name else {}
        search = GridSearchCV(model, grid, scoring="roc_auc", cv=folds, refit=False).fit(X, y)
        model.set_params(**search.best_params_)
        cross_val_predict(model, X, y, cv=folds, method="predict_proba")
        scores[candidate.name] = search.best_score_
    return scores


def measure_comparison(compare, row_count):
    """Run ``compare``; return its scores, its CPU seconds and its peak RSS increase in MB."""
    threadpool_limits(1)
    project, process, stop_event = Project(), psutil.Process(), threading.Event()
    project.load(Table.load(make_customers(row_count)), target="left", pos_label="yes")
    project.experiment.check_comparable()
    rss_samples = [process.memory_info().rss]

    def sample_memory():
        while not stop_event.wait(0.02):
            rss_samples.append(process.memory_info().rss)

    threading.Thread(target=sample_memory).start()
    start = time.process_time()
    scores = compare(project)
    stop_event.set()
    return scores, time.process_time() - start, max(1, (max(rss_samples) - rss_samples[0]) / 1e6)


def benchmark_comparison(row_count):
    spawn_context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn_context, max_tasks_per_child=1) as pool:
        scores, seconds, megabytes = zip(
            *pool.map(
                measure_comparison,
                [compare_with_heldout, compare_with_sklearn],
                [row_count, row_count],
            ),
            strict=True,
        )
    np.testing.assert_allclose(
        *(list(scores_by_model.values()) for scores_by_model in scores), atol=1e-9
    )
    label = f"Compare {', '.join(scores[0])} on {row_count:,} rows"
    print_row(label, *seconds, target=2, unit="s")
    print_row("The same, memory", *megabytes, unit="MB")


if __name__ == "__main__":
    row_counts = [int(argument) for argument in sys.argv[1:]]
    print_heading("Tables")
    benchmark_reading(max(row_counts, default=1_000_000))
    for row_count in row_counts or ROW_COUNTS:
        benchmark_comparison(row_count)
