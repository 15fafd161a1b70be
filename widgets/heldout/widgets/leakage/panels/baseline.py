"""The look-ahead baseline: the busiest day's forecast, with and without that day in the mean."""

from dataclasses import replace

import numpy as np

from ....scene import Axis, Handle, Labels, Mark, Panel, Points, Rects, Segments, count
from ....validation import Array
from ..model.scenario import Evaluation
from ..model.temporal import WARM_UP_DAYS, BaselineScenario, compute_rolling_forecasts
from .mechanism import build_mechanism_panel, get_procedure_style

DAYS_STOPS = list(range(1, WARM_UP_DAYS + 1))
X_AXIS = Axis(
    -WARM_UP_DAYS - 0.7,
    1.3,
    "Days before",
    ticks={-lag: str(lag or "today") for lag in range(0, WARM_UP_DAYS + 1, 2)},
    grid=False,
)


def build_baseline_panel(scenario: BaselineScenario, _evaluation: Evaluation, days: int) -> Panel:
    busiest_day = WARM_UP_DAYS + scenario.dataset.y[WARM_UP_DAYS:].argmax()
    totals = scenario.dataset.y[busiest_day - WARM_UP_DAYS : busiest_day + 1]
    target, window_start_x = float(totals[-1]), -days - 0.5
    leaky_forecasts, honest_forecasts = compute_rolling_forecasts(totals, days)
    marks: list[Mark | Handle] = [*_build_daily_bars(totals, days)]
    alt = f"Today {count(target)} parcels arrive."
    for procedure, forecast, preposition, x, shape, dy in [
        ("leaky", float(leaky_forecasts[-1]), "with", 0.7, "circle", 1.6),
        ("honest", float(honest_forecasts[-1]), "without", 1.1, "diamond", -0.4),
    ]:
        style = get_procedure_style(procedure)
        label_style = {"anchor": "start", "dx": 0.7, **style}
        forecast_text = f"{preposition} today: {round(forecast, 2):g}"
        error_text = f"off by {round(abs(target - forecast), 2):g}"
        marks += [
            Segments(window_start_x, forecast, x, forecast, width=3, **style),
            Segments(x, forecast, x, target, dash=True, **style),
            Points(x, forecast, size=5, shape=shape, **style),
            Labels(1.1, forecast, forecast_text, dy=dy, bold=True, **label_style),
            Labels(1.1, forecast, error_text, dy=dy - 1.2, **label_style),
        ]
        alt += f" The mean {forecast_text}, {error_text}."
    handle = Handle(
        "days",
        "Earlier days in the mean",
        DAYS_STOPS,
        f"mean of {count(days, 'earlier day')}",
        x=window_start_x,
        at_x=-np.array(DAYS_STOPS) - 0.5,
    )
    y_axis = Axis(0, 1.15 * totals.max(), "Parcels")
    title = "Averaging today in pulls the forecast towards the answer"
    return replace(build_mechanism_panel(X_AXIS, y_axis, [*marks, handle], title, alt), right=9)


def _build_daily_bars(totals: Array, days: int) -> list[Mark]:
    """Draw ``totals``, emphasising the last one and the ``days`` before it."""
    x, target = np.arange(-WARM_UP_DAYS, 1), float(totals[-1])
    is_in_window = x >= -days
    roles = np.where(x == 0, "validation", np.where(is_in_window, "train", "noise"))
    alphas = np.where(is_in_window, 0.55, 0.3)
    label = f"the answer: {count(target)}"
    return [
        Rects(x - 0.36, x + 0.36, 0, totals, role=roles, alpha=alphas, radius=3),
        Segments(0, target, 1.3, target, role="validation"),
        Labels(0, target, label, anchor="start", dy=0.8, role="validation", bold=True),
    ]
