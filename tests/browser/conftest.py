"""Fixtures for tests in a real Chromium."""

import os

import pytest
from tests.browser import launch
from tests.course.builders import write_sample_course


@pytest.fixture(scope="module")
def browser():
    """Chromium. Module scope keeps Playwright's event loop from outliving the browser tests."""
    if launch.find_chromium() is None:
        fail_or_skip = pytest.fail if os.environ.get("CI") else pytest.skip
        fail_or_skip("Browser tests need Chromium or Chrome on PATH.")
    with launch.launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A 1280×720 tab. The test fails on any external request or uncaught error."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(90_000)
    errors = launch.collect_errors(context)
    page = context.new_page()
    yield page
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def server():
    """``heldout serve`` on the built-in course, as a `launch.Server`."""
    with launch.serve_course() as server:
        yield server


@pytest.fixture(scope="session")
def small_server(tmp_path_factory):
    """``heldout serve`` on the sample course, whose directory is ``small_server.root``."""
    root = write_sample_course(tmp_path_factory.mktemp("course"))
    with launch.serve_course(root) as server:
        server.root = root
        yield server
