"""The panels of the "campaign" scenario: the parcels of one example day, and a plot of all days."""

import numpy as np

from ....scene import (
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
    rule,
)
from ..data import EXAMPLE_CONFIRMED, EXAMPLE_TOTAL, MAX_MOVED, DepotDays
from ..model import InterventionState, get_depot_days
from ..model.campaign import FORECAST_OFFSET, CampaignResult, apply_campaign
from ..text import format_interval, format_signed

MOVED_STOPS = list(range(MAX_MOVED + 1))
PARCELS_AXIS = Axis(0, 75, "Parcels", grid=False)
ROWS_AXIS = Axis(-0.25, 2.45, ticks=())
CONFIRMED_AXIS = Axis(30, 112, "Parcels confirmed")
TOTAL_AXIS = Axis(30, 140, "Parcels that arrive")
#: Roles and tags by parcel status: confirmed beforehand, confirmed by the campaign, unconfirmed.
STATUS_ROLES = np.array(["train", "validation", "noise"])
STATUS_TAGS = np.array(["confirmed", "moved", "unannounced"])


def build_rows(state: InterventionState, result: CampaignResult) -> list[list[Block]]:
    return [
        [_build_example_panel(state.moved), _build_days_panel(get_depot_days(state), state.moved)],
        [_build_tiles(result)],
    ]


def _build_tiles(result: CampaignResult) -> Tiles:
    baseline = f"baseline {number(result.baseline_error, 1)}"
    tiles = [
        Tile(
            "Forecasts change by",
            format_signed(result.forecast_after - result.forecast_before),
            "parcels a day",
            role="model",
            lights="after",
        ),
        Tile(
            "Arrivals change by",
            "0",
            f"still {number(result.arrived, 1)} a day",
            role="good",
            lights="before after",
        ),
        Tile(
            "Mean error before",
            number(result.error_before, 1),
            f"{format_interval(result.error_before_interval)}; {baseline}",
            lights="before",
        ),
        Tile(
            "Mean error after",
            number(result.error_after, 1),
            f"{format_interval(result.error_after_interval)}; {baseline}",
            lights="after",
        ),
    ]
    return Tiles("numbers", tiles)


def _build_example_panel(n_moved: int) -> Panel:
    n_confirmed = EXAMPLE_CONFIRMED + n_moved
    marks: list[Mark | Handle] = [
        rule(x=EXAMPLE_TOTAL, role="good", dash=True),
        Labels(
            EXAMPLE_TOTAL,
            1.56,
            f"{EXAMPLE_TOTAL} arrive",
            anchor="start",
            dx=0.4,
            role="good",
            bold=True,
        ),
        *_build_parcel_row("Before", EXAMPLE_CONFIRMED, y=1.35),
        *_build_parcel_row("After", n_confirmed, y=0.05),
        Handle(
            "moved",
            "Parcels moved to confirmed",
            MOVED_STOPS,
            f"confirm {n_moved} more",
            x=n_confirmed,
            at_x=EXAMPLE_CONFIRMED + np.array(MOVED_STOPS),
        ),
    ]
    alt = (
        f"{count(EXAMPLE_TOTAL, 'parcel')}: {EXAMPLE_CONFIRMED} confirmed before, "
        f"and {n_confirmed} after."
    )
    title = f"One day's {EXAMPLE_TOTAL} parcels, and the rule “confirmed + {FORECAST_OFFSET}”"
    return Panel(
        "day",
        PARCELS_AXIS,
        ROWS_AXIS,
        marks,
        title=title,
        alt=alt,
        height=24,
        weight=1.6,
        min_width=24,
    )


def _build_parcel_row(label: str, n_confirmed: int, y: float) -> list[Mark]:
    """Draw a rectangle for each parcel, and an arrow from ``n_confirmed`` to the forecast."""
    x = np.arange(EXAMPLE_TOTAL)
    status = np.digitize(x, [EXAMPLE_CONFIRMED, n_confirmed])
    forecast, arrow_y = n_confirmed + FORECAST_OFFSET, y + 0.66
    error = forecast - EXAMPLE_TOTAL
    error_text = f"{abs(error)} too {'high' if error > 0 else 'low'}" if error else "just right"
    return [
        Rects(
            x + 0.1,
            x + 0.9,
            y,
            y + 0.42,
            role=STATUS_ROLES[status],
            tags=STATUS_TAGS[status],
            hollow=x >= n_confirmed,
            radius=2,
        ),
        Segments(n_confirmed, arrow_y, forecast, arrow_y, role="model", arrow=True, width=2.5),
        Labels(
            0, arrow_y, f"{label}: {n_confirmed} confirmed", anchor="start", role="train", bold=True
        ),
        Labels(
            n_confirmed,
            arrow_y,
            f"forecast {forecast}: {error_text}",
            anchor="end",
            dx=-0.5,
            role="model",
            bold=True,
        ),
    ]


def _build_days_panel(days: DepotDays, n_moved: int) -> Panel:
    confirmed_after = apply_campaign(days, n_moved)
    x_max = CONFIRMED_AXIS.high
    x_range = np.array([CONFIRMED_AXIS.low, x_max])
    marks: list[Mark] = [
        Line(x_range, x_range + FORECAST_OFFSET, role="model"),
        Segments(
            days.confirmed, days.total, confirmed_after, days.total, role="validation", alpha=0.5
        ),
        Points(days.confirmed, days.total, size=3.5, role="train", hollow=True, tags="before"),
        Points(confirmed_after, days.total, role="validation", tags="after", glide=True),
        Labels(
            x_max, x_max + FORECAST_OFFSET, "the rule", anchor="end", dx=-0.8, dy=0.7, role="model"
        ),
        Labels(x_max, 40, "○ before", anchor="end", dx=-4, role="train"),
        Labels(x_max, 40, "● after", anchor="end", role="validation"),
    ]
    alt = f"Each day's confirmed parcels rise by up to {n_moved}, and its total stays the same."
    title = f"{len(days.total)} days move sideways, and none moves up"
    return Panel(
        "days", CONFIRMED_AXIS, TOTAL_AXIS, marks, title=title, alt=alt, height=24, min_width=20
    )
