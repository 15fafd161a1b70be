"""Show one widget in Chromium without a server, by calling the widget in this process."""

import base64

from tests.browser import launch

from heldout.prerender import standalone
from heldout.renderers import svg

#: A stub of anywidget's model, which sends each request to ``window.python``.
MODEL_STUB_SCRIPT = """
const decodeBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
const listeners = {};
let frame;
window.requests = [];
window.pending = 0;
window.publish = (text) => {
  frame = decodeBase64(text);
  listeners["change:_picture"]?.();
};
window.heldoutModel = {
  get: () => frame,
  on: (name, listener) => (listeners[name] = listener),
  async send(request) {
    requests.push(request);
    pending++;
    const [reply, buffers] = await window.python(JSON.parse(JSON.stringify(request)));
    listeners["msg:custom"](reply, buffers.map(decodeBase64));
    setTimeout(() => pending--, 30);
  },
};
"""
RENDER_SCRIPT = """const { initialize, render } = widget();
initialize({ model: heldoutModel });
render({ el: document.querySelector("main") });"""
SLIDE_CSS = """body{max-width:none;margin:0;padding:74px 48px 10px}
main{height:636px;--ho-size:21px}"""
#: The (width, height) of each view, in pixels.
VIEWPORT_SIZES = {
    "light": (1040, 900),
    "dark": (1040, 900),
    "narrow": (380, 800),
    "slide": (1280, 720),
}


def create_without_prefetch(widget_class):
    """Return a default widget with no lead, so that the page prefetches no frames."""
    return type(widget_class.__name__, (widget_class,), {"lead": ""})()


class WidgetHarness:
    """One widget on a page. Python runs only while a Playwright call is waiting."""

    def __init__(self, page, widget, as_slide=False):
        self.page, self.widget = page, widget
        page.expose_function("python", self._handle_request)
        container = (
            f'<style>{SLIDE_CSS}</style><main class="reveal"></main>'
            if as_slide
            else "<main></main>"
        )
        frame = _encode_base64(widget._session.serialize_frame())
        script = f"<script>{MODEL_STUB_SCRIPT}publish('{frame}')</script>"
        source = svg.build_script().replace("export default", "const widget =")
        body = f'{container}{script}<script type="module">{source}{RENDER_SCRIPT}</script>'
        html = standalone.PAGE_TEMPLATE.format(
            title="Test harness", style=svg.build_stylesheet(), body=body
        )
        page.route(
            "http://localhost/harness",
            lambda route: route.fulfill(body=html, content_type="text/html"),
        )
        page.goto("http://localhost/harness")
        self.wait_until_idle()

    def _handle_request(self, request):
        response = []
        self.widget.send = lambda reply, buffers: response.extend(
            [reply, list(map(_encode_base64, buffers))]
        )
        self.widget._handle_custom_msg(request, [])
        return response

    def wait_until_idle(self, include_prefetch=False):
        """Wait until the scene is rendered and Python has its state.

        If ``include_prefetch`` is true, also wait until no prefetch request is pending.
        """
        self.page.wait_for_selector(launch.RENDERED_SELECTOR)
        if include_prefetch:
            self.page.wait_for_timeout(250)
            self.page.wait_for_function("pending === 0")
        is_synced_expression = "pending === 0 || requests.at(-1).ahead"
        self.page.wait_for_timeout(30)
        self.page.wait_for_function(is_synced_expression)
        self.page.wait_for_selector(launch.RENDERED_SELECTOR)

    def wait_until(self, condition):
        """Process the page's requests until ``condition()`` is truthy, and return its value."""
        return launch.wait_until(lambda: self.page.wait_for_timeout(10) or condition(), 30)

    def update_traits(self, **changes):
        """Apply ``changes`` to the widget's traits in Python, and render the new scene."""
        self.widget.update(**changes)
        self.page.evaluate("publish", _encode_base64(self.widget._session.serialize_frame()))
        self.wait_until_idle()

    def find_element(self, name):
        """Return the first handle, control or panel with this name."""
        return self.page.locator(f'[data-name="{name}"]').first

    def drag_handle(self, name, dx, dy=0):
        """Drag the handle ``name`` by ``dx`` and ``dy`` pixels."""
        box = self.find_element(name).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=4)
        self.page.mouse.up()
        self.wait_until_idle()

    @property
    def sentence(self):
        return self.page.locator(".ho-sentence").inner_text()


def _encode_base64(data):
    return base64.b64encode(data).decode()
