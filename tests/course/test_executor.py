"""Executing cells in a real kernel."""

import asyncio

import pytest
from tests.course.builders import make_code_cell, make_markdown_cell, write_notebook

from heldout.course.executor import ExecutionError, build_kernel_environment, connect_executor
from heldout.course.loading import Course
from heldout.server.forkserver import create_kernel_manager

pytestmark = pytest.mark.slow


def execute_notebook(directory, cells, extra_source="", cell_timeout=None):
    """Execute ``cells`` and then ``extra_source``; return each cell's first output by index."""
    write_notebook(directory / "a.ipynb", *cells)
    [page] = Course(directory).list_pages()

    async def execute_page():
        kernel_manager = create_kernel_manager()
        await kernel_manager.start_kernel(cwd=directory, env=build_kernel_environment(page.path))
        try:
            async with connect_executor(page, kernel_manager, cell_timeout) as executor:
                outputs = {index: cell.outputs[0] async for index, cell in executor.execute_cells()}
                await executor.execute_source(extra_source, "in the extra cell")
        finally:
            await kernel_manager.shutdown_kernel(now=True)
        assert len(page.notebook.cells) == len(cells)
        return outputs

    return asyncio.run(execute_page())


def test_execution_continues_after_an_exception_and_skips_lab_only_cells(tmp_path):
    cells = [
        make_markdown_cell("# A"),
        make_code_cell("x = 1; 1/0"),
        make_code_cell("x = 2", tags=["lab-only"]),
        make_code_cell("print(x)"),
    ]
    outputs = execute_notebook(tmp_path, cells, extra_source="assert x == 1")
    assert list(outputs) == [1, 3]
    assert (outputs[1].ename, outputs[3].text) == ("ZeroDivisionError", "1\n")


def test_timeout_names_the_cell(tmp_path):
    with pytest.raises(ExecutionError, match=r"a\.ipynb, cell 2: timed out after 1 seconds"):
        execute_notebook(
            tmp_path,
            [make_markdown_cell("# A"), make_code_cell("import time; time.sleep(600)")],
            "",
            1,
        )


def test_exception_in_extra_source_is_raised(tmp_path):
    with pytest.raises(ExecutionError, match=r"a\.ipynb, in the extra cell: ZeroDivisionError"):
        execute_notebook(tmp_path, [], extra_source="1/0")
