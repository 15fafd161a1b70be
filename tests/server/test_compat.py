"""Each patch in `heldout.server.compat` works, and upstream still behaves as the patch assumes.

If a ``test_upstream_*`` test fails after an upgrade, update or delete the corresponding patch.
"""

import asyncio
import inspect
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import zmq.asyncio
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from jupyter_client.session import Session
from jupyter_server.services.kernels import websocket
from jupyter_server.services.kernels.connection import channels
from tornado import ioloop, web
from voila.app import Voila
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado import kernel_websocket_handler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from heldout.server import forkserver
from heldout.server.compat import jupyter, voila
from heldout.server.handlers import BUILTIN_COURSE_EXTENSIONS

LEGACY_EXECUTE_INPUT = json.dumps(Session().msg("execute_input"), default=str)


async def is_reply_received(channel_class, timeout):
    """Return whether a pending receive completes if a send follows the reply's arrival."""
    with (
        zmq.asyncio.Context() as context,
        context.socket(zmq.PAIR) as client_socket,
        zmq.Context.shadow(context).socket(zmq.PAIR) as kernel_socket,
    ):
        client_socket.bind("inproc://shell")
        kernel_socket.connect("inproc://shell")
        session = Session()
        channel = channel_class(client_socket, session)
        reply = asyncio.create_task(channel.get_msg())
        await asyncio.sleep(0.05)
        session.send(kernel_socket, "execute_reply")
        # Block the event loop, so that the send is the first operation after the reply arrives.
        time.sleep(0.05)
        channel.send(session.msg("comm_msg"))
        done, _ = await asyncio.wait([reply], timeout=timeout)
        reply.cancel()
        return bool(done)


def test_upstream_shell_channel_misses_a_reply_that_precedes_a_send():
    assert not asyncio.run(is_reply_received(AsyncZMQSocketChannel, timeout=0.2))


def test_patched_shell_channel_receives_a_reply_that_precedes_a_send():
    kernel_manager = AsyncKernelManager()
    jupyter.patch_shell_channel(kernel_manager)
    assert asyncio.run(is_reply_received(kernel_manager.client().shell_channel_class, timeout=5))


def test_upstream_provisioner_uses_only_the_adapted_popen_attributes():
    required_attributes = set(
        re.findall(r"self\.process\.(\w+)", inspect.getsource(LocalProvisioner))
    )
    missing = required_attributes - set(dir(jupyter.PopenAdapter(MagicMock())))
    assert missing == {"win32_interrupt_event"}  # kernels are not forked on Windows


@pytest.mark.slow
@pytest.mark.skipif(not forkserver.IS_FORK_SAFE, reason="Kernels are forked only on Linux.")
def test_forked_kernel_has_comm_targets_and_watches_its_parent(tmp_path):
    source = """import comm, multiprocessing, os
from ipykernel.kernelapp import IPKernelApp
assert multiprocessing.parent_process(), "the provisioner hook was not called"
assert "jupyter.widget.control" in comm.get_comm_manager().targets
assert IPKernelApp.instance().poller.parent_pid == os.getppid()"""

    async def execute_source():
        kernel_manager = forkserver.create_kernel_manager()
        await kernel_manager.start_kernel(cwd=tmp_path, env=dict(os.environ))
        client = kernel_manager.client()
        try:
            client.start_channels()
            await client.wait_for_ready(timeout=120)
            return await client.execute(source, reply=True, timeout=120)
        finally:
            client.stop_channels()
            await kernel_manager.shutdown_kernel(now=True)

    content = asyncio.run(execute_source())["content"]
    assert content["status"] == "ok", content


@pytest.mark.slow
def test_upstream_configures_comm_targets_and_parent_handle_on_import():
    source = """import os, comm, ipywidgets
from ipykernel.kernelapp import IPKernelApp
os.environ["JPY_PARENT_PID"] = "2"
print(IPKernelApp().parent_handle, list(comm.get_comm_manager().targets))"""
    environment = {**os.environ, "JPY_PARENT_PID": ""}
    output = subprocess.check_output([sys.executable, "-c", source], env=environment, text=True)
    assert output.strip() == "0 []"


def test_upstream_kernel_websocket_leaves_nagle_enabled():
    for module in [websocket, channels, kernel_websocket_handler]:
        assert "nodelay" not in inspect.getsource(module).lower()


def test_kernel_websocket_connection_enables_tcp_nodelay(monkeypatch):
    connection_class = channels.ZMQChannelsWebsocketConnection
    monkeypatch.setattr(connection_class, "connect", lambda self: "connected")
    settings = {"kernel_websocket_connection_class": connection_class}
    jupyter.enable_tcp_nodelay(settings)
    handler = create_handler(websocket.KernelWebsocketHandler)
    handler.application = MagicMock(settings=settings)
    handler.set_nodelay = MagicMock()
    connection = handler.kernel_websocket_connection_class(websocket_handler=handler)
    assert connection.connect() == "connected"
    handler.set_nodelay.assert_called_once_with(True)


def create_handler(handler_class, subprotocol=None):
    """Return a WebSocket handler that has negotiated ``subprotocol``, without a request."""
    handler = handler_class.__new__(handler_class)
    handler.ws_connection = MagicMock(selected_subprotocol=subprotocol, is_closing=lambda: False)
    return handler


@pytest.fixture
def parse_v1_header(monkeypatch):
    """Mock Voilà's v1 parser, which would exhaust memory on a legacy binary message."""
    parser = MagicMock(return_value={"msg_type": "execute_input"})
    monkeypatch.setattr(kernel_websocket_handler, "read_header_from_binary_message", parser)
    return parser


def get_forwarded_messages(handler, messages):
    for message in messages:
        handler.write_message(message)
    return [call.args[0] for call in handler.ws_connection.write_message.call_args_list]


def test_upstream_voila_treats_legacy_messages_as_v1(parse_v1_header):
    handler = create_handler(VoilaKernelWebsocketHandler)
    messages = [LEGACY_EXECUTE_INPUT, b"legacy"]
    assert get_forwarded_messages(handler, messages) == [LEGACY_EXECUTE_INPUT]
    parse_v1_header.assert_called_once_with(b"legacy")


def test_execute_input_is_dropped_in_both_protocols(parse_v1_header):
    status = json.dumps({"msg_type": "status"})
    legacy_handler = create_handler(voila.KernelWebSocketHandler)
    messages = [LEGACY_EXECUTE_INPUT, status, b"legacy"]
    assert get_forwarded_messages(legacy_handler, messages) == [status, b"legacy"]
    parse_v1_header.assert_not_called()
    v1_handler = create_handler(voila.KernelWebSocketHandler, "v1.kernel.websocket.jupyter.org")
    assert get_forwarded_messages(v1_handler, [b"v1"]) == []


@pytest.fixture
def application(tmp_path, monkeypatch):
    """A `VoilaApplication` that is initialized but not listening."""
    application = voila.VoilaApplication(root_dir=str(tmp_path), config_file_paths=[])
    monkeypatch.setattr("signal.signal", MagicMock())  # keep the default SIGTERM handler
    application.initialize([])
    application.connection_dir = str(tmp_path)
    application.app = web.Application(**application.init_settings())
    return application


def test_only_kernel_and_script_routes_are_kept(application):
    assert {
        re.sub(r"\(.*?\)", "*", pattern): handler.__name__
        for pattern, handler, *_ in application.init_handlers()
    } == {
        "/api/kernels/*": "KernelHandler",
        "/api/kernels/*/channels": "KernelWebSocketHandler",
        "/voila/api/shutdown/.*": "ShutdownHandler",
        "/voila/labextensions/*": "FileFindHandler",
        "/voila/static/*": "MultiStaticFileHandler",
    }


def test_upstream_shutdown_route_requires_an_xsrf_token(application):
    upstream_routes = Voila.init_handlers(application)
    assert ("/voila/api/shutdown/(.*)", VoilaShutdownKernelHandler) in upstream_routes
    assert VoilaShutdownKernelHandler.check_xsrf_cookie.__module__.startswith("jupyter_server.")
    pattern = "@voila-dashboards/widgets-manager8/static/*.js"
    scripts = (file for path in application.labextensions_path for file in Path(path).glob(pattern))
    assert any(b"voila/api/shutdown" in file.read_bytes() for file in scripts)


def test_upstream_calls_launch_browser_after_binding_the_port(application, monkeypatch):
    calls = MagicMock()
    application.app, application.on_listening = calls.app, calls.on_listening
    application.stop = MagicMock()
    monkeypatch.setattr(ioloop.IOLoop, "current", MagicMock())
    application.listen()
    assert [name for name, *_ in calls.mock_calls] == ["app.listen", "on_listening"]


def test_upstream_page_config_has_the_keys_that_the_template_reads():
    config = voila.get_frontend_config("/ml/", BUILTIN_COURSE_EXTENSIONS)
    assert config["fullStaticUrl"] == "/ml/voila/static"
    assert config["fullLabextensionsUrl"] == "/ml/voila/labextensions"
    assert not config["fullMathjaxUrl"]
    extensions = config["federated_extensions"]
    assert {extension["name"] for extension in extensions} == set(BUILTIN_COURSE_EXTENSIONS)
    assert all(extension["load"].endswith(".js") for extension in extensions)
