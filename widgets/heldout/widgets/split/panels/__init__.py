"""The scene of `SplitVisualiser`."""

from ....explorer import cached
from ....scene import Notes, Panel, Scene
from ....stats.scoring import Score, average_scores
from ....stats.strategies import TIME_STRATEGIES, list_strategies
from ..model.comparison import StrategyScores
from ..model.state import (
    SplitState,
    get_audit,
    get_control_options,
    get_data,
    get_holdout_strategy,
    get_split,
    score_folds,
    score_strategies,
)
from ..text.sentences import QUESTION, build_audit_paragraphs, build_note, build_sentence
from .comparison import build_comparison_panel
from .controls import build_controls, build_size_handles
from .folds import FoldPanelBuilder
from .partitions import PartitionPanelBuilder


def build_scene(state: SplitState) -> Scene:
    data, audit, fold = get_data(state), get_audit(state), state.fold
    scores = score_folds.if_ready(state) if data.metric else None
    partition_builder = _get_partition_builder(state, get_holdout_strategy(state))
    fold_builder = _get_fold_builder(state)
    handles = build_size_handles(state, fold_builder.development_fraction)
    paragraphs = build_audit_paragraphs(data, audit, fold)
    audit_notes = Notes(
        "audit",
        [[heading, f" {text}"] for heading, text in paragraphs],
        [heading.role for heading, _ in paragraphs],
        title="Audit",
        weight=1.15,
        min_width=17,
    )
    return Scene(
        QUESTION,
        build_sentence(data, audit, fold, scores),
        [
            [partition_builder.build_panel(get_split(state), audit, fold)],
            [
                fold_builder.build_panel(fold, scores, data.metric, handles),
                *_build_optional_comparison(state, scores),
                audit_notes,
            ],
        ],
        build_controls(state),
        build_note(data, len(partition_builder.layout.rows)),
    )


@cached()
def _get_partition_builder(state: SplitState, holdout_strategy: str) -> PartitionPanelBuilder:
    return PartitionPanelBuilder(get_data(state), holdout_strategy)


@cached()
def _get_fold_builder(state: SplitState) -> FoldPanelBuilder:
    is_chronological = get_holdout_strategy(state) in TIME_STRATEGIES
    return FoldPanelBuilder(get_split(state), is_chronological)


def _build_optional_comparison(state: SplitState, scores: list[Score] | None) -> list[Panel]:
    """Return the comparison panel, if shown. Its fits are deferred until ``scores`` is ready."""
    data = get_data(state)
    if not (data.metric and state.n_repeats and state.shows("payoff")):
        return []
    finished_results = score_strategies.if_ready(state) if scores else None
    results = list(finished_results or map(StrategyScores, list_strategies(data.problem)))
    if state.strategy == "custom":
        results.append(StrategyScores("custom", (average_scores(scores),) if scores else ()))
    selectable_strategies = get_control_options(state).strategies
    return [build_comparison_panel(data, results, state.strategy, selectable_strategies)]
