"""The split strategies, the columns that each requires, and the default."""

from typing import Any

from sklearn import model_selection as ms

from ..validation.columns import format_values
from ..validation.problem import Problem
from .splitters import (
    check_undeclared_columns,
    get_time_codes,
    is_chronological,
    sample_folds,
    separates_groups,
)

STRATEGIES = ("random", "stratified", "group", "stratified_group", "time", "group_time")
#: The strategies that hold out the latest rows.
TIME_STRATEGIES = ("time", "group_time")

_GROUP_SPLITTERS = (ms.GroupKFold, ms.GroupShuffleSplit, ms.LeaveOneGroupOut, ms.LeavePGroupsOut)
_STRATIFIED_SPLITTERS = (ms.StratifiedKFold, ms.StratifiedShuffleSplit, ms.RepeatedStratifiedKFold)
_ROW_SPLITTERS = (ms.KFold, ms.RepeatedKFold, ms.ShuffleSplit, ms.LeaveOneOut, ms.LeavePOut)


def list_strategies(problem: Problem) -> list[str]:
    """Return the strategies for which ``problem`` has the required columns."""
    return [name for name in STRATEGIES if not _describe_missing_column(problem, name)]


def choose_strategy(problem: Problem) -> str:
    """Return the default strategy for the groups, times and classes that ``problem`` has."""
    available_strategies = list_strategies(problem)
    preferred = ("group_time", "stratified_group", "group", "time", "stratified", "random")
    return next(name for name in preferred if name in available_strategies)


def check_strategy(problem: Problem, strategy: Any) -> None:
    """Raise unless ``strategy`` is a splitter or a name, and ``problem`` has its columns."""
    if isinstance(strategy, type):
        raise TypeError(f"strategy must be a splitter, not its class: {strategy.__name__}().")
    if not isinstance(strategy, str):
        if not hasattr(strategy, "split"):
            raise TypeError(
                f"strategy is of type {type(strategy).__name__}. "
                f"Pass a scikit-learn splitter or one of {format_values(STRATEGIES, 10)}."
            )
    elif strategy not in STRATEGIES:
        raise ValueError(
            f"There is no strategy {strategy!r}. "
            f"Pass one of {format_values(STRATEGIES, 10)}, or a scikit-learn splitter."
        )
    if isinstance(strategy, ms.TimeSeriesSplit):  # without times, it uses the row order
        return
    declared = _get_declared_strategy(problem, strategy)
    if declared and (missing := _describe_missing_column(problem, declared)):
        name = repr(strategy) if isinstance(strategy, str) else type(strategy).__name__
        raise ValueError(f"The strategy {name} needs {missing}.")


def get_holdout_strategy(problem: Problem, strategy: Any, test_size: float = 0) -> str:
    """Return the name of the strategy that holds out the test set for a name or a splitter.

    A splitter of unknown type is run on all rows, to detect chronological or grouped folds.
    If they follow an undeclared column of ``X`` and ``test_size`` is not 0, raise ValueError.
    """
    if declared := _get_declared_strategy(problem, strategy):
        return declared
    folds = sample_folds(problem, strategy)
    is_grouped = problem.groups is not None and separates_groups(folds, problem.groups.codes)
    if is_chronological(folds, get_time_codes(problem)):
        return "group_time" if is_grouped else "time"
    if is_grouped:
        return "group" if problem.classes is None else "stratified_group"
    if test_size:
        check_undeclared_columns(problem, strategy, folds)
    return choose_strategy(problem)


def _get_declared_strategy(problem: Problem, strategy: Any) -> str | None:
    """Return the strategy that a name or a scikit-learn splitter implies, else None."""
    if isinstance(strategy, str):
        return strategy
    if isinstance(strategy, ms.TimeSeriesSplit):
        return "time"
    if isinstance(strategy, ms.StratifiedGroupKFold):
        return "stratified_group"
    if isinstance(strategy, _GROUP_SPLITTERS):
        return "group"
    # Exact types, because a subclass may split by time or by group.
    if type(strategy) in _STRATIFIED_SPLITTERS:
        return "stratified"
    return choose_strategy(problem) if type(strategy) in _ROW_SPLITTERS else None


def _describe_missing_column(problem: Problem, strategy: str) -> str:
    if "group" in strategy and problem.groups is None:
        return "groups: pass groups=, with the person or site that each row belongs to"
    if "stratified" in strategy and problem.classes is None:
        return "classes: pass a y that holds class labels, not continuous values"
    if strategy in TIME_STRATEGIES and problem.times is None:
        return "times: pass times=, or times=range(len(X)) if the rows are in order"
    return ""
