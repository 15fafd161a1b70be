"""Plain data classes that describe what a widget shows, independently of any renderer."""

from ._axis import Axis
from ._controls import (
    Button,
    Changes,
    Control,
    Entry,
    Grips,
    Handle,
    Hotspot,
    InteractiveMark,
    Options,
    Slider,
    Toggle,
)
from ._layout import Block, Panel, RichText, Stack, Term
from ._marks import EDGE, Area, Labels, Line, Mark, Points, Rects, Segments
from ._readouts import Cell, Code, Grid, Notes, Tile, Tiles
from ._scene import Scene
from ._shapes import band, contour, region, rule, stack_levels
from .formatting import count, interval, number, percent

__all__ = [
    "EDGE",
    "Area",
    "Axis",
    "Block",
    "Button",
    "Cell",
    "Changes",
    "Code",
    "Control",
    "Entry",
    "Grid",
    "Grips",
    "Handle",
    "Hotspot",
    "InteractiveMark",
    "Labels",
    "Line",
    "Mark",
    "Notes",
    "Options",
    "Panel",
    "Points",
    "Rects",
    "RichText",
    "Scene",
    "Segments",
    "Slider",
    "Stack",
    "Term",
    "Tile",
    "Tiles",
    "Toggle",
    "band",
    "contour",
    "count",
    "interval",
    "number",
    "percent",
    "region",
    "rule",
    "stack_levels",
]
