"""Bundling of the SVG renderer."""

import re
from pathlib import Path

from heldout.renderers import svg
from heldout.scene.palette import PALETTE


def test_script_is_one_module_with_every_source_file():
    script = svg.build_script()
    assert re.findall(r"(?m)^(?:import|export) \w*", script) == ["export default"]
    assert all(svg.strip_module(path) in script for path in Path(svg.__file__).parent.glob("*.js"))


def test_stylesheet_defines_every_role():
    stylesheet = svg.build_stylesheet()
    assert all(
        f"--ho-{role}:" in stylesheet and f".ho-r-{role}{{" in stylesheet for role in PALETTE
    )
