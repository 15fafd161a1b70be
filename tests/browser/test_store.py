"""The browser's scene cache and SVG renderer, tested through real widgets."""

import time
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect
from tests.browser import launch
from tests.browser.harness import WidgetHarness

import heldout as ho
from heldout.explorer import Explorer, Whole, slow
from heldout.scene import Axis, Labels, Panel, Scene, Slider
from heldout.scene._layout import to_plain_text


@pytest.fixture
def harness(page):
    page.set_viewport_size({"width": 1100, "height": 900})
    return WidgetHarness(page, ho.ThresholdExplorer())


def test_lead_control_uses_prefetched_scenes_without_python(harness):
    harness.wait_until_idle(include_prefetch=True)
    harness.page.evaluate("void (heldoutModel.send = () => {})")
    harness.find_element("threshold").focus()
    harness.page.keyboard.press("Home")
    assert (
        harness.sentence
        == to_plain_text(ho.ThresholdExplorer(threshold=0).scene().sentence).strip()
    )


def test_a_drag_on_a_curve_moves_the_threshold(harness):
    box = harness.find_element("roc").bounding_box()
    harness.page.mouse.click(box["x"] + box["width"] - 5, box["y"] + 25)
    harness.wait_until(lambda: harness.widget.result.false_positive_rate > 0.9)
    assert harness.widget.result.recall == 1


def test_value_set_in_python_is_not_snapped_to_a_step(harness):
    harness.update_traits(threshold=0.12345)
    harness.wait_until_idle(include_prefetch=True)
    assert harness.widget.threshold == 0.12345
    assert "0.12345" in harness.find_element("threshold").inner_text()


def test_drag_overrides_the_goal_and_reset_restores_it(page):
    harness = WidgetHarness(page, widget := ho.ThresholdExplorer(capacity=20))
    initial_state = widget.state
    harness.wait_until_idle(include_prefetch=True)
    harness.drag_handle("threshold", -100)
    harness.wait_until(lambda: widget.goal == "manual")
    expect(page.get_by_role("combobox")).to_have_value("0")
    page.get_by_text("Reset").click()
    harness.wait_until(lambda: widget.state == initial_state)
    assert "20 households" in harness.sentence


def test_hovering_over_a_metric_highlights_its_denominator(harness):
    harness.page.locator(".ho-tile", has_text="Precision").first.hover()
    faded_tags = harness.page.locator(".ho-point[data-faded]").evaluate_all(
        "points => points.map(p => p.dataset.tags)"
    )
    assert sorted(faded_tags) == ["fn", "tn"]


def test_invalid_input_shows_an_alert_and_marks_the_scene_stale(page):
    label = "<img src=x onerror=alert(1)>"
    widget = ho.ThresholdExplorer.from_predictions([label, "ok"], [0.9, 0.1], pos_label=label)
    harness = WidgetHarness(page, widget)
    assert label in harness.sentence and not page.locator("img").count()
    page.get_by_role("textbox").fill("high")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("threshold must be a finite number")
    expect(page.locator(".ho-stale")).to_be_visible()
    page.get_by_role("textbox").fill("0.05")
    page.keyboard.press("Enter")
    harness.wait_until(lambda: widget.threshold == 0.05)
    expect(page.locator(".ho-stale")).to_have_count(0)


def test_copy_as_python_shows_the_constructor_call(harness):
    harness.update_traits(threshold=0.3)
    harness.page.get_by_text("Copy as Python").click()
    expect(harness.page.locator(".ho-copied")).to_have_text("ho.ThresholdExplorer(threshold=0.3)")


@dataclass(frozen=True)
class Square:
    value: int


class SlowExplorer(Explorer[Square]):
    """An explorer whose scene needs three simulated fits of 0.15 s each."""

    blocks = ("plot",)
    n = Whole(0, 0, 40)

    @slow("Fitting", "n", keep=50)
    def compute_square(self):
        for step in range(3):
            self._data.append(self.n)
            time.sleep(0.15)
            yield (step + 1) / 3
        return self.n**2

    def draw(self):
        text = f"{self.n}: {self.compute_square.if_ready()}"
        panel = Panel("plot", Axis(), Axis(), [Labels(0.5, 0.5, text)], alt=text)
        return Scene("Slow?", text, [[panel]], [Slider("n", "n", range(41), str(self.n))])


def test_superseded_requests_do_not_queue_behind_a_slow_job(page):
    fit_calls = []
    harness = WidgetHarness(page, SlowExplorer.with_data(fit_calls, "with_data("))
    fit_calls.clear()
    page.get_by_role("slider").evaluate(
        """async (slider) => {
          for (let n = 1; n <= 30; n++) {
            slider.value = n;
            slider.dispatchEvent(new Event("input"));
            await new Promise((resolve) => setTimeout(resolve, 20));
            window.sawProgress ||= Boolean(document.querySelector("progress"));
          }
        }"""
    )
    harness.wait_until(lambda: harness.sentence == "30: 900")
    assert page.evaluate("sawProgress")
    assert fit_calls[-3:] == [30] * 3 and len(fit_calls) < 20


def test_saved_html_is_interactive_and_its_link_restores_the_state(page, tmp_path):
    widget = ho.ThresholdExplorer()
    page.goto(widget.save_html(tmp_path / "w.html", {"prevalence": [0.04]}).as_uri())
    page.wait_for_selector(launch.RENDERED_SELECTOR)
    expect(page.get_by_role("button", name="New sample")).to_be_disabled()
    page.get_by_role("slider", name="Share who are positive").press("Home")
    page.get_by_role("slider", name="Threshold", exact=True).press("Home")
    widget.update(prevalence=0.04, threshold=0)
    expect(page.locator(".ho-sentence")).to_have_text(to_plain_text(widget.scene().sentence))

    page.get_by_text("Copy link").click()
    page.goto(page.locator(".ho-copied").inner_text())
    expect(page.locator(".ho-sentence")).to_have_text(to_plain_text(widget.scene().sentence))


def test_disconnect_during_reply_decompression_shows_an_alert(page):
    page.add_init_script(
        """const kernel = { connectionStatus: "connected" };
        let model, onStatusChange;
        kernel.connectionStatusChanged = { connect: (listener) => (onStatusChange = listener) };
        window.disconnect = () => onStatusChange(kernel.connectionStatus = "connecting");
        Object.defineProperty(window, "heldoutModel", {
          get: () => model,
          set: (value) => (model = Object.assign(value, { widget_manager: { kernel } })),
        });"""
    )
    WidgetHarness(page, ho.ThresholdExplorer()).wait_until_idle(include_prefetch=True)
    page.evaluate(
        """() => void (window.DecompressionStream = class extends DecompressionStream {
          constructor(format) {
            super(format);
            if (!window.isDisconnected) queueMicrotask(disconnect);
            window.isDisconnected = true;
          }
        })"""
    )
    page.get_by_role("button", name="New sample").click()
    page.wait_for_function("window.isDisconnected")
    page.wait_for_timeout(300)
    expect(page.get_by_role("alert")).to_contain_text("connection")
