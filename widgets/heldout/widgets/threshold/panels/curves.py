"""The precision-recall and ROC curves, each with a handle that moves the threshold along it."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....explorer import cached
from ....scene import Axis, Handle, Labels, Line, Mark, Panel, band, number, percent, rule
from ....stats.threshold import ThresholdResult
from ....validation import Array
from ...sampling_design import format_interval
from ..model import ThresholdState, compute_rate_curves, get_cases, list_curve_thresholds

RECALL_AXIS = Axis(0, 1, "Recall", ticks=[0, 0.5, 1], form=percent)
PRECISION_AXIS = Axis(0, 1, "Precision", ticks=[0, 0.5, 1], form=percent)
FALSE_POSITIVE_RATE_AXIS = Axis(0, 1, "False-positive rate", ticks=[0, 0.5, 1], form=percent)


@dataclass(frozen=True)
class Curve:
    """The marks of a curve, and the coordinates of the threshold's stops on it."""

    name: str
    marks: list[Mark]
    stops: list[float]
    stop_x: Array
    stop_y: Array

    def build_handle(self, text: str, x: float, y: float) -> Handle:
        label = f"Threshold on the {self.name} curve"
        return Handle(
            "threshold", label, self.stops, text, x=x, y=y, at_x=self.stop_x, at_y=self.stop_y
        )


@cached()
def compute_curves(state: ThresholdState) -> dict[str, Curve]:
    """Return the precision-recall and ROC curves, keyed by panel name."""
    cases = get_cases(state)
    rates = compute_rate_curves(cases.ranking, list_curve_thresholds(cases))
    stops = cases.scale.stops
    stop_rates = compute_rate_curves(cases.ranking, np.array(stops))
    # Precision is undefined where no row is flagged; those stops lie at the start of the curve.
    is_defined = ~np.isnan(rates.precision)
    step_x = np.append(0, rates.recall[is_defined]).repeat(2)[1:-1]
    step_y = rates.precision[is_defined].repeat(2)
    stop_precision = np.nan_to_num(stop_rates.precision, nan=step_y[0])
    return {
        "precision_recall": Curve(
            "precision-recall",
            _build_curve_marks(step_x, step_y),
            stops,
            stop_rates.recall,
            stop_precision,
        ),
        "roc": Curve(
            "ROC",
            _build_curve_marks(rates.false_positive_rate, rates.recall),
            stops,
            stop_rates.false_positive_rate,
            stop_rates.recall,
        ),
    }


def _build_curve_marks(x: Array, y: Array) -> list[Mark]:
    return [band(x, 0, y, role="model", alpha=0.09), Line(x, y, role="model")]


def build_precision_recall_panel(
    state: ThresholdState, result: ThresholdResult, threshold_text: str
) -> Panel:
    recall, precision, prevalence = result.recall, result.precision, result.prevalence
    title = f"Average precision {number(result.average_precision, 2)}"
    marks: list[Mark | Handle]
    if math.isnan(recall):
        marks = [Labels(0.5, 0.5, "There are no positives", role="muted")]
    else:
        curve = compute_curves(state)["precision_recall"]
        handle_y = float(curve.stop_y[-1]) if math.isnan(precision) else precision
        handle_label = "" if state.shows("metrics") else f"precision {percent(precision)}"
        label_dy = -1 if handle_y > 0.2 else 1.1  # Below the curve, unless the x axis is too near.
        marks = [
            *curve.marks,
            rule(y=prevalence, role="baseline", dash=True),
            Labels(
                0,
                prevalence,
                f"guessing: {number(prevalence, 2)}",
                anchor="start",
                dx=0.3,
                dy=0.7 if prevalence < 0.5 else -0.7,
                role="baseline",
            ),
            Labels(recall, handle_y, handle_label, anchor="end", dx=-0.5, dy=label_dy, bold=True),
            curve.build_handle(threshold_text, recall, handle_y),
        ]
    return Panel(
        "precision_recall",
        RECALL_AXIS,
        PRECISION_AXIS,
        marks,
        title=title,
        alt=f"{title}. Now recall is {percent(recall)} and precision {percent(precision)}.",
        height=14,
        min_width=13,
    )


def build_roc_panel(state: ThresholdState, result: ThresholdResult, threshold_text: str) -> Panel:
    title = f"ROC AUC {number(result.roc_auc, 2)}"
    marks: list[Mark | Handle]
    if math.isnan(result.roc_auc):
        marks = [Labels(0.5, 0.5, "It needs both classes", role="muted")]
    else:
        curve = compute_curves(state)["roc"]
        title += f" ({format_interval(result.roc_auc_interval, partial(number, decimals=2))})"
        pairs_text = f"{percent(result.roc_auc)} of pairs are"
        marks = [
            *curve.marks,
            Line([0, 1], [0, 1], role="baseline", dash=True, width=1.5),
            Labels(1, 0, "in the right order", anchor="end", dx=-0.3, dy=0.8, role="model"),
            Labels(1, 0, pairs_text, anchor="end", dx=-0.3, dy=1.9, role="model"),
            Labels(0.5, 0.5, "guessing", anchor="start", dx=0.7, dy=-0.2, role="baseline"),
            curve.build_handle(threshold_text, result.false_positive_rate, result.recall),
        ]
    return Panel(
        "roc",
        FALSE_POSITIVE_RATE_AXIS,
        RECALL_AXIS,
        marks,
        title=title,
        alt=f"{title}. Now recall is {percent(result.recall)} and the false-positive rate "
        f"{percent(result.false_positive_rate)}.",
        height=14,
        min_width=13,
    )
