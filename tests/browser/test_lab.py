"""``heldout lab``: the three main widgets in JupyterLab, on real data with a pipeline."""

import os
import sys
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch
from tests.course.builders import make_code_cell, write_notebook, write_sample_course

pytestmark = pytest.mark.browser

SETUP_CELL = """import heldout as ho
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
model = make_pipeline(StandardScaler(), LogisticRegression())"""
WIDGET_CELLS = [
    """from ipywidgets import Output
fitted, out = model.fit(X[::2], y[::2]), Output()
w = ho.ThresholdExplorer.from_estimator(fitted, X[1::2], y[1::2], pos_label=0)
w.observe(lambda c: c.new or out.capture()(print)("Down from", c.old), "threshold")
display(w, out)""",
    "ho.SplitVisualiser.from_data(X, y, estimator=model)",
    "ho.BiasVarianceCurve.from_estimator(model, X, y, param_name='logisticregression__alpha', "
    "param_range=[1000, 10, 1])",
]
COUNT_STATUSES_SCRIPT = """() => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  window.statuses = { changed: 0, idle: 0 };
  kernel.statusChanged.connect(() => statuses.changed++);
  kernel.iopubMessage.connect((_, m) => (statuses.idle += m.content.execution_state === "idle"));
}"""


def execute_lab_command(page, name):
    page.evaluate(
        "name => jupyterapp.restored.then(() => void jupyterapp.commands.execute(name))", name
    )


def test_jupyterlab_runs_widgets_and_serves_the_copied_deck(page, tmp_path):
    directory = write_sample_course(tmp_path / "mine")
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    write_notebook(
        directory / "mine.ipynb",
        *map(make_code_cell, [SETUP_CELL, *WIDGET_CELLS]),
        kernelspec=kernelspec,
    )
    directory_variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(tmp_path / name) for name in directory_variables}
    (tmp_path / directory_variables[0]).mkdir()
    (tmp_path / directory_variables[0] / "jupyter_server_config.py").write_text(
        "c.ServerApp.allow_root = True\nc.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
        "c.LabApp.extension_manager = 'readonly'\nc.LabApp.expose_app_in_browser = True"
    )
    command = [sys.executable, "-m", "heldout", "lab", directory, "--no-browser"]
    with launch.run_server([*command, "--port", str(launch.find_free_port())], env=env) as lab:
        assert (directory / "notebooks/dashboards/threshold.ipynb").exists()
        page.set_viewport_size({"width": 1400, "height": 3200})
        page.goto(lab.login_url.replace("?", "/tree/mine.ipynb?"))
        page.get_by_text("| Idle").wait_for()
        execute_lab_command(page, "notebook:run-all-cells")
        page.locator(launch.RENDERED_SELECTOR).nth(2).wait_for()
        for widget in page.locator(".ho").all():
            gestures.move_by_keyboard(widget)
        assert page.locator(".ho-alert").count() == 0

        # A fast update does not change the kernel status, and an observer can print to an Output.
        threshold = page.locator(".ho").first.get_by_role("slider", name="Threshold", exact=True)
        expect(page.locator(launch.RENDERED_SELECTOR)).to_have_count(3, timeout=60_000)
        page.get_by_text("| Idle").wait_for()
        page.evaluate(COUNT_STATUSES_SCRIPT)
        threshold.press("End")
        page.wait_for_function("statuses.idle")
        assert page.evaluate("statuses.changed") == 0
        threshold.press("Home")
        expect(page.locator(".widget-output")).to_contain_text("Down from 1")

        # Save while a widget has focus; without a kernel, the notebook then shows static images.
        images = page.locator(".jp-RenderedImage img:visible")
        expect(images).to_have_count(0)
        with page.expect_response(lambda r: r.request.method == "PUT" and "mine.ipynb" in r.url):
            page.keyboard.press("ControlOrMeta+s")
        execute_lab_command(page, "kernelmenu:shutdown")
        expect(page.locator(".ho-alert")).to_have_count(3, timeout=60_000)
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(images).to_have_count(3, timeout=90_000)

        page.goto(urljoin(lab.url, "/heldout/slides/01-first.ipynb#/2"))
        gestures.assert_kernel_responds(page)
