"""Accessibility: axe-core reports no serious violation, and handles accept touch input."""

import os
from pathlib import Path

import pytest
from tests.browser import launch, slides
from tests.browser.harness import WidgetHarness, create_without_prefetch
from tests.contract import WIDGETS
from tests.lectures.notebook_runner import DECKS, LECTURES, ROOT

import heldout as ho

AUDIT_SCRIPT = """async (root) => (await axe.run(root, { resultTypes: ["violations"] }))
  .violations
  .filter((violation) => ["serious", "critical"].includes(violation.impact))
  .flatMap(({ id, nodes }) => nodes.map((n) => [id, n.html.slice(0, 160), n.any[0]?.message]))"""


@pytest.fixture(scope="module")
def axe_source():
    path = ROOT / "node_modules/axe-core/axe.min.js"
    if not path.exists():
        fail_or_skip = pytest.fail if os.environ.get("CI") else pytest.skip
        fail_or_skip("Accessibility audits need `npm install`.")
    return path.read_text("utf-8")


def find_violations(page, axe_source, selector="html"):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_source)
    violations = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        violations += [
            f"{scheme}: {violation}" for violation in page.evaluate(AUDIT_SCRIPT, selector)
        ]
    return violations


@pytest.mark.parametrize("name", WIDGETS)
def test_widget_has_no_serious_violations(page, axe_source, name):
    widget = create_without_prefetch(getattr(ho, name))
    WidgetHarness(page, widget)
    assert find_violations(page, axe_source) == []


@pytest.mark.parametrize(
    "path",
    [
        None,
        *LECTURES,
        ROOT / "notebooks/glossary.ipynb",
        ROOT / "notebooks/dashboards/workbench.ipynb",
    ],
    ids=lambda path: Path(path or "front").stem,
)
def test_page_has_no_serious_violations(page, server, axe_source, path):
    if path is None:
        page.goto(server.url)
    else:
        slides.open_page(page, server.get_page_url(path.relative_to(ROOT).as_posix()))
    assert find_violations(page, axe_source) == []


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_deck_has_no_serious_violations(page, server, axe_source, path):
    slides.open_page(page, server.get_page_url(path.relative_to(ROOT).as_posix()))
    assert [
        violation
        for _ in slides.iterate_slides(page)
        for violation in find_violations(page, axe_source, "section.present")
    ] == []


@pytest.mark.parametrize("name", WIDGETS)
def test_touch_drag_changes_the_widget_state(browser, name):
    with browser.new_context(viewport={"width": 380, "height": 800}, has_touch=True) as context:
        errors = launch.collect_errors(context)
        harness = WidgetHarness(context.new_page(), widget := getattr(ho, name)())
        initial_state, cdp_session = widget.state, context.new_cdp_session(harness.page)
        handle = harness.page.locator(".ho-handle[role=slider]").first
        for direction in (1, -1):
            handle.scroll_into_view_if_needed()
            box = handle.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            for step, event_type in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
                point = {"x": x + 20 * direction * step, "y": y - 8 * direction * step}
                touch_points = [] if event_type == "touchEnd" else [point]
                cdp_session.send(
                    "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touch_points}
                )
            harness.wait_until_idle()
            if widget.state != initial_state:
                break
        assert widget.state != initial_state and not errors
