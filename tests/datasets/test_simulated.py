"""Each simulation has its documented statistical properties, across seeds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from heldout import datasets

SEEDS = range(12)
SHUFFLED_CV = KFold(5, shuffle=True, random_state=0)


def make_logistic_pipeline():
    return make_pipeline(StandardScaler(), LogisticRegression())


@pytest.mark.parametrize("factory", [datasets.outreach, datasets.churn, datasets.students])
def test_true_chance_is_calibrated(factory):
    data = factory(60_000)
    for rows in np.array_split(data["true_chance"].argsort(), 10):
        probability = data["true_chance"][rows]
        standard_error = np.sqrt((probability * (1 - probability)).sum())
        assert abs(data[data.target][rows].sum() - probability.sum()) < 4 * standard_error


@pytest.mark.parametrize(
    "factory", [datasets.depot, datasets.sensor, datasets.noisy_sine, datasets.drifting]
)
def test_true_mean_is_unbiased(factory):
    data = factory(20_000)
    residuals = data[data.target] - data["true_mean"]
    assert abs(residuals.mean()) < 4 * residuals.std() / np.sqrt(len(data))


def test_outreach_logistic_regression_beats_travel_time_threshold():
    population = datasets.outreach(20_000, random_state=99)
    uptake, minutes = population["uptake"], population["travel_minutes"]
    assert uptake.mean() == pytest.approx(0.4, abs=0.03)
    best_rule_accuracy = max(np.mean((minutes < threshold) == uptake) for threshold in range(46))
    samples = (datasets.outreach(random_state=seed) for seed in SEEDS)
    model_accuracies = [
        make_logistic_pipeline()
        .fit(sample.matrix, sample["uptake"])
        .score(population.matrix, uptake)
        for sample in samples
    ]
    assert min(model_accuracies) > best_rule_accuracy
    coefficients = LogisticRegression().fit(population.matrix, uptake).coef_[0]
    assert coefficients == pytest.approx([0.025, -0.13, 0.8], rel=0.12)


def test_depot_residuals_are_skewed_and_contract_adds_35():
    baseline, with_contract = datasets.depot(50_000), datasets.depot(50_000, contract_day=31)
    unannounced = baseline["total"] - baseline["confirmed"]
    assert (np.median(unannounced), unannounced.min()) == (10, 0)
    assert unannounced.mean() == pytest.approx(12, abs=0.15)
    assert np.array_equal(with_contract["confirmed"], baseline["confirmed"])
    for column in ("total", "true_mean"):
        assert np.array_equal(
            with_contract[column] - baseline[column], 35 * (baseline["day"] >= 31)
        )


def test_sensor_and_sine_match_true_function_and_noise():
    assert datasets.true_volts([0, 5, 10]) == pytest.approx([0.5, 1, 1.5])
    sensor, sine = datasets.sensor(20_000, noise=0.2), datasets.noisy_sine(20_000)
    assert np.std(sensor["volts"] - 0.5 - 0.1 * sensor["force"]) == pytest.approx(0.2, rel=0.02)
    assert np.std(sine["y"] - np.sin(2 * sine["x"])) == pytest.approx(0.3, rel=0.02)
    assert (np.diff(sine["x"]) >= 0).all() and 0 <= sine["x"][0] < sine["x"][-1] <= 3
    noise_free = datasets.noisy_sine(4, noise=0, evenly_spaced=True)
    assert noise_free["y"] == pytest.approx(np.sin([0, 2, 4, 6]))


@pytest.mark.parametrize("seed", SEEDS)
def test_churn_has_high_auc_but_few_predicted_positives(seed):
    train, test = (datasets.churn(random_state=seed + offset) for offset in (0, 100))
    assert train["left"].sum() == 100
    probability = (
        make_logistic_pipeline().fit(train.matrix, train["left"]).predict_proba(test.matrix)[:, 1]
    )
    assert roc_auc_score(test["left"], probability) == pytest.approx(0.8, abs=0.06)
    assert np.mean(probability >= 0.5) < 0.005


@pytest.mark.parametrize("rate", [0.01, 0.3, 0.9])
def test_churn_rate_is_exact_and_does_not_affect_auc(rate):
    data = datasets.churn(50_000, rate=rate)
    assert data["left"].mean() == rate
    assert roc_auc_score(data["left"], data["true_chance"]) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("seed", SEEDS)
def test_walking_knn_score_drops_on_grouped_folds(seed):
    data = datasets.walking(random_state=seed)
    labels_by_person = data.frame.groupby("person").fell
    assert (
        set(labels_by_person.size()) == {20}
        and set(labels_by_person.nunique()) == {1}
        and data.y.mean() == 0.5
    )
    model = make_pipeline(StandardScaler(), KNeighborsClassifier())
    shuffled_score, grouped_score = (
        cross_val_score(model, data.matrix, data["fell"], cv=list(folds)).mean()
        for folds in (
            SHUFFLED_CV.split(data.matrix),
            GroupKFold().split(data.matrix, groups=data["person"]),
        )
    )
    assert shuffled_score > 0.95 and grouped_score < shuffled_score - 0.1


def test_drifting_shuffled_folds_underestimate_future_error():
    errors = []
    for seed in SEEDS:
        past, future = (
            datasets.drifting(random_state=seed),
            datasets.drifting(20, start=120, random_state=seed),
        )
        model, X, y = DecisionTreeRegressor(random_state=0), past.matrix, past["hires"]
        cv_errors = [
            -cross_val_score(model, X, y, cv=cv, scoring="neg_mean_absolute_error").mean()
            for cv in (SHUFFLED_CV, TimeSeriesSplit())
        ]
        errors.append(
            [*cv_errors, np.abs(model.fit(X, y).predict(future.matrix) - future["hires"]).mean()]
        )
    shuffled_error, time_series_error, future_error = np.transpose(errors)
    assert (time_series_error > 1.5 * shuffled_error).all()
    assert time_series_error.mean() == pytest.approx(future_error.mean(), rel=0.25)


def test_drifting_values_do_not_depend_on_start():
    full_range, tail = (
        datasets.drifting(140, random_state=3),
        datasets.drifting(20, start=120, random_state=3),
    )
    assert full_range.frame.iloc[120:].reset_index(drop=True).equals(tail.frame)


@pytest.mark.parametrize("seed", SEEDS)
def test_students_has_documented_missing_values_and_leaky_columns(seed):
    data = datasets.students(random_state=seed)
    frame, X = data.frame, data.X
    assert (len(data), data.y.sum()) == (600, 90) and frame.student_id.is_unique
    assert set(X.columns[X.isna().any()]) == {"first_generation", "sleep_hours", "study_hours"}
    assert len(X.select_dtypes("number").columns) == 6 and len(X.columns) == 11
    assert (X.employment == "None").sum() > 200
    assert X.gender.value_counts().min() < 45
    assert frame.stress_4.corr(frame.stress_1) < -0.4 and frame.stress_2.corr(frame.stress_1) > 0.4
    assert X.stress[X.sleep_hours.isna()].mean() > X.stress.mean() + 0.2
    best_feature_auc_margin = max(
        abs(roc_auc_score(data.y, X[column]) - 0.5) for column in ("stress", "support", "grade")
    )
    assert roc_auc_score(data.y, frame.adviser_meetings) > 0.6 + best_feature_auc_margin
    assert roc_auc_score(data.y, -frame.grade_2) > roc_auc_score(data.y, -frame.grade) + 0.05
    assert not {"adviser_meetings", "grade_2"} & set(X)


@pytest.mark.parametrize("seed", range(3))
def test_student_tables_join_to_students(seed):
    tables, data = datasets.student_tables(random_state=seed), datasets.students(random_state=seed)
    assert not tables["questionnaire"].student_id.equals(tables["background"].student_id)
    assert len(tables["semesters"]) == 1200
    joined = tables["background"].merge(tables["questionnaire"], validate="1:1")
    joined = joined.merge(tables["semesters"].query("semester == 1"), validate="1:1")
    joined["stress_4"] = 6 - joined.stress_4
    for scale in ("stress", "support"):
        joined[scale] = joined.filter(like=f"{scale}_").mean(axis=1)
    pd.testing.assert_frame_equal(joined[list(data.features)], data.X)
    assert joined.at_risk.equals(data.y)
