"""The panels of the "targeting" scenario: each household's uplift, and cumulative gain curves."""

from typing import Any

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Block,
    Handle,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    Tile,
    Tiles,
    count,
    number,
    percent,
)
from ..data import N_HOUSEHOLDS, Households
from ..model import InterventionState, get_households
from ..model.targeting import TargetingResult
from ..text import format_signed

CALLS_STOPS = list(range(5, N_HOUSEHOLDS + 1, 5))
CALLS_AXIS = Axis(0, N_HOUSEHOLDS, "Households called", grid=False)
RANK_AXIS = Axis(
    0, N_HOUSEHOLDS + 1, "Households, from the least likely to the likeliest", ticks=()
)
PROBABILITY_AXIS = Axis(-0.02, 1.13, "Chance of signing up", ticks=[0, 0.5, 1], form=percent)


def build_rows(state: InterventionState, result: TargetingResult) -> list[list[Block]]:
    households = get_households(state)
    return [
        [_build_households_panel(households, result.calls), _build_gains_panel(households, result)],
        [_build_tiles(result)],
    ]


def _build_tiles(result: TargetingResult) -> Tiles:
    tiles = [
        Tile(
            label,
            f"{format_signed(gain)} sign-ups",
            f"{number(total, 1)} of {result.calls} sign up, "
            f"{number(round(total, 1) - round(gain, 1), 1)} of them anyway",
            role=role,
            lights=tag,
        )
        for label, role, tag, gain, total in [
            ("Call the likeliest", "model", "likely", result.extra_likely, result.signed_likely),
            (
                "Call those who benefit",
                "good",
                "benefit",
                result.extra_benefit,
                result.signed_benefit,
            ),
            ("Call at random", "baseline", "", result.extra_random, result.signed_random),
        ]
    ]
    return Tiles("numbers", tiles)


def _build_households_panel(households: Households, n_calls: int) -> Panel:
    probability_rank = households.order_by_probability.argsort()
    is_top_probability = probability_rank < n_calls
    is_top_uplift = households.order_by_uplift.argsort() < n_calls
    is_top_both = is_top_probability & is_top_uplift
    style: dict[str, Any] = {
        "role": np.where(is_top_uplift, "good", np.where(is_top_probability, "model", "noise")),
        "tags": np.where(
            is_top_uplift,
            np.where(is_top_probability, "likely benefit", "benefit"),
            np.where(is_top_probability, "likely", "rest"),
        ),
    }
    x, cutoff_x = N_HOUSEHOLDS - probability_rank, N_HOUSEHOLDS + 0.5 - n_calls
    untreated_y, treated_y = households.probability, households.probability + households.uplift
    line_width = np.where(is_top_probability | is_top_uplift, 3, 1.5)
    marks: list[Mark | Handle] = [
        Rects(cutoff_x, EDGE, -EDGE, EDGE, role="model", alpha=0.07),
        Segments(x, untreated_y, x, treated_y, width=line_width, **style),
        Points(x, untreated_y, size=2.5, fit=(1.2, 1), **style),
        Points(x, treated_y, size=3.4, shape="triangle", fit=(1.6, 1), **style),
        Labels(
            -EDGE,
            1.07,
            f"the {n_calls} who benefit most",
            anchor="start",
            role="good",
            bold=True,
            tags="benefit",
        ),
        Labels(
            EDGE,
            0.06,
            "the likeliest",
            anchor="end",
            dx=-0.4,
            role="model",
            bold=True,
            tags="likely",
        ),
        Labels(-EDGE, 0.92, "▲ with a call", anchor="start", role="muted"),
        Labels(-EDGE, 0.92, "● without", anchor="start", dy=-1.2, role="muted"),
        Handle(
            "calls",
            "Calls to make",
            CALLS_STOPS,
            count(n_calls, "call"),
            x=cutoff_x,
            at_x=N_HOUSEHOLDS + 0.5 - np.array(CALLS_STOPS),
        ),
    ]
    alt = (
        "Each household's chance without and with a call. "
        f"Of the {n_calls} likeliest, {is_top_both.sum()} are among those who benefit most."
    )
    title = "A call does little for those who would sign up anyway"
    return Panel(
        "households",
        RANK_AXIS,
        PROBABILITY_AXIS,
        marks,
        title=title,
        alt=alt,
        height=27,
        weight=2,
        min_width=24,
    )


def _build_gains_panel(households: Households, result: TargetingResult) -> Panel:
    total_uplift = households.uplift.sum()
    marks: list[Mark] = [
        Line([0, N_HOUSEHOLDS], [0, total_uplift], role="baseline", dash=True, width=1.5)
    ]
    for tag, order, role, gain, label_direction in [
        ("likely", households.order_by_probability, "model", result.extra_likely, -1),
        ("benefit", households.order_by_uplift, "good", result.extra_benefit, 1),
    ]:
        style: dict[str, Any] = {"role": role, "tags": tag}
        marks += [
            Line(np.arange(N_HOUSEHOLDS + 1), np.r_[0, households.uplift[order].cumsum()], **style),
            Points(result.calls, gain, size=6, **style),
            Labels(
                result.calls,
                gain,
                format_signed(gain),
                anchor="end" if label_direction > 0 else "start",
                dx=-0.5 * label_direction,
                dy=0.8 * label_direction,
                bold=True,
                size=1,
                **style,
            ),
        ]
    label_position = 0.7 * N_HOUSEHOLDS, 0.7 * total_uplift
    marks.append(Labels(*label_position, "at random", anchor="start", dy=-0.9, role="baseline"))
    alt = (
        f"Extra sign-ups against calls. At {result.calls}: {number(result.extra_likely, 1)} from "
        f"the likeliest, and {number(result.extra_benefit, 1)} from those who benefit most."
    )
    y_axis, title = Axis(0, 1.12 * total_uplift, "Extra sign-ups"), "What the calls cause"
    return Panel("gains", CALLS_AXIS, y_axis, marks, title=title, alt=alt, height=27, min_width=17)
