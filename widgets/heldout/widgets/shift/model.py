"""The state of `ShiftExplorer`: a deployed model's monthly error, and two drift monitors."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...explorer import Choice, ExplorerState, Number, Seed, Whole, cached
from ...stats.intervals import estimate_mean_loss
from ...validation import Array
from .data import SCENARIOS, Predictor, Sample, Scenario

MONTH_COUNT = 24
#: The length of the training window. The first window ends before month 1.
TRAINING_MONTH_COUNT = 3
#: The control limit in standard errors, for a false alarm rate of about 0.001 a month.
ALARM_Z_SCORE = 3.3
#: For each kind of shift, whether it changes the inputs and whether it changes the relationship.
SHIFT_KINDS = {
    "none": (False, False),
    "inputs": (True, False),
    "relationship": (False, True),
    "both": (True, True),
}


@dataclass(frozen=True)
class FittedModel:
    """A fitted model, its baseline (the mean outcome), and the training set of both."""

    predict: Predictor
    baseline: float
    x_train: Array
    y_train: Array


@dataclass(frozen=True)
class ShiftResult:
    """The deployed model's monthly metrics. ``frozen_error`` is the error without retraining.

    An alarm is raised when ``input_mean`` or ``observed`` is outside its control limits.
    """

    month: Array
    error: Array
    error_low: Array
    error_high: Array
    baseline_error: Array
    frozen_error: Array
    predicted: Array
    observed: Array
    observed_low: Array
    observed_high: Array
    input_mean: Array
    input_low: Array
    input_high: Array
    input_alarm: Array
    outcome_alarm: Array


class ShiftState(ExplorerState[ShiftResult]):
    lead = "month"
    blocks = ("world", "summary", "monitors", "events", "inputs", "calibration", "error")

    month = Whole(16, 1, MONTH_COUNT, help="The month that is shown, from 1 to 24.")
    shift = Choice(
        SHIFT_KINDS,
        "relationship",
        help="What shifts. It sets the two sizes to their presets, and follows them.",
    )
    input_shift = Number(
        0, help='The shift of the inputs, in km for "outreach" and in parcels for "depot".'
    )
    relationship_shift = Number(
        SCENARIOS["outreach"].relationship_shifts.preset,
        help='The shift of the outcome, in log-odds for "outreach" and in parcels for "depot".',
    )
    start = Whole(9, 1, MONTH_COUNT, help="The month in which the shift begins.")
    ramp = Whole(1, 1, MONTH_COUNT, help="The number of months that the shift takes.")
    retrain_month = Whole(
        0,
        0,
        MONTH_COUNT,
        help="The month from which a model fitted on the previous three is used; 0 is never.",
    )
    story = Choice(SCENARIOS, help="The built-in scenario.")
    random_state = Seed(1)

    @property
    def scenario(self) -> Scenario:
        return SCENARIOS[self.story]

    def settle(self, changed: Collection[str]) -> None:
        sizes_by_trait = {
            "input_shift": self.scenario.input_shifts,
            "relationship_shift": self.scenario.relationship_shifts,
        }
        is_size_given = any(name in changed for name in sizes_by_trait)
        if self.is_initializing and is_size_given and "shift" not in changed:
            self.set_defaults(input_shift=0, relationship_shift=0)
        elif "shift" in changed or "story" in changed:
            self._apply_presets()
        for name, sizes in sizes_by_trait.items():
            low, high, size = sizes.stops[0], sizes.stops[-1], getattr(self, name)
            if not low <= size <= high:
                raise ValueError(
                    f"{name} must be from {low:g} to {high:g} when story={self.story!r}, "
                    f"not {size:g}."
                )
        active_shifts = bool(self.input_shift), bool(self.relationship_shift)
        self.shift = next(kind for kind, shifts in SHIFT_KINDS.items() if shifts == active_shifts)

    def compute(self) -> ShiftResult:
        return get_result(self)

    def _apply_presets(self) -> None:
        shifts_inputs, shifts_relationship = SHIFT_KINDS[self.shift]
        scenario = self.scenario
        self.set_defaults(
            input_shift=scenario.input_shifts.preset if shifts_inputs else 0,
            relationship_shift=scenario.relationship_shifts.preset if shifts_relationship else 0,
        )


@cached()
def get_samples(state: ShiftState) -> dict[int, Sample]:
    """Simulate each month's sample. A seed gives the same random draws under every shift."""
    rng, samples = np.random.default_rng(state.random_state), {}
    scenario, start, ramp = state.scenario, state.start, state.ramp
    input_shift, relationship_shift = state.input_shift, state.relationship_shift
    for month in range(1 - TRAINING_MONTH_COUNT, MONTH_COUNT + 1):
        progress = compute_shift_progress(month, start, ramp)
        samples[month] = scenario.sample_month(
            rng, input_shift * progress, relationship_shift * progress
        )
    return samples


@cached()
def get_models(state: ShiftState) -> dict[int, FittedModel]:
    """Return the fitted models, by the month in which each is deployed."""
    deployment_months = {1, state.retrain_month or 1}
    samples = get_samples(state)
    return {month: fit_model(state.scenario, samples, month) for month in deployment_months}


@cached()
def get_result(state: ShiftState) -> ShiftResult:
    """Compute the deployed model's error, control limits and alarms for every month."""
    scenario, samples, models = state.scenario, get_samples(state), get_models(state)
    rows = []
    for month in range(1, MONTH_COUNT + 1):
        (x, y), model = samples[month], get_deployed_model(models, month)
        y_pred = model.predict(x)
        error = estimate_mean_loss(scenario.compute_losses(y, y_pred))
        input_low, input_high = compute_control_limits(model.x_train, len(x))
        training_residuals = model.y_train - model.predict(model.x_train)
        outcome_limits = y_pred.mean() + compute_control_limits(training_residuals, len(y))
        observed_low, observed_high = outcome_limits.clip(0, scenario.max_outcome)
        rows.append(
            {
                "month": month,
                "error": error.value,
                "error_low": error.interval[0],
                "error_high": error.interval[1],
                "baseline_error": scenario.compute_losses(y, model.baseline).mean(),
                "frozen_error": scenario.compute_losses(y, models[1].predict(x)).mean(),
                "predicted": y_pred.mean(),
                "observed": y.mean(),
                "observed_low": observed_low,
                "observed_high": observed_high,
                "input_mean": x.mean(),
                "input_low": input_low,
                "input_high": input_high,
                "input_alarm": not input_low <= x.mean() <= input_high,
                "outcome_alarm": not observed_low <= y.mean() <= observed_high,
            }
        )
    return ShiftResult(**{name: np.array([row[name] for row in rows]) for name in rows[0]})


def compute_shift_progress(month: int, start: int, ramp: int) -> float:
    """Return the completed fraction of a shift that takes ``ramp`` months from ``start``."""
    return min(max((month - start + 1) / ramp, 0.0), 1.0)


def fit_model(scenario: Scenario, samples: dict[int, Sample], deployment_month: int) -> FittedModel:
    """Fit a model on the training window that ends just before ``deployment_month``."""
    window = range(deployment_month - TRAINING_MONTH_COUNT, deployment_month)
    x, y = np.hstack([samples[month] for month in window])
    return FittedModel(scenario.fit_predictor(x, y), float(y.mean()), x, y)


def get_deployed_model(models: dict[int, FittedModel], month: int) -> FittedModel:
    """Return the latest of ``models`` that was deployed by ``month``."""
    return models[max(deployment_month for deployment_month in models if deployment_month <= month)]


def compute_control_limits(reference: Array, sample_size: int) -> Array:
    """Return the control limits for the mean of ``sample_size`` draws like ``reference``."""
    margin = ALARM_Z_SCORE * reference.std(ddof=1) * math.sqrt(1 / sample_size + 1 / len(reference))
    return reference.mean() + np.array([-margin, margin])
