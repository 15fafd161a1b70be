"""Rendering Markdown and LaTeX."""

import pytest
from bs4 import BeautifulSoup

from heldout.course.markdown import render_markdown, render_math


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("$a<b$", "a<b"),
        (r"$\frac{a_i}{b_i}$ and $c_i$", "aibi and ci"),
        (r"$\mathcal H$", "ℋ"),
        ("$$\\begin{aligned}a &= b \\\\\n c &< d\\end{aligned}$$", "a=bc<d"),
        (r"\$5 and `$x$`", "$5 and $x$"),
    ],
)
def test_latex_is_converted_to_mathml(source, expected_text):
    document = BeautifulSoup(render_markdown(source), "html.parser")
    assert document.text.strip() == expected_text
    assert not document.select(".fault")


@pytest.mark.parametrize("latex", [r"\nosuch{x}", "x^", r"\left( x"])
def test_invalid_latex_is_rendered_as_an_error(latex):
    assert BeautifulSoup(render_math(latex), "html.parser").select_one(".fault").text == latex
