"""The `LeakageLab` widget."""

import copy
from typing import Any

lazy import pandas as pd

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from .model import LeakageState, get_scenario, get_setting
from .model.scenario import LeakageResult
from .panels import build_scene
from .text import format_runnable_code


class LeakageLab(LeakageState, Explorer[LeakageResult]):
    """See how six kinds of data leakage inflate a validation score, and the code that fixes each.

    Examples
    --------
    >>> result = LeakageLab(leak="selection").result
    >>> round(result.leaky, 2), round(result.honest, 2)
    (0.85, 0.48)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def data(self) -> dict[str, Any]:
        """Return a copy of the variables that `code` reads, and of the new data.

        Examples
        --------
        >>> list(LeakageLab().data())
        ['X', 'y', 'X_new', 'y_new']
        """
        state = replace_traits(self)
        return copy.deepcopy(get_scenario(state).get_variables(get_setting(state)))

    def code(self, *, mended: bool = True) -> str:
        """Return the displayed code with its imports. Run on `data`, it assigns ``score``.

        Parameters
        ----------
        mended : bool
            Whether to return the corrected code instead of the leaky code.

        Examples
        --------
        >>> widget = LeakageLab(leak="baseline")
        >>> variables = widget.data()
        >>> exec(widget.code(mended=False), variables)
        >>> print(f"{variables['score']:.1f}")
        13.4
        """
        return format_runnable_code(replace_traits(self), is_corrected=mended)

    def table(self) -> pd.DataFrame:
        """Return both procedures' validation and new-data scores, with 95% confidence intervals.

        Examples
        --------
        >>> LeakageLab().table()["test"].tolist()
        ['leaky', 'honest', 'fresh', 'honest_fresh']
        """
        result, rows = self.result, []
        for name in ("leaky", "honest", "fresh", "honest_fresh"):
            score, (low, high) = result.get_estimate(name)
            rows.append((name, result.metric, score, low, high))
        return pd.DataFrame(rows, columns=["test", "metric", "score", "low", "high"])
