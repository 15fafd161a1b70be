"""Inputs that set a widget's traits: interactive marks in a panel, and controls under it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from ._marks import Coordinates, Each

#: New trait values, by trait name.
type Changes = Mapping[str, Any]
#: The values that a handle or slider can select, in order. They are serialized exactly.
type Stops = Sequence[Any] | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Handle:
    """A draggable line or knob that sets a trait to one of a sequence of values.

    The scenes for those values are prefetched, so that dragging needs no round trip.

    Parameters
    ----------
    name : str
        The trait to set, which a widget's ``controls=[...]`` also selects.
    label : str
        The accessible name, for screen readers.
    stops : sequence
        The selectable values, in order.
    text : str
        The formatted current value. It is shown on a line, and read by screen readers.
    x, y : float, optional
        The position. One of them gives a line across the panel; both give a knob.
    at_x, at_y : array-like, optional
        The coordinates of each stop; a drag selects the nearest. By default, ``stops`` itself.
    role : str
        See `Mark`.
    live : bool
        If False, the handle is drawn but disabled.

    Examples
    --------
    >>> Handle("threshold", "Threshold", [0.25, 0.5, 0.75], "0.50", x=0.5).stops
    [0.25, 0.5, 0.75]
    """

    name: str
    label: str
    stops: Stops
    text: str
    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    at_x: Coordinates | None = None
    at_y: Coordinates | None = None
    role: str = "ink"
    live: bool = True


@dataclass(frozen=True, eq=False)
class Grips:
    """Points that can be dragged to any position.

    Parameters
    ----------
    name : str
        The identifier that a widget's ``controls=[...]`` selects.
    label : str or array-like of str
        The accessible name of each point, for screen readers.
    x, y : float or array-like
        The positions.
    on_drag : callable
        ``on_drag(index, x, y)`` takes data coordinates and returns new trait values by name.
    along : {"x", "y", "xy"}
        The directions in which a point can move.
    role : str
        See `Mark`.
    quiet : bool
        Show a point only on hover or focus. Use it when another mark draws the points.
    live : bool
        If False, the points cannot be dragged.

    Examples
    --------
    >>> grips = Grips("intercept", "Intercept", 0, 1, lambda index, x, y: {"intercept": y})
    >>> grips.on_drag(0, 0, 2.5)
    {'intercept': 2.5}
    """

    name: str
    label: Each[str]
    x: Coordinates
    y: Coordinates
    on_drag: Callable[[int, float, float], Changes]
    _: KW_ONLY
    along: Literal["x", "y", "xy"] = "xy"
    role: str = "ink"
    quiet: bool = False
    live: bool = True


@dataclass(frozen=True, eq=False)
class Hotspot:
    """An invisible button over a rectangle of a panel.

    Parameters
    ----------
    name : str
        The identifier that a widget's ``controls=[...]`` selects.
    label : str
        The accessible name, for screen readers.
    x0, x1, y0, y1 : float
        The edges, in data coordinates.
    sets : mapping
        The trait values that a click sets.
    live : bool
        If False, the button is disabled.

    Examples
    --------
    >>> Hotspot("fold", "Select fold 2", 0, 1, 2, 3, {"fold": 2}).sets
    {'fold': 2}
    """

    name: str
    label: str
    x0: float
    x1: float
    y0: float
    y1: float
    sets: Changes
    live: bool = True


@dataclass(frozen=True, eq=False)
class Slider:
    """A slider over a sequence of values.

    Parameters
    ----------
    name : str
        The trait to set, which a widget's ``controls=[...]`` also selects.
    label : str
        The visible label.
    stops : sequence
        The selectable values, in order.
    text : str
        The formatted current value.
    play : bool
        Add a button that animates through ``stops``.

    Examples
    --------
    >>> Slider("degree", "Degree", range(1, 10), "3", play=True).stops
    range(1, 10)
    """

    name: str
    label: str
    stops: Stops
    text: str
    _: KW_ONLY
    play: bool = False


@dataclass(frozen=True, eq=False)
class Options:
    """A control that selects one of a few values for a trait.

    Parameters
    ----------
    name : str
        The trait to set, which a widget's ``controls=[...]`` also selects.
    label : str
        The visible label.
    options : mapping
        The display text of each value.

    Examples
    --------
    >>> list(Options("loss", "Loss", {"mae": "Absolute", "mse": "Squared"}).options)
    ['mae', 'mse']
    """

    name: str
    label: str
    options: Mapping[Any, str]


@dataclass(frozen=True, eq=False)
class Toggle:
    """A switch for a boolean trait.

    Parameters
    ----------
    name : str
        The trait to set, which a widget's ``controls=[...]`` also selects.
    label : str
        The visible label.

    Examples
    --------
    >>> Toggle("shuffle", "Shuffle the rows").name
    'shuffle'
    """

    name: str
    label: str


@dataclass(frozen=True, eq=False)
class Entry:
    """An input field for a number or a string.

    Parameters
    ----------
    name : str
        The trait to set, which a widget's ``controls=[...]`` also selects.
    label : str
        The visible label.
    size : int
        The width in characters.

    Examples
    --------
    >>> Entry("cost", "Cost of a false negative", size=5).size
    5
    """

    name: str
    label: str
    _: KW_ONLY
    size: int = 7


@dataclass(frozen=True, eq=False)
class Button:
    """A button that sets traits.

    Parameters
    ----------
    name : str
        The identifier that a widget's ``controls=[...]`` selects.
    label : str
        The visible label.
    sets : mapping
        The trait values that a click sets. If empty, the button is disabled.
    primary : bool
        Style the button as the main action.

    Examples
    --------
    >>> Button("fit", "Fit the line", {"slope": 0.1, "intercept": 0.5}, primary=True).label
    'Fit the line'
    """

    name: str
    label: str
    sets: Changes
    _: KW_ONLY
    primary: bool = False


type InteractiveMark = Handle | Grips | Hotspot
type Control = Slider | Options | Toggle | Entry | Button
