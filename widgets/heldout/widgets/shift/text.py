"""The sentence, notes and display labels of `ShiftExplorer`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ...scene import RichText, Term, number, percent
from .model import TRAINING_MONTH_COUNT, ShiftResult, ShiftState

QUESTION = "Is the world still the one I trained on?"
#: The message and its colour role for each pair of (input alarm, outcome alarm).
VERDICTS = {
    (False, False): ("Both monitors are quiet", "good"),
    (True, False): ("The inputs have moved, but outcomes still match the predictions", "ink"),
    (False, True): ("Only labels reveal this: the inputs look the same", "bad"),
    (True, True): ("Both monitors sound", "bad"),
}


@dataclass(frozen=True)
class ShiftLabels:
    """The display strings of one kind of shift: its unit, and its cause for each sign."""

    unit: str
    increase_cause: str
    decrease_cause: str = ""

    def get_cause(self, size: float) -> str:
        return self.increase_cause if size > 0 else self.decrease_cause

    def format_size(self, size: float) -> str:
        sign = "+" if size > 0 else ""
        return f"{sign}{number(size)} {self.unit}"


@dataclass(frozen=True)
class DisplayLabels:
    """The display strings and number formats of one scenario."""

    title: str
    input_shift: ShiftLabels
    relationship_shift: ShiftLabels
    cases: str
    input_name: str
    outcome_name: str
    error_name: str
    #: The text after the predicted outcome in the sentence, and after the observed one.
    predicted_suffix: str
    observed_suffix: str
    format_error: Callable[[float], str]
    format_outcome: Callable[[float], str]


LABELS = {
    "outreach": DisplayLabels(
        title="Outreach",
        input_shift=ShiftLabels("km", "the clinic invites households from farther away"),
        relationship_shift=ShiftLabels(
            "log-odds", "a voucher draws people in", "a fee puts people off"
        ),
        cases="households",
        input_name="mean distance (km)",
        outcome_name="share who sign up",
        error_name="Brier score",
        predicted_suffix=" to sign up, and ",
        observed_suffix=" do. ",
        format_error=partial(number, decimals=3),
        format_outcome=percent,
    ),
    "depot": DisplayLabels(
        title="Depot",
        input_shift=ShiftLabels(
            "confirmed", "customers confirm more parcels", "customers confirm fewer parcels"
        ),
        relationship_shift=ShiftLabels("unannounced", "a new contract sends parcels unannounced"),
        cases="days",
        input_name="confirmed a day",
        outcome_name="parcels a day",
        error_name="mean absolute error",
        predicted_suffix=" parcels a day, and ",
        observed_suffix=" arrive. ",
        format_error=partial(number, decimals=1),
        format_outcome=partial(number, decimals=0),
    ),
}


def build_sentence(state: ShiftState, result: ShiftResult) -> list[str | Term]:
    """Compare the selected month's mean prediction with its mean outcome."""
    labels, index = LABELS[state.story], state.month - 1
    alarms = bool(result.input_alarm[index]), bool(result.outcome_alarm[index])
    verdict, verdict_role = VERDICTS[alarms]
    observed_role = "positive" if state.scenario.is_binary else "test"
    return [
        "The model expects ",
        Term(labels.format_outcome(result.predicted[index]), "model", "model"),
        labels.predicted_suffix,
        Term(labels.format_outcome(result.observed[index]), observed_role, "cases"),
        labels.observed_suffix,
        Term(verdict, verdict_role, "alarm"),
        ".",
    ]


def describe_events(state: ShiftState) -> list[RichText]:
    """Describe the simulated shift, which the monitors have no access to, and any retraining."""
    labels = LABELS[state.story]
    shifts = [
        (labels.input_shift, state.input_shift),
        (labels.relationship_shift, state.relationship_shift),
    ]
    causes = " and ".join(shift.get_cause(size) for shift, size in shifts if size)
    events: list[RichText] = [
        [Term(f"From month {state.start} "), f"{causes}."] if causes else "Nothing changes."
    ]
    if state.retrain_month:
        retraining = f"the model is refitted on the last {TRAINING_MONTH_COUNT} months."
        events.append([Term(f"In month {state.retrain_month} ", "train"), retraining])
    return events


def build_note(state: ShiftState) -> str:
    note = "Simulated."
    if state.shows("summary", "monitors", "error"):
        note += " The error's range is a 95% interval."
    if state.shows("inputs", "calibration"):
        note += " A monitor sounds (◆) outside its band."
    return note
