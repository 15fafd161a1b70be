"""One widget's cached results, each keyed by the traits that its computation read."""

import threading
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self


class Dependencies:
    """The names of the traits that one computation has read."""

    def __init__(self, function_name: str) -> None:
        self.function_name = function_name
        # Replaced, never mutated, so that other threads can iterate over it.
        self.names: frozenset[str] = frozenset()
        self.is_complete = False

    def add(self, names: Iterable[str]) -> None:
        """Record ``names``. Raises RuntimeError for a new name once ``is_complete`` is true."""
        if self.names.issuperset(names):
            return
        if self.is_complete:
            raise RuntimeError(
                f"The cached result of {self.function_name} reads "
                f"{', '.join(sorted(set(names) - self.names))} after the function has returned, "
                "so it could be stale. Read the trait in the function, or name it in the decorator."
            )
        self.names = self.names.union(names)


@dataclass(eq=False)
class CacheEntry:
    """A result, or an unfinished job, with the state and arguments that it was computed from."""

    state: Mapping[str, Any]
    arguments: tuple[Any, ...]
    dependencies: Dependencies
    value: Any = None

    def matches(self, state: Mapping[str, Any], arguments: tuple[Any, ...]) -> bool:
        """Return whether the computation would have read the same values in ``state``."""
        return arguments == self.arguments and all(
            state[name] == self.state[name] for name in self.dependencies.names
        )


class LRUCache:
    """The most recently used entries of each function. The lock is never held while computing."""

    def __init__(self, min_size: int = 0) -> None:
        #: The seconds that the last run of each slow function took.
        self.durations: dict[Hashable, float] = {}
        self._entries: dict[Hashable, list[CacheEntry]] = {}
        self._min_size = min_size
        self._lock = threading.Lock()

    def find(
        self, function: Hashable, state: Mapping[str, Any], arguments: tuple[Any, ...]
    ) -> CacheEntry | None:
        """Return a matching entry, preferring a complete one, and mark it as recently used."""
        with self._lock:
            entries, match = self._entries.get(function, []), None
            for entry in entries:
                is_complete = entry.dependencies.is_complete
                if (is_complete or match is None) and entry.matches(state, arguments):
                    match = entry
                    if is_complete:
                        break
            if match is not None and match is not entries[0]:
                entries.remove(match)
                entries.insert(0, match)
            return match

    def add(self, function: Hashable, entry: CacheEntry, max_size: int) -> None:
        """Store ``entry``, and evict the least recently used entries beyond ``max_size``."""
        with self._lock:
            entries = [entry, *self._entries.get(function, [])]
            self._entries[function] = entries[: max(max_size, self._min_size)]

    def remove(self, function: Hashable, entry: CacheEntry) -> None:
        with self._lock:
            entries = self._entries.get(function, [])
            self._entries[function] = [existing for existing in entries if existing is not entry]

    def clear(self) -> None:
        with self._lock:
            self._entries = {}

    def copy(self, min_size: int) -> Self:
        """Return a cache with the same entries that keeps at least ``min_size`` per function."""
        duplicate = type(self)(min_size)
        with self._lock:
            duplicate._entries = {
                function: list(entries) for function, entries in self._entries.items()
            }
        return duplicate
