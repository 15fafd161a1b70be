"""The causal diagram that the "common_cause" and "trial" scenarios share."""

import numpy as np

from ....scene import Axis, Labels, Mark, Panel, Points, Rects, Segments

CONFOUNDER_ROLE = "group1"
UNIT_AXIS = Axis(ticks=())


def build_causal_diagram(name: str, treatment: str, *, has_effect: bool, cut_label: str) -> Panel:
    """Draw the causal graph of motivation, the ``treatment`` and the exam mark.

    A non-empty ``cut_label`` removes the edge from motivation to the treatment, and labels it.
    """
    x, y = np.array([0.5, 0.16, 0.84]), np.array([0.86, 0.14, 0.14])
    half_width = np.array([0.22, 0.16, 0.16])
    roles = [CONFOUNDER_ROLE, "ink", "ink"]
    marks: list[Mark] = [
        Rects(x - half_width, x + half_width, y - 0.14, y + 0.14, role=roles, alpha=0.12, radius=8),
        _build_edge((0.4, 0.68), (0.22, 0.32), CONFOUNDER_ROLE, is_present=not cut_label),
        _build_edge((0.6, 0.68), (0.78, 0.32), CONFOUNDER_ROLE, is_present=True),
        _build_edge((0.34, 0.14), (0.66, 0.14), "ink", is_present=has_effect),
        Labels(x, y, ["Motivation", treatment, "Mark"], role=roles, bold=True),
        Labels(0.5, 0.14, "an effect" if has_effect else "no effect", dy=0.8, role="muted"),
    ]
    if cut_label:
        marks += [
            Points(0.31, 0.5, shape="cross", size=6, role="bad"),
            Labels(0.31, 0.5, cut_label, anchor="end", dx=-0.9, dy=0.2, role="bad"),
        ]
    affected = "the mark" if cut_label else f"the mark and {treatment}"
    alt = (
        f"Motivation affects {affected}. "
        f"{treatment} has {'an' if has_effect else 'no'} effect on it."
    )
    return Panel(name, UNIT_AXIS, UNIT_AXIS, marks, alt=alt, height=8.5, min_width=17)


def _build_edge(
    start: tuple[float, float], end: tuple[float, float], role: str, *, is_present: bool
) -> Segments:
    if is_present:
        return Segments(*start, *end, arrow=True, role=role, width=2.5)
    return Segments(*start, *end, dash=True, role="noise", width=1.5)
