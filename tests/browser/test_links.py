"""A threshold linked to an ipywidgets slider, which rounds each value and sends it back."""

import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch
from tests.course.builders import make_code_cell, write_notebook

CELL_SOURCE = """
import ipywidgets
import heldout as ho

explorer = ho.ThresholdExplorer(n_samples=90)
slider = ipywidgets.FloatSlider(min=0, max=1, step=0.01)
ipywidgets.link((explorer, "threshold"), (slider, "value"))
status = ipywidgets.Label()
solve = ipywidgets.Button(description="Solve three goals")

def update_status(change):
    on_step = abs(slider.value - round(slider.value, 2)) < 1e-9
    status.value = (
        f"goal={explorer.goal} reached={explorer.result.recall >= explorer.min_recall} "
        f"rounded={on_step} equal={slider.value == explorer.threshold}"
    )

def solve_goals(button):
    for min_recall in (0.3, 0.6, 0.9):
        explorer.min_recall = min_recall

slider.observe(update_status, "value")
solve.on_click(solve_goals)
display(slider, solve, status.add_class("status"), explorer)
"""
GOAL_REACHED_STATUS = "goal=recall reached=True rounded=True equal=False"


@pytest.fixture(scope="module")
def notebook_server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    write_notebook(directory / "notebooks" / "linked.ipynb", make_code_cell(CELL_SOURCE))
    with launch.serve_course(directory) as server:
        yield server


def test_a_slider_echo_keeps_the_goal_and_a_move_cancels_it(page, notebook_server):
    page.goto(notebook_server.get_page_url("notebooks/linked.ipynb"))
    gestures.wait_for_widget(page)
    status = page.locator(".status")
    page.locator("[data-name=goal] select").select_option(label="Recall at least…")
    expect(status).to_have_text(GOAL_REACHED_STATUS, timeout=30_000)

    page.locator(".noUi-handle").press("ArrowRight")
    expect(status).to_have_text("goal=manual reached=False rounded=True equal=True", timeout=30_000)

    # Python sets the next threshold before the echo of the previous one arrives.
    page.get_by_role("button", name="Solve three goals").click()
    expect(status).to_have_text(GOAL_REACHED_STATUS, timeout=30_000)
