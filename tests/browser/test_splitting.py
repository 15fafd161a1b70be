"""SplitVisualiser and TuningExplorer with a mouse: folds, partition sizes and test evaluations."""

from sklearn.linear_model import Ridge
from tests.browser.harness import WidgetHarness

import heldout as ho


def test_mouse_selects_folds_and_resizes_partitions(page):
    page.set_viewport_size({"width": 1100, "height": 900})
    harness = WidgetHarness(page, widget := ho.SplitVisualiser())
    page.get_by_role("button", name="Fold 3").click()
    page.get_by_role("button", name="By person", exact=True).click()
    harness.wait_until(lambda: (widget.fold, widget.strategy) == (2, "group"))
    harness.update_traits(n_splits=1)
    harness.drag_handle("validation_size", -30)
    harness.drag_handle("test_size", 20)
    assert widget.validation_size > 0.2 > widget.test_size


def test_reset_keeps_test_evaluations_on_user_data(page):
    page.set_viewport_size({"width": 1100, "height": 900})
    data = ho.datasets.diabetes()
    param_grid = {"param_name": "alpha", "param_range": [0.1, 1, 10]}
    harness = WidgetHarness(
        page, widget := ho.TuningExplorer.from_estimator(Ridge(), data.X, data.y, **param_grid)
    )
    page.get_by_role("button", name="Lock and test").click()
    harness.wait_until(lambda: "one test" in harness.sentence)
    harness.drag_handle("choice", 300)
    page.get_by_role("button", name="Look again").click()
    harness.wait_until(lambda: "2 looks" in harness.sentence)
    page.get_by_role("button", name="Reset", exact=True).click()
    harness.wait_until(lambda: widget.choice == 0)
    harness.wait_until_idle(include_prefetch=True)
    assert "2 looks" in harness.sentence and widget.looks == (0, 1)
