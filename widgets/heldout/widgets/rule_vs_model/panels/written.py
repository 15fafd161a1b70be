"""The panel of the written rule, with handles for its boundary's intercept and slope."""

import numpy as np

from ....scene import Area, Handle, Labels, Line, Mark, Panel
from ....validation import Array
from ..data import MAX_MINUTES
from ..model import Accuracy, RuleVsModelState, WrittenRule, get_written_rule
from ..text import format_rule
from .scatter import (
    REGION_ALPHA,
    REGION_TOP,
    VISITS_AXIS,
    build_household_points,
    build_scatter_panel,
)

LIMIT_STOPS = np.arange(0, 46)
PER_VISIT_STOPS = np.arange(25) / 2
#: The handles lie between integer numbers of visits, where they cover no household.
SLIDE_HANDLE_Y = 0.5
TILT_HANDLE_Y = 5.5


def build_written_panel(state: RuleVsModelState, accuracy: Accuracy) -> Panel:
    rule = get_written_rule(state)
    return build_scatter_panel(
        state,
        "written",
        f"You write: yes if {format_rule(rule)}",
        [*_build_decision_regions(rule), *build_household_points(state, rule, "written")],
        [
            *(_build_slide_handle(rule) if state.offers("limit") else []),
            *(_build_tilt_handle(rule) if state.offers("per_visit") else []),
        ],
        accuracy,
    )


def _build_decision_regions(rule: WrittenRule) -> list[Mark]:
    boundary_y = np.array([VISITS_AXIS.low, REGION_TOP])
    boundary_x = rule.compute_max_minutes(boundary_y)
    polygon_y = np.r_[boundary_y, boundary_y[::-1]]
    return [
        Area(np.r_[boundary_x, -20, -20], polygon_y, role="positive", alpha=REGION_ALPHA),
        Area(np.r_[boundary_x, 200, 200], polygon_y, role="negative", alpha=REGION_ALPHA),
        Line(boundary_x, boundary_y, role="ink", width=2.5),
    ]


def _build_slide_handle(rule: WrittenRule) -> list[Handle | Labels]:
    x = float(rule.compute_max_minutes(SLIDE_HANDLE_Y))
    handle = Handle(
        "limit",
        "Longest journey",
        LIMIT_STOPS,
        f"{rule.limit:g} minutes",
        x=x,
        y=SLIDE_HANDLE_Y,
        at_x=LIMIT_STOPS + rule.per_visit * SLIDE_HANDLE_Y,
    )
    return [handle, _build_handle_label(min(x, MAX_MINUTES), SLIDE_HANDLE_Y, "slide")]


def _build_tilt_handle(rule: WrittenRule) -> list[Handle | Labels]:
    x, y = map(float, _locate_tilt_handle(rule.limit, rule.per_visit))
    stops_x, stops_y = _locate_tilt_handle(rule.limit, PER_VISIT_STOPS)
    handle = Handle(
        "per_visit",
        "Extra minutes for each visit",
        PER_VISIT_STOPS,
        f"{rule.per_visit:g} minutes",
        x=x,
        y=y,
        at_x=stops_x,
        at_y=stops_y,
    )
    return [handle, _build_handle_label(x, y, "tilt")]


def _locate_tilt_handle(limit: float, per_visit: Array | float) -> tuple[Array, Array]:
    """Return the point where the boundary first meets `TILT_HANDLE_Y` or the right edge."""
    available_minutes = MAX_MINUTES - 1 - limit
    y = np.minimum(TILT_HANDLE_Y, available_minutes / np.maximum(per_visit, 1e-9))
    return limit + per_visit * y, y


def _build_handle_label(x: float, y: float, text: str) -> Labels:
    """Label a handle on its right or, near the right edge, on its left."""
    if x < 0.66 * MAX_MINUTES:
        return Labels(x, y, text, anchor="start", dx=1.1, bold=True)
    return Labels(x, y, text, anchor="end", dx=-1.1, bold=True)
