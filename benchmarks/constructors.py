"""Time every constructor for user data at three sizes: ``python -m benchmarks.constructors``."""

import time

import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import heldout as ho

ROW_COUNTS = [200, 5_000, 50_000]


def build_constructor_calls(row_count):
    X, y = make_classification(row_count, 10, flip_y=0.1, random_state=row_count)
    model, groups = LogisticRegression().fit(X, y), np.arange(row_count) % 4
    y_score, y_numeric = model.predict_proba(X)[:, 1], X[:, 0] + X[:, 1]
    tree = DecisionTreeClassifier()
    depth_grid = {"param_name": "max_depth", "param_range": [1, 2, 4, 8]}
    return {
        ho.ThresholdExplorer.from_predictions: ((y, y_score), {}),
        ho.ThresholdExplorer.from_estimator: ((model, X, y), {}),
        ho.CalibrationExplorer.from_predictions: ((y, y_score), {}),
        ho.CalibrationExplorer.from_estimator: ((model, X, y), {}),
        ho.SubgroupAudit.from_predictions: ((y, y_score, groups), {}),
        ho.SubgroupAudit.from_estimator: ((model, X, y, groups), {}),
        ho.LineFitter.from_data: ((X[:, 0], y_numeric), {}),
        ho.LineFitter.from_predictions: ((y_numeric, X[:, 0]), {}),
        ho.LossExplorer.from_data: ((y_numeric,), {}),
        ho.ClusterExplorer.from_data: ((X,), {}),
        ho.SplitVisualiser.from_data: ((X, y), {"estimator": model}),
        ho.TuningExplorer.from_estimator: ((tree, X, y), depth_grid),
        ho.BiasVarianceCurve.from_estimator: ((tree, X, y), depth_grid),
    }


def time_constructor(constructor, arguments, keywords):
    start = time.perf_counter()
    widget = constructor(*arguments, **keywords)
    widget.get_state()
    first_frame_seconds = time.perf_counter() - start
    if not widget._session.frame.pending_job:
        return f"{1000 * first_frame_seconds:.0f} ms"
    widget.scene()
    return f"{1000 * first_frame_seconds:.0f} ms, then {time.perf_counter() - start:.1f} s"


if __name__ == "__main__":
    columns = [
        {
            constructor: time_constructor(constructor, *call)
            for constructor, call in build_constructor_calls(row_count).items()
        }
        for row_count in [50, *ROW_COUNTS]
    ]
    print(
        "| Constructor |",
        *(f"{row_count:,} rows |" for row_count in ROW_COUNTS),
        "\n|---|---|---|---|",
    )
    for constructor in columns[0]:  # the first column is a warm-up that imports the modules
        print(
            f"| `{constructor.__qualname__}` |",
            *(f"{column[constructor]} |" for column in columns[1:]),
        )
