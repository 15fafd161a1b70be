"""``heldout check`` reports each error with its location."""

import subprocess
import sys

import pytest
from tests.course.builders import make_code_cell, make_markdown_cell, write_notebook

FAILING_WIDGET = """import heldout as ho
class Broken(ho.ThresholdExplorer):
    def draw(self):
        raise ValueError("Drawing failed.")
Broken()"""


@pytest.mark.slow
def test_check_reports_each_error(tmp_path):
    write_notebook(tmp_path / "valid.ipynb", make_code_cell("1/0", tags=["raises-exception"]))
    write_notebook(
        tmp_path / "error.ipynb",
        make_markdown_cell("# A"),
        make_code_cell("1/0"),
        make_code_cell(FAILING_WIDGET),
    )
    write_notebook(tmp_path / "math.ipynb", make_markdown_cell(r"$\nosuch$"))
    write_notebook(tmp_path / "crash.ipynb", make_code_cell("import os; os._exit(1)"))
    (tmp_path / "truncated.ipynb").write_text("{")
    command = [sys.executable, "-m", "heldout", "check", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 1
    for expected in [
        "ok      valid.ipynb",
        "error.ipynb, cell 2: ZeroDivisionError: division by zero",
        "error.ipynb, cell 3: Drawing failed.",
        "invalid or unsupported LaTeX",
        "The kernel died",
        "truncated.ipynb is not a valid Jupyter notebook",
        "4 of the checks failed",
    ]:
        assert expected in result.stdout
