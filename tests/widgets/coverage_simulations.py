"""Monte Carlo coverage of the widgets' 95% confidence intervals.

Each ``simulate_*`` function returns a mapping from metric name to coverage. ``dependence`` is
"independent", "groups" or "times". ``separation`` is the difference of the classes' mean scores.
"""

from collections import defaultdict

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr

from heldout.stats import threshold_solvers as solvers
from heldout.stats.dependent_rows import DependentRows
from heldout.stats.intervals import SamplingDesign
from heldout.stats.ranking import Ranking
from heldout.stats.threshold import evaluate_threshold
from heldout.widgets.calibration.data import Forecasts
from heldout.widgets.calibration.model.scores import score_forecasts
from heldout.widgets.line_fitter.model.scores import RegressionScorer
from heldout.widgets.subgroup.data import Cohort
from heldout.widgets.subgroup.model.rates import DECISION_RATES, evaluate_groups, find_largest_gap

GROUP_COUNT = 30
BURN_IN_STEPS = 50
DEFAULT_SEPARATION = 1.5
SOLVERS = {
    "manual": lambda ranking: solvers.Solution(0.5),
    "recall": lambda ranking: solvers.solve_for_recall(ranking, 0.8),
    "capacity": lambda ranking: solvers.solve_for_capacity(ranking, 20),
    "precision": lambda ranking: solvers.solve_for_precision(ranking, 0.8),
    "cost": lambda ranking: solvers.solve_for_cost(ranking, 2, 1),
    "f1": solvers.solve_for_f1,
}


class CoverageCounter:
    """Records, for each metric, whether each simulated interval contains the true value."""

    def __init__(self):
        self.is_covered = defaultdict(list)

    def record_intervals(self, result, **true_values):
        """Record each metric that is defined in ``result``. A NaN interval does not cover."""
        for metric, true_value in true_values.items():
            if not np.isnan(getattr(result, metric)):
                low, high = getattr(result, f"{metric}_interval")
                self.is_covered[metric].append(low <= true_value <= high)

    def compute_coverage(self):
        return {metric: float(np.mean(flags)) for metric, flags in self.is_covered.items()}


def build_design(dependence, row_count):
    if dependence == "groups":
        return SamplingDesign(groups=np.arange(row_count) % GROUP_COUNT)
    if dependence == "times":
        return SamplingDesign(times=np.arange(row_count))
    return None


def sample_normal(rng, dependence, row_count):
    """Sample standard normal values with a correlation of 0.7 in a group, or 0.8 at lag 1."""
    if dependence == "times":
        innovations = rng.normal(size=row_count + BURN_IN_STEPS)
        return lfilter([0.6], [1, -0.8], innovations)[BURN_IN_STEPS:]
    values = rng.normal(size=row_count)
    if dependence == "groups":
        group_effects = np.resize(rng.normal(size=GROUP_COUNT), row_count)
        return 0.7**0.5 * group_effects + 0.3**0.5 * values
    return values


def sample_labels_and_scores(rng, dependence, row_count, prevalence, separation=DEFAULT_SEPARATION):
    labels = ndtr(sample_normal(rng, dependence, row_count)) < prevalence
    return labels, sample_normal(rng, dependence, row_count) + separation * labels


def simulate_threshold(goal, dependence, row_count, prevalence, separation, repeat_count):
    """Choose the threshold with ``SOLVERS[goal]``, and evaluate it on the same rows."""
    rng, counter = np.random.default_rng(0), CoverageCounter()
    design = build_design(dependence, row_count)
    for _ in range(repeat_count):
        labels, scores = sample_labels_and_scores(
            rng, dependence, row_count, prevalence, separation
        )
        ranking = Ranking(labels, scores)
        threshold = SOLVERS[goal](ranking).threshold
        dependent_rows = None if design is None else DependentRows(labels, scores, None, design)
        recall, false_positive_rate = ndtr(separation - threshold), ndtr(-threshold)
        tp, fp = prevalence * recall, (1 - prevalence) * false_positive_rate
        is_optimized = goal in solvers.OPTIMIZING_GOALS
        counter.record_intervals(
            evaluate_threshold(ranking, threshold, dependent_rows, is_optimized),
            recall=recall,
            precision=tp / (tp + fp),
            false_positive_rate=false_positive_rate,
            accuracy=tp + 1 - prevalence - fp,
            roc_auc=ndtr(separation / 2**0.5),
        )
    return counter.compute_coverage()


def simulate_regression(dependence, row_count, sigma, repeat_count):
    """Predict a normal signal plus lognormal noise by the signal plus the mean of the noise."""
    rng, counter = np.random.default_rng(0), CoverageCounter()
    noise_mean = np.exp(sigma**2 / 2)
    mse, mae = noise_mean**2 * np.expm1(sigma**2), 2 * noise_mean * (2 * ndtr(sigma / 2) - 1)
    design = build_design(dependence, row_count)
    for _ in range(repeat_count):
        signal = rng.normal(size=row_count)
        y = signal + np.exp(sigma * sample_normal(rng, dependence, row_count))
        result = RegressionScorer(y, design=design).score_predictions(signal + noise_mean)
        counter.record_intervals(result, mse=mse, mae=mae, r2=1 / (1 + mse))
    return counter.compute_coverage()


def simulate_calibration(dependence, row_count, prevalence, logit_scale, repeat_count):
    """Score probabilities whose log-odds are ``logit_scale`` times the calibrated log-odds."""

    def predict_probabilities(scores):
        log_likelihood_ratios = DEFAULT_SEPARATION * (scores - DEFAULT_SEPARATION / 2)
        return expit(logit_scale * (logit(prevalence) + log_likelihood_ratios))

    # Integrate the losses numerically over each class's score distribution.
    grid = np.linspace(-6, 6, 2001)
    density = np.exp(-(grid**2) / 2) / np.exp(-(grid**2) / 2).sum()
    weights = np.r_[prevalence * density, (1 - prevalence) * density]
    likelihoods = np.r_[
        predict_probabilities(grid + DEFAULT_SEPARATION), 1 - predict_probabilities(grid)
    ]
    brier, log_loss = weights @ (1 - likelihoods) ** 2, weights @ -np.log(likelihoods)
    rng, counter = np.random.default_rng(0), CoverageCounter()
    design = build_design(dependence, row_count)
    for _ in range(repeat_count):
        labels, scores = sample_labels_and_scores(rng, dependence, row_count, prevalence)
        result = score_forecasts(Forecasts(labels, predict_probabilities(scores), design=design))
        counter.record_intervals(result, brier=brier, log_loss=log_loss)
    return counter.compute_coverage()


def simulate_subgroup_gaps(dependence, row_count, prevalence, subgroup_count, repeat_count):
    """Compare subgroups with equal true rates. A gap covers zero unless it is significant."""
    rng, counter = np.random.default_rng(0), CoverageCounter()
    design, row_indices = build_design(dependence, row_count), np.arange(row_count)
    if dependence == "times":
        subgroup_codes = row_indices * subgroup_count // row_count
    else:
        subgroup_codes = row_indices % GROUP_COUNT % subgroup_count
    for _ in range(repeat_count):
        labels, scores = sample_labels_and_scores(rng, dependence, row_count, prevalence)
        cohort = Cohort.from_rows(
            labels, scores, subgroup_codes, range(subgroup_count), design=design
        )
        result = evaluate_groups(cohort.groups, [1.0] * subgroup_count)
        for metric in ("base_rate", *DECISION_RATES):
            gap = find_largest_gap(result, metric)
            counter.is_covered[metric].append(gap is None or not gap.is_significant)
    return counter.compute_coverage()
