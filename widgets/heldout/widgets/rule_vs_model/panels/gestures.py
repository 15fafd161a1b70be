"""The trait changes that a click or a drag at (x, y), in minutes and visits, makes."""

from typing import Any

from ....scene import Changes
from ..data import MAX_VISITS
from ..model import MAX_ADDED

type Rows = tuple[Any, ...]


def add_household(added: Rows, label: int, x: float, y: float) -> Changes:
    if len(added) == MAX_ADDED:
        raise ValueError(f"At most {MAX_ADDED} households can be added. Undo your edits.")
    return {"added": (*added, (*_snap_position(x, y), label))}


def move_household(
    n_samples: int, added: Rows, moved: Rows, index: int, x: float, y: float
) -> Changes:
    """Move a training household. Indices from ``n_samples`` on refer to rows of ``added``."""
    if index < n_samples:
        other_moves = [row for row in moved if row[0] != index]
        return {"moved": sorted([*other_moves, (index, *_snap_position(x, y))])}
    rows, added_index = list(added), index - n_samples
    rows[added_index] = (*_snap_position(x, y), rows[added_index][2])
    return {"added": rows}


def move_case(_index: int, x: float, y: float) -> Changes:
    minutes, visits = _snap_position(round(x), y)
    return {"case_minutes": minutes, "case_visits": visits}


def _snap_position(x: float, y: float) -> tuple[float, int]:
    return round(x, 1), min(max(round(y), 0), MAX_VISITS)
