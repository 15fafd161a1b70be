"""Conversion of a panel's interactive marks to static points, lines and value labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....scene import EDGE, Axis, Grips, Handle, Labels, Mark, Panel, Points, rule

#: The ``key`` values of the labels of a vertical line and of a point.
ABOVE_PLOT, BESIDE_POINT = "above-plot", "beside-point"
#: The label prefixes that indicate a drag direction.
DRAG_ARROWS = "↔ ", "↕ "


def to_static_panel(panel: Panel) -> Panel:
    """Return ``panel`` without handles, hints or callbacks."""
    handles = [mark for mark in panel.marks if isinstance(mark, Handle)]
    marks = [
        _remove_drag_arrow(mark)
        for mark in panel.marks
        if isinstance(mark, Mark) and not _is_hint(mark, handles)
    ]
    texts = [
        str(text) for mark in marks if isinstance(mark, Labels) for text in np.ravel(mark.text)
    ]
    for mark in panel.marks:
        # Grips that move along one axis adjust another mark, which shows their value.
        if isinstance(mark, Grips) and not mark.quiet and mark.along == "xy":
            marks.append(Points(mark.x, mark.y, role=mark.role))
    for handle in handles:
        marks.extend(_convert_handle(handle, texts))
    x, y = _freeze_ticks(panel.x), _freeze_ticks(panel.y)
    return replace(panel, x=x, y=y, marks=marks, on_click=None)


def _is_hint(mark: Mark, handles: list[Handle]) -> bool:
    """Return whether ``mark`` is a hint, or one word that names a knob, such as "tilt"."""
    if not isinstance(mark, Labels):
        return False
    is_word = isinstance(mark.text, str) and mark.text.isalpha()
    position = tuple(np.hstack([mark.x, mark.y]))
    return mark.hint or (is_word and position in [(handle.x, handle.y) for handle in handles])


def _remove_drag_arrow(mark: Mark) -> Mark:
    if isinstance(mark, Labels) and isinstance(mark.text, str) and mark.text[:2] in DRAG_ARROWS:
        return replace(mark, text=mark.text[2:])
    return mark


def _convert_handle(handle: Handle, existing_texts: list[str]) -> Iterator[Mark]:
    """Yield a point or a reference line, and a label with the value of ``handle``."""
    x, y, role, text = handle.x, handle.y, handle.role, handle.text
    if text and not any(map(str.isalpha, text)):
        text = f"{handle.name} = {text}"
    if x is None or y is None:
        yield rule(x=x, y=y, role=role, width=1.3)
        if x is None:
            yield Labels(EDGE, y or 0.0, text, anchor="end", dx=-0.3, dy=0.7, role=role)
        else:
            yield Labels(x, EDGE, text, role=role, key=ABOVE_PLOT)
    elif not text or not any(f" {text} " in f" {existing} " for existing in existing_texts):
        yield Points(x, y, role=role)
        yield Labels(x, y, text, role=role, key=BESIDE_POINT)


def _freeze_ticks(axis: Axis) -> Axis:
    ticks = {value: str(text) for value, text in axis.get_tick_labels().items()}
    return replace(axis, ticks=ticks, form=None)
