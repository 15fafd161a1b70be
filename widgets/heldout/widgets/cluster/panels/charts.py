"""The inertia curves, and the bar chart of each feature's variance."""

from dataclasses import dataclass

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    band,
    count,
    percent,
)
from ....validation import Array
from ..model.state import ClusterState, get_dataset, get_feature_space
from ..text import format_name

MAX_BARS = 3


@dataclass(frozen=True)
class InertiaChart:
    """The relative inertia against an integer trait, with a handle for that trait."""

    name: str
    title: str
    trait_name: str
    handle_label: str
    first_value: int

    def build_panel(self, relative_inertia: Array, current_value: int) -> Panel:
        x = self.first_value + np.arange(len(relative_inertia))
        # With a poor initialization, the inertia can exceed the total sum of squares.
        y = np.minimum(relative_inertia, 1)
        index = current_value - self.first_value
        current_y, text = float(y[index]), percent(float(relative_inertia[index]))
        marks: list[Mark | Handle] = [
            band(x, 0, y, role="model", alpha=0.09),
            Line(x, y, role="model"),
            Points(x, y, role="model", size=3 if len(x) < 25 else 1),
            Labels(current_value, current_y, text, dy=1.3 if current_y < 0.6 else -1.3, bold=True),
            Handle(
                self.trait_name,
                self.handle_label,
                x,
                str(current_value),
                x=current_value,
                y=current_y,
                at_x=x,
            ),
        ]
        return self._create_panel(x, marks, f"{text} at {current_value}")

    def build_placeholder(self) -> Panel:
        """Return an empty panel of the same size, to show while the curve is computed."""
        return self._create_panel(self.first_value + np.arange(10), [], "not yet known")

    def _create_panel(self, x: Array, marks: list[Mark | Handle], description: str) -> Panel:
        x_axis = Axis.spanning(x, ticks=x[:: 1 + len(x) // 12], grid=False)
        y_axis = Axis(0, 1.08, ticks=[0, 0.5, 1], form=percent)
        alt = f"{self.title}: {description}."
        return Panel(self.name, x_axis, y_axis, marks, title=self.title, alt=alt, height=9.5)


STEP_CHART = InertiaChart("steps", "Spread left after each step", "step", "Step", 0)
ELBOW_CHART = InertiaChart(
    "elbow", "Least spread found with k clusters", "n_clusters", "Clusters", 1
)


@cached()
def build_variance_panel(state: ClusterState) -> Panel:
    """Plot each feature's fraction of the total variance, merging the smallest into one bar."""
    feature_names, space = get_dataset(state).feature_names, get_feature_space(state)
    # Sorting by unscaled variance keeps the order of the bars when ``scale`` changes.
    order = np.argsort(-(space.variance_ratios * space.scale**2), kind="stable")
    n_named = len(order) if len(order) <= MAX_BARS else MAX_BARS - 1
    names = [format_name(feature_names[index]) for index in order[:n_named]]
    ratios = space.variance_ratios[order[:n_named]].tolist()
    if n_others := len(order) - n_named:
        names.append(count(n_others, "other"))
        ratios.append(float(space.variance_ratios[order[n_named:]].sum()))
    y, texts = np.arange(len(names)), list(map(percent, ratios))
    return Panel(
        "columns",
        Axis(0, 1, ticks=()),
        Axis(len(names) - 0.5, -0.5, ticks=dict(enumerate(names)), grid=False),
        [
            Rects(0, 1, y - 0.33, y + 0.33, role="wash", radius=3),
            Rects(0, ratios, y - 0.33, y + 0.33, role="model", radius=3, glide=True),
            Labels(EDGE, y, texts, anchor="start", dx=0.4, bold=True, dodge=False),
        ],
        title="Each column's say in the distance",
        alt=", ".join(f"{name} {text}" for name, text in zip(names, texts, strict=True)),
        height=6,
        right=4.4,
    )
