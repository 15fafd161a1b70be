"""Convert a page's widgets to HTML. Runs in the notebook's kernel, after the last cell."""

import gc
import html
import itertools
import json
from collections.abc import Iterator
from typing import Any

import ipywidgets
from IPython.display import publish_display_data

from ..explorer import Explorer
from ..prerender import standalone
from ..prerender.planning import Budget

RESULT_MIME_TYPE = "application/vnd.heldout.saved+json"
MAX_WIDGET_BUDGET = Budget(800_000, 3.0)
NEEDS_PYTHON_NOTICE = (
    '<div class="needs-python" role="note"><strong>{name} needs Python.</strong> '
    "To use it, run <code>heldout serve</code> and open this page there, "
    "or run <code>heldout lab</code> for JupyterLab.</div>"
)


def capture_widgets(request_json: str) -> None:
    """Prerender the displayed widgets, and publish the result as `RESULT_MIME_TYPE`.

    The request has the page's budget (``max_bytes``, ``max_seconds``) and ``widgets``, a list of
    ``[model_id, cell_index, grid]``. The result has either ``html_by_model_id`` and ``stores``,
    the frame data for the end of the page, or ``cell_index`` and ``error``.
    """
    gc.disable()  # every frame stays referenced, so garbage collection would free nothing
    request = json.loads(request_json)
    widgets = {model_id: _get_widget(model_id) for model_id, _, _ in request["widgets"]}
    explorers = {
        explorer: (cell_index, grid)
        for model_id, cell_index, grid in request["widgets"]
        for explorer in _find_explorers(widgets[model_id])
    }
    views, stores, remaining_bytes = {}, [], request["max_bytes"]
    for index, (explorer, (cell_index, grid)) in enumerate(explorers.items()):
        budget = Budget(
            min(MAX_WIDGET_BUDGET.size, remaining_bytes / (len(explorers) - index)),
            min(MAX_WIDGET_BUDGET.seconds, request["max_seconds"] / len(explorers)),
        )
        try:
            prerendered = standalone.prerender_widget(
                explorer._session, grid, budget, name=str(index)
            )
        except Exception as error:
            return _publish_result(cell_index=cell_index, error=f"{type(error).__name__}: {error}")
        views[explorer] = prerendered.view
        stores.append(prerendered.store)
        remaining_bytes -= prerendered.size
    markup = {model_id: _render_widget(widget, views) for model_id, widget in widgets.items()}
    _publish_result(html_by_model_id=markup, stores=stores)


def _publish_result(**result: Any) -> None:
    publish_display_data({RESULT_MIME_TYPE: result})


def _get_widget(model_id: str) -> Any:
    return ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)


def _get_children(widget: Any) -> tuple[Any, ...]:
    """Return the children of an ipywidgets container. Subclasses such as Workbench need Python."""
    is_builtin = type(widget).__module__.startswith("ipywidgets.")
    return widget.children if is_builtin and isinstance(widget, ipywidgets.Box) else ()


def _find_explorers(widget: Any) -> Iterator[Explorer[Any]]:
    if isinstance(widget, Explorer) and widget.comm is not None:
        yield widget
    for child in _get_children(widget):
        yield from _find_explorers(child)


def _render_widget(widget: Any, views: dict[Explorer[Any], str]) -> str:
    if getattr(widget, "comm", None) is None:  # the widget is closed
        return ""
    if widget in views:
        return views[widget]
    if not any(_find_explorers(widget)):
        is_heldout_widget = type(widget).__module__.startswith("heldout.")
        name = f"The {type(widget).__name__}" if is_heldout_widget else "This part"
        return NEEDS_PYTHON_NOTICE.format(name=name)
    children = [_render_widget(child, views) for child in widget.children]
    if isinstance(widget, ipywidgets.Tab | ipywidgets.Accordion):
        return _render_tabs(widget.titles, children, widget.selected_index or 0)
    if isinstance(widget, ipywidgets.Stack):
        return children[widget.selected_index or 0]
    css_class = "widget-vbox" if isinstance(widget, ipywidgets.VBox) else "widget-hbox"
    content = "".join(child for child, _ in itertools.groupby(children))  # merge repeated notices
    return f'<div class="{css_class}">{content}</div>'


def _render_tabs(titles: tuple[str, ...], panes: list[str], selected_index: int) -> str:
    buttons = "".join(
        f'<button type="button" aria-pressed="{json.dumps(index == selected_index)}">'
        f"{html.escape(title or str(index + 1))}</button>"
        for index, title in enumerate(titles)
    )
    content = "".join(
        f"<div>{pane}</div>" if index == selected_index else f"<div hidden>{pane}</div>"
        for index, pane in enumerate(panes)
    )
    return f'<div class="tabs"><div class="tab-bar">{buttons}</div>{content}</div>'
