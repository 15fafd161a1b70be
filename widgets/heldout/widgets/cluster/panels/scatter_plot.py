"""The scatter plot of the rows, with the centers and their Voronoi cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....explorer import cached
from ....scene import (
    Axis,
    Changes,
    Grips,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Segments,
    percent,
    region,
)
from ....scene._marks import SHAPES
from ....stats.distances import compute_relative_distances
from ....validation import Array
from ..data import Dataset
from ..model.feature_space import FeatureSpace
from ..model.kmeans import KMeansHistory
from ..model.state import (
    MAX_STEP,
    ClusterResult,
    ClusterState,
    get_dataset,
    get_feature_space,
    get_plotted_columns,
)
from ..text import format_name, get_group_role

#: Five shapes and eight color roles give forty distinct combinations.
GROUP_SHAPES = np.array([shape for shape in SHAPES if shape != "cross"])
MAX_LABELED_CLASSES = 8
MAX_LABELED_INITIAL_CENTERS = 5
#: The plot's approximate ratio of width to height on screen.
ASPECT_RATIO = 1.6


class ScatterPlot:
    """The axes and marks of one projection: two ``columns``, or two principal components."""

    def __init__(
        self, dataset: Dataset, space: FeatureSpace, columns: tuple[int, int] | None
    ) -> None:
        self.dataset, self.space, self.columns = dataset, space, columns
        if columns:
            axis_labels = [dataset.feature_names[column] for column in columns]
        else:
            axis_labels = [
                f"Component {index}: {percent(ratio)} of the variance"
                for index, ratio in enumerate(
                    space.principal_components.explained_variance_ratio, 1
                )
            ]
        coordinates = self.project(space.X_scaled)
        self.row_coordinates = coordinates[dataset.plotted_indices]
        self.x_axis, self.y_axis = (
            Axis.spanning(values, label, pad=0.07, ticks=None if columns else (), grid=False)
            for values, label in zip(coordinates.T, axis_labels, strict=True)
        )

    def project(self, points: Array) -> Array:
        """Convert ``points`` from the feature space to plot coordinates."""
        return self.space.project(points, self.columns)

    def build_panel(self, marks: Sequence[Mark | Grips], description: str) -> Panel:
        x_axis, y_axis = self.x_axis, self.y_axis
        alt = f"{y_axis.label} against {x_axis.label}. {description}"
        return Panel("map", x_axis, y_axis, marks, alt=alt, height=32, weight=2.1, min_width=24)

    def find_nearest_row(self, x: float, y: float, excluded_indices: Array) -> int | None:
        """Return the index of the plotted row that is nearest to (x, y) on screen."""
        dx = self.x_axis.to_unit(self.row_coordinates[:, 0]) - self.x_axis.to_unit(x)
        dy = self.y_axis.to_unit(self.row_coordinates[:, 1]) - self.y_axis.to_unit(y)
        indices = self.dataset.plotted_indices[np.hypot(ASPECT_RATIO * dx, dy).argsort()]
        return next(iter(indices[~np.isin(indices, excluded_indices)].tolist()), None)

    def draw_voronoi_cells(self, centers: Array, color_by_class: bool) -> list[Mark]:
        """Shade each center's Voronoi cell, if the data has two features and both are plotted."""
        n_features = len(self.dataset.feature_names)
        if n_features != 2 or self.columns not in [(0, 1), (1, 0)] or len(centers) < 2:
            return []
        x, y = (np.linspace(axis.low, axis.high, 48) for axis in (self.x_axis, self.y_axis))
        grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)[:, list(self.columns)]
        distances = compute_relative_distances(self.space.transform(grid), centers).T
        cells: list[Mark] = []
        for index in range(len(centers)):
            margins = np.delete(distances, index, axis=0).min(axis=0) - distances[index]
            role = "noise" if color_by_class else str(get_group_role(index))
            alpha = 0.05 + 0.07 * (index % 3) if color_by_class else 0.09
            cells.append(region(x, y, margins.reshape(len(y), len(x)), 0, role=role, alpha=alpha))
        return cells

    def draw_assignments(self, centers: Array, labels: Array, color_by_class: bool) -> Segments:
        """Connect each plotted row to its center. ``labels`` has one item per plotted row."""
        (x, y), (center_x, center_y) = self.row_coordinates.T, self.project(centers)[labels].T
        role = "muted" if color_by_class else get_group_role(labels)
        tags = _get_cluster_tags(labels)
        return Segments(x, y, center_x, center_y, role=role, alpha=0.3, width=1, tags=tags)

    def draw_rows(self, labels: Array | None, color_by_class: bool) -> list[Mark]:
        """Draw the plotted rows. ``labels`` has one item for each, or is None before step 1."""
        marks: list[Mark] = []
        style: dict[str, Any] = {"role": "noise"}
        if labels is not None:
            style = {"tags": _get_cluster_tags(labels), **_get_group_style(labels)}
        if color_by_class and (classes := self.dataset.classes):
            class_codes = classes.codes[self.dataset.plotted_indices]
            style |= _get_group_style(class_codes)
            if len(classes.categories) <= MAX_LABELED_CLASSES:
                marks += [
                    self._draw_class_label(class_codes == code, code, classes.categories[code])
                    for code in np.unique(class_codes)
                ]
        size = 4.8 if len(self.row_coordinates) <= 200 else 3.4
        return [*marks, Points(*self.row_coordinates.T, size=size, glide=True, key="rows", **style)]

    def draw_centers(self, center_history: Array, color_by_class: bool) -> list[Mark]:
        """Draw each center as a numbered circle, with its trajectory."""
        trajectories = self.project(center_history)
        (x, y), indices = trajectories[-1].T, np.arange(center_history.shape[1])
        role = "ink" if color_by_class else get_group_role(indices)
        texts = [str(index + 1) for index in indices]
        return [
            Line(trajectories[..., 0].T, trajectories[..., 1].T, role="ink", width=1.5, dash=True),
            Points(*trajectories[:-1].reshape(-1, 2).T, role="ink", size=2.2),
            Points(x, y, role=role, size=13, glide=True, key="rims"),
            Points(x, y, role="surface", size=10, glide=True, key="centres"),
            Labels(x, y, texts, role=role, bold=True, size=1, dodge=False),
        ]

    def draw_outliers(self, row_indices: Array) -> list[Mark]:
        """Circle the rows in ``row_indices``, and label the first."""
        x, y = self.project(self.space.X_scaled[row_indices]).T
        return [
            Points(x, y, role="bad", size=11, hollow=True, tags="unusual"),
            Points(x, y, role="bad", size=3, tags="unusual"),
            Labels(x[:1], y[:1], "most unusual", role="bad", dy=-1.4, bold=True),
        ]

    def _draw_class_label(self, is_member: Array, code: int, name: Any) -> Labels:
        """Draw the name of a class above its rows."""
        x, y = self.row_coordinates[is_member].T
        text, role = format_name(name), str(get_group_role(code))
        return Labels(
            np.median(x), np.quantile(y, 0.97), text, role=role, dy=1.3, size=1, bold=True
        )


@cached()
def get_scatter_plot(state: ClusterState) -> ScatterPlot:
    return ScatterPlot(get_dataset(state), get_feature_space(state), get_plotted_columns(state))


def build_cluster_marks(
    state: ClusterState, history: KMeansHistory, result: ClusterResult
) -> list[Mark | Grips]:
    """Draw the clustering at ``result.step``, with a grip on each initial center."""
    plot, step, color_by_class = get_scatter_plot(state), result.step, state.reveal

    def move_initial_center(index: int, x: float, y: float) -> Changes:
        starts = history.initial_indices.tolist()
        row_index = plot.find_nearest_row(x, y, excluded_indices=np.delete(starts, index))
        if row_index is not None:
            starts[index] = row_index
        return {"starts": starts, "step": MAX_STEP if step == history.last_step else step}

    marks: list[Mark | Grips] = []
    center_history = history.centers[: step // 2 + 1]
    labels = result.labels[plot.dataset.plotted_indices] if step else None
    if step:
        marks += plot.draw_voronoi_cells(history.get_assignment_centers(step), color_by_class)
    if state.unusual:
        marks += plot.draw_outliers(result.unusual)
    if labels is not None:
        marks.append(plot.draw_assignments(center_history[-1], labels, color_by_class))
    marks += plot.draw_rows(labels, color_by_class)
    marks += plot.draw_centers(center_history, color_by_class)

    x, y = plot.project(center_history[0]).T
    have_centers_moved = len(center_history) > 1
    is_labeled = have_centers_moved and len(x) <= MAX_LABELED_INITIAL_CENTERS and not color_by_class
    if is_labeled:
        marks.append(Labels(x, y, "start", dy=-1.3))
    grips = Grips("starts", "Start of a centre", x, y, move_initial_center, quiet=not is_labeled)
    return [*marks, grips]


def _get_cluster_tags(labels: Array) -> Array:
    return np.array([f"cluster{label}" for label in range(labels.max() + 1)])[labels]


def _get_group_style(codes: Array) -> dict[str, Any]:
    return {"role": get_group_role(codes), "shape": GROUP_SHAPES[codes % len(GROUP_SHAPES)]}
