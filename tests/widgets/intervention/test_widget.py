"""The scenes and the table of `InterventionExplorer` agree with its result in every scenario."""

import numpy as np
import pytest
from tests.contract import check_contract, check_scene

import heldout as ho
from heldout.scene import Points
from heldout.scene._layout import to_plain_text
from heldout.widgets.intervention.model import SCENARIOS

MAIN_TRAITS = {story: scenario.main_trait for story, scenario in SCENARIOS.items()}


def render_sentence(**traits):
    return to_plain_text(ho.InterventionExplorer(**traits).scene().sentence)


def test_the_default_scene_shows_confounding():
    result, sentence = ho.InterventionExplorer().result, render_sentence()
    assert result.observed > result.intervened + 8
    assert f"about {result.observed:.0f}" in sentence
    assert f"average {result.intervened:.0f} (it was {result.intervened:.0f})" in sentence


def test_the_sentences_state_the_worked_examples():
    assert "from 60 to 70, yet the same 63 arrive" in render_sentence(story="campaign")
    assert "$1,790 more" in render_sentence(story="job_training")
    assert "$15,200 less" in render_sentence(story="job_training")


@pytest.mark.parametrize(("story", "trait"), MAIN_TRAITS.items())
def test_every_point_is_within_the_axis_limits(story, trait):
    widget = ho.InterventionExplorer(story=story)
    stops = widget.scene().stops()[trait]
    for seed in range(12):
        effects = {"effect": (-1, 0, 3)[seed % 3], "class_effect": (-5, 4, 15)[seed % 3]}
        widget.update(**{trait: stops[-1] if seed % 2 else stops[0]}, random_state=seed, **effects)
        for panel in widget.scene().panels():
            for points in (mark for mark in panel.marks if isinstance(mark, Points)):
                coordinates = np.append(panel.x.to_unit(points.x), panel.y.to_unit(points.y))
                assert ((coordinates >= 0) & (coordinates <= 1)).all(), (panel.name, widget)
    widget.reset()
    check_contract(widget, steps=4)


@pytest.mark.parametrize("bound", ["low", "high"])
@pytest.mark.parametrize(("story", "trait"), MAIN_TRAITS.items())
def test_a_main_trait_selects_its_story_and_renders_at_its_limits(story, trait, bound):
    limit = getattr(getattr(ho.InterventionExplorer, trait), bound)
    widget = ho.InterventionExplorer(**{trait: limit})
    assert widget.story == story
    check_scene(widget)


def test_the_table_has_each_value_with_its_interval():
    widget = ho.InterventionExplorer(story="job_training")
    table, result = widget.table().set_index("quantity"), widget.result
    assert tuple(table.loc["trial"]) == (result.trial, *result.trial_interval)
    assert table.value["trainees"] == 185
