import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import model_selection as ms

from heldout.stats.splits import make_split
from heldout.stats.strategies import STRATEGIES, choose_strategy
from heldout.validation.problem import as_problem


def make_problem(n, y=None, **columns):
    return as_problem(np.arange(n)[:, None], y, **columns)


def to_sorted_lists(folds):
    return [(sorted(train), sorted(validation)) for train, validation in folds]


def get_fold_rows(split):
    return [split.rows(fold) for fold in range(len(split.folds))]


def make_columns(seed, n=120):
    rng = np.random.default_rng(seed)
    return rng.permutation(n) % 4 == 0, rng.integers(0, 15, n), rng.integers(0, 40, n)


@pytest.mark.parametrize("strategy", ["random", "stratified"])
def test_rows_match_scikit_learn(strategy):
    y, _, _ = make_columns(0)
    stratify, splitter_class = (
        (y, ms.StratifiedKFold) if strategy == "stratified" else (None, ms.KFold)
    )
    development, test = ms.train_test_split(
        range(120), test_size=0.25, stratify=stratify, random_state=7
    )
    development = np.array(development)
    folds = splitter_class(4, shuffle=True, random_state=7).split(development, y[development])
    split = make_split(make_problem(120, y), strategy, test_size=0.25, n_splits=4, random_state=7)
    assert split.test.tolist() == sorted(test)
    assert to_sorted_lists(get_fold_rows(split)) == to_sorted_lists(
        (development[train], development[validation]) for train, validation in folds
    )


def test_groups_match_scikit_learn():
    _, groups, _ = make_columns(1)
    development, test = next(
        ms.GroupShuffleSplit(test_size=0.2, random_state=3).split(groups, None, groups)
    )
    folds = ms.GroupKFold(3, shuffle=True, random_state=3).split(
        development, None, groups[development]
    )
    split = make_split(make_problem(120, groups=groups), "group", n_splits=3, random_state=3)
    assert split.test.tolist() == test.tolist()
    assert to_sorted_lists(split.folds) == to_sorted_lists(folds)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("strategy", ["time", ms.TimeSeriesSplit(2)])
def test_tied_days_stay_together(seed, strategy):
    days = np.random.default_rng(seed).permutation([1, 1, 1, 2, 2, 3, 3, 3, 3])
    split = make_split(make_problem(9, times=days), strategy, test_size=0, n_splits=2)
    assert to_sorted_lists(
        (days[train], days[validation]) for train, validation in get_fold_rows(split)
    ) == [
        ([1, 1, 1], [2, 2]),
        ([1, 1, 1, 2, 2], [3, 3, 3, 3]),
    ]


@pytest.mark.parametrize("n_splits", [1, 3])
def test_a_gap_counts_distinct_times(n_splits):
    days = np.repeat(np.arange(50), 2)
    split = make_split(make_problem(100, times=days), "time", n_splits=n_splits, gap=4)
    assert days[split.test].min() == 40
    for train, validation in get_fold_rows(split):
        assert days[validation].min() - days[train].max() == 5


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(STRATEGIES),
    st.integers(0, 999),
    st.sampled_from([0, 0.1, 0.3]),
    st.integers(1, 6),
)
def test_every_split_is_a_partition_that_satisfies_its_strategy(
    strategy, seed, test_size, n_splits
):
    y, groups, times = make_columns(seed)
    assume(len(set(groups)) == 15)
    problem = make_problem(120, y, groups=groups, times=times)
    split = make_split(problem, strategy, test_size=test_size, n_splits=n_splits, random_state=seed)
    assert sorted([*split.test, *split.development, *split.unused]) == list(range(120))
    assert len(split.folds) == n_splits
    for development, held_out in [*get_fold_rows(split), (split.development, split.test)][
        : n_splits + (test_size > 0)
    ]:
        assert len(development) and len(held_out) and not set(development) & set(held_out)
        if "group" in strategy:
            assert not set(groups[development]) & set(groups[held_out])
        if "time" in strategy:
            assert times[development].max() < times[held_out].min()
        if strategy == "stratified":
            assert abs(y[held_out].sum() - len(held_out) / 4) < 1.5
    if n_splits > 1 and "time" not in strategy:
        validated = np.concatenate([validation for _, validation in split.folds])
        assert sorted(validated) == list(range(len(split.development)))


@pytest.mark.parametrize("strategy", ["group", "time"])
def test_the_row_order_does_not_matter(strategy):
    y, groups, times = make_columns(2)
    names = np.array([f"person {group}" for group in groups], object)
    order = np.random.default_rng(0).permutation(120)
    first = make_split(make_problem(120, y, groups=names, times=times), strategy)
    other = make_split(
        make_problem(120, y[order], groups=names[order], times=times[order]), strategy
    )
    assert sorted(order[other.test]) == first.test.tolist()
    assert to_sorted_lists(
        (order[train], order[validation]) for train, validation in get_fold_rows(other)
    ) == to_sorted_lists(get_fold_rows(first))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("strategy", ["stratified_group", "group_time"])
@pytest.mark.parametrize("class_count", [2, 3])
def test_renaming_groups_and_classes_does_not_change_the_split(strategy, class_count, seed):
    groups, times = np.divmod(np.arange(180), 6)
    y = groups % class_count  # equal class counts, so only a tie-break orders the classes
    rng = np.random.default_rng(seed)
    splits = []
    for _ in range(4):
        group_names, class_names = rng.permutation(30), rng.permutation(["a", "b", "c"])
        pos_label = class_names[1] if class_count == 2 else None
        columns = {"groups": group_names[groups], "times": times, "pos_label": pos_label}
        split = make_split(make_problem(180, class_names[y], **columns), strategy)
        splits.append((split.test.tolist(), to_sorted_lists(split.folds)))
    assert all(split == splits[0] for split in splits)


def test_one_validation_set_takes_its_share_of_the_whole():
    for percent in range(5, 60, 5):
        split = make_split(make_problem(100), "random", n_splits=1, validation_size=percent / 100)
        assert [len(part) for part in split.folds[0]] == [80 - percent, percent]


def test_stratified_groups_are_about_as_balanced_as_scikit_learns():
    actual, reference, unstratified = [], [], []
    for seed in range(15):
        rng = np.random.default_rng(seed)
        groups = np.repeat(np.arange(40), rng.integers(3, 30, 40))
        y = rng.random(len(groups)) < rng.beta(0.5, 3, 40)[groups]
        problem = make_problem(len(y), y, groups=groups)
        for deviations, strategy in [
            (actual, "stratified_group"),
            (reference, ms.StratifiedGroupKFold(5)),
            (unstratified, "group"),
        ]:
            folds = make_split(problem, strategy, test_size=0, random_state=seed).folds
            deviations.append(np.std([y[validation].mean() for _, validation in folds]))
    assert np.mean(actual) < np.mean(unstratified) / 2
    assert np.mean(actual) < np.mean(reference) + 0.02


def test_every_fold_gets_a_positive_group_when_there_are_enough():
    groups = np.repeat(np.arange(30), 4)
    y = groups % 6 == 0
    for seed in range(20):
        problem = make_problem(120, y, groups=groups)
        split = make_split(problem, "stratified_group", test_size=0, random_state=seed)
        assert [y[validation].sum() for _, validation in split.folds] == [4] * 5


@pytest.mark.filterwarnings("ignore:The groups parameter")
@pytest.mark.parametrize(
    "splitter",
    [
        ms.ShuffleSplit(4, test_size=0.2, train_size=0.3, random_state=1),
        ms.RepeatedStratifiedKFold(n_splits=2, n_repeats=3, random_state=1),
        ms.KFold(3),
        ms.LeaveOneOut(),
        ms.LeavePGroupsOut(2),
        ms.StratifiedGroupKFold(3),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_a_splitter_splits_the_development_rows(splitter):
    y, groups, _ = make_columns(3)
    split = make_split(make_problem(120, y, groups=groups), splitter)
    development = split.development
    assert len(split.test)
    assert to_sorted_lists(split.folds) == to_sorted_lists(
        splitter.split(development, y[development], groups[development])
    )


def test_a_group_splitter_gets_a_test_set_of_whole_groups():
    _, groups, _ = make_columns(4)
    split = make_split(make_problem(120, groups=groups), ms.LeaveOneGroupOut())
    assert not set(groups[split.test]) & set(groups[split.development])


def test_predefined_folds_follow_their_rows():
    fold = np.arange(60) % 4 - 1
    split = make_split(make_problem(60), ms.PredefinedSplit(fold))
    assert [set(fold[validation]) for _, validation in get_fold_rows(split)] == [{0}, {1}, {2}]


@pytest.mark.parametrize("state", [None, np.random.RandomState(0)])
def test_a_shuffling_splitter_is_reproducible_and_not_modified(state):
    splitter = ms.KFold(3, shuffle=True, random_state=state)
    first, second = (make_split(make_problem(30), splitter) for _ in range(2))
    assert to_sorted_lists(first.folds) == to_sorted_lists(second.folds)
    assert splitter.random_state is state


def test_the_default_respects_what_was_given():
    y, groups, times = make_columns(0)
    assert choose_strategy(make_problem(120)) == "random"
    assert choose_strategy(make_problem(120, y)) == "stratified"
    assert choose_strategy(make_problem(120, y, times=times)) == "time"
    assert choose_strategy(make_problem(120, groups=groups)) == "group"
    assert choose_strategy(make_problem(120, y, groups=groups, times=times)) == "group_time"
    assert choose_strategy(make_problem(120, y, groups=groups)) == "stratified_group"


@pytest.mark.parametrize(
    ("columns", "strategy", "options", "message"),
    [
        ({"groups": np.arange(12) % 3}, "group", {}, "5 folds need 5 groups.* there are 3"),
        ({"y": np.arange(12) < 3}, "stratified", {}, "5 stratified folds.*True has 3"),
        ({"y": np.arange(12) < 3}, ms.StratifiedKFold(4), {}, "4 stratified folds.*True has 3"),
        ({"y": np.arange(12) < 1}, "stratified", {"test_size": 0.5}, "True has 1"),
        ({"times": np.arange(12) % 4}, "time", {}, "5 time folds.* 4 distinct times"),
        ({"times": np.arange(12)}, "time", {"gap": 2}, "gap of 2"),
        ({"groups": np.zeros(12)}, "group", {"test_size": 0.2}, "none to train on"),
        ({}, "random", {"n_splits": 13}, "13 folds need 13 rows.* there are 12"),
        ({}, "random", {"n_splits": 1, "test_size": 0.8}, "leave rows to train on"),
        ({}, "random", {"test_size": 20}, "fraction from 0"),
        ({}, "group", {}, "pass groups="),
        ({}, ms.GroupKFold(), {}, "GroupKFold needs groups"),
        ({}, "time", {}, "pass times="),
        ({"y": np.arange(12) / 7}, "stratified", {}, "class labels, not continuous"),
        ({}, "grouped", {}, "no strategy 'grouped'"),
        ({}, ms.KFold, {}, r"KFold\(\)"),
        ({}, 5, {}, "of type int"),
    ],
)
def test_an_impossible_split_raises_with_the_reason(columns, strategy, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_split(make_problem(12, **columns), strategy, **{"test_size": 0, **options})


def test_too_many_folds_are_rejected_before_any_is_made():
    with pytest.raises(ValueError, match="limit is 1,000"):
        make_split(make_problem(200), ms.LeavePOut(5))


def test_indexes_must_agree():
    X = pd.DataFrame({"x": range(4)}, index=[7, 3, 9, 5])
    with pytest.raises(ValueError, match="indexes differ"):
        as_problem(X, groups=pd.Series(list("aabb"), index=[3, 5, 7, 9]))


def test_index_arrays_are_read_only():
    with pytest.raises(ValueError, match="read-only"):
        make_split(make_problem(20), "random").test[0] = 1
