"""The state of `NextWordExplorer`, and an n-gram language model."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...explorer import ExplorerState, Seed, Whole, cached
from ...stats.intervals import Estimate, Interval, estimate_mean_loss
from .data import END_TOKEN, ExcerptToken, Tokens, get_context, select_excerpt, split_corpus

DEFAULT_CONTEXT_SIZE, MAX_CONTEXT_SIZE = 2, 6
#: The pseudocount of the unigram prior, which gives every word a positive probability.
PRIOR_WEIGHT = 0.5
#: The number of generated sentences from which the fraction of copies is estimated.
N_SAMPLES = 100
MAX_SAMPLE_LENGTH = 16


@dataclass(frozen=True)
class NextWordResult:
    """The model's performance at one context size. Losses are in nats per word.

    Attributes
    ----------
    baseline_loss : float
        The held-out loss with no context.
    best_context : int
        The context size with the lowest held-out loss.
    unseen : float
        The fraction of held-out words whose context does not occur in the training set.
    copied : float
        The fraction of generated sentences that are identical to a training sentence.
    before, label : str
        The context of the selected word, and that word.
    probability : float
        The probability that the model assigns to ``label``.
    """

    train_loss: float
    heldout_loss: float
    heldout_interval: Interval
    baseline_loss: float
    best_context: int
    unseen: float
    copied: float
    before: str
    label: str
    probability: float


class NextWordState(ExplorerState[NextWordResult]):
    lead = "context"
    blocks = ("text", "guesses", "loss", "pairs", "samples")

    context = Whole(
        DEFAULT_CONTEXT_SIZE,
        0,
        MAX_CONTEXT_SIZE,
        help="The number of preceding words that the model conditions on.",
    )
    word = Whole(34, 0, 99, help="The index of the word to predict, among the displayed words.")
    draft = Seed(help="The seed of the generated sentences.")
    random_state = Seed(help="The seed of the split, which holds out a fifth of the sentences.")

    def settle(self, changed: Collection[str]) -> None:
        if "random_state" in changed:
            self.set_defaults(word=select_default_word(self))
        if self.word >= (n_words := len(get_excerpt(self))):
            raise ValueError(
                f"word must be below {n_words}, the number of words shown, not {self.word}."
            )

    def compute(self) -> NextWordResult:
        model, token = fit_models(self)[self.context], get_excerpt(self)[self.word]
        train_sentences, heldout_sentences = get_split(self)
        train_losses, heldout_losses = estimate_losses(self)
        context, train_set = token.get_context(self.context), set(train_sentences)
        return NextWordResult(
            train_loss=train_losses[self.context].value,
            heldout_loss=heldout_losses[self.context].value,
            heldout_interval=heldout_losses[self.context].interval,
            baseline_loss=heldout_losses[0].value,
            best_context=int(np.argmin([loss.value for loss in heldout_losses])),
            unseen=model.compute_unseen_fraction(heldout_sentences),
            copied=sum(sample in train_set for sample in generate_samples(self)) / N_SAMPLES,
            before=" ".join(context),
            label=token.word,
            probability=model.predict_probability(context, token.word),
        )


def iter_examples(sentence: Tokens, context_size: int) -> Iterator[tuple[Tokens, str]]:
    """Yield a (context, word) pair for each word of ``sentence``.

    >>> list(iter_examples(("rain", "again", "."), 1))
    [((), 'rain'), (('rain',), 'again'), (('again',), '.')]
    """
    for index, word in enumerate(sentence):
        yield get_context(sentence, index, context_size), word


class NGramModel:
    """An n-gram language model: next-word counts per context, smoothed with a unigram prior."""

    def __init__(self, sentences: Sequence[Tokens], context_size: int) -> None:
        self.context_size = context_size
        self.word_counts = Counter(word for sentence in sentences for word in sentence)
        # Add-one smoothing, over the vocabulary plus one token for all unknown words.
        self._unigram_total = self.word_counts.total() + len(self.word_counts) + 1
        self._counts_by_context: dict[Tokens, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for context, word in iter_examples(sentence, context_size):
                self._counts_by_context[context][word] += 1

    def get_next_word_counts(self, context: Tokens) -> Counter[str]:
        """Return how often each word follows ``context`` in the training set."""
        return self._counts_by_context.get(context) or Counter()

    def predict_probability(self, context: Tokens, word: str) -> float:
        """Return P(``word`` | ``context``). For an unseen context it is the unigram probability."""
        counts = self.get_next_word_counts(context)
        unigram_probability = (self.word_counts[word] + 1) / self._unigram_total
        return (counts[word] + PRIOR_WEIGHT * unigram_probability) / (counts.total() + PRIOR_WEIGHT)

    def predict_word_probabilities(self, sentence: Tokens) -> list[float]:
        """Return the probability of each word of ``sentence``, given its context."""
        examples = iter_examples(sentence, self.context_size)
        return [self.predict_probability(context, word) for context, word in examples]

    def estimate_log_loss(self, sentences: Sequence[Tokens]) -> Estimate:
        """Return the mean log loss per word. The interval treats sentences as independent."""
        sentence_losses = np.array(
            [
                -sum(map(math.log, self.predict_word_probabilities(sentence)))
                for sentence in sentences
            ]
        )
        lengths = np.array([len(sentence) for sentence in sentences], dtype=float)
        return estimate_mean_loss(sentence_losses / lengths, weights=lengths)

    def compute_unseen_fraction(self, sentences: Sequence[Tokens]) -> float:
        """Return the fraction of words whose context does not occur in the training set."""
        is_seen = [
            context in self._counts_by_context
            for sentence in sentences
            for context, _ in iter_examples(sentence, self.context_size)
        ]
        return 1 - sum(is_seen) / len(is_seen)

    def generate_sentence(self, rng: np.random.Generator) -> Tokens:
        """Sample from the unsmoothed counts, until `END_TOKEN` or `MAX_SAMPLE_LENGTH` tokens."""
        tokens: Tokens = ()
        while END_TOKEN not in tokens and len(tokens) < MAX_SAMPLE_LENGTH:
            counts = self.get_next_word_counts(get_context(tokens, len(tokens), self.context_size))
            candidates = list(counts.elements())
            tokens += (candidates[rng.integers(len(candidates))],)
        return tokens


@cached()
def get_split(state: NextWordState) -> tuple[list[Tokens], list[Tokens]]:
    """Return the training and the held-out sentences."""
    return split_corpus(state.random_state)


@cached()
def get_excerpt(state: NextWordState) -> list[ExcerptToken]:
    """Return the displayed tokens, which the trait ``word`` indexes."""
    train_sentences, heldout_sentences = get_split(state)
    return [
        *select_excerpt(train_sentences, is_heldout=False),
        *select_excerpt(heldout_sentences, is_heldout=True),
    ]


@cached()
def fit_models(state: NextWordState) -> list[NGramModel]:
    """Return a model for each context size, from 0 to `MAX_CONTEXT_SIZE`."""
    train_sentences, _ = get_split(state)
    return [NGramModel(train_sentences, size) for size in range(MAX_CONTEXT_SIZE + 1)]


@cached()
def estimate_losses(state: NextWordState) -> tuple[list[Estimate], list[Estimate]]:
    """Return the training and the held-out losses, each indexed by context size."""
    models, (train_sentences, heldout_sentences) = fit_models(state), get_split(state)
    return (
        [model.estimate_log_loss(train_sentences) for model in models],
        [model.estimate_log_loss(heldout_sentences) for model in models],
    )


@cached(keep=2 * MAX_CONTEXT_SIZE)
def generate_samples(state: NextWordState) -> list[Tokens]:
    model, rng = fit_models(state)[state.context], np.random.default_rng(state.draft)
    return [model.generate_sentence(rng) for _ in range(N_SAMPLES)]


def select_default_word(state: NextWordState) -> int:
    """Return the index of a held-out word that is likely but not certain at the default context."""
    model, tokens = fit_models(state)[DEFAULT_CONTEXT_SIZE], get_excerpt(state)

    def get_sort_key(token: ExcerptToken) -> tuple[bool, int, int]:
        counts = model.get_next_word_counts(token.get_context(DEFAULT_CONTEXT_SIZE))
        is_eligible = token.is_heldout and token.index > DEFAULT_CONTEXT_SIZE
        return is_eligible, min(len(counts), 2), counts[token.word]

    return tokens.index(max(tokens, key=get_sort_key))
