"""The panels of the "common_cause" scenario: the same students, observed and under intervention."""

from typing import Any

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Block,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    Tile,
    Tiles,
    count,
    number,
    stack_levels,
)
from ..data import MAX_HOURS
from ..model import InterventionState, get_marks_regression
from ..model.common_cause import CommonCauseResult, MarksRegression
from ..text import format_interval, format_signed
from .causal_diagram import CONFOUNDER_ROLE, build_causal_diagram

HOURS_STOPS = [index / 2 for index in range(2 * MAX_HOURS + 1)]
HOURS_RANGE = np.array([0.0, MAX_HOURS])
HOURS_AXIS = Axis(-1, MAX_HOURS + 1, "Hours in revision class", grid=False)
#: The y axis always includes these exam marks, so that it rarely rescales.
MIN_MARK_RANGE = (32, 84)


def build_rows(state: InterventionState, result: CommonCauseResult) -> list[list[Block]]:
    builder = ScatterPanelBuilder(get_marks_regression(state), result)
    has_effect = result.effect != 0
    cut_label = "" if state.confounding > 0 else "no link"
    return [
        [builder.build_observation_panel(), builder.build_intervention_panel()],
        [
            build_causal_diagram("causes", "Hours", has_effect=has_effect, cut_label=cut_label),
            _build_tiles(result),
            build_causal_diagram(
                "causes_cut", "Hours", has_effect=has_effect, cut_label="you set it"
            ),
        ],
    ]


def _build_tiles(result: CommonCauseResult) -> Tiles:
    tiles = [
        Tile(
            "Forecast",
            number(result.observed, 0),
            f"{format_interval(result.observed_interval, 0)}\n"
            f"{format_signed(result.slope)} an hour",
            role="model",
            lights="near",
        ),
        Tile(
            "What happens",
            number(result.intervened, 0),
            f"{format_interval(result.intervened_interval, 0)}\n"
            f"{format_signed(result.effect)} an hour",
            role="good",
            lights="all",
        ),
    ]
    return Tiles("numbers", tiles, weight=1.2, min_width=20)


class ScatterPanelBuilder:
    """Builds two scatter plots of exam marks against hours, with the same axes and handle."""

    def __init__(self, regression: MarksRegression, result: CommonCauseResult) -> None:
        self.students, self.result = regression.students, result
        self.point_style: dict[str, Any] = {
            "role": CONFOUNDER_ROLE,
            "hollow": self.students.motivation <= 0,
        }
        # The fitted and the potential marks are evaluated at the two endpoints of HOURS_RANGE.
        self.fitted_marks = np.polyval(regression.coefficients, HOURS_RANGE)
        self.potential_marks = self.students.compute_potential_marks(HOURS_RANGE[:, None])
        self.y_axis = Axis.spanning(
            np.r_[MIN_MARK_RANGE, self.fitted_marks, self.potential_marks.ravel()], "Exam mark"
        )
        #: The side of the handle that has more space for labels: -1 for left, 1 for right.
        self.label_side = -1 if result.hours > MAX_HOURS / 2 else 1
        #: The style of a label at the panel's edge on that side.
        self.edge_style: dict[str, Any] = {"anchor": "start" if self.label_side < 0 else "end"}

    def build_observation_panel(self) -> Panel:
        students, hours, side = self.students, self.result.hours, self.label_side
        tags = np.where(np.abs(students.hours - hours) <= 1, "near", "far")
        corner = side * EDGE, -side * EDGE
        legend_style: dict[str, Any] = {"role": CONFOUNDER_ROLE, **self.edge_style}
        marks: list[Mark] = [
            Rects(hours - 1, hours + 1, -EDGE, EDGE, role="model", alpha=0.07),
            Points(students.hours, students.marks, tags=tags, **self.point_style),
            Line(HOURS_RANGE, self.fitted_marks, role="model"),
            Labels(*corner, "● more motivated", dy=1.5 * side + 0.6, **legend_style),
            Labels(*corner, "○ less motivated", dy=1.5 * side - 0.6, **legend_style),
        ]
        title = "Observe: students choose their hours"
        return self._build_panel("observe", title, marks, "forecast", self.result.observed, "model")

    def build_intervention_panel(self) -> Panel:
        students, hours = self.students, self.result.hours
        y = students.compute_potential_marks(hours)
        # All points have the same hours, so a beeswarm offset keeps them from overlapping.
        levels = stack_levels(y, 1.7)
        spacing = min(0.22, 1.8 / (levels.max() + 1))
        x = hours + spacing * ((levels + 1) // 2) * (-1.0) ** levels
        mean_marks = self.potential_marks.mean(axis=1)
        label_x, end_index = self.label_side * EDGE, 0 if self.label_side < 0 else 1
        mean_y, fitted_y = mean_marks[end_index], self.fitted_marks[end_index]
        label_offset = 1.3 if mean_y > fitted_y else -1.3
        observed = students.hours, students.marks
        marks: list[Mark] = [
            Segments(*observed, x, y, role=CONFOUNDER_ROLE, alpha=0.2, width=1),
            Points(*observed, size=1.8, role=CONFOUNDER_ROLE, alpha=0.5),
            Points(x, y, size=4, tags="all", glide=True, **self.point_style),
            Line(HOURS_RANGE, self.fitted_marks, role="model", dash=True, width=1.5),
            Line(HOURS_RANGE, mean_marks, role="good"),
            Labels(
                label_x,
                mean_y,
                "what happens",
                dy=label_offset,
                role="good",
                bold=True,
                **self.edge_style,
            ),
            Labels(
                label_x, fitted_y, "the forecast", dy=-label_offset, role="model", **self.edge_style
            ),
        ]
        title = "Intervene: you set everyone's hours"
        return self._build_panel("intervene", title, marks, "mean", self.result.intervened, "good")

    def _build_panel(
        self, name: str, title: str, marks: list[Mark], value_name: str, value: float, role: str
    ) -> Panel:
        """Return a panel with ``marks``, the handle, and a labelled marker at ``value``."""
        hours = self.result.hours
        hours_text, value_text = count(hours, "hour"), f"{value_name} {number(value, 0)}"
        overlay: list[Mark | Handle] = [
            Points(hours, value, size=9, shape="diamond", role=role),
            Labels(
                hours,
                EDGE,
                value_text,
                anchor="end" if self.label_side < 0 else "start",
                dx=0.5 * self.label_side,
                dy=-0.8,
                role=role,
                bold=True,
                size=1.1,
            ),
            Handle("hours", "Hours in class", HOURS_STOPS, hours_text, x=hours),
        ]
        alt = f"Marks against hours in class. At {hours_text}: {value_text}."
        return Panel(
            name,
            HOURS_AXIS,
            self.y_axis,
            [*marks, *overlay],
            title=title,
            alt=alt,
            height=26,
            min_width=21,
        )
