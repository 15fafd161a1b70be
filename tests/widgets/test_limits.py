"""Every widget handles the extreme values of its traits, which a browser can also send."""

import numpy as np
import pytest
from tests.contract import WIDGETS, check_generated_code, render_sent_scene, send_request
from tests.random_states import check_update, sample_changes

import heldout as ho
from heldout.explorer import Seed
from heldout.explorer._transport import get_definition
from heldout.scene import Button


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDGETS)
def test_any_values_give_a_complete_scene_or_a_clear_error(name):
    widget, rng = getattr(ho, name)(), np.random.default_rng(0)
    for step in range(18):
        check_update(widget, sample_changes(widget, rng))
        if step % 6 == 5:
            check_generated_code(widget, render_sent_scene(widget))
            widget.reset()
    widget.close()


@pytest.mark.parametrize("name", WIDGETS)
def test_the_largest_seed_wraps_around_to_zero(name):
    widget_class = getattr(ho, name)
    max_seeds = {
        n: trait.high
        for n, trait in get_definition(widget_class).traits.items()
        if isinstance(trait, Seed)
    }
    widget = widget_class(**max_seeds)
    for button in widget._session.frame.scene.inputs():
        if isinstance(button, Button) and button.name in max_seeds:
            send_request(widget, {"actions": [{"set": dict(button.sets)}]})
            assert getattr(widget, button.name) == 0
    widget.close()
