"""Rich text and the layout blocks of a scene.

Text is never parsed as markup, so a user's labels are safe to show.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from ._axis import Axis
from ._controls import Changes, InteractiveMark
from ._marks import Mark


@dataclass(frozen=True, eq=False)
class Term:
    """An emphasized span of rich text.

    Parameters
    ----------
    text : str
        The text, shown in bold.
    role : str
        The colour, as a key of ``heldout.scene.palette.PALETTE``.
    lights : str
        Space-separated tags of the marks to highlight on hover or focus.

    Examples
    --------
    >>> sentence = ["Recall is ", Term("80%", "positive", lights="tp fn"), "."]
    >>> sentence[1].text
    '80%'
    """

    text: str
    role: str = "ink"
    lights: str = ""


type RichText = str | Sequence[str | Term]


def to_plain_text(text: RichText) -> str:
    """Return rich text as one string, without its styling."""
    return "".join(part if isinstance(part, str) else part.text for part in text)


@dataclass(frozen=True, eq=False)
class Block:
    """The base class of the layout elements in a row of a `Scene`.

    Parameters
    ----------
    name : str
        The identifier that a widget's ``panels=[...]`` selects.
    title : str
        The heading above the block.
    weight : float
        The block's width relative to the other blocks of its row.
    min_width : float
        The minimum width in em. The row wraps before a block is narrower.

    Examples
    --------
    >>> from heldout.scene import Notes
    >>> notes = Notes("summary", ["No leakage found."], title="Summary", weight=2)
    >>> isinstance(notes, Block), notes.weight
    (True, 2)
    """

    name: str
    _: KW_ONLY
    title: str = ""
    weight: float = 1.0
    min_width: float = 15.0


@dataclass(frozen=True, eq=False)
class Panel(Block):
    """A plot with two axes.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    x, y : Axis
        The horizontal and vertical axes.
    marks : sequence of Mark, Handle, Grips or Hotspot
        Drawn in order.
    alt : str
        Alternative text that describes the current plot for a screen reader.
    height : float
        The height in em, including the axes.
    right : float
        The right margin in em, for labels outside the plot area.
    aspect : float, optional
        A fixed ratio of the plot area's width to its height.
    on_click : callable, optional
        ``on_click(x, y)`` takes data coordinates and returns new trait values by name.

    Examples
    --------
    >>> from heldout.scene import Line
    >>> diagonal = Line([0, 1], [0, 1])
    >>> Panel("roc", Axis(), Axis(), [diagonal], alt="A diagonal line.", aspect=1).name
    'roc'
    """

    x: Axis
    y: Axis
    marks: Sequence[Mark | InteractiveMark]
    _: KW_ONLY
    alt: str
    height: float = 18.0
    right: float = 0.0
    aspect: float | None = None
    on_click: Callable[[float, float], Changes] | None = None

    def normalize_size(self, size: tuple[float, float]) -> tuple[float, float]:
        """Convert a size in data units to fractions of the plot area, on linear axes.

        Parameters
        ----------
        size : tuple of float
            The width and the height.

        Examples
        --------
        >>> Panel("grid", Axis(0, 10), Axis(4, 0), [], alt="Empty.").normalize_size((1, 1))
        (0.1, 0.25)
        """
        width, height = size
        return width / abs(self.x.high - self.x.low), height / abs(self.y.high - self.y.low)


@dataclass(frozen=True, eq=False)
class Stack(Block):
    """A column of blocks within a row.

    Parameters
    ----------
    name, title, weight, min_width
        See `Block`.
    blocks : sequence of Block
        From top to bottom.

    Examples
    --------
    >>> from heldout.scene import Code, Notes
    >>> stack = Stack("sidebar", [Code("source", "model.fit(X, y)"), Notes("notes", ["Fitted."])])
    >>> [block.name for block in stack.blocks]
    ['source', 'notes']
    """

    blocks: Sequence[Block]
