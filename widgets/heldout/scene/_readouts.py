"""Blocks that show text and numbers: tiles, tables, notes and code."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from ._layout import Block, RichText


@dataclass(frozen=True, eq=False)
class Tile:
    """One large number with a label, shown in `Tiles`.

    Parameters
    ----------
    label : str
        The name of the quantity.
    value : str
        The formatted number.
    detail : str
        A line under the value, such as its calculation, interval or baseline.
    role, lights : str
        See `Term`.

    Examples
    --------
    >>> Tile("Recall", "80%", "4 of 5 positives", lights="tp fn").value
    '80%'
    """

    label: str
    value: str
    detail: str = ""
    _: KW_ONLY
    role: str = "ink"
    lights: str = ""


@dataclass(frozen=True, eq=False)
class Tiles(Block):
    """Tiles side by side, wrapped into rows of similar length.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    tiles : sequence of Tile
        In reading order.

    Examples
    --------
    >>> metrics = Tiles("metrics", [Tile("Precision", "40%"), Tile("Recall", "80%")])
    >>> len(metrics.tiles)
    2
    """

    tiles: Sequence[Tile]


@dataclass(frozen=True, eq=False)
class Cell:
    """A styled cell of a `Grid`.

    Parameters
    ----------
    text : str
        The content.
    detail : str
        Smaller text under the content. It may have several lines.
    role, lights : str
        See `Term`.
    tint : float
        The opacity of a background in the colour of ``role``. A tinted cell is drawn large, as in
        a confusion matrix.

    Examples
    --------
    >>> Cell("4", "true positives", role="good", tint=0.2).text
    '4'
    """

    text: str
    detail: str = ""
    _: KW_ONLY
    role: str = "ink"
    tint: float = 0.0
    lights: str = ""


@dataclass(frozen=True, eq=False)
class Grid(Block):
    """A small table.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    header : sequence of str
        The column headings.
    rows : sequence of sequences of str or Cell
        The first cell of each row is its heading.

    Examples
    --------
    >>> grid = Grid("scores", ["Model", "Accuracy"], [["Tree", Cell("91%", role="good")]])
    >>> grid.rows[0][1].text
    '91%'
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]


@dataclass(frozen=True, eq=False)
class Notes(Block):
    """A list of short paragraphs.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    lines : sequence of rich text
        Each paragraph is a string, or a sequence of strings and `Term` objects.
    roles : sequence of str
        The bullet of each paragraph: a tick for "good", a cross for "bad", and a dot for any
        other role. By default there are no bullets.

    Examples
    --------
    >>> Notes("checks", ["No duplicate rows.", "Two groups overlap."], ["good", "bad"]).roles
    ['good', 'bad']
    """

    lines: Sequence[RichText]
    roles: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Code(Block):
    """Source code in a monospace font.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    text : str, or sequence of str and Term
        The code. Each `Term` is highlighted.

    Examples
    --------
    >>> from heldout.scene import Term
    >>> Code("source", ["scaler.fit(", Term("X_train", "train"), ")"]).name
    'source'
    """

    text: RichText
