"""Coding exercises, in which a student's function is checked against a solution."""

import ast
import dis
import html
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ..explorer._environment import is_presenting
from ._base import Exercise
from ._comparison import describe_mismatch, format_value, is_equivalent, run_cases
from ._html import render_card, render_details, render_markdown

_STATUS_HTML = {
    "right": '<b class="ho-good">✓ Right. </b>',
    "wrong": '<b class="ho-bad">✕ Not yet. </b>',
    "unanswered": "",
}


@dataclass(frozen=True)
class Verdict:
    """The result of `Write.check`. It is truthy if the answer is correct.

    Parameters
    ----------
    status : {"right", "wrong", "unanswered"}
        The outcome.
    message : str
        The feedback for the student.

    Examples
    --------
    >>> bool(Verdict("wrong", "Take absolute values first."))
    False
    """

    status: Literal["right", "wrong", "unanswered"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def _repr_html_(self) -> str:
        if self.status == "unanswered" and is_presenting():
            return "<span></span>"
        content = _STATUS_HTML[self.status] + render_markdown(self.message)
        return render_card(f"<div>{content}</div>", "ho-verdict")


@dataclass(frozen=True, repr=False)
class Write(Exercise):
    """An exercise in which the student writes a function and passes it to `check`.

    Parameters
    ----------
    question : str
        The prompt.
    solution : str
        Source code, with its own imports, whose last function or class is the reference solution.
    cases : sequence of tuples, or callable
        The positional arguments of each test call, or a function that returns them on demand.
    mistakes : mapping of str to str
        Hints, each with the source code of the likely wrong answer that triggers it.
    hint : str
        The hint for any other wrong answer.

    Examples
    --------
    >>> task = Write(
    ...     "Write `mae(errors)`.",
    ...     solution="def mae(errors): return sum(map(abs, errors)) / len(errors)",
    ...     cases=[([1, -3],)],
    ...     mistakes={"Signs cancel.": "def mae(errors): return sum(errors) / len(errors)"},
    ... )
    >>> task.check(lambda errors: sum(errors) / 2).message
    '`mae([1, -3])` gave `-1.0`, but should give `2.0`. Signs cancel.'
    """

    kind = "Write code"
    question: str
    _: KW_ONLY
    solution: str
    cases: Sequence[tuple[Any, ...]] | Callable[[], Sequence[tuple[Any, ...]]]
    mistakes: Mapping[str, str]
    hint: str = ""

    def render_body(self) -> str:
        parts = []
        if is_presenting():
            instruction = render_markdown("Run `heldout lab` to write it and have it checked.")
            parts.append(f'<div class="ho-aside">{instruction}</div>')
        if self.hint:
            parts.append(render_details("Show a hint", render_markdown(self.hint)))
        source = html.escape(textwrap.dedent(self.solution).strip())
        parts.append(render_details("Show a solution", f"<pre>{source}</pre>"))
        return "".join(parts)

    def check(self, answer: Any) -> Verdict:
        """Compare the student's function with the solution on every case.

        A wrong or missing answer never raises, so "Run all" continues.

        Parameters
        ----------
        answer : callable
            The student's function. None, ``...`` or an empty function counts as unanswered.

        Examples
        --------
        >>> solution = "def square(x): return x**2"
        >>> task = Write("Square `x`.", solution=solution, cases=[(3,)], mistakes={})
        >>> task.check(lambda x: x * x).status, task.check(lambda x: ...).status
        ('right', 'unanswered')
        """
        if answer is None or answer is ... or _is_stub(answer):
            return Verdict(
                "unanswered", "Not answered yet. Replace the `...` and run the cell again."
            )
        if not callable(answer):
            return Verdict("wrong", "Pass the function itself to `check`, without calling it.")
        cases = self.cases() if callable(self.cases) else self.cases
        solution = load_function(self.solution)
        results, expected_results = run_cases(answer, cases), run_cases(solution, cases)
        for arguments, actual, expected in zip(cases, results, expected_results, strict=True):
            if isinstance(expected, Exception):
                raise expected
            if not is_equivalent(actual, expected):
                call = f"`{solution.__name__}({', '.join(map(format_value, arguments))})`"
                mismatch = describe_mismatch(actual, expected)
                hint = self._select_hint(results, cases)
                return Verdict("wrong", f"{call} {mismatch} {hint}".strip())
        return Verdict(
            "right", f"Your function agrees with the solution on all {len(cases)} trials."
        )

    def _select_hint(self, results: list[Any], cases: Sequence[tuple[Any, ...]]) -> str:
        """Return the hint of the first mistake that reproduces ``results``, or the general one."""
        for hint, source in self.mistakes.items():
            mistake_results = run_cases(load_function(source), cases)
            if all(map(is_equivalent, results, mistake_results, strict=True)):
                return hint
        return self.hint


def load_function(source: str) -> Callable[..., Any]:
    """Execute the exercise author's ``source``, and return its last function or class."""
    tree = ast.parse(textwrap.dedent(source))
    namespace: dict[str, Any] = {"__name__": "solution"}
    exec(compile(tree, "<solution>", "exec"), namespace)
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return namespace[definitions[-1].name]


def _is_stub(function: Any) -> bool:
    """Return whether the body is only ``...`` or ``return ...``, with an optional docstring."""
    code = getattr(function, "__code__", None)
    return code is not None and all(
        instruction.opname == "RESUME" or instruction.argval in (None, ...)
        for instruction in dis.get_instructions(code)
    )
