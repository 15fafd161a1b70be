"""The panel with a row for each case, which shows its error under the current prediction."""

from typing import Any

import numpy as np

from ....explorer import cached
from ....rounding import list_round_values
from ....scene import EDGE, Handle, Labels, Mark, Panel, Points, Segments, number, percent, rule
from ..model import LossState, get_loss_curve, get_scorer
from ..model.curve import MAX_STOPS
from ..model.scores import LossResult
from ..text import describe_sides, format_prediction, format_rule, get_minimizer_name
from .layout import get_case_layout


def build_cases_panel(state: LossState, result: LossResult) -> Panel:
    source, layout, prediction = state.source, get_case_layout(state), state.prediction
    axis, targets, ranks = layout.prediction_axis, layout.targets, layout.ranks
    style: dict[str, Any] = {
        "role": np.where(targets > prediction, "positive", "negative"),
        "tags": "past",
    }
    negative_text, positive_text = describe_sides(state)
    marks: list[Mark | Handle] = [
        *get_statistic_marks(state),
        Segments(
            prediction, ranks, targets, ranks, width=layout.point_size / 2, alpha=0.55, **style
        ),
        Points(targets, ranks, size=layout.point_size, **style),
        Labels(EDGE, -EDGE, negative_text, anchor="end", dy=0.8, role="negative", bold=True),
        Labels(EDGE, -EDGE, positive_text, anchor="end", dy=2.1, role="positive", bold=True),
        Handle(
            "prediction",
            "Prediction",
            get_loss_curve(state).stops,
            format_rule(state),
            x=min(max(prediction, axis.low), axis.high),
        ),
    ]
    if state.offers("outlier") and not source.is_binary:
        marks += [*build_outlier_labels(state, result), get_outlier_handle(state)]
    alt = (
        f"Each {source.names.case} and its distance from the prediction. "
        f"{negative_text}. {positive_text}."
    )
    return Panel("cases", axis, layout.rank_axis, marks, alt=alt, height=24)


@cached(keep=2)
def get_statistic_marks(state: LossState) -> list[Mark]:
    """Mark the mean, median or quantile, and emphasize the one that minimizes the loss."""
    scorer = get_scorer(state)
    if state.source.is_binary:
        statistics = {"base rate": scorer.mean}
    elif state.loss == "costs":
        statistics = {"median": scorer.median, "quantile": scorer.best}
    else:
        statistics = {"mean": scorer.mean, "median": scorer.median}
    marks: list[Mark] = []
    for rank, (name, x) in enumerate(sorted(statistics.items(), key=lambda item: item[1])):
        is_minimizer = name == get_minimizer_name(state)
        role = "good" if is_minimizer else "baseline"
        style: dict[str, Any] = {"role": role, "bold": is_minimizer, "dodge": False}
        style |= {"anchor": "start", "dx": 0.3} if rank else {"anchor": "end", "dx": -0.3}
        marks += [
            rule(x=x, role=role, dash=True),
            Labels(x, EDGE, name, dy=-0.7, **style),
            Labels(x, EDGE, format_prediction(state, x), dy=-1.8, **style),
        ]
    return marks


def build_outlier_labels(state: LossState, result: LossResult) -> list[Mark]:
    """Label the outlier with its share of the total loss, and with a hint to drag it."""
    layout, scorer = get_case_layout(state), get_scorer(state)
    x, y = layout.outlier_point
    total_loss = result.average_loss * len(scorer.sorted_targets)
    loss_fraction = float(scorer.loss(x, state.prediction)) / total_loss if total_loss else 0.0
    alignment: dict[str, Any] = {"anchor": "end", "dx": 0.5}
    if layout.prediction_axis.to_unit(x) < 0.65:
        alignment = {"anchor": "start", "dx": -0.5}
    hint = f"drag this {state.source.names.case}"
    return [
        Labels(x, y, f"{percent(loss_fraction)} of all the loss", dy=1.2, bold=True, **alignment),
        Labels(x, y, hint, dy=-1.2, role="muted", hint=True, **alignment),
    ]


@cached(keep=2)
def get_outlier_handle(state: LossState) -> Handle:
    layout, (low, high) = get_case_layout(state), get_loss_curve(state).target_limits
    (x, y), origin = layout.outlier_point, layout.outlier_origin
    stops = list_round_values(low - origin, high - origin, MAX_STOPS)
    return Handle(
        "outlier",
        f"Drag this {state.source.names.case}",
        stops,
        number(x),
        x=x,
        y=y,
        at_x=origin + np.array(stops),
        role="positive",
    )
