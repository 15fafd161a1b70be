from itertools import batched, groupby

import numpy as np
import pytest
from tests.contract import check_scene, send_request

import heldout as ho
from heldout.scene import Hotspot, Labels
from heldout.scene._layout import to_plain_text
from heldout.widgets.no_free_lunch.model import evaluate_learners, find_separable_functions


def get_sentence(**state):
    return to_plain_text(ho.NoFreeLunch(**state).scene().sentence)


def test_the_initial_state_is_a_tie_whatever_the_rule():
    assert "32 functions remain. Across them, every learner averages 50%" in get_sentence()
    assert all((evaluate_learners(rule, 3, False).accuracy == 0.5).all() for rule in range(256))


def test_six_labels_of_the_default_rule_by_hand():
    result = ho.NoFreeLunch(n_known=6).result
    assert result.known.tolist() == [0, 1, 1, 1, 1, 1]
    assert np.flatnonzero(result.possible).tolist() == [0b01111100 + i for i in range(4)]
    assert result.guesses.tolist() == [[1, 1], [1, 1], [0, 0], [0, 0]]


def test_a_true_assumption_lets_the_nearest_neighbour_win():
    scores = np.mean(
        [
            evaluate_learners(rule, 3, True).accuracy_on_rule
            for rule in np.flatnonzero(find_separable_functions())
        ],
        axis=0,
    )
    assert scores.argmax() == 0 and scores[0] > 0.6 and scores[-1] < 0.4
    assert "Nearest neighbour averages 73%" in get_sentence(simple=True)


def test_a_false_assumption_is_named():
    assert "not the hidden rule" in get_sentence(simple=True)
    assert "not the hidden rule" not in get_sentence(simple=True, rule=0b00010111)
    assert "No simple function fits" in get_sentence(simple=True, rule=0b01101001, n_known=4)


def test_a_click_flips_one_known_label():
    widget = ho.NoFreeLunch()
    hotspots = [item for item in widget.scene().inputs() if isinstance(item, Hotspot)]
    send_request(widget, {"actions": [{"set": hotspots[1].sets}]})
    assert (
        len(hotspots) == 3
        and widget.result.known.tolist() == [0, 0, 1]
        and widget.rule == 0b00111101
    )


@pytest.mark.parametrize("state", [{"n_known": 4}, {"n_known": 4, "simple": True}, {"n_known": 8}])
def test_the_cards_show_the_functions_that_remain(state):
    widget = ho.NoFreeLunch(rule=0b01010101, **state)
    panel = next(panel for panel in widget.scene().panels() if panel.name == "functions")
    digits = sorted(
        (y, x, mark.text)
        for mark in panel.marks
        if isinstance(mark, Labels) and mark.text in ("0", "1")
        for x, y in zip(mark.x, mark.y, strict=True)
    )
    lines = [[text for *_, text in line] for _, line in groupby(digits, lambda digit: digit[0])]
    cards = [
        int("".join(upper + lower), 2)
        for above, below in batched(lines, 2, strict=True)
        for upper, lower in zip(*(batched(n, 4, strict=True) for n in (above, below)), strict=True)
    ]
    assert cards == np.flatnonzero(widget.result.possible).tolist()


def test_with_nothing_unseen_accuracy_is_undefined():
    assert ho.NoFreeLunch(n_known=8).table().accuracy.isna().all()


@pytest.mark.parametrize("only_simple", [False, True])
@pytest.mark.parametrize("rule", [0, 0b01101001, 255])
def test_every_number_of_labels_draws(rule, only_simple):
    for n_known in range(9):
        check_scene(ho.NoFreeLunch(rule=rule, simple=only_simple, n_known=n_known))
