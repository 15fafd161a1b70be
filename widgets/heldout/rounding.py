"""Round numbers for axis ticks, slider stops and thresholds."""

import math
from decimal import ROUND_FLOOR, Decimal
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

#: The minimum decimal exponent of a step, which prevents underflow to 0.
MIN_EXPONENT = -300


def round_to_scale(value: float, scale: float, digits: int = 3) -> float:
    """Round ``value`` to ``digits`` decimal places below the leading digit of ``scale``.

    >>> round_to_scale(1234.5678, scale=20, digits=2)
    1234.6
    """
    return round(float(value), digits - math.floor(math.log10(scale)))


def choose_round_step(span: float, max_steps: float) -> tuple[int, int]:
    """Return the smallest round step that covers ``span`` in at most ``max_steps`` steps.

    The result is ``(multiple, exponent)``, for a step of ``multiple * 10**exponent``.

    >>> choose_round_step(3, 10)
    (5, -1)
    """
    exponent = max(math.floor(math.log10(span) - math.log10(max_steps)), MIN_EXPONENT)
    multiple = next(m for m in (1, 2, 5, 10, 20) if span / (m * 10.0**exponent) <= max_steps)
    return multiple, exponent


def list_round_values(
    low: float, high: float, max_steps: float, tolerance: float = 0
) -> list[float]:
    """Return the multiples of a round step from ``low - tolerance`` to ``high + tolerance``.

    >>> list_round_values(0.05, 0.4, 4)
    [0.1, 0.2, 0.3, 0.4]
    """
    multiple, exponent = choose_round_step(high - low, max_steps)
    step = multiple * 10.0**exponent
    indices = range(math.floor(low / step), math.ceil(high / step) + 1)
    # Parsing gives exactly 0.3, where 3 * 0.1 gives 0.30000000000000004.
    values = (float(f"{index * multiple}e{exponent}") for index in indices)
    return [value for value in values if low - tolerance <= value <= high + tolerance]


def find_shortest_decimal(low: float, high: float, dtype: DTypeLike = float) -> float:
    """Return a number in ``(low, high]`` with the fewest significant digits.

    The number still exceeds ``low`` when both are cast to ``dtype``.

    >>> find_shortest_decimal(0.2871, 0.3412), find_shortest_decimal(-12.5, -11.9)
    (0.3, -12.0)
    >>> find_shortest_decimal(-0.2, 0.3)
    0.0
    """
    if low < 0 <= high:
        return 0.0
    exact = Decimal(repr(high))
    scalar_type: Any = np.dtype(dtype).type
    for digits in range(16):
        value = float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits), ROUND_FLOOR))
        if scalar_type(value) > scalar_type(low):
            return value
    return high
