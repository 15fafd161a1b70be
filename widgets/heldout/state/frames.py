"""Frames: scenes with the state that they show, serialized for the browser's store."""

import time
from dataclasses import dataclass
from typing import Any

from ..scene import Scene
from ..scene._serialization import SceneEncoder
from .snapshot import RenderDeadline, Snapshot, State, StateView


@dataclass(frozen=True)
class Frame:
    """One rendered state. ``pending_job`` is the label and progress of unfinished slow work."""

    state: State
    scene: Scene
    code: str
    pending_job: tuple[str, float] | None


def render_frame(snapshot: Snapshot, timeout: float | None = 0.0) -> Frame:
    """Draw ``snapshot``, running slow functions for up to ``timeout`` seconds.

    With a timeout of 0, those that were fast last time still run. With None, none runs.
    """
    deadline = RenderDeadline(None if timeout is None else time.monotonic() + timeout)
    view = StateView(snapshot, deadline)
    scene = view.draw().only(view.selected_controls, view.selected_panels)
    return Frame(snapshot.state, scene, view.to_python(), next(iter(deadline.pending_jobs), None))


class FrameBatch:
    """Frames that are sent in one packet, in which each distinct part is stored once."""

    def __init__(self) -> None:
        self._encoder = SceneEncoder()
        self._frames: list[dict[str, Any]] = []
        self._transitions: list[tuple[str, State, State | None]] = []

    def add_frame(self, frame: Frame) -> None:
        self._frames.append(self._encode_frame(frame))

    def add_transition(self, source: State, changes: State, target: State | None) -> None:
        """Record the ``target`` of ``changes`` if ``settle`` adjusts them; None if unknown."""
        if target != (requested := {**source, **changes}):
            self._transitions.append((",".join(changes), requested, target and dict(target)))

    def to_bytes(self, current: Frame | None = None, **header: Any) -> bytes:
        """Serialize the batch. ``current`` is the frame that the browser should show."""
        encoded = current and self._encode_frame(current)
        return self._encoder.to_bytes(
            frames=self._frames, moves=self._transitions, current=encoded, **header
        )

    def _encode_frame(self, frame: Frame) -> dict[str, Any]:
        stops = {name: self._encoder.encode(values) for name, values in frame.scene.stops().items()}
        parts = {name: self._encoder.encode(value) for name, value in vars(frame.scene).items()}
        return {
            "state": dict(frame.state),
            "scene": {**parts, "stops": stops},
            "code": frame.code,
            "waiting": frame.pending_job,
        }
