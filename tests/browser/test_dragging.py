"""Dragging: request concurrency, incremental SVG updates and transitions."""

import re

import pytest
from tests.browser.harness import WidgetHarness

import heldout as ho
from heldout.scene._layout import to_plain_text

#: Delays each reply by 150 ms, and sets its reported Python time to ``ms``.
DELAY_REPLIES_SCRIPT = """(ms) => {
  const python = window.python;
  window.maxInFlight = 0;
  let inFlight = 0;
  window.python = async (request) => {
    maxInFlight = Math.max(maxInFlight, ++inFlight);
    const [reply, buffers] = await python(request);
    await new Promise((resolve) => setTimeout(resolve, 150));
    inFlight--;
    return [{ ...reply, ms }, buffers];
  };
}"""
#: Serializes every SVG element of the plots, with its attributes sorted.
SERIALIZE_SVG_SCRIPT = """() => [...document.querySelectorAll(".ho-plot > svg *")]
  .map((element) => [
    element.tagName, element.children.length ? "" : element.textContent,
    ...[...element.attributes].map(({ name, value }) => `${name}=${value}`).sort(),
  ].join(" "))"""
TRANSITION_COUNT_EXPRESSION = (
    "document.getAnimations().filter((a) => a.transitionProperty === 'transform').length"
)


def press_mouse_on(page, selector):
    page.locator(selector).first.hover(force=True)
    box = page.locator(selector).first.bounding_box()
    page.mouse.down()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(("python_ms", "expected_concurrency"), [(5, range(2, 5)), (5000, [1])])
def test_drag_concurrency_is_limited_by_python_time_not_network_latency(
    page, python_ms, expected_concurrency
):
    harness = WidgetHarness(page, ho.LineFitter())
    harness.wait_until_idle(include_prefetch=True)
    page.evaluate(DELAY_REPLIES_SCRIPT, python_ms)
    x, y = press_mouse_on(page, ".ho-free")
    page.mouse.move(x, y + 20, steps=20)
    page.mouse.move(x, y - 30, steps=20)
    page.mouse.up()
    harness.wait_until_idle(include_prefetch=True)
    assert page.evaluate("maxInFlight") in expected_concurrency
    box = page.locator(".ho-free").first.bounding_box()
    assert box["y"] + box["height"] / 2 == pytest.approx(y - 30, abs=1.5)
    assert harness.sentence == to_plain_text(harness.widget.scene().sentence)
    assert page.evaluate("requests.every((request) => (request.actions?.length ?? 0) < 2)")


@pytest.mark.parametrize("name", ["BiasVarianceCurve", "LineFitter", "LossExplorer", "RuleVsModel"])
def test_patched_svg_equals_a_full_render(page, name):
    harness = WidgetHarness(page, widget := getattr(ho, name)())
    initial_elements = page.evaluate(SERIALIZE_SVG_SCRIPT)
    x, y = press_mouse_on(page, ".ho-free")
    page.mouse.move(x + 40, y - 30, steps=6)
    page.mouse.up()
    page.mouse.move(0, 0)
    harness.wait_until_idle(include_prefetch=True)
    reference = WidgetHarness(page.context.new_page(), type(widget)(**widget.state))
    reference.wait_until_idle(include_prefetch=True)
    actual, expected = (
        [re.sub(r"ho-hatch-\w+", "", element) for element in tab.evaluate(SERIALIZE_SVG_SCRIPT)]
        for tab in (page, reference.page)
    )
    assert actual == expected != initial_elements


def test_rows_animate_on_keyboard_input_but_not_during_a_fast_drag(page):
    page.emulate_media(reduced_motion="no-preference")
    harness = WidgetHarness(page, ho.SplitVisualiser())
    harness.wait_until_idle(include_prefetch=True)
    set_folds_script = f"""(slider, folds) => folds.map((fold) => {{
      slider.value = fold;
      slider.dispatchEvent(new Event("input"));
      return {TRANSITION_COUNT_EXPRESSION};
    }})"""
    slider = page.locator("[data-name=fold] [type=range]")
    slider.focus()
    harness.wait_until_idle(include_prefetch=True)
    assert all(slider.evaluate(set_folds_script, [1, 2]))
    press_mouse_on(page, "[data-name=fold] [type=range]")
    assert slider.evaluate(set_folds_script, [3, 4])[-1] == 0
