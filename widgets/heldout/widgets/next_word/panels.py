"""The scene of `NextWordExplorer`: its layout, panels and controls."""

from collections.abc import Sequence

import numpy as np

from ...explorer import Seed
from ...scene import (
    EDGE,
    Axis,
    Block,
    Button,
    Cell,
    Grid,
    Handle,
    Labels,
    Line,
    Mark,
    Notes,
    Panel,
    Points,
    Rects,
    Scene,
    Term,
    band,
    count,
    number,
    percent,
    rule,
)
from . import text
from .data import END_TOKEN, N_EXCERPT_LINES, ExcerptToken, get_context
from .model import (
    NextWordResult,
    NextWordState,
    NGramModel,
    estimate_losses,
    fit_models,
    generate_samples,
    get_excerpt,
    get_split,
)

N_TOP_WORDS = 6
N_EXAMPLE_ROWS = 4
N_DISPLAYED_SAMPLES = 4
LOSS_AXIS = Axis(0, 4.4, ticks=[0, 2, 4])
#: The loss, in nats, at which the shading of a token saturates.
MAX_SHADED_LOSS = 7.0
#: The y coordinate of the first held-out line and half the height of a token, in lines.
HELDOUT_OFFSET, TOKEN_HALF_HEIGHT = N_EXCERPT_LINES + 0.8, 0.32


def build_scene(state: NextWordState) -> Scene:
    result, model, tokens = state.compute(), fit_models(state)[state.context], get_excerpt(state)
    selected_token = tokens[state.word]
    rows: list[list[Block]] = [
        [
            _build_excerpt_panel(tokens, model, state.word),
            _build_predictions_panel(model, selected_token),
        ],
        [
            _build_loss_panel(state),
            _build_examples_grid(selected_token, state.context),
            _build_sample_notes(state, result),
        ],
    ]
    controls = [
        Button("draft", "Write again", {"draft": Seed.increment(state.draft)}),
        state.reseed("Hold out other sentences"),
    ]
    sentence = text.build_sentence(state, result)
    return Scene(text.QUESTION, sentence, rows, controls, text.build_note(state))


def _build_excerpt_panel(
    tokens: Sequence[ExcerptToken], model: NGramModel, selected_index: int
) -> Panel:
    """Draw the tokens shaded by loss. The selected one is outlined, and its context underlined."""
    is_heldout = np.array([token.is_heldout for token in tokens])
    left, right = np.array([(token.left + 0.2, token.right - 0.2) for token in tokens]).T
    x = (left + right) / 2
    y = np.array([token.line_index for token in tokens]) + np.where(is_heldout, HELDOUT_OFFSET, 0)
    top, bottom = y - TOKEN_HALF_HEIGHT, y + TOKEN_HALF_HEIGHT
    contexts = [token.get_context(model.context_size) for token in tokens]
    words = [token.word for token in tokens]
    losses = -np.log(list(map(model.predict_probability, contexts, words, strict=True)))
    alpha = (0.5 * np.minimum(losses / MAX_SHADED_LOSS, 1) ** 1.5).round(2)
    tags = np.where(is_heldout, "held", "train").tolist()
    selected_bounds = [edges[selected_index] for edges in (left, right, top, bottom)]
    marks: list[Mark | Handle] = [
        Rects(left, right, top, bottom, role="wash", radius=5),
        Rects(left, right, top, bottom, role="bad", alpha=alpha, radius=5, tags=tags),
        Rects(*selected_bounds, role="ink", hollow=True, radius=5),
        Labels(x, y, words, size=0.95, dodge=False, tags=tags),
        Labels(0.2, -0.76, "Training text", anchor="start", role="train", bold=True),
        Labels(
            0.2,
            HELDOUT_OFFSET - 0.76,
            "Held-out text",
            anchor="start",
            role="validation",
            bold=True,
        ),
        Labels(EDGE, -0.76, "redder is more surprising", anchor="end", role="bad"),
    ]
    if context_length := len(contexts[selected_index]):
        x_range = left[selected_index - context_length], right[selected_index - 1]
        y_range = bottom[selected_index] + 0.05, bottom[selected_index] + 0.13
        marks.append(Rects(*x_range, *y_range, role="model", radius=2))
    handle_y = bottom + 0.17
    marks.append(
        Handle(
            "word",
            "Word to predict",
            range(len(tokens)),
            words[selected_index],
            x=x[selected_index],
            y=handle_y[selected_index],
            at_x=x,
            at_y=handle_y,
        )
    )
    return Panel(
        "text",
        Axis(0, right.max() + 0.3, ticks=()),
        Axis(HELDOUT_OFFSET + N_EXCERPT_LINES - 0.3, -0.95, ticks=()),
        marks,
        title="Each word is the label for the words before it",
        alt=f"Six sentences. Mean loss is {number(losses[~is_heldout].mean(), 1)} in the training "
        f"ones and {number(losses[is_heldout].mean(), 1)} in the held-out ones. "
        f"The label is {words[selected_index]}",
        height=21,
        weight=1.75,
        min_width=24,
    )


def _build_predictions_panel(model: NGramModel, token: ExcerptToken) -> Panel:
    """Draw a bar for each of the most probable words, always including the true word."""
    context = token.get_context(model.context_size)
    counts = model.get_next_word_counts(context)
    words = sorted(
        model.word_counts, key=lambda word: (-model.predict_probability(context, word), word)
    )[:N_TOP_WORDS]
    if token.word not in words:
        words[-1] = token.word
    probabilities = [model.predict_probability(context, word) for word in words]
    value_texts = [
        percent(probability) + (f" ({counts[word]} of {counts.total():,})" if counts[word] else "")
        for word, probability in zip(words, probabilities, strict=True)
    ]
    # The last bar holds the remaining probability mass.
    probabilities.append(1 - sum(probabilities))
    value_texts.append(percent(probabilities[-1]))
    names = [*("full stop" if word == END_TOKEN else word for word in words), "all others"]
    y, true_index = np.arange(len(names)), words.index(token.word)
    names[true_index] = f"✓ {names[true_index]}"
    word_roles = ["ink" if word == token.word else "model" for word in words]
    bar_widths = np.maximum(probabilities, 0.006)
    marks: list[Mark] = [
        Rects(-EDGE, EDGE, true_index - 0.47, true_index + 0.47, role="wash", radius=5),
        Rects(0, bar_widths, y - 0.28, y + 0.28, role=[*word_roles, "noise"], radius=2, glide=True),
        Labels(0, y, names, anchor="end", dx=-0.5, size=0.95, dodge=False),
        Labels(
            probabilities,
            y,
            value_texts,
            anchor="start",
            dx=0.5,
            role=[*word_roles, "muted"],
            dodge=False,
        ),
    ]
    title = text.describe_context(context, model.context_size)
    if not counts:
        title += ": never seen"
    descriptions = (f"{name} {value}" for name, value in zip(names, value_texts, strict=True))
    x_axis, y_axis = Axis(-0.5, 1.85, ticks=()), Axis(N_TOP_WORDS + 0.55, -0.55, ticks=())
    alt = f"{title}. {', '.join(descriptions)}"
    return Panel("guesses", x_axis, y_axis, marks, title=title, alt=alt, height=21, min_width=20)


def _build_loss_panel(state: NextWordState) -> Panel:
    """Draw the training and held-out loss against the context size. Size 0 is the baseline."""
    train_estimates, heldout_estimates = estimate_losses(state)
    train = np.array([estimate.value for estimate in train_estimates])
    heldout = np.array([estimate.value for estimate in heldout_estimates])
    low, high = np.transpose([estimate.interval for estimate in heldout_estimates])
    x, size = np.arange(len(train)), state.context
    marks: list[Mark | Handle] = [
        rule(y=heldout[0], role="baseline", dash=True),
        band(x, low, high, role="validation"),
        Line(x, [train, heldout], role=["train", "validation"]),
        Points(x, train, role="train", shape="diamond", size=3.5),
        Points(x, heldout, role="validation", size=3.5),
        Labels(
            x[-1], heldout[-1], "held out", anchor="start", dx=0.8, role="validation", bold=True
        ),
        Labels(x[-1], train[-1], "training", anchor="start", dx=0.8, role="train", bold=True),
        Labels(x[-1], heldout[0], "baseline", anchor="start", dx=0.8, dy=0.2, role="baseline"),
        Handle("context", "Words of context", x, f"context: {count(size, 'word')}", x=size),
    ]
    return Panel(
        "loss",
        Axis(-0.2, x[-1] + 0.1, "Words of context", ticks=x, grid=False),
        LOSS_AXIS,
        marks,
        title="Surprise: log loss per word",
        alt=f"Loss is {number(train[size], 2)} in training and {number(heldout[size], 2)} held "
        f"out. Held-out loss is least with {count(int(heldout.argmin()), 'word')} of context.",
        height=14,
        right=4.8,
        weight=1.35,
        min_width=21,
    )


def _build_examples_grid(token: ExcerptToken, context_size: int) -> Grid:
    """List the (input, label) examples of ``token`` and its neighbours."""
    start = min(max(token.index - N_EXAMPLE_ROWS // 2, 0), len(token.sentence) - N_EXAMPLE_ROWS)
    placeholder = "(start)" if context_size else "(none)"
    rows: list[list[str | Cell]] = []
    for index in range(start, start + N_EXAMPLE_ROWS):
        input_text = " ".join(get_context(token.sentence, index, context_size)) or placeholder
        input_role, label_role = ("model", "ink") if index == token.index else ("muted", "muted")
        rows.append(
            [Cell(input_text, role=input_role), Cell(token.sentence[index], role=label_role)]
        )
    title = "The text as a table"
    return Grid("pairs", ["Input", "Label"], rows, title=title, weight=0.95, min_width=14)


def _build_sample_notes(state: NextWordState, result: NextWordResult) -> Notes:
    """List the first generated sentences, each labelled by whether it is in the training set."""
    train_sentences, _ = get_split(state)
    lines: list[list[str | Term]] = []
    for sample in generate_samples(state)[:N_DISPLAYED_SAMPLES]:
        status = Term("Copy ", "bad") if sample in train_sentences else Term("New ", "model")
        lines.append([status, text.format_sample(sample)])
    title = f"What it writes: {percent(result.copied)} are copies"
    return Notes("samples", lines, title=title, weight=1.2, min_width=18)
