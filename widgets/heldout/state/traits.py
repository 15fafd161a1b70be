"""The traits that make up a widget's state. Their limits also bound what a browser can request."""

import math
import sys
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

import numpy as np
from traitlets import TraitError, TraitType

MAX_SEED = 2**32 - 1
_MAX_REPR_LENGTH = 60


class StateError(TraitError, ValueError):
    """A value that a trait rejects, alone or together with the other traits."""


class StateTrait[T](TraitType[T, Any]):
    """The base class of the traits that a scene may depend on.

    A subclass implements `validate`. Values must be immutable and JSON-serializable.

    Parameters
    ----------
    default : object
        The default value.
    help : str
        The description that the widget's constructors show in their docstrings.
    scenario_only : bool
        Whether the trait configures built-in scenarios only. A widget on user data then rejects
        every value but the default.

    Examples
    --------
    >>> class Even(StateTrait[int]):
    ...     def validate(self, obj, value):
    ...         return value if value % 2 == 0 else self.reject(value, "even")
    >>> Even(2).validate(None, 4)
    4
    """

    #: The type that constructor signatures show.
    annotation: ClassVar[Any] = Any

    def __init__(self, default: T, *, help: str = "", scenario_only: bool = False) -> None:
        super().__init__(default_value=default, help=help)
        self.scenario_only = scenario_only

    def __set_name__(self, owner: Any, name: str) -> None:
        # traitlets does this only in a HasTraits class, which an ExplorerState is not.
        self.this_class, self.name = owner, name

    def validate(self, obj: Any, value: Any) -> T:
        """Return ``value`` as a built-in type, or call `reject`."""
        raise NotImplementedError

    def set(self, obj: Any, value: Any) -> None:
        obj._assign_trait(self.name, value)

    if TYPE_CHECKING:  # traitlets annotates the owner as HasTraits, which a snapshot is not.

        def __set__(self, obj: Any, value: Any) -> None: ...

    def reject(self, value: Any, expected: str) -> NoReturn:
        """Raise `StateError`, naming the trait, the ``expected`` values and ``value``."""
        text = repr(value)
        if len(text) > _MAX_REPR_LENGTH:
            text = text[:_MAX_REPR_LENGTH] + "…"
        raise StateError(f"{self.name} must be {expected}, not {text}.")


class Number(StateTrait[float]):
    """A finite float, stored without rounding.

    Parameters
    ----------
    default : float
        The default value.
    low, high : float
        The inclusive limits.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Number(0.5, 0, 1).validate(None, 1)
    1.0
    """

    annotation = float

    def __init__(
        self,
        default: float,
        low: float = -math.inf,
        high: float = math.inf,
        *,
        help: str = "",
        scenario_only: bool = False,
    ) -> None:
        super().__init__(float(default), help=help, scenario_only=scenario_only)
        self.low, self.high = low, high

    def validate(self, obj: Any, value: Any) -> float:
        if not _is_number_within(value, self.low, self.high):
            self.reject(value, f"a finite number{_format_limits(self.low, self.high)}")
        return float(value)


class Whole(StateTrait[int]):
    """An integer.

    Parameters
    ----------
    default : int
        The default value.
    low, high : int
        The inclusive limits.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Whole(10, 1, 200).validate(None, 40.0)
    40
    """

    annotation = int

    def __init__(
        self, default: int, low: int, high: int, *, help: str = "", scenario_only: bool = False
    ) -> None:
        super().__init__(default, help=help, scenario_only=scenario_only)
        self.low, self.high = low, high

    def validate(self, obj: Any, value: Any) -> int:
        if not _is_number_within(value, self.low, self.high) or value != int(value):
            self.reject(value, f"an integer{_format_limits(self.low, self.high)}")
        return int(value)


class Seed(Whole):
    """A random seed, from 0 to ``2**32 - 1``.

    Parameters
    ----------
    default : int
        The default value.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Seed.increment(7), Seed.increment(2**32 - 1)
    (8, 0)
    """

    def __init__(
        self, default: int = 0, *, help: str = "The random seed.", scenario_only: bool = False
    ) -> None:
        super().__init__(default, 0, MAX_SEED, help=help, scenario_only=scenario_only)

    @staticmethod
    def increment(seed: int) -> int:
        """Return the seed after ``seed``, wrapping around to 0."""
        return (seed + 1) % (MAX_SEED + 1)


class Flag(StateTrait[bool]):
    """A boolean.

    Parameters
    ----------
    default : bool
        The default value.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Flag(False).validate(None, np.True_)
    True
    """

    annotation = bool

    def validate(self, obj: Any, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            self.reject(value, "True or False")
        return bool(value)


class Choice(StateTrait[str]):
    """One of a fixed set of strings.

    Parameters
    ----------
    names : iterable of str
        The allowed values.
    default : str, optional
        The default value; by default the first of ``names``.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Choice(["linear", "tree"]).default_value
    'linear'
    """

    annotation = str

    def __init__(
        self,
        names: Iterable[str],
        default: str | None = None,
        *,
        help: str = "",
        scenario_only: bool = False,
    ) -> None:
        self.names = tuple(names)
        super().__init__(default or self.names[0], help=help, scenario_only=scenario_only)

    def validate(self, obj: Any, value: Any) -> str:
        if not isinstance(value, str) or value not in self.names:
            self.reject(value, "one of " + ", ".join(map(repr, self.names)))
        return str(value)


class Text(StateTrait[str]):
    """A string of limited length.

    Parameters
    ----------
    default : str
        The default value.
    longest : int
        The maximum number of characters.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Text("the", longest=20).validate(None, "the cat")
    'the cat'
    """

    annotation = str

    def __init__(
        self, default: str = "", longest: int = 200, *, help: str = "", scenario_only: bool = False
    ) -> None:
        super().__init__(default, help=help, scenario_only=scenario_only)
        self.longest = longest

    def validate(self, obj: Any, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            self.reject(value, f"a string of at most {self.longest:,} characters")
        return str(value)


class Numbers(StateTrait[tuple[Any, ...]]):
    """A tuple of finite numbers, or of rows of numbers such as edited points.

    Parameters
    ----------
    default : iterable
        The default value.
    most : int
        The maximum number of items.
    width : int
        The number of values in each row; 0 if the items are scalars.
    limit : float
        The maximum absolute value.
    help, scenario_only
        See `StateTrait`.

    Examples
    --------
    >>> Numbers(most=3, width=2).validate(None, [[1.0, 2.5]])
    ((1, 2.5),)
    """

    annotation = Sequence[Any]

    def __init__(
        self,
        default: Iterable[Any] = (),
        *,
        most: int,
        width: int = 0,
        limit: float = 1e15,
        help: str = "",
        scenario_only: bool = False,
    ) -> None:
        super().__init__(tuple(default), help=help, scenario_only=scenario_only)
        self.most, self.width, self.limit = most, width, limit

    def validate(self, obj: Any, value: Any) -> tuple[Any, ...]:
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if (
            not isinstance(items, list | tuple)
            or len(items) > self.most
            or not all(map(self._is_valid_item, items))
        ):
            expected = f"rows of {self.width} finite numbers" if self.width else "finite numbers"
            self.reject(value, f"a list of at most {self.most} {expected}")
        if self.width:
            return tuple(tuple(map(_normalize_number, row)) for row in items)
        return tuple(map(_normalize_number, items))

    def _is_valid_item(self, item: Any) -> bool:
        if self.width and not (isinstance(item, list | tuple) and len(item) == self.width):
            return False
        values = item if self.width else [item]
        return all(_is_number_within(value, -self.limit, self.limit) for value in values)


def _is_number_within(value: Any, low: float, high: float) -> bool:
    if isinstance(value, np.number):
        value = value.item()  # NumPy would cast the limits to the scalar's narrower type.
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and max(low, -sys.float_info.max) <= value <= min(high, sys.float_info.max)


def _normalize_number(value: Any) -> float:
    """Convert an integral value to int, as a JSON round trip through the browser does."""
    return int(value) if value == int(value) and abs(int(value)) < 2**53 else float(value)


def _format_limits(low: float, high: float) -> str:
    if math.isinf(high):
        return "" if math.isinf(low) else f", {low:,} or more"
    return f" from {low:,} to {high:,}"
