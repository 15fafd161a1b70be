"""``heldout serve``: pages, kernel lifetime, access control and error handling."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch
from tests.course.builders import (
    make_code_cell,
    make_markdown_cell,
    write_notebook,
    write_sample_course,
)

pytestmark = pytest.mark.browser

DASHBOARD = "notebooks/dashboards/cut.ipynb"


@pytest.fixture
def idle_server(small_server):
    """The shared server, once the previous test's kernels have exited."""
    small_server.wait_for_kernels(0)
    return small_server


def test_navigation_from_the_landing_page_to_a_lecture_and_the_glossary(page, idle_server):
    frames = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.goto(idle_server.url)
    assert idle_server.find_kernels() == []
    page.get_by_role("link", name="Start the course").click()
    gestures.assert_kernel_responds(page)
    expect(page.locator("pre")).to_have_text("42")
    expect(page.locator("math")).to_be_visible()
    assert frames and "hidden_answer" not in page.content() + str(frames)
    assert len(idle_server.find_kernels()) == 1
    page.get_by_role("link", name="recall").click()
    expect(page.get_by_role("heading", name="Recall rate")).to_be_in_viewport()
    idle_server.wait_for_kernels(0)
    page.go_back()
    gestures.assert_kernel_responds(page)


def test_closing_a_directly_opened_page_shuts_down_its_kernel(page, idle_server):
    page.goto(f"{idle_server.url}voila/render/{DASHBOARD}?template=nope&theme=nope")
    gestures.wait_for_widget(page)
    page.close()
    idle_server.wait_for_kernels(0)


def test_widgets_follow_the_color_scheme(page, idle_server):
    page.emulate_media(color_scheme="dark")
    page.goto(idle_server.get_page_url(DASHBOARD))
    expect(gestures.wait_for_widget(page)).to_have_css("background-color", "rgb(23, 27, 36)")
    page.get_by_role("button", name="light and dark").click()
    expect(gestures.wait_for_widget(page)).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize(
    "path",
    [
        "exam.ipynb",
        "marks/all.ipynb",
        "notebooks/_draft.ipynb",
        "notebooks/marks.csv",
        "notebooks/photo.png",
        "voila/files/notebooks/photo.png",
        "voila/render/exam.ipynb",
        "voila/api/contents/",
        "voila/tree",
    ],
)
def test_other_files_are_not_served(idle_server, path):
    status, page = launch.fetch_url(idle_server.url + path)
    assert status == 404 and "There is no such page" in page


def test_server_listens_on_loopback_and_checks_the_host_header(idle_server):
    connections = psutil.Process(idle_server.process.pid).net_connections()
    listening = [item for item in connections if item.status == psutil.CONN_LISTEN]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    assert launch.fetch_url(idle_server.url, Host="localhost")[0] == 200
    for path in ["", DASHBOARD]:
        assert launch.fetch_url(idle_server.url + path, Host="other.invalid")[0] == 403
    assert idle_server.find_kernels() == []


def test_a_cell_error_names_notebook_and_cell_and_later_cells_run(page, idle_server):
    write_notebook(
        idle_server.root / "notebooks/new.ipynb",
        make_markdown_cell("# New"),
        make_code_cell("{}['k']"),
        make_code_cell("'after'"),
    )
    page.goto(idle_server.get_page_url("notebooks/new.ipynb"))
    page.wait_for_selector(launch.READY_SELECTOR)
    expect(page.get_by_role("alert")).to_have_text("notebooks/new.ipynb, cell 2: KeyError: 'k'")
    expect(page.get_by_text("'after'")).to_be_visible()
    assert "Traceback" in idle_server.read_log()


def test_large_upload_reaches_the_kernel(page, idle_server, tmp_path):
    source = """import ipywidgets as w
upload, size = w.FileUpload(), w.Label()
upload.observe(lambda _: setattr(size, "value", f"{len(upload.value[0].content)} bytes"), "value")
w.VBox([upload, size])"""
    write_notebook(idle_server.root / "notebooks/upload.ipynb", make_code_cell(source))
    (tmp_path / "big").write_bytes(bytes(20_000_000))
    page.goto(idle_server.get_page_url("notebooks/upload.ipynb"))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click()
    chooser.value.set_files(tmp_path / "big")
    page.get_by_text("20000000 bytes").wait_for()


def test_killed_kernel_is_reported_and_reload_recovers(page, idle_server):
    page.goto(idle_server.get_page_url(DASHBOARD))
    gestures.wait_for_widget(page)
    idle_server.find_kernels()[0].kill()
    page.locator(".ho-alert", has_text="Python has stopped").wait_for()
    page.locator(".banner", has_text="Python has stopped").get_by_role("button").click()
    page.locator(".ho-alert").wait_for(state="detached")
    gestures.assert_kernel_responds(page)


class TcpProxy:
    """A loopback proxy to a server's port that can simulate a network outage."""

    def __init__(self, url):
        self.target, self.is_online, self.sockets = ("127.0.0.1", urlsplit(url).port), True, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self.accept_connections, daemon=True).start()

    def accept_connections(self):
        with contextlib.suppress(OSError):
            while client := self.listener.accept()[0]:
                if not self.is_online:
                    client.close()
                    continue
                upstream = socket.create_connection(self.target)
                self.sockets += [client, upstream]
                for pair in [(client, upstream), (upstream, client)]:
                    threading.Thread(target=self.forward_data, args=pair, daemon=True).start()

    def forward_data(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def drop_connections(self):
        self.is_online = False
        for connection in self.sockets:
            with contextlib.suppress(OSError), connection:
                connection.shutdown(socket.SHUT_RDWR)


def test_dropped_connection_is_reported_and_reconnects(page, idle_server):
    proxy = TcpProxy(idle_server.url)
    with proxy.listener:
        page.goto(proxy.url + DASHBOARD)
        gestures.assert_kernel_responds(page)
        kernels = idle_server.find_kernels()
        proxy.drop_connections()
        for alert in [".banner", ".ho-alert"]:
            page.locator(alert, has_text="connection").wait_for()
        proxy.is_online = True
        for alert in [".banner", ".ho-alert"]:
            page.locator(alert).wait_for(state="detached")
        gestures.assert_kernel_responds(page)
        assert idle_server.find_kernels() == kernels
        page.close()
        idle_server.wait_for_kernels(0)
        proxy.drop_connections()


def test_used_port_is_skipped_and_kernels_exit_with_a_killed_server(page, idle_server, tmp_path):
    used_port = urlsplit(idle_server.url).port
    with launch.serve_course(write_sample_course(tmp_path), port=used_port) as second_server:
        assert f"Port {used_port} is not free" in second_server.read_log()
        page.goto(second_server.get_page_url(DASHBOARD))
        gestures.wait_for_widget(page)
        [kernel] = second_server.find_kernels()
        second_server.process.kill()
        launch.wait_until(lambda: launch.has_exited(kernel))
