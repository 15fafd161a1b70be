"""The panel of the fitted model: its decision regions and its prediction for the new household."""

from functools import partial

import numpy as np

from ....explorer import cached
from ....scene import Grips, Labels, Mark, Panel, Points, Segments, contour, region
from ....stats.small_models import (
    BinaryClassifier,
    DecisionTreeClassifier,
    KNeighborsClassifier,
    NearestCentroid,
)
from ....validation import Array
from ..model import (
    RuleVsModelState,
    get_case_features,
    get_selected_model,
    get_training_set,
    score_fitted_predictors,
)
from ..text import MODEL_LABELS, format_prediction
from .gestures import move_case, move_household
from .scatter import (
    MINUTES_AXIS,
    REGION_ALPHA,
    REGION_TOP,
    VISITS_AXIS,
    build_household_points,
    build_scatter_panel,
    get_jittered_visits,
)

#: Just above 0.5, because a tied vote predicts class 0.
DECISION_THRESHOLD = 0.5 + 1e-9
#: The probabilities at which the shading of either class darkens.
CONFIDENCE_LEVELS = (0.7, 0.9)


@cached()
def build_learned_panel(state: RuleVsModelState) -> Panel:
    model, x, y = get_selected_model(state), state.case_minutes, state.case_visits
    prediction = format_prediction(model, get_case_features(state))
    return build_scatter_panel(
        state,
        "learned",
        f"The computer learns: {MODEL_LABELS[state.model].lower()}",
        [
            *_build_decision_regions(state),
            *_build_reference_marks(state),
            *build_household_points(state, model, "learned"),
            Points(x, y, role="model", size=7),  # Remains visible if controls= omits the grip.
            Labels(x, y, f"new household: {prediction}", role="model", dy=1.45, bold=True),
        ],
        [
            _build_household_grips(state),
            Grips("case", "New household", x, y, move_case, role="model"),
        ],
        score_fitted_predictors(state)[state.model].train,
    )


@cached()
def _build_household_grips(state: RuleVsModelState) -> Grips:
    x, y = get_training_set(state).X[:, 0], get_jittered_visits(state)
    on_drag = partial(move_household, state.n_samples, state.added, state.moved)
    return Grips("households", "Household", x, y, on_drag, quiet=True)


@cached()
def _build_decision_regions(state: RuleVsModelState) -> list[Mark]:
    """Shade each class's region, darker where its probability is higher, and draw the boundary."""
    model = get_selected_model(state)
    x, y = _build_grid(model)
    grid_points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    probabilities = model.predict_proba(grid_points)[:, 1].reshape(len(y), len(x))
    if isinstance(model, KNeighborsClassifier):
        probabilities = _smooth_columns(_smooth_columns(probabilities).T).T
    levels = () if isinstance(model, NearestCentroid) else CONFIDENCE_LEVELS
    alpha = 0.065 if levels else REGION_ALPHA
    return [
        *(
            region(x, y, probabilities, level, role="positive", alpha=alpha)
            for level in (DECISION_THRESHOLD, *levels)
        ),
        *(
            region(x, y, -probabilities, level - 1, role="negative", alpha=alpha)
            for level in (1 - DECISION_THRESHOLD, *levels)
        ),
        contour(x, y, probabilities, DECISION_THRESHOLD, role="model", width=2.5),
    ]


def _build_grid(model: BinaryClassifier) -> tuple[Array, Array]:
    """Return the x and y coordinates at which to evaluate ``model``."""
    x_limits, y_limits = (MINUTES_AXIS.low, MINUTES_AXIS.high), (VISITS_AXIS.low, REGION_TOP)
    if isinstance(model, DecisionTreeClassifier):
        return _bracket_thresholds(model, 0, x_limits), _bracket_thresholds(model, 1, y_limits)
    x_count, y_count = (110, 60) if isinstance(model, KNeighborsClassifier) else (30, 24)
    return np.linspace(*x_limits, x_count), np.linspace(*y_limits, y_count)


def _bracket_thresholds(
    tree: DecisionTreeClassifier, feature: int, limits: tuple[float, float]
) -> Array:
    """Return ``limits`` and grid coordinates on both sides of each split on ``feature``."""
    thresholds = np.array([split.threshold for split in tree.splits_ if split.feature == feature])
    return np.unique(np.r_[limits, thresholds - 1e-4, thresholds + 1e-4])


def _smooth_columns(values: Array) -> Array:
    """Apply a [1, 2, 1] filter along axis 0, which reduces the aliasing of contours."""
    padded = np.r_[values[:1], values, values[-1:]]
    return (padded[:-2] + 2 * padded[1:-1] + padded[2:]) / 4


def _build_reference_marks(state: RuleVsModelState) -> list[Mark]:
    """Connect the new household to its nearest neighbours, or to the centroids."""
    model, X_case = get_selected_model(state), get_case_features(state)
    minutes, visits = X_case[0]
    if isinstance(model, KNeighborsClassifier):
        indices = model.find_neighbors(X_case)[0]
        x, y = get_training_set(state).X[indices, 0], get_jittered_visits(state)[indices]
        return [Segments(minutes, visits, x, y, alpha=0.6, width=1.25)]
    if isinstance(model, NearestCentroid):
        roles = np.where(model.centroid_labels_, "positive", "negative")
        x, y = model.centroids_.T
        return [
            Segments(minutes, visits, x, y, role=roles, dash=True),
            Points(x, y, shape="cross", size=10, role=roles),
            Labels(x, y, "average", role=roles, dy=1.2, bold=True),
        ]
    return []
