"""Choose which of a widget's states to prerender.

Each enabled control keeps a few of its values, and all their combinations are rendered, so it
stays enabled in every state. Values are added round-robin until the budget is exhausted.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..state.snapshot import StateView
from .graph import BudgetExceededError, StateGraph
from .policies import (
    MAIN_LEAD,
    MAX_FRAMES,
    OTHER_LEADS,
    GridPolicy,
    Plan,
    Policy,
    collect_click_actions,
)

type Grid = Mapping[str, Iterable[Any]]

#: The minimum stop count and byte budget of the lead control in the other sequences.
MIN_LEAD_STOPS, MIN_LEAD_BYTES = 9, 12_000
MAX_CONTROL_VALUES = 1000


@dataclass(frozen=True)
class Budget:
    """Limits on a widget's frames: compressed ``size`` in bytes, and rendering ``seconds``."""

    size: float = 1_500_000
    seconds: float = 3.0


#: The minimum budget for the lead, and for three values of each control in ``controls=``.
MIN_BUDGET = Budget(600_000, 8.0)


def plan_within_budget(graph: StateGraph, budget: Budget) -> Plan:
    """Return a plan that spends ``budget`` on the lead's stops first, then on other controls."""
    guaranteed = Budget(max(budget.size, MIN_BUDGET.size), max(budget.seconds, MIN_BUDGET.seconds))
    counts: dict[str, int] = {MAIN_LEAD: 1, OTHER_LEADS: 1}
    plan = Policy(graph, counts).build_plan()

    def try_count(name: str, count: int, limit: Budget) -> bool:
        """Enable ``count`` values of ``name`` if they fit within ``limit``."""
        nonlocal plan
        policy = Policy(graph, counts | {name: count})
        if growth := Policy(graph, counts).estimate_growth(policy, plan, name):
            added_size, added_seconds = growth
            # Extend the deadline for a second value, so a slow control cannot starve others.
            grace_period = 0.1 * limit.seconds if count == 2 else 0
            elapsed = graph.get_elapsed_time()
            graph.deadline = max(limit.seconds, elapsed + grace_period)
            if plan.size + added_size > limit.size or elapsed + added_seconds > graph.deadline:
                return False
            try:
                plan = policy.build_plan(limit.size)
            except BudgetExceededError:
                return False
        counts[name] = count
        return True

    for count in (3, 9, 33, 129, MAX_FRAMES):
        if not try_count(MAIN_LEAD, count, guaranteed):
            break
    sequence = graph.current_node.sequence
    frame_size = max(sequence.estimate_cost(2)[0] - sequence.estimate_cost(1)[0], 1)
    counts[OTHER_LEADS] = max(MIN_LEAD_STOPS, int(MIN_LEAD_BYTES / frame_size))

    # Controls that ``controls=`` names are required; without it, any control may be disabled.
    are_required = StateView(graph.current_node.snapshot).selected_controls is not None
    rounds = {OTHER_LEADS: 1}
    exhausted: set[str] = set()
    while candidates := [name for name in _list_controls(plan) if name not in exhausted]:
        name = min(candidates, key=lambda name: rounds.setdefault(name, 0))
        count = max(2, 2 * counts.get(name, 1) - 1)
        limit = guaranteed if are_required and count <= 3 else budget
        if not try_count(name, count, limit) or count > MAX_CONTROL_VALUES:
            exhausted.add(name)
        rounds[name] += 1
    return plan


def plan_on_grid(graph: StateGraph, grid: Grid) -> Plan:
    """Return a plan with every stop of the lead, at every combination of the grid's values."""
    start = graph.current_node
    requested = {}
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid needs a list of values for {name}, such as [{values!r}].")
        snapshots = (graph.resolve_changes(start.snapshot, {name: value}) for value in values)
        requested[name] = {snapshot.state[name] for snapshot in snapshots}
    allowed = {
        name: {*values, start.frame.state[name], graph.initial_node.frame.state[name]}
        for name, values in requested.items()
    }
    lead = start.sequence.lead
    frame_count = math.prod(map(len, ({lead: start.stops.get(lead, [0])} | allowed).values()))
    size_error = ValueError(f"grid gives over {MAX_FRAMES:,} scenes, the limit. List fewer values.")
    if frame_count > MAX_FRAMES:
        raise size_error
    try:
        plan = GridPolicy(graph, allowed).build_plan()
    except BudgetExceededError:
        raise size_error from None
    states = [node.frame.state for nodes in plan.nodes.values() for node in nodes]
    for name, values in requested.items():
        if missing := values - {state[name] for state in states}:
            stops = start.stops.get(name)
            hint = f"Its stops are {str(stops)[:300]}." if stops else "Remove it from grid."
            raise ValueError(f"No control here sets {name} to {missing.pop()!r}. {hint}")
    return plan


def _list_controls(plan: Plan) -> list[str]:
    """Return the controls that can be given more values, by priority.

    The current sequence comes first; within a sequence: categorical controls, seed buttons,
    sliders, then other buttons.
    """
    names = [OTHER_LEADS]
    for sequence, nodes in plan.nodes.items():
        node, actions = sequence.first_node, collect_click_actions(nodes)
        names += [name for name in node.stops if name in node.categorical_controls]
        names += [action.name for action in actions if action.sets_seed]
        names += [name for name in node.stops if name != sequence.lead]
        names += [action.name for action in actions]
    return list(dict.fromkeys(names))
