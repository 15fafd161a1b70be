"""The state of `CalibrationExplorer`, and its forecasts before and after recalibration."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ....explorer import Choice, ExplorerState, Number, Seed, Steps, Whole, cached, slow
from ....stats.metrics import compute_roc_auc
from ....validation import Array
from ..data import SCENARIOS, Forecasts, scale_log_odds
from .bins import ReliabilityBins, compute_bins, list_bin_midpoints
from .repair import Calibrator, build_repair_folds, fit_calibrator
from .scores import ForecastScores, compute_losses, score_forecasts

CONFIDENCE_STOPS = [
    0.25,
    0.3,
    0.4,
    0.5,
    0.6,
    0.7,
    0.85,
    1.0,
    1.2,
    1.4,
    1.7,
    2.0,
    2.5,
    3.0,
    3.5,
    4.0,
]
#: The seed offset of a scenario's calibrator training set. It exceeds every valid `Seed`.
REPAIR_SEED_OFFSET = 2**32


@dataclass(frozen=True)
class CalibrationResult(ForecastScores, ReliabilityBins):
    """The reliability bins and scores, recalibrated if ``repair`` selects a method."""


@dataclass(frozen=True)
class Repair:
    """Recalibrated forecasts and their calibrators: one per fold on user data, or else one."""

    forecasts: Forecasts
    calibrators: list[Calibrator]


class CalibrationState(ExplorerState[CalibrationResult]):
    blocks = ("reliability", "cases", "scores", "sweep", "repair", "beside")

    confidence = Number(
        3,
        CONFIDENCE_STOPS[0],
        CONFIDENCE_STOPS[-1],
        help="The factor on the model's log-odds: 1 is calibrated, and more is overconfident.",
        scenario_only=True,
    )
    probability = Number(
        0.95,
        0,
        1,
        help="The sentence describes the bin that contains this value. On your own data, it "
        "starts in the bin that adds most to the calibration error.",
    )
    n_bins = Whole(10, 1, 100, help="The number of bins.")
    strategy = Choice(
        ("uniform", "quantile"), help="Whether the bins have equal widths or equal numbers of rows."
    )
    repair = Choice(
        ("none", "sigmoid", "isotonic"),
        help="The recalibration method. It is never fitted on the rows that it is scored on.",
    )
    story = Choice(
        SCENARIOS,
        help="The built-in scenario. It sets `n_samples`, `confidence` and `probability`.",
        scenario_only=True,
    )
    n_samples = Whole(
        300, 20, 20_000, help="The number of simulated rows to score.", scenario_only=True
    )
    n_repair = Whole(
        1000,
        20,
        20_000,
        help="The number of other simulated rows that the repair is fitted on.",
        scenario_only=True,
    )
    random_state = Seed(
        1, help="The seed of the simulated rows or, on your own data, of the repair's folds."
    )

    @property
    def lead(self) -> str:  # type: ignore[override]
        """The trait to prefetch: ``confidence`` for a scenario, ``probability`` for user data."""
        return "confidence" if get_forecasts(self).is_simulated else "probability"

    def settle(self, changed: Collection[str]) -> None:
        if "story" in changed:
            self.set_defaults(**SCENARIOS[self.story].initial_traits)
        if self.repair != "none" and not can_repair(self):
            raise ValueError(
                f"repair={self.repair!r} needs at least two rows of each class, and both classes "
                "in the other groups or the earlier times that it is fitted on. Pass more rows."
            )
        if self.is_initializing and not get_forecasts(self).is_simulated:
            bins = evaluate_original(self)
            max_error_index = np.argmax(bins.weight * abs(bins.prob_pred - bins.prob_true))
            self.set_defaults(probability=list_bin_midpoints(bins)[max_error_index])

    def compute(self) -> CalibrationResult:
        return evaluate_original(self) if self.repair == "none" else evaluate_repaired(self)


@cached()
def get_forecasts(state: CalibrationState) -> Forecasts:
    """Return the user's forecasts, or else the scenario's, before recalibration."""
    return state._data or Forecasts.from_scenario(
        state.story, state.n_samples, state.confidence, state.random_state
    )


@cached()
def can_repair(state: CalibrationState) -> bool:
    """Return whether a calibrator's training set can contain both classes; true if simulated."""
    forecasts = get_forecasts(state)
    if forecasts.is_simulated:
        return True
    if not 2 <= forecasts.positive.sum() <= len(forecasts) - 2:
        return False
    design = forecasts.design
    return design is None or bool(build_repair_folds(forecasts.positive, design, seed=0))


def get_repair(state: CalibrationState) -> Repair:
    """Return the recalibration, blocking until fitted. ``state.repair`` must not be "none"."""
    return _fit_on_new_sample(state) if get_forecasts(state).is_simulated else _fit_by_fold(state)


def get_repair_if_ready(state: CalibrationState) -> Repair | None:
    """Return the recalibration, or None if ``state.repair`` is "none" or the fit is pending."""
    if state.repair == "none":
        return None
    if get_forecasts(state).is_simulated:
        return _fit_on_new_sample(state)
    return _fit_by_fold.if_ready(state)


@cached()
def _fit_on_new_sample(state: CalibrationState) -> Repair:
    seed = state.random_state + REPAIR_SEED_OFFSET
    training_rows = Forecasts.from_scenario(state.story, state.n_repair, state.confidence, seed)
    calibrator, original = fit_calibrator(state.repair, training_rows), get_forecasts(state)
    return Repair(replace(original, probabilities=calibrator(original.probabilities)), [calibrator])


@slow("Fitting the repair", keep=2)
def _fit_by_fold(state: CalibrationState) -> Steps[Repair]:
    """Recalibrate each test fold with a calibrator fitted on other rows; drop rows in no fold."""
    original, calibrators = get_forecasts(state), []
    probabilities, is_repaired = original.probabilities.copy(), np.zeros(len(original), bool)
    folds = build_repair_folds(original.positive, original.design, state.random_state)
    for train, test in folds:
        calibrators.append(fit_calibrator(state.repair, original.select_rows(train)))
        probabilities[test] = calibrators[-1](original.probabilities[test])
        is_repaired |= test
        yield len(calibrators) / len(folds)
    return Repair(
        replace(original, probabilities=probabilities).select_rows(is_repaired), calibrators
    )


@cached()
def evaluate_original(state: CalibrationState) -> CalibrationResult:
    bins = compute_bins(get_forecasts(state), state.n_bins, state.strategy)
    return CalibrationResult(**vars(bins), **vars(_score_original(state)))


@cached()
def evaluate_repaired(state: CalibrationState) -> CalibrationResult:
    bins = compute_bins(get_repair(state).forecasts, state.n_bins, state.strategy)
    return CalibrationResult(**vars(bins), **vars(_score_repaired(state)))


# The scores are cached separately, so that a change of bins does not recompute them.
@cached()
def _score_original(state: CalibrationState) -> ForecastScores:
    return score_forecasts(get_forecasts(state))


@cached()
def _score_repaired(state: CalibrationState) -> ForecastScores:
    return score_forecasts(get_repair(state).forecasts)


@cached()
def compute_confidence_sweep(state: CalibrationState) -> Array:
    """Return the relative changes in ROC AUC, Brier score and log loss from the calibrated model.

    There is a row for each score, and a column for each of `CONFIDENCE_STOPS`.
    """
    calibrated = Forecasts.from_scenario(state.story, state.n_samples, 1, state.random_state)
    records = []
    for confidence in CONFIDENCE_STOPS:
        probabilities = scale_log_odds(calibrated.probabilities, confidence)
        mean_losses = np.mean(compute_losses(calibrated.positive, probabilities), axis=1)
        records.append((compute_roc_auc(calibrated.positive, probabilities), *mean_losses))
    values = np.array(records)
    return (values / np.maximum(values[CONFIDENCE_STOPS.index(1)], 1e-9) - 1).T
