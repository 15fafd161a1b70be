"""Load test: concurrent clients use the threshold dashboard, or a stock ``interact`` page.

    python -m benchmarks.classroom [CLIENT_COUNT]

Memory is the proportional set size of the server and all its kernels, so Linux is needed. The
browser runs on the same machine, and accounts for most of the elapsed time.
"""

import asyncio
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
import psutil
from benchmarks import pages, report
from playwright.async_api import async_playwright
from tests.browser import launch

TIMEOUT_MS = 300_000
HAS_CHANGED_SCRIPT = (
    "([part, old]) => ![undefined, old].includes(document.querySelector(part)?.outerHTML)"
)


class LoadTestResult(NamedTuple):
    idle_mb: float
    loaded_mb: float
    seconds: float
    served_count: int


def measure_memory_mb(server):
    server_process = psutil.Process(server.process.pid)
    total_bytes = 0
    for process in [server_process, *server_process.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total_bytes += process.memory_full_info().pss
    return total_bytes / 1e6


async def simulate_client(browser, server, notebook, output_selector, control_selector, errors):
    """Open the page and move a control that needs the kernel; return the tab, still open."""
    context = await browser.new_context()
    context.set_default_timeout(TIMEOUT_MS)
    await context.route(launch.is_external_url, lambda route: route.abort())
    context.on("weberror", lambda event: errors.append(str(event.error)))
    await context.request.get(server.login_url)  # sets the authentication cookies
    page = await context.new_page()
    await page.goto(server.get_page_url(notebook))
    for key in ["Home", "End"]:
        previous_html = await page.locator(output_selector).evaluate("element => element.outerHTML")
        await page.locator(control_selector).first.press(key)
        await page.wait_for_function(
            HAS_CHANGED_SCRIPT, arg=[output_selector, previous_html], polling=200
        )
    errors += await page.locator(".ho-alert, .banner, .fault").all_text_contents()
    return page


async def run_load_test(server, client_count, *page_spec, has_kernel_limit=False):
    """Run ``client_count`` concurrent clients, and return a `LoadTestResult`."""
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=launch.find_chromium())
        await asyncio.sleep(10)  # let the server finish starting
        idle_mb, start = measure_memory_mb(server), time.monotonic()
        tabs = await asyncio.gather(
            *(simulate_client(browser, server, *page_spec, errors) for _ in range(client_count)),
            return_exceptions=not has_kernel_limit,  # stock Voilà may never respond to a client
        )
        tabs = [tab for tab in tabs if not isinstance(tab, Exception)]
        seconds, loaded_mb = time.monotonic() - start, measure_memory_mb(server)
        assert len(server.find_kernels()) == client_count
        if has_kernel_limit:
            rejected_response = await tabs[0].context.request.get(server.get_page_url(page_spec[0]))
            assert "The room is full" in await rejected_response.text()
        for tab in tabs:
            await tab.goto("about:blank")
        if has_kernel_limit:
            assert not errors, errors
            await asyncio.to_thread(server.wait_for_kernels, 0, 120)
        await browser.close()
    return LoadTestResult(idle_mb, loaded_mb, seconds, len(tabs))


def main(client_count=30):
    with tempfile.TemporaryDirectory() as directory:
        env = {**os.environ, "OMP_NUM_THREADS": "1", "JUPYTER_RUNTIME_DIR": directory}
        share_arguments = ["--share", "--host", "127.0.0.1", "--max-kernels", client_count]
        with launch.serve_course(*share_arguments, env=env) as server:
            page_spec = ("notebooks/dashboards/threshold.ipynb", ".ho-sentence", ".ho [type=range]")
            heldout_result = asyncio.run(
                run_load_test(server, client_count, *page_spec, has_kernel_limit=True)
            )

        code = f"import pandas\n{pages.read_source('leads', 'threshold')}\ndisplay_with_interact()"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(directory, "stock.ipynb"))
        voila_command = [
            sys.executable,
            "-m",
            "voila",
            directory,
            "--no-browser",
            "--Voila.ip=127.0.0.1",
        ]
        voila_command += [
            f"--port={launch.find_free_port()}",
            "--VoilaExecutor.startup_timeout=600",
        ]
        with launch.run_server(voila_command, env=env) as server:
            page_spec = ("stock.ipynb", ".widget-output img", pages.SLIDER_SELECTOR)
            peer_result = asyncio.run(run_load_test(server, client_count, *page_spec))

    report.print_heading(f"{client_count} visitors at once")
    report.print_row(
        "Memory in all", heldout_result.loaded_mb, peer_result.loaded_mb, target=2, unit="MB"
    )
    report.print_row(
        "Memory with no visitor", heldout_result.idle_mb, peer_result.idle_mb, unit="MB"
    )
    mb_per_client = [
        (loaded_mb - idle_mb) / client_count
        for idle_mb, loaded_mb, *_ in (heldout_result, peer_result)
    ]
    report.print_row("Memory for each visitor", *mb_per_client, unit="MB")
    print(
        f"\nServed: {heldout_result.served_count} in {heldout_result.seconds:.0f} s; "
        f"stock Voilà {peer_result.served_count} in {peer_result.seconds:.0f} s."
    )
    print("Heldout: no error, one more visitor was asked to wait, and all kernels have ended.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
