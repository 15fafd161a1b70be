"""One kernel per open page: start it, execute the page, and shut it down when the client leaves."""

import asyncio
import logging
import posixpath
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nbconvert.filters import strip_ansi
from tornado.ioloop import PeriodicCallback

from ..course.executor import connect_executor
from ..course.loading import Cell, Page
from ..course.outputs import get_cell_error, render_outputs
from .compat.jupyter import patch_shell_channel

#: A message to live.js: ``{cell, html, fault}`` per cell, then ``{done}``, then ``{ended}``.
type Message = dict[str, Any]

#: The time after which a disconnected client's kernel is shut down.
RECONNECT_TIMEOUT_SECONDS = 60
CULL_INTERVAL_MS = 1000
KERNEL_STOPPED_MESSAGE = "Python has stopped, so the widgets on this page no longer answer."
IDLE_TIMEOUT_MESSAGE = "Python was stopped because this page was not used for a while."


class KernelLimitError(Exception):
    """The server already runs its maximum number of kernels."""


@dataclass
class Session:
    """An open page and its kernel."""

    page: Page
    kernel_manager: Any
    #: Every message sent so far, replayed when the client connects.
    history: list[Message] = field(default_factory=list)
    #: Writes to the client's WebSocket. None while the client is disconnected.
    send_to_client: Callable[[Message], None] | None = None
    execution_task: asyncio.Task[None] | None = None
    last_connected_time: float = field(default_factory=time.monotonic)

    def send_message(self, **message: Any) -> None:
        """Record ``message``, and send it if the client is connected."""
        self.history.append(message)
        if self.send_to_client:
            self.send_to_client(message)


class SessionManager:
    """The sessions of one server, by kernel id. An ``idle_timeout_seconds`` of 0 disables it."""

    def __init__(
        self,
        multi_kernel_manager: Any,
        log: logging.Logger,
        max_kernels: int,
        idle_timeout_seconds: float = 0,
    ) -> None:
        self.sessions: dict[str, Session] = {}
        self._kernels = multi_kernel_manager
        self._log = log
        self._max_kernels = max_kernels
        self._idle_timeout_seconds = idle_timeout_seconds
        self._starting_count = 0
        self._culler = PeriodicCallback(self.cull_sessions, CULL_INTERVAL_MS)

    async def create_session(self, page: Page, environment: dict[str, str]) -> str:
        """Start a kernel in the notebook's directory, and return the kernel id."""
        if len(self.sessions) + self._starting_count >= self._max_kernels:
            raise KernelLimitError
        self._starting_count += 1
        try:
            directory = posixpath.dirname(page.path)
            kernel_id = await self._kernels.start_kernel(path=directory, env=environment)
        finally:
            self._starting_count -= 1
        kernel_manager = self._kernels.get_kernel(kernel_id)
        kernel_manager.stop_restarter()  # a restarted kernel would not have the page's widgets
        patch_shell_channel(kernel_manager)
        self.sessions[kernel_id] = Session(page, kernel_manager)
        if not self._culler.is_running():
            self._culler.start()
        return kernel_id

    def attach_client(self, session: Session, send_to_client: Callable[[Message], None]) -> None:
        """Replay the history to a client, and start executing the page on the first connection."""
        session.send_to_client = send_to_client
        for message in session.history:
            send_to_client(message)
        if session.execution_task is None:
            session.execution_task = asyncio.create_task(self._execute_page(session))

    async def close_session(self, kernel_id: str, reason: str = KERNEL_STOPPED_MESSAGE) -> None:
        """Send ``reason`` to the client and shut down the kernel, unless already closed."""
        if session := self.sessions.pop(kernel_id, None):
            session.send_message(ended=reason)
            if session.execution_task:
                session.execution_task.cancel()
            if kernel_id in self._kernels:
                await self._kernels.shutdown_kernel(kernel_id)

    async def cull_sessions(self) -> None:
        """Close each session that is disconnected or idle for too long, or whose kernel died."""
        shutdowns = []
        for kernel_id, session in list(self.sessions.items()):
            if session.send_to_client:
                session.last_connected_time = time.monotonic()
            disconnected_seconds = time.monotonic() - session.last_connected_time
            idle_seconds = time.time() - session.kernel_manager.last_activity.timestamp()
            is_executed = session.execution_task is not None and session.execution_task.done()
            is_abandoned = disconnected_seconds > RECONNECT_TIMEOUT_SECONDS
            if is_abandoned or not await session.kernel_manager.is_alive():
                shutdowns.append(self.close_session(kernel_id))
            elif is_executed and 0 < self._idle_timeout_seconds < idle_seconds:
                shutdowns.append(self.close_session(kernel_id, IDLE_TIMEOUT_MESSAGE))
        await asyncio.gather(*shutdowns)

    async def _execute_page(self, session: Session) -> None:
        page, kernel_id = session.page, session.kernel_manager.kernel_id
        try:
            async with connect_executor(page, session.kernel_manager) as executor:
                async for index, cell in executor.execute_cells():
                    if cell_error := get_cell_error(page, index, cell):
                        self._log.error("%s\n%s", cell_error, _format_traceback(cell))
                    markup = render_outputs(page, index, cell)
                    session.send_message(cell=index, html=markup, fault=cell_error)
            session.send_message(done=True)
        except Exception as error:  # for example, the kernel died
            if kernel_id in self.sessions:
                self._log.error("%s: %r", page.path, error)
                session.execution_task = None  # close_session must not cancel the current task
                await self.close_session(kernel_id)


def _format_traceback(cell: Cell) -> str:
    lines = [line for output in cell.outputs for line in output.get("traceback", [])]
    return strip_ansi("\n".join(lines))
