"""The real data sets match their sources and the figures in the docs."""

import numpy as np
import pytest
from sklearn import datasets as sklearn_datasets
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

from heldout import datasets


@pytest.mark.parametrize(
    ("name", "shape", "options"),
    [
        ("breast_cancer", (569, 30), {}),
        ("diabetes", (442, 10), {"scaled": False}),
        ("iris", (150, 4), {}),
        ("wine", (178, 13), {}),
    ],
)
def test_bundled_data_sets_match_scikit_learn(name, shape, options):
    data, source = getattr(datasets, name)(), getattr(sklearn_datasets, f"load_{name}")(**options)
    assert data.X.shape == shape and np.array_equal(data.matrix, source.data)
    actual, expected = (np.unique(y, return_inverse=True)[1] for y in (data.y, source.target))
    assert np.array_equal(actual, expected)


def test_breast_cancer_class_encoding_and_units():
    data = datasets.breast_cancer()
    assert data.target == "benign" and data.y.sum() == 357
    radius = data.frame.groupby("benign")["mean radius"].mean()
    assert radius[1] < radius[0]
    assert data.units["texture error"] == "standard deviation of grey values (standard error)"
    assert data.units["worst area"] == "area (mean of the three largest)"


def test_proline_dominates_wine_variance():
    variances = datasets.wine().X.var()
    assert variances["proline"] > 0.99 * variances.sum()


def test_loans_matches_documented_counts():
    data = datasets.loans()
    assert (len(data), data.y.sum(), round(data.y.mean(), 2)) == (1989, 244, 0.12)
    groups = data.frame.groupby("ethnicity").refused
    assert groups.size().to_dict() == {"Black": 197, "Hispanic": 111, "White": 1681}
    assert groups.mean().round(2).to_dict() == {"Black": 0.32, "Hispanic": 0.23, "White": 0.09}
    assert set(data["sex"]) == {"Female", "Male", "Not recorded"}
    assert not {"ethnicity", "sex"} & set(data.X)
    missing_counts = data.X.isna().sum()
    assert missing_counts[missing_counts > 0].to_dict() == {
        "dependants": 3,
        "married": 3,
        "units": 4,
    }


@pytest.mark.slow
def test_wages_score_is_higher_on_shuffled_than_on_grouped_folds():
    data = datasets.wages()
    years = data.frame.groupby("person").year.agg(tuple)
    assert len(years) == 545 and set(years) == {tuple(range(1980, 1988))}
    X, y, forest = (data.matrix, data["log_wage"], RandomForestRegressor(40, random_state=0))
    shuffled_score, grouped_score = (
        cross_val_score(forest, X, y, cv=list(folds)).mean()
        for folds in (
            KFold(shuffle=True, random_state=0).split(X),
            GroupKFold().split(X, groups=data["person"]),
        )
    )
    assert (shuffled_score, grouped_score) == pytest.approx((0.24, 0.11), abs=0.025)


def test_job_training_effect_changes_sign_in_observational_data():
    trial, observed = datasets.job_training_trial().frame, datasets.job_training_observed().frame
    assert (len(trial), len(observed)) == (445, 2675)
    mean_differences = [
        frame.groupby("trained").earnings_1978.mean().diff()[1] for frame in (trial, observed)
    ]
    assert mean_differences == pytest.approx([1.79, -15.2], abs=0.005)
    treated_earnings = [
        np.sort(frame.query("trained == 1").earnings_1978) for frame in (trial, observed)
    ]
    assert len(treated_earnings[0]) == 185 and treated_earnings[0] == pytest.approx(
        treated_earnings[1], abs=0.01
    )
