"""The panels of a resampling estimate on user data."""

import numpy as np

from ....explorer import cached
from ....scene import (
    EDGE,
    Axis,
    Block,
    Handle,
    Labels,
    Mark,
    Notes,
    Panel,
    Points,
    Segments,
    Tile,
    Tiles,
    band,
    count,
    number,
    rule,
)
from ...sampling_design import format_interval
from ..data import EstimatorData, to_trait_value
from ..model.resampling import ResamplingEstimate
from ..model.state import BiasVarianceState, estimate_errors
from ..text import (
    NEW_DATA_ROLE,
    build_resampling_summary,
    format_estimator_param,
    format_param_value,
)
from .error_chart import ErrorChart, build_ordinal_axis

CURVE_TITLE = "The error on held-out rows: a resampling estimate"
REFITS_TITLE = "Two refits disagree: that is variance"


def build_placeholder_columns() -> tuple[list[Block], list[Block]]:
    """Return empty panels that reserve the layout's height while the refits run."""
    axis, text = Axis(ticks=()), "Refitting at every setting…"
    marks = [Labels(0.5, 0.5, text, role="muted")]
    return (
        [Panel("refits", axis, axis, [], title=REFITS_TITLE, alt=text, height=24)],
        [Panel("curve", axis, axis, marks, title=CURVE_TITLE, alt=text, height=34)],
    )


class ResamplingPanels:
    """Builds the panels of a resampling estimate, reusing the axes across ``flexibility``."""

    def __init__(self, data: EstimatorData, estimate: ResamplingEstimate) -> None:
        self.data, self.estimate = data, estimate
        self.trait_values = list(map(to_trait_value, estimate.errors.flexibility))
        tick_labels = list(map(format_param_value, self.trait_values))
        x_axis = build_ordinal_axis(tick_labels, f"{data.base_param_name}: more flexible →")
        y_axis, self._reference_marks = _build_error_axis_and_references(estimate)
        self._chart = ErrorChart(estimate.errors, x_axis, y_axis, is_simulated=False)

        targets, predictions = estimate.plotted_targets, estimate.plotted_predictions
        if data.classes:
            targets = np.ones(len(targets))  # The ideal probability of the true class.
            label = "Probability given to the true class"
            self._prediction_axis = Axis(-0.04, 1.04, label, ticks=[0, 0.5, 1])
        else:
            values = np.r_[targets, np.quantile(predictions, [0.01, 0.99])]
            self._prediction_axis = Axis.spanning(values, "Target", pad=0.08)
        # The row order is the same at every hyperparameter value.
        order = np.lexsort((predictions.mean(axis=(0, 1)), targets))
        self._targets, self._predictions = targets[order], predictions[..., order]
        self._row_axis = Axis(-0.8, len(order) + 1.2, count(len(order), "held-out row"), ticks=())

    def build_columns(self, index: int) -> tuple[list[Block], list[Block]]:
        """Return the blocks of the left and right columns for the value at ``index``."""
        data, values = self.data, self.trait_values
        text, tick_x = format_estimator_param(data, values[index]), np.arange(len(values))
        handle = Handle("flexibility", data.base_param_name, values, text, x=index, at_x=tick_x)
        curve = self._chart.build_panel("curve", CURVE_TITLE, index, handle, self._reference_marks)
        summary = Notes("gap", [build_resampling_summary(data, self.estimate, index)])
        return [self._build_refits_panel(index)], [curve, self._build_tiles(index), summary]

    def _build_refits_panel(self, index: int) -> Panel:
        """Plot two refits' predictions per held-out row; their distance indicates the variance."""
        targets, y = self._targets, np.arange(len(self._targets))
        first, second = self._predictions[index]
        target_mark: Mark
        if self.data.classes:
            target_mark, target_text = rule(x=1, role=NEW_DATA_ROLE, tags="new bias"), "perfect"
        else:
            target_mark = Points(
                targets, y, size=4.5, shape="diamond", role=NEW_DATA_ROLE, tags="new bias"
            )
            target_text = "◆ actual"
        marks = [
            target_mark,
            Segments(targets, y, (first + second) / 2, y, role="bias", alpha=0.6, tags="bias"),
            Segments(first, y, second, y, role="variance", width=7, alpha=0.3, tags="variance"),
            Points(np.r_[first, second], np.r_[y, y], size=3.8, role="variance", tags="variance"),
            Labels(
                EDGE,
                EDGE,
                target_text,
                anchor="end",
                dx=-1.4,
                dy=-0.4,
                role=NEW_DATA_ROLE,
                bold=True,
            ),
            Labels(
                -EDGE, EDGE, "● two refits", anchor="start", dy=-0.4, role="variance", bold=True
            ),
        ]
        mean_difference = number(np.abs(first - second).mean())
        alt = f"{REFITS_TITLE}. On these rows they differ by {mean_difference} on average."
        x_axis, y_axis = self._prediction_axis, self._row_axis
        return Panel("refits", x_axis, y_axis, marks, title=REFITS_TITLE, alt=alt, height=24)

    def _build_tiles(self, index: int) -> Tiles:
        def build_tile(label: str, value: float, detail: str, role: str, tags: str) -> Tile:
            return Tile(label, number(value), detail, role=role, lights=tags)

        errors, (low, high) = self.estimate.errors, self.estimate.interval[index]
        test_error, variance = errors.new_error[index], errors.variance[index]
        interval_text = format_interval((low, high), number)
        baseline_text = "the class shares" if self.data.classes else "the mean"
        tiles = [
            build_tile(
                "Bias² + noise", errors.bias2_plus_noise[index], "as one term", "bias", "bias"
            ),
            build_tile("+ Variance", variance, "the refits' spread", "variance", "variance"),
            build_tile("= Held out", test_error, interval_text, NEW_DATA_ROLE, "new bias variance"),
            build_tile("Baseline", self.estimate.baseline, baseline_text, "baseline", ""),
        ]
        return Tiles("parts", tiles)


@cached()
def get_resampling_panels(state: BiasVarianceState, data: EstimatorData) -> ResamplingPanels:
    return ResamplingPanels(data, estimate_errors(state, data))


def _build_error_axis_and_references(estimate: ResamplingEstimate) -> tuple[Axis, list[Mark]]:
    """Return the y-axis, and the marks of the confidence band and the baseline.

    The axis excludes extreme errors and a distant baseline, which would compress the curve.
    """
    errors, baseline, (low, high) = estimate.errors, estimate.baseline, estimate.interval.T
    marks: list[Mark] = []
    if np.isfinite(estimate.interval).all():
        x = np.arange(len(low))
        marks.append(band(x, low, high, role=NEW_DATA_ROLE, alpha=0.16, tags="new"))
    max_value = np.fmax(high, errors.new_error).max()
    if baseline <= 2 * max_value:
        max_value = max(max_value, baseline)
        marks += [
            rule(y=baseline, role="baseline", dash=True),
            Labels(EDGE, baseline, "baseline", anchor="start", dx=0.7, role="baseline"),
        ]
    typical_error = max(baseline, errors.new_error.min(), errors.train_error.min())
    y_max = 1.15 * min(max_value, 2.5 * typical_error or np.inf)
    return Axis(0, y_max if y_max > 1e-200 else 1), marks
