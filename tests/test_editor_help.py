"""Every public constructor and method shows its keywords and documentation in an editor."""

import ast
import inspect
import re

import jedi
import pytest
from tests.contract import WIDGETS
from tests.stubs import STUB_PATH, render_stub

import heldout as ho


def list_callables(name):
    """Return the expressions for a public name and for the methods that its class defines."""
    member = getattr(ho, name)
    methods = [
        f"ho.{name}.{method}"
        for method, value in (vars(member).items() if inspect.isclass(member) else ())
        if not method.startswith("_")
        and (inspect.isfunction(value) or isinstance(value, classmethod))
        and not hasattr(ho.Explorer, method)
    ]
    return [f"ho.{name}", *methods]


CALLABLES = [
    expression
    for name in [*WIDGETS, "Workbench", "read_table"]
    for expression in list_callables(name)
]


def get_keywords(function):
    parameters = inspect.signature(function).parameters.values()
    assert not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    return [parameter.name for parameter in parameters if parameter.name != "self"]


@pytest.mark.parametrize("expression", CALLABLES)
def test_the_docstring_describes_every_keyword_and_has_an_example(expression):
    function = eval(expression)
    docstring = inspect.getdoc(function)
    for name in get_keywords(function):
        entry = rf"^(\w+, )*{name}(, \w+)*( : .*)?\n    \S"
        assert re.search(entry, docstring, re.MULTILINE), f"{name} has no description"
    assert "Examples\n--------\n" in docstring


@pytest.mark.slow
def test_jedi_shows_every_keyword_without_running_the_code():
    project = jedi.Project(STUB_PATH.parents[1])
    environment = jedi.InterpreterEnvironment()
    for expression in CALLABLES:
        source = f"import heldout as ho\n{expression}("
        [signature] = jedi.Script(source, project=project, environment=environment).get_signatures()
        parameter_names = [
            parameter.name for parameter in signature.params if parameter.name != "self"
        ]
        assert parameter_names == get_keywords(eval(expression)), expression


def test_the_stub_is_current():
    def summarize_source(source):
        nodes = ast.parse(source).body
        return [ast.unparse(node).split() for node in nodes if not isinstance(node, ast.ImportFrom)]

    actual = summarize_source(STUB_PATH.read_text("utf-8"))
    assert actual == summarize_source(render_stub()), "Run: python -m tests.stubs"
