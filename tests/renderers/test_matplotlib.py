"""Rendering of scenes as matplotlib figures."""

import base64
import itertools

import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.spatial.distance import pdist

from heldout.renderers.matplotlib import render_figure, render_png
from heldout.scene import (
    EDGE,
    Axis,
    Cell,
    Code,
    Grid,
    Labels,
    Line,
    Notes,
    Panel,
    Points,
    Scene,
    Stack,
    Term,
    Tile,
    Tiles,
)
from heldout.scene.palette import PALETTE


def render_axes(*marks):
    panel = Panel("plot", Axis(0, 10), Axis(0, 10), marks, alt="A plot.")
    (axes,) = render_figure(Scene("Why?", "", [[panel]])).axes
    return axes


def test_marks_are_in_data_coordinates():
    points, line = render_axes(Points([1, 2, 11], 3), Line([-EDGE, EDGE], [4, 5])).collections
    np.testing.assert_allclose(points.get_offsets(), [[1, 3], [2, 3]])
    np.testing.assert_allclose(line.get_segments(), [[[0, 4], [10, 5]]])


def test_beeswarm_points_fit_without_overlap():
    x = np.random.default_rng(0).normal(5, 0.3, 100)
    axes = render_axes(Points(x, 0, pile_to=4))
    (points,) = axes.collections
    centers = np.asarray(points.get_offsets())
    np.testing.assert_allclose(centers[:, 0], x)
    assert 0 < centers[:, 1].min() < centers[:, 1].max() < 4
    radius = np.sqrt(points.get_sizes().max()) * axes.figure.dpi / 72
    assert pdist(axes.transData.transform(centers)).min() >= 1.9 * radius


def test_coincident_labels_are_separated_and_hints_omitted():
    axes = render_axes(Labels(5, 5, ["one", "two", "three"]), Labels(1, 1, "Drag", hint=True))
    assert [text.get_text() for text in axes.texts] == ["one", "two", "three"]
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_readout_text_is_drawn_literally_and_wrapped():
    readouts = [
        Tiles("tiles", [Tile("Cost", "$1_$")]),
        Grid("grid", ["Model", "Score"], [["Tree", Cell("91%")]]),
        Notes("notes", ["word " * 100]),
        Code("code", "fit(X)"),
    ]
    figure = render_figure(Scene("Why?", "", [[Stack("stack", readouts)]]))
    assert {"$1_$", "Tree", "91%", "fit(X)"} <= {text.get_text() for text in figure.texts}
    assert sum(text.get_text().count("word") for text in figure.texts) == 100
    assert all(text.get_window_extent().x1 < figure.bbox.x1 for text in figure.texts)


@pytest.mark.parametrize(("dark", "palette_index"), [(False, 0), (True, 1)])
def test_background_follows_theme(dark, palette_index):
    figure = render_figure(Scene("Why?", "", []), dark=dark)
    assert to_hex(figure.get_facecolor()) == PALETTE["surface"][palette_index]


def test_png_has_alt_text():
    data, metadata = render_png(Scene("Why?", ["Recall is ", Term("80%"), "."], []))
    assert base64.b64decode(data).startswith(b"\x89PNG")
    assert metadata == {"alt": "Why? Recall is 80%."}
