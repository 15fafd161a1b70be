"""Simulated data sets with a numeric target."""

import numpy as np
from numpy.typing import ArrayLike

from ..validation import Array
from ._dataset import Dataset
from ._simulation import Seed, check_count, check_noise


def depot(n: int = 60, *, contract_day: int | None = None, random_state: Seed = 0) -> Dataset:
    """Simulate a parcel depot: parcels confirmed the evening before, and the day's total.

    The number of unannounced parcels is skewed, with median 10 and mean 12, so absolute and
    squared loss are minimized by different offsets in the model "confirmed + b".

    Parameters
    ----------
    n : int
        The number of days, numbered from 1.
    contract_day : int, optional
        From this day on, a new customer sends 35 more parcels a day, none of them confirmed.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> days = depot(4, contract_day=3)
    >>> (days["true_mean"] - days["confirmed"]).tolist()
    [12.0, 12.0, 47.0, 47.0]
    """
    check_count(n, "n")
    if contract_day is not None:
        check_count(contract_day, "contract_day")
    rng = np.random.default_rng(random_state)
    day = np.arange(1, n + 1)
    confirmed = rng.integers(35, 86, n)
    unannounced_parcels = rng.negative_binomial(2, 1 / 7, n)
    contract_parcels = 0 if contract_day is None else 35 * (day >= contract_day)
    return Dataset.from_columns(
        "Parcel depot",
        "A depot plans tomorrow's shift from the parcels confirmed by this evening.",
        {
            "day": (day, "day number"),
            "confirmed": (confirmed, "parcels confirmed the evening before"),
            "total": (confirmed + unannounced_parcels + contract_parcels, "parcels that arrived"),
            "true_mean": (confirmed + 12.0 + contract_parcels, "parcels to expect, on average"),
        },
        target="total",
        not_features=("day", "true_mean"),
    )


def true_volts(force: ArrayLike) -> Array:
    """Return the noise-free reading of `sensor`: 0.5 V plus 0.1 V per newton.

    Parameters
    ----------
    force : float or array-like
        The force in newtons.

    Examples
    --------
    >>> true_volts([0, 10]).tolist()
    [0.5, 1.5]
    """
    return 0.5 + 0.1 * np.asarray(force, dtype=float)


def sensor(n: int = 30, *, noise: float = 0.1, random_state: Seed = 0) -> Dataset:
    """Simulate a force sensor: the linear function `true_volts` plus Gaussian noise.

    Parameters
    ----------
    n : int
        The number of readings, at forces from 0 to 10 N.
    noise : float
        The standard deviation of a reading, in volts.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> readings = sensor(10, noise=0.2)
    >>> readings.features, readings.target
    (('force',), 'volts')
    """
    check_count(n, "n")
    check_noise(noise)
    rng = np.random.default_rng(random_state)
    force = rng.uniform(0, 10, n).round(1)
    true_mean = true_volts(force)
    return Dataset.from_columns(
        "Force sensor",
        "Known loads are put on a sensor, and its voltage is read.",
        {
            "force": (force, "newtons"),
            "volts": (true_mean + rng.normal(0, noise, n), "volts"),
            "true_mean": (true_mean, "volts, without noise"),
        },
        target="volts",
        not_features=("true_mean",),
    )


def true_sine(x: ArrayLike) -> Array:
    """Return the noise-free target of `noisy_sine`: sin(2x).

    Parameters
    ----------
    x : float or array-like
        The input.

    Examples
    --------
    >>> true_sine([0, np.pi / 4]).tolist()
    [0.0, 1.0]
    """
    return np.sin(2 * np.asarray(x, dtype=float))


def noisy_sine(
    n: int = 20, *, noise: float = 0.3, evenly_spaced: bool = False, random_state: Seed = 0
) -> Dataset:
    """Simulate `true_sine` plus Gaussian noise, for x from 0 to 3, sorted by x.

    Parameters
    ----------
    n : int
        The number of points.
    noise : float
        The standard deviation of y around the curve.
    evenly_spaced : bool
        Use a fixed, even grid for x, so that only the noise depends on the seed.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> noisy_sine(4, evenly_spaced=True)["x"].tolist()
    [0.0, 1.0, 2.0, 3.0]
    """
    check_count(n, "n")
    check_noise(noise)
    rng = np.random.default_rng(random_state)
    x = np.linspace(0, 3, n) if evenly_spaced else np.sort(rng.uniform(0, 3, n))
    true_mean = true_sine(x)
    return Dataset.from_columns(
        "Noisy sine",
        "A smooth curve, sin(2x), seen through noise.",
        {
            "x": (x, "input"),
            "y": (true_mean + rng.normal(0, noise, n), "output"),
            "true_mean": (true_mean, "output, without noise"),
        },
        target="y",
        not_features=("true_mean",),
    )


def drifting(n: int = 120, *, start: int = 0, random_state: Seed = 0) -> Dataset:
    """Simulate daily bike hires with drift: demand and its response to temperature keep growing.

    A flexible model interpolates between days far better than it extrapolates. So shuffled folds
    give an optimistic estimate of its future error, and time-series folds a realistic one.

    Parameters
    ----------
    n : int
        The number of days.
    start : int
        The first day. ``drifting(20, start=120)`` continues ``drifting(120)``: for a given integer
        seed, a day's values do not depend on ``n`` or ``start``.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> drifting(3, start=120)["day"].tolist()
    [120, 121, 122]
    """
    check_count(n, "n")
    check_count(start, "start", minimum=0)
    noise, temperature_noise = (
        np.random.default_rng(random_state).normal(size=(start + n, 2))[start:].T
    )
    day = np.arange(start, start + n)
    temperature = (16 + 3 * temperature_noise).round(1)
    true_mean = 80 + 2 * day + (1.5 + day / 120) * (temperature - 16)
    return Dataset.from_columns(
        "Bike hire",
        "A young bike-hire scheme grows, so the same weather brings ever more hires.",
        {
            "day": (day, "days since opening"),
            "temperature": (temperature, "forecast, °C"),
            "hires": (np.rint(true_mean + 5 * noise).astype(int), "bikes hired"),
            "true_mean": (true_mean, "hires to expect, on average"),
        },
        target="hires",
        not_features=("true_mean",),
    )
