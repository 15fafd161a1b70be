"""The traits of `SplitVisualiser`, and the split, audit and scores that they determine."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ....explorer import Choice, ExplorerState, Number, Seed, Steps, Variable, Whole, cached, slow
from ....stats import strategies
from ....stats.scoring import Score, average_scores, score_fold
from ....stats.splits import Split, make_split
from ....stats.splitters import MAX_FOLDS
from ....validation import Array
from ....validation.columns import MAX_ROWS
from ..data import SCENARIOS, SplitData
from ..text.findings import list_findings
from .audit import SplitAudit, audit_split
from .comparison import StrategyScores, compare_strategies, select_rows
from .options import ControlOptions, find_control_options


@dataclass(frozen=True)
class SplitResult(Split):
    """A split, with its audit and its validation scores. The test set is never scored.

    Attributes
    ----------
    faults : tuple of str
        One sentence for each audit check that failed.
    metric : str
        The metric's name. Without an estimator it is empty, as are ``scores`` and ``baselines``.
    scores, baselines : ndarray
        The model's and the baseline's score on each fold.
    score, baseline : float
        Their means over the folds where they are defined.
    fresh_score : float
        In a built-in scenario, the score on new data of the model fitted on all rows; else NaN.
    """

    faults: tuple[str, ...]
    metric: str
    scores: Array
    baselines: Array
    score: float
    baseline: float
    fresh_score: float


class _StrategyChoice(Choice):
    # The widget also accepts a splitter, which it stores outside the state.
    annotation: ClassVar[Any] = Any


class SplitState(ExplorerState[SplitResult]):
    lead = "fold"
    blocks = ("rows", "folds", "payoff", "audit")

    fold = Whole(0, 0, MAX_FOLDS - 1, help="The zero-based index of the displayed fold.")
    strategy = _StrategyChoice(
        [*strategies.STRATEGIES, "custom"],
        help="How rows are held out. It also accepts a scikit-learn splitter, and then reads "
        "'custom'. On your own data the default respects the groups, times and classes.",
    )
    test_size = Number(
        0.2,
        0,
        0.99,
        help="The test set's fraction of the rows, or of the groups in a split by group alone.",
    )
    validation_size = Number(
        0.2, 0, 0.99, help="With n_splits=1, the validation set's fraction of all the data."
    )
    n_splits = Whole(5, 1, MAX_FOLDS, help="The number of folds; 1 gives one validation set.")
    gap = Whole(
        0,
        0,
        MAX_ROWS,
        help="In a split by time, the number of distinct times excluded before each validation "
        "set.",
    )
    random_state = Seed(help="The random seed of the test set and the folds.")
    n_repeats = Whole(
        20,
        0,
        100,
        help="The number of cross-validation repeats under each strategy; 0 hides the comparison. "
        "On your own data the default is 10, or 3 above 2,000 rows and 1 above 20,000.",
    )
    story = Choice(SCENARIOS, help="The built-in scenario.", scenario_only=True)
    sample = Seed(10, help="The random seed of the scenario's data.", scenario_only=True)

    #: The splitter that ``strategy="custom"`` refers to. It is not serializable, so not a trait.
    _splitter: Any = None

    def settle(self, changed: Collection[str]) -> None:
        data = get_data(self)
        if data.is_simulated:
            if "story" in changed:
                self.set_defaults(strategy="random")
        elif self.is_initializing:
            self.set_defaults(
                strategy=strategies.choose_strategy(data.problem),
                n_repeats=_choose_repeat_count(len(data.problem)),
            )
        if self.strategy == "custom" and not has_splitter(self):
            raise ValueError(
                "strategy='custom' needs a splitter. Pass the splitter, as in strategy=KFold(3)."
            )
        if not self.is_initializing and {"n_splits", "validation_size", "gap"}.isdisjoint(changed):
            _reduce_folds_until_valid(self)
        fold_count = len(get_split(self).folds)
        is_fold_explicit = "fold" in changed and (self.is_initializing or len(changed) == 1)
        if self.fold >= fold_count and is_fold_explicit:
            raise ValueError(
                f"fold is a zero-based index, so it must be below {fold_count:,}, "
                f"not {self.fold:,}."
            )
        self.fold = min(self.fold, fold_count - 1)

    def compute(self) -> SplitResult:
        data = get_data(self)
        findings = list_findings(data.problem, get_audit(self), self.fold, data.labels)
        scores = score_folds(self) if data.metric else []
        mean_score = average_scores(scores)
        return SplitResult(
            **vars(get_split(self)),
            faults=tuple(finding.text for finding in findings if not finding.passed),
            metric=data.metric.name if data.metric else "",
            scores=np.array([score.model for score in scores]),
            baselines=np.array([score.baseline for score in scores]),
            score=mean_score.model,
            baseline=mean_score.baseline,
            fresh_score=data.new_data_score,
        )

    def get_constructor_keywords(self) -> dict[str, Any]:
        keywords = super().get_constructor_keywords()
        if self.strategy == "custom":
            keywords["strategy"] = Variable("splitter")
        return keywords


def has_splitter(state: SplitState) -> bool:
    """Return whether the user has passed a splitter, whether or not it is selected."""
    return state._splitter is not None


@cached()
def get_data(state: SplitState) -> SplitData:
    """Return the user's data, or else simulate the selected scenario."""
    return state._data or SCENARIOS[state.story].simulate(np.random.default_rng(state.sample))


@cached()
def get_holdout_strategy(state: SplitState) -> str:
    """Return the name of the strategy that holds out the test set; never ``"custom"``."""
    return strategies.get_holdout_strategy(get_data(state).problem, _resolve_strategy(state))


@cached()
def get_split(state: SplitState) -> Split:
    return make_split(
        get_data(state).problem,
        _resolve_strategy(state),
        random_state=state.random_state,
        **_get_split_sizes(state),
    )


@cached()
def get_audit(state: SplitState) -> SplitAudit:
    return audit_split(get_data(state).problem, get_split(state))


@cached()
def get_control_options(state: SplitState) -> ControlOptions:
    return find_control_options(
        get_data(state).problem,
        get_split(state).development,
        get_holdout_strategy(state),
        random_state=state.random_state,
        **_get_split_sizes(state),
    )


@slow("Scoring the folds")
def score_folds(state: SplitState) -> Steps[list[Score]]:
    data, split = get_data(state), get_split(state)
    assert data.metric
    scores = []
    for fold in range(len(split.folds)):
        scores.append(score_fold(data.estimator, data.problem, *split.rows(fold), data.metric))
        yield len(scores) / len(split.folds)
    return scores


@slow("Comparing strategies", follows=True)
def score_strategies(state: SplitState) -> Steps[tuple[StrategyScores, ...]]:
    """Repeat cross-validation on the development rows under each available strategy."""
    data = get_data(state)
    assert data.metric
    problem = select_rows(data.problem, get_split(state).development)
    validation_size = state.validation_size / (1 - state.test_size)
    sizes = _get_split_sizes(state) | {"test_size": 0, "validation_size": validation_size}
    names = strategies.list_strategies(problem)
    return (
        yield from compare_strategies(
            data.estimator, problem, data.metric, names, state.n_repeats, **sizes
        )
    )


def _resolve_strategy(state: SplitState) -> Any:
    """Return the ``strategy`` argument of `make_split`: a name or a splitter."""
    return state._splitter if state.strategy == "custom" else state.strategy


def _get_split_sizes(state: SplitState) -> dict[str, Any]:
    names = "test_size", "validation_size", "n_splits", "gap"
    return {name: getattr(state, name) for name in names}


def _choose_repeat_count(row_count: int) -> int:
    if row_count <= 2_000:
        return 10
    return 3 if row_count <= 20_000 else 1


def _reduce_folds_until_valid(state: SplitState) -> None:
    """In ``settle``: set ``gap`` to 0, then lower ``n_splits``, until the rows can be split.

    If no combination is valid, both traits keep their requested values.
    """
    requested = state.n_splits, state.gap
    fallbacks = [(n_splits, 0) for n_splits in range(max(state.n_splits, 2), 1, -1)]
    for n_splits, gap in [requested, *fallbacks]:
        state.n_splits, state.gap = n_splits, gap
        try:
            get_split(state)
        except ValueError:
            continue
        return
    state.n_splits, state.gap = requested
