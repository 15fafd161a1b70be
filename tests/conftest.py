"""Pytest configuration: thread limits, parallel execution and the ``browser`` marker."""

import os
from pathlib import Path

import pytest

BROWSER_DIRECTORY = Path(__file__).parent / "browser"
MAX_PROCESSES = 4

# Tests run in parallel processes, so each uses one thread.
for name in ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"]:
    os.environ.setdefault(name, "1")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    """Run in parallel if neither a path nor ``-n`` is given."""
    is_whole_suite = config.args_source == pytest.Config.ArgsSource.TESTPATHS
    is_unset = getattr(config.option, "numprocesses", 0) is None
    is_worker = hasattr(config, "workerinput")
    if is_whole_suite and is_unset and not (config.option.usepdb or is_worker):
        config.option.numprocesses = min(os.process_cpu_count() or 1, MAX_PROCESSES)
        config.option.dist = "loadfile"
    return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give the ``browser`` marker to every test in ``tests/browser``."""
    for item in items:
        if item.path.is_relative_to(BROWSER_DIRECTORY):
            item.add_marker(pytest.mark.browser)
