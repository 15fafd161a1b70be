"""Simulated data sets with a binary target."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ..validation import Array
from ._dataset import Dataset
from ._simulation import MAX_ROWS, Seed, check_count, logistic


def true_uptake(
    travel_minutes: ArrayLike, earlier_visits: ArrayLike = 2, age: ArrayLike = 45
) -> Array:
    """Return the true probability that a household in `outreach` signs up.

    Parameters
    ----------
    travel_minutes : float or array-like
        The travel time to the clinic.
    earlier_visits : int or array-like
        The number of visits in the past two years. The default is the mean.
    age : float or array-like
        The age in years of the person invited. The default is the mean.

    Examples
    --------
    >>> true_uptake([5, 40]).round(2).tolist()
    [0.85, 0.06]
    """
    minutes, visits, years = map(np.asarray, (travel_minutes, earlier_visits, age))
    return logistic(0.8 - 0.13 * minutes + 0.8 * visits + 0.025 * (years - 45))


def outreach(n: int = 120, *, random_state: Seed = 0) -> Dataset:
    """Simulate households invited to a health check. About two in five sign up.

    The log-odds are linear in the features (`true_uptake`), so logistic regression is correctly
    specified and outperforms any threshold on travel time alone.

    Parameters
    ----------
    n : int
        The number of households.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> outreach(200).matrix.shape
    (200, 3)
    """
    check_count(n, "n")
    rng = np.random.default_rng(random_state)
    age = rng.integers(18, 73, n)
    travel_minutes = rng.uniform(2, 45, n).round(1)
    earlier_visits = rng.binomial(6, 1 / 3, n)
    probability = true_uptake(travel_minutes, earlier_visits, age)
    return Dataset.from_columns(
        "Outreach households",
        "A clinic invites households to a health check, and can follow up only some of them.",
        {
            "age": (age, "years, of the person invited"),
            "travel_minutes": (travel_minutes, "minutes to the clinic"),
            "earlier_visits": (earlier_visits, "visits in the past two years"),
            "uptake": (rng.binomial(1, probability), "1 if they signed up"),
            "true_chance": (probability, "probability of signing up"),
        },
        target="uptake",
        not_features=("true_chance",),
    )


def churn(n: int = 2500, *, rate: float = 0.04, random_state: Seed = 0) -> Dataset:
    """Simulate subscribers with imbalanced classes: few of them leave.

    Logistic regression has a ROC AUC of about 0.8 at any ``rate``, yet at 4% it predicts almost no
    positives at a threshold of 0.5.

    Parameters
    ----------
    n : int
        The number of subscribers.
    rate : float
        The proportion who leave. Exactly ``round(n * rate)`` do.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> int(churn(1000, rate=0.1)["left"].sum())
    100
    """
    check_count(n, "n")
    if not isinstance(rate, Real) or not 0 < rate < 1:
        raise ValueError(f"rate must be strictly between 0 and 1, such as 0.04; got {rate!r}.")
    rng = np.random.default_rng(random_state)
    left = rng.permutation(np.arange(n) < round(n * rate)).astype(int)

    # Each pair is indexed by class: (stayed, left). With geometric, equal-variance normal and
    # Bernoulli features, Bayes' rule gives log-odds that are linear in the features.
    tenure_hazard, bill_mean, complaint_rate, contract_rate = np.array(
        [(1 / 32, 1 / 14), (40, 43), (0.2, 0.36), (0.55, 0.2)]
    )
    bill_std = 8
    months = rng.geometric(tenure_hazard[left])
    bill = rng.normal(bill_mean[left], bill_std).round(2)
    complained = rng.binomial(1, complaint_rate[left])
    on_contract = rng.binomial(1, contract_rate[left])

    def compute_log_joint(label: int) -> Array:
        return (
            np.log(rate if label else 1 - rate)
            + np.log(tenure_hazard[label])
            + np.log1p(-tenure_hazard[label]) * (months - 1)
            - ((bill - bill_mean[label]) / bill_std) ** 2 / 2
            + np.log(np.where(complained, complaint_rate[label], 1 - complaint_rate[label]))
            + np.log(np.where(on_contract, contract_rate[label], 1 - contract_rate[label]))
        )

    probability = logistic(compute_log_joint(1) - compute_log_joint(0))
    return Dataset.from_columns(
        "Subscribers",
        "A broadband firm wants to ring the customers who are about to leave.",
        {
            "months_subscribed": (months, "months"),
            "monthly_bill": (bill, "pounds"),
            "complained": (complained, "1 if they complained last quarter"),
            "on_contract": (on_contract, "1 if on a fixed-term contract"),
            "left": (left, "1 if they left the next month"),
            "true_chance": (probability, "probability of leaving"),
        },
        target="left",
        not_features=("true_chance",),
    )


def walking(n_people: int = 30, *, windows: int = 20, random_state: Seed = 0) -> Dataset:
    """Simulate gait measurements, grouped by person. Half of the people later have a fall.

    The features identify a person, and predict falls only weakly. So k-nearest neighbours scores
    almost perfectly on shuffled folds, and far worse on held-out people.

    Parameters
    ----------
    n_people : int
        The number of people, numbered from 0 for every seed.
    windows : int
        The number of rows per person.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> walking(3, windows=2)["person"].tolist()
    [0, 0, 1, 1, 2, 2]
    """
    check_count(windows, "windows")
    check_count(n_people, "n_people", maximum=MAX_ROWS // windows)
    rng = np.random.default_rng(random_state)
    fell = rng.permutation(np.arange(n_people) % 2)
    # In between-person standard deviations. People who fall walk more slowly and sway more.
    mean_gait = rng.normal(size=(n_people, 4)) + np.outer(fell - 0.5, [-0.6, -0.7, 0.8, 0.0])
    person = np.repeat(np.arange(n_people), windows)
    cadence, stride, sway, arm_swing = (mean_gait[person] + rng.normal(0, 0.2, (len(person), 4))).T
    return Dataset.from_columns(
        "Walking windows",
        "A worn sensor records ten-second windows of walking, to foresee who will have a fall.",
        {
            "person": (person, "who was walking"),
            "cadence": ((105 + 8 * cadence).round(1), "steps a minute"),
            "stride": ((125 + 12 * stride).round(1), "centimetres"),
            "sway": ((45 + 7 * sway).round(1), "millimetres, side to side"),
            "arm_swing": ((30 + 5 * arm_swing).round(1), "degrees"),
            "fell": (fell[person], "1 if the person fell within a year"),
        },
        target="fell",
        not_features=("person",),
    )
