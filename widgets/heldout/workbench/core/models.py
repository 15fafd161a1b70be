"""The candidate models, and the decision rule that maps probabilities to classes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ...validation import Array

NEIGHBOUR_COUNTS = (5, 11, 21, 41)
TREE_DEPTHS = (2, 3, 5, 8)


@dataclass(frozen=True)
class Candidate:
    """A model, with the grid of its one tuned hyperparameter, if any."""

    name: str
    label: str
    estimator: Any
    param_name: str = ""
    param_values: tuple[Any, ...] = (None,)
    #: Formats a value, as in "depth {}".
    param_format: str = ""

    def make_estimator(self, value: Any) -> Any:
        """Return an unfitted estimator with this hyperparameter value."""
        params = {self.param_name: value} if self.param_name else {}
        return clone(self.estimator).set_params(**params)


def list_candidates(
    is_classification: bool, has_forest: bool, seed: int, min_train_size: int
) -> list[Candidate]:
    """List the baseline, then the models in order of increasing complexity."""
    if is_classification:
        baseline = Candidate("baseline", "Majority class", DummyClassifier())
        linear = Candidate("linear", "Logistic regression", LogisticRegression(max_iter=1000))
        knn, tree, forest = KNeighborsClassifier, DecisionTreeClassifier, RandomForestClassifier
    else:
        baseline = Candidate("baseline", "Training mean", DummyRegressor())
        linear = Candidate("linear", "Linear regression", LinearRegression())
        knn, tree, forest = KNeighborsRegressor, DecisionTreeRegressor, RandomForestRegressor
    k_values = tuple(k for k in NEIGHBOUR_COUNTS if k < min_train_size) or (1,)
    neighbours = knn(algorithm="brute")
    pruned_tree = tree(min_samples_leaf=10 if min_train_size >= 100 else 2, random_state=seed)
    candidates = [
        baseline,
        linear,
        Candidate(
            "neighbours", "Nearest neighbours", neighbours, "n_neighbors", k_values, "k = {}"
        ),
        Candidate("tree", "Decision tree", pruned_tree, "max_depth", TREE_DEPTHS, "depth {}"),
    ]
    if has_forest:
        estimator = forest(n_estimators=50, min_samples_leaf=5, random_state=seed)
        candidates.append(Candidate("forest", "Random forest", estimator))
    return candidates


def predict_class_codes(probabilities: Array, positive: int | None, threshold: Any) -> Array:
    """Choose column ``positive`` where it reaches ``threshold``, else the argmax of the rest."""
    if positive is None:
        return probabilities.argmax(axis=1)
    priorities = probabilities.copy()
    priorities[:, positive] = np.where(probabilities[:, positive] >= threshold, np.inf, -np.inf)
    return priorities.argmax(axis=1)


class DecisionRuleClassifier(FixedThresholdClassifier):
    """`FixedThresholdClassifier` for any number of classes, with an optional ``pos_label``.

    Ties between classes are broken by order of first appearance in the training rows.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.class_order_ = pd.Index(self.estimator_.classes_).get_indexer(pd.unique(np.asarray(y)))
        return self

    def predict(self, X: Any) -> Array:
        classes = self.classes_[self.class_order_]
        labels = classes.tolist()
        positive = labels.index(self.pos_label) if self.pos_label in labels else None
        probabilities = self.predict_proba(X)[:, self.class_order_]
        return classes[predict_class_codes(probabilities, positive, self.threshold)]
