"""The lifetime of sessions, with mock kernels."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import AsyncMock, MagicMock

from heldout.course.loading import Page
from heldout.server.sessions import IDLE_TIMEOUT_MESSAGE, KernelLimitError, Session, SessionManager


def create_manager(max_kernels=9, idle_timeout_seconds=0):
    kernels = MagicMock(shutdown_kernel=AsyncMock(), __contains__=lambda *_: True)
    return SessionManager(kernels, logging.getLogger(), max_kernels, idle_timeout_seconds), kernels


def create_idle_session(**fields):
    return Session(None, AsyncMock(last_activity=datetime(2000, 1, 1, tzinfo=UTC)), **fields)


def test_session_is_closed_after_the_reconnect_timeout():
    manager, kernels = create_manager()
    for kernel_id, send_to_client, elapsed_seconds in [
        ("connected", MagicMock(), 999),
        ("reconnecting", None, 5),
        ("abandoned", None, 999),
    ]:
        manager.sessions[kernel_id] = create_idle_session(send_to_client=send_to_client)
        manager.sessions[kernel_id].last_connected_time -= elapsed_seconds
    asyncio.run(manager.cull_sessions())
    assert list(manager.sessions) == ["connected", "reconnecting"]
    kernels.shutdown_kernel.assert_awaited_once_with("abandoned")


def test_idle_timeout_applies_only_after_execution_finishes():
    manager, _ = create_manager(idle_timeout_seconds=60)
    executing = create_idle_session(execution_task=MagicMock(done=lambda: False))
    finished = create_idle_session(execution_task=MagicMock(done=lambda: True))
    manager.sessions = {"executing": executing, "finished": finished}
    asyncio.run(manager.cull_sessions())
    assert list(manager.sessions) == ["executing"]
    assert finished.history == [{"ended": IDLE_TIMEOUT_MESSAGE}]


def test_kernel_limit_counts_kernels_that_are_still_starting():
    manager, kernels = create_manager(max_kernels=1)
    kernels.start_kernel = lambda **_: asyncio.sleep(0, "first")

    async def request_two_sessions():
        requests = [manager.create_session(Page(Path(), "a.ipynb"), {}) for _ in range(2)]
        return await asyncio.gather(*requests, return_exceptions=True)

    first, second = asyncio.run(request_two_sessions())
    assert first == "first" and isinstance(second, KernelLimitError)
