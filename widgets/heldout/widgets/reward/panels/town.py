"""The panels of the "town" scenario: the grid, its policy and the action values at the depot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Hotspot,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    count,
    number,
)
from ....validation import Array
from ..data import (
    ACTIONS,
    BUILDINGS,
    DEPOT,
    FACTORY,
    N_COLUMNS,
    N_ROWS,
    ROADWORKS_REWARD,
    STREETS,
    TERMINAL_REWARDS,
)
from ..model import RewardResult, RewardState, get_town, train_agents
from ..model.town import extract_greedy_policy
from ..text import CUSTOMER_NAMES, describe_route

ACTION_OFFSETS = np.array(list(ACTIONS.values()))
REWARD_AXIS = Axis(-8.0, 14.0)
COLUMN_AXIS = Axis(-0.5, N_COLUMNS - 0.5, ticks=())
ROW_AXIS = Axis(N_ROWS - 0.5, -0.5, ticks=())
ACTION_AXIS = Axis(3.6, -0.6, ticks=dict(enumerate(ACTIONS)), grid=False)


@dataclass(frozen=True)
class StaticLayers:
    """The marks that depend only on ``roadworks``, in drawing order."""

    background: list[Mark]
    overlays: list[Mark]
    labels: list[Mark]
    hotspots: list[Hotspot]


def build_environment_panel(state: RewardState, result: RewardResult) -> Panel:
    """Draw the cells shaded by state value, the policy as arrows, and the latest trajectory."""
    layers, policy = _build_static_layers(state), extract_greedy_policy(result.values)
    cells, trajectories = list(policy), train_agents(state).history.trajectories
    x, y = _to_coordinates(cells)
    dx, dy = 0.2 * ACTION_OFFSETS[list(policy.values())].T
    state_values, is_on_route = result.values[cells].max(axis=1), np.isin(cells, result.route)
    value_alpha = (0.3 * state_values / TERMINAL_REWARDS[FACTORY]).round(2)
    value_texts = [number(value, 1) for value in state_values]
    trajectory = trajectories[result.episode - 1] if result.episode else [DEPOT]
    marks: list[Mark | Hotspot] = [
        *layers.background,
        _build_cell_rects(cells, role="model", alpha=value_alpha),
        *layers.overlays,
        _build_trajectory_line(trajectory),
        Segments(
            x - dx,
            y - dy,
            x + dx,
            y + dy,
            arrow=True,
            width=np.where(is_on_route, 3, 1.5),
            role=np.where(is_on_route, "ink", "muted"),
            tags=np.where(is_on_route, "route", "policy"),
        ),
        *_build_van_icon(trajectory[-1]),
        *layers.labels,
        Labels(x + 0.42, y - 0.32, value_texts, anchor="end", size=0.72, role="muted", dodge=False),
        *layers.hotspots,
    ]
    return Panel(
        "world",
        COLUMN_AXIS,
        ROW_AXIS,
        marks,
        title="Each square is a state, with its value and best action",
        alt=f"A map with {count(len(cells), 'arrow')}. Its route {describe_route(result.route)}.",
        aspect=N_COLUMNS / N_ROWS,
        height=20,
        weight=1.3,
        min_width=24,
    )


def build_actions_panel(state: RewardState, result: RewardResult) -> Panel:
    """Draw the estimated and the true value of each action at the depot."""
    estimates, true_values = result.values[DEPOT], get_town(state).optimal_q_values[DEPOT]
    y = np.arange(len(ACTIONS))
    alpha = np.where((y == estimates.argmax()) & (estimates > 0), 1, 0.4)
    texts = [
        f"{number(estimate, 1)}, tried {visit_count:,}×" if visit_count else "never tried"
        for estimate, visit_count in zip(estimates, result.tries[DEPOT], strict=True)
    ]
    marks = [
        Rects(0, estimates, y - 0.32, y + 0.32, role="model", alpha=alpha, radius=3),
        Segments(true_values, y - 0.42, true_values, y + 0.42, role="truth", width=2),
        Labels(EDGE, y, texts, anchor="start", dx=0.3, role="muted", dodge=False),
    ]
    x_axis = Axis(min(0, estimates.min(), true_values.min()), 10, ticks=[0, 5, 10], grid=False)
    title = "At the depot: learnt value (bar) and true (tick)"
    descriptions = (f"{action}: {text}." for action, text in zip(ACTIONS, texts, strict=True))
    alt = f"Learnt values. {' '.join(descriptions)}"
    return Panel("actions", x_axis, ACTION_AXIS, marks, title=title, alt=alt, height=8, right=7.5)


@cached()
def _build_static_layers(state: RewardState) -> StaticLayers:
    roadworks, customers = state.roadworks, list(TERMINAL_REWARDS)
    reward_texts = [f"+{reward:g}" for reward in TERMINAL_REWARDS.values()]
    return StaticLayers(
        background=[
            _build_cell_rects([DEPOT, *STREETS], role="wash"),
            _build_cell_rects(BUILDINGS, half_size=0.4, role="noise", alpha=0.75),
            _build_cell_rects(customers, role="good", alpha=0.2),
        ],
        overlays=[
            _build_cell_rects(roadworks, role="bad", alpha=0.3, hatch=True),
            _build_cell_rects([DEPOT], hollow=True),
        ],
        labels=[
            _build_cell_labels(customers, list(CUSTOMER_NAMES.values()), -0.31, "good"),
            _build_cell_labels(customers, reward_texts, 0.32, "good"),
            _build_cell_labels([DEPOT], "depot", 0.34, "ink"),
            _build_cell_labels(roadworks, f"works {number(ROADWORKS_REWARD)}", 0.34, "bad"),
        ],
        hotspots=[_build_roadworks_hotspot(cell, roadworks) for cell in STREETS],
    )


def _build_roadworks_hotspot(cell: int, roadworks: Sequence[int]) -> Hotspot:
    """Return a hotspot that toggles ``cell`` in ``roadworks``."""
    y, x = divmod(cell, N_COLUMNS)
    label = f"{'Clear' if cell in roadworks else 'Put'} works at row {y + 1}, column {x + 1}"
    changes = {"roadworks": sorted({*roadworks} ^ {cell})}
    return Hotspot("roadworks", label, x - 0.5, x + 0.5, y - 0.5, y + 0.5, changes)


def _build_trajectory_line(trajectory: list[int]) -> Line:
    x, y = _to_coordinates(trajectory)
    has_revisits = len(set(trajectory)) < len(trajectory)
    # Offset the earlier steps, so that repeated visits to a cell do not overlap.
    offsets = np.linspace(0.25 if has_revisits else 0, 0, len(trajectory))
    width = 6 if has_revisits else 15
    return Line(x - offsets, y - offsets, role="train", width=width, alpha=0.3, tags="trip")


def _build_van_icon(cell: int) -> list[Mark]:
    y, x = divmod(cell, N_COLUMNS)
    body = Rects(
        [x - 0.24, x + 0.02],
        [x + 0.1, x + 0.25],
        [y - 0.15, y - 0.06],
        y + 0.11,
        role="train",
        radius=3,
    )
    window = Rects(x + 0.11, x + 0.2, y - 0.03, y + 0.02, role="surface", radius=1)
    wheels = Points([x - 0.13, x + 0.14], y + 0.12, size=3.6)
    return [body, window, wheels]


def _build_cell_rects(cells: Sequence[int], half_size: float = 0.47, **style: Any) -> Rects:
    x, y = _to_coordinates(cells)
    return Rects(x - half_size, x + half_size, y - half_size, y + half_size, radius=7, **style)


def _build_cell_labels(
    cells: Sequence[int], text: str | list[str], y_offset: float, role: str
) -> Labels:
    x, y = _to_coordinates(cells)
    return Labels(x, y + y_offset, text, role=role, size=0.82, bold=True, dodge=False)


def _to_coordinates(cells: Sequence[int]) -> tuple[Array, Array]:
    rows, columns = np.divmod(np.array(cells, dtype=int), N_COLUMNS)
    return columns, rows
