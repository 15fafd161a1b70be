"""The entry point of a forked kernel. Separate from `forkserver` to keep its imports minimal."""

import multiprocessing
import os
import signal
import sys
import threading

lazy import numpy as np

from .compat.ipykernel import initialize_forked_kernel


def run_kernel(connection_file: str, working_directory: str, environment: dict[str, str]) -> None:
    """Reset the state inherited from the forkserver, then run an IPython kernel until it exits."""
    os.setsid()
    os.chdir(working_directory)
    sys.path.append("")  # as in JupyterLab, a notebook can import modules from its directory
    os.environ.update(environment)
    np.random.seed()  # noqa: NPY002 (all kernels inherit the same global random state)
    multiprocessing.set_start_method(None, force=True)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    arguments = ["-f", connection_file, "--HistoryManager.enabled=False", "--log-level=CRITICAL"]
    initialize_forked_kernel(arguments).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
