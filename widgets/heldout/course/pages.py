"""Render a course as HTML pages. All links are relative, so they work with or without a server."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from ..scene.palette import build_css_variables
from .loading import Cell, Course, Page, get_slide_type, get_tags
from .markdown import embed_images, highlight_python, render_inline, render_markdown, strip_tags

#: The directory of style sheets and scripts, which pages load from the URL ``assets/``.
STATIC_DIRECTORY = Path(__file__).parent / "static"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters.update(render_inline=render_inline, strip_tags=strip_tags)


@dataclass
class RenderedCell:
    """A cell with the HTML of its source. ``output_html`` is None until the cell is executed."""

    index: int
    cell: Cell
    source_html: str
    output_html: str | None

    @property
    def tags(self) -> list[str]:
        return get_tags(self.cell)

    @property
    def slide_type(self) -> str:
        return get_slide_type(self.cell)

    @property
    def expects_output(self) -> bool:
        """Whether the source appears to end in an expression, so its output gets a placeholder."""
        top_level_lines = re.findall(r"^[^\s#)\]}].*", self.cell.source, re.MULTILINE)
        statement = r"(from|import|def|class|for|if|with|print)\b|[%@]|[\w.,\[\] ]+=|.*;$"
        return bool(top_level_lines) and not re.match(statement, top_level_lines[-1])

    @property
    def is_setup_code(self) -> bool:
        """Whether this is a code cell with no slide type and nothing to display."""
        is_displayed = self.source_html or self.expects_output
        return self.cell.cell_type == "code" and not self.slide_type and not is_displayed


@dataclass
class Slide:
    """A heading, rows of cells, and speaker notes.

    A row has either the key ``"full"`` or the keys ``"left"`` and ``"right"``.
    """

    tags: list[str]
    heading: str = ""
    rows: list[dict[str, list[RenderedCell]]] = field(default_factory=list)
    notes: str = ""

    def add_cell(self, cell: RenderedCell) -> None:
        """Append ``cell`` to its column. The first cell's leading heading moves to `heading`."""
        heading = re.match(r"\s*<h([1-3])\b.*?</h\1>", cell.source_html, re.DOTALL)
        if heading and not self.rows:
            self.heading, cell.source_html = heading[0], cell.source_html[heading.end() :].strip()
        column = next((name for name in ("left", "right") if name in cell.tags), "full")
        if not self.rows or column == "full" or "full" in self.rows[-1]:
            self.rows.append({"full": []} if column == "full" else {"left": [], "right": []})
        self.rows[-1][column].append(cell)


@dataclass(frozen=True)
class SiteRenderer:
    """Renders the pages of a course."""

    course: Course
    #: The suffix of page URLs: ``".html"`` in a static site.
    page_suffix: str = ".ipynb"
    #: The landing page's relative URL: ``"index.html"`` in a static site.
    home_url: str = "./"
    #: JupyterLab's relative URL, if the same server runs it.
    lab_url: str = ""
    include_notes: bool = True
    include_pdf_links: bool = False

    def get_url(self, page: Page, suffix: str | None = None) -> str:
        """Return the URL of ``page`` relative to the landing page."""
        return quote(page.replace_suffix(suffix or self.page_suffix))

    def render_landing_page(self) -> str:
        """Return the HTML of the page that lists the course."""
        course = self.course
        lessons = [
            (lecture, course.find_related_page(lecture, "deck"))
            for lecture in course.list_pages("lecture")
        ]
        paired_decks = [deck for _, deck in lessons]
        deck_only = [(None, deck) for deck in course.list_pages("deck") if deck not in paired_decks]
        return self._render_template(
            "landing.html",
            root_url="",
            lessons=[*lessons, *deck_only],
            dashboards=course.list_pages("dashboard"),
            references=course.list_pages("reference"),
        )

    def render_page(
        self,
        page: Page,
        outputs: Mapping[int, str] | None = None,
        *,
        live_config: Mapping[str, Any] | None = None,
        scripts: str = "",
    ) -> str:
        """Return the HTML of a lecture, deck, dashboard or reference page.

        ``outputs`` maps the index of each executed cell to its HTML. A server omits it and passes
        ``live_config``, the settings of live.js; an empty mapping marks a speaker-view preview.
        ``scripts`` is HTML for the end of the body.
        """
        cells = [self._render_cell(page, index, cell, outputs) for index, cell in page.cells]
        context = {
            "page": page,
            "root_url": page.root_url,
            "live_config": live_config,
            "scripts": scripts,
            "lecture": self.course.find_related_page(page, "lecture"),
        }
        if page.kind == "deck":
            return self._render_template("deck.html", slides=self._group_slides(cells), **context)
        cells = [cell for cell in cells if cell.slide_type != "notes" or self.include_notes]
        siblings = self.course.list_pages(page.kind)
        page_index = siblings.index(page)
        return self._render_template(
            "lecture.html",
            cells=cells,
            headings=[
                (html.unescape(anchor), text)
                for cell in cells
                for anchor, text in re.findall(r'<h2 id="([^"]*)">(.*?)</h2>', cell.source_html)
            ],
            deck=self.course.find_related_page(page, "deck") if page.kind == "lecture" else None,
            previous_page=siblings[page_index - 1] if page_index else None,
            next_page=next(iter(siblings[page_index + 1 :]), None),
            **context,
        )

    def render_error_page(self, title: str, text: str, root_url: str, retry_seconds: int) -> str:
        """Return the HTML of an error page, which reloads after ``retry_seconds`` unless 0."""
        return self._render_template(
            "error.html", title=title, text=text, root_url=root_url, retry_seconds=retry_seconds
        )

    def _render_template(self, name: str, **context: Any) -> str:
        template = _TEMPLATES.get_template(name)
        return template.render(site=self, palette=build_css_variables(), **context)

    def _render_cell(
        self, page: Page, index: int, cell: Cell, outputs: Mapping[int, str] | None
    ) -> RenderedCell:
        if cell.cell_type == "code":
            markup = highlight_python(cell.source) if "show-code" in get_tags(cell) else ""
            output_html = None if outputs is None else outputs.get(index, "")
            return RenderedCell(index, cell, markup, output_html)
        markup = embed_images(render_markdown(cell.source), page, cell.get("attachments", {}))
        markup = re.sub(r'(href="[^":#?]*)\.ipynb(?=["#?])', rf"\1{self.page_suffix}", markup)
        if page.kind == "deck" and "steps" in get_tags(cell):
            markup = markup.replace("<li>", '<li class="fragment">')
        return RenderedCell(index, cell, markup, "")

    def _group_slides(self, cells: list[RenderedCell]) -> list[Slide]:
        slides: list[Slide] = []
        for cell in cells:
            if cell.slide_type == "skip" or (not slides and cell.is_setup_code):
                continue
            if cell.slide_type in ("slide", "subslide") or not slides:
                is_title_slide = not slides and cell.source_html.startswith("<h1")
                slides.append(Slide(["title"] if is_title_slide else cell.tags))
            if cell.slide_type != "notes":
                slides[-1].add_cell(cell)
            elif self.include_notes:
                slides[-1].notes += cell.source_html
        return slides
