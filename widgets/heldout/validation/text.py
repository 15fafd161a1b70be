"""Validate user-supplied display text: titles, names and nouns."""

from typing import Any

MAX_TEXT_LENGTH = 200


def as_text(value: Any, name: str) -> str:
    """Return ``value``; raise unless it is a non-blank string within the length limit."""
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r}. Pass a string.")
    if not value.strip() or len(value) > MAX_TEXT_LENGTH:
        raise ValueError(f"{name} must have 1 to {MAX_TEXT_LENGTH} characters, not {value[:40]!r}.")
    return value


def as_noun_forms(noun: Any) -> tuple[str, str]:
    """Return ``(singular, plural)`` from ``noun``, which is a singular string or such a pair.

    >>> as_noun_forms("patient"), as_noun_forms(("person", "people"))
    (('patient', 'patients'), ('person', 'people'))
    """
    match noun:
        case str():
            return as_text(noun, "noun"), f"{noun}s"
        case (singular, plural):
            return as_text(singular, "noun"), as_text(plural, "noun")
    raise TypeError(f"noun is {noun!r}. Pass 'patient', or a pair such as ('person', 'people').")
