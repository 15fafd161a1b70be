"""An immutable snapshot of a widget, and the view of it that ``compute`` and ``draw`` receive."""

import dataclasses
import difflib
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from traitlets import DefaultHandler, TraitType

from .cache import Dependencies, LRUCache
from .traits import StateError, StateTrait

type State = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Definition:
    """A widget class without its transport: its state traits, methods and constants."""

    cls: type
    traits: Mapping[str, StateTrait[Any]]
    members: Mapping[str, Any]

    @classmethod
    def from_class(cls, state_class: type, excluded_bases: Collection[type] = ()) -> Self:
        members = {
            name: member
            for base in reversed(state_class.__mro__)
            if base not in excluded_bases
            for name, member in vars(base).items()
        }
        traits = {name: value for name, value in members.items() if isinstance(value, StateTrait)}
        return cls(state_class, traits, members)

    def check(self) -> None:
        """Raise TypeError for a declaration that would otherwise be ignored silently."""
        class_name = self.cls.__name__
        for base in self.cls.__mro__:
            for name, member in vars(base).items():
                if isinstance(member, StateTrait) and name not in self.traits:
                    raise TypeError(
                        f"{class_name}.{name} hides a trait of {base.__name__}. To change the "
                        f"default, declare it again: {name} = {type(member).__name__}(...)."
                    )
        for member in self.members.values():
            if isinstance(member, DefaultHandler) and member.trait_name in self.traits:
                raise TypeError(
                    f"@default does not apply to the state trait {member.trait_name}. Declare the "
                    "trait again with another default, or call set_defaults in settle."
                )
        if (lead := self.members["lead"]) and isinstance(lead, str) and lead not in self.traits:
            raise TypeError(f"{class_name}.lead is {lead!r}. {suggest_name(lead, self.traits)}")

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: trait.default_value for name, trait in self.traits.items()}

    def validate(self, changes: State) -> dict[str, Any]:
        """Check each value against its own trait, and return the normalized values."""
        for name in changes:
            if name not in self.traits:
                suggestion = suggest_name(name, self.traits)
                raise TypeError(f"{self.cls.__name__} has no trait {name!r}. {suggestion}")
        return {name: self.traits[name].validate(None, value) for name, value in changes.items()}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All the inputs of a scene. Snapshots of one widget share its cache.

    ``attributes`` are the values that are not traits, such as the user's data.
    """

    definition: Definition
    state: State
    attributes: Mapping[str, Any]
    cache: LRUCache = field(default_factory=LRUCache)

    @property
    def has_user_data(self) -> bool:
        return self.attributes.get("_data") is not None

    def replace(self, changes: State, is_initializing: bool = False) -> Snapshot:
        """Return a snapshot with ``changes`` validated and applied, after ``settle`` has run."""
        changes = self.definition.validate(changes)
        if not changes and not is_initializing:
            return self
        changed = {name for name, value in changes.items() if value != self.state[name]}
        if is_initializing or (changed and len(changes) == len(self.state)):
            changed = set(changes)
        for name, value in changes.items() if self.has_user_data else ():
            trait = self.definition.traits[name]
            if trait.scenario_only and value != trait.default_value:
                raise StateError(f"{name} applies to the built-in stories, not to your own data.")
        draft = DraftView(self.with_values(changes))
        vars(draft).update(
            is_initializing=is_initializing, given_traits=changes.keys(), previous_state=self.state
        )
        draft.settle(changed)
        return draft._snapshot

    def with_values(self, values: State) -> Snapshot:
        """Return a snapshot with ``values`` applied, without validation or ``settle``."""
        state = frozendict({**self.state, **values})
        return Snapshot(self.definition, state, self.attributes, self.cache)

    def with_attributes(self, attributes: Mapping[str, Any]) -> Snapshot:
        """Return a snapshot with other attributes, and therefore with an empty cache."""
        if not attributes:
            return self
        merged = {**self.attributes, **attributes}
        return dataclasses.replace(self, attributes=merged, cache=LRUCache())


@dataclass(frozen=True)
class RenderDeadline:
    """One render's deadline for slow functions, and the jobs that are still pending.

    ``time`` is on the monotonic clock; None runs no slow function, however fast it is.
    ``pending_jobs`` holds a label and a progress fraction for each unfinished one.
    """

    time: float | None = math.inf
    pending_jobs: list[tuple[str, float]] = field(default_factory=list)


class StateView:
    """The ``self`` of a widget's methods while they run on a snapshot.

    It has the widget's traits, attributes and methods, but no connection to a browser. Inside a
    cached function it records which traits are read. Its own names are private, so that they
    cannot hide a trait.
    """

    _snapshot: Snapshot
    _deadline: RenderDeadline
    _dependencies: Dependencies | None

    def __init__(
        self,
        snapshot: Snapshot,
        deadline: RenderDeadline | None = None,
        dependencies: Dependencies | None = None,
    ) -> None:
        vars(self).update(
            _snapshot=snapshot, _deadline=deadline or RenderDeadline(), _dependencies=dependencies
        )

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """The widget's class, which ``super()`` and ``isinstance`` consult."""
        return self._snapshot.definition.cls

    def __getattr__(self, name: str) -> Any:
        snapshot = self._snapshot
        if name in snapshot.state:
            record_reads(self, (name,))
            return snapshot.state[name]
        if name in snapshot.attributes:
            return snapshot.attributes[name]
        definition = snapshot.definition
        if name not in definition.members:
            raise AttributeError(f"A snapshot of {definition.cls.__name__} has no {name!r}.")
        member = definition.members[name]
        if isinstance(member, TraitType):
            raise AttributeError(
                f"{name} is not part of the state. To read it in compute, draw or settle, "
                "declare it with a trait from heldout.explorer, such as Number or Text."
            )
        bind = getattr(type(member), "__get__", None)
        return member if bind is None else bind(member, self, definition.cls)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"Cannot set {name}: a snapshot is immutable. Set traits in settle.")


class DraftView(StateView):
    """The ``self`` of ``settle``: assigning to a trait replaces its snapshot."""

    def __setattr__(self, name: str, value: Any) -> None:
        values = self._snapshot.definition.validate({name: value})
        vars(self)["_snapshot"] = self._snapshot.with_values(values)


def as_view(state: Any) -> StateView:
    """Return ``state`` if it is a view, or else a view of the widget's current snapshot."""
    return state if isinstance(state, StateView) else StateView(state._snapshot)


def record_reads(view: StateView, names: Iterable[str]) -> None:
    """Add ``names`` to the dependencies of the cached function that ``view`` was passed to."""
    if view._dependencies is not None:
        view._dependencies.add(names)


def suggest_name(name: Any, known_names: Collection[str]) -> str:
    """Return a sentence with the closest of ``known_names``, or with all of them."""
    matches = difflib.get_close_matches(str(name), list(known_names), 1)
    return f"Did you mean {matches[0]!r}?" if matches else f"It has: {', '.join(known_names)}."
