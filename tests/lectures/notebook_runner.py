"""Execute a course notebook in this process, and capture its variables and outputs."""

import ast
import contextlib
import io
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import nbformat

ROOT = Path(__file__).parents[2]
LECTURES = sorted((ROOT / "notebooks").glob("0*.ipynb"))
DECKS = sorted((ROOT / "slides").glob("0*.ipynb"))


@dataclass(frozen=True)
class ExecutedNotebook:
    #: The global variables after the last cell.
    namespace: dict
    #: The value of each code cell's last expression, by cell ID.
    outputs: dict
    #: The standard output of each code cell, by cell ID.
    stdout: dict
    #: The warnings issued during execution.
    warnings: list


def read_cells(path):
    return nbformat.read(ROOT / path, as_version=4).cells


def read_markdown(path):
    """Return the concatenated source of the Markdown cells."""
    return "\n".join(cell.source for cell in read_cells(path) if cell.cell_type == "markdown")


@cache
def read_prose(path):
    """Return the Markdown with each run of whitespace collapsed to one space."""
    return " ".join(read_markdown(path).split())


def run_notebook(path):
    """Execute the notebook at ``path``, absolute or relative to `ROOT`. The result is cached."""
    return _run_notebook_cached(ROOT / path)


@cache
def _run_notebook_cached(path):
    matplotlib.use("agg")
    namespace = {"__name__": "__main__", "display": lambda *values: None}
    outputs, stdout = {}, {}
    with warnings.catch_warnings(record=True) as caught_warnings:
        for cell in read_cells(path):
            if cell.cell_type != "code":
                continue
            with contextlib.redirect_stdout(io.StringIO()) as buffer:
                try:
                    outputs[cell.id] = _execute_cell(cell, namespace)
                except Exception:
                    if "raises-exception" not in cell.metadata.get("tags", []):
                        raise
            stdout[cell.id] = buffer.getvalue()
    return ExecutedNotebook(namespace, outputs, stdout, caught_warnings)


def _execute_cell(cell, namespace):
    """Execute ``cell`` in ``namespace``, and return the value of its final expression, if any."""
    tree = ast.parse(cell.source)
    ends_with_expression = tree.body and isinstance(tree.body[-1], ast.Expr)
    expression = tree.body.pop().value if ends_with_expression else None
    exec(compile(tree, cell.id, "exec"), namespace)
    if expression is None:
        return None
    return eval(compile(ast.Expression(expression), cell.id, "eval"), namespace)
