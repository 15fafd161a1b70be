"""The sentence, footnote and display labels of `NextWordExplorer`."""

from ...scene import Term, count, number, percent
from .data import END_TOKEN, Tokens, load_corpus
from .model import NextWordResult, NextWordState, get_split

QUESTION = "Where do labels come from when nobody labels?"
#: A longer context is truncated in a title.
MAX_TITLE_TOKENS = 3


def build_sentence(state: NextWordState, result: NextWordResult) -> list[str | Term]:
    return [
        "With ",
        Term(count(state.context, "word"), "model"),
        " of context, surprise is ",
        Term(f"{number(result.train_loss, 1)} on training text", "train", "train"),
        " and ",
        Term(f"{number(result.heldout_loss, 1)} on held-out text", "validation", "held"),
        f", where {percent(result.unseen)} of contexts are new." if state.context else ".",
    ]


def build_note(state: NextWordState) -> str:
    corpus, (_, heldout_sentences) = load_corpus(), get_split(state)
    note = (
        f"An invented diary: {sum(map(len, corpus)):,} labels in {len(corpus)} sentences, "
        f"{len(heldout_sentences)} of them held out. Unseen words keep a small chance."
    )
    if state.shows("loss"):
        note += " The band is a 95% interval."
    return note


def describe_context(context: Tokens, context_size: int) -> str:
    """Return a title that quotes the end of ``context``, or says why it is empty."""
    if not context:
        return "At the start of a sentence" if context_size else "With no context"
    ellipsis = "… " if len(context) > MAX_TITLE_TOKENS else ""
    return f"After “{ellipsis}{' '.join(context[-MAX_TITLE_TOKENS:])}”"


def format_sample(tokens: Tokens) -> str:
    """Format a generated sentence, with an ellipsis if it was truncated."""
    text = " ".join(tokens).replace(f" {END_TOKEN}", END_TOKEN).capitalize()
    return text if END_TOKEN in tokens else f"{text}…"
