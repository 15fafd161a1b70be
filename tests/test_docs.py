"""The manual's examples run, and its links point to existing files."""

import re
from pathlib import Path

import pytest
from tests.contract import apply_random_actions, check_scene

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
#: Pages whose examples need no file from the user.
RUNNABLE_PAGES = [
    page
    for page in PAGES
    if page.parent.name == "widgets"
    or page.stem
    in {"README", "datasets", "exercises", "intervals", "tables", "widgets", "workbench"}
]


def run_examples(page):
    namespace = {"__name__": "example"}
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S):
        exec(code, namespace)
    return namespace


@pytest.mark.parametrize("page", RUNNABLE_PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(run_examples(page)) > 1


@pytest.mark.slow
def test_write_your_own_widget(tmp_path):
    widget = run_examples(ROOT / "docs" / "own-widget.md")["widget"]
    assert len(widget.table()) == 40
    for _ in apply_random_actions(widget):
        check_scene(widget)
    assert len(widget.figure().axes) == 1
    assert widget.save_html(tmp_path / "coin.html").stat().st_size < 1_000_000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_point_to_existing_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    links = re.findall(r'(?:\]\(|src="|href=")(?!https?:|#)([^)#"]+)', prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
