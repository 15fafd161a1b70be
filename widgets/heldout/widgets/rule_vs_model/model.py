"""The state of `RuleVsModel`, its fitted models and their accuracies."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...explorer import Choice, ExplorerState, Number, Numbers, Seed, Whole, cached
from ...stats.intervals import Interval, compute_wilson_interval
from ...stats.metrics import METRICS, predict_baseline
from ...stats.small_models import (
    BinaryClassifier,
    DecisionTreeClassifier,
    KNeighborsClassifier,
    LogisticRegression,
    NearestCentroid,
)
from ...validation import Array
from .data import (
    MAX_MINUTES,
    MAX_SAMPLES,
    MAX_VISITS,
    Households,
    Population,
    is_valid_position,
    simulate_population,
)

MAX_ADDED = 100
MODEL_NAMES = ("logistic", "knn", "tree", "centroid")


class Predictor(Protocol):
    """The prediction interface that hand-written rules and fitted models share."""

    def predict(self, X: Array) -> Array: ...


@dataclass(frozen=True)
class WrittenRule:
    """Predicts 1 if ``minutes <= limit + per_visit * visits``."""

    limit: float
    per_visit: float

    def compute_max_minutes(self, visits: Array | float) -> Array:
        """Return the decision boundary at ``visits``."""
        return self.limit + self.per_visit * np.asarray(visits)

    def predict(self, X: Array) -> Array:
        return X[:, 0] <= self.compute_max_minutes(X[:, 1])


@dataclass(frozen=True)
class MajorityRule:
    """Predicts the most frequent label in ``y_train``; 0 on a tie."""

    y_train: Array

    def predict(self, X: Array) -> Array:
        return predict_baseline(METRICS["accuracy"], self.y_train, len(X))


@dataclass(frozen=True)
class Accuracy:
    """The number of correct predictions among ``row_count``."""

    correct_count: int
    row_count: int

    @property
    def value(self) -> float:
        return self.correct_count / self.row_count

    @property
    def interval(self) -> Interval:
        return compute_wilson_interval(self.value, self.row_count)


@dataclass(frozen=True)
class TrainTestAccuracy:
    """One predictor's accuracy on the training set and on the test set."""

    train: Accuracy
    test: Accuracy


@dataclass(frozen=True)
class RuleVsModelResult:
    """The accuracies of the written rule, the selected model and the majority rule.

    Attributes
    ----------
    rule_train, rule_fresh, model_train, model_fresh, majority_fresh : float
        The accuracy on the training households, and on the fresh (test) households.
    rule_interval, model_interval : tuple of float
        The 95% confidence interval of the test accuracy.
    rule_says : bool
        The written rule's prediction for the new household.
    probability : float
        The model's probability that the new household signs up; 0 or 1 for nearest centroid.
    X, y : ndarray
        The training households' (minutes, visits), and whether each signed up.
    """

    rule_train: float
    rule_fresh: float
    rule_interval: Interval
    model_train: float
    model_fresh: float
    model_interval: Interval
    majority_fresh: float
    rule_says: bool
    probability: float
    X: Array
    y: Array


class RuleVsModelState(ExplorerState[RuleVsModelResult]):
    lead = "limit"
    blocks = ("written", "learned", "scores", "answers", "case", "recipe")
    actions = ("written", "learned", "case", "households", "undo")

    limit = Number(
        10, 0, 45, help="The written rule predicts yes if minutes <= limit + per_visit * visits."
    )
    per_visit = Number(0, 0, 12, help="The minutes that each earlier visit adds to the limit.")
    model = Choice(MODEL_NAMES, help="The model family that is fitted to the households.")
    n_neighbors = Whole(5, 1, 25, help='The number of neighbours. Setting it selects "knn".')
    max_depth = Whole(3, 1, 8, help='The depth limit of the tree. Setting it selects "tree".')
    case_minutes = Number(22, 0, MAX_MINUTES, help="The new household's minutes to the clinic.")
    case_visits = Whole(4, 0, MAX_VISITS, help="The new household's number of earlier visits.")
    n_samples = Whole(50, 0, MAX_SAMPLES, help="The number of simulated training households.")
    added = Numbers(
        most=MAX_ADDED,
        width=3,
        help="Further training households, as rows of (minutes, visits, 0 or 1).",
    )
    moved = Numbers(
        most=MAX_SAMPLES,
        width=3,
        help="New positions of simulated households, as rows of (index, minutes, visits).",
    )
    adding = Choice(["yes", "no"], help="Whether a household that a click adds signed up.")
    random_state = Seed(help="The random seed of the training and the fresh households.")

    def settle(self, changed: Collection[str]) -> None:
        if "random_state" in changed:
            self.set_defaults(moved=())
        elif "n_samples" in changed:
            self.set_defaults(moved=[row for row in self.moved if row[0] < self.n_samples])
        if "n_neighbors" in changed or "max_depth" in changed:
            self.set_defaults(model="knn" if "n_neighbors" in changed else "tree")
        _validate_training_set(self)

    def compute(self) -> RuleVsModelResult:
        accuracies, households = get_accuracies(self), get_training_set(self)
        rule_accuracy, model_accuracy = accuracies["written"], accuracies[self.model]
        X_case = get_case_features(self)
        return RuleVsModelResult(
            rule_train=rule_accuracy.train.value,
            rule_fresh=rule_accuracy.test.value,
            rule_interval=rule_accuracy.test.interval,
            model_train=model_accuracy.train.value,
            model_fresh=model_accuracy.test.value,
            model_interval=model_accuracy.test.interval,
            majority_fresh=accuracies["majority"].test.value,
            rule_says=bool(get_written_rule(self).predict(X_case)[0]),
            probability=predict_case_probability(get_selected_model(self), X_case),
            X=households.X,
            y=households.y,
        )


def _validate_training_set(state: RuleVsModelState) -> None:
    if not state.n_samples and not state.added:
        raise ValueError(
            "n_samples is 0 and added is empty, so there is nothing to learn from. "
            "Increase n_samples, or pass added."
        )
    ranges = f"minutes from 0 to {MAX_MINUTES} and integer visits from 0 to {MAX_VISITS}"
    for minutes, visits, label in state.added:
        if not is_valid_position(minutes, visits) or label not in (0, 1):
            raise ValueError(
                f"added must have rows of (minutes, visits, 0 or 1), with {ranges}, "
                f"not {(minutes, visits, label)}."
            )
    for index, minutes, visits in state.moved:
        if not is_valid_position(minutes, visits) or index not in range(state.n_samples):
            raise ValueError(
                f"moved must have rows of (index below n_samples={state.n_samples}, minutes, "
                f"visits), with {ranges}, not {(index, minutes, visits)}."
            )


def get_written_rule(state: RuleVsModelState) -> WrittenRule:
    return WrittenRule(state.limit, state.per_visit)


def get_case_features(state: RuleVsModelState) -> Array:
    """Return the new household as a feature matrix with one row."""
    return np.array([[state.case_minutes, state.case_visits]])


@cached()
def get_population(state: RuleVsModelState) -> Population:
    return simulate_population(state.random_state)


@cached()
def get_training_set(state: RuleVsModelState) -> Households:
    """Return the simulated households, with ``moved`` applied and ``added`` appended."""
    pool, added = get_population(state).training_pool, np.reshape(state.added, (-1, 3))
    X = np.r_[pool.X[: state.n_samples], added[:, :2]]
    for index, *position in state.moved:
        X[index] = position
    return Households(X, np.r_[pool.y[: state.n_samples], added[:, 2] == 1])


@cached()
def fit_models(state: RuleVsModelState) -> dict[str, BinaryClassifier]:
    """Fit each of `MODEL_NAMES` to the training set."""
    households = get_training_set(state)
    X, y = households.X, households.y
    return {
        "logistic": LogisticRegression().fit(X, y),
        "knn": KNeighborsClassifier(state.n_neighbors, with_mean=False).fit(X, y),
        "tree": DecisionTreeClassifier(state.max_depth).fit(X, y),
        "centroid": NearestCentroid().fit(X, y),
    }


def get_selected_model(state: RuleVsModelState) -> BinaryClassifier:
    return fit_models(state)[state.model]


def predict_case_probability(model: BinaryClassifier, X_case: Array) -> float:
    """Return the probability of class 1. Nearest centroid has none, and returns its class."""
    if isinstance(model, NearestCentroid):
        return float(model.predict(X_case)[0])
    return float(model.predict_proba(X_case)[0, 1])


@cached()
def score_fitted_predictors(state: RuleVsModelState) -> dict[str, TrainTestAccuracy]:
    """Return the training and test accuracy of the majority rule and of each fitted model."""
    majority_rule = MajorityRule(get_training_set(state).y)
    predictors: dict[str, Predictor] = {"majority": majority_rule, **fit_models(state)}
    return {name: _score_predictor(state, predictor) for name, predictor in predictors.items()}


def get_accuracies(state: RuleVsModelState) -> dict[str, TrainTestAccuracy]:
    """Return the accuracies of the majority rule, the written rule and the models, in order."""
    fitted = score_fitted_predictors(state)
    written_rule_accuracy = _score_predictor(state, get_written_rule(state))
    return {"majority": fitted["majority"], "written": written_rule_accuracy} | fitted


def compute_accuracy(predictor: Predictor, households: Households) -> Accuracy:
    is_correct = predictor.predict(households.X) == households.y
    return Accuracy(int(is_correct.sum()), len(is_correct))


def _score_predictor(state: RuleVsModelState, predictor: Predictor) -> TrainTestAccuracy:
    return TrainTestAccuracy(
        compute_accuracy(predictor, get_training_set(state)),
        compute_accuracy(predictor, get_population(state).test),
    )
