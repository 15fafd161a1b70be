"""Filtering a scene by control and block names."""

from heldout.scene import Axis, Handle, Notes, Panel, Scene, Slider, Stack, Toggle

HANDLE = Handle("threshold", "Threshold", [0.25, 0.5], "0.5", x=0.5)
PANEL = Panel("scores", Axis(), Axis(), [HANDLE], alt="Scores.", on_click=lambda x, y: {})
SIDEBAR = Stack("sidebar", [Notes("first", []), Notes("second", [])])
SCENE = Scene("Why?", "", [[PANEL, SIDEBAR]], [Toggle("shuffle", "Shuffle")])


def get_names(items):
    return [item.name for item in items]


def test_unselected_handle_is_drawn_but_disabled():
    scene = SCENE.only(["shuffle"], None)
    (panel,) = scene.panels()
    assert get_names(scene.inputs()) == ["shuffle"]
    assert get_names(panel.marks) == ["threshold"] and panel.on_click is None


def test_handle_of_removed_panel_becomes_slider():
    (slider,) = SCENE.only(["threshold"], ["first"]).controls
    assert isinstance(slider, Slider) and slider.stops == HANDLE.stops


def test_stack_keeps_selected_children_or_all_if_itself_selected():
    assert get_names(SCENE.only(None, ["second"]).blocks()) == ["sidebar", "second"]
    assert get_names(SCENE.only(None, ["sidebar"]).blocks()) == ["sidebar", "first", "second"]
