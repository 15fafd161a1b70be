"""The scatter plot of the training households, which the two main panels share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ....explorer import cached
from ....scene import EDGE, Axis, InteractiveMark, Labels, Mark, Panel, Points, stack_levels
from ....validation import Array
from ..data import MAX_MINUTES, MAX_VISITS, Households
from ..model import Accuracy, Predictor, RuleVsModelState, get_training_set
from .gestures import add_household

MINUTES_AXIS = Axis(0, MAX_MINUTES, "Minutes to the clinic", grid=False)
VISITS_AXIS = Axis(
    -0.6, MAX_VISITS + 1.05, "Earlier visits", ticks=range(MAX_VISITS + 1), grid=False
)
#: The top of the decision regions. The legend is above it.
REGION_TOP = MAX_VISITS + 0.4
REGION_ALPHA = 0.11
#: The label, role, shape and relative size of each class's markers.
CLASS_MARKERS = [(0, "negative", "square", 0.9), (1, "positive", "circle", 1)]


def build_scatter_panel(
    state: RuleVsModelState,
    name: str,
    title: str,
    marks: Sequence[Mark],
    interactive_marks: Sequence[Mark | InteractiveMark],
    accuracy: Accuracy,
) -> Panel:
    """Draw ``marks``, then the legend and the training ``accuracy``, then ``interactive_marks``."""
    accuracy_text = f"{accuracy.correct_count} of {accuracy.row_count} right"
    accuracy_label = Labels(MAX_MINUTES / 2, EDGE, accuracy_text, dy=-0.6)
    return Panel(
        name,
        MINUTES_AXIS,
        VISITS_AXIS,
        [*marks, *_build_legend(get_training_set(state)), accuracy_label, *interactive_marks],
        title=title,
        alt=f"Households by journey and earlier visits. {title}. It gets {accuracy_text}.",
        height=23.5,
        min_width=22,
        on_click=partial(add_household, state.added, int(state.adding == "yes")),
    )


def build_household_points(
    state: RuleVsModelState, predictor: Predictor, tag_prefix: str
) -> list[Mark]:
    """Draw the training households. Those that ``predictor`` misclassifies are hollow."""
    households, jittered_visits = get_training_set(state), get_jittered_visits(state)
    is_misclassified = predictor.predict(households.X) != households.y
    marks: list[Mark] = []
    for label, role, shape, scale in CLASS_MARKERS:
        for is_hollow in (False, True):
            mask = (households.y == label) & (is_misclassified == is_hollow)
            marks.append(
                Points(
                    households.X[mask, 0],
                    jittered_visits[mask],
                    role=role,
                    shape=shape,
                    size=_get_marker_radius(households) * scale,
                    hollow=is_hollow,
                    tags=f"{tag_prefix}-{'wrong' if is_hollow else 'right'}",
                )
            )
    return marks


@cached()
def get_jittered_visits(state: RuleVsModelState) -> Array:
    """Return each training household's y coordinate, offset where markers would overlap."""
    households = get_training_set(state)
    minutes, visits = households.X.T
    radius = _get_marker_radius(households)
    levels = stack_levels(minutes + 2 * MAX_MINUTES * visits, radius / 4.5)
    offsets = np.array([0, 1, -1, 2, -2])[levels % 5]
    return visits + offsets * 0.046 * radius


def _build_legend(households: Households) -> list[Mark]:
    positive_count = int(households.y.sum())
    negative_count = len(households.y) - positive_count
    style: dict[str, Any] = {"dy": -0.6, "bold": True, "dodge": False}
    return [
        Labels(
            -EDGE, EDGE, f"● {positive_count} signed up", anchor="start", role="positive", **style
        ),
        Labels(EDGE, EDGE, f"■ {negative_count} did not", anchor="end", role="negative", **style),
    ]


def _get_marker_radius(households: Households) -> float:
    row_count = len(households.y)
    return 6 if row_count <= 70 else 4.5 if row_count <= 130 else 3.5
