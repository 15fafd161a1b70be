"""The `cached` and `slow` decorators. A cache key is the set of traits that a function read."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from .cache import CacheEntry, Dependencies
from .snapshot import StateView, as_view, record_reads

#: A generator that yields its progress, from 0 to 1, and returns its result.
type Steps[T] = Generator[float, None, T]

#: A slow function whose last run took fewer seconds than this runs before the frame is sent.
INLINE_SECONDS = 0.12


def cached[F: Callable[..., Any]](*traits: str, keep: int = 4) -> Callable[[F], F]:
    """Cache a method, or a function whose first argument is a widget's state.

    A result is reused while every trait that the function read keeps its value. Further
    arguments are positional, and are part of the key.

    Parameters
    ----------
    *traits : str
        Traits to add to the key. Those that the function reads are added automatically.
    keep : int
        The number of results to keep for each widget.

    Examples
    --------
    >>> from heldout.explorer import ExplorerState, Whole, replace_traits
    >>> class Square(ExplorerState):
    ...     side, color = Whole(2, 1, 9), Whole(0, 0, 9)
    ...     @cached()
    ...     def get_cells(self):
    ...         return [0] * self.side**2
    >>> square = Square.create_snapshot()
    >>> replace_traits(square, color=1).get_cells() is square.get_cells()
    True
    """
    _check_trait_names(traits)

    def decorate(function: F) -> Any:
        @wraps(function)
        def get_or_compute(state: Any, *arguments: Any) -> Any:
            view = as_view(state)
            cache = view._snapshot.cache
            if entry := cache.find(function, view._snapshot.state, arguments):
                record_reads(view, entry.dependencies.names)
                return entry.value
            entry, tracked_view = _create_entry(function, view, arguments, traits)
            try:
                entry.value = function(tracked_view, *arguments)
            finally:  # Record the dependencies on failure too: the caller may catch the error.
                record_reads(view, entry.dependencies.names)
            entry.dependencies.is_complete = True
            cache.add(function, entry, keep)
            return entry.value

        return get_or_compute

    return decorate


def slow[T](
    label: str, *traits: str, keep: int = 16, follows: bool = False
) -> Callable[[Callable[..., Steps[T]]], SlowFunction[T]]:
    """Cache a generator that yields its progress after each fit, and run it incrementally.

    Calling the decorated function waits for the result, as ``compute`` should. Its ``if_ready``
    returns None instead, as ``draw`` should: the frame is sent first, with a progress bar, and a
    newer change preempts it at the next yield. Prefetching never runs it.

    Parameters
    ----------
    label : str
        The text beside the progress bar.
    *traits, keep
        See `cached`.
    follows : bool
        Whether to send the frame first even if the function's last run was fast.

    Examples
    --------
    >>> from heldout.explorer import ExplorerState, Whole
    >>> class Total(ExplorerState):
    ...     count = Whole(4, 1, 9)
    ...     @slow("Adding")
    ...     def compute_sum(self):
    ...         total = 0
    ...         for index in range(self.count):
    ...             total += index
    ...             yield (index + 1) / self.count
    ...         return total
    >>> Total.create_snapshot().compute_sum()
    6
    """
    _check_trait_names(traits)
    return lambda function: SlowFunction(function, label, traits, keep, follows)


@dataclass
class _Job:
    """One run of a slow function. ``steps`` is None once it has returned or raised."""

    steps: Steps[Any] | None
    progress: float = 0.0
    seconds: float = 0.0
    result: Any = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class SlowFunction[T]:
    """The return type of `slow`. Each method takes the state, then the other arguments."""

    function: Callable[..., Steps[T]]
    label: str
    traits: tuple[str, ...]
    keep: int
    follows: bool

    def __get__(self, state: Any, owner: type | None = None) -> SlowMethod[T]:
        return SlowMethod(self, state)

    def __call__(self, state: Any, *arguments: Any) -> T:
        """Block until the result is available, and return it."""
        steps = self.steps(state, *arguments)
        try:
            while True:
                next(steps)
        except StopIteration as stop:
            return stop.value

    def steps(self, state: Any, *arguments: Any) -> Steps[T]:
        """Run step by step, for ``result = yield from function.steps(state)`` in a slow caller."""
        view = as_view(state)
        while (job := self._find_job(view, arguments)) is None or job.steps is not None:
            yield self._run_step(view, arguments, timeout=math.inf)
        return job.result

    def if_ready(self, state: Any, *arguments: Any) -> T | None:
        """Return the result if it is ready by the render's deadline, or else None."""
        view = as_view(state)
        deadline = view._deadline.time
        last_duration = view._snapshot.cache.durations.get(self.function, math.inf)
        if deadline is None:
            deadline = -math.inf
        elif last_duration < INLINE_SECONDS and not self.follows:
            deadline = max(deadline, time.monotonic() + INLINE_SECONDS)
        while (job := self._find_job(view, arguments)) is None or job.steps is not None:
            if (timeout := deadline - time.monotonic()) <= 0:
                view._deadline.pending_jobs.append((self.label, job.progress if job else 0.0))
                return None
            self._run_step(view, arguments, timeout)
        return job.result

    def _find_job(self, view: StateView, arguments: tuple[Any, ...]) -> _Job | None:
        # Look up the job after every step, because a step can add a trait to its key.
        entry = view._snapshot.cache.find(self.function, view._snapshot.state, arguments)
        if entry is None:
            return None
        record_reads(view, entry.dependencies.names)
        return entry.value

    def _run_step(self, view: StateView, arguments: tuple[Any, ...], timeout: float) -> float:
        """Advance the job, waiting up to ``timeout`` for another thread; return its progress."""
        cache = view._snapshot.cache
        entry = cache.find(self.function, view._snapshot.state, arguments)
        if entry is None:
            entry, tracked_view = _create_entry(self.function, view, arguments, self.traits)
            entry.value = _Job(self.function(tracked_view, *arguments))
            cache.add(self.function, entry, self.keep)
        job: _Job = entry.value
        if not job.lock.acquire(timeout=min(timeout, threading.TIMEOUT_MAX)):
            return job.progress
        start = time.monotonic()
        try:
            if job.steps is not None:
                job.progress = float(next(job.steps))
        except StopIteration as stop:
            entry.dependencies.is_complete = True
            job.result, job.progress, job.steps = stop.value, 1.0, None
        except BaseException as error:
            cache.remove(self.function, entry)
            job.steps, job.seconds = None, math.inf
            record_reads(view, entry.dependencies.names)
            # If the job read other trait values than this state's, the caller starts a new job.
            if entry.matches(view._snapshot.state, arguments) or not isinstance(error, Exception):
                raise
        finally:
            job.seconds += time.monotonic() - start
            if job.steps is None or job.seconds > INLINE_SECONDS:
                cache.durations[self.function] = job.seconds
            job.lock.release()
        return job.progress


@dataclass(frozen=True)
class SlowMethod[T]:
    """A `SlowFunction` bound to a state."""

    function: SlowFunction[T]
    state: Any

    def __call__(self, *arguments: Any) -> T:
        return self.function(self.state, *arguments)

    def steps(self, *arguments: Any) -> Steps[T]:
        return self.function.steps(self.state, *arguments)

    def if_ready(self, *arguments: Any) -> T | None:
        return self.function.if_ready(self.state, *arguments)


def _create_entry(
    function: Callable[..., Any], view: StateView, arguments: tuple[Any, ...], traits: Iterable[str]
) -> tuple[CacheEntry, StateView]:
    """Return an empty entry, and a view that records its reads in that entry."""
    entry = CacheEntry(view._snapshot.state, arguments, Dependencies(function.__qualname__))
    tracked_view = StateView(view._snapshot, dependencies=entry.dependencies)
    for name in traits:
        getattr(tracked_view, name)
    return entry, tracked_view


def _check_trait_names(traits: tuple[Any, ...]) -> None:
    if not all(isinstance(name, str) for name in traits):
        raise TypeError(f"Expected trait names, not {traits!r}. Call the decorator: @cached().")
