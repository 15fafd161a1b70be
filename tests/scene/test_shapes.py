"""Shape helpers."""

import dataclasses
import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heldout.scene import band, contour, region, rule, stack_levels


def test_stack_levels_matches_worked_example():
    assert stack_levels([3, 0, 0.5, 1, 0.6], spacing=1).tolist() == [0, 0, 1, 0, 2]


@given(st.lists(st.integers(0, 30), max_size=40), st.integers(0, 8))
def test_stack_levels_assigns_lowest_free_level(values, spacing):
    dots = sorted(zip(values, stack_levels(values, spacing), strict=True), key=lambda dot: dot[0])
    for index, (value, level) in enumerate(dots):
        occupied = {
            earlier_level
            for earlier_value, earlier_level in dots[:index]
            if value - earlier_value < spacing
        }
        assert level == min(set(range(len(dots))) - occupied)


GRID = {"x": [0, 1], "y": [0, 1], "z": [[0, 1], [0, 1]]}


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (rule, {"x": 0.5}),
        (band, {"x": [0, 1], "low": 0, "high": 1}),
        (region, {**GRID, "above": 0.5}),
        (contour, {**GRID, "levels": 0.5}),
    ],
)
def test_every_style_field_of_the_mark_is_forwarded(function, arguments):
    fields = [field for field in dataclasses.fields(function(**arguments)) if field.kw_only]
    parameters = inspect.signature(function).parameters
    assert all(parameters[field.name].default == field.default for field in fields)
    style = {field.name: object() for field in fields}
    assert style.items() <= vars(function(**arguments, **style)).items()


def test_rule_requires_a_coordinate():
    with pytest.raises(TypeError, match="x or y"):
        rule()
