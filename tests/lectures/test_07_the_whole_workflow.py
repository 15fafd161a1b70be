"""Lecture 7 and its deck quote the values that they compute, and their claims hold across seeds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from tests.lectures.helpers import assert_prose_contains, get_output, get_result_after, rerun_cell
from tests.lectures.notebook_runner import run_notebook

from heldout import Workbench, datasets

LECTURE = "notebooks/07-the-whole-workflow.ipynb"
DECK = "slides/07-the-whole-workflow.ipynb"
pytestmark = pytest.mark.slow
for_lecture_and_deck = pytest.mark.parametrize("path", [LECTURE, DECK])


def count_top_quintile_positives(y_true, y_score):
    """Return the number of positives among the 20% of rows with the highest ``y_score``."""
    top_indices = pd.Series(np.asarray(y_score)).nlargest(len(y_score) // 5).index
    return np.asarray(y_true)[top_indices].sum()


@for_lecture_and_deck
def test_flagging_top_quintile_raises_recall_and_lowers_accuracy(path):
    default_result = get_result_after(path, "metric")
    capacity_result = get_result_after(path, "metric", capacity=40)
    assert_prose_contains(
        path,
        f"finds {default_result.tp} of the {default_result.tp + default_result.fn}",
        f"finds {capacity_result.tp}",
        f"falls to {capacity_result.accuracy:.0%}",
    )
    assert capacity_result.accuracy < capacity_result.majority_accuracy == 0.85
    assert capacity_result.tp >= 2 * default_result.tp
    assert 40 in get_output(path, "metric").table()["flagged"].tolist()  # The slider can select 40.


def test_flagging_top_quintile_is_usually_less_accurate_than_baseline():
    cohorts = [datasets.students(200, random_state=seed) for seed in range(30)]
    true_positives = np.array(
        [
            count_top_quintile_positives(cohort["at_risk"], cohort["true_chance"])
            for cohort in cohorts
        ]
    )
    error_counts = (40 - true_positives) + (30 - true_positives)
    assert (error_counts > 30).mean() > 0.75


def test_estimator_examples_match_prose():
    namespace = run_notebook(LECTURE).namespace
    regressor, scaler = namespace["line"], namespace["scaler"]
    assert (regressor.coef_[0], regressor.intercept_) == pytest.approx((0.11, 31 / 60))
    with pytest.raises(ValueError, match="Expected 2D array"):
        rerun_cell(LECTURE, "flat")
    with pytest.raises(NotFittedError):
        clone(regressor).predict([[4]])
    assert_prose_contains(LECTURE, f"$m = {scaler.mean_[0]:.0f}$ and $s = {scaler.scale_[0]:.0f}$")
    assert scaler.transform([[60], [80]]).ravel().tolist() == [0, 2]


@for_lecture_and_deck
def test_joined_table_equals_simulated_dataset(path):
    namespace, students = run_notebook(path).namespace, datasets.students()
    assert namespace["X"].shape == (600, 12)
    pd.testing.assert_frame_equal(namespace["X"][students.X.columns], students.X)
    assert namespace["y"].tolist() == students.y.tolist()
    joined_rows = namespace["background"].merge(namespace["semesters"], on="student_id")
    assert_prose_contains(path, f"{len(joined_rows):,}", f"{namespace['scores']['stress'][0]:.2f}")


@for_lecture_and_deck
def test_widgets_and_code_use_same_split_and_folds(path):
    namespace, split = run_notebook(path).namespace, get_output(path, "folds").result
    X_dev, y_dev = namespace["X_dev"], namespace["y_dev"]
    assert set(split.test) == set(namespace["X_test"].index)
    positive_counts = set()
    for fold, (train, validation) in enumerate(namespace["folds"].split(X_dev, y_dev)):
        assert set(split.rows(fold)[1]) == set(X_dev.index[validation])
        assert (len(train), len(validation)) == (360, 90)
        positive_counts.add(y_dev.iloc[validation].sum())
    assert_prose_contains(
        path, f"{min(positive_counts)} or {max(positive_counts)}", f"{len(split.test)} test rows"
    )

    tuning, searches = get_output(path, "tuning").result, namespace["searches"]
    tree_scores = searches["Tree"].cv_results_["mean_test_score"]
    assert tuning.validation == pytest.approx([*tree_scores, searches["Logistic"].best_score_])
    assert_prose_contains(
        path, f"{tuning.training[3]:.2f} in training and {tuning.validation[3]:.2f} in validation"
    )
    assert tuning.looks == ()


def test_preprocessing_output_columns_match_prose():
    namespace = run_notebook(LECTURE).namespace
    output_columns, is_kept = namespace["made"], namespace["kept"]
    counts = [
        sum(transformer in name for name in output_columns)
        for transformer in ("numbers", "indicator", "words")
    ]
    assert counts == [7 + 2, 2, 14]
    assert output_columns[~is_kept].tolist() == ["numbers__semester"]
    assert_prose_contains(DECK, f"{namespace['X'].shape[1]} columns become {is_kept.sum()}")
    transformed = namespace["logistic"]["prepare"].transform(
        namespace["X_dev"].assign(faculty="Law")
    )
    assert not transformed[:, ["faculty" in name for name in output_columns]].any()


@for_lecture_and_deck
def test_model_comparison_matches_prose(path):
    namespace = run_notebook(path).namespace
    aucs = namespace["aucs"]
    best_scores = {name: search.best_score_ for name, search in namespace["searches"].items()}
    leaky_auc = get_output(path, "leak" if path == DECK else "guess-leak").answer
    assert_prose_contains(
        path,
        f"model's {aucs.mean():.2f} beats both",
        f"from {aucs.min():.2f} to {aucs.max():.2f}",
        f"{leaky_auc:.2f}",
        f"leads with {best_scores['Logistic']:.3f}",
        f"{best_scores['Tree']:.3f}",
    )
    rule_auc = roc_auc_score(namespace["y_dev"], -namespace["X_dev"]["grade"])
    assert_prose_contains(
        LECTURE, f"at {best_scores['Neighbours']:.3f}", f"Noor's rule {rule_auc:.2f}"
    )
    assert max(best_scores, key=best_scores.get) == "Logistic"
    assert aucs.mean() > rule_auc > best_scores["Tree"] == min(best_scores.values())


@for_lecture_and_deck
def test_best_hyperparameters_are_not_at_grid_boundary(path):
    searches = run_notebook(path).namespace["searches"]
    for search in searches.values():
        assert 0 < search.best_index_ < len(search.cv_results_["params"]) - 1
    knn_scores = searches["Neighbours"].cv_results_["mean_test_score"]
    assert max(knn_scores[:2]) < max(knn_scores) - 0.02


@for_lecture_and_deck
def test_capacity_and_test_results_match_prose(path):
    namespace = run_notebook(path).namespace
    capacity_result = get_result_after(path, "capacity")
    high_capacity_result = get_result_after(path, "capacity", capacity=200)
    assert_prose_contains(
        path,
        f"{capacity_result.tp} of the {capacity_result.tp + capacity_result.fn}",
        f"{capacity_result.fp} ",
        f" {high_capacity_result.tp}.",
    )
    rule_dev_tp = count_top_quintile_positives(namespace["y_dev"], -namespace["X_dev"]["grade"])
    assert_prose_contains(path, f"would reach about {rule_dev_tp}.")
    y, y_score = namespace["y_test"], namespace["risk"]
    low, high = run_notebook(LECTURE).namespace["report"].roc_auc_interval
    model_tp = count_top_quintile_positives(y, y_score)
    rule_tp = count_top_quintile_positives(y, -namespace["X_test"]["grade"])
    assert_prose_contains(
        path,
        f"AUC is {roc_auc_score(y, y_score):.2f}, with a 95% interval from {low:.2f} to {high:.2f}",
        f"finds {model_tp} ",
        f"rule finds {rule_tp}",
        f"{y.sum()} positives",
    )
    svg = run_notebook(DECK).outputs["found"].data
    assert f"model finds {model_tp} and the rule finds {rule_tp}" in svg
    assert (svg.count("<rect"), svg.count("positive")) == (2 * y.sum(), model_tp + rule_tp)
    assert_prose_contains(
        LECTURE, f"rule gets {roc_auc_score(y, -namespace['X_test']['grade']):.2f}"
    )
    lecture_namespace = run_notebook(LECTURE).namespace
    assert_prose_contains(
        DECK,
        f"finds {lecture_namespace['by_model']:.0%}",
        f"her rule {lecture_namespace['by_marks']:.0%}",
    )


def test_model_ranking_holds_across_seeds():
    namespace = run_notebook(LECTURE).namespace
    test_cohort = datasets.students(3000, random_state=100)
    rule_tp = count_top_quintile_positives(test_cohort.y, -test_cohort["grade"])
    tree = namespace["searches"]["Tree"].best_estimator_

    def predict_risk(model, cohort, columns):
        fitted_model = clone(model).fit(cohort.frame[columns], cohort.y)
        return fitted_model.predict_proba(test_cohort.frame[columns])[:, 1]

    for seed in range(20):
        cohort = datasets.students(450, random_state=seed)
        features = list(cohort.features)
        y_score = predict_risk(namespace["best"], cohort, features)
        leaky_y_score = predict_risk(namespace["best"], cohort, [*features, "adviser_meetings"])
        auc = roc_auc_score(test_cohort.y, y_score)
        assert roc_auc_score(test_cohort.y, predict_risk(tree, cohort, features)) < auc
        assert roc_auc_score(test_cohort.y, leaky_y_score) > auc + 0.1
        assert count_top_quintile_positives(test_cohort.y, y_score) > rule_tp


def test_real_dataset_scores_match_prose_and_reference_values():
    lecture = run_notebook(LECTURE)
    namespace, loan_search = lecture.namespace, lecture.namespace["lender"]
    loan_scores = loan_search.cv_results_["mean_test_score"]
    cancer_scores = [namespace["accuracy"](model) for model in namespace["families"]]
    test_score = loan_search.score(namespace["loans_test"], namespace["refused_test"])
    assert loan_search.best_index_ == np.argmax(cancer_scores) == 0
    assert_prose_contains(
        LECTURE,
        f"{test_score:.3f} is near its cross-validated {loan_scores[0]:.3f}",
        f"{cancer_scores[0]:.3f}",
    )
    assert namespace["accuracy"](KNeighborsClassifier(3)) == pytest.approx(
        cancer_scores[0], abs=5e-4
    )
    plotted_loan_scores, plotted_cancer_scores = run_notebook(DECK).namespace["results"].values()
    assert plotted_loan_scores == pytest.approx([0.5, *loan_scores[::-1], test_score])
    assert plotted_cancer_scores == pytest.approx(
        [0.626758, *cancer_scores[::-1], 137 / 143], abs=1e-6
    )
    custom_scores = [
        namespace["accuracy"](namespace[class_name]()) for class_name in ("Centroid", "Majority")
    ]
    assert [cancer_scores[0], *custom_scores] == pytest.approx(
        [0.974227, 0.927332, 0.626758], abs=1e-6
    )
    assert_prose_contains(LECTURE, *(f"{score:.3f}" for score in custom_scores))
    assert_prose_contains(DECK, f"scores {custom_scores[0]:.3f}")
    correct_counts = [int(line.split()[1]) for line in lecture.stdout["cancer-test"].splitlines()]
    assert correct_counts == [137, 131, 90]
    assert_prose_contains(
        LECTURE, "137 of 143 right, or 95.8%, against 131 for the centroids and 90"
    )
    assert lecture.stdout["check"].count(", 0 disagreements") == 2
    assert "426 of 426" in run_notebook(DECK).stdout["check"]
    assert lecture.outputs["ex-unscaled"].answer < 100 * custom_scores[0]


@pytest.mark.parametrize("seed", range(10))
def test_custom_estimators_match_scikit_learn(seed):
    namespace, rng = run_notebook(LECTURE).namespace, np.random.default_rng(seed)
    X, X_test = rng.normal(size=(2, 60, 4))
    y = rng.choice(["ash", "elm", "oak"], 60)
    for class_name, reference_class in [
        ("Centroid", NearestCentroid),
        ("Majority", DummyClassifier),
    ]:
        expected = reference_class().fit(X, y).predict(X_test)
        assert (namespace[class_name]().fit(X, y).predict(X_test) == expected).all()


def test_results_of_suggested_edits_match_prose(capsys):
    for columns, template in [
        ([], "falls from {}"),
        (["stress", "support"], "to {}. Without"),
        (["faculty", "gender"], "it is {}"),
    ]:
        capsys.readouterr()
        rerun_cell(LECTURE, "rerun", ("[]", repr(columns)))
        assert_prose_contains(LECTURE, template.format(capsys.readouterr().out.split()[-1]))
    namespace = run_notebook(LECTURE).namespace
    X, y = namespace["masses_dev"], namespace["benign_dev"]
    faulty_classifier = rerun_cell(LECTURE, "centroid", ("argmin", "argmax"))["Centroid"]
    assert (
        faulty_classifier().fit(X, y).predict(X) != NearestCentroid().fit(X, y).predict(X)
    ).all()


def test_workbench_flags_future_features():
    frame = datasets.students().frame.drop(columns="true_chance")
    questions = Workbench(frame, target="at_risk").questions
    flagged_columns = {column for question in questions for column in question.columns}
    assert {"adviser_meetings", "grade_2"} <= flagged_columns
    assert isinstance(get_output(LECTURE, "bench"), Workbench)
