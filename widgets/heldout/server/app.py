"""``heldout serve``: Voilà's server with the course's routes and secure defaults."""

import hashlib
import logging
import os
import re
import secrets
import threading
import time
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_client.localinterfaces import public_ips
from jupyter_core.paths import jupyter_runtime_dir, secure_write
from traitlets.config import Config

from ..course.loading import Course
from ..course.pages import SiteRenderer
from . import forkserver, handlers
from .compat.voila import VoilaApplication
from .sessions import SessionManager

MAX_WEBSOCKET_MESSAGE_BYTES = 128 * 2**20
TOKEN_LIFETIME_SECONDS = 12 * 3600
#: The default idle timeout and upload size limit with ``--share``.
SHARED_IDLE_MINUTES = 30
SHARED_MAX_UPLOAD_MB = 10


class CourseServer(VoilaApplication):
    site: SiteRenderer
    max_kernels: int
    idle_timeout_seconds: float
    should_open_browser: bool

    def build_routes(self) -> list[Any]:
        session_manager = SessionManager(
            self.kernel_manager, self.log, self.max_kernels, self.idle_timeout_seconds
        )
        return handlers.build_routes(self.base_url, self.site, session_manager)

    def on_listening(self) -> None:
        """Print the server's URLs, and open the first in a browser if requested."""
        hosts = (public_ips() or ["127.0.0.1"]) if self.ip == "0.0.0.0" else [self.ip]
        hosts = [f"[{host}]" if ":" in host else host for host in hosts]
        query = f"?token={self.token}" if self.token else ""
        urls = [f"http://{host}:{self.port}{self.base_url}{query}" for host in hosts]
        if self.port != self.config.Voila.port:
            print(f"Port {self.config.Voila.port} is not free, so this is on port {self.port}.")
        if self.token:
            print(f"Give your class this link (at most {self.max_kernels} open pages):")
        else:
            print("Heldout is at")
        print(*(f"    {url}" for url in urls), "Press Ctrl+C to stop.", sep="\n", flush=True)
        if self.should_open_browser:
            threading.Thread(target=webbrowser.open, args=urls[:1], daemon=True).start()


def get_or_create_token() -> str:
    """Return ``HELDOUT_TOKEN``, or else a stored token, so that a restart keeps the same URL."""
    if token := os.environ.get("HELDOUT_TOKEN"):
        if not re.fullmatch(r"[\w-]{12,}", token, re.ASCII):
            raise ValueError("HELDOUT_TOKEN must be at least 12 letters, digits or hyphens.")
        return token
    file = Path(jupyter_runtime_dir(), "heldout-token")
    is_current = file.exists() and time.time() - file.stat().st_mtime < TOKEN_LIFETIME_SECONDS
    if not (is_current and file.stat().st_size):
        file.parent.mkdir(parents=True, exist_ok=True)
        with secure_write(str(file)) as stream:
            stream.write(secrets.token_hex(12))
    return file.read_text("utf-8")


def serve_course(
    course: Course,
    *,
    port: int,
    open_browser: bool,
    share: bool,
    host: str | None,
    prefix: str,
    max_kernels: int,
    idle_minutes: float | None,
    max_upload_mb: int | None,
) -> None:
    """Serve ``course`` until interrupted. The keywords are the options of ``heldout serve``."""
    if host and not share:
        raise ValueError(f"--host needs --share, which requires a token; got --host {host}.")
    course.require_pages()
    if not re.fullmatch(r"/?([\w-]+/)*[\w-]*", prefix, re.ASCII):
        raise ValueError(
            f"--prefix must be a path of letters, digits and hyphens, such as /ml/; got {prefix!r}."
        )
    if idle_minutes is None:
        idle_minutes = SHARED_IDLE_MINUTES if share else 0
    if share:
        max_upload_mb = max_upload_mb or SHARED_MAX_UPLOAD_MB
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # many kernels share the CPU cores
    if max_upload_mb:
        os.environ["HELDOUT_MAX_UPLOAD_MB"] = str(max_upload_mb)  # read by each kernel's Workbench
    if forkserver.IS_FORK_SAFE:
        forkserver.start_forkserver()
    server = CourseServer(
        config=_build_config(course, port),
        config_file_paths=[],  # do not execute a voila.py from the working directory
        log_level=logging.WARNING,
        log_format="%(message)s",
        root_dir=str(course.root),
        base_url=f"/{prefix.strip('/')}/".replace("//", "/"),
        ip=(host or "0.0.0.0") if share else "127.0.0.1",
        tornado_settings={
            "allow_remote_access": share,  # without a token, the Host header must be local
            "websocket_max_message_size": MAX_WEBSOCKET_MESSAGE_BYTES,
        },
    )
    if share:
        server.token = get_or_create_token()
        server.cookie_secret = hashlib.sha256(server.token.encode()).digest()
    server.site = SiteRenderer(course, include_notes=not share)
    server.max_kernels = max_kernels
    server.idle_timeout_seconds = 60 * idle_minutes
    server.should_open_browser = open_browser
    logging.getLogger("tornado").setLevel(logging.ERROR)
    server.initialize([])
    server.start()


def _build_config(course: Course, port: int) -> Config:
    config = Config()
    config.Voila.port = port
    config.VoilaConfiguration.kernel_spec_manager_class = forkserver.NativeKernelSpecManager
    config.MappingKernelManager.root_dir = str(course.root)
    config.MappingKernelManager.buffer_offline_messages = False
    # Disable the IOPub message rate limit, whose default a drag exceeds.
    config.ZMQChannelsWebsocketConnection.iopub_msg_rate_limit = 0
    if forkserver.IS_FORK_SAFE:
        manager_class = f"{forkserver.__name__}.ForkingKernelManager"
        config.MultiKernelManager.kernel_manager_class = manager_class
    return config
