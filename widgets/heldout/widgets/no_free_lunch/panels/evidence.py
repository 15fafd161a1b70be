"""The panels with the labels and predictions, and with each learner's accuracy distribution."""

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Handle,
    Hotspot,
    InteractiveMark,
    Labels,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    count,
    percent,
    rule,
)
from ..data import FUNCTIONS, INPUTS
from ..model import LEARNERS, NoFreeLunchResult, count_functions_by_score

N_INPUTS = len(INPUTS)
INPUT_NAMES = ["".join(map(str, bits)) for bits in INPUTS]
LABEL_ROLES = np.array(["negative", "positive"])

_INPUT_AXIS = Axis(0, N_INPUTS, ticks=())
_ROW_AXIS = Axis(
    7.6,
    -0.5,
    ticks={0: "input abc", 1.25: "label", 2.65: "functions saying 1"}
    | {4 + i: name for i, name in enumerate(LEARNERS)},
    grid=False,
)
_LEARNER_AXIS = Axis(len(LEARNERS) - 0.4, -0.6, ticks=dict(enumerate(LEARNERS)))
_ACCURACY_AXIS = Axis(
    -0.06, 1.06, "Accuracy on the unseen inputs", ticks=np.arange(5) / 4, form=percent, grid=False
)


def build_labels_panel(result: NoFreeLunchResult, hidden_rule: int) -> Panel:
    """Show each input's label, the number of functions that output 1, and the predictions."""
    n_known, x = len(result.known), np.arange(N_INPUTS) + 0.5
    known_x, unseen_x = x[:n_known], x[n_known:]
    marks: list[Mark | InteractiveMark] = [
        Rects(n_known, EDGE, -EDGE, EDGE, role="ink", alpha=0.05),
        Labels(x, 0, INPUT_NAMES, size=0.8, bold=True, dodge=False),
        Rects(known_x - 0.4, known_x + 0.4, 0.65, 1.85, role=LABEL_ROLES[result.known], radius=5),
        Labels(
            known_x,
            1.25,
            result.known.astype(str),
            role="surface",
            size=1.2,
            bold=True,
            dodge=False,
        ),
        Rects(unseen_x - 0.4, unseen_x + 0.4, 0.65, 1.85, role="noise", hollow=True, radius=5),
        Labels(unseen_x, 1.25, "?", role="muted", size=1.2, bold=True, dodge=False),
    ]
    if result.n_possible:
        positive_counts = FUNCTIONS[result.possible].sum(axis=0)
        boundary_x = x - 0.4 + 0.8 * positive_counts / result.n_possible
        marks += [
            Rects(x - 0.4, boundary_x, 2.95, 3.2, role="positive", tags="possible"),
            Rects(boundary_x, x + 0.4, 2.95, 3.2, role="negative", tags="possible"),
            Labels(
                x, 2.5, positive_counts.astype(str), role="positive", tags="possible", dodge=False
            ),
        ]
    row, column = np.indices(result.guesses.shape).reshape(2, -1)
    predictions, cell_x, cell_y = result.guesses.ravel(), unseen_x[column], 4 + row
    marks += [
        Rects(
            cell_x - 0.4,
            cell_x + 0.4,
            cell_y - 0.42,
            cell_y + 0.42,
            role=LABEL_ROLES[predictions],
            alpha=0.16,
            radius=4,
        ),
        Labels(
            cell_x,
            cell_y,
            predictions.astype(str),
            role=LABEL_ROLES[predictions],
            bold=True,
            dodge=False,
        ),
    ]
    if n_known >= 3:
        marks.append(Labels(n_known, 5.5, "guesses →", anchor="end", dx=-0.7, role="muted"))
    text = f"{n_known} known"
    marks.append(Handle("n_known", "Labels revealed", range(N_INPUTS + 1), text, x=n_known))
    marks += [
        Hotspot(
            "rule",
            f"Flip the label of {INPUT_NAMES[i]}",
            i + 0.1,
            i + 0.8,
            0.65,
            1.85,
            {"rule": hidden_rule ^ (1 << (N_INPUTS - 1 - i))},
        )
        for i in range(n_known)
    ]
    description = ", ".join(
        f"{name} is {label}" for name, label in zip(INPUT_NAMES, result.known, strict=False)
    )
    alt = f"Known labels: {description or 'none'}. {count(N_INPUTS - n_known, 'input')} unseen."
    return Panel("labels", _INPUT_AXIS, _ROW_AXIS, marks, alt=alt, height=17.5, min_width=24)


def build_learners_panel(result: NoFreeLunchResult) -> Panel:
    """Show a row per learner: the distribution of its accuracy over the functions, and the mean."""
    marks: list[Mark] = [rule(x=0.5, role="baseline", dash=True)]
    n_unseen = N_INPUTS - len(result.known)
    if not n_unseen or not result.n_possible:
        alt = "Accuracy is undefined: " + (
            "no function is left" if n_unseen else "nothing is unseen"
        )
        marks = [Labels(0.5, 1.5, alt, role="muted")]
    else:
        histogram = count_functions_by_score(result)
        row, n_correct = np.nonzero(histogram)
        rows, size = (
            np.arange(len(histogram)),
            6 + 7 * np.sqrt(histogram[row, n_correct] / histogram.max()),
        )
        means = [percent(accuracy) for accuracy in result.accuracy]
        marks += [
            Segments(
                result.accuracy, rows - 0.48, result.accuracy, rows + 0.48, width=4, tags="mean"
            ),
            Points(
                n_correct / n_unseen,
                row,
                size=size.round(1),
                fit=(1.1 / n_unseen, 1),
                role="model",
                tags="possible",
            ),
            Labels(
                n_correct / n_unseen,
                row,
                histogram[row, n_correct].astype(str),
                role="surface",
                size=0.75,
                bold=True,
                dodge=False,
            ),
            Labels(EDGE, rows, means, anchor="start", dx=0.2, size=1.05, bold=True, tags="mean"),
            Labels(EDGE, EDGE, "mean", anchor="start", dx=0.2, dy=0.2, size=0.8, role="muted"),
        ]
        scores = ", ".join(
            f"{name} {mean}" for name, mean in zip(result.learners, means, strict=True)
        )
        alt = f"Mean accuracy on the unseen inputs: {scores}."
    title = "How many of those functions give a learner each score"
    return Panel(
        "learners",
        _ACCURACY_AXIS,
        _LEARNER_AXIS,
        marks,
        title=title,
        alt=alt,
        height=13.5,
        right=3,
        min_width=24,
    )
