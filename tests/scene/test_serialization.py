"""The format in which scenes are sent to the browser."""

import json
import math
import zlib

import numpy as np
import pytest

from heldout.scene import EDGE, Axis, Handle, Line, Panel, Points
from heldout.scene._serialization import SceneEncoder


def serialize_mark(mark):
    """Return the JSON object of ``mark`` in a panel from 0 to 10, with references resolved."""
    encoder = SceneEncoder()
    reference = encoder.encode(mark, Panel("plot", Axis(0, 10), Axis(0, 10), [mark], alt="A plot."))
    parts = json.loads(zlib.decompress(encoder.to_bytes()))["parts"]
    return {
        name: parts[value["$"]] if isinstance(value, dict) else value
        for name, value in parts[reference["$"]].items()
    }


def test_coordinates_are_quantized_and_clipped():
    points = serialize_mark(Points([10 / 3, -EDGE, EDGE, 1e9], 5))
    assert (points["x"], points["y"], points["count"]) == ([3333, 0, 10_000, 2_000_000], 5000, 4)


def test_stops_are_exact():
    handle = serialize_mark(Handle("threshold", "Threshold", [10 / 3, 5], "5", x=5))
    assert (handle["stops"], handle["at_x"]) == ([10 / 3, 5], [3333, 5000])


def test_equal_parts_are_stored_once():
    encoder = SceneEncoder()
    reference, part_count = encoder.encode(np.arange(100)), encoder.part_count
    assert encoder.encode(np.arange(100)) == reference and encoder.part_count == part_count


@pytest.mark.parametrize(
    ("mark", "error_type", "expected_message"),
    [
        (Points([1, 2], [1, 2, 3]), ValueError, "equal lengths; got {'x': 2, 'y': 3}"),
        (Points([1, math.nan], 1), ValueError, "NaN or infinite"),
        (Points(1, 1, role="red"), ValueError, "role must be one of .*; got 'red'"),
        (Points(1, 1, shape="star"), ValueError, "shape must be one of .*; got 'star'"),
        (Line(1, [1, 2]), TypeError, "x and y of Line must be sequences"),
    ],
)
def test_invalid_mark_is_rejected(mark, error_type, expected_message):
    with pytest.raises(error_type, match=expected_message):
        serialize_mark(mark)
