"""Print benchmark results as a Markdown table."""

import os
import platform


def print_heading(title):
    machine = f"{os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"\n{title} ({machine})\n")
    print("| Work | Heldout | Peer | Ratio | Target |\n|---|---|---|---|---|")


def print_row(label, heldout_value, peer_value, target=None, unit="ms"):
    """Print one comparison. Lower is better, so the ratio is ``peer_value / heldout_value``."""
    ratio = peer_value / heldout_value
    if target is None:
        target_text = ""
    else:
        target_text = f"{target}×" if ratio >= target else f"{target}× (missed)"
    cells = " | ".join(
        f"{value:,.{1 if value < 100 else 0}f} {unit}" for value in (heldout_value, peer_value)
    )
    print(f"| {label} | {cells} | {ratio:.1f}× | {target_text} |", flush=True)
