"""Several models' predictions for the same rows, and the validation of their names and metric."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ....stats.metrics import METRIC_BY_SCORING, Metric
from ....validation import Array
from ....validation.columns import format_values
from ....validation.text import as_noun_forms, as_text

MAX_MODELS = 10


@dataclass(frozen=True)
class DisplayLabels:
    """The heading, and the singular and plural noun for a row."""

    title: str = "Is one model really better than the other?"
    noun: str = "case"
    plural: str = "cases"


@dataclass(frozen=True, eq=False)
class ModelOutput:
    """One model's predictions for each row."""

    #: The input of ``metric.compute``.
    y_pred: Array
    #: A mask of the misclassified rows, or the absolute errors of a regressor.
    errors: Array
    #: The score of the positive class, if it is known.
    y_score: Array | None = None


@dataclass(frozen=True, eq=False)
class FoldScores:
    """Each model's validation score per fold, for a cross-validation with two or more folds."""

    scores: Mapping[str, Array]
    fold_count: int
    #: Validation rows divided by training rows, over all folds.
    size_ratio: float


@dataclass(frozen=True, eq=False)
class Predictions:
    """The targets of the evaluated rows, and each model's predictions for them."""

    metric: Metric
    #: The input of ``metric.compute``.
    y_true: Array
    outputs: Mapping[str, ModelOutput]
    #: A mask of the positive rows, if the outputs have ``y_score``.
    positive: Array | None = None
    groups: Array | None = None
    times: Array | None = None
    #: The index of each row in the user's ``X``; None if the rows keep their original indices.
    row_indices: Array | None = None
    folds: FoldScores | None = None
    #: Each model's true (population) score; None for user data.
    true_scores: Mapping[str, float] | None = None
    labels: DisplayLabels = field(default_factory=DisplayLabels)

    @property
    def row_count(self) -> int:
        return len(self.y_true)

    @property
    def is_simulated(self) -> bool:
        return self.true_scores is not None


def get_metric(scoring: Any) -> Metric:
    """Return the metric that ``scoring`` names."""
    if isinstance(scoring, str) and scoring in METRIC_BY_SCORING:
        return METRIC_BY_SCORING[scoring]
    error_class = ValueError if isinstance(scoring, str) else TypeError
    raise error_class(
        f"scoring={scoring!r} has no paired confidence interval. "
        f"Pass one of {format_values(METRIC_BY_SCORING, len(METRIC_BY_SCORING))}."
    )


def as_named_models(models: Any, parameter: str) -> dict[str, Any]:
    """Return the items of a mapping, or the columns of a data frame, by name as a string."""
    if not (isinstance(models, Mapping) or hasattr(models, "columns")):
        raise TypeError(
            f"{parameter} is of type {type(models).__name__}. Pass a dict with one item for each "
            "model, such as {'logistic': ..., 'forest': ...}."
        )
    keys = list(models if isinstance(models, Mapping) else models.columns)
    if not 2 <= len(keys) <= MAX_MODELS:
        raise ValueError(f"{parameter} must hold 2 to {MAX_MODELS} models, not {len(keys):,}.")
    names = [as_text(str(key), f"Each name in {parameter}") for key in keys]
    if len(set(names)) < len(names):
        raise ValueError(
            f"{parameter} repeats a name: {format_values(names, MAX_MODELS)}. "
            "Give each model its own."
        )
    return {name: models[key] for name, key in zip(names, keys, strict=True)}


def as_display_labels(title: Any, noun: Any) -> DisplayLabels:
    """Validate the constructors' ``title`` and ``noun``."""
    title = DisplayLabels.title if title is None else as_text(title, "title")
    return DisplayLabels(title) if noun is None else DisplayLabels(title, *as_noun_forms(noun))
