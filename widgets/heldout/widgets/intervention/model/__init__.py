"""The state of `InterventionExplorer`. Each scenario's estimates have their own submodule."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ....explorer import Choice, ExplorerState, Number, Seed, Whole, cached
from .. import data
from .campaign import CampaignResult, evaluate_campaign
from .common_cause import CommonCauseResult, MarksRegression, evaluate_hours, fit_marks_regression
from .job_training import JobTrainingResult, evaluate_job_training
from .targeting import TargetingResult, evaluate_targeting
from .trial import TrialResult, evaluate_trial

type InterventionResult = (
    CommonCauseResult | CampaignResult | TargetingResult | TrialResult | JobTrainingResult
)


@cached()
def get_marks_regression(state: InterventionState) -> MarksRegression:
    students = data.simulate_observed_students(state.effect, state.confounding, state.random_state)
    return fit_marks_regression(students)


@cached()
def get_depot_days(state: InterventionState) -> data.DepotDays:
    return data.simulate_depot_days(state.random_state)


@cached()
def get_households(state: InterventionState) -> data.Households:
    return data.simulate_households(state.random_state)


@cached()
def get_trial_students(state: InterventionState) -> data.TrialStudents:
    return data.simulate_trial_students(state.class_effect, state.random_state)


@cached()
def get_job_training_samples(state: InterventionState) -> data.JobTrainingSamples:
    return data.load_job_training_samples()


@dataclass(frozen=True)
class Scenario[Data]:
    """A scenario's main trait, data loader and evaluation function.

    Attributes
    ----------
    main_trait : str
        The trait that the scenario's handle sets. Setting it selects the scenario.
    get_data : callable
        Returns the scenario's data for a state. It does not read ``main_trait``.
    evaluate : callable
        Returns the result for that data and a value of ``main_trait``.
    """

    main_trait: str
    get_data: Callable[[InterventionState], Data]
    evaluate: Callable[[Data, Any], InterventionResult]


SCENARIOS: dict[str, Scenario[Any]] = {
    "common_cause": Scenario("hours", get_marks_regression, evaluate_hours),
    "campaign": Scenario("moved", get_depot_days, evaluate_campaign),
    "targeting": Scenario("calls", get_households, evaluate_targeting),
    "trial": Scenario("by_lot", get_trial_students, evaluate_trial),
    "job_training": Scenario("earnings_cap", get_job_training_samples, evaluate_job_training),
}


class InterventionState(ExplorerState[InterventionResult]):
    lead = "hours"
    blocks = (
        "observe",
        "intervene",
        "causes",
        "causes_cut",
        "numbers",
        "day",
        "days",
        "households",
        "gains",
        "estimate",
        "balance",
        "groups",
        "paths",
        "estimates",
    )

    story = Choice(
        SCENARIOS,
        help="The scenario. Setting hours, moved, calls, by_lot or earnings_cap selects the "
        "scenario that uses it.",
    )
    hours = Number(
        9,
        0,
        data.MAX_HOURS,
        help='In "common_cause", the hours in class that are observed, or set for every student.',
    )
    moved = Whole(
        10,
        0,
        data.MAX_MOVED,
        help='In "campaign", the number of additional parcels that are confirmed each day.',
    )
    calls = Whole(25, 1, data.N_HOUSEHOLDS, help='In "targeting", the number of households called.')
    by_lot = Number(
        0, 0, 1, help='In "trial", the fraction of students whose attendance is randomized.'
    )
    earnings_cap = Number(
        data.MAX_EARNINGS_CAP,
        0,
        data.MAX_EARNINGS_CAP,
        help='In "job_training", the maximum 1975 earnings of the men who are compared, in '
        "thousands of dollars.",
    )
    effect = Number(
        0, -1, 3, help='In "common_cause", the true effect of an hour in class on the exam mark.'
    )
    class_effect = Number(
        4, -5, 15, help='In "trial", the true effect of attending the class on the exam mark.'
    )
    confounding = Number(
        0.9, 0, 1, help='In "common_cause", how strongly motivation determines the hours in class.'
    )
    random_state = Seed(help="The seed of the simulated data.")

    def settle(self, changed: Collection[str]) -> None:
        for name, scenario in SCENARIOS.items():
            if scenario.main_trait in changed:
                self.set_defaults(story=name)
                return

    def compute(self) -> InterventionResult:
        scenario = SCENARIOS[self.story]
        return scenario.evaluate(scenario.get_data(self), getattr(self, scenario.main_trait))
