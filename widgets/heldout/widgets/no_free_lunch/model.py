"""The state of `NoFreeLunch`, and each learner's accuracy over the consistent functions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from ...explorer import ExplorerState, Flag, Whole
from ...validation import Array
from .data import FUNCTIONS, INPUTS, NAMED_RULES


@dataclass(frozen=True, eq=False)
class NoFreeLunchResult:
    """The functions consistent with the known labels, and each learner's unseen-input accuracy.

    Attributes
    ----------
    known : ndarray
        The revealed labels.
    possible : ndarray of bool
        For each of the 256 functions, whether it is allowed and fits those labels.
    guesses : ndarray of shape (n_learners, n_unseen_inputs)
    accuracy, accuracy_on_rule : ndarray
        Each learner's mean accuracy over the possible functions, and on the hidden rule alone.
    """

    known: Array
    possible: Array
    n_possible: int
    learners: tuple[str, ...]
    guesses: Array
    accuracy: Array
    accuracy_on_rule: Array


class NoFreeLunchState(ExplorerState[NoFreeLunchResult]):
    lead = "n_known"
    blocks = ("evidence", "labels", "learners", "functions")

    n_known = Whole(3, 0, len(INPUTS), help="The number of revealed labels, in counting order.")
    rule = Whole(
        next(iter(NAMED_RULES)),
        0,
        len(FUNCTIONS) - 1,
        help="The hidden function. Its eight binary digits are its labels for 000, 001, … 111.",
    )
    simple = Flag(False, help="Whether to allow only the linearly separable functions.")

    def compute(self) -> NoFreeLunchResult:
        return evaluate_learners(self.rule, self.n_known, self.simple)


def evaluate_learners(rule: int, n_known: int, only_separable: bool) -> NoFreeLunchResult:
    """Train each learner on the first ``n_known`` labels of ``rule``; score it on the rest."""
    known_labels = FUNCTIONS[rule, :n_known]
    is_possible = find_consistent_functions(known_labels)
    if only_separable:
        is_possible &= find_separable_functions()
    predictions = np.array([predict(known_labels) for predict in LEARNERS.values()])
    mean_accuracy, rule_accuracy = (
        np.array([compute_unseen_accuracy(row, mask) for row in predictions])
        for mask in (is_possible, np.arange(len(FUNCTIONS)) == rule)
    )
    return NoFreeLunchResult(
        known=known_labels,
        possible=is_possible,
        n_possible=int(is_possible.sum()),
        learners=tuple(LEARNERS),
        guesses=predictions,
        accuracy=mean_accuracy,
        accuracy_on_rule=rule_accuracy,
    )


@cache
def find_separable_functions() -> Array:
    """Return a mask of the linearly separable functions."""
    weights = np.array(list(product(range(-2, 3), repeat=3)))  # Covers all 3-bit linear rules.
    truth_tables = (weights @ INPUTS.T)[:, None] > np.arange(-7, 7)[:, None]
    is_separable = np.zeros(len(FUNCTIONS), bool)
    is_separable[truth_tables @ 2 ** np.arange(len(INPUTS))[::-1]] = True
    return is_separable


def find_consistent_functions(known_labels: Array) -> Array:
    """Return a mask of the functions that agree with the labels of the first inputs."""
    return (FUNCTIONS[:, : len(known_labels)] == known_labels).all(axis=1)


def compute_unseen_accuracy(predictions: Array, function_mask: Array) -> float:
    """Return the accuracy on the unseen inputs, averaged over the functions in ``function_mask``.

    It is NaN if there is no prediction or no function.
    """
    is_correct = FUNCTIONS[function_mask, len(INPUTS) - len(predictions) :] == predictions
    return float(is_correct.mean()) if is_correct.size else np.nan


def count_functions_by_score(result: NoFreeLunchResult) -> Array:
    """Return each learner's histogram of correct predictions over the consistent functions."""
    n_unseen = result.guesses.shape[1]
    is_correct = FUNCTIONS[result.possible, None, -n_unseen:] == result.guesses
    return np.array([np.bincount(row, minlength=n_unseen + 1) for row in is_correct.sum(axis=2).T])


def predict_nearest_neighbor(known_labels: Array) -> Array:
    """Predict the majority label at the smallest Hamming distance; 0 on a tie."""
    n_known = len(known_labels)
    distances = (INPUTS[n_known:, None] != INPUTS[:n_known]).sum(axis=2)
    is_nearest = distances == distances.min(axis=1, keepdims=True, initial=3)
    return (is_nearest @ (2 * known_labels - 1) > 0).astype(int)


def predict_majority(known_labels: Array) -> Array:
    """Predict the most frequent known label; 0 on a tie."""
    label = int(2 * known_labels.sum() > len(known_labels))
    return np.full(len(INPUTS) - len(known_labels), label)


#: Each learner maps the labels of the first inputs to predictions for the rest.
LEARNERS: dict[str, Callable[[Array], Array]] = {
    "nearest neighbour": predict_nearest_neighbor,
    "majority": predict_majority,
    "always 0": lambda known_labels: np.zeros(len(INPUTS) - len(known_labels), int),
    "contrarian": lambda known_labels: 1 - predict_nearest_neighbor(known_labels),
}
