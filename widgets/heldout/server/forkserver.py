"""Fork kernels from one process that has already imported the scientific libraries.

Forked kernels start quickly and share those libraries' memory. Forking is safe only on Linux, so
other platforms launch each kernel as a subprocess.
"""

import asyncio
import logging
import multiprocessing
import os
import sys
from multiprocessing import forkserver
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from traitlets import default

from .compat.jupyter import PopenAdapter, ProvisionerKernelManager, patch_shell_channel
from .forked_kernel import run_kernel

IS_FORK_SAFE = sys.platform == "linux"


class NativeKernelSpecManager(KernelSpecManager):
    """Ignores installed kernel specs, so kernels use ``sys.executable``, which has Heldout."""

    @default("kernel_dirs")
    def _get_default_kernel_dirs(self) -> list[str]:
        return []


class ForkingProvisioner(LocalProvisioner):
    """Forks the kernel from the forkserver instead of running the kernel spec's command."""

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        connection_file = cmd[cmd.index("-f") + 1]
        process = multiprocessing.get_context("forkserver").Process(
            target=run_kernel, args=(connection_file, kwargs["cwd"], kwargs["env"])
        )
        await asyncio.to_thread(process.start)
        self.process = PopenAdapter(process)  # type: ignore[assignment]
        self.pid = self.pgid = process.pid
        return self.connection_info


class ForkingKernelManager(ProvisionerKernelManager):
    provisioner_class = ForkingProvisioner


def start_forkserver() -> None:
    """Start the forkserver unless it is running. It imports the libraries in the background."""
    multiprocessing.set_forkserver_preload([f"{__package__}.preload"])
    os.environ["PYTHONSAFEPATH"] = "1"  # exclude the working directory from its sys.path
    forkserver.ensure_running()
    del os.environ["PYTHONSAFEPATH"]


def create_kernel_manager() -> AsyncKernelManager:
    """Return a manager for one kernel that runs without a server, as in an export."""
    if IS_FORK_SAFE:
        start_forkserver()
    manager_class = ForkingKernelManager if IS_FORK_SAFE else AsyncKernelManager
    kernel_manager = manager_class(
        kernel_spec_manager=NativeKernelSpecManager(), log=logging.getLogger(__name__)
    )
    patch_shell_channel(kernel_manager)
    return kernel_manager
