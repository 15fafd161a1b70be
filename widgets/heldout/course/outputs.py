"""Render the outputs of an executed cell as HTML."""

import base64
from collections.abc import Callable
from html import escape
from typing import Any

from nbconvert.filters import strip_ansi

from .loading import Cell, Page, get_tags
from .markdown import render_markdown

#: Converts a widget's model id to HTML.
type WidgetRenderer = Callable[[str], str]

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def render_widget_placeholder(model_id: str) -> str:
    """Return the element to which live.js attaches the widget's view."""
    return f'<div class="widget" data-model="{escape(model_id)}"></div>'


def get_cell_error(page: Page, index: int, cell: Cell) -> str:
    """Return the location and message of the cell's unexpected exception, or an empty string."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if not errors or "raises-exception" in get_tags(cell):
        return ""
    return f"{page.format_location(index)}: {format_exception(errors[0])}"


def render_outputs(
    page: Page, index: int, cell: Cell, render_widget: WidgetRenderer = render_widget_placeholder
) -> str:
    """Return the HTML of the cell's outputs, or only of its unexpected exception."""
    if error := get_cell_error(page, index, cell):
        return f'<pre class="fault" role="alert">{escape(error)}</pre>'
    markup = "".join(_render_output(output, render_widget) for output in cell.outputs)
    return markup.replace('</pre><pre class="printed">', "")  # merge consecutive stream chunks


def format_exception(output: Any) -> str:
    """Return the exception type and message of an ``error`` output."""
    return f"{output.ename}: {strip_ansi(output.evalue)}"


def _render_output(output: Any, render_widget: WidgetRenderer) -> str:
    if output.output_type == "error":
        return f'<pre class="raised">{escape(format_exception(output))}</pre>'
    if output.output_type == "stream":
        text = escape(strip_ansi(output.text))
        return f'<pre class="printed">{text}</pre>' if output.name == "stdout" else ""
    bundle = output.data
    if WIDGET_MIME_TYPE in bundle:
        return render_widget(bundle[WIDGET_MIME_TYPE]["model_id"])
    if "text/html" in bundle:
        return f'<div class="rich">{bundle["text/html"]}</div>'
    for mime_type in ["text/markdown", "text/latex"]:
        if mime_type in bundle:
            return f'<div class="prose">{render_markdown(bundle[mime_type])}</div>'
    text = escape(strip_ansi(bundle.get("text/plain", "")))
    for mime_type in ["image/svg+xml", "image/png", "image/jpeg", "image/gif"]:
        if mime_type in bundle:
            return _render_image(output, mime_type, alt=text)
    return f'<pre class="value">{text}</pre>' if text else ""


def _render_image(output: Any, mime_type: str, alt: str) -> str:
    data = output.data[mime_type]
    if mime_type == "image/svg+xml":  # the other formats are already Base64
        data = base64.b64encode(data.encode()).decode()
    width = output.metadata.get(mime_type, {}).get("width")
    width_attribute = f' width="{escape(str(width))}"' if width else ""
    url = f"data:{mime_type};base64,{escape(data)}"
    return f'<img class="plot" src="{url}" alt="{alt}"{width_attribute}>'
