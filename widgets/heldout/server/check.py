"""``heldout check``: start the real server, request every page as a client, and report errors."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Awaitable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import deserialize_binary_message
from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.websocket import WebSocketClientConnection, websocket_connect

from ..course.loading import Course, Page
from ..course.markdown import MATH_ERROR_TAG
from ..course.pages import SiteRenderer

PAGE_TIMEOUT_SECONDS = 180
REQUIRED_PATHS = [
    "",
    "assets/reveal/reveal.js",
    "voila/static/voila.js",
    "voila/labextensions/anywidget/package.json",
    "voila/labextensions/@jupyter-widgets/jupyterlab-manager/package.json",
]
#: The comm message that makes a widget render its current state.
_RENDER_REQUEST = {"method": "custom", "content": {"id": 0, "actions": []}}


def check_course(course: Course) -> bool:
    """Print the result for each page of ``course``, and return whether all checks passed."""
    course.require_pages()
    with _run_server(course) as server_url:
        print("ok      the server starts", flush=True)
        failure_count = asyncio.run(_run_checks(course, server_url))
    print(f"{failure_count} of the checks failed." if failure_count else "All checks passed.")
    return not failure_count


@contextmanager
def _run_server(course: Course) -> Iterator[str]:
    """Run ``heldout serve`` in a subprocess, and yield its URL."""
    command = [sys.executable, "-m", "heldout", "serve", str(course.root), "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            urls = (line.strip() for line in process.stdout or [] if "http://" in line)
            if not (url := next(urls, None)):
                raise OSError("The server failed to start. Run `heldout serve` to see the error.")
            yield url
        finally:
            process.terminate()


async def _run_checks(course: Course, server_url: str) -> int:
    """Return the number of failed checks."""
    site = SiteRenderer(course)
    results = [await _run_check("the front page and its scripts", _check_assets(server_url))]
    for page in course.list_pages():
        check = _check_page(page, server_url, site.get_url(page))
        results.append(await _run_check(page.path, check))
    return results.count(False)


async def _run_check(name: str, check: Awaitable[list[str]]) -> bool:
    """Print the errors that ``check`` returns, and return whether there were none."""
    start_time = time.monotonic()
    try:
        errors = await asyncio.wait_for(check, PAGE_TIMEOUT_SECONDS)
    except TimeoutError:
        errors = [f"Timed out after {PAGE_TIMEOUT_SECONDS} seconds."]
    except (OSError, HTTPClientError) as error:
        errors = [str(error)]
    status = f"{'FAILED' if errors else 'ok':8}{name} ({time.monotonic() - start_time:.1f} s)"
    print(status, *errors, sep="\n        ", flush=True)
    return not errors


async def _check_assets(server_url: str) -> list[str]:
    return [
        f"{server_url}{path} is missing. Reinstall Heldout with pip."
        for path in REQUIRED_PATHS
        if (await AsyncHTTPClient().fetch(server_url + path, raise_error=False)).code != 200
    ]


async def _check_page(page: Page, server_url: str, page_url: str) -> list[str]:
    if page.load_error:
        return [page.load_error]
    client = AsyncHTTPClient()
    response = await client.fetch(server_url + page_url, request_timeout=PAGE_TIMEOUT_SECONDS)
    markup = response.body.decode()
    errors = ["It contains invalid or unsupported LaTeX."] if MATH_ERROR_TAG in markup else []
    if kernel_id := re.search(r'"kernelId": "([\w-]+)"', markup):
        errors += await _check_session(page, server_url.replace("http", "ws", 1), kernel_id[1])
    return errors


async def _check_session(page: Page, websocket_url: str, kernel_id: str) -> list[str]:
    """Return the errors from executing the page's cells and from rendering its widgets."""
    errors, widgets = [], []
    session_url = f"{websocket_url}session/{kernel_id}"
    session = await websocket_connect(session_url, max_message_size=2**30)
    try:
        while "cell" in (message := await _read_message(session)):
            if message["fault"]:
                errors.append(message["fault"])
            model_ids = re.findall(r'data-model="(\w+)"', message["html"])
            widgets += [(message["cell"], model_id) for model_id in model_ids]
        if "ended" in message:
            return [*errors, "The kernel died while executing the notebook."]
        kernel_url = f"{websocket_url}api/kernels/{kernel_id}/channels"
        with closing(await websocket_connect(kernel_url)) as kernel:
            await _send_request(kernel, "kernel_info_request", {})
            for index, model_id in widgets:
                content = {"comm_id": model_id, "data": _RENDER_REQUEST}
                for error in await _send_request(kernel, "comm_msg", content):
                    errors.append(f"{page.format_location(index)}: {error}")
    finally:
        session.close(1000)  # a clean close shuts down the kernel
    return errors


async def _read_message(connection: WebSocketClientConnection) -> dict[str, Any]:
    message = await connection.read_message()
    if message is None:
        raise OSError("The server closed the connection.")
    if isinstance(message, bytes):
        return deserialize_binary_message(message)
    return json.loads(message)


async def _send_request(
    kernel: WebSocketClientConnection, message_type: str, content: dict[str, Any]
) -> list[str]:
    """Send a shell request, wait until the kernel is idle, and return the widgets' errors."""
    request, errors = Session().msg(message_type, content), []
    await kernel.write_message(json.dumps({**request, "channel": "shell"}, default=str))
    while True:
        reply = await _read_message(kernel)
        if reply["parent_header"].get("msg_id") == request["msg_id"]:
            if error := reply["content"].get("data", {}).get("content", {}).get("error"):
                errors.append(error)
            if reply["content"].get("execution_state") == "idle":
                return errors
