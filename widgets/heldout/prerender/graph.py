"""The graph of the states that a widget's controls reach, each rendered once.

A `FrameSequence` holds the nodes along the lead control, with every other trait fixed. A
`Transition` leads from any node of one sequence to the node that results from ``settle``.
"""

import json
import logging
import math
import time
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..scene import Button, Hotspot, Options, Toggle
from ..scene._serialization import SceneEncoder
from ..state.frames import Frame, render_frame
from ..state.session import Session
from ..state.snapshot import Snapshot, State, StateView
from ..state.traits import Seed

#: The number of frames of each sequence whose size is measured; the rest are extrapolated.
SIZE_SAMPLE_COUNT = 4
#: The minimum cache size per function: above a live widget's, as sequences are revisited.
MIN_CACHE_SIZE = 200

logger = logging.getLogger(__name__)


class BudgetExceededError(Exception):
    """The time budget or the size budget for frames is exhausted."""


@dataclass(frozen=True)
class ClickAction:
    """The trait changes that a button or a hotspot makes."""

    name: str
    changes: State
    sets_seed: bool


@dataclass(eq=False)
class FrameSequence:
    """Nodes by their value of the trait ``lead``, with the measured cost of their frames."""

    lead: str
    nodes: dict[Hashable, Node] = field(default_factory=dict)
    transitions: dict[str, Transition | None] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=list)
    durations: list[float] = field(default_factory=list)

    @property
    def first_node(self) -> Node:
        return next(iter(self.nodes.values()))

    def estimate_cost(self, frame_count: int) -> tuple[float, float]:
        """Return the estimated bytes and seconds of ``frame_count`` frames, with shared parts."""
        size, seconds = (
            first + (frame_count - 1) * sum(rest) / max(len(rest), 1)
            for first, *rest in (self.sizes, self.durations)
        )
        return size, seconds


@dataclass(eq=False)
class Node:
    """A vertex of the state graph: a snapshot, its rendered frame and its sequence."""

    snapshot: Snapshot
    frame: Frame
    sequence: FrameSequence

    @cached_property
    def stops(self) -> dict[str, list[Any]]:
        """The values that each handle, slider, option list and toggle offers."""
        scene = self.frame.scene
        stops = {name: list(map(_to_builtin, values)) for name, values in scene.stops().items()}
        return stops | {c.name: [False, True] for c in scene.controls if isinstance(c, Toggle)}

    @cached_property
    def categorical_controls(self) -> set[str]:
        """The names in `stops` whose values are unordered."""
        return {c.name for c in self.frame.scene.controls if isinstance(c, Options | Toggle)}

    @cached_property
    def click_actions(self) -> dict[str, ClickAction]:
        """The actions of the buttons and hotspots, by the JSON of their changes."""
        traits = self.snapshot.definition.traits
        return {
            (key := _to_json(item.sets)): ClickAction(
                item.name, json.loads(key), any(isinstance(traits.get(n), Seed) for n in item.sets)
            )
            for item in self.frame.scene.inputs()
            if isinstance(item, Button | Hotspot) and item.sets
        }


@dataclass(frozen=True)
class Transition:
    """An edge for ``changes``. With ``keeps_lead``, the lead trait keeps its source value."""

    changes: State
    target: Node
    keeps_lead: bool = False


class StateGraph:
    """Renders a widget's states on demand, without changing the widget."""

    def __init__(self, session: Session) -> None:
        snapshot = session.snapshot
        self.has_user_data = snapshot.has_user_data
        self.resolve_changes = session.resolve_changes
        #: The value of `get_elapsed_time` after which no frame is rendered.
        self.deadline = math.inf
        self._initial_state = session.initial_state
        self._lead = StateView(snapshot).lead
        self._sequences: dict[Hashable, FrameSequence] = {}
        self._seen_controls: set[str] = set()
        self._resets: dict[Hashable, State] = {}
        self._size_meter = _SizeMeter()
        # Counting CPU time makes a busy machine render about as much as an idle one. A user's
        # estimator may run in other processes, so with user data wall time counts in full.
        self._wall_time_factor = 1 if self.has_user_data else 8
        self._start_times = time.process_time(), time.monotonic()
        render_frame(snapshot, math.inf)  # The budget does not apply to the current frame.
        snapshot = replace(snapshot, cache=snapshot.cache.copy(MIN_CACHE_SIZE))
        self.current_node = self._get_node(snapshot, normalize=False)
        initial_snapshot = self.resolve_changes(snapshot, self._initial_state)
        self.initial_node = self._get_node(initial_snapshot, normalize=False)
        self._start_times = time.process_time(), time.monotonic()

    def get_elapsed_time(self) -> float:
        """Return the seconds spent since the current and initial frames were rendered."""
        cpu_start, wall_start = self._start_times
        wall_time = (time.monotonic() - wall_start) / self._wall_time_factor
        return max(time.process_time() - cpu_start, wall_time)

    def get_transition(
        self, source: Node, changes: State, exact: bool = False
    ) -> Transition | None:
        """Return the transition for ``changes``, or None if the widget rejects them.

        Unless ``exact``, it applies to every node of the source's sequence.
        """
        sequence, key = source.sequence, _to_json(changes)
        if key not in sequence.transitions:
            exact = exact or sequence.lead in changes
            try:
                sequence.transitions[key] = self._create_transition(source, changes, exact)
            except BudgetExceededError:
                raise
            except Exception:
                logger.debug("Prerendering %s failed.", key, exc_info=True)
                sequence.transitions[key] = None
        return sequence.transitions[key]

    def _create_transition(self, source: Node, changes: State, exact: bool) -> Transition:
        self._check_deadline()
        target, lead = self.resolve_changes(source.snapshot, changes), source.sequence.lead
        siblings = [node for node in source.sequence.nodes.values() if node is not source]
        if exact or not siblings:
            return Transition(changes, self._get_node(target))
        # Apply the changes to a sibling node to detect whether `settle` sets the lead.
        sibling = source.sequence.nodes.get(source.stops[lead][0], source)
        if sibling is source:
            sibling = siblings[0]
        if self.resolve_changes(sibling.snapshot, changes).state[lead] == target.state[lead]:
            return Transition(changes, self._get_node(target))
        sequence = self._find_sequence(target.state)
        node = sequence.first_node if sequence and sequence.lead == lead else self._get_node(target)
        return Transition(changes, node, keeps_lead=node.sequence.lead == lead)

    def _find_sequence(self, state: State) -> FrameSequence | None:
        for lead in ["", *(name for name in state if name in self._seen_controls)]:
            if sequence := self._sequences.get(_build_sequence_key(state, lead)):
                return sequence
        return None

    def _get_node(self, snapshot: Snapshot, normalize: bool = True) -> Node:
        """Return the node of ``snapshot`` or, if ``normalize``, of an equivalent state."""
        state = snapshot.state
        sequence = self._find_sequence(state)
        if sequence and state.get(sequence.lead) in sequence.nodes:
            return sequence.nodes[state.get(sequence.lead)]
        normalize, key = normalize and not sequence, _build_sequence_key(state, self._lead)
        start = self.get_elapsed_time()
        if not (normalize and self._resets.get(key)):
            frame = self._render(snapshot)
            if normalize:
                self._resets[key] = self._find_invisible_changes(snapshot, frame)
        if normalize and self._resets[key]:
            equivalent = self.resolve_changes(snapshot, {**state, **self._resets[key]})
            return self._get_node(equivalent, normalize=False)
        sequence = sequence or FrameSequence(self._choose_lead(frame))
        node = Node(snapshot, frame, sequence)
        if len(sequence.sizes) < SIZE_SAMPLE_COUNT:
            sequence.sizes.append(self._size_meter.measure_size(frame))
            self._seen_controls.update(node.stops)
        sequence.durations.append(self.get_elapsed_time() - start)
        sequence.nodes[state.get(sequence.lead)] = node
        self._sequences[_build_sequence_key(state, sequence.lead)] = sequence
        return node

    def _find_invisible_changes(self, snapshot: Snapshot, frame: Frame) -> State:
        """Return the initial values of hidden controls, if restoring them gives the same scene.

        Otherwise one scenario's sliders would multiply every other scenario's frames.
        """
        hidden = self._seen_controls - {item.name for item in frame.scene.inputs()}
        initial = self._initial_state
        resets = {name: initial[name] for name in hidden if frame.state[name] != initial[name]}
        if not resets:
            return {}
        requested = {**frame.state, **resets}
        try:
            equivalent = self.resolve_changes(snapshot, requested)
        except ValueError:
            return {}
        if equivalent.state != requested:
            return {}
        encoder = SceneEncoder()
        is_same = encoder.encode(self._render(equivalent).scene) == encoder.encode(frame.scene)
        return resets if is_same else {}

    def _choose_lead(self, frame: Frame) -> str:
        """Return the widget's lead if the frame offers it, or else its first handle or slider."""
        stops = frame.scene.stops()
        if self._lead in stops:
            return self._lead
        option_lists = {c.name for c in frame.scene.controls if isinstance(c, Options)}
        return next((name for name in stops if name not in option_lists), "")

    def _render(self, snapshot: Snapshot) -> Frame:
        self._check_deadline()
        timeout = self._wall_time_factor * (self.deadline - self.get_elapsed_time())
        frame = render_frame(snapshot, timeout)
        if frame.pending_job:
            raise BudgetExceededError
        return frame

    def _check_deadline(self) -> None:
        if self.get_elapsed_time() > self.deadline:
            raise BudgetExceededError


class _SizeMeter:
    """Measures the compressed bytes that each further frame adds to a store."""

    def __init__(self) -> None:
        self._encoder, self._compressor = SceneEncoder(), zlib.compressobj()

    def measure_size(self, frame: Frame) -> int:
        part_count = self._encoder.part_count
        self._encoder.encode([frame.scene, *frame.scene.stops().values()])
        new_parts = self._encoder.get_parts_since(part_count)
        data = "".join([*new_parts, frame.code, repr(dict(frame.state))]).encode()
        return len(self._compressor.compress(data) + self._compressor.flush(zlib.Z_SYNC_FLUSH))


def _build_sequence_key(state: State, lead: str) -> Hashable:
    return lead, *(value for name, value in state.items() if name != lead)


def _to_builtin(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


_encode_json = json.JSONEncoder(default=_to_builtin).encode


def _to_json(changes: State) -> str:
    return _encode_json(dict(changes))
