"""The slope chart of the scores and the code listings, which every leak shows."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ....scene import (
    EDGE,
    Axis,
    Code,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Segments,
    Term,
    number,
    percent,
    rule,
)
from ..model.scenario import LeakageResult
from ..text import PROCEDURE_ROLES

type Formatter = Callable[[float], str]

#: Accuracy and AUC have fixed limits, so that the sizes of different leaks can be compared.
METRIC_AXES = {
    "accuracy": Axis(0.28, 1.02, "Accuracy", ticks=[0.4, 0.6, 0.8, 1], form=percent),
    "ROC AUC": Axis(0.28, 1.02, "ROC AUC", ticks=[0.4, 0.6, 0.8, 1]),
    "mean absolute error": Axis(26, 0, "Mean error in parcels (higher up is better)"),
}
METRIC_FORMATTERS: dict[str, Formatter] = {
    "accuracy": percent,
    "ROC AUC": lambda auc: number(auc, 2),
    "mean absolute error": lambda mae: number(mae, 1),
}
VALIDATION_X, NEW_DATA_X = 0, 1
#: The tick labels are offset outwards, so that both fit in a narrow panel.
STAGE_AXIS = Axis(-1.4, 2.0, ticks={-0.15: "Promised", 1.2: "Fresh cases"}, grid=False)


def build_scores_panel(result: LeakageResult, reference_label: str) -> Panel:
    """Connect each procedure's validation score to its score on new data."""
    score_axis, format_score = METRIC_AXES[result.metric], METRIC_FORMATTERS[result.metric]
    marks: list[Mark] = [rule(y=result.reference, role="baseline", dash=True)]
    alt = ""
    for procedure, new_data_field, x_offset, shape in [
        ("leaky", "fresh", -0.04, "circle"),
        ("honest", "honest_fresh", 0.04, "diamond"),
    ]:
        estimates = [result.get_estimate(procedure), result.get_estimate(new_data_field)]
        x = [VALIDATION_X + x_offset, NEW_DATA_X + x_offset]
        y = [estimate.value for estimate in estimates]
        low, high = zip(*(estimate.interval for estimate in estimates), strict=True)
        role = PROCEDURE_ROLES[procedure]
        style: dict[str, Any] = {"role": role, "tags": [procedure, f"{procedure} fresh"]}
        marks += [
            Segments(x, low, x, high, width=6, alpha=0.25, **style),
            Line(x, y, width=3, role=role, tags=procedure),
            Points(x, y, size=6, shape=shape, **style),
        ]
        alt += (
            f"The {procedure} test promises {format_score(y[0])}, "
            f"and its model delivers {format_score(y[1])}. "
        )
    reference_text = f"{reference_label} {format_score(result.reference)}"
    is_reference_higher = score_axis.to_unit(result.fresh) < score_axis.to_unit(result.reference)
    dy = 0.8 if is_reference_higher else -0.8
    marks += [
        *_build_score_labels(result, format_score),
        Labels(EDGE, result.reference, reference_text, anchor="end", dy=dy, role="baseline"),
    ]
    return Panel(
        "scores",
        STAGE_AXIS,
        score_axis,
        marks,
        title="Promised and delivered",
        alt=f"{alt}Compare: {reference_text}.",
        height=26,
        min_width=19,
    )


def _build_score_labels(result: LeakageResult, format_score: Formatter) -> list[Labels]:
    """Label both ends of the lines. Two scores with the same text share one label."""

    def merge_equal(leaky: float, honest: float) -> dict[str, float]:
        is_equal = format_score(leaky) == format_score(honest)
        return {"both": leaky} if is_equal else {"leaky": leaky, "honest": honest}

    build_label = partial(Labels, bold=True, size=0.95)
    validation_labels = [
        build_label(
            VALIDATION_X,
            score,
            f"{procedure.capitalize()} {format_score(score)}",
            anchor="end",
            dx=-1,
            role=PROCEDURE_ROLES.get(procedure, "ink"),
            tags="leaky honest" if procedure == "both" else procedure,
        )
        for procedure, score in merge_equal(result.leaky, result.honest).items()
    ]
    new_data_labels = [
        build_label(
            NEW_DATA_X,
            score,
            format_score(score),
            anchor="start",
            dx=1,
            role=PROCEDURE_ROLES.get(procedure, "ink"),
            tags="fresh",
        )
        for procedure, score in merge_equal(result.fresh, result.honest_fresh).items()
    ]
    return validation_labels + new_data_labels


def build_code_listing(procedure: str, title: str, code: str, score: float) -> Code:
    """Show ``code`` with its «delimited» spans highlighted, and ``score`` as a trailing comment."""
    spans = re.split("[«»]", f"{code}  # {score:.2f}")
    parts = [
        Term(span, PROCEDURE_ROLES[procedure], procedure) if index % 2 else span
        for index, span in enumerate(spans)
    ]
    return Code(f"{procedure}_code", parts, title=title, min_width=26)
