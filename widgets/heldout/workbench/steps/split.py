"""Step 3: hold out the test set."""

import numpy as np
import pandas as pd

from ...scene import percent
from ...widgets.split import SplitVisualiser
from .. import text
from ..controller import WorkbenchController
from ..core.experiment import Experiment
from ..form import Widget
from .common import render_assumptions, render_error, render_heading

_TEST_SIZES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_FOLD_COUNTS = (2, 3, 4, 5, 10)
_FIRST_VARIATION_SELECTOR = 0xFE00


def render_split_step(controller: WorkbenchController) -> list[Widget]:
    experiment = controller.project.experiment
    try:
        introduction = " ".join([text.describe_split(experiment), *experiment.partition.exclusions])
        key = "split", experiment.partition_key
        content = controller.form.get_or_create(key, lambda: _create_visualiser(experiment))
    except ValueError as error:
        introduction, content = "", render_error(controller, error)
    return [
        render_heading(controller, "Seal the test rows", introduction),
        render_assumptions(controller),
        render_split_settings(controller),
        content,
    ]


def render_split_settings(controller: WorkbenchController) -> Widget:
    form, spec = controller.form, controller.project.experiment.specification

    def set_strategy(strategy: str) -> None:  # It also confirms assumed groups and times.
        controller.specify(strategy=strategy, groups=spec.groups, times=spec.times)

    strategies = {name: text.STRATEGY_LABELS[name] for name in spec.list_strategies()}
    sizes = {size: percent(size) for size in sorted({*_TEST_SIZES, spec.test_size})}
    folds = {n: str(n) for n in sorted({*_FOLD_COUNTS, spec.n_splits})}
    make_setter = controller.make_setter
    return form.make_box(
        "split settings",
        "fields",
        form.make_dropdown("strategy", "Strategy", strategies, spec.strategy, set_strategy),
        form.make_dropdown("size", "Test size", sizes, spec.test_size, make_setter("test_size")),
        form.make_dropdown("folds", "Folds", folds, spec.n_splits, make_setter("n_splits")),
        form.make_input("seed", "Seed", spec.random_state, make_setter("random_state")),
    )


def _create_visualiser(experiment: Experiment) -> SplitVisualiser:
    spec, problem = experiment.specification, experiment.problem
    y, pos_label = None, None
    # The visualiser shows each row's class. That leaks test labels except in a stratified split,
    # where the test set has the class proportions of the development rows.
    if spec.strategy == "stratified":
        codes, labels = pd.factorize(problem.y)
        names = {label: _make_sortable(label, code) for code, label in enumerate(labels.tolist())}
        y, pos_label = np.array(list(names.values()), object)[codes], names.get(spec.pos_label)
    return SplitVisualiser.from_data(
        problem.X,
        y,
        groups=None if problem.groups is None else problem.groups.codes + 1,
        times=experiment.partition.times,
        pos_label=pos_label,
        strategy=spec.strategy,
        test_size=spec.test_size,
        n_splits=spec.n_splits,
        random_state=experiment.partition.seed,
        controls=["fold"],
    )


def _make_sortable(label: object, code: int) -> str:
    """Prefix two invisible characters that sort by ``code``.

    The visualiser orders classes by name, and must draw the rows of a split that orders them by
    first appearance.
    """
    return "".join(chr(_FIRST_VARIATION_SELECTOR + digit) for digit in divmod(code, 16)) + str(
        label
    )
