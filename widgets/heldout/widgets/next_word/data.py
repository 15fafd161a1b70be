"""The corpus, its train/held-out split, and the excerpt that is displayed word by word."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

type Tokens = tuple[str, ...]

END_TOKEN = "."
HELDOUT_FRACTION = 0.2
#: The number of sentences that the excerpt takes from each side of the split, one per line.
N_EXCERPT_LINES = 3
#: The maximum width of a line and the padding of each token, in characters.
MAX_LINE_WIDTH, TOKEN_PADDING = 50, 1.7


def tokenize_sentences(text: str) -> list[Tokens]:
    """Split ``text`` into unique sentences of lower-case words, each ending in `END_TOKEN`.

    >>> tokenize_sentences("The tide turns. Rain, again. The tide turns.")
    [('the', 'tide', 'turns', '.'), ('rain', 'again', '.')]
    """
    sentences = (re.findall(r"[\w']+", sentence) for sentence in text.lower().split(END_TOKEN))
    return list(dict.fromkeys((*words, END_TOKEN) for words in sentences if words))


def get_context(sentence: Tokens, index: int, context_size: int) -> Tokens:
    """Return the ``context_size`` tokens before ``index``, or fewer at the sentence's start."""
    return sentence[max(index - context_size, 0) : index]


@cache
def load_corpus() -> list[Tokens]:
    """Return the sentences of a fictional diary that was written for this widget."""
    return tokenize_sentences(files(__package__).joinpath("diary.txt").read_text(encoding="utf-8"))


def split_corpus(seed: int) -> tuple[list[Tokens], list[Tokens]]:
    """Shuffle the corpus, and return the training and the held-out sentences."""
    corpus = load_corpus()
    shuffled = [corpus[index] for index in np.random.default_rng(seed).permutation(len(corpus))]
    n_heldout = round(HELDOUT_FRACTION * len(corpus))
    return shuffled[n_heldout:], shuffled[:n_heldout]


@dataclass(frozen=True)
class ExcerptToken:
    """The token at ``index`` of ``sentence``. It spans ``left`` to ``right``, in characters."""

    sentence: Tokens
    index: int
    is_heldout: bool
    left: float
    right: float
    line_index: int

    @property
    def word(self) -> str:
        return self.sentence[self.index]

    def get_context(self, context_size: int) -> Tokens:
        return get_context(self.sentence, self.index, context_size)


def select_excerpt(sentences: list[Tokens], *, is_heldout: bool) -> list[ExcerptToken]:
    """Return the tokens of the first `N_EXCERPT_LINES` sentences that fit on a line."""
    short_sentences = [
        sentence
        for sentence in sentences
        if sum(len(word) + TOKEN_PADDING for word in sentence) <= MAX_LINE_WIDTH
    ]
    tokens = []
    for line_index, sentence in enumerate(short_sentences[:N_EXCERPT_LINES]):
        edges = np.cumsum([0, *(len(word) + TOKEN_PADDING for word in sentence)]).tolist()
        tokens += [
            ExcerptToken(sentence, index, is_heldout, edges[index], edges[index + 1], line_index)
            for index in range(len(sentence))
        ]
    return tokens
