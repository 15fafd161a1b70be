"""Execute a page's cells in a running kernel, for the server and for the export."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import nbformat
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from .loading import Cell, Page
from .outputs import format_exception


class ExecutionError(ValueError):
    """A page could not be executed. The message names the notebook and the cell."""


def build_kernel_environment(request_url: str, query_string: str = "") -> dict[str, str]:
    """Return ``os.environ`` plus Voilà's request variables, by which widgets detect a page."""
    return {**os.environ, "VOILA_REQUEST_URL": request_url, "QUERY_STRING": query_string}


class CellExecutor:
    """Executes cells one at a time. Create one with `connect_executor`.

    An exception in one of the page's cells becomes an output of that cell. A dead kernel or a
    timeout raises `ExecutionError`.
    """

    def __init__(self, page: Page, client: NotebookClient) -> None:
        self._page = page
        self._client = client

    async def execute_cells(self) -> AsyncIterator[tuple[int, Cell]]:
        """Execute the page's code cells in order, and yield each index and executed cell."""
        for index, cell in self._page.code_cells:
            await self._execute_cell(index, cell, self._page.format_location(index))
            yield index, cell

    async def execute_source(self, source: str, description: str) -> Cell:
        """Execute ``source`` in a cell that is not on the page, and return that cell.

        Any failure, including an exception, raises an `ExecutionError` that names ``description``.
        """
        location = f"{self._page.path}, {description}"
        cell = nbformat.v4.new_code_cell(source)
        cells = self._client.nb.cells
        cells.append(cell)
        await self._execute_cell(len(cells) - 1, cell, location)
        for output in cell.outputs:
            if output.output_type == "error":
                raise ExecutionError(f"{location}: {format_exception(output)}")
        return cell

    async def _execute_cell(self, index: int, cell: Cell, location: str) -> None:
        try:
            await self._client.async_execute_cell(cell, index)
        except DeadKernelError:
            raise ExecutionError(f"{location}: the kernel died.") from None
        except CellTimeoutError:
            timeout = self._client.timeout
            raise ExecutionError(f"{location}: timed out after {timeout} seconds.") from None


@asynccontextmanager
async def connect_executor(
    page: Page, kernel_manager: KernelManager, cell_timeout: int | None = None
) -> AsyncIterator[CellExecutor]:
    """Connect to a started kernel, and leave it running on exit. ``cell_timeout`` is in seconds."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = list(page.notebook.cells)
    client = NotebookClient(
        notebook,
        km=kernel_manager,
        log=kernel_manager.log,
        allow_errors=True,
        record_timing=False,
        timeout=cell_timeout,
    )
    try:
        await client.async_start_new_kernel_client()
        yield CellExecutor(page, client)
    finally:
        if client.kc:
            client.kc.stop_channels()
