"""The score tiles, and the plot of each score against the simulated model's confidence."""

import math
from functools import partial

from ....scene import EDGE, Axis, Handle, Labels, Line, Panel, Tile, Tiles, count, number, percent
from ...sampling_design import format_interval
from ..model import CONFIDENCE_STOPS, CalibrationResult, CalibrationState, compute_confidence_sweep

CONFIDENCE_AXIS = Axis(
    CONFIDENCE_STOPS[0],
    CONFIDENCE_STOPS[-1],
    ticks={0.35: "too timid", 1: "calibrated", 3: "too sure"},
    log=True,
    grid=False,
)


def build_score_tiles(result: CalibrationResult) -> Tiles:
    """Return a tile for each score, with its confidence interval and baseline."""
    format_score = partial(number, decimals=3 if result.baseline_brier >= 0.01 else None)
    error_detail = f"the mean gap\nby chance: {format_score(result.chance_error)}"
    brier_detail, log_loss_detail = (
        f"{format_interval(interval, format_score)}\nbaseline: {format_score(baseline)}"
        for interval, baseline in [
            (result.brier_interval, result.baseline_brier),
            (result.log_loss_interval, result.baseline_log_loss),
        ]
    )
    if result.certain_errors:
        log_loss_detail += f"\ncapped in {count(result.certain_errors, 'row')}"
    roc_auc_detail = "it needs both classes"
    if not math.isnan(result.roc_auc):
        interval_text = format_interval(result.roc_auc_interval, partial(number, decimals=2))
        roc_auc_detail = f"{interval_text}\nguessing: 0.50"
    tiles = [
        Tile(
            "Calibration error", format_score(result.calibration_error), error_detail, lights="gap"
        ),
        Tile("Brier score", format_score(result.brier), brier_detail),
        Tile("Log loss", format_score(result.log_loss), log_loss_detail),
        Tile("ROC AUC", number(result.roc_auc, 3), roc_auc_detail),
    ]
    return Tiles("scores", tiles, weight=3.6, min_width=37)


def build_sweep_panel(state: CalibrationState) -> Panel:
    """Plot the relative change in each score before recalibration, against ``confidence``."""
    changes, confidence = compute_confidence_sweep(state), state.confidence
    names, roles = ["ROC AUC", "Brier", "Log loss"], ["ink", "model", "bad"]
    top_tick = max(round(changes.max(), 1), 0.4)
    ticks = {0: "0", top_tick: f"+{percent(top_tick)}"}
    handle_text = f"confidence ×{number(confidence)}"
    return Panel(
        "sweep",
        CONFIDENCE_AXIS,
        Axis.spanning([changes.min(), changes.max(), 1.2 * top_tick], pad=0.1, ticks=ticks),
        [
            Line(CONFIDENCE_STOPS, changes, role=roles),
            Labels(EDGE, changes[:, -1], names, anchor="start", dx=0.5, role=roles, bold=True),
            Handle("confidence", "Model's confidence", CONFIDENCE_STOPS, handle_text, x=confidence),
        ],
        title="How much worse than when calibrated",
        alt="As confidence changes, Brier score and log loss move, and ROC AUC stays the same.",
        height=10,
        right=5,
        weight=2.5,
    )
