"""The state of `SubgroupAudit`, and the thresholds that its policy selects."""

import math
from collections.abc import Collection

from ....explorer import Choice, ExplorerState, Flag, Number, Numbers, Seed, Whole, cached
from ....stats import threshold_solvers as solvers
from ....stats.ranking import Ranking
from .. import data
from ..data import MAX_GROUPS, SCENARIOS, Cohort
from .rates import DECISION_RATES, RATES, SubgroupResult, evaluate_groups

POLICIES = ("shared", *DECISION_RATES, "manual")
#: The initial ``target`` of each policy that equalizes a rate.
DEFAULT_TARGETS = {"recall": 0.75, "false_positive_rate": 0.2, "precision": 0.7}
GROUPS_PER_PAGE = 5


class SubgroupState(ExplorerState[SubgroupResult]):
    lead = "threshold"
    blocks = ("cases", "summary", "gaps", "why", *RATES)

    threshold = Number(
        0.5,
        help="The shared threshold: a case is flagged if `score >= threshold`. Setting it makes "
        "the policy 'shared'. On your own data, it starts at a threshold classifier's threshold, "
        "or at 0 for margins.",
    )
    policy = Choice(
        POLICIES,
        help="Whether the groups use the shared threshold, the thresholds that bring the named "
        "rate to `target`, or `group_thresholds`.",
    )
    target = Number(
        DEFAULT_TARGETS["recall"],
        0,
        1,
        help="The minimum recall or precision, or the maximum false-positive rate, of each group. "
        "Its default depends on the policy.",
    )
    group_thresholds = Numbers(
        most=MAX_GROUPS,
        limit=math.inf,
        help="A threshold for each group, in the order of `result.group`. Setting it makes the "
        "policy 'manual'.",
    )
    page = Whole(1, 1, MAX_GROUPS, help="The page of five groups to draw.")
    story = Choice(SCENARIOS, help="The built-in scenario.", scenario_only=True)
    base_rate = Number(
        0.2,
        0.02,
        0.98,
        help="In 'base_rates', the fraction of full-time students who are at risk.",
        scenario_only=True,
    )
    minority_share = Number(
        0.05,
        0,
        1,
        help="In 'undersampled', the fraction of training rows that are online students.",
        scenario_only=True,
    )
    n_train = Whole(
        1000,
        100,
        50_000,
        help="In 'undersampled', the number of training rows.",
        scenario_only=True,
    )
    indicator = Flag(
        False,
        help="In 'missing', whether the model has a missing-value indicator.",
        scenario_only=True,
    )
    n_samples = Whole(
        120, 50, 50_000, help="Half the number of simulated students to audit.", scenario_only=True
    )
    random_state = Seed(help="The seed of the simulated students.", scenario_only=True)

    def settle(self, changed: Collection[str]) -> None:
        cohort = get_cohort(self)
        if self.is_initializing:
            self.set_defaults(threshold=cohort.default_threshold)
        self.set_defaults(policy=_infer_policy(self, changed))
        if "policy" in changed and self.policy in DEFAULT_TARGETS:
            self.set_defaults(target=DEFAULT_TARGETS[self.policy])
        group_count = len(cohort.groups)
        if self.policy != "manual":
            self.group_thresholds = ()
        elif not self.group_thresholds:
            self.group_thresholds = [self.threshold] * group_count
        elif len(self.group_thresholds) != group_count:
            raise ValueError(
                f"group_thresholds needs a value for each of {group_count} groups, "
                f"but has {len(self.group_thresholds)}."
            )
        if self.page > count_pages(self):
            raise ValueError(f"page must be from 1 to {count_pages(self)}, not {self.page}.")

    def compute(self) -> SubgroupResult:
        is_optimized = self.policy in solvers.OPTIMIZING_GOALS
        return evaluate_groups(get_cohort(self).groups, compute_thresholds(self), is_optimized)


def _infer_policy(state: SubgroupState, changed: Collection[str]) -> str:
    """Infer ``policy`` from the ``changed`` traits, or else from those assigned but unchanged."""
    for names in (changed, state.given_traits):
        if "group_thresholds" in names and state.group_thresholds:
            return "manual"
        if "threshold" in names:
            return "shared"
        if "target" in names:
            return state.policy if state.policy in DECISION_RATES else "recall"
    return state.policy


@cached()
def get_cohort(state: SubgroupState) -> Cohort:
    """Return the user's data, or else the scenario's simulated students."""
    return state._data or _simulate_cohort(state)


def _simulate_cohort(state: SubgroupState) -> Cohort:
    group_size, seed = state.n_samples, state.random_state
    match state.story:
        case "undersampled":
            return data.simulate_undersampling(
                group_size, state.n_train, state.minority_share, seed
            )
        case "missing":
            return data.simulate_missing_values(2 * group_size, state.indicator, seed)
        case _:
            return data.simulate_base_rates(group_size, state.base_rate, seed)


def count_pages(state: SubgroupState) -> int:
    return math.ceil(len(get_cohort(state).groups) / GROUPS_PER_PAGE)


def get_visible_indices(state: SubgroupState) -> range:
    """Return the indices of the groups on the current page."""
    start = (state.page - 1) * GROUPS_PER_PAGE
    return range(len(get_cohort(state).groups))[start : start + GROUPS_PER_PAGE]


@cached()
def compute_thresholds(state: SubgroupState) -> list[float]:
    """Return each group's threshold. A group whose rate is undefined keeps the shared one."""
    groups = get_cohort(state).groups
    if state.policy == "shared":
        return [state.threshold] * len(groups)
    if state.policy == "manual":
        return list(map(float, state.group_thresholds))
    solutions = [solve_for_rate(group.ranking, state.policy, state.target) for group in groups]
    return [state.threshold if solution is None else solution.threshold for solution in solutions]


def solve_for_rate(ranking: Ranking, rate: str, target: float) -> solvers.Solution | None:
    """Solve for the threshold where ``rate`` meets ``target``; None if its class has no weight."""
    solve, rows = {
        "recall": (solvers.solve_for_recall, ranking.positives),
        "precision": (solvers.solve_for_precision, ranking.positives),
        "false_positive_rate": (solvers.solve_for_false_positive_rate, ranking.negatives),
    }[rate]
    return solve(ranking, target) if rows.total_weight else None
