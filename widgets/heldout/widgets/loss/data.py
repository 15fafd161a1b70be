"""The cases that `LossExplorer` shows: a built-in scenario, or the user's data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...datasets import depot, outreach
from ...validation import Array

SCENARIO_NAMES = ("depot", "three_days", "cafe", "four_numbers", "uptake")
PAST_COUNT, FUTURE_COUNT = 21, 100


@dataclass(frozen=True)
class DataNames:
    """The nouns for one row, the target, its unit, and the part that is known in advance."""

    case: str = "case"
    target: str = "y"
    unit: str = ""
    known: str = "known"
    #: For a binary target, the names of class 0 and class 1.
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cases:
    """Outcomes in time order, optionally with the part of each that was known in advance."""

    y: Array
    known: Array | None = None

    @classmethod
    def from_rows(cls, *rows: tuple[float, ...]) -> Self:
        """Create cases from rows of (known, outcome), or of (outcome,)."""
        *known, y = np.array(rows, dtype=float).T
        return cls(y, *known)

    def __getitem__(self, rows: slice) -> Cases:
        return Cases(self.y[rows], None if self.known is None else self.known[rows])

    def compute_targets(self, is_offset: bool) -> Array:
        """Return the constant's targets: ``y - known`` for an offset, or else ``y``."""
        return self.y - self.known if is_offset and self.known is not None else self.y

    def find_outlier_index(self) -> int:
        """Return the index of the row that the trait ``outlier`` moves."""
        return int(self.compute_targets(is_offset=True).argmax())

    def add_outlier(self, shift: float) -> Self:
        """Return a copy in which ``shift`` is added to ``y`` at `find_outlier_index`."""
        y = self.y.copy()
        y[self.find_outlier_index()] += shift
        return replace(self, y=y)


@dataclass(frozen=True)
class LossData:
    """The training cases (``past``), optional test cases (``future``) and display names."""

    names: DataNames
    past: Cases
    future: Cases | None = None
    #: The initial trait values that are not derived from the data.
    initial_traits: Mapping[str, Any] = frozendict()
    is_builtin: bool = True
    is_simulated: bool = False
    #: Whether the trait ``contract`` has an effect.
    has_contract: bool = False

    @property
    def is_binary(self) -> bool:
        return bool(self.names.classes)

    @property
    def has_known(self) -> bool:
        return self.past.known is not None


def build_scenario(name: str, contract: bool, random_state: int) -> LossData:
    """Return a built-in scenario. The depot's new ``contract`` starts after the past days."""
    depot_names = DataNames("day", "total", "parcels", "confirmed")
    row_count = PAST_COUNT + FUTURE_COUNT
    match name:
        case "three_days":
            return LossData(
                depot_names,
                past=Cases.from_rows((40, 52), (60, 68), (80, 90)),
                future=Cases.from_rows((50, 95 if contract else 63)),
                initial_traits={"prediction": 0, "loss": "absolute"},
                has_contract=True,
            )
        case "cafe":
            return LossData(
                DataNames("day", "served", "lunches", "booked"),
                past=Cases.from_rows((20, 31), (30, 41), (40, 48)),
                future=Cases.from_rows((25, 37)),
                initial_traits={"prediction": 5, "loss": "absolute"},
            )
        case "four_numbers":
            past = Cases(np.array([1.0, 2, 3, 10]))
            return LossData(DataNames("number", "value"), past, initial_traits={"prediction": 6})
        case "uptake":
            names = DataNames("household", "signing up", classes=("Did not", "Signed up"))
            cases = Cases(outreach(row_count, random_state=random_state)["uptake"].astype(float))
            return LossData(names, cases[:PAST_COUNT], cases[PAST_COUNT:], is_simulated=True)
    contract_day = PAST_COUNT + 1 if contract else None
    days = depot(row_count, contract_day=contract_day, random_state=random_state)
    cases = Cases(days["total"].astype(float), days["confirmed"].astype(float))
    return LossData(
        depot_names,
        past=cases[:PAST_COUNT],
        future=cases[PAST_COUNT:],
        initial_traits={"prediction": 20, "outlier": 20},
        is_simulated=True,
        has_contract=True,
    )
