"""ConfusionMatrixExplorer in a browser: selecting a cell, and legibility on user data."""

import numpy as np
import pytest
from tests.browser.harness import VIEWPORT_SIZES, WidgetHarness
from tests.browser.legibility import find_text_errors

import heldout as ho


def test_a_cell_is_selected_by_pointer_and_by_keyboard(page):
    harness = WidgetHarness(page, widget := ho.ConfusionMatrixExplorer())
    page.get_by_role("slider", name="Largest confusions").press("ArrowRight")
    harness.wait_until(lambda: widget.rank == 2)
    page.get_by_role("button", name="8 → 1").click()
    harness.wait_until(lambda: "predicted as 1. Recall of 8" in harness.sentence)
    page.get_by_role("button", name="3 → 3").press("Enter")
    assert harness.wait_until(lambda: "predicted as 3. Recall of 3" in harness.sentence)


def test_the_handle_snaps_to_the_nearest_confusion(page):
    widget = ho.ConfusionMatrixExplorer.from_predictions([0, 0, 1, 2], [1, 1, 1, 1])
    harness = WidgetHarness(page, widget)
    page.get_by_role("slider", name="Selected cell").drag_to(
        page.get_by_role("button", name="2 → 1")
    )
    assert harness.wait_until(lambda: "Of 1 row of class 2" in harness.sentence)


@pytest.mark.parametrize("view", ["light", "narrow"])
@pytest.mark.parametrize("class_count", [2, 12, 100])
def test_user_labels_are_legible_text(page, class_count, view):
    names = np.array([f"<b>{code}</b>" for code in range(class_count)])
    y_true, y_pred = np.random.default_rng(0).choice(names, (2, 200_000))
    page.set_viewport_size(dict(zip(("width", "height"), VIEWPORT_SIZES[view], strict=True)))
    harness = WidgetHarness(page, ho.ConfusionMatrixExplorer.from_predictions(y_true, y_pred))
    assert "“<b>" in harness.sentence
    assert find_text_errors(page) == []
