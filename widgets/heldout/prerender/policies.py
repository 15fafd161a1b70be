"""Policies select which values of each control are enabled, and traverse the graph accordingly."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from .graph import BudgetExceededError, ClickAction, FrameSequence, Node, StateGraph, Transition

MAX_FRAMES = 20_000
#: A categorical control with at most this many options is enabled in full or not at all.
MIN_OPTION_COUNT = 8
MAX_SEED_COUNT = 9
#: Keys of a policy's counts besides control names: the lead in the current and initial
#: sequences, and the lead in all others.
MAIN_LEAD, OTHER_LEADS = "main lead", "other leads"


@dataclass
class Plan:
    """The reachable nodes of each sequence, the transitions out of it, and the estimated bytes."""

    nodes: dict[FrameSequence, dict[Node, None]] = field(default_factory=dict)
    transitions: dict[FrameSequence, list[Transition]] = field(default_factory=dict)
    size: float = 0.0


class Policy:
    """Enables ``counts[name]`` values of each control; one not listed keeps its current value."""

    def __init__(self, graph: StateGraph, counts: Mapping[str, int]) -> None:
        self.graph, self.counts = graph, dict(counts)
        self._main_sequences = {graph.current_node.sequence, graph.initial_node.sequence}
        #: The minimum number of clicks that reaches each tuple of (trait, value) pairs.
        self._click_depths: dict[Hashable, int] = {}

    def select_stops(self, sequence: FrameSequence, name: str) -> list[Any]:
        """Return a control's enabled stops, in farthest-first order from its current value."""
        node = sequence.first_node
        stops = node.stops[name]
        if name == sequence.lead:
            count = self.counts[MAIN_LEAD if sequence in self._main_sequences else OTHER_LEADS]
        elif (count := self.counts.get(name, 1)) == 1:
            return []
        elif name in node.categorical_controls:
            count = max(count, MIN_OPTION_COUNT)
        if not stops:
            return []
        start = _find_nearest_index(stops, self.graph.current_node.frame.state[name])
        return [stops[index] for index in _order_farthest_first(len(stops), start)[:count]]

    def allows_click(self, sequence: FrameSequence, action: ClickAction, depth: int) -> bool:
        """Return whether a button is enabled whose target is ``depth`` clicks from the start."""
        if action.sets_seed:
            return depth < min(self.counts.get(action.name, 1), MAX_SEED_COUNT)
        if self.graph.has_user_data and not set(action.changes) <= set(sequence.first_node.stops):
            return False  # It could reveal a withheld value, such as a test score.
        return depth < self.counts.get(action.name, 1)

    def build_plan(self, max_size: float = math.inf) -> Plan:
        """Follow every enabled transition, breadth first. May raise `BudgetExceededError`."""
        plan, frame_count = Plan(), 0
        followed_clicks: dict[FrameSequence, set[str]] = defaultdict(set)
        queue = [self.graph.current_node, self.graph.initial_node]
        for node in queue:
            sequence = node.sequence
            visited = plan.nodes.setdefault(sequence, {})
            if node in visited:
                continue
            transitions = [] if visited else list(self._follow_stops(sequence))
            previous_size = sequence.estimate_cost(len(visited))[0] if visited else 0
            visited[node] = None
            for key, action in node.click_actions.items():
                if key not in followed_clicks[sequence] and (
                    transition := self._follow_click(node, key, action)
                ):
                    followed_clicks[sequence].add(key)
                    transitions.append(transition)
            plan.transitions.setdefault(sequence, []).extend(transitions)
            queue += [transition.target for transition in transitions]
            plan.size += sequence.estimate_cost(len(visited))[0] - previous_size
            frame_count += 1
            if plan.size > max_size or frame_count > MAX_FRAMES:
                raise BudgetExceededError
        return plan

    def estimate_growth(
        self, extended_policy: Policy, plan: Plan, name: str
    ) -> tuple[float, float] | None:
        """Return the bytes and seconds that ``extended_policy`` adds for ``name``, or None."""
        has_growth, total = False, np.zeros(2)
        for sequence, nodes in plan.nodes.items():
            if name in (MAIN_LEAD, OTHER_LEADS):
                old_count, new_count = (
                    policy._count_stops(sequence, sequence.lead)
                    for policy in (self, extended_policy)
                )
                total += np.subtract(
                    sequence.estimate_cost(new_count), sequence.estimate_cost(old_count)
                )
            else:
                old_count, new_count = (
                    policy._count_stops(sequence, name) for policy in (self, extended_policy)
                )
                actions = [action for action in collect_click_actions(nodes) if action.name == name]
                if actions and old_count == new_count:
                    enabled = [transition.changes for transition in plan.transitions[sequence]]
                    old_count = self.counts.get(name, 1)
                    new_count = old_count + sum(action.changes not in enabled for action in actions)
                    if actions[0].sets_seed:
                        new_count = max(
                            old_count, min(extended_policy.counts[name], MAX_SEED_COUNT)
                        )
                cost = sequence.estimate_cost(min(len(nodes), self.counts[OTHER_LEADS]))
                total += np.multiply(cost, new_count / old_count - 1)
            has_growth |= new_count > old_count
        return (total[0], total[1]) if has_growth else None

    def _count_stops(self, sequence: FrameSequence, name: str) -> int:
        if name not in sequence.first_node.stops:
            return 1
        return max(len(self.select_stops(sequence, name)), 1)

    def _follow_stops(self, sequence: FrameSequence) -> Iterator[Transition]:
        """Yield the transitions of the controls that have stops, the lead's first."""
        node = sequence.first_node
        for name in sorted(node.stops, key=lambda name: name != sequence.lead):
            for value in self.select_stops(sequence, name):
                if transition := self.graph.get_transition(node, {name: value}):
                    yield transition

    def _follow_click(self, node: Node, key: str, action: ClickAction) -> Transition | None:
        sequence, state = node.sequence, node.frame.state
        if set(action.changes) == {sequence.lead}:
            return self.graph.get_transition(node, action.changes)
        # A button such as "Lock and test" makes different changes at each value of the lead.
        exact = any(key not in sibling.click_actions for sibling in sequence.nodes.values())
        source = tuple((name, state[name]) for name in action.changes)
        target = tuple(node.snapshot.definition.validate(action.changes).items())
        depth = self._click_depths.setdefault(source, 0) + 1
        depth = self._click_depths[target] = min(depth, self._click_depths.get(target, depth))
        if self.allows_click(sequence, action, depth):
            return self.graph.get_transition(node, action.changes, exact)
        if action.sets_seed:  # The last seed wraps around to the first.
            first_seed = {n: self.graph.current_node.frame.state[n] for n in action.changes}
            if any(state[name] != value for name, value in first_seed.items()):
                seed_transition = self.graph.get_transition(node, first_seed, exact)
                return seed_transition and Transition(
                    action.changes, seed_transition.target, seed_transition.keeps_lead
                )
        return None


class GridPolicy(Policy):
    """Enables every stop of the lead, and the values that ``grid`` lists."""

    def __init__(self, graph: StateGraph, grid: Mapping[str, set[Any]]) -> None:
        super().__init__(graph, {})
        self.grid = grid

    def select_stops(self, sequence: FrameSequence, name: str) -> list[Any]:
        stops = sequence.first_node.stops[name]
        if name in self.grid:
            return [stop for stop in stops if stop in self.grid[name]]
        return stops if name == sequence.lead else []

    def allows_click(self, sequence: FrameSequence, action: ClickAction, depth: int) -> bool:
        changes = sequence.first_node.snapshot.definition.validate(action.changes)
        return all(value in self.grid.get(name, ()) for name, value in changes.items())


def collect_click_actions(nodes: Iterable[Node]) -> list[ClickAction]:
    """Return the distinct click actions of ``nodes``."""
    return [*{key: action for node in nodes for key, action in node.click_actions.items()}.values()]


def _find_nearest_index(stops: list[Any], value: Any) -> int:
    if value in stops:
        return stops.index(value)
    try:
        return min(range(len(stops)), key=lambda index: abs(stops[index] - value))
    except TypeError:
        return 0


@lru_cache(maxsize=1024)
def _order_farthest_first(length: int, start: int) -> list[int]:
    """Order the indices below ``length`` so that each is farthest from those before it."""
    order, distances = [], np.full(length, np.inf)
    for _ in range(length):
        order.append(start)
        distances = np.minimum(distances, abs(np.arange(length) - start))
        start = int(distances.argmax())
    return order
