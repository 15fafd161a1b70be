"""The claims of `NextWordExplorer` over many seeds, and the isolation of its held-out set."""

import numpy as np
import pytest

import heldout as ho
from heldout.explorer import replace_traits
from heldout.widgets.next_word.model import get_excerpt
from heldout.widgets.next_word.panels import LOSS_AXIS


@pytest.mark.parametrize("seed", range(20))
def test_a_short_context_generalizes_and_a_long_one_overfits(seed):
    widget = ho.NextWordExplorer(random_state=seed)
    unigram, short_context, long_context = (
        replace_traits(widget, context=size).compute() for size in (0, 2, 6)
    )
    assert unigram.train_loss > short_context.train_loss > long_context.train_loss
    assert (
        short_context.heldout_interval[1]
        < short_context.baseline_loss
        == unigram.heldout_loss
        < LOSS_AXIS.high
    )
    assert long_context.heldout_loss > short_context.heldout_loss + 0.3
    assert short_context.best_context in (1, 2)
    assert short_context.copied < 0.2 and long_context.copied > 0.8 and long_context.unseen > 0.4


def test_the_table_reproduces_the_losses():
    widget = ho.NextWordExplorer(context=1)
    table, result = widget.table(), widget.result
    losses = (-np.log(table.probability)).groupby(table.part).mean()
    assert result.train_loss == pytest.approx(losses["train"])
    assert result.heldout_loss == pytest.approx(losses["heldout"])


def test_probabilities_use_only_the_training_rows():
    widget = ho.NextWordExplorer(context=1)
    train, result = widget.table().query("part == 'train'"), widget.result
    next_words = train.label[train.input == result.before]
    unigram_total = len(train) + train.label.nunique() + 1
    prior = ((train.label == result.label).sum() + 1) / unigram_total
    expected = ((next_words == result.label).sum() + prior / 2) / (len(next_words) + 0.5)
    assert result.probability == pytest.approx(expected)


def test_changing_the_context_keeps_the_selected_word():
    widget = ho.NextWordExplorer(word=3)
    widget.context = 6
    first_sentence = get_excerpt(widget)[0].sentence
    assert (*widget.result.before.split(), widget.result.label) == first_sentence[:4]


def test_a_word_index_beyond_the_excerpt_is_rejected():
    widget = ho.NextWordExplorer()
    with pytest.raises(ValueError, match="words shown, not 99"):
        widget.word = 99
