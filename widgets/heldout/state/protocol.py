"""Replies to the browser's requests, which it throttles by each reply's duration, ``ms``.

``{"actions": [...], "have": [generation, state]}``
    The user's actions since the last request. The reply carries the frame, unless ``have`` shows
    that the browser has it. With ``"work": true``, slow functions first run for one time slice.
``{"ahead": trait, "values": [...]}``
    A prefetch: the frames at these values of one trait, as many as fit in one time slice.
"""

import json
import logging
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ..scene import Grips
from .frames import FrameBatch, render_frame
from .session import Session
from .snapshot import State

WORK_SECONDS = 0.15
PREFETCH_SECONDS = 0.06
#: A control is not prefetched if one of its frames takes longer than this.
MAX_FRAME_SECONDS = 0.5
MAX_ACTIONS = 25
MAX_PREFETCH_VALUES = 1000
MAX_ERROR_LENGTH = 400

#: Applies trait changes and notifies observers. The flag says whether to render the new state.
type ApplyChanges = Callable[[State, bool], None]

logger = logging.getLogger(__name__)


def is_request(message: Any) -> bool:
    """Return whether a custom message belongs to this protocol."""
    return isinstance(message, dict) and ("actions" in message or "ahead" in message)


def handle_request(
    session: Session, request: dict[str, Any], apply_changes: ApplyChanges
) -> tuple[dict[str, Any], bytes | None]:
    """Return the reply and its packet. An exception becomes a one-line message in the reply."""
    reply, start = {"id": request.get("id")}, time.perf_counter()
    packet: bytes | None
    try:
        if "ahead" in request:
            packet = _prefetch(session, request["ahead"], request["values"][:MAX_PREFETCH_VALUES])
        else:
            packet = _apply_actions(session, request, apply_changes)
    except Exception as error:
        logger.debug("A request failed.", exc_info=True)
        reply["error"], packet = _format_error(error), _serialize_current_state(session)
    reply["ms"] = round(1000 * (time.perf_counter() - start))
    return reply, packet


def _apply_actions(
    session: Session, request: dict[str, Any], apply_changes: ApplyChanges
) -> bytes | None:
    for action in request["actions"][:MAX_ACTIONS]:
        changes = action["set"] if "set" in action else _resolve_pointer_action(session, action)
        apply_changes(changes, not request.get("have"))
    state_as_sent = json.loads(json.dumps(dict(session.snapshot.state)))
    if request.get("have") == [session.generation, state_as_sent]:
        return None
    session.complete_frame(WORK_SECONDS if request.get("work") else 0.0)
    return session.serialize_frame()


def _resolve_pointer_action(session: Session, action: dict[str, Any]) -> State:
    """Return the changes for a click or a drag step, given in panel coordinates."""
    scene = (session.frame or render_frame(session.snapshot, None)).scene
    panel = next((panel for panel in scene.panels() if panel.name == action["panel"]), None)
    if panel is None:
        return {}
    x, y = panel.x.from_unit(action["at"][0]), panel.y.from_unit(action["at"][1])
    if "drag" not in action:
        return dict(panel.on_click(x, y)) if panel.on_click else {}
    # The scene may have changed during the drag, so the mark or its point may no longer exist.
    draggable_marks = [mark for mark in panel.marks if isinstance(mark, Grips)]
    for grips in draggable_marks[action["mark"] :][:1]:
        if grips.live and action["index"] in range(np.broadcast(grips.x, grips.y).size):
            return dict(grips.on_drag(int(action["index"]), x, y))
    return {}


def _prefetch(session: Session, name: str, values: list[Any]) -> bytes:
    batch, snapshot, start = FrameBatch(), session.snapshot, time.monotonic()
    is_too_slow = False
    for value in values:
        target = None
        if not is_too_slow:
            frame_start = time.monotonic()
            try:
                frame = render_frame(session.resolve_changes(snapshot, {name: value}), None)
                if not frame.pending_job:
                    batch.add_frame(frame)
                    target = frame.state
            except Exception:  # A prefetch error is reported only if the user selects this value.
                logger.debug("Prefetching %s=%r failed.", name, value, exc_info=True)
            is_too_slow = time.monotonic() - frame_start > MAX_FRAME_SECONDS
        batch.add_transition(snapshot.state, {name: value}, target)
        if not is_too_slow and time.monotonic() - start > PREFETCH_SECONDS:
            break
    with session.lock:  # Frames of replaced data must not enter the new generation's store.
        is_current = session.snapshot.attributes is snapshot.attributes
        return session.serialize(batch if is_current else FrameBatch(), None)


def _serialize_current_state(session: Session) -> bytes | None:
    """After an error, serialize the kernel's current state, if it can be rendered."""
    try:
        with session.lock:
            return session.serialize(FrameBatch(), render_frame(session.snapshot, None))
    except Exception:
        return None


def _format_error(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0].strip()[:MAX_ERROR_LENGTH]
    if first_line and isinstance(error, ValueError | TypeError):
        return first_line
    return f"{type(error).__name__}: {first_line}"
