"""A widget's mutable state: the current snapshot and its rendered frame."""

import threading
import zlib
from collections.abc import Callable

from .frames import Frame, FrameBatch, render_frame
from .snapshot import Snapshot, State, StateView


class Session:
    """One widget's current snapshot.

    The lock orders this widget's changes, because JupyterLab handles widget messages on another
    thread than the one that runs cells. Results, slow functions and observers run outside it.

    Parameters
    ----------
    snapshot : Snapshot
        The initial state.
    resolve_changes : callable
        Returns the snapshot that some changes to a given snapshot lead to.
    has_link : bool
        Whether the page's URL can carry the state.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        resolve_changes: Callable[[Snapshot, State], Snapshot] = Snapshot.replace,
        has_link: bool = False,
    ) -> None:
        self.snapshot, self.initial_state = snapshot, dict(snapshot.state)
        self.resolve_changes, self.has_link = resolve_changes, has_link
        #: The current snapshot's frame; None until it is first rendered.
        self.frame: Frame | None = None
        #: Incremented on each state change, so that the browser can discard a stale frame.
        self.revision = 0
        #: Incremented when the data is replaced, so that the browser clears its frame store.
        self.generation = 0
        self.lock = threading.RLock()

    def commit(self, snapshot: Snapshot, render: bool = True) -> None:
        """Make ``snapshot`` current. If it cannot be rendered, raise and change nothing."""
        with self.lock:
            has_new_data = snapshot.attributes is not self.snapshot.attributes
            if has_new_data or snapshot.state != self.snapshot.state:
                self.frame = render_frame(snapshot) if render else None
                self.snapshot = snapshot
                self.revision += 1
                self.generation += has_new_data

    def complete_frame(self, timeout: float) -> None:
        """Render again if the frame is missing or incomplete, for up to ``timeout`` seconds."""
        with self.lock:
            snapshot, frame = self.snapshot, self.frame
        if frame is None or frame.pending_job:
            frame = render_frame(snapshot, timeout)
            with self.lock:
                if self.snapshot is snapshot:
                    self.frame = frame

    def serialize_frame(self) -> bytes | None:
        """Serialize the current frame. If there is none, the browser will request it."""
        with self.lock:
            return None if self.frame is None else self.serialize(FrameBatch(), self.frame)

    def serialize(self, batch: FrameBatch, current: Frame | None, offline: bool = False) -> bytes:
        """Serialize frames with the header that the browser's store expects."""
        return batch.to_bytes(
            current,
            home=self.initial_state,
            lead=StateView(self.snapshot).lead,
            offline=offline,
            generation=self.generation,
            revision=self.revision,
            link=(offline or self.has_link) and self._build_link_key(),
        )

    def _build_link_key(self) -> str:
        """Return the name of the URL parameter that carries this widget's state."""
        view = StateView(self.snapshot)
        identity = repr([self.initial_state, view.selected_controls, view.selected_panels])
        return f"{self.snapshot.definition.cls.__name__}-{zlib.crc32(identity.encode()):x}"
