"""Every notebook of the course is committed without outputs, and runs."""

import json
import subprocess
import sys

import nbformat
import pytest

from heldout.course.loading import Course


@pytest.mark.parametrize("page", Course().list_pages(), ids=lambda page: page.path)
def test_a_notebook_is_valid_and_has_no_outputs(page):
    notebook = json.loads(page.file.read_text("utf-8"))
    ids = [cell["id"] for cell in notebook["cells"]]  # nbformat would regenerate a missing id
    assert len(set(ids)) == len(ids)
    nbformat.validate(notebook)
    assert "widgets" not in notebook["metadata"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook["cells"])
    assert page.title != page.stem
    assert page.summary or page.kind == "deck"


@pytest.mark.slow
def test_every_notebook_runs_and_every_widget_draws():
    process = subprocess.run(
        [sys.executable, "-m", "heldout", "check"], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    assert all(f"ok      {page.path}" in process.stdout for page in Course().list_pages())
