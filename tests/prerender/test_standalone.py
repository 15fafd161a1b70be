"""The states and the transitions that a prerendered widget stores."""

import json
import time
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier
from tests.contract import WIDGETS, render_sent_scene
from tests.prerender.stores import list_states, list_values, parse_stores

import heldout as ho
from heldout.explorer import Explorer, Whole, replace_traits, slow
from heldout.prerender import policies, standalone
from heldout.prerender.planning import Budget
from heldout.scene import Scene, Slider

BUDGET_SECONDS = 600.0


def prerender_store(widget, grid=None, size=150_000, seconds=BUDGET_SECONDS):
    return parse_stores(
        standalone.prerender_widget(widget._session, grid, Budget(size, seconds)).store
    )[0]


def find_target(store, frame_index, changes):
    """Return the index of the target frame of ``changes``, ignoring the lead trait, or None."""
    sequence = next(sequence for sequence in store["tracks"] if frame_index in sequence["frames"])
    targets = (target for key, target, _ in sequence["moves"] if key == changes)
    return next(targets, None)


def list_enabled_values(store, sequence, name):
    return [changes[name] for changes, _, _ in sequence["moves"] if list(changes) == [name]]


def make_problem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3))
    return X, (X[:, 0] + rng.normal(size=120) > 0).astype(int)


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDGETS)
def test_the_lead_has_all_stops_and_frames_equal_live_ones(name):
    widget = getattr(ho, name)()
    state_before, stops = widget.state, widget.scene().stops()[widget.lead]
    store = prerender_store(widget, size=60_000, seconds=0.3)
    assert widget.state == state_before
    assert set(np.asarray(stops).tolist()) <= set(
        list_enabled_values(store, store["tracks"][0], widget.lead)
    )
    for frame in [store["frames"][0], store["frames"][-1]]:
        assert render_sent_scene(eval(frame["code"])) == frame["scene"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "widget",
    [
        'ho.ThresholdExplorer(controls=["threshold", "prevalence", "random_state"], n_samples=20)',
        'ho.SelectionBias(controls=["n_samples", "story"])',
        'ho.NoFreeLunch(controls=["simple", "n_known"])',
        'ho.LossExplorer(controls=["loss", "outlier"])',
    ],
)
def test_selected_controls_are_enabled_in_every_state(widget):
    widget = eval(widget)
    store = prerender_store(widget, size=40_000)
    assert len(store["tracks"]) > 1
    for sequence in store["tracks"]:
        for frame_index in sequence["frames"]:
            scene = store["frames"][frame_index]["scene"]
            for name, stops in scene["stops"].items():
                assert len(set(list_enabled_values(store, sequence, name)) & set(stops)) >= min(
                    len(stops), 3
                )
            for control in scene["controls"]:
                if control.get("sets"):
                    assert find_target(store, frame_index, control["sets"]) not in (
                        None,
                        frame_index,
                    )
                elif control["type"] == "Toggle":
                    assert sorted(list_enabled_values(store, sequence, control["name"])) == [
                        False,
                        True,
                    ]


def test_a_transition_ends_in_the_state_that_settle_gives():
    widget = ho.ThresholdExplorer(controls=["threshold", "goal", "capacity"], n_samples=20)
    store = prerender_store(widget, size=40_000)
    adjusted_count = 0
    for sequence in store["tracks"]:
        start = store["frames"][sequence["frames"][0]]["state"]
        for changes, target, keeps_lead in sequence["moves"]:
            expected = replace_traits(replace_traits(widget, **start), **changes)
            actual = store["frames"][target]
            assert actual["state"]["goal"] == expected.goal
            assert keeps_lead or actual["state"]["threshold"] == expected.threshold
            adjusted_count += expected.threshold != changes.get("threshold", start["threshold"])
    assert adjusted_count > 5


def test_a_hidden_control_does_not_multiply_the_frames():
    widget = ho.ThresholdExplorer(controls=["threshold", "goal", "min_recall"], n_samples=20)
    store = prerender_store(widget, size=40_000)
    assert len(list_values(store, "min_recall")) >= 3
    assert {s["min_recall"] for s in list_states(store) if s["goal"] == "manual"} == {0.8}


def test_the_last_seed_wraps_around_to_the_first():
    store, visited = (
        prerender_store(ho.ThresholdExplorer(controls=["random_state"], random_state=7)),
        [0],
    )
    for _ in range(policies.MAX_SEED_COUNT):
        (button,) = store["frames"][visited[-1]]["scene"]["controls"]
        visited.append(find_target(store, visited[-1], button["sets"]))
    assert [list_states(store)[frame_index]["random_state"] for frame_index in visited] == [
        *range(7, 16),
        7,
    ]


def test_the_store_grows_with_the_size_budget_and_stays_near_it():
    small, large = (
        standalone.prerender_widget(
            ho.SelectionBias()._session, budget=Budget(size, BUDGET_SECONDS)
        ).size
        for size in (100_000, 400_000)
    )
    assert small < 110_000 < large < 440_000


def test_reset_leads_to_the_initial_state():
    widget = ho.ThresholdExplorer(controls=["threshold"], n_samples=20)
    initial_state = widget.state
    widget.update(quality=0.777, threshold=0.123)
    store = prerender_store(widget)
    assert (
        list_states(store)[0] == widget.state and list_states(store)[store["home"]] == initial_state
    )


def test_a_grid_is_followed_exactly():
    widget = ho.ThresholdExplorer(n_samples=20)
    store = prerender_store(widget, {"prevalence": [0.1], "random_state": [1]})
    assert list_values(store, "prevalence") == [0.1, 0.3] and list_values(
        store, "random_state"
    ) == [0, 1]
    assert list_values(store, "quality") == [0.86] and len(store["tracks"]) == 4
    for sequence in store["tracks"]:
        stops = store["frames"][sequence["frames"][0]]["scene"]["stops"]["threshold"]
        assert set(stops) <= set(list_enabled_values(store, sequence, "threshold"))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"prevalance": [0.1]}, "Did you mean 'prevalence'"),
        ({"prevalence": [2]}, "from 0.001 to 0.999"),
        ({"prevalence": 0.1}, "needs a list"),
        ({"prevalence": [0.123]}, "No control here sets prevalence to 0.123. Its stops are"),
        ({"random_state": range(1000)}, "over 20,000 scenes"),
    ],
)
def test_an_invalid_grid_is_rejected_and_the_existing_file_is_kept(grid, message, tmp_path):
    (file := tmp_path / "w.html").write_text("Earlier")
    with pytest.raises((ValueError, TypeError), match=message):
        ho.ThresholdExplorer(n_samples=20).save_html(file, grid)
    assert file.read_text() == "Earlier"


class CountingTree(DecisionTreeClassifier):
    fitted_row_counts: ClassVar = set()

    def fit(self, X, y):
        self.fitted_row_counts.add(len(X))
        return super().fit(X, y)


def test_the_test_score_is_prerendered_only_after_lock():
    widget = ho.TuningExplorer.from_estimator(
        CountingTree(random_state=0),
        *make_problem(),
        param_name="max_depth",
        param_range=[1, 2, 3],
    )
    store = prerender_store(widget)
    assert list_values(store, "choice") == [0, 1, 2] and list_values(store, "looks") == [[]]
    assert CountingTree.fitted_row_counts.isdisjoint({96})  # No refit on the development set.
    widget.lock()
    assert list_values(prerender_store(widget), "looks") == [[0]]
    assert 96 in CountingTree.fitted_row_counts


def test_only_what_is_drawn_is_prerender():
    X, y = make_problem()
    widget = ho.SplitVisualiser.from_data(
        X + 31_415_000, y, estimator=DummyClassifier(), controls=["fold"]
    )
    assert "31415" not in json.dumps(prerender_store(widget))


@dataclass
class Clock:
    now: float = 0.0


class SlowWidget(Explorer[int]):
    """An explorer whose ``fit`` advances a fake clock by 60 s in each of its ten steps."""

    lead = "position"
    position, depth, size = Whole(0, 0, 9), Whole(0, 0, 9), Whole(0, 0, 9)

    @slow("Fitting", "depth")
    def fit(self):
        for step in range(10):
            self._data.now += 60
            yield step / 10
        return self.depth

    def draw(self):
        sliders = [Slider(name, name, range(10), "") for name in self.state]
        return Scene("SlowWidget?", f"{self.fit.if_ready()}", [], sliders)


def test_a_slow_estimator_is_abandoned_after_one_more_fit(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    store = prerender_store(SlowWidget.with_data(clock, "with_data("), seconds=3)
    assert clock.now == 11 * 60
    assert list_values(store, "position") == [*range(10)] and list_values(store, "depth") == [0]
    assert len(list_values(store, "size")) > 1
    assert {frame["scene"]["sentence"] for frame in store["frames"]} == {"0"}
