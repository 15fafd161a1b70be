"""The controls under the panels, and the handles that set the partition sizes."""

import numpy as np

from ....explorer import Seed
from ....scene import Button, Control, Handle, Options, Slider, count, percent
from ....stats.strategies import TIME_STRATEGIES
from ..data import SCENARIOS
from ..model.state import (
    SplitState,
    get_audit,
    get_control_options,
    get_data,
    get_holdout_strategy,
    get_split,
    has_splitter,
)


def build_controls(state: SplitState) -> list[Control]:
    data, options = get_data(state), get_control_options(state)
    fold_count = len(get_split(state).folds)
    controls: list[Control] = []
    if data.is_simulated:
        titles = {name: scenario.title for name, scenario in SCENARIOS.items()}
        controls.append(Options("story", "Story", titles))
    strategies = [*options.strategies, state.strategy]
    if has_splitter(state):
        strategies.append("custom")
    strategy_labels = {name: data.labels.format_strategy(name) for name in strategies}
    controls += [
        Options("strategy", "Split", strategy_labels),
        Slider("fold", "Fold", range(fold_count), f"{state.fold + 1} of {fold_count:,}", play=True),
    ]
    if state.strategy != "custom":
        text = f"{fold_count:,}" if fold_count > 1 else "1 set"
        controls.append(Slider("n_splits", "Number of folds", options.n_splits, text))
    if state.strategy in TIME_STRATEGIES:
        controls.append(Slider("gap", "Gap", options.gaps, count(state.gap, data.labels.time)))
    is_deterministic = get_holdout_strategy(state) == "time"
    changes = {} if is_deterministic else {"random_state": Seed.increment(state.random_state)}
    return [*controls, Button("random_state", "Reshuffle", changes)]


def build_size_handles(state: SplitState, development_fraction: float) -> list[Handle]:
    """Return the handle for ``test_size`` and, with one validation set, for ``validation_size``."""
    sizes = get_control_options(state).test_sizes[::-1]
    test_handle = Handle(
        "test_size",
        "Test size",
        sizes,
        f"seal {percent(state.test_size)}",
        x=development_fraction,
        at_x=1 - np.array(sizes),
        role="test",
    )
    if state.n_splits > 1 or state.strategy == "custom":
        return [test_handle]
    return [test_handle, _build_validation_handle(state, development_fraction)]


def _build_validation_handle(state: SplitState, development_fraction: float) -> Handle:
    sizes, audit = get_control_options(state).validation_sizes[::-1], get_audit(state)
    x = development_fraction * (1 - audit.folds[0].held_out_count / audit.test.train_count)
    scale = 1.0
    if state.strategy == "group_time":  # Unused rows make the bar narrower than validation_size.
        scale = (development_fraction - x) / state.validation_size
    return Handle(
        "validation_size",
        "Validation size",
        sizes,
        percent(state.validation_size),
        x=x,
        y=0,
        at_x=development_fraction - scale * np.array(sizes),
    )
