"""Snapshots are immutable, and run a widget's own methods."""

import pytest
import traitlets

from heldout.explorer import Explorer, Flag, Whole, replace_traits
from heldout.scene import Scene


class Square(Explorer[int]):
    side = Whole(2, 1, 9)
    replace = Flag(False, scenario_only=True)  # A name that Snapshot also has.
    unit = "m"

    def compute(self):
        return self.side**2

    def draw(self):
        return Scene("How large?", f"{self.result} {self.unit}", [])


def test_a_snapshot_does_not_follow_its_widget_and_cannot_be_changed():
    widget = Square()
    snapshot = replace_traits(widget, replace=True)
    widget.side = 5
    assert (snapshot.result, snapshot.replace, widget.replace) == (4, True, False)
    with pytest.raises(AttributeError, match="immutable"):
        snapshot.side = 3
    assert not hasattr(snapshot, "comm")


def test_super_and_instance_attributes_work_on_a_snapshot():
    class Cube(Square):
        def __init__(self, unit, **keywords):
            self.unit = unit
            super().__init__(**keywords)

        def compute(self):
            return super().compute() * self.side

    assert Cube("cm", side=3).scene().sentence == "27 cm"


def test_reading_a_trait_that_is_not_state_is_an_error():
    class Labelled(Square):
        unit = traitlets.Unicode("m")

    with pytest.raises(AttributeError, match="unit is not part of the state"):
        Labelled()


@pytest.mark.parametrize(
    ("members", "expected_message"),
    [
        ({"side": 3}, "side hides a trait of Square"),
        ({"lead": "sides"}, "Did you mean 'side'"),
        ({"_get_side": traitlets.default("side")(lambda self: 3)}, "@default does not apply"),
    ],
)
def test_a_declaration_that_would_be_ignored_is_an_error(members, expected_message):
    with pytest.raises(TypeError, match=expected_message):
        type("Subclass", (Square,), members)()


def test_user_data_rejects_a_scenario_only_trait():
    widget = Square.with_data([1], "from_list(values", replace=False)
    with pytest.raises(ValueError, match="replace applies to the built-in stories"):
        widget.replace = True
