"""The state for one table: the current experiment, its results, and every test evaluation."""

from collections.abc import Generator, Hashable
from contextlib import suppress
from typing import Any

from .comparison import Comparison, compare_models
from .derivations import DERIVED_TIMES
from .evaluation import TestEvaluation, evaluate_model
from .experiment import Experiment
from .specification import MAX_SUBGROUPS, Settings, Specification, update_settings
from .table import Table

_TARGET_SETTINGS = {"task", "pos_label", "without", "scoring", "threshold", "strategy"}


class Project:
    """Results are keyed by the specification that gave them, so none is ever stale."""

    def __init__(self) -> None:
        self._experiment: Experiment | None = None
        self._suspended_experiment: Experiment | None = None
        self._comparison: tuple[Hashable, Comparison] | None = None
        self._model = ""
        #: Keyed by the table's fingerprint, so that loading a file again keeps its count.
        self._evaluations: dict[str, dict[Hashable, TestEvaluation]] = {}

    @property
    def has_table(self) -> bool:
        return self._experiment is not None

    @property
    def experiment(self) -> Experiment:
        if self._experiment is None:
            raise ValueError("There is no table yet. Upload one, or pass data.")
        return self._experiment

    def suspend(self) -> None:
        """Deactivate the experiment until `resume`, so an upload shows no stale results."""
        if self._experiment is not None:
            self._suspended_experiment, self._experiment = self._experiment, None

    @property
    def suspended_name(self) -> str:
        """The name of the table that `resume` restores, if any."""
        return self._suspended_experiment.table.name if self._suspended_experiment else ""

    def resume(self) -> None:
        self._experiment, self._suspended_experiment = (
            self._experiment or self._suspended_experiment,
            None,
        )

    def load(self, table: Table, **settings: Any) -> None:
        """Start an experiment on another table."""
        self._experiment = _create_experiment(table, {}, settings, None)
        self._suspended_experiment = self._comparison = None

    def specify(self, table: Table | None = None, /, **changes: Any) -> None:
        """Change the settings, and optionally the table's reading. An error changes nothing."""
        current = self.experiment
        self._experiment = _create_experiment(
            table or current.source_table, current.settings, changes, current
        )

    def replace_table(self, table: Table) -> None:
        """Replace the table by a new parse of its source, keeping the valid settings."""
        settings = dict(self.experiment.settings)
        for role in ("target", "groups", "times", "subgroups"):
            if settings.get(role) not in {*table.types, *DERIVED_TIMES}:
                settings.pop(role, None)
        settings["known"] = {c: v for c, v in settings["known"].items() if c in table.types}
        settings["declined"] = settings.get("declined", frozenset()) & {
            *table.types,
            *DERIVED_TIMES,
        }
        role_settings = {*_TARGET_SETTINGS, "target", "times"}
        for reset_names in (
            set(),
            {"without"},
            _TARGET_SETTINGS,
            {"times", "strategy"},
            role_settings,
        ):
            with suppress(ValueError):
                retained_settings = {
                    name: value for name, value in settings.items() if name not in reset_names
                }
                self._experiment = Experiment(table, retained_settings)
                return
        self.load(table)

    @property
    def comparison(self) -> Comparison | None:
        """The cross-validated models, if they were compared under this specification."""
        if self._comparison is None or self.experiment.try_partition() is None:
            return None
        key, comparison = self._comparison
        return comparison if key == self.experiment.comparison_key else None

    def compare(self) -> Generator[float]:
        """Compare the models, yielding the progress from 0 to 1."""
        experiment = self.experiment
        comparison = yield from compare_models(experiment)
        if self.has_table and self.experiment.source_table is experiment.source_table:
            self._comparison = experiment.comparison_key, comparison
            self._model = comparison.best_model

    def require_comparison(self) -> Comparison:
        if (comparison := self.comparison) is None:
            raise ValueError("Compare the models first.")
        return comparison

    @property
    def model(self) -> str:
        """The name of the model to test: the best, unless another is chosen."""
        return self._model

    @model.setter
    def model(self, name: str) -> None:
        if name not in (names := list(self.require_comparison().results)[1:]):
            raise ValueError(f"There is no model {name!r}. Choose one of {names}.")
        self._model = name

    @property
    def evaluations(self) -> list[TestEvaluation]:
        """Every test evaluation of this table, under any specification."""
        return list(self._table_evaluations.values())

    @property
    def evaluation(self) -> TestEvaluation | None:
        """The test evaluation of the current choices, if it has been run."""
        if self.comparison is None:
            return None
        return self._table_evaluations.get(self._evaluation_key)

    def test(self) -> TestEvaluation:
        """Evaluate on the test set. Repeating the same choices returns the same evaluation."""
        comparison, evaluations = self.require_comparison(), self._table_evaluations
        if (key := self._evaluation_key) not in evaluations:
            self.experiment.check_testable()
            number = len(evaluations) + 1
            evaluations[key] = evaluate_model(self.experiment, comparison, self.model, number)
        return evaluations[key]

    def require_evaluation(self) -> TestEvaluation:
        if (evaluation := self.evaluation) is None:
            raise ValueError("The test of these choices is still sealed. Open it first.")
        return evaluation

    @property
    def _table_evaluations(self) -> dict[Hashable, TestEvaluation]:
        return self._evaluations.setdefault(self.experiment.table.fingerprint, {})

    @property
    def _evaluation_key(self) -> Hashable:
        return self.experiment.comparison_key, self.model, self.experiment.spec.threshold


def _create_experiment(
    table: Table, settings: Settings, changes: Settings, previous: Experiment | None
) -> Experiment:
    current = Specification() if previous is None else previous.spec
    experiment = Experiment(table, update_settings(settings, current, table, changes), previous)
    if changes.get("subgroups") not in (None, experiment.spec.subgroups):
        raise ValueError(
            f"subgroups={changes['subgroups']!r} must be a column with 2 to {MAX_SUBGROUPS} "
            "values, other than the target."
        )
    return experiment
