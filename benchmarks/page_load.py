"""Time to the first widget, and memory per client: ``python -m benchmarks.page_load``."""

import contextlib
import statistics
import time
from itertools import pairwise

import psutil
from benchmarks.pages import measure_page_load, open_tab, read_source, run_servers
from benchmarks.report import print_heading, print_row
from tests.browser import launch
from tests.lectures.notebook_runner import DECKS, LECTURES, ROOT

COMMON_IMPORTS = "import pandas, matplotlib.pyplot, sklearn.metrics, sklearn.linear_model\n"
CLIENT_COUNT = 4


def measure_memory_mb(server):
    """Return the memory of a server and its kernels, with shared pages counted once."""
    parent = psutil.Process(server.process.pid)
    memory_infos = [
        process.memory_full_info() for process in [parent, *parent.children(recursive=True)]
    ]
    return sum(getattr(memory, "pss", memory.uss) for memory in memory_infos) / 1e6


def measure_clients(browser, server, path, ready_selector):
    """Open the page in successive clients; return the median load time (ms) and added MB."""
    load_times_ms, memory_mb = [], []
    with contextlib.ExitStack() as tabs:
        for _ in range(CLIENT_COUNT + 1):
            page = tabs.enter_context(open_tab(browser, server))
            load_times_ms.append(measure_page_load(page, server.get_page_url(path), ready_selector))
            page.wait_for_timeout(1500)
            memory_mb.append(measure_memory_mb(server))
    return statistics.median(load_times_ms[1:]), statistics.median(
        after - before for before, after in pairwise(memory_mb)
    )


def measure_load_phases(browser, server, path, selectors):
    """Return the milliseconds until each selector matches, as the median of three page loads."""
    runs = []
    for _ in range(3):
        with open_tab(browser) as page:
            start = time.perf_counter()
            page.goto(server.get_page_url(path.relative_to(ROOT).as_posix()), wait_until="commit")
            runs.append([])
            for selector in selectors:
                page.locator(selector).first.wait_for()
                page.evaluate("document.querySelector('.page .ho')?.scrollIntoView()")
                runs[-1].append(time.perf_counter() - start)
    return [1000 * statistics.median(times) for times in zip(*runs, strict=True)]


def main():
    names = ["threshold", "bias_variance"]
    cells = {
        name: f"{COMMON_IMPORTS}{read_source('leads', name)}\ndisplay_with_interact()"
        for name in names
    }
    print_heading(
        "A dashboard, against the same page with pandas, pyplot and scikit-learn under Voilà"
    )
    with (
        launch.launch_chromium() as browser,
        run_servers(cells) as (_, voila_server),
        launch.serve_course() as server,
    ):
        for name in names:
            dashboard = f"notebooks/dashboards/{name.replace('_', '-')}.ipynb"
            heldout_ms, heldout_mb = measure_clients(
                browser, server, dashboard, launch.RENDERED_SELECTOR
            )
            peer_ms, peer_mb = measure_clients(
                browser, voila_server, f"notebooks/{name}.ipynb", ".widget-output img"
            )
            print_row(f"{name}: time to the first widget", heldout_ms, peer_ms, 1.7)
            print_row("… memory a visitor", heldout_mb, peer_mb, 2, "MB")

        selectors = [".ho", launch.RENDERED_SELECTOR, "html:not([data-python=starting])"]
        *_, dashboard_ms = measure_load_phases(
            browser, server, ROOT / "notebooks/dashboards/threshold.ipynb", selectors
        )
        print("\n| Lecture | First widget | Every cell | In threshold dashboards | First slide |")
        print("|---|---|---|---|---|")
        for number, (lecture, deck) in enumerate(zip(LECTURES, DECKS, strict=True), 1):
            _, first_widget_ms, all_cells_ms = measure_load_phases(
                browser, server, lecture, selectors
            )
            (first_slide_ms,) = measure_load_phases(
                browser, server, deck, [".reveal.ready section.present"]
            )
            print(
                f"| {number} | {first_widget_ms:,.0f} ms | {all_cells_ms:,.0f} ms "
                f"| {all_cells_ms / dashboard_ms:.1f} | {first_slide_ms:,.0f} ms |"
            )


if __name__ == "__main__":
    main()
