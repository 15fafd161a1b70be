"""`from_estimator` initializes the threshold to the one that the estimator's ``predict`` uses."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import heldout as ho

X, y = make_classification(200, weights=[0.7], flip_y=0.2, random_state=0)
SUBGROUPS = np.arange(200) % 2


def make_fixed(threshold=0.2, estimator=None, **keywords):
    return FixedThresholdClassifier(
        estimator or LogisticRegression(), threshold=threshold, **keywords
    )


def make_tuned(**keywords):
    return TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=20, **keywords)


MODELS = {
    "fixed": make_fixed(),
    "auto": make_fixed("auto", response_method="decision_function"),
    "margin": make_fixed(-0.7, response_method="decision_function"),
    "margin only": make_fixed(0.3, LinearSVC()),
    "label 0": make_fixed(0.9, pos_label=0),
    "margin for label 0": make_fixed(1.5, pos_label=0, response_method="decision_function"),
    "ties at the threshold": make_fixed(0.2, KNeighborsClassifier()),
    "tuned": make_tuned(),
    "tuned for label 0": make_tuned(scoring=make_scorer(f1_score, pos_label=0)),
    "pipeline": make_pipeline(StandardScaler(), make_fixed()),
    "search": GridSearchCV(
        make_pipeline(StandardScaler(), make_fixed()),
        {"fixedthresholdclassifier__threshold": [0.1, 0.3]},
        cv=2,
    ),
    "frozen": FrozenEstimator(make_fixed().fit(X, y)),
}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("pos_label", [0, 1])
def test_the_flagged_rows_are_the_predicted_rows(name, pos_label):
    model = MODELS[name].fit(X, y)
    expected = model.predict(X) == pos_label
    explorer = ho.ThresholdExplorer.from_estimator(model, X, y, pos_label=pos_label)
    assert sorted([*explorer.rows("tp"), *explorer.rows("fp")]) == np.flatnonzero(expected).tolist()
    assert (explorer.to_classifier().predict(X) == model.predict(X)).all()
    audit = ho.SubgroupAudit.from_estimator(model, X, y, SUBGROUPS, pos_label=pos_label).result
    assert (audit.tp + audit.fp).tolist() == np.bincount(SUBGROUPS, expected).tolist()


def test_the_model_supplies_the_default_label_and_method():
    model = MODELS["margin for label 0"].fit(X, y)
    explorer = ho.ThresholdExplorer.from_estimator(model, X, y)
    assert explorer.threshold == 1.5
    assert explorer.result.flagged == (model.predict(X) == 0).sum()


def test_the_threshold_is_converted_to_another_label_or_method():
    model = make_fixed().fit(X, y)
    assert ho.ThresholdExplorer.from_estimator(model, X, y, pos_label=0).threshold == 0.8
    margins = ho.ThresholdExplorer.from_estimator(model, X, y, response_method="decision_function")
    assert margins.result.flagged == model.predict(X).sum()
    assert margins.threshold == pytest.approx(np.log(0.2 / 0.8), abs=0.1)


def test_a_method_that_ranks_the_rows_differently_is_refused():
    class ReversedMargins(LogisticRegression):
        def predict_proba(self, X):
            return super().predict_proba(X)[:, ::-1]

    model = make_fixed(estimator=ReversedMargins()).fit(X, y)
    with pytest.raises(ValueError, match="response_method='auto'"):
        ho.ThresholdExplorer.from_estimator(model, X, y, response_method="decision_function")


def test_an_explicit_threshold_overrides_the_model_and_appears_in_the_code():
    model = make_fixed().fit(X, y)
    assert ho.ThresholdExplorer.from_estimator(model, X, y).threshold == 0.2
    explorer = ho.ThresholdExplorer.from_estimator(model, X, y, threshold=0.5)
    assert (
        eval(explorer.to_python(), {"ho": ho, "estimator": model, "X": X, "y": y}).threshold == 0.5
    )
