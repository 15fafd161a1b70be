"""Render Jupyter's Markdown as HTML that needs no script: MathML and embedded images."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from latex2mathml.converter import convert
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .loading import Page, is_file_inside

#: The start of the element that replaces invalid LaTeX.
MATH_ERROR_TAG = '<code class="fault"'
# latex2mathml supports `align` and `aligned` only as `align*`.
_ALIGN_ENVIRONMENT = re.compile(r"(\\(?:begin|end))\{align(?:ed)?\}")


def render_math(latex: str, block: bool = False) -> str:
    """Convert ``latex`` to MathML. Invalid LaTeX is returned as source, styled as an error."""
    source = _ALIGN_ENVIRONMENT.sub(r"\1{align*}", latex)
    source = re.sub(r"(\\math[a-z]+) +([A-Za-z0-9])", r"\1{\2}", source)
    try:
        markup = convert(source, display="block" if block else "inline")
    except Exception:  # latex2mathml's exceptions have no common base class
        return _render_math_error(latex)
    if "\\" in markup:  # latex2mathml copies an unknown command to its output
        return _render_math_error(latex)
    # Match TeX: no space around "|", a thin space after a function name, full-width accents.
    markup = re.sub(r"<mo([^>]*>&#x0007C;)", r'<mo lspace="0" rspace="0"\1', markup)
    markup = re.sub(r"(<mi>[a-z]{2,}</mi>)(?=<m[in])", r'\1<mspace width="0.167em"/>', markup)
    markup = markup.replace("<mover><mi>", '<mover accent="true"><mi>')
    # latex2mathml does not escape "<", which a browser would parse as the start of a tag.
    return re.sub(r"<(?!/?m[a-z]+[ />])", "&lt;", markup)


def _render_math_error(latex: str) -> str:
    return f'{MATH_ERROR_TAG} title="Invalid or unsupported LaTeX">{html.escape(latex)}</code>'


@lru_cache(maxsize=4096)
def highlight_python(source: str) -> str:
    """Return Python ``source`` as syntax-highlighted HTML."""
    return highlight(source, PythonLexer(), HtmlFormatter())


def strip_tags(markup: str) -> str:
    """Return the text content of the HTML ``markup``."""
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip()


class _Renderer(IPythonRenderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        anchor = html.escape(strip_tags(text).replace(" ", "-"))  # the same as JupyterLab's
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def block_math(self, body: str) -> str:
        return render_math(body, block=True)

    def inline_math(self, body: str) -> str:
        return render_math(body)

    def latex_environment(self, name: str, body: str) -> str:
        if not name.startswith("equation"):
            body = f"\\begin{{{name}}}{body}\\end{{{name}}}"
        return render_math(body, block=True)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Leave ``url`` unresolved for `embed_images`, so that the result can be cached."""
        return HTMLRenderer.image(self, text, url, title)


_PARSER = MarkdownWithMath(renderer=_Renderer(escape=False))


@lru_cache(maxsize=4096)
def render_markdown(source: str) -> str:
    """Convert Markdown ``source`` to HTML."""
    # A blank line inside <svg> would end the HTML block, and the rest would be parsed as code.
    source = re.sub(
        r"^<svg\b.*?</svg>",
        lambda svg: "<figure>" + re.sub(r"\n\s*\n", "\n", svg[0]) + "</figure>",
        source,
        flags=re.DOTALL | re.MULTILINE,
    )
    return _PARSER.render(source)


def render_inline(source: str) -> str:
    """Convert one line of Markdown to HTML without ``<p>`` or ``<a>`` tags."""
    # The "x " prefix prevents "3. Generalisation" from being parsed as a list item.
    return re.sub(r"^<p>x |</p>\s*$|</?a\b[^>]*>", "", render_markdown(f"x {source}"))


def embed_images(markup: str, page: Page, attachments: Mapping[str, Mapping[str, str]]) -> str:
    """Inline each image of ``markup`` that is in ``attachments`` or in the course directory."""

    def embed_image(match: re.Match[str]) -> str:
        tag, url = match[0], unquote(html.unescape(match["url"]))
        if ":" in url:
            bundle = attachments.get(url.removeprefix("attachment:"), {})
            mime_type, data = next(iter(bundle.items()), ("", ""))
        else:
            file, mime_type = page.file.parent / url, mimetypes.guess_type(url)[0] or ""
            if not is_file_inside(file, page.root):
                return tag
            if mime_type == "image/svg+xml":  # inline SVG inherits the page's CSS variables
                alt = re.search(r'alt="([^"]*)"', tag)
                svg = file.read_text("utf-8").partition("<svg")[2]
                return f'<svg role="img" aria-label="{alt[1] if alt else ""}"{svg}'
            data = base64.b64encode(file.read_bytes()).decode()
        if not mime_type.startswith("image/"):
            return tag
        return f'{match["start"]}"data:{mime_type};base64,{data}"{match["end"]}'

    pattern = r'(?P<start><img\b[^>]*?\bsrc=)"(?P<url>[^"]*)"(?P<end>[^>]*>)'
    return re.sub(pattern, embed_image, markup)
