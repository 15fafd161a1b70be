"""The plotted cases and the shared axes, which are independent of ``prediction``."""

from dataclasses import dataclass

import numpy as np

from ....explorer import cached
from ....scene import Axis
from ....scene.sampling import sample_evenly
from ....validation import Array
from ..model import LossState, get_loss_curve, get_scorer
from ..text import format_axis_label

MAX_DRAWN_CASES = 60


@dataclass(frozen=True)
class CaseLayout:
    """The past cases that are drawn, in ascending order, with their axes.

    Attributes
    ----------
    indices : ndarray
        The index of each drawn case among the past cases.
    targets, ranks : ndarray
        The x and y coordinates of the drawn cases.
    outlier_point : (float, float)
        The coordinates of the case that the trait ``outlier`` moves.
    outlier_origin : float
        That case's target if the trait ``outlier`` is 0.
    """

    indices: Array
    targets: Array
    ranks: Array
    outlier_point: tuple[float, float]
    outlier_origin: float
    point_size: float
    prediction_axis: Axis
    loss_axis: Axis
    rank_axis: Axis


@cached(keep=2)
def get_case_layout(state: LossState) -> CaseLayout:
    source, scorer = state.source, get_scorer(state)
    indices, outlier_index = get_drawn_indices(state)
    loss_axis = Axis(0, get_loss_curve(state).max_loss)
    targets = scorer.past.compute_targets(scorer.is_offset)
    return CaseLayout(
        indices=indices,
        targets=targets[indices],
        ranks=np.arange(len(indices)) + 1.0,
        outlier_point=(float(targets[outlier_index]), indices.tolist().index(outlier_index) + 1.0),
        outlier_origin=float(source.past.compute_targets(scorer.is_offset)[outlier_index]),
        point_size=float(np.clip(120 / len(indices), 2.5, 8.5)),
        prediction_axis=build_prediction_axis(state),
        loss_axis=loss_axis,
        rank_axis=build_rank_axis(len(indices), loss_axis),
    )


@cached()
def get_drawn_indices(state: LossState) -> tuple[Array, int]:
    """Return the indices of cases that are evenly spaced by rank, and that of the outlier."""
    past = state.source.past
    order = past.compute_targets(state.rule == "offset").argsort(kind="stable")
    indices, outlier_index = sample_evenly(order, MAX_DRAWN_CASES), past.find_outlier_index()
    if outlier_index not in indices:
        indices[-1] = outlier_index
    return indices, outlier_index


def build_prediction_axis(state: LossState) -> Axis:
    names = state.source.names
    if state.source.is_binary:
        label = f"Predicted probability of {names.target}"
    elif state.rule == "offset":
        label = format_axis_label(f"{names.target} − {names.known}", names)
    else:
        label = format_axis_label(names.target, names)
    return Axis(*get_loss_curve(state).axis_limits, label, grid=False)


def build_rank_axis(case_count: int, loss_axis: Axis) -> Axis:
    """Return an axis with a blank tick as wide as those of ``loss_axis``, to align the panels."""
    widest_tick = max(loss_axis.get_tick_labels().values(), key=len)
    blank_tick = "".join(
        "\N{FIGURE SPACE}" if character.isdigit() else "\N{PUNCTUATION SPACE}"
        for character in widest_tick
    )
    return Axis(0.3 - 0.03 * case_count, 0.5 + 1.16 * case_count, ticks={1: blank_tick}, grid=False)
