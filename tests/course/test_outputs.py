"""Rendering cell outputs."""

from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import v4
from tests.course.builders import make_code_cell

from heldout.course.loading import Page
from heldout.course.outputs import render_outputs


def render_texts(outputs, tags=()):
    """Return the text of each element for these outputs of the fifth cell of ``a.ipynb``."""
    cell = make_code_cell("x", tags=tags)
    cell.outputs = outputs
    markup = render_outputs(Page(Path(), "a.ipynb"), 4, cell)
    return [element.text for element in BeautifulSoup(markup, "html.parser")]


def test_stream_chunks_are_merged_and_escaped():
    chunks = [v4.new_output("stream", text=chunk) for chunk in ["<b>", "bold</b>"]]
    assert render_texts(chunks) == ["<b>bold</b>"]


def test_exception_is_escaped_and_names_its_cell_unless_expected():
    outputs = [v4.new_output("error", ename="KeyError", evalue="<i>")]
    assert render_texts(outputs) == ["a.ipynb, cell 5: KeyError: <i>"]
    assert render_texts(outputs, tags=["raises-exception"]) == ["KeyError: <i>"]
