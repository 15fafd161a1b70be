"""``heldout export``, on small courses."""

import re
import sys
from urllib.parse import unquote

import pytest
from tests.course.builders import (
    make_code_cell,
    make_markdown_cell,
    write_notebook,
    write_sample_course,
)
from tests.export.test_output_directory import read_files
from tests.prerender.stores import list_values, parse_stores

from heldout.cli import main

WIDGET = "import heldout as ho\nho.ThresholdExplorer(n_samples=20, controls=['prevalence'])"


def run_export(course, site, *options):
    main(["export", str(site), "--course", str(course), *options])


@pytest.fixture(autouse=True)
def restore_environment(monkeypatch):
    """Restore ``OMP_NUM_THREADS``, which an export sets for its kernels, after the test."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.mark.slow
def test_site_is_complete_and_excludes_private_content(tmp_path):
    course, site = write_sample_course(tmp_path / "course"), tmp_path / "site"
    run_export(course, site)
    files = read_files(site)
    assert {name for name in files if not name.startswith("assets/")} == {
        "index.html",
        "notebooks/01-first.html",
        "notebooks/dashboards/cut.html",
        "notebooks/glossary.html",
        "slides/01-first.html",
    }
    all_text = b"".join(files.values()).decode()
    for private_text in ["Private", "hidden_answer", "Ask who gains", str(tmp_path)]:
        assert private_text not in all_text
    assert '<pre class="printed">42' in files["notebooks/01-first.html"].decode()
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"#]*)', page.read_text("utf-8")):
            assert not link.startswith("/") and (page.parent / unquote(link)).is_file(), link


def test_speaker_notes_are_included_only_with_the_option(tmp_path):
    write_notebook(
        tmp_path / "c/slides/a.ipynb",
        make_markdown_cell("# A", "slide"),
        make_markdown_cell("Ask the room.", "notes"),
    )
    for options in [["--notes"], []]:
        run_export(tmp_path / "c", tmp_path / "site", *options)
        assert (b"Ask the room." in b"".join(read_files(tmp_path / "site").values())) == bool(
            options
        )


@pytest.mark.slow
def test_notebook_imports_from_its_directory_and_shows_expected_exceptions(tmp_path):
    cells = (
        make_code_cell("import sibling\nprint(sibling.answer)"),
        make_code_cell("1 / 0", tags=["raises-exception"]),
    )
    write_notebook(tmp_path / "c/a.ipynb", *cells)
    (tmp_path / "c/sibling.py").write_text("answer = 6 * 7")
    run_export(tmp_path / "c", tmp_path / "site")
    page = (tmp_path / "site/a.html").read_text("utf-8")
    assert '"printed">42' in page and '"raised">ZeroDivisionError' in page


@pytest.mark.slow
def test_cell_metadata_sets_the_grid(tmp_path):
    cell = make_code_cell(WIDGET)
    cell.metadata["heldout"] = {"grid": {"prevalence": [0.1, 0.5]}}
    write_notebook(tmp_path / "c/a.ipynb", cell)
    run_export(tmp_path / "c", tmp_path / "site")
    (store,) = parse_stores((tmp_path / "site/a.html").read_text("utf-8"))
    assert list_values(store, "prevalence") == [0.1, 0.3, 0.5]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "grid", "message"),
    [
        ("1 / 0", None, "ZeroDivisionError"),
        ("import os; os._exit(1)", None, "the kernel died"),
        (WIDGET, {"prevalence": [7]}, "prevalence must be"),
    ],
)
def test_failed_cell_is_reported_and_the_previous_export_is_kept(source, grid, message, tmp_path):
    course, site = tmp_path / "course", tmp_path / "site"
    write_notebook(course / "a.ipynb", make_markdown_cell("# Before"))
    run_export(course, site)
    original_files, cell = read_files(site), make_code_cell(source)
    cell.metadata["heldout"] = {"grid": grid}
    write_notebook(course / "a.ipynb", make_markdown_cell("# After"))
    write_notebook(course / "b.ipynb", make_markdown_cell("# B"), cell)
    with pytest.raises(SystemExit, match=f"b.ipynb, cell 2: .*{message}"):
        run_export(course, site)
    assert read_files(site) == original_files


def test_preconditions_are_checked_before_any_notebook_executes(tmp_path, monkeypatch):
    course, site = tmp_path / "course", tmp_path / "site"
    write_notebook(course / "slides/a.ipynb", make_code_cell("open('ran', 'w')"))
    with pytest.raises(SystemExit, match="--course"):
        main(["export", str(course)])
    monkeypatch.setenv("HELDOUT_BROWSER", str(tmp_path / "none"))
    with pytest.raises(SystemExit, match="needs Chromium, Chrome or Edge"):
        run_export(course, site, "--pdf")
    site.mkdir()
    (site / "index.html").write_text("My own page")
    with pytest.raises(SystemExit, match=r"index\.html\. Nothing was changed"):
        run_export(course, site)
    assert read_files(site) == {"index.html": b"My own page"}
    assert list(read_files(course)) == ["slides/a.ipynb"]


@pytest.mark.slow
def test_browser_that_fails_to_start_is_reported_and_nothing_is_written(tmp_path, monkeypatch):
    write_notebook(tmp_path / "course/slides/a.ipynb", make_markdown_cell("# A", "slide"))
    monkeypatch.setenv("HELDOUT_BROWSER", sys.executable)
    with pytest.raises(SystemExit, match="failed to start"):
        run_export(tmp_path / "course", tmp_path / "site", "--pdf")
    assert not (tmp_path / "site").exists()
