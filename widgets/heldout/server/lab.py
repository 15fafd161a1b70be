"""``heldout lab``: a student's copy of the course in JupyterLab."""

from pathlib import Path
from typing import Any

lazy from jupyterhub.singleuser.extension import JupyterHubSingleUser
lazy from jupyterlab.labapp import LabApp

from ..course.loading import BUILTIN_COURSE_ROOT, COURSE_SUBDIRECTORIES, Course
from ..course.pages import SiteRenderer
from .compat.jupyter import enable_tcp_nodelay
from .handlers import build_routes
from .sessions import SessionManager

MAX_PAGE_KERNELS = 12


def copy_course(directory: Path) -> str:
    """Copy the built-in course to ``directory`` without overwriting, and return a summary."""
    copied_count = existing_count = 0
    sources = (
        file for name in COURSE_SUBDIRECTORIES for file in (BUILTIN_COURSE_ROOT / name).rglob("*")
    )
    for source in sorted(sources):
        path = source.relative_to(BUILTIN_COURSE_ROOT)
        if not source.is_file() or any(part.startswith((".", "__")) for part in path.parts):
            continue
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (directory / path).open("xb") as destination:
                destination.write(source.read_bytes())
            copied_count += 1
        except FileExistsError:
            existing_count += 1
    summary = f"Copied {copied_count} files to {directory.resolve()}."
    if existing_count:
        summary += (
            f" Kept {existing_count} existing files; to restore an original, rename or delete "
            "your copy and run this again."
        )
    return summary


def run_jupyterlab(directory: Path, port: int, open_browser: bool) -> None:
    """Run JupyterLab in ``directory`` until interrupted, with the course at ``/heldout/``."""
    browser_arguments = [] if open_browser else ["--no-browser"]
    _run_server(LabApp, directory, f"--port={port}", *browser_arguments)


def run_hub_server(directory: Path) -> None:
    """Run `run_jupyterlab`'s server as a JupyterHub single-user server. The hub sets the port."""
    _run_server(JupyterHubSingleUser, directory)


def _run_server(application_class: Any, directory: Path, *arguments: str) -> None:
    root_argument = f"--ServerApp.root_dir={directory.resolve()}"
    server = application_class.initialize_server([root_argument, *arguments])
    session_manager = SessionManager(server.kernel_manager, server.log, MAX_PAGE_KERNELS)
    site = SiteRenderer(Course(directory), lab_url="../lab")
    routes = build_routes(f"{server.base_url}heldout/", site, session_manager)
    server.web_app.add_handlers(".*$", routes)
    enable_tcp_nodelay(server.web_app.settings)
    server.start()
