"""Serve one-cell notebooks with Heldout and with stock Voilà, and measure latency in the page."""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from tests.browser import launch

BENCHMARKS_DIRECTORY = Path(__file__).parent
#: Selects the handle of an ipywidgets slider.
SLIDER_SELECTOR = ".noUi-handle"

#: Records the times of the first input event and of the last DOM mutation in a plot.
INSTALL_TIMER_SCRIPT = """() => {
  const timer = (window.timer = { start: 0, last: 0 });
  for (const type of ["keydown", "click"]) {
    addEventListener(type, () => (timer.start ||= performance.now()), true);
  }
  const options = { subtree: true, childList: true, attributes: true, characterData: true };
  timer.observer = new MutationObserver((changes) => {
    const isInPlot = ({ target }) => (target.closest ? target : target.parentElement)
      ?.closest(".ho-rows, .ho-sentence, .bqplot, .widget-output, .widget-html");
    if (timer.start && changes.some(isInPlot)) timer.last = performance.now();
  });
  timer.observer.observe(document.body, options);
}"""
IS_IDLE_SCRIPT = """() => timer.last && performance.now() - timer.last > 350
  && !document.querySelector(".ho[aria-busy], .widget-output:not(:has(img))")"""
#: Delays every WebSocket message to the kernel by ``ms``, to simulate network latency.
DELAY_MESSAGES_SCRIPT = """(ms) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), ms); };
}"""


@contextlib.contextmanager
def run_servers(cells):
    """Serve each named cell as a page; yield Heldout's server and a stock Voilà."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "notebooks").mkdir()
        for name, code in cells.items():
            kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
            notebook = nbformat.v4.new_notebook(
                cells=[nbformat.v4.new_code_cell(code)], metadata={"kernelspec": kernelspec}
            )
            nbformat.write(notebook, Path(directory, "notebooks", f"{name}.ipynb"))
        voila_command = [
            sys.executable,
            "-m",
            "voila",
            directory,
            "--no-browser",
            "--Voila.ip=127.0.0.1",
        ]
        with (
            launch.serve_course(directory) as heldout_server,
            launch.run_server(
                [*voila_command, f"--port={launch.find_free_port()}"]
            ) as voila_server,
        ):
            yield heldout_server, voila_server


@contextlib.contextmanager
def open_tab(browser, server=None):
    """Yield a page in a new context that blocks external requests; shut down its kernel on exit."""
    context = browser.new_context(viewport={"width": 1200, "height": 1100})
    context.set_default_timeout(120_000)
    launch.collect_errors(context)
    page = context.new_page()
    if server:
        page.goto(server.url)  # stock Voilà needs this page's cookie to shut down a kernel
    yield page
    page.goto("about:blank")
    context.close()


def measure_page_load(page, url, ready_selector):
    """Return the milliseconds until ``ready_selector`` matches; retry if stock Voilà stalls."""
    for _ in range(5):
        start = time.perf_counter()
        with contextlib.suppress(PlaywrightTimeoutError):
            page.goto(url, wait_until="commit", timeout=12_000)
            page.wait_for_selector(ready_selector, timeout=12_000)
            return 1000 * (time.perf_counter() - start)
        print(f"Page load timed out: {url}", file=sys.stderr)
    raise TimeoutError(f"{ready_selector} did not appear at {url} in 5 attempts.")


@contextlib.contextmanager
def open_notebook(browser, server, name, ready_selector):
    """Yield the notebook's page once it is idle, with the latency timer installed."""
    with open_tab(browser, server) as page:
        measure_page_load(page, server.get_page_url(f"notebooks/{name}.ipynb"), ready_selector)
        page.wait_for_timeout(1200)
        page.evaluate(INSTALL_TIMER_SCRIPT)
        yield page


def measure_latency(page, control, keys):
    """Return the median milliseconds from a key press on ``control`` to the last DOM mutation."""
    control.focus()
    page.wait_for_timeout(600)
    latencies_ms = []
    for key in keys:
        page.evaluate("Object.assign(timer, { start: 0, last: 0 })")
        page.keyboard.press(key)
        try:
            page.wait_for_function(IS_IDLE_SCRIPT, polling=100, timeout=6_000)
            latencies_ms.append(page.evaluate("timer.last - timer.start"))
        except PlaywrightTimeoutError:
            print(f"No DOM update followed the key press: {page.url}", file=sys.stderr)
    return statistics.median(latencies_ms[1:])


def read_source(directory, name):
    return (BENCHMARKS_DIRECTORY / directory / f"{name}.py").read_text("utf-8")
