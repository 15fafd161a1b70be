"""Questions that are checked in the browser, without a kernel."""

import html
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from ..rounding import round_to_scale
from ..scene.formatting import number
from ._base import Exercise
from ._html import load_event_handler, render_details, render_markdown


@dataclass(frozen=True, repr=False)
class Choose(Exercise):
    """A multiple-choice question with one correct option.

    Parameters
    ----------
    question : str
        The prompt.
    options : mapping of str to str
        Each option, with the explanation that is shown when it is selected.
    answer : str
        The correct option: a key of ``options``.

    Examples
    --------
    >>> options = {"Training": "The model was fitted on it.", "Test": "The model never saw it."}
    >>> Choose("Which set estimates the error on new data?", options, answer="Test")
    Choose: Which set estimates the error on new data?
    """

    kind = "Choose"
    question: str
    options: Mapping[str, str]
    answer: str

    def __post_init__(self) -> None:
        _check_answer(self.answer, list(self.options))
        if not all(self.options.values()):
            raise ValueError("Every value of options must be a non-empty explanation.")

    def render_body(self) -> str:
        return "".join(
            f'<label class="ho-option">{_render_radio("option", option == self.answer)}'
            f'<span>{render_markdown(option)}<span class="ho-why">'
            f"{_render_status(option == self.answer)}{render_markdown(explanation)}"
            "</span></span></label>"
            for option, explanation in self.options.items()
        )


@dataclass(frozen=True, repr=False)
class Sort(Exercise):
    """A question that asks for the category of each item.

    Parameters
    ----------
    question : str
        The prompt.
    bins : sequence of str
        The categories.
    items : mapping of str to (str, str)
        Each item, with its correct category and an explanation.

    Examples
    --------
    >>> items = {"House price": ("Regression", "The target is numeric.")}
    >>> Sort("Which task is it?", ["Regression", "Classification"], items)
    Sort: Which task is it?
    """

    kind = "Sort"
    question: str
    bins: Sequence[str]
    items: Mapping[str, tuple[str, str]]

    def __post_init__(self) -> None:
        for answer, _ in self.items.values():
            _check_answer(answer, self.bins)

    def render_body(self) -> str:
        rows = []
        for index, (item, (answer, explanation)) in enumerate(self.items.items()):
            radios = "".join(
                f"<label>{_render_radio(f'item{index}', category == answer)}"
                f"<span>{render_markdown(category)}</span></label>"
                for category in self.bins
            )
            # The stylesheet shows only the status that matches the selected radio button.
            statuses = _render_status(is_correct=True) + _render_status(is_correct=False)
            rows.append(
                f'<div class="ho-item" role="group"><span>{render_markdown(item)}</span>'
                f'<span class="ho-bins">{radios}</span><span class="ho-why">'
                f"{statuses}{render_markdown(explanation)}</span></div>"
            )
        return "".join(rows)


@dataclass(frozen=True, repr=False)
class Calculate(Exercise):
    """A question whose answer is a number, entered as a decimal, a fraction or a percentage.

    Parameters
    ----------
    question : str
        The prompt.
    answer : float
        The correct value.
    working : str
        The worked solution.
    unit : str
        The unit shown after the input field.
    tolerance : float, optional
        The largest accepted absolute error. By default an answer must be correct to two
        significant digits below 1, three from 1 up, and the nearest integer from 100 up.
    mistakes : mapping of float to str
        Likely wrong values, each with its hint.

    Examples
    --------
    >>> Calculate("4 of 5 positives are found. Recall?", 0.8, "4 / 5.", mistakes={4: "Divide."})
    Work it out: 4 of 5 positives are found. Recall?
    """

    kind = "Work it out"
    question: str
    answer: float
    working: str
    _: KW_ONLY
    unit: str = ""
    tolerance: float | None = None
    mistakes: Mapping[float, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not math.isfinite(self.answer):
            raise ValueError(f"answer must be a finite number; got {self.answer}.")
        for mistake in self.mistakes:
            if abs(mistake - self.answer) <= self._get_tolerance(self.answer):
                raise ValueError(
                    f"mistakes has {mistake}, which would be accepted as answer={self.answer}. "
                    "Remove it or reduce tolerance."
                )

    def render_body(self) -> str:
        # calculate.js shows the first feedback whose range contains the entered value.
        known_answers = [
            (self.answer, self._get_tolerance(self.answer), self.working, True),
            *(
                (mistake, self._get_tolerance(mistake), hint, False)
                for mistake, hint in self.mistakes.items()
            ),
            *((*near_miss, False) for near_miss in self._list_near_misses()),
        ]
        feedback = "".join(
            f'<div class="ho-reply" hidden data-low="{value - tolerance}" '
            f'data-high="{value + tolerance}">'
            f"{_render_status(is_correct)}{render_markdown(text)}</div>"
            for value, tolerance, text, is_correct in known_answers
        )
        unit = render_markdown(self.unit)
        solution = f"<b>{number(self.answer)} {unit}</b> — {render_markdown(self.working)}"
        return (
            '<div class="ho-line"><input name="typed" type="text" size="9" aria-label="Your answer"'
            f' data-unit="{html.escape(self.unit)}"><span>{unit}</span>'
            f'<button onclick="{load_event_handler("calculate")}">Check</button></div>'
            f'<div aria-live="polite">{feedback}<div class="ho-reply" hidden data-other>'
            f"{_render_status(is_correct=False)}Check your working.</div>"
            '<div class="ho-reply" hidden data-unread>Type a number, as in 0.75, 3/4 or 75%.</div>'
            f"</div>{render_details('Show the working', solution)}"
        )

    def _list_near_misses(self) -> Iterator[tuple[float, float, str]]:
        """Yield (value, tolerance, hint) for answers with a wrong scale or too few digits."""
        tolerance = self._get_tolerance(self.answer)
        if self.unit == "%":
            yield self.answer / 100, tolerance / 10, "Give it as a percentage."
        elif not self.unit and 0 < self.answer < 1:
            yield 100 * self.answer, 100 * tolerance, "If you mean a percentage, add the % sign."
        if self.tolerance is None and self.answer % 1:
            yield (
                round_to_scale(self.answer, 2 * tolerance, -1),
                0,
                "That is close. Give another digit.",
            )

    def _get_tolerance(self, value: float) -> float:
        """Return the largest accepted difference from ``value``."""
        if self.tolerance is not None:
            return self.tolerance
        last_digit_exponent = math.floor(math.log10(abs(value) or 1e-9)) - (
            1 if abs(value) < 1 else 2
        )
        return 0.5001 * 10.0 ** min(last_digit_exponent, 0)


@dataclass(frozen=True, repr=False)
class Guess(Exercise):
    """A question that asks for an estimate on a slider, then reveals the answer beside it.

    Parameters
    ----------
    question : str
        The prompt.
    answer : float
        The correct value.
    explanation : str
        Shown with the answer.
    low, high : float
        The range of the slider.
    unit : str
        The unit shown after each value.

    Examples
    --------
    >>> Guess("How accurate is the baseline?", 96, "96% of the cases are negative.", unit="%")
    Guess first: How accurate is the baseline?
    """

    kind = "Guess first"
    question: str
    answer: float
    explanation: str
    _: KW_ONLY
    low: float = 0
    high: float = 100
    unit: str = ""

    def __post_init__(self) -> None:
        if not self.low <= self.answer <= self.high or self.low == self.high:
            raise ValueError(
                f"answer must be from low to high, and low below high; got answer={self.answer}, "
                f"low={self.low} and high={self.high}."
            )

    def render_body(self) -> str:
        span = self.high - self.low
        step_exponent = math.floor(math.log10(span / 20))
        decimals, start = max(-step_exponent, 0), round(self.low, -step_exponent)
        unit = (
            render_markdown(self.unit)
            if self.unit in ("", "%")
            else f" {render_markdown(self.unit)}"
        )
        result = number(self.answer, decimals) + unit
        answer_position = (self.answer - start) / (self.high - start)
        return (
            f'<div class="ho-line"><span>Your guess: <b><output name="guess">'
            f"{number(start, decimals)}</output>{unit}</b></span></div>"
            f'<div class="ho-scale"><input type="range" min="{start}" max="{self.high}" '
            f'step="{10.0**step_exponent}" value="{start}" data-decimals="{decimals}" '
            f'aria-label="Your guess" oninput="{load_event_handler("guess")}">'
            f'<span class="ho-truth" style="--ho-at:{answer_position:.4f}">'
            f"{result}</span></div>"
            + render_details("Reveal", f"<b>{result}.</b> {render_markdown(self.explanation)}")
        )


@dataclass(frozen=True, repr=False)
class Explain(Exercise):
    """A free-text question with a model answer to compare with.

    Parameters
    ----------
    question : str
        The prompt.
    answer : str
        The model answer.

    Examples
    --------
    >>> Explain("Why hold out a test set?", "The training error is optimistic.")
    Explain: Why hold out a test set?
    """

    kind = "Explain"
    question: str
    answer: str

    def render_body(self) -> str:
        placeholder = "Draft your answer here. It is not saved."
        textarea = (
            f'<textarea rows="2" aria-label="Your answer" placeholder="{placeholder}"></textarea>'
        )
        return textarea + render_details("Show a model answer", render_markdown(self.answer))


def _check_answer(answer: str, options: Sequence[str]) -> None:
    if answer not in options:
        raise ValueError(f"answer must be one of {', '.join(map(repr, options))}; got {answer!r}.")


def _render_radio(name: str, is_correct: bool) -> str:
    return f'<input type="radio" name="{name}" class="ho-{"yes" if is_correct else "no"}">'


def _render_status(is_correct: bool) -> str:
    if is_correct:
        return '<b class="ho-good">✓ Right. </b>'
    return '<b class="ho-bad">✕ Not quite. </b>'
