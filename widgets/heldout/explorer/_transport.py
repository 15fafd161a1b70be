"""The ipywidgets side of a widget: it mirrors a `Session` in traits, observers and messages."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import anywidget
import traitlets

from ..renderers import svg
from ..state import protocol
from ..state.base import create_default_snapshot, validate_selection
from ..state.frames import render_frame
from ..state.session import Session
from ..state.snapshot import Definition, Snapshot, State
from ..state.traits import StateError
from ._environment import is_presenting
from ._slider_echo import SliderEchoFilter, find_linked_sliders

#: The traits that are synced to the browser, whose writes to them are ignored.
_OUTBOUND_TRAITS = frozenset({"_esm", "_css", "_picture"})
_TRAITLETS_ATTRIBUTES = frozenset(vars(traitlets.HasTraits()))


class StateWidget(anywidget.AnyWidget):
    """An ipywidget whose state traits are updated atomically."""

    _esm = traitlets.Unicode(svg.build_script()).tag(sync=True)
    _css = traitlets.Unicode(svg.build_stylesheet()).tag(sync=True)
    # Serialized whenever the front end asks for the widget's state, so that it is never stale.
    _picture = traitlets.Any().tag(sync=True, to_json=lambda _, w: w._session.serialize_frame())

    #: The changes made inside `hold_trait_notifications`; None outside it.
    _held_changes: dict[str, Any] | None = None
    _held_attributes: Mapping[str, Any] = frozendict()
    _echo_filters: tuple[SliderEchoFilter, ...] = ()
    #: The traits whose observers are running.
    _notifying_traits: tuple[str, ...] = ()

    def __init__(
        self,
        *,
        controls: Iterable[str] | None = None,
        panels: Iterable[str] | None = None,
        layout: Any = None,
        **traits: Any,
    ) -> None:
        definition = get_definition(type(self))
        definition.check()
        control_names = [*definition.traits, *self.actions]
        self.selected_controls = validate_selection(controls, control_names, "controls")
        self.selected_panels = validate_selection(panels, self.blocks, "panels")
        attributes = {k: v for k, v in vars(self).items() if k not in _TRAITLETS_ATTRIBUTES}
        widget_keywords = {
            name: traits.pop(name)
            for name in list(traits)
            if self.has_trait(name) and name not in definition.traits
        }
        self._session = Session(create_default_snapshot(definition, attributes))
        snapshot = self._resolve_changes(self._snapshot, traits, is_initializing=True)
        self._session = Session(snapshot, self._resolve_changes, has_link=is_presenting())
        self._trait_values.update(snapshot.state)
        # Under Voilà a widget is rendered when it first becomes visible, so a deck opens sooner.
        if not is_presenting():
            self._session.frame = render_frame(snapshot)
        if layout is not None:
            widget_keywords["layout"] = layout
        super().__init__(**widget_keywords)
        self.on_msg(StateWidget._handle_request)

    @property
    def _snapshot(self) -> Snapshot:
        return self._session.snapshot

    def update(self, **changes: Any) -> None:
        """Set several traits at once. If any value is rejected, nothing changes.

        Parameters
        ----------
        **changes
            The new value of each trait, by name.

        Examples
        --------
        >>> import heldout as ho
        >>> widget = ho.ThresholdExplorer()
        >>> widget.update(threshold=0.3, prevalence=0.1)
        >>> widget.threshold, widget.prevalence
        (0.3, 0.1)
        """
        self._apply_changes(changes)

    def replace_attributes(self, attributes: Mapping[str, Any], /, **changes: Any) -> None:
        """Replace values that are not traits, such as the data, and discard every cached result.

        Parameters
        ----------
        attributes : mapping
            The new value of each attribute, by name.
        **changes
            Trait values to set in the same step. If any is rejected, nothing changes.
        """
        self._apply_changes(changes, attributes=attributes)

    @contextmanager
    def hold_trait_notifications(self) -> Iterator[None]:
        """Defer validators, ``settle`` and observers to the end of the block, as one `update`."""
        if self._held_changes is not None or self._cross_validation_lock:
            yield
            return
        previous = committed = self._snapshot
        changes: dict[str, Any] = {}
        try:
            with super().hold_trait_notifications(), self._session.lock:
                previous = committed = self._snapshot
                self._held_changes = changes
                try:
                    yield
                finally:
                    attributes, self._held_attributes = self._held_attributes, frozendict()
                    self._held_changes = None
                    self._trait_values.update(previous.state)
                try:
                    source = previous.with_attributes(attributes)
                    committed = self._commit(self._resolve_changes(source, changes))
                except ValueError as error:  # traitlets rolls back on a TraitError only.
                    raise StateError(str(error)) from error
        except traitlets.TraitError:
            if self._snapshot is committed:
                self._commit(previous)
            raise
        self._notify_changes(previous, committed)

    def set_state(self, sync_data: Mapping[str, Any]) -> None:
        """Accept a browser's writes to synced traits, except to the renderer and its frame."""
        super().set_state({k: v for k, v in sync_data.items() if k not in _OUTBOUND_TRAITS})

    def observe(self, handler: Any, names: Any = traitlets.All, type: Any = "change") -> None:
        """Call ``handler`` when one of the traits in ``names`` changes, as in traitlets."""
        super().observe(handler, names, type)
        for slider in find_linked_sliders(handler):
            self._echo_filters += (SliderEchoFilter(self, names, slider),)

    def _assign_trait(self, name: str, value: Any) -> None:
        # Ignore an observer's write-back of the same value, as from a pair of dlinks.
        if name in self._notifying_traits and value is getattr(self, name):
            return
        if not any(
            echo_filter.name == name and echo_filter.consume_echo(value)
            for echo_filter in self._echo_filters
        ):
            self.update(**{name: value})

    def _handle_request(self, message: Any, buffers: Any) -> None:
        if protocol.is_request(message):
            apply_changes = partial(self._apply_changes, publish=False)  # The reply has the frame.
            reply, packet = protocol.handle_request(self._session, message, apply_changes)
            self.send(reply, [packet] if packet else [])

    def _apply_changes(
        self,
        changes: State,
        render: bool = True,
        publish: bool = True,
        attributes: Mapping[str, Any] = frozendict(),
    ) -> None:
        with self._session.lock:
            previous = self._snapshot
            if self._held_changes is not None:
                self._held_changes.update(previous.definition.validate(changes))
                self._held_attributes = {**self._held_attributes, **attributes}
                self._trait_values.update(self._held_changes)
                return
            source = previous.with_attributes(attributes)
            current = self._commit(self._resolve_changes(source, changes), render)
        # Observers run outside the lock, so that linked widgets cannot deadlock.
        self._notify_changes(previous, current, publish)

    def _commit(self, snapshot: Snapshot, render: bool = True) -> Snapshot:
        self._session.commit(snapshot, render)
        self._trait_values.update(self._snapshot.state)
        self.__dict__.update(self._snapshot.attributes)
        return self._snapshot

    def _notify_changes(self, previous: Snapshot, current: Snapshot, publish: bool = True) -> None:
        if publish and current is not previous and self.comm is not None:
            self.send_state("_picture")
        for name, value in current.state.items():
            # Skip a trait that an earlier observer changed again: that change was notified.
            if value != previous.state[name] and value == getattr(self, name):
                outer_traits = self._notifying_traits
                self._notifying_traits = (*outer_traits, name)
                try:
                    self._notify_trait(name, previous.state[name], value)
                finally:
                    self._notifying_traits = outer_traits

    def _resolve_changes(
        self, source: Snapshot, changes: State, is_initializing: bool = False
    ) -> Snapshot:
        """Run the ``@validate`` handlers, then ``settle``, then the handlers on its assignments."""
        if not self._trait_validators:
            return source.replace(changes, is_initializing)
        changes = self._run_validators(source, source.definition.validate(changes))
        target = source.replace(changes, is_initializing)
        requested = {**source.state, **changes}
        adjusted = {name: value for name, value in target.state.items() if value != requested[name]}
        return target.replace(self._run_validators(target, adjusted))

    def _run_validators(self, source: Snapshot, changes: State) -> State:
        """Return ``changes`` as the handlers coerce them. A handler sees all the new values."""
        traits = source.definition.traits
        with self._session.lock:
            saved = {name: self._trait_values.get(name, source.state[name]) for name in traits}
            self._trait_values.update({**source.state, **changes})
            try:
                return {
                    name: traits[name]._cross_validate(self, value)
                    for name, value in changes.items()
                }
            finally:
                self._trait_values.update(saved)


def get_definition(widget_class: type) -> Definition:
    """Return the `Definition` of ``widget_class``, excluding `StateWidget` and its bases."""
    return Definition.from_class(widget_class, excluded_bases=StateWidget.__mro__)
