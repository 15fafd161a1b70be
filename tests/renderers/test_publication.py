"""Figures for publication: one panel, a user's Axes, rcParams and small sizes."""

import io
import itertools
import pickle

import matplotlib.style
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.spatial.distance import pdist
from sklearn.metrics import auc, roc_auc_score
from tests.contract import WIDGETS

import heldout as ho
from heldout.renderers.matplotlib.publication import render_publication_figure
from heldout.scene import Axis, Handle, Labels, Panel, Points, Scene, Stack
from heldout.scene.palette import PALETTE

COLUMN_SIZE = 3.4, 3


@pytest.fixture(scope="module")
def widget():
    return ho.ThresholdExplorer()


def create_axes(column_count=1, figsize=COLUMN_SIZE, layout=None):
    figure = Figure(figsize=figsize, layout=layout)
    FigureCanvasAgg(figure)
    return figure.subplots(1, column_count)


def create_scene(*marks, x=None, y=None, title=""):
    panel = Panel("plot", x or Axis(0, 10), y or Axis(0, 10), marks, alt="A plot.", title=title)
    return Scene("Why?", "", [[panel]])


def get_text_boxes(figure):
    """Return the string and the bounding box of every text that a draw renders."""
    drawn, draw = {}, Text.draw

    def record_draw(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn[text] = text.get_text(), text.get_window_extent(renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", record_draw)
        FigureCanvasAgg(figure).draw()
    return list(drawn.values())


def get_texts(figure):
    return [text for text, _ in get_text_boxes(figure)]


def assert_legible(figure):
    """Assert that no text is clipped or overlaps other text by more than one pixel."""
    boxes = [(text, box.padded(-0.5)) for text, box in get_text_boxes(figure)]
    assert boxes
    for text, box in boxes:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), text
    for (first, first_box), (second, second_box) in itertools.combinations(boxes, 2):
        assert not first_box.overlaps(second_box), (first, second)


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDGETS)
def test_every_block_fits_one_column(name):
    scene = getattr(ho, name)().scene()
    for block in scene.blocks():
        if not isinstance(block, Stack):
            figure = render_publication_figure(scene, block.name, figsize=COLUMN_SIZE)
            assert tuple(figure.get_size_inches()) == COLUMN_SIZE
            assert_legible(figure)
            assert not any("drag" in text.get_text().lower() for text in figure.findobj(Text))


def test_roc_curve_is_in_data_coordinates():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=60)
    scores = (rng.random(60) + 0.4 * y) / 1.4
    axes = create_axes()
    assert ho.ThresholdExplorer.from_predictions(y, scores).figure("roc", ax=axes) is axes.figure
    lines = [each for each in axes.collections if isinstance(each, LineCollection)]
    curve = max((segment for line in lines for segment in line.get_segments()), key=len)
    assert auc(*curve.T) == pytest.approx(roc_auc_score(y, scores))


def test_axes_follow_rcparams_of_the_call(widget):
    style = {
        "font.family": "serif",
        "font.serif": ["STIXGeneral"],
        "font.size": 7,
        "axes.labelsize": 9,
        "lines.linewidth": 0.8,
        "axes.spines.top": False,
        "axes.facecolor": "#ffeedd",
    }
    with matplotlib.rc_context(style):
        axes = create_axes(layout="constrained")
        widget.figure("roc", ax=axes)
    assert_legible(axes.figure)
    texts = [*axes.texts, axes.title, axes.xaxis.label, *axes.get_xticklabels()]
    assert {text.get_fontname() for text in texts} == {"STIXGeneral"}
    assert axes.xaxis.label.get_fontsize() == 9
    assert all(4.5 <= text.get_fontsize() <= 7 for text in axes.texts)
    lines = [each for each in axes.collections if isinstance(each, LineCollection)]
    assert max(line.get_linewidth()[0] for line in lines) == pytest.approx(0.8)
    assert axes.spines["left"].get_visible() and not axes.spines["top"].get_visible()
    assert to_hex(axes.get_facecolor()) == "#ffeedd"


def test_other_axes_and_rcparams_are_unchanged(widget):
    target, other = create_axes(2, (7, 3))
    other.plot([1, 2])
    figure = target.figure

    def get_state():
        figure.canvas.draw()
        right_half = np.array(figure.canvas.buffer_rgba())[:, 355:].tobytes()
        rcparams = {
            name: matplotlib.rcParams[name] for name in matplotlib.rcParams if name != "backend"
        }
        return right_half, figure.get_children(), figure.get_layout_engine(), rcparams

    expected = get_state()
    widget.figure("cases", ax=target)
    assert get_state() == expected


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["constrained", "tight"])
def test_layout_engines_and_vector_formats(widget, layout):
    left, right = create_axes(2, (7, 3), layout)
    widget.figure("cases", ax=left)
    figure = ho.BiasVarianceCurve().figure("curve", ax=right)
    left.set_title("(a) $x^2$", loc="left")
    assert_legible(figure)
    for file_format, signature in [("pdf", b"%PDF"), ("svg", b"<?xml")]:
        figure.savefig(buffer := io.BytesIO(), format=file_format, bbox_inches="tight")
        assert buffer.getvalue().startswith(signature)
    figure.set_size_inches(6, 2.8)
    assert_legible(pickle.loads(pickle.dumps(figure)))


def test_beeswarm_is_refitted_after_a_resize():
    axes = create_axes(figsize=(8, 6))
    x = np.random.default_rng(0).normal(5, 1, 80)
    figure = render_publication_figure(create_scene(Points(x, 0, pile_to=8)), ax=axes)
    figure.set_size_inches(3, 2)
    figure.canvas.draw()
    (points,) = axes.collections
    radius = np.sqrt(points.get_sizes().max()) * figure.dpi / 72
    assert pdist(axes.transData.transform(points.get_offsets())).min() >= 1.8 * radius


def test_handles_become_values():
    scene = create_scene(
        Handle("cutoff", "Drag the cutoff", [3], "3", x=3),
        Handle("slope", "Slope", [1], "1 per day", x=6, y=5),
        Labels(6, 5, "tilt"),
        Labels(1, 1, "Drag here", hint=True),
    )
    (axes,) = render_publication_figure(scene, "plot").axes
    assert {text.get_text() for text in axes.texts} == {"cutoff = 3", "1 per day"}
    assert not any(text.get_bbox_patch() for text in axes.texts)
    line, point = axes.collections
    np.testing.assert_allclose(line.get_segments(), [[[3, 0], [3, 10]]])
    np.testing.assert_allclose(point.get_offsets(), [[6, 5]])


def test_labels_outside_new_limits_are_hidden():
    figure = render_publication_figure(create_scene(Labels([1, 9], 5, ["near", "far"])), "plot")
    figure.axes[0].set_xlim(0, 5)
    assert {"near", "far"} & set(get_texts(figure)) == {"near"}


def test_two_panels_share_one_axes(widget):
    axes = create_axes(layout="constrained")
    widget.figure("roc", ax=axes)
    assert_legible(ho.ThresholdExplorer(threshold=0.52).figure("roc", ax=axes))


@pytest.mark.parametrize("label", ["$a_$", r"\$a_$ and $"])
def test_dollar_signs_stay_text(label):
    axis = Axis(0, 10, label, ticks={5: label})
    scene = create_scene(Labels(5, 5, label), x=axis, y=axis, title=label)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure = render_publication_figure(scene, "plot", figsize=(5, 4))
        figure.axes[0].texts[0].set_path_effects([])
        figure.savefig(buffer := io.StringIO(), format="svg")
    assert buffer.getvalue().count(f">{label}</text>") == 6


def test_crowded_category_names_are_all_kept():
    names = [f"group {index}" for index in range(24)]
    scene = create_scene(y=Axis(-1, 24, ticks=dict(enumerate(names))))
    figure = render_publication_figure(scene, "plot", figsize=COLUMN_SIZE)
    assert_legible(figure)
    assert set(names) <= set(get_texts(figure))


def test_labels_that_cannot_fit_warn_in_axes_and_raise_in_a_new_figure():
    scene = create_scene(Labels(np.linspace(0, 10, 40), 5, "overlapping", dodge=False))
    with pytest.raises(ValueError, match="larger figsize"):
        render_publication_figure(scene, "plot")
    figure = render_publication_figure(scene, ax=create_axes())
    with pytest.warns(UserWarning, match="'plot' overlap"):
        figure.canvas.draw()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keywords", "has_heading"),
    [
        ({"panel": "roc"}, False),
        ({"panel": "roc", "heading": True, "figsize": COLUMN_SIZE}, True),
        ({"panel": "matrix", "heading": True}, True),
        ({"heading": False}, False),
        ({"figsize": (7, 5)}, True),
        ({"figsize": (3.4, 9), "heading": False}, False),
    ],
)
def test_heading_and_reflow(widget, keywords, has_heading):
    figure, scene = widget.figure(**keywords), widget.scene()
    assert_legible(figure)
    text = " ".join(" ".join(get_texts(figure)).split())
    assert (scene.question in text) == (scene.note in text) == has_heading
    if "panel" not in keywords:
        assert {axes.get_label() for axes in figure.axes} == {each.name for each in scene.panels()}


def test_dark_theme(widget):
    assert to_hex(widget.figure("roc", dark=True).get_facecolor()) == PALETTE["surface"][1]
    with matplotlib.style.context("dark_background"):
        axes = create_axes()
        render_publication_figure(create_scene(Points(1, 1, role="model")), ax=axes)
    assert to_hex(axes.collections[0].get_facecolor()) == PALETTE["model"][1]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"panel": "rok"}, ValueError, "'cases'.*'roc'.*got 'rok'"),
        ({"panel": ["roc"]}, TypeError, "panel must be one of"),
        ({"figsize": COLUMN_SIZE}, ValueError, "does not fit.*panel=.*'roc'"),
        ({"panel": "roc", "figsize": (1, 1), "heading": True}, ValueError, "heading=False"),
        ({"figsize": 3}, ValueError, "figsize must be"),
        ({"figsize": (np.nan, 3)}, ValueError, "figsize must be"),
        ({"figsize": (800, 600)}, ValueError, "in inches"),
        ({"heading": "Title"}, TypeError, "heading must be"),
        ({"panel": "roc", "ax": [1, 2]}, TypeError, "one matplotlib Axes"),
    ],
)
def test_invalid_arguments(widget, keywords, error, message):
    with pytest.raises(error, match=message):
        widget.figure(**keywords)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "panel=.*'roc'"),
        ({"panel": "matrix"}, "not a plot.*Omit ax"),
        ({"panel": "roc", "figsize": COLUMN_SIZE}, "figsize=.*new Figure"),
        ({"panel": "roc", "heading": True}, "heading=True.*new Figure"),
    ],
)
def test_invalid_arguments_leave_axes_empty(widget, keywords, message):
    axes = create_axes()
    with pytest.raises(ValueError, match=message):
        widget.figure(ax=axes, **keywords)
    assert not axes.has_data()
