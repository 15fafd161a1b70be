"""Benchmark lead controls against bqplot and ``interact``: ``python -m benchmarks.dragging``."""

import math

from benchmarks.pages import (
    DELAY_MESSAGES_SCRIPT,
    SLIDER_SELECTOR,
    measure_latency,
    open_notebook,
    read_source,
    run_servers,
)
from benchmarks.report import print_heading, print_row
from tests.browser import launch

#: Maps a module in ``leads/`` to the widget class and the trait of its lead control.
LEAD_CONTROLS = {
    "threshold": ("ThresholdExplorer", "threshold"),
    "bias_variance": ("BiasVarianceCurve", "flexibility"),
    "split": ("SplitVisualiser", "fold"),
}
KEYS = (["ArrowRight"] * 3 + ["ArrowLeft"] * 3) * 2
RECORD_FRAMES_SCRIPT = """() => {
  const timestamps = (window.timestamps = []);
  requestAnimationFrame(function record(now) {
    timestamps.push(now);
    requestAnimationFrame(record);
  });
}"""


def measure_frame_rate(page, control):
    """Return the frames per second during a horizontal drag of 240 mouse moves."""
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(RECORD_FRAMES_SCRIPT)
    for step in range(240):
        page.mouse.move(x + 170 * math.sin(step / 12), y)
    timestamps = page.evaluate("timestamps")
    page.mouse.up()
    return 1000 * (len(timestamps) - 1) / (timestamps[-1] - timestamps[0])


def main():
    cells = {}
    for name, (widget_name, _) in LEAD_CONTROLS.items():
        cells[name] = f"import heldout as ho\nho.{widget_name}()"
        for library in ("bqplot", "interact"):
            cells[f"{name}_{library}"] = f"{read_source('leads', name)}\ndisplay_with_{library}()"
    print_heading("From a key to the last change of the page")
    frame_rates = []
    with launch.launch_chromium() as browser, run_servers(cells) as (heldout_server, voila_server):
        for name, (_, trait_name) in LEAD_CONTROLS.items():
            with open_notebook(browser, heldout_server, name, launch.RENDERED_SELECTOR) as page:
                control = page.locator(
                    f"[data-name={trait_name}][role=slider], [data-name={trait_name}] [type=range]"
                ).first
                local_ms = measure_latency(page, control, KEYS)
                page.evaluate(DELAY_MESSAGES_SCRIPT, 100)
                delayed_ms = measure_latency(page, control, KEYS)
                frame_rates.append(f"{trait_name} {measure_frame_rate(page, control):.0f}")
            with open_notebook(browser, voila_server, f"{name}_bqplot", ".bqplot svg") as page:
                bqplot_ms = measure_latency(page, page.locator(SLIDER_SELECTOR), KEYS)
            with open_notebook(
                browser, voila_server, f"{name}_interact", ".widget-output img"
            ) as page:
                interact_ms = measure_latency(page, page.locator(SLIDER_SELECTOR), KEYS)
            print_row(f"`{trait_name}`, against bqplot", local_ms, bqplot_ms, 4)
            print_row("… with 100 ms of delay, against bqplot with none", delayed_ms, bqplot_ms, 1)
            print_row("… against `interact`", local_ms, interact_ms, 30)
    print(f"\nFrames per second in a sustained drag: {', '.join(frame_rates)}.")


if __name__ == "__main__":
    main()
