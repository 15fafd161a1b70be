"""Every widget responds to mouse and keyboard, and displays the scene that Python computes."""

import pytest
from tests.browser.harness import WidgetHarness
from tests.contract import WIDGETS

import heldout as ho
from heldout.scene._layout import to_plain_text

INTERACTIVE_SELECTOR = ".ho-handle[role=slider], .ho-hotspot"
FIND_OVERFLOWS_SCRIPT = """root => {
  const bounds = root.getBoundingClientRect();
  return [...root.querySelectorAll("text, td, th, button, select, .ho-pill, .ho-tile")]
    .filter((element) => {
      const box = element.getBoundingClientRect();
      return box.width && (box.left < bounds.left || box.right > bounds.right);
    })
    .map((element) => element.textContent);
}"""


def wait_for_expected_sentence(harness):
    expected = to_plain_text(harness.widget.scene().sentence).split()
    return harness.wait_until(lambda: harness.sentence.split() == expected)


@pytest.mark.parametrize("name", WIDGETS)
def test_widget_responds_to_keyboard_and_mouse(page, name):
    page.set_viewport_size({"width": 1100, "height": 1100})
    harness = WidgetHarness(page, widget := getattr(ho, name)())
    initial_state = widget.state
    handle = page.locator(INTERACTIVE_SELECTOR).first
    is_button = handle.evaluate("element => element.matches('button')")

    handle.focus()
    for key in ["Enter"] if is_button else ["Shift+ArrowRight", "Shift+ArrowLeft"]:
        if widget.state == initial_state:
            page.keyboard.press(key)
            harness.wait_until_idle()
    assert widget.state != initial_state
    assert wait_for_expected_sentence(harness)

    page.get_by_role("button", name="Reset", exact=True).last.click()
    harness.wait_until(lambda: widget.state == initial_state)
    harness.wait_until_idle()
    for direction in (1, -1):
        if widget.state == initial_state and is_button:
            handle.click()
            harness.wait_until_idle()
        elif widget.state == initial_state:
            harness.drag_handle(handle.get_attribute("data-name"), 120 * direction, -50 * direction)
    assert widget.state != initial_state
    assert wait_for_expected_sentence(harness)
    assert not page.locator(".ho-alert").count()

    page.set_viewport_size({"width": 380, "height": 800})
    page.wait_for_timeout(200)
    assert page.locator(".ho").evaluate(FIND_OVERFLOWS_SCRIPT) == []
