"""Distinguish a move of a linked slider from the slider's rounded echo of the widget's value."""

import math
from collections import deque
from typing import Any

import ipywidgets
import traitlets

#: The fraction of a slider step below which two values differ only by floating-point error.
STEP_TOLERANCE = 1e-6
MAX_PENDING_ECHOES = 100


class SliderEchoFilter:
    """The values that one trait sent to a linked ``FloatSlider``, whose echoes are pending.

    The browser rounds each value to the slider's step and writes it back, possibly after the trait
    has changed again.
    """

    def __init__(self, widget: Any, name: str, slider: Any) -> None:
        self.widget, self.name, self.slider = widget, name, slider
        self._pending: deque[float] = deque(maxlen=MAX_PENDING_ECHOES)
        self._record_value()
        slider.observe(self._record_value, "value")

    def consume_echo(self, value: Any) -> bool:
        """Return whether a write of ``value`` is an echo. Each sent value has at most one."""
        current, step = getattr(self.widget, self.name), self.slider.step
        if not isinstance(value, float) or value != self.slider.value or value == current:
            return False
        while self._pending:
            if abs(self._pending.popleft() - value) <= (0.5 + STEP_TOLERANCE) * step:
                return True
        return abs(value - current) <= STEP_TOLERANCE * step

    def _record_value(self, change: Any = None) -> None:
        value, step = self.slider.value, self.slider.step
        rounding_error = abs(math.remainder(value - self.slider.min, step)) if step else 0.0
        if rounding_error > STEP_TOLERANCE * step and value == getattr(self.widget, self.name):
            self._pending.append(value)


def find_linked_sliders(handler: Any) -> list[Any]:
    """Return the sliders at either end of the ``link`` or ``dlink`` that ``handler`` belongs to."""
    link = getattr(handler, "__self__", None)
    if not isinstance(link, traitlets.link | traitlets.directional_link):
        return []
    return [
        widget
        for widget, name in (link.source, link.target)
        if isinstance(widget, ipywidgets.FloatSlider) and name == "value"
    ]
