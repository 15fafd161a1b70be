"""The state that the steps share: the project, the current step, and work in progress."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from joblib import parallel_config
from joblib.parallel import get_active_backend

from ..io import AmbiguousFormatError, Limits
from ..scene import count
from .core.project import Project
from .core.table import Table
from .form import Form

STEPS = ("table", "question", "split", "models", "inspect", "test", "record")
#: Reading options that change which columns exist. A failed change of one leaves the file pending.
LAYOUT_OPTIONS = {"sheet", "header_line", "sep", "encoding", "quotechar"}


@dataclass(frozen=True)
class PendingTable:
    """A source that fails to parse with ``options``. ``is_reread`` keeps the experiment."""

    name: str
    source: Any
    options: dict[str, Any]
    limits: Limits
    is_reread: bool = False
    error: Exception | None = None


@dataclass
class ComparisonTask:
    """A comparison on its own thread, so that the kernel still handles the page's messages."""

    progress: float = 0.0
    cancelled: threading.Event = field(default_factory=threading.Event)


class WorkbenchController:
    """The state of one Workbench. Every change from the page goes through `dispatch_action`."""

    def __init__(self, render: Callable[[], None], set_busy: Callable[[bool], None]) -> None:
        self.project, self.form = Project(), Form(self.dispatch_action)
        self.step, self.error = STEPS[0], ""
        self.selected_view, self.selected_column, self.shows_reading_options = "", "", False
        self.pending: PendingTable | None = None
        self.task: ComparisonTask | None = None
        self.lock = threading.RLock()
        self._render, self._set_busy = render, set_busy
        # joblib's configuration is thread-local, so it is copied from the creating thread.
        self._backend, self._n_jobs = get_active_backend(prefer="threads")

    def dispatch_action(self, action: Callable[[], object]) -> None:
        """Run an action from the page, then render. An exception shows as a message."""
        with self.lock:
            self._set_busy(True)
            self.error = ""
            try:
                action()
            except Exception as error:
                self.error = format_error(error)
            finally:
                self._render()
                self._set_busy(False)

    def specify(self, table: Table | None = None, /, **changes: Any) -> None:
        self.project.specify(table, **changes)
        self.cancel_comparison()

    def make_setter(self, name: str) -> Callable[[Any], None]:
        """Return a handler that changes one setting."""
        return lambda value: self.specify(**{name: value})

    # Reading

    def suspend_table(self) -> None:
        """Cancel the comparison and suspend the experiment until `resume_table`."""
        self.cancel_comparison()
        self.pending, self.selected_view = None, ""
        self.project.suspend()

    def resume_table(self) -> None:
        self.pending = None
        self.project.resume()

    def read_source(self, request: PendingTable) -> None:
        """Read a source. If that fails, it stays pending so that its options can be changed."""
        try:
            table = Table.read(request.name, request.source, request.options, request.limits)
        except Exception as error:
            is_recoverable = isinstance(error, AmbiguousFormatError)
            if self.project.has_table and not is_recoverable and not self._changes_layout(request):
                raise
            self.suspend_table()
            self.pending, self.step = replace(request, error=error), STEPS[0]
            return
        self.cancel_comparison()
        self.resume_table()
        if request.is_reread:
            self.project.replace_table(table)
        else:
            self.project.load(table)

    def get_reading(self) -> PendingTable:
        """Return the source and options of the pending table, or else of the loaded one."""
        if self.pending is not None:
            return self.pending
        table = self.project.experiment.source_table
        return PendingTable(table.name, table.source, table.options, table.limits, True)

    def set_reading_options(self, **changes: Any) -> None:
        """Read the source again. Options by column are reset when the columns may change."""
        reading = self.get_reading()
        options = reading.options
        if any(changes[name] != options.get(name) for name in LAYOUT_OPTIONS & changes.keys()):
            options = {name: value for name, value in options.items() if type(value) is not dict}
        self.read_source(replace(reading, options=options | changes))

    def _changes_layout(self, request: PendingTable) -> bool:
        options = self.project.experiment.source_table.options
        return any(request.options.get(name) != options.get(name) for name in LAYOUT_OPTIONS)

    # Navigation

    def get_blocking_reason(self, step: str) -> str:
        """Return the unmet precondition of ``step``, or "" if there is none."""
        project, index = self.project, STEPS.index(step)
        if step == "table":
            return ""
        if not project.has_table:
            return "Choose a table first."
        if step == "question":
            return ""
        if project.experiment.spec.target is None:
            return "Choose what to predict."
        try:
            project.experiment.check_comparable()
        except ValueError:
            return "" if step == self.step == "split" else "Resolve the highlighted item first."
        if self.step in STEPS[:2] and (questions := project.experiment.list_open_questions()):
            return f"Answer {count(len(questions), 'more question')}."
        if index > STEPS.index("models") and project.comparison is None:
            return "Compare the models first."
        return "Open the test first." if step == "record" and project.evaluation is None else ""

    def open_step(self, step: str) -> None:
        if reason := self.get_blocking_reason(step):
            raise ValueError(reason)
        self.step = step
        if step == "models" and self.project.comparison is None:
            self.start_comparison()

    # Comparison

    def start_comparison(self) -> None:
        """Compare the models in the background."""
        if self.task is None:
            self.task = ComparisonTask()
            threading.Thread(target=self._run_comparison, args=[self.task], daemon=True).start()

    def cancel_comparison(self) -> None:
        if self.task is not None:
            self.task.cancelled.set()
            self.task = None

    def close(self) -> None:
        with self.lock:
            self.cancel_comparison()
            self.form.close()
            self.project, self.pending = Project(), None

    def _run_comparison(self, task: ComparisonTask) -> None:
        message = ""
        try:
            config = parallel_config(self._backend, n_jobs=self._n_jobs or 1)
            with config, closing(self.project.compare()) as progress:
                for task.progress in progress:
                    with self.lock:
                        if task.cancelled.is_set():
                            return
                        if self.step == "models":
                            self.form.make_progress_bar("progress", task.progress)
        except Exception as error:
            message = format_error(error)
        with self.lock:
            if not task.cancelled.is_set():
                self.task, self.error = None, message
                self._render()


def format_error(error: Exception) -> str:
    """Format an exception as a message for the page."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Use fewer rows or columns."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
