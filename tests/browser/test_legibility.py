"""Layout: labels do not overlap, and beeswarm points fill the available height."""

import numpy as np
import pytest
from tests.browser.harness import VIEWPORT_SIZES, WidgetHarness, create_without_prefetch
from tests.browser.legibility import find_text_errors
from tests.contract import WIDGETS

import heldout as ho
from heldout.explorer import replace_traits
from heldout.scene import EDGE, Axis, Grips, Handle, Labels, Panel, Points, Rects, Scene, rule

GET_CIRCLES_SCRIPT = """plot => [...plot.querySelectorAll(".ho-point")].flatMap((path) =>
  [...path.getAttribute("d").matchAll(/M([\\d.]+),([\\d.]+)m-([\\d.]+)/g)]
    .map((match) => match.slice(1).map(Number)))"""
SCORES = np.random.default_rng(0).beta(2, 5, 120)


class SinglePanelExplorer(ho.Explorer):
    """An explorer that draws the marks passed to ``with_data`` in one panel."""

    blocks, actions = ("sketch",), ("knob",)

    def compute(self):
        return None

    def draw(self):
        panel = Panel("sketch", Axis(), Axis(), self._data, alt="A sketch.")
        return Scene("What is drawn?", "A sketch.", [[panel]])


def make_beeswarm_widget():
    point_marks = [Points(x, 0, size=12, pile_to=0.5) for x in np.split(SCORES, 2)]
    return SinglePanelExplorer.with_data(point_marks, "of(")


def resize_viewport(page, view):
    page.set_viewport_size(dict(zip(("width", "height"), VIEWPORT_SIZES[view], strict=True)))
    page.evaluate(
        "async () => { for (const _ of '1234') await new Promise(requestAnimationFrame) }"
    )


def compute_pairwise_distances(centres):
    return np.linalg.norm(centres[:, None] - centres, axis=-1)[np.triu_indices(len(centres), 1)]


def iterate_boundary_states(widget):
    """Yield each scenario's initial state, then that state with each control at each limit."""
    scenarios = widget.scene().stops().get("story", [None])
    for scenario in scenarios:
        initial_widget = type(widget)(story=scenario) if scenario else widget
        yield initial_widget.state
        for name, stops in initial_widget.scene().stops().items():
            limits = [] if name == "story" else [stops[0], stops[-1]]
            yield from (replace_traits(initial_widget, **{name: limit}).state for limit in limits)


@pytest.mark.parametrize("name", WIDGETS)
def test_text_is_legible_at_defaults_and_control_limits(page, name):
    widget = create_without_prefetch(getattr(ho, name))
    states, harness = list(iterate_boundary_states(widget)), WidgetHarness(page, widget)
    for state in states:
        widget.update(**state)
        widget.scene()  # runs any pending job to completion
        harness.update_traits()
        for view in ("light", "narrow"):
            resize_viewport(page, view)
            assert find_text_errors(page) == [], (view, widget)


@pytest.mark.parametrize("dodge", [True, False])
def test_label_avoids_a_later_fixed_label(page, dodge):
    marks = [Labels(0.5, 0.5, "first", dodge=dodge), Labels(0.5, 0.5, "fixed", dodge=False)]
    WidgetHarness(page, SinglePanelExplorer.with_data(marks, "of("))
    assert len(find_text_errors(page)) == (0 if dodge else 1)


def test_label_avoids_a_drag_handle(page):
    marks = [Labels(0.5, 0.5, "words"), Grips("knob", "Knob", 0.5, 0.5, lambda *_: {})]
    harness = WidgetHarness(page, SinglePanelExplorer.with_data(marks, "of("))
    boxes = page.locator(".ho-label").bounding_box(), harness.find_element("knob").bounding_box()
    label_y, handle_y = (box["y"] + box["height"] / 2 for box in boxes)
    assert abs(label_y - handle_y) > 12


def test_label_avoids_a_horizontal_line_in_svg_and_matplotlib(page):
    widget = SinglePanelExplorer.with_data([rule(y=0.5), Labels(0.5, 0.5, "words")], "of(")
    WidgetHarness(page, widget)
    label, line = (
        page.locator(selector).bounding_box() for selector in (".ho-label", ".ho-stroke")
    )
    assert abs(label["y"] + label["height"] / 2 - line["y"] - line["height"] / 2) > 6
    assert abs(widget.figure().axes[0].texts[0].get_position()[1] - 0.5) > 0.025


def test_handle_line_has_a_gap_behind_a_label(page):
    marks = [Labels(0.5, 0.5, "words"), Handle("knob", "Knob", [0.5], "here", x=0.5)]
    WidgetHarness(page, SinglePanelExplorer.with_data(marks, "of("))
    label = page.locator(".ho-label")
    x, y = (float(label.get_attribute(name)) for name in "xy")
    is_in_stroke_script = "(line, [x, y]) => line.isPointInStroke(new DOMPoint(x, y))"
    line = page.locator(".ho-stroke")
    assert [line.evaluate(is_in_stroke_script, [x, y + dy]) for dy in (-30, -4, 20)] == [
        True,
        False,
        True,
    ]


def test_squares_keep_their_aspect_ratio_in_svg_and_matplotlib(page):
    widget = SinglePanelExplorer.with_data([Rects(0.5, -EDGE, 0.2, 0.6, square=True)], "of(")
    WidgetHarness(page, widget)
    for view in ("light", "narrow"):
        resize_viewport(page, view)
        box = page.locator(".ho-fill").bounding_box()
        assert box["width"] == pytest.approx(box["height"], abs=0.3) and box["width"] > 50
    axes = widget.figure().axes[0]
    vertices = axes.collections[0].get_paths()[0].vertices
    width, height = np.ptp(axes.transData.transform(vertices), axis=0)
    assert width == pytest.approx(height) and vertices[:, 0].max() == pytest.approx(0.5)


def test_text_panel_does_not_shrink_until_the_viewport_is_resized(page):
    def measure_height():
        resize_viewport(page, view)
        return page.locator(".ho").bounding_box()["height"]

    def measure_height_at(context_length):
        harness.update_traits(context=context_length)
        return measure_height()

    harness, view = WidgetHarness(page, ho.NextWordExplorer(panels=["samples"])), "light"
    wide_layout_height, view = measure_height(), "narrow"
    heights_by_pass = [
        [measure_height_at(context_length) for context_length in (6, 0, 6, 2)] for _ in range(2)
    ]
    assert heights_by_pass[0][0] < heights_by_pass[0][-1] and set(heights_by_pass[1]) == {
        heights_by_pass[0][-1]
    }
    view = "light"
    assert measure_height() == wide_layout_height


def test_beeswarm_fits_its_height_without_overlap_in_svg(page):
    harness, radii = WidgetHarness(page, make_beeswarm_widget()), []
    for view in ("light", "narrow"):
        resize_viewport(page, view)
        circles = np.array(harness.find_element("sketch").evaluate(GET_CIRCLES_SCRIPT))
        radii.append(circles[0, 2])
        assert np.corrcoef(circles[:, 0], SCORES)[0, 1] > 0.9999
        assert compute_pairwise_distances(circles[:, :2]).min() >= 2 * radii[-1]
        assert (
            0.3
            < np.ptp(circles[:, 1]) / harness.find_element("sketch").bounding_box()["height"]
            < 0.5
        )
    assert radii[0] > radii[1] > 3


def test_beeswarm_fits_its_height_without_overlap_in_matplotlib():
    axes = make_beeswarm_widget().figure().axes[0]
    centres = np.vstack([points.get_offsets() for points in axes.collections])
    assert centres[:, 0] == pytest.approx(SCORES)
    assert 0.35 < centres[:, 1].max() < 0.5
    radius = np.sqrt(axes.collections[0].get_sizes()[0]) * axes.figure.dpi / 72
    assert compute_pairwise_distances(axes.transData.transform(centres)).min() >= 2 * radius
