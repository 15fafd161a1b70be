"""The controls for the policy, the page and the simulated students."""

from ....scene import Control, Entry, Options, Slider, Toggle, count, percent
from ..model import SubgroupState, count_pages, get_cohort, get_visible_indices
from ..model.rates import DECISION_RATES
from ..text import POLICY_LABELS, SCENARIO_LABELS

TARGET_STOPS = [percentage / 100 for percentage in (1, 2, *range(5, 100, 5), 99)]
BASE_RATE_STOPS = [stop for stop in TARGET_STOPS if 0.1 <= stop <= 0.5]
MINORITY_STOPS = [stop for stop in TARGET_STOPS if stop <= 0.5]
TRAIN_SIZE_STOPS = [200, 500, 1000, 2000, 5000, 20_000]


def build_controls(state: SubgroupState) -> list[Control]:
    cohort = get_cohort(state)
    controls: list[Control] = [Options("policy", "Thresholds", POLICY_LABELS)]
    if state.policy in DECISION_RATES or state.offers_only("target", without="policy"):
        controls.append(Slider("target", "Target", TARGET_STOPS, percent(state.target)))
    elif state.policy == "shared" and not cohort.is_simulated:
        controls.append(Entry("threshold", "Threshold"))
    if (page_count := count_pages(state)) > 1:
        indices = get_visible_indices(state)
        page_text = f"{indices.start + 1} to {indices.stop} of {len(cohort.groups)}"
        controls.append(
            Slider("page", "Groups, largest first", range(1, page_count + 1), page_text)
        )
    if cohort.is_simulated:
        controls.append(Options("story", "Story", SCENARIO_LABELS))
        controls += [*_build_scenario_controls(state), state.reseed()]
    return controls


def _build_scenario_controls(state: SubgroupState) -> list[Control]:
    match state.story:
        case "undersampled":
            return [
                Slider(
                    "minority_share", "Online share", MINORITY_STOPS, percent(state.minority_share)
                ),
                Slider("n_train", "Training rows", TRAIN_SIZE_STOPS, count(state.n_train)),
            ]
        case "missing":
            return [Toggle("indicator", "Mark the gaps")]
        case _:
            return [
                Slider(
                    "base_rate", "Full-time base rate", BASE_RATE_STOPS, percent(state.base_rate)
                )
            ]
