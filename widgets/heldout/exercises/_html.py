"""HTML fragments that the exercises share."""

import html
import re
from functools import cache
from pathlib import Path

from ..scene.palette import build_css_variables

_DIRECTORY = Path(__file__).parent
#: Matches inline Markdown. Each named group is the HTML tag that replaces the match.
_INLINE_MARKDOWN = re.compile(
    r"`(?P<code>[^`]+)`|\*\*(?P<b>\S.*?)\*\*|(?<![\w*])\*(?P<i>[^\s*][^*]*?)\*(?![\w*])"
)


def render_card(content: str, css_class: str = "") -> str:
    """Wrap ``content`` in a styled form, which scopes its radio groups to this exercise."""
    return (
        f"<style>{_build_stylesheet()}</style>"
        f'<form class="ho-exercise {css_class}" onsubmit="return false" autocomplete="off" '
        f'onkeydown="{load_event_handler("keys")}" data-prevent-swipe>{content}</form>'
    )


def render_markdown(text: str) -> str:
    """Convert inline code, bold and italics to HTML, and escape everything else.

    >>> render_markdown("Is `a*b < 1` **always** *so*?")
    'Is <code>a*b &lt; 1</code> <b>always</b> <i>so</i>?'
    """

    def render_element(match: re.Match[str]) -> str:
        tag = match.lastgroup
        assert tag
        return f"<{tag}>{match[tag]}</{tag}>"

    markup = _INLINE_MARKDOWN.sub(render_element, html.escape(text.strip()))
    # MathJax does not treat a dollar sign in its own element as a math delimiter.
    return markup.replace("$", "<span>$</span>")


def render_details(summary: str, content: str) -> str:
    """Return a collapsed ``<details>`` element."""
    return f"<details><summary>{summary}</summary><div>{content}</div></details>"


@cache
def load_event_handler(name: str) -> str:
    """Return the script ``<name>.js``, minified and escaped for an inline event attribute."""
    source = (_DIRECTORY / f"{name}.js").read_text("utf-8")
    return html.escape(re.sub(r"(?m)^ *//.*\n|^ +", "", source))


@cache
def _build_stylesheet() -> str:
    rules = re.sub(r"/\*.*?\*/|\n\s*", "", (_DIRECTORY / "style.css").read_text("utf-8"))
    return f".ho-exercise{{{build_css_variables()}}}{rules}"
