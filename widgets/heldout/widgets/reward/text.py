"""The sentences, footnote and display labels of `RewardExplorer`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...scene import Term, count, number, percent
from .data import ARM_MEANS, FACTORY, KIOSK
from .model import RewardResult, RewardState, get_town, train_agents

type Sentence = list[str | Term]

QUESTION = "What if my choices change what I see?"
CUSTOMER_NAMES = {KIOSK: "kiosk", FACTORY: "factory"}
ARM_NAMES = list(ARM_MEANS)
ARM_ROLES = ("group0", "group3", "group2")
#: The colour role of the greedy agent, whose epsilon is 0.
GREEDY_ROLE = "group1"


def describe_route(route: Sequence[int]) -> str:
    """Return a verb phrase that names the destination of ``route``."""
    customer = CUSTOMER_NAMES.get(route[-1])
    return f"goes to the {customer}" if customer else "is still unknown"


def build_note(state: RewardState) -> str:
    method = SCENARIO_TEXTS[state.story].method
    is_editable = state.story == "town" and state.offers("roadworks")
    hint = " Click a street to put or clear roadworks." if is_editable else ""
    return f"Simulated {method}.{hint} Exploration fades to none. This is one run; others differ."


def _describe_town(state: RewardState, result: RewardResult) -> Sentence:
    if not result.episode:
        return ["The van has no map and no examples. It learns only about streets that it tries."]
    history = train_agents(state).history
    trajectories = history.trajectories[: result.episode]
    parts: Sentence = [
        Term(f"Trip {result.episode}", "train", "trip"),
        f" ({percent(history.epsilons[result.episode - 1])} exploring) earns "
        f"{number(result.rewards[-1])} in {count(len(trajectories[-1]) - 1, 'move')}. The ",
        Term("route it prefers", lights="route"),
        f" {describe_route(result.route)}",
    ]
    if result.route[-1] == KIOSK:
        if get_town(state).optimal_route[-1] == KIOSK:
            return [*parts, ": the factory is ", Term("not worth the journey"), "."]
        if not any(trajectory[-1] == FACTORY for trajectory in trajectories):
            return [*parts, ": it has ", Term("never seen the factory", "bad"), "."]
    if result.greedy_reward < result.policy_reward:
        greedy_term = Term(f"settles for {number(result.greedy_reward)}", GREEDY_ROLE)
        return [*parts, "; a van that never explores ", greedy_term, "."]
    return [*parts, "."]


def _describe_bandit(state: RewardState, result: RewardResult) -> Sentence:
    if not result.route:
        return ["Each day the van works one district, and sees that district's pay alone."]
    [best_arm] = result.route
    parts: Sentence = [
        f"After {count(result.episode, 'day')} the van prefers ",
        Term(ARM_NAMES[best_arm], ARM_ROLES[best_arm], f"district{best_arm}"),
        f" and has earned {number(result.average_reward, 1)} a day",
    ]
    if n_untried := int((result.tries == 0).sum()):
        return [
            *parts,
            ". It has ",
            Term(f"never tried {count(n_untried, 'district')}", "bad"),
            ".",
        ]
    greedy_mean = train_agents(state).greedy_history.rewards[: result.episode].mean()
    greedy_term = Term(number(greedy_mean, 1), GREEDY_ROLE)
    return [*parts, "; a van that never explores has earned ", greedy_term, "."]


@dataclass(frozen=True)
class ScenarioText:
    """A scenario's display strings, and the function that builds its summary sentence."""

    title: str
    method: str
    episode_noun: str
    build_sentence: Callable[[RewardState, RewardResult], Sentence]


SCENARIO_TEXTS = {
    "town": ScenarioText("Town", "Q-learning", "trip", _describe_town),
    "bandit": ScenarioText("Bandit", "bandit", "day", _describe_bandit),
}
