"""The reliability diagram, and the curves of the fitted calibrators."""

from collections.abc import Sequence

import numpy as np

from ....scene import (
    Axis,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    number,
    percent,
)
from ..data import scale_log_odds
from ..model import CONFIDENCE_STOPS, CalibrationState, evaluate_original, get_forecasts
from ..model.bins import ReliabilityBins
from ..model.repair import Calibrator
from ..text import PROBABILITY_AXIS_LABEL, format_confidence

#: The height, in em, of the reliability diagram and the cases panel.
DIAGRAM_HEIGHT = 27
#: The y coordinates (true probabilities) of the population curve's handle, label and vertices.
HANDLE_Y, LABEL_Y = 0.7, 0.3
CURVE_Y = np.linspace(0.001, 0.999, 120)
HANDLE_STOP_X = np.array([scale_log_odds(np.array(HANDLE_Y), stop) for stop in CONFIDENCE_STOPS])

TICKS = [0, 0.25, 0.5, 0.75, 1]
PREDICTED_AXIS = Axis(-0.03, 1.03, PROBABILITY_AXIS_LABEL, ticks=TICKS)
OBSERVED_AXIS = Axis(-0.03, 1.03, "How often it happens", ticks=TICKS, form=percent)
DIAGONAL = Line([0, 1], [0, 1], role="baseline", dash=True, width=1.5)
CORNER_LABELS = [
    Labels(0, 1, "says too little", anchor="start", dx=0.4, dy=-0.9, role="muted", dodge=False),
    Labels(1, 0, "says too much", anchor="end", dx=-0.4, dy=0.9, role="muted", dodge=False),
]


def build_reliability_panel(
    state: CalibrationState, bins: ReliabilityBins, selected_index: int, is_repaired: bool
) -> Panel:
    """Plot each bin's observed rate against its mean probability. A dot's size shows its weight."""
    x, y = bins.prob_pred, bins.prob_true
    tags = [f"bin{index}" for index in range(len(x))]
    sizes = (3.5 + 7.5 * np.sqrt(bins.weight / bins.weight.max())).round(1)
    selected_range = bins.low[selected_index], bins.high[selected_index]
    marks: list[Mark | Handle] = [
        Rects(*selected_range, 0, 1, role="ink", alpha=0.06, radius=6),
        DIAGONAL,
        *CORNER_LABELS,
    ]
    if is_repaired:
        original = evaluate_original(state)
        marks.append(Points(original.prob_pred, original.prob_true, role="baseline", hollow=True))
    # A bin without an interval gets an error bar of zero length.
    low, high = np.fmin(bins.prob_true_low, y), np.fmax(bins.prob_true_high, y)
    marks += [
        Segments(x, low, x, high, role="model", alpha=0.25, width=4, tags=tags),
        Segments(x, y, x, x, role="bad", width=1.5, tags=[f"{tag} gap" for tag in tags]),
        Points(x, y, size=sizes, role="model", tags=tags),
    ]
    if get_forecasts(state).is_simulated:
        marks += _build_population_curve(state.confidence, is_repaired)
        if state.offers("confidence"):
            marks += _build_confidence_handle(state.confidence)
    descriptions = [
        f"{percent(observed)} at {number(predicted, 2)}"
        for predicted, observed in zip(x, y, strict=True)
    ]
    return Panel(
        "reliability",
        PREDICTED_AXIS,
        OBSERVED_AXIS,
        marks,
        title="After repair (○ before)" if is_repaired else "Reliability: the diagonal is perfect",
        alt=f"Observed rate against probability: {', '.join(descriptions)}",
        height=DIAGRAM_HEIGHT,
        min_width=19,
    )


def _build_population_curve(confidence: float, is_repaired: bool) -> list[Mark]:
    """Return the simulated model's exact reliability curve, before recalibration."""
    label = "long run, unrepaired" if is_repaired else "long run"
    label_x = float(scale_log_odds(np.array(LABEL_Y), confidence))
    return [
        Line(scale_log_odds(CURVE_Y, confidence), CURVE_Y, role="truth", width=1.5, alpha=0.5),
        Segments(label_x, LABEL_Y, label_x + 0.12, 0.1, role="muted", width=0.75),
        Labels(label_x + 0.12, 0.1, label, anchor="start", dx=0.2, dy=-0.3, role="muted"),
    ]


def _build_confidence_handle(confidence: float) -> list[Mark | Handle]:
    x = float(scale_log_odds(np.array(HANDLE_Y), confidence))
    return [
        Labels(x, HANDLE_Y, "bend", dy=-1.4, bold=True),
        Handle(
            "confidence",
            "Model's confidence",
            CONFIDENCE_STOPS,
            format_confidence(confidence),
            x=x,
            y=HANDLE_Y,
            at_x=HANDLE_STOP_X,
            at_y=np.full(len(CONFIDENCE_STOPS), HANDLE_Y),
        ),
    ]


def build_repair_panel(method: str, calibrators: Sequence[Calibrator]) -> Panel:
    """Plot each calibrator's output against its input."""
    x = np.linspace(0, 1, 201)
    lines = [Line(x, calibrator(x), role="validation", width=2) for calibrator in calibrators]
    return Panel(
        "repair",
        Axis(0, 1, ticks={0: "0", 0.5: "says 0.5", 1: "1"}),
        Axis(0, 1, ticks=[0, 0.5, 1]),
        [DIAGONAL, *lines],
        title=f"{method.capitalize()} repair",
        alt=f"The {method} map from what the model says to the repaired probability.",
        height=8.4,
        weight=1,
        min_width=10,
    )
