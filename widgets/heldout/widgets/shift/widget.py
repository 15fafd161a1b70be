"""The `ShiftExplorer` widget."""

from ...explorer import Explorer
from ...scene import Scene
from .model import ShiftResult, ShiftState
from .panels import build_scene


class ShiftExplorer(ShiftState, Explorer[ShiftResult]):
    """Shift the data distribution under a deployed model, and see which monitor detects it.

    Examples
    --------
    >>> widget = ShiftExplorer(shift="relationship")
    >>> bool(widget.result.input_alarm[-1]), bool(widget.result.outcome_alarm[-1])
    (False, True)
    """

    def draw(self) -> Scene:
        return build_scene(self)
