"""The state of `ConfusionMatrixExplorer`, and its cached metrics and cell and class orders."""

from collections.abc import Collection

import numpy as np

from ....explorer import Choice, ExplorerState, Flag, Seed, Whole, cached
from ....validation import Array
from ..data.digits import MAX_TRAINING_ROWS, predict_digits
from ..data.predictions import MAX_CLASSES, Predictions
from .metrics import ConfusionMatrixResult, divide_or_nan, evaluate_classes
from .ordering import order_by_confusion, rank_cells

ZOOM_CLASS_COUNT = 10
MAX_RANK_STOPS = 100


class ConfusionMatrixState(ExplorerState[ConfusionMatrixResult]):
    lead = "rank"
    blocks = ("matrix", "confusions", "classes", "cases", "metrics")
    actions = ("matrix",)

    rank = Whole(
        1,
        1,
        MAX_CLASSES**2,
        help="The selected cell: 1 is the largest confusion, 2 the next, and so on. The diagonal "
        "follows the confusions, and the empty cells come last. `select` sets it by labels.",
    )
    normalize = Choice(
        ("none", "true", "pred"),
        help="Whether a cell shows its count, its share of the true class (its row), or its share "
        "of the predicted class (its column).",
    )
    order = Choice(
        ("labels", "confusion"),
        help="The order of the classes on screen. 'confusion' puts classes that are confused with "
        "each other side by side.",
    )
    zoom = Flag(
        False,
        help="Whether the matrix shows only ten classes: those of the selected cell, and those "
        "most confused with them.",
    )
    n_train = Whole(
        100, 20, MAX_TRAINING_ROWS, help="The number of training images.", scenario_only=True
    )
    random_state = Seed(help="The seed of the train-test split.", scenario_only=True)

    def settle(self, changed: Collection[str]) -> None:
        cell_count = get_predictions(self).class_count ** 2
        if self.rank > cell_count:
            raise ValueError(
                f"rank must be at most {cell_count:,}, the number of cells, not {self.rank:,}."
            )

    def compute(self) -> ConfusionMatrixResult:
        return compute_result(self)


@cached(keep=16)
def get_predictions(state: ConfusionMatrixState) -> Predictions:
    """Return the user's data, or else the scenario's predictions."""
    return state._data or predict_digits(state.n_train, state.random_state)


@cached()
def compute_result(state: ConfusionMatrixState) -> ConfusionMatrixResult:
    return evaluate_classes(get_predictions(state))


@cached()
def list_ranked_cells(state: ConfusionMatrixState) -> Array:
    """Return the (true, predicted) codes of every cell, in order of rank."""
    return rank_cells(compute_result(state).matrix)


@cached()
def compute_cell_ranks(state: ConfusionMatrixState) -> Array:
    """Return the rank of each cell, as a matrix."""
    true_codes, predicted_codes = list_ranked_cells(state).T
    ranks = np.empty(compute_result(state).matrix.shape, int)
    ranks[true_codes, predicted_codes] = np.arange(1, ranks.size + 1)
    return ranks


def get_selected_cell(state: ConfusionMatrixState) -> tuple[int, int]:
    """Return the codes of the selected cell's true and predicted class."""
    true_code, predicted_code = list_ranked_cells(state)[state.rank - 1].tolist()
    return true_code, predicted_code


def count_confusions(state: ConfusionMatrixState) -> int:
    """Return the number of non-empty cells off the diagonal."""
    matrix = compute_result(state).matrix
    return int(np.count_nonzero(matrix) - np.count_nonzero(matrix.diagonal()))


def list_rank_stops(state: ConfusionMatrixState) -> range:
    """Return the draggable values of ``rank``: those of the largest off-diagonal cells."""
    return range(1, min(count_confusions(state), MAX_RANK_STOPS) + 1)


@cached()
def compute_class_order(state: ConfusionMatrixState) -> Array:
    """Return the class codes in display order."""
    matrix = compute_result(state).matrix
    return order_by_confusion(matrix) if state.order == "confusion" else np.arange(len(matrix))


@cached()
def list_visible_classes(state: ConfusionMatrixState) -> Array:
    """Return the codes of the classes that the matrix shows, in display order."""
    order = compute_class_order(state)
    if not state.zoom:
        return order
    matrix, selected_codes = compute_result(state).matrix, list(get_selected_cell(state))
    errors = (matrix + matrix.T)[selected_codes].sum(axis=0, dtype=float)
    errors[selected_codes] = np.inf
    visible_codes = np.argsort(-errors, kind="stable")[:ZOOM_CLASS_COUNT]
    return order[np.isin(order, visible_codes)]


def normalize_matrix(state: ConfusionMatrixState) -> Array:
    """Return the matrix normalized per ``state.normalize``; a zero denominator gives NaN."""
    result = compute_result(state)
    match state.normalize:
        case "true":
            return divide_or_nan(result.matrix, result.support[:, None])
        case "pred":
            return divide_or_nan(result.matrix, result.predicted)
        case _:
            return result.matrix
