"""Benchmark the static export: ``python -m benchmarks.exporting [--whole]``.

An exported lesson is timed against the same lesson with ``interact`` under stock Voilà, from the
start of loading until its slider has updated the plot. ``--whole`` exports the built-in course.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from benchmarks import pages, report
from tests.browser import launch

REPEAT_COUNT = 5
WIDGET_SOURCE = """import heldout as ho
ho.ThresholdExplorer(controls=["threshold", "prevalence", "random_state"])"""
#: Presses an arrow key once the output exists; resolves to the time at which the output changes.
TIME_TO_INTERACTIVE_SCRIPT = """([control, output]) => new Promise((resolve) => {
  setTimeout(() => resolve(null), 30_000);
  const getHtml = () => document.querySelector(output)?.outerHTML;
  let initialHtml;
  const poll = () => {
    if (!initialHtml && getHtml() && document.querySelector(control)) {
      initialHtml = getHtml();
      const key = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
      document.querySelector(control).dispatchEvent(key);
    } else if (initialHtml && getHtml() && getHtml() !== initialHtml) {
      return resolve(performance.now());
    }
    setTimeout(poll, 5);
  };
  poll();
})"""


def time_export(output_directory, *options):
    start = time.perf_counter()
    command = [sys.executable, "-m", "heldout", "export", output_directory, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure_time_to_interactive(browser, server, url, control_selector, output_selector):
    for _ in range(3):  # retry, because stock Voilà sometimes never renders its widgets
        with pages.open_tab(browser, server) as page:
            page.goto(url, wait_until="commit")
            if elapsed_ms := page.evaluate(
                TIME_TO_INTERACTIVE_SCRIPT, [control_selector, output_selector]
            ):
                return elapsed_ms
    raise TimeoutError(f"{output_selector} at {url} did not change in 3 attempts.")


def benchmark_page_load(directory):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(WIDGET_SOURCE)])
    nbformat.write(notebook, directory / "01-lesson.ipynb")
    time_export(directory / "site", "--course", directory)
    peer_source = pages.read_source("leads", "threshold") + "\ndisplay_with_interact()"
    with (
        pages.run_servers({"peer": peer_source}) as (_, voila_server),
        launch.launch_chromium() as browser,
    ):
        targets = [
            (None, (directory / "site/01-lesson.html").as_uri(), ".ho [role=slider]", ".ho-pill"),
            (
                voila_server,
                voila_server.get_page_url("notebooks/peer.ipynb"),
                pages.SLIDER_SELECTOR,
                ".widget-output img",
            ),
        ]
        times_ms = [
            [measure_time_to_interactive(browser, *target) for target in targets]
            for _ in range(REPEAT_COUNT)
        ]
    report.print_heading("An exported page")
    heldout_ms, peer_ms = map(statistics.median, zip(*times_ms, strict=True))
    report.print_row(
        "To a working widget, against `interact` under stock Voilà", heldout_ms, peer_ms, 4
    )


def benchmark_course_export(output_directory):
    seconds = time_export(output_directory)
    sizes_mb = {
        file: file.stat().st_size / 1e6 for file in output_directory.rglob("*") if file.is_file()
    }
    largest_lecture_mb = max(
        size for file, size in sizes_mb.items() if file.parent.name == "notebooks"
    )
    print(
        f"\nThe whole course took {seconds:.0f} s. The site is {sum(sizes_mb.values()):.1f} MB "
        f"(target: under 40), and its largest lecture "
        f"{largest_lecture_mb:.1f} MB (target: under 5)."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        benchmark_page_load(Path(temporary_directory))
        if "--whole" in sys.argv:
            benchmark_course_export(Path(temporary_directory, "course"))
