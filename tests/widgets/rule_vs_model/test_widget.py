"""The gestures and the layout of `RuleVsModel`."""

import pytest
from tests.contract import check_contract, check_scene, send_request

import heldout as ho
from heldout.scene import Handle
from heldout.scene._layout import to_plain_text
from heldout.widgets.rule_vs_model.model import MODEL_NAMES
from heldout.widgets.rule_vs_model.panels.scatter import MINUTES_AXIS, VISITS_AXIS

NEGATIVES = [(42, 0), (35, 1), (29, 0), (25, 1), (18, 0), (31, 2), (14, 0)]
POSITIVES = [(6, 3), (9, 2), (12, 4), (16, 3), (20, 5), (22, 2), (11, 1)]
HOUSEHOLDS = [(*row, 0) for row in NEGATIVES] + [(*row, 1) for row in POSITIVES]


def send_pointer_action(widget, minutes, visits, **drag):
    position = [float(MINUTES_AXIS.to_unit(minutes)), float(VISITS_AXIS.to_unit(visits))]
    send_request(widget, {"actions": [{"panel": "learned", "at": position, **drag}]})


def test_fourteen_added_households_give_known_results():
    widget = ho.RuleVsModel(n_samples=0, added=HOUSEHOLDS, limit=10, case_minutes=15, case_visits=2)
    assert widget.result.probability == pytest.approx(0.8573, abs=1e-3)
    assert (widget.result.model_train, widget.result.rule_train) == (13 / 14, 9 / 14)
    check_contract(widget)
    widget.update(limit=5, per_visit=10)
    assert widget.result.rule_train == 1


def test_add_move_and_undo():
    widget = ho.RuleVsModel(adding="no")
    initial = widget.result
    send_pointer_action(widget, 20.04, 4.2)
    assert widget.added == ((20, 4, 0),) and widget.result.probability < initial.probability
    send_pointer_action(widget, 30, 7, drag="households", mark=0, index=50)
    send_pointer_action(widget, 3, -0.6, drag="households", mark=0, index=7)
    assert widget.result.X[[50, 7]].tolist() == [[30, 6], [3, 0]]
    assert widget.result.rule_fresh == initial.rule_fresh
    [undo_button] = (control for control in widget.scene().controls if control.name == "undo")
    widget.update(**undo_button.sets)
    assert (widget.result.X == initial.X).all()


def test_new_household_is_not_in_training_set():
    widget = ho.RuleVsModel()
    initial = widget.result
    send_pointer_action(widget, 44, 0, drag="case", mark=1, index=0)
    assert widget.result.probability < 0.1 and widget.result.model_fresh == initial.model_fresh


@pytest.mark.parametrize("model", MODEL_NAMES)
@pytest.mark.parametrize("added", [[(5, 1, 1)], [(5, 1, 0)] * 3, [(5, 1, 0), (5, 1, 1)]])
def test_degenerate_training_sets_render(model, added):
    check_scene(ho.RuleVsModel(model=model, n_samples=0, added=added))


def test_single_scatter_panel_shares_its_row_with_readouts():
    assert len(ho.RuleVsModel(panels=["learned", "scores"]).scene().rows) == 1
    assert len(ho.RuleVsModel(panels=["written", "learned", "scores"]).scene().rows) == 2


def test_written_panel_alone_omits_test_accuracy_and_unselected_handle():
    scene = ho.RuleVsModel(panels=["written"], controls=["limit"]).scene()
    assert to_plain_text(scene.sentence) == "Your rule is right for 37 of 50 households."
    marks = next(scene.panels()).marks
    assert [mark.name for mark in marks if isinstance(mark, Handle)] == ["limit"]
