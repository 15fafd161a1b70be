"""A real JupyterHub on loopback, configured as in docs/jupyterhub.md, with two users."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from tests.browser import gestures, launch
from tests.course.builders import write_sample_course

from heldout.course.loading import BUILTIN_COURSE_ROOT

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (os.environ.get("CI") or shutil.which("configurable-http-proxy")),
        reason="A hub needs its proxy: npm install, and node_modules/.bin on PATH",
    ),
]

LOOPBACK_CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{}/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{}"
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allowed_users = {{"ada", "ben"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{home}/{{username}}"
c.Spawner.http_timeout = 120
c.Spawner.env_keep = ["PATH", "PYTHONPATH"]
c.Spawner.environment = {{"JUPYTER_CONFIG_DIR": "{home}"}}
"""


@pytest.fixture
def hub(tmp_path):
    documented_config = re.search(
        r"```python\n(.*?)```", (BUILTIN_COURSE_ROOT / "docs/jupyterhub.md").read_text(), re.S
    )
    test_config = LOOPBACK_CONFIG.format(
        *(launch.find_free_port() for _ in range(3)), home=tmp_path
    )
    (tmp_path / "jupyterhub_config.py").write_text(documented_config[1] + test_config)
    (tmp_path / "jupyter_server_config.py").write_text("c.ServerApp.allow_root = True")
    env = {**os.environ, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    command = [sys.executable, "-m", "jupyterhub"]
    with launch.run_server(command, r"now running at (\S+)\s", cwd=tmp_path, env=env) as hub:
        yield hub
        print(hub.read_log())


def test_each_user_has_their_own_course_and_kernels(browser, hub, tmp_path):
    write_sample_course(tmp_path / "ada/heldout-course")
    with browser.new_context() as ada, browser.new_context() as ben:
        tabs, errors = {}, [launch.collect_errors(ada), launch.collect_errors(ben)]
        for name, context in [("ada", ada), ("ben", ben)]:
            context.set_default_timeout(150_000)
            tabs[name] = page = context.new_page()
            page.goto(hub.url)
            page.get_by_label("Username").fill(name)
            page.get_by_role("button", name="Sign in").click()
            page.get_by_role("link", name="Try a widget").wait_for()
            assert f"/user/{name}/heldout/" in page.url
            assert page.get_by_role("heading", name="First steps").count() == (name == "ada")
            assert "JupyterLab" in context.request.get(f"{hub.url}user/{name}/lab").text()

        tabs["ada"].get_by_role("link", name="Slides: First steps").click()
        tabs["ada"].wait_for_selector(launch.READY_SELECTOR)
        tabs["ada"].keyboard.press("PageDown")
        tabs["ben"].locator('a[href$="dashboards/threshold.ipynb"]').click()
        for page in tabs.values():
            gestures.assert_kernel_responds(page)
        kernels = [
            kernel for kernel in hub.find_kernels() if "ipykernel_launcher" in kernel.cmdline()
        ]
        usernames = {Path(kernel.cwd()).relative_to(tmp_path).parts[0] for kernel in kernels}
        assert usernames == {"ada", "ben"}

        tabs["ben"].goto(f"{hub.url}user/ada/heldout/")
        assert "First steps" not in tabs["ben"].content()
        tabs["ada"].close()
        launch.wait_until(lambda: all(map(launch.has_exited, kernels)), timeout=30)
    assert errors == [[], []]
