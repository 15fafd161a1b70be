"""The state of `ModelComparison`, its result, and its interval by test size."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....explorer import ExplorerState, Number, Seed, Text, Whole, cached
from ....stats.intervals import Interval, Verdict
from ....stats.metrics import predict_baseline
from ....validation import Array
from ....validation.columns import format_values
from ....validation.text import MAX_TEXT_LENGTH
from ..data.predictions import MAX_MODELS, Predictions
from ..data.scenario import MODEL_NAMES, Scenario
from .inference import Comparer

MAX_SIMULATED_ROWS = 100_000
MAX_PROJECTED_ROWS = 10**12
#: The test sizes that the handle offers are these multiples of each power of ten.
SIZE_MULTIPLES = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
SIMULATED_SIZE_RANGE = (40, 5_000)


@dataclass(frozen=True)
class ComparisonResult:
    """Every model's score, and the paired comparison of ``first`` with ``second``.

    Attributes
    ----------
    scoring : str
        The metric's name. Errors are positive, and lower is better.
    scores, score_intervals : dict
        Each model's score and its own 95% confidence interval, by name.
    baseline : float
        The score of predicting these rows' majority class, prevalence or mean.
    first, second : str
        The names of the two compared models.
    difference : float
        The first model's score minus the second's.
    difference_interval : (float, float)
        Its paired 95% confidence interval, which holds for all pairs simultaneously.
    verdict : {"better", "worse", "inconclusive"}
        How the first model compares with the second.
    required_test_size : float
        The approximate test size that has 80% power, assuming that the true difference equals
        the observed one. It is NaN if the difference is significant or has no interval.
    true_difference : float
        The difference between the simulated models' true scores; NaN on user data.
    interval_reason : str
        Why ``difference_interval`` is NaN, or "".
    """

    scoring: str
    scores: dict[str, float]
    score_intervals: dict[str, Interval]
    baseline: float
    first: str
    second: str
    difference: float
    difference_interval: Interval
    verdict: Verdict
    required_test_size: float
    true_difference: float
    interval_reason: str


class ComparisonState(ExplorerState[ComparisonResult]):
    lead = "test_size"
    blocks = ("difference", "scores", "size", "cases", "curves")

    test_size = Whole(
        200,
        1,
        MAX_PROJECTED_ROWS,
        help="The number of simulated test rows. On your own data, it starts at the number of "
        "rows, and selects a point on the projected interval without changing the result.",
    )
    first = Text(
        MODEL_NAMES[0],
        MAX_TEXT_LENGTH,
        help="The name of the model that the verdict is about; by default the first.",
    )
    second = Text(
        MODEL_NAMES[1],
        MAX_TEXT_LENGTH,
        help="The name of the model that it is compared with; by default the next.",
    )
    true_difference = Number(
        0.05,
        -0.15,
        0.15,
        help="Model A's true accuracy minus Model B's, which is 0.8.",
        scenario_only=True,
    )
    correlation = Number(
        0.9, 0, 0.99, help="The correlation between the two models' noise.", scenario_only=True
    )
    random_state = Seed(help="The seed of the simulated test set.", scenario_only=True)

    def settle(self, changed: Collection[str]) -> None:
        predictions = get_predictions(self)
        if self.is_initializing:
            self.set_defaults(test_size=predictions.row_count)
        _settle_pair(self, list(predictions.outputs), changed)

    def compute(self) -> ComparisonResult:
        return compute_result(self)


def _settle_pair(state: ComparisonState, names: list[str], changed: Collection[str]) -> None:
    """Require distinct ``first`` and ``second``. Setting one to the other's value swaps them."""
    if state.is_initializing:
        given = [getattr(state, t) for t in ("first", "second") if t in state.given_traits]
        unused = [name for name in names if name not in given]
        for trait in ("first", "second"):
            if trait not in state.given_traits:
                setattr(state, trait, unused.pop(0))
    elif state.first == state.second:
        if "first" in changed:
            state.set_defaults(second=state.previous_state["first"])
        else:
            state.set_defaults(first=state.previous_state["second"])
    for trait in ("first", "second"):
        if (name := getattr(state, trait)) not in names:
            raise ValueError(
                f"{trait} must be one of {format_values(names, MAX_MODELS)}, not {name!r}."
            )
    if state.first == state.second:
        raise ValueError(f"first and second are both {state.first!r}. Choose two models.")


@cached()
def get_scenario(state: ComparisonState) -> Scenario:
    return Scenario(state.true_difference, state.correlation)


@cached()
def get_predictions(state: ComparisonState) -> Predictions:
    """Return the user's data, or else the scenario's test set."""
    return state._data or _simulate_test_set(state)


def _simulate_test_set(state: ComparisonState) -> Predictions:
    if state.test_size > MAX_SIMULATED_ROWS:
        raise ValueError(
            f"test_size must be at most {MAX_SIMULATED_ROWS:,} for simulated rows, "
            f"not {state.test_size:,}."
        )
    return get_scenario(state).simulate_test_set(state.test_size, state.random_state)


@cached()
def get_comparer(state: ComparisonState) -> Comparer:
    return Comparer(get_predictions(state))


@cached(keep=32)
def compute_result(state: ComparisonState) -> ComparisonResult:
    data, comparer = get_predictions(state), get_comparer(state)
    estimates = {name: comparer.estimate_score(name) for name in data.outputs}
    comparison = comparer.compare(state.first, state.second)
    true_scores = data.true_scores or dict.fromkeys(data.outputs, math.nan)
    y_baseline = predict_baseline(data.metric, data.y_true, data.row_count)
    return ComparisonResult(
        scoring=data.metric.name,
        scores={name: estimate.value for name, estimate in estimates.items()},
        score_intervals={name: estimate.interval for name, estimate in estimates.items()},
        baseline=data.metric.compute(data.y_true, y_baseline),
        first=state.first,
        second=state.second,
        difference=comparison.difference,
        difference_interval=comparison.interval,
        verdict=comparison.verdict,
        required_test_size=comparer.estimate_required_size(comparison),
        true_difference=true_scores[state.first] - true_scores[state.second],
        interval_reason=comparison.reason,
    )


def find_winning_rows(predictions: Predictions, name: str, other: str) -> Array:
    """Return the indices of the rows on which ``name`` has a smaller error than ``other``."""
    rows = np.flatnonzero(predictions.outputs[name].errors < predictions.outputs[other].errors)
    return rows if predictions.row_indices is None else predictions.row_indices[rows]


@cached()
def count_winning_rows(state: ComparisonState) -> tuple[int, int]:
    """Count the rows where ``first`` has the smaller error, and those where ``second`` has."""
    data, pair = get_predictions(state), (state.first, state.second)
    return len(find_winning_rows(data, *pair)), len(find_winning_rows(data, *pair[::-1]))


class SizeCurve(NamedTuple):
    """The score difference and its confidence limits at each test size in ``sizes``."""

    sizes: list[int]
    differences: Array
    lows: Array
    highs: Array


def _list_test_sizes(low: float, high: float) -> list[int]:
    sizes = {multiple * 10**power // 10 for power in range(13) for multiple in SIZE_MULTIPLES}
    return sorted(size for size in sizes if low <= size <= min(high, MAX_PROJECTED_ROWS))


@cached()
def simulate_size_curve(state: ComparisonState) -> SizeCurve:
    """Return the paired difference and its interval on nested simulated test sets."""
    scenario, sizes = get_scenario(state), _list_test_sizes(*SIMULATED_SIZE_RANGE)
    comparers = [Comparer(scenario.simulate_test_set(size, state.random_state)) for size in sizes]
    comparisons = [comparer.compare(state.first, state.second) for comparer in comparers]
    return SizeCurve(sizes, *np.array([(c.difference, *c.interval) for c in comparisons]).T)


def project_interval(result: ComparisonResult, size_ratio: float) -> Interval:
    """Scale the difference's interval to a test set with ``size_ratio`` times as many rows."""
    low, high = (
        result.difference + (bound - result.difference) / math.sqrt(size_ratio)
        for bound in result.difference_interval
    )
    return low, high


@cached()
def project_size_curve(state: ComparisonState) -> SizeCurve:
    """Return the projected interval at test sizes on both sides of the current row count."""
    row_count, result = get_predictions(state).row_count, compute_result(state)
    max_size = np.fmin(np.fmax(2 * result.required_test_size, 20 * row_count), 1_000 * row_count)
    sizes = sorted({row_count, *_list_test_sizes(row_count / 4, max_size)})
    lows, highs = np.array([project_interval(result, size / row_count) for size in sizes]).T
    return SizeCurve(sizes, np.full(len(sizes), result.difference), lows, highs)
