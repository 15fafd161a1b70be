"""Stock ipywidgets, declared again at each render and reused by key to avoid flicker."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

type Widget = Any
type Handler = Callable[[Any], object]


class Form:
    """Creates widgets, and closes those that a render no longer declares.

    ``dispatch`` runs a handler, so that the owner can show errors and render again. ``style``
    arguments are space-separated CSS classes, without their "hb-" prefix.
    """

    def __init__(self, dispatch: Callable[[Callable[[], object]], None]) -> None:
        self._dispatch = dispatch
        self._widgets: dict[Hashable, Widget] = {}
        self._handlers: dict[Hashable, Handler] = {}
        self._declared_keys: set[Hashable] = set()
        self._is_rendering = False
        self._layout = widgets.Layout()

    @contextmanager
    def render(self) -> Iterator[None]:
        self._declared_keys, self._is_rendering = set(), True
        try:
            yield
        finally:
            self._is_rendering = False
        for key in self._widgets.keys() - self._declared_keys:
            widget = self._widgets.pop(key)
            self._handlers.pop(key, None)
            for part in (getattr(widget, "style", None), widget.layout, widget):
                if part is not None and part is not self._layout:
                    part.close()

    def close(self) -> None:
        with self.render():
            self._layout.close()

    def get_or_create(self, key: Hashable, factory: Callable[[], Widget]) -> Widget:
        """Return the widget with this key, creating it if the last render had none."""
        if key not in self._widgets:
            self._widgets[key] = factory()
        self._declared_keys.add(key)
        return self._widgets[key]

    def make_box(self, key: str, style: str, *children: Widget | None) -> Widget:
        visible = tuple(child for child in children if child is not None)
        return self._declare(key, widgets.Box, style, children=visible)

    def make_html(self, key: str, html: str, style: str = "") -> Widget:
        return self._declare(key, widgets.HTML, style, value=html)

    def make_text(self, key: str, text: str, style: str = "") -> Widget:
        role = ' role="alert"' if style == "alert" else ""
        return self.make_html(key, f"<div{role}>{escape(text)}</div>", style)

    def make_progress_bar(self, key: str, fraction: float) -> Widget:
        return self._declare(key, widgets.FloatProgress, "progress", max=1.0, value=fraction)

    def make_button(
        self,
        key: str,
        label: str,
        on_click: Callable[[], object],
        style: str = "",
        is_enabled: bool = True,
    ) -> Widget:
        self._handlers[key] = lambda _: on_click()
        return self._declare(key, widgets.Button, style, description=label, disabled=not is_enabled)

    def make_checkbox(
        self, key: str, label: str, value: bool, on_change: Handler, hint: str = ""
    ) -> Widget:
        self._handlers[key] = on_change
        # MathJax skips <code>, so a name with dollar signs is not typeset.
        html = f"<code>{escape(label)}</code>" + (f" <em>{escape(hint)}</em>" if hint else "")
        traits = {"description_allow_html": True, "description": html, "indent": False}
        return self._declare(key, widgets.Checkbox, "check", **traits, value=value)

    def make_input(
        self,
        key: str,
        label: str,
        value: str | int,
        on_change: Handler,
        placeholder: str = "",
        style: str = "field",
    ) -> Widget:
        """Return a text or integer input, by the type of ``value``."""
        self._handlers[key] = on_change
        traits = {"description": label, "value": value, "continuous_update": False}
        if isinstance(value, str):
            return self._declare(key, widgets.Text, style, placeholder=placeholder, **traits)
        return self._declare(key, widgets.IntText, style, **traits)

    def make_dropdown(
        self, key: str, label: str, options: Mapping[Any, str], value: Any, on_change: Handler
    ) -> Widget:
        traits = self._bind_options(key, options, value, on_change)
        return self._declare(key, widgets.Dropdown, "field", description=label, **traits)

    def make_toggle_buttons(
        self, key: str, options: Mapping[Any, str], value: Any, on_change: Handler
    ) -> Widget:
        """Return exclusive buttons. None is selected while ``value`` is not an option."""
        traits = self._bind_options(key, options, value, on_change)
        return self._declare(key, widgets.ToggleButtons, "segments", **traits)

    def make_multiselect(
        self, key: str, label: str, options: list[str], selected: list[str], on_change: Handler
    ) -> Widget:
        self._handlers[key] = on_change
        traits = {"description": label, "options": tuple(options), "value": tuple(selected)}
        return self._declare(key, widgets.SelectMultiple, "field wide", rows=12, **traits)

    def _bind_options(
        self, key: str, options: Mapping[Any, str], value: Any, on_change: Handler
    ) -> dict[str, Any]:
        """Return traits whose values are indices, so that None can be an option."""
        values = list(options)
        self._handlers[key] = lambda index: None if index is None else on_change(values[index])
        return {
            "options": tuple((label, index) for index, label in enumerate(options.values())),
            "value": values.index(value) if value in values else None,
        }

    def _declare(self, key: str, widget_class: type, style: str, **traits: Any) -> Widget:
        classes = tuple(f"hb-{name}" for name in style.split())

        def create_widget() -> Widget:
            widget = widget_class(layout=self._layout, _dom_classes=classes, **traits)
            if widget_class is widgets.Button:
                widget.on_click(partial(self._handle_event, key))
            elif key in self._handlers:
                widget.observe(lambda change: self._handle_event(key, change.new), "value")
            return widget

        widget = self.get_or_create(key, create_widget)
        for name, value in {"_dom_classes": classes, **traits}.items():
            if getattr(widget, name) != value:
                setattr(widget, name, value)
        return widget

    def _handle_event(self, key: str, value: Any) -> None:
        if not self._is_rendering and key in self._handlers:
            self._dispatch(partial(self._handlers[key], value))
