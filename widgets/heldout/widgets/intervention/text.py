"""The title, sentence and footnote of each scenario, and shared number formats."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...scene import Term, count, interval, number, percent
from ...stats.intervals import Interval
from .data import (
    EXAMPLE_CONFIRMED,
    EXAMPLE_TOTAL,
    MAX_EARNINGS_CAP,
    N_OBSERVED_STUDENTS,
    N_TRIAL_STUDENTS,
)
from .model import InterventionState
from .model.campaign import FORECAST_OFFSET, CampaignResult
from .model.common_cause import CommonCauseResult
from .model.job_training import JobTrainingResult
from .model.targeting import TargetingResult
from .model.trial import TrialResult

type Sentence = list[str | Term]

QUESTION = "If I change x, does y change?"


def format_signed(value: float, decimals: int = 1) -> str:
    """Format ``value``, with a plus sign if it is positive after rounding."""
    text = number(value, decimals)
    return f"+{text}" if round(value, decimals) > 0 else text


def format_interval(bounds: Interval, decimals: int = 1) -> str:
    return interval(*bounds, lambda bound: number(bound, decimals))


def describe_earnings_cap(earnings_cap: float) -> str:
    return f"earned up to ${number(earnings_cap)}k" if earnings_cap else "earned nothing"


def _describe_earnings_difference(thousands: float) -> str:
    dollars = number(round(1000 * abs(thousands), -1), 0)
    return f"${dollars} {'more' if thousands > 0 else 'less'}"


def _describe_common_cause(state: InterventionState, result: CommonCauseResult) -> Sentence:
    hours = count(result.hours, "hour")
    return [
        f"Students who choose {hours} of class score about ",
        Term(number(result.observed, 0), "model", "near"),
        f". Give everyone {hours} and they average ",
        Term(number(result.intervened, 0), "good", "all"),
        f" (it was {number(result.mean_mark, 0)}).",
    ]


def _describe_campaign(state: InterventionState, result: CampaignResult) -> Sentence:
    forecast_before = EXAMPLE_CONFIRMED + FORECAST_OFFSET
    return [
        "A campaign gets ",
        Term(count(state.moved, "more parcel"), "validation", "moved"),
        f" confirmed. The forecast goes from {forecast_before} to ",
        Term(str(forecast_before + state.moved), "model"),
        ", yet ",
        Term(f"the same {EXAMPLE_TOTAL}", "good", "confirmed moved unannounced"),
        " arrive.",
    ]


def _describe_targeting(state: InterventionState, result: TargetingResult) -> Sentence:
    return [
        f"Calling the {result.calls} likeliest households adds ",
        Term(f"{number(result.extra_likely, 1)} sign-ups", "model", "likely"),
        f". Calling the {result.calls} who benefit most adds ",
        Term(number(result.extra_benefit, 1), "good", "benefit"),
        ".",
    ]


def _describe_trial(state: InterventionState, result: TrialResult) -> Sentence:
    if result.by_lot == 0:
        assignment = "When students choose"
    elif result.by_lot == 1:
        assignment = "When a lot decides"
    else:
        assignment = f"With {percent(result.by_lot)} placed by lot"
    return [
        f"{assignment}, ",
        Term("those who attend", "positive", "attends"),
        " differ from ",
        Term("the others", "negative", "absent"),
        " by ",
        Term(f"{format_signed(result.estimate)} marks", "model"),
        ". The class itself is worth ",
        Term(format_signed(result.effect), "good"),
        ".",
    ]


def _describe_job_training(state: InterventionState, result: JobTrainingResult) -> Sentence:
    if state.earnings_cap < MAX_EARNINGS_CAP:
        control_group = f"survey men, if both {describe_earnings_cap(state.earnings_cap)} in 1975"
    else:
        control_group = "men from a survey"
    return [
        "Against men left out by lot, trainees earned ",
        Term(_describe_earnings_difference(result.trial), "good", "trial trainees"),
        f". Against {control_group}, ",
        Term(_describe_earnings_difference(result.restricted), "bad", "survey trainees"),
        ".",
    ]


@dataclass(frozen=True)
class ScenarioText:
    """The text of one scenario. ``build_sentence`` takes the state and that scenario's result."""

    title: str
    build_sentence: Callable[[InterventionState, Any], Sentence]
    note: str


SCENARIO_TEXTS = {
    "common_cause": ScenarioText(
        "A common cause",
        _describe_common_cause,
        f"Simulated: {N_OBSERVED_STUDENTS} students. Ranges are 95% intervals.",
    ),
    "campaign": ScenarioText(
        "The confirmation campaign",
        _describe_campaign,
        "Simulated depot. The baseline forecasts the mean day. Ranges are 95% intervals.",
    ),
    "targeting": ScenarioText(
        "Whom to call",
        _describe_targeting,
        "Simulated, so each benefit is known and the counts are expected values. "
        "In life it takes a trial to learn who benefits.",
    ),
    "trial": ScenarioText(
        "A randomised trial",
        _describe_trial,
        f"Simulated: {N_TRIAL_STUDENTS} students. Ranges are 95% intervals.",
    ),
    "job_training": ScenarioText(
        "Job training: real data",
        _describe_job_training,
        "Real data: LaLonde 1986; Dehejia and Wahba 1999. 1982 dollars. Bars are 95% intervals.",
    ),
}
