"""The panels of the "job_training" scenario: the compared groups, and the three estimates."""

from typing import Any

import numpy as np

from ....datasets import Dataset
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
    count,
    number,
    rule,
)
from ..data import MAX_EARNINGS_CAP, JobTrainingSamples
from ..model import InterventionState, get_job_training_samples
from ..model.job_training import JobTrainingResult, select_groups
from ..text import describe_earnings_cap, format_interval, format_signed

#: The right edge of the histogram. The last bin is an overflow bin for all higher earnings.
HISTOGRAM_MAX = 42
#: The selectable earnings caps, which are the bins' upper edges. The first bin is zero earnings.
CAP_STOPS = [*range(0, HISTOGRAM_MAX, 2), MAX_EARNINGS_CAP]
BIN_EDGES = np.r_[-2, CAP_STOPS[:-1], HISTOGRAM_MAX]
YEARS = [1974, 1975, 1978]

PRIOR_EARNINGS_AXIS = Axis(
    -2,
    HISTOGRAM_MAX,
    "Earnings in 1975, before any training",
    ticks={-1: "none", 10: "$10k", 20: "$20k", 30: "$30k", 41: "more"},
    grid=False,
)
FRACTION_AXIS = Axis(-0.24, 0.62, ticks=())
YEAR_AXIS = Axis(1973.8, 1978.2, ticks={year: str(year) for year in YEARS}, grid=False)
MEAN_EARNINGS_AXIS = Axis(0, 24, "Mean earnings, in $1,000")
EFFECT_AXIS = Axis(-18, 5, "Trainees' earnings in 1978 minus the others', in $1,000", grid=False)
ROWS_AXIS = Axis(-0.5, 2.75, ticks=())


def build_rows(state: InterventionState, result: JobTrainingResult) -> list[list[Block]]:
    samples, earnings_cap = get_job_training_samples(state), state.earnings_cap
    return [
        [
            _build_histogram_panel(samples.observational, result, earnings_cap),
            _build_trends_panel(samples, earnings_cap),
        ],
        [_build_estimates_panel(result, earnings_cap)],
    ]


def _build_histogram_panel(
    sample: Dataset, result: JobTrainingResult, earnings_cap: float
) -> Panel:
    """Draw mirrored histograms of 1975 earnings, with the bins above ``earnings_cap`` faded."""
    bin_indices = np.digitize(sample["earnings_1975"], CAP_STOPS[:-1], right=True)
    is_trainee, is_control = select_groups(sample)
    alpha = np.where(np.array(CAP_STOPS) <= earnings_cap, 0.85, 0.2)
    marks: list[Mark | Handle] = []
    for mask, direction, label_y, role, tag, n_included, group_name in [
        (is_trainee, 1, 0.14, "train", "trainees", result.trainees, "trainees"),
        (is_control, -1, -0.17, "bad", "survey", result.others, "survey men"),
    ]:
        bin_counts = np.bincount(bin_indices[mask], minlength=len(CAP_STOPS))
        group_size = int(bin_counts.sum())
        fractions = direction * bin_counts / group_size
        label = f"{count(n_included)} of {count(group_size)} {group_name}"
        style: dict[str, Any] = {"role": role, "tags": tag}
        marks += [
            Rects(BIN_EDGES[:-1] + 0.12, BIN_EDGES[1:] - 0.12, 0, fractions, alpha=alpha, **style),
            Labels(HISTOGRAM_MAX - 2, label_y, label, anchor="end", bold=True, **style),
        ]
    if earnings_cap < MAX_EARNINGS_CAP:
        handle_text = f"only those who {describe_earnings_cap(earnings_cap)}"
    else:
        handle_text = "compare everybody"
    handle_x = HISTOGRAM_MAX if earnings_cap > CAP_STOPS[-2] else earnings_cap
    marks += [
        rule(y=0, role="noise", width=1),
        Handle(
            "earnings_cap",
            "Cap on earlier earnings",
            CAP_STOPS,
            handle_text,
            x=handle_x,
            at_x=BIN_EDGES[1:],
        ),
    ]
    alt = (
        "Each group's earlier earnings, as shares. "
        f"{count(result.trainees)} trainees and {count(result.others)} survey men are compared."
    )
    title = "The survey's men were better off all along"
    return Panel(
        "groups",
        PRIOR_EARNINGS_AXIS,
        FRACTION_AXIS,
        marks,
        title=title,
        alt=alt,
        height=20,
        weight=1.4,
        min_width=22,
    )


def _build_trends_panel(samples: JobTrainingSamples, earnings_cap: float) -> Panel:
    """Draw each group's mean earnings before and after the training."""
    is_trainee, is_trial_control = select_groups(samples.experimental)
    _, is_survey_control = select_groups(samples.observational, earnings_cap)
    marks: list[Mark] = [
        Rects(1975.6, 1977.6, -EDGE, EDGE, role="ink", alpha=0.05),
        Labels(1976.6, EDGE, "training", dy=-0.7, role="muted"),
    ]
    alt = "Mean earnings in 1974, 1975 and 1978."
    for sample, mask, role, tag, label in [
        (samples.observational, is_survey_control, "bad", "survey", "survey"),
        (samples.experimental, is_trainee, "train", "trainees", "all trainees"),
        (samples.experimental, is_trial_control, "good", "trial", "left out by lot"),
    ]:
        means = [sample[f"earnings_{year}"][mask].mean() for year in YEARS]
        style: dict[str, Any] = {"role": role, "tags": tag}
        marks += [
            Line(YEARS, means, **style),
            Points(YEARS, means, **style),
            Labels(YEARS[-1], means[-1], label, anchor="start", dx=0.7, bold=True, **style),
        ]
        alt += f" {label.capitalize()}: {', '.join(number(mean, 1) for mean in means)}."
    title = "Only the lot's groups start level"
    return Panel(
        "paths",
        YEAR_AXIS,
        MEAN_EARNINGS_AXIS,
        marks,
        title=title,
        alt=alt,
        height=20,
        right=6.5,
        min_width=21,
    )


def _build_estimates_panel(result: JobTrainingResult, earnings_cap: float) -> Panel:
    """Draw a forest plot of the experimental, naive and restricted effect estimates."""
    restricted_name = "Survey, capped" if earnings_cap < MAX_EARNINGS_CAP else "Survey, no cap yet"
    marks: list[Mark] = [
        rule(x=0, role="baseline", dash=True),
        Labels(0, EDGE, "no effect", anchor="end", dx=-0.4, dy=-0.2, role="baseline"),
    ]
    alt = ""
    for y, name, value, (low, high), role, tag, is_emphasized in [
        (2, "Randomised trial", result.trial, result.trial_interval, "good", "trial", True),
        (1, "Survey, naive", result.naive, result.naive_interval, "bad", "survey", False),
        (0, restricted_name, result.restricted, result.restricted_interval, "bad", "survey", True),
    ]:
        style: dict[str, Any] = {"role": role, "tags": tag}
        label, is_label_right = f"{name}: {format_signed(value, 2)}", value < -7
        marks += [
            Segments(low, y, high, y, width=7, alpha=0.3, **style),
            Points(value, y, size=6, hollow=not is_emphasized, **style),
            Labels(
                high if is_label_right else min(low, 0),
                y,
                label,
                anchor="start" if is_label_right else "end",
                dx=0.7 if is_label_right else -0.7,
                bold=is_emphasized,
                **style,
            ),
        ]
        alt += f"{label} ({format_interval((low, high), 2)}). "
    title = "What did the training do?"
    return Panel("estimates", EFFECT_AXIS, ROWS_AXIS, marks, title=title, alt=alt, height=10)
