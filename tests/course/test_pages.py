"""Rendering notebooks as HTML pages, without a server."""

import re
from urllib.parse import unquote

from bs4 import BeautifulSoup
from tests.course.builders import (
    make_code_cell,
    make_markdown_cell,
    write_notebook,
    write_sample_course,
)

from heldout.course.loading import Course
from heldout.course.pages import STATIC_DIRECTORY, SiteRenderer


def render_notebook(root, path, *cells, **options):
    write_notebook(root / path, *cells)
    course = Course(root)
    markup = SiteRenderer(course, **options).render_page(course.find_page(path))
    return BeautifulSoup(markup, "html.parser")


def test_static_site_links_are_relative_and_resolve(tmp_path):
    course = Course(write_sample_course(tmp_path))
    site = SiteRenderer(course, page_suffix=".html", home_url="index.html")
    files = {site.get_url(page): site.render_page(page, {}) for page in course.list_pages()}
    files["index.html"] = site.render_landing_page()
    assets = [
        f"assets/{file.relative_to(STATIC_DIRECTORY)}" for file in STATIC_DIRECTORY.rglob("*")
    ]
    existing_paths = {tmp_path.resolve() / name for name in [*files, *assets]}
    for name, markup in files.items():
        links = re.findall(r'(?:href|src)="(?!data:|#)([^"#]*)', markup)
        assert links
        for link in links:
            assert ((tmp_path / name).parent / unquote(link)).resolve() in existing_paths


def test_source_is_included_only_when_tagged(tmp_path):
    cells = [
        make_code_cell("secret = 1"),
        make_code_cell("a < b", tags=["show-code"]),
        make_markdown_cell("Lab", tags=["lab-only"]),
    ]
    page = render_notebook(tmp_path, "a.ipynb", *cells)
    assert page.main.text.split() == ["a", "<", "b"]
    assert "secret" not in str(page)


def test_cells_are_grouped_into_slides(tmp_path):
    cells = [
        make_code_cell("import heldout"),
        make_markdown_cell("# Title", "slide"),
        make_markdown_cell("## Two", "slide"),
        make_markdown_cell("L", tags=["left"]),
        make_markdown_cell("R", "fragment", ["right"]),
        make_markdown_cell("Say this", "notes"),
        make_markdown_cell("Never", "skip"),
        make_markdown_cell("## Three", "subslide", ["statement"]),
    ]
    title_slide, column_slide, statement_slide = render_notebook(
        tmp_path, "slides/a.ipynb", *cells
    ).select("section")
    assert (title_slide["class"], statement_slide["class"]) == (["title"], ["statement"])
    assert [column.text.strip() for column in column_slide.select(".column")] == ["L", "R"]
    assert column_slide.select_one(".fragment").text.strip() == "R"
    assert column_slide.aside.text.strip() == "Say this"
    assert "Never" not in column_slide.text
    without_notes = render_notebook(tmp_path, "slides/a.ipynb", *cells, include_notes=False)
    assert "Say this" not in str(without_notes)


def test_only_attachments_and_images_inside_the_course_are_embedded(tmp_path):
    (tmp_path / "course").mkdir()
    for name in ["course/in.png", "course/marks.csv", "out.png"]:
        (tmp_path / name).write_bytes(b"abc")
    cell = make_markdown_cell("![](in.png) ![](attachment:a.png) ![](../out.png) ![](marks.csv)")
    cell.attachments = {"a.png": {"image/png": "eHl6"}}
    page = render_notebook(tmp_path / "course", "a.ipynb", cell)
    assert [image["src"] for image in page.select("img")] == [
        "data:image/png;base64,YWJj",
        "data:image/png;base64,eHl6",
        "../out.png",
        "marks.csv",
    ]
