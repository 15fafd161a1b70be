"""The sentence, the note and the display labels of `ThresholdExplorer`."""

import math
from dataclasses import dataclass

from ...explorer import cached
from ...scene import Term, count, percent
from ...scene.formatting import quote_label
from ...stats.score_scale import shorten_threshold
from ...stats.threshold import ThresholdResult
from ...stats.threshold_solvers import OPTIMIZING_GOALS
from ..sampling_design import describe_design, format_interval_note, format_missing_interval_note
from .model import ThresholdState, get_cases, solve_goal

QUESTION = "Whom do I flag, and whom do I miss?"
GOAL_LABELS = {
    "manual": "By hand",
    "recall": "Recall at least…",
    "precision": "Precision at least…",
    "capacity": "Within a capacity",
    "cost": "Least cost",
    "f1": "Best F1",
}


@dataclass(frozen=True)
class DisplayLabels:
    """The display strings for one scenario, or for user data.

    The first four fields complete "You *contact* 31 *households* and *reach* 19 of the 24 *who
    would sign up*".
    """

    flag_verb: str
    case_noun: str
    find_verb: str
    positive_clause: str
    positive_class: str
    negative_class: str
    score_axis: str
    #: The dependence between rows that the intervals assume; empty for simulated cases.
    interval_assumption: str = ""


SCENARIO_LABELS = {
    "outreach": DisplayLabels(
        flag_verb="contact",
        case_noun="household",
        find_verb="reach",
        positive_clause="who would sign up",
        positive_class="Would sign up",
        negative_class="Would not",
        score_axis="Model's probability of signing up",
    ),
    "churn": DisplayLabels(
        flag_verb="call",
        case_noun="customer",
        find_verb="catch",
        positive_clause="who are about to leave",
        positive_class="Leaves",
        negative_class="Stays",
        score_axis="Model's probability of leaving",
    ),
}


@cached()
def get_labels(state: ThresholdState) -> DisplayLabels:
    """Return the scenario's labels, or labels that quote the user's classes."""
    cases = get_cases(state)
    if cases.scenario is not None:
        return SCENARIO_LABELS[cases.scenario]
    pos_label = quote_label(cases.pos_label)
    negative_class = f"Not {pos_label}"
    if cases.neg_label is not None:
        negative_class = f"Negative: {quote_label(cases.neg_label)}"
    axis_labels = {
        "predict_proba": f"Probability of {pos_label}",
        "decision_function": "Margin",
        None: "Score",
    }
    return DisplayLabels(
        flag_verb="flag",
        case_noun="case",
        find_verb="find",
        positive_clause=f"labelled {pos_label}",
        positive_class=f"Positive: {pos_label}",
        negative_class=negative_class,
        score_axis=axis_labels[cases.response_method],
        interval_assumption=describe_design(cases.design),
    )


def format_threshold(state: ThresholdState) -> str:
    """Format the threshold with the fewest digits that flag the same rows."""
    threshold = shorten_threshold(get_cases(state).ranking, state.threshold)
    has_two_decimals = round(threshold, 2) == threshold and abs(threshold) < 10
    return (f"{threshold:.2f}" if has_two_decimals else repr(threshold)).replace("-", "−")


def build_sentence(state: ThresholdState, result: ThresholdResult) -> list[str | Term]:
    return [*_describe_counts(state, result), *_describe_goal(state, result)]


def _describe_counts(state: ThresholdState, result: ThresholdResult) -> list[str | Term]:
    labels = get_labels(state)
    flagged = Term(count(result.flagged, labels.case_noun), lights="tp fp")
    if math.isnan(result.recall):
        suffix = f", but there are none {labels.positive_clause} to {labels.find_verb}. "
        return [f"You {labels.flag_verb} ", flagged, suffix]
    conjunction = "and, by weight," if get_cases(state).ranking.is_weighted else "and"
    return [
        f"You {labels.flag_verb} ",
        flagged,
        f" {conjunction} {labels.find_verb} ",
        Term(count(result.tp), "positive", "tp"),
        " of the ",
        Term(f"{count(result.tp + result.fn)} {labels.positive_clause}", "positive", "tp fn"),
        ". ",
    ]


def _describe_goal(state: ThresholdState, result: ThresholdResult) -> list[str | Term]:
    """Report an infeasible goal, the total cost or, with no goal, a misleadingly high accuracy."""
    if state.goal == "manual":
        if result.accuracy >= 0.8 and result.recall < 0.25:
            return ["Yet accuracy is ", Term(percent(result.accuracy), lights="tp tn"), "."]
        return []
    if not solve_goal(state).is_feasible:
        reasons = {
            "precision": f"No threshold reaches {percent(state.min_precision)} precision.",
            "capacity": "More cases share the top score than the capacity allows.",
        }
        return [Term(reasons.get(state.goal, "With no positives the goal cannot be met."), "bad")]
    if state.goal == "cost":
        cost = state.miss_cost * result.fn + state.false_alarm_cost * result.fp
        baseline_cost = min(
            state.miss_cost * (result.tp + result.fn),
            state.false_alarm_cost * (result.fp + result.tn),
        )
        return [
            "Errors cost ",
            Term(count(cost), lights="fn fp"),
            f", against {count(baseline_cost)} without the model.",
        ]
    return []


def format_note(state: ThresholdState, result: ThresholdResult) -> str:
    """Return the footnote: the data source and the assumptions of any visible intervals."""
    cases = get_cases(state)
    note = "Simulated cases" if cases.is_simulated else count(len(cases.ranking), "case")
    note += ", counted by weight." if cases.ranking.is_weighted else "."
    if not state.shows("metrics", "roc"):
        return note
    if math.isnan(result.accuracy_interval[0]):
        return note + format_missing_interval_note(result.interval_reason)
    note += format_interval_note(get_labels(state).interval_assumption, result.interval_reason)
    if state.goal in OPTIMIZING_GOALS and state.shows("metrics"):
        note += " They are widened, as the threshold is optimised on these cases."
    return note
