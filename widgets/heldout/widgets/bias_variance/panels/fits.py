"""The plots of one sample's fitted curve, and of many samples' fitted curves with their mean."""

from collections.abc import Sequence

from ....scene import (
    EDGE,
    Axis,
    Changes,
    Grips,
    Hotspot,
    InteractiveMark,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    band,
)
from ....stats.bias_variance import BiasVarianceResult, Simulation
from ....validation import Array
from ..model.simulation import N_PLOTTED_FITS, MeanFits, SampledFits, SampleFit
from ..model.state import BiasVarianceState
from ..text import NEW_DATA_ROLE, format_error

#: The vertical offsets, in em, of the two captions in the top right corner.
FIRST_CAPTION_DY, SECOND_CAPTION_DY = -0.7, -1.85


def build_sample_panel(
    state: BiasVarianceState,
    fits: SampledFits,
    sample: SampleFit,
    fitted_values: Array,
    fitted_curve: Array,
) -> Panel:
    """Draw one sample and its fit. The training points can be dragged vertically."""
    mean_fits, simulation = fits.mean_fits, fits.mean_fits.simulation
    x, y, moved_points = sample.x, sample.y, dict(state.moved)

    def move_point(index: int, _: float, new_y: float) -> Changes:
        return {"moved": sorted((moved_points | {index: new_y}).items())}

    train_text = f"training error {format_error(sample.train_error)}"
    test_text = f"on new points {format_error(sample.new_error)}"
    size = 5.5 if len(x) <= 30 else 4.2 if len(x) <= 75 else 3
    moved_indices = list(moved_points)
    marks: list[Mark | InteractiveMark] = [
        Points(
            sample.x_new,
            sample.y_new,
            size=3.2,
            shape="diamond",
            role=NEW_DATA_ROLE,
            alpha=0.6,
            tags="new noise",
        ),
        _draw_true_curve(mean_fits),
        Segments(x, y, x, fitted_values, role="train", alpha=0.55, tags="train"),
        Line(mean_fits.x_grid, fitted_curve, role="model", width=2.75),
        Points(x, y, size=size, role="train", tags="train"),
        Points(
            x[moved_indices], fits.targets[0, moved_indices], size=size, role="noise", hollow=True
        ),
        _draw_caption(simulation, f"● {train_text}", FIRST_CAPTION_DY, "train", "train"),
        _draw_caption(simulation, f"◆ {test_text}", SECOND_CAPTION_DY, NEW_DATA_ROLE, "new"),
    ]
    if state.offers("moved"):
        hint = "↺ Put the points back" if moved_points else "↕ Drag a training point"
        role = "ink" if moved_points else "muted"
        marks.append(
            Labels(-EDGE, -EDGE, hint, anchor="start", dx=0.5, dy=1.15, role=role, hint=True)
        )
    if moved_points:
        x_axis, y_axis = _build_axes(simulation)
        bounds = x_axis.low, 1.05, 0.96 * y_axis.low, 0.72 * y_axis.low
        marks.append(Hotspot("moved", "Put the points back", *bounds, {"moved": []}))
    marks += [
        Grips("moved", "Training point", x, y, move_point, along="y", role="train", quiet=True),
        _draw_curve_label(simulation, fitted_curve, "fit", "model"),
    ]
    title = f"One sample of {len(x)} points, and its fit"
    alt = f"One sample and its fit over the true curve. {train_text}; {test_text}."
    return _create_panel(mean_fits, "sample", title, marks, alt)


def build_refits_panel(fits: SampledFits, errors: BiasVarianceResult, index: int) -> Panel:
    """Draw the fits of many samples, and shade the bias between their mean and the true curve."""
    mean_fits, simulation = fits.mean_fits, fits.mean_fits.simulation
    x, mean_curve = mean_fits.x_grid, mean_fits.curves[index]
    variance_text = f"spread: variance {format_error(errors.variance[index])}"
    bias_text = f"mean's miss: bias² {format_error(errors.bias2[index])}"
    marks = [
        band(x, mean_curve, mean_fits.true_curve, role="bias", alpha=0.28, tags="bias"),
        # Browsers rasterize lines of at most one pixel several times faster than wider ones.
        Line(x, fits.curves[index], role="variance", width=1, alpha=0.33, tags="variance"),
        Line(x, mean_curve, role="bias", width=3.5, tags="bias variance"),
        _draw_true_curve(mean_fits),
        _draw_caption(simulation, variance_text, FIRST_CAPTION_DY, "variance", "variance"),
        _draw_caption(simulation, bias_text, SECOND_CAPTION_DY, "bias", "bias"),
        _draw_curve_label(simulation, mean_curve, "mean", "bias"),
    ]
    title = f"The fits of {N_PLOTTED_FITS} such samples"
    return _create_panel(
        mean_fits, "refits", title, marks, f"{title}: {variance_text}; {bias_text}."
    )


def _create_panel(
    mean_fits: MeanFits, name: str, title: str, marks: Sequence[Mark | InteractiveMark], alt: str
) -> Panel:
    """Return a panel of ``marks``, with the true curve's label and any extrapolation shading."""
    simulation = mean_fits.simulation
    background: list[Mark] = []
    if (train_max := simulation.span[1]) < (test_max := simulation.scored[1]):
        background = [
            Rects(train_max, EDGE, -EDGE, EDGE, role="ink", alpha=0.06),
            Labels((train_max + test_max) / 2, -EDGE, "unseen", dy=0.8, role="muted"),
        ]
    marks = [
        *background,
        *marks,
        _draw_curve_label(simulation, mean_fits.true_curve, "truth", "truth"),
    ]
    x_axis, y_axis = _build_axes(simulation)
    return Panel(
        name, x_axis, y_axis, marks, title=title, alt=alt, height=16.5, right=3.2, min_width=20
    )


def _get_y_limit(simulation: Simulation) -> float:
    return max(2.1, 1 + 2.2 * simulation.noise)


def _build_axes(simulation: Simulation) -> tuple[Axis, Axis]:
    (low, high), y_limit = simulation.scored, _get_y_limit(simulation)
    return (
        Axis(low - 0.05, high + 0.05, ticks=[0, 1, 2, 3], grid=False),
        Axis(-y_limit, y_limit, ticks=range(-4, 5, 1 if y_limit < 3 else 2)),
    )


def _draw_true_curve(mean_fits: MeanFits) -> Line:
    return Line(mean_fits.x_grid, mean_fits.true_curve, role="truth", dash=True, width=1.6)


def _draw_caption(simulation: Simulation, text: str, dy: float, role: str, tag: str) -> Labels:
    return Labels(simulation.span[1], EDGE, text, anchor="end", dy=dy, role=role, tags=tag)


def _draw_curve_label(simulation: Simulation, curve: Array, text: str, role: str) -> Labels:
    """Draw ``text`` in the right margin, at the height where ``curve`` ends."""
    y_limit = _get_y_limit(simulation)
    y = min(max(curve[-1], -y_limit), y_limit)
    return Labels(EDGE, y, text, anchor="start", dx=0.3, bold=True, role=role)
