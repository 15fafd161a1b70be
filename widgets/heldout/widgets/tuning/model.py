"""The state of `TuningExplorer`: model selection by cross-validation, then the test scores."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...explorer import Choice, ExplorerState, Numbers, Seed, Steps, Whole, cached, slow
from ...stats.intervals import Evaluation, Interval, Verdict, evaluate_predictions
from ...stats.metrics import Metric, UndefinedMetricError, predict_baseline
from ...stats.scoring import (
    NAN,
    Score,
    average_scores,
    fit_clone,
    get_true_values,
    predict_for_metric,
    score_model,
)
from ...stats.splits import Split
from ...validation import Array
from ...validation.problem import Problem
from .data import MAX_CANDIDATES, MODEL_FILTERS, ModelSearch, simulate_households

#: The test-set evaluation of each locked candidate, by candidate index, in the order of locking.
type Evaluations = dict[int, Evaluation]


@dataclass(frozen=True)
class TuningResult:
    """Each candidate's cross-validation scores, and the test scores of those that were locked.

    Attributes
    ----------
    metric : str
    names : tuple of str
    training, validation, spread : ndarray
        For each candidate: its means over the folds, and the SD of its validation scores.
    folds : ndarray of shape (n_candidates, n_folds)
        The validation scores.
    baseline : float
    best : int or None
        The index of the displayed candidate with the best mean validation score.
    looks : tuple of int
        The indices of the locked candidates, in the order of locking.
    test_scores, test_baselines, test_intervals : tuple
        One item for each of ``looks``. Only the first is an unbiased test.
    test_verdicts : tuple of {"better", "worse", "inconclusive"}
        How each test score compares with the baseline.
    test_reasons : tuple of str
        Why each interval is NaN, or "".
    """

    metric: str
    names: tuple[str, ...]
    training: Array
    validation: Array
    spread: Array
    folds: Array
    baseline: float
    best: int | None
    looks: tuple[int, ...]
    test_scores: tuple[float, ...]
    test_baselines: tuple[float, ...]
    test_intervals: tuple[Interval, ...]
    test_verdicts: tuple[Verdict, ...]
    test_reasons: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    """One candidate's scores on each fold's training rows and on its validation rows."""

    training: tuple[Score, ...]
    validation: tuple[Score, ...]

    @cached_property
    def training_mean(self) -> Score:
        return average_scores(self.training)

    @cached_property
    def validation_mean(self) -> Score:
        return average_scores(self.validation)

    @cached_property
    def validation_std(self) -> float:
        """The standard deviation of the defined validation scores; NaN with fewer than two."""
        scores = [score for score in self.fold_scores if not np.isnan(score)]
        return float(np.std(scores, ddof=1)) if len(scores) > 1 else NAN

    @property
    def fold_scores(self) -> list[float]:
        """The validation score of each fold, NaN where it is undefined."""
        return [score.model for score in self.validation]

    @property
    def scored_fold_count(self) -> int:
        return int(np.isfinite(self.fold_scores).sum())


class TuningState(ExplorerState[TuningResult]):
    lead = "choice"
    blocks = ("curve", "scores", "test")
    actions = ("best",)

    choice = Whole(
        9,
        0,
        MAX_CANDIDATES - 1,
        help="The selected candidate, as an index into result.names. On your own data the default "
        "is 0.",
    )
    looks = Numbers(
        most=MAX_CANDIDATES,
        help="The indices of the candidates that have been scored on the test set, in order. On "
        "your own data an index cannot be removed.",
    )
    models = Choice(
        MODEL_FILTERS, help="Which of the scenario's candidates to display.", scenario_only=True
    )
    # Not scenario_only: from_estimator has a keyword of this name, so settle raises the error.
    random_state = Seed(help="The random seed of the scenario's data. Changing it clears looks.")

    def settle(self, changed: Collection[str]) -> None:
        search = get_search(self)
        if not search.is_simulated:
            self.require_defaults(["random_state"], "is fixed once the test set is held out")
            if self.is_initializing:
                self.set_defaults(choice=0)
        elif "random_state" in changed:
            self.set_defaults(looks=())
        indices = get_visible_indices(self)
        if self.choice not in indices:
            if "choice" in changed and (self.is_initializing or "models" not in changed):
                raise ValueError(
                    f"choice must be from {indices[0]} to {indices[-1]}, not {self.choice}."
                )
            self.choice = indices[-1]
        all_indices = range(len(search.candidates))
        if not set(self.looks) <= set(all_indices):
            raise ValueError(
                f"looks must hold indices from 0 to {all_indices[-1]}, not {self.looks}."
            )
        # On user data, ``looks`` is append-only, even on a reset, so every test evaluation counts.
        previous_looks = () if search.is_simulated else self.previous_state["looks"]
        self.looks = tuple(dict.fromkeys(previous_looks + self.looks))

    def compute(self) -> TuningResult:
        search, trials = get_search(self), cross_validate_candidates(self)
        evaluations, best_index = evaluate_locked_candidates(self).values(), find_best_index(self)
        return TuningResult(
            metric=search.metric.name,
            names=tuple(candidate.name for candidate in search.candidates),
            training=np.array([trial.training_mean.model for trial in trials]),
            validation=np.array([trial.validation_mean.model for trial in trials]),
            spread=np.array([trial.validation_std for trial in trials]),
            folds=np.array([trial.fold_scores for trial in trials]),
            baseline=trials[best_index or 0].validation_mean.baseline,
            best=best_index,
            looks=self.looks,
            test_scores=tuple(evaluation.score for evaluation in evaluations),
            test_baselines=tuple(evaluation.baseline for evaluation in evaluations),
            test_intervals=tuple(evaluation.interval for evaluation in evaluations),
            test_verdicts=tuple(evaluation.verdict for evaluation in evaluations),
            test_reasons=tuple(evaluation.reason for evaluation in evaluations),
        )


@cached()
def get_search(state: TuningState) -> ModelSearch:
    """Return the user's model search, or else simulate the built-in scenario."""
    return state._data or simulate_households(state.random_state)


def get_visible_indices(state: TuningState) -> range:
    """Return the indices of the candidates that the trait ``models`` selects."""
    return range(len(get_search(state).candidates))[MODEL_FILTERS[state.models]]


@slow("Cross-validating")
def cross_validate_candidates(state: TuningState) -> Steps[list[Trial]]:
    """Score every candidate on the same folds."""
    search = get_search(state)
    fold_count = len(search.split.folds)
    trials: list[Trial] = []
    for candidate in search.candidates:
        score_pairs = []
        for fold in range(fold_count):
            score_pairs.append(_fit_and_score(candidate.estimator, search, fold))
            yield (len(trials) + len(score_pairs) / fold_count) / len(search.candidates)
        trials.append(Trial(*zip(*score_pairs, strict=True)))
    return trials


@cached()
def find_best_index(state: TuningState) -> int | None:
    """Return the index of the best visible candidate. Blocks until cross-validation finishes."""
    trials, indices = cross_validate_candidates(state), get_visible_indices(state)
    offset = select_best_trial([trials[index] for index in indices], get_search(state).metric)
    return None if offset is None else indices[offset]


@slow("Testing")
def evaluate_locked_candidates(state: TuningState) -> Steps[Evaluations]:
    evaluations: Evaluations = {}
    for index in state.looks:
        yield len(evaluations) / len(state.looks)
        evaluations[index] = _evaluate_candidate(state, index)
    return evaluations


@cached(keep=MAX_CANDIDATES)
def _evaluate_candidate(state: TuningState, index: int) -> Evaluation:
    """Return the test-set evaluation of the candidate at ``index``, cached to avoid a refit."""
    search = get_search(state)
    estimator = search.candidates[index].estimator
    return evaluate_on_test_set(estimator, search.problem, search.split, search.metric)


def _fit_and_score(estimator: Any, search: ModelSearch, fold: int) -> tuple[Score, Score]:
    """Fit a clone on one fold, and return its training score and its validation score."""
    problem, metric = search.problem, search.metric
    train_rows, validation_rows = search.split.rows(fold)
    try:
        model = fit_clone(estimator, problem, train_rows)
    except UndefinedMetricError as error:
        undefined_score = Score(NAN, NAN, str(error))
        return undefined_score, undefined_score
    return (
        score_model(model, problem, train_rows, train_rows, metric),
        score_model(model, problem, train_rows, validation_rows, metric),
    )


def select_best_trial(trials: Sequence[Trial], metric: Metric) -> int | None:
    """Return the index of the trial with the most scored folds, then the best validation mean."""
    sign = 1 if metric.greater_is_better else -1
    sort_keys = {
        index: (trial.scored_fold_count, round(sign * trial.validation_mean.model, 12))
        for index, trial in enumerate(trials)
        if not trial.validation_mean.reason
    }
    return max(sort_keys, key=sort_keys.__getitem__, default=None)


def evaluate_on_test_set(
    estimator: Any, problem: Problem, split: Split, metric: Metric
) -> Evaluation:
    """Refit on all development rows and score the test rows. An undefined score is NaN."""
    train_rows, test_rows = split.development, split.test
    groups = None if problem.groups is None else problem.groups.codes[test_rows]
    times = None if problem.times is None else problem.times.codes[test_rows]
    if times is None and train_rows.max() < test_rows.min():
        times = test_rows  # A chronological splitter without times uses the row order as time.
    try:
        model = fit_clone(estimator, problem, train_rows)
        return evaluate_predictions(
            metric,
            get_true_values(problem, test_rows, metric),
            predict_for_metric(model, problem, test_rows, metric),
            predict_baseline(metric, get_true_values(problem, train_rows, metric), len(test_rows)),
            groups=groups,
            times=times,
        )
    except UndefinedMetricError as error:
        return Evaluation(NAN, NAN, NAN, reason=str(error))
