"""The state of `LeakageLab`, and the evaluation of its selected scenario."""

from collections.abc import Collection
from typing import Any

from ....explorer import Choice, ExplorerState, Number, Seed, Whole, cached
from .preprocessing import EncodingScenario, ScalingScenario, SelectionScenario
from .scenario import Evaluation, LeakageResult, LeakageScenario
from .temporal import WARM_UP_DAYS, BaselineScenario, FutureScenario, WindowsScenario

SCENARIOS: dict[str, type[LeakageScenario]] = {
    "selection": SelectionScenario,
    "future": FutureScenario,
    "encoding": EncodingScenario,
    "scaling": ScalingScenario,
    "windows": WindowsScenario,
    "baseline": BaselineScenario,
}


class LeakageState(ExplorerState[LeakageResult]):
    lead = "n_kept"
    blocks = ("mechanism", "scores", "leaky_code", "honest_code")

    leak = Choice(SCENARIOS, help="The leak to show. Setting a leak's own trait also selects it.")
    n_kept = Whole(20, 1, 100, help='For "selection": the number of noise features to keep.')
    week = Whole(15, 0, 30, help='For "future": the week in which the prediction is needed.')
    per_postcode = Whole(2, 1, 24, help='For "encoding": the number of customers in a postcode.')
    outlier = Number(
        0, 0, 20, help='For "scaling": the amount added to one feature of one validation row.'
    )
    overlap = Number(
        0.8, 0, 0.9, help='For "windows": the fraction of a window that the next one repeats.'
    )
    days = Whole(
        3, 1, WARM_UP_DAYS, help='For "baseline": the number of earlier days in the rolling mean.'
    )
    random_state = Seed(help='The random seed of the sample or, for "scaling", of the split.')

    def settle(self, changed: Collection[str]) -> None:
        for leak, scenario_class in SCENARIOS.items():
            if scenario_class.trait in changed:
                self.set_defaults(leak=leak)
                break

    def compute(self) -> LeakageResult:
        return evaluate_scenario(self).result


def get_setting(state: LeakageState) -> Any:
    """Return the value of the selected leak's trait."""
    return getattr(state, SCENARIOS[state.leak].trait)


@cached(keep=3)
def get_scenario(state: LeakageState) -> LeakageScenario:
    return SCENARIOS[state.leak](state.random_state)


@cached(keep=32)
def evaluate_scenario(state: LeakageState) -> Evaluation:
    return get_scenario(state).evaluate(get_setting(state))
