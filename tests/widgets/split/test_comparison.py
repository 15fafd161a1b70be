import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

from heldout.stats.metrics import METRICS
from heldout.validation.problem import as_problem
from heldout.widgets.split.model.comparison import compare_strategies, select_rows

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2))
y = X[:, 0] + rng.normal(size=60)
groups, times = np.arange(60) % 6, np.arange(60)


def run_to_completion(steps):
    progress = []
    try:
        while True:
            progress.append(next(steps))
    except StopIteration as stop:
        assert progress == sorted(progress) and progress[-1] <= 1
        return stop.value


def test_each_repeat_matches_cross_val_score():
    problem = as_problem(X, y, groups=groups, times=times)
    names = ["random", "group", "time"]
    *shuffled_results, time_result = run_to_completion(
        compare_strategies(Ridge(), problem, METRICS["r2"], names, 3, test_size=0, n_splits=3)
    )
    references = [(KFold, None), (GroupKFold, groups)]
    for result, (splitter_class, cv_groups) in zip(shuffled_results, references, strict=True):
        splitters = [splitter_class(3, shuffle=True, random_state=seed) for seed in range(3)]
        expected = [
            cross_val_score(Ridge(), X, y, groups=cv_groups, cv=cv).mean() for cv in splitters
        ]
        assert result.defined_scores == pytest.approx(expected)
    assert len(time_result.scores) == 1


def test_a_failing_strategy_records_its_error_and_the_others_still_run():
    problem = as_problem(X, np.arange(60) < 4)
    names, model = ["random", "stratified"], LogisticRegression()
    random, stratified = run_to_completion(
        compare_strategies(model, problem, METRICS["roc_auc"], names, 2, test_size=0)
    )
    assert random.incomplete_count == 2 and len(random.defined_scores) == 2
    assert "5 stratified folds" in stratified.error and not stratified.scores


def test_select_rows_keeps_the_columns_aligned():
    rows = np.array([3, 10, 59])
    subset = select_rows(as_problem(X, y, groups=groups, times=times), rows)
    assert (X[rows] == subset.X).all() and (subset.y == y[rows]).all()
    assert subset.groups.codes.tolist() == [3, 4, 5] and subset.times.codes.tolist() == [3, 10, 59]
