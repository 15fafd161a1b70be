"""The `SelectionBias` widget."""

lazy import pandas as pd

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from .model import TRY_COUNTS, SelectionBiasResult, SelectionBiasState, evaluate_best_candidate
from .panels import build_scene


class SelectionBias(SelectionBiasState, Explorer[SelectionBiasResult]):
    """Select the best of many classifiers on random labels, then score it on new data.

    Examples
    --------
    >>> widget = SelectionBias(n_tries=100, n_samples=30)
    >>> widget.result.score > 0.65, round(widget.result.fresh, 1)
    (True, 0.5)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return the result at the current ``n_tries``, and at each value that its handle offers.

        Examples
        --------
        >>> SelectionBias().table().n_tries.tolist()[-3:]
        [800, 900, 1000]
        """
        state = replace_traits(self)
        try_counts = sorted({*TRY_COUNTS, state.n_tries})
        return pd.DataFrame([vars(evaluate_best_candidate(state, n)) for n in try_counts])
