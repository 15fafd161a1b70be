"""Execute a page in its own kernel, and collect its outputs and prerendered widgets."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jupyter_client.manager import AsyncKernelManager

from ..course.executor import (
    CellExecutor,
    ExecutionError,
    build_kernel_environment,
    connect_executor,
)
from ..course.loading import Page, get_slide_type
from ..course.outputs import WIDGET_MIME_TYPE, get_cell_error, render_outputs
from ..prerender.planning import Budget
from . import capture

type KernelManagerFactory = Callable[[], AsyncKernelManager]

CELL_TIMEOUT_SECONDS = 900
#: Prerendering budgets per page. Sizes are in bytes before Base64, which adds a third.
PAGE_BUDGETS = {
    "lecture": Budget(1_700_000, 5.0),
    "reference": Budget(1_700_000, 5.0),
    "deck": Budget(1_100_000, 4.0),
    "dashboard": Budget(800_000, 3.0),
}


@dataclass(frozen=True)
class ExecutedPage:
    """The HTML of each code cell's outputs by cell index, and each widget's frame store."""

    outputs: dict[int, str]
    stores: list[str]


async def execute_page(page: Page, create_kernel_manager: KernelManagerFactory) -> ExecutedPage:
    """Execute ``page`` in a new kernel. Raises `ExecutionError` at the first cell that fails."""
    if not page.code_cells:
        return ExecutedPage({}, [])
    kernel_manager = create_kernel_manager()
    try:
        await kernel_manager.start_kernel(
            cwd=str(page.file.parent),
            env=build_kernel_environment(page.path),
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=CRITICAL"],
        )
        async with connect_executor(page, kernel_manager, CELL_TIMEOUT_SECONDS) as executor:
            async for index, cell in executor.execute_cells():
                if error := get_cell_error(page, index, cell):
                    raise ExecutionError(error)
            captured = await _capture_widgets(page, executor)
    finally:
        if kernel_manager.has_kernel:
            await kernel_manager.shutdown_kernel(now=True)

    def render_widget(model_id: str) -> str:
        return f'<div class="widget">{captured["html_by_model_id"].get(model_id, "")}</div>'

    outputs = {
        index: render_outputs(page, index, cell, render_widget) for index, cell in page.code_cells
    }
    return ExecutedPage(outputs, captured["stores"])


async def _capture_widgets(page: Page, executor: CellExecutor) -> dict[str, Any]:
    """Call `capture.capture_widgets` in the kernel, and return its result."""
    request = json.dumps(_build_capture_request(page))
    # An expression, so that no name in the notebook's namespace is rebound.
    source = f"__import__({capture.__name__!r}, fromlist=['*']).capture_widgets({request!r})"
    cell = await executor.execute_source(source, "while prerendering its widgets")
    bundles = (output.get("data", {}) for output in cell.outputs)
    result = next(filter(None, (bundle.get(capture.RESULT_MIME_TYPE) for bundle in bundles)))
    if "error" in result:
        raise ExecutionError(f"{page.format_location(result['cell_index'])}: {result['error']}")
    return result


def _build_capture_request(page: Page) -> dict[str, Any]:
    hidden_slide_types = {"skip", "notes"} if page.kind == "deck" else set()
    widgets = [
        (view["model_id"], index, cell.metadata.get("heldout", {}).get("grid"))
        for index, cell in page.code_cells
        if get_slide_type(cell) not in hidden_slide_types
        for output in cell.outputs
        if (view := output.get("data", {}).get(WIDGET_MIME_TYPE))
    ]
    budget = PAGE_BUDGETS[page.kind]
    return {"max_bytes": budget.size, "max_seconds": budget.seconds, "widgets": widgets}
