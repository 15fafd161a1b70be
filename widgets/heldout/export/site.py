"""``heldout export``: a course as static files that work from any host or from disk."""

import asyncio
import os
from pathlib import Path

from ..course.loading import Course, Page
from ..course.pages import STATIC_DIRECTORY, SiteRenderer
from ..prerender import standalone
from .execution import KernelManagerFactory, execute_page
from .output_directory import OutputDirectory
from .pdf import find_browser, print_decks

MAX_CONCURRENT_KERNELS = 6
_EXPORT_STATIC_DIRECTORY = Path(__file__).parent / "static"


def export_site(
    course: Course,
    output_path: Path,
    create_kernel_manager: KernelManagerFactory,
    *,
    include_notes: bool = False,
    include_pdf: bool = False,
) -> None:
    """Write ``course`` to the directory ``output_path``, which is unchanged if any step fails."""
    course.require_pages()
    pages = {page.replace_suffix(".html"): page for page in course.list_pages()}
    for page in pages.values():
        if page.load_error:
            raise ValueError(page.load_error)
    if "index.html" in pages:
        raise ValueError("index.ipynb would overwrite the front page, index.html. Rename it.")
    decks = course.list_pages("deck") if include_pdf else []
    pdf_names = {deck.replace_suffix(".html"): deck.replace_suffix(".pdf") for deck in decks}
    site = SiteRenderer(
        course,
        page_suffix=".html",
        home_url="index.html",
        include_notes=include_notes,
        include_pdf_links=include_pdf,
    )
    files = {"index.html": site.render_landing_page().encode(), **_collect_assets(include_notes)}
    for page in pages.values():
        if path := page.thumbnail_path:
            files[path] = (course.root / path).read_bytes()

    # Check every precondition before the slow steps.
    output_directory = OutputDirectory(output_path)
    output_directory.check_conflicts([*files, *pages, *pdf_names.values()])
    browser = find_browser() if decks else None

    os.environ.setdefault("OMP_NUM_THREADS", "1")  # several kernels run concurrently
    files |= asyncio.run(_build_pages(site, pages, create_kernel_manager))
    if browser:
        print("Printing the decks…", flush=True)
        documents = print_decks(browser, files, pdf_names.keys())
        for name, content in zip(pdf_names.values(), documents, strict=True):
            files[name] = content
            _print_progress(name, content)
    for name in output_directory.replace_files(files):
        print(f"{name} is no longer part of the course. It was modified, so it was not deleted.")
    total_size = _format_megabytes(sum(map(len, files.values())))
    print(f"Wrote {total_size}. Open {output_directory.path / 'index.html'}", flush=True)


def _collect_assets(include_notes: bool) -> dict[str, bytes]:
    excluded = {"live.js", "jupyter.css"}  # these need a server
    if not include_notes:
        excluded.add("notes.js")
    files = {
        f"assets/{file.relative_to(STATIC_DIRECTORY).as_posix()}": file.read_bytes()
        for file in sorted(STATIC_DIRECTORY.rglob("*"))
        if file.is_file() and file.name not in excluded
    }
    for name, text in {
        "saved.js": standalone.build_script(),
        "saved.css": standalone.build_stylesheet(),
    }.items():
        files[f"assets/{name}"] = text.encode() + (_EXPORT_STATIC_DIRECTORY / name).read_bytes()
    return files


async def _build_pages(
    site: SiteRenderer, pages: dict[str, Page], create_kernel_manager: KernelManagerFactory
) -> dict[str, bytes]:
    """Execute and render ``pages`` concurrently. The first failure cancels the others."""
    semaphore = asyncio.Semaphore(min(os.cpu_count() or 1, MAX_CONCURRENT_KERNELS))

    async def build_page(name: str, page: Page) -> bytes:
        async with semaphore:
            executed = await execute_page(page, create_kernel_manager)
        scripts = (
            f'<link rel="stylesheet" href="{page.root_url}assets/saved.css">\n'
            f'<script src="{page.root_url}assets/saved.js"></script>\n' + "\n".join(executed.stores)
        )
        content = site.render_page(page, executed.outputs, scripts=scripts).encode()
        _print_progress(name, content)
        return content

    try:
        async with asyncio.TaskGroup() as group:
            tasks = {
                name: group.create_task(build_page(name, page)) for name, page in pages.items()
            }
    except* ValueError as errors:
        raise ValueError(f"{errors.exceptions[0]}\nNothing was written.") from None
    return {name: task.result() for name, task in tasks.items()}


def _print_progress(name: str, content: bytes) -> None:
    print(f"{_format_megabytes(len(content)):>8}  {name}", flush=True)


def _format_megabytes(byte_count: int) -> str:
    return f"{byte_count / 1e6:.1f} MB"
