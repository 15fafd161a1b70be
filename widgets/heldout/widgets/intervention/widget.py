"""The `InterventionExplorer` widget."""

import math

lazy import pandas as pd

from ...explorer import Explorer
from ...scene import Scene
from .model import InterventionResult, InterventionState
from .panels import build_scene


class InterventionExplorer(InterventionState, Explorer[InterventionResult]):
    """Compare the association between x and y with the effect of intervening on x.

    Examples
    --------
    >>> result = InterventionExplorer(story="job_training").result
    >>> round(result.trial, 2), round(result.naive, 1)
    (1.79, -15.2)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return a row per scalar result field, with its 95% confidence interval or NaN.

        Examples
        --------
        >>> list(InterventionExplorer().table())
        ['quantity', 'value', 'low', 'high']
        """
        fields = vars(self.result)
        rows = [
            (name, value, *fields.get(f"{name}_interval", (math.nan, math.nan)))
            for name, value in fields.items()
            if not name.endswith("_interval")
        ]
        return pd.DataFrame(rows, columns=["quantity", "value", "low", "high"])
