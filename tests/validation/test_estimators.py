import pickle
from copy import deepcopy
from functools import partial

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import heldout as ho
from heldout.validation.estimators import as_param_range, clone_unfitted, set_default_seeds

rng = np.random.default_rng(0)
X = rng.normal(size=(80, 3))
y = (X[:, 0] + rng.normal(size=80) > 0).astype(int)
FITTED = KNeighborsClassifier(1).fit(X, y)
FROZEN = FrozenEstimator(FITTED)
SCALER = StandardScaler().fit(X)


class CopiedWhenCloned(KNeighborsClassifier):
    def __sklearn_clone__(self):
        return deepcopy(self)


class SharedWhenCloned(KNeighborsClassifier):
    def __sklearn_clone__(self):
        return self


def make_pipeline_with(transformer):
    return make_pipeline(transformer, LogisticRegression())


@pytest.mark.parametrize(
    "estimator",
    [
        FROZEN,
        CalibratedClassifierCV(FROZEN),
        make_pipeline_with(FrozenEstimator(SCALER)),
        VotingClassifier([("inner", make_pipeline(StandardScaler(), FROZEN))]),
        GridSearchCV(make_pipeline_with(StandardScaler()), {"logisticregression": [FROZEN]}),
        make_pipeline_with(FunctionTransformer(SCALER.transform)),
        make_pipeline_with(FunctionTransformer(partial(SCALER.transform, copy=True))),
        CopiedWhenCloned().fit(X, y),
        SharedWhenCloned(),
    ],
)
def test_an_estimator_that_cloning_does_not_reset_is_rejected(estimator):
    with pytest.raises(ValueError, match=r"estimator contains a \w+ that cloning does not reset"):
        clone_unfitted(estimator)


@pytest.mark.parametrize(
    "estimator",
    [
        FITTED,
        CopiedWhenCloned(),
        make_pipeline_with(Normalizer()).fit(X, y),
        make_pipeline_with(FunctionTransformer(np.tanh)).fit(X, y),
        GridSearchCV(make_pipeline_with(SCALER), {"logisticregression": [FITTED]}),
    ],
)
def test_an_estimator_that_cloning_resets_is_accepted(estimator):
    assert not hasattr(clone_unfitted(estimator), "classes_")


def test_a_frozen_estimator_in_param_range_is_rejected():
    with pytest.raises(ValueError, match="param_range contains a FrozenEstimator"):
        as_param_range(make_pipeline_with(SCALER), "logisticregression", [FROZEN], 10)


@pytest.mark.parametrize(
    "make_widget",
    [
        lambda model, **_: ho.SplitVisualiser.from_data(X, y, estimator=model),
        lambda model, **grid: ho.TuningExplorer.from_estimator(model, X, y, **grid),
        lambda model, **grid: ho.BiasVarianceCurve.from_estimator(model, X, y, **grid),
    ],
)
def test_widgets_that_refit_reject_a_frozen_estimator(make_widget):
    with pytest.raises(ValueError, match="FrozenEstimator"):
        make_widget(CalibratedClassifierCV(FROZEN), param_name="cv", param_range=[2, 3])


def test_a_widget_that_does_not_refit_accepts_a_frozen_estimator():
    assert ho.ThresholdExplorer.from_estimator(FROZEN, X, y).result.recall == 1


def test_default_seeds_are_set_at_any_depth_and_explicit_seeds_are_kept():
    grid = {"logisticregression": [DecisionTreeClassifier()]}
    search = GridSearchCV(make_pipeline_with(SCALER), grid, cv=ShuffleSplit())
    final = DecisionTreeClassifier(random_state=3)
    original = StackingClassifier([("search", search)], final, cv=KFold(shuffle=True))
    model = set_default_seeds(clone_unfitted(original), 7)
    nested_estimator = model.estimators[0][1]
    seeded = [model.cv, nested_estimator.cv, nested_estimator.param_grid["logisticregression"][0]]
    assert [component.random_state for component in seeded] == [7, 7, 7]
    assert model.final_estimator.random_state == 3
    assert original.cv.random_state is search.cv.random_state is None


def test_an_unseeded_inner_splitter_gives_reproducible_scores():
    nested_estimator = CalibratedClassifierCV(KNeighborsClassifier(), cv=KFold(2, shuffle=True))
    model = make_pipeline(StandardScaler(), nested_estimator)
    original_pickle = pickle.dumps(model)
    options = {"estimator": model, "scoring": "brier", "n_splits": 2}
    first, second = (ho.SplitVisualiser.from_data(X, y, **options).result for _ in range(2))
    assert first.scores.tolist() == second.scores.tolist()
    assert pickle.dumps(model) == original_pickle
