"""Overlapping windows: two recordings, and the seconds that training and validation share."""

import math

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Rects, percent
from ....validation import Array
from ..data import RECORDING_SECONDS, WINDOW_SECONDS
from ..model.temporal import WindowsEvaluation, WindowsScenario
from ..text import format_overlap
from .mechanism import build_mechanism_panel, build_procedure_heading

OVERLAP_STOPS = [0.0, 0.25, 0.5, 0.6, 0.75, 0.8, 0.9]
#: The x coordinate at which each of the two plotted recordings starts.
X_OFFSETS = np.array([0, RECORDING_SECONDS + 4])
X_AXIS = Axis(
    0,
    2 * RECORDING_SECONDS + 4,
    "Seconds into each of two recordings",
    ticks={int(offset) + second: str(second) for offset in X_OFFSETS for second in (0, 20, 40)},
    grid=False,
)
Y_AXIS = Axis(-0.1, 3.5, ticks=())


def build_windows_panel(
    _scenario: WindowsScenario, evaluation: WindowsEvaluation, _overlap: float
) -> Panel:
    dataset, recordings = evaluation.dataset, _select_recordings(evaluation)
    window_indices = np.arange(len(dataset.window_starts))
    rows = (recordings[:, None] * len(window_indices) + window_indices).ravel()
    windows_x = (X_OFFSETS[:, None] + dataset.window_starts).ravel()
    seconds_x = X_OFFSETS[:, None] + np.arange(RECORDING_SECONDS)
    # Overlapping windows are drawn on different levels.
    level_count = math.ceil(WINDOW_SECONDS / dataset.stride)
    level_height = min(1 / level_count, 0.3)
    signals_y = 3.1 + 0.11 * dataset.signals[recordings, :, 0].clip(-3, 3)
    marks: list[Mark | Handle] = [Line(seconds_x + 0.5, signals_y, role="muted", width=1.5)]
    alt = "Two recordings cut into windows."
    for procedure, top, description in [
        ("leaky", 2.4, "windows shuffled"),
        ("honest", 1.0, "recordings kept whole"),
    ]:
        train, validation = evaluation.folds[procedure][0]
        is_shared = dataset.compute_coverage(train) & dataset.compute_coverage(validation)
        shared_x = seconds_x[is_shared[recordings]]
        shared_percent = percent(dataset.compute_shared_fraction(train, validation))
        windows_y = top - level_height * np.tile(window_indices % level_count, 2)
        is_validation = np.isin(rows, validation)
        heading = f"{description}, {shared_percent} seen before"
        marks += [
            Rects(
                shared_x,
                shared_x + 1,
                top - 1.03,
                top + 0.04,
                role="bad",
                alpha=0.13,
                tags=procedure,
            ),
            Rects(
                windows_x + 0.15,
                windows_x + WINDOW_SECONDS - 0.15,
                windows_y - 0.82 * level_height,
                windows_y,
                role=np.where(is_validation, "validation", "train"),
                alpha=np.where(is_validation, 1, 0.5),
                radius=3,
                tags=procedure,
            ),
            build_procedure_heading(top + 0.17, procedure, heading),
        ]
        alt += (
            f" With {description}, {shared_percent} of the validation seconds are in training "
            "windows too."
        )
    marks += [
        Labels(
            X_OFFSETS + RECORDING_SECONDS / 2,
            -EDGE,
            ["training windows", "validation windows"],
            dy=0.2,
            role=["train", "validation"],
            bold=True,
        ),
        Handle(
            "overlap",
            "Overlap of the windows",
            OVERLAP_STOPS,
            f"{format_overlap(dataset.stride)} overlap",
            x=dataset.stride,
            at_x=WINDOW_SECONDS * (1 - np.array(OVERLAP_STOPS)),
        ),
    ]
    title = "Validation windows hold the very seconds that the model trained on"
    return build_mechanism_panel(X_AXIS, Y_AXIS, marks, title, alt)


def _select_recordings(evaluation: WindowsEvaluation) -> Array:
    """Return a recording from each part of honest fold 0 that has a leaky validation window."""
    _, leaky_validation = evaluation.folds["leaky"][0]
    first_rows = [
        rows[np.isin(rows, leaky_validation).argmax()] for rows in evaluation.folds["honest"][0]
    ]
    return evaluation.dataset.recording_indices[first_rows]
