"""The n-gram model, against closed forms on a three-sentence corpus."""

import math

import numpy as np
import pytest

from heldout.widgets.next_word.data import load_corpus, split_corpus, tokenize_sentences
from heldout.widgets.next_word.model import NGramModel, iter_examples

CORPUS = tokenize_sentences("The cat sat. The cat ran. The dog sat.")


def test_the_split_partitions_the_corpus():
    train_sentences, heldout_sentences = split_corpus(3)
    assert not set(train_sentences) & set(heldout_sentences)
    assert sorted(train_sentences + heldout_sentences) == sorted(load_corpus())


def test_contexts_stay_within_their_sentence():
    assert list(iter_examples(CORPUS[0], 2)) == [
        ((), "the"),
        (("the",), "cat"),
        (("the", "cat"), "sat"),
        (("cat", "sat"), "."),
    ]


def test_probabilities_match_the_smoothing_formula():
    model = NGramModel(CORPUS, 1)  # The unigram total is 19: 12 tokens, 6 types and 1 unknown type.
    assert model.get_next_word_counts(("the",)) == {"cat": 2, "dog": 1}
    assert model.predict_probability(("the",), "cat") == pytest.approx((2 + 0.5 * 3 / 19) / 3.5)
    assert model.predict_probability(("fox",), "cat") == pytest.approx(3 / 19)
    assert model.compute_unseen_fraction(tokenize_sentences("The fox sat.")) == 1 / 4


@pytest.mark.parametrize("context", [(), ("the",), ("sat",), ("fox",)])
def test_probabilities_sum_to_one(context):
    model = NGramModel(CORPUS, 1)
    vocabulary = [*model.word_counts, "fox"]
    assert sum(model.predict_probability(context, word) for word in vocabulary) == pytest.approx(1)


def test_the_log_loss_interval_treats_sentences_as_independent():
    model = NGramModel(CORPUS, 1)
    # The sentences have equal lengths, and therefore equal weights.
    losses = [-np.log(model.predict_word_probabilities(sentence)).mean() for sentence in CORPUS]
    estimate = model.estimate_log_loss(CORPUS)
    assert estimate.value == pytest.approx(np.mean(losses))
    assert np.isnan(estimate.interval).all()
    expected_margin = 1.96 * np.std(losses) / math.sqrt(300)
    margins = np.subtract(model.estimate_log_loss(CORPUS * 100).interval, np.mean(losses))
    assert margins == pytest.approx([-expected_margin, expected_margin], rel=0.1)


def test_generated_sentences_follow_the_counts():
    rng = np.random.default_rng(0)
    bigram_model, four_gram_model = NGramModel(CORPUS, 1), NGramModel(CORPUS, 3)
    samples = [bigram_model.generate_sentence(rng) for _ in range(2000)]
    assert np.mean([sample[1] == "cat" for sample in samples]) == pytest.approx(2 / 3, abs=0.03)
    assert {four_gram_model.generate_sentence(rng) for _ in range(50)} == set(CORPUS)
