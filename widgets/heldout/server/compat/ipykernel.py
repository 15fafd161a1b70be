"""Workarounds for starting ipykernel in a process that has already imported ipywidgets."""

import os

lazy import ipywidgets
lazy from ipykernel.kernelapp import IPKernelApp


def initialize_forked_kernel(arguments: list[str]) -> IPKernelApp:
    """Return a kernel application, initialized with the command-line ``arguments``."""
    app = IPKernelApp.instance()
    # With parent_handle set, the kernel exits when the forkserver dies. ipykernel reads the default
    # from JPY_PARENT_PID on import, which happened before the fork.
    app.parent_handle = os.getppid()
    app.initialize(arguments)
    # ipywidgets registers its comm targets on import, and only if a kernel is already running.
    ipywidgets.register_comm_target()
    return app
