"""The difference's interval against the number of test rows, with a handle on that number."""

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Line, Mark, Panel, Segments, band, rule
from ..model import (
    ComparisonState,
    compute_result,
    get_predictions,
    project_interval,
    project_size_curve,
    simulate_size_curve,
)
from ..text import NumberFormat, format_row_count
from .intervals import SIMULATED_DIFFERENCE_RANGE, build_difference_axis

HEIGHT = 15


def build_size_panel(state: ComparisonState) -> Panel | None:
    """Plot the difference's interval against the test size; None if the interval is undefined."""
    data, result = get_predictions(state), compute_result(state)
    if result.interval_reason:
        return None
    number_format, size = NumberFormat.from_result(result), state.test_size
    curve = simulate_size_curve(state) if data.is_simulated else project_size_curve(state)
    low, high = project_interval(result, size / data.row_count)
    values = [curve.lows.min(), curve.highs.max()]
    marks: list[Mark | Handle] = [
        band(curve.sizes, curve.lows, curve.highs, role="model", alpha=0.16),
        rule(y=0, role="muted"),
        Line(curve.sizes, curve.differences, role="model", width=1.75),
    ]
    if data.is_simulated:
        title = "The difference, as the test set grows"
        values += SIMULATED_DIFFERENCE_RANGE
        marks += [
            rule(y=result.true_difference, role="truth", dash=True),
            Labels(EDGE, result.true_difference, "true", anchor="end", dy=1.1),
        ]
    else:
        title = f"Projected interval: {number_format.format_bounds((low, high))}"
    y_axis = build_difference_axis(values, "", number_format)
    low, high = np.clip([low, high], y_axis.low, y_axis.high)
    size_text = format_row_count(data, size)
    marks += [
        Segments(size, low, size, high, role="model", width=6),
        Handle("test_size", "Test size", curve.sizes, size_text, x=size),
    ]
    x_limits = min(curve.sizes[0], size) / 1.1, max(curve.sizes[-1], size) * 1.1
    # The default ticks, at 1, 2 and 5 times each power of ten, collide when they are long.
    ticks = None if x_limits[1] < 10_000 else 10.0 ** np.arange(13)
    x_axis = Axis(*x_limits, "Test size", ticks=ticks, log=True)
    return Panel(
        "size",
        x_axis,
        y_axis,
        marks,
        title=title,
        alt=f"{title}. The test size is {size_text}.",
        height=HEIGHT,
        weight=1.5,
        min_width=19,
    )
