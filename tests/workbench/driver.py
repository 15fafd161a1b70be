"""Operate a Workbench through its own controls, with no browser."""

import ipywidgets
from tests.browser.launch import wait_until

from heldout.workbench import transfer

CHURN = {"target": "left", "pos_label": "yes", "features": ["age", "amount", "plan"]}


def find_widgets(widget, widget_class=ipywidgets.Widget):
    if isinstance(widget, widget_class):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from find_widgets(child, widget_class)


def get_text(bench):
    return " ".join(widget.value for widget in find_widgets(bench, ipywidgets.HTML))


def get_control(bench, label):
    return next(
        widget for widget in find_widgets(bench) if getattr(widget, "description", "") == label
    )


def click_button(bench, label):
    get_control(bench, label).click()
    wait_until(lambda: bench._controller.task is None)
    with bench._controller.lock:
        return get_text(bench)


def upload_file(bench, name, data, size=None):
    """Send a file as the browser does."""
    (widget,) = find_widgets(bench, transfer.Upload)
    request = {"id": name, "name": name, "size": len(data) if size is None else size}
    reply, _ = widget.handle_request(request | {"offset": 0}, [])
    while not reply.get("done"):
        offset = reply["offset"]
        reply, _ = widget.handle_request(
            request | {"offset": offset}, [data[offset : offset + reply["length"]]]
        )
    return get_text(bench)
