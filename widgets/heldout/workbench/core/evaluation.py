"""Evaluate one model on the test set, and break out-of-fold scores down by subgroup."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from ...scene import count
from ...stats.confusion import ConfusionCounts, count_confusion
from ...stats.intervals import (
    Estimate,
    Interval,
    SamplingDesign,
    Verdict,
    estimate_proportion,
    evaluate_predictions,
)
from ...stats.intervals.design import MIN_TIME_STEPS
from ...stats.metrics import Metric, UndefinedMetricError, predict_baseline
from ...stats.ranking import Ranking
from ...stats.scoring import get_true_values, score_predictions
from ...validation import Array
from .comparison import (
    Comparison,
    ModelResult,
    limit_openmp_threads,
    score_folds,
    shuffle_rows,
    suppress_fit_warnings,
    to_metric_input,
)
from .experiment import Experiment
from .models import DecisionRuleClassifier, predict_class_codes
from .partition import encode_target
from .preprocessing import FeatureSet


@dataclass(frozen=True)
class TestEvaluation:
    """One evaluation on the test set.

    Attributes
    ----------
    number : int
        1 for the first evaluation of this table.
    score, baseline : float
        The scores of the model and of the baseline on the test rows. With a positive class,
        accuracy is at the chosen threshold.
    interval, gain : (float, float)
        95% confidence intervals for the score, and for its improvement on the baseline.
    verdict : {"better", "worse", "inconclusive"}
        The model against the baseline.
    method, reason : str
        How the intervals were computed; or, if they are NaN, the cause and the data required.
    counts : ConfusionCounts or None
        At the chosen threshold, if there is a positive class.
    rates : dict of str to Estimate
        "recall", "precision" and "false_positive_rate" at that threshold.
    pipeline : Pipeline
        The tested model, fitted on the development rows. It takes rows with the table's columns,
        and ``predict`` uses the tested threshold.
    """

    __test__ = False  # Not a pytest class.

    number: int
    target: str
    model: str
    title: str
    metric: Metric
    score: float
    interval: Interval
    baseline: float
    gain: Interval
    verdict: Verdict
    method: str
    reason: str
    cross_validated: float
    n_rows: int
    counts: ConfusionCounts | None
    rates: dict[str, Estimate]
    pipeline: Any


def evaluate_model(
    experiment: Experiment, comparison: Comparison, name: str, number: int
) -> TestEvaluation:
    """Refit a model on all development rows, and score the test rows."""
    problem, split, metric = experiment.problem, experiment.split, experiment.metric
    assert problem.y is not None and experiment.spec.target is not None
    result, X = comparison.results[name], experiment.partition.frame[experiment.features]
    pipeline = build_pipeline(experiment, result)
    train = shuffle_rows(split.development, experiment.spec.random_state)
    with suppress_fit_warnings(), limit_openmp_threads():
        pipeline.fit(X.iloc[train], problem.y[train])
        if problem.classes is None:
            predictions = pipeline.predict(X.iloc[split.test])
        else:
            class_probabilities = pd.DataFrame(pipeline.predict_proba(X.iloc[split.test]))
            class_probabilities.columns = pipeline.classes_
            predictions = class_probabilities.reindex(
                columns=problem.classes.categories, fill_value=0.0
            ).values
    y_train = get_true_values(problem, split.development, metric)
    try:
        evaluation = evaluate_predictions(
            metric,
            get_true_values(problem, split.test, metric),
            _apply_threshold(experiment, predictions),
            predict_baseline(metric, y_train, len(split.test)),
            **get_dependence(experiment, split.test),
        )
    except UndefinedMetricError as error:
        raise ValueError(
            f"The test set has no {metric.label}: {error}. Raise test_size, or change the metric."
        ) from None
    time_limit = "" if evaluation.reason else describe_time_limit(experiment, split.test)
    out_of_fold = _apply_threshold(experiment, result.predictions)
    return TestEvaluation(
        number=number,
        target=experiment.spec.target,
        model=name,
        title=result.title,
        metric=metric,
        score=evaluation.score,
        interval=evaluation.interval,
        baseline=evaluation.baseline,
        gain=evaluation.gain_interval,
        verdict=evaluation.verdict,
        method=", ".join(filter(None, [evaluation.method, time_limit])),
        reason=evaluation.reason,
        cross_validated=float(score_folds(experiment, comparison.folds, out_of_fold).mean()),
        n_rows=len(split.test),
        counts=count_outcomes(experiment, predictions, split.test),
        rates=_estimate_rates(experiment, predictions, split.test),
        pipeline=pipeline,
    )


def build_pipeline(experiment: Experiment, result: ModelResult) -> Any:
    """Return the unfitted pipeline from the user's rows to decisions."""
    spec, features = experiment.spec, FeatureSet(experiment)
    model = result.candidate.make_estimator(result.param_value)
    if spec.is_classification:
        threshold = "auto" if spec.pos_label is None else spec.threshold
        model = DecisionRuleClassifier(
            model, threshold=threshold, pos_label=spec.pos_label, response_method="predict_proba"
        )
    reader, preprocessor = features.make_reader(), features.make_preprocessor()
    return Pipeline([("read", reader), ("prepare", preprocessor), ("model", model)])


def get_dependence(experiment: Experiment, rows: Array) -> dict[str, Any]:
    """Return the ``groups`` and ``times`` codes of these rows, as keyword arguments."""
    columns = {"groups": experiment.problem.groups, "times": experiment.problem.times}
    codes = {name: None if c is None else c.codes[rows] for name, c in columns.items()}
    return codes | {"times": None} if describe_time_limit(experiment, rows) else codes


def describe_time_limit(experiment: Experiment, rows: Array) -> str:
    """Return a clause if intervals on these rows are conditional on their time steps, else "".

    A short panel has too few steps to estimate variation over time, but its groups still give an
    interval for those steps.
    """
    groups, times = experiment.problem.groups, experiment.problem.times
    if groups is None or times is None:
        return ""
    if (step_count := len(np.unique(times.codes[rows]))) >= MIN_TIME_STEPS:
        return ""
    return (
        f"conditional on the {count(step_count, 'time step')} scored; allowing for variation "
        f"over time needs {MIN_TIME_STEPS}"
    )


def predict_classes(experiment: Experiment, probabilities: Array) -> Array:
    """Return the class codes that the tested pipeline predicts."""
    return predict_class_codes(
        probabilities, experiment.problem.positive_code, experiment.spec.threshold
    )


def count_outcomes(
    experiment: Experiment, predictions: Array, rows: Array
) -> ConfusionCounts | None:
    """Count these rows at the chosen threshold, if there is a positive class."""
    if experiment.problem.positive_code is None:
        return None
    is_positive, _ = _get_outcomes(experiment, predictions, rows)
    ranking = Ranking(is_positive, predictions[:, experiment.problem.positive_code])
    return count_confusion(ranking, experiment.spec.threshold)


def get_subgroup_labels(experiment: Experiment, comparison: Comparison) -> Array | None:
    """Return the subgroup of each out-of-fold row."""
    if experiment.spec.subgroups is None:
        return None
    column = experiment.partition.frame[experiment.spec.subgroups].iloc[comparison.rows]
    return column.astype(str).mask(column.isna(), "(missing)").to_numpy(object)


def score_subgroups(experiment: Experiment, comparison: Comparison, model: str) -> pd.DataFrame:
    """Score each subgroup's out-of-fold predictions. An undefined score is NaN."""
    labels, records = get_subgroup_labels(experiment, comparison), {}
    predictions = comparison.results[model].predictions
    y_pred = _apply_threshold(experiment, predictions)
    y_baseline = to_metric_input(experiment, comparison.results["baseline"].predictions)
    if experiment.metric.input_kind == "rank":
        # The baseline differs between folds, but is constant within each.
        y_baseline = np.zeros_like(y_baseline)

    def compute_score(values: Array, rows: Array) -> float:
        try:
            return score_predictions(
                values, experiment.problem, rows, rows, experiment.metric
            ).model
        except UndefinedMetricError:
            return np.nan

    for label in sorted(set([] if labels is None else labels)):
        mask = labels == label
        rows = comparison.rows[mask]
        records[label] = {
            "rows": len(rows),
            "score": compute_score(y_pred[mask], rows),
            "baseline": compute_score(y_baseline[mask], rows),
        }
        if counts := count_outcomes(experiment, predictions[mask], rows):
            records[label] |= {"found": counts.tp, "positives": counts.tp + counts.fn}
    return pd.DataFrame.from_dict(records, orient="index")


def _apply_threshold(experiment: Experiment, predictions: Array) -> Array:
    """Return the metric's input, with classes decided at the chosen threshold."""
    if experiment.metric.input_kind == "class":
        return predict_classes(experiment, predictions)
    return to_metric_input(experiment, predictions)


def _get_outcomes(experiment: Experiment, predictions: Array, rows: Array) -> tuple[Array, Array]:
    positive = experiment.problem.positive_code
    is_positive = encode_target(experiment.problem)[rows] == positive
    return is_positive, predict_classes(experiment, predictions) == positive


def _estimate_rates(experiment: Experiment, predictions: Array, rows: Array) -> dict[str, Estimate]:
    if experiment.problem.positive_code is None:
        return {}
    is_positive, is_flagged = _get_outcomes(experiment, predictions, rows)
    design = SamplingDesign(**get_dependence(experiment, rows))
    return {
        "recall": estimate_proportion(is_flagged, where=is_positive, design=design),
        "precision": estimate_proportion(is_positive, where=is_flagged, design=design),
        "false_positive_rate": estimate_proportion(is_flagged, where=~is_positive, design=design),
    }
