"""Latency of every control in each widget's initial state, in Voilà, JupyterLab and saved HTML.

Run ``python -m benchmarks.frontends``. Each control gets one key press, 150 ms after focus.
"""

import contextlib
import json
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.pages import INSTALL_TIMER_SCRIPT, open_tab
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from tests.browser import launch
from tests.contract import WIDGETS
from tests.course.builders import make_code_cell, write_notebook

import heldout as ho

LAB_CONFIG = {
    "ServerApp": {"allow_root": True},
    "LabApp": {
        "expose_app_in_browser": True,
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}
#: Widgets whose handles snap to data points, so that most pointer moves do not change the scene.
SNAPPING_WIDGETS = {"ClusterExplorer"}
INPUT_SELECTOR = """.ho-handle[tabindex='0'], .ho-control:not(.ho-off) :is(
  [type=range], [type=radio]:checked, [type=checkbox], select,
  button:not(.ho-play, [aria-disabled]))"""
CHOOSE_KEY_SCRIPT = """(e) => e.matches("button") ? "Enter" : e.matches("[type=checkbox]") ? "Space"
  : e.matches("select") ? (e.selectedIndex ? "ArrowUp" : "ArrowDown")
  : (e.ariaValueNow ?? e.value) > (e.ariaValueMax ?? e.max) / 2 ? "ArrowLeft" : "ArrowRight\""""
IS_IDLE_SCRIPT = "root => timer.last && performance.now() - timer.last > 60 && !root.ariaBusy"
#: Moves the pointer on every animation frame; returns the times of the frames where a path changed.
CIRCULAR_DRAG_SCRIPT = """async (root, [x, y]) => {
  const handle = [...root.querySelectorAll("*")].find((e) => e.hasPointerCapture(1));
  const getPaths = () => [...root.querySelectorAll("path")].map((path) => path.getAttribute("d"));
  const timestamps = [];
  let before = getPaths();
  for (let step = 0; step < 150; step++) {
    const at = { clientX: x + 40 * Math.sin(step / 6), clientY: y + 40 * Math.cos(step / 6) };
    handle.dispatchEvent(new PointerEvent("pointermove", { ...at, pointerId: 1, bubbles: true }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const now = getPaths();
    if (now.some((d, i) => d !== before[i])) timestamps.push(performance.now());
    before = now;
  }
  return timestamps;
}"""


def measure_key_latencies(widget):
    """Return each control's milliseconds from a key press to the last DOM mutation."""
    page, latencies_ms = widget.page, {}
    widget.scroll_into_view_if_needed()
    page.wait_for_function(
        "root => 'ready' in root.dataset && !root.ariaBusy", arg=widget.element_handle()
    )
    page.wait_for_timeout(600)
    for index in range(widget.locator(INPUT_SELECTOR).count()):
        control = widget.locator(INPUT_SELECTOR).nth(index)
        name = control.evaluate("e => e.closest('[data-name]').dataset.name")
        control.focus()
        page.wait_for_timeout(150)
        page.evaluate("Object.assign(timer, { start: 0, last: 0 })")
        page.keyboard.press(control.evaluate(CHOOSE_KEY_SCRIPT))
        with contextlib.suppress(PlaywrightTimeoutError):  # some controls do not change the scene
            page.wait_for_function(
                IS_IDLE_SCRIPT, arg=widget.element_handle(), polling=50, timeout=2000
            )
            latencies_ms.setdefault(name, page.evaluate("timer.last - timer.start"))
        widget.locator(".ho-footer").get_by_text("Reset").click()
    return latencies_ms


def measure_update_rate(widget):
    """Drag the first free handle in a circle, and return the scene updates per second."""
    page, handle = widget.page, widget.locator(".ho-free").first
    handle.hover(force=True)
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    timestamps = widget.evaluate(CIRCULAR_DRAG_SCRIPT, [x, y])
    page.mouse.up()
    widget.locator(".ho-footer").get_by_text("Reset").click()
    page.wait_for_timeout(600)
    return 1000 * (len(timestamps) - 1) / (timestamps[-1] - timestamps[0])


def iterate_served_widgets(page, directory):
    with launch.serve_course(directory) as server:
        for name in WIDGETS:
            page.goto(server.get_page_url(f"{name}.ipynb"))
            yield page.locator(".ho")


def iterate_jupyterlab_widgets(page, directory, program=("heldout", "lab")):
    (config_directory := directory / "config").mkdir(exist_ok=True)
    (config_directory / "jupyter_lab_config.json").write_text(json.dumps(LAB_CONFIG))
    command = [sys.executable, "-m", *program, directory, "--no-browser"]
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(config_directory)}
    env |= {"JUPYTERLAB_WORKSPACES_DIR": str(config_directory / program[0])}
    with launch.run_server([*command, f"--port={launch.find_free_port()}"], env=env) as lab:
        page.goto(lab.login_url.replace("?", "/tree/all.ipynb?"))
        page.get_by_text("| Idle").wait_for()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        for index in range(len(WIDGETS)):
            cell = page.locator(".jp-CodeCell").nth(index)
            cell.scroll_into_view_if_needed()
            yield cell.locator(".ho")


def iterate_saved_widgets(page, directory):
    for name in WIDGETS:
        page.goto(getattr(ho, name)().save_html(directory / f"{name}.html").as_uri())
        yield page.locator(".ho")


def main():
    frontends = {
        "`heldout serve`": iterate_served_widgets,
        "`heldout lab`": iterate_jupyterlab_widgets,
        "Stock JupyterLab": partial(iterate_jupyterlab_widgets, program=["jupyterlab"]),
        "Saved page": iterate_saved_widgets,
    }
    with tempfile.TemporaryDirectory() as temporary_directory, launch.launch_chromium() as browser:
        directory, kernelspec = (
            Path(temporary_directory),
            {"name": "python3", "display_name": "Python 3"},
        )
        cells = {name: make_code_cell(f"import heldout as ho\nho.{name}()") for name in WIDGETS}
        for name, cell in cells.items():
            write_notebook(directory / f"{name}.ipynb", cell)
        write_notebook(directory / "all.ipynb", *cells.values(), kernelspec=kernelspec)
        print("| Where | Controls | Lead: median | Slowest | Others: median | Slowest | Drag |")
        print("|---" * 7 + "|")
        for frontend_name, iterate_widgets in frontends.items():
            lead_latencies_ms, other_latencies_ms, update_rates = {}, {}, {}
            with open_tab(browser) as page:
                for widget, name in zip(iterate_widgets(page, directory), WIDGETS, strict=True):
                    widget.wait_for()
                    page.evaluate(INSTALL_TIMER_SCRIPT)
                    for control, latency_ms in measure_key_latencies(widget).items():
                        is_lead = control == getattr(ho, name)().lead
                        latencies_ms = lead_latencies_ms if is_lead else other_latencies_ms
                        latencies_ms[f"{name}.{control}"] = latency_ms
                    page.evaluate("timer.observer.disconnect()")
                    if (
                        name not in SNAPPING_WIDGETS
                        and widget.locator(".ho-free[role=slider]").count()
                    ):
                        update_rates[name] = max(measure_update_rate(widget) for _ in range(3))
            row_cells = [frontend_name, len(lead_latencies_ms) + len(other_latencies_ms)]
            for latencies_ms in (lead_latencies_ms, other_latencies_ms):
                slowest = max(latencies_ms, key=latencies_ms.get)
                row_cells += [
                    f"{statistics.median(latencies_ms.values()):.1f} ms",
                    f"{latencies_ms[slowest]:.0f} ms, `{slowest}`",
                ]
            slowest = min(update_rates, key=update_rates.get, default=None)
            row_cells.append(
                f"{update_rates[slowest]:.0f} a second, `{slowest}`" if slowest else "off"
            )
            print("|", *(f"{cell} |" for cell in row_cells), flush=True)


if __name__ == "__main__":
    main()
