import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as ms

from heldout.stats.splits import make_split
from heldout.validation.problem import as_problem

X = np.arange(100)[:, None]
SHUFFLED = np.random.default_rng(0).permutation(100)


class FunctionSplitter:
    def __init__(self, make_folds):
        self.make_folds = make_folds

    def split(self, X, y=None, groups=None):
        return self.make_folds(X, groups)


class WalkForward(ms.KFold):
    def split(self, X, y=None, groups=None):
        return ms.TimeSeriesSplit(self.n_splits).split(X)


def split_forward(times):
    return [(times < cut, (cut <= times) & (times < cut + 10)) for cut in (30, 50)]


def split_groups(groups):
    return ms.GroupKFold(3).split(groups, None, groups)


@pytest.mark.parametrize(
    "splitter",
    [WalkForward(3), FunctionSplitter(lambda X, _: split_forward(np.arange(len(X))))],
)
@pytest.mark.parametrize("columns", [{}, {"y": SHUFFLED % 2}, {"groups": SHUFFLED % 10}])
def test_folds_that_follow_the_row_order_get_the_last_rows_as_test_set(splitter, columns):
    assert make_split(as_problem(X, **columns), splitter).test.tolist() == list(range(80, 100))


def test_folds_that_follow_times_get_the_latest_rows_as_test_set():
    problem = as_problem(SHUFFLED[:, None], times=SHUFFLED, groups=np.arange(100) % 5)
    split = make_split(problem, FunctionSplitter(lambda X, _: split_forward(X[:, 0])))
    assert sorted(SHUFFLED[split.test]) == list(range(80, 100))


def test_folds_that_separate_groups_get_whole_groups_as_test_set():
    groups = SHUFFLED % 10
    problem = as_problem(X, groups=groups, times=range(100))
    split = make_split(problem, FunctionSplitter(lambda _, groups: split_groups(groups)))
    assert len(split.test) == 20 and not len(split.unused)
    assert not set(groups[split.test]) & set(groups[split.development])


def test_folds_that_respect_groups_and_times_get_a_test_set_that_does_too():
    def make_folds(X, groups):
        times = X[:, 0] % 10
        yield (groups % 2 == 0) & (times < 3), (groups % 2 == 1) & (times >= 3)

    problem = as_problem(X, groups=X[:, 0] // 10, times=X[:, 0] % 10)
    expected = make_split(problem, "group_time").test
    assert make_split(problem, FunctionSplitter(make_folds)).test.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("splitter", "message"),
    [
        (FunctionSplitter(lambda X, _: split_groups(X["site"])), "column 'site' .* groups="),
        (FunctionSplitter(lambda X, _: split_groups(X.index)), "index level 0 .* groups="),
        (FunctionSplitter(lambda X, _: split_forward(X["day"])), "column 'day' .* times="),
        (ms.PredefinedSplit(SHUFFLED % 10 // 2), "column 'site' .* groups="),
    ],
)
def test_folds_that_follow_an_undeclared_column_raise(splitter, message):
    frame = pd.DataFrame({"site": SHUFFLED % 10, "day": SHUFFLED}, index=np.arange(100) % 7)
    with pytest.raises(ValueError, match=message):
        make_split(as_problem(frame), splitter)
    assert make_split(as_problem(frame), splitter, test_size=0).folds


def test_shuffled_folds_get_the_default_test_set():
    problem = as_problem(np.c_[SHUFFLED, SHUFFLED // 2, np.zeros(100)], SHUFFLED % 2)
    splitter = FunctionSplitter(lambda X, _: ms.KFold(3, shuffle=True, random_state=0).split(X))
    expected = make_split(problem, "stratified").test
    assert make_split(problem, splitter).test.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"test_size": 10},
        {"test_size": 10, "gap": 4},
        {"test_size": 10, "max_train_size": 20},
        {"gap": 3},
        {"max_train_size": 7},
    ],
)
def test_time_series_split_sizes_count_rows(options):
    splitter, times = ms.TimeSeriesSplit(3, **options), SHUFFLED // 2
    split = make_split(as_problem(X, times=times), splitter)
    sorted_times = np.arange(80) // 2
    for fold, expected in enumerate(splitter.split(sorted_times)):
        for rows, expected_rows in zip(split.rows(fold), expected, strict=True):
            assert sorted(times[rows]) == sorted_times[expected_rows].tolist()


def test_time_series_split_that_divides_a_timestamp_raises():
    with pytest.raises(ValueError, match=r"counts rows.*strategy='time'"):
        make_split(as_problem(X, times=SHUFFLED // 2), ms.TimeSeriesSplit(3, test_size=5))
