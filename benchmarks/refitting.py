"""Controls that need the kernel, against ``interact``: ``python -m benchmarks.refitting [NAME …]``.

Each file in ``peers/`` names a widget and a trait, and redraws the same panels with pyplot.
"""

import runpy
import sys

from benchmarks.pages import (
    BENCHMARKS_DIRECTORY,
    SLIDER_SELECTOR,
    measure_latency,
    open_notebook,
    read_source,
    run_servers,
)
from benchmarks.report import print_heading, print_row
from tests.browser import launch

STEP_COUNT = 7
# The slider sets the trait in Python, so that prefetched scenes cannot bypass the kernel.
HELDOUT_TEMPLATE = """
import heldout as ho, ipywidgets
widget, slider = {WIDGET}, ipywidgets.SelectionSlider(options={VALUES})
slider.observe(lambda change: widget.update({TRAIT}=change.new), "value")
display(slider, widget)
"""
PEER_TEMPLATE = """
import ipywidgets
ipywidgets.interact(redraw, value=ipywidgets.SelectionSlider(options={VALUES}));
"""


def main(peer_names):
    peers = {
        name: {"VALUES": list(range(100, 101 + STEP_COUNT))}
        | runpy.run_path(BENCHMARKS_DIRECTORY / "peers" / f"{name}.py")
        for name in peer_names
    }
    cells = {name: HELDOUT_TEMPLATE.format(**peer) for name, peer in peers.items()}
    cells |= {
        f"{name}_peer": read_source("peers", name) + PEER_TEMPLATE.format(**peer)
        for name, peer in peers.items()
    }
    print_heading("From a key, through the kernel, to the last change of the page")
    with launch.launch_chromium() as browser, run_servers(cells) as (heldout_server, voila_server):
        for name, peer in peers.items():
            latencies_ms = []
            for server, notebook_name, ready_selector in [
                (heldout_server, name, launch.RENDERED_SELECTOR),
                (voila_server, f"{name}_peer", ".widget-output img"),
            ]:
                with open_notebook(browser, server, notebook_name, ready_selector) as page:
                    latencies_ms.append(
                        measure_latency(
                            page, page.locator(SLIDER_SELECTOR), ["ArrowRight"] * STEP_COUNT
                        )
                    )
            print_row(
                f"`{peer['WIDGET'].removeprefix('ho.')}`, `{peer['TRAIT']}`", *latencies_ms, 3
            )


if __name__ == "__main__":
    main(
        sys.argv[1:] or sorted(path.stem for path in (BENCHMARKS_DIRECTORY / "peers").glob("*.py"))
    )
