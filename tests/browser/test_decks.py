"""Decks: no slide overflows, and key presses reach the deck or the focused control."""

import pytest
from playwright.sync_api import expect
from tests.browser import gestures, launch, slides
from tests.contract import WIDGETS
from tests.course.builders import make_code_cell, make_markdown_cell, write_notebook

from heldout.course.loading import Course

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("deck", Course().list_pages("deck"), ids=lambda deck: deck.stem)
def test_no_slide_overflows_or_fails_initially_or_after_interaction(page, server, deck):
    page.emulate_media(reduced_motion="reduce")
    slides.open_page(page, server.get_page_url(deck.path))
    errors_by_slide = {
        number: errors + slides.find_interaction_errors(page)
        for number, errors in slides.iterate_slides(page)
    }
    assert {number: errors for number, errors in errors_by_slide.items() if errors} == {}


def test_every_widget_fits_a_slide_with_all_its_panels(page, small_server):
    cells = [make_code_cell("import heldout as ho", "skip")]
    for name in WIDGETS:
        cells += [make_markdown_cell(f"## {name}", "slide"), make_code_cell(f"ho.{name}()")]
    write_notebook(small_server.root / "slides/all.ipynb", *cells)
    page.emulate_media(reduced_motion="reduce")
    slides.open_page(page, small_server.get_page_url("slides/all.ipynb"))
    errors_by_slide = dict(
        zip(WIDGETS, (errors for _, errors in slides.iterate_slides(page)), strict=True)
    )
    assert errors_by_slide == {name: [] for name in WIDGETS}


def test_the_workbench_keeps_its_size_and_its_plots_on_a_slide(page, small_server):
    source = "ho.Workbench(ho.datasets.wine(), known=dict.fromkeys(ho.datasets.wine().frame, True))"
    cells = [
        make_markdown_cell("## Yours", "slide"),
        make_code_cell(f"import heldout as ho\n{source}"),
    ]
    write_notebook(small_server.root / "slides/bench.ipynb", *cells)
    slides.open_page(page, small_server.get_page_url("slides/bench.ipynb"))
    next_button = page.get_by_role("button", name="Split the rows")
    next_button.wait_for()
    bounds = page.locator(".hb").bounding_box()
    next_button.click()
    assert gestures.wait_for_widget(page).locator(".ho-plot").first.bounding_box()["height"] > 150
    assert page.locator(".hb").bounding_box() == bounds and bounds["height"] > 580
    assert slides.find_slide_errors(page) == []


def test_overflows_and_errors_are_detected(page, small_server):
    cells = [
        make_markdown_cell("## Fits\n\nA line.", "slide"),
        make_markdown_cell("## Long\n\n" + "- line\n" * 14, "slide"),
        make_code_cell("x = '" + "wide " * 40 + "'", "slide", ["show-code"]),
        make_code_cell("1/0", "slide"),
    ]
    write_notebook(small_server.root / "slides/bad.ipynb", *cells)
    slides.open_page(page, small_server.get_page_url("slides/bad.ipynb"))
    fitting_errors, long_errors, wide_errors, failed_errors = (
        "".join(errors) for _, errors in slides.iterate_slides(page)
    )
    assert (
        not fitting_errors
        and "bottom" in long_errors
        and "right" in wide_errors
        and "cell 4" in failed_errors
    )


def test_early_slides_do_not_wait_for_later_cells(page, small_server, tmp_path):
    blocking_source = (
        f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    )
    cells = [
        make_markdown_cell("# Now", "slide"),
        make_code_cell("'early'"),
        make_code_cell(blocking_source, "slide"),
    ]
    write_notebook(small_server.root / "slides/slow.ipynb", *cells)
    page.goto(small_server.get_page_url("slides/slow.ipynb"))
    page.get_by_text("'early'").wait_for()
    expect(page.get_by_role("heading", name="Now")).to_be_visible()
    assert page.locator(launch.READY_SELECTOR).count() == 0
    (tmp_path / "go").touch()
    page.wait_for_selector(launch.READY_SELECTOR)


def test_keys_are_shared_between_the_deck_and_its_widgets(page, small_server):
    def get_slide_index():
        return page.evaluate("Reveal.getIndices().h")

    slides.open_page(page, small_server.get_page_url("slides/01-first.ipynb"))
    page.keyboard.press("ArrowRight")
    widget = gestures.wait_for_widget(page)
    for control in widget.locator(gestures.HANDLE_SELECTOR).all():
        gestures.assert_action_changes_sentence(
            widget, lambda control=control: control.press("End")
        )
        assert get_slide_index() == 1
    value = control.input_value()
    page.keyboard.press("PageUp")
    assert get_slide_index() == 0
    page.keyboard.press("PageDown")
    assert (get_slide_index(), control.input_value()) == (1, value)
    control.focus()
    page.keyboard.press("Escape")
    for fragment_count in range(3):
        page.keyboard.press("ArrowRight")
        assert (get_slide_index(), page.locator(".fragment.visible").count()) == (2, fragment_count)
    page.keyboard.press("PageDown")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(page.locator(".present pre")).to_have_text("x is 6", timeout=60_000)
    page.keyboard.press("ArrowLeft")
    assert get_slide_index() == 3
    page.keyboard.press("o")
    assert page.evaluate("Reveal.isOverview()")


def test_the_speaker_view_mirrors_the_deck_without_extra_kernels(page, small_server):
    small_server.wait_for_kernels(0)
    slides.open_page(page, small_server.get_page_url("slides/01-first.ipynb#/2"))
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    speaker = popup.value
    speaker.get_by_text("Ask who gains.").wait_for()
    gestures.assert_kernel_responds(page)
    preview = speaker.frame_locator("#current-slide iframe").locator(".ho-sentence")
    expect(preview).to_have_text(page.locator(".ho-sentence").text_content(), timeout=60_000)
    page.keyboard.press("PageUp")
    speaker.get_by_text("Welcome the room.").wait_for()
    assert len(small_server.find_kernels()) == 1
