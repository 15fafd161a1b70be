"""``heldout serve --share``, bound to loopback."""

import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch
from tests.course.builders import write_sample_course

pytestmark = pytest.mark.browser

DASHBOARD = "notebooks/dashboards/cut.ipynb"


def serve_shared(directory, *arguments, port=None):
    env = {**os.environ, "JUPYTER_RUNTIME_DIR": str(directory / "runtime")}
    share_arguments = ["--share", "--host", "127.0.0.1", "--prefix", "/ml/week-1"]
    return launch.serve_course(
        write_sample_course(directory), *share_arguments, *arguments, port=port, env=env
    )


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with serve_shared(tmp_path_factory.mktemp("course"), "--max-kernels", 1) as server:
        yield server


def test_every_page_requires_the_token(shared_server):
    assert "/ml/week-1/?token=" in shared_server.login_url
    for path in ["", "?token=wrong", DASHBOARD, "slides/01-first.ipynb?receiver", "session/a"]:
        status, page = launch.fetch_url(shared_server.url + path)
        assert status == 403 and "needs its link" in page
    assert shared_server.find_kernels() == []


def test_speaker_notes_are_not_shared(shared_server):
    _, deck = launch.fetch_url(
        shared_server.login_url.replace("?", "slides/01-first.ipynb?receiver&")
    )
    assert "On a projector." in deck and "Welcome the room." not in deck


def test_request_over_the_kernel_limit_gets_503_until_a_kernel_exits(page, shared_server):
    page.goto(shared_server.login_url)
    page.get_by_role("link", name="Cut").click()
    gestures.assert_kernel_responds(page)
    second_page = page.context.new_page()
    assert second_page.goto(shared_server.get_page_url(DASHBOARD)).status == 503
    expect(second_page.get_by_role("heading", name="The room is full")).to_be_visible()
    page.close()
    shared_server.wait_for_kernels(0)
    second_page.reload()
    gestures.assert_kernel_responds(second_page)


def test_restart_keeps_the_token_and_idle_kernel_is_shut_down(page, tmp_path):
    with serve_shared(tmp_path) as first_server:
        page.goto(first_server.login_url)
        page.goto(first_server.get_page_url(DASHBOARD))
        gestures.wait_for_widget(page)
    page.locator(".banner", has_text="connection to the server is lost").wait_for()
    with serve_shared(
        tmp_path, "--idle-minutes", 0.15, port=urlsplit(first_server.url).port
    ) as second_server:
        assert second_server.login_url == first_server.login_url
        page.locator(".banner", has_text="Python has stopped").wait_for()
        page.reload()
        gestures.assert_kernel_responds(page)
        page.locator(".banner", has_text="not used for a while").wait_for()
        second_server.wait_for_kernels(0)
