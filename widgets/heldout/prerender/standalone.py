"""A widget as HTML that needs no kernel: its prerendered frames, and the script that shows them."""

import base64
import html
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from ..renderers import svg
from ..state.frames import FrameBatch, render_frame
from ..state.session import Session
from .graph import FrameSequence, StateGraph, Transition
from .planning import Budget, Grid, plan_on_grid, plan_within_budget
from .policies import Plan

_DIRECTORY = Path(__file__).parent
PAGE_TEMPLATE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><link rel="icon" href="data:,">
<style>:root{{color-scheme:light dark}}body{{max-width:1100px;margin:1em auto;padding:0 8px}}
{style}</style>
{body}</html>
"""


@dataclass(frozen=True)
class PrerenderedWidget:
    """A widget's HTML: the first frame (``view``) and the frame ``store`` of ``size`` bytes."""

    view: str
    store: str
    size: int


def prerender_widget(
    session: Session, grid: Grid | None = None, budget: Budget | None = None, name: str = "0"
) -> PrerenderedWidget:
    """Render the states of ``grid``, or else as many as ``budget`` allows.

    ``name`` must be unique among the widgets of a page.
    """
    graph = StateGraph(session)
    if grid is None:
        plan = plan_within_budget(graph, budget or Budget())
    else:
        plan = plan_on_grid(graph, grid)
    transitions = {sequence: _list_transitions(plan, sequence) for sequence in plan.nodes}
    all_nodes = [node for nodes in plan.nodes.values() for node in nodes]
    indices = {node: index for index, node in enumerate(all_nodes)}
    batch = FrameBatch()
    for node in all_nodes:
        batch.add_frame(node.frame)
    sequences = [
        {
            "lead": sequence.lead,
            "frames": [indices[node] for node in nodes],
            "moves": [[t.changes, indices[t.target], t.keeps_lead] for t in transitions[sequence]],
        }
        for sequence, nodes in plan.nodes.items()
    ]
    packet = batch.to_bytes(tracks=sequences, home=indices[graph.initial_node])
    store = zlib.compress(zlib.decompress(packet))  # Packets are compressed for speed, not size.
    first_frame = _to_base64(session.serialize(FrameBatch(), graph.current_node.frame, True))
    changes = html.escape(json.dumps([t.changes for t in transitions[graph.current_node.sequence]]))
    return PrerenderedWidget(
        f'<div data-saved="{name}" data-moves="{changes}" data-picture="{first_frame}"></div>',
        f'<template data-store="{name}">{_to_base64(store)}</template>',
        len(store),
    )


def render_page(session: Session, grid: Grid | None = None) -> str:
    """Return a complete HTML page with one widget."""
    widget = prerender_widget(session, grid)
    title = html.escape(render_frame(session.snapshot, None).scene.question)
    body = f"<main>{widget.view}</main>\n<script>{build_script()}</script>\n{widget.store}"
    return PAGE_TEMPLATE.format(title=title, style=build_stylesheet(), body=body)


def build_script() -> str:
    """Return a script that renders every prerendered widget that precedes it in the page."""
    source = svg.build_script().replace("export default", "const live =")
    return f"(() => {{\n{source}\n{svg.strip_module(_DIRECTORY / 'standalone.js')}}})();\n"


def build_stylesheet() -> str:
    """Return the style sheet of prerendered widgets."""
    return svg.build_stylesheet() + (_DIRECTORY / "standalone.css").read_text("utf-8")


def _list_transitions(plan: Plan, sequence: FrameSequence) -> list[Transition]:
    """Return a sequence's planned transitions, and those that need no further frame."""
    planned, lead = plan.transitions[sequence], sequence.lead
    # A drag that overrides a goal enters another sequence; include that one's lead transitions.
    drag_targets = {t.target.sequence: None for t in planned if set(t.changes) == {lead}}
    inherited = [
        transition
        for target_sequence in drag_targets
        if target_sequence is not sequence and target_sequence.lead == lead
        for transition in plan.transitions[target_sequence]
        if set(transition.changes) == {lead}
    ]
    # Add identity transitions, so that each control's current value is selectable.
    first_node = next(iter(plan.nodes[sequence]))
    identities = [
        Transition({name: first_node.frame.state[name]}, first_node, keeps_lead=True)
        for name in first_node.stops
        if name != lead
    ]
    if lead:
        identities += [Transition({lead: n.frame.state[lead]}, n) for n in plan.nodes[sequence]]
    return list({repr(t.changes): t for t in [*inherited, *identities, *planned]}.values())


def _to_base64(packet: bytes) -> str:
    return base64.b64encode(packet).decode()
