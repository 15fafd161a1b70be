"""The sentence, the footnote and the display labels of `TuningExplorer`."""

from ...scene import Term, count
from ...stats.metrics import Metric
from ..scores import format_score
from .data import ModelSearch
from .model import Evaluations, Trial

QUESTION = "How do I choose without cheating?"
MODEL_FILTER_LABELS = {"all": "All", "tree": "Trees", "knn": "Neighbours"}
SCORE_DECIMALS = 3


def get_displayed_index(choice: int, evaluations: Evaluations) -> int:
    """Return the candidate whose test score is shown: ``choice`` if locked, else the latest."""
    return choice if choice in evaluations else list(evaluations)[-1]


def build_sentence(
    search: ModelSearch, choice: int, trial: Trial | None, evaluations: Evaluations
) -> list[str | Term]:
    """State the selected candidate's scores and the test set's status.

    ``trial`` is None until the cross-validation has finished.
    """
    parts: list[str | Term] = [Term(search.candidates[choice].name), ": "]
    if trial is None:
        parts.append("its folds are being scored.")
    else:
        parts += _describe_trial(trial, search.metric)
        parts += _describe_test_status(choice, evaluations, search.metric)
    if evaluations and (reason := evaluations[get_displayed_index(choice, evaluations)].reason):
        parts.append(f" The test set has no 95% confidence interval: {reason}.")
    return parts


def build_note(search: ModelSearch, choice: int, evaluations: Evaluations) -> str:
    """Describe the data, and name the method of the displayed confidence interval."""
    note = f"{search.note} A small dot is one fold."
    if evaluations:
        evaluation = evaluations[get_displayed_index(choice, evaluations)]
        if not evaluation.reason:
            note += f" The test's 95% confidence interval: {evaluation.method}."
    return note


def describe_folds(trial: Trial, metric: Metric) -> str:
    """Format the number of scored folds and, on a second line, the SD of their scores."""
    text = count(len(trial.validation), "fold")
    if trial.scored_fold_count < len(trial.validation):
        text = f"{trial.scored_fold_count} of {text}"
    if trial.scored_fold_count > 1:
        text += f"\nSD {format_score(trial.validation_std, metric, SCORE_DECIMALS)}"
    return text


def describe_baseline(metric: Metric) -> str:
    predictions = {"class": "the commonest class", "value": "the mean"}
    return f"always {predictions.get(metric.input_kind, 'the base rate')}"


def _describe_trial(trial: Trial, metric: Metric) -> list[str | Term]:
    if reason := trial.validation_mean.reason:
        return [f"{metric.label} is undefined, since {reason}. "]
    training_score = format_score(trial.training_mean.model, metric, SCORE_DECIMALS)
    validation_score = format_score(trial.validation_mean.model, metric, SCORE_DECIMALS)
    return [
        Term(training_score, "train", "train"),
        " on rows that it has seen, ",
        Term(validation_score, "validation", "validation"),
        " on rows that it has not. ",
    ]


def _describe_test_status(
    choice: int, evaluations: Evaluations, metric: Metric
) -> list[str | Term]:
    if not evaluations:
        return ["The test is sealed."]
    if len(evaluations) > 1:
        return [Term(f"After {len(evaluations)} looks, the test is validation.", "bad", "test")]
    if choice not in evaluations:
        return ["A second look would be validation."]
    test_score = format_score(evaluations[choice].score, metric, SCORE_DECIMALS)
    return ["Your one test gives ", Term(test_score, "test", "test"), "."]
