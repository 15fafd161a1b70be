"""The scene of `LossExplorer`: its layout, score table and controls."""

import math

from ....scene import (
    Block,
    Button,
    Cell,
    Control,
    Grid,
    Options,
    Panel,
    Scene,
    Slider,
    Stack,
    Toggle,
    count,
    number,
)
from ..model import LossState, get_scorer
from ..model.scores import LossResult, RuleScores
from ..text import LOSS_LABELS, QUESTION, SCENARIO_LABELS, build_note, build_sentence, format_loss
from .cases import build_cases_panel
from .curves import build_case_loss_panel, build_mean_loss_panel
from .layout import get_case_layout
from .scatter import build_scatter_panel

NUMERIC_LOSS_OPTIONS = ("squared", "absolute", "costs")
BINARY_LOSS_OPTIONS = ("log", "zero_one", "squared")
COST_STOPS = [1, 1.5, 2, 3, 4, 5, 7, 9]
SCENARIO_SELECTOR = Options("story", "Story", SCENARIO_LABELS)


def build_scene(state: LossState) -> Scene:
    result = state.compute()
    return Scene(
        QUESTION,
        build_sentence(state, result),
        [build_blocks(state, result)],
        build_controls(state, result),
        build_note(state.source, result, len(get_case_layout(state).indices)),
    )


def build_blocks(state: LossState, result: LossResult) -> list[Block]:
    """Lay out two columns, or one row if ``panels=`` selects blocks from only one column."""
    left_blocks = [build_cases_panel(state, result), build_mean_loss_panel(state, result)]
    if not state.shows("choosing", "judging", "days", "price", "scores"):
        return [*left_blocks]
    right_blocks: list[Panel | Grid] = []
    if state.source.has_known:
        right_blocks.append(build_scatter_panel(state))
    if not right_blocks or "price" in (state.selected_panels or ()):
        right_blocks.append(build_case_loss_panel(state))
    right_blocks.append(build_score_table(state, result))
    left_column = Stack("choosing", left_blocks, weight=1.35, min_width=24)
    if not state.shows("choosing", "judging", "cases", "curve"):
        return [left_column, *right_blocks]
    return [left_column, Stack("judging", right_blocks, min_width=26)]


def build_score_table(state: LossState, result: LossResult) -> Grid:
    """Tabulate each rule's mean loss on each set of cases, and highlight each column's minimum."""
    scorer, scores_by_rule = get_scorer(state), collect_rule_scores(state, result)
    headers = {"past": f"{len(scorer.sorted_targets):,} past"}
    if scorer.next_case is not None:
        headers["later"] = f"Next {state.source.names.case}"
    if scorer.future is not None:
        headers["fresh"] = f"Next {len(scorer.future.y):,}"
    columns = [
        build_column([getattr(scores, field) for scores in scores_by_rule.values()], field)
        for field in headers
    ]
    rows = [list(row) for row in zip(scores_by_rule, *columns, strict=True)]
    return Grid("scores", ["", *headers.values()], rows, title="Average loss, beside baselines")


def collect_rule_scores(state: LossState, result: LossResult) -> dict[str, RuleScores]:
    """Return the scores of the current rule, the best rule and the baselines, by row label."""
    source, scorer = state.source, get_scorer(state)
    prefix = f"{source.names.known.lower()} + " if scorer.is_offset else "always "
    current_scores = RuleScores(result.average_loss, result.later_loss, result.fresh_loss)
    scores_by_rule = {
        f"Yours: {prefix}{number(result.prediction)}".replace("+ −", "− "): current_scores,
        f"Fitted: {prefix}{number(result.best)}".replace("+ −", "− "): scorer.best_scores,
    }
    labels = ("Base rate", "Majority") if source.is_binary else ("Mean", "Median")
    for label, name in zip(labels, ("mean", "median"), strict=True):
        constant, scores = result.baselines[name]
        scores_by_rule[f"{label}: always {number(constant)}"] = scores
    if scorer.next_case is not None:
        _, scores_by_rule["Last value"] = result.baselines["last"]
    return scores_by_rule


def build_column(losses: list[float], tag: str) -> list[Cell]:
    min_loss = min(loss for loss in losses if not math.isnan(loss))
    return [
        Cell(
            "–" if math.isnan(loss) else format_loss(loss),
            role="good" if math.isclose(loss, min_loss) else "ink",
            lights=tag,
        )
        for loss in losses
    ]


def build_controls(state: LossState, result: LossResult) -> list[Control]:
    source, selected_controls = state.source, state.selected_controls or ()
    loss_names = [*(BINARY_LOSS_OPTIONS if source.is_binary else NUMERIC_LOSS_OPTIONS), state.loss]
    loss_options = {name: LOSS_LABELS[name].option for name in loss_names}
    controls: list[Control] = [Options("loss", "Loss", loss_options)]
    # Only the ratio of the two costs matters, so by default only one has a slider.
    if state.loss == "costs" or "under_cost" in selected_controls:
        value_text = count(state.under_cost)
        controls.append(Slider("under_cost", "Cost of one too few", COST_STOPS, value_text))
    if "over_cost" in selected_controls:
        value_text = count(state.over_cost)
        controls.append(Slider("over_cost", "Cost of one too many", COST_STOPS, value_text))
    if source.has_known:
        rule_options = {"offset": f"{source.names.known} + b", "constant": "constant"}
        controls.append(Options("rule", "Rule", rule_options))
    if source.is_builtin:
        controls.append(SCENARIO_SELECTOR)
    if source.has_contract:
        controls.append(Toggle("contract", "New contract"))
    if source.is_simulated:
        controls.append(state.reseed())
    return [*controls, Button("fit", "Fit", {"prediction": result.best}, primary=True)]
