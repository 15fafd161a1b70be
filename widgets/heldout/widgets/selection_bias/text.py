"""The sentence, the footnote and the display labels of `SelectionBias`."""

from dataclasses import dataclass

from ...scene import Term, count, percent
from .model import SelectionBiasResult, SelectionBiasState

QUESTION = "Why is the winner's score too good?"
#: The color role of the rows that are not used for selection.
TEST_ROLE = "test"


@dataclass(frozen=True)
class DisplayLabels:
    """A scenario's strings, and the color role of the rows that it uses for selection."""

    title: str
    candidate_noun: str
    selection_set: str
    selection_role: str
    method: str


DISPLAY_LABELS = {
    "rules": DisplayLabels(
        title="Try many rules",
        candidate_noun="rule",
        selection_set="training cases",
        selection_role="train",
        method="A rule says yes above, or below, the median of one random column.",
    ),
    "reuse": DisplayLabels(
        title="Reuse a test set",
        candidate_noun="tweak",
        selection_set="reused test cases",
        selection_role="validation",
        method="A tweak adds a random column to the model, and stays if the test score rises.",
    ),
}


def build_sentence(state: SelectionBiasState, result: SelectionBiasResult) -> list[str | Term]:
    """Compare the best candidate's selection accuracy with its test accuracy."""
    labels = DISPLAY_LABELS[state.story]
    if result.n_tries > 1:
        subject = f"The best of {count(result.n_tries, labels.candidate_noun)}"
    else:
        subject = f"A single {labels.candidate_noun}"
    score_text = f"{percent(result.score)} of {state.n_samples} {labels.selection_set}"
    return [
        f"{subject} gets ",
        Term(score_text, labels.selection_role, "winner"),
        " right, and ",
        Term(f"{percent(result.fresh)} of fresh ones", TEST_ROLE, "fresh"),
        ". The labels are coin tosses.",
    ]


def build_note(state: SelectionBiasState) -> str:
    note = f"Simulated. {DISPLAY_LABELS[state.story].method}"
    if state.shows("winner", "metrics"):
        note += " Ranges beside scores are 95% intervals."
    return note
