"""Synthetic tables with known leaks."""

import numpy as np
import pandas as pd

from heldout.workbench.core.project import Project
from heldout.workbench.core.table import Table


def make_customers(row_count=240, seed=0):
    """Mixed types with missing values. ``refund`` is paid after a customer leaves."""
    rng = np.random.default_rng(seed)
    age, amount = rng.integers(18, 80, row_count), rng.lognormal(3, 0.5, row_count).round(2)
    plan = rng.choice(["None", "basic", "plus"], row_count)
    has_churned = rng.random(row_count) < 1 / (1 + np.exp(0.06 * (age - 40) + (plan == "plus")))
    return pd.DataFrame(
        {
            "code": [f"C{i}" for i in range(row_count)],
            "age": age,
            "amount": np.where(rng.random(row_count) < 0.1, np.nan, amount),
            "plan": pd.Series(plan).mask(rng.random(row_count) < 0.05),
            "sex": rng.choice(["F", "M"], row_count),
            "refund": (has_churned * 20 + rng.normal(5, 4, row_count)).round(2),
            "left": np.where(has_churned, "yes", "no"),
        }
    )


def make_visits(person_count=30, visit_count=8, seed=0):
    """Each person has identifying features, and a score that is independent of them."""
    rng = np.random.default_rng(seed)
    subject_indices = np.repeat(np.arange(person_count), visit_count)
    features = rng.normal(size=(person_count, 3))[subject_indices] + rng.normal(
        0, 0.05, (len(subject_indices), 3)
    )
    return pd.DataFrame(
        {
            "cluster": subject_indices + 100,
            "height": rng.normal(170, 9, person_count).round(1)[subject_indices],
            "sex": rng.integers(2, size=person_count)[subject_indices],
            **{f"feature {i}": features[:, i].round(4) for i in range(3)},
            "score": (
                rng.normal(30, 10, person_count)[subject_indices]
                + rng.normal(size=len(subject_indices))
            ).round(2),
        }
    )


def make_rentals(row_count=200, seed=0):
    """Two rows a day, with a trend. Members and guests add up to the total."""
    rng = np.random.default_rng(seed)
    temperature = rng.normal(15, 5, row_count).round(1)
    members = (100 + np.arange(row_count) + 4 * temperature + rng.normal(0, 15, row_count)).astype(
        int
    )
    guests = rng.poisson(30, row_count)
    return pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(row_count) // 2, "D"),
            "temperature": temperature,
            "dock": ["north", "south"] * (row_count // 2),
            "members": members,
            "guests": guests,
            "total": members + guests,
        }
    ).sample(frac=1, random_state=seed)


def to_csv(frame):
    return frame.to_csv(index=False).encode()


def load_project(data, **settings):
    project = Project()
    project.load(Table.load(data), **settings)
    return project


def compare_project(data, **settings):
    project = load_project(data, **settings)
    list(project.compare())
    return project


def make_panel(seed=0):
    """Return a balanced panel of 60 subjects and eight years."""
    return make_visits(60, seed=seed).assign(Year=np.tile(np.arange(2011, 2019), 60))


def make_noise(row_count, seed=0):
    """Four normal features, and a 0/1 target ``y`` that is independent of them."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(row_count, 4)), columns=list("abcd"))
    return frame.assign(y=rng.integers(2, size=row_count))
