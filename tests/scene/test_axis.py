"""Axis scales and ticks."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heldout.scene import Axis


@pytest.mark.parametrize(("low", "high"), [(1, 1), (0, math.inf), (math.nan, 1)])
def test_empty_or_non_finite_range_is_rejected(low, high):
    with pytest.raises(ValueError, match="low and high must be finite and different"):
        Axis(low, high)


@pytest.mark.parametrize("axis", [Axis(-3, 7), Axis(5, 1), Axis(0.1, 1000, log=True)])
@given(unit=st.floats(0, 1))
def test_to_unit_inverts_from_unit(axis, unit):
    assert axis.to_unit(axis.from_unit(unit)) == pytest.approx(unit, abs=1e-3)


def test_spanning_constant_values_has_nonzero_range():
    axis = Axis.spanning([2, 2, math.nan])
    assert axis.low < 2 < axis.high


def test_close_ticks_have_distinct_labels():
    labels = Axis(1.0001, 1.0005).get_tick_labels().values()
    assert list(labels) == ["1.0001", "1.0002", "1.0003", "1.0004", "1.0005"]
