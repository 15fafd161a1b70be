"""Loading the pages of a course directory."""

import pytest
from tests.course.builders import make_markdown_cell, write_notebook, write_sample_course

from heldout.course.loading import Course


def test_only_course_notebooks_are_pages(tmp_path):
    root = write_sample_course(tmp_path / "course")
    external_path = write_notebook(tmp_path / "outside.ipynb", make_markdown_cell("# Outside"))
    (root / "notebooks/symlink.ipynb").symlink_to(external_path)
    assert {page.path: page.kind for page in Course(root).list_pages()} == {
        "notebooks/01-first.ipynb": "lecture",
        "notebooks/glossary.ipynb": "reference",
        "slides/01-first.ipynb": "deck",
        "notebooks/dashboards/cut.ipynb": "dashboard",
    }


def test_flat_directory_of_notebooks_is_a_course(tmp_path):
    write_notebook(
        tmp_path / "week one.ipynb",
        make_markdown_cell("# One\n\nA summary\nin two lines.\n\nMore."),
    )
    [page] = Course(tmp_path).list_pages()
    assert (page.title, page.summary) == ("One", "A summary in two lines.")


def test_dashboards_are_sorted_by_lecture_number(tmp_path):
    for name, metadata in [("a", {}), ("b", {"lecture": 10}), ("c", {"lecture": 2})]:
        write_notebook(
            tmp_path / f"notebooks/dashboards/{name}.ipynb",
            make_markdown_cell("No title"),
            heldout=metadata,
        )
    assert [page.title for page in Course(tmp_path).list_pages("dashboard")] == ["c", "b", "a"]


def test_related_page_is_matched_by_stem_and_then_by_lecture_number(tmp_path):
    for name in ["01-b", "02-b", "03-b"]:
        write_notebook(tmp_path / f"notebooks/{name}.ipynb")
    for name in ["01-a", "01-b", "02-a", "extra"]:
        write_notebook(tmp_path / f"slides/{name}.ipynb")
    course = Course(tmp_path)
    decks = [course.find_related_page(page, "deck") for page in course.list_pages("lecture")]
    assert [deck and deck.stem for deck in decks] == ["01-b", "02-a", None]


@pytest.mark.parametrize("content", ["", "{", "[]", "{}", '{"nbformat": 9}', '{"nbformat": 4}'])
def test_load_error_names_the_invalid_notebook(tmp_path, content):
    (tmp_path / "bad.ipynb").write_text(content)
    [page] = Course(tmp_path).list_pages()
    assert page.load_error == page.summary == "bad.ipynb is not a valid Jupyter notebook."
