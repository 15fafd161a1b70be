"""The `NoFreeLunch` widget."""

lazy import pandas as pd

from ...explorer import Explorer
from ...scene import Scene
from .model import NoFreeLunchResult, NoFreeLunchState
from .panels import build_scene


class NoFreeLunch(NoFreeLunchState, Explorer[NoFreeLunchResult]):
    """Reveal the labels of three-bit inputs, and see every learner tie on the rest.

    Examples
    --------
    >>> widget = NoFreeLunch(n_known=6)
    >>> widget.result.n_possible, widget.result.accuracy.tolist()
    (4, [0.5, 0.5, 0.5, 0.5])
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return each learner's accuracy on the unseen inputs.

        Examples
        --------
        >>> list(NoFreeLunch().table())
        ['learner', 'accuracy', 'accuracy_on_rule']
        """
        result = self.result
        scores = {"accuracy": result.accuracy, "accuracy_on_rule": result.accuracy_on_rule}
        return pd.DataFrame({"learner": result.learners, **scores})
