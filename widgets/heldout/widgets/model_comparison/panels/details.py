"""The panels that count the rows where the models differ, and overlay the models' curves."""

import numpy as np

from ....explorer import cached
from ....scene import Axis, Labels, Line, Mark, Panel, Points, Rects, count, percent
from ..model import ComparisonState, compute_result, count_winning_rows, get_predictions
from ..model.distributions import compute_curve
from ..text import ROLES, format_row_count, get_display_names
from .size import HEIGHT

TAGS = ("first", "second")
SHAPES = ("circle", "square")
#: The candidate (columns, rows) of a model's point grid. Larger counts are drawn as a bar.
GRID_SHAPES = ((15, 2), (20, 3), (30, 4))


def _build_rate_axis(label: str) -> Axis:
    return Axis(0, 1, label, ticks=[0, 0.5, 1], form=percent)


@cached()
def build_cases_panel(state: ComparisonState) -> Panel:
    data, names = get_predictions(state), get_display_names(compute_result(state))
    counts, is_regression = count_winning_rows(state), data.metric.input_kind == "value"
    grid_shape = next((shape for shape in GRID_SHAPES if max(counts) <= np.prod(shape)), None)
    marks: list[Mark] = []
    captions = []
    for index, name in enumerate((state.first, state.second)):
        role, tags, top = ROLES[index], TAGS[index], 0.86 - 0.44 * index
        caption = f"{names[name]} is closer" if is_regression else f"Only {names[name]} is right"
        captions.append(f"{caption}: {count(counts[index])}")
        marks.append(Labels(0, top, captions[-1], anchor="start", dy=0.7, role=role, bold=True))
        if grid_shape is None:
            width = counts[index] / max(counts)
            marks.append(Rects(0, width, top - 0.2, top - 0.03, role=role, radius=3, tags=tags))
            continue
        rows, columns = np.divmod(np.arange(counts[index]), grid_shape[0])
        cell_size = 1 / grid_shape[0], 0.26 / grid_shape[1]
        x, y = (columns + 0.5) * cell_size[0], top - (rows + 0.5) * cell_size[1]
        marks.append(Points(x, y, size=7, shape=SHAPES[index], fit=cell_size, role=role, tags=tags))
    remainder = "Equally close" if is_regression else "Both right or both wrong"
    captions.append(f"{remainder}: {count(data.row_count - sum(counts))}")
    marks.append(Labels(0, 0.05, captions[-1], anchor="start", role="muted"))
    differing_rows = format_row_count(data, sum(counts))
    return Panel(
        "cases",
        Axis(ticks=[]),
        Axis(ticks=[]),
        marks,
        title="Which has the smaller error"
        if is_regression
        else f"They differ on {differing_rows}",
        alt=f"{'. '.join(captions)}.",
        height=HEIGHT,
        min_width=16,
    )


@cached()
def build_curves_panel(state: ComparisonState) -> Panel | None:
    """Overlay both models' ROC, precision-recall or error curves; None if either is undefined."""
    data, names = get_predictions(state), get_display_names(compute_result(state))
    pair = state.first, state.second
    curves = [curve for name in pair if (curve := compute_curve(data, name)) is not None]
    if len(curves) < 2:
        return None
    marks: list[Mark] = []
    is_precision_recall = data.metric.name == "average_precision"
    if data.metric.input_kind == "value":
        title, y_axis = "Cumulative errors", _build_rate_axis(f"Share of {data.labels.plural}")
        x_axis = Axis(0, max(x[-1] for x, _ in curves) or 1, "Absolute error at most")
    elif is_precision_recall:
        title = "Precision-recall curves"
        x_axis, y_axis = _build_rate_axis("Recall"), _build_rate_axis("Precision")
    else:
        title = "ROC curves"
        x_axis, y_axis = _build_rate_axis("False-positive rate"), _build_rate_axis("Recall")
        marks.append(Line([0, 1], [0, 1], role="faint", width=1.5))
    for index, (name, (x, y)) in enumerate(zip(pair, curves, strict=True)):
        role, tags, is_dashed = ROLES[index], TAGS[index], index == 1
        legend = Labels(
            x_axis.low if is_precision_recall else x_axis.high,
            0,
            f"{'- -' if is_dashed else '—'} {names[name]}",
            anchor="start" if is_precision_recall else "end",
            dx=0.3 if is_precision_recall else -0.3,
            dy=(2.1, 0.8)[index],
            role=role,
            dodge=False,
        )
        marks += [Line(x, y, role=role, dash=is_dashed, width=2, tags=tags), legend]
    return Panel(
        "curves",
        x_axis,
        y_axis,
        marks,
        title=title,
        alt=f"{title} of {names[state.first]} and {names[state.second]}.",
        height=HEIGHT,
        min_width=14,
    )
