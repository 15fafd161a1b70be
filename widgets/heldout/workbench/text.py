"""Sentences that the screen and the record share."""

import math

from ..scene import count, interval, number
from ..scene.formatting import quote_label
from ..stats.intervals import Interval
from ..stats.metrics import Metric
from .core.audit import Finding
from .core.derivations import extract_prefixes
from .core.evaluation import TestEvaluation
from .core.experiment import Experiment

STRATEGY_LABELS = {
    "random": "At random",
    "stratified": "Stratified by class",
    "group": "By group",
    "time": "By time",
    "group_time": "By group and time",
}
METRIC_DESCRIPTIONS = {
    "roc_auc": "how often a positive case scores above a negative one; guessing gives 0.5",
    "average_precision": "the precision over all thresholds; guessing gives the share of positives",
    "brier": "the squared error of the probabilities; lower is better",
    "accuracy": "the share of rows whose class is right",
    "balanced_accuracy": "the accuracy within each class, averaged",
    "mae": "the average size of an error, in the target's units; lower is better",
    "rmse": "an error in the target's units that weighs large errors more; lower is better",
    "r2": "the share of the target's variance that is explained",
}
#: Each verdict's phrase, and the role that colours it.
_VERDICTS = {
    "better": ("beats the baseline", "good"),
    "worse": ("does worse than the baseline", "bad"),
    "inconclusive": ("is not clearly better or worse than the baseline", "muted"),
}
#: Parameters as error messages name them, and as the page does.
_PARAMETER_LABELS = {
    **{f"strategy={name!r}": f"the strategy “{label}”" for name, label in STRATEGY_LABELS.items()},
    "n_splits": "the number of folds",
    "test_size": "the test size",
    " (features)": "",
}


def format_specification_error(error: ValueError) -> str:
    """Replace the parameter names in an error message by the page's labels."""
    message = str(error)
    for parameter, label in _PARAMETER_LABELS.items():
        message = message.replace(parameter, label)
    return message


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def format_score(value: float, metric: Metric) -> str:
    """Format with three decimals, or with three digits where the score has the target's units."""
    if metric.name not in ("mae", "rmse"):
        return number(value, 3)
    is_moderate = 1e-3 <= abs(value) < 100
    return number(value, 2 - math.floor(math.log10(abs(value))) if is_moderate else None)


def format_interval(bounds: Interval, metric: Metric) -> str:
    if math.isnan(bounds[0]):
        return "no confidence interval"
    return interval(*bounds, lambda bound: format_score(bound, metric))


def describe_interval(evaluation: TestEvaluation) -> str:
    """Return the intervals' method, or the reason why they are undefined."""
    if evaluation.reason:
        return f"No 95% confidence interval: {evaluation.reason}."
    description = f"95% confidence intervals: {evaluation.method}"
    low, high = evaluation.interval
    if 0 in evaluation.gain and low <= evaluation.baseline <= high:
        description += (
            "; the gain's interval is extended to 0, because the baseline lies inside the "
            "score's interval"
        )
    return f"{description}."


def describe_verdict(evaluation: TestEvaluation) -> tuple[str, str]:
    """Return the verdict's phrase, and the role that colours it."""
    if evaluation.reason:
        return "cannot be judged against the baseline", "muted"
    return _VERDICTS[evaluation.verdict]


def _format_group_name(experiment: Experiment) -> str:
    derivation, name = experiment.derivations.get("groups"), quote_label(experiment.spec.groups)
    return f"prefix of {name}" if derivation and derivation.function is extract_prefixes else name


def describe_split(experiment: Experiment) -> str:
    """Describe the split strategy and the quantity that the test score estimates."""
    spec, split = experiment.spec, experiment.split
    groups, times = _format_group_name(experiment), quote_label(spec.times)
    method = {
        "random": "They are drawn at random, which assumes that rows are independent.",
        "stratified": "They are drawn at random within each class, which assumes that rows are "
        "independent.",
        "group": f"No {groups} is on both sides, so the test estimates the score on new ones.",
        "time": f"They are the latest by {times}, so the test estimates the score on later rows.",
        "group_time": f"They are later by {times} than every training row, and no {groups} is on "
        "both sides.",
    }[spec.strategy]
    sentences = [
        f"{count(len(split.test), 'row')} are sealed for the test. {method}",
        f"The {len(split.development):,} development rows make {len(split.folds)} folds likewise.",
    ]
    if len(split.unused):
        sentences.append(f"To keep both apart, {count(len(split.unused), 'row')} are unused.")
    if ignored := {"group": spec.times, "time": spec.groups}.get(spec.strategy):
        sentences.append(f"This split takes no account of {quote_label(ignored)}.")
    return " ".join(sentences)


def describe_assumption(experiment: Experiment, finding: Finding) -> str:
    """Describe the assumption or block that applies while ``finding`` is open, else ""."""
    if experiment.get_answer(finding) is not None:
        return ""
    if finding.is_blocking:
        return "The test stays sealed until you answer."
    column = quote_label(finding.columns[0])
    if finding not in experiment.assumptions:
        if finding.kind == "groups" and experiment.is_feature(finding.columns[0]):
            return f"Assumed until you answer: {column} is a feature, and the split ignores it."
        return ""
    action = {
        "groups": f"the rows of each {_format_group_name(experiment)} stay together",
        "times": f"the test rows are the latest by {column}",
        "missing": f"those cells of {column} are missing values",
        "type": f"{column} is read as numbers",
    }[finding.kind]
    return f"Assumed until you answer: {action}."


def describe_assumptions(experiment: Experiment) -> str:
    findings = experiment.list_table_findings()
    return " ".join(filter(None, (describe_assumption(experiment, f) for f in findings)))


def describe_open_questions(experiment: Experiment) -> str:
    """Return the warning for scores that were computed with questions open; "" if none is."""
    lines = [
        "The audit has open questions, and these scores may hide a leak. Answer with "
        "known={column: True or False}, groups=, times=, na_values=, types=, task= or declined=."
    ]
    for finding in experiment.list_open_questions():
        assumption = describe_assumption(experiment, finding)
        lines.append(f"- {finding.observation} {finding.question} {assumption}".rstrip())
    if columns := experiment.list_assumed_formula_columns():
        names = ", ".join(map(quote_label, columns))
        lines.append(
            f"- A formula gives the target from {names}. Assumed until you answer: they are unused."
        )
    if experiment.spec.drop_duplicates and "drop_duplicates" not in experiment.settings:
        duplicates = count(experiment.duplicates.row_count, "duplicate row")
        lines.append(
            f"- The table has {duplicates}. Assumed until you answer with "
            "drop_duplicates=True or False: duplicates are left out."
        )
    return "\n".join(lines) if len(lines) > 1 else ""


def describe_looks(look_count: int) -> str:
    """Describe how ``look_count`` test evaluations affect the bias of the test score."""
    if look_count == 1:
        return "Test rows of this table were opened once, after every choice was made."
    return (
        f"Test rows of this table were opened {look_count} times. Choices made after a look depend "
        "on what it showed, so the later scores may be optimistic."
    )
