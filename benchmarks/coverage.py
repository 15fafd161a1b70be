"""Simulate the coverage, width, false verdicts and power of `evaluate_predictions`.

    python benchmarks/coverage.py [--runs 1000] [--only TEXT]

Prints the Markdown tables of docs/intervals.md. Each run draws a new test set for a fixed model.
The true score is that model's score on a million independent rows.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

import numpy as np
from scipy import optimize, signal, special

from heldout.stats.intervals import Evaluation, evaluate_predictions
from heldout.stats.metrics import METRICS, Metric, UndefinedMetricError
from heldout.validation import Array

POPULATION_SIZE = 1_000_000
#: The correlation between the feature and the latent target that the model assumes.
SIGNAL = 0.8


@dataclass(frozen=True)
class Scenario:
    """A test set's size, dependence and target distribution.

    The feature and the noise are both standard normal. ``group_share`` of their variance is a
    group effect, and ``time_share`` is an AR(1) series with coefficient ``rho``. The model is
    the target's conditional mean, or its best linear approximation if ``is_linear``.
    ``variant`` selects another target or model in `predict`. With a ``period``, the series is
    a sinusoid with a random amplitude and phase, redrawn every four cycles.
    """

    row_count: int
    group_count: int = 0
    group_share: float = 0.0
    size_sigma: float = 0.0
    step_count: int = 0
    time_share: float = 0.0
    rho: float = 0.0
    prevalence: float = 0.3
    is_lognormal: bool = False
    is_linear: bool = False
    variant: Literal["", "weibull", "poisson", "laplace", "multiclass", "tree"] = ""
    period: int = 0

    def list_metrics(self) -> list[Metric]:
        """Return the metrics that apply to this scenario's target distribution."""
        metrics = list(METRICS.values())
        if self.is_lognormal or self.variant in {"weibull", "poisson", "laplace"}:
            return [metric for metric in metrics if metric.input_kind == "value"]
        if self.variant == "multiclass":
            return [metric for metric in metrics if metric.input_kind == "class"]
        if self.prevalence < 0.3 or self.variant == "tree":
            return [metric for metric in metrics if metric.input_kind != "value"]
        return metrics

    def drop_design(self) -> Scenario:
        """Return a copy with only the target distribution and model, which set the true score."""
        return Scenario(
            0,
            prevalence=self.prevalence,
            is_lognormal=self.is_lognormal,
            is_linear=self.is_linear,
            variant=self.variant,
        )

    def draw(self, rng: np.random.Generator) -> tuple[Array, Array | None, Array | None]:
        """Return the feature and the noise as two rows, then the groups and the times."""
        rows, groups, times = np.arange(self.row_count), None, None
        row_share = 1 - self.group_share - self.time_share
        latent = np.sqrt(row_share) * rng.normal(size=(2, self.row_count))
        if self.group_count:
            sizes = rng.lognormal(0, self.size_sigma, self.group_count)
            groups = rows % self.group_count
            if self.size_sigma:
                remaining = self.row_count - self.group_count
                groups[self.group_count :] = rng.choice(
                    len(sizes), remaining, p=sizes / sizes.sum()
                )
            latent += np.sqrt(self.group_share) * rng.normal(size=(2, len(sizes)))[:, groups]
        if self.step_count:
            times = rows * self.step_count // self.row_count
            shocks = rng.normal(size=(2, self.step_count))
            shocks[:, 1:] *= np.sqrt(1 - self.rho**2)
            series = signal.lfilter([1], [1, -self.rho], shocks)
            if self.period:
                steps = np.arange(self.step_count)
                cosine, sine = rng.normal(size=(2, 2, len(steps)))[..., steps // (4 * self.period)]
                angles = 2 * np.pi * steps / self.period
                series = cosine * np.cos(angles) + sine * np.sin(angles)
            latent += np.sqrt(self.time_share) * series[:, times]
        return latent, groups, times


SCENARIOS = {
    "40 rows": Scenario(40),
    "200 rows": Scenario(200),
    "2,000 rows": Scenario(2000),
    "40 rows, 3.5% positive": Scenario(40, prevalence=0.035),
    "40 rows, 5% positive": Scenario(40, prevalence=0.05),
    "200 rows, 3.5% positive": Scenario(200, prevalence=0.035),
    "200 rows, 5% positive": Scenario(200, prevalence=0.05),
    "2,000 rows, 2% positive": Scenario(2000, prevalence=0.02),
    "40 rows, lognormal": Scenario(40, is_lognormal=True),
    "200 rows, lognormal": Scenario(200, is_lognormal=True),
    "2,000 rows, lognormal": Scenario(2000, is_lognormal=True),
    "40 rows, lognormal, linear model": Scenario(40, is_lognormal=True, is_linear=True),
    "200 rows, lognormal, linear model": Scenario(200, is_lognormal=True, is_linear=True),
    "2 groups": Scenario(100, 2, 0.5),
    "5 groups": Scenario(100, 5, 0.5),
    "10 groups, ICC 0": Scenario(200, 10),
    "10 groups": Scenario(200, 10, 0.5),
    "10 groups, ICC 1": Scenario(200, 10, 1.0),
    "10 unequal groups": Scenario(200, 10, 0.5, size_sigma=1),
    "40 unequal groups": Scenario(800, 40, 0.5, size_sigma=1),
    "20 groups, 5% positive": Scenario(400, 20, 0.5, prevalence=0.05),
    "20 groups, lognormal": Scenario(400, 20, 0.5, is_lognormal=True),
    "24 steps, AR 0.9": Scenario(24, step_count=24, time_share=1, rho=0.9),
    "40 steps, AR 0": Scenario(40, step_count=40),
    "40 steps, AR 0.9": Scenario(40, step_count=40, time_share=1, rho=0.9),
    "200 steps, AR 0": Scenario(200, step_count=200),
    "200 steps, AR 0.5": Scenario(200, step_count=200, time_share=1, rho=0.5),
    "200 steps, AR 0.9": Scenario(200, step_count=200, time_share=1, rho=0.9),
    "1,000 steps, AR 0.9": Scenario(1000, step_count=1000, time_share=1, rho=0.9),
    "60 steps × 5 rows, AR 0.9": Scenario(300, step_count=60, time_share=0.5, rho=0.9),
    "60 steps × 12 groups, AR 0.7": Scenario(720, 12, 0.3, step_count=60, time_share=0.3, rho=0.7),
    # No constant of the intervals was tuned on the scenarios below.
    "Held out: 60 rows, Weibull": Scenario(60, variant="weibull"),
    "Held out: 7 groups, Poisson": Scenario(140, 7, 0.3, variant="poisson"),
    "Held out: 100 rows, Laplace errors": Scenario(100, variant="laplace"),
    "Held out: 15 groups, 5 classes": Scenario(300, 15, 0.3, variant="multiclass"),
    "Held out: 100 rows, overconfident tree": Scenario(100, variant="tree"),
    "Held out: 180 steps, weekly cycle": Scenario(180, step_count=180, time_share=0.5, period=7),
}


def predict(
    metric: Metric, scenario: Scenario, latent: Array, correlation: float
) -> tuple[Array, Array, Array]:
    """Return ``y_true``, ``y_pred`` and ``y_baseline``, given the feature's true correlation."""
    feature, noise = latent
    target = correlation * feature + np.sqrt(1 - correlation**2) * noise
    mean, variance = SIGNAL * feature, 1 - SIGNAL**2
    if metric.input_kind == "value":
        if scenario.is_lognormal:
            y_pred = np.exp(0.5) * (1 + mean) if scenario.is_linear else np.exp(mean + variance / 2)
            return np.exp(target), y_pred, np.full(len(mean), np.exp(0.5))
        if scenario.variant == "weibull":  # shape 0.8
            y_true, y_pred = (-special.log_ndtr(-np.array([target, mean]))) ** 1.25
            return y_true, y_pred, np.full(len(mean), special.gamma(2.25))
        if scenario.variant == "poisson":  # mean 2
            counts = special.pdtr(np.arange(20), 2).searchsorted(special.ndtr(target))
            return counts.astype(float), 2 + np.sqrt(2) * mean, np.full(len(mean), 2.0)
        if scenario.variant == "laplace":
            errors = -np.sign(noise) * np.log(2 * special.ndtr(-np.abs(noise))) / np.sqrt(2)
            target = correlation * feature + np.sqrt(1 - correlation**2) * errors
        return target, mean, np.zeros(len(mean))
    if scenario.variant == "multiclass":
        edges = special.ndtri([0.4, 0.65, 0.85, 0.95])
        return np.digitize(target, edges), np.digitize(mean, edges), np.zeros(len(mean), int)
    if scenario.variant == "tree":  # four leaves, with a quarter of the true residual variance
        mean, variance = np.clip(np.floor(2 * mean), -1, 2) / 2 + 0.25, variance / 4
    cutoff = special.ndtri(1 - scenario.prevalence)
    positive, probability = target > cutoff, special.ndtr((mean - cutoff) / np.sqrt(variance))
    if metric.input_kind == "class":
        threshold = 0.5 if metric.name == "accuracy" else scenario.prevalence
        return positive.astype(int), (probability > threshold).astype(int), np.zeros(len(mean), int)
    return positive, probability, np.full(len(mean), scenario.prevalence)


@cache
def draw_population() -> Array:
    """Return the feature and the noise of `POPULATION_SIZE` independent rows."""
    return np.random.default_rng(0).normal(size=(2, POPULATION_SIZE))


@cache
def compute_truth(metric: Metric, scenario: Scenario) -> tuple[float, ...]:
    """Return the true score and gain, and the correlation at which the true gain is 0."""

    def compute_scores(correlation: float) -> tuple[float, float]:
        y_true, y_pred, y_baseline = predict(metric, scenario, draw_population(), correlation)
        score = metric.compute(y_true, y_pred)
        difference = score - metric.compute(y_true, y_baseline)
        return score, difference if metric.greater_is_better else -difference

    if metric.input_kind == "rank" or metric.name == "balanced_accuracy":
        return *compute_scores(SIGNAL), 0.0
    null = optimize.brentq(lambda value: compute_scores(value)[1], 0, SIGNAL, xtol=1e-3)
    return *compute_scores(SIGNAL), null


def simulate(
    metric: Metric,
    scenario: Scenario,
    correlation: float,
    run_count: int,
    paired_only: bool = False,
) -> Iterator[Evaluation]:
    """Evaluate the model on ``run_count`` test sets, skipping those where it has no score."""
    rng = np.random.default_rng(1)
    for _ in range(run_count):
        latent, groups, times = scenario.draw(rng)
        arrays = predict(metric, scenario, latent, correlation)
        try:
            yield evaluate_predictions(
                metric, *arrays, groups=groups, times=times, paired_only=paired_only
            )
        except UndefinedMetricError:
            continue


def measure(metric: Metric, scenario: Scenario, run_count: int) -> dict[str, float]:
    """Return coverage and width (of defined intervals), and the verdict and undefined rates."""
    score, gain, null = compute_truth(metric, scenario.drop_design())
    runs = list(simulate(metric, scenario, SIGNAL, run_count))
    verdicts = np.array([run.verdict for run in simulate(metric, scenario, null, run_count)])
    paired_runs = simulate(metric, scenario, SIGNAL, run_count, paired_only=True)
    figures = {
        "undefined": np.mean([bool(run.reason) for run in runs]),
        "false better": np.mean(verdicts == "better"),
        "false worse": np.mean(verdicts == "worse"),
        "power": np.mean([run.verdict == "better" for run in runs]),
        "paired power": np.mean([run.verdict == "better" for run in paired_runs]),
    }
    if defined := [run for run in runs if not run.reason]:
        low, high = np.transpose([run.interval for run in defined])
        gain_low, gain_high = np.transpose([run.gain_interval for run in defined])
        oracle_width = np.ptp(np.quantile([run.score for run in runs], [0.025, 0.975]))
        figures["coverage"] = np.mean((low <= score) & (score <= high))
        figures["gain coverage"] = np.mean((gain_low <= gain) & (gain <= gain_high))
        figures["width"] = np.median(high - low) / oracle_width
    return {name: float(value) for name, value in figures.items()}


def measure_seconds(metric: Metric) -> float:
    """Return the longest CPU time of one call on 100,000 rows, over four designs."""
    rng, seconds = np.random.default_rng(0), []
    scenario = Scenario(100_000)
    arrays = predict(metric, scenario, scenario.draw(rng)[0], SIGNAL)
    options = [None, rng.integers(20_000, size=100_000)], [None, rng.permutation(100_000)]
    for groups, times in product(*options):
        start = time.process_time()
        evaluate_predictions(metric, *arrays, groups=groups, times=times)
        seconds.append(time.process_time() - start)
    return max(seconds)


#: Each table's title, and the template of its cells.
TABLES = {
    "Coverage of the score's interval / the gain's, %": "{coverage:.0%} / {gain coverage:.0%}",
    "Median width, relative to the oracle's": "{width:.2f}",
    "False better / false worse, %": "{false better:.1%} / {false worse:.1%}",
    "Power by default / with `paired_only=True`, %": "{power:.0%} / {paired power:.0%}",
    "No interval, %": "{undefined:.0%}",
}


def format_row(cells: list[str]) -> str:
    """Return one line of a Markdown table."""
    return f"| {' | '.join(cells)} |"


def format_cell(template: str, figures: dict[str, float] | None) -> str:
    """Fill ``template``. A cell is empty for another task's metric, and NaN with no interval."""
    try:
        return "" if figures is None else template.format_map(figures).replace("%", "")
    except KeyError:
        return "NaN"


def main() -> None:
    """Run the simulations, and print each of `TABLES` as Markdown."""
    parser = argparse.ArgumentParser(description="Simulate the intervals and verdicts.")
    parser.add_argument("--runs", type=int, default=1000, help="test sets for each figure")
    parser.add_argument("--only", default="", help="run the scenarios whose name has this text")
    arguments = parser.parse_args()
    results = {
        name: {
            metric: measure(metric, scenario, arguments.runs) for metric in scenario.list_metrics()
        }
        for name, scenario in SCENARIOS.items()
        if arguments.only in name
    }
    header = [format_row(["Test set", *METRICS]), "|---" * (len(METRICS) + 1) + "|"]
    for title, template in TABLES.items():
        print(f"### {title}\n", *header, sep="\n")
        for name, figures in results.items():
            cells = [format_cell(template, figures.get(metric)) for metric in METRICS.values()]
            print(format_row([name, *cells]))
        print()
    seconds = [f"{measure_seconds(metric):.2f}" for metric in METRICS.values()]
    print(
        "### CPU seconds, slowest design\n",
        *header,
        format_row(["100,000 rows", *seconds]),
        sep="\n",
    )


if __name__ == "__main__":
    main()
