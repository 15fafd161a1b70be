"""Python-side latency of every widget control: ``python -m benchmarks.controls [NAME …]``.

Times are from the browser's request to the serialized reply, without cache hits.
"""

import statistics
import sys
import time
from collections import defaultdict

import numpy as np
from tests.contract import WIDGETS, sample_actions

import heldout as ho


def measure_milliseconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start)


def measure_controls(widget_class):
    """Return each control's median milliseconds to the first frame and to the final frame."""
    times_ms, rng = defaultdict(list), np.random.default_rng(0)
    for _ in range(5):
        for action in sample_actions(widget_class().scene(), rng):
            widget = widget_class()
            widget.scene()
            initial_state = widget.state
            name = action.get("drag") or action.get("panel") or "+".join(action["set"])
            first_frame_ms = measure_milliseconds(
                widget._handle_custom_msg, {"actions": [action]}, []
            )
            remaining_ms = (
                measure_milliseconds(widget.scene) if widget._session.frame.pending_job else 0
            )
            if widget.state != initial_state:
                times_ms[f"{name} (drag)" if "drag" in action else name].append(
                    (first_frame_ms, first_frame_ms + remaining_ms)
                )
            widget.close()
    return {
        name: [statistics.median(column) for column in zip(*pairs, strict=True)]
        for name, pairs in times_ms.items()
    }


def main(widget_names):
    print(
        "| Widget | Opening | Lead control | Free drag | Slowest control |\n|---|---|---|---|---|"
    )
    for name in widget_names:
        widget_class = getattr(ho, name)
        times_ms = measure_controls(widget_class)
        construction_ms = measure_milliseconds(
            lambda widget_class=widget_class: widget_class().scene()
        )
        drag_times_ms = [
            total_ms for control, (_, total_ms) in times_ms.items() if "(drag)" in control
        ]
        slowest_control = max(times_ms, key=lambda control: times_ms[control][1])
        first_frame_ms, total_ms = times_ms[slowest_control]
        lead_cell = f"{times_ms[widget_class().lead][1]:.0f} ms"
        drag_cell = f"{max(drag_times_ms):.0f} ms" if drag_times_ms else "–"
        slowest_cell = f"`{slowest_control}` {total_ms:.0f} ms"
        if total_ms > 1.2 * first_frame_ms:
            slowest_cell += f" (picture after {first_frame_ms:.0f})"
        print(
            f"| `{name}` | {construction_ms:.0f} ms | {lead_cell} | {drag_cell} | {slowest_cell} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:] or WIDGETS)
