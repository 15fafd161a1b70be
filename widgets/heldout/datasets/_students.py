"""Simulated student records, with mixed types, missing values and leaky columns."""

from typing import Any

import numpy as np
lazy import pandas as pd

from ..validation import Array
from ._dataset import Dataset
from ._simulation import Seed, check_count, logistic

_QUESTIONNAIRE_ITEMS = {
    "stress_1": "I feel under pressure",
    "stress_2": "Work piles up faster than I can do it",
    "stress_3": "I find it hard to switch off",
    "stress_4": "I feel on top of things",
    "support_1": "I know whom to ask for help",
    "support_2": "My tutor has time for me",
    "support_3": "I have friends on my course",
    "support_4": "I feel that I belong here",
}
_REVERSE_SCORED_ITEM = "stress_4"
_BACKGROUND_COLUMNS = ["age", "gender", "faculty", "study_mode", "employment", "first_generation"]


def students(n: int = 600, *, random_state: Seed = 0) -> Dataset:
    """Simulate students at the end of their first semester, 15% of them at risk of leaving.

    ``X`` has numeric and categorical features, and missing values. ``employment`` has a real
    category named "None". ``stress`` and ``support`` are the means of the answered questionnaire
    items, with ``stress_4`` reverse-scored. ``X`` excludes the identifier, the items, and two
    columns that are not available at prediction time: ``grade_2`` and ``adviser_meetings``.
    `student_tables` returns the same students before joining and scoring.

    Parameters
    ----------
    n : int
        The number of students, from 20 to 1,000,000.
    random_state : int, Generator or None
        The seed, or a generator to draw from. None gives different data on every call.

    Examples
    --------
    >>> data = students(200)
    >>> data.X.shape, int(data.y.sum())
    ((200, 11), 30)
    """
    check_count(n, "n", minimum=20, maximum=1_000_000)
    rng = np.random.default_rng(random_state)

    def sample_categories(probabilities: dict[str, float]) -> Array:
        return rng.choice(
            np.array(list(probabilities), dtype=object), n, p=list(probabilities.values())
        )

    def add_missing_values(values: Array, missing_rate: float | Array) -> Array:
        return np.where(rng.random(n) < missing_rate, np.nan, values)

    gender = sample_categories({"Woman": 0.52, "Man": 0.44, "Non-binary": 0.04})
    faculty = sample_categories({"Arts": 0.25, "Business": 0.25, "Health": 0.2, "Science": 0.3})
    employment = sample_categories({"None": 0.5, "Part-time job": 0.35, "Full-time job": 0.15})
    first_generation = sample_categories({"No": 0.65, "Yes": 0.35})
    works_full_time, is_first_generation = employment == "Full-time job", first_generation == "Yes"
    studies_part_time = rng.random(n) < np.where(works_full_time, 0.7, 0.15)
    age = 18 + rng.geometric(np.where(studies_part_time, 0.14, 0.35)) - 1

    # Latent variables, which the questionnaire items measure with noise.
    support = rng.normal(size=n) - 0.4 * is_first_generation
    stress = 0.9 * rng.normal(size=n) - 0.3 * support + 0.5 * works_full_time
    responses = {}
    for item in _QUESTIONNAIRE_ITEMS:
        latent_value = stress if item.startswith("stress") else support
        answer = np.rint(3 + 0.9 * latent_value + rng.normal(0, 0.7, n)).clip(1, 5)
        # The first item of a scale is never missing, so that every scale has a score.
        missing_rate = 0 if item.endswith("_1") else 0.04
        responses[item] = add_missing_values(
            6 - answer if item == _REVERSE_SCORED_ITEM else answer, missing_rate
        )

    def score_scale(scale: str) -> Array:
        answers = [
            6 - values if item == _REVERSE_SCORED_ITEM else values
            for item, values in responses.items()
            if item.startswith(scale)
        ]
        return np.nanmean(answers, axis=0)

    grade = np.rint(62 - 3 * stress + rng.normal(0, 9, n)).clip(0, 100)
    sleep_hours = (7 - 0.4 * stress + rng.normal(0, 0.8, n)).round(1)
    study_hours = np.rint(rng.gamma(9, np.where(studies_part_time, 1.8, 3.2)))

    log_odds = (
        0.8 * stress
        - 0.7 * support
        - 0.06 * grade
        + 0.6 * studies_part_time
        + 0.4 * is_first_generation
    )
    latent_risk = log_odds + rng.logistic(size=n)
    risk_threshold = np.sort(latent_risk)[-round(0.15 * n)]
    at_risk = (latent_risk >= risk_threshold).astype(int)
    second_grade = np.rint(grade - 9 * at_risk + rng.normal(1, 6, n)).clip(0, 100)

    return Dataset.from_columns(
        "Students",
        "After one semester, a university wants to offer help to students who may leave.",
        {
            "student_id": ([f"S{i:04}" for i in range(1, n + 1)], "identifier"),
            "age": (age, "years"),
            "gender": (gender, "as the student gave it"),
            "faculty": (faculty, "faculty"),
            "study_mode": (
                np.where(studies_part_time, "Part-time", "Full-time"),
                "full- or part-time",
            ),
            "employment": (employment, 'paid work; "None" is an answer, not a gap'),
            "first_generation": (
                add_missing_values(first_generation, 0.03),
                "Yes if neither parent went to university",
            ),
            **{
                item: (responses[item], f'"{statement}": 1 (never) to 5 (always)')
                for item, statement in _QUESTIONNAIRE_ITEMS.items()
            },
            "stress": (
                score_scale("stress"),
                "mean of the stress items, the fourth reversed: 1 to 5",
            ),
            "support": (score_scale("support"), "mean of the support items: 1 to 5"),
            "grade": (grade, "mean mark in semester 1, per cent"),
            "sleep_hours": (
                add_missing_values(sleep_hours, logistic(stress - 2.7)),
                "hours a night; stressed students more often leave it blank",
            ),
            "study_hours": (add_missing_values(study_hours, 0.04), "hours a week"),
            "grade_2": (second_grade, "mean mark in semester 2: known too late"),
            "adviser_meetings": (
                rng.poisson(0.3 + 2.5 * at_risk),
                "meetings about leaving, in semester 2: known too late",
            ),
            "at_risk": (at_risk, "1 if they thought seriously of leaving by the end of the year"),
            "true_chance": (logistic(log_odds - risk_threshold), "probability of being at risk"),
        },
        target="at_risk",
        not_features=(
            "student_id",
            *_QUESTIONNAIRE_ITEMS,
            "grade_2",
            "adviser_meetings",
            "true_chance",
        ),
    )


def student_tables(n: int = 600, *, random_state: Seed = 0) -> dict[str, pd.DataFrame]:
    """Return the raw tables of `students`, to be joined on ``student_id``.

    Parameters
    ----------
    n, random_state
        See `students`.

    Returns
    -------
    dict of str to DataFrame
        ``"background"``: one row per student, with ``at_risk`` and ``adviser_meetings``.
        ``"questionnaire"``: the unscored items and the hours of sleep and study, in shuffled order.
        ``"semesters"``: ``grade`` by ``semester``, two rows per student. Semester 2 is not
        available at prediction time.

    Examples
    --------
    >>> {name: len(table) for name, table in student_tables(50).items()}
    {'background': 50, 'questionnaire': 50, 'semesters': 100}
    """
    rng = np.random.default_rng(random_state)
    frame = students(n, random_state=rng).frame
    answers = frame[["student_id", *_QUESTIONNAIRE_ITEMS, "sleep_hours", "study_hours"]]
    grades: Any = frame.set_index("student_id")[["grade", "grade_2"]].set_axis(
        [1, 2], axis="columns"
    )
    return {
        "background": frame[
            ["student_id", *_BACKGROUND_COLUMNS, "adviser_meetings", "at_risk"]
        ].copy(),
        "questionnaire": answers.iloc[rng.permutation(n)].reset_index(drop=True),
        "semesters": grades.rename_axis(columns="semester").stack().reset_index(name="grade"),
    }
