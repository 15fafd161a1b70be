"""Figures for publication: in the user's rcParams, at a given size, and without drag handles."""

from dataclasses import replace

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ....scene import Block, Panel, Scene, Stack
from .figures import COLUMN_WIDTH, SCENE_WIDTH, Size, render_blocks, render_plot
from .panel import PanelArtist
from .style import create_canvas, get_dark_rc

#: In inches, the range of a figure's width and height.
MIN_LENGTH, MAX_LENGTH = 1, 100


def render_publication_figure(
    scene: Scene,
    panel: str | None = None,
    ax: Axes | None = None,
    figsize: Size | None = None,
    heading: bool | None = None,
    dark: bool = False,
) -> Figure:
    """Render ``scene`` or one of its blocks. `Explorer.figure` describes the parameters."""
    if heading not in (None, True, False):
        raise TypeError(f"heading must be True, False or None; got {heading!r}.")
    block = None if panel is None else _find_block(scene, panel)
    if ax is not None:
        if figsize is not None or heading:
            argument = "heading=True" if heading else f"figsize={figsize!r}"
            raise ValueError(f"{argument} applies to a new Figure. Omit either it or ax.")
        return _draw_into_axes(scene, block, ax, dark)
    size = None if figsize is None else _validate_figsize(figsize)
    has_heading = block is None if heading is None else heading
    content = scene if has_heading else Scene("", "", scene.rows)
    with matplotlib.rc_context(get_dark_rc() if dark else {}):
        if block is None:
            figure = render_blocks(content, size, SCENE_WIDTH, dark)
        elif isinstance(block, Panel):
            figure = render_plot(content, block, size, dark)
        else:
            figure = render_blocks(replace(content, rows=[[block]]), size, COLUMN_WIDTH, dark)
    if figure is None:
        subject = "The whole scene" if block is None else f"panel={panel!r}"
        fixes = ["a larger figsize"]
        if has_heading:
            fixes.append("heading=False")
        if block is None:
            fixes.append(f"panel= with one of {_format_block_names(scene)}")
        limit = "the default figsize" if figsize is None else f"figsize={figsize!r}"
        raise ValueError(
            f"{subject} does not fit {limit} without overlap. Pass {', or '.join(fixes)}."
        )
    return figure


def _draw_into_axes(scene: Scene, block: Block | None, ax: Axes, dark: bool) -> Figure:
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes; got {type(ax).__name__}.")
    if ax.name != "rectilinear":
        raise ValueError(f"ax must have the rectilinear projection; got {ax.name!r}.")
    plots = list(scene.panels())
    if block is None and len(plots) == 1:
        block = plots[0]
    if not isinstance(block, Panel):
        names = ", ".join(repr(plot.name) for plot in plots)
        if block is None:
            raise ValueError(f"ax holds one plot. Pass panel= with one of {names}.")
        raise ValueError(
            f"panel={block.name!r} is a {type(block).__name__} block, not a plot, so it cannot be "
            f"drawn into ax. Omit ax to get it as a Figure, or pass one of {names}."
        )
    PanelArtist(block, ax, create_canvas(dark, ax))
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def _find_block(scene: Scene, name: str) -> Block:
    if not isinstance(name, str):
        raise TypeError(f"panel must be one of {_format_block_names(scene)}; got {name!r}.")
    # A stack can have the name of a block inside it, which comes later.
    blocks = {block.name: block for block in scene.blocks()}
    if name not in blocks:
        raise ValueError(f"panel must be one of {_format_block_names(scene)}; got {name!r}.")
    return blocks[name]


def _format_block_names(scene: Scene) -> str:
    return ", ".join(repr(block.name) for block in scene.blocks() if not isinstance(block, Stack))


def _validate_figsize(figsize: Size) -> Size:
    try:
        width, height = figsize
        is_valid = all(MIN_LENGTH <= length <= MAX_LENGTH for length in (width, height))
    except TypeError, ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(
            f"figsize must be (width, height) in inches, each from {MIN_LENGTH} to {MAX_LENGTH}; "
            f"got {figsize!r}."
        )
    return float(width), float(height)
