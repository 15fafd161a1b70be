"""Resplit the corpus, refit the same n-gram models, and plot them with pyplot."""

import matplotlib.pyplot as plt
import numpy as np

from heldout.widgets.next_word.data import split_corpus
from heldout.widgets.next_word.model import NGramModel

WIDGET = "ho.NextWordExplorer()"
TRAIT = "random_state"


def redraw(value):
    train_sentences, heldout_sentences = split_corpus(value)
    models = [NGramModel(train_sentences, context_size) for context_size in range(7)]
    model, rng = models[2], np.random.default_rng(0)
    _, axes = plt.subplot_mosaic("aab;cdd", figsize=(10, 6))
    for line_index, sentence in enumerate(train_sentences[:3] + heldout_sentences[:3]):
        probabilities = model.predict_word_probabilities(sentence)
        for word_index, (word, probability) in enumerate(zip(sentence, probabilities, strict=True)):
            bbox = {"color": plt.cm.Reds(-np.log(probability) / 14)}
            axes["a"].text(word_index / 14, 0.9 - line_index / 6, word, bbox=bbox)
    context = heldout_sentences[0][2:4]
    top_words = sorted(
        model.word_counts, key=lambda word: model.predict_probability(context, word)
    )[-6:]
    axes["b"].barh(top_words, [model.predict_probability(context, word) for word in top_words])
    heldout_losses = [candidate.estimate_log_loss(heldout_sentences) for candidate in models]
    axes["c"].plot(
        [candidate.estimate_log_loss(train_sentences).value for candidate in models], "D-"
    )
    axes["c"].plot([loss.value for loss in heldout_losses], "o-")
    axes["c"].fill_between(
        range(7), *np.transpose([loss.interval for loss in heldout_losses]), alpha=0.2
    )
    samples = [model.generate_sentence(rng) for _ in range(100)]
    copy_count = sum(sample in train_sentences for sample in samples)
    axes["d"].set_title(f"{copy_count}% are copies")
    axes["d"].text(0, 0.3, "\n".join(map(" ".join, samples[:4])))
    axes["a"].axis("off")
    axes["d"].axis("off")
    plt.show()
