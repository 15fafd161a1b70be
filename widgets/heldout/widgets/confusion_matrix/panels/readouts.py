"""The metric tiles: accuracy, the majority-class baseline, and macro and weighted averages."""

from ....explorer import cached
from ....scene import Tile, Tiles, number, percent
from .. import text
from ..model import ConfusionMatrixState


@cached()
def build_metric_tiles(state: ConfusionMatrixState) -> Tiles:
    result = state.compute()
    majority_code = int(result.support.argmax())
    majority_name = text.list_class_names(state, text.MAX_TICK_LENGTH)[majority_code]
    tiles = [
        Tile(
            "Accuracy",
            *text.format_estimate(result.accuracy, result.accuracy_interval),
            lights="correct",
        ),
        Tile(
            "Majority rule",
            percent(result.majority_accuracy),
            f"always predict {majority_name}",
            role="baseline",
            lights=f"true{majority_code}",
        ),
        _build_mean_tile("Macro", result.macro_f1, result.macro_recall, result.macro_precision),
        _build_mean_tile(
            "Weighted", result.weighted_f1, result.weighted_recall, result.weighted_precision
        ),
    ]
    return Tiles("metrics", tiles, weight=1.2, min_width=22)


def _build_mean_tile(average: str, f1: float, recall: float, precision: float) -> Tile:
    detail = f"recall {percent(recall)}\nprecision {percent(precision)}"
    return Tile(f"{average} F1", number(f1, 2), detail)
