"""The SVG renderer, bundled into the one ES module and one stylesheet that anywidget loads."""

import json
import re
from functools import cache
from pathlib import Path

from ...scene._marks import SHAPES
from ...scene.palette import PALETTE, build_css_variables

_DIRECTORY = Path(__file__).parent
_MODULES = [
    "dom",
    "wire",
    "store",
    "marks",
    "piles",
    "labels",
    "handles",
    "panel",
    "readouts",
    "controls",
    "view",
]


@cache
def build_script() -> str:
    """Concatenate the renderer's source files, without their imports, into one ES module."""
    source = "".join(strip_module(_DIRECTORY / f"{name}.js") for name in _MODULES)
    return f"const SHAPES = {json.dumps(SHAPES)};\n{source}"


def strip_module(module: Path) -> str:
    """Return a module's source without imports, named exports, comments and indentation."""
    pattern = r"^import [^;]*;\n|^export (?!default)|^ *(/\*\*[\s\S]*?\*/|//.*)\n|^ +"
    return re.sub(pattern, "", module.read_text("utf-8"), flags=re.M)


@cache
def build_stylesheet() -> str:
    """Return the stylesheet, including the palette's CSS variables."""
    role_rules = "".join(f".ho-r-{role}{{--ho-role:var(--ho-{role})}}" for role in PALETTE)
    rules = (_DIRECTORY / "style.css").read_text("utf-8")
    return f".ho{{{build_css_variables()}}}{role_rules}\n{rules}"
