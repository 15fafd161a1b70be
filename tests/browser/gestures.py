"""Mouse and keyboard interactions with a widget on a served page."""

from playwright.sync_api import expect
from tests.browser import launch

HANDLE_SELECTOR = ":is(.ho-handle[role=slider], [type=range]):visible"


def wait_for_widget(page):
    """Return the first visible widget, once it has rendered."""
    widget = page.locator(f"{launch.RENDERED_SELECTOR}:visible").first
    widget.wait_for()
    return widget


def assert_action_changes_sentence(widget, action):
    """Call ``action``, and wait until the widget's summary sentence changes."""
    sentence = widget.locator(".ho-sentence")
    previous_text = sentence.text_content()
    action()
    expect(sentence).not_to_have_text(previous_text, timeout=60_000)


def drag_horizontally(page, handle, dx):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y, steps=5)
    page.mouse.up()


def assert_kernel_responds(page):
    """Move a ThresholdExplorer slider that is not prefetched, and wait for the kernel's reply."""
    widget = wait_for_widget(page)
    slider = widget.locator("[type=range]").first
    assert_action_changes_sentence(
        widget, lambda: slider.press("Home" if slider.input_value() != "0" else "End")
    )


def move_by_keyboard(widget):
    """Press Home or End to move the widget's first handle or slider to its farther limit."""
    handle = widget.locator(HANDLE_SELECTOR).first
    assert_action_changes_sentence(
        widget, lambda: handle.press("Home" if _is_above_midpoint(handle) else "End")
    )


def move_by_mouse(widget):
    """Drag the widget's first handle or slider towards its farther limit."""
    handle = widget.locator(HANDLE_SELECTOR).first
    assert_action_changes_sentence(
        widget,
        lambda: drag_horizontally(widget.page, handle, -250 if _is_above_midpoint(handle) else 250),
    )


def _is_above_midpoint(handle):
    return handle.evaluate("e => (e.ariaValueNow ?? e.value) > (e.ariaValueMax ?? e.max) / 2")
