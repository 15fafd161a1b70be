"""The reader's report of inferred settings and omitted lines, and its ambiguity error."""

from bisect import insort
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ..validation import Array

MAX_LISTED_LINES = 100


class AmbiguousFormatError(ValueError):
    """A file has several interpretations. ``answers`` maps each to the options that select it."""

    def __init__(self, question: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers
        self.argument = next(name for options in answers.values() for name in options)

    def __str__(self) -> str:
        choices = (
            ", ".join(f"{name}={value!r}" for name, value in options.items()) + f" ({label})"
            for label, options in self.answers.items()
        )
        return f"{self.question} Pass {' or '.join(choices)}."


class OmittedLine(NamedTuple):
    line: int
    reason: str
    text: str
    is_restorable: bool = False


class TypeConflict(NamedTuple):
    expected_type: str
    example: str


@dataclass
class Report:
    """The settings inferred while reading a file. ``warnings`` require user action."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    omitted_lines: list[OmittedLine] = field(default_factory=list)
    omitted_count: int = 0
    type_conflicts: dict[str, TypeConflict] = field(default_factory=dict)
    #: The resolved value of each file-level option.
    decisions: dict[str, Any] = field(default_factory=dict)
    #: For each converted column, the options that convert new cells in the same way.
    column_formats: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The source line of each row.
    line_numbers: Array = field(default_factory=lambda: np.empty(0, int))
    sheet_names: list[str] = field(default_factory=list)

    def omit_line(self, line: int, reason: str, cells: Iterable[str], is_restorable: bool) -> None:
        self.omitted_count += 1
        if self.omitted_count <= MAX_LISTED_LINES:
            entry = OmittedLine(int(line), reason, format_row(cells), is_restorable)
            insort(self.omitted_lines, entry)
        elif self.omitted_count == MAX_LISTED_LINES + 1:
            self.notes.append(f"Only {MAX_LISTED_LINES} of the lines left out are listed.")

    def to_attrs(self) -> dict[str, Any]:
        """Return the part of the report that a frame stores in ``attrs``."""
        left_out = [{"line": e.line, "why": e.reason, "text": e.text} for e in self.omitted_lines]
        return {"notes": list(self.notes), "doubts": list(self.warnings), "left_out": left_out}

    @classmethod
    def from_attrs(cls, attrs: Mapping[Any, Any]) -> Self:
        omitted = [OmittedLine(e["line"], e["why"], e["text"]) for e in attrs.get("left_out", [])]
        return cls([*attrs.get("notes", [])], [*attrs.get("doubts", [])], omitted, len(omitted))


def truncate_text(text: str, max_length: int = 40) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def format_row(cells: Iterable[str]) -> str:
    return truncate_text(", ".join(filter(None, cells)), 80)
