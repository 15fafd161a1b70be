"""An exported site in a browser, without a kernel."""

import functools
import http.server
import json
import re
import shutil
import threading

import pypdfium2
import pytest
from playwright.sync_api import expect
from tests.browser import launch, slides
from tests.course.builders import (
    make_code_cell,
    make_markdown_cell,
    write_notebook,
    write_sample_course,
)

import heldout as ho
from heldout.cli import main
from heldout.course.loading import BUILTIN_COURSE_ROOT
from heldout.scene._layout import to_plain_text

pytestmark = pytest.mark.browser

CONTAINERS_SOURCE = """import heldout as ho, ipywidgets as w
first, second = (ho.NoFreeLunch(n_known=n, controls=["n_known"]) for n in (1, 5))
w.VBox([w.IntSlider(), w.Label("old"), w.Tab([first, second], titles=["<i>One</i>", "Five"])])"""
WIDGET_SOURCES = {
    "rare": "ho.ThresholdExplorer(controls=['threshold', 'prevalence'])",
    "goal": "ho.ThresholdExplorer(n_samples=20, controls=['threshold', 'goal'])",
    "free": "ho.RuleVsModel(controls=['limit', 'case'])",
    "bench": "ho.Workbench()",
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("export")
    course = write_sample_course(root / "course")
    shutil.copy(
        BUILTIN_COURSE_ROOT / "notebooks/dashboards/threshold.ipynb",
        course / "notebooks/dashboards",
    )
    write_notebook(
        course / "notebooks/boxes.ipynb",
        make_markdown_cell("# Boxes"),
        make_code_cell(CONTAINERS_SOURCE),
    )
    for name, source in WIDGET_SOURCES.items():
        write_notebook(
            course / f"notebooks/{name}.ipynb", make_code_cell(f"import heldout as ho\n{source}")
        )
    site = root / "ml 101"
    # Export in another thread, because Playwright runs an event loop in this one.
    arguments = ["export", str(site), "--course", str(course), "--pdf"]
    (worker := threading.Thread(target=main, args=[arguments])).start()
    worker.join()
    return site


def open_site_page(page, site, name):
    page.goto((site / name).as_uri())
    slides.wait_until_rendered(page)


def read_displayed_widget(page):
    """Recreate the displayed state in Python, assert that the values match, and return it."""
    page.wait_for_selector(launch.RENDERED_SELECTOR)
    page.get_by_role("button", name="Copy as Python").click()
    widget = eval(page.locator(".ho-copied").inner_text())
    page.get_by_role("button", name="Hide Python").click()
    expect(page.locator(".ho-sentence:visible")).to_have_text(
        to_plain_text(widget.scene().sentence)
    )
    tiles = [
        tile.value for block in widget.scene().blocks() for tile in getattr(block, "tiles", ())
    ]
    assert page.locator(".ho-value:visible").all_inner_texts() == tiles
    return widget


def get_slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def test_slider_keeps_its_range_and_skips_values_that_were_not_prerendered(page, tmp_path):
    widget = ho.ThresholdExplorer(n_samples=20, controls=["prevalence"])
    stops = list(widget.scene().stops()["prevalence"])
    page.goto(widget.save_html(tmp_path / "few.html", {"prevalence": [stops[0]]}).as_uri())
    slider = page.locator("[type=range]")
    expect(slider).to_have_value(str(stops.index(widget.prevalence)))
    assert slider.get_attribute("max") == str(len(stops) - 1)
    slider.press("ArrowLeft")
    expect(slider).to_have_value("0")
    assert read_displayed_widget(page).prevalence == stops[0]


def test_displayed_values_match_python_after_each_interaction(page, site):
    open_site_page(page, site, "index.html")
    page.locator(".gallery a[href$='threshold.html']").click()
    stops = list(read_displayed_widget(page).scene().stops()["threshold"])
    get_slider(page, "Threshold").press("ArrowRight")
    assert read_displayed_widget(page).threshold == stops[stops.index(0.5) + 1]
    # The prerendered controls depend on CPU speed, so this page lists them explicitly.
    open_site_page(page, site, "notebooks/rare.html")
    get_slider(page, "Threshold").press("Home")
    assert read_displayed_widget(page).result.recall == 1
    get_slider(page, "Share who are positive").press("End")
    assert (
        read_displayed_widget(page).state == ho.ThresholdExplorer(prevalence=0.9, threshold=0).state
    )
    get_slider(page, "Threshold").press("End")
    assert read_displayed_widget(page).result.recall == 0
    page.get_by_role("button", name="Reset").click()
    assert read_displayed_widget(page).state == ho.ThresholdExplorer().state


def test_goal_sets_the_threshold_and_a_drag_resets_the_goal(page, site):
    open_site_page(page, site, "notebooks/goal.html")
    page.get_by_role("combobox").select_option(label="Best F1")
    assert (
        read_displayed_widget(page).threshold
        == ho.ThresholdExplorer(n_samples=20, goal="f1").threshold
    )
    get_slider(page, "Threshold").press("ArrowLeft")
    assert read_displayed_widget(page).goal == "manual"


def test_control_that_needs_python_shows_a_notice_and_keeps_the_state(page, site):
    open_site_page(page, site, "notebooks/free.html")
    initial_state = read_displayed_widget(page).state
    expect(page.locator(".ho-footer")).to_contain_text("heldout serve")
    page.locator("[data-name=case]").first.drag_to(page.locator(".ho-sentence"), force=True)
    expect(page.get_by_role("status")).to_contain_text("needs Python")
    assert read_displayed_widget(page).state == initial_state
    open_site_page(page, site, "notebooks/bench.html")
    expect(page.get_by_role("note")).to_contain_text("The Workbench needs Python")


def test_containers_render_explorers_and_one_notice_for_other_widgets(page, site):
    open_site_page(page, site, "notebooks/boxes.html")
    expect(page.get_by_role("note")).to_have_count(1)
    expect(page.get_by_role("button", name="<i>One</i>")).to_be_visible()
    assert read_displayed_widget(page).n_known == 1
    page.get_by_role("button", name="Five").click()
    page.get_by_role("slider").press("ArrowRight")
    assert read_displayed_widget(page).n_known == 6


def test_link_restores_the_state_or_shows_an_error(page, site):
    open_site_page(page, site, "notebooks/01-first.html")
    get_slider(page, "Share who are positive").press("Home")
    state = read_displayed_widget(page).state
    page.get_by_role("button", name="Copy link").click()
    page.goto(link := page.locator(".ho-copied").inner_text())
    page.wait_for_selector("[data-unpacked]")
    assert read_displayed_widget(page).state == state != ho.ThresholdExplorer().state
    page.goto(link.partition("=")[0] + "=" + json.dumps(state | {"threshold": 0.123456}))
    expect(page.get_by_role("alert")).to_contain_text("needs Python")


def test_first_frame_renders_without_the_store(page, site):
    markup = (site / "notebooks/01-first.html").read_text("utf-8")
    (site / "notebooks/cut.html").write_text(markup.partition("<template")[0], "utf-8")
    open_site_page(page, site, "notebooks/cut.html")
    sentence = to_plain_text(ho.ThresholdExplorer().scene().sentence)
    expect(page.locator(".ho-sentence")).to_have_text(sentence)
    expect(page.get_by_role("alert")).to_contain_text("did not arrive whole")


def test_interactions_before_the_store_is_decompressed_are_applied(page, site):
    page.add_init_script(
        """const { text } = Response.prototype;
        const released = new Promise((resolve) => (window.release = resolve));
        let calls = 0;
        Response.prototype.text = async function () {
          if (calls++) await released;
          return text.call(this);
        };"""
    )
    open_site_page(page, site, "notebooks/01-first.html")
    get_slider(page, "Threshold").press("Home")
    get_slider(page, "Share who are positive").press("End")
    expect(page.locator(".ho[aria-busy=true] progress")).to_be_visible()
    page.evaluate("release()")
    assert (
        read_displayed_widget(page).state == ho.ThresholdExplorer(prevalence=0.9, threshold=0).state
    )


def test_widget_renders_after_being_detached_and_reattached(page, site):
    open_site_page(page, site, "notebooks/01-first.html")
    page.evaluate(
        """async () => {
          const host = document.querySelector("[data-saved]"), parent = host.parentNode;
          host.remove(); // as reveal.js does while it lays a deck out for printing
          for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
          parent.append(Object.assign(host, { style: "width: 400px" }));
        }"""
    )
    page.wait_for_function("document.querySelector('.ho-plot > svg').getAttribute('width') < 400")


def test_site_works_on_a_phone_under_a_url_prefix(browser, site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    phone_options = {
        "viewport": {"width": 380, "height": 740},
        "has_touch": True,
        "is_mobile": True,
    }
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as http_server,
        browser.new_context(**phone_options) as context,
    ):
        threading.Thread(target=http_server.serve_forever, daemon=True).start()
        errors, page = launch.collect_errors(context), context.new_page()
        page.on("response", lambda response: response.ok or errors.append(response.url))
        page.goto(f"http://127.0.0.1:{http_server.server_port}/ml%20101/")
        page.get_by_role("link", name="Read: First steps").tap()
        page.wait_for_selector(launch.RENDERED_SELECTOR)
        expect(page.locator("math")).to_be_visible()
        page.locator(".ho-plot").tap(position={"x": 90, "y": 120})
        assert read_displayed_widget(page).threshold < 0.4
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        http_server.shutdown()
    assert not errors


def test_a_deck_fits_and_its_widget_works(page, site):
    open_site_page(page, site, "slides/01-first.html")
    assert [errors for _, errors in slides.iterate_slides(page)] == [[]] * 4
    list(slides.iterate_slides(page, [2]))
    get_slider(page, "Threshold").press("Home")
    assert read_displayed_widget(page).threshold == 0
    assert page.evaluate("Reveal.getIndices().h") == 1


def test_pdf_has_one_page_per_slide(page, site):
    open_site_page(page, site, "index.html")
    name = page.get_by_role("link", name="PDF: First steps").get_attribute("href")
    pdf = (site / name).read_bytes()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 4


def test_pdf_shows_widgets_and_every_fragment(site):
    with pypdfium2.PdfDocument(site / "slides/01-first.pdf") as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    sentence = to_plain_text(ho.ThresholdExplorer().scene().sentence)
    assert "".join(sentence.split()) in "".join(pages[1].split())
    assert "0.50" in pages[1] and "Reset" not in pages[1]
    assert {"one", "two"} <= set(pages[2].split())
