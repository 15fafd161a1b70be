"""The matplotlib renderer: converts a scene to a Figure that is not registered with pyplot."""

import base64
from dataclasses import replace

import matplotlib.style

from ...scene import Scene
from ...scene._layout import to_plain_text
from .canvas import Canvas, SceneFigure
from .layout import SceneLayout
from .panel import draw_panel


def render_figure(scene: Scene, dark: bool = False) -> SceneFigure:
    """Render ``scene`` without its controls. Each panel is an Axes in data coordinates."""
    canvas = Canvas(dark)
    layout = SceneLayout(canvas, draw_panel)
    with matplotlib.style.context("default"):
        height = layout.draw_scene(scene)
        size = layout.width * canvas.points_per_em / 72, height * canvas.points_per_em / 72
        figure = SceneFigure(figsize=size, dpi=110, facecolor=canvas.get_color("surface"))
        replace(layout, canvas=replace(canvas, figure=figure)).draw_scene(scene)
    return figure


def render_png(scene: Scene) -> tuple[str, dict[str, str]]:
    """Return ``scene`` as a base64-encoded PNG, and its metadata for a notebook output."""
    data = base64.b64encode(render_figure(scene)._repr_png_()).decode()
    return data, {"alt": f"{scene.question} {to_plain_text(scene.sentence)}"}
