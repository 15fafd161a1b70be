"""The sentence and the footnote of `NoFreeLunch`."""

from ...scene import Term, count, percent
from .data import INPUTS
from .model import NoFreeLunchResult, NoFreeLunchState

QUESTION = "Why must a learner assume something?"


def build_sentence(state: NoFreeLunchState, result: NoFreeLunchResult) -> list[str | Term]:
    """State the number of consistent functions, and the best mean accuracy over them."""
    if not result.n_possible:
        return [
            Term(f"No simple function fits these {state.n_known} labels", "bad"),
            ". The assumption is wrong, and the data have shown it.",
        ]
    noun = "simple function" if state.simple else "function"
    parts: list[str | Term] = [
        f"After {count(state.n_known, 'label')}, " if state.n_known else "With no labels, all ",
        Term(count(result.n_possible, noun), "model", "possible"),
        " remains" if result.n_possible == 1 else " remain",
    ]
    if not result.possible[state.rule]:
        parts += [", but ", Term("not the hidden rule", "bad", "hidden")]
    parts.append(". ")
    if state.n_known == len(INPUTS):
        return [*parts, "It is certain only because nothing is left to predict."]
    if (result.accuracy == 0.5).all():
        tie_term = Term("every learner averages 50%", lights="mean")
        return [*parts, "Across them, ", tie_term, " on unseen inputs."]
    best_index = int(result.accuracy.argmax())
    name, accuracy = result.learners[best_index].capitalize(), result.accuracy[best_index]
    best = Term(f"{name} averages {percent(accuracy)}", lights="mean")
    return [*parts, best, " on unseen inputs."]


def build_note(state: NoFreeLunchState) -> str:
    note = "Every function is counted exactly. A simple one is a weighted vote of the bits."
    if state.offers("rule") and state.shows("evidence", "labels"):
        note += " Click a known label to flip it."
    return note
