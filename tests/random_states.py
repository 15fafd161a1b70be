"""Sample widget states from each trait's full range, which exceeds its control's range."""

import math

import numpy as np
from tests.contract import check_scene

from heldout.explorer import Choice, Flag, Number, Numbers, Text, Whole

TEXTS = ["", " ", "the", "<b>x</b>", "$a_$", "{0} %s", "\\", "ß 🙂", "a b. " * 10**5]


def sample_number(low, high, rng):
    """Return a limit, its nearest float inside the range, or a number of random magnitude."""
    low, high = max(low, -1e308), min(high, 1e308)
    fraction = rng.random()
    scaled = rng.choice([-1, 1]) * rng.choice([1e-300, 1e-9, 1, 10, 1e3, 1e9, 1e160]) * fraction
    near_limits = [math.nextafter(low, high), math.nextafter(high, low)]
    interpolated = low * fraction + high * (1 - fraction)
    return float(
        np.clip(rng.choice([low, high, *near_limits, 0, interpolated, scaled, scaled]), low, high)
    )


def sample_value(trait, rng):
    """Return a value that ``trait`` accepts."""
    match trait:
        case Number():
            return sample_number(trait.low, trait.high, rng)
        case Whole():
            return int(rng.choice([trait.low, trait.high, rng.integers(trait.low, trait.high + 1)]))
        case Flag():
            return bool(rng.integers(2))
        case Choice():
            return trait.names[rng.integers(len(trait.names))]
        case Text():
            return TEXTS[rng.integers(len(TEXTS))][: trait.longest]
        case Numbers():
            row_count = rng.choice([0, 1, min(2, trait.most), trait.most])
            pool = [0, 1, *rng.integers(12, size=2)]
            pool += [sample_number(-trait.limit, trait.limit, rng) for _ in range(rng.integers(3))]
            return rng.choice(pool, (row_count, trait.width) if trait.width else row_count)
    return [0, 1, 2.5, 15, 1e-6, 1e300, -1, "None"][rng.integers(8)]  # a hyperparameter value


def sample_changes(widget, rng):
    """Return new values for one or two traits."""
    traits = widget._snapshot.definition.traits
    names = rng.choice(list(traits), rng.integers(1, 3)).tolist()
    return {name: sample_value(traits[name], rng) for name in names}


def check_update(widget, changes):
    """Check that ``changes`` give a complete scene, or a named error and an unchanged state."""
    previous_state = widget.state
    try:
        widget.update(**changes)
    except ValueError as error:
        assert any(name in str(error) for name in previous_state), f"{widget!r}, {changes}: {error}"
        assert widget.state == previous_state
    else:
        check_scene(widget)
        assert len(widget._session.serialize_frame()) < 1_000_000
        assert len(widget.table().columns)
