"""Start Chromium and servers on loopback, for the browser tests and the benchmarks."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

LOOPBACK_HOSTS = {"localhost", "127.0.0.1", "::1"}
URL_PATTERN = r"(http://(?:127\.0\.0\.1|localhost):\d+/\S*)\s"
#: Selects a widget that has rendered and has no pending request.
RENDERED_SELECTOR = ".ho[data-ready]:not([aria-busy=true])"
#: Selects a page whose cells have all been executed.
READY_SELECTOR = "html[data-python=ready]"


def find_chromium():
    """Return the path of the Chromium or Chrome on PATH, or None."""
    names = ["chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def launch_chromium():
    """Yield a headless Playwright browser."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def is_external_url(url):
    parts = urlsplit(url)
    return parts.scheme in {"http", "https"} and parts.hostname not in LOOPBACK_HOSTS


def collect_errors(context):
    """Block external requests; return a list that collects them and any uncaught errors."""
    errors = []

    def block_request(route):
        errors.append(f"external request: {route.request.url}")
        route.abort()

    context.route(is_external_url, block_request)
    context.on("weberror", lambda event: errors.append(f"page error: {event.error}"))
    return errors


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, timeout=60):
    """Return the first truthy value of ``condition()``."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition was still false after {timeout} s.")
        time.sleep(0.05)
    return value


def fetch_url(url, **headers):
    """Return the status and the text of a response, including an error response."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = opener.open(urllib.request.Request(url, headers=headers), timeout=90)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace")


@dataclass
class Server:
    """A running server: ``login_url`` is the URL that it printed; ``url`` omits the token."""

    process: subprocess.Popen
    log_file: Path
    login_url: str = ""

    @property
    def url(self):
        return self.login_url.partition("?")[0]

    def get_page_url(self, notebook):
        """Return the URL of a course file, such as ``notebooks/dashboards/split.ipynb``."""
        return f"{self.url}voila/render/{notebook}"

    def read_log(self):
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def find_kernels(self):
        """Return the processes of this server's live kernels."""
        kernels = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                # Of a server's descendants, only kernels listen on a port.
                statuses = [connection.status for connection in child.net_connections()]
                if psutil.CONN_LISTEN in statuses:
                    kernels.append(child)
        return kernels

    def wait_for_kernels(self, count, timeout=30):
        wait_until(lambda: len(self.find_kernels()) == count, timeout)


@contextlib.contextmanager
def run_server(command, url_pattern=URL_PATTERN, **options):
    """Run a command that prints a loopback URL; yield its `Server`, then terminate it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        log_file = Path(temporary_directory, "server.log")
        with log_file.open("wb") as log:
            options["env"] = {**options.get("env", os.environ), "PYTHONUNBUFFERED": "1"}
            process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        server = Server(process, log_file)

        def find_url():
            if process.poll() is not None:
                raise RuntimeError(f"The server exited:\n{server.read_log()}")
            return re.search(url_pattern, server.read_log())

        try:
            server.login_url = wait_until(find_url, timeout=120)[1]
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


def serve_course(*arguments, port=None, python=sys.executable, **options):
    """Run ``heldout serve`` with these arguments on a free port, as a context manager."""
    command = [python, "-m", "heldout", "serve", "--no-browser", "--port", port or find_free_port()]
    return run_server([str(argument) for argument in [*command, *arguments]], **options)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
