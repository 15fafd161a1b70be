"""The layout, mark styles and headings shared by the main panels of all leakage scenarios."""

from collections.abc import Sequence
from typing import Any

from ....scene import EDGE, Axis, InteractiveMark, Labels, Mark, Panel
from ..text import PROCEDURE_ROLES


def build_mechanism_panel(
    x_axis: Axis, y_axis: Axis, marks: Sequence[Mark | InteractiveMark], title: str, alt: str
) -> Panel:
    """Return the main panel, which has the same size for every leak."""
    return Panel(
        "mechanism",
        x_axis,
        y_axis,
        marks,
        title=title,
        alt=alt,
        weight=2.1,
        height=26,
        min_width=24,
    )


def get_procedure_style(procedure: str) -> dict[str, Any]:
    """Return the role and the tags of the marks of ``procedure``: "leaky" or "honest"."""
    return {"role": PROCEDURE_ROLES[procedure], "tags": procedure}


def build_procedure_heading(y: float, procedure: str, description: str) -> Labels:
    text = f"{procedure.capitalize()}: {description}"
    return Labels(EDGE, y, text, anchor="end", bold=True, **get_procedure_style(procedure))
