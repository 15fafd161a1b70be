"""The candidate models and the split on which to compare them, built in or from the user."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler
lazy from sklearn.tree import DecisionTreeClassifier

from ... import datasets
from ...scene import count
from ...scene.formatting import truncate_label
from ...stats.metrics import METRICS, Metric
from ...stats.scoring import choose_metric
from ...stats.small_models import KNeighborsClassifier
from ...stats.splits import Split, make_split
from ...stats.strategies import choose_strategy
from ...validation import clone_unfitted
from ...validation.estimators import as_param_range
from ...validation.problem import Problem, as_problem

MAX_CANDIDATES = 200
_MAX_LABEL_LENGTH = 18
_TREE_DEPTHS = range(1, 13)
_NEIGHBOR_COUNTS = (301, 151, 75, 35, 17, 9, 5, 3, 1)
#: The candidates that each value of the trait ``models`` selects.
MODEL_FILTERS = {
    "all": slice(None),
    "tree": slice(len(_TREE_DEPTHS)),
    "knn": slice(len(_TREE_DEPTHS), len(_TREE_DEPTHS) + len(_NEIGHBOR_COUNTS)),
}


@dataclass(frozen=True)
class Candidate:
    """An unfitted estimator and its labels. Adjacent candidates of one ``family`` form a curve."""

    estimator: Any
    name: str
    family: str
    tick_label: str = ""


@dataclass(frozen=True)
class ModelSearch:
    """The data, split, metric and candidates, which are all fixed before model selection."""

    problem: Problem
    split: Split
    metric: Metric
    candidates: list[Candidate]
    note: str
    row_noun: str = "row"
    is_simulated: bool = False


def simulate_households(seed: int) -> ModelSearch:
    """Return the built-in scenario: trees, nearest neighbours and a linear model."""
    dataset = datasets.outreach(600, random_state=seed)
    problem = as_problem(dataset.matrix, dataset[dataset.target])
    trees = [
        Candidate(
            DecisionTreeClassifier(max_depth=depth),
            f"Tree of depth {depth}",
            "Tree depth",
            str(depth),
        )
        for depth in _TREE_DEPTHS
    ]
    knn_candidates = [
        Candidate(KNeighborsClassifier(k), count(k, "neighbour"), "Neighbours, k", str(k))
        for k in _NEIGHBOR_COUNTS
    ]
    linear_model = make_pipeline(StandardScaler(), LogisticRegression())
    return ModelSearch(
        problem,
        make_split(problem, "stratified", random_state=seed),
        METRICS["accuracy"],
        [*trees, *knn_candidates, Candidate(linear_model, "Logistic regression", "Linear")],
        "Simulated: which of 600 households sign up? Five folds.",
        row_noun="household",
        is_simulated=True,
    )


def create_candidates(
    estimator: Any, param_name: str, param_range: Iterable[Any], rivals: Mapping[str, Any]
) -> list[Candidate]:
    """Return a clone of ``estimator`` for each value in ``param_range``, then one of each rival."""
    values = as_param_range(clone_unfitted(estimator), param_name, param_range, MAX_CANDIDATES)
    if not isinstance(rivals, Mapping):
        raise TypeError(
            f"rivals is a {type(rivals).__name__}. Pass a dict that maps names to estimators, "
            'such as {"linear": Ridge()}.'
        )
    if len(values) + len(rivals) > MAX_CANDIDATES:
        raise ValueError(
            f"param_range and rivals give {len(values) + len(rivals):,} candidates. "
            f"Pass at most {MAX_CANDIDATES}."
        )
    family, candidates = param_name.rpartition("__")[2], []
    for value in values:
        # The second clone copies a value that is itself an estimator.
        model = clone_unfitted(clone_unfitted(estimator).set_params(**{param_name: value}))
        is_float = isinstance(value, Real) and not isinstance(value, Integral)
        label = f"{value:.4g}" if is_float else truncate_label(value, _MAX_LABEL_LENGTH)
        candidates.append(Candidate(model, f"{family} = {label}", family, label))
    for name, rival in rivals.items():
        short_name = truncate_label(name, _MAX_LABEL_LENGTH)
        candidates.append(Candidate(clone_unfitted(rival), truncate_label(name), short_name))
    return candidates


def create_search(
    problem: Problem,
    candidates: list[Candidate],
    scoring: str | None,
    strategy: Any,
    **split_options: Any,
) -> ModelSearch:
    """Choose the metric and split the user's data. ``split_options`` go to `make_split`."""
    metric = choose_metric(problem, candidates[0].estimator, scoring)
    for candidate in candidates:  # Raises if a candidate does not support the metric.
        choose_metric(problem, candidate.estimator, metric.name)
    if not split_options["test_size"]:
        raise ValueError("test_size is 0, which leaves no test set. Pass a fraction, such as 0.2.")
    if strategy is None:
        strategy = choose_strategy(problem)
    split = make_split(problem, strategy, **split_options)
    return ModelSearch(
        problem, split, metric, candidates, _describe_split(problem, split, strategy)
    )


def _describe_split(problem: Problem, split: Split, strategy: Any) -> str:
    rows = count(len(problem), "row")
    if len(split.unused):
        rows += f", {len(split.unused):,} of them unused to prevent group and time leakage"
    if isinstance(strategy, str):
        name = "by group and time" if strategy == "group_time" else strategy.replace("_", " ")
    else:
        name = type(strategy).__name__
    return f"{rows}; {count(len(split.folds), 'fold')} ({name})."
