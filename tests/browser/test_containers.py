"""Widgets inside ipywidgets containers, under ``heldout serve``."""

import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch
from tests.course.builders import make_code_cell, write_notebook

CELL_TEMPLATE = """
import ipywidgets
import heldout as ho

first, second = ho.{name}(), ho.{name}()
ipywidgets.link((first, first.lead), (second, first.lead))
status = ipywidgets.Label("No event")
first.observe(lambda change: setattr(status, "value", f"Changed {{change.name}}"), first.lead)
tabs = ipywidgets.Tab([ipywidgets.Label("Empty"), second], titles=["Front", "Behind"])
display(ipywidgets.VBox([status, first, tabs]), first)
"""
LEAD_TRAITS = {
    "ThresholdExplorer": "threshold",
    "SplitVisualiser": "fold",
    "BiasVarianceCurve": "flexibility",
}


@pytest.fixture(scope="module")
def notebook_server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    for name in LEAD_TRAITS:
        write_notebook(
            directory / "notebooks" / f"{name}.ipynb",
            make_code_cell(CELL_TEMPLATE.format(name=name)),
        )
    with launch.serve_course(directory) as server:
        yield server


@pytest.mark.parametrize("name", LEAD_TRAITS)
def test_linked_widgets_stay_in_sync_across_tabs_and_views(page, notebook_server, name):
    page.goto(notebook_server.get_page_url(f"notebooks/{name}.ipynb"))
    gestures.wait_for_widget(page)
    control = f"[data-name={LEAD_TRAITS[name]}]"
    lead_selector = f"{control}[role=slider], {control} [type=range]"
    first_widget = page.locator(".ho").first
    gestures.assert_action_changes_sentence(
        first_widget, lambda: first_widget.locator(lead_selector).first.press("End")
    )
    expect(page.get_by_text("Changed")).to_be_visible(timeout=30_000)
    page.get_by_text("Behind", exact=True).click()
    sentences = page.locator(".ho-sentence")
    expect(page.locator(launch.RENDERED_SELECTOR)).to_have_count(3, timeout=60_000)
    expect(sentences).to_have_text([sentences.first.text_content()] * 3, timeout=30_000)

    tab_widget = page.locator(".widget-tab .ho")
    assert tab_widget.locator("svg").first.bounding_box()["width"] > 200
    gestures.assert_action_changes_sentence(
        tab_widget, lambda: tab_widget.locator(lead_selector).first.press("Home")
    )
    expect(sentences).to_have_text([sentences.nth(1).text_content()] * 3, timeout=30_000)
