"""A widget behaves as traitlets and ipywidgets document."""

import ipywidgets
import numpy as np
import pytest
import traitlets
from sklearn.model_selection import KFold
from tests.contract import decode_packet

import heldout as ho
from heldout.explorer import Explorer, Number, Numbers, Whole
from heldout.scene import Scene


class Range(Explorer[int]):
    low = Whole(0, 0, 100)
    high = Whole(10, 0, 100)
    caption = traitlets.Unicode("").tag(sync=True)

    def settle(self, changed):
        if self.low > self.high:
            raise ValueError("low must not exceed high.")

    def compute(self):
        return self.high - self.low

    def draw(self):
        return Scene("How wide?", f"{self.compute()}", [])


class EvenRange(Range):
    @traitlets.validate("high")
    def _round_down(self, proposal):
        if proposal.value - self.low > 50:
            raise traitlets.TraitError("high must be within 50 of low.")
        return proposal.value - proposal.value % 2

    @traitlets.validate("caption")
    def _check_caption(self, proposal):
        if proposal.value == "invalid":
            raise traitlets.TraitError("caption is invalid.")
        return proposal.value


def get_sent_state(widget):
    return decode_packet(widget.get_state()["_picture"])["current"]["state"]


def send_request(widget, request):
    replies = []
    widget.send = lambda reply, buffers: replies.append((reply, *map(decode_packet, buffers)))
    widget._handle_custom_msg(request, [])
    return replies


def test_set_trait_runs_settle_and_renders():
    widget = ho.ThresholdExplorer()
    widget.set_trait("min_recall", 1)
    assert (widget.goal, widget.result.recall) == ("recall", 1)
    assert get_sent_state(widget) == widget.state


def test_a_validator_coerces_values_from_every_source():
    widget = EvenRange(high=13)
    assert widget.high == 12
    widget.high = 15
    assert widget.result == 14
    widget.update(low=60, high=71)  # The validator receives the new `low`.
    assert widget.state == {"low": 60, "high": 70}
    send_request(widget, {"actions": [{"set": {"high": 81}}]})
    assert widget.high == 80
    [(_, packet)] = send_request(widget, {"ahead": "high", "values": [91]})
    assert [frame["state"]["high"] for frame in packet["frames"]] == [90]
    assert widget.high == 80


def test_a_validator_rejects_a_value_and_nothing_changes():
    widget = EvenRange()
    with pytest.raises(traitlets.TraitError, match="within 50"):
        widget.update(low=1, high=90)
    assert widget.state == get_sent_state(widget) == {"low": 0, "high": 10}


def test_a_validator_also_checks_what_settle_assigns():
    class Capped(ho.ThresholdExplorer):
        @traitlets.validate("threshold")
        def _check_threshold(self, proposal):
            if proposal.value < 0.3:
                raise traitlets.TraitError("threshold is too low.")
            return proposal.value

    with pytest.raises(traitlets.TraitError, match="too low"):
        Capped(min_recall=1)


def test_holding_notifications_defers_settle_and_merges_changes():
    widget, changes = Range(), []
    widget.observe(lambda change: changes.append((change.name, change.old, change.new)))
    with widget.hold_trait_notifications():
        widget.low = 40  # Exceeds `high` until the next assignment.
        widget.high = 45
        widget.high = 50
        assert (widget.low, changes) == (40, [])
    assert changes == [("low", 0, 40), ("high", 10, 50)]
    assert get_sent_state(widget) == {"low": 40, "high": 50}


@pytest.mark.parametrize(
    "changes",
    [{"caption": "new", "low": 40}, {"low": 5, "caption": "invalid"}, {"low": 5, "high": 99}],
)
def test_a_rejected_hold_rolls_back_every_trait(changes):
    widget, notifications = EvenRange(), []
    widget.observe(notifications.append, ["low", "high", "caption"])
    with pytest.raises(traitlets.TraitError), widget.hold_trait_notifications():
        for name, value in changes.items():
            setattr(widget, name, value)
    assert (widget.low, widget.high, widget.caption, widget.result) == (0, 10, "", 10)
    assert notifications == []
    assert get_sent_state(widget) == widget.state


def test_a_hold_includes_replaced_attributes():
    widget = ho.SplitVisualiser(n_repeats=0)
    with widget.hold_trait_notifications():
        widget.strategy = KFold(3)
        widget.test_size = 0.3
    assert (widget.strategy, widget.test_size, len(widget.result.folds)) == ("custom", 0.3, 3)


def test_on_msg_receives_custom_messages():
    widget, messages = Range(), []
    widget.on_msg(lambda sender, content, buffers: messages.append((sender, content)))
    assert send_request(widget, {"event": "ping"}) == []
    assert messages == [(widget, {"event": "ping"})]


def test_a_subclass_syncs_its_own_traits_in_both_directions():
    widget = Range(caption="initial")
    assert widget.get_state()["caption"] == "initial"
    widget.set_state({"caption": "from the browser", "high": 3, "_esm": "replaced"})
    assert (widget.caption, widget.high) == ("from the browser", 10)
    assert widget._esm != "replaced"


def test_jslink_needs_a_trait_that_is_tagged_as_synced():
    class SyncedRange(Range):
        high = Whole(10, 0, 100).tag(sync=True)

    slider = ipywidgets.IntSlider()
    with pytest.raises(TypeError, match="cannot be synced"):
        ipywidgets.jslink((slider, "value"), (Range(), "high"))
    widget = SyncedRange()
    ipywidgets.jslink((slider, "value"), (widget, "high"))
    widget.set_state({"high": 30})
    assert get_sent_state(widget)["high"] == widget.get_state()["high"] == 30


def test_numbers_stay_within_what_a_browser_can_represent():
    class Sample(Range):
        size = Number(1)
        points = Numbers(most=3, limit=np.inf)

    widget = Sample.with_data([], "from_list(values")
    with pytest.raises(ValueError, match="size must be a finite number"):
        widget.size = 10**400
    widget.update(size=np.float32(0.5), points=[1e300, 2.0, np.float16(3)])
    assert widget.to_python() == "Sample.from_list(values, size=0.5, points=(1e+300, 2, 3))"


def test_closing_keeps_a_layout_that_other_widgets_use():
    widget, shared_layout = Range(), ipywidgets.Layout()
    default_layout, widget.layout = widget.layout, shared_layout
    widget.close()
    assert default_layout.comm is None and shared_layout.comm is not None
