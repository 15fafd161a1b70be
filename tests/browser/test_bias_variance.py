"""BiasVarianceCurve in a browser: dragging a training point, and stepping a hyperparameter."""

from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeRegressor
from tests.browser.harness import WidgetHarness

import heldout as ho


def test_training_point_can_be_dragged_and_reset(page):
    harness = WidgetHarness(page, widget := ho.BiasVarianceCurve(panels=["sample"]))
    initial_sample = widget.sample
    harness.drag_handle("moved", 0, -40)
    harness.wait_until(lambda: f"{widget.sample.new_error:.3f} on 80" in harness.sentence)
    assert widget.sample.y[0] > initial_sample.y[0] + 0.5
    page.get_by_role("button", name="Put the points back").click()
    assert harness.wait_until(lambda: widget.moved == ())


def test_arrow_key_steps_through_a_custom_param_range(page):
    X, y = load_diabetes(return_X_y=True)
    widget = ho.BiasVarianceCurve.from_estimator(
        DecisionTreeRegressor(), X, y, param_name="max_depth", param_range=[None, 3, 1], n_refits=4
    )
    harness = WidgetHarness(page, widget)
    page.get_by_role("slider", name="max_depth").press("ArrowRight")
    harness.wait_until(lambda: widget.flexibility == "None")
    assert "max_depth = None" in harness.sentence
