"""Contract tests, parametrized over every widget on its built-in scenario."""

import dataclasses
import subprocess
import sys

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from tests.contract import (
    WIDGETS,
    apply_random_actions,
    check_contract,
    check_scene,
    decode_packet,
    render_sent_scene,
    send_request,
)

import heldout as ho


@pytest.fixture(params=WIDGETS)
def widget_class(request):
    return getattr(ho, request.param)


@pytest.fixture
def widget(widget_class):
    widget = widget_class()
    yield widget
    widget.close()


def find_other_stop(widget):
    """Return a trait that has a control, preferably the lead, and another value for it."""
    stops = render_sent_scene(widget)["stops"]
    name = widget.lead or next(iter(stops))
    return name, next(stop for stop in stops[name][::-1] if stop != getattr(widget, name))


def test_the_same_arguments_give_the_same_scene(widget_class, widget):
    assert check_scene(widget) == render_sent_scene(widget_class())
    assert widget.to_python() == f"ho.{widget_class.__name__}()"


def test_result_is_frozen(widget):
    result = widget.result
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, dataclasses.fields(result)[0].name, None)
    assert not any(v.flags.writeable for v in vars(result).values() if isinstance(v, np.ndarray))


@pytest.mark.slow
def test_table_figure_and_notebook_png(widget):
    assert isinstance(widget.table(), pd.DataFrame) and len(widget.table())
    figure = widget.figure(dark=True)
    assert isinstance(figure, Figure) and figure.canvas.manager is None
    assert sorted(a.get_label() for a in figure.axes) == sorted(
        p.name for p in widget.scene().panels()
    )
    data, _ = widget._repr_mimebundle_()
    assert data["image/png"].startswith("iVBOR")
    assert "application/vnd.jupyter.widget-view+json" in data


def test_a_misspelt_keyword_or_name_raises(widget_class, widget):
    name = next(iter(widget.state))
    with pytest.raises(TypeError, match="Did you mean"):
        widget_class(**{name + "s": 1})
    with pytest.raises(ValueError, match="controls"):
        widget_class(controls=["nonsense"])
    with pytest.raises(ValueError, match="panels"):
        widget_class(panels=["nonsense"])


def test_a_bad_value_changes_nothing(widget):
    previous_state = widget.state
    for name in previous_state:
        with pytest.raises((ValueError, TypeError), match=name):
            setattr(widget, name, float("nan"))
    assert widget.state == previous_state


def test_observe_and_link(widget_class, widget):
    name, value = find_other_stop(widget)
    other, observed = widget_class(), []
    ipywidgets.link((widget, name), (other, name))
    widget.observe(lambda change: observed.append(change.new), name)
    send_request(widget, {"actions": [{"set": {name: value}}]})
    assert observed == [getattr(other, name)] == [getattr(widget, name)]


def test_only_the_selected_controls_and_panels_are_shown(widget_class, widget):
    name, _ = find_other_stop(widget)
    panel = next(widget.scene().panels()).name
    scene = widget_class(controls=[name], panels=[panel]).scene()
    assert {item.name for item in scene.inputs()} == {name}
    assert [p.name for p in scene.panels()] == [panel]
    assert not list(widget_class(controls=[]).scene().inputs())


@pytest.mark.slow
def test_prefetched_scenes_equal_those_of_a_new_widget(widget_class, widget):
    for _ in apply_random_actions(widget, steps=3, seed=1):
        previous_state, stops = widget.state, render_sent_scene(widget)["stops"]
        for name in list(stops)[:2]:
            for frame in send_request(widget, {"ahead": name, "values": stops[name][-2:]})[
                "frames"
            ]:
                assert frame["scene"] == render_sent_scene(widget_class(**frame["state"]))
        assert widget.state == previous_state


def test_the_lead_control_is_prefetched(widget):
    if widget.lead:
        name, value = find_other_stop(widget)
        assert send_request(widget, {"ahead": name, "values": [value]})["frames"]


@pytest.mark.slow
def test_random_actions_give_complete_scenes(widget):
    check_contract(widget, steps=20)


def test_the_initial_message_is_under_300_kb(widget):
    state = widget.get_state()
    assert len(state["_picture"]) + len(state["_esm"]) + len(state["_css"]) < 300_000
    assert decode_packet(state["_picture"])["current"]["state"].keys() == widget.state.keys()


@pytest.mark.slow
def test_basic_widgets_import_no_heavy_library():
    code = (
        "import sys, heldout as ho; ho.ThresholdExplorer(); ho.BiasVarianceCurve();"
        "print({'pandas', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
