"""Checks that every widget must pass, on a built-in scenario and on user data."""

import json
import math
import re
import zlib
from inspect import getmodule

import numpy as np

import heldout as ho
from heldout.scene import Button, Entry, Grips, Hotspot, Toggle
from heldout.state import protocol
from heldout.state.frames import FrameBatch, render_frame

WIDGETS = [
    name
    for name in ho.__all__
    if getmodule(getattr(ho, name)).__name__.startswith("heldout.widgets.")
]


def decode_packet(packet):
    """Return a packet's body with its references resolved, as the browser does."""
    decoded = json.loads(zlib.decompress(packet))

    def resolve_references(value):
        if isinstance(value, dict):
            return (
                resolve_references(decoded["parts"][value["$"]])
                if "$" in value
                else {k: resolve_references(v) for k, v in value.items()}
            )
        return [resolve_references(item) for item in value] if isinstance(value, list) else value

    return resolve_references(decoded["body"])


def render_sent_scene(widget):
    """Return the complete scene as the browser receives it."""
    return decode_packet(FrameBatch().to_bytes(render_frame(widget._snapshot, math.inf)))[
        "current"
    ]["scene"]


def send_request(widget, request):
    """Send a request as the browser does, and return the decoded packet. Fail on an error."""
    reply, packet = protocol.handle_request(
        widget._session, json.loads(json.dumps(request)), widget._apply_changes
    )
    assert "error" not in reply, f"{widget!r} answered {request} with: {reply['error']}"
    return packet and decode_packet(packet)


def sample_actions(scene, rng):
    """Return one random action for each interactive element."""
    actions = []
    for name, stops in scene.stops().items():
        stop = stops[rng.choice([0, -1, *rng.integers(len(stops), size=3)])]
        actions.append({"set": {name: stop.item() if isinstance(stop, np.generic) else stop}})
    for item in scene.inputs():
        if isinstance(item, Button | Hotspot) and item.sets:
            actions.append({"set": dict(item.sets)})
        elif isinstance(item, Toggle):
            actions.append({"set": {item.name: bool(rng.integers(2))}})
    for panel in scene.panels():
        pointer_action = {"panel": panel.name, "at": rng.uniform(-0.1, 1.1, 2).clip(0, 1).tolist()}
        if panel.on_click:
            actions.append(pointer_action)
        for mark_index, grips in enumerate(m for m in panel.marks if isinstance(m, Grips)):
            if point_count := np.broadcast(grips.x, grips.y).size:
                actions.append(
                    {
                        **pointer_action,
                        "drag": grips.name,
                        "mark": mark_index,
                        "index": int(rng.integers(point_count)),
                    }
                )
    return actions


def apply_random_actions(widget, steps=25, seed=0):
    """Send random actions as a browser does, and yield after each."""
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        available_actions = sample_actions(widget.scene(), rng)
        if not available_actions:
            return
        send_request(widget, {"actions": [available_actions[rng.integers(len(available_actions))]]})
        yield


def check_scene(widget):
    """Check that the scene is complete, and uses only names that the widget declares."""
    scene, decoded = widget.scene(), render_sent_scene(widget)
    assert not re.search(r"\b(nan|inf|np\.\w+)\b", json.dumps(decoded)), repr(widget)
    assert scene.question.endswith("?") and scene.sentence
    assert all(panel.alt for panel in scene.panels())
    names = [block.name for block in scene.blocks()]
    assert len(set(names)) == len(names) and set(names) <= set(widget.blocks)
    for item in scene.inputs():
        assert item.name in {*widget.state, *widget.actions}
        assert item.name in widget.state or not isinstance(item, Entry | Toggle)
    assert all(p.name in {*widget.state, *widget.actions} for p in scene.panels() if p.on_click)
    return decoded


def check_generated_code(widget, expected_scene, **variables):
    """Check that ``to_python()`` creates a widget in the same state, with the expected scene."""
    recreated = eval(widget.to_python(), {"ho": ho, **variables})
    assert recreated.state == widget.state, widget.to_python()
    assert render_sent_scene(recreated) == expected_scene, f"{widget!r} depends on its history"
    recreated.close()


def check_contract(widget, steps=12, seed=0, **variables):
    """Apply random actions, checking each scene, the generated code and then ``reset()``.

    ``variables`` are those that the generated code needs, such as X and y.
    """
    initial_state, initial_scene = widget.state, check_scene(widget)
    assert len(widget._session.serialize_frame()) < 1_000_000
    for step, _ in enumerate(apply_random_actions(widget, steps, seed)):
        scene = check_scene(widget)
        if step % 4 == 3:
            check_generated_code(widget, scene, **variables)
    assert len(widget.table().columns)
    widget.reset()
    assert widget.state == initial_state
    assert render_sent_scene(widget) == initial_scene
