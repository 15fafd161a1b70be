"""The scene of `SelectionBias`: its layout, metric tiles and controls."""

from ....scene import Block, Control, Options, Scene, Slider, Stack, Tile, Tiles, interval, percent
from ..model import MAX_SAMPLES, SelectionBiasResult, SelectionBiasState
from ..text import DISPLAY_LABELS, QUESTION, TEST_ROLE, build_note, build_sentence
from .charts import build_cases_panel, build_search_panel
from .dot_plot import build_scores_panel

SAMPLE_SIZES = (10, 20, 30, 50, 100, 200, 300, MAX_SAMPLES)


def build_scene(state: SelectionBiasState) -> Scene:
    result = state.compute()
    row: list[Block] = [build_scores_panel(state, result), build_search_panel(state, result)]
    # Without the right column, the two panels of the left one are laid out side by side.
    if state.shows("tries", "winner", "cases", "metrics"):
        right_column = [build_cases_panel(state, result), build_metric_tiles(state, result)]
        row = [
            Stack("tries", row, weight=2, min_width=24),
            Stack("winner", right_column, min_width=20),
        ]
    sentence = build_sentence(state, result)
    return Scene(QUESTION, sentence, [row], build_controls(state), build_note(state))


def build_controls(state: SelectionBiasState) -> list[Control]:
    titles = {name: labels.title for name, labels in DISPLAY_LABELS.items()}
    size_label = DISPLAY_LABELS[state.story].selection_set.capitalize()
    return [
        Options("story", "The search", titles),
        Slider("n_samples", size_label, SAMPLE_SIZES, str(state.n_samples)),
        state.reseed(),
    ]


def build_metric_tiles(state: SelectionBiasState, result: SelectionBiasResult) -> Tiles:
    if state.scenario.is_adaptive:
        bound_detail = "void here: tweaks\nsee the scores"
    else:
        bound_detail = f"50% + {percent(result.margin)}; holds\n19 times in 20"
    bound = min(0.5 + result.margin, 1)
    tiles = [
        Tile(
            "Winner's score",
            percent(result.score),
            f"{interval(*result.score_interval)}, had it\nnot been chosen",
            role=DISPLAY_LABELS[state.story].selection_role,
            lights="winner",
        ),
        Tile(
            "On fresh cases",
            percent(result.fresh),
            f"{interval(*result.fresh_interval)};\nchance is 50%",
            role=TEST_ROLE,
            lights="fresh",
        ),
        Tile(
            "Usual winner",
            percent(result.usual_score),
            "the mean of\nmany searches",
            role="baseline",
            lights="usual",
        ),
        Tile("Finite-class bound", percent(bound), bound_detail, lights="bound"),
    ]
    return Tiles("metrics", tiles, min_width=20)
