"""Imports follow the order of `LAYERS`, including lazy and function-level imports."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import heldout

SOURCE_ROOT = Path(heldout.__file__).parents[1]
#: Lowest layer first. A package may import only from lower layers.
LAYERS = [
    {"validation", "rounding"},
    {"datasets", "io"},
    {"scene", "stats"},
    {"renderers"},
    {"state"},
    {"prerender"},
    {"explorer"},
    {"exercises", "widgets"},
    {"workbench"},
    {"course"},
    {"export", "server"},
    {"cli"},
    {"__main__"},
]
LEVELS = {package: level for level, packages in enumerate(LAYERS) for package in packages}
MODULES = {
    ".".join(path.relative_to(SOURCE_ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (SOURCE_ROOT / "heldout").rglob("*.py")
}
WIDGET_DIRECTORIES = [path.parent for path in SOURCE_ROOT.glob("heldout/widgets/*/__init__.py")]


def find_imports(path):
    """Yield the project's modules that a file imports."""
    package = ".".join(path.relative_to(SOURCE_ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                candidates = (f"{base}.{alias.name}", base)
                yield from [name for name in candidates if name in MODULES][:1]


# The top-level package only lists the public names, lazily, and holds the version.
IMPORTS = {
    name: set(find_imports(path)) - {"heldout"}
    for name, path in MODULES.items()
    if name != "heldout"
}


def get_component(module, depth):
    return module.split(".")[depth]


def test_each_package_imports_only_lower_layers():
    violations = [
        f"{importer} imports {imported}"
        for importer, imports in IMPORTS.items()
        for imported in imports
        if (source := get_component(importer, 1)) != (target := get_component(imported, 1))
        and LEVELS[target] >= LEVELS[source]
    ]
    assert violations == []


def test_there_are_no_import_cycles():
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) == set(IMPORTS)


def test_every_widget_has_the_same_five_modules():
    assert WIDGET_DIRECTORIES
    for directory in WIDGET_DIRECTORIES:
        prefix = f"heldout.widgets.{directory.name}."
        names = {get_component(name, 3) for name in MODULES if name.startswith(prefix)}
        assert names == {"widget", "data", "model", "panels", "text"}, directory.name


def test_no_widget_imports_another_and_no_model_imports_a_scene():
    widget_packages = tuple(f"heldout.widgets.{path.name}." for path in WIDGET_DIRECTORIES)
    for importer, imports in IMPORTS.items():
        if importer.startswith(widget_packages):
            others = {name for name in imports if f"{name}.".startswith(widget_packages)}
            assert {get_component(name, 2) for name in others} <= {get_component(importer, 2)}
            if get_component(importer, 3) == "model":
                assert "scene" not in {get_component(name, 1) for name in imports}, importer
                assert not {get_component(name, 3) for name in others} & {"panels", "widget"}


@pytest.mark.slow
def test_every_widget_computes_and_draws_without_ipywidgets_or_ipython():
    script = """
import importlib, sys
sys.modules.update(dict.fromkeys(["anywidget", "ipywidgets", "IPython"]))
from heldout.explorer import ExplorerState
for name in sys.argv[1:]:
    known = set(ExplorerState.__subclasses__())
    panels = importlib.import_module(f"heldout.widgets.{name}.panels")
    [state_class] = set(ExplorerState.__subclasses__()) - known
    state = state_class.create_snapshot()
    assert state.result is not None and panels.build_scene(state).question
    print(name)
"""
    names = [directory.name for directory in WIDGET_DIRECTORIES]
    output = subprocess.check_output([sys.executable, "-c", script, *names], text=True)
    assert output.split() == names
