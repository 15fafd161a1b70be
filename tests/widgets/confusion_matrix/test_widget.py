"""The constructors, methods and scenes of `ConfusionMatrixExplorer`."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import FixedThresholdClassifier
from tests.contract import check_contract, check_scene, send_request

import heldout as ho
from heldout.scene import Hotspot, Labels
from heldout.scene._layout import to_plain_text

from_predictions = ho.ConfusionMatrixExplorer.from_predictions
from_estimator = ho.ConfusionMatrixExplorer.from_estimator

Y_TRUE = ["cat", "cat", "cat", "dog", "dog", "ant"]
Y_PRED = ["dog", "dog", "cat", "dog", "ant", "ant"]


def get_block(widget, name):
    return next(block for block in widget.scene().blocks() if block.name == name)


def get_sentence(widget):
    return to_plain_text(widget.scene().sentence)


def simulate_labels(class_count):
    rng = np.random.default_rng(class_count)
    y_true, guesses = rng.integers(class_count, size=(2, 40 * class_count))
    return y_true, np.where(rng.random(len(y_true)) < 0.7, y_true, guesses)


@pytest.mark.slow
def test_the_scenario_imports_no_heavy_library():
    code = (
        "import sys, heldout as ho; ho.ConfusionMatrixExplorer();"
        "print({'pandas', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_scene_opens_on_the_largest_confusion_in_the_given_nouns():
    widget = from_predictions(
        Y_TRUE, Y_PRED, noun=("fly", "flies"), title="Pets", display_labels={"cat": "<b>x</b>"}
    )
    assert widget.scene().question == "Pets"
    assert get_sentence(widget) == (
        "Of 3 flies of class “<b>x</b>”, 2 are predicted as “dog”. "
        "Recall of “<b>x</b>”: 33% (6% to 79%). Precision of “dog”: 33% (6% to 79%)."
    )
    assert widget.result.labels == ["ant", "cat", "dog"]


def test_rows_are_sorted_by_confidence():
    rng = np.random.default_rng(0)
    labels, probabilities = np.array(["z", "a", "m"]), rng.dirichlet(np.ones(3), 200)
    y_true, y_pred = rng.choice(labels, 200), labels[probabilities.argmax(axis=1)]
    widget = from_predictions(y_true, probabilities, labels=labels)
    expected = np.flatnonzero((y_true == "z") & (y_pred == "m"))
    expected = expected[np.argsort(-probabilities[expected, 2])]
    assert widget.rows(true="z", predicted="m").tolist() == expected.tolist()
    assert sorted(widget.rows(predicted="a")) == np.flatnonzero(y_pred == "a").tolist()
    widget.select("z", "m")
    first_row = f"Positions: {expected[0]} ({probabilities[expected[0], 2]:.0%})"
    assert to_plain_text(get_block(widget, "cases").lines[0]).startswith(first_row)
    with pytest.raises(ValueError, match="true='b' is not a class"):
        widget.rows(true="b")


@pytest.mark.parametrize("estimator", [LogisticRegression(alpha=100), RidgeClassifier()])
def test_from_estimator_equals_scikit_learn(estimator):
    X, y = load_iris(return_X_y=True, as_frame=True)
    estimator.fit(X[::2], y[::2])
    widget = from_estimator(estimator, X[1::2], y[1::2])
    expected = confusion_matrix(y[1::2], estimator.predict(X[1::2]))
    np.testing.assert_array_equal(widget.result.matrix, expected)
    check_contract(widget, steps=4, estimator=estimator, X=X[1::2], y=y[1::2])


def test_confidence_is_that_of_the_class_that_a_threshold_classifier_predicts():
    X, y = np.arange(10.0)[:, None], np.arange(10) > 4
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.05).fit(X, y)
    false_positives = np.flatnonzero(model.predict(X) & ~y)
    assert len(false_positives) > 1
    rows = from_estimator(model, X, y).rows(true=False, predicted=True)
    assert rows.tolist() == false_positives[::-1].tolist()


@pytest.mark.parametrize(("class_count", "zoom"), [(5, False), (40, True)])
def test_each_hotspot_selects_the_cell_under_it(class_count, zoom):
    widget = from_predictions(*simulate_labels(class_count), order="confusion", zoom=zoom)
    panel = get_block(widget, "matrix")
    ticks = panel.x.get_tick_labels()
    assert len(ticks) == min(class_count, 10)
    [labels] = [mark for mark in panel.marks if isinstance(mark, Labels)]
    hotspots = [mark for mark in panel.marks if isinstance(mark, Hotspot)]
    for hotspot, text in zip(hotspots, labels.text, strict=True):
        true, predicted = int(ticks[hotspot.y0 + 0.5]), int(ticks[hotspot.x0 + 0.5])
        assert int(text) == widget.result.matrix[true, predicted]
        widget.select(true, predicted)
        assert hotspot.sets == {"rank": widget.rank}


def test_a_click_on_a_large_matrix_selects_the_nearest_non_empty_cell():
    widget = from_predictions([*range(50), 10, 40, 40], [*range(50), 30, 5, 5])
    send_request(widget, {"actions": [{"panel": "matrix", "at": [0.63, 0.8]}]})
    assert get_sentence(widget).startswith("Of 2 rows of class 10, 1 is predicted as 30.")


def test_images_are_drawn_in_the_order_of_the_rows():
    images = np.zeros((3, 2, 2))
    images[0, 0, 0], images[1, 1, 1] = 255, 128
    probabilities = [[0.4, 0.6], [0.1, 0.9], [1, 0]]
    widget = from_predictions([0, 0, 0], probabilities, labels=[0, 1], images=images)
    _, pixels, captions = get_block(widget, "cases").marks
    assert (pixels.alpha.tolist(), pixels.y0.tolist()) == ([0.5, 1], [0.5, 0])
    assert captions.text == ["90%", "60%"]


@pytest.mark.slow
@pytest.mark.parametrize("class_count", [2, 12, 13, 100])
def test_the_contract_holds_on_user_data(class_count):
    y_true, y_pred = (np.char.add("<b>class ", y.astype(str)) for y in simulate_labels(class_count))
    rows = np.arange(len(y_true))
    columns = {"sample_weight": rows % 3 / 2, "groups": rows // 4}
    widget = from_predictions(y_true, y_pred, labels=np.unique(y_true), noun="photo", **columns)
    check_contract(widget, steps=8, y_true=y_true, y_pred=y_pred, **columns)
    assert widget.figure().axes


@pytest.mark.parametrize(
    ("y_true", "y_pred", "options"),
    [
        ([1], [1], {}),
        ([0, 1], [1, 0], {"images": np.zeros((2, 3, 5))}),
        (range(20), range(20), {}),
        ([0, 1], [1, 0], {"labels": [0, 5]}),
        ([0, 1], [1, 1], {"labels": [0, *range(2, 20)], "sample_weight": [0, 1]}),
        ([0, 1, 1], [1, 1, 0], {"sample_weight": [1e-90, 1e90, 1], "times": [1, 2, 3]}),
    ],
)
def test_degenerate_data_gives_complete_scenes(y_true, y_pred, options):
    widget = from_predictions(y_true, y_pred, **options)
    for normalize in ("none", "true", "pred"):
        for rank in (1, widget.result.matrix.size):
            widget.update(normalize=normalize, rank=rank, order="confusion", zoom=rank > 1)
            check_scene(widget)


def test_the_note_explains_missing_intervals_and_omitted_rows():
    note = from_predictions(Y_TRUE, Y_PRED, labels=["cat", "dog"], groups=[1, 2] * 3).scene().note
    assert "omits 2 with a class outside labels" in note
    assert "the rows come from 2 groups" in note


def test_later_changes_to_the_arrays_have_no_effect():
    y_true, probabilities, weights = np.zeros(2, np.uint8), np.eye(2), np.ones(2)
    widget = from_predictions(y_true, probabilities, labels=[0, 1], sample_weight=weights)
    y_true[:], probabilities[:], weights[:] = 1, 0, 9
    widget.select(0, 0)
    assert widget.rows(true=0).tolist() == [0, 1]
    assert to_plain_text(get_block(widget, "cases").lines[0]) == "Positions: 0 (100%)."


@pytest.mark.parametrize(
    ("y_true", "y_pred", "options", "message"),
    [
        ([0, 1], [0], {}, "numbers of rows differ"),
        ([0, 1], [0.2, 0.9], {}, "y_pred holds continuous values"),
        ([0, 1], [0, np.inf], {}, "y_pred holds continuous values"),
        ([0, None], [0, 1], {}, "y_true is missing"),
        (["a", "b"], np.array(["a", " "]), {}, r"y_pred is missing in 1 row \(position 1"),
        ([0, 1], ["0", "1"], {}, "Use the same labels"),
        ([0, "a"], [0, "a"], {}, "all strings"),
        (range(101), range(101), {}, "101 classes; the limit is 100"),
        ([0, 1], [0, 1], {"labels": [0, 0]}, "labels has duplicates"),
        ([0, 1], [0, 1], {"labels": ["a"]}, "Pass labels that occur in y_true"),
        ([0, 1], np.eye(2), {}, "labels=model.classes_"),
        ([0, 1], [[2, -1], [0, 1]], {"labels": [0, 1]}, r"outside \[0, 1\] in 1 row"),
        ([0, 1], [[np.nan, 1], [0, 1]], {"labels": [0, 1]}, "y_pred is missing"),
        ([0, 1], [["a", "b"]] * 2, {"labels": [0, 1]}, "matrix of probabilities"),
        ([0, 1], pd.DataFrame(np.eye(2)), {"labels": [1, 0]}, r"Pass y_pred\[labels\]"),
        ([0, 1], [0, 1], {"sample_weight": [1, -1]}, "sample_weight is negative"),
        ([0, 1], [0, 1], {"images": np.zeros((2, 64))}, "images has shape"),
        ([0, 1], [0, 1], {"images": np.full((2, 1, 1), np.nan)}, "images has missing"),
        ([0, 1], [0, 1], {"display_labels": ["a"]}, "1 names for the 2 classes"),
        ([0, 1], [0, 1], {"noun": 3}, "noun is 3"),
        ([0, 1], [0, 1], {"title": 3}, "title is 3"),
        ([0, 1], [0, 1], {"rank": 5}, "rank must be at most 4"),
        ([0, 1], [0, 1], {"n_train": 50}, "n_train"),
    ],
)
def test_invalid_input_raises(y_true, y_pred, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_predictions(y_true, y_pred, **options)


def test_an_unfitted_estimator_or_a_regressor_raises():
    X, y = [[0], [1]], [0, 1]
    with pytest.raises(ValueError, match="not fitted"):
        from_estimator(LogisticRegression(), X, y)
    with pytest.raises(TypeError, match="Pass a classifier"):
        from_estimator(LinearRegression().fit(X, y), X, y)
