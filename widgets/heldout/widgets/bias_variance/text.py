"""The sentences, footnotes, labels and number formats of `BiasVarianceCurve`."""

from collections.abc import Callable
from typing import Any

from ...scene import Term, count, number
from ...scene.formatting import truncate_label
from ...stats.bias_variance import BiasVarianceResult
from ..sampling_design import format_missing_interval_note
from .data import SINE_SCENARIO, EstimatorData, TraitValue, to_trait_value
from .model.hyperparameters import HYPERPARAMETERS
from .model.resampling import ResamplingEstimate
from .model.simulation import LearningCurves, SampleFit
from .model.state import BiasVarianceState, compute_error_on_range

QUESTION = "How flexible should the model be?"
#: The color role of test points and test errors.
NEW_DATA_ROLE = "validation"
MODEL_TITLES = {"polynomial": "Polynomial", "ridge": "Ridge", "knn": "k-NN", "tree": "Tree"}
VIEW_TITLES = {"flexibility": "Flexibility", "learning": "More data"}
PARAM_PREFIXES = {"polynomial": "degree ", "ridge": "alpha = ", "knn": "k = ", "tree": "depth "}
#: An error within this relative tolerance of the minimum is described as near-optimal.
NEAR_OPTIMAL_TOLERANCE = 0.05
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

type Sentence = list[str | Term]


def format_error(value: float) -> str:
    """Format an error. Below 10, use three decimals, so that all its components align."""
    if value >= 1e6:
        return f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
    return number(value, 3) if value < 10 else number(value)


def format_param_value(value: TraitValue) -> str:
    """Format a hyperparameter value as a tick label.

    >>> [format_param_value(value) for value in (12, 0.25, 1e-6)]
    ['12', '0.25', '10⁻⁶']
    """
    if isinstance(value, str):
        return truncate_label(value, 24)
    mantissa, exponent = f"{value:.6e}".split("e")
    if float(mantissa) == 1 and not -3 < int(exponent) < 4:
        return "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return (f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.3g}").replace("-", "−")


def format_model_param(model: str, value: float) -> str:
    """Format a built-in model's hyperparameter with its name, as in "degree 3"."""
    return PARAM_PREFIXES[model] + format_param_value(value)


def format_flexibility_axis_label(model: str) -> str:
    return f"{HYPERPARAMETERS[model].description.capitalize()}: more flexible →"


def format_estimator_param(data: EstimatorData, value: Any) -> str:
    """Format an estimator's hyperparameter with its name, as in "max_depth = 3"."""
    return f"{data.base_param_name} = {format_param_value(to_trait_value(value))}"


def describe_gap(gap: float, format_value: Callable[[float], str]) -> Sentence:
    """Describe the generalization gap: the error on new data minus the training error."""
    if gap <= 0:
        return ["The training error is no lower, so there is no gap. "]
    gap_term = Term(f"a gap of {format_value(gap)}", lights="train new")
    return ["The training error flatters by ", gap_term, ". "]


# Simulated data


def build_diagnosis_sentence(model: str, errors: BiasVarianceResult, index: int) -> Sentence:
    """Report the expected errors at ``index``, and whether the model underfits or overfits."""
    best_index, test_error = errors.best_index, errors.new_error[index]
    excess_bias2 = errors.bias2[index] - errors.bias2[best_index]
    excess_variance = errors.variance[index] - errors.variance[best_index]
    if test_error <= errors.new_error[best_index] * (1 + NEAR_OPTIMAL_TOLERANCE) + 1e-4:
        diagnosis = Term("is the best" if index == best_index else "is about right", "good")
    elif excess_bias2 > excess_variance:
        diagnosis = Term("misses the pattern", "bias", "bias")
    else:
        diagnosis = Term("chases the noise", "variance", "variance")
    return [
        f"With {format_model_param(model, errors.flexibility[index])} the fit ",
        diagnosis,
        ": its error averages ",
        Term(f"{format_error(errors.train_error[index])} in training", "train", "train"),
        " and ",
        Term(f"{format_error(test_error)} on new data", NEW_DATA_ROLE, "new"),
        ".",
    ]


def build_sample_sentence(state: BiasVarianceState, sample: SampleFit) -> Sentence:
    """Report the training and test errors of the model fitted to ``sample``."""
    train_text = f"{format_error(sample.train_error)} on its {len(sample.x)} training points"
    test_text = f"{format_error(sample.new_error)} on {len(sample.x_new)} new ones"
    return [
        f"With {format_model_param(state.model, state.flexibility)} this fit's error is ",
        Term(train_text, "train", "train"),
        " and ",
        Term(test_text, NEW_DATA_ROLE, "new"),
        ".",
    ]


def build_extrapolation_sentence(state: BiasVarianceState) -> Sentence:
    """Compare the expected errors of interpolation and extrapolation."""
    interpolation_error = compute_error_on_range(state, SINE_SCENARIO.training_range)
    extrapolation_error = compute_error_on_range(state, SINE_SCENARIO.extrapolation_range)
    role = "bad" if extrapolation_error > 2 * interpolation_error else NEW_DATA_ROLE
    param_text = format_model_param(state.model, state.flexibility)
    return [
        f"With {param_text} the error on new data averages ",
        Term(format_error(interpolation_error), NEW_DATA_ROLE, "new"),
        " among the training points, and ",
        Term(format_error(extrapolation_error), role),
        " past the last one.",
    ]


def build_learning_sentence(state: BiasVarianceState, curves: LearningCurves) -> Sentence:
    """Compare the test error and the optimal hyperparameter value at two sample sizes."""
    sizes, errors = curves.get_curve(state.flexibility)
    max_size = curves.sizes[-1]
    size = state.n_samples if state.n_samples < max_size else sizes[0]
    test_error = errors.new_error[sizes.index(size)]
    parts: Sentence = [
        f"With {format_model_param(state.model, state.flexibility)} the error is ",
        Term(f"{format_error(test_error)} on {size} points", NEW_DATA_ROLE, "new"),
    ]
    if size < max_size:
        final_text = f"{format_error(errors.new_error[-1])} on {max_size}"
        parts += [" and ", Term(final_text, NEW_DATA_ROLE, "new")]
    initial_best, final_best = (curves.errors_by_size[n].best for n in (size, max_size))
    initial_term = Term(format_model_param(state.model, initial_best), "good")
    if initial_best == final_best:
        return [*parts, ". The best stays at ", initial_term, "."]
    final_term = Term(format_param_value(final_best), "good")
    parts += [". The best moves from ", initial_term, " to ", final_term]
    is_smaller_fraction = final_best / max_size < initial_best / size
    if state.model == "knn" and initial_best < final_best and is_smaller_fraction:
        parts.append(", a smaller share of the points")
    return [*parts, "."]


def build_simulation_summary(
    model: str, errors: BiasVarianceResult, index: int, baseline_error: float
) -> Sentence:
    """Report the generalization gap at ``index``, the lowest error and the baseline's error."""
    # Rounding first makes the gap equal the difference of the displayed errors.
    gap = round(errors.new_error[index], 3) - round(errors.train_error[index], 3)
    best_text = (
        f"{format_error(errors.new_error.min())}, at {format_model_param(model, errors.best)}"
    )
    return [
        *describe_gap(gap, format_error),
        "The least error is ",
        Term(best_text, "good"),
        ". Always predicting the mean gives ",
        Term(format_error(baseline_error), "baseline"),
        ".",
    ]


def build_simulation_note(n_refits: int) -> str:
    return (
        "Simulated: sin(2x) plus noise. Errors are mean squares; averages are over "
        f"{n_refits} samples at the same x."
    )


# User data


def build_resampling_sentence(
    data: EstimatorData, estimate: ResamplingEstimate, index: int
) -> Sentence:
    """Report the errors at ``index``; compare with the minimum by the one-standard-error rule."""
    errors, best_index = estimate.errors, estimate.errors.best_index
    test_error, min_error = errors.new_error[index], errors.new_error[best_index]
    parts: Sentence = [
        f"With {format_estimator_param(data, errors.flexibility[index])} a refit's error averages ",
        Term(f"{number(errors.train_error[index])} in training", "train", "train"),
        " and ",
        Term(f"{number(test_error)} on held-out rows", NEW_DATA_ROLE, "new"),
    ]
    if min_error >= estimate.baseline * (1 - 1e-9):
        return [*parts, ". ", Term("No setting beats the baseline", "bad"), "."]
    if index == best_index:
        return [*parts, ", ", Term("the least of those tried", "good"), "."]
    is_near_optimal = test_error <= min_error + estimate.standard_error[best_index]
    comparison = ", within a standard error of " if is_near_optimal else ". Best is "
    return [*parts, comparison, Term(format_estimator_param(data, errors.best), "good"), "."]


def build_resampling_summary(
    data: EstimatorData, estimate: ResamplingEstimate, index: int
) -> Sentence:
    """Report the generalization gap at ``index``, and the size of the training sets."""
    errors = estimate.errors
    return [
        *describe_gap(errors.new_error[index] - errors.train_error[index], number),
        f"Each refit learns from {count(estimate.n_train, 'row')}; on all {len(data.y):,}, "
        "a model can usually be more flexible.",
    ]


def build_resampling_note(data: EstimatorData, interval_reason: str) -> str:
    """Describe the metric, the resampling and the intervals."""
    note = (
        f"{_get_metric_name(data)}. {data.n_refits} refits a setting, each on about two fifths of "
        f"the {count(len(data.y), 'row')} and scored on rows that it did not see."
    )
    if data.groups is not None:
        note += " Groups stay whole."
    if interval_reason:
        return note + format_missing_interval_note(interval_reason)
    return note + " Ranges: rough 95% confidence intervals."


def _get_metric_name(data: EstimatorData) -> str:
    if not data.classes:
        return "Mean squared error"
    if hasattr(data.estimator, "predict_proba"):
        return "Brier score"
    return "Error rate" if len(data.classes) == 2 else "Twice the error rate"
