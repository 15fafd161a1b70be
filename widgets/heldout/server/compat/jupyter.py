"""Patches and private hooks of jupyter_client and Jupyter Server."""

import os
from multiprocessing.process import BaseProcess
from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.manager import KernelManager
from jupyter_client.provisioning.provisioner_base import KernelProvisionerBase
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from traitlets import Type


class ShellChannel(AsyncZMQSocketChannel):
    """A shell channel that does not miss a reply that arrives just before a send.

    While a cell executes, nbclient sends messages on behalf of ``Output`` widgets. ZeroMQ's file
    descriptor is edge-triggered and a send consumes the edge, so the pending receive never
    completes. Reading ``zmq.EVENTS`` makes pyzmq schedule it.
    """

    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        assert self.socket is not None
        self.socket.get(zmq.EVENTS)


class _KernelClient(AsyncKernelClient):
    shell_channel_class = Type(ShellChannel)


def patch_shell_channel(kernel_manager: KernelManager) -> None:
    """Make the clients that ``kernel_manager`` creates use `ShellChannel`."""
    kernel_manager.client_factory = _KernelClient


class ProvisionerKernelManager(ServerKernelManager):
    """A kernel manager that launches its kernel with ``provisioner_class``.

    The public way to select a provisioner is an entry point, which would register it with every
    Jupyter application in the environment.
    """

    provisioner_class: type[KernelProvisionerBase]

    async def _async_pre_start_kernel(self, **kwargs: Any) -> Any:
        self.provisioner = self.provisioner_class(
            kernel_id=kwargs.get("kernel_id"), kernel_spec=self.kernel_spec, parent=self
        )
        return await super()._async_pre_start_kernel(**kwargs)


class PopenAdapter:
    """Gives a `multiprocessing` process the `subprocess.Popen` API that `LocalProvisioner` uses."""

    stdin = stdout = stderr = None

    def __init__(self, process: BaseProcess) -> None:
        self._process, self.pid = process, process.pid
        self.kill, self.terminate = process.kill, process.terminate

    def poll(self) -> int | None:
        return self._process.exitcode

    wait = poll  # LocalProvisioner calls wait() only after the process has exited

    def send_signal(self, signal_number: int) -> None:
        if self.pid and self.poll() is None:
            os.kill(self.pid, signal_number)


def enable_tcp_nodelay(settings: dict[str, Any]) -> None:
    """Disable Nagle's algorithm on the kernel WebSockets of the application with ``settings``.

    Jupyter Server leaves it enabled, which delays small messages by 40 ms during a drag.
    """
    base_class: Any = settings["kernel_websocket_connection_class"]

    class NoDelayConnection(base_class):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = NoDelayConnection
