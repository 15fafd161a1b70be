"""The scene of `SubgroupAudit`."""

from ....scene import Block, Scene, Stack
from .. import text
from ..model import SubgroupState, get_visible_indices
from ..model.rates import RATES
from .cases import build_cases_panel, compute_layout
from .controls import build_controls
from .readouts import build_rate_panel, build_summary

#: The maximum number of bars (visible rates times visible groups) that fit beside the cases.
MAX_SIDEBAR_BARS = 6


def build_scene(state: SubgroupState) -> Scene:
    result = state.compute()
    # Without the summary, a few rates fit in its column, which leaves the cases the full height.
    bar_count = len([rate for rate in RATES if state.shows(rate)]) * len(get_visible_indices(state))
    has_rate_sidebar = (
        bar_count <= MAX_SIDEBAR_BARS
        and state.shows("cases")
        and not state.shows("summary", "gaps", "why")
    )
    max_name_length = 20 if has_rate_sidebar else 11
    cases_panel = build_cases_panel(state, result)
    rate_panels: list[Block] = [
        build_rate_panel(state, result, rate, max_name_length) for rate in RATES
    ]
    rows: list[list[Block]]
    if has_rate_sidebar:
        rows = [[cases_panel, Stack("summary", rate_panels, weight=1.5)]]
    else:
        rows = [[cases_panel, build_summary(state, result)], rate_panels]
    return Scene(
        text.QUESTION,
        text.build_sentence(state, result),
        rows,
        build_controls(state),
        text.format_note(state, result, compute_layout(state).has_histograms),
    )
