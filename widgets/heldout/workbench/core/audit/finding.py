"""The result type of every check."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..derivations import Derivation

#: Checks that scan every column use at most this many rows.
MAX_SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class Finding:
    """An observation about the table, and the question for the user that resolves it.

    Attributes
    ----------
    kind : str
        "groups", "times", "strategy" (both, on too few rows), "missing" (missing-value codes),
        "type" (numbers stored as text), "task", "formula" (columns that give the target exactly)
        or "predictor".
    columns : tuple of str
    observation, question : str
    codes : tuple
        The suspected missing-value codes.
    is_blocking : bool
        Whether the test is refused while the question is open.
    is_assumed : bool
        For "groups", "missing" and "type", whether the answer is yes while the question is open.
    derivation : Derivation or None
        How the groups are computed from the column, if they are not its values.
    is_measurement : bool
        Whether the suspected groups are a quantity, which stays a feature.
    """

    kind: Literal["groups", "times", "strategy", "missing", "type", "task", "formula", "predictor"]
    columns: tuple[str, ...]
    observation: str
    question: str
    codes: tuple[Any, ...] = ()
    is_blocking: bool = False
    is_assumed: bool = False
    derivation: Derivation | None = field(default=None, repr=False)
    is_measurement: bool = False
