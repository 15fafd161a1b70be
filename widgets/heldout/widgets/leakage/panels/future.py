"""Future features: a strip plot of each feature, in the order in which they are recorded."""

from typing import Any

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Mark, Panel, Points, Rects, number
from ....validation import Array
from ..data import FEATURE_WEEKS, LeakageDataset, count_available_features
from ..model.scenario import Evaluation
from ..model.temporal import FutureScenario
from .mechanism import build_mechanism_panel

WEEK_STOPS = tuple(FEATURE_WEEKS.values())
FEATURE_LABELS = ["age", "support", "stress", "grade 1", "meetings", "grade 2"]
FEATURE_X = np.arange(len(FEATURE_LABELS))
ROWS_PER_CLASS = 20
X_AXIS = Axis(
    -0.5,
    5.5,
    "Week in which the column is recorded",
    ticks=dict(enumerate(map(str, WEEK_STOPS))),
    grid=False,
)
Y_AXIS = Axis(-0.18, 1.33, ticks=())


def build_future_panel(scenario: FutureScenario, _evaluation: Evaluation, week: int) -> Panel:
    available_count = count_available_features(week)
    is_future, cutoff_x = available_count <= FEATURE_X, available_count - 0.5
    tags = np.where(is_future, "leaky", "honest fresh")
    auc_labels = [f"AUC {number(auc, 2)}" for auc in scenario.feature_aucs]
    style: dict[str, Any] = {
        "role": np.where(is_future, "bad", "ink"),
        "tags": tags,
        "dodge": False,
    }
    future_label = "not known yet" if is_future.any() else ""
    marks: list[Mark | Handle] = [
        Rects(FEATURE_X - 0.44, FEATURE_X + 0.44, -0.05, 1.05, role="noise", alpha=0.12, radius=6),
        Rects(cutoff_x, EDGE, -EDGE, EDGE, role="bad", alpha=0.07),
        *_build_strip_plots(scenario.dataset, is_future, tags),
        Labels(FEATURE_X, 1.05, FEATURE_LABELS, dy=1.7, bold=True, size=0.78, **style),
        Labels(FEATURE_X, 1.05, auc_labels, dy=0.65, size=0.76, **style),
        Labels(-EDGE, -0.115, "● stays", anchor="start", role="negative"),
        Labels(-EDGE, -0.115, "▲ at risk", anchor="start", dx=4, role="positive"),
        Labels(EDGE, -0.115, future_label, anchor="end", dx=-0.4, role="bad", bold=True),
        Handle(
            "week",
            "Week of the prediction",
            WEEK_STOPS,
            f"predict in week {week}",
            x=cutoff_x,
            at_x=FEATURE_X + 0.5,
        ),
    ]
    feature_summaries = ", ".join(map(" ".join, zip(FEATURE_LABELS, auc_labels, strict=True)))
    alt = (
        f"Six columns in the order they are recorded, each with its AUC alone: {feature_summaries}."
        f" The last {is_future.sum()} are not known in week {week}."
    )
    title = "The strongest columns are recorded last"
    return build_mechanism_panel(X_AXIS, Y_AXIS, marks, title, alt)


def _build_strip_plots(dataset: LeakageDataset, is_future: Array, tags: Array) -> list[Mark]:
    """Plot the first rows of each class, with every feature min-max scaled."""
    rows = [np.flatnonzero(dataset.y == label)[:ROWS_PER_CLASS] for label in (0, 1)]
    X = dataset.X[np.concatenate(rows)]
    negatives, positives = np.split((X - X.min(axis=0)) / np.ptp(X, axis=0), 2)
    return [
        Points(
            (np.linspace(*offset_range, ROWS_PER_CLASS)[:, None] + FEATURE_X).ravel(),
            values.ravel(),
            size=4,
            role=role,
            shape=shape,
            hollow=np.tile(is_future, ROWS_PER_CLASS),
            tags=np.tile(tags, ROWS_PER_CLASS),
            fit=(0.13, 1),
        )
        for values, offset_range, role, shape in [
            (negatives, (-0.36, -0.06), "negative", "circle"),
            (positives, (0.06, 0.36), "positive", "triangle"),
        ]
    ]
