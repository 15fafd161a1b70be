"""Scores depend on no name, no id column, and not on whether a column is in the index."""

import numpy as np
import pandas as pd
import pytest
from tests.workbench.tables import compare_project

SETTINGS = [
    {"target": "amount"},
    {"target": "grade", "declined": "subject"},
    {"target": "passed", "scoring": "balanced_accuracy", "declined": "subject"},
    {"target": "grade", "times": "day", "scoring": "balanced_accuracy"},
]
LABELS = ["subject", "town", "shift", "grade", "passed"]


def make_table(seed):
    """Return a table with tied class and level frequencies, rare levels and missing cells."""
    rng, row_count = np.random.default_rng(seed), 120
    columns = {
        "subject": np.arange(row_count) // 4,
        "town": rng.integers(70, size=row_count),
        "shift": rng.permutation(row_count) % 2,
        "grade": rng.permutation(row_count) % 3,
        "passed": rng.permutation(row_count) % 2,
    }
    table = pd.DataFrame({name: [f"{name}{code}" for code in c] for name, c in columns.items()})
    table.loc[rng.random(row_count) < 0.1, "shift"] = None
    return table.assign(
        day=rng.integers(40, size=row_count),
        size=rng.integers(3, size=row_count),
        amount=rng.normal(size=row_count) + columns["shift"],
    )


def compute_scores(table, settings, label_mapping=None):
    pos_label = (
        (label_mapping or {}).get("passed1", "passed1") if settings["target"] == "passed" else None
    )
    project = compare_project(table, **settings, pos_label=pos_label, n_splits=2)
    scores = [s for r in project.comparison.results.values() for s in r.grid_scores.values()]
    for project.model in ("linear", "neighbours", "tree"):
        evaluation = project.test()
        scores += [evaluation.score, evaluation.baseline, *evaluation.interval]
    return scores


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("settings", SETTINGS)
def test_no_score_changes(settings, seed):
    table, rng = make_table(seed), np.random.default_rng(seed)
    expected = compute_scores(table, settings)
    labels = pd.unique(table[LABELS].stack().dropna())
    label_mapping = dict(zip(labels, (f"v{n}" for n in rng.permutation(len(labels))), strict=True))
    variants = {
        "renamed categories": compute_scores(table.replace(label_mapping), settings, label_mapping),
        "integer id": compute_scores(table.assign(id=rng.permutation(120) + 7), settings),
        "text id": compute_scores(table.assign(ref=[f"r{i}" for i in range(120)]), settings),
        "index": compute_scores(table.set_index(["size", "shift", "subject"]), settings),
    }
    for name, scores in variants.items():
        np.testing.assert_allclose(scores, expected, atol=1e-7, err_msg=name)
