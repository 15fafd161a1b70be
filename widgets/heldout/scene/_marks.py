"""Marks: the graphical primitives of a panel, in data coordinates.

A field typed ``Each`` or ``Coordinates`` takes one value for the whole mark, or one per item.
Coordinates must be finite. Sizes and line widths are in pixels at a font size of 14 px.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

type Each[T] = T | Sequence[T] | NDArray[Any]
type Coordinates = ArrayLike

#: As a coordinate, the right or top edge of the panel; ``-EDGE`` is the left or bottom edge.
EDGE = 1e300

#: The vertices of each marker at radius 1, with y pointing up. None is a circle.
SHAPES: dict[str, list[tuple[float, float]] | None] = {
    "circle": None,
    "square": [(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
    "diamond": [(0, 1.22), (1.22, 0), (0, -1.22), (-1.22, 0)],
    "triangle": [(0, 1.2), (1.15, -0.85), (-1.15, -0.85)],
    "down": [(0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
    "cross": [
        *[(0, 0.4), (0.7, 1.1), (1.1, 0.7), (0.4, 0), (1.1, -0.7), (0.7, -1.1)],
        *[(0, -0.4), (-0.7, -1.1), (-1.1, -0.7), (-0.4, 0), (-1.1, 0.7), (-0.7, 1.1)],
    ],
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """The base class of the marks.

    Parameters
    ----------
    role : str or array-like of str
        The colour, as a key of ``heldout.scene.palette.PALETTE``.
    alpha : float or array-like
        The opacity, from 0 to 1.
    tags : str or array-like of str
        Space-separated tags. While a readout highlights some tags, other tagged items fade.
    key : str
        Identifies an animated mark across scenes, when its index in the panel can change.

    Examples
    --------
    >>> points = Points([1, 2], [3, 4], role=["train", "test"], alpha=0.5)
    >>> isinstance(points, Mark), points.role
    (True, ['train', 'test'])
    """

    role: Each[str] = "ink"
    alpha: Each[float] = 1.0
    tags: Each[str] = ""
    key: str = ""


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """A scatter plot. Points outside the panel are not drawn.

    Parameters
    ----------
    x, y : float or array-like
        The centres.
    size : float or array-like
        The radius.
    shape : str or array-like of str
        "circle", "square", "diamond", "triangle", "down" or "cross".
    hollow : bool or array-like
        Draw only the outline.
    fit : tuple of float, optional
        Shrink the points to fit a grid cell of this width and height, in data units.
    staggered : bool
        With ``fit``: every second column of cells is offset by half a cell.
    pile_to : float, optional
        Lay out up to about 400 points as a beeswarm, from the scalar ``y`` towards this value.
        Marks with equal ``y`` and ``pile_to`` form one swarm. All the swarms of a panel shrink by
        the same factor until they fit.
    glide : bool
        Animate point *i* from its position in the previous scene. For up to about 600 points.
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> Points([1, 2, 3], [2, 4, 3], role="train", shape="square").shape
    'square'
    """

    x: Coordinates
    y: Coordinates
    _: KW_ONLY
    size: Each[float] = 4.5
    shape: Each[str] = "circle"
    hollow: Each[bool] = False
    fit: tuple[float, float] | None = None
    staggered: bool = False
    pile_to: float | None = None
    glide: bool = False


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """One or more polylines.

    Parameters
    ----------
    x, y : array-like
        The vertices. For several lines, pass a 2-D array or a list of arrays, with one row per
        line. The other coordinate may stay 1-D if the lines share it.
    width : float or array-like
        The line width.
    dash : bool or array-like
        Draw a dashed line.
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> curves = Line([0, 1, 2], [[0, 1, 4], [0, 1, 2]], role=["model", "baseline"])
    >>> len(curves.y)
    2
    """

    x: Coordinates
    y: Coordinates
    _: KW_ONLY
    width: Each[float] = 2.25
    dash: Each[bool] = False


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """One or more filled polygons. A polygon with the opposite winding order is a hole.

    Parameters
    ----------
    x, y : array-like
        The vertices. Pass several polygons as for `Line`.
    hatch : bool
        Fill with hatching instead of a solid colour.
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> Area([0, 1, 1], [0, 0, 1], role="model").alpha
    0.18
    """

    x: Coordinates
    y: Coordinates
    _: KW_ONLY
    alpha: Each[float] = 0.18
    hatch: bool = False


@dataclass(frozen=True, eq=False)
class Rects(Mark):
    """Rectangles, for bars, cells and regions.

    Parameters
    ----------
    x0, x1, y0, y1 : float or array-like
        The edges.
    hollow : bool or array-like
        Draw only the outline.
    hatch : bool
        Fill with hatching instead of a solid colour.
    radius : float
        The corner radius.
    square : bool
        Make the width on screen equal the height. ``x1`` then only selects the side of ``x0``.
    glide : bool
        See `Points`.
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> bars = Rects([0, 1], [0.9, 1.9], 0, [3, 5], role="model")
    >>> bars.y1
    [3, 5]
    """

    x0: Coordinates
    x1: Coordinates
    y0: Coordinates
    y1: Coordinates
    _: KW_ONLY
    hollow: Each[bool] = False
    hatch: bool = False
    radius: float = 0.0
    square: bool = False
    glide: bool = False


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Line segments, for residuals, intervals, reference lines and arrows.

    Parameters
    ----------
    x0, y0, x1, y1 : float or array-like
        The start and end points.
    width : float or array-like
        The line width.
    dash : bool or array-like
        Draw a dashed line.
    arrow : bool
        Draw an arrowhead at (``x1``, ``y1``).
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> residuals = Segments([1, 2], [1.5, 1.8], [1, 2], [1, 2], role="bad")
    >>> residuals.width
    1.5
    """

    x0: Coordinates
    y0: Coordinates
    x1: Coordinates
    y1: Coordinates
    _: KW_ONLY
    width: Each[float] = 1.5
    dash: Each[bool] = False
    arrow: bool = False


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Text annotations, kept inside the panel.

    Parameters
    ----------
    x, y : float or array-like
        The anchor points. The text is centred vertically on ``y``.
    text : str or array-like of str
        The text of each label.
    anchor : {"start", "middle", "end"}
        The horizontal alignment.
    dx, dy : float
        The offset to the right and upwards, in em.
    size : float
        The font size in em.
    bold : bool
        Use a bold font.
    dodge : bool
        Shift a label vertically to avoid handles, horizontal reference lines, labels with
        ``dodge=False`` and earlier labels.
    hint : bool
        The label explains an interaction, so static figures omit it.
    role, alpha, tags, key
        See `Mark`.

    Examples
    --------
    >>> Labels(EDGE, 0.5, "Baseline", anchor="end", dy=0.7).text
    'Baseline'
    """

    x: Coordinates
    y: Coordinates
    text: Each[str]
    _: KW_ONLY
    anchor: Literal["start", "middle", "end"] = "middle"
    dx: float = 0.0
    dy: float = 0.0
    size: float = 0.88
    bold: bool = False
    dodge: bool = True
    hint: bool = False


def is_sequence(value: Any) -> bool:
    """Return whether a field's value is a sequence or an array, as opposed to a scalar."""
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def split_polylines(mark: Line | Area) -> list[tuple[Any, Any]]:
    """Return the ``(x, y)`` vertices of each polyline or polygon of ``mark``."""
    x: Any = mark.x
    y: Any = mark.y
    if not (is_sequence(x) and is_sequence(y)):
        raise TypeError(f"x and y of {type(mark).__name__} must be sequences; got a scalar.")
    if not len(x) or not len(y):
        return []
    is_x_nested, is_y_nested = is_sequence(x[0]), is_sequence(y[0])
    if is_y_nested:
        return [(x[index] if is_x_nested else x, line) for index, line in enumerate(y)]
    return [(line, y) for line in x] if is_x_nested else [(x, y)]
