"""The Workbench widget."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import pandas as pd
lazy from matplotlib.figure import Figure

from . import notebook, panels, templates, text
from .arguments import load_arguments
from .controller import WorkbenchController
from .core.audit import Finding
from .core.evaluation import TestEvaluation
from .core.specification import Specification
from .core.table import to_reader_types
from .shell import render_shell
lazy from ..renderers.matplotlib import render_figure

UNCHANGED: Any = sentinel("UNCHANGED")


class Workbench(widgets.VBox):
    """What does a fair test say about my table? From a file to a tested model, without code.

    Parameters
    ----------
    data : DataFrame, Dataset, path or bytes, optional
        Without it, the widget opens with an upload and samples. Index levels count as columns.
    target : str, optional
        The column to predict.
    task : {"classification", "regression"}, optional
        By default, classification for text and for up to five integers.
    pos_label : optional
        The class to find. Two classes need it, unless they are 0 and 1.
    without : label or list, optional
        Classes whose rows are excluded.
    features : list of str, optional
        The columns to use. By default, all that the audit does not exclude.
    known : mapping of str to bool, optional
        Whether each of these columns exists when the prediction is made.
    groups, times : str or array, optional
        The column, or the values, that the split keeps together or in order. By default, the
        column that the audit suspects, if any. ``times="(row order)"`` is the table's order.
    declined : str or list of str, optional
        Columns whose audit finding of groups, time, type or missing-value codes is rejected.
    scoring : str, optional
        "roc_auc", "average_precision", "brier", "accuracy" or "balanced_accuracy" for
        classification; "mae", "rmse" or "r2" for regression.
    strategy : {"group_time", "group", "time", "stratified", "random"}, optional
        By default, the first of these that applies.
    test_size : float, default=0.2
        From 0.05 to 0.5.
    n_splits : int, optional
        From 2 to 20 folds. By default 5, or as many as the groups and times allow.
    random_state : int, default=0
        Seeds the split and the trees.
    forest : bool, default=False
        Whether to compare a random forest too.
    drop_duplicates : bool, optional
        By default, duplicate rows are dropped if chance does not explain them.
    threshold : float, default=0.5
        The probability, from 0 to 1, at which the tested model predicts ``pos_label``.
    subgroups : str, optional
        A column of up to 12 values, by which the record breaks the scores down.
    row, purpose : str, optional
        What one row is, and what the prediction is for. They appear in the record.
    types : mapping, optional
        "number", "category" or "date" for some columns.
    na_values : value, list or mapping, optional
        Missing-value codes, such as -999, for all columns or by column.
    decimal, dayfirst, date_format, max_year : optional
        How text is read as numbers and dates, as in `read_table`.
    sheet, header_line, sep, quotechar, encoding, drop_lines, keep_lines, pad, fill_merged
        How a file is read, as in `read_table`.
    layout : Layout or dict, optional
        The ipywidgets layout.

    Examples
    --------
    >>> from heldout import datasets
    >>> bench = Workbench(datasets.wine())
    >>> bench.specify(known={c: True for f in bench.questions for c in f.columns})
    >>> list(bench.compare().index)
    ['baseline', 'linear', 'neighbours', 'tree']
    >>> bench.test().verdict, len(bench.looks)
    ('better', 1)
    """

    def __init__(
        self,
        data: Any = None,
        target: str | None = None,
        *,
        task: str | None = None,
        pos_label: Any = None,
        without: Any = None,
        features: Iterable[str] | None = None,
        known: Mapping[str, bool] | None = None,
        groups: Any = None,
        times: Any = None,
        declined: Iterable[str] | None = None,
        scoring: str | None = None,
        strategy: str | None = None,
        test_size: float = Specification.test_size,
        n_splits: int | None = None,
        random_state: int = Specification.random_state,
        forest: bool = Specification.forest,
        drop_duplicates: bool | None = None,
        threshold: float = Specification.threshold,
        subgroups: str | None = None,
        row: str = "",
        purpose: str = "",
        types: Mapping[str, str] | None = None,
        na_values: Any = None,
        decimal: str | Mapping[str, str] | None = None,
        dayfirst: bool | Mapping[str, bool] | None = None,
        date_format: str | Mapping[str, str] | None = None,
        max_year: int | Mapping[str, int] | None = None,
        sheet: str | None = None,
        header_line: int | list[int] | None = None,
        sep: str | None = None,
        quotechar: str | None = None,
        encoding: str | None = None,
        drop_lines: list[int] | None = None,
        keep_lines: list[int] | None = None,
        pad: bool = False,
        fill_merged: bool = True,
        layout: Any = None,
    ) -> None:
        defaults = {"target": None, **(Workbench.__init__.__kwdefaults__ or {})}
        explicit_arguments = {
            k: v for k, v in locals().items() if k in defaults and v is not defaults[k]
        }
        explicit_arguments.pop("layout", None)
        if data is None and explicit_arguments:
            raise TypeError(f"{next(iter(explicit_arguments))} needs a table. Pass data too.")
        self._controller = WorkbenchController(self._render, self._set_busy)
        if data is not None:
            table, settings = load_arguments(data, explicit_arguments)
            self._controller.project.load(table, **settings)
            self._controller.step = "question" if "target" in settings else "table"
        super().__init__(_dom_classes=["hb"], **({} if layout is None else {"layout": layout}))
        self._render()

    @property
    def data(self) -> pd.DataFrame:
        """A copy of the table, as it was read."""
        return self._controller.project.experiment.source_table.frame.copy()

    @property
    def specification(self) -> Specification:
        """The settings in effect, including the audit's assumptions."""
        return self._controller.project.experiment.specification

    @property
    def features(self) -> list[str]:
        """The columns that the models use."""
        return self._controller.project.experiment.features

    @property
    def questions(self) -> list[Finding]:
        """The audit's findings that have not been answered."""
        return self._controller.project.experiment.list_open_questions()

    @property
    def result(self) -> TestEvaluation | None:
        """The test evaluation of the current settings; None until `test` is called."""
        return self._controller.project.evaluation

    @property
    def looks(self) -> list[TestEvaluation]:
        """Every evaluation on test rows of this table."""
        return self._controller.project.evaluations

    def specify(
        self,
        *,
        target: str | None = UNCHANGED,
        task: str | None = UNCHANGED,
        pos_label: Any = UNCHANGED,
        without: Any = UNCHANGED,
        features: Iterable[str] | None = UNCHANGED,
        known: Mapping[str, bool] | None = UNCHANGED,
        groups: str | None = UNCHANGED,
        times: str | None = UNCHANGED,
        declined: Iterable[str] | None = UNCHANGED,
        scoring: str | None = UNCHANGED,
        strategy: str | None = UNCHANGED,
        test_size: float | None = UNCHANGED,
        n_splits: int | None = UNCHANGED,
        random_state: int | None = UNCHANGED,
        forest: bool | None = UNCHANGED,
        drop_duplicates: bool | None = UNCHANGED,
        threshold: float | None = UNCHANGED,
        subgroups: str | None = UNCHANGED,
        row: str | None = UNCHANGED,
        purpose: str | None = UNCHANGED,
        types: Mapping[str, str] | None = UNCHANGED,
        na_values: Any = UNCHANGED,
    ) -> None:
        """Change settings. None restores a default, and an error changes nothing.

        Parameters
        ----------
        target, task, pos_label, without, features, declined, scoring, strategy, test_size, \
n_splits, random_state, forest, drop_duplicates, threshold, subgroups, row, purpose, na_values
            As in `Workbench`. Each replaces its earlier value.
        groups, times : str
            Column names.
        known, types : mapping
            As in `Workbench`. They add to the earlier entries.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine())
        >>> bench.specify(test_size=0.3, scoring="balanced_accuracy")
        >>> bench.specification.test_size
        0.3
        """
        changes = {k: v for k, v in locals().items() if v is not UNCHANGED and k != "self"}
        with self._update():
            table = self._controller.project.experiment.source_table
            options = {key: changes.pop(key) for key in ("types", "na_values") if key in changes}
            if options.get("types") is not None:
                options["types"] = table.declared_types | to_reader_types(options["types"])
            self._controller.specify(table.with_options(**options) if options else None, **changes)

    def compare(self) -> pd.DataFrame:
        """Cross-validate the models, and return `table`. Warns of any open questions.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> bench.compare()["score"].idxmin()
        'baseline'
        """
        project = self._controller.project
        with self._update():
            self._controller.cancel_comparison()
            if project.comparison is None:
                list(project.compare())
            self._controller.step = "models"
        if message := text.describe_open_questions(project.experiment):
            warnings.warn(message, stacklevel=2)
        return self.table()

    def test(self, model: str | None = None) -> TestEvaluation:
        """Evaluate a model on the test set. The evaluation is recorded in `looks`.

        Parameters
        ----------
        model : str, optional
            A row label of `table`. By default the chosen model, which starts as the best.

        Raises
        ------
        ValueError
            While a feature that nearly determines the target is absent from ``known``.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> scores = bench.compare()
        >>> bench.test("linear").verdict
        'better'
        """
        with self._update():
            if model is not None:
                self._controller.project.model = model
            evaluation = self._controller.project.test()
            self._controller.step = "test"
        return evaluation

    def table(self) -> pd.DataFrame:
        """Return each model's cross-validated score, at its best hyperparameter value.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> bench.compare().equals(bench.table())
        True
        """
        results = self._controller.project.require_comparison().results
        rows = [(result.title, result.score, result.standard_error) for result in results.values()]
        return pd.DataFrame(rows, list(results), ["model", "score", "standard_error"])

    def figure(self, *, dark: bool = False) -> Figure:
        """Return a matplotlib Figure of the test evaluation or, before it, of the comparison.

        Parameters
        ----------
        dark : bool, default=False
            Whether to use the dark palette.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> scores = bench.compare()
        >>> figure = bench.figure(dark=True)
        """
        build_scene = (
            panels.build_comparison_scene if self.result is None else panels.build_test_scene
        )
        return render_figure(build_scene(self._controller.project), dark=dark)

    def record(self) -> str:
        """Return the deployment record as HTML.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> scores, evaluation = bench.compare(), bench.test()
        >>> html = bench.record()
        """
        return templates.render_record(self._controller.project)

    def notebook(self) -> str:
        """Return the text of a notebook that reproduces the scores in plain scikit-learn.

        Examples
        --------
        >>> from heldout import datasets
        >>> bench = Workbench(datasets.wine(), features=["alcohol", "hue"], n_splits=2)
        >>> scores, evaluation = bench.compare(), bench.test()
        >>> "GridSearchCV" in bench.notebook()
        True
        """
        return notebook.build_notebook(self._controller.project)

    def close(self) -> None:
        """Remove the widget from the page and release its data."""
        if getattr(self, "comm", None) is not None:
            self._controller.close()
        super().close()

    def __repr__(self) -> str:
        project = self._controller.project
        return f"Workbench({repr(project.experiment.table.name) if project.has_table else ''})"

    @contextmanager
    def _update(self) -> Iterator[None]:
        with self._controller.lock:
            yield
            self._controller.error = ""
            self._render()

    def _set_busy(self, is_busy: bool) -> None:
        (self.add_class if is_busy else self.remove_class)("hb-busy")

    def _render(self) -> None:
        with self._controller.form.render():
            self.children = render_shell(self._controller)
