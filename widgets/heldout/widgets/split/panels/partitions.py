"""The ``rows`` panel: one horizontal band for each partition, and one point for each row."""

from typing import Any

import numpy as np

from ....scene import Axis, Labels, Mark, Panel, Points, Rects, percent
from ....stats.splits import Split
from ....validation import Array
from ..data import SplitData, get_highlighted_class
from ..model.audit import BoundaryAudit, SplitAudit
from .row_layout import CONTENT_HEIGHT, X_LIMITS, compute_block_layout, compute_timeline_layout

_TRAIN, _VALIDATION, _TEST, _UNUSED = range(4)
_ROLES = np.array(["train", "validation", "test", "noise"])
#: The y coordinate of the bottom of each partition's band. Unused rows share the training band.
_BAND_BOTTOMS = np.array([2, 1, 0, 2])
_BAND_HEIGHT, _BOTTOM_PADDING = 0.95, 0.05
_PANEL_HEIGHT = 22
_LEAK_OUTLINE_STYLE: dict[str, Any] = {"role": "bad", "hollow": True, "radius": 4, "alpha": 0.85}


class PartitionPanelBuilder:
    """Builds the panel for any split of one data set. The layout and background are reused."""

    def __init__(self, data: SplitData, holdout_strategy: str) -> None:
        problem = data.problem
        self._problem, self._labels = problem, data.labels
        self._highlighted_class = get_highlighted_class(problem)
        self._is_timeline = problem.times is not None and (
            holdout_strategy == "time" or not problem.groups
        )
        self._shows_target = self._is_timeline and problem.y is not None and not problem.classes
        if self._is_timeline:
            self.layout = compute_timeline_layout(data)
        else:
            self.layout = compute_block_layout(data, holdout_strategy == "group_time")
        self._is_filled = np.ones(len(self.layout.rows), bool)
        if problem.classes:
            self._is_filled = problem.classes.codes[self.layout.rows] == self._highlighted_class
        self._y_axis = Axis(0, 2 + _BAND_HEIGHT, ticks=())
        self._background = self._build_background()

    def build_panel(self, split: Split, audit: SplitAudit, fold: int) -> Panel:
        """Draw the fold at index ``fold``, and outline its leaks."""
        layout, problem, fold_audit = self.layout, self._problem, audit.folds[fold]
        train_rows, validation_rows = split.rows(fold)
        partitions = np.full(len(problem), _UNUSED, np.int8)
        partitions[train_rows], partitions[validation_rows] = _TRAIN, _VALIDATION
        partitions[split.test] = _TEST
        point_partitions = partitions[layout.rows]

        tags = _append_tag(_ROLES[point_partitions], "marked", self._is_filled)
        warning_marks: list[Mark] = []
        if problem.groups and fold_audit.shared_group_count:
            has_group = np.zeros((len(_ROLES), len(problem.groups.categories)), bool)
            has_group[partitions, problem.groups.codes] = True
            is_shared_group = has_group[_TRAIN] & has_group[_VALIDATION]
            is_in_fold = (point_partitions == _TRAIN) | (point_partitions == _VALIDATION)
            is_shared_point = is_shared_group[problem.groups.codes[layout.rows]] & is_in_fold
            tags = _append_tag(tags, "shared", is_shared_point)
            if not self._is_timeline:
                extents = layout.block_extents[is_shared_group[layout.block_codes]]
                bounds = self._compute_block_bounds(_VALIDATION, extents)
                warning_marks.append(Rects(*bounds, **_LEAK_OUTLINE_STYLE, tags="shared"))
        if problem.times and fold_audit.later_row_count:
            times = problem.times.codes
            validation_start = times[validation_rows].min()
            is_later = (times[layout.rows] > validation_start) & (point_partitions == _TRAIN)
            tags = _append_tag(tags, "later", is_later)
            if self._is_timeline and is_later.any():
                extents = np.array([[layout.x[is_later].min() - 0.005, 1]])
                bounds = self._compute_block_bounds(_TRAIN, extents)
                warning_marks.append(Rects(*bounds, **_LEAK_OUTLINE_STYLE, tags="later"))
        if problem.classes and not self._is_timeline and not problem.groups:
            warning_marks.append(self._build_missing_class_labels(fold_audit, audit.test))

        headings, heading_marks = self._build_headings(fold_audit, audit.test)
        points = self._build_points(point_partitions, tags)
        return Panel(
            "rows",
            layout.x_axis,
            self._y_axis,
            [*self._background, points, *heading_marks, *warning_marks],
            alt=". ".join(headings) + ".",
            height=_PANEL_HEIGHT,
        )

    def _build_background(self) -> list[Mark]:
        """Draw the bands, a rectangle behind each group, and a placeholder for each point."""
        layout, bottoms, roles = self.layout, _BAND_BOTTOMS[:_UNUSED], _ROLES[:_UNUSED]
        marks: list[Mark] = [
            Rects(*X_LIMITS, bottoms, bottoms + _BAND_HEIGHT, role=roles, alpha=0.08, radius=7),
            Rects(*X_LIMITS, 0, _BAND_HEIGHT, role="test", alpha=0.09, radius=7, hatch=True),
        ]
        if self._problem.groups and not self._is_timeline:
            for partition in (_TRAIN, _VALIDATION, _TEST):
                bounds = self._compute_block_bounds(partition, layout.block_extents)
                marks.append(Rects(*bounds, role="surface", alpha=0.75, radius=4))
        if not self._shows_target:
            y = (bottoms[:_TEST, None] + _BOTTOM_PADDING + CONTENT_HEIGHT * layout.y).ravel()
            marks.append(Points(np.tile(layout.x, 2), y, size=1, role="noise", alpha=0.5))
        return marks

    def _build_points(self, partitions: Array, tags: Array) -> Points:
        layout, is_unused = self.layout, partitions == _UNUSED
        y = layout.y
        if self._shows_target:  # The targets of the test set stay hidden.
            y = np.where(partitions == _TEST, 0.5, y)
        return Points(
            layout.x,
            _BAND_BOTTOMS[partitions] + _BOTTOM_PADDING + CONTENT_HEIGHT * y,
            size=7,
            role=_ROLES[partitions],
            hollow=~self._is_filled,
            alpha=np.where(is_unused, 0.45, 1) if is_unused.any() else 1,
            tags=tags,
            fit=layout.cell_size,
            staggered=not self._is_timeline,
            glide=True,
            key="rows",
        )

    def _build_headings(
        self, fold_audit: BoundaryAudit, test_audit: BoundaryAudit
    ) -> tuple[list[str], list[Mark]]:
        """Return each band's heading, and the labels for the headings and their annotations."""
        sizes = fold_audit.train_count, fold_audit.held_out_count, test_audit.held_out_count
        headings = [
            f"{name}: {self._labels.format_row_count(size)}"
            for name, size in zip(("Training", "Validation", "Sealed test"), sizes, strict=True)
        ]
        if (unused_count := len(self._problem) - sum(sizes)) > 0:
            headings[_TRAIN] += f", {unused_count:,} unused"
        annotations, roles = ["", "", ""], _ROLES[:_UNUSED].tolist()
        if self._highlighted_class is not None:
            class_counts = _stack_class_counts(fold_audit, test_audit)[:, self._highlighted_class]
            annotations = [
                f"● {class_count:,} ({percent(class_count / size)})" if size else ""
                for class_count, size in zip(class_counts.tolist(), sizes, strict=True)
            ]
        if fold_audit.later_row_count:
            annotations[_TRAIN] = f"{fold_audit.later_row_count:,} from the future"
            roles[_TRAIN] = "bad"
        if fold_audit.shared_group_count:
            groups = self._labels.format_group_count(fold_audit.shared_group_count)
            annotations[_VALIDATION], roles[_VALIDATION] = f"{groups} also in training", "bad"
        y = _BAND_BOTTOMS[:_UNUSED] + (_BAND_HEIGHT + _BOTTOM_PADDING + CONTENT_HEIGHT) / 2
        return headings, [
            Labels(0, y, headings, anchor="start", bold=True, role=_ROLES[:_UNUSED], dodge=False),
            Labels(1, y, annotations, anchor="end", role=roles, dodge=False),
        ]

    def _build_missing_class_labels(
        self, fold_audit: BoundaryAudit, test_audit: BoundaryAudit
    ) -> Labels:
        """Label each class block that is empty in a partition that has rows."""
        class_counts = _stack_class_counts(fold_audit, test_audit)
        has_rows = class_counts.sum(axis=1, keepdims=True) > 0
        partitions, blocks = np.nonzero((class_counts[:, self.layout.block_codes] == 0) & has_rows)
        x = self.layout.block_extents[blocks].mean(axis=1)
        y = _BAND_BOTTOMS[partitions] + _BOTTOM_PADDING + CONTENT_HEIGHT / 2
        return Labels(x, y, "none", role="bad", bold=True)

    def _compute_block_bounds(
        self, partition: int, extents: Array
    ) -> tuple[Array, Array, float, float]:
        """Return the padded left, right, bottom and top edges of blocks in a partition's band."""
        x_padding = min(0.2 * self.layout.cell_size[0], 0.003)
        bottom = int(_BAND_BOTTOMS[partition]) + _BOTTOM_PADDING
        left, right = extents[:, 0] - x_padding, extents[:, 1] + x_padding
        return left, right, bottom - 0.02, bottom + CONTENT_HEIGHT + 0.02


def _append_tag(tags: Array, tag: str, mask: Array) -> Array:
    """Append ``tag`` to the space-separated ``tags`` of the points in ``mask``."""
    return np.char.add(tags, np.where(mask, f" {tag}", ""))


def _stack_class_counts(fold_audit: BoundaryAudit, test_audit: BoundaryAudit) -> Array:
    """Return the row counts by partition (training, validation, test) and class."""
    return np.array(
        [
            fold_audit.train_class_counts,
            fold_audit.held_out_class_counts,
            test_audit.held_out_class_counts,
        ]
    )
