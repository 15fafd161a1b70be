import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor

from heldout import TuningExplorer
from heldout.stats.splits import make_split
from heldout.validation.problem import as_problem

DESIGNS = ["panel", "ragged_panel", "arrivals", "uneven_groups"]


def make_design(design, seed=0):
    rng = np.random.default_rng(seed)
    groups, times = np.divmod(rng.permutation(900), 30)
    if design == "ragged_panel":
        return groups[:500], times[:500]
    if design == "arrivals":
        return groups, 10 * groups + rng.integers(0, 20, 900)
    if design == "uneven_groups":
        return rng.geometric(0.15, 900), times
    return groups, times


def split_rows(groups, times, **options):
    problem = as_problem(np.zeros((len(groups), 1)), groups=groups, times=times)
    return make_split(problem, "group_time", **options)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("n_splits", "gap"), [(1, 0), (1, 3), (5, 0), (5, 2), (12, 0)])
def test_held_out_rows_are_later_and_from_other_groups(design, n_splits, gap):
    for seed in range(5):
        groups, times = make_design(design, seed)
        split = split_rows(groups, times, n_splits=n_splits, gap=gap, random_state=seed)
        assert sorted([*split.development, *split.test, *split.unused]) == list(range(len(groups)))
        assert times[split.development].max() < times[split.test].min()
        assert not set(groups[split.development]) & set(groups[split.test])
        assert len(split.test) / (len(groups) - len(split.unused)) == pytest.approx(0.2, abs=0.04)
        assert len(split.folds) == n_splits
        distinct_times = np.unique(times[split.development])
        for train, validation in map(split.rows, range(n_splits)):
            end, start = np.searchsorted(
                distinct_times, [max(times[train]), min(times[validation])]
            )
            assert start - end > gap
            assert not set(groups[train]) & set(groups[validation])
        validated = np.concatenate([validation for _, validation in split.folds])
        assert len(set(validated)) == len(validated)


def test_a_panel_holds_out_a_third_of_the_groups_for_a_third_of_the_times():
    groups, times = make_design("panel")
    split = split_rows(groups, times)
    assert (len(split.development), len(split.test), len(split.unused)) == (400, 100, 400)
    assert set(times[split.test]) == set(range(20, 30))
    other = split_rows(groups, times, random_state=1)
    assert set(groups[other.test]) != set(groups[split.test])


def test_groups_that_arrive_over_time_leave_few_rows_unused():
    for seed in range(10):
        assert len(split_rows(*make_design("arrivals", seed)).unused) < 0.03 * 900
    split = split_rows(np.arange(100) // 5, np.arange(100))
    assert split.test.tolist() == list(range(80, 100)) and not len(split.unused)


@pytest.mark.parametrize(
    ("group_count", "time_count", "reason"),
    [
        (1, 50, "no such split .groups: 1;"),
        (50, 1, "no such split .* distinct times: 1"),
        (50, 2, "development rows allow no such split .* Lower test_size"),
        (3, 3, "1 of the 5 folds .* Lower n_splits"),
    ],
)
def test_unsupported_data_raises_and_names_other_strategies(group_count, time_count, reason):
    with pytest.raises(ValueError, match=f"{reason}.*strategy='group'.*strategy='time'"):
        split_rows(*np.divmod(np.arange(group_count * time_count), time_count))


def test_the_documented_code_reproduces_the_split():
    page = (Path(__file__).parents[2] / "docs/widgets/split.md").read_text("utf-8")
    [code] = [code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "lexsort" in code]
    namespace = {}
    exec(code, namespace)
    reference = namespace["split_by_group_and_time"]
    for seed, design in enumerate(DESIGNS * 3):
        groups, times = make_design(design, seed)
        n_splits = 2 + seed
        split = split_rows(groups, times, n_splits=n_splits, random_state=seed)
        [(development, test)] = reference(groups, times, [0.2], seed)
        shares = np.arange(n_splits, 0, -1) / (n_splits + 1)
        folds = reference(groups[development], times[development], shares, seed)
        np.testing.assert_equal([split.development, split.test], [development, test])
        np.testing.assert_equal(split.folds, folds)


def test_a_model_can_exploit_neither_group_nor_time_effects():
    groups, times = make_design("panel")
    rng = np.random.default_rng(0)
    y = rng.normal(size=30)[groups] + rng.normal(size=30)[times]
    X = np.c_[np.eye(30)[groups], np.eye(30)[times]]
    problem = as_problem(X, y, groups=groups, times=times)
    spreads = {}
    for strategy in ["group", "time", "group_time"]:
        split = make_split(problem, strategy)
        model = Ridge().fit(X[split.development], y[split.development])
        spreads[strategy] = model.predict(X[split.test]).std()
    assert min(spreads["group"], spreads["time"]) > 0.5 and spreads["group_time"] < 1e-9


def test_it_is_the_default_in_tuning_explorer():
    groups, times = make_design("panel")
    widget = TuningExplorer.from_estimator(
        KNeighborsRegressor(),
        times[:, None],
        times / 7,
        param_name="n_neighbors",
        param_range=[1, 3],
        groups=groups,
        times=times,
    )
    assert widget._data.split.test.tolist() == split_rows(groups, times).test.tolist()
