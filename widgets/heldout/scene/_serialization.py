"""Serialization of scenes for the browser, as compressed JSON with shared parts. Internal.

Coordinates are sent as integers, in ten-thousandths of the panel's size, so the renderer needs no
scales and receives no more precision than it can show. Stops and states are sent exactly.
"""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from ._axis import Axis
from ._controls import Handle
from ._layout import Panel, Term
from ._marks import (
    SHAPES,
    Area,
    Labels,
    Line,
    Points,
    Rects,
    Segments,
    is_sequence,
    split_polylines,
)
from ._readouts import Cell, Tile
from .palette import PALETTE

UNITS_PER_PANEL = 10_000
MAX_COORDINATE = 200 * UNITS_PER_PANEL
#: The maximum length of an inline list. A longer list is stored as a shared part.
MAX_INLINE_LENGTH = 11

_AXIS_BY_FIELD = dict.fromkeys(["x", "x0", "x1", "at_x"], "x")
_AXIS_BY_FIELD |= dict.fromkeys(["y", "y0", "y1", "at_y", "pile_to"], "y")
_JSON_SCALAR_TYPES = {type(None), str, bool, int, float}
_to_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class SceneEncoder:
    """Encodes scenes, storing each distinct part once.

    A part is referenced as ``{"$": index}``, and is stored after the parts that it references.
    """

    def __init__(self) -> None:
        self._parts: dict[str, dict[str, int]] = {}
        # Keyed by id(). Each entry holds its object, so that the id cannot be reused.
        self._cache: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def encode(self, value: Any, panel: Panel | None = None) -> Any:
        """Return the JSON value of a scene or a part of one. ``panel`` scales a mark."""
        if type(value) in _JSON_SCALAR_TYPES:
            return value
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, list | tuple) and len(value) <= MAX_INLINE_LENGTH:
            return [self.encode(item, panel) for item in value]
        if isinstance(value, Term | Tile | Cell):
            return self._encode_node(value, None)
        if isinstance(value, Mapping):
            return {name: self.encode(item) for name, item in value.items()}
        if callable(value):
            return True
        key = (id(value), panel and (_get_scale(panel.x), _get_scale(panel.y)))
        if key not in self._cache:
            self._cache[key] = value, self._intern_part(self._encode_part(value, panel))
        return self._cache[key][1]

    def to_bytes(self, **body: Any) -> bytes:
        """Return the parts and the message ``body`` as zlib-compressed JSON."""
        text = f'{{"parts":[{",".join(self._parts)}],"body":{_to_json(body)}}}'
        return zlib.compress(text.encode(), 3)

    @property
    def part_count(self) -> int:
        return len(self._parts)

    def get_parts_since(self, part_count: int) -> list[str]:
        """Return the JSON of the parts that were stored after the first ``part_count``."""
        return [*islice(reversed(self._parts), len(self._parts) - part_count)][::-1]

    def _intern_part(self, part: Any) -> dict[str, int]:
        """Store ``part`` unless an equal part is stored, and return its reference."""
        text = _to_json(part)
        if text not in self._parts:
            self._parts[text] = {"$": len(self._parts)}
        return self._parts[text]

    def _encode_part(self, value: Any, panel: Panel | None) -> Any:
        if isinstance(value, np.ndarray):
            return value.tolist()
        if isinstance(value, list | tuple | range):
            return [self.encode(item, panel) for item in value]
        if isinstance(value, Axis):
            ticks = value.get_tick_labels()
            positions = _quantize_coordinates(list(ticks), value)
            texts = [str(text) for text in ticks.values()]
            return {"label": value.label, "grid": value.grid, "at": positions, "texts": texts}
        return self._encode_node(value, value if isinstance(value, Panel) else panel)

    def _encode_node(self, node: Any, panel: Panel | None) -> dict[str, Any]:
        fields = _prepare_fields(node, panel)
        for name, value in fields.items():
            if name in _AXIS_BY_FIELD and panel and node is not panel and value is not None:
                fields[name] = self._encode_coordinates(value, getattr(panel, _AXIS_BY_FIELD[name]))
            elif type(value) not in _JSON_SCALAR_TYPES:
                fields[name] = self.encode(value, panel if name == "marks" else None)
        return {"type": type(node).__name__, **fields}

    def _encode_coordinates(self, values: Any, axis: Axis) -> Any:
        if isinstance(values, int | float):
            return _quantize_scalar(values, *_get_scale(axis))
        if isinstance(values, list | tuple) and values and np.ndim(values[0]):
            return [self._encode_coordinates(line, axis) for line in values]
        key = (id(values), _get_scale(axis))
        if key not in self._cache:
            self._cache[key] = values, self._intern_part(_quantize_coordinates(values, axis))
        return self._cache[key][1]


def _prepare_fields(node: Any, panel: Panel | None) -> dict[str, Any]:
    """Validate the fields of ``node``, and return them with those derived for the renderer."""
    fields = dict(vars(node))
    _check_choices(fields.get("role", "ink"), PALETTE, "role")
    if isinstance(node, Points | Rects | Segments | Labels):
        lengths = {
            name: len(value)
            for name, value in fields.items()
            if type(value) not in _JSON_SCALAR_TYPES and name != "fit" and is_sequence(value)
        }
        if len(set(lengths.values())) > 1:
            raise ValueError(
                f"The fields of {type(node).__name__} must have equal lengths; got {lengths}."
            )
        fields["count"] = next(iter(lengths.values()), 1)
    if isinstance(node, Line | Area):
        fields["count"] = len(split_polylines(node))
    if isinstance(node, Points):
        _check_choices(node.shape, SHAPES, "shape")
        if node.fit and panel:
            fields["fit"] = panel.normalize_size(node.fit)
    if isinstance(node, Handle) and node.at_x is None and node.at_y is None:
        fields["at_y" if node.x is None else "at_x"] = node.stops
    if "options" in fields:
        options = fields.pop("options")
        fields |= {"stops": list(options), "texts": list(options.values())}
    return fields


def _check_choices(values: Any, choices: Mapping[str, Any], field_name: str) -> None:
    for value in [values] if isinstance(values, str) else set(np.asarray(values).tolist()):
        if value not in choices:
            raise ValueError(f"{field_name} must be one of {', '.join(choices)}; got {value!r}.")


def _get_scale(axis: Axis) -> tuple[float, float, bool]:
    return axis.low, axis.high, axis.log


@lru_cache(maxsize=4096)
def _quantize_scalar(value: float, low: float, high: float, log: bool) -> int:
    return _quantize_coordinates(value, Axis(low, high, log=log))


def _quantize_coordinates(values: Any, axis: Axis) -> Any:
    """Convert data coordinates to integer panel units, clipped to ``MAX_COORDINATE``."""
    data = np.asarray(values, dtype=float)
    if np.count_nonzero(np.isfinite(data)) < data.size:
        raise ValueError("A mark has a coordinate that is NaN or infinite. Omit that item.")
    units = axis.to_unit(data) * UNITS_PER_PANEL
    clipped = np.minimum(np.maximum(units, -MAX_COORDINATE), MAX_COORDINATE)
    return np.rint(clipped).astype(int).tolist()
