"""The `RuleVsModel` widget."""

lazy import pandas as pd

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from .model import RuleVsModelResult, RuleVsModelState, get_accuracies
from .panels import build_scene


class RuleVsModel(RuleVsModelState, Explorer[RuleVsModelResult]):
    """Write a rule by dragging its boundary, and compare it with one learned from examples.

    Examples
    --------
    >>> widget = RuleVsModel(model="tree", limit=10)
    >>> widget.result.model_fresh > widget.result.rule_fresh
    True
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return each rule's training and test accuracy, with the latter's 95% interval.

        Examples
        --------
        >>> RuleVsModel().table()["rule"].tolist()
        ['majority', 'written', 'logistic', 'knn', 'tree', 'centroid']
        """
        rows = [
            (name, accuracy.train.value, accuracy.test.value, *accuracy.test.interval)
            for name, accuracy in get_accuracies(replace_traits(self)).items()
        ]
        return pd.DataFrame(rows, columns=["rule", "train", "fresh", "fresh_low", "fresh_high"])
