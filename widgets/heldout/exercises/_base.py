"""The base class of the exercises."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ._html import render_card, render_markdown


class Exercise(ABC):
    """An exercise that displays itself as HTML. ``kind`` is the heading above the question."""

    kind: ClassVar[str]
    question: str

    @abstractmethod
    def render_body(self) -> str:
        """Return the HTML that follows the question.

        Examples
        --------
        >>> from heldout.exercises import Explain
        >>> exercise = Explain("Why hold out data?", "To avoid **leakage**.")
        >>> "<b>leakage</b>" in exercise.render_body()
        True
        """

    def _repr_html_(self) -> str:
        heading = f'<div class="ho-kind">{self.kind}</div>'
        question = f'<div class="ho-ask">{render_markdown(self.question)}</div>'
        return render_card(heading + question + self.render_body())

    def __repr__(self) -> str:
        return f"{self.kind}: {self.question}"
