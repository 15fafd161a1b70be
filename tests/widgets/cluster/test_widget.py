"""`ClusterExplorer` on the built-in scenarios and on user data."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale
from tests.contract import check_contract, check_scene, render_sent_scene, send_request

import heldout as ho
from heldout.explorer import replace_traits
from heldout.scene._layout import to_plain_text
from heldout.widgets.cluster.data import simulate_shoppers

from_data = ho.ClusterExplorer.from_data
SHOPPERS = simulate_shoppers(0)


@pytest.mark.parametrize("seed", range(12))
def test_the_shopper_classes_are_recovered_only_with_standardization(seed):
    dataset = simulate_shoppers(seed)
    widget = from_data(dataset.X, dataset.classes.codes, random_state=seed)
    assert widget.result.adjusted_rand > 0.8
    assert len({0, 40, 80} & set(widget.result.unusual)) >= 2
    assert replace_traits(widget, scale=False).compute().adjusted_rand < 0.65


def test_kmeans_reduces_the_inertia_of_uniform_noise():
    rng = np.random.default_rng(0)
    result = from_data(rng.random((200, 2)), rng.integers(3, size=200)).result
    assert result.spread_left < 0.45 and abs(result.adjusted_rand) < 0.05


@pytest.mark.parametrize("scaled", [False, True])
def test_the_wine_clusters_match_scikit_learn(scaled):
    wine, result = ho.datasets.wine(), ho.ClusterExplorer(story="wine", scale=scaled).result
    reference = KMeans(3, n_init=20, random_state=0).fit(
        scale(wine.matrix) if scaled else wine.matrix
    )
    assert result.inertia == pytest.approx(reference.inertia_, rel=1e-3)
    assert result.adjusted_rand == pytest.approx(adjusted_rand_score(wine.y, result.labels))
    assert (result.adjusted_rand > 0.85) if scaled else (result.adjusted_rand < 0.4)
    assert result.centres[0] == pytest.approx(wine.matrix[result.labels == 0].mean(axis=0))


def test_each_step_matches_a_worked_example():
    widget = from_data([[0], [2], [9], [11]], starts=[0, 1], scale=False, step=0)
    assert (widget.result.labels == -1).all() and np.isnan(widget.result.inertia)
    for step, labels, centers, inertia in [
        (1, [0, 1, 1, 1], [0, 2], 130),
        (2, [0, 1, 1, 1], [0, 22 / 3], 402 / 9),
        (999, [0, 0, 1, 1], [1, 10], 4),
    ]:
        widget.step = step
        assert widget.result.labels.tolist() == labels
        assert widget.result.centres[:, 0] == pytest.approx(centers)
        assert widget.result.inertia == pytest.approx(inertia)


def test_a_local_minimum_is_reported_and_dragging_an_initial_center_escapes_it():
    widget = from_data([[0, 0], [0, 1], [9, 0], [9, 1]], starts=[0, 1], scale=False)
    assert widget.result.inertia == 81 and "A better start" in to_plain_text(
        widget.scene().sentence
    )
    drag = {"panel": "map", "drag": "starts", "mark": 0, "index": 1, "at": [1, 1]}
    send_request(widget, {"actions": [drag]})
    assert widget.starts == (0, 3) and widget.result.inertia == 1


def test_class_labels_are_sent_to_the_browser_only_when_revealed():
    y = np.array(["secret", "b", "c"])[SHOPPERS.classes.codes]
    widget = from_data(SHOPPERS.X, y)
    assert (widget.result.labels == from_data(SHOPPERS.X).result.labels).all()
    assert "secret" not in json.dumps(render_sent_scene(widget))
    widget.reveal = True
    assert "secret" in json.dumps(render_sent_scene(widget))


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        pd.DataFrame,
        lambda X: pd.DataFrame(X).astype("Float64"),
        lambda X: pd.DataFrame(X).astype(object),
        pl.DataFrame,
        sparse.csr_matrix,
        lambda X: X * 1e-30,
        lambda X: X + 1e9,
        lambda X: np.c_[X, np.full(len(X), 0.1)],
    ],
)
def test_the_clusters_do_not_depend_on_container_type_scale_or_offset(convert):
    assert (
        from_data(convert(SHOPPERS.X)).result.labels == ho.ClusterExplorer().result.labels
    ).all()


def test_the_input_is_copied():
    widget = from_data(X := SHOPPERS.X.copy())
    X[:] = 0
    widget.scale = False
    assert widget.result.inertia == ho.ClusterExplorer(scale=False).result.inertia


@pytest.mark.parametrize(
    "X", [[[1]], [[1, 2], [3, 4]], np.full((9, 3), 0.1), [[0, 0]] * 5 + [[1, 1]] * 5]
)
def test_the_contract_holds_on_tiny_constant_and_tied_data(X):
    y = np.arange(len(X)) % 2
    check_contract(from_data(X, y), X=X, y=y)


@pytest.mark.slow
def test_markup_in_names_is_rendered_as_text():
    X = pd.DataFrame(ho.datasets.iris().matrix, columns=["<b>x</b>", "$a_$", "=1+1", "</script>"])
    y = pd.Series(["<b>x</b>", "$a_$", "=1+1"]).repeat(50).reset_index(drop=True)
    widget = from_data(X, y, x_column=1, y_column=0, reveal=True)
    assert next(widget.scene().panels()).x.label == "$a_$"
    widget.figure().draw_without_rendering()
    check_contract(widget, X=X, y=y)


@pytest.mark.slow
def test_a_large_dataset_is_subsampled_for_plotting_but_not_for_clustering():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=60_000)
    X = rng.normal(size=(60_000, 3)) + 5 * np.eye(3)[y]
    widget = from_data(X, y, unusual=True, scale=False)
    assert len(json.dumps(check_scene(widget))) < 100_000 and "400 rows" in widget.scene().note
    result = widget.result
    distances = np.linalg.norm(X - result.centres[result.labels], axis=1)
    assert result.unusual.tolist() == np.argsort(-distances)[:3].tolist()
    assert result.inertia == pytest.approx(KMeans(3, random_state=0, n_init=3).fit(X).inertia_)


@pytest.mark.parametrize(
    ("X", "keywords", "message"),
    [
        ([[1, 2], [np.nan, 3]], {}, "column 0 is missing in 1 row"),
        ([[1, 2], [np.inf, 3]], {}, "infinite"),
        ([[1, 2], [1e200, 3]], {}, "larger unit"),
        (pd.DataFrame({"a": [1, 2], "town": ["x", "y"]}), {}, "'town' must hold numbers.*Drop"),
        ([1, 2, 3], {}, "one dimension"),
        (np.zeros((0, 2)), {}, "no rows"),
        (np.broadcast_to(0.0, (10**6, 100)), {}, "limits"),
        ([[1], [2]], {"y": [0]}, "rows differ"),
        ([[1], [2]], {"y": ["a", None]}, "y is missing"),
        (pd.DataFrame([1, 2], index=[7, 3]), {"y": pd.Series([0, 1])}, "indexes differ"),
        ([[1], [2]], {"n_clusters": 3}, "rows in X, 2, not 3"),
        ([[1], [2]], {"reveal": True}, "Pass y"),
        ([[1], [2]], {"starts": [0, 2]}, "one row index per cluster"),
        ([[1], [2]], {"x_column": 1}, "column indices from 0 to 0"),
        ([[1], [2]], {"story": "wine"}, "built-in"),
    ],
)
def test_invalid_input_raises_a_descriptive_error(X, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_data(X, **keywords)
