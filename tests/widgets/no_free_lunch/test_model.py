import numpy as np
import pytest
from scipy.optimize import linprog

from heldout.widgets.no_free_lunch.data import FUNCTIONS, INPUTS
from heldout.widgets.no_free_lunch.model import (
    LEARNERS,
    compute_unseen_accuracy,
    find_consistent_functions,
    find_separable_functions,
    predict_nearest_neighbor,
)


def test_six_labels_leave_four_functions_that_split_evenly():
    a, b, c = INPUTS.T
    remaining = FUNCTIONS[find_consistent_functions(((a ^ b) | c)[:6])]
    assert (len(INPUTS), len(FUNCTIONS), len(remaining)) == (8, 256, 4)
    assert remaining[:, 6:].mean(axis=0).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("n_known", range(8))
def test_every_learner_ties_whatever_the_labels(n_known):
    for known in FUNCTIONS[:: 2 ** (8 - n_known), :n_known]:
        possible = find_consistent_functions(known)
        assert possible.sum() == 2 ** (8 - n_known)
        assert {
            compute_unseen_accuracy(predict(known), possible) for predict in LEARNERS.values()
        } == {0.5}


def test_simple_functions_are_those_that_a_plane_separates():
    points = np.c_[INPUTS, np.ones(8)]
    separable = [
        linprog(
            np.zeros(4), (1 - 2 * function)[:, None] * points, -np.ones(8), bounds=(None, None)
        ).success
        for function in FUNCTIONS
    ]
    assert find_separable_functions().tolist() == separable
    assert sum(separable) == 104


@pytest.mark.parametrize("n_known", range(1, 8))
def test_across_simple_functions_the_nearest_neighbour_wins(n_known):
    is_correct = [
        predict_nearest_neighbor(function[:n_known]) == function[n_known:]
        for function in FUNCTIONS[find_separable_functions()]
    ]
    assert np.mean(is_correct) > 0.5


def test_nearest_neighbour_by_hand():
    assert predict_nearest_neighbor(np.array([0, 1, 1, 1])).tolist() == [0, 1, 1, 1]


def test_accuracy_is_undefined_with_nothing_to_score():
    assert np.isnan(compute_unseen_accuracy(np.array([]), find_consistent_functions(FUNCTIONS[9])))
    assert np.isnan(compute_unseen_accuracy(np.array([1]), np.zeros(256, bool)))
