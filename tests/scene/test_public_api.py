"""Signatures, docstrings and import cost of the scene, datasets and exercises packages."""

import inspect
import re
import subprocess
import sys

import jedi
import pytest

from heldout import datasets, exercises, scene


def list_public_callables():
    for package in (scene, datasets, exercises):
        for name in package.__all__:
            value = getattr(package, name)
            if callable(value):
                yield f"{package.__name__}.{name}", value
            if inspect.isclass(value):
                for method_name, method in inspect.getmembers(value, inspect.isroutine):
                    if not method_name.startswith("_"):
                        yield f"{package.__name__}.{name}.{method_name}", method


PUBLIC_CALLABLES = dict(list_public_callables())


def get_parameter_names(path):
    return inspect.signature(PUBLIC_CALLABLES[path]).parameters.keys() - {"self"}


@pytest.mark.parametrize("path", PUBLIC_CALLABLES)
def test_docstring_has_every_parameter_and_an_example(path):
    docstring = inspect.getdoc(PUBLIC_CALLABLES[path])
    section = docstring.partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    documented = ", ".join(re.findall(r"(?m)^\w+(?:, \w+)*", section))
    assert set(re.findall(r"\w+", documented)) == get_parameter_names(path)
    assert "Examples\n--------\n>>> " in docstring


@pytest.mark.slow
def test_jedi_shows_every_parameter():
    for path in PUBLIC_CALLABLES:
        package = ".".join(path.split(".")[:2])
        script = jedi.Script(
            f"import {package}\n{path}(", environment=jedi.InterpreterEnvironment()
        )
        (signature,) = script.get_signatures()
        assert get_parameter_names(path) <= {parameter.name for parameter in signature.params}, path


def test_importing_scene_loads_no_display_library():
    code = (
        "import sys; from heldout.scene import Scene;"
        "print({'IPython', 'ipywidgets', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
