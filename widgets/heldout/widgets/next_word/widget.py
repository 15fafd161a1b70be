"""The `NextWordExplorer` widget."""

lazy import pandas as pd

from ...explorer import Explorer, replace_traits
from ...scene import Scene
from .model import NextWordResult, NextWordState, fit_models, get_split, iter_examples
from .panels import build_scene


class NextWordExplorer(NextWordState, Explorer[NextWordResult]):
    """Train an n-gram model on labels from the text itself, and see long contexts overfit.

    Examples
    --------
    >>> short, long = NextWordExplorer(context=2).result, NextWordExplorer(context=6).result
    >>> long.train_loss < short.train_loss, long.heldout_loss > short.heldout_loss
    (True, True)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    def table(self) -> pd.DataFrame:
        """Return a row for each word of the corpus, with its context and predicted probability.

        Examples
        --------
        >>> list(NextWordExplorer().table())
        ['part', 'input', 'label', 'probability']
        """
        state = replace_traits(self)
        model = fit_models(state)[state.context]
        rows = [
            (partition, " ".join(context), word, model.predict_probability(context, word))
            for partition, sentences in zip(("train", "heldout"), get_split(state), strict=True)
            for sentence in sentences
            for context, word in iter_examples(sentence, state.context)
        ]
        return pd.DataFrame(rows, columns=["part", "input", "label", "probability"])
