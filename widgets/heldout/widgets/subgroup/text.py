"""The sentence, the notes and the display labels of `SubgroupAudit`."""

from dataclasses import dataclass

import numpy as np

from ...explorer import cached
from ...scene import RichText, Term, count, number, percent
from ...scene.formatting import quote_label, truncate_labels
from ...stats.score_scale import shorten_threshold
from ...stats.threshold_solvers import OPTIMIZING_GOALS
from ..sampling_design import describe_design, format_interval_note, format_missing_interval_note
from .model import SubgroupState, get_cohort
from .model.rates import DECISION_RATES, RATES, SubgroupResult, find_largest_gap

QUESTION = "Who bears the errors?"
SCENARIO_LABELS = {
    "base_rates": "Base rates",
    "undersampled": "Under-sampled",
    "missing": "Gaps filled",
}
POLICY_LABELS = {
    "shared": "One for everyone",
    "recall": "Equal recall",
    "false_positive_rate": "Equal false-positive rate",
    "precision": "Equal precision",
    "manual": "Each by hand",
}
RATE_LABELS = {
    "base_rate": "Base rate",
    "recall": "Recall",
    "false_positive_rate": "False-positive rate",
    "precision": "Precision",
    "roc_auc": "ROC AUC",
    "calibration_gap": "Predicted − actual",
}
#: The tags of the cases that each rate highlights. A decision rate's first tag is its numerator.
RATE_TAGS = {
    "base_rate": "tp fn",
    "recall": "tp fn",
    "false_positive_rate": "fp tn",
    "precision": "tp fp",
}


@dataclass(frozen=True)
class DisplayLabels:
    """The display strings for one cohort. The defaults are those of the built-in scenarios."""

    group_names: list[str]
    flag_verb: str = "offer support"
    positive_noun: str = "students at risk"
    positive_adjective: str = "at risk"
    score_axis: str = "Model's probability of dropping out"
    #: The dependence between rows that the confidence intervals assume.
    interval_assumption: str = ""


@cached()
def get_labels(state: SubgroupState) -> DisplayLabels:
    cohort = get_cohort(state)
    labels = (group.label for group in cohort.groups)
    group_names = truncate_labels(
        (label if isinstance(label, str) else f"group {label}" for label in labels), 20
    )
    if cohort.is_simulated:
        return DisplayLabels(group_names)
    pos_label = quote_label(cohort.pos_label)
    return DisplayLabels(
        group_names,
        flag_verb="flag",
        positive_noun=f"cases labelled {pos_label}",
        positive_adjective=f"labelled {pos_label}",
        score_axis=f"Score for {pos_label}",
        interval_assumption=describe_design(cohort.design),
    )


def format_shared_threshold(state: SubgroupState) -> str:
    """Format the decision rule, with a short threshold that flags the same rows in every group."""
    groups = get_cohort(state).groups
    threshold = max(shorten_threshold(group.ranking, state.threshold) for group in groups)
    digits = f"{threshold:.2f}" if round(threshold, 2) == threshold else repr(threshold)
    return f"{get_labels(state).flag_verb} at {digits.replace('-', '−')} or more"


def format_rate(rate: str, value: float) -> str:
    if rate == "calibration_gap":
        return f"{100 * value:+z.0f} pts".replace("-", "−")
    return number(value, 2) if rate == "roc_auc" else percent(value)


def explain_undefined_rate(rate: str, base_rate: float) -> str:
    if rate == "calibration_gap":
        return "needs probabilities"
    if rate == "precision":
        return "nobody flagged"
    return "no negatives" if base_rate else "no positives"


def build_sentence(state: SubgroupState, result: SubgroupResult) -> list[str | Term]:
    """Compare the two groups with the largest gap in one rate."""
    labels, rate = get_labels(state), _choose_quoted_rate(state)
    predicate, noun_phrase, preposition, requirement = {
        "recall": (
            "you find",
            f" of the {labels.positive_noun}",
            " in ",
            f"any {labels.positive_noun}",
        ),
        "precision": ("precision is", "", " in ", "anybody flagged"),
        "false_positive_rate": ("the false-positive rate is", "", " for ", "any negatives"),
    }[rate]
    gap = find_largest_gap(result, rate)
    if gap is None:
        rate_name = RATE_LABELS[rate].lower()
        return [f"There is no {rate_name} to compare: at most one group has {requirement}."]

    def describe_group(index: int, connector: str) -> list[str | Term]:
        tags = [f"{tag}{index}" for tag in RATE_TAGS[rate].split()]
        role = "negative" if rate == "false_positive_rate" else "positive"
        value = Term(percent(getattr(result, rate)[index]), role, tags[0])
        return [value, connector, Term(labels.group_names[index], lights=" ".join(tags))]

    return [
        f"{_describe_policy(state.policy)}, {predicate} ",
        *describe_group(gap.high_index, noun_phrase + preposition),
        " but " if gap.is_significant else " and ",
        *describe_group(gap.low_index, preposition),
        "." if gap.is_significant else ". That could be chance.",
    ]


def _choose_quoted_rate(state: SubgroupState) -> str:
    """Return the only visible decision rate, or else one that the policy does not equalize."""
    visible_rates = [rate for rate in DECISION_RATES if state.shows(rate)]
    if len(visible_rates) == 1:
        return visible_rates[0]
    return "precision" if state.policy in ("recall", "false_positive_rate") else "recall"


def _describe_policy(policy: str) -> str:
    if policy in DECISION_RATES:
        return f"Aiming for equal {RATE_LABELS[policy].lower()}"
    return "With one threshold" if policy == "shared" else "With these thresholds"


def explain_gaps(state: SubgroupState, result: SubgroupResult) -> RichText:
    """Explain the gaps by the scenario's mechanism, or else by the difference in base rates."""
    if state.story == "undersampled":
        online_count = count(round(state.minority_share * state.n_train))
        return [
            Term(f"{online_count} of the {count(state.n_train)} training rows were online. "),
            "Absence warns of risk on campus, and late work online.",
        ]
    if state.story == "missing":
        observed_rate = result.base_rate[1]
        predicted_rate = observed_rate + result.calibration_gap[1]
        method = "The model is told who skipped" if state.indicator else "The mean fills the gaps"
        return [
            Term("The most stressed skip the question on stress. "),
            f"{method}, and it puts their risk at {percent(predicted_rate)}. "
            f"In fact it is {percent(observed_rate)}.",
        ]
    gap = find_largest_gap(result, "base_rate")
    if gap is None:
        return "There is only one group, so there is nothing to compare."
    if not gap.is_significant:
        return "The base rates may be equal. If so, the other three gaps can all close."
    return [
        Term("The last three gaps cannot all close "),
        "while base rates differ and there are false alarms.",
    ]


def format_note(state: SubgroupState, result: SubgroupResult, has_histograms: bool) -> str:
    """Return the footnote: the data source, the plot's layout and any interval assumptions."""
    cohort = get_cohort(state)
    note = "Simulated students" if cohort.is_simulated else count(int(result.n.sum()), "case")
    if cohort.is_weighted:
        note += ", counted by weight"
    note += f"; those {get_labels(state).positive_adjective} are above each line"
    note += ", to their own scale." if has_histograms else "."
    return note + _describe_intervals(state, result) if state.shows(*RATES) else note


def _describe_intervals(state: SubgroupState, result: SubgroupResult) -> str:
    """State the intervals' assumption, and the first group's reason for an undefined interval."""
    labels, reasons = get_labels(state), result.interval_reason
    if np.isnan(result.base_rate_interval).all():
        return format_missing_interval_note(f"in {labels.group_names[0]}, {reasons[0]}")
    named_reasons = zip(labels.group_names, reasons, strict=True)
    first_reason = next(
        (f"as for {name}, {reason}" for name, reason in named_reasons if reason), ""
    )
    note = format_interval_note(labels.interval_assumption, first_reason, "Lines on the bars")
    if state.policy in OPTIMIZING_GOALS:
        note += " They are widened, as the thresholds are optimised on these cases."
    return note
