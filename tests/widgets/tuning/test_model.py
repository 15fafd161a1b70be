import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, train_test_split
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from heldout import TuningExplorer
from heldout.stats.intervals import compute_wilson_interval
from heldout.stats.metrics import METRICS
from heldout.stats.scoring import NAN, Score, average_scores, fit_clone, score_fold
from heldout.stats.splits import make_split
from heldout.validation.problem import as_problem
from heldout.widgets.tuning.model import Trial, evaluate_on_test_set, select_best_trial

ACCURACY = METRICS["accuracy"]
FOLD_SIZES = np.array([86, 85, 85, 85, 85])
LOGISTIC_PIPELINE = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


@pytest.fixture(scope="module")
def breast_cancer():
    """Return X, y, the development rows, and unshuffled folds in train_test_split's order."""
    X, y = load_breast_cancer(return_X_y=True)
    development, _ = train_test_split(np.arange(len(y)), test_size=0.25, stratify=y, random_state=0)
    fold_by_row = np.full(len(y), -1)
    for fold, (_, validation) in enumerate(StratifiedKFold(5).split(development, y[development])):
        fold_by_row[development[validation]] = fold
    return X, y, development, PredefinedSplit(fold_by_row)


def test_breast_cancer_folds_and_test_scores(breast_cancer):
    X, y, _, folds = breast_cancer
    result = TuningExplorer.from_estimator(
        LOGISTIC_PIPELINE,
        X,
        y,
        param_name="logisticregression__alpha",
        param_range=[1],
        rivals={"centroid": make_pipeline(StandardScaler(), NearestCentroid())},
        scoring="accuracy",
        strategy=folds,
        test_size=0.25,
        looks=[0, 1],
    ).result
    correct_counts = (result.folds * FOLD_SIZES).round().tolist()
    assert correct_counts == [[82, 83, 82, 83, 85], [76, 81, 76, 80, 82]]
    assert result.validation == pytest.approx([0.974227, 0.927332], abs=1e-6)
    assert result.spread[0] == pytest.approx(0.017285, abs=1e-6)
    assert result.baseline == pytest.approx(0.626758, abs=1e-6)
    assert result.test_scores == pytest.approx([137 / 143, 131 / 143])
    assert result.test_intervals[0] == pytest.approx(compute_wilson_interval(137 / 143, 143))


def test_breast_cancer_baselines_and_scaling(breast_cancer):
    X, y, _, folds = breast_cancer
    problem = as_problem(X, y)
    split = make_split(problem, folds, test_size=0.25)
    assert (len(split.development), len(split.test)) == (426, 143)
    scaler = fit_clone(LOGISTIC_PIPELINE, problem, split.development)[0]
    assert scaler.mean_[:3] == pytest.approx([14.117258216, 19.271619718, 91.905680751])
    leaky_problem = as_problem(scaler.transform(X), y)
    scores = [
        score_fold(LOGISTIC_PIPELINE[-1], leaky_problem, *split.rows(fold), ACCURACY)
        for fold in range(5)
    ]
    baselines = np.array([score.baseline for score in scores])
    assert (baselines * FOLD_SIZES).round().tolist() == [54, 54, 53, 53, 53]
    assert average_scores(scores).model == pytest.approx(0.974227, abs=1e-6)


@pytest.mark.slow
def test_breast_cancer_variance_across_fold_seeds(breast_cancer):
    X, y, development, _ = breast_cancer
    problem, means = as_problem(X[development], y[development]), []
    for seed in range(50):
        folds = make_split(problem, "stratified", test_size=0, random_state=seed).folds
        scores = [score_fold(LOGISTIC_PIPELINE, problem, *fold, ACCURACY) for fold in folds]
        means.append(average_scores(scores).model)
    assert np.std(means) == pytest.approx(0.0044, abs=1e-4)


def test_the_best_trial_has_the_most_scored_folds_and_ties_go_to_the_first():
    def make_trial(*values):
        scores = [Score(value, 0, "reason" if np.isnan(value) else "") for value in values]
        return Trial((), tuple(scores))

    trials = [
        make_trial(1, NAN),
        make_trial(0.25, 0.75),
        make_trial(0.5, 0.5),
        make_trial(0.1, 0.1),
    ]
    assert select_best_trial(trials, ACCURACY) == 1
    assert select_best_trial(trials, METRICS["mae"]) == 3
    assert select_best_trial([make_trial(NAN)], ACCURACY) is None


def test_repeating_the_rows_of_a_group_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(500, 1)), rng.normal(size=500)

    def measure_width(copy_count):
        groups = np.arange(500).repeat(copy_count)
        problem = as_problem(X[groups], y[groups], groups=groups)
        evaluation = evaluate_on_test_set(
            LinearRegression(), problem, make_split(problem, "group"), METRICS["mae"]
        )
        return np.ptp(evaluation.interval)

    assert measure_width(10) == pytest.approx(measure_width(1), rel=0.1)
    test_rows = make_split(as_problem(X, y, groups=np.arange(500)), "group").test
    assert measure_width(1) == pytest.approx(2 * 1.96 * np.abs(y[test_rows]).std() / 10, rel=0.15)
