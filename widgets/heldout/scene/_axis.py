"""The scale that maps data to a panel's width or height, and its ticks."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rounding import list_round_values, round_to_scale
from ._marks import EDGE
from .formatting import number


@dataclass(frozen=True, eq=False)
class Axis:
    """The range, scale and ticks of a panel in one direction.

    Parameters
    ----------
    low, high : float
        The values at the left or bottom edge, and at the opposite edge. If ``low > high``, the
        axis is reversed.
    label : str
        The quantity and its unit.
    ticks : array-like or mapping, optional
        Tick values, or a mapping from value to text. Round values by default; none if empty.
    form : callable, optional
        Formats a tick value, for example `percent`.
    log : bool
        Use a logarithmic scale.
    grid : bool
        Draw a grid line at each tick.

    Examples
    --------
    >>> from heldout.scene import percent
    >>> Axis(0, 1, "Recall", ticks=[0, 0.5, 1], form=percent).get_tick_labels()
    {0.0: '0%', 0.5: '50%', 1.0: '100%'}
    """

    low: float = 0.0
    high: float = 1.0
    label: str = ""
    _: KW_ONLY
    ticks: Mapping[Any, str] | ArrayLike | None = None
    form: Callable[[float], str] | None = None
    log: bool = False
    grid: bool = True

    def __post_init__(self) -> None:
        if self.low == self.high or not math.isfinite(self.high - self.low):
            raise ValueError(
                f"low and high must be finite and different; got {self.low} and {self.high}."
            )

    @classmethod
    def spanning(
        cls,
        values: ArrayLike,
        label: str = "",
        pad: float = 0.05,
        *,
        ticks: Mapping[Any, str] | ArrayLike | None = None,
        form: Callable[[float], str] | None = None,
        log: bool = False,
        grid: bool = True,
    ) -> Self:
        """Create an axis whose range contains ``values``, even if they are all equal.

        Parameters
        ----------
        values : array-like
            The data. NaN is ignored.
        pad : float
            The margin at each end, as a fraction of the range of ``values``.
        label, ticks, form, log, grid
            See `Axis`.

        Examples
        --------
        >>> axis = Axis.spanning([10, 30], "Age", pad=0.1)
        >>> axis.low, axis.high
        (8.0, 32.0)
        """
        array = np.asarray(values, dtype=float)
        low, high = float(np.nanmin(array)), float(np.nanmax(array))
        margin = pad * (high - low) if high > low else max(abs(low) / 10, 0.5)
        return cls(low - margin, high + margin, label, ticks=ticks, form=form, log=log, grid=grid)

    def to_unit(self, values: ArrayLike) -> NDArray[np.float64]:
        """Map data coordinates to fractions of the axis: 0 at ``low`` and 1 at ``high``.

        Parameters
        ----------
        values : array-like
            Data coordinates. ``-EDGE`` maps to 0 and ``EDGE`` to 1.

        Examples
        --------
        >>> Axis(0, 20).to_unit([5, EDGE]).tolist()
        [0.25, 1.0]
        """
        data = np.asarray(values, dtype=float)
        if np.count_nonzero(at_edge := np.abs(data) == EDGE):
            return np.where(
                at_edge, data > 0, self._normalize_values(np.where(at_edge, self.low, data))
            )
        return self._normalize_values(data)

    def _normalize_values(self, data: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.log:
            return np.log(np.maximum(data, 1e-300) / self.low) / math.log(self.high / self.low)
        return (data - self.low) / (self.high - self.low)

    def from_unit(self, unit: float) -> float:
        """Map a fraction of the axis to a data coordinate, rounded to a pointer's precision.

        Parameters
        ----------
        unit : float
            0 at ``low`` and 1 at ``high``. Values outside that range are clipped.

        Examples
        --------
        >>> Axis(0, 20).from_unit(1 / 3)
        6.67
        """
        unit = min(max(unit, 0.0), 1.0)
        if self.log:
            value = float(f"{self.low * (self.high / self.low) ** unit:.3g}")
        else:
            span = self.high - self.low
            value = round_to_scale(self.low + unit * span, abs(span))
        return float(min(max(value, min(self.low, self.high)), max(self.low, self.high)))

    def get_tick_labels(self) -> dict[float, str]:
        """Return the text of each tick within the range, by value.

        Examples
        --------
        >>> Axis(1, 1000, log=True).get_tick_labels()
        {1.0: '1', 10.0: '10', 100.0: '100', 1000.0: '1,000'}
        """
        low, high = sorted((self.low, self.high))
        if isinstance(self.ticks, Mapping):
            ticks = dict(self.ticks)
        else:
            positions = self._choose_ticks(low, high) if self.ticks is None else self.ticks
            values = np.asarray(positions, dtype=float).tolist()
            texts = map(self.form, values) if self.form else _format_ticks(values)
            ticks = dict(zip(values, texts, strict=True))
        tolerance = 0 if self.log else 1e-9 * (high - low)
        return {
            value: text
            for value, text in ticks.items()
            if low - tolerance <= value <= high + tolerance
        }

    def _choose_ticks(self, low: float, high: float) -> list[float]:
        # matplotlib's locators are avoided because importing matplotlib is slow.
        if self.log:
            exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            multiples = (1, 2, 5) if high < 300 * low else (1,)
            return [
                float(f"{multiple}e{exponent}") for exponent in exponents for multiple in multiples
            ]
        return list_round_values(low, high, 6.5, tolerance=1e-9 * (high - low))


def _format_ticks(values: list[float]) -> list[str]:
    """Format ticks with three significant digits, or with more if that would round any."""
    if all(float(f"{value:.3g}") == value or value.is_integer() for value in values):
        return [number(value) for value in values]
    return [f"{value:z,.12g}".replace("-", "−") for value in values]
