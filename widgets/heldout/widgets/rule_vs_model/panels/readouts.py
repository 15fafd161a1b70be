"""The accuracy chart, the predictions for the new household and the model's description."""

from collections.abc import Mapping

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Hotspot,
    Labels,
    Mark,
    Notes,
    Panel,
    Points,
    Rects,
    Segments,
    Term,
    Tile,
    Tiles,
    count,
    percent,
)
from ....stats.small_models import BinaryClassifier
from ....validation import Array
from ..model import MODEL_NAMES, TrainTestAccuracy, WrittenRule
from ..text import (
    PREDICTOR_LABELS,
    describe_model,
    explain_model_prediction,
    explain_rule_prediction,
    format_label,
    format_prediction,
)

ACCURACY_AXIS = Axis(0.3, 1.01, ticks=np.arange(4, 11) / 10, form=percent)
PREDICTOR_AXIS = Axis(
    len(PREDICTOR_LABELS) - 0.5, -1.3, ticks=dict(enumerate(PREDICTOR_LABELS.values())), grid=False
)


def build_accuracy_panel(accuracies: Mapping[str, TrainTestAccuracy], selected_model: str) -> Panel:
    """Plot each predictor's training and test accuracy. A click on a model's row selects it."""
    rows, selected_row = np.arange(len(accuracies)), list(accuracies).index(selected_model)
    values = np.array(
        [
            (accuracy.train.value, accuracy.test.value, *accuracy.test.interval)
            for accuracy in accuracies.values()
        ]
    )
    train, test, low, high = np.maximum(values, ACCURACY_AXIS.low).T
    test_labels = [percent(value) for value in values[:, 1]]
    marks: list[Mark | Hotspot] = [
        Rects(
            -EDGE, EDGE, selected_row - 0.5, selected_row + 0.5, role="model", alpha=0.1, radius=4
        ),
        Segments(test[0], -0.5, test[0], PREDICTOR_AXIS.low, role="baseline", dash=True),
        Segments(train, rows, test, rows, role="noise", width=1),
        Segments(low, rows, high, rows, role="test", width=6, alpha=0.3),
        Points(train, rows, role="train", shape="diamond", hollow=True, size=5),
        Points(test, rows, role="test", size=5),
        Labels(-EDGE, -0.95, "◇ training", anchor="start", role="train"),
        Labels(EDGE, -0.95, "● fresh", anchor="start", dx=0.4, role="test", bold=True),
        Labels(
            EDGE, rows, test_labels, anchor="start", dx=1.3, role="test", bold=True, dodge=False
        ),
        *(
            Hotspot("model", label, -EDGE, EDGE, row - 0.5, row + 0.5, {"model": name})
            for row, (name, label) in enumerate(PREDICTOR_LABELS.items())
            if name in MODEL_NAMES
        ),
    ]
    alt = " ".join(
        f"{PREDICTOR_LABELS[name]}: {percent(accuracy.train.value)} in training, "
        f"{percent(accuracy.test.value)} fresh."
        for name, accuracy in accuracies.items()
    )
    return Panel(
        "scores",
        ACCURACY_AXIS,
        PREDICTOR_AXIS,
        marks,
        title="Share of households that each rule gets right",
        alt=alt,
        height=11.5,
        right=4,
        min_width=22,
    )


def build_case_tiles(rule: WrittenRule, model: BinaryClassifier, X_case: Array) -> Tiles:
    """Show the written rule's and the model's predictions for the new household."""
    minutes, visits = X_case[0]
    tiles = [
        Tile(
            "Your rule says",
            format_label(rule.predict(X_case)[0]),
            explain_rule_prediction(rule, X_case),
        ),
        Tile(
            "The model says",
            format_prediction(model, X_case),
            explain_model_prediction(model, X_case),
            role="model",
        ),
    ]
    title = f"A new household: {count(minutes, 'minute')} away, {count(visits, 'earlier visit')}"
    return Tiles("case", tiles, title=title, min_width=19)


def build_model_notes(model: BinaryClassifier) -> Notes:
    """Contrast the model's hyperparameters with its fitted parameters."""
    hyperparameters, parameters = describe_model(model)
    lines: list[list[str | Term]] = [
        [Term("People chose: "), f"two features and {hyperparameters}"],
        [Term("Training found: ", "model"), parameters],
    ]
    return Notes("recipe", lines, min_width=19)
